/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Recording with performance events. The kernel tells when each thread leaves the CPU and returns. At the
 * exact level it also tells where; without that privilege, the stacks of waits are copied here while they
 * last. */

#include "ember-sampler.h"

#include <stdio.h>

#include "ember-numbers.h"
#include "ember-rings.h"

/* A thread's samples may lag this far behind its time on the CPU by chance. More was spent in the kernel. */
#define MAX_SAMPLE_LAG_NS (4 * EMBER_SAMPLE_PERIOD_NS)

typedef enum
{
  STEP_WORK,
  STEP_IN,
  STEP_BLOCK,
  STEP_PREEMPT,
  STEP_EXIT,
} StepKind;

typedef struct
{
  gint64 time_ns;
  EmberTask task;
  StepKind kind;
  EmberStackCopy *stack; /* of work; may be NULL */
} Step;

typedef struct
{
  gint64 out_ns;
  gint64 in_ns;
} Wait;

typedef struct
{
  EmberTask task;
  StepKind state; /* STEP_IN, STEP_BLOCK or STEP_PREEMPT */
  gint64 since_ns;
  gint64 unsampled_ns;

  EmberStackCopy *work; /* its latest sample since it last slept */
  GArray *preemptions;  /* Wait; those that had no such sample, and take the next */

  EmberStackCopy *snapshot;
  gint64 snapshot_ns; /* when the copy was complete */
} Thread;

typedef struct
{
  EmberSampler parent;
  EmberDataWriter *writer;
  EmberRings *rings;
  gboolean is_exact;
  guint64 kernel_start; /* until it is written */
  GHashTable *threads;  /* by tid */
  GHashTable *newly_blocked;
  GArray *steps;
} EventSampler;

static void
thread_free (gpointer data)
{
  Thread *thread = data;

  ember_stack_copy_set (&thread->work, NULL);
  ember_stack_copy_set (&thread->snapshot, NULL);
  g_array_unref (thread->preemptions);
  g_free (thread);
}

static void
step_clear (gpointer data)
{
  ember_stack_copy_set (&((Step *) data)->stack, NULL);
}

static Thread *
ensure_thread (EventSampler *self, const Step *step)
{
  Thread *thread = g_hash_table_lookup (self->threads, GINT_TO_POINTER (step->task.tid));

  if (thread != NULL)
    return thread;

  thread = g_new (Thread, 1);
  *thread = (Thread){ step->task, STEP_IN, step->time_ns,
                      .preemptions = g_array_new (FALSE, FALSE, sizeof (Wait)) };
  g_hash_table_insert (self->threads, GINT_TO_POINTER (step->task.tid), thread);
  return thread;
}

static void
add_wait (EventSampler *self, const Thread *thread, Wait wait, const EmberStackCopy *stack)
{
  if (stack != NULL)
    ember_data_writer_add_switch_stack (self->writer, thread->task, wait.out_ns, stack);
  ember_data_writer_count_wait (self->writer, wait.in_ns - wait.out_ns, stack != NULL);
}

/* A thread that is preempted was at work, so a sample of the same stretch of work tells where. */
static void
set_work (EventSampler *self, Thread *thread, EmberStackCopy *stack)
{
  for (guint i = 0; i < thread->preemptions->len; i++)
    add_wait (self, thread, g_array_index (thread->preemptions, Wait, i), stack);

  g_array_set_size (thread->preemptions, 0);
  ember_stack_copy_set (&thread->work, stack);
}

/* Time in the kernel gets no samples. It is written without a stack, so that the totals are right, and it
 * ends a stretch of known work. */
static void
count_running (EventSampler *self, Thread *thread, gint64 time_ns)
{
  gint64 lacking_ns;

  thread->unsampled_ns += time_ns - thread->since_ns;
  lacking_ns = thread->unsampled_ns - MAX_SAMPLE_LAG_NS;
  if (lacking_ns >= EMBER_SAMPLE_PERIOD_NS)
    {
      ember_data_writer_add_work (self->writer, thread->task, time_ns, lacking_ns, NULL);
      thread->unsampled_ns -= lacking_ns;
      set_work (self, thread, NULL);
    }
}

