/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-folded-line.h"

#include "ember-words.h"

/* A prompt is among so many first lines. */
#define MAX_PROMPT_LINE 3

/* awk and Perl print an exponent with its sign. Without one, "1e3" is more likely an address or a name. */
static gboolean
take_exponent (EmberSlice *word)
{
  EmberSlice rest = *word;

  while (rest.length > 0 && g_ascii_isdigit (rest.text[rest.length - 1]))
    rest.length--;

  if (rest.length == word->length || !(ember_take_suffix (&rest, "+") || ember_take_suffix (&rest, "-"))
      || !(ember_take_suffix (&rest, "e") || ember_take_suffix (&rest, "E")))
    return FALSE;

  *word = rest;
  return TRUE;
}

static gboolean
is_number (EmberSlice word)
{
  take_exponent (&word);
  return ember_is_digits (ember_slice_take_field (&word, '.'))
         && (word.length == 0 || ember_is_digits (word));
}

static gboolean
is_address (EmberSlice word)
{
  guint64 value;

  return ember_is_digits (word)
         || (ember_slice_has_prefix (word, "0x") && ember_slice_to_unsigned (word, 16, &value));
}

static gboolean
take_final_blank (EmberSlice *text)
{
  if (text->length == 0 || !ember_is_blank (text->text[text->length - 1]))
    return ember_take_suffix (text, EMBER_NO_BREAK_SPACE);

  text->length--;
  return TRUE;
}

static EmberSlice
take_last_word (EmberSlice *text)
{
  const char *end = ember_slice_get_end (*text);
  const char *start = end;

  while (text->length > 0 && !take_final_blank (text))
    start = text->text + --text->length;
  while (take_final_blank (text))
    continue;

  return ember_slice_between (start, end);
}

static gboolean
parse_flag (EmberFoldedLine *self, EmberSlice word)
{
  self->off_cpu = ember_slice_equal (word, "0");
  return self->off_cpu || ember_slice_equal (word, "1");
}

/* Both the stack and the thread's name may hold spaces, so the three numbers between them divide the line. */
static gboolean
split_off_thread (EmberFoldedLine *self)
{
  EmberSlice rest = self->stack;
  EmberSlice thread = ember_take_word (&rest);
  EmberSlice process = ember_take_word (&rest);

  while (rest.length > 0)
    {
      EmberSlice tid = ember_take_word (&rest);

      if (rest.length > 0 && ember_is_digits (tid) && ember_is_digits (process) && is_address (thread))
        {
          self->stack = ember_slice_trim (ember_slice_between (self->stack.text, thread.text));
          self->thread = thread;
          self->process = process;
          self->thread_name = rest;
          return TRUE;
        }

      thread = process;
      process = tid;
    }

  return FALSE;
}

static gboolean
parse_trailer (EmberFoldedLine *self, EmberSlice text)
{
  EmberSlice flag, tid;

  self->weight = take_last_word (&text);
  if (!ember_take_prefix (&self->weight, "ms:") || !is_number (self->weight))
    return FALSE;

  flag = take_last_word (&text);
  if (!ember_take_prefix (&flag, "oncpu:") || !parse_flag (self, flag))
    return FALSE;
  if (text.length == 0)
    return TRUE;

  self->thread = ember_take_word (&text);
  self->process = ember_take_word (&text);
  tid = ember_take_word (&text);
  self->thread_name = text;

  return ember_take_prefix (&self->thread, "thread:") && ember_take_prefix (&self->process, "pid:")
         && ember_take_prefix (&tid, "tid:") && ember_take_prefix (&self->thread_name, "name:");
}

gboolean
ember_folded_line_parse (EmberFoldedLine *self, EmberFoldedVariant variant, EmberSlice text)
{
  *self = (EmberFoldedLine){ .stack = text };

  if (variant == EMBER_FOLDED_DTRACE)
    return parse_trailer (self, text);

  self->weight = take_last_word (&self->stack);
  if (!is_number (self->weight))
    return FALSE;

  if (variant == EMBER_FOLDED_PLAIN)
    return TRUE;

  if (variant == EMBER_FOLDED_DIFFERENTIAL)
    {
      self->before = take_last_word (&self->stack);
      return is_number (self->before);
    }

  return parse_flag (self, take_last_word (&self->stack))
         && (variant == EMBER_FOLDED_HOTCOLD || split_off_thread (self));
}

/* A frame can begin with "#" too, as Ruby's "#<Class:0x01>.load" does. */
static gboolean
is_comment (EmberSlice line)
{
  return line.text[0] == '#' && (line.length == 1 || ember_is_blank (line.text[1]));
}

/* As in "me@host:~$ head -n 20" or "[root@host /]# profile -f 30", which would pass for stacks. A Scala
 * object, "Main$ 20", is one. */
static gboolean
is_prompt (EmberSlice line)
{
  gboolean is_powershell = ember_slice_has_prefix (line, "PS ");
  gboolean names_host = FALSE;

  for (const char *start = line.text; line.length > 0;)
    {
      EmberSlice word = ember_take_word (&line);

      if (memchr (word.text, ';', word.length) != NULL || memchr (word.text, ',', word.length) != NULL)
        return FALSE;

      names_host |= memchr (word.text, '@', word.length) != NULL;
      if (is_powershell
              ? ember_slice_has_suffix (word, ">")
              : ember_ends_as_prompt (word) && (names_host || ember_slice_get_end (word) == start + 1))
        return line.length > 0 && !g_ascii_isdigit (*line.text);
    }

  return FALSE;
}

gboolean
ember_folded_read_line (EmberReader *reader, EmberSlice *line)
{
  while (ember_reader_read_line (reader, line))
    {
      *line = ember_slice_trim (*line);
      if (line->length > 0 && !is_comment (*line)
          && !(ember_reader_get_line_number (reader) <= MAX_PROMPT_LINE && is_prompt (*line)))
        return TRUE;
    }

  return FALSE;
}

/* One that a space follows is part of a name, as in "copy(char*, int)". */
const char *
ember_folded_find_comma (EmberSlice stack)
{
  const char *end = stack.text + stack.length;
  const char *comma = memchr (stack.text, ',', stack.length);

  while (comma != NULL && comma + 1 < end && comma[1] == ' ')
    comma = memchr (comma + 1, ',', (gsize) (end - comma - 1));

  return comma;
}

/* Headings, probes' lines and titles have several words. A frame has them only if it is a demangled name, and
 * then it has a module or an offset as well. */
static gboolean
is_dtrace_heading (EmberSlice line)
{
  EmberSlice rest = line;

  ember_take_word (&rest);
  return rest.length > 0 && memchr (line.text, '`', line.length) == NULL
         && memmem (line.text, line.length, "+0x", strlen ("+0x")) == NULL;
}

EmberSlice
ember_folded_get_dtrace_frame (EmberSlice line)
{
  const char *plus = memrchr (line.text, '+', line.length);
  EmberSlice offset;

  if (is_dtrace_heading (line))
    return (EmberSlice){ line.text, 0 };
  if (plus == NULL)
    return line;

  offset = ember_slice_between (plus + 1, line.text + line.length);
  return ember_slice_has_prefix (offset, "0x") && is_address (offset) ? ember_slice_between (line.text, plus)
                                                                      : line;
}
