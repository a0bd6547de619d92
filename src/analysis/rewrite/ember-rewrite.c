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

static char *
dup_split_key (const EmberProfile *profile, const EmberQuery *query)
{
  return query->split_by != NULL ? g_strconcat ("split ", query->split_by, NULL) : NULL;
}

/* A metric of CPU time has no waits, and must not gain the time of the threads that ended them. */
static char *
dup_follow_key (const EmberProfile *profile, const EmberQuery *query)
{
  guint32 metric = ember_query_find_metric (query, profile);

  if (!query->follow_waits || !ember_profile_has (profile, EMBER_FEATURE_WAKEUPS) || metric == EMBER_NONE
      || (profile->metrics[metric].flags & (EMBER_METRIC_STATES | EMBER_METRIC_ON_CPU))
             != EMBER_METRIC_STATES)
    return NULL;
  return g_strdup_printf ("follow %u %d", metric, query->hide_scheduler != FALSE);
}

static char *
dup_time_key (const EmberProfile *profile, const EmberQuery *query)
{
  g_autofree char *labels = ember_patterns_dup_key (query->labels);
  g_autofree char *markers = ember_patterns_dup_key (query->markers);

  if (!ember_query_keeps_part (query))
    return NULL;
  return g_strdup_printf ("%s %zu %s%s", query->takes_rest ? "rest" : "keep", strlen (labels), labels,
                          markers);
}

static char *
dup_samples_key (const EmberProfile *profile, const EmberQuery *query)
{
  guint32 metric = ember_query_find_metric (query, profile);

  if (metric == EMBER_NONE || !ember_profile_has (profile, EMBER_FEATURE_GRAFT)
      || profile->metrics[metric].has_calls || profile->metrics[metric].unit == EMBER_UNIT_BYTES)
    return NULL;
  return g_strdup_printf ("samples %u", metric);
}

static EmberProfile *
show_samples (EmberProfile *profile, const EmberQuery *query, EmberJob *job)
{
  guint32 metric = ember_query_find_metric (query, profile);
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

static const struct
{
  char *(*dup_key) (const EmberProfile *profile, const EmberQuery *query);
  EmberProfile *(*run) (EmberProfile *profile, const EmberQuery *query, EmberJob *job);
} steps[] = {
  [EMBER_REWRITE_IDLE_COUNTS] = { ember_idle_counts_dup_key, ember_idle_counts_drop },
  [EMBER_REWRITE_SPLIT] = { dup_split_key, ember_split },
  [EMBER_REWRITE_FOLLOW_WAITS] = { dup_follow_key, ember_follow_waits },
  [EMBER_REWRITE_KEEP_TIME] = { dup_time_key, ember_keep_time },
  [EMBER_REWRITE_SHOW_SAMPLES] = { dup_samples_key, show_samples },
};

char *
ember_rewrite_dup_key (EmberRewrite step, const EmberProfile *profile, const EmberQuery *query)
{
  return steps[step].dup_key (profile, query);
}

EmberProfile *
ember_rewrite_run (EmberRewrite step, EmberProfile *profile, const EmberQuery *query, EmberJob *job)
{
  ember_job_expect (job, profile->n_rows);
  return steps[step].run (profile, query, job);
}

void
ember_rewrite_list_path (const EmberProfile *profile, EmberStackId stack, GArray *path)
{
  g_array_set_size (path, profile->stacks[stack].depth);
  for (; stack != EMBER_STACK_EMPTY; stack = profile->stacks[stack].parent)
    g_array_index (path, EmberStackId, profile->stacks[stack].depth - 1) = stack;
}
