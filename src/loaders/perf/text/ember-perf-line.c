/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-line.h"

#include "ember-numbers.h"
#include "ember-words.h"

#define NS_DECIMALS_OF_SECOND 9

/* perf aligns a period to the right of 10 columns, and an address to the right of 16, each after a space. */
#define PERIOD_COLUMNS 11
#define ADDRESS_COLUMNS 17

#define MISC_LETTERS "KUHGgMESp"

static gboolean
parse_id (EmberSlice word, gint32 *id)
{
  guint64 value = 0;
  gboolean known = ember_slice_to_unsigned (word, 10, &value) && value <= G_MAXINT32;

  *id = known ? (gint32) value : -1;
  return known || ember_slice_equal (word, "-1");
}

static gboolean
is_cpu (EmberSlice word)
{
  return word.length > 2 && word.text[0] == '[' && ember_slice_get_end (word)[-1] == ']'
         && ember_consists_of ((EmberSlice){ word.text + 1, word.length - 2 }, "-0123456789");
}

static EmberSlice
drop_blanks (EmberSlice text)
{
  while (text.length > 0 && ember_is_blank (text.text[text.length - 1]))
    text.length--;

  return text;
}

/* Takes off the last word of @text, which ends in no blank, and the blanks before it. */
static EmberSlice
take_last_word (EmberSlice *text)
{
  const char *end = ember_slice_get_end (*text);
  const char *start = end;

  while (start > text->text && !ember_is_blank (start[-1]))
    start--;

  *text = drop_blanks (ember_slice_between (text->text, start));
  return ember_slice_between (start, end);
}

/* @lead is the header up to its time: the thread's name and id, and some optional fields. */
static gboolean
parse_thread (EmberPerfHeader *self, EmberSlice lead)
{
  EmberSlice word = take_last_word (&lead);
  EmberSlice tid, first;

  if (word.length >= strlen ("00:00:00") && word.text[2] == ':' && ember_consists_of (word, "0123456789:."))
    {
      take_last_word (&lead);
      word = take_last_word (&lead);
    }
  if (word.length > 0 && g_ascii_isalpha (word.text[0]) && ember_consists_of (word, MISC_LETTERS))
    word = take_last_word (&lead);
  if (is_cpu (word))
    word = take_last_word (&lead);

  tid = word;
  first = ember_slice_take_field (&tid, '/');
  self->comm = lead;
  self->pid = -1;

  if (first.length == word.length)
    return parse_id (word, &self->tid);
  return parse_id (first, &self->pid) && parse_id (tid, &self->tid);
}

/* Without a time between them, "Worker 2 4101" and "app 4101 250000" differ only in their alignment. */
static gboolean
parse_thread_and_period (EmberPerfHeader *self, EmberSlice lead)
{
  EmberSlice before = lead;
  guint64 period;

  if (ember_slice_to_unsigned (take_last_word (&before), 10, &period) && parse_thread (self, before)
      && (lead.length - before.length >= PERIOD_COLUMNS || self->pid >= 0
          || ember_slice_has_suffix (before, "]")))
    {
      self->period = ember_saturate (period);
      return TRUE;
    }

  return parse_thread (self, lead);
}

/* Whether @text, which follows a field that ends at @field_end, is a frame and not the data of a tracepoint.
 */
static gboolean
is_header_frame (EmberSlice text, const char *field_end)
{
  EmberSlice symbol = text;
  EmberSlice address = ember_take_word (&symbol);
  EmberPerfFrameLine frame;

  if (ember_slice_get_end (address) - field_end >= ADDRESS_COLUMNS)
    return symbol.length > 0 && ember_slice_to_unsigned (address, 16, &frame.address);

  return ember_perf_frame_line_parse (&frame, text) && frame.module.length > 0;
}

static gboolean
is_time (EmberSlice word)
{
  return ember_is_digits (ember_slice_take_field (&word, '.')) && ember_is_digits (word);
}

