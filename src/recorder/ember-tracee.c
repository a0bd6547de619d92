/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-tracee.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#define OPTIONS                                                                                              \
  (PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT  \
   | PTRACE_O_TRACESYSGOOD)

/* What PTRACE_O_TRACESYSGOOD reports for the start and the end of a call. */
#define CALL_SIGNAL (SIGTRAP | 0x80)

/* A result that the kernel turns into a restart, or into EINTR if a handler runs. Its headers do not export
 * it. */
#define ERESTARTNOHAND 514

/* Frequent signals must not keep a transfer that starts over from ever ending. */
#define MAX_RESTARTS 16

gboolean
ember_tracee_seize (gint32 pid)
{
  return ptrace (PTRACE_SEIZE, pid, NULL, GINT_TO_POINTER (OPTIONS)) == 0;
}

gboolean
ember_tracee_has_ended_rest (const EmberTracee *self, int status)
{
  return self->has_entered_rest && WSTOPSIG (status) == CALL_SIGNAL;
}

/* Whether @signal would have ended a transfer without ptrace too: it has a handler, or is the call's own. */
static gboolean
ends_transfer (EmberTask task, int signal)
{
  return signal == SIGPIPE || signal == SIGXFSZ
         || (ember_task_read_status (task, "SigCgt", 16) >> (signal - 1) & 1) != 0;
}

/* Were the recorder killed now, the program would take the result of the rest for that of the whole, and lose
 * or repeat data. It had better end too. */
static void
begin_rest (EmberTracee *self)
{
  if (!self->rest.is_again)
    ptrace (PTRACE_SETOPTIONS, self->task.tid, NULL, GINT_TO_POINTER (OPTIONS | PTRACE_O_EXITKILL));
  ember_registers_begin_call (self->task.tid, &self->rest.call);
  self->is_completing = TRUE;
}

/* Returns whether the rest has run, and moved all of its bytes. */
static gboolean
end_rest (EmberTracee *self)
{
  EmberCall ended = { 0 };

  if (self->has_entered_rest && ember_registers_read_call (self->task.tid, &ended) && ended.result > 0)
    self->first.result = ended.result + (self->rest.is_again ? 0 : self->first.result);

  ember_registers_end_call (self->task.tid, &self->first);
  ptrace (PTRACE_SETOPTIONS, self->task.tid, NULL, GINT_TO_POINTER (OPTIONS));
  self->is_completing = self->has_entered_rest = FALSE;
  return !self->rest.is_again && ended.result == self->rest.size;
}

/* @signal is one that the thread is about to take, or 0. */
static void
mend_call (EmberTracee *self, int signal)
{
  if (!ember_registers_read_call (self->task.tid, &self->first))
    return;

  /* close() has released its descriptor even then. */
  if (self->first.result == -EINTR && self->first.number != SYS_close)
    {
      self->first.result = -ERESTARTNOHAND;
      ember_registers_end_call (self->task.tid, &self->first);
    }
  else if (ember_transfer_find_rest (self->task, &self->first, &self->rest)
           && (signal == 0 || !ends_transfer (self->task, signal)))
    {
      if (!self->rest.is_again || self->n_restarts++ < MAX_RESTARTS)
        begin_rest (self);
    }
}

/* A rest that a signal cuts short is taken up again at the stop for that signal. */
static void
resume (EmberTracee *self, int status, gboolean may_mend)
{
  int event = status >> 16;
  gboolean is_at_call = WSTOPSIG (status) == CALL_SIGNAL;
  gboolean is_job_control = event == PTRACE_EVENT_STOP && WSTOPSIG (status) != SIGTRAP;
  int signal = event == 0 && !is_at_call ? WSTOPSIG (status) : 0;
  gboolean may_be_cut = !is_at_call && !is_job_control && (event == 0 || event == PTRACE_EVENT_STOP);

  if (is_at_call && !self->has_entered_rest)
    self->has_entered_rest = TRUE;
  else if (self->is_completing)
    may_be_cut |= end_rest (self);

  if (event == PTRACE_EVENT_STOP)
    self->n_restarts = 0;
  if (may_be_cut && may_mend)
    mend_call (self, signal);

  if (is_job_control)
    ptrace (PTRACE_LISTEN, self->task.tid, NULL, NULL);
  else
    ptrace (self->is_completing ? PTRACE_SYSCALL : PTRACE_CONT, self->task.tid, NULL,
            GINT_TO_POINTER (signal));
}

void
ember_tracee_resume (EmberTracee *self, int status)
{
  resume (self, status, TRUE);
}

void
ember_tracee_release (EmberTracee *self)
{
  gint32 tid = self->task.tid;
  int status;

  while (self->is_completing && ptrace (PTRACE_INTERRUPT, tid, NULL, NULL) == 0
         && waitpid (tid, &status, __WALL) == tid && WIFSTOPPED (status))
    resume (self, status, FALSE);
}
