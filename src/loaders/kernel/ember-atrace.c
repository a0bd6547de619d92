/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-atrace.h"

#include "ember-atrace-mark.h"
#include "ember-label-writer.h"

struct _EmberAtrace
{
  EmberKernel *kernel;
  EmberBuilder *builder;
  EmberLabelWriter *labels;
  GHashTable *open_keys;  /* of S marks */
  EmberTrie counter_keys; /* one level */
  GArray *counters;       /* the builder's, by node of that */
};

EmberAtrace *
ember_atrace_new (EmberKernel *kernel)
{
  EmberAtrace *self = g_new0 (EmberAtrace, 1);

  self->kernel = kernel;
  self->builder = kernel->tasks->builder;
  self->labels = ember_label_writer_new (self->builder);
  self->open_keys = g_hash_table_new (NULL, NULL);
  self->counters = g_array_new (FALSE, FALSE, sizeof (guint32));
  ember_trie_init (&self->counter_keys);

  return self;
}

void
ember_atrace_free (EmberAtrace *self)
{
  g_hash_table_unref (self->open_keys);
  g_array_unref (self->counters);
  ember_trie_clear (&self->counter_keys);
  g_free (self);
}

static EmberStringId
add_string (EmberAtrace *self, EmberSlice text)
{
  return ember_builder_add_string (self->builder, text.text, text.length);
}

static const EmberLabels *
make_labels (EmberAtrace *self, const EmberAtraceMark *mark)
{
  if (mark->track.length > 0)
    ember_label_writer_add (self->labels, "track", -1, mark->track.text, mark->track.length);

  return ember_label_writer_finish (self->labels);
}

static void
write_instant (EmberAtrace *self, gint64 time_ns, EmberTask *task, const EmberAtraceMark *mark)
{
  EmberTasks *tasks = self->kernel->tasks;
  guint32 track = mark->kind == 'I' && task->thread != EMBER_NONE
                      ? ember_tasks_get_thread_track (tasks, task)
                      : ember_tasks_get_process_track (tasks, mark->pid);

  ember_kernel_add_marker (
      self->kernel, track,
      &(EmberMarker){ time_ns, time_ns, make_labels (self, mark), add_string (self, mark->name), FALSE });
}

/* S and F pair by their name, and do not nest. G and H pair by their track, and do. */
static void
write_half (EmberAtrace *self, gint64 time_ns, const EmberAtraceMark *mark)
{
  EmberKernel *kernel = self->kernel;
  gboolean has_track = mark->kind == 'G' || mark->kind == 'H';
  const gint64 parts[] = { has_track ? 'G' : 'S', mark->pid,
                           add_string (self, has_track ? mark->track : mark->name), mark->cookie };
  guint64 key = ember_marker_pairs_make_key (kernel->pairs, parts, sizeof parts);

  if (mark->kind == 'F' || mark->kind == 'H')
    {
      g_hash_table_remove (self->open_keys, GSIZE_TO_POINTER (key));
      ember_marker_pairs_end (kernel->pairs, key, time_ns, 0, NULL);
    }
  else if (has_track || g_hash_table_add (self->open_keys, GSIZE_TO_POINTER (key)))
    {
      kernel->has_events = TRUE;
      ember_marker_pairs_begin (kernel->pairs, key, time_ns, add_string (self, mark->name),
                                make_labels (self, mark),
                                ember_tasks_get_process_track (kernel->tasks, mark->pid));
    }
}

/* EMBER_NONE at first. */
static guint32 *
ensure_counter (EmberAtrace *self, guint32 owner, guint32 name)
{
  guint32 index = ember_trie_ensure (&self->counter_keys, 0, (guint64) owner << 32 | name) - 1;

  if (index == self->counters->len)
    g_array_append_vals (self->counters, &(guint32){ EMBER_NONE }, 1);

  self->kernel->has_events = TRUE;
  return &g_array_index (self->counters, guint32, index);
}

static void
write_value (EmberAtrace *self, gint64 time_ns, const EmberAtraceMark *mark)
{
  EmberStringId name = add_string (self, mark->name);
  guint32 *counter = ensure_counter (self, mark->pid, name);

  if (*counter == EMBER_NONE)
    {
      EmberOwner owner = ember_tasks_get_process (self->kernel->tasks, mark->pid);

      *counter = ember_builder_add_counter (self->builder, &owner,
                                            ember_builder_get_string (self->builder, name), NULL);
    }

  ember_builder_add_counter_value (self->builder, *counter, time_ns, mark->value);
}

void
ember_atrace_write_mark (EmberAtrace *self, gint64 time_ns, EmberTask *task, EmberSlice text)
{
  EmberAtraceMark mark = { 0 };

  if (!ember_atrace_parse (&mark, text))
    return;

  if (mark.kind == 'C')
    write_value (self, time_ns, &mark);
  else if (mark.kind == 'I' || mark.kind == 'N')
    write_instant (self, time_ns, task, &mark);
  else
    write_half (self, time_ns, &mark);
}

void
ember_atrace_write_frequency (EmberAtrace *self, gint64 time_ns, guint32 cpu, guint32 khz)
{
  guint32 *counter = ensure_counter (self, EMBER_NONE, cpu);

  if (*counter == EMBER_NONE)
    {
      g_autofree char *name = g_strdup_printf ("CPU %u frequency", cpu);

      *counter = ember_builder_add_counter (self->builder, EMBER_OWNED_BY_NOBODY, name, "kHz");
    }

  ember_builder_add_counter_value (self->builder, *counter, time_ns, khz);
}
