/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-decoder-merge.h"

#include "ember-decoder-events.h"
#include "ember-decoder-guard.h"
#include "ember-decoder-output.h"

typedef struct
{
  bt_message_iterator *iterator;
  const char *name;
  bt_message_array_const batch;
  guint64 n_batched;
  guint64 position;

  /* The event that is next. */
  const bt_message *message;
  const EmberEventPlan *plan;
  EmberCtfRecord record; /* only its time and stream */
} Stream;

struct _EmberMerge
{
  GPtrArray *streams;
  GHashTable *plans; /* by event class; NULL for one of no use */
};

static void
stream_free (gpointer data)
{
  Stream *stream = data;

  bt_message_iterator_put_ref (stream->iterator);
  g_free (stream);
}

static void
event_class_unref (gpointer event_class)
{
  bt_event_class_put_ref (event_class);
}

EmberMerge *
ember_merge_new (void)
{
  EmberMerge *self = g_new (EmberMerge, 1);

  self->streams = g_ptr_array_new_with_free_func (stream_free);
  self->plans = g_hash_table_new_full (NULL, NULL, event_class_unref, g_free);

  return self;
}

void
ember_merge_free (EmberMerge *self)
{
  g_hash_table_unref (self->plans);
  g_ptr_array_unref (self->streams);
  g_free (self);
}

void
ember_merge_add (EmberMerge *self, bt_message_iterator *iterator, guint32 number, const char *name)
{
  Stream stream = { iterator, name, .record.stream = number };

  g_ptr_array_add (self->streams, g_memdup2 (&stream, sizeof stream));
}

static const EmberEventPlan *
get_plan (EmberMerge *self, const bt_event_class *event_class)
{
  gpointer plan;

  if (!g_hash_table_lookup_extended (self->plans, event_class, NULL, &plan))
    {
      plan = ember_event_plan_new (event_class);
      bt_event_class_get_ref (event_class);
      g_hash_table_insert (self->plans, (gpointer) event_class, plan);
    }

  return plan;
}

/* Whether the stream's message is an event that makes a record. */
static gboolean
prepare_event (EmberMerge *self, Stream *stream)
{
  stream->plan =
      get_plan (self, bt_event_borrow_class_const (bt_message_event_borrow_event_const (stream->message)));
  if (stream->plan == NULL)
    return FALSE;

  if (bt_clock_snapshot_get_ns_from_origin (
          bt_message_event_borrow_default_clock_snapshot_const (stream->message), &stream->record.time_ns)
      == BT_CLOCK_SNAPSHOT_GET_NS_FROM_ORIGIN_STATUS_OK)
    return TRUE;

  ember_decoder_write_fault (stream->name);
  return FALSE;
}

static void
write_notice (const bt_message *message, bt_message_type type)
{
  gboolean is_counted = FALSE;
  uint64_t count = 0;
  EmberCtfKind kind;

  if (type == BT_MESSAGE_TYPE_PACKET_END)
    kind = EMBER_CTF_PACKET_END;
  else if (type == BT_MESSAGE_TYPE_DISCARDED_EVENTS)
    {
      kind = EMBER_CTF_LOST_EVENTS;
      is_counted =
          bt_message_discarded_events_get_count (message, &count) == BT_PROPERTY_AVAILABILITY_AVAILABLE;
    }
  else if (type == BT_MESSAGE_TYPE_DISCARDED_PACKETS)
    {
      kind = EMBER_CTF_LOST_PACKETS;
      is_counted =
          bt_message_discarded_packets_get_count (message, &count) == BT_PROPERTY_AVAILABILITY_AVAILABLE;
    }
  else
    return;

  ember_decoder_write ((EmberCtfRecord){ .kind = kind, .values = { is_counted ? count : 0 } }, NULL);
}

static gboolean
fetch_batch (Stream *stream)
{
  bt_message_iterator_next_status status =
      bt_message_iterator_next (stream->iterator, &stream->batch, &stream->n_batched);

  if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK && status != BT_MESSAGE_ITERATOR_NEXT_STATUS_END)
    ember_decoder_write_fault (stream->name);

  ember_decoder_guard_note_progress ();
  stream->position = 0;
  return status == BT_MESSAGE_ITERATOR_NEXT_STATUS_OK;
}

/* Moves to the next event that makes a record. FALSE at the end. */
static gboolean
advance (EmberMerge *self, Stream *stream)
{
  while (stream->position < stream->n_batched || fetch_batch (stream))
    {
      bt_message_type type;

      stream->message = stream->batch[stream->position++];
      type = bt_message_get_type (stream->message);

      if (type != BT_MESSAGE_TYPE_EVENT)
        write_notice (stream->message, type);
      else if (prepare_event (self, stream))
        return TRUE;

      bt_message_put_ref (stream->message);
    }

  return FALSE;
}

static void
sift_down (Stream **heap, guint size, guint parent)
{
  for (guint child; (child = 2 * parent + 1) < size; parent = child)
    {
      Stream *sinking = heap[parent];

      child += child + 1 < size && ember_ctf_comes_before (&heap[child + 1]->record, &heap[child]->record);
      if (ember_ctf_comes_before (&sinking->record, &heap[child]->record))
        return;

      heap[parent] = heap[child];
      heap[child] = sinking;
    }
}

void
ember_merge_run (EmberMerge *self)
{
  g_autofree Stream **heap = g_new (Stream *, self->streams->len);
  guint size = 0;

  for (guint i = 0; i < self->streams->len; i++)
    if (advance (self, g_ptr_array_index (self->streams, i)))
      heap[size++] = g_ptr_array_index (self->streams, i);

  for (guint i = size / 2; i-- > 0;)
    sift_down (heap, size, i);

  while (size > 0)
    {
      Stream *first = heap[0];

      ember_event_plan_write (first->plan, bt_message_event_borrow_event_const (first->message),
                              first->record);
      bt_message_put_ref (first->message);

      if (!advance (self, first))
        heap[0] = heap[--size];
      sift_down (heap, size, 0);
    }
}
