/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-registers.h"

#include <elf.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>

#define X86_SYSCALL_SIZE 2

G_GNUC_UNUSED static gboolean
transfer (int request, gint32 tid, void *registers, gsize size)
{
  struct iovec vector = { registers, size };

  return ptrace (request, tid, GSIZE_TO_POINTER (NT_PRSTATUS), &vector) == 0 && vector.iov_len == size;
}

gboolean
ember_registers_read (gint32 tid, guint64 registers[EMBER_N_SAMPLED_REGISTERS])
{
#if defined(__x86_64__)
  struct user_regs_struct r;

  if (!transfer (PTRACE_GETREGSET, tid, &r, sizeof r))
    return FALSE;

  memcpy (registers,
          (guint64[]){ r.rax, r.rbx, r.rcx, r.rdx, r.rsi, r.rdi, r.rbp, r.rsp, r.rip, r.r8, r.r9, r.r10,
                       r.r11, r.r12, r.r13, r.r14, r.r15 },
          EMBER_N_SAMPLED_REGISTERS * sizeof *registers);
  return TRUE;
#elif defined(__aarch64__)
  struct user_regs_struct r;

  if (!transfer (PTRACE_GETREGSET, tid, &r, sizeof r))
    return FALSE;

  memcpy (registers, &r, EMBER_N_SAMPLED_REGISTERS * sizeof *registers);
  return TRUE;
#else
  return FALSE;
#endif
}

gboolean
ember_registers_read_call (gint32 tid, EmberCall *call)
{
#if defined(__x86_64__)
  struct user_regs_struct r;

  if (!transfer (PTRACE_GETREGSET, tid, &r, sizeof r))
    return FALSE;

  *call =
      (EmberCall){ (gint64) r.orig_rax, { r.rdi, r.rsi, r.rdx, r.r10, r.r8, r.r9 }, (gint64) r.rax, r.rip };
  return call->number >= 0;
#else
  return FALSE;
#endif
}

static void
write_call (gint32 tid, const EmberCall *call, gboolean begins)
{
#if defined(__x86_64__)
  struct user_regs_struct r;

  if (!transfer (PTRACE_GETREGSET, tid, &r, sizeof r))
    return;

  r.orig_rax = begins ? -1 : call->number;
  r.rax = begins ? call->number : call->result;
  r.rip = begins ? call->ip - X86_SYSCALL_SIZE : call->ip;
  r.rdi = call->arguments[0];
  r.rsi = call->arguments[1];
  r.rdx = call->arguments[2];
  r.r10 = call->arguments[3];
  r.r8 = call->arguments[4];
  r.r9 = call->arguments[5];
  transfer (PTRACE_SETREGSET, tid, &r, sizeof r);
#endif
}

void
ember_registers_end_call (gint32 tid, const EmberCall *call)
{
  write_call (tid, call, FALSE);
}

void
ember_registers_begin_call (gint32 tid, const EmberCall *call)
{
  write_call (tid, call, TRUE);
}
