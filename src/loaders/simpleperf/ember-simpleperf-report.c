/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-simpleperf-report.h"

#include "ember-mapping.h"
#include "ember-numbers.h"
#include "ember-protobuf.h"
#include "ember-sort.h"
#include "ember-stacks.h"

#define SIZE_BYTES 4

enum
{
  RECORD_SAMPLE = 1,
  RECORD_LOSSES = 2,
  RECORD_FILE = 3,
  RECORD_THREAD = 4,
  RECORD_META = 5,
  RECORD_SWITCH = 6,

  SAMPLE_TIME = 1,
  SAMPLE_TID = 2,
  SAMPLE_FRAME = 3,
  SAMPLE_COUNT = 4,
  SAMPLE_EVENT = 5,
  FRAME_FILE = 2,
  FRAME_SYMBOL = 3,
  LOSSES_LOST = 2,
  FILE_ID = 1,
  FILE_PATH = 2,
  FILE_SYMBOL = 3,
  THREAD_TID = 1,
  THREAD_PID = 2,
  THREAD_NAME = 3,
  META_EVENT = 1,
  META_PACKAGE = 2,
  SWITCH_IS_ON = 1,
  SWITCH_TIME = 2,
  SWITCH_TID = 3,
};

typedef struct
{
  EmberFrame frame; /* named as code without a symbol */
  GArray *symbols;  /* EmberStringId */
} File;

static void
file_free (gpointer data)
{
  File *file = data;

  g_array_unref (file->symbols);
  g_free (file);
}

static void
thread_free (gpointer data)
{
  EmberSimpleperfThread *thread = data;

  g_array_unref (thread->records);
  g_free (thread->name);
  g_free (thread);
}

static EmberSimpleperfThread *
ensure_thread (EmberSimpleperfReport *self, guint32 tid)
{
  EmberSimpleperfThread *thread = g_hash_table_lookup (self->threads_by_id, GUINT_TO_POINTER (tid));

  if (thread != NULL)
    return thread;

  thread = g_new0 (EmberSimpleperfThread, 1);
  thread->tid = tid;
  thread->records = g_array_new (FALSE, FALSE, sizeof (EmberSimpleperfRecord));
  g_hash_table_insert (self->threads_by_id, GUINT_TO_POINTER (tid), thread);
  g_ptr_array_add (self->threads, thread);
  return thread;
}

static gboolean
read_frame (EmberSimpleperfReport *self, EmberSlice message)
{
  EmberCursor cursor = ember_protobuf_open (message);
  EmberProtobufField field;
  guint64 file = 0;
  guint32 symbol = 0;
  guint64 key;

  while (ember_protobuf_read_field (&cursor, &field))
    if (field.number == FRAME_FILE)
      file = field.value;
    else if (field.number == FRAME_SYMBOL)
      symbol = (guint32) field.value;

  key = file << 32 | symbol;
  g_array_append_val (self->keys, key);
  return !cursor.overrun;
}

static gboolean
read_sample (EmberSimpleperfReport *self, EmberSlice message)
{
  EmberCursor cursor = ember_protobuf_open (message);
  EmberSimpleperfRecord record = { 0 };
  EmberProtobufField field;
  guint64 event = 0;
  guint32 tid = 0;

  g_array_set_size (self->keys, 0);
  while (ember_protobuf_read_field (&cursor, &field))
    if (field.number == SAMPLE_FRAME && !read_frame (self, field.bytes))
      return FALSE;
    else if (field.number == SAMPLE_TIME)
      record.time_ns = ember_saturate (field.value);
    else if (field.number == SAMPLE_TID)
      tid = (guint32) field.value;
    else if (field.number == SAMPLE_COUNT)
      record.count = ember_saturate (field.value);
    else if (field.number == SAMPLE_EVENT)
      event = field.value;

  if (cursor.overrun || event >= MAX (self->event_names->len, 1))
    return FALSE;

  record.event = (guint32) event;
  for (guint i = self->keys->len; i-- > 0;)
    record.node = ember_trie_ensure (&self->stacks, record.node, g_array_index (self->keys, guint64, i));

  g_array_append_val (ensure_thread (self, tid)->records, record);
  self->n_samples++;
  return TRUE;
}

