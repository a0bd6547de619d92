/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All that depends on the processor. Registers are numbered as in <asm/perf_regs.h>. */

#pragma once

#include <glib.h>

#if defined(__x86_64__)
#define EMBER_REGISTER_MASK 0xff01ffULL /* ax to ip, and r8 to r15 */
#define EMBER_N_SAMPLED_REGISTERS 17
#define EMBER_REGISTER_SP 7
#elif defined(__aarch64__)
#define EMBER_REGISTER_MASK 0x1ffffffffULL
#define EMBER_N_SAMPLED_REGISTERS 33
#define EMBER_REGISTER_SP 31
#else
#define EMBER_REGISTER_MASK 0ULL /* nothing can be recorded */
#define EMBER_N_SAMPLED_REGISTERS 2
#define EMBER_REGISTER_SP 0
#endif

/* On both, ip follows sp. */
#define EMBER_SP_AND_IP_MASK (3ULL << EMBER_REGISTER_SP)

/* Of a thread that ptrace has stopped. FALSE if it is gone, or runs 32-bit code. */
gboolean ember_registers_read (gint32 tid, guint64 registers[EMBER_N_SAMPLED_REGISTERS]);

typedef struct
{
  gint64 number;
  guint64 arguments[6];
  gint64 result;
  guint64 ip; /* after the instruction that made it */
} EmberCall;

/* The system call that a stopped thread is about to return from; FALSE if there is none. Always so on
 * AArch64, where the kernel has by then forgotten the number and the first argument. */
gboolean ember_registers_read_call (gint32 tid, EmberCall *call);

/* Has a stopped thread return from @call, or make it. */
void ember_registers_end_call (gint32 tid, const EmberCall *call);
void ember_registers_begin_call (gint32 tid, const EmberCall *call);
