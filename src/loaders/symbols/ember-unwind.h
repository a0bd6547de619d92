/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the callers in a copy of a thread's stack, by call frame information or else by frame pointers. */

#pragma once

#include "ember-cfi.h"

/* More than a dump of 64 KiB can hold. */
#define EMBER_MAX_UNWOUND_FRAMES 8200

typedef enum
{
  EMBER_MACHINE_OTHER,
  EMBER_MACHINE_X86_64,
  EMBER_MACHINE_AARCH64,
} EmberMachine;

/* What the unwinder asks about the code of the process. */
typedef struct
{
  /* NULL if there is none. */
  const EmberUnwindRule *(*find_rule) (guint64 address, gpointer user_data);
  gboolean (*is_code) (guint64 address, gpointer user_data);

  /* Whether the function that holds @address can have been called by the instruction before @return_address.
   */
  gboolean (*can_return_to) (guint64 address, guint64 return_address, gpointer user_data);
  gpointer user_data;
} EmberCode;

typedef struct
{
  EmberMachine machine; /* not EMBER_MACHINE_OTHER */
  guint64 pc;
  EmberRegisters registers; /* at least the stack pointer */
  EmberStackDump dump;
} EmberThreadState;

/* The DWARF number of the stack pointer. */
guint ember_machine_get_sp (EmberMachine self);

/* Fills @addresses, which has room for EMBER_MAX_UNWOUND_FRAMES, leaf first. Each lies within the instruction
 * that was running, so a return address has been lowered by 1. There is at least one. Returns why they end.
 */
EmberStep ember_unwind (const EmberThreadState *state, const EmberCode *code, guint64 *addresses,
                        gsize *n_addresses);
