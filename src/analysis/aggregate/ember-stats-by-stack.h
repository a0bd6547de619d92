/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stats by stack, for the stacks that a query meets. They lie in the order in which they were met, so a
 * short range of a profile with millions of stacks touches little memory. */

#pragma once

#include "ember-stack-stats.h"

/* The most that ember_stats_by_stack_index_rows() takes. */
#define EMBER_ROWS_PER_STEP 1024

typedef struct
{
  EmberStackEntry *entries;
  guint32 n_entries;
  gint64 idle_weight; /* what was left out of them as idle */

  /*< private >*/
  EmberBuffer buffer;
  EmberBuffer slots; /* by stack: its entry in this section, plus 1 */
  guint32 section_start;
  EmberStackId under;
  EmberFrameId group;
} EmberStatsByStack;

void ember_stats_by_stack_init (EmberStatsByStack *self, const EmberProfile *profile);
void ember_stats_by_stack_clear (EmberStatsByStack *self);

/* Drops all entries. */
void ember_stats_by_stack_reset (EmberStatsByStack *self);

/* What follows belongs to that group, and hangs under that stack. */
void ember_stats_by_stack_set_section (EmberStatsByStack *self, EmberFrameId group, EmberStackId under);

/* A new entry, even if the stack has one. */
EmberStackEntry *ember_stats_by_stack_append (EmberStatsByStack *self, EmberStackId stack);

/* Ends the section, after which the entries may be given other stacks. */
void ember_stats_by_stack_end_section (EmberStatsByStack *self);

/* Gives the stack of each row an entry, and puts its index in @indexes. */
void ember_stats_by_stack_index_rows (EmberStatsByStack *self, const EmberRow *rows, guint n_rows,
                                      guint32 *indexes);

/* Valid until the next entry is added. */
static inline EmberStackStats *
ember_stats_by_stack_get (EmberStatsByStack *self, EmberStackId stack)
{
  guint32 slot = ((const guint32 *) self->slots.data)[stack];

  return G_LIKELY (slot != 0) ? &self->entries[slot - 1].stats
                              : &ember_stats_by_stack_append (self, stack)->stats;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberStatsByStack, ember_stats_by_stack_clear)
