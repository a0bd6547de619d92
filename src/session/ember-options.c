/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-options.h"

#include "ember-strv.h"
#include "ember-units.h"

const EmberOption *
ember_option_find (const char *name)
{
  for (const EmberOption *option = ember_options; option->name != NULL; option++)
    if (g_str_equal (option->name, name))
      return option;

  return NULL;
}

/* The number of the first option of its field. */
static gsize
get_field_number (const EmberOption *self)
{
  while (self > ember_options && self[-1].part == self->part && self[-1].field == self->field)
    self--;

  return self - ember_options;
}

gboolean
ember_option_is_given (const EmberOption *self, const EmberRequest *request)
{
  return request->is_given[get_field_number (self)];
}

void
ember_option_set_given (const EmberOption *self, EmberRequest *request, gboolean is_given)
{
  request->is_given[get_field_number (self)] = is_given;
}

gboolean
ember_option_parse (const EmberOption *self, EmberRequest *request, const char *text, GError **error)
{
  gpointer field = ember_option_get_field (self, request);

  ember_option_set_given (self, request, TRUE);

  if (self->kind == &ember_value_choice)
    return ember_parse_choice (text, self->choices, field, error);

  if (self->kind == &ember_value_switch)
    *(gboolean *) field = TRUE;
  else if (self->kind == &ember_value_constant)
    *(guint *) field = self->value;
  else if (self->kind == &ember_value_filter)
    ember_filters_add (*(GArray **) field, self->value, text);
  else
    return self->kind->parse (text, field, error);

  return TRUE;
}

gboolean
ember_option_equal (const EmberOption *self, const EmberRequest *a, const EmberRequest *b)
{
  gpointer *left = ember_option_get_field (self, a);
  gpointer *right = ember_option_get_field (self, b);

  switch (self->kind->storage)
    {
    case EMBER_STORAGE_TEXT:
      return g_strcmp0 (*left, *right) == 0;
    case EMBER_STORAGE_LIST:
      return ember_strv_equal (*left, *right);
    case EMBER_STORAGE_FILTERS:
      return ember_filters_equal (*left, *right);
    default:
      return memcmp (left, right, self->kind->size) == 0;
    }
}

void
ember_option_clear (const EmberOption *self, EmberRequest *request)
{
  gpointer field = ember_option_get_field (self, request);

  if (self->kind->storage == EMBER_STORAGE_TEXT)
    ember_str_set (field, NULL);
  else if (self->kind->storage == EMBER_STORAGE_LIST)
    ember_strv_set (field, NULL);
  else if (self->kind->storage == EMBER_STORAGE_FILTERS)
    g_array_set_size (*(GArray **) field, 0);
}

void
ember_option_copy (const EmberOption *self, EmberRequest *to, const EmberRequest *from)
{
  gpointer field = ember_option_get_field (self, to);
  gconstpointer source = ember_option_get_field (self, from);

  ember_option_set_given (self, to, ember_option_is_given (self, from));
  ember_option_clear (self, to);

  switch (self->kind->storage)
    {
    case EMBER_STORAGE_TEXT:
      ember_str_set (field, *(char *const *) source);
      break;
    case EMBER_STORAGE_LIST:
      ember_strv_set (field, *(const char *const *const *) source);
      break;
    case EMBER_STORAGE_FILTERS:
      ember_filters_add_all (*(GArray **) field, *(GArray *const *) source);
      break;
    default:
      memcpy (field, source, self->kind->size);
    }
}

/* Filters of all kinds are one list, whose order counts. @first is the first of their options. */
static void
use_filters (const EmberOption *first, const GArray *filters, EmberOptionFunc func, gpointer user_data)
{
  for (guint i = 0; i < filters->len; i++)
    {
      const EmberFilter *filter = &g_array_index (filters, EmberFilter, i);
      const EmberOption *option = first;

      while (option->value != filter->kind)
        option++;
      func (option, filter->argument, user_data);
    }
}

static void
use_option (const EmberOption *self, gconstpointer field, EmberOptionFunc func, gpointer user_data)
{
  g_autofree char *value = NULL;

  if (self->kind == &ember_value_choice)
    func (self, self->choices[*(const guint *) field], user_data);
  else if (self->kind == &ember_value_switch || self->kind == &ember_value_constant)
    {
      if (*(const guint *) field == (self->kind == &ember_value_switch ? TRUE : self->value))
        func (self, NULL, user_data);
    }
  else if (self->kind == &ember_value_filter)
    {
      if (self == &ember_options[get_field_number (self)])
        use_filters (self, *(GArray *const *) field, func, user_data);
    }
  else if (self->kind->print == NULL)
    {
      for (GStrv item = *(const GStrv *) field; *item != NULL; item++)
        func (self, *item, user_data);
    }
  else if ((value = self->kind->print (field)) != NULL)
    func (self, value, user_data);
}

void
ember_options_foreach_used (const EmberRequest *request, EmberRequestParts parts, EmberOptionFunc func,
                            gpointer user_data)
{
  g_autoptr (EmberRequest) defaults = ember_request_new ();

  for (const EmberOption *option = ember_options; option->name != NULL; option++)
    if ((option->part & parts) && !(option->flags & EMBER_OPTION_ALIAS)
        && (!ember_option_equal (option, request, defaults)
            || ((option->flags & EMBER_OPTION_CHOSEN) && ember_option_is_given (option, request))))
      use_option (option, ember_option_get_field (option, request), func, user_data);
}
