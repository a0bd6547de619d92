/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-line.h"

#include "ember-numbers.h"
#include "ember-words.h"

#define NS_DECIMALS_OF_SECOND 9

/* The words of a header that come before its time, or before its event if it has none. */
typedef struct
{
  EmberSlice last;
  EmberSlice second_last;
} Lead;

static gboolean
consists_of (EmberSlice text, const char *characters)
{
  for (gsize i = 0; i < text.length; i++)
    if (text.text[i] == '\0' || strchr (characters, text.text[i]) == NULL)
      return FALSE;

  return text.length > 0;
}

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
         && consists_of ((EmberSlice){ word.text + 1, word.length - 2 }, "-0123456789");
}

static gboolean
parse_thread (EmberPerfHeader *self, EmberSlice line, Lead lead)
{
  EmberSlice word = is_cpu (lead.last) ? lead.second_last : lead.last;
  EmberSlice tid = word;
  EmberSlice first = ember_slice_take_field (&tid, '/');

  self->comm = ember_slice_trim (ember_slice_between (line.text, word.text));
  self->pid = -1;

  if (first.length == word.length)
    return parse_id (word, &self->tid);
  return parse_id (first, &self->pid) && parse_id (tid, &self->tid);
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

/* What follows the time. With `-F`, even the event can be left out. */
static gboolean
parse_event (EmberPerfHeader *self, EmberSlice rest)
{
  EmberSlice word = ember_take_word (&rest);
  guint64 period;

  if (ember_slice_to_unsigned (word, 10, &period))
    {
      self->period = ember_saturate (period);
      word = ember_take_word (&rest);
    }

  self->event = word;
  self->rest = rest;
  if (!ember_slice_has_prefix (word, "PERF_RECORD_"))
    return word.length == 0 || ember_take_suffix (&self->event, ":");

  self->kind = classify_record (word, rest);
  return TRUE;
}

/* A name can hold anything, so the anchor is the first time that follows a thread's id. */
gboolean
ember_perf_header_parse (EmberPerfHeader *self, EmberSlice line)
{
  EmberSlice rest = line = ember_slice_trim (line);
  EmberSlice none = { line.text, 0 };
  gboolean may_be_comment = ember_slice_has_prefix (line, "#");
  Lead lead = { none, none };

  *self = (EmberPerfHeader){ .time_ns = EMBER_PERF_ABSENT, .period = EMBER_PERF_ABSENT };

  while (rest.length > 0)
    {
      EmberSlice word = ember_take_word (&rest);
      EmberSlice field = word;

      if (ember_take_suffix (&field, ":") && parse_thread (self, line, lead))
        {
          if (is_time (field))
            {
              /* The samples of `perf record --off-cpu` have made-up times, just short of 2^64. */
              if (!ember_slice_to_scaled (field, NS_DECIMALS_OF_SECOND, &self->time_ns)
                  || self->time_ns > EMBER_MAX_MAGNITUDE)
                self->time_ns = EMBER_PERF_ABSENT;

              return parse_event (self, rest) && !(may_be_comment && self->event.length == 0);
            }

          if (rest.length == 0)
            {
              self->event = field;
              self->rest = rest;
              return !may_be_comment;
            }
        }

      lead = (Lead){ word, lead.last };
    }

  return FALSE;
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
ember_perf_frame_parse (EmberPerfFrame *self, EmberSlice line)
{
  if (!ember_slice_to_unsigned (ember_take_word (&line), 16, &self->address))
    return FALSE;

  line = ember_slice_trim (line);
  self->module = take_module (&line);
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

static EmberSlice
drop_modifiers (EmberSlice name)
{
  const char *colon = memrchr (name.text, ':', name.length);

  if (colon == NULL
      || !consists_of (ember_slice_between (colon + 1, ember_slice_get_end (name)), "ukhIGHpPSDWeb"))
    return name;

  return ember_slice_between (name.text, colon);
}

EmberSlice
ember_perf_get_event_name (EmberSlice event)
{
  EmberSlice name = ember_slice_take_field (&event, '/');
  EmberSlice terms = ember_slice_take_field (&event, '/');

  /* On a processor with two kinds of core, the kind comes first and the event is its first term. */
  if (terms.length > 0 && (ember_slice_equal (name, "cpu_core") || ember_slice_equal (name, "cpu_atom")))
    name = ember_slice_take_field (&terms, ',');

  return drop_modifiers (name);
}
