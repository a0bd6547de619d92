/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-text.h"

#include <glib/gi18n.h>

#include "ember-damage.h"
#include "ember-parallel.h"
#include "ember-perf-facts.h"
#include "ember-perf-recording.h"
#include "ember-perf-script.h"
#include "ember-perf-text-stacks.h"
#include "ember-skipped.h"
#include "ember-words.h"

/* Below this, a part is not worth a thread. */
#define MIN_PART_BYTES ((guint64) 1 << 20)

/* Lines above the first sample that are no comments: a title, a prompt, perf's own warnings. */
#define MAX_PREAMBLE_LINES 100

#define ADDRESS_DIGITS 16

typedef struct
{
  EmberInput *input;
  GPtrArray *parts;
} Split;

/* Many a word is a hexadecimal number, so it takes a module's path or perf's own alignment as well. */
static gboolean
is_sure_frame (EmberSlice line)
{
  EmberSlice rest = line;
  EmberSlice address = ember_take_word (&rest);
  EmberPerfFrameLine frame;

  if (!ember_perf_frame_line_parse (&frame, line) || frame.symbol.length == 0
      || ember_slice_has_prefix (address, "0x"))
    return FALSE;

  return memchr (frame.module.text, '/', frame.module.length) != NULL
         || ember_slice_has_prefix (frame.module, "[") || ember_slice_equal (frame.module, "inlined")
         || (line.text[0] == '\t' && ember_slice_get_end (address) - line.text > ADDRESS_DIGITS);
}

/* A header without a time and an event says too little by itself, unless it has a frame. */
static gboolean
is_sure_header (EmberSlice line, EmberSlice following)
{
  EmberSlice next = ember_slice_take_field (&following, '\n');
  EmberPerfHeader header;
  EmberPerfFrameLine frame;

  if (!ember_perf_header_parse (&header, line))
    return FALSE;
  if (header.is_bare)
    return next.length > 0 && ember_is_blank (next.text[0]) && is_sure_frame (next);
  if (header.time_ns != EMBER_PERF_ABSENT)
    return header.event.length > 0 || header.has_frame || ember_perf_frame_line_parse (&frame, next);

  return (header.has_frame && is_sure_frame (header.rest)) || is_sure_frame (next)
         || (ember_slice_has_prefix (next, "\t") && ember_perf_frame_line_parse (&frame, next));
}

gboolean
ember_perf_text_detect (EmberInput *input)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  EmberSlice head = ember_perf_replace_no_break_spaces (ember_input_get_text_head (input), buffer);
  gboolean has_perf_comments = FALSE;
  guint n_others = 0;

  while (head.length > 0 && n_others < MAX_PREAMBLE_LINES)
    {
      EmberSlice line = ember_slice_trim (ember_slice_take_field (&head, '\n'));

      if (is_sure_header (line, head))
        return TRUE;

      has_perf_comments |= ember_slice_has_prefix (line, "# captured on");
      n_others += line.length > 0 && line.text[0] != '#';
    }

  return has_perf_comments && n_others == 0;
}

static GPtrArray *
parts_new (EmberBuilder *builder, guint count)
{
  GPtrArray *parts = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_perf_part_free);

  while (parts->len < count)
    g_ptr_array_add (parts, ember_perf_part_new (builder));

  return parts;
}

static void
read_part (gsize index, guint worker, gpointer user_data)
{
  Split *self = user_data;
  guint64 size = ember_input_get_size (self->input) / self->parts->len + 1;
  guint64 start = index > 0 ? index * size - 1 : 0;
  g_autoptr (EmberReader) reader = ember_input_open_part (self->input, start, G_MAXUINT64);
  EmberSlice line;

  /* The line that holds the byte before this part belongs to the one before. */
  if (index > 0)
    ember_reader_read_line (reader, &line);

  ember_perf_part_read (g_ptr_array_index (self->parts, index), reader, start, (index + 1) * size);
}

