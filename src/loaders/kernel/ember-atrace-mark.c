/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-atrace-mark.h"

#include <math.h>

#include "ember-words.h"

#define MAX_PID_DIGITS 9
#define MAX_EXACT_DIGITS 15
#define MAX_NUMBER_SIZE 64

static inline gboolean
take_pid (EmberSlice *text, guint32 *pid)
{
  gsize length = 0;

  for (*pid = 0; length < MIN (text->length, MAX_PID_DIGITS) && g_ascii_isdigit (text->text[length]);
       length++)
    *pid = *pid * 10 + (text->text[length] - '0');

  *text = (EmberSlice){ text->text + length, text->length - length };
  return length > 0 && ember_take_prefix (text, "|");
}

static gboolean
parse_cookie (EmberSlice text, gint64 *cookie)
{
  gboolean is_negative = ember_take_prefix (&text, "-");
  guint64 magnitude;

  if (!ember_slice_to_unsigned (text, 10, &magnitude))
    return FALSE;

  *cookie = (gint64) (is_negative ? -magnitude : magnitude);
  return TRUE;
}

static gboolean
parse_value (EmberSlice text, double *value)
{
  char copy[MAX_NUMBER_SIZE];
  gint64 integer;
  char *end;

  text = ember_slice_trim (text);
  if (text.length <= MAX_EXACT_DIGITS && parse_cookie (text, &integer))
    {
      *value = (double) integer;
      return TRUE;
    }
  if (text.length == 0 || text.length >= sizeof copy)
    return FALSE;

  memcpy (copy, text.text, text.length);
  copy[text.length] = '\0';
  *value = g_ascii_strtod (copy, &end);
  return end == copy + text.length && isfinite (*value);
}

/* @text follows the pid. */
static gboolean
parse_fields (EmberAtraceMark *mark, EmberSlice text)
{
  const char *last_bar;

  switch (mark->kind)
    {
    case 'N':
      mark->track = ember_slice_take_field (&text, '|');
      G_GNUC_FALLTHROUGH;
    case 'B':
    case 'I':
      mark->name = text;
      return TRUE;

    case 'G':
      mark->track = ember_slice_take_field (&text, '|');
      G_GNUC_FALLTHROUGH;
    case 'S':
    case 'F':
      mark->name = ember_slice_take_field (&text, '|');
      return parse_cookie (ember_slice_take_field (&text, '|'), &mark->cookie);

    case 'H':
      last_bar = memrchr (text.text, '|', text.length);
      mark->track = ember_slice_take_field (&text, '|');
      return last_bar != NULL
             && parse_cookie (ember_slice_between (last_bar + 1, ember_slice_get_end (text)), &mark->cookie);

    case 'C':
      mark->name = ember_slice_take_field (&text, '|');
      return parse_value (ember_slice_take_field (&text, '|'), &mark->value);

    default:
      return FALSE;
    }
}

gboolean
ember_atrace_parse (EmberAtraceMark *mark, EmberSlice text)
{
  while (text.length > 0
         && (text.text[text.length - 1] == '\0' || g_ascii_isspace (text.text[text.length - 1])))
    text.length--;
  if (text.length == 0 || (text.length > 1 && text.text[1] != '|'))
    return FALSE;

  mark->kind = text.text[0];
  if (mark->kind == 'E' || text.length == 1)
    return mark->kind == 'E';

  text = (EmberSlice){ text.text + 2, text.length - 2 };
  return take_pid (&text, &mark->pid) && parse_fields (mark, text);
}
