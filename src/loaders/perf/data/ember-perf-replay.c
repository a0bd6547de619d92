/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-replay.h"

#include "ember-words.h"

#define POLL_EVERY_RECORDS 4096

typedef struct
{
  EmberPerfScan *scan;
  EmberPerfModules *modules;
  EmberAddressSpace *space;
  GHashTable *comms; /* ids among the batch's, by thread */
} Replay;

static gsize
find_run_end (const EmberPerfTurn *turns, gsize start, gsize count)
{
  gsize end = MIN (start + 1, count);

  while (end < count && turns[end].time_ns >= turns[end - 1].time_ns)
    end++;

  return end;
}

/* Returns how many runs it has made. */
static gsize
merge_pairs_of_runs (const EmberPerfTurn *from, EmberPerfTurn *to, gsize count)
{
  gsize n_runs = 0;

  for (gsize start = 0, end; start < count; start = end, n_runs++)
    {
      gsize middle = find_run_end (from, start, count);
      gsize left = start;
      gsize right = middle;

      end = find_run_end (from, middle, count);
      for (gsize i = start; i < end; i++)
        to[i] = right == end || (left < middle && from[left].time_ns <= from[right].time_ns) ? from[left++]
                                                                                             : from[right++];
    }

  return n_runs;
}

/* Each CPU's buffer is written in turn, so the file is made of long sorted runs. Ties keep their order. */
static void
sort_turns (GArray *array, EmberJob *job)
{
  g_autofree EmberPerfTurn *spare = g_new0 (EmberPerfTurn, array->len);
  EmberPerfTurn *turns = (EmberPerfTurn *) array->data;

  do
    merge_pairs_of_runs (turns, spare, array->len);
  while (merge_pairs_of_runs (spare, turns, array->len) > 1 && ember_job_poll (job));
}

/* In place: each cycle of the permutation is followed once. */
static void
put_in_order (EmberPerfRecord *records, EmberPerfTurn *turns, guint32 count)
{
  for (guint32 first = 0; first < count; first++)
    {
      EmberPerfRecord displaced = records[first];
      guint32 to = first;

      for (guint32 from; (from = turns[to].record) != first; to = from)
        {
          records[to] = records[from];
          turns[to].record = to;
        }

      records[to] = displaced;
      turns[to].record = to;
    }
}

static void
set_comm (Replay *self, gint32 tid, EmberStringId comm)
{
  g_hash_table_insert (self->comms, GINT_TO_POINTER (tid), GUINT_TO_POINTER (comm));
}

static EmberStringId
find_comm (Replay *self, gint32 tid)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->comms, GINT_TO_POINTER (tid)));
}

/* The stand-ins are those of perf. */
static EmberStringId
get_comm (Replay *self, gint32 tid)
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
apply_change (Replay *self, const EmberPerfChange *change)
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
      ember_address_space_map (self->space, EMBER_PERF_KERNEL_PID, &map);
      break;

    case EMBER_PERF_CHANGE_KERNEL_FUNCTION:
      ember_perf_modules_add_kernel_function (self->modules, name.text, &map);
      ember_address_space_map (self->space, EMBER_PERF_KERNEL_PID, &map);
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

void
ember_perf_replay (EmberPerfScan *scan, EmberPerfModules *modules, EmberAddressSpace *space,
                   const EmberMaps **maps, EmberJob *job)
{
  g_autoptr (GHashTable) comms = g_hash_table_new (NULL, NULL);
  EmberPerfRecord *records = (EmberPerfRecord *) scan->batch.records->data;
  Replay self = { scan, modules, space, comms };
  guint n_kept = 0;

  sort_turns (scan->turns, job);
  put_in_order (records, (EmberPerfTurn *) scan->turns->data, scan->turns->len);

  for (guint i = 0; i < scan->turns->len && (i % POLL_EVERY_RECORDS != 0 || ember_job_poll (job)); i++)
    {
      EmberPerfRecord *record = &records[i];

      if (record->kind == EMBER_PERF_OTHER_RECORD)
        {
          apply_change (&self, &g_array_index (scan->changes, EmberPerfChange, record->stack));
          continue;
        }

      if (record->kind == EMBER_PERF_SAMPLE)
        maps[record->stack] = ember_address_space_snapshot (space, record->pid);
      record->comm = get_comm (&self, record->tid);
      records[n_kept++] = *record;
    }

  g_array_set_size (scan->batch.records, n_kept);
}