static EmberPerfKind
classify_record (EmberSlice name, EmberSlice rest)
{
  EmberSlice direction = ember_take_word (&rest);

  if (ember_slice_has_prefix (name, "PERF_RECORD_LOST"))
    return EMBER_PERF_LOST;
  if (!ember_slice_has_prefix (name, "PERF_RECORD_SWITCH"))
    return EMBER_PERF_OTHER_RECORD;
  if (ember_slice_equal (direction, "IN"))
    return EMBER_PERF_SWITCH_IN;
  if (!ember_slice_equal (direction, "OUT"))
    return EMBER_PERF_OTHER_RECORD;

  return ember_slice_equal (ember_take_word (&rest), "preempt") ? EMBER_PERF_PREEMPTED
                                                                : EMBER_PERF_SWITCH_OUT;
}

/* What follows the time, which ends at @time_end. With `-F`, even the event can be left out. */
static gboolean
parse_event (EmberPerfHeader *self, EmberSlice rest, const char *time_end)
{
  EmberSlice after_period = rest;
  EmberSlice word = ember_take_word (&rest);
  EmberPerfFrameLine frame;
  guint64 period;

  /* An address can consist of decimal digits too, but then neither an event nor a frame follows. */
  if (ember_slice_to_unsigned (word, 10, &period))
    {
      EmberSlice ahead = rest;
      EmberSlice next = ember_take_word (&ahead);

      if (!ember_slice_has_suffix (rest, ")") || ember_slice_has_suffix (next, ":")
          || (ember_perf_frame_line_parse (&frame, rest) && frame.symbol.length > 0))
        {
          self->period = ember_saturate (period);
          after_period = rest;
          rest = ahead;
          word = next;
        }
    }

  self->event = word;
  self->rest = rest;
  if (ember_slice_has_prefix (word, "PERF_RECORD_"))
    {
      self->kind = classify_record (word, rest);
      return TRUE;
    }

  if (word.length == 0 || ember_take_suffix (&self->event, ":"))
    {
      self->has_frame = is_header_frame (rest, ember_slice_get_end (word));
      return TRUE;
    }

  self->event.length = 0;
  self->rest = after_period;
  self->has_frame = is_header_frame (after_period, time_end);
  return self->has_frame;
}

static EmberSlice
get_lead (EmberSlice line, EmberSlice word)
{
  return drop_blanks (ember_slice_between (line.text, word.text));
}

/* A name can hold anything, so this looks for the first time that follows a thread's id. Returns the time's
 * word, which is empty if there is none. */
static EmberSlice
find_time (EmberPerfHeader *self, EmberSlice line)
{
  for (EmberSlice rest = line; rest.length > 0;)
    {
      EmberSlice word = ember_take_word (&rest);
      EmberSlice time = word;

      if (!ember_take_suffix (&time, ":") || !is_time (time) || !parse_thread (self, get_lead (line, word)))
        continue;

      /* The samples of `perf record --off-cpu` have made-up times, just short of 2^64. */
      if (!ember_slice_to_scaled (time, NS_DECIMALS_OF_SECOND, &self->time_ns)
          || self->time_ns > EMBER_MAX_MAGNITUDE)
        self->time_ns = EMBER_PERF_ABSENT;

      self->rest = rest;
      return word;
    }

  return (EmberSlice){ line.text, 0 };
}

/* Text after the event is a frame, or the data of a tracepoint, whose name has a colon within it. */
static gboolean
parse_untimed_event (EmberPerfHeader *self, EmberSlice line)
{
  for (EmberSlice rest = line; rest.length > 0;)
    {
      EmberSlice word = ember_take_word (&rest);
      EmberSlice event = word;

      if (!ember_take_suffix (&event, ":") || !parse_thread_and_period (self, get_lead (line, word)))
        continue;

      self->event = event;
      self->rest = rest;
      self->has_frame = is_header_frame (rest, ember_slice_get_end (word));
      return rest.length == 0 || self->has_frame
             || (g_ascii_isalpha (*word.text) && memchr (event.text, ':', event.length) != NULL);
    }

  return FALSE;
}

