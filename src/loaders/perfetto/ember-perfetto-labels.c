/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-labels.h"

#include "ember-json-members.h"
#include "ember-label-writer.h"
#include "ember-perfetto-annotation.h"

#define MAX_CATEGORIES 32

enum
{
  TASK_POSTED_FROM = 1,
  LOCATION_FILE = 2,
  LOCATION_FUNCTION = 3,
};

struct _EmberPerfettoLabels
{
  EmberLabelWriter *writer;
  GString *text;
  EmberJson *json;
  EmberJsonMembers *members;
};

EmberPerfettoLabels *
ember_perfetto_labels_new (EmberBuilder *builder)
{
  EmberPerfettoLabels *self = g_new0 (EmberPerfettoLabels, 1);

  self->writer = ember_label_writer_new (builder);
  self->text = g_string_new (NULL);
  self->json = ember_json_new_for_copies ();
  self->members = ember_json_members_new ();

  return self;
}

void
ember_perfetto_labels_free (EmberPerfettoLabels *self)
{
  g_string_free (self->text, TRUE);
  ember_json_free (self->json);
  ember_json_members_free (self->members);
  g_free (self);
}

static void
append_category (GString *text, EmberSlice category)
{
  if (text->len > 0)
    g_string_append_c (text, ',');
  g_string_append_len (text, category.text, category.length);
}

EmberSlice
ember_perfetto_labels_join_categories (EmberPerfettoLabels *self, const EmberPerfettoSequence *sequence,
                                       const EmberProtobufOutline *event)
{
  EmberProtobufIter ids = ember_protobuf_iterate (event->whole, EMBER_TRACK_EVENT_CATEGORY_ID);
  EmberCursor names = ember_protobuf_open (event->whole);
  EmberSlice name;
  guint64 id;

  g_string_truncate (self->text, 0);
  for (guint i = 0; i < MAX_CATEGORIES && ember_protobuf_next_integer (&ids, &id); i++)
    append_category (self->text, ember_perfetto_sequence_get_text (sequence, EMBER_INTERNED_CATEGORY, id));
  while (ember_outline_has (event, EMBER_TRACK_EVENT_CATEGORY)
         && ember_protobuf_next_bytes (&names, EMBER_TRACK_EVENT_CATEGORY, &name))
    append_category (self->text, name);

  return (EmberSlice){ self->text->str, self->text->len };
}

static void
add_text (EmberPerfettoLabels *self, const char *key, EmberSlice text)
{
  if (text.length > 0)
    ember_label_writer_add (self->writer, key, -1, text.text, text.length);
}

/* A tree goes by way of JSON, so that its labels are the same as in a trace of that format. */
static void
add_tree (EmberPerfettoLabels *self, const EmberPerfettoSequence *sequence, EmberSlice name,
          const EmberProtobufMessage *annotation)
{
  EmberJsonMember member;
  gsize start;

  g_string_append_c (self->text, '{');
  ember_perfetto_append_quoted (self->text, name);
  start = g_string_append_c (self->text, ':')->len;
  ember_perfetto_annotation_append_json (sequence, annotation, self->text);
  g_string_append_c (self->text, '}');

  ember_json_start_copy (self->json, self->text);
  ember_json_members_enter (self->members, self->json);
  while (ember_json_members_next (self->members, &member))
    ember_label_writer_add (self->writer, member.key.text, member.key.length, member.value.text,
                            member.value.length);

  if (ember_json_get_status (self->json) != EMBER_JSON_OK)
    ember_label_writer_add (self->writer, name.text, name.length, self->text->str + start,
                            self->text->len - start - 1);
}

static void
add_annotation (EmberPerfettoLabels *self, const EmberPerfettoSequence *sequence, EmberSlice bytes)
{
  EmberProtobufMessage annotation;
  EmberSlice name;

  ember_protobuf_index (&annotation, bytes);
  name = ember_perfetto_annotation_get_name (sequence, &annotation);

  g_string_truncate (self->text, 0);
  if (ember_perfetto_annotation_append_plain (sequence, &annotation, self->text))
    ember_label_writer_add (self->writer, name.text, name.length, self->text->str, self->text->len);
  else
    add_tree (self, sequence, name, &annotation);
}

/* Chrome gives all its tasks one name. The keys are those of its JSON. */
static void
add_task (EmberPerfettoLabels *self, const EmberPerfettoSequence *sequence, EmberSlice task)
{
  EmberSlice location = ember_perfetto_sequence_get_bytes (
      sequence, ember_perfetto_sequence_find (sequence, EMBER_INTERNED_SOURCE_LOCATION,
                                              ember_protobuf_get_integer (task, TASK_POSTED_FROM)));

  add_text (self, "src_file", ember_protobuf_get_bytes (location, LOCATION_FILE));
  add_text (self, "src_func", ember_protobuf_get_bytes (location, LOCATION_FUNCTION));
}

const EmberLabels *
ember_perfetto_labels_make (EmberPerfettoLabels *self, const EmberPerfettoSequence *sequence,
                            const EmberProtobufOutline *event, gboolean is_end)
{
  gboolean has_categories = !is_end
                            && (ember_outline_has (event, EMBER_TRACK_EVENT_CATEGORY_ID)
                                || ember_outline_has (event, EMBER_TRACK_EVENT_CATEGORY));
  gboolean has_annotations = ember_outline_has (event, EMBER_TRACK_EVENT_ANNOTATION);
  EmberCursor cursor = ember_protobuf_open (event->whole);
  EmberSlice annotation;

  if (has_categories)
    add_text (self, "category", ember_perfetto_labels_join_categories (self, sequence, event));
  if (ember_outline_has (event, EMBER_TRACK_EVENT_TASK))
    add_task (self, sequence, ember_outline_bytes (event, EMBER_TRACK_EVENT_TASK));
  for (guint i = 0; has_annotations && i <= EMBER_MAX_LABELS
                    && ember_protobuf_next_bytes (&cursor, EMBER_TRACK_EVENT_ANNOTATION, &annotation);
       i++)
    add_annotation (self, sequence, annotation);

  return ember_label_writer_finish (self->writer);
}

EmberJson *
ember_perfetto_labels_find (EmberPerfettoLabels *self, const EmberPerfettoSequence *sequence,
                            const EmberProtobufOutline *event, const char *name)
{
  EmberCursor cursor = ember_protobuf_open (event->whole);
  EmberProtobufMessage annotation;
  EmberSlice bytes;

  while (ember_protobuf_next_bytes (&cursor, EMBER_TRACK_EVENT_ANNOTATION, &bytes))
    if (ember_protobuf_index (&annotation, bytes)
        && ember_slice_equal (ember_perfetto_annotation_get_name (sequence, &annotation), name))
      {
        ember_perfetto_annotation_append_json (sequence, &annotation, g_string_truncate (self->text, 0));
        ember_json_start_copy (self->json, self->text);
        return self->json;
      }

  return NULL;
}
