/* SPDX-License-Identifier: GPL-3.0-or-later */

/* subject MODE [ARGUMENT…]: the program that the tests record. */

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define NS_PER_MS 1000000L
#define N_ROUNDS 6

static volatile long sink;

static long
read_ns (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return time.tv_sec * 1000 * NS_PER_MS + time.tv_nsec;
}

__attribute__ ((noinline)) static void
compute (long length_ns)
{
  for (long end_ns = read_ns (CLOCK_THREAD_CPUTIME_ID) + length_ns;
       read_ns (CLOCK_THREAD_CPUTIME_ID) < end_ns;)
    for (int i = 0; i < 20000; i++)
      sink += i;
}

__attribute__ ((noinline)) static void
doze (void)
{
  sink = usleep (50000);
}

static void *
help (void *data)
{
  pthread_setname_np (pthread_self (), "helper");
  sink = usleep (30000);
  return data;
}

__attribute__ ((noinline)) static void
await_helper (pthread_t thread)
{
  sink = pthread_join (thread, NULL);
}

/* Prints the nanoseconds that each function took by the clock. */
static int
take_shares (void)
{
  long compute_ns = 0, doze_ns = 0, await_ns = 0;
  pthread_t thread;

  for (int i = 0; i < N_ROUNDS; i++)
    {
      compute_ns -= read_ns (CLOCK_MONOTONIC);
      compute (20 * NS_PER_MS);
      compute_ns += read_ns (CLOCK_MONOTONIC);

      doze_ns -= read_ns (CLOCK_MONOTONIC);
      doze ();
      doze_ns += read_ns (CLOCK_MONOTONIC);

      pthread_create (&thread, NULL, help, NULL);
      await_ns -= read_ns (CLOCK_MONOTONIC);
      await_helper (thread);
      await_ns += read_ns (CLOCK_MONOTONIC);
    }

  return printf ("%ld %ld %ld\n", compute_ns, doze_ns, await_ns) < 0;
}

/* After each long sleep come many that are too short to catch. Prints the nanoseconds of the long ones. */
static int
flicker (void)
{
  long doze_ns = 0;

  for (int i = 0; i < N_ROUNDS; i++)
    {
      doze_ns -= read_ns (CLOCK_MONOTONIC);
      doze ();
      doze_ns += read_ns (CLOCK_MONOTONIC);

      for (long end_ns = read_ns (CLOCK_MONOTONIC) + 50 * NS_PER_MS; read_ns (CLOCK_MONOTONIC) < end_ns;)
        usleep (100);
    }

  return printf ("%ld\n", doze_ns) < 0;
}

/* Fails if a call is interrupted. */
static int
wait_for_events (void)
{
  int fd = epoll_create1 (0);

  for (int i = 0; i < 2000; i++)
    {
      compute (20000);
      if (epoll_wait (fd, &(struct epoll_event){ 0 }, 1, i % 20 == 0) != 0)
        return EXIT_FAILURE;
    }

  return EXIT_SUCCESS;
}

/* Runs a command as on a system that refuses this system call. */
static int
run_without (unsigned call, char **command)
{
  struct sock_filter filter[] = {
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, 0),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };

  if (prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0
      && prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                &(struct sock_fprog){ sizeof filter / sizeof *filter, filter })
             == 0)
    execvp (command[0], command);

  perror (command[0]);
  return EXIT_FAILURE;
}

int
main (int argc, char **argv)
{
  const char *mode = argc > 1 ? argv[1] : "";

  if (strcmp (mode, "shares") == 0)
    return take_shares ();
  if (strcmp (mode, "flicker") == 0)
    return flicker ();
  if (strcmp (mode, "epoll") == 0)
    return wait_for_events ();
  if (strcmp (mode, "without-events") == 0)
    return run_without (SYS_perf_event_open, argv + 2);
  if (strcmp (mode, "without-ptrace") == 0)
    return run_without (SYS_ptrace, argv + 2);

  return EXIT_FAILURE;
}
