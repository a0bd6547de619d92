/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-builder-private.h"

#include <glib/gi18n.h>
#include <string.h>

#define POLL_EVERY_NODES 65536

EmberBuilder *
ember_builder_new (EmberJob *job)
{
  EmberBuilder *self = g_new0 (EmberBuilder, 1);

  self->job = job != NULL ? ember_job_ref (job) : ember_job_new (NULL);
  self->store = ember_profile_store_new ();
  g_array_set_size (self->store->frames, EMBER_FRAME_NONE + 1);
  self->frame_ids = ember_strings_new ();
  self->named_frames = g_array_new (FALSE, TRUE, sizeof (EmberFrameId));
  ember_trie_init (&self->stacks);
  self->metric_uses = g_array_new (FALSE, TRUE, sizeof (EmberMetricUse));
  self->track_builders = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_track_builder_free);
  ember_event_lists_init (&self->events);
  self->first_ns = G_MAXINT64;
  self->last_ns = G_MININT64;
  g_mutex_init (&self->summary_lock);
  self->summary_entries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  return self;
}

void
ember_builder_free (EmberBuilder *self)
{
  g_ptr_array_unref (self->track_builders);
  g_clear_pointer (&self->label_writers, g_ptr_array_unref);
  ember_event_lists_clear (&self->events);
  g_array_unref (self->metric_uses);
  ember_trie_clear (&self->stacks);
  g_array_unref (self->named_frames);
  ember_strings_free (self->frame_ids);
  ember_profile_unref (&self->store->public);
  ember_job_unref (self->job);
  g_free (self->warning_prefix);
  g_mutex_clear (&self->summary_lock);
  g_hash_table_unref (self->summary_entries);
  g_free (self);
}

EmberJob *
ember_builder_get_job (EmberBuilder *self)
{
  return self->job;
}

void
ember_builder_begin_part (EmberBuilder *self, const char *name, gboolean named)
{
  ember_builder_end_part (self);
  self->n_parts++;
  g_free (self->warning_prefix);
  self->warning_prefix = named ? g_strconcat (name, ": ", NULL) : NULL;
}

EmberStringId
ember_builder_add_string (EmberBuilder *self, const char *text, gssize length)
{
  gsize size = length >= 0 ? (gsize) length : strlen (text);
  EmberStringId id = ember_strings_find (self->store->strings, text, size);
  g_autofree char *valid = NULL;

  if (G_LIKELY (id != EMBER_NONE))
    return id;

  if (size > EMBER_MAX_NAME_BYTES)
    {
      ember_job_fail (self->job, EMBER_ERROR_LIMIT, _ ("A name is longer than the limit of %u bytes"),
                      EMBER_MAX_NAME_BYTES);
      return 0;
    }

  if (g_utf8_validate_len (text, size, NULL))
    return ember_strings_add (self->store->strings, text, size);

  valid = g_utf8_make_valid (text, size);
  return ember_strings_add (self->store->strings, valid, strlen (valid));
}

const char *
ember_builder_get_string (EmberBuilder *self, EmberStringId id)
{
  return ember_strings_get (self->store->strings, id);
}

EmberFrameId
ember_builder_add_frame (EmberBuilder *self, const EmberFrame *frame)
{
  EmberFrame named = *frame;
  EmberFrameId id;

  G_STATIC_ASSERT (sizeof named == 7 * sizeof (guint32)); /* no padding to compare */

  if (named.name == 0)
    named.name = ember_builder_add_string (self, "[unknown]", -1);

  id = ember_strings_add (self->frame_ids, (const char *) &named, sizeof named);
  if (id == self->store->frames->len)
    g_array_append_val (self->store->frames, named);

  return id;
}

EmberFrameId
ember_builder_add_named_frame (EmberBuilder *self, const char *name, gssize length)
{
  EmberStringId string = ember_builder_add_string (self, name, length);
  EmberFrameId *known;

  if (string >= self->named_frames->len)
    g_array_set_size (self->named_frames, string + 1);

  known = &g_array_index (self->named_frames, EmberFrameId, string);
  if (*known == EMBER_FRAME_NONE)
    *known = ember_builder_add_frame (self, &(EmberFrame){ .name = string });

  return *known;
}

gboolean
ember_builder_may_add_stack (EmberJob *job, guint32 n_stacks)
{
  if (n_stacks < EMBER_MAX_STACKS)
    return n_stacks % POLL_EVERY_NODES != 0 || ember_job_poll (job);

  ember_job_fail (job, EMBER_ERROR_LIMIT, _ ("There are more distinct stacks than the limit of %u"),
                  EMBER_MAX_STACKS);
  return FALSE;
}

EmberStackId
ember_builder_add_stack (EmberBuilder *self, EmberStackId parent, EmberFrameId frame)
{
  EmberStackId id = ember_trie_find (&self->stacks, parent, frame);

  if (G_LIKELY (id != 0))
    return id;
  if (!ember_builder_may_add_stack (self->job, self->stacks.n_nodes))
    return parent;

  return ember_trie_add (&self->stacks, parent, frame);
}

