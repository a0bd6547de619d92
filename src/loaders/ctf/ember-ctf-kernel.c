/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ctf-kernel.h"

#include "ember-event-writer.h"
#include "ember-numbers.h"

/* Of sched_switch's prev_state. The higher bits only mark a pre-emption. */
#define TASK_STATE_MASK 0xff
#define TASK_ASLEEP 0x03

typedef struct
{
  EmberState state;
  gboolean is_in_syscall;
  gboolean was_switched;
  guint n_interrupts; /* they nest */
  EmberCallWriter *writer;
  EmberWaitWatch *waits;
  guint32 tid;
  guint32 index;   /* the builder's, or EMBER_NONE */
  GArray *changes; /* EmberStateChange, with tids for wakers */
  char name[EMBER_CTF_THREAD_NAME_SIZE];
} Thread;

typedef struct
{
  Thread *thread;
  guint n_handlers; /* of interrupts and timers, that have been entered and not left */
} Cpu;

struct _EmberCtfKernel
{
  GHashTable *threads; /* by tid */
  GHashTable *cpus;    /* by number, from their first switch on */
  gboolean has_met_watched;
  gboolean has_handlers;
};

static void
thread_free (gpointer data)
{
  g_array_unref (((Thread *) data)->changes);
  g_free (data);
}

EmberCtfKernel *
ember_ctf_kernel_new (void)
{
  EmberCtfKernel *self = g_new0 (EmberCtfKernel, 1);

  self->threads = g_hash_table_new_full (NULL, NULL, NULL, thread_free);
  self->cpus = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  return self;
}

void
ember_ctf_kernel_free (EmberCtfKernel *self)
{
  g_hash_table_unref (self->cpus);
  g_hash_table_unref (self->threads);
  g_free (self);
}

/* Until the kernel says otherwise, a thread counts as running. */
static Thread *
ensure_thread (EmberCtfKernel *self, guint32 tid)
{
  Thread *thread = g_hash_table_lookup (self->threads, GUINT_TO_POINTER (tid));

  if (thread == NULL)
    {
      thread = g_new0 (Thread, 1);
      thread->tid = tid;
      thread->index = EMBER_NONE;
      thread->changes = g_array_new (FALSE, FALSE, sizeof (EmberStateChange));
      g_hash_table_insert (self->threads, GUINT_TO_POINTER (tid), thread);
    }

  return thread;
}

static void
set_state (Thread *thread, gint64 time_ns, EmberState state, guint32 waker)
{
  /* Tid 0 stands for all idle CPUs. */
  if (state != thread->state && thread->tid != 0)
    g_array_append_vals (thread->changes, &(EmberStateChange){ time_ns, state, waker }, 1);

  thread->state = state;
  if (thread->writer != NULL)
    ember_wait_watch_set_state (thread->waits, thread->writer, time_ns, state);
}

static void
set_on_cpu (Thread *thread, gint64 time_ns)
{
  if (thread->n_interrupts > 0)
    set_state (thread, time_ns, EMBER_STATE_INTERRUPTED, EMBER_NONE);
  else
    set_state (thread, time_ns, thread->is_in_syscall ? EMBER_STATE_SYSCALL : EMBER_STATE_RUNNING,
               EMBER_NONE);
}

static EmberState
get_waiting_state (guint64 task_state)
{
  if ((task_state & TASK_STATE_MASK) == 0)
    return EMBER_STATE_WAIT_CPU;

  return (task_state & TASK_ASLEEP) != 0 ? EMBER_STATE_BLOCKED : EMBER_STATE_OFF_CPU;
}

/* NULL before its first switch. */
static Cpu *
get_cpu (EmberCtfKernel *self, const EmberCtfRecord *record)
{
  return g_hash_table_lookup (self->cpus, GUINT_TO_POINTER (record->cpu));
}

static void
add_switch (EmberCtfKernel *self, const EmberCtfRecord *record, EmberSlice next_name)
{
  Thread *previous = ensure_thread (self, record->values[0]);
  Thread *next = ensure_thread (self, record->values[1]);
  gsize name_length = MIN (next_name.length, sizeof next->name - 1);

  previous->was_switched = next->was_switched = TRUE;
  self->has_met_watched |= previous->writer != NULL || next->writer != NULL;
  next->n_interrupts = 0;

  set_state (previous, record->time_ns, get_waiting_state (record->values[2]), EMBER_NONE);
  set_on_cpu (next, record->time_ns);

  memcpy (next->name, next_name.text, name_length);
  next->name[name_length] = '\0';
  if (get_cpu (self, record) == NULL)
    g_hash_table_insert (self->cpus, GUINT_TO_POINTER (record->cpu), g_new (Cpu, 1));
  *get_cpu (self, record) = (Cpu){ .thread = next };
}

