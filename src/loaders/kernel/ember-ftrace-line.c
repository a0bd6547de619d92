/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ftrace-line.h"

#include "ember-limits.h"
#include "ember-words.h"

#define SECONDS_TO_NS 9
#define MAX_FLAGS 8
#define INTERRUPT_FLAG 2

static inline gboolean
is_digit (char character)
{
  return character >= '0' && character <= '9';
}

static inline gboolean
to_number (EmberSlice text, guint32 *number)
{
  guint64 value;

  if (!ember_slice_to_unsigned (text, 10, &value) || value > G_MAXINT32)
    return FALSE;

  *number = value;
  return TRUE;
}

static inline void
drop_last_blanks (EmberSlice *text)
{
  while (text->length > 0 && ember_is_blank (text->text[text->length - 1]))
    text->length--;
}

static inline EmberSlice
take_last_digits (EmberSlice *text)
{
  const char *end = ember_slice_get_end (*text);

  while (text->length > 0 && is_digit (text->text[text->length - 1]))
    text->length--;

  return ember_slice_between (ember_slice_get_end (*text), end);
}

/* @text is all that precedes the CPU. It is read from its end, since a task's name can hold anything. */
static gboolean
parse_task (EmberFtraceLine *self, EmberSlice text)
{
  guint32 pid = 0;
  guint32 tid;

  drop_last_blanks (&text);
  if (ember_take_suffix (&text, ")"))
    {
      to_number (take_last_digits (&text), &pid);
      while (ember_take_suffix (&text, " ") || ember_take_suffix (&text, "-"))
        continue;
      if (!ember_take_suffix (&text, "("))
        return FALSE;
      drop_last_blanks (&text);
    }

  if (!to_number (take_last_digits (&text), &tid) || !ember_take_suffix (&text, "-"))
    return FALSE;

  self->task = text;
  self->tid = tid;
  self->pid = pid;
  return TRUE;
}

/* @rest follows the CPU's opening bracket. */
static gboolean
parse_event (EmberFtraceLine *self, EmberSlice rest)
{
  EmberSlice word;
  gsize length = 0;

  while (length < rest.length && is_digit (rest.text[length]))
    length++;
  rest = (EmberSlice){ rest.text + length, rest.length - length };
  if (length == 0 || !ember_take_prefix (&rest, "] "))
    return FALSE;

  word = ember_take_word (&rest);
  self->is_in_interrupt = FALSE;
  if (word.length <= MAX_FLAGS && !ember_slice_has_suffix (word, ":"))
    {
      self->is_in_interrupt = word.length > INTERRUPT_FLAG && word.text[INTERRUPT_FLAG] != '.';
      word = ember_take_word (&rest);
    }

  /* Without a fraction it is the count of a clock whose rate the file does not give. */
  if (!ember_take_suffix (&word, ":") || memchr (word.text, '.', word.length) == NULL
      || !ember_slice_to_scaled (word, SECONDS_TO_NS, &self->time_ns) || self->time_ns < 0
      || self->time_ns > EMBER_MAX_MAGNITUDE)
    return FALSE;

  self->event = ember_take_word (&rest);
  self->body = rest;
  return ember_take_suffix (&self->event, ":");
}

gboolean
ember_ftrace_line_parse (EmberFtraceLine *self, EmberSlice text)
{
  const char *end = ember_slice_get_end (text);

  for (const char *next = text.text; (next = memchr (next, '[', end - next)) != NULL; next++)
    if (parse_task (self, ember_slice_between (text.text, next))
        && parse_event (self, ember_slice_between (next + 1, end)))
      {
        self->task = ember_slice_trim (self->task);
        if (ember_slice_equal (self->task, "<...>"))
          self->task.length = 0;
        return TRUE;
      }

  return FALSE;
}

EmberSlice
ember_ftrace_find_value (EmberSlice body, const char *key)
{
  EmberSlice before = body;
  const char *sign;

  while ((sign = memrchr (before.text, '=', before.length)) != NULL)
    {
      EmberSlice after = ember_slice_between (sign + 1, ember_slice_get_end (body));

      if (ember_slice_has_suffix (ember_slice_between (body.text, sign + 1), key))
        return ember_slice_take_field (&after, ' ');
      before = ember_slice_between (body.text, sign);
    }

  return (EmberSlice){ body.text, 0 };
}

gboolean
ember_ftrace_find_number (EmberSlice body, const char *key, guint32 *number)
{
  return to_number (ember_slice_trim (ember_ftrace_find_value (body, key)), number);
}

/* Cuts @text at the first @separator, and puts what follows that in @rest. */
static inline gboolean
split (EmberSlice *text, const char *separator, EmberSlice *rest)
{
  const char *start = memmem (text->text, text->length, separator, strlen (separator));

  if (start == NULL)
    return FALSE;

  *rest = ember_slice_between (start + strlen (separator), ember_slice_get_end (*text));
  *text = ember_slice_between (text->text, start);
  return TRUE;
}

/* trace-cmd's "NAME:TID [PRIORITY] REST". @text becomes the name. */
static gboolean
parse_short_task (EmberSlice *text, guint32 *tid, EmberSlice *rest)
{
  const char *bracket = memrchr (text->text, '[', text->length);

  if (bracket == NULL)
    return FALSE;

  *rest = ember_slice_between (bracket, ember_slice_get_end (*text));
  ember_take_word (rest);
  *text = ember_slice_between (text->text, bracket);
  drop_last_blanks (text);
  return to_number (take_last_digits (text), tid) && ember_take_suffix (text, ":");
}

gboolean
ember_ftrace_parse_switch (EmberFtraceSwitch *self, EmberSlice body)
{
  EmberSlice next, rest;

  if (split (&body, " next_comm=", &next))
    {
      self->state = ember_ftrace_find_value (body, " prev_state=");
      self->next_name = ember_slice_between (next.text, ember_ftrace_find_value (next, " next_pid=").text);
      ember_take_suffix (&self->next_name, " next_pid=");
      return self->state.length > 0 && ember_ftrace_find_number (body, " prev_pid=", &self->previous_tid)
             && ember_ftrace_find_number (next, " next_pid=", &self->next_tid);
    }

  return split (&body, " ==> ", &self->next_name)
         && parse_short_task (&body, &self->previous_tid, &self->state) && self->state.length > 0
         && parse_short_task (&self->next_name, &self->next_tid, &rest);
}

gboolean
ember_ftrace_parse_wakeup (EmberSlice body, guint32 *tid)
{
  EmberSlice rest;

  return ember_ftrace_find_number (body, " pid=", tid) || parse_short_task (&body, tid, &rest);
}
