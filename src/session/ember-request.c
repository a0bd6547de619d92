/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-request.h"

#include <glib/gi18n.h>

#include "ember-label-filter.h"
#include "ember-options.h"
#include "ember-strv.h"

EmberRequest *
ember_request_new (void)
{
  EmberRequest *self = g_new0 (EmberRequest, 1);

  self->query = ember_query_new ();
  self->base_range = self->band = self->visible = EMBER_RANGE_UNSET;
  self->side = EMBER_SIDE_BOTH;
  self->max_nodes = EMBER_REQUEST_DEFAULT_MAX_NODES;
  return self;
}

EmberRequest *
ember_request_copy (const EmberRequest *self)
{
  EmberRequest *copy = ember_request_new ();

  copy->files = g_strdupv (self->files);
  copy->view_files = g_strdupv (self->view_files);
  ember_request_set_parts (copy, self, EMBER_REQUEST_ALL);
  return copy;
}

void
ember_request_free (EmberRequest *self)
{
  for (const EmberOption *option = ember_options; option->name != NULL; option++)
    ember_option_clear (option, self);

  ember_query_free (self->query);
  g_strfreev (self->files);
  g_strfreev (self->view_files);
  g_free (self);
}

EmberRequestParts
ember_request_compare (const EmberRequest *a, const EmberRequest *b)
{
  EmberRequestParts parts = 0;

  for (const EmberOption *option = ember_options; option->name != NULL; option++)
    if (!ember_option_equal (option, a, b))
      parts |= option->part;

  return parts;
}

void
ember_request_set_parts (EmberRequest *self, const EmberRequest *other, EmberRequestParts parts)
{
  g_autoptr (EmberRequest) defaults = other == NULL ? ember_request_new () : NULL;

  for (const EmberOption *option = ember_options; option->name != NULL; option++)
    if (option->part & parts)
      ember_option_copy (option, self, other != NULL ? other : defaults);
}

void
ember_request_override (EmberRequest *self, const EmberRequest *other)
{
  g_autoptr (GArray) filters = ember_filters_new ();

  ember_filters_add_all (filters, self->query->filters);
  ember_filters_add_all (filters, other->query->filters);

  if (other->function != NULL && g_strcmp0 (other->function, self->function) != 0)
    ember_request_set_parts (self, NULL, EMBER_REQUEST_CALLS);

  if (ember_request_compares_calls (other))
    ember_request_set_parts (self, NULL, EMBER_REQUEST_BASELINE | EMBER_REQUEST_CALLS);
  else if (ember_request_has_baseline (other))
    ember_request_set_parts (self, NULL, EMBER_REQUEST_COMPARISON);

  for (const EmberOption *option = ember_options; option->name != NULL; option++)
    if (ember_option_is_given (option, other))
      ember_option_copy (option, self, other);

  g_array_set_size (self->query->filters, 0);
  ember_filters_add_all (self->query->filters, filters);
}

void
ember_request_give_all (EmberRequest *self, gboolean is_given)
{
  memset (self->is_given, is_given, sizeof self->is_given);
}

void
ember_request_fill_in (EmberRequest *self, const EmberRequest *usual)
{
  g_autoptr (EmberRequest) defaults = ember_request_new ();

  for (const EmberOption *option = ember_options; option->name != NULL; option++)
    if (!ember_option_is_given (option, self) && ember_option_equal (option, self, defaults))
      {
        ember_option_copy (option, self, usual);
        ember_option_set_given (option, self, FALSE);
      }
}

EmberRequestParts
ember_request_get_given (const EmberRequest *self)
{
  EmberRequestParts parts = 0;

  for (const EmberOption *option = ember_options; option->name != NULL; option++)
    if (ember_option_is_given (option, self))
      parts |= option->part;

  return parts;
}

EmberRange
ember_request_get_visible (const EmberRequest *self, const EmberProfile *profile)
{
  EmberRange usual = self->view.view == EMBER_VIEW_CHART ? self->query->range : EMBER_RANGE_ALL;

  return ember_range_clamp (ember_range_is_set (self->visible) ? self->visible : usual, profile);
}

static EmberSearch *
new_search (const EmberRequest *self, GError **error)
{
  return ember_search_new (self->search, self->search_is_regex ? EMBER_SEARCH_REGEX : EMBER_SEARCH_TEXT,
                           error);
}

void
ember_request_choose_split (EmberRequest *self, const EmberProfile *profile)
{
  if (!self->no_split && self->query->split_by == NULL)
    ember_str_set (&self->query->split_by, profile->suggested_split);
}

EmberSearch *
ember_request_dup_search (const EmberRequest *self)
{
  return self->search != NULL && *self->search != '\0' ? new_search (self, NULL) : NULL;
}

static gboolean
check_calls (const EmberRequest *self, GError **error)
{
  if (self->call_path != NULL)
    {
      guint length = g_strv_length (self->call_path);

      if (length == 0 || g_strcmp0 (self->call_path[length - 1], self->function) != 0)
        return ember_fail (error, EMBER_ERROR_USAGE, _ ("--call-path must end with the function’s name"));
    }

  if (!ember_request_compares_calls (self))
    return TRUE;
  if (self->function == NULL)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("--slowest and --band need --function"));
  if ((self->slowest > 0 && ember_range_is_set (self->band)) || ember_request_has_baseline (self))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("Choose only one of --slowest, --band and a baseline"));

  return TRUE;
}

gboolean
ember_request_check (const EmberRequest *self, GError **error)
{
  g_autoptr (EmberSearch) search = NULL;

  if (self->base_threads != NULL && self->base_all_threads)
    return ember_fail (error, EMBER_ERROR_USAGE,
                       _ ("Choose only one of --base-thread and --base-all-threads"));
  if (self->search != NULL && (search = new_search (self, error)) == NULL)
    return FALSE;

  return check_calls (self, error);
}

char *
ember_request_dup_label_warning (const EmberRequest *self, const EmberProfile *profile)
{
  const EmberQuery *query = self->query;
  g_autoptr (EmberLabelFilter) filter = ember_label_filter_new (query->labels);
  g_autoptr (GError) error = NULL;

  ember_query_check_label_key (query->split_by, profile, &error);
  for (guint key = 0; error == NULL && key < ember_label_filter_count_keys (filter); key++)
    ember_query_check_label_key (ember_label_filter_get_key (filter, key), profile, &error);
  return error != NULL ? g_strdup (error->message) : NULL;
}

GStrv
ember_request_dup_inputs (const EmberRequest *self)
{
  const GStrv lists[] = { self->files, self->base_files, self->view_files };
  g_autoptr (GStrvBuilder) inputs = g_strv_builder_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    if (lists[i] != NULL)
      g_strv_builder_addv (inputs, (const char **) lists[i]);

  /* A folder of symbols is often the build folder, or ".", and a fine place for an output. */
  for (gsize i = 0; self->symbols != NULL && self->symbols[i] != NULL; i++)
    if (!g_file_test (self->symbols[i], G_FILE_TEST_IS_DIR))
      g_strv_builder_add (inputs, self->symbols[i]);

  return g_strv_builder_end (inputs);
}
