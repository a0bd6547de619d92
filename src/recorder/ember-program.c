/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_NOT_STARTED 127

static const int passed_signals[] = {
  SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH, SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT,
};

G_GNUC_NORETURN static void
run_child (int channel, char **command, const sigset_t *mask, const struct sigaction *on_child)
{
  char byte;

  if (TEMP_FAILURE_RETRY (read (channel, &byte, 1)) == 1)
    {
      sigaction (SIGCHLD, on_child, NULL);
      sigprocmask (SIG_SETMASK, mask, NULL);
      execvp (command[0], command);
      send (channel, &(int){ errno }, sizeof (int), MSG_NOSIGNAL);
    }

  _exit (EXIT_NOT_STARTED);
}

static gboolean
fail_with_errno (GError **error)
{
  int failure = errno;

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (failure), g_strerror (failure));
  return FALSE;
}

gboolean
ember_program_init (EmberProgram *self, char **command, GError **error)
{
  struct sigaction on_child;
  sigset_t caught, given;
  int ends[2];

  sigemptyset (&caught);
  sigaddset (&caught, SIGCHLD);
  for (gsize i = 0; i < G_N_ELEMENTS (passed_signals); i++)
    sigaddset (&caught, passed_signals[i]);

  *self = (EmberProgram){ .signal_fd = signalfd (-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK) };
  if (self->signal_fd < 0 || socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return fail_with_errno (error);

  /* The recorder's own writes are to fail, not to kill it. */
  sigaddset (&caught, SIGPIPE);
  sigaddset (&caught, SIGXFSZ);
  sigprocmask (SIG_BLOCK, &caught, &given);
  sigaction (SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL }, &on_child);

  /* Yama lets a process read only its descendants, which orphans would cease to be. */
  prctl (PR_SET_CHILD_SUBREAPER, 1);

  self->pid = fork ();
  if (self->pid < 0)
    return fail_with_errno (error);

  close (ends[self->pid == 0 ? 0 : 1]);
  if (self->pid == 0)
    run_child (ends[1], command, &given, &on_child);

  self->channel = ends[0];
  return TRUE;
}

void
ember_program_start (EmberProgram *self)
{
  send (self->channel, "", 1, MSG_NOSIGNAL);
}

static void
check_start (EmberProgram *self)
{
  gssize size = recv (self->channel, &self->start_failure, sizeof self->start_failure, MSG_DONTWAIT);

  if (size < 0 && errno == EAGAIN)
    return;

  self->has_started = size <= 0;
  close (self->channel);
  self->channel = -1;
}

/* The terminal signals the whole process group, but tells only the session's leader that it has hung up. */
static gboolean
has_reached_child (const EmberProgram *self, const struct signalfd_siginfo *info)
{
  if (info->ssi_code == SI_KERNEL)
    return info->ssi_signo != SIGALRM && (info->ssi_signo != SIGHUP || getsid (0) != getpid ());

  return (gint32) info->ssi_pid == self->pid;
}

static void
pass_on_signals (EmberProgram *self)
{
  struct signalfd_siginfo info;

  while (read (self->signal_fd, &info, sizeof info) == sizeof info)
    {
      int number = (int) info.ssi_signo;

      if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU || number == SIGCONT)
        self->was_told_to_stop = number != SIGCONT;
      if (number != SIGCHLD && !has_reached_child (self, &info))
        kill (self->pid, number);
    }
}

/* A traced thread also stops for each signal and event, which is no stop to its shell. */
static void
note_status (EmberProgram *self, int status, gboolean is_traced)
{
  self->status = status;
  self->has_ended = WIFEXITED (status) || WIFSIGNALED (status);
  self->is_stopped = WIFSTOPPED (status) && WSTOPSIG (status) != SIGTRAP && (!is_traced || status >> 16 != 0);
}

void
ember_program_wait (EmberProgram *self, gint64 timeout_ns, EmberSampler *sampler)
{
  struct timespec timeout = { timeout_ns / EMBER_NS_PER_SECOND, timeout_ns % EMBER_NS_PER_SECOND };
  gboolean is_traced = sampler->take_status != NULL;
  int options = WNOHANG | __WALL | (is_traced ? 0 : WUNTRACED | WCONTINUED);
  int status;

  if (ppoll (&(struct pollfd){ self->signal_fd, POLLIN }, 1, &timeout, NULL) > 0)
    {
      pass_on_signals (self);
      for (gint32 tid; !self->has_ended && (tid = waitpid (-1, &status, options)) > 0;)
        {
          if (is_traced)
            sampler->take_status (sampler, tid, status);
          if (tid == self->pid)
            note_status (self, status, is_traced);
        }
    }

  if (self->channel >= 0)
    check_start (self);

  /* Only now, so that the program can first put its terminal in order. */
  if (self->is_stopped && self->was_told_to_stop)
    {
      self->was_told_to_stop = FALSE;
      raise (SIGSTOP);
    }
}

int
ember_program_pass_on_end (const EmberProgram *self)
{
  int number = WTERMSIG (self->status);
  sigset_t only;

  if (WIFEXITED (self->status))
    return WEXITSTATUS (self->status);

  /* A core dump of the recorder would replace the program's. */
  prctl (PR_SET_DUMPABLE, 0);
  signal (number, SIG_DFL);
  sigemptyset (&only);
  sigaddset (&only, number);
  sigprocmask (SIG_UNBLOCK, &only, NULL);
  raise (number);

  return 128 + number;
}
