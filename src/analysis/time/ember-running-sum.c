/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-running-sum.h"

#include <math.h>

#include "ember-bisect.h"
#include "ember-numbers.h"
#include "ember-time-index-private.h"

/* Of one sum; all that are kept have at most twice as many. */
#define MAX_EDGES (1 << 22)
#define MAX_SUMS 64
#define ROWS_PER_POLL 16384

/* Where a thread starts or stops to run. Once they are sorted, the two other fields change their meaning. */
typedef struct
{
  gint64 time_ns;
  union
  {
    double change; /* in the share of its time that the thread runs */
    double sum_ns; /* of all threads up to here */
  };
  guint32 thread; /* that one; then any that runs from here on, or EMBER_NONE */
} Edge;

typedef struct
{
  GBytes *threads;
  GArray *edges; /* empty if there are too many */
} Sum;

struct _EmberRunningSums
{
  GMutex lock;
  GQueue sums; /* Sum, the newest first */
  gsize n_edges;
};

static void
sum_free (gpointer data)
{
  Sum *self = data;

  g_bytes_unref (self->threads);
  g_array_unref (self->edges);
  g_free (self);
}

EmberRunningSums *
ember_running_sums_new (void)
{
  EmberRunningSums *self = g_new0 (EmberRunningSums, 1);

  g_mutex_init (&self->lock);
  return self;
}

void
ember_running_sums_free (EmberRunningSums *self)
{
  g_queue_clear_full (&self->sums, sum_free);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static void
add_track (GArray *edges, const EmberTrackTimeIndex *track_index, EmberJob *job)
{
  const EmberTrack *track = track_index->track;
  const EmberEpoch *epoch = track->epochs;

  for (gsize row = 0;
       row < track->n_rows && edges->len <= MAX_EDGES && (row % ROWS_PER_POLL != 0 || ember_job_poll (job));
       row++)
    {
      gint64 start_ns = ember_track_step_time (track, &epoch, row);
      gint64 end_ns = ember_track_time_index_get_end (track_index, row);
      EmberWeight weight = ember_track_time_index_weigh_row (track_index, row, end_ns - start_ns);
      gint64 running_ns = ember_weight_get_sum (&weight) - ember_weight_get_off_cpu (&weight);
      Edge *last = edges->len > 0 ? &g_array_index (edges, Edge, edges->len - 1) : NULL;
      double share;

      if (running_ns <= 0)
        continue;

      share = (double) running_ns / (double) (end_ns - start_ns);
      if (last != NULL && last->thread == track->thread && last->time_ns == start_ns
          && last->change == -share)
        last->time_ns = end_ns;
      else
        g_array_append_vals (
            edges, (Edge[]){ { start_ns, { share }, track->thread }, { end_ns, { -share }, track->thread } },
            2);
    }
}

static int
compare_edges (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const Edge *) a)->time_ns, ((const Edge *) b)->time_ns);
}

static void
integrate (GArray *edges, guint32 n_threads)
{
  g_autofree guint8 *n_open = g_new0 (guint8, n_threads);
  g_autofree guint32 *started = g_new (guint32, edges->len / 2 + 1); /* the last of these is running */
  gsize n_started = 0;
  double rate = 0;

  g_array_sort (edges, compare_edges);
  for (guint i = 0; i < edges->len; i++)
    {
      Edge *edge = &g_array_index (edges, Edge, i);
      double sum_ns = i > 0 ? edge[-1].sum_ns + rate * (double) (edge->time_ns - edge[-1].time_ns) : 0;

      n_open[edge->thread] += edge->change > 0 ? 1 : -1;
      if (edge->change > 0)
        started[n_started++] = edge->thread;
      while (n_started > 0 && n_open[started[n_started - 1]] == 0)
        n_started--;

      /* Rounding must leave nothing where no thread runs. */
      rate = n_started > 0 ? rate + edge->change : 0;
      edge->sum_ns = sum_ns;
      edge->thread = n_started > 0 ? started[n_started - 1] : EMBER_NONE;
    }
}

