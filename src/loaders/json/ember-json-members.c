/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-json-members.h"

#include "ember-buffer.h"

/* An object under a longer key stays one value, or the keys could grow with the square of the file. */
#define MAX_PREFIX_BYTES 256

struct _EmberJsonMembers
{
  EmberJson *json;
  EmberBuffer key;
  GString *value;
  guint depth;
  guint16 prefix_lengths[MAX_PREFIX_BYTES + 1]; /* of the keys of each object that is entered */
};

EmberJsonMembers *
ember_json_members_new (void)
{
  EmberJsonMembers *self = g_new0 (EmberJsonMembers, 1);

  self->value = g_string_new (NULL);
  return self;
}

void
ember_json_members_free (EmberJsonMembers *self)
{
  ember_buffer_clear (&self->key);
  g_string_free (self->value, TRUE);
  g_free (self);
}

gboolean
ember_json_members_enter (EmberJsonMembers *self, EmberJson *json)
{
  self->json = json;
  self->depth = ember_json_enter_object (json) ? 1 : 0;
  return self->depth > 0;
}

static void
remove_white_space (GString *text)
{
  gboolean in_string = FALSE;
  gsize length = 0;

  for (gsize i = 0; i < text->len; i++)
    {
      char c = text->str[i];

      if (in_string || !g_ascii_isspace (c))
        text->str[length++] = c;

      if (c == '"')
        in_string = !in_string;
      else if (c == '\\' && i + 1 < text->len)
        text->str[length++] = text->str[++i];
    }

  g_string_truncate (text, length);
}

static gboolean
read_value (EmberJsonMembers *self, EmberJsonType type, EmberSlice *value)
{
  if (type == EMBER_JSON_STRING)
    return ember_json_read_string (self->json, value);
  if (type == EMBER_JSON_NUMBER)
    return ember_json_read_number (self->json, value);

  ember_json_copy (self->json, self->value);
  remove_white_space (self->value);
  *value = (EmberSlice){ self->value->str, self->value->len };
  return ember_json_get_status (self->json) == EMBER_JSON_OK;
}

gboolean
ember_json_members_next (EmberJsonMembers *self, EmberJsonMember *member)
{
  EmberSlice key;

  while (self->depth > 0)
    {
      gsize length;
      char *joined;

      if (!ember_json_next_key (self->json, &key))
        {
          self->depth--;
          continue;
        }

      length = self->prefix_lengths[self->depth - 1] + key.length;
      joined = ember_buffer_ensure (&self->key, length + 1);
      memcpy (joined + length - key.length, key.text, key.length);
      member->key = (EmberSlice){ joined, length };
      member->type = ember_json_peek (self->json);

      if (member->type != EMBER_JSON_OBJECT || length >= MAX_PREFIX_BYTES)
        return read_value (self, member->type, &member->value);

      ember_json_enter_object (self->json);
      joined[length] = '.';
      self->prefix_lengths[self->depth++] = length + 1;
    }

  return FALSE;
}
