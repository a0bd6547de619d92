/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Pulls JSON out of a reader, one value at a time, and builds nothing:
 *
 *   if (!ember_json_enter_object (json))
 *     return;
 *
 *   while (ember_json_next_key (json, &key))
 *     if (ember_slice_equal (key, "name"))
 *       ember_json_read_string (json, &name);
 *     else
 *       ember_json_skip (json);
 *
 * After each key or item, consume exactly one value. A function that meets a value of another type than it
 * wants skips it and returns FALSE. A slice is valid until the next call. After the first fault all functions
 * return FALSE, so every loop ends, and one check at the end is enough.
 *
 * It takes what real writers produce: a trailing comma, NaN and Infinity, any bytes in a string but
 * zero. In a skipped object or array only strings and brackets are checked, and a string may hold bare
 * quotes. */

#pragma once

#include "ember-cursor.h"
#include "ember-reader.h"

/* Objects and arrays inside each other. A tree written as nested JSON takes two for each of its levels. */
#define EMBER_JSON_MAX_DEPTH (1U << 22)

typedef enum
{
  EMBER_JSON_NONE, /* after a fault */
  EMBER_JSON_OBJECT,
  EMBER_JSON_ARRAY,
  EMBER_JSON_STRING,
  EMBER_JSON_NUMBER,
  EMBER_JSON_TRUE,
  EMBER_JSON_FALSE,
  EMBER_JSON_NULL,
} EmberJsonType;

typedef enum
{
  EMBER_JSON_OK,
  EMBER_JSON_CUT_SHORT,
  EMBER_JSON_MALFORMED,
  EMBER_JSON_TOO_DEEP,
} EmberJsonStatus;

typedef struct
{
  /*< private >*/
  const guint8 *next; /* ahead of the reader's, which follows at each fill */
  const guint8 *end;
  gboolean at_first; /* no comma precedes the next member */
  guint32 depth;
  EmberJsonStatus status;
  guint64 fault_offset;
  guint64 base_offset;
  EmberReader *reader; /* NULL for copies */
  GString *scratch;
  GByteArray *closers;  /* the brackets that a skip waits for */
  GString *copy;        /* while a value is copied */
  const guint8 *copied; /* what of it is in `copy` ends here */
  const GArray *mends;  /* only with ember-json-mend.h */
} EmberJson;

/* Takes @reader, and starts at its position. */
EmberJson *ember_json_new (EmberReader *reader);

/* For a @reader that begins at an item of an array, @depth levels deep and @offset bytes into the text. */
EmberJson *ember_json_new_in_array (EmberReader *reader, guint32 depth, guint64 offset);

/* A scanner for what ember_json_copy() gives. _start_copy() begins at @text, which it pads and borrows. */
EmberJson *ember_json_new_for_copies (void);
void ember_json_start_copy (EmberJson *self, GString *text);

/* Lets such a scanner try the next value of @other, as far as that is in memory. If it has read the value
 * without a fault, _end_trial() moves @other past it, and sets @text as ember_json_copy() does. */
void ember_json_start_trial (EmberJson *self, const EmberJson *other);
gboolean ember_json_end_trial (const EmberJson *self, EmberJson *other, GString *text);

void ember_json_free (EmberJson *self);

/* Of the next byte, or of the fault. */
guint64 ember_json_get_offset (const EmberJson *self);

/* FALSE after a fault, with its place and cause. */
gboolean ember_json_check (const EmberJson *self, GError **error);

/* After EMBER_JSON_MALFORMED within an array that is @depth levels deep: clears the fault, and goes on at the
 * next object that has the member @key and begins at the offset @from or later. If there is none, the fault
 * stays and the result is FALSE. */
gboolean ember_json_resume (EmberJson *self, guint32 depth, guint64 from, const char *key);

/* After EMBER_JSON_CUT_SHORT: clears the fault, for a format that may leave out its closing brackets. */
void ember_json_accept_end (EmberJson *self);

/* The first byte after any white space, or -1 at the end. For what follows the outermost value. */
int ember_json_peek_byte (EmberJson *self);

/* The type of the next value, which stays unconsumed. */
EmberJsonType ember_json_peek (EmberJson *self);
void ember_json_skip (EmberJson *self);

/* Skips a value, and sets @text to it as it is written. */
void ember_json_copy (EmberJson *self, GString *text);

/* A number as it is written. */
gboolean ember_json_read_number (EmberJson *self, EmberSlice *number);

