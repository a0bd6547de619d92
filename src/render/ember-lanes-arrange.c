/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Decides which lanes there are, and in which order. */

#include "ember-lanes-private.h"

#include "ember-marker-index.h"
#include "ember-numbers.h"
#include "ember-search.h"

/* A thread is idle if it runs for less than this share of the busiest one's time, and is off the CPU for
 * less than that share of the recording. */
#define MAX_IDLE_RUNNING_SHARE 0.01
#define MAX_IDLE_WAITING_SHARE 0.1

/* Fewer threads, or fewer idle ones, are all shown. */
#define MIN_THREADS_TO_FOLD 7
#define MIN_IDLE_TO_FOLD 3

/* More marker tracks or counters of one owner are folded. */
#define MAX_UNGROUPED 3

#define COUNTER_ROWS_IN_CHART 2

typedef enum
{
  PLACE_NONE,
  PLACE_PINNED,
  PLACE_PROCESS,
  PLACE_IDLE,
} Place;

/* The marker tracks and the counters of one thread or process, or those of nobody. */
typedef struct
{
  GArray *items[2]; /* guint32: by whether they are counters; or NULL */
} OwnedItems;

typedef struct
{
  EmberOwner owner;
  OwnedItems owned;
  GArray *threads; /* guint32 */
  gint64 running_ns;
  guint number; /* in the order in which the profile has them */
} Process;

typedef struct
{
  EmberLanes *list;
  const EmberProfile *profile;
  GArray *lanes;
  EmberSearch *search;
  guint8 *places;         /* Place, by thread */
  OwnedItems *of_threads; /* by thread */
  OwnedItems of_nobody;
  GPtrArray *processes;
  GHashTable *process_by_id;
  guint32 n_listed_threads;
} Arranger;

static void
owned_items_clear (OwnedItems *self)
{
  g_clear_pointer (&self->items[FALSE], g_array_unref);
  g_clear_pointer (&self->items[TRUE], g_array_unref);
}

static gboolean
has_items (const OwnedItems *self)
{
  return self->items[FALSE] != NULL || self->items[TRUE] != NULL;
}

static void
process_free (gpointer data)
{
  Process *self = data;

  owned_items_clear (&self->owned);
  g_array_unref (self->threads);
  g_free (self);
}

static Process *
ensure_process (Arranger *self, const char *id, const char *name)
{
  Process *process = g_hash_table_lookup (self->process_by_id, id);

  if (process == NULL)
    {
      process = g_new0 (Process, 1);
      process->owner = (EmberOwner){ EMBER_NONE, id, name };
      process->threads = g_array_new (FALSE, FALSE, sizeof (guint32));
      process->number = self->processes->len;
      g_hash_table_insert (self->process_by_id, (gpointer) id, process);
      g_ptr_array_add (self->processes, process);
    }
  return process;
}

static void
assign (Arranger *self, const EmberOwner *owner, gboolean is_counter, guint32 item)
{
  OwnedItems *owned = &self->of_nobody;

  if (owner->thread != EMBER_NONE)
    owned = &self->of_threads[owner->thread];
  else if (*owner->process_id != '\0')
    owned = &ensure_process (self, owner->process_id, owner->process_name)->owned;

  if (owned->items[is_counter] == NULL)
    owned->items[is_counter] = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_array_append_val (owned->items[is_counter], item);
}

static gint64
get_running (const Arranger *self, guint32 thread)
{
  const EmberWeight *total = ember_time_index_get_total (self->list->time_index, thread);

  return ember_weight_get_sum (total) - ember_weight_get_off_cpu (total);
}

static gboolean
is_listed (const Arranger *self, guint32 thread)
{
  const EmberLanes *list = self->list;

  if (list->chosen != NULL && !list->chosen[thread])
    return FALSE;
  return !list->has_calls || ember_time_index_get_max_depth (list->time_index, thread) > 0
         || has_items (&self->of_threads[thread]) || ember_profile_has (self->profile, EMBER_FEATURE_WAKEUPS);
}

