/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A method trace while it is read: what the layouts have in common once their events are decoded. */

#pragma once

#include "ember-android-key.h"
#include "ember-call-writer.h"
#include "ember-damage.h"

/* An event has its action in the low bits of another field. */
#define EMBER_ANDROID_ACTION_BITS 2
#define EMBER_ANDROID_ACTION_MASK G_GUINT64_CONSTANT (3)

typedef enum
{
  EMBER_ANDROID_ENTER,
  EMBER_ANDROID_EXIT,
  EMBER_ANDROID_UNWIND,
  EMBER_ANDROID_UNUSED,
} EmberAndroidAction;

typedef struct
{
  guint32 id;
  guint32 index; /* in the builder */
  EmberCallWriter *writer;
  guint64 cpu_ns; /* the highest reading so far */

  /* For layouts with 32-bit times: the highest readings so far, with their lost high bits. */
  guint64 time_us;
  guint64 cpu_us;
} EmberAndroidThread;

typedef struct
{
  EmberBuilder *builder;
  EmberAndroidKey *key;
  EmberAndroidClock clock; /* the layout's reader sets it, at the latest when it is done */
  GPtrArray *threads;
  GHashTable *threads_by_id;
  guint64 n_dropped;
  EmberDamage damage;
} EmberAndroidTrace;

EmberAndroidTrace *ember_android_trace_new (EmberBuilder *builder);
void ember_android_trace_free (EmberAndroidTrace *self);
EmberAndroidThread *ember_android_trace_ensure_thread (EmberAndroidTrace *self, guint32 id);

/* Names what was read, and hands it to the builder. */
void ember_android_trace_finish (EmberAndroidTrace *self);

/* Comes before the event at which the thread's CPU clock read @cpu_ns. */
static inline void
ember_android_thread_add_cpu (EmberAndroidThread *self, guint64 cpu_ns)
{
  if (cpu_ns <= self->cpu_ns)
    return;

  ember_call_writer_add_cpu (self->writer, (gint64) MIN (cpu_ns - self->cpu_ns, G_MAXINT64));
  self->cpu_ns = cpu_ns;
}

/* An exit ends the nearest open call of its method, and all calls above that. */
static inline void
ember_android_thread_add_event (EmberAndroidThread *self, EmberAndroidAction action, guint64 method,
                                gint64 time_ns)
{
  EmberCallWriter *writer = self->writer;
  guint32 depth;

  if (action == EMBER_ANDROID_ENTER)
    {
      ember_call_writer_enter (writer, time_ns, method);
      return;
    }

  if (G_LIKELY (ember_call_writer_get_depth (writer) > 0
                && (ember_call_writer_get_top (writer) == method || method == EMBER_ANDROID_NO_METHOD)))
    {
      ember_call_writer_leave (writer, time_ns);
      return;
    }

  depth = ember_call_writer_find (writer, method);
  if (depth > 0)
    ember_call_writer_leave_to (writer, time_ns, depth - 1);
  else
    ember_call_writer_leave_unentered (writer, time_ns, method);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberAndroidTrace, ember_android_trace_free)
