/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-heap.h"

#include <glib/gi18n.h>

#include "ember-damage.h"
#include "ember-label-writer.h"
#include "ember-numbers.h"
#include "ember-sample-writer.h"
#include "ember-unread.h"

enum
{
  /* Android 10 interns its data here. */
  PROFILE_TEXT = 1,
  PROFILE_FRAME = 2,
  PROFILE_STACK = 3,
  PROFILE_MAPPING = 4,
  PROFILE_DUMP = 5,

  DUMP_PID = 1,
  DUMP_ENTRY = 2,
  DUMP_OVERRAN = 7,
  DUMP_CORRUPTED = 8,
  DUMP_HIT_GUARDRAIL = 10,
  DUMP_HEAP = 11,

  ENTRY_STACK = 1,
  ENTRY_ALLOCATED = 2,
  ENTRY_FREED = 3,
  ENTRY_N_ALLOCATED = 5,
  ENTRY_N_FREED = 6,
  ENTRY_PEAK = 8,
  ENTRY_N_AT_PEAK = 9,
};

/* Named as in pprof. The first is the default. */
static const struct
{
  const char *name;
  EmberUnit unit;
} metrics[] = {
  { "inuse_space", EMBER_UNIT_BYTES },
  { "inuse_objects", EMBER_UNIT_COUNT },
  { "alloc_space", EMBER_UNIT_BYTES },
  { "alloc_objects", EMBER_UNIT_COUNT },
};

typedef struct
{
  guint64 stack_id;
  guint32 stack; /* or EMBER_NONE */
  gint32 pid;
  EmberStringId heap;
  gint64 weights[G_N_ELEMENTS (metrics)];
} Allocation;

struct _EmberPerfettoHeap
{
  EmberTasks *tasks;
  EmberPerfettoStacks *stacks;
  EmberStrings *keys;
  GArray *allocations; /* Allocation, by key less 1 */
};

EmberPerfettoHeap *
ember_perfetto_heap_new (EmberTasks *tasks, EmberPerfettoStacks *stacks)
{
  EmberPerfettoHeap *self = g_new0 (EmberPerfettoHeap, 1);

  self->tasks = tasks;
  self->stacks = stacks;
  self->keys = ember_strings_new ();
  self->allocations = g_array_new (FALSE, FALSE, sizeof (Allocation));

  return self;
}

void
ember_perfetto_heap_free (EmberPerfettoHeap *self)
{
  ember_strings_free (self->keys);
  g_array_unref (self->allocations);
  g_free (self);
}

static Allocation *
ensure_allocation (EmberPerfettoHeap *self, EmberPerfettoSequence *sequence, gint32 pid, EmberStringId heap,
                   guint64 stack_id)
{
  const guint64 parts[] = { sequence->id, (guint32) pid, heap, stack_id };
  guint32 index = ember_strings_add (self->keys, (const char *) parts, sizeof parts) - 1;

  if (index == self->allocations->len)
    {
      if (sequence->stackless_allocations == NULL)
        sequence->stackless_allocations = g_array_new (FALSE, FALSE, sizeof index);
      g_array_append_val (sequence->stackless_allocations, index);
      g_array_append_vals (self->allocations, &(Allocation){ stack_id, EMBER_NONE, pid, heap }, 1);
    }

  return &g_array_index (self->allocations, Allocation, index);
}

static void
set_weights (Allocation *allocation, const EmberProtobufMessage *entry)
{
  gboolean is_at_peak = ember_protobuf_has (entry, ENTRY_PEAK);
  EmberInt128 n_bytes = ember_protobuf_integer (entry, is_at_peak ? ENTRY_PEAK : ENTRY_ALLOCATED);
  EmberInt128 n_objects = ember_protobuf_integer (entry, is_at_peak ? ENTRY_N_AT_PEAK : ENTRY_N_ALLOCATED);

  allocation->weights[0] =
      ember_saturate (n_bytes - MIN (n_bytes, ember_protobuf_integer (entry, ENTRY_FREED)));
  allocation->weights[1] =
      ember_saturate (n_objects - MIN (n_objects, ember_protobuf_integer (entry, ENTRY_N_FREED)));
  allocation->weights[2] = ember_saturate (n_bytes);
  allocation->weights[3] = ember_saturate (n_objects);
}

