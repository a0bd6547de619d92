/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Folded stacks, and their differential and hot/cold relatives. */

#include <glib/gi18n.h>

#include "ember-damage.h"
#include "ember-folded-detect.h"
#include "ember-folded-rows.h"
#include "ember-folded-stacks.h"
#include "ember-folded-survey.h"
#include "ember-loader.h"
#include "ember-skipped.h"
#include "ember-words.h"

/* So many lines without a single caller are more likely a list of counters than a profile. */
#define MIN_LIST_LINES 10

static const char *const variant_names[EMBER_FOLDED_N_VARIANTS + 1] = {
  [EMBER_FOLDED_PLAIN] = "folded-plain",    [EMBER_FOLDED_DIFFERENTIAL] = "differential",
  [EMBER_FOLDED_HOTCOLD] = "hotcold",       [EMBER_FOLDED_THREADS] = "hotcold-threads",
  [EMBER_FOLDED_DTRACE] = "hotcold-dtrace",
};

typedef struct
{
  EmberBuilder *builder;
  EmberInput *input;
  EmberFoldedVariant variant;
  EmberReader *reader;
  EmberFoldedStacks *stacks;
  EmberFoldedRows *rows;
  guint64 title_line; /* 0 if there is none */
  gboolean has_callers;
  gulong n_stackless;
  gulong n_skipped;
  gulong first_skipped_line;
  guint64 n_read; /* bytes, up to the end of the last whole record */
  gboolean is_cut;
} Load;

static gboolean
folded_detect (EmberProbe *probe)
{
  return ember_folded_recognize (probe->input, probe->is_strict);
}

static EmberFoldedVariant
choose_variant (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options,
                guint64 *title_line)
{
  EmberFoldedTitle title;

  for (EmberFoldedVariant variant = 0; variant < EMBER_FOLDED_N_VARIANTS; variant++)
    if (g_strcmp0 (options->input_format, variant_names[variant]) == 0)
      return variant;

  title = ember_folded_find_title (input);
  if (title.is_apart)
    *title_line = title.line;
  else if (title.line != 0)
    ember_builder_warn (
        builder, _ ("Line %lu is read as a stack with a weight. If it is a title, put “# ” before it."),
        (gulong) title.line);

  return ember_folded_survey (input, *title_line, builder);
}

static void
skip_line (Load *self)
{
  if (self->n_skipped++ == 0)
    self->first_skipped_line = ember_reader_get_line_number (self->reader);
}

static gboolean
add_row (Load *self, EmberStackId stack, const EmberFoldedLine *line, GError **error)
{
  self->n_read = ember_reader_get_offset (self->reader);
  if (stack == EMBER_STACK_EMPTY)
    {
      self->n_stackless++;
      ember_folded_rows_leave_out (self->rows, line);
      return TRUE;
    }

  if (ember_folded_rows_add (self->rows, stack, line))
    return TRUE;

  return ember_fail (error, EMBER_ERROR_LIMIT, _ ("The weight on line %lu is too large"),
                     (gulong) ember_reader_get_line_number (self->reader));
}

/* A file may end without a line feed. But where damage is known, the last weight may have lost digits. */
static gboolean
parse_whole_line (Load *self, EmberSlice text, EmberFoldedLine *line)
{
  return ember_folded_line_parse (line, self->variant, text)
         && !(ember_reader_is_line_open (self->reader) && ember_input_get_damage (self->input) != NULL);
}

static gboolean
read_lines (Load *self, GError **error)
{
  EmberFoldedLine line;
  EmberSlice text;

  while (ember_folded_read_line (self->reader, &text))
    {
      if (ember_reader_get_line_number (self->reader) != self->title_line
          && parse_whole_line (self, text, &line))
        {
          self->has_callers = self->has_callers || memchr (line.stack.text, ';', line.stack.length) != NULL;
          if (!add_row (self, ember_folded_stacks_add (self->stacks, line.stack), &line, error))
            return FALSE;
        }
      else if (ember_reader_is_line_open (self->reader) && !ember_ends_as_prompt (text))
        self->is_cut = TRUE;
      else
        skip_line (self);
    }

  return TRUE;
}

