/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Prints what perf would record of it, without needing perf: its maps, a blank line, and in binary the
 * registers and the stack of a signal. Its stack is main, outer, inlined, then middle and a signal handler,
 * or else descend. */

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __clang__
#define KEEP __attribute__ ((noinline))
#else
#define KEEP __attribute__ ((noipa))
#endif

#define DUMP_SIZE 60000

static volatile int sink;
static uint64_t *stack_end;

/* In the order of perf's bits. */
static uint64_t
print_registers (const mcontext_t *context)
{
#ifdef __aarch64__
  fwrite (context->regs, 8, 31, stdout);
  fwrite (&context->sp, 8, 1, stdout);
  fwrite (&context->pc, 8, 1, stdout);
  return context->sp;
#else
  static const int order[] = {
    REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_RIP
  };

  for (size_t i = 0; i < sizeof order / sizeof *order; i++)
    fwrite (&context->gregs[order[i]], 8, 1, stdout);
  return context->gregs[REG_RSP];
#endif
}

static void
print_cb (int number, siginfo_t *info, void *context)
{
  FILE *maps = fopen ("/proc/self/maps", "r");
  uint64_t sp, size;

  for (int c; (c = getc (maps)) != EOF;)
    putchar (c);
  putchar ('\n');

  sp = print_registers (&((ucontext_t *) context)->uc_mcontext);
  size = (uintptr_t) stack_end - sp;
  fwrite ((void *) sp, 1, size < DUMP_SIZE ? size : DUMP_SIZE, stdout);
  fflush (stdout);
  _exit (0);
}

KEEP static void
leaf (void)
{
  __builtin_trap ();
}

KEEP static void
handler (int number)
{
  leaf ();
  sink++;
}

/* Its frame has no fixed size, so it takes a frame pointer at any level of optimization. */
KEEP static void
middle (int size)
{
  volatile char *bytes = __builtin_alloca (size);

  *bytes = 0;
  raise (SIGUSR1);
  sink += *bytes;
}

KEEP static void
descend (int depth) /* NOLINT(misc-no-recursion) */
{
  if (depth > 1)
    descend (depth - 1);
  else
    leaf ();
  sink++;
}

static inline __attribute__ ((always_inline)) void
inlined (int depth)
{
  if (depth > 0)
    descend (depth); /* the line in inlined */
  else
    middle (100);
  sink++;
}

KEEP static void
outer (int depth)
{
  inlined (depth); /* the line in outer */
  sink++;
}

int
main (int argc, char **argv)
{
  struct sigaction printing = { .sa_sigaction = print_cb, .sa_flags = SA_SIGINFO };

  stack_end = (uint64_t *) argv;
  sigaction (SIGILL, &printing, NULL);
  sigaction (SIGTRAP, &printing, NULL);
  sigaction (SIGUSR1, &(struct sigaction){ .sa_handler = handler }, NULL);
  outer ((int) strtol (argv[1], NULL, 10));

  return 1;
}
