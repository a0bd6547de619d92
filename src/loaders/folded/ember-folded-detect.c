/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-folded-detect.h"

#include "ember-folded-line.h"
#include "ember-words.h"

/* One byte in nine of compressed or random data is a control character. Text has far fewer. */
#define BYTES_PER_CONTROL 64

#define MAX_TITLE_LINES 10

/* A name of more words than "thread 41" has no number among them. Words within brackets are not counted. */
#define MAX_SHORT_NAME_WORDS 2

/* A file without a stack of several frames may have one odd line for so many good ones. */
#define NAMES_PER_ODD_LINE 5

typedef enum
{
  LINE_STACK,   /* several frames and a weight */
  LINE_NAME,    /* one frame and a weight */
  LINE_NEUTRAL, /* it says nothing about the file */
  LINE_OTHER,
  N_LINE_KINDS
} LineKind;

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

/* One that a space follows is part of a sentence, or of a name such as Rust's "[T; 4]". */
static const char *
find_semicolon (EmberSlice stack)
{
  for (gsize i = 0; i + 1 < stack.length; i++)
    if (stack.text[i] == ';' && !ember_is_blank (stack.text[i + 1]))
      return stack.text + i;

  return NULL;
}

/* Tables align their columns with tabs or runs of spaces, and logs give the time of day. */
static gboolean
has_columns_or_clock (EmberSlice text)
{
  for (gsize i = 0; i < text.length; i++)
    {
      const char *at = text.text + i;
      gsize left = text.length - i;

      if (*at == '\t' || (left >= 2 && at[0] == ' ' && at[1] == ' '))
        return TRUE;
      if (left >= strlen ("0:00:00") && g_ascii_isdigit (at[0]) && at[1] == ':' && at[4] == ':'
          && ember_is_digits ((EmberSlice){ at + 2, 2 }) && ember_is_digits ((EmberSlice){ at + 5, 2 }))
        return TRUE;
    }

  return FALSE;
}

static guint
count_words (EmberSlice name)
{
  guint count = 1;
  guint depth = 0;

  for (gsize i = 0; i + 1 < name.length; i++)
    if (strchr ("(<[{", name.text[i]) != NULL)
      depth++;
    else if (strchr (")>]}", name.text[i]) != NULL)
      depth -= depth > 0;
    else
      count += depth == 0 && name.text[i] == ' ' && strchr ("(<[{", name.text[i + 1]) == NULL;

  return count;
}

static gboolean
is_numeric (EmberSlice word)
{
  return word.length > 0 && g_ascii_isdigit (word.text[0]) && ember_consists_of (word, "0123456789.,:-/%");
}

static gboolean
has_numeric_word (EmberSlice text)
{
  while (text.length > 0)
    if (is_numeric (ember_take_word (&text)))
      return TRUE;

  return FALSE;
}

static gboolean
is_short (EmberSlice name)
{
  return count_words (name) <= MAX_SHORT_NAME_WORDS;
}

/* Not a row of a table, a line of a log or of C, or the label in "total: 5", "total = 5" or "total, 5". */
static gboolean
is_name (EmberSlice text)
{
  gboolean is_operator = g_strstr_len (text.text, text.length, "operator") != NULL;
  EmberSlice rest = text;

  return text.length > 0 && !has_columns_or_clock (text) && !is_numeric (ember_take_word (&rest))
         && (is_short (text) || !has_numeric_word (text)) && !ember_slice_has_prefix (text, "#define ")
         && (is_operator || strchr (":;=,|+-", text.text[text.length - 1]) == NULL);
}

/* The output of `time -p`. */
static gboolean
is_time_report (EmberSlice head)
{
  return ember_slice_has_prefix (ember_slice_take_field (&head, '\n'), "real ")
         && ember_slice_has_prefix (head, "user ");
}

static LineKind
classify (EmberSlice text)
{
  EmberFoldedLine line, longer;
  const char *separator;

  if (!ember_folded_line_parse (&line, EMBER_FOLDED_PLAIN, text))
    return LINE_OTHER;
  if (line.stack.length == 0)
    return LINE_NEUTRAL;

  separator = find_semicolon (line.stack);
  if (separator != NULL)
    return has_columns_or_clock (ember_slice_between (text.text, separator)) ? LINE_OTHER : LINE_STACK;

  if (ember_folded_line_parse (&longer, EMBER_FOLDED_HOTCOLD, text)
      && (separator = ember_folded_find_comma (longer.stack)) != NULL)
    {
      EmberSlice root = ember_slice_between (text.text, separator);

      /* Commas are common in tables, as in the mount options of /proc/mounts. */
      gboolean has_fields =
          !is_short (root) && (has_numeric_word (root) || memchr (root.text, '/', root.length) != NULL);

      return has_fields || has_columns_or_clock (root) ? LINE_OTHER : LINE_STACK;
    }

  if (ember_folded_line_parse (&longer, EMBER_FOLDED_THREADS, text))
    return is_name (longer.stack) && !has_columns_or_clock (text) ? LINE_NEUTRAL : LINE_OTHER;
  if (ember_folded_line_parse (&longer, EMBER_FOLDED_DIFFERENTIAL, text))
    return is_name (longer.stack) && is_short (longer.stack) && !has_columns_or_clock (text) ? LINE_NAME
                                                                                             : LINE_OTHER;

  return is_name (line.stack)
                 && !ember_slice_has_prefix (
                     ember_slice_between (ember_slice_get_end (line.stack), line.weight.text), "  ")
             ? LINE_NAME
             : LINE_OTHER;
}

