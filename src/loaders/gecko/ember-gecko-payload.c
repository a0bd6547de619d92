/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gecko-payload.h"

#include "ember-json-members.h"

typedef struct
{
  gsize key; /* offsets in `text` */
  gsize value;
  gboolean is_number;
} Member;

struct _EmberGeckoPayload
{
  const EmberGeckoDocument *document;
  EmberJsonMembers *reader;
  GString *text;
  GString *field;
  guint n_members;
  Member members[EMBER_MAX_LABELS + 1]; /* one more, so that the label writer warns */
};

EmberGeckoPayload *
ember_gecko_payload_new (const EmberGeckoDocument *document)
{
  EmberGeckoPayload *self = g_new0 (EmberGeckoPayload, 1);

  self->document = document;
  self->reader = ember_json_members_new ();
  self->text = g_string_new (NULL);
  self->field = g_string_new (NULL);
  return self;
}

void
ember_gecko_payload_free (EmberGeckoPayload *self)
{
  ember_json_members_free (self->reader);
  g_string_free (self->text, TRUE);
  g_string_free (self->field, TRUE);
  g_free (self);
}

void
ember_gecko_payload_clear (EmberGeckoPayload *self)
{
  g_string_truncate (self->text, 0);
  self->n_members = 0;
}

static gsize
keep (EmberGeckoPayload *self, EmberSlice text)
{
  gsize offset = self->text->len;

  g_string_append_c (g_string_append_len (self->text, text.text, text.length), '\0');
  return offset;
}

/* The stack at which a marker was made is a tiny profile of its own, full of indices. */
static gboolean
is_in_stack (EmberSlice key)
{
  return ember_slice_has_prefix (key, "stack.") || ember_slice_has_prefix (key, "cause.");
}

void
ember_gecko_payload_read (EmberGeckoPayload *self, EmberJson *json)
{
  EmberJsonMember read;

  ember_json_members_enter (self->reader, json);
  while (ember_json_members_next (self->reader, &read))
    if (self->n_members < G_N_ELEMENTS (self->members) && !is_in_stack (read.key))
      {
        Member *member = &self->members[self->n_members++];

        member->key = keep (self, read.key);
        member->value = keep (self, read.value);
        member->is_number = read.type == EMBER_JSON_NUMBER;
      }
}

const char *
ember_gecko_payload_get (const EmberGeckoPayload *self, const char *key)
{
  for (guint i = 0; i < self->n_members; i++)
    if (g_str_equal (self->text->str + self->members[i].key, key))
      return self->text->str + self->members[i].value;

  return NULL;
}

gint64
ember_gecko_payload_get_time (const EmberGeckoPayload *self, const char *key)
{
  const char *text = ember_gecko_payload_get (self, key);
  gint64 time_ns;

  return text != NULL
                 && ember_slice_to_scaled ((EmberSlice){ text, strlen (text) }, EMBER_GECKO_DECIMALS,
                                           &time_ns)
             ? time_ns
             : EMBER_JSON_MISSING;
}

static const char *
resolve_number (EmberGeckoPayload *self, const GArray *strings, const char *type, const char *key,
                const char *number)
{
  const char *text = NULL;
  guint64 index;

  ember_gecko_name_field (self->field, type, key);
  if (g_hash_table_contains (self->document->string_fields, self->field->str)
      && ember_slice_to_unsigned ((EmberSlice){ number, strlen (number) }, 10, &index))
    text = ember_gecko_document_get_string (self->document, strings, MIN (index, EMBER_NONE));

  return text != NULL ? text : number;
}

void
ember_gecko_payload_add_labels (EmberGeckoPayload *self, const GArray *strings, EmberLabelWriter *writer)
{
  /* These only repeat the marker's times. */
  static const char *const left_out[] = { "startTime", "endTime", "interval", NULL };
  const char *type = ember_gecko_payload_get (self, "type");

  for (guint i = 0; i < self->n_members; i++)
    {
      const char *key = self->text->str + self->members[i].key;
      const char *value = self->text->str + self->members[i].value;

      if (self->members[i].is_number && type != NULL)
        value = resolve_number (self, strings, type, key, value);
      if (!g_strv_contains (left_out, key))
        ember_label_writer_add (writer, key, -1, value, -1);
    }
}
