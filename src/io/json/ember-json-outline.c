/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-json-outline.h"

#include "ember-strings.h"

#define MAX_KEYS_KEPT 32

/* The bits of a level's `kinds`. */
enum
{
  KIND_NAMED_MEMBER,
  KIND_NUMBER,
  KIND_STRING,
  KIND_ARRAY,
  KIND_FIRST_OBJECT, /* objects are told apart by a hash of their first key */
  N_KINDS = 64
};

typedef struct
{
  guint64 kinds; /* of its items, or of its members whose keys are numbers */
  guint first_key;
  guint n_keys;
  guint least_size;
  gboolean has_named_member; /* as its latest */
  gboolean awaits_first_key;
} Level;

static Level *
get_level (const EmberJsonOutline *self, guint level)
{
  return &g_array_index (self->levels, Level, level);
}

void
ember_json_outline_init (EmberJsonOutline *self)
{
  self->closers = g_byte_array_new ();
  self->levels = g_array_new (FALSE, FALSE, sizeof (Level));
  self->keys = g_array_new (FALSE, FALSE, sizeof (guint64));
}

void
ember_json_outline_clear (EmberJsonOutline *self)
{
  g_clear_pointer (&self->closers, g_byte_array_unref);
  g_clear_pointer (&self->levels, g_array_unref);
  g_clear_pointer (&self->keys, g_array_unref);
}

static void
add_kind (Level *level, guint kind)
{
  if (!level->has_named_member)
    level->kinds |= (guint64) 1 << kind;
}

void
ember_json_outline_add_level (EmberJsonOutline *self, guint8 closer)
{
  Level level = { .first_key = self->keys->len, .least_size = strlen ("{}") };

  g_byte_array_append (self->closers, &closer, 1);
  g_array_append_val (self->levels, level);
}

void
ember_json_outline_enter (EmberJsonOutline *self, guint8 closer)
{
  guint depth = self->levels->len;

  if (depth > 0 && closer == ']')
    add_kind (get_level (self, depth - 1), KIND_ARRAY);

  ember_json_outline_add_level (self, closer);
  get_level (self, depth)->awaits_first_key = depth > 0;
}

void
ember_json_outline_leave (EmberJsonOutline *self)
{
  guint last = self->levels->len - 1;

  g_array_set_size (self->keys, get_level (self, last)->first_key);
  g_array_set_size (self->levels, last);
  g_byte_array_set_size (self->closers, last);
}

void
ember_json_outline_add_key (EmberJsonOutline *self, const EmberReader *reader, EmberJsonToken token)
{
  Level *level = get_level (self, self->levels->len - 1);
  const char *text = (const char *) reader->next + token.start;
  gboolean is_name = !g_ascii_isdigit (text[1]);
  guint64 hash = is_name ? ember_strings_hash (text, token.end - token.start) : 0;

  if (level->awaits_first_key)
    add_kind (level - 1, KIND_FIRST_OBJECT + hash % (N_KINDS - KIND_FIRST_OBJECT));
  level->awaits_first_key = FALSE;
  level->has_named_member = is_name;

  if (!is_name || level->n_keys == MAX_KEYS_KEPT)
    return;

  level->kinds |= 1U << KIND_NAMED_MEMBER;
  level->least_size += token.end - token.start + strlen (":0,");
  level->n_keys++;
  g_array_append_val (self->keys, hash);
}

/* Null can stand among items of any kind. */
void
ember_json_outline_add_scalar (EmberJsonOutline *self, const EmberReader *reader, EmberJsonToken token)
{
  if (!g_ascii_isalpha (reader->next[token.start]))
    add_kind (get_level (self, self->levels->len - 1), token.kind == '"' ? KIND_STRING : KIND_NUMBER);
}

EmberJsonLikeness
ember_json_outline_compare (const EmberJsonOutline *self, guint level, const EmberJsonOutline *other,
                            guint other_level)
{
  const Level *one = get_level (self, level);
  const Level *two = get_level (other, other_level);
  guint8 closer = other->closers->data[other_level];

  if (closer != 0 && closer != self->closers->data[level])
    return EMBER_JSON_UNLIKE;
  if (one->kinds != 0 && two->kinds != 0 && (one->kinds & two->kinds) == 0)
    return EMBER_JSON_UNLIKE;

  for (guint i = one->first_key; i < one->first_key + one->n_keys; i++)
    for (guint k = two->first_key; k < two->first_key + two->n_keys; k++)
      if (g_array_index (self->keys, guint64, i) == g_array_index (other->keys, guint64, k))
        return EMBER_JSON_UNLIKE;

  return (one->kinds & two->kinds) != 0 ? EMBER_JSON_ALIKE : EMBER_JSON_MAY_BE_ALIKE;
}

guint
ember_json_outline_get_least_size (const EmberJsonOutline *self, guint level)
{
  return get_level (self, level)->least_size;
}
