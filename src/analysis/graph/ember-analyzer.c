/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-analyzer.h"

#include "ember-aggregate.h"
#include "ember-callgraph-private.h"
#include "ember-estimate.h"
#include "ember-pattern.h"
#include "ember-rewrite.h"

#define MAX_RECENT 10

/* Graphs of millions of nodes make way sooner. */
#define MAX_RECENT_BYTES ((gsize) 256 << 20)

/* Metric and CPU filter are rarely switched, and an index is rebuilt in the background. */
#define MAX_INDEXES 2

/* Both sides of a comparison, a timeline and a chart. */
#define MAX_REWRITTEN 4

typedef struct
{
  char *key;
  EmberAnalyzer *analyzer;
} Rewritten;

typedef struct
{
  guint32 metric;
  EmberCpuFilter cpu;
  EmberIdle *idle;
  EmberIndex *index; /* NULL while it is being built */
} IndexSlot;

struct _EmberAnalyzer
{
  EmberProfile *profile;

  GMutex lock;
  EmberCallgraph *whole;       /* the latest top-down graph of the whole trace, which no drag pushes out */
  GQueue recent;               /* EmberCallgraph, the last used first */
  GQueue indexes;              /* IndexSlot, likewise */
  EmberTimeIndex *time_index;  /* the last one that was asked for */
  EmberTimeIndex *chart_index; /* the latest */
  EmberQuery *chart_query;     /* what that depends on */
  GQueue rewritten;            /* Rewritten, the last used first */

  GMutex rewrite_lock; /* held while a profile is rewritten, so that two workers do not both do it */
};

static void
index_slot_free (gpointer data)
{
  IndexSlot *slot = data;

  g_clear_pointer (&slot->index, ember_index_unref);
  ember_idle_unref (slot->idle);
  g_free (slot);
}

static void
rewritten_free (gpointer data)
{
  Rewritten *self = data;

  g_free (self->key);
  ember_analyzer_unref (self->analyzer);
  g_free (self);
}

EmberAnalyzer *
ember_analyzer_new (EmberProfile *profile)
{
  EmberAnalyzer *self = g_atomic_rc_box_new0 (EmberAnalyzer);

  self->profile = ember_profile_ref (profile);
  g_mutex_init (&self->lock);
  g_mutex_init (&self->rewrite_lock);

  return self;
}

EmberAnalyzer *
ember_analyzer_ref (EmberAnalyzer *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
analyzer_clear (gpointer data)
{
  EmberAnalyzer *self = data;

  g_clear_pointer (&self->whole, ember_callgraph_unref);
  g_queue_clear_full (&self->recent, (GDestroyNotify) ember_callgraph_unref);
  g_queue_clear_full (&self->indexes, index_slot_free);
  g_clear_pointer (&self->chart_index, ember_time_index_unref);
  g_clear_pointer (&self->chart_query, ember_query_free);
  g_clear_pointer (&self->time_index, ember_time_index_unref);
  g_queue_clear_full (&self->rewritten, rewritten_free);
  g_mutex_clear (&self->rewrite_lock);
  g_mutex_clear (&self->lock);
  ember_profile_unref (self->profile);
}

void
ember_analyzer_unref (EmberAnalyzer *self)
{
  g_atomic_rc_box_release_full (self, analyzer_clear);
}

EmberProfile *
ember_analyzer_get_profile (EmberAnalyzer *self)
{
  return self->profile;
}

static gpointer
move_to_front (GQueue *queue, GList *link)
{
  g_queue_unlink (queue, link);
  g_queue_push_head_link (queue, link);
  return link->data;
}

static EmberAnalyzer *
recall_rewritten (EmberAnalyzer *self, const char *key)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (GList *link = self->rewritten.head; link != NULL; link = link->next)
    if (g_str_equal (((Rewritten *) link->data)->key, key))
      return ember_analyzer_ref (((Rewritten *) move_to_front (&self->rewritten, link))->analyzer);
  return NULL;
}

