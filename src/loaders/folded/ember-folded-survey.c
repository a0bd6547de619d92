/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-folded-survey.h"

#include <glib/gi18n.h>

#include "ember-words.h"

/* One byte in nine of compressed or random data is a control character. Text gets by with far fewer. */
#define BYTES_PER_CONTROL 64

/* So many lines with two numbers, against a single one without, are no accident. */
#define CLOSE_CALL_LINES 8

#define MAX_TITLE_LINES 10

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
is_binary (EmberSlice head)
{
  gsize n_controls = 0;

  /* A crash can leave zeros at the end of any file. */
  while (head.length > 0 && head.text[head.length - 1] == '\0')
    head.length--;

  for (gsize i = 0; i < head.length; i++)
    n_controls += g_ascii_iscntrl (head.text[i]) && !g_ascii_isspace (head.text[i]);

  return n_controls > head.length / BYTES_PER_CONTROL;
}

/* Frames such as "[unknown]" and "{main}" begin with a bracket too, but no quote or line end follows it. */
static gboolean
is_json (EmberSlice head)
{
  gboolean opened = FALSE;

  for (gsize i = 0; i < head.length; i++)
    if (head.text[i] == '[' || head.text[i] == '{')
      opened = TRUE;
    else if (opened && (head.text[i] == '"' || head.text[i] == '\n'))
      return TRUE;
    else if (!g_ascii_isspace (head.text[i]))
      break;

  return FALSE;
}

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

gboolean
ember_folded_recognize (EmberInput *input, gboolean is_strict)
{
  EmberSlice head = ember_input_get_text_head (input);
  g_autoptr (EmberReader) reader = NULL;
  guint n_data = 0;
  guint n_above = 0; /* other lines, above the first stack and after it */
  guint n_among = 0;
  EmberSlice line;

  if (is_binary (head) || is_json (head))
    return FALSE;

  /* The first line alone can be longer than the head. */
  reader = ember_reader_as_text (ember_input_peek (input));
  while (ember_reader_get_offset (reader) < EMBER_INPUT_HEAD_SIZE && ember_folded_read_line (reader, &line))
    {
      if (is_trailer (line))
        return TRUE;

      if (is_data (line))
        n_data++;
      else if (n_data == 0)
        n_above++;
      else
        n_among += !ember_is_digits (line) && !ember_folded_is_line_open (reader);
    }

  if (is_strict || n_above > MAX_TITLE_LINES)
    n_among += n_above;
  return n_data > n_among;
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

  return ember_folded_is_line_open (reader) && self->n_single == 0 && self->n_double >= CLOSE_CALL_LINES
         && !ember_folded_line_parse (&line, EMBER_FOLDED_DIFFERENTIAL, text);
}

EmberFoldedVariant
ember_folded_survey (EmberInput *input, EmberBuilder *builder)
{
  g_autoptr (EmberReader) reader = ember_reader_as_text (ember_input_peek (input));
  Survey survey = { .all_hotcold = TRUE, .all_threads = TRUE };
  EmberSlice line;

  /* DTrace ends its first record well within the head. After that, nothing can outweigh plain lines. */
  while ((survey.n_single < 2 || ember_reader_get_offset (reader) < EMBER_INPUT_HEAD_SIZE)
         && ember_folded_read_line (reader, &line))
    if (is_data (line) && !is_cut_column (&survey, reader, line))
      survey_data_line (&survey, line, ember_reader_get_line_number (reader));
    else if (is_trailer (line))
      return EMBER_FOLDED_DTRACE;

  if (survey.n_single == 1 && survey.n_double >= CLOSE_CALL_LINES)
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
