/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Call frame information: how to get the registers of a function's caller from its own, and from the stack.
 */

#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

/* The general registers, by DWARF's numbers. */
#define EMBER_N_REGISTERS 32

typedef struct
{
  guint64 values[EMBER_N_REGISTERS];
  guint32 known; /* a bit for each */
} EmberRegisters;

/* A copy of the top of a 64-bit, little-endian stack. */
typedef struct
{
  guint64 address;
  const guint8 *bytes;
  gsize size;
} EmberStackDump;

typedef enum
{
  EMBER_STEP_DONE,
  EMBER_STEP_AT_ROOT,     /* there is no caller */
  EMBER_STEP_OUT_OF_DUMP, /* the caller's frame lies beyond the copy */
  EMBER_STEP_STUCK,       /* there is no rule, or it takes a register that is not known */
} EmberStep;

/* The rule for one address. */
typedef struct _EmberUnwindRule EmberUnwindRule;

/* NULL if @cfi, which may be NULL and must outlive the result, has none. */
EmberUnwindRule *ember_unwind_rule_new (Dwarf_CFI *cfi, guint64 address);
void ember_unwind_rule_free (EmberUnwindRule *self);

/* Whether the code returns from a signal handler, so that the "caller" was interrupted and made no call. */
gboolean ember_unwind_rule_is_signal (const EmberUnwindRule *self);

/* Whether it finds the frame by that register. */
gboolean ember_unwind_rule_is_based_on (const EmberUnwindRule *self, guint number);

/* Makes @registers those of the caller; @sp is the number of the stack pointer. */
EmberStep ember_unwind_rule_apply (const EmberUnwindRule *self, const EmberStackDump *dump, guint sp,
                                   EmberRegisters *registers, guint64 *return_address);

static inline gboolean
ember_registers_has (const EmberRegisters *self, guint64 number)
{
  return number < EMBER_N_REGISTERS && (self->known >> number & 1) != 0;
}

static inline void
ember_registers_set (EmberRegisters *self, guint number, guint64 value)
{
  self->values[number] = value;
  self->known |= 1U << number;
}

gboolean ember_stack_dump_read (const EmberStackDump *self, guint64 address, guint64 *word);