static EmberAnalyzer *
rewrite (EmberAnalyzer *self, EmberRewrite step, const char *key, const EmberQuery *query, EmberJob *job)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->rewrite_lock);
  EmberAnalyzer *analyzer = recall_rewritten (self, key);
  g_autoptr (EmberProfile) profile =
      analyzer == NULL ? ember_rewrite_run (step, self->profile, query, job) : NULL;
  Rewritten *evicted;

  if (profile == NULL)
    return analyzer;

  analyzer = ember_analyzer_new (profile);
  g_mutex_lock (&self->lock);
  g_queue_push_head (
      &self->rewritten,
      g_memdup2 (&(Rewritten){ g_strdup (key), ember_analyzer_ref (analyzer) }, sizeof (Rewritten)));
  evicted = self->rewritten.length > MAX_REWRITTEN ? g_queue_pop_tail (&self->rewritten) : NULL;
  g_mutex_unlock (&self->lock);

  g_clear_pointer (&evicted, rewritten_free);
  return analyzer;
}

/* The rules take no job, so the slow part of their work is done ahead. */
static gboolean
match_patterns (const EmberProfile *profile, GStrv patterns, EmberJob *job)
{
  g_autoptr (EmberFrameMatches) matches = ember_frame_matches_dup (profile, patterns, job);

  return patterns == NULL || matches != NULL;
}

/* The analyzer of the profile that the steps up to @last make for @query. NULL if the job fails. */
static EmberAnalyzer *
dup_rewritten (EmberAnalyzer *self, const EmberQuery *query, EmberRewrite last, EmberJob *job)
{
  EmberAnalyzer *analyzer =
      match_patterns (self->profile, query->idle_patterns, job) ? ember_analyzer_ref (self) : NULL;

  for (EmberRewrite step = 0; step <= last && analyzer != NULL; step++)
    {
      g_autofree char *key = ember_rewrite_dup_key (step, self->profile, query);
      g_autoptr (EmberAnalyzer) before = key != NULL ? analyzer : NULL;

      if (key != NULL && (analyzer = recall_rewritten (before, key)) == NULL)
        analyzer = rewrite (before, step, key, query, job);
    }

  if (analyzer != NULL
      && !(match_patterns (analyzer->profile, query->own_patterns, job)
           && match_patterns (analyzer->profile, query->library_patterns, job)))
    g_clear_pointer (&analyzer, ember_analyzer_unref);
  return analyzer;
}

static EmberAnalyzer *
dup_checked (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job, GError **error)
{
  EmberAnalyzer *analyzer;

  if (!ember_query_check (query, self->profile, error))
    return NULL;

  analyzer = dup_rewritten (self, query, EMBER_REWRITE_KEEP_TIME, job);
  if (analyzer == NULL)
    ember_job_check (job, error);
  return analyzer;
}

EmberProfile *
ember_analyzer_dup_profile (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job, GError **error)
{
  g_autoptr (EmberAnalyzer) analyzer = dup_checked (self, query, job, error);

  return analyzer != NULL ? ember_profile_ref (analyzer->profile) : NULL;
}

static EmberCallgraph *
dup_cached (EmberAnalyzer *self, const EmberQuery *query)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->whole != NULL && ember_query_equal (self->whole->query, query))
    return ember_callgraph_ref (self->whole);

  for (GList *link = self->recent.head; link != NULL; link = link->next)
    if (ember_query_equal (((EmberCallgraph *) link->data)->query, query))
      return ember_callgraph_ref (move_to_front (&self->recent, link));

  return NULL;
}

static gsize
get_recent_size (EmberAnalyzer *self)
{
  gsize size = 0;

  for (GList *link = self->recent.head; link != NULL; link = link->next)
    size += ember_callgraph_get_size (link->data);

  return size;
}

static EmberCallgraph *
remember (EmberAnalyzer *self, EmberCallgraph *graph)
{
  /* Declared before the locker, so that they are freed after it. */
  g_autoptr (GPtrArray) evicted = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_callgraph_unref);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (graph == NULL)
    return NULL;

  if (ember_range_is_all (graph->query->range) && graph->top_down == NULL
      && graph->query->by != EMBER_BY_FRAME)
    {
      if (self->whole != NULL)
        g_queue_push_head (&self->recent, self->whole);
      self->whole = ember_callgraph_ref (graph);
    }
  else
    g_queue_push_head (&self->recent, ember_callgraph_ref (graph));

  while (self->recent.length > MAX_RECENT
         || (self->recent.length > 1 && get_recent_size (self) > MAX_RECENT_BYTES))
    g_ptr_array_add (evicted, g_queue_pop_tail (&self->recent));

  return graph;
}