/* A number as it is written, or a string: for ids that may be either. */
gboolean ember_json_read_scalar (EmberJson *self, EmberSlice *text);

/* A number, or a string that holds one, times 10^@shift; see ember_slice_to_scaled(). @value is set only on
 * success. */
gboolean ember_json_read_scaled (EmberJson *self, int shift, gint64 *value);

/*< private >*/
gboolean ember_json_enter (EmberJson *self, EmberJsonType type);
gboolean ember_json_next_member (EmberJson *self, char closer);
gboolean ember_json_next_any_key (EmberJson *self, EmberSlice *key);
gboolean ember_json_read_any_string (EmberJson *self, EmberSlice *text);

#ifdef __SSE2__
#include <emmintrin.h>

/* The first quote, backslash or zero byte. The reader's padding ends the search. */
static inline const guint8 *
ember_json_find_string_stop (const guint8 *next)
{
  for (;; next += sizeof (__m128i))
    {
      __m128i bytes = _mm_loadu_si128 ((const __m128i *) next);
      __m128i quotes = _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('"'));
      __m128i backslashes = _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('\\'));
      __m128i zeros = _mm_cmpeq_epi8 (bytes, _mm_setzero_si128 ());
      guint stops = _mm_movemask_epi8 (_mm_or_si128 (_mm_or_si128 (quotes, backslashes), zeros));

      if (stops != 0)
        return next + __builtin_ctz (stops);
    }
}
#else
static inline const guint8 *
ember_json_find_string_stop (const guint8 *next)
{
  return next + strcspn ((const char *) next, "\"\\");
}
#endif

/*< public >*/
static inline EmberJsonStatus
ember_json_get_status (const EmberJson *self)
{
  return self->status;
}

/* How many objects and arrays are entered. */
static inline guint32
ember_json_get_depth (const EmberJson *self)
{
  return self->depth;
}

static inline gboolean
ember_json_enter_object (EmberJson *self)
{
  return ember_json_enter (self, EMBER_JSON_OBJECT);
}

static inline gboolean
ember_json_enter_array (EmberJson *self)
{
  return ember_json_enter (self, EMBER_JSON_ARRAY);
}

/* Whether the array has one more item. If not, it is left. */
static inline gboolean
ember_json_next_item (EmberJson *self)
{
  return ember_json_next_member (self, ']');
}

/* Whether the object has one more member. If not, it is left. */
static inline gboolean
ember_json_next_key (EmberJson *self, EmberSlice *key)
{
  const guint8 *quote = self->next + !self->at_first;

  if (G_LIKELY ((self->at_first || *self->next == ',') && *quote == '"'))
    {
      const guint8 *stop = ember_json_find_string_stop (quote + 1);

      if (G_LIKELY (stop[0] == '"' && stop[1] == ':'))
        {
          *key = ember_slice_between ((const char *) quote + 1, (const char *) stop);
          self->next = stop + 2;
          self->at_first = FALSE;
          return TRUE;
        }
    }

  return ember_json_next_any_key (self, key);
}

/* Takes the next value only if it is written as "{}". */
static inline gboolean
ember_json_take_empty_object (EmberJson *self)
{
  if (self->next[0] != '{' || self->next[1] != '}')
    return FALSE;

  self->next += 2;
  return TRUE;
}

/* A short integer as it was written, with the comma or brace behind it. All zero is none. */
typedef struct
{
  guint64 bytes;
  guint64 mask;
  guint length;
} EmberJsonRepeat;

/* Notes the next value in @last, and leaves it to be read. */
void ember_json_note_repeat (const EmberJson *self, EmberJsonRepeat *last);

/* Takes the next value only if it is the one in @last. */
static inline gboolean
ember_json_take_repeat (EmberJson *self, const EmberJsonRepeat *last)
{
  if (last->length == 0 || (ember_load_le (self->next, sizeof last->bytes) & last->mask) != last->bytes)
    return FALSE;

  self->next += last->length;
  return TRUE;
}

/* With its escapes resolved. It need not be valid UTF-8. */
static inline gboolean
ember_json_read_string (EmberJson *self, EmberSlice *text)
{
  if (G_LIKELY (*self->next == '"'))
    {
      const guint8 *stop = ember_json_find_string_stop (self->next + 1);

      if (G_LIKELY (*stop == '"'))
        {
          *text = ember_slice_between ((const char *) self->next + 1, (const char *) stop);
          self->next = stop + 1;
          return TRUE;
        }
    }

  return ember_json_read_any_string (self, text);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberJson, ember_json_free)