/* A copy that was not complete when the thread woke may be of anything. */
static void
end_wait (EventSampler *self, Thread *thread, gint64 in_ns)
{
  Wait wait = { thread->since_ns, in_ns };

  if (thread->state == STEP_BLOCK)
    add_wait (self, thread, wait, thread->snapshot_ns < in_ns ? thread->snapshot : NULL);
  else if (thread->work != NULL)
    add_wait (self, thread, wait, thread->work);
  else
    g_array_append_val (thread->preemptions, wait);
}

static void
supply_stacks (EventSampler *self, Thread *thread, const Step *step)
{
  if (step->kind == STEP_WORK)
    thread->unsampled_ns -= EMBER_SAMPLE_PERIOD_NS;

  /* A step that does not fit the state follows lost records. */
  if (thread->state == STEP_IN && step->kind != STEP_IN)
    count_running (self, thread, step->time_ns);
  else if (thread->state != STEP_IN && step->kind == STEP_IN)
    end_wait (self, thread, step->time_ns);

  ember_stack_copy_set (&thread->snapshot, NULL);
  if (step->kind != STEP_IN && step->kind != STEP_PREEMPT)
    set_work (self, thread, step->stack);

  if (step->kind == STEP_BLOCK)
    g_hash_table_add (self->newly_blocked, thread);
  else
    g_hash_table_remove (self->newly_blocked, thread);
}

static void
take_step (EventSampler *self, const Step *step)
{
  Thread *thread = ensure_thread (self, step);

  if (!self->is_exact)
    supply_stacks (self, thread, step);

  thread->state = step->kind == STEP_WORK ? STEP_IN : step->kind;
  thread->since_ns = step->time_ns;
  if (step->kind == STEP_EXIT)
    g_hash_table_remove (self->threads, GINT_TO_POINTER (step->task.tid));
}

static void
read_sample (EventSampler *self, const EmberSampleHead *head, EmberEvent event)
{
  gboolean is_in_kernel = (head->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
  g_autoptr (EmberStackCopy) stack =
      ember_stack_copy_new_from_sample (head->ip, is_in_kernel, (const guint64 *) (head + 1));

  if (event == EMBER_EVENT_SWITCH)
    ember_data_writer_add_switch_stack (self->writer, head->task, head->time_ns, stack);
  else
    ember_data_writer_add_work (self->writer, head->task, head->time_ns, head->period, stack);

  if (!self->is_exact)
    g_array_append_vals (self->steps,
                         &(Step){ head->time_ns, head->task, STEP_WORK, g_steal_pointer (&stack) }, 1);
}

static void
read_record_cb (gpointer data, const struct perf_event_header *record, EmberEvent event)
{
  EventSampler *self = data;
  const EmberTrailer *trailer = (const EmberTrailer *) ((const guint8 *) record + record->size) - 1;
  Step step = { trailer->time_ns, trailer->task, STEP_IN };

  if (record->type == PERF_RECORD_SAMPLE)
    {
      read_sample (self, (const EmberSampleHead *) record, event);
      return;
    }

  ember_data_writer_add_record (self->writer, record);
  if (record->type == PERF_RECORD_EXIT)
    step.kind = STEP_EXIT;
  else if (record->type == PERF_RECORD_COMM && (record->misc & PERF_RECORD_MISC_COMM_EXEC) != 0)
    step.kind = STEP_IN; /* The first thread is already running when the events begin. */
  else if (record->type != PERF_RECORD_SWITCH)
    return;
  else if ((record->misc & PERF_RECORD_MISC_SWITCH_OUT) != 0)
    step.kind = (record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0 ? STEP_PREEMPT : STEP_BLOCK;

  g_array_append_val (self->steps, step);
}

static int
compare_steps (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const Step *) a)->time_ns, ((const Step *) b)->time_ns);
}

