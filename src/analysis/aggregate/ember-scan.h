/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A scan sums up consecutive rows of a track into a ledger.
 *
 * A call that begins and ends within the scan goes to the ledger. The entries and exits that find no partner
 * are left over as marks, like the brackets that remain of ")) (()) (". Scans of neighbouring stretches join
 * by adding their ledgers and replaying their marks, which is what makes the range index exact. */

#pragma once

#include "ember-gauge.h"
#include "ember-ledger.h"

typedef struct
{
  gsize row;
  gint64 clock; /* the weight of the scan's rows before this one */
} EmberMark;

typedef struct
{
  EmberGauge gauge;
  EmberLedger *ledger;
  gint64 clock;
  EmberSlab marks;
  gsize n_marks;
  gsize n_open; /* so many of the last marks are entries that an exit can close */
} EmberScan;

void ember_scan_init (EmberScan *self, const EmberGauge *gauge, EmberLedger *ledger);
void ember_scan_clear (EmberScan *self);

/* Whole rows. Where rows last, @end must be below the number of rows: the last row has no length. */
void ember_scan_rows (EmberScan *self, gsize first, gsize end);

/* Takes in what @row does to the calls, at that clock. */
void ember_scan_mark (EmberScan *self, gsize row, gint64 clock);

/* What a window adds to the whole rows from `first` up to the one before `end`: the row that reaches into it;
 * and its last row, and the calls that are open at either end. */
void ember_scan_begin_window (EmberScan *self, const EmberWindow *window);
void ember_scan_end_window (EmberScan *self, const EmberWindow *window, const EmberProfile *profile);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberScan, ember_scan_clear)