/* The lock must be held. */
static IndexSlot *
find_index (EmberAnalyzer *self, const EmberQuery *query, const EmberIdle *idle)
{
  guint32 metric = ember_query_find_metric (query, self->profile);

  for (GList *link = self->indexes.head; link != NULL; link = link->next)
    {
      const IndexSlot *slot = link->data;

      if (slot->metric == metric && slot->cpu == query->cpu && slot->idle == idle)
        return move_to_front (&self->indexes, link);
    }

  return NULL;
}

static EmberIndex *
dup_index (EmberAnalyzer *self, const EmberQuery *query)
{
  g_autoptr (EmberIdle) idle = ember_idle_dup (self->profile, query);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  IndexSlot *slot = find_index (self, query, idle);

  return slot != NULL && slot->index != NULL ? ember_index_ref (slot->index) : NULL;
}

static EmberCallgraph *
run_top_down (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job)
{
  g_autoptr (EmberQuery) top_down = ember_query_copy (query);
  g_autoptr (EmberIndex) index = dup_index (self, query);
  EmberCallgraph *graph;

  top_down->bottom_up = FALSE;
  graph = dup_cached (self, top_down);
  if (graph == NULL && !ember_profile_has (self->profile, EMBER_FEATURE_STACKS))
    return remember (self, ember_estimate_graph (self->profile, top_down, job));

  return graph != NULL ? graph : remember (self, ember_aggregate (self->profile, top_down, index, job));
}

static EmberCallgraph *
run_bottom_up (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job)
{
  EmberCallgraph *graph = dup_cached (self, query);
  g_autoptr (EmberCallgraph) top_down = graph == NULL ? run_top_down (self, query, job) : NULL;

  return top_down != NULL ? remember (self, ember_callgraph_invert (top_down, job)) : graph;
}

EmberCallgraph *
ember_analyzer_run (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job, GError **error)
{
  g_autoptr (EmberAnalyzer) analyzer = dup_checked (self, query, job, error);
  EmberCallgraph *graph;

  if (analyzer == NULL)
    return NULL;

  graph = query->bottom_up ? run_bottom_up (analyzer, query, job) : run_top_down (analyzer, query, job);
  if (graph == NULL)
    ember_job_check (job, error);

  return graph;
}

/* The lock must be held. */
static gsize
get_index_size (EmberAnalyzer *self)
{
  gsize size = 0;

  for (GList *link = self->indexes.head; link != NULL; link = link->next)
    if (((IndexSlot *) link->data)->index != NULL)
      size += ember_index_get_size (((IndexSlot *) link->data)->index);

  return size;
}

/* Drops the least used of the finished indexes, until together they are few and no larger than the rows. */
static void
evict_indexes (EmberAnalyzer *self)
{
  for (GList *link = self->indexes.tail; link != self->indexes.head;)
    {
      GList *candidate = link;

      link = link->prev;
      if (((IndexSlot *) candidate->data)->index != NULL
          && (self->indexes.length > MAX_INDEXES
              || get_index_size (self) > self->profile->n_rows * sizeof (EmberRow)))
        {
          index_slot_free (candidate->data);
          g_queue_delete_link (&self->indexes, candidate);
        }
    }
}

/* A slot for the caller to fill, or NULL if there is one already. */
static IndexSlot *
claim_index (EmberAnalyzer *self, const EmberQuery *query)
{
  g_autoptr (EmberIdle) idle = ember_idle_dup (self->profile, query);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  IndexSlot slot = { ember_query_find_metric (query, self->profile), query->cpu };

  if (slot.metric == EMBER_NONE || find_index (self, query, idle) != NULL)
    return NULL;

  slot.idle = ember_idle_ref (idle);
  g_queue_push_head (&self->indexes, g_memdup2 (&slot, sizeof slot));
  return self->indexes.head->data;
}