/* Whether @text ends in a weight, whatever precedes that. */
static gboolean
has_weight (EmberSlice text)
{
  EmberFoldedLine line;

  return ember_folded_line_parse (&line, EMBER_FOLDED_PLAIN, text);
}

/* "Run 1", "Run 2" and so on: a profile sums up equal stacks, but a log repeats its words. */
static gboolean
repeats_phrase (EmberSlice text, GString *previous)
{
  EmberFoldedLine line;
  gboolean is_same;

  ember_folded_line_parse (&line, EMBER_FOLDED_PLAIN, text);
  is_same = ember_slice_equal (line.stack, previous->str);
  g_string_append_len (g_string_truncate (previous, 0), line.stack.text, line.stack.length);

  return is_same && (g_ascii_isupper (text.text[0]) || !is_short (line.stack));
}

gboolean
ember_folded_recognize (EmberInput *input, gboolean is_strict)
{
  EmberSlice head = ember_input_get_text_head (input);
  g_autoptr (EmberReader) reader = NULL;
  g_autoptr (GString) previous = g_string_new (NULL);
  guint counts[N_LINE_KINDS] = { 0 };
  guint n_above = 0;    /* other lines above the first stack */
  guint n_weighted = 0; /* other lines below it that end in a number */
  EmberFoldedLine trailer;
  EmberSlice text;

  if (is_binary (head) || is_json (head) || is_time_report (head))
    return FALSE;

  /* The first line alone can be longer than the head. */
  reader = ember_reader_as_text (ember_input_peek (input));
  while (ember_reader_get_offset (reader) < EMBER_INPUT_HEAD_SIZE && ember_folded_read_line (reader, &text))
    {
      LineKind kind = classify (text);

      if (ember_folded_line_parse (&trailer, EMBER_FOLDED_DTRACE, text))
        return TRUE;

      if (kind == LINE_NAME && repeats_phrase (text, previous))
        kind = LINE_OTHER;

      if (kind != LINE_OTHER)
        counts[kind]++;
      else if (counts[LINE_STACK] + counts[LINE_NAME] == 0)
        n_above++;
      else if (has_weight (text))
        n_weighted++;
      else
        counts[kind] += !ember_reader_is_line_open (reader);
    }

  /* Names with numbers under a heading are a table. */
  if (counts[LINE_STACK] == 0)
    return n_above == 0 && counts[LINE_NAME] > counts[LINE_OTHER]
           && counts[LINE_NAME] >= n_weighted * NAMES_PER_ODD_LINE;

  if (is_strict || n_above > MAX_TITLE_LINES)
    counts[LINE_OTHER] += n_above;

  /* Among real stacks, a line that ends in a number is most likely a frame with an unusual name. */
  return counts[LINE_STACK] + counts[LINE_NAME] > counts[LINE_OTHER] + n_weighted / 2;
}

static gboolean
begins_with_capitalized_word (EmberSlice text)
{
  EmberSlice word = ember_take_word (&text);
  gsize length = 1;

  ember_take_suffix (&word, ":");
  while (length < word.length && (g_ascii_isalpha (word.text[length]) || (guchar) word.text[length] >= 0x80))
    length++;

  return length == word.length && g_ascii_isupper (word.text[0]);
}

/* A title begins with a capital letter, and unlike the name of a thread or function it begins no stack. */
EmberFoldedTitle
ember_folded_find_title (EmberInput *input)
{
  g_autoptr (EmberReader) reader = ember_reader_as_text (ember_input_peek (input));
  g_autofree char *first_word = NULL;
  EmberFoldedTitle title = { 0 };
  gboolean has_stacks = FALSE;
  EmberSlice text;

  if (!ember_folded_read_line (reader, &text) || !has_weight (text) || classify (text) == LINE_STACK
      || !begins_with_capitalized_word (text))
    return title;

  first_word = ember_slice_dup (ember_take_word (&text));
  title.line = ember_reader_get_line_number (reader);

  while (ember_reader_get_offset (reader) < EMBER_INPUT_HEAD_SIZE && ember_reader_read_line (reader, &text))
    {
      text = ember_slice_trim (text);
      if (ember_slice_has_prefix (text, first_word))
        return (EmberFoldedTitle){ 0 };

      title.is_apart |= ember_reader_get_line_number (reader) == title.line + 1 && !has_weight (text);
      has_stacks = has_stacks || classify (text) == LINE_STACK;
    }

  return has_stacks ? title : (EmberFoldedTitle){ 0 };
}
