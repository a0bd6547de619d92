/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-folded-survey.h"

#include <glib/gi18n.h>

/* So many lines with two numbers, against a single one without, are no accident. */
#define MIN_DOUBLE_LINES 8

typedef struct
{
  guint64 n_single; /* lines that end in just one number */
  guint64 n_double;
  guint64 first_single_line;
  gboolean all_hotcold;
  gboolean all_threads;
  gboolean has_comma;
} Survey;

static gboolean
is_data (EmberSlice text)
{
  EmberFoldedLine line;

  return ember_folded_line_parse (&line, EMBER_FOLDED_PLAIN, text) && line.stack.length > 0;
}

static gboolean
is_trailer (EmberSlice text)
{
  EmberFoldedLine line;

  return ember_folded_line_parse (&line, EMBER_FOLDED_DTRACE, text);
}

static void
survey_data_line (Survey *self, EmberSlice text, guint64 line_number)
{
  EmberFoldedLine line;

  if (!ember_folded_line_parse (&line, EMBER_FOLDED_DIFFERENTIAL, text))
    {
      if (self->n_single++ == 0)
        self->first_single_line = line_number;
      return;
    }

  self->n_double++;
  self->all_hotcold = self->all_hotcold && memchr (text.text, ';', text.length) == NULL
                      && ember_folded_line_parse (&line, EMBER_FOLDED_HOTCOLD, text);
  if (!self->all_hotcold)
    return;

  self->has_comma = self->has_comma || ember_folded_find_comma (line.stack) != NULL;
  self->all_threads = self->all_threads && ember_folded_line_parse (&line, EMBER_FOLDED_THREADS, text);
}

/* A last line that has lost its second number must not change how all the others are read. */
static gboolean
is_cut_column (const Survey *self, const EmberReader *reader, EmberSlice text)
{
  EmberFoldedLine line;

  return ember_reader_is_line_open (reader) && self->n_single == 0 && self->n_double >= MIN_DOUBLE_LINES
         && !ember_folded_line_parse (&line, EMBER_FOLDED_DIFFERENTIAL, text);
}

EmberFoldedVariant
ember_folded_survey (EmberInput *input, guint64 title_line, EmberBuilder *builder)
{
  g_autoptr (EmberReader) reader = ember_reader_as_text (ember_input_peek (input));
  Survey survey = { .all_hotcold = TRUE, .all_threads = TRUE };
  EmberSlice line;

  /* DTrace ends its first record well within the head. After that, nothing can outweigh plain lines. */
  while ((survey.n_single < 2 || ember_reader_get_offset (reader) < EMBER_INPUT_HEAD_SIZE)
         && ember_folded_read_line (reader, &line))
    if (ember_reader_get_line_number (reader) != title_line && is_data (line)
        && !is_cut_column (&survey, reader, line))
      survey_data_line (&survey, line, ember_reader_get_line_number (reader));
    else if (is_trailer (line))
      return EMBER_FOLDED_DTRACE;

  if (survey.n_single == 1 && survey.n_double >= MIN_DOUBLE_LINES)
    ember_builder_warn (
        builder,
        _ ("Every line but line %lu ends in two numbers. Because of that line, the file is "
           "read as plain folded stacks. If it is a title or is cut short, remove it, or give "
           "the input format as “differential” or “hotcold”."),
        (gulong) survey.first_single_line);

  if (survey.n_single > 0 || survey.n_double == 0)
    return EMBER_FOLDED_PLAIN;
  if (!survey.all_hotcold || !survey.has_comma)
    return EMBER_FOLDED_DIFFERENTIAL;

  return survey.all_threads ? EMBER_FOLDED_THREADS : EMBER_FOLDED_HOTCOLD;
}
