/* SPDX-License-Identifier: GPL-3.0-or-later */

/* DTrace and BCC: indented frames, the leaf first, and then an indented number. */

#include "ember-numbers.h"
#include "ember-stacks-text-frames.h"
#include "ember-stacks-text.h"
#include "ember-words.h"

#define NS_PER_US 1000

/* So many more lines than its records have may lie among and after them. */
#define MAX_STRAY_LINES 10

typedef enum
{
  LINE_BLANK,
  LINE_FRAME,
  LINE_THREAD,
  LINE_WEIGHT,
  LINE_OTHER,
} LineKind;

/* What the last heading said of the numbers. */
typedef enum
{
  WEIGHTS_UNKNOWN,
  WEIGHTS_ON_CPU,
  WEIGHTS_OFF_CPU_US,
} Weights;

/* "CPU ID FUNCTION:NAME", and the lines under it. */
static gboolean
is_probe (EmberSlice line)
{
  EmberSlice cpu = ember_take_word (&line);

  if (ember_slice_equal (cpu, "CPU"))
    return ember_slice_has_suffix (line, "FUNCTION:NAME");

  return ember_is_digits (cpu) && ember_is_digits (ember_take_word (&line))
         && memchr (line.text, ':', line.length) != NULL;
}

/* A line of what quantize() prints in place of a number. */
static gboolean
is_histogram (EmberSlice line)
{
  EmberSlice value = ember_take_word (&line);

  if (ember_slice_equal (value, "<") || ember_slice_equal (value, ">="))
    ember_take_word (&line);

  return ember_slice_has_prefix (line, ember_slice_equal (value, "value") ? "---" : "|");
}

/* "-   name (id)". */
static gboolean
parse_thread (EmberSlice line, EmberSlice *id, EmberSlice *name)
{
  const char *opening;

  if (!ember_slice_equal (ember_take_word (&line), "-") || !ember_take_suffix (&line, ")")
      || (opening = memrchr (line.text, '(', line.length)) == NULL)
    return FALSE;

  *id = ember_slice_between (opening + 1, ember_slice_get_end (line));
  *name = ember_slice_trim (ember_slice_between (line.text, opening));
  return ember_is_digits (*id);
}

/* WEIGHTS_UNKNOWN for a line that is no heading. */
static Weights
read_heading (EmberSlice line)
{
  if (ember_slice_has_prefix (line, "Tracing off-CPU time (us)"))
    return WEIGHTS_OFF_CPU_US;

  return ember_slice_has_prefix (line, "Sampling at ") ? WEIGHTS_ON_CPU : WEIGHTS_UNKNOWN;
}

/* These are known by their words, since text that was quoted has all its lines indented. */
static gboolean
is_message (EmberSlice line)
{
  return read_heading (line) != WEIGHTS_UNKNOWN || ember_slice_equal (line, "^C")
         || ember_slice_has_prefix (line, "dtrace: ");
}

/* Trims @line. */
static LineKind
classify (EmberSlice *line)
{
  gboolean is_indented = ember_is_indented (*line);
  EmberSlice id, name;

  *line = ember_slice_trim (*line);
  if (line->length == 0)
    return LINE_BLANK;
  if (!is_indented || is_message (*line) || is_probe (*line) || is_histogram (*line))
    return LINE_OTHER;
  if (ember_is_digits (*line))
    return LINE_WEIGHT;

  return parse_thread (*line, &id, &name) ? LINE_THREAD : LINE_FRAME;
}

/* As opposed to a line of prose, of a table or of source code. */
static gboolean
looks_like_frame (EmberSlice line)
{
  static const char *const signs[] = { "`", "+0x", "::", "[Missed " };

  if (strchr (",;:[{", line.text[line.length - 1]) != NULL || line.text[0] == '"')
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (signs); i++)
    if (memmem (line.text, line.length, signs[i], strlen (signs[i])) != NULL)
      return TRUE;

  return memchr (line.text, ' ', line.length) == NULL || line.text[line.length - 1] == ')';
}

