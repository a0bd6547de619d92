/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-interrupt.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "ember-scratch.h"

#define GRACE_SECONDS 2

static _Atomic int caught_signal;
static sem_t wakeup;

static void
signal_cb (int number)
{
  int saved_errno = errno;

  caught_signal = number;
  sem_post (&wakeup);
  errno = saved_errno;
}

/* Returns at the next signal, or once the work has had its time to end. */
static void
wait_for_second_signal (void)
{
  struct timespec deadline;

  clock_gettime (CLOCK_MONOTONIC, &deadline);
  deadline.tv_sec += GRACE_SECONDS;
  TEMP_FAILURE_RETRY (sem_clockwait (&wakeup, CLOCK_MONOTONIC, &deadline));
}

/* A signal handler may neither cancel nor remove folders, since both take locks. */
static gpointer
cancel_cb (gpointer cancellable)
{
  TEMP_FAILURE_RETRY (sem_wait (&wakeup));
  g_cancellable_cancel (cancellable);

  wait_for_second_signal ();
  ember_interrupt_deliver ();
  return NULL;
}

GCancellable *
ember_interrupt_watch (void)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
  const struct sigaction action = { .sa_handler = signal_cb, .sa_flags = SA_RESTART };
  GCancellable *cancellable = g_cancellable_new ();

  sem_init (&wakeup, 0, 0);
  g_thread_unref (g_thread_new ("interrupt", cancel_cb, cancellable));

  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      struct sigaction before;

      /* What nohup or a shell has chosen to ignore stays ignored. */
      if (sigaction (numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction (numbers[i], &action, NULL);
    }

  return cancellable;
}

void
ember_interrupt_deliver (void)
{
  int number = caught_signal;

  if (number == 0)
    return;

  /* Work that is stuck, as in a write to a full pipe, still holds its folders. */
  ember_scratch_remove_all ();
  signal (number, SIG_DFL);
  raise (number);
}
