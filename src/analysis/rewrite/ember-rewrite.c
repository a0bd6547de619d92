/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-rewrite-private.h"

#include "ember-idle-counts.h"

/* Scripts see it, so it is not translated. */
#define WAKER_PREFIX "[woken by "

char *
ember_waker_frame_dup_name (const char *thread)
{
  return g_strconcat (WAKER_PREFIX, thread, "]", NULL);
}

char *
ember_waker_frame_dup_thread (const char *name)
{
  if (!g_str_has_prefix (name, WAKER_PREFIX) || !g_str_has_suffix (name, "]"))
    return NULL;
  return g_strndup (name + strlen (WAKER_PREFIX), strlen (name) - strlen (WAKER_PREFIX "]"));
}

/* A metric of CPU time has no waits, and must not gain the time of the threads that ended them. */
static gboolean
has_waits (const EmberMetric *metric)
{
  return (metric->flags & (EMBER_METRIC_STATES | EMBER_METRIC_ON_CPU)) == EMBER_METRIC_STATES;
}

static char *
dup_time_key (const EmberQuery *query)
{
  g_autofree char *labels = ember_patterns_dup_key (query->labels);
  g_autofree char *markers = ember_patterns_dup_key (query->markers);

  return g_strdup_printf ("%s %zu %s%s", query->takes_rest ? "rest" : "keep", strlen (labels), labels,
                          markers);
}

char *
ember_rewrite_dup_key (EmberRewrite step, const EmberProfile *profile, const EmberQuery *query)
{
  guint32 metric = ember_query_find_metric (query, profile);

  if (step == EMBER_REWRITE_IDLE_COUNTS)
    return ember_idle_counts_dup_key (profile, query);
  if (step == EMBER_REWRITE_SPLIT)
    return query->split_by != NULL ? g_strconcat ("split ", query->split_by, NULL) : NULL;
  if (step == EMBER_REWRITE_SHOW_SAMPLES)
    return metric != EMBER_NONE && ember_profile_has (profile, EMBER_FEATURE_GRAFT)
                   && !profile->metrics[metric].has_calls && profile->metrics[metric].unit != EMBER_UNIT_BYTES
               ? g_strdup_printf ("samples %u", metric)
               : NULL;
  if (step == EMBER_REWRITE_KEEP_TIME)
    return ember_query_keeps_part (query) ? dup_time_key (query) : NULL;

  if (!query->follow_waits || !ember_profile_has (profile, EMBER_FEATURE_WAKEUPS) || metric == EMBER_NONE
      || !has_waits (&profile->metrics[metric]))
    return NULL;
  return g_strdup_printf ("follow %u %d", metric, query->hide_scheduler != FALSE);
}

static EmberProfile *
show_samples (EmberProfile *profile, guint32 metric, EmberJob *job)
{
  g_autoptr (EmberRewriter) rewriter = ember_rewriter_new (profile, job);
  g_autofree guint8 *is_sampled = g_new0 (guint8, profile->n_threads);
  const EmberTrack *end = profile->tracks + profile->n_tracks;

  for (const EmberTrack *track = profile->tracks; track < end; track++)
    is_sampled[track->thread] |= track->sources[metric].kind != EMBER_SOURCE_NONE;
  for (const EmberTrack *track = profile->tracks; track < end; track++)
    if (!is_sampled[track->thread] || track->sources[metric].kind != EMBER_SOURCE_NONE)
      ember_rewriter_keep_track (rewriter, track);
  return ember_rewriter_finish (rewriter, NULL);
}

EmberProfile *
ember_rewrite_run (EmberRewrite step, EmberProfile *profile, const EmberQuery *query, EmberJob *job)
{
  ember_job_expect (job, profile->n_rows);
  if (step == EMBER_REWRITE_IDLE_COUNTS)
    return ember_idle_counts_drop (profile, query, job);
  if (step == EMBER_REWRITE_SPLIT)
    return ember_split (profile, query, job);
  if (step == EMBER_REWRITE_SHOW_SAMPLES)
    return show_samples (profile, ember_query_find_metric (query, profile), job);
  return step == EMBER_REWRITE_KEEP_TIME ? ember_keep_time (profile, query, job)
                                         : ember_follow_waits (profile, query, job);
}

void
ember_rewrite_list_path (const EmberProfile *profile, EmberStackId stack, GArray *path)
{
  g_array_set_size (path, profile->stacks[stack].depth);
  for (; stack != EMBER_STACK_EMPTY; stack = profile->stacks[stack].parent)
    g_array_index (path, EmberStackId, profile->stacks[stack].depth - 1) = stack;
}
