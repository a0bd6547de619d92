/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A thread's registers and the top of its stack at one moment. The reader of the recording unwinds it. */

#pragma once

#include "ember-proc.h"

/* With the rest of a sample, it must fit a record of 64 KiB. */
#define EMBER_MAX_STACK_BYTES (60 * 1024)

/* Reference-counted. */
typedef struct
{
  guint64 ip;
  gboolean is_in_kernel;
  gboolean has_all_registers; /* or only sp and ip */
  gsize n_words;
  guint64 words[]; /* the fields CALLCHAIN, REGS_USER and STACK_USER of a sample */
} EmberStackCopy;

/* From those fields as the kernel wrote them, without the unused part of the dump. */
EmberStackCopy *ember_stack_copy_new_from_sample (guint64 ip, gboolean is_in_kernel, const guint64 *fields);

/* Of a thread that is asleep, which notices nothing. NULL if it cannot be read, or if it @is_running. */
EmberStackCopy *ember_stack_copy_new_from_waiting (EmberTask task, gsize max_bytes, gboolean *is_running);

/* Of a thread that ptrace has stopped. NULL if it cannot be read. */
EmberStackCopy *ember_stack_copy_new_from_stopped (EmberTask task, gsize max_bytes);

/* Replaces *@place. Either may be NULL. */
void ember_stack_copy_set (EmberStackCopy **place, EmberStackCopy *stack);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberStackCopy, g_rc_box_release)
