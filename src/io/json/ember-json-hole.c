/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-json-hole.h"

/* Enough that neither random bytes nor the inside of a string pass for JSON. */
#define N_STEPS_TRIED 32

/* The reader holds all of this in memory. */
#define MAX_LOOKAHEAD ((gsize) 32 << 20)

/* Of levels that end or begin in a hole, where the depth is a guess. */
#define MAX_LEVELS_CHANGED 32

/* Those of a key and a value, which a hole can leave in pieces. */
#define MAX_LOOSE_QUOTES 4

typedef enum
{
  GOES_ON,
  AT_FAULT,
  AT_END_OF_TEXT,
  AT_NEXT_DOCUMENT,
} Progress;

/* Reads JSON from its middle. The outline begins with the levels that were open there, the innermost first.
 */
typedef struct
{
  EmberReader *reader;
  EmberJsonOutline outline;
  gsize position;
  guint n_closed; /* of those levels */
  gboolean is_after_value;
  gboolean has_just_closed; /* one of them */
} Scan;

static gboolean
is_opener (guint8 kind)
{
  return kind == '{' || kind == '[';
}

static gboolean
is_closer (guint8 kind)
{
  return kind == '}' || kind == ']';
}

/* FALSE if the innermost level is known to have the other one. */
static gboolean
expect_closer (Scan *self, guint8 closer)
{
  guint8 *known = &self->outline.closers->data[self->outline.closers->len - 1];

  if (*known == 0)
    *known = closer;
  return *known == closer;
}

static Progress
stop_at (EmberJsonToken token)
{
  return token.kind == EMBER_JSON_TOKEN_END ? AT_END_OF_TEXT : AT_FAULT;
}

static Progress
read_closer (Scan *self, EmberJsonToken token)
{
  if (!expect_closer (self, token.kind))
    return AT_FAULT;

  self->has_just_closed = self->outline.closers->len == self->n_closed + 1;
  self->n_closed += self->has_just_closed;
  if (self->has_just_closed)
    ember_json_outline_add_level (&self->outline, 0);
  else
    ember_json_outline_leave (&self->outline);

  self->is_after_value = TRUE;
  self->position = token.end;
  return GOES_ON;
}

static Progress
read_comma (Scan *self, EmberJsonToken token)
{
  if (token.kind == '{' && self->has_just_closed && self->outline.closers->data[self->n_closed - 1] == '}')
    return AT_NEXT_DOCUMENT;
  if (token.kind != ',')
    return stop_at (token);

  self->is_after_value = self->has_just_closed = FALSE;
  self->position = token.end;
  return GOES_ON;
}

static Progress
read_value (Scan *self, EmberJsonToken token)
{
  if (is_opener (token.kind))
    ember_json_outline_enter (&self->outline, token.kind == '{' ? '}' : ']');
  else if (token.kind == '"' || token.kind == EMBER_JSON_TOKEN_WORD)
    ember_json_outline_add_scalar (&self->outline, self->reader, token);
  else
    return stop_at (token);

  self->is_after_value = !is_opener (token.kind);
  self->position = token.end;
  return GOES_ON;
}

static Progress
read_member (Scan *self, EmberJsonToken token)
{
  gboolean is_scalar = token.kind == '"' || token.kind == EMBER_JSON_TOKEN_WORD;
  EmberJsonToken next = is_scalar ? ember_json_token_at (self->reader, token.end) : token;
  gboolean is_key = token.kind == '"' && next.kind == ':';

  if (is_scalar ? !is_key && next.kind != ',' && next.kind != ']' : !is_opener (token.kind))
    return stop_at (next);
  if (!expect_closer (self, is_key ? '}' : ']'))
    return AT_FAULT;
  if (!is_key)
    return read_value (self, token);

  ember_json_outline_add_key (&self->outline, self->reader, token);
  return read_value (self, ember_json_token_at (self->reader, next.end));
}

static Progress
step (Scan *self)
{
  EmberJsonToken token = ember_json_token_at (self->reader, self->position);

  if (is_closer (token.kind))
    return read_closer (self, token);

  return (self->is_after_value ? read_comma : read_member) (self, token);
}

/* Starts afresh at @position. FALSE unless JSON goes on there. */
static gboolean
try_from (Scan *self, gsize position)
{
  guint8 byte = self->reader->next[position];
  Progress progress = GOES_ON;

  while (self->outline.closers->len > 0)
    ember_json_outline_leave (&self->outline);
  ember_json_outline_add_level (&self->outline, 0);
  *self = (Scan){ self->reader, self->outline, position, .is_after_value = byte == ',' };

  /* It may be an item, or a member that has lost its key. */
  if (is_opener (byte))
    read_value (self, ember_json_token_at (self->reader, position));

  for (guint i = 0; i < N_STEPS_TRIED && progress == GOES_ON; i++)
    progress = step (self);

  return progress == GOES_ON || progress == AT_END_OF_TEXT;
}

