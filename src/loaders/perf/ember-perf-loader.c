/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Linux perf: the text of `perf script`, and perf.data by way of it. */

#include <glib/gi18n.h>

#include "ember-damage.h"
#include "ember-loader.h"
#include "ember-parallel.h"
#include "ember-perf-recording.h"
#include "ember-perf-script.h"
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
  EmberPerfFrame frame;

  if (!ember_perf_frame_parse (&frame, line) || frame.symbol.length == 0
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
  EmberPerfFrame frame;

  if (!ember_perf_header_parse (&header, line))
    return FALSE;
  if (header.is_bare)
    return next.length > 0 && ember_is_blank (next.text[0]) && is_sure_frame (next);
  if (header.time_ns != EMBER_PERF_ABSENT)
    return header.event.length > 0 || header.has_frame || ember_perf_frame_parse (&frame, next);

  return (header.has_frame && is_sure_frame (header.rest)) || is_sure_frame (next)
         || (ember_slice_has_prefix (next, "\t") && ember_perf_frame_parse (&frame, next));
}

static gboolean
perf_detect (EmberProbe *probe)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  EmberSlice head = ember_perf_replace_no_break_spaces (ember_input_get_text_head (probe->input), buffer);
  gboolean has_perf_comments = FALSE;
  guint n_others = 0;

  if (ember_perf_is_data (probe->input))
    return TRUE;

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
parts_new (guint count)
{
  GPtrArray *parts = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_perf_part_free);

  while (parts->len < count)
    g_ptr_array_add (parts, ember_perf_part_new ());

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
read_stream (EmberReader *reader)
{
  GPtrArray *parts = parts_new (1);

  ember_perf_part_read (g_ptr_array_index (parts, 0), reader, 0, G_MAXUINT64);
  return parts;
}

/* NULL if some name is not UTF-8 after all. */
static GPtrArray *
read_plain (EmberInput *input)
{
  g_autoptr (GPtrArray) parts =
      parts_new (ember_parallel_get_width (ember_input_get_size (input) / MIN_PART_BYTES));

  ember_parallel_for (parts->len, read_part, &(Split){ input, parts });

  for (guint i = 0; i < parts->len; i++)
    if (!ember_perf_part_is_utf8 (g_ptr_array_index (parts, i)))
      return NULL;

  return g_steal_pointer (&parts);
}

static GPtrArray *
read_text (EmberInput *input)
{
  GPtrArray *parts = is_plain (input) ? read_plain (input) : NULL;
  g_autoptr (EmberReader) reader = NULL;

  if (parts != NULL)
    return parts;

  reader = ember_input_open_text (input);
  return read_stream (reader);
}

static GPtrArray *
read_data (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberPerfScript) script = NULL;
  g_autoptr (GPtrArray) parts = NULL;
  g_autoptr (GError) failure = NULL;

  script = ember_perf_script_start (input, options->symbols, ember_builder_get_job (builder), error);
  if (script == NULL)
    return NULL;

  if (ember_perf_script_get_cut_offset (script) > 0)
    ember_damage_warn ((EmberDamage){ EMBER_DAMAGE_CUT_SHORT, ember_perf_script_get_cut_offset (script) },
                       builder, NULL);

  parts = read_stream (ember_perf_script_get_output (script));
  if (ember_perf_script_finish (script, &failure))
    return g_steal_pointer (&parts);

  if (((EmberPerfPart *) g_ptr_array_index (parts, 0))->records->len == 0)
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
  static const struct
  {
    const char *name;
    const char *id;
    const char *label;
  } facts[] = {
    { "# captured on", "recorded", N_ ("Recorded") },
    { "# hostname", "host", N_ ("Host") },
    { "# os release", "kernel", N_ ("Kernel") },
    { "# perf version", "perf_version", N_ ("perf version") },
    { "# cpudesc", "processor", N_ ("Processor") },
    { "# cmdline", "command", N_ ("Command") },
  };
  guint seen = 0;

  while (comments.length > 0)
    {
      EmberSlice value = ember_slice_take_field (&comments, '\n');
      EmberSlice name = ember_slice_trim (ember_slice_take_field (&value, ':'));

      value = ember_slice_trim (value);
      for (guint i = 0; i < G_N_ELEMENTS (facts); i++)
        if (ember_slice_equal (name, facts[i].name) && (seen & 1U << i) == 0)
          {
            ember_builder_add_fact (builder, facts[i].id, _ (facts[i].label), "%.*s", (int) value.length,
                                    value.text);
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

static gboolean
perf_load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (GPtrArray) parts =
      ember_perf_is_data (input) ? read_data (builder, input, options, error) : read_text (input);
  const EmberPerfPart *first;

  if (parts == NULL)
    return FALSE;

  first = g_ptr_array_index (parts, 0);
  if (first->records->len == 0 && first->cut_offset != G_MAXUINT64)
    return ember_damage_fail (find_cut (parts), NULL, error);

  ember_damage_warn (find_cut (parts), builder, NULL);
  if (!ember_perf_add_recording (builder, parts, error))
    return FALSE;

  add_facts (builder, (EmberSlice){ first->comments->str, first->comments->len });

  ember_builder_advise (builder, EMBER_FEATURE_TIMELINE, _ ("Run “perf script” with the field “time”."));
  ember_builder_advise (builder, EMBER_FEATURE_LINES,
                        _ ("Build with -g, and open the output of “perf script -F +srcline”."));
  ember_builder_advise (builder, EMBER_FEATURE_STATES,
                        _ ("Record with “perf record --call-graph dwarf -e cpu-clock/period=1000000/ -e "
                           "context-switches/period=1/ --switch-events”, and open perf.data."));
  return TRUE;
}

const EmberLoader ember_perf_loader = {
  .id = "perf",
  .label = N_ ("Linux perf recording"),
  .shape = EMBER_SHAPE_EITHER,
  .detect = perf_detect,
  .load = perf_load,
};