static void
add_dump (EmberPerfettoHeap *self, EmberPerfettoSequence *sequence, EmberSlice bytes)
{
  EmberBuilder *builder = self->tasks->builder;
  EmberSlice name = ember_protobuf_get_bytes (bytes, DUMP_HEAP);
  EmberStringId heap = ember_builder_add_string (builder, name.text, name.length);
  EmberCursor entries = ember_protobuf_open (bytes);
  EmberProtobufMessage dump, entry;

  ember_protobuf_index (&dump, bytes);
  if (ember_protobuf_integer (&dump, DUMP_OVERRAN) != 0 || ember_protobuf_integer (&dump, DUMP_CORRUPTED) != 0
      || ember_protobuf_integer (&dump, DUMP_HIT_GUARDRAIL) != 0)
    ember_damage_report (
        builder, NULL,
        _ ("The heap profile ended early. Record it with a longer sampling interval or a larger "
           "buffer."));

  while (ember_protobuf_next_bytes (&entries, DUMP_ENTRY, &bytes))
    {
      Allocation *allocation;

      ember_protobuf_index (&entry, bytes);
      allocation = ensure_allocation (self, sequence, (gint32) ember_protobuf_integer (&dump, DUMP_PID), heap,
                                      ember_protobuf_integer (&entry, ENTRY_STACK));
      set_weights (allocation, &entry);
    }
}

void
ember_perfetto_heap_add (EmberPerfettoHeap *self, EmberPerfettoSequence *sequence, EmberSlice packet)
{
  static const EmberInternedTable tables[] = {
    [PROFILE_TEXT] = EMBER_INTERNED_FUNCTION_NAME,
    [PROFILE_FRAME] = EMBER_INTERNED_FRAME,
    [PROFILE_STACK] = EMBER_INTERNED_STACK,
    [PROFILE_MAPPING] = EMBER_INTERNED_MAPPING,
  };
  EmberCursor cursor = ember_protobuf_open (packet);
  EmberProtobufField field;

  while (ember_protobuf_read_field (&cursor, &field))
    {
      if (field.number == PROFILE_DUMP)
        add_dump (self, sequence, field.bytes);
      else if (field.number < G_N_ELEMENTS (tables))
        ember_perfetto_sequence_intern (sequence, tables[field.number], field.bytes);

      if (field.number == PROFILE_TEXT)
        ember_perfetto_sequence_intern (sequence, EMBER_INTERNED_PATH_PART, field.bytes);
    }
}

void
ember_perfetto_heap_find_stacks (EmberPerfettoHeap *self, EmberPerfettoSequence *sequence)
{
  g_autoptr (GArray) indexes = g_steal_pointer (&sequence->stackless_allocations);

  for (guint i = 0; indexes != NULL && i < indexes->len; i++)
    {
      Allocation *allocation =
          &g_array_index (self->allocations, Allocation, g_array_index (indexes, guint32, i));

      allocation->stack = ember_perfetto_stacks_find (self->stacks, sequence, allocation->stack_id);
    }
}

gboolean
ember_perfetto_heap_is_empty (const EmberPerfettoHeap *self)
{
  for (guint i = 0; i < self->allocations->len; i++)
    if (g_array_index (self->allocations, Allocation, i).stack != EMBER_NONE)
      return FALSE;

  return TRUE;
}

/* Allocations have no threads, so each process gets one without an id. */
static EmberSampleWriter *
add_writer (EmberPerfettoHeap *self, gint32 pid, gboolean has_timeline)
{
  EmberBuilder *builder = self->tasks->builder;
  EmberOwner process = ember_tasks_get_process (self->tasks, pid);
  guint32 thread = ember_builder_add_thread (builder, NULL, "heap");
  EmberSampleWriter *writer = ember_sample_writer_new (builder, thread, has_timeline);

  ember_builder_set_thread_process (builder, thread, process.process_id, process.process_name);
  for (gsize i = 0; i < G_N_ELEMENTS (metrics); i++)
    ember_sample_writer_add_column (
        writer, ember_builder_add_metric (builder, metrics[i].name, metrics[i].unit, EMBER_METRIC_SUMS));

  return writer;
}

void
ember_perfetto_heap_write (EmberPerfettoHeap *self, gint64 last_ns)
{
  g_autoptr (GHashTable) writers = g_hash_table_new (NULL, NULL);
  EmberBuilder *builder = self->tasks->builder;
  EmberLabelWriter *labels = ember_label_writer_new (builder);
  guint64 n_broken = 0;

  for (guint i = 0; i < self->allocations->len; i++)
    {
      const Allocation *allocation = &g_array_index (self->allocations, Allocation, i);
      gpointer key = GINT_TO_POINTER (allocation->pid);
      EmberSampleWriter *writer = g_hash_table_lookup (writers, key);

      n_broken += allocation->stack == EMBER_NONE;
      if (allocation->stack == EMBER_NONE)
        continue;

      if (writer == NULL)
        {
          writer = add_writer (self, allocation->pid, last_ns != EMBER_PERFETTO_NO_TIME);
          g_hash_table_insert (writers, key, writer);
        }
      if (allocation->heap != 0)
        ember_label_writer_add (labels, "heap", -1, ember_builder_get_string (builder, allocation->heap), -1);

      ember_sample_writer_add (writer, last_ns,
                               ember_perfetto_stacks_resolve (self->stacks, allocation->stack),
                               EMBER_STATE_RUNNING, allocation->weights);
      ember_sample_writer_label (writer, ember_label_writer_finish (labels));
    }

  ember_unread_report_samples (builder, n_broken, self->allocations->len);
}