static void
read_switch (EmberSimpleperfReport *self, const EmberProtobufMessage *message)
{
  EmberSimpleperfRecord record = {
    .time_ns = ember_saturate (ember_protobuf_integer (message, SWITCH_TIME)),
    .event = ember_protobuf_integer (message, SWITCH_IS_ON) != 0 ? EMBER_SIMPLEPERF_SWITCH_ON
                                                                 : EMBER_SIMPLEPERF_SWITCH_OFF,
  };

  g_array_append_val (ensure_thread (self, ember_protobuf_integer (message, SWITCH_TID))->records, record);
}

static void
read_file (EmberSimpleperfReport *self, EmberSlice message)
{
  EmberCursor cursor = ember_protobuf_open (message);
  File *file = g_new0 (File, 1);
  EmberProtobufField field;

  file->symbols = g_array_new (FALSE, FALSE, sizeof (EmberStringId));
  while (ember_protobuf_read_field (&cursor, &field))
    if (field.number == FILE_PATH && field.has_bytes)
      file->frame = ember_mapping_describe (self->builder, field.bytes);
    else if (field.number == FILE_SYMBOL && field.has_bytes)
      {
        EmberStringId name =
            ember_builder_add_string (self->builder, field.bytes.text, (gssize) field.bytes.length);

        g_array_append_val (file->symbols, name);
      }

  file->frame.name = ember_mapping_name_unknown (self->builder, file->frame.module);
  g_hash_table_insert (self->files,
                       GUINT_TO_POINTER ((guint32) ember_protobuf_get_integer (message, FILE_ID)), file);
}

static void
replace_text (char **text, EmberSlice value)
{
  g_free (*text);
  *text = ember_slice_dup (value);
}

static void
read_thread (EmberSimpleperfReport *self, const EmberProtobufMessage *message)
{
  EmberSimpleperfThread *thread = ensure_thread (self, ember_protobuf_integer (message, THREAD_TID));

  thread->pid = (guint32) ember_protobuf_integer (message, THREAD_PID);
  if (ember_protobuf_has (message, THREAD_NAME))
    replace_text (&thread->name, ember_protobuf_bytes (message, THREAD_NAME));
}

static void
read_meta (EmberSimpleperfReport *self, EmberSlice message)
{
  EmberCursor cursor = ember_protobuf_open (message);
  EmberProtobufField field;

  while (ember_protobuf_read_field (&cursor, &field))
    if (field.number == META_EVENT && field.has_bytes && self->event_names->len < EMBER_MAX_METRICS)
      g_ptr_array_add (self->event_names, ember_slice_dup (field.bytes));
    else if (field.number == META_PACKAGE && field.has_bytes)
      replace_text (&self->package, field.bytes);
}

/* A kind of record that is not known is no error. */
static gboolean
read_record (EmberSimpleperfReport *self, EmberCursor record)
{
  EmberProtobufMessage message;
  EmberProtobufField field;

  if (!ember_protobuf_read_field (&record, &field) || !field.has_bytes)
    return FALSE;
  if (field.number == RECORD_SAMPLE)
    return read_sample (self, field.bytes);
  if (!ember_protobuf_index (&message, field.bytes))
    return FALSE;

  if (field.number == RECORD_SWITCH)
    read_switch (self, &message);
  else if (field.number == RECORD_LOSSES)
    self->n_lost = ember_saturate (ember_protobuf_integer (&message, LOSSES_LOST));
  else if (field.number == RECORD_FILE)
    read_file (self, field.bytes);
  else if (field.number == RECORD_THREAD)
    read_thread (self, &message);
  else if (field.number == RECORD_META)
    read_meta (self, field.bytes);

  return TRUE;
}