static EmberStackId
take_stack (Load *self, GArray *leaf_first)
{
  EmberStackId stack = EMBER_STACK_EMPTY;

  for (guint i = leaf_first->len; i-- > 0;)
    stack = ember_builder_add_stack (self->builder, stack, g_array_index (leaf_first, EmberFrameId, i));

  g_array_set_size (leaf_first, 0);
  return stack;
}

static gboolean
read_dtrace_records (Load *self, GError **error)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (EmberFrameId));
  EmberFoldedLine trailer;
  EmberSlice text;

  while (ember_folded_read_line (self->reader, &text))
    {
      EmberSlice name = ember_folded_get_dtrace_frame (text);

      if (parse_whole_line (self, text, &trailer))
        {
          if (!add_row (self, take_stack (self, frames), &trailer, error))
            return FALSE;
        }
      else if (name.length > 0)
        {
          EmberFrameId frame = ember_folded_stacks_add_frame (self->stacks, name);

          g_array_append_val (frames, frame);
        }
    }

  self->is_cut = frames->len > 0;
  return TRUE;
}

static void
report_skipped (Load *self)
{
  gsize n_rows = ember_folded_rows_get_count (self->rows);
  guint64 n_lines = n_rows + self->n_stackless + self->n_skipped;
  g_autofree char *first =
      g_strdup_printf (_ ("They are skipped. The first is line %lu."), self->first_skipped_line);
  g_autofree char *share =
      /* xgettext:c-format */
      g_strdup_printf (_ ("They hold %.1f%% of the weight, which is left out. To count it, give them a frame "
                          "such as “[unknown]”."),
                       ember_folded_rows_get_left_out_percent (self->rows));

  ember_skipped_lose (self->builder, "skipped_lines", _ ("Lines that are no stack with a weight"),
                      self->n_skipped, n_lines, first);
  ember_skipped_warn (self->builder, "stackless_lines", _ ("Lines with a weight but no stack"),
                      self->n_stackless, n_lines, share);

  if (self->n_skipped > n_rows)
    ember_builder_warn (self->builder, _ ("Most lines were skipped, so this may not be a profile at all."));
  else if (self->variant < EMBER_FOLDED_HOTCOLD && !self->has_callers && n_rows >= MIN_LIST_LINES)
    ember_builder_warn (
        self->builder,
        _ ("No line has more than one frame, so this may be a list of numbers and no profile."));
}

static void
summarize (Load *self)
{
  ember_builder_add_fact (self->builder, "variant", _ ("Read as"), "%s", variant_names[self->variant]);
  ember_builder_advise (self->builder, EMBER_FEATURE_TIMELINE,
                        _ ("Folded stacks have no times. Open the recording from which they were made, such "
                           "as perf.data."));
  ember_builder_advise (self->builder, EMBER_FEATURE_STATES,
                        _ ("Folded stacks do not tell running from waiting. Open a perf recording made with "
                           "--switch-events, or hot/cold stacks."));

  if (self->is_cut)
    ember_damage_warn ((EmberDamage){ EMBER_DAMAGE_CUT_SHORT, self->n_read }, self->builder, NULL);
  report_skipped (self);
}

static gboolean
folded_load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  guint64 title_line = 0;
  EmberFoldedVariant variant = choose_variant (builder, input, options, &title_line);
  g_autoptr (EmberReader) reader = ember_input_open_text (input);
  g_autoptr (EmberFoldedStacks) stacks = ember_folded_stacks_new (builder, variant >= EMBER_FOLDED_HOTCOLD);
  g_autoptr (EmberFoldedRows) rows = ember_folded_rows_new (builder, variant);
  Load load = {
    .builder = builder,
    .input = input,
    .variant = variant,
    .reader = reader,
    .stacks = stacks,
    .rows = rows,
    .title_line = title_line,
  };

  if (!(variant == EMBER_FOLDED_DTRACE ? read_dtrace_records (&load, error) : read_lines (&load, error)))
    return FALSE;

  if (ember_folded_rows_get_count (rows) == 0)
    return ember_fail (error, EMBER_ERROR_EMPTY,
                       _ ("There are no stacks: no line has frames and a weight in the form of “%s”"),
                       variant_names[variant]);

  ember_folded_rows_write (rows);
  summarize (&load);

  return TRUE;
}

const EmberLoader ember_folded_loader = {
  .id = "folded",
  .label = N_ ("Folded stacks"),
  .variants = variant_names,
  .detect = folded_detect,
  .load = folded_load,
};