static void
place_threads (Arranger *self)
{
  const EmberProfile *profile = self->profile;
  g_autofree guint8 *pinned =
      ember_query_choose_threads (&(EmberQuery){ .threads = self->list->pinned }, profile);
  double max_waiting_ns = MAX_IDLE_WAITING_SHARE * (double) (profile->end_ns - profile->start_ns);
  gint64 busiest_ns = 0;
  guint32 n_listed = 0;
  guint32 n_idle = 0;

  for (guint32 i = 0; i < profile->n_threads; i++)
    if (is_listed (self, i))
      {
        self->places[i] = self->list->pinned != NULL && pinned[i] ? PLACE_PINNED : PLACE_PROCESS;
        busiest_ns = MAX (busiest_ns, get_running (self, i));
        n_listed++;
      }

  for (guint32 i = 0; i < profile->n_threads && n_listed >= MIN_THREADS_TO_FOLD; i++)
    if (self->places[i] == PLACE_PROCESS
        && (double) get_running (self, i) < MAX_IDLE_RUNNING_SHARE * (double) busiest_ns
        && (double) ember_weight_get_off_cpu (ember_time_index_get_total (self->list->time_index, i))
               < max_waiting_ns)
      {
        self->places[i] = PLACE_IDLE;
        n_idle++;
      }

  for (guint32 i = 0; i < profile->n_threads && n_idle < MIN_IDLE_TO_FOLD; i++)
    if (self->places[i] == PLACE_IDLE)
      self->places[i] = PLACE_PROCESS;
}

static void
find_ambiguous_threads (const Arranger *self)
{
  g_autoptr (GHashTable) first_by_name = g_hash_table_new (ember_label_hash, ember_label_equal);
  g_autofree EmberLabel *names = g_new (EmberLabel, self->profile->n_threads + 1);

  for (guint32 i = 0; i < self->profile->n_threads; i++)
    {
      const EmberLabel *first;

      names[i] = (EmberLabel){ self->profile->threads[i].name, self->profile->threads[i].id };
      first = g_hash_table_lookup (first_by_name, &names[i]);
      if (first != NULL)
        self->list->is_ambiguous[i] = self->list->is_ambiguous[first - names] = TRUE;
      else
        g_hash_table_add (first_by_name, &names[i]);
    }
}

static gboolean
is_found (const Arranger *self, const EmberLane *lane)
{
  g_autofree char *title = self->search != NULL ? ember_lane_dup_title (lane, self->list) : NULL;
  g_autofree char *id = self->search != NULL ? ember_lane_dup_id (lane, self->list) : NULL;

  return self->search == NULL || ember_search_test (self->search, title, NULL)
         || ember_search_test (self->search, id, NULL);
}

static gboolean
is_group (const EmberLane *lane)
{
  return lane->kind > EMBER_LANE_ALL_THREADS;
}

/* @number tells the lane from the others of its kind. A search unfolds the groups. Returns its index. */
static guint
append (Arranger *self, EmberLane lane, guint32 number)
{
  gpointer choice;

  lane.key = (guint64) lane.kind << 32 | number;
  lane.can_fold = lane.depth > 0 || (is_group (&lane) && self->search == NULL);
  if (g_hash_table_lookup_extended (self->list->folds, &lane.key, NULL, &choice))
    lane.is_folded = GPOINTER_TO_INT (choice);
  lane.is_folded &= lane.can_fold;

  g_array_append_val (self->lanes, lane);
  return self->lanes->len - 1;
}

static const EmberLane *
get_lane (const Arranger *self, guint index)
{
  return &g_array_index (self->lanes, EmberLane, index);
}

/* Takes back the heading of a group in which the search has found nothing. */
static void
end_group (Arranger *self, guint index)
{
  if (index + 1 == self->lanes->len && !get_lane (self, index)->is_folded)
    g_array_set_size (self->lanes, index);
}

static EmberLane
make_item_lane (const Arranger *self, gboolean is_counter, guint32 item, guint indent)
{
  const EmberEvents *events = &self->profile->events;
  gboolean has_calls = self->list->has_calls;
  EmberLane lane = { is_counter ? EMBER_LANE_COUNTER : EMBER_LANE_MARKERS, .item = item, .indent = indent };

  lane.owner = is_counter ? &events->counters[item].owner : &events->marker_tracks[item].owner;
  lane.thread = lane.owner->thread;

  /* Beside a timeline's names, the heading's row is drawn in too. */
  if (is_counter)
    lane.depth = has_calls ? COUNTER_ROWS_IN_CHART - 1 : 0;
  else
    lane.depth = ember_marker_index_count_rows (ember_marker_index_get (self->profile), item) - !has_calls;
  lane.is_folded = !has_calls && !is_counter;
  return lane;
}

