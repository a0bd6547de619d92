/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-android-trace.h"

#include <glib/gi18n.h>

#include "ember-timing.h"

#define MIN_EVENTS_TO_JUDGE 32
#define MAX_EMPTY_LEAVES_PERCENT 5

static const struct
{
  const char *name;
  EmberTiming timing;
} clocks[] = {
  [EMBER_ANDROID_CLOCK_WALL] = { "wall", EMBER_TIMING_WALL },
  [EMBER_ANDROID_CLOCK_THREAD_CPU] = { "thread-cpu", EMBER_TIMING_THREAD_CPU },
  [EMBER_ANDROID_CLOCK_DUAL] = { "dual", EMBER_TIMING_DUAL },
};

EmberAndroidTrace *
ember_android_trace_new (EmberBuilder *builder)
{
  EmberAndroidTrace *self = g_new0 (EmberAndroidTrace, 1);

  self->builder = builder;
  self->key = ember_android_key_new (builder);
  self->threads = g_ptr_array_new_with_free_func (g_free);
  self->threads_by_id = g_hash_table_new (NULL, NULL);

  return self;
}

void
ember_android_trace_free (EmberAndroidTrace *self)
{
  g_hash_table_unref (self->threads_by_id);
  g_ptr_array_unref (self->threads);
  ember_android_key_free (self->key);
  g_free (self);
}

EmberAndroidThread *
ember_android_trace_ensure_thread (EmberAndroidTrace *self, guint32 id)
{
  EmberAndroidThread *thread = g_hash_table_lookup (self->threads_by_id, GUINT_TO_POINTER (id));
  g_autofree char *id_text = NULL;

  if (G_LIKELY (thread != NULL))
    return thread;

  id_text = g_strdup_printf ("%u", id);
  thread = g_new0 (EmberAndroidThread, 1);
  thread->id = id;
  thread->index = ember_builder_add_thread (self->builder, id_text, NULL);
  thread->writer = ember_call_writer_new (self->builder, thread->index);
  g_ptr_array_add (self->threads, thread);
  g_hash_table_insert (self->threads_by_id, GUINT_TO_POINTER (id), thread);

  return thread;
}

static void
describe_clock (EmberAndroidTrace *self)
{
  const char *advice = _ ("Record with both the wall clock and the thread’s CPU clock: "
                          "“am profile start --clock-type dual”.");

  ember_builder_advise (self->builder, EMBER_FEATURE_TIMELINE, advice);
  ember_builder_advise (self->builder, EMBER_FEATURE_STATES, advice);
  ember_builder_add_fact (self->builder, "clock", _ ("Clock"), "%s", clocks[self->clock].name);
}

/* Nothing in the key marks a sampled trace. The runtime writes the difference between two stacks as events of
 * one instant, and each call lasts for an interval at least. A coarse clock gives equal times too, but then
 * short calls have no length. */
static gboolean
is_sampled (const EmberAndroidTrace *self)
{
  EmberEventTiming timing = { 0 };

  for (guint i = 0; i < self->threads->len; i++)
    ember_call_writer_survey (((EmberAndroidThread *) g_ptr_array_index (self->threads, i))->writer, &timing);

  return timing.n_events >= MIN_EVENTS_TO_JUDGE && 2 * timing.n_simultaneous >= timing.n_events
         && 100 * timing.n_empty_leaves <= MAX_EMPTY_LEAVES_PERCENT * timing.n_leaves;
}

static void
close_thread (EmberAndroidTrace *self, EmberAndroidThread *thread, gboolean has_estimated_calls)
{
  if (has_estimated_calls)
    ember_call_writer_set_estimated (thread->writer);

  ember_builder_set_thread_name (self->builder, thread->index,
                                 ember_android_key_get_thread_name (self->key, thread->id));
  ember_builder_set_thread_process (self->builder, thread->index,
                                    ember_android_key_get_setting (self->key, "pid"), NULL);

  ember_timing_apply (clocks[self->clock].timing, self->builder, thread->writer);
  ember_call_writer_close (thread->writer, ember_android_key_resolve, self->key);
}

void
ember_android_trace_finish (EmberAndroidTrace *self)
{
  gboolean has_estimated_calls = is_sampled (self);

  ember_damage_warn (self->damage, self->builder, NULL);
  describe_clock (self);
  for (guint i = 0; i < self->threads->len; i++)
    close_thread (self, g_ptr_array_index (self->threads, i), has_estimated_calls);

  ember_builder_count_repairs (self->builder, EMBER_REPAIR_DROPPED, self->n_dropped);
  ember_android_key_summarize (self->key);
}