static guint32
get_waker (const Cpu *cpu)
{
  if (cpu != NULL && cpu->n_handlers > 0)
    return EMBER_WAKER_INTERRUPT;

  return cpu != NULL && cpu->thread->tid != 0 ? cpu->thread->tid : EMBER_NONE;
}

static void
add_wakeup (EmberCtfKernel *self, const EmberCtfRecord *record)
{
  Thread *thread = ensure_thread (self, record->values[0]);

  if (!thread->was_switched || !ember_state_is_on_cpu (thread->state))
    set_state (thread, record->time_ns, EMBER_STATE_WAIT_CPU,
               thread->state == EMBER_STATE_BLOCKED ? get_waker (get_cpu (self, record)) : EMBER_NONE);
}

static void
add_cpu_event (EmberCtfKernel *self, const EmberCtfRecord *record)
{
  Cpu *cpu = get_cpu (self, record);
  Thread *thread;

  if (cpu == NULL)
    return;

  if (record->kind == EMBER_CTF_INTERRUPT_ENTRY || record->kind == EMBER_CTF_TIMER_ENTRY)
    cpu->n_handlers++;
  else if (record->kind == EMBER_CTF_INTERRUPT_EXIT || record->kind == EMBER_CTF_TIMER_EXIT)
    cpu->n_handlers -= cpu->n_handlers > 0;
  self->has_handlers |= cpu->n_handlers > 0;

  /* Timers only tell who wakes a thread. They leave its state as it is. */
  if (record->kind == EMBER_CTF_TIMER_ENTRY || record->kind == EMBER_CTF_TIMER_EXIT)
    return;

  thread = cpu->thread;
  if (record->kind == EMBER_CTF_INTERRUPT_ENTRY)
    thread->n_interrupts++;
  else if (record->kind == EMBER_CTF_INTERRUPT_EXIT)
    thread->n_interrupts -= thread->n_interrupts > 0;
  else
    thread->is_in_syscall = record->kind == EMBER_CTF_SYSCALL_ENTRY;

  set_on_cpu (thread, record->time_ns);
}

void
ember_ctf_kernel_add (EmberCtfKernel *self, const EmberCtfRecord *record, EmberSlice text)
{
  if (record->kind == EMBER_CTF_SWITCH)
    add_switch (self, record, text);
  else if (record->kind == EMBER_CTF_WAKEUP)
    add_wakeup (self, record);
  else
    add_cpu_event (self, record);
}

void
ember_ctf_kernel_watch (EmberCtfKernel *self, guint32 tid, guint32 index, gint64 time_ns,
                        EmberCallWriter *writer, EmberWaitWatch *waits)
{
  Thread *thread = ensure_thread (self, tid);

  thread->writer = writer;
  thread->waits = waits;
  thread->index = index;
  self->has_met_watched |= thread->was_switched;
  set_state (thread, time_ns, thread->state, EMBER_NONE);
}

gboolean
ember_ctf_kernel_has_switches (const EmberCtfKernel *self)
{
  return g_hash_table_size (self->cpus) > 0;
}

gboolean
ember_ctf_kernel_has_met_watched (const EmberCtfKernel *self)
{
  return self->has_met_watched;
}

/* Returns the builder's thread. One that is new to it joins @queue. */
static guint32
ensure_waker (Thread *waker, EmberBuilder *builder, GQueue *queue)
{
  if (waker->index == EMBER_NONE)
    {
      g_autofree char *id = g_strdup_printf ("%u", waker->tid);

      waker->index = ember_builder_add_thread (builder, id, waker->name);
      g_queue_push_tail (queue, waker);
    }

  return waker->index;
}

static int
compare_indices (gconstpointer a, gconstpointer b, gpointer user_data)
{
  return EMBER_COMPARE (((const Thread *) a)->index, ((const Thread *) b)->index);
}

void
ember_ctf_kernel_write_wakeups (EmberCtfKernel *self, EmberBuilder *builder)
{
  GQueue queue = G_QUEUE_INIT;
  GHashTableIter iter;
  Thread *thread;

  /* Without those events, what an interrupt did would be blamed on whichever thread it interrupted. */
  if (!self->has_handlers)
    return;

  g_hash_table_iter_init (&iter, self->threads);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &thread))
    if (thread->writer != NULL)
      g_queue_push_tail (&queue, thread);
  g_queue_sort (&queue, compare_indices, NULL);

  while ((thread = g_queue_pop_head (&queue)) != NULL)
    for (guint i = 0; i < thread->changes->len; i++)
      {
        EmberStateChange change = g_array_index (thread->changes, EmberStateChange, i);

        if (change.waker < EMBER_WAKER_INTERRUPT)
          change.waker = ensure_waker (ensure_thread (self, change.waker), builder, &queue);
        ember_builder_add_state_change (builder, thread->index, &change);
      }
}