/* Without time and event, the header ends with its numbers, or with a frame whose address is aligned. */
static gboolean
parse_untimed_thread (EmberPerfHeader *self, EmberSlice line)
{
  EmberSlice lead = line;
  guint64 address;

  self->event = self->rest = (EmberSlice){ line.text, 0 };
  self->period = EMBER_PERF_ABSENT;

  for (EmberSlice before = line; ember_slice_has_suffix (line, ")") && before.length > 0;)
    {
      EmberSlice word = take_last_word (&before);

      if (ember_slice_get_end (word) - ember_slice_get_end (before) >= ADDRESS_COLUMNS
          && ember_slice_to_unsigned (word, 16, &address))
        {
          self->rest = ember_slice_between (word.text, ember_slice_get_end (line));
          lead = before;
          break;
        }
    }

  self->has_frame = self->rest.length > 0;
  self->is_bare = !self->has_frame;
  return parse_thread_and_period (self, lead) && self->comm.length > 0;
}

gboolean
ember_perf_header_parse (EmberPerfHeader *self, EmberSlice line)
{
  gboolean may_be_comment;
  EmberSlice time;

  line = ember_slice_trim (line);
  may_be_comment = ember_slice_has_prefix (line, "#");
  *self = (EmberPerfHeader){ .time_ns = EMBER_PERF_ABSENT, .period = EMBER_PERF_ABSENT };

  time = find_time (self, line);
  if (time.length > 0)
    return parse_event (self, self->rest, ember_slice_get_end (time))
           && !(may_be_comment && self->event.length == 0);

  return !may_be_comment && (parse_untimed_event (self, line) || parse_untimed_thread (self, line));
}

/* The balanced group that ends @text, if a space or nothing precedes it. */
static EmberSlice
take_module (EmberSlice *text)
{
  EmberSlice module = { text->text, 0 };
  gsize start = text->length;
  gsize depth = 0;

  if (!ember_slice_has_suffix (*text, ")"))
    return module;

  do
    {
      start--;
      depth += text->text[start] == ')';
      depth -= text->text[start] == '(';
    }
  while (depth > 0 && start > 0);

  if (depth > 0 || (start > 0 && !ember_is_blank (text->text[start - 1])))
    return module;

  module = ember_slice_between (text->text + start + 1, ember_slice_get_end (*text) - 1);
  *text = ember_slice_trim ((EmberSlice){ text->text, start });
  return module;
}

static EmberSlice
drop_offset (EmberSlice symbol)
{
  EmberSlice name = symbol;

  while (name.length > 0 && g_ascii_isxdigit (ember_slice_get_end (name)[-1]))
    name.length--;

  return name.length < symbol.length && ember_take_suffix (&name, "+0x") ? name : symbol;
}

gboolean
ember_perf_frame_line_parse (EmberPerfFrameLine *self, EmberSlice line)
{
  if (!ember_slice_to_unsigned (ember_take_word (&line), 16, &self->address))
    return FALSE;

  line = ember_slice_trim (line);
  self->module = drop_offset (take_module (&line));
  self->symbol = drop_offset (line);

  return TRUE;
}

gboolean
ember_perf_source_parse (EmberPerfSource *self, EmberSlice line)
{
  const char *colon;
  guint64 number;

  line = ember_slice_trim (line);
  *self = (EmberPerfSource){ .file = { line.text, 0 }, .inlined = ember_take_suffix (&line, " (inlined)") };

  colon = memrchr (line.text, ':', line.length);
  if (colon == NULL
      || !ember_slice_to_unsigned (ember_slice_between (colon + 1, ember_slice_get_end (line)), 10, &number))
    return self->inlined;

  self->file = ember_slice_between (line.text, colon);
  if (ember_slice_equal (self->file, "??"))
    self->file.length = 0;
  if (self->file.length > 0)
    self->line = ember_to_line (number);

  return TRUE;
}

EmberSlice
ember_perf_replace_no_break_spaces (EmberSlice text, GString *buffer)
{
  const gsize width = strlen (EMBER_NO_BREAK_SPACE);
  const char *found;

  if (G_LIKELY (memchr (text.text, EMBER_NO_BREAK_SPACE[0], text.length) == NULL))
    return text;

  g_string_truncate (buffer, 0);
  while ((found = memmem (text.text, text.length, EMBER_NO_BREAK_SPACE, width)) != NULL)
    {
      g_string_append_c (g_string_append_len (buffer, text.text, found - text.text), ' ');
      text = ember_slice_between (found + width, ember_slice_get_end (text));
    }

  g_string_append_len (buffer, text.text, text.length);
  return (EmberSlice){ buffer->str, buffer->len };
}
