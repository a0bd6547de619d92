/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Passes over strings, objects and arrays of any size without keeping them in the window. */

#include "ember-json-private.h"

/* The first quote, bracket, brace or zero byte. */
static inline const guint8 *
find_structure (const guint8 *next)
{
#ifdef __SSE2__
  for (;; next += sizeof (__m128i))
    {
      __m128i bytes = _mm_loadu_si128 ((const __m128i *) next);
      __m128i braced = _mm_or_si128 (bytes, _mm_set1_epi8 ('{' ^ '['));
      __m128i brackets = _mm_or_si128 (_mm_cmpeq_epi8 (braced, _mm_set1_epi8 ('{')),
                                       _mm_cmpeq_epi8 (braced, _mm_set1_epi8 ('}')));
      __m128i quotes = _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('"'));
      __m128i zeros = _mm_cmpeq_epi8 (bytes, _mm_setzero_si128 ());
      guint stops = _mm_movemask_epi8 (_mm_or_si128 (_mm_or_si128 (brackets, quotes), zeros));

      if (stops != 0)
        return next + __builtin_ctz (stops);
    }
#else
  return next + strcspn ((const char *) next, "\"[]{}");
#endif
}

static gboolean
need_more (EmberJson *self)
{
  if (ember_json_fill (self))
    return TRUE;

  self->next = self->end;
  return ember_json_fail (self, EMBER_JSON_CUT_SHORT);
}

void
ember_json_skip_string (EmberJson *self)
{
  self->next++;

  for (;;)
    {
      const guint8 *stop = ember_json_find_string_stop (self->next);
      gsize width = *stop == '\\' ? 2 : 1;

      if (G_LIKELY (stop + width <= self->end))
        {
          self->next = stop + width;
          if (*stop == '"')
            return;
          if (*stop == 0)
            {
              self->next = stop;
              ember_json_fail (self, EMBER_JSON_MALFORMED);
              return;
            }
        }
      else
        {
          self->next = stop;
          if (!need_more (self))
            return;
        }
    }
}

static inline gboolean
may_follow_string (const guint8 *next)
{
  while (*next == ' ')
    next++;

  return *next == ':' || *next == ',' || *next == '}' || *next == ']' || *next < ' ';
}

/* Some writers do not escape quotes. If such a quote ended the string, strings and brackets would swap roles
 * for the rest of the file. */
static inline void
skip_string_with_bare_quotes (EmberJson *self)
{
  ember_json_skip_string (self);
  while (G_UNLIKELY (!may_follow_string (self->next)))
    {
      self->next--;
      ember_json_skip_string (self);
    }
}

static void
open_level (EmberJson *self, guint32 level)
{
  if (self->depth + level >= EMBER_JSON_MAX_DEPTH)
    {
      ember_json_fail (self, EMBER_JSON_TOO_DEEP);
      return;
    }

  if (G_UNLIKELY (level == self->closers->len))
    g_byte_array_set_size (self->closers, level + 1);
  self->closers->data[level] = *self->next++ == '{' ? '}' : ']';
}

void
ember_json_skip_container (EmberJson *self)
{
  guint32 n_open = 0;

  do
    {
      self->next = find_structure (self->next);

      if (*self->next == '"')
        skip_string_with_bare_quotes (self);
      else if (*self->next == '{' || *self->next == '[')
        open_level (self, n_open++);
      else if (self->next == self->end)
        need_more (self);
      else if (*self->next == self->closers->data[--n_open])
        self->next++;
      else
        ember_json_fail (self, EMBER_JSON_MALFORMED);
    }
  while (n_open > 0 && self->status == EMBER_JSON_OK);
}

void
ember_json_copy (EmberJson *self, GString *text)
{
  text->len = 0;
  ember_json_peek_byte (self);

  self->copy = text;
  self->copied = self->next;
  ember_json_skip (self);
  self->copy = NULL;

  if (self->status == EMBER_JSON_OK)
    g_string_append_len (text, (const char *) self->copied, self->next - self->copied);
}