static void
use_metric (EmberBuilder *self, guint32 index, EmberUnit unit, EmberMetricFlags flags)
{
  EmberMetric *metric = &g_array_index (self->store->metrics, EmberMetric, index);
  EmberMetricUse *use = &g_array_index (self->metric_uses, EmberMetricUse, index);

  if (metric->unit != unit)
    ember_job_fail (self->job, EMBER_ERROR_MISMATCH,
                    _ ("Cannot merge: the unit of “%s” is %s here, but %s in an earlier file"), metric->name,
                    ember_unit_get_id (unit), ember_unit_get_id (metric->unit));

  if (use->n_parts > 0 && use->last_part == self->n_parts)
    {
      metric->flags |= flags;
      use->part_flags |= flags;
      return;
    }

  /* The metric has states or sums if any part has. The other flags must hold for every part. */
  metric->flags =
      (metric->flags & flags) | ((metric->flags | flags) & (EMBER_METRIC_STATES | EMBER_METRIC_SUMS));
  use->part_flags = flags;
  use->n_parts++;
  use->last_part = self->n_parts;
}

guint32
ember_builder_add_metric (EmberBuilder *self, const char *name, EmberUnit unit, EmberMetricFlags flags)
{
  EmberMetric metric = { .name = ember_profile_store_keep (self->store, name), .unit = unit, .flags = flags };
  GArray *metrics = self->store->metrics;
  guint32 index = 0;

  while (index < metrics->len && g_array_index (metrics, EmberMetric, index).name != metric.name)
    index++;

  if (index == EMBER_MAX_METRICS)
    {
      ember_job_fail (self->job, EMBER_ERROR_LIMIT, _ ("There are more metrics than the limit of %u"),
                      EMBER_MAX_METRICS);
      return 0;
    }

  if (index == metrics->len)
    {
      g_array_append_val (metrics, metric);
      g_array_set_size (self->metric_uses, metrics->len);
    }

  use_metric (self, index, unit, flags);
  return index;
}

void
ember_builder_set_metric_event (EmberBuilder *self, guint32 metric, const char *event)
{
  const char **known = &g_array_index (self->store->metrics, EmberMetric, metric).event;
  const char *kept = ember_profile_store_keep (self->store, event);

  *known =
      g_array_index (self->metric_uses, EmberMetricUse, metric).n_parts <= 1 || *known == kept ? kept : NULL;
}

guint32
ember_builder_add_thread (EmberBuilder *self, const char *id, const char *name)
{
  EmberThread thread = { .alias = "", .process_id = "", .process_name = "" };

  if (self->store->threads->len == EMBER_MAX_THREADS)
    {
      ember_job_fail (self->job, EMBER_ERROR_LIMIT, _ ("There are more threads than the limit of %u"),
                      EMBER_MAX_THREADS);
      return 0;
    }

  thread.id = ember_profile_store_keep (self->store, id);
  thread.name = ember_profile_store_keep (self->store, name);
  g_array_append_val (self->store->threads, thread);

  return self->store->threads->len - 1;
}

void
ember_builder_set_thread_name (EmberBuilder *self, guint32 thread, const char *name)
{
  g_array_index (self->store->threads, EmberThread, thread).name =
      ember_profile_store_keep (self->store, name);
}

void
ember_builder_set_thread_alias (EmberBuilder *self, guint32 thread, const char *alias)
{
  g_array_index (self->store->threads, EmberThread, thread).alias =
      ember_profile_store_keep (self->store, alias);
}

void
ember_builder_set_thread_process (EmberBuilder *self, guint32 thread, const char *id, const char *name)
{
  EmberThread *entry = &g_array_index (self->store->threads, EmberThread, thread);

  entry->process_id = ember_profile_store_keep (self->store, id);
  entry->process_name = ember_profile_store_keep (self->store, name);
}

void
ember_builder_set_thread_twin (EmberBuilder *self, guint32 thread)
{
  g_array_index (self->store->threads, EmberThread, thread).is_twin = TRUE;
}

void
ember_builder_suggest_split (EmberBuilder *self, const char *key)
{
  self->store->public.suggested_split = ember_profile_store_keep (self->store, key);
}

void
ember_builder_include_time (EmberBuilder *self, gint64 time_ns)
{
  time_ns = ember_track_builder_check_time (self->job, time_ns);
  self->first_ns = MIN (self->first_ns, time_ns);
  self->last_ns = MAX (self->last_ns, time_ns);
}

EmberTrackBuilder *
ember_builder_add_track (EmberBuilder *self, gsize size, EmberTrackKind kind, guint32 thread)
{
  EmberTrackBuilder *track_builder = ember_track_builder_new (size, self->job, kind, thread);

  g_ptr_array_add (self->track_builders, track_builder);
  return track_builder;
}

void
ember_builder_count_function (EmberBuilder *self, const EmberFunctionCount *count)
{
  g_array_append_vals (self->store->public.counts.functions, count, 1);
}

void
ember_builder_count_edge (EmberBuilder *self, const EmberEdgeCount *count)
{
  g_array_append_vals (self->store->public.counts.edges, count, 1);
}

void
ember_builder_count_line (EmberBuilder *self, const EmberLineCount *count)
{
  g_array_append_vals (self->store->public.counts.lines, count, 1);
}

void
ember_builder_set_weight_per_count (EmberBuilder *self, guint32 metric, gint64 weight)
{
  g_array_index (self->metric_uses, EmberMetricUse, metric).weight_per_count = weight;
}
