/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Gets a scanner going again after a fault. */

#include "ember-json-private.h"

#include "ember-json-mend.h"

/* A fault can show some way after its cause, by which time the next object may have begun. */
#define MAX_REWIND 256

/* An object that goes on for longer than this is taken to have the wanted member. */
#define MAX_LOOKAHEAD ((gsize) 16 << 10)

static gboolean
begins_with_key (EmberSlice text, const char *key)
{
  gsize length = strlen (key);

  return text.length > length + 1 && text.text[0] == '"' && memcmp (text.text + 1, key, length) == 0
         && text.text[length + 1] == '"';
}

/* Looks at the object at the next byte. Returns 0 if it has the member @key, and otherwise how many bytes can
 * be passed over. Quotes cannot be trusted near a fault, so only braces are counted. */
static gsize
measure_other_object (EmberJson *self, const char *key)
{
  const char *text;
  gsize length;
  gsize level = 0;

  while ((gsize) (self->end - self->next) < MAX_LOOKAHEAD && ember_json_fill (self))
    continue;

  text = (const char *) self->next;
  length = MIN ((gsize) (self->end - self->next), MAX_LOOKAHEAD);
  if (text[1 + strspn (text + 1, " \t\r\n")] != '"')
    return 1;

  for (gsize i = 0; i < length; i++)
    if (text[i] == '{')
      level++;
    else if (text[i] == '}' && --level == 0)
      return i + 1;
    else if (level == 1 && begins_with_key ((EmberSlice){ text + i, length - i }, key))
      return 0;

  return length == MAX_LOOKAHEAD ? 0 : length;
}

gboolean
ember_json_resume (EmberJson *self, guint32 depth, guint64 from, const char *key)
{
  guint64 fault_offset = self->fault_offset;
  guint64 window_offset = self->base_offset + ember_reader_get_offset (self->reader);
  int before = 0;
  int byte;

  /* Mended text has a fault only where the mender has given up, and its offsets are not those of @from. */
  if (self->status != EMBER_JSON_MALFORMED || ember_json_is_mending (self))
    return FALSE;

  from = CLAMP (from, fault_offset - MIN (fault_offset - window_offset, MAX_REWIND), fault_offset + 1);
  self->next = MIN (self->reader->next + (from - window_offset), self->reader->end);
  self->end = self->reader->end;
  self->status = EMBER_JSON_OK;

  for (; (byte = ember_json_peek_byte (self)) >= 0; before = byte)
    {
      /* After a colon, an object is the value of a member and no item of the array. */
      gsize n_passed = byte == '{' && before != ':' ? measure_other_object (self, key) : 1;

      if (n_passed == 0)
        {
          self->depth = depth;
          self->at_first = TRUE;
          return TRUE;
        }
      self->next += n_passed;
    }

  ember_json_fail (self, EMBER_JSON_MALFORMED);
  self->fault_offset = fault_offset;
  return FALSE;
}

void
ember_json_accept_end (EmberJson *self)
{
  g_return_if_fail (self->status == EMBER_JSON_CUT_SHORT);

  self->next = self->end = self->reader->end;
  self->status = EMBER_JSON_OK;
  self->depth = 0;
}
