/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-args.h"

#include "ember-v8-pieces.h"

void
ember_trace_args_init (EmberTraceArgs *self, EmberBuilder *builder, EmberStrings *strings)
{
  *self = (EmberTraceArgs){
    .builder = builder,
    .strings = strings,
    .text = g_string_new (NULL),
    .json = ember_json_new_for_copies (),
    .members = ember_json_members_new (),
    .category_labels = g_ptr_array_new (),
  };
}

void
ember_trace_args_clear (EmberTraceArgs *self)
{
  g_string_free (self->text, TRUE);
  ember_json_free (self->json);
  ember_json_members_free (self->members);
  g_ptr_array_unref (self->category_labels);
}

EmberJson *
ember_trace_args_enter (EmberTraceArgs *self)
{
  if (ember_trace_args_are_empty (self))
    return NULL;

  ember_json_start_copy (self->json, self->text);
  ember_json_enter_object (self->json);
  return self->json;
}

EmberJson *
ember_trace_args_find (EmberTraceArgs *self, const char *key)
{
  EmberJson *json = ember_trace_args_enter (self);
  EmberSlice found;

  while (json != NULL && ember_json_next_key (json, &found))
    if (ember_slice_equal (found, key))
      return json;
    else
      ember_json_skip (json);

  return NULL;
}

static void
begin_labels (EmberTraceArgs *self, EmberStringId category)
{
  if (G_UNLIKELY (self->writer == NULL))
    self->writer = ember_label_writer_new (self->builder);

  ember_label_writer_discard (self->writer);
  if (category != 0)
    ember_label_writer_add (self->writer, "category", strlen ("category"),
                            ember_strings_get (self->strings, category),
                            ember_strings_get_length (self->strings, category));
}

static const EmberLabels *
get_category_labels (EmberTraceArgs *self, EmberStringId category)
{
  GPtrArray *known = self->category_labels;

  if (category >= known->len)
    g_ptr_array_set_size (known, category + 1);

  if (known->pdata[category] == NULL)
    {
      begin_labels (self, category);
      known->pdata[category] = (gpointer) ember_label_writer_finish (self->writer);
    }

  return known->pdata[category];
}

/* Reads the object at the scanner into the writer. FALSE after a fault. */
static gboolean
prepare_labels (EmberTraceArgs *self, EmberStringId category)
{
  EmberJsonMember member;

  begin_labels (self, category);
  ember_json_members_enter (self->members, self->json);
  while (ember_json_members_next (self->members, &member))
    ember_label_writer_add (self->writer, member.key.text, member.key.length, member.value.text,
                            member.value.length);

  return ember_json_get_status (self->json) == EMBER_JSON_OK;
}

void
ember_trace_args_read (EmberTraceArgs *self, EmberJson *json, gboolean is_for_labels, EmberStringId category)
{
  self->has_prepared = FALSE;
  if (is_for_labels && ember_json_peek_byte (json) == '{')
    {
      ember_json_start_trial (self->json, json);
      prepare_labels (self, category);
      self->has_prepared = ember_json_end_trial (self->json, json, self->text);
      self->prepared_category = category;
    }

  if (!self->has_prepared)
    ember_json_copy (json, self->text);
}

const EmberLabels *
ember_trace_args_make_labels (EmberTraceArgs *self, EmberStringId category)
{
  if (ember_trace_args_are_empty (self))
    return category != 0 ? get_category_labels (self, category) : NULL;

  if (!self->has_prepared || self->prepared_category != category)
    {
      ember_json_start_copy (self->json, self->text);

      /* Some writers do not escape quotes. Where a value ends is then a guess, so the text stays in one
       * piece. */
      if (!prepare_labels (self, category))
        {
          begin_labels (self, category);
          ember_label_writer_add (self->writer, "args", -1, self->text->str, self->text->len);
        }
    }

  self->has_prepared = FALSE;
  self->has_invalid_text |= ember_label_writer_has_mended (self->writer);
  return ember_label_writer_finish (self->writer);
}

EmberV8Profile *
ember_trace_args_dup_profile (EmberTraceArgs *self)
{
  return ember_v8_read_piece (ember_trace_args_find (self, "data"), self->strings);
}