/* Whether the stored bytes are the text itself, so that it can be entered anywhere. */
static gboolean
is_plain (EmberInput *input)
{
  EmberSlice head = ember_input_get_head (input);
  EmberSlice text = ember_input_get_text_head (input);

  return !ember_input_is_compressed (input) && head.length == text.length
         && memcmp (head.text, text.text, head.length) == 0;
}

static GPtrArray *
read_stream (EmberBuilder *builder, EmberReader *reader)
{
  GPtrArray *parts = parts_new (builder, 1);

  ember_perf_part_read (g_ptr_array_index (parts, 0), reader, 0, G_MAXUINT64);
  return parts;
}

/* NULL if some name is not UTF-8 after all. */
static GPtrArray *
read_plain (EmberBuilder *builder, EmberInput *input)
{
  g_autoptr (GPtrArray) parts =
      parts_new (builder, ember_parallel_get_width (ember_input_get_size (input) / MIN_PART_BYTES));

  ember_parallel_for (parts->len, read_part, &(Split){ input, parts });

  for (guint i = 0; i < parts->len; i++)
    if (!ember_perf_part_is_utf8 (g_ptr_array_index (parts, i)))
      return NULL;

  return g_steal_pointer (&parts);
}

static GPtrArray *
read_text (EmberBuilder *builder, EmberInput *input)
{
  GPtrArray *parts = is_plain (input) ? read_plain (builder, input) : NULL;
  g_autoptr (EmberReader) reader = NULL;

  if (parts != NULL)
    return parts;

  reader = ember_input_open_text (input);
  return read_stream (builder, reader);
}

static GPtrArray *
read_script (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberPerfScript) script = NULL;
  g_autoptr (GPtrArray) parts = NULL;
  g_autoptr (GError) failure = NULL;

  script = ember_perf_script_start (input, options->symbols, ember_builder_get_job (builder), error);
  if (script == NULL)
    return NULL;

  parts = read_stream (builder, ember_perf_script_get_output (script));
  if (ember_perf_script_finish (script, &failure))
    return g_steal_pointer (&parts);

  if (((EmberPerfPart *) g_ptr_array_index (parts, 0))->batch.records->len == 0)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  ember_builder_warn (builder, _ ("Only a part of the recording could be read. %s"), failure->message);
  ember_builder_mark_damaged (builder);
  return g_steal_pointer (&parts);
}

/* `perf script --header` writes them as "# name : value". */
static void
add_facts (EmberBuilder *builder, EmberSlice comments)
{
  static const char *const names[EMBER_PERF_N_FACTS] = {
    [EMBER_PERF_FACT_RECORDED] = "# captured on", [EMBER_PERF_FACT_HOST] = "# hostname",
    [EMBER_PERF_FACT_KERNEL] = "# os release",    [EMBER_PERF_FACT_VERSION] = "# perf version",
    [EMBER_PERF_FACT_PROCESSOR] = "# cpudesc",    [EMBER_PERF_FACT_COMMAND] = "# cmdline",
  };
  guint seen = 0;

  while (comments.length > 0)
    {
      EmberSlice value = ember_slice_take_field (&comments, '\n');
      EmberSlice name = ember_slice_trim (ember_slice_take_field (&value, ':'));

      value = ember_slice_trim (value);
      for (guint i = 0; i < EMBER_PERF_N_FACTS; i++)
        if (ember_slice_equal (name, names[i]) && (seen & 1U << i) == 0)
          {
            ember_perf_add_fact (builder, i, value);
            seen |= 1U << i;
          }
    }
}

static EmberDamage
find_cut (GPtrArray *parts)
{
  guint64 offset = G_MAXUINT64;

  for (guint i = 0; i < parts->len; i++)
    offset = MIN (offset, ((EmberPerfPart *) g_ptr_array_index (parts, i))->cut_offset);

  return (EmberDamage){ offset != G_MAXUINT64 ? EMBER_DAMAGE_CUT_SHORT : EMBER_DAMAGE_NONE, offset };
}

