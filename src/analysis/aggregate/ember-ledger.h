/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tallies by stack, for the stacks that a query meets. They lie in the order in which they were met, so a
 * short range of a profile with millions of stacks touches little memory. */

#pragma once

#include "ember-profile.h"
#include "ember-tally.h"

typedef struct
{
  EmberTally tally;
  EmberStackId stack; /* in the profile; ember-shape.h turns it into a node of the graph */
  EmberStackId under; /* the calls that a grafted sample hangs under */
  EmberFrameId group;
} EmberEntry;

typedef struct
{
  EmberEntry *entries;
  guint32 n_entries;

  /*< private >*/
  EmberSlab slab;
  EmberSlab slots; /* by stack: its entry in this section, plus 1 */
  guint32 section_start;
  EmberStackId under;
  EmberFrameId group;
} EmberLedger;

void ember_ledger_init (EmberLedger *self, const EmberProfile *profile);
void ember_ledger_clear (EmberLedger *self);

/* Drops all entries. */
void ember_ledger_reset (EmberLedger *self);

/* What follows belongs to that group, and hangs under that stack. */
void ember_ledger_set_section (EmberLedger *self, EmberFrameId group, EmberStackId under);

/* A new entry, even if the stack has one. */
EmberEntry *ember_ledger_append (EmberLedger *self, EmberStackId stack);

/* Valid until the next entry is added. */
static inline EmberTally *
ember_ledger_get (EmberLedger *self, EmberStackId stack)
{
  guint32 slot = ((const guint32 *) self->slots.data)[stack];

  return G_LIKELY (slot != 0) ? &self->entries[slot - 1].tally : &ember_ledger_append (self, stack)->tally;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberLedger, ember_ledger_clear)
