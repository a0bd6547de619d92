/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-registers.h"

#include <elf.h>
#include <errno.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>

/* A result that the kernel turns into a restart or into EINTR. Its headers do not export it. */
#define ERESTARTNOHAND 514

G_GNUC_UNUSED static gboolean
transfer (int request, gint32 tid, void *registers, gsize size)
{
  struct iovec vector = { registers, size };

  return ptrace (request, tid, GSIZE_TO_POINTER (NT_PRSTATUS), &vector) == 0 && vector.iov_len == size;
}

gboolean
ember_registers_read (gint32 tid, guint64 registers[EMBER_N_REGISTERS])
{
#if defined(__x86_64__)
  struct user_regs_struct r;

  if (!transfer (PTRACE_GETREGSET, tid, &r, sizeof r))
    return FALSE;

  memcpy (registers,
          (guint64[]){ r.rax, r.rbx, r.rcx, r.rdx, r.rsi, r.rdi, r.rbp, r.rsp, r.rip, r.r8, r.r9, r.r10,
                       r.r11, r.r12, r.r13, r.r14, r.r15 },
          EMBER_N_REGISTERS * sizeof *registers);
  return TRUE;
#elif defined(__aarch64__)
  struct user_regs_struct r;

  if (!transfer (PTRACE_GETREGSET, tid, &r, sizeof r))
    return FALSE;

  memcpy (registers, &r, EMBER_N_REGISTERS * sizeof *registers);
  return TRUE;
#else
  return FALSE;
#endif
}

void
ember_registers_restart_call (gint32 tid)
{
#if defined(__x86_64__)
  struct user_regs_struct r;

  /* close() has released its descriptor even then. */
  if (transfer (PTRACE_GETREGSET, tid, &r, sizeof r) && (gint64) r.orig_rax >= 0 && r.orig_rax != SYS_close
      && (gint64) r.rax == -EINTR)
    {
      r.rax = (guint64) -ERESTARTNOHAND;
      transfer (PTRACE_SETREGSET, tid, &r, sizeof r);
    }
#endif
}