/* Any text can have a number on a line, so most lines from the first record on must be in records. */
static gboolean
recognize (EmberSlice head)
{
  guint n_in_records = 0, n_stray = 0;
  guint n_frames = 0, n_odd = 0;

  while (head.length > 0)
    {
      EmberSlice line = ember_slice_take_field (&head, '\n');
      LineKind kind = classify (&line);

      if (kind == LINE_THREAD || (kind == LINE_FRAME && looks_like_frame (line)))
        n_frames++;
      else if (kind == LINE_FRAME || (kind == LINE_OTHER && n_in_records > 0))
        n_odd++;

      if (kind != LINE_WEIGHT && kind != LINE_OTHER)
        continue;

      if (kind == LINE_WEIGHT && n_frames > n_odd)
        n_in_records += n_frames + 1;
      else if (n_in_records > 0)
        n_stray += n_frames + n_odd;
      n_frames = n_odd = 0;
    }

  return n_in_records > 0 && n_stray + n_odd <= n_in_records + MAX_STRAY_LINES;
}

static void
add_record (EmberStacksText *text, guint32 thread, GArray *frames, Weights weights, guint64 number)
{
  EmberBuilder *builder = text->builder;
  EmberStackId stack;

  ember_stacks_text_mark_kernel (builder, frames);
  stack = ember_stacks_text_take_frames (builder, EMBER_STACK_EMPTY, frames);
  if (thread == EMBER_NONE)
    thread = ember_stacks_text_ensure_thread (text, (EmberSlice){ 0 }, (EmberSlice){ 0 });

  if (weights == WEIGHTS_OFF_CPU_US)
    ember_stacks_text_add (text, thread, ember_stacks_text_add_wall_metric (text), stack, EMBER_STATE_OFF_CPU,
                           ember_saturating_multiply (ember_saturate (number), NS_PER_US));
  else
    ember_stacks_text_add (
        text, thread,
        ember_builder_add_metric (builder, "samples", EMBER_UNIT_COUNT,
                                  weights == WEIGHTS_ON_CPU ? EMBER_METRIC_ON_CPU : EMBER_METRIC_UNITLESS),
        stack, EMBER_STATE_RUNNING, ember_saturate (number));

  text->n_read = ember_reader_get_offset (text->reader);
}

static void
read_records (EmberStacksText *text)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (EmberFrame));
  Weights weights = WEIGHTS_UNKNOWN;
  guint32 thread = EMBER_NONE;
  EmberSlice line, id, name;
  guint64 number;

  while (ember_stacks_text_read_line (text, &line))
    {
      LineKind kind = classify (&line);

      if (kind == LINE_FRAME)
        ember_stacks_text_parse_frame (text->builder, line, frames);
      else if (kind == LINE_THREAD && parse_thread (line, &id, &name))
        thread = ember_stacks_text_ensure_thread (text, id, name);
      else if (kind == LINE_WEIGHT)
        add_record (text, thread, frames, weights,
                    ember_slice_to_unsigned (line, 10, &number) ? number : G_MAXUINT64);
      else if (kind == LINE_OTHER)
        {
          /* Before the first record, indented lines are a compiler's warnings and the like. */
          Weights announced = read_heading (line);

          if (frames->len > 0 && text->n_stacks > 0)
            ember_stacks_text_skip (text);
          g_array_set_size (frames, 0);
          if (announced != WEIGHTS_UNKNOWN)
            weights = announced;
        }

      if (kind == LINE_WEIGHT || kind == LINE_OTHER)
        thread = EMBER_NONE;
    }

  text->is_cut = frames->len > 0 || thread != EMBER_NONE;
}

const EmberStacksLayout ember_stacks_text_dtrace = { "DTrace, BCC", recognize, read_records, TRUE };
