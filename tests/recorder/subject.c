/* SPDX-License-Identifier: GPL-3.0-or-later */

/* subject MODE [ARGUMENT…]: the program that the tests record. */

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define NS_PER_MS 1000000L
#define N_ROUNDS 6
#define TRANSFER_SIZE (8L << 20)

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

static long sent[TRANSFER_SIZE / sizeof (long)];
static long received[TRANSFER_SIZE / sizeof (long)];

static void
expect_whole (long result, const char *call)
{
  if (result != TRANSFER_SIZE)
    {
      fprintf (stderr, "%s returned %ld\n", call, result);
      exit (EXIT_FAILURE);
    }
}

/* Before each transfer, its sender gets a signal that it ignores. */
static int
receive (int fd, int count)
{
  for (int i = 0; i < count; i++)
    {
      memset (received, 0, TRANSFER_SIZE);
      kill (getppid (), SIGWINCH);
      expect_whole (recv (fd, received, TRANSFER_SIZE, MSG_WAITALL), "recv");
      if (memcmp (sent, received, TRANSFER_SIZE) != 0)
        return EXIT_FAILURE;
    }

  return EXIT_SUCCESS;
}

/* Fails if a call moves less than it would without a recorder, or other bytes. */
static int
transfer (void)
{
  char *bytes = (char *) sent;
  struct iovec pieces[] = { { bytes, 1000 },
                            { bytes, 0 },
                            { bytes + 1000, TRANSFER_SIZE / 2 - 1000 },
                            { bytes + TRANSFER_SIZE / 2, TRANSFER_SIZE / 2 } };
  int zeros = open ("/dev/zero", O_RDONLY);
  int file = fileno (tmpfile ());
  int ends[2];
  int status;

  expect_whole (getrandom (sent, TRANSFER_SIZE, 0), "getrandom");
  expect_whole (write (file, sent, TRANSFER_SIZE), "write");
  socketpair (AF_UNIX, SOCK_STREAM, 0, ends);
  status = fork ();
  close (ends[status == 0 ? 1 : 0]);
  if (status == 0)
    return receive (ends[0], 5 * N_ROUNDS);

  for (int i = 0; i < N_ROUNDS; i++)
    {
      expect_whole (read (zeros, received, TRANSFER_SIZE), "read");
      expect_whole (write (ends[1], sent, TRANSFER_SIZE), "write");
      expect_whole (writev (ends[1], pieces, 4), "writev");
      expect_whole (send (ends[1], sent, TRANSFER_SIZE, 0), "send");
      expect_whole (sendmsg (ends[1], &(struct msghdr){ .msg_iov = pieces, .msg_iovlen = 4 }, 0), "sendmsg");
      expect_whole (sendfile (ends[1], file, &(off_t){ 0 }, TRANSFER_SIZE), "sendfile");
    }

  return wait (&status) < 0 || status != 0;
}

static void
do_nothing (int number)
{
}

/* Nobody reads the pipe. A signal that is ignored leaves the write waiting, and one with a handler ends it.
 */
static int
write_until_signal (void)
{
  long start_ns = read_ns (CLOCK_MONOTONIC);
  int ends[2];

  signal (SIGALRM, do_nothing);
  if (pipe (ends) != 0)
    return EXIT_FAILURE;
  if (fork () == 0)
    return usleep (50000);

  alarm (1);
  return write (ends[1], sent, TRANSFER_SIZE) != fcntl (ends[1], F_GETPIPE_SZ)
         || read_ns (CLOCK_MONOTONIC) - start_ns < 1000 * NS_PER_MS;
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
  if (strcmp (mode, "transfer") == 0)
    return transfer ();
  if (strcmp (mode, "write-until-signal") == 0)
    return write_until_signal ();
  if (strcmp (mode, "without-events") == 0)
    return run_without (SYS_perf_event_open, argv + 2);
  if (strcmp (mode, "without-ptrace") == 0)
    return run_without (SYS_ptrace, argv + 2);

  return EXIT_FAILURE;
}
