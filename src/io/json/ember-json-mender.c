/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-json-mender.h"

#include "ember-json-hole.h"
#include "ember-json-mend.h"
#include "ember-json-private.h"

#define PLACEHOLDER "\"" EMBER_JSON_UNREADABLE "\""

static guint8
get_closer (const EmberJsonMender *self)
{
  return ember_json_nesting_get_closer (ember_json_outline_get_nesting (&self->open), 0);
}

void
ember_json_mender_copy (EmberJsonMender *self, gsize size)
{
  g_string_append_len (self->output, (const char *) self->text->next, size);
  self->text->next += size;
}

/* For the next @size bytes, whose replacement has been written. */
static void
list_mend (EmberJsonMender *self, guint32 sure_depth, gsize size)
{
  EmberJsonMend last = self->mends->len > 0 ? g_array_index (self->mends, EmberJsonMend, self->mends->len - 1)
                                            : (EmberJsonMend){ 0 };
  guint64 start = ember_reader_get_offset (self->text);
  EmberJsonMend mend = {
    .start = start,
    .end = start + size,
    .mended_end = self->output_offset + self->output->len,
    .sure_depth = sure_depth,
    .n_places = last.n_places + (self->mends->len == 0 || start > last.end),
    .may_be_misnested = last.may_be_misnested || sure_depth == 0,
  };

  g_array_append_val (self->mends, mend);
}

void
ember_json_mender_add_mend (EmberJsonMender *self, guint32 sure_depth, gsize size)
{
  list_mend (self, sure_depth, size);
  self->text->next += size;
}

void
ember_json_mender_enter (EmberJsonMender *self, guint8 opener)
{
  ember_json_outline_enter (&self->open, opener == '{' ? '}' : ']');
  self->is_after_value = FALSE;
  self->latest = opener;
}

void
ember_json_mender_leave (EmberJsonMender *self)
{
  self->is_after_value = TRUE;
  self->latest = get_closer (self);
  ember_json_outline_leave (&self->open);
}

const char *
ember_json_mender_get_lead (const EmberJsonMender *self)
{
  const char *lead = get_closer (self) == '}' ? "," PLACEHOLDER ":" : ",";

  return self->is_after_value ? lead : lead + 1;
}

void
ember_json_mender_write_placeholder (EmberJsonMender *self, const char *lead)
{
  g_string_append_printf (self->output, "%s" PLACEHOLDER, lead);
  self->is_after_value = TRUE;
  self->latest = EMBER_JSON_TOKEN_JUNK;
}

/* Each object that reaches into @hole gets an unreadable member, in place of those that it may have lost. */
static void
change_levels (EmberJsonMender *self, const EmberJsonHole *hole)
{
  for (;;)
    {
      if (get_closer (self) == '}')
        ember_json_mender_write_placeholder (self, ember_json_mender_get_lead (self));
      if (self->open.closers->len == hole->n_kept)
        break;

      g_string_append_c (self->output, (char) get_closer (self));
      ember_json_mender_leave (self);
    }

  for (guint i = 0; i < hole->closers->len; i++)
    {
      g_string_append_printf (self->output, "%s%c", ember_json_mender_get_lead (self),
                              hole->closers->data[i] == '}' ? '{' : '[');
      ember_json_outline_add_level (&self->open, hole->closers->data[i]);
      self->is_after_value = FALSE;
    }

  if (hole->closers->len > 0)
    {
      ember_json_mender_write_placeholder (self, ember_json_mender_get_lead (self));
      list_mend (self, hole->n_sure, hole->end);
    }
}

void
ember_json_mender_replace_hole (EmberJsonMender *self, const char *lead)
{
  g_auto (EmberJsonHole) hole = { 0 };
  guint8 next;

  if (!ember_json_hole_find (&hole, self->text, &self->open))
    {
      /* Unlike other junk, the wrong bracket stops a scanner that is only skipping. */
      g_string_append_c (self->output, get_closer (self) == '}' ? ']' : '}');
      self->has_ended = TRUE;
      return;
    }

  ember_json_mender_write_placeholder (self, lead);
  list_mend (self, hole.n_sure, hole.end);
  change_levels (self, &hole);
  self->checked_offset = ember_reader_get_offset (self->text) + hole.checked_end;
  self->text->next += hole.end;

  next = *self->text->next;
  if (next == '"')
    {
      g_string_append_c (self->output, ',');
      self->is_after_value = FALSE;
    }
  else if (next == '{' || next == '[')
    {
      g_string_append (self->output, ember_json_mender_get_lead (self));
      ember_json_mender_copy (self, 1);
      ember_json_mender_enter (self, next);
    }
}

static gsize
mender_read (EmberStream *stream, guint8 *buffer, gsize size)
{
  EmberJsonMender *self = (EmberJsonMender *) stream;

  if (self->n_taken == self->output->len)
    {
      self->output_offset += self->n_taken;
      self->n_taken = 0;
      g_string_truncate (self->output, 0);
    }

  while (self->output->len - self->n_taken < size && self->n_taken == 0 && !self->has_ended)
    if (!self->copies_rest)
      ember_json_mender_read_token (self);
    else if (ember_reader_fill (self->text, 1) > 0)
      ember_json_mender_copy (self, ember_reader_get_available (self->text));
    else
      self->has_ended = TRUE;

  size = MIN (size, self->output->len - self->n_taken);
  memcpy (buffer, self->output->str + self->n_taken, size);
  self->n_taken += size;
  return size;
}

static void
mender_free (EmberStream *stream)
{
  EmberJsonMender *self = (EmberJsonMender *) stream;

  ember_reader_free (self->text);
  g_array_unref (self->mends);
  ember_json_outline_clear (&self->open);
  g_string_free (self->output, TRUE);
  g_free (self);
}

EmberJson *
ember_json_new_mending (EmberReader *reader, EmberJob *job)
{
  EmberJsonMender *mender = g_new (EmberJsonMender, 1);
  EmberJson *json;

  *mender = (EmberJsonMender){
    .stream = { mender_read, mender_free },
    .text = reader,
    .mends = g_array_new (FALSE, FALSE, sizeof (EmberJsonMend)),
    .output = g_string_new (NULL),
    .output_offset = ember_reader_get_offset (reader),
  };

  ember_json_outline_init (&mender->open);
  json = ember_json_new (ember_reader_new (&mender->stream, job));
  json->base_offset = mender->output_offset;
  json->mends = mender->mends;
  return json;
}