/* A size of 0 marks the end. */
static void
read_records (EmberSimpleperfReport *self, EmberReader *reader)
{
  for (;; self->n_records++)
    {
      guint64 offset = ember_reader_get_offset (reader);
      const guint8 *data = ember_reader_take (reader, SIZE_BYTES);
      gsize size = data != NULL ? ember_load_le (data, SIZE_BYTES) : 0;

      if (data == NULL || (data = ember_reader_take (reader, size)) == NULL)
        self->damage = (EmberDamage){ EMBER_DAMAGE_CUT_SHORT, offset };
      else if (size == 0 && ember_reader_fill (reader, 1) > 0)
        self->damage = (EmberDamage){ EMBER_DAMAGE_GARBLED, offset };
      if (data == NULL || size == 0)
        return;

      self->n_malformed += !read_record (self, ember_cursor_over (data, size));
    }
}

static int
compare_records (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberSimpleperfRecord *) a)->time_ns,
                        ((const EmberSimpleperfRecord *) b)->time_ns);
}

EmberSimpleperfReport *
ember_simpleperf_report_new (EmberBuilder *builder, EmberReader *reader)
{
  EmberSimpleperfReport *self = g_new0 (EmberSimpleperfReport, 1);

  self->builder = builder;
  self->event_names = g_ptr_array_new_with_free_func (g_free);
  self->threads = g_ptr_array_new_with_free_func (thread_free);
  self->threads_by_id = g_hash_table_new (NULL, NULL);
  self->files = g_hash_table_new_full (NULL, NULL, NULL, file_free);
  self->keys = g_array_new (FALSE, FALSE, sizeof (guint64));
  ember_trie_init (&self->stacks);

  read_records (self, reader);
  for (guint i = 0; i < self->threads->len; i++)
    {
      const GArray *records = ((EmberSimpleperfThread *) g_ptr_array_index (self->threads, i))->records;

      ember_sort (records->data, records->len, sizeof (EmberSimpleperfRecord), compare_records,
                  ember_builder_get_job (builder));
    }

  return self;
}

void
ember_simpleperf_report_free (EmberSimpleperfReport *self)
{
  g_ptr_array_unref (self->event_names);
  g_ptr_array_unref (self->threads);
  g_hash_table_unref (self->threads_by_id);
  g_hash_table_unref (self->files);
  g_array_unref (self->keys);
  ember_trie_clear (&self->stacks);
  g_free (self->package);
  g_free (self);
}

gboolean
ember_simpleperf_report_has_names (const EmberSimpleperfReport *self)
{
  return g_hash_table_size (self->files) > 0;
}

const EmberSimpleperfThread *
ember_simpleperf_report_find_thread (const EmberSimpleperfReport *self, guint32 tid)
{
  return g_hash_table_lookup (self->threads_by_id, GUINT_TO_POINTER (tid));
}

/* A frame without a symbol has the index -1. */
static EmberFrameId
add_frame (EmberSimpleperfReport *self, guint64 key)
{
  const File *file = g_hash_table_lookup (self->files, GUINT_TO_POINTER (key >> 32));
  EmberFrame frame = file != NULL ? file->frame : (EmberFrame){ 0 };
  guint32 symbol = (guint32) key;

  if (file != NULL && symbol < file->symbols->len)
    frame.name = g_array_index (file->symbols, EmberStringId, symbol);

  return ember_builder_add_frame (self->builder, &frame);
}

EmberStackId *
ember_simpleperf_report_add_stacks (EmberSimpleperfReport *self)
{
  EmberStackId *stacks = g_new0 (EmberStackId, self->stacks.n_nodes);

  for (guint32 i = 1; i < self->stacks.n_nodes; i++)
    stacks[i] = ember_builder_add_stack (self->builder, stacks[self->stacks.nodes[i].parent],
                                         add_frame (self, self->stacks.nodes[i].key));

  stacks[0] = ember_stacks_add_unknown (self->builder, EMBER_STACK_EMPTY);
  return stacks;
}