/* A title such as "Run 3 follows:" has the shape of a header that lacks its time. */
static void
drop_titles (EmberPerfPart *part)
{
  for (guint i = 0; i < part->batch.records->len; i++)
    {
      EmberPerfRecord *record = &g_array_index (part->batch.records, EmberPerfRecord, i);

      if (record->time_ns == EMBER_PERF_ABSENT && record->period == EMBER_PERF_ABSENT
          && (record->stack == 0 || record->event == 0))
        {
          record->kind = EMBER_PERF_OTHER_RECORD;
          part->n_other_lines++;
        }
    }
}

static void
report_lines (EmberBuilder *builder, GPtrArray *parts)
{
  EmberPerfPart sum = { 0 };

  for (guint i = 0; i < parts->len; i++)
    {
      const EmberPerfPart *part = g_ptr_array_index (parts, i);

      sum.n_lines += part->n_lines;
      sum.n_unread_frames += part->n_unread_frames;
      sum.n_stray_frames += part->n_stray_frames;
      sum.n_other_lines += part->n_other_lines;
    }

  ember_skipped_lose (
      builder, "unread_frames", _ ("Lines within a stack that are no frames"), sum.n_unread_frames,
      sum.n_lines,
      _ ("Those stacks may lack a frame. Run “perf script” again, and save its output unchanged."));
  ember_skipped_lose (builder, "stray_frames", _ ("Lines with a frame of no sample"), sum.n_stray_frames,
                      sum.n_lines, _ ("They follow a blank line or an unreadable header, and are skipped."));
  ember_skipped_report (
      builder, "skipped_lines", _ ("Lines that are no part of a sample"), sum.n_other_lines, sum.n_lines,
      _ ("They are skipped. Run “perf script” without -F, and with no other output in the same file."));
}

static gboolean
add_parts (EmberBuilder *builder, GPtrArray *parts, GError **error)
{
  g_autoptr (GPtrArray) batches = g_ptr_array_new ();
  const EmberPerfPart *first = g_ptr_array_index (parts, 0);

  if (first->batch.records->len == 0 && first->cut_offset != G_MAXUINT64)
    return ember_damage_fail (find_cut (parts), NULL, error);

  for (guint i = 0; i < parts->len; i++)
    g_ptr_array_add (batches, &((EmberPerfPart *) g_ptr_array_index (parts, i))->batch);
  if (ember_perf_find_first_time (batches) != EMBER_PERF_ABSENT)
    for (guint i = 0; i < parts->len; i++)
      drop_titles (g_ptr_array_index (parts, i));

  ember_damage_warn (find_cut (parts), builder, NULL);
  ember_perf_text_add_stacks (builder, parts);
  if (!ember_perf_add_recording (builder, batches))
    return ember_fail (error, EMBER_ERROR_EMPTY,
                       _ ("The recording has no samples. The program may have ended before the first, or "
                          "“perf script” was told to leave out the fields “tid” and “time”"));

  report_lines (builder, parts);
  add_facts (builder, (EmberSlice){ first->comments->str, first->comments->len });
  ember_builder_advise (builder, EMBER_FEATURE_TIMELINE, _ ("Run “perf script” with the field “time”."));
  ember_builder_advise (builder, EMBER_FEATURE_LINES, _ ("Build with -g, and open perf.data."));
  return TRUE;
}

gboolean
ember_perf_text_load (EmberBuilder *builder, EmberInput *input, GError **error)
{
  g_autoptr (GPtrArray) parts = read_text (builder, input);

  return add_parts (builder, parts, error);
}

gboolean
ember_perf_text_load_by_script (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options,
                                GError **error)
{
  g_autoptr (GPtrArray) parts = read_script (builder, input, options, error);

  return parts != NULL && add_parts (builder, parts, error);
}
