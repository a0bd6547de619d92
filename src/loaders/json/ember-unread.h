/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How the JSON formats tell of the events and samples that they leave out. */

#pragma once

#include "ember-builder.h"

/* Kinds of events that are valid, but that the model has no place for. */
typedef enum
{
  EMBER_UNREAD_ALLOCATIONS,
  EMBER_UNREAD_SYSTEM,
  EMBER_UNREAD_OTHER,
  EMBER_UNREAD_N_KINDS
} EmberUnreadKind;

/* Adds a fact for each kind, and a warning if together they are much of @n_all, which includes them. */
void ember_unread_report (EmberBuilder *builder, const guint64 counts[EMBER_UNREAD_N_KINDS], guint64 n_all);

/* Warns of samples that are left out because their stack, time or weight is missing or makes no sense. */
void ember_unread_report_samples (EmberBuilder *builder, guint64 n_broken, guint64 n_all);
