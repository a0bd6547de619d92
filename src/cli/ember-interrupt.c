/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-interrupt.h"

#include <semaphore.h>
#include <signal.h>

#include "ember-scratch.h"

#define GRACE_US (2 * G_TIME_SPAN_SECOND)

static _Atomic int caught_signal;
static sem_t wakeup;

static void
signal_cb (int number)
{
  caught_signal = number;
  sem_post (&wakeup);
}

/* A signal handler may not cancel, since that takes locks. */
static gpointer
cancel_cb (gpointer cancellable)
{
  while (caught_signal == 0)
    sem_wait (&wakeup);

  g_cancellable_cancel (cancellable);
  g_usleep (GRACE_US);
  ember_interrupt_deliver ();
  return NULL;
}

GCancellable *
ember_interrupt_watch (void)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
  const struct sigaction action = { .sa_handler = signal_cb, .sa_flags = SA_RESETHAND | SA_RESTART };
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
  if (caught_signal == 0)
    return;

  /* Work that is stuck, as in a write to a full pipe, still holds its folders. */
  ember_scratch_remove_all ();
  raise (caught_signal);
}