static void
build_index (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job)
{
  IndexSlot *slot = claim_index (self, query);
  EmberIndex *index;

  if (slot == NULL)
    return;

  index = ember_index_new (self->profile, slot->metric, slot->cpu, slot->idle, NULL, job);

  g_mutex_lock (&self->lock);
  slot->index = index;
  if (index == NULL)
    {
      g_queue_remove (&self->indexes, slot);
      index_slot_free (slot);
    }
  evict_indexes (self);
  g_mutex_unlock (&self->lock);
}

void
ember_analyzer_build_index (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job)
{
  g_autoptr (EmberAnalyzer) analyzer = dup_rewritten (self, query, EMBER_REWRITE_KEEP_TIME, job);

  if (analyzer != NULL)
    build_index (analyzer, query, job);
}

gsize
ember_analyzer_get_index_size (EmberAnalyzer *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return get_index_size (self);
}

static EmberTimeIndex *
recall_time_index (EmberAnalyzer *self, const EmberIdle *idle)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->time_index != NULL && ember_time_index_get_idle (self->time_index) == idle
             ? ember_time_index_ref (self->time_index)
             : NULL;
}

static EmberTimeIndex *
dup_time_index (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job)
{
  g_autoptr (EmberIdle) idle = ember_time_index_dup_idle (self->profile, query);
  EmberTimeIndex *time_index = recall_time_index (self, idle);

  if (time_index != NULL)
    return time_index;

  time_index = ember_time_index_new (self->profile, idle, job);
  if (time_index == NULL)
    return NULL;

  g_mutex_lock (&self->lock);
  g_clear_pointer (&self->time_index, ember_time_index_unref);
  self->time_index = ember_time_index_ref (time_index);
  g_mutex_unlock (&self->lock);

  return time_index;
}

EmberTimeIndex *
ember_analyzer_dup_time_index (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job)
{
  g_autoptr (EmberAnalyzer) analyzer = dup_rewritten (self,
                                                      &(EmberQuery){ .metric = query->metric,
                                                                     .graft = query->graft,
                                                                     .split_by = query->split_by,
                                                                     .idle_patterns = query->idle_patterns },
                                                      EMBER_REWRITE_SHOW_SAMPLES, job);

  return analyzer != NULL ? dup_time_index (analyzer, query, job) : NULL;
}

static EmberTimeIndex *
recall_chart_index (EmberAnalyzer *self, const EmberQuery *chart_query)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->chart_index != NULL && ember_query_equal (self->chart_query, chart_query)
             ? ember_time_index_ref (self->chart_index)
             : NULL;
}

static EmberTimeIndex *
dup_chart_index (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job)
{
  g_autoptr (EmberQuery) chart_query = ember_time_index_dup_chart_query (query);
  g_autoptr (EmberTimeIndex) recorded = dup_time_index (self, query, job);
  EmberTimeIndex *chart_index = recall_chart_index (self, chart_query);

  if (chart_index != NULL || recorded == NULL)
    return chart_index;

  chart_index = ember_time_index_new_for_chart (recorded, query, job);
  if (chart_index == NULL)
    return NULL;

  g_mutex_lock (&self->lock);
  g_clear_pointer (&self->chart_index, ember_time_index_unref);
  g_clear_pointer (&self->chart_query, ember_query_free);
  self->chart_index = ember_time_index_ref (chart_index);
  self->chart_query = g_steal_pointer (&chart_query);
  g_mutex_unlock (&self->lock);

  return chart_index;
}

/* A chart shows each thread in its own lane, so it does not borrow frames. */
EmberTimeIndex *
ember_analyzer_dup_chart_index (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job)
{
  EmberQuery unfollowed = *query;
  g_autoptr (EmberAnalyzer) analyzer = NULL;

  unfollowed.follow_waits = FALSE;
  analyzer = dup_rewritten (self, &unfollowed, EMBER_REWRITE_SHOW_SAMPLES, job);
  return analyzer != NULL ? dup_chart_index (analyzer, &unfollowed, job) : NULL;
}
