/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gecko-location.h"

#include "ember-numbers.h"
#include "ember-words.h"

/* Names may hold anything, so the string is taken apart from its end. Each function here changes @text only
 * if it succeeds. */

/* Takes off @lead and the digits after it. Something must be left. */
static gboolean
chop_number (EmberSlice *text, const char *lead, guint32 *number)
{
  EmberSlice rest = *text;
  EmberSlice digits;
  guint64 value;

  while (rest.length > 0 && g_ascii_isdigit (rest.text[rest.length - 1]))
    rest.length--;

  digits = ember_slice_between (rest.text + rest.length, text->text + text->length);
  if (digits.length == 0 || !ember_take_suffix (&rest, lead) || rest.length == 0)
    return FALSE;

  *number = ember_slice_to_unsigned (digits, 10, &value) ? ember_to_line (value) : 0;
  *text = rest;
  return TRUE;
}

/* Takes off the last @separator that something follows, and gives that as @tail. */
static gboolean
chop_after (EmberSlice *text, const char *separator, EmberSlice *tail)
{
  for (EmberSlice rest = *text; rest.length-- > 0;)
    if (ember_slice_has_suffix (rest, separator))
      {
        *tail = ember_slice_between (rest.text + rest.length, text->text + text->length);
        text->length = rest.length - strlen (separator);
        return TRUE;
      }

  return FALSE;
}

/* ":LINE" or ":LINE:COLUMN" */
static gboolean
chop_position (EmberSlice *text, guint32 *line)
{
  if (!chop_number (text, ":", line))
    return FALSE;

  chop_number (text, ":", line);
  return TRUE;
}

/* " (FILE:LINE)" */
static gboolean
chop_source (EmberSlice *text, EmberGeckoLocation *location)
{
  EmberSlice rest = *text;
  guint32 line;

  if (!ember_take_suffix (&rest, ")") || !chop_position (&rest, &line)
      || !chop_after (&rest, " (", &location->file))
    return FALSE;

  location->line = line;
  *text = rest;
  return TRUE;
}

/* "NAME (in LIBRARY)", and perhaps " + OFFSET" or " (FILE:LINE)". That place is not kept: it is where the
 * address lies, perhaps in inlined code, and so differs between the frames of one function. */
static gboolean
parse_native (EmberSlice text, EmberGeckoLocation *result)
{
  EmberGeckoLocation location = { .file = { "", 0 } };
  EmberGeckoLocation place;
  guint32 offset;

  if (!chop_number (&text, " + ", &offset))
    chop_source (&text, &place);

  if (!ember_take_suffix (&text, ")") || !chop_after (&text, " (in ", &location.module)
      || memchr (location.module.text, ')', location.module.length) != NULL)
    return FALSE;

  location.name = text;
  *result = location;
  return TRUE;
}

/* "NAME (URL:LINE)" or "URL:LINE", and perhaps "[SOURCE]" */
static void
parse_script (EmberSlice text, EmberGeckoLocation *location)
{
  EmberSlice rest = text;
  guint32 source;

  if (ember_take_suffix (&rest, "]") && chop_number (&rest, "[", &source))
    text = rest;

  if (chop_source (&text, location))
    location->name = text;
  else if (chop_position (&text, &location->line))
    {
      location->file = text;
      location->is_root_scope = TRUE;
    }

  /* A script that another one loaded is "LOADER -> URL". */
  rest = location->file;
  chop_after (&rest, " -> ", &location->file);
}

EmberGeckoLocation
ember_gecko_location_parse (EmberSlice text)
{
  EmberGeckoLocation location = { .name = text, .file = { "", 0 }, .module = { "", 0 } };

  if (!parse_native (text, &location))
    parse_script (text, &location);

  return location;
}
