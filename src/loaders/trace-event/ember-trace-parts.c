/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-parts.h"

#include "ember-parallel.h"
#include "ember-trace-parse.h"

#define MIN_PART_SIZE ((guint64) 1 << 20)
#define SEARCH_SIZE ((gsize) 32 << 10)

/* More parts than workers, so that none waits long for the last. */
#define PARTS_PER_WORKER 8

typedef struct
{
  guint64 offset;
  EmberJson *json; /* kept only if the array ends in this part */
  EmberTrace *trace;
  gsize successor; /* the part at which this one's parser arrived; 0 if none */
} Part;

typedef struct
{
  EmberInput *input;
  EmberBuilder *builder;
  guint32 depth;
  Part *parts;
  gsize n_parts;
} Split;

static const char *
skip_space (const char *next)
{
  return next + strspn (next, " \t\r\n");
}

static gboolean
begins_event_member (const char *text)
{
  static const char *const keys[] = { "\"args\"", "\"cat\"", "\"dur\"", "\"name\"",
                                      "\"ph\"",   "\"pid\"", "\"tid\"", "\"ts\"" };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (strncmp (text, keys[i], strlen (keys[i])) == 0)
      return TRUE;

  return FALSE;
}

/* Where an event seems to begin soon after @offset, or 0. */
static guint64
guess_event_start (EmberInput *input, guint64 offset)
{
  g_autoptr (EmberReader) reader = ember_input_open_part (input, offset, SEARCH_SIZE);
  const char *text;

  ember_reader_fill (reader, SEARCH_SIZE);
  text = (const char *) reader->next;

  for (const char *end = strchr (text, '}'); end != NULL; end = strchr (end + 1, '}'))
    {
      const char *comma = skip_space (end + 1);
      const char *start = *comma == ',' ? skip_space (comma + 1) : "";

      if (*start == '{' && begins_event_member (skip_space (start + 1)))
        return offset + (start - text);
    }

  return 0;
}

static gsize
count_wanted_parts (EmberInput *input, guint64 offset)
{
  guint64 most;
  guint width;

  if (input == NULL || offset >= ember_input_get_size (input))
    return 1;

  most = (ember_input_get_size (input) - offset) / MIN_PART_SIZE;
  width = ember_parallel_get_width (most);
  return width > 1 ? MIN (most, width * PARTS_PER_WORKER) : 1;
}

static void
plan_parts (Split *self, guint64 offset)
{
  gsize n_wanted = count_wanted_parts (self->input, offset);

  self->parts = g_new0 (Part, n_wanted);
  self->n_parts = 1;

  for (gsize i = 1; i < n_wanted; i++)
    {
      guint64 step = (ember_input_get_size (self->input) - offset) / n_wanted;

      self->parts[self->n_parts].offset = guess_event_start (self->input, offset + i * step);
      self->n_parts += self->parts[self->n_parts].offset != 0;
    }
}

/* Moves *@ahead to the first part that does not begin before @offset, and tells if it begins just there. */
static gboolean
reaches_part (const Split *self, gsize *ahead, guint64 offset)
{
  while (*ahead < self->n_parts && self->parts[*ahead].offset < offset)
    (*ahead)++;

  return *ahead < self->n_parts && self->parts[*ahead].offset == offset;
}

static void
count_malformed (EmberTraceCounts *counts, guint64 offset)
{
  if (counts->n_malformed++ == 0)
    counts->first_malformed_offset = offset;
  counts->n_events++;
}

/* Like ember_json_next_item(), but it passes over what lies between two events and is no comma. */
static gboolean
next_event (const Split *self, Part *part)
{
  guint64 offset;
  gboolean resumed;

  if (G_LIKELY (ember_json_next_item (part->json)))
    return TRUE;

  /* A file that is only the array may leave it open, so that its writer need not know when it ends. */
  if (ember_json_get_status (part->json) == EMBER_JSON_CUT_SHORT && self->depth == 1)
    ember_json_accept_end (part->json);
  if (ember_json_get_status (part->json) != EMBER_JSON_MALFORMED)
    return FALSE;

  offset = ember_json_get_offset (part->json);
  resumed = ember_json_resume (part->json, self->depth, offset, "ph");
  if (resumed && ember_json_get_offset (part->json) != offset)
    count_malformed (&part->trace->counts, offset);

  return resumed && ember_json_next_item (part->json);
}

/* FALSE if nothing more can be read. */
static gboolean
read_event (const Split *self, Part *part, guint64 offset)
{
  EmberJsonStatus status;

  if (G_LIKELY (ember_trace_parse_event (part->trace, part->json)))
    return TRUE;

  status = ember_json_get_status (part->json);
  if (status == EMBER_JSON_OK || status == EMBER_JSON_MALFORMED)
    count_malformed (&part->trace->counts, offset);

  return status == EMBER_JSON_OK || ember_json_resume (part->json, self->depth, offset + 1, "ph");
}

static void
read_part (gsize index, guint worker, gpointer user_data)
{
  Split *self = user_data;
  Part *part = &self->parts[index];
  gsize ahead = index + 1;

  if (index > 0)
    {
      guint64 size = ember_input_get_size (self->input) - part->offset;

      part->json = ember_json_new_in_array (ember_input_open_part (self->input, part->offset, size),
                                            self->depth, part->offset);
      part->trace = ember_trace_new (self->builder);
    }

  while (next_event (self, part))
    {
      guint64 offset = ember_json_get_offset (part->json);

      if (reaches_part (self, &ahead, offset))
        {
          part->successor = ahead;
          g_clear_pointer (&part->json, ember_json_free);
          return;
        }

      if (!read_event (self, part, offset))
        return;
    }
}

void
ember_trace_read_events (EmberTrace *self, EmberInput *input, EmberJson **json)
{
  Split split = { .input = input, .builder = self->builder };
  gsize last = 0;

  if (!ember_json_enter_array (*json))
    return;

  split.depth = ember_json_get_depth (*json);
  plan_parts (&split, ember_json_get_offset (*json));
  split.parts[0] = (Part){ .json = g_steal_pointer (json), .trace = self };
  ember_parallel_for (split.n_parts, read_part, &split);

  while (split.parts[last].successor != 0)
    {
      last = split.parts[last].successor;
      ember_trace_absorb (self, split.parts[last].trace);
    }
  *json = g_steal_pointer (&split.parts[last].json);

  for (gsize i = 1; i < split.n_parts; i++)
    {
      g_clear_pointer (&split.parts[i].json, ember_json_free);
      ember_trace_free (split.parts[i].trace);
    }
  g_free (split.parts);
}