/* With @is_wanted they are listed whatever the search, which has found their owner. */
static void
append_items (Arranger *self, const OwnedItems *owned, gboolean is_counter, guint indent, gboolean is_wanted)
{
  const GArray *items = owned->items[is_counter];
  guint group = EMBER_NONE;

  if (items == NULL)
    return;

  if (items->len > MAX_UNGROUPED)
    {
      guint32 first = g_array_index (items, guint32, 0);
      EmberLane lane = make_item_lane (self, is_counter, first, indent++);

      group =
          append (self,
                  (EmberLane){ is_counter ? EMBER_LANE_COUNTERS_GROUP : EMBER_LANE_MARKERS_GROUP, lane.thread,
                               items->len, lane.owner, .indent = lane.indent, .is_folded = TRUE },
                  first);
      if (get_lane (self, group)->is_folded)
        return;
    }

  for (guint i = 0; i < items->len; i++)
    {
      EmberLane lane = make_item_lane (self, is_counter, g_array_index (items, guint32, i), indent);

      if (is_wanted || is_found (self, &lane))
        append (self, lane, lane.item);
    }
  if (group != EMBER_NONE)
    end_group (self, group);
}

/* @thread points into the list's threads. */
static void
append_thread (Arranger *self, const guint32 *thread, guint indent, gboolean is_wanted)
{
  EmberLanes *list = self->list;
  EmberLane lane = { EMBER_LANE_THREAD,
                     *thread,
                     .threads = thread,
                     .n_threads = 1,
                     .indent = indent,
                     .depth =
                         list->has_calls ? ember_time_index_get_max_depth (list->time_index, *thread) : 0,
                     .is_pinned = self->places[*thread] == PLACE_PINNED };
  guint index = append (self, lane, *thread);

  /* An idle thread is not listed under its process, but a search for that finds it too. */
  is_wanted |= lane.is_pinned || is_found (self, &lane)
               || (self->places[*thread] == PLACE_IDLE
                   && ember_search_test (self->search, self->profile->threads[*thread].process_name, NULL));
  append_items (self, &self->of_threads[*thread], FALSE, indent + 1, is_wanted);
  append_items (self, &self->of_threads[*thread], TRUE, indent + 1, is_wanted);

  if (is_wanted || index + 1 < self->lanes->len)
    list->lane_of_thread[*thread] = index;
  else
    g_array_set_size (self->lanes, index);
}

/* Copies @threads to the list, for a lane that sums them up. */
static EmberLane
make_sum_lane (Arranger *self, EmberLaneKind kind, const GArray *threads)
{
  guint32 *first = self->list->threads + self->n_listed_threads;

  for (guint i = 0; i < threads->len; i++)
    first[i] = g_array_index (threads, guint32, i);
  self->n_listed_threads += threads->len;
  return (EmberLane){ kind, EMBER_NONE, .threads = first, .n_threads = threads->len };
}

/* @lane is listed at @group, or not at all if that is EMBER_NONE. */
static void
append_members (Arranger *self, const EmberLane *lane, guint group, gboolean is_wanted)
{
  gboolean is_folded = group != EMBER_NONE && get_lane (self, group)->is_folded;

  for (guint32 i = 0; i < lane->n_threads; i++)
    if (is_folded)
      self->list->lane_of_thread[lane->threads[i]] = group;
    else
      append_thread (self, &lane->threads[i], group != EMBER_NONE, is_wanted);
}

static void
append_process (Arranger *self, const Process *process, gboolean has_heading)
{
  EmberLane lane = make_sum_lane (self, EMBER_LANE_PROCESS, process->threads);
  guint group = EMBER_NONE;
  gboolean is_wanted, is_open;

  self->list->processes[process->number] = process->owner;
  lane.owner = &self->list->processes[process->number];
  lane.is_folded = lane.n_threads == 0 && self->n_listed_threads > 0;
  if (has_heading)
    group = append (self, lane, process->number);

  is_wanted = has_heading && is_found (self, &lane);
  is_open = !has_heading || !get_lane (self, group)->is_folded;
  if (is_open)
    append_items (self, &process->owned, FALSE, has_heading, is_wanted);
  append_members (self, &lane, group, is_wanted);
  if (is_open)
    append_items (self, &process->owned, TRUE, has_heading, is_wanted);
  if (has_heading)
    end_group (self, group);
}

static int
compare_processes (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE ((*(Process *const *) b)->running_ns, (*(Process *const *) a)->running_ns);
}

