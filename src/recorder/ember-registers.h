/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All that depends on the processor. Registers are numbered as in <asm/perf_regs.h>. */

#pragma once

#include <glib.h>

#if defined(__x86_64__)
#define EMBER_REGISTER_MASK 0xff01ffULL /* ax to ip, and r8 to r15 */
#define EMBER_N_REGISTERS 17
#define EMBER_REGISTER_SP 7
#elif defined(__aarch64__)
#define EMBER_REGISTER_MASK 0x1ffffffffULL
#define EMBER_N_REGISTERS 33
#define EMBER_REGISTER_SP 31
#else
#define EMBER_REGISTER_MASK 0ULL /* nothing can be recorded */
#define EMBER_N_REGISTERS 2
#define EMBER_REGISTER_SP 0
#endif

/* On both, ip follows sp. */
#define EMBER_SP_AND_IP_MASK (3ULL << EMBER_REGISTER_SP)

/* Of a thread that ptrace has stopped. FALSE if it is gone, or runs 32-bit code. */
gboolean ember_registers_read (gint32 tid, guint64 registers[EMBER_N_REGISTERS]);

/* Some system calls, such as epoll_wait(), fail with EINTR when ptrace stops their thread. This has the
 * kernel repeat the call instead, unless a signal handler runs. */
void ember_registers_restart_call (gint32 tid);