static GArray *
make_edges (const EmberTimeIndex *time_index, const EmberRunningRequest *request, EmberJob *job)
{
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (Edge));

  for (guint32 i = 0; i < request->n_threads; i++)
    {
      const EmberThreadTimeIndex *thread_index = &time_index->by_thread[request->threads[i]];

      for (guint k = 0; k < thread_index->n_tracks; k++)
        add_track (edges, &thread_index->tracks[k], job);
    }

  if (!ember_job_poll (job))
    return NULL;
  if (edges->len > MAX_EDGES)
    return g_array_new (FALSE, FALSE, sizeof (Edge));

  integrate (edges, time_index->profile->n_threads);
  return g_steal_pointer (&edges);
}

static GArray *
recall (EmberRunningSums *self, GBytes *threads)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (const GList *link = self->sums.head; link != NULL; link = link->next)
    if (g_bytes_equal (((Sum *) link->data)->threads, threads))
      return g_array_ref (((Sum *) link->data)->edges);
  return NULL;
}

static void
remember (EmberRunningSums *self, GBytes *threads, GArray *edges)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_queue_push_head (&self->sums,
                     g_memdup2 (&(Sum){ g_bytes_ref (threads), g_array_ref (edges) }, sizeof (Sum)));
  self->n_edges += edges->len;

  while (self->n_edges > (gsize) 2 * MAX_EDGES || self->sums.length > MAX_SUMS)
    {
      Sum *oldest = g_queue_pop_tail (&self->sums);

      self->n_edges -= oldest->edges->len;
      sum_free (oldest);
    }
}

/* The first edge after @time_ns, from @low on. */
static guint
find_next (const GArray *edges, guint low, gint64 time_ns)
{
  return low
         + EMBER_FIND_FIRST_NOT (i, edges->len - low,
                                 g_array_index (edges, Edge, low + i).time_ns <= time_ns);
}

/* @next is the first edge after @time_ns. */
static double
sum_until (const GArray *edges, guint next, gint64 time_ns)
{
  const Edge *edge = &g_array_index (edges, Edge, next - (next > 0));

  if (next == 0 || next == edges->len)
    return edge->sum_ns;
  return edge->sum_ns
         + (edge[1].sum_ns - edge->sum_ns) * (double) (time_ns - edge->time_ns)
               / (double) (edge[1].time_ns - edge->time_ns);
}

static void
read_edges (const GArray *edges, const EmberRuler *ruler, const EmberRunningRequest *request)
{
  guint next = find_next (edges, 0, ruler->start_ns);
  double before_ns = sum_until (edges, next, ruler->start_ns);

  for (guint bin = 0; bin < request->n_bins; bin++)
    {
      gint64 end_ns = ember_ruler_get_edge (ruler, bin + 1);
      guint32 leader = next > 0 ? g_array_index (edges, Edge, next - 1).thread : EMBER_NONE;
      double after_ns;

      if (leader == EMBER_NONE && next < edges->len && g_array_index (edges, Edge, next).time_ns < end_ns)
        leader = g_array_index (edges, Edge, next).thread;

      next = find_next (edges, next, end_ns);
      after_ns = sum_until (edges, next, end_ns);
      request->running_ns[bin] = leader != EMBER_NONE ? (gint64) CLAMP (round (after_ns - before_ns), 1,
                                                                        (double) EMBER_MAX_MAGNITUDE)
                                                      : 0;
      request->leaders[bin] = leader;
      before_ns = after_ns;
    }
}

gboolean
ember_running_sums_read (EmberRunningSums *self, const EmberTimeIndex *time_index,
                         const EmberRunningRequest *request, EmberJob *job)
{
  EmberRuler ruler = ember_time_index_make_ruler (time_index, request->range, request->n_bins);
  g_autoptr (GBytes) threads = g_bytes_new (request->threads, request->n_threads * sizeof (guint32));
  g_autoptr (GArray) edges = recall (self, threads);

  if (edges == NULL && (edges = make_edges (time_index, request, job)) != NULL)
    remember (self, threads, edges);
  if (edges == NULL || edges->len == 0)
    return FALSE;

  read_edges (edges, &ruler, request);
  return TRUE;
}
