/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A scan sums up consecutive rows of a track into stats by stack.
 *
 * A call that begins and ends within the scan goes to those stats. The entries and exits that find no partner
 * are left over as unpaired calls, like the brackets that remain of ")) (()) (". Scans of neighbouring
 * stretches join by adding their stats and replaying their unpaired calls, which is what makes the range
 * index exact. */

#pragma once

#include "ember-row-weigher.h"
#include "ember-stats-by-stack.h"

typedef struct
{
  gsize row;
  gint64 clock; /* the weight of the scan's rows before this one */
} EmberUnpairedCall;

typedef struct
{
  EmberRowWeigher weigher;
  EmberStatsByStack *by_stack;
  gint64 clock;
  EmberBuffer unpaired;
  gsize n_unpaired;
  gsize first_open; /* the unpaired calls from here on are entries that an exit can close */
} EmberScan;

void ember_scan_init (EmberScan *self, const EmberRowWeigher *weigher, EmberStatsByStack *by_stack);
void ember_scan_clear (EmberScan *self);

/* Whole rows. Where rows last, @end must be below the number of rows: the last row has no length. */
void ember_scan_rows (EmberScan *self, gsize first, gsize end);

/* Goes on as if it had read the rows of another scan too, which had these unpaired calls and this clock. The
 * stats of that scan are not added. */
void ember_scan_join (EmberScan *self, const EmberUnpairedCall *unpaired, gsize n_unpaired, gint64 clock);

/* Forgets the unpaired calls and the clock, but not the stats. */
void ember_scan_restart (EmberScan *self);

/* What a row range adds to the whole rows from `first` up to the one before `end`: the row that reaches into
 * it; and its last row, and the calls that are open at either end. */
void ember_scan_begin_range (EmberScan *self, const EmberRowRange *row_range);
void ember_scan_end_range (EmberScan *self, const EmberRowRange *row_range, const EmberProfile *profile);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberScan, ember_scan_clear)