static void
append_processes (Arranger *self)
{
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();

  /* Where some threads are chosen, the other processes are of no interest. */
  for (guint i = 0; i < self->processes->len; i++)
    {
      Process *process = self->processes->pdata[i];

      if (process->threads->len > 0 || (has_items (&process->owned) && self->list->chosen == NULL))
        g_ptr_array_add (shown, process);
    }

  g_ptr_array_sort (shown, compare_processes);
  for (guint i = 0; i < shown->len; i++)
    append_process (self, shown->pdata[i], shown->len > 1);
}

static void
append_all (Arranger *self)
{
  const EmberProfile *profile = self->profile;
  const guint32 *busiest = ember_time_index_get_busiest (self->list->time_index);
  g_autoptr (GArray) pinned = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) idle = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint all = EMBER_NONE;
  EmberLane lane;

  for (const guint32 *thread = busiest; thread < busiest + profile->n_threads; thread++)
    if (self->places[*thread] == PLACE_PROCESS)
      {
        Process *process = g_hash_table_lookup (self->process_by_id, profile->threads[*thread].process_id);

        g_array_append_val (process->threads, *thread);
        process->running_ns += get_running (self, *thread);
      }
    else if (self->places[*thread] != PLACE_NONE)
      g_array_append_val (self->places[*thread] == PLACE_PINNED ? pinned : idle, *thread);

  if (!self->list->has_calls && profile->n_threads > 1 && self->search == NULL)
    all = append (self, (EmberLane){ EMBER_LANE_ALL_THREADS, EMBER_NONE, .threads = self->list->threads }, 0);

  lane = make_sum_lane (self, EMBER_LANE_THREAD, pinned);
  append_members (self, &lane, EMBER_NONE, TRUE);
  append_items (self, &self->of_nobody, FALSE, 0, FALSE);
  append_processes (self);
  append_items (self, &self->of_nobody, TRUE, 0, FALSE);

  lane = make_sum_lane (self, EMBER_LANE_IDLE_THREADS, idle);
  lane.is_folded = TRUE;
  if (idle->len > 0)
    {
      guint group = append (self, lane, 0);

      append_members (self, &lane, group, FALSE);
      end_group (self, group);
    }

  if (all != EMBER_NONE)
    g_array_index (self->lanes, EmberLane, all).n_threads = self->n_listed_threads;
}

void
ember_lanes_arrange (EmberLanes *list)
{
  const EmberProfile *profile = ember_lanes_get_profile (list);
  const EmberEvents *events = &profile->events;
  g_autoptr (EmberSearch) search =
      list->search != NULL ? ember_search_new (list->search, EMBER_SEARCH_TEXT, NULL) : NULL;
  g_autofree guint8 *places = g_new0 (guint8, profile->n_threads + 1);
  g_autofree OwnedItems *of_threads = g_new0 (OwnedItems, profile->n_threads + 1);
  g_autoptr (GPtrArray) processes = g_ptr_array_new_with_free_func (process_free);
  g_autoptr (GHashTable) process_by_id = g_hash_table_new (g_str_hash, g_str_equal);
  Arranger self = { list,
                    profile,
                    g_array_sized_new (FALSE, FALSE, sizeof (EmberLane), 1),
                    search,
                    places,
                    of_threads,
                    .processes = processes,
                    .process_by_id = process_by_id };

  for (guint32 i = 0; i < profile->n_threads; i++)
    ensure_process (&self, profile->threads[i].process_id, profile->threads[i].process_name);
  for (guint32 i = 0; i < events->n_marker_tracks; i++)
    assign (&self, &events->marker_tracks[i].owner, FALSE, i);
  for (guint32 i = 0; i < events->n_counters; i++)
    assign (&self, &events->counters[i].owner, TRUE, i);

  list->threads = g_new (guint32, profile->n_threads + 1);
  list->lane_of_thread =
      memset (g_new (guint32, profile->n_threads + 1), 0xff, profile->n_threads * sizeof (guint32));
  list->is_ambiguous = g_new0 (guint8, profile->n_threads + 1);
  list->processes = g_new0 (EmberOwner, processes->len + 1);

  find_ambiguous_threads (&self);
  place_threads (&self);
  append_all (&self);

  list->n_lanes = self.lanes->len;
  list->lanes = (gpointer) g_array_free (self.lanes, FALSE);
  for (guint32 i = 0; i < profile->n_threads; i++)
    owned_items_clear (&of_threads[i]);
  owned_items_clear (&self.of_nobody);
}
