/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-job.h"
#include "ember-ledger.h"
#include "ember-tree.h"

/* Grows the tree that the query makes of the ledgers' stacks: grouped, grafted, filtered, and merged by
 * label. Each entry's `stack` becomes its node, or EMBER_NONE if it counts for nothing; an entry whose weight
 * went to another function loses its calls. @tree is initialised here, also when the job fails. */
gboolean ember_shape (EmberTree *tree, const EmberProfile *profile, const EmberQuery *query,
                      EmberLedger *ledgers, guint n_ledgers, EmberJob *job);

/* Where the query takes each stack of the profile, groups aside: entry i of @ledger is one call of stack i,
 * shaped as above. Both start from zeroes, and must be cleared. */
gboolean ember_shape_stacks (EmberTree *tree, EmberLedger *ledger, const EmberProfile *profile,
                             const EmberQuery *query, EmberJob *job);