/* Numbers and strings are passed over, since they may have lost their first bytes. */
static gboolean
find_end (Scan *self, gsize *end)
{
  int byte;

  for (*end = 0; (byte = ember_json_byte_at (self->reader, *end)) >= 0; (*end)++)
    if ((byte == ',' || is_opener (byte) || is_closer (byte)
         || (byte == '"' && ember_json_has_key_at (self->reader, *end)))
        && try_from (self, *end))
      return TRUE;

  return FALSE;
}

/* How well the outer ones of the @n_after levels, all but @n_new, fit the last of the @n_kept; 0 if not at
 * all. */
static guint
rate_join (const EmberJsonOutline *before, guint n_kept, const EmberJsonOutline *after, guint n_after,
           guint n_new)
{
  guint rating = 1;

  if (n_new >= n_after || n_after - n_new > n_kept)
    return 0;

  for (guint level = n_new; level < n_after; level++)
    {
      EmberJsonLikeness likeness =
          ember_json_outline_compare (before, n_kept - 1 - (level - n_new), after, level);

      if (likeness == EMBER_JSON_UNLIKE)
        return 0;
      rating += likeness == EMBER_JSON_ALIKE;
    }

  return rating;
}

/* These two set `n_kept`, and return how many levels began in the hole. */
static guint
join_from_outermost (EmberJsonHole *self, const EmberJsonOutline *before, const EmberJsonOutline *after,
                     guint n_after)
{
  self->n_kept = 1;
  while (self->n_kept < MIN (before->closers->len, n_after)
         && ember_json_outline_compare (before, self->n_kept, after, n_after - 1 - self->n_kept)
                != EMBER_JSON_UNLIKE)
    self->n_kept++;

  return n_after - self->n_kept;
}

static guint
join_most (EmberJsonHole *self, const EmberJsonOutline *before, const EmberJsonOutline *after, guint n_after)
{
  guint depth = before->closers->len;

  for (guint n_new = 0; n_new <= MAX_LEVELS_CHANGED; n_new++)
    {
      guint best = 0;

      for (guint n_kept = depth; n_kept > depth - MIN (depth, MAX_LEVELS_CHANGED); n_kept--)
        {
          guint rating = rate_join (before, n_kept, after, n_after, n_new);

          self->n_kept = rating > best ? n_kept : self->n_kept;
          best = MAX (best, rating);
        }

      if (best > 0)
        return n_new;
    }

  /* Under an unreadable key, the rest is mistaken for nothing else. */
  self->n_kept = depth;
  while (self->n_kept > 1 && before->closers->data[self->n_kept - 1] != '}')
    self->n_kept--;
  return n_after;
}

/* Around a block of zeros there may be long pieces of intact strings, which hide nothing. */
static gsize
count_hidden_bytes (const guint8 *text, gsize size)
{
  gsize n_zeros = 0;
  gsize n_quotes = 0;

  for (gsize i = 0; i < size; i++)
    {
      n_zeros += text[i] == 0;
      n_quotes += text[i] == '"';
    }

  return n_quotes <= MAX_LOOSE_QUOTES && memmem (text, size, "\0\0", 2) != NULL ? n_zeros : size;
}

static guint
count_sure_levels (const EmberJsonOutline *before, guint n_kept, gsize n_hidden)
{
  guint n_sure = n_kept;

  for (gsize needed = 0; n_sure > 1; n_sure--)
    {
      needed += ember_json_outline_get_least_size (before, n_sure - 1);
      if (needed > n_hidden)
        break;
    }

  return n_sure;
}

static void
find_nesting (EmberJsonHole *self, Scan *scan, const EmberJsonOutline *before)
{
  const EmberJsonOutline *after = &scan->outline;
  Progress progress = GOES_ON;
  guint n_after, n_new;
  gboolean is_exact;

  while (progress == GOES_ON && scan->position - self->end < MAX_LOOKAHEAD)
    progress = step (scan);

  n_after = scan->n_closed + !scan->has_just_closed;
  is_exact = (progress == AT_END_OF_TEXT || progress == AT_NEXT_DOCUMENT) && scan->has_just_closed
             && after->closers->data[n_after - 1] == before->closers->data[0];
  n_new = (is_exact ? join_from_outermost : join_most) (self, before, after, n_after);

  self->checked_end = scan->position;
  if (is_exact)
    self->n_sure =
        count_sure_levels (before, self->n_kept, count_hidden_bytes (scan->reader->next, self->end));

  while (n_new-- > 0)
    g_byte_array_append (self->closers, (const guint8 *) (after->closers->data[n_new] == '}' ? "}" : "]"), 1);
}

gboolean
ember_json_hole_find (EmberJsonHole *self, EmberReader *reader, const EmberJsonOutline *before)
{
  Scan scan = { reader };
  gboolean is_found;

  *self = (EmberJsonHole){ .closers = g_byte_array_new () };
  ember_json_outline_init (&scan.outline);

  is_found = find_end (&scan, &self->end);
  if (is_found)
    find_nesting (self, &scan, before);

  ember_json_outline_clear (&scan.outline);
  return is_found;
}

void
ember_json_hole_clear (EmberJsonHole *self)
{
  g_clear_pointer (&self->closers, g_byte_array_unref);
}
