/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-replay.h"

#include "ember-numbers.h"
#include "ember-sort.h"
#include "ember-words.h"

#define POLL_EVERY_RECORDS 4096

/* The process that stands for the kernel in the address space. */
#define KERNEL_PID G_MININT32

struct _EmberPerfReplay
{
  EmberPerfScan *scan;
  EmberPerfModules *modules;
  EmberJob *job;
  EmberAddressSpace *space;
  GHashTable *comms;      /* ids among the batch's, by thread */
  GPtrArray *maps;        /* by sample */
  guint64 time_ns;        /* of the latest that was applied */
  gboolean is_disordered; /* a record came later than its round allows */
};

EmberPerfReplay *
ember_perf_replay_new (EmberPerfScan *scan, EmberPerfModules *modules, EmberJob *job)
{
  EmberPerfReplay *self = g_new (EmberPerfReplay, 1);

  *self = (EmberPerfReplay){
    scan, modules, job, ember_address_space_new (), g_hash_table_new (NULL, NULL), g_ptr_array_new ()
  };
  return self;
}

void
ember_perf_replay_free (EmberPerfReplay *self)
{
  g_ptr_array_unref (self->maps);
  g_hash_table_unref (self->comms);
  ember_address_space_free (self->space);
  g_free (self);
}

static void
set_comm (EmberPerfReplay *self, gint32 tid, EmberStringId comm)
{
  g_hash_table_insert (self->comms, GINT_TO_POINTER (tid), GUINT_TO_POINTER (comm));
}

static EmberStringId
find_comm (EmberPerfReplay *self, gint32 tid)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->comms, GINT_TO_POINTER (tid)));
}

/* A thread without a name is called as perf calls it. */
static EmberStringId
get_comm (EmberPerfReplay *self, gint32 tid)
{
  EmberStringId comm = find_comm (self, tid);
  char name[16];

  if (G_LIKELY (comm != 0))
    return comm;

  g_snprintf (name, sizeof name, ":%d", tid);
  return tid == 0 ? ember_strings_add (self->scan->batch.comms, "swapper", strlen ("swapper"))
                  : ember_strings_add (self->scan->batch.comms, name, strlen (name));
}

static void
apply_change (EmberPerfReplay *self, const EmberPerfChange *change)
{
  EmberSlice name = ember_strings_get_slice (self->scan->texts, change->name);
  const char *build_id = ember_strings_get (self->scan->texts, change->build_id);
  EmberMap map = { change->start, change->end, change->offset };

  switch (change->kind)
    {
    case EMBER_PERF_CHANGE_MAP:
      ember_perf_modules_add_user_map (self->modules, change->pid, name.text, build_id, &map);
      ember_address_space_map (self->space, change->pid, &map);
      break;

    case EMBER_PERF_CHANGE_UNMAP:
      ember_address_space_unmap (self->space, change->pid, map.start, map.end);
      break;

    case EMBER_PERF_CHANGE_KERNEL_MAP:
      ember_perf_modules_add_kernel_map (self->modules, name.text, build_id, &map);
      ember_address_space_map (self->space, KERNEL_PID, &map);
      break;

    case EMBER_PERF_CHANGE_KERNEL_FUNCTION:
      ember_perf_modules_add_kernel_function (self->modules, name.text, &map);
      ember_address_space_map (self->space, KERNEL_PID, &map);
      break;

    case EMBER_PERF_CHANGE_EXEC:
    case EMBER_PERF_CHANGE_RENAME:
      if (change->kind == EMBER_PERF_CHANGE_EXEC)
        ember_address_space_clear (self->space, change->pid);
      set_comm (self, change->tid, ember_strings_add (self->scan->batch.comms, name.text, name.length));
      break;

    case EMBER_PERF_CHANGE_FORK:
    case EMBER_PERF_CHANGE_ADOPT:
      if (change->kind == EMBER_PERF_CHANGE_FORK && change->pid != change->parent_pid)
        ember_address_space_fork (self->space, change->pid, change->parent_pid);
      if (change->kind == EMBER_PERF_CHANGE_FORK || find_comm (self, change->tid) == 0)
        set_comm (self, change->tid, find_comm (self, change->parent_tid));
      break;
    }
}

static void
apply (EmberPerfReplay *self, EmberPerfRecord *record)
{
  if (record->kind == EMBER_PERF_OTHER_RECORD)
    {
      apply_change (self, &g_array_index (self->scan->changes, EmberPerfChange, record->stack));
      return;
    }

  if (record->kind == EMBER_PERF_SAMPLE)
    self->maps->pdata[record->stack] = (gpointer) ember_address_space_snapshot (self->space, record->pid);
  record->comm = get_comm (self, record->tid);
  g_array_append_vals (self->scan->batch.records, record, 1);
}

static int
compare_pending (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberPerfPending *) a)->time_ns, ((const EmberPerfPending *) b)->time_ns);
}

void
ember_perf_replay_advance (EmberPerfReplay *self, guint64 time_ns)
{
  GArray *array = self->scan->pending;
  EmberPerfPending *pending = (EmberPerfPending *) array->data;
  guint count = 0;

  g_ptr_array_set_size (self->maps, (int) self->scan->n_samples);
  ember_sort (pending, array->len, sizeof *pending, compare_pending, self->job);

  for (; count < array->len && pending[count].time_ns <= time_ns; count++)
    {
      if (count % POLL_EVERY_RECORDS == 0 && !ember_job_poll (self->job))
        break;

      self->is_disordered |= pending[count].time_ns < self->time_ns;
      self->time_ns = pending[count].time_ns;
      apply (self, &pending[count].record);
    }

  if (count > 0)
    g_array_remove_range (array, 0, count);
}

/* Those without a true time come last. */
static int
compare_records (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE ((guint64) ((const EmberPerfRecord *) a)->time_ns,
                        (guint64) ((const EmberPerfRecord *) b)->time_ns);
}

void
ember_perf_replay_finish (EmberPerfReplay *self)
{
  GArray *records = self->scan->batch.records;

  ember_perf_replay_advance (self, G_MAXUINT64);
  g_free (g_array_steal (self->scan->pending, NULL));
  if (self->is_disordered)
    ember_sort (records->data, records->len, sizeof (EmberPerfRecord), compare_records, self->job);
}

const EmberMaps *
ember_perf_replay_get_maps (const EmberPerfReplay *self, guint32 sample)
{
  return g_ptr_array_index (self->maps, sample);
}

const EmberMaps *
ember_perf_replay_get_kernel_maps (const EmberPerfReplay *self)
{
  return ember_address_space_snapshot (self->space, KERNEL_PID);
}