/* Later steps are kept for the next time, since what led to them may be in a buffer that was read before. */
static void
read_until (EventSampler *self, gint64 time_ns)
{
  guint count = 0;

  ember_rings_drain (self->rings, read_record_cb, self);
  g_array_sort (self->steps, compare_steps);
  while (count < self->steps->len && g_array_index (self->steps, Step, count).time_ns <= time_ns)
    take_step (self, &g_array_index (self->steps, Step, count++));

  g_array_remove_range (self->steps, 0, count);
}

static gboolean
take_snapshot_cb (gpointer key, gpointer value, gpointer data)
{
  EventSampler *self = data;
  Thread *thread = key;
  gboolean is_running;

  thread->snapshot = ember_stack_copy_new_from_waiting (thread->task, self->writer->stack_bytes, &is_running);
  thread->snapshot_ns = ember_now_ns ();
  return TRUE;
}

static void
add_kernel_mapping (EventSampler *self)
{
  EmberRecordedMap mapping = { self->kernel_start,        G_MAXUINT64,
                               self->kernel_start,        TRUE,
                               "[kernel.kallsyms]_stext", ember_build_id_read_kernel () };

  ember_data_writer_add_mapping (self->writer, (EmberTask){ -1, 0 }, 0, &mapping);
  self->kernel_start = 0;
}

static gint64
tick (EmberSampler *sampler)
{
  EventSampler *self = (EventSampler *) sampler;

  if (self->kernel_start != 0)
    add_kernel_mapping (self);

  read_until (self, ember_now_ns ());
  g_hash_table_foreach_remove (self->newly_blocked, take_snapshot_cb, self);
  return EMBER_SAMPLE_PERIOD_NS;
}

static void
finish (EmberSampler *sampler)
{
  EventSampler *self = (EventSampler *) sampler;
  g_autoptr (GList) threads = NULL;
  gint64 end_ns;

  read_until (self, G_MAXINT64);
  end_ns = ember_now_ns ();

  threads = g_hash_table_get_values (self->threads);
  for (const GList *link = threads; link != NULL; link = link->next)
    {
      const Thread *thread = link->data;

      if (thread->state != STEP_IN)
        {
          ember_data_writer_add_switch (self->writer, thread->task, end_ns, 0);
          take_step (self, &(Step){ end_ns, thread->task, STEP_IN });
        }

      take_step (self, &(Step){ end_ns, thread->task, STEP_EXIT });
    }

  ember_rings_free (self->rings);
  g_hash_table_unref (self->newly_blocked);
  g_hash_table_unref (self->threads);
  g_array_unref (self->steps);
  g_free (self);
}

/* 0 if the kernel hides its addresses. Its frames could then have no names. */
static guint64
find_kernel_start (void)
{
  FILE *symbols = fopen ("/proc/kallsyms", "re");
  guint64 address = 0;
  char line[256];

  if (symbols == NULL)
    return 0;

  while (fgets (line, sizeof line, symbols) != NULL)
    if (g_str_has_suffix (line, " _stext\n"))
      {
        address = g_ascii_strtoull (line, NULL, 16);
        break;
      }

  fclose (symbols);
  return address;
}

EmberSampler *
ember_event_sampler_new (EmberDataWriter *writer, gint32 pid)
{
  gboolean is_exact = writer->coverage.level == EMBER_RECORD_EXACT;
  guint64 kernel_start = is_exact ? find_kernel_start () : 0;
  EmberRings *rings = ember_rings_new (writer, pid, kernel_start != 0);
  EventSampler *self;

  if (rings == NULL)
    return NULL;

  self = g_new (EventSampler, 1);
  *self = (EventSampler){
    .parent = { .tick = tick, .finish = finish },
    .writer = writer,
    .rings = rings,
    .is_exact = is_exact,
    .kernel_start = kernel_start,
    .threads = g_hash_table_new_full (NULL, NULL, NULL, thread_free),
    .newly_blocked = g_hash_table_new (NULL, NULL),
    .steps = g_array_new (FALSE, FALSE, sizeof (Step)),
  };
  g_array_set_clear_func (self->steps, step_clear);

  return &self->parent;
}
