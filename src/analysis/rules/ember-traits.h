/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rules' verdict on each frame of a profile. */

#pragma once

#include "ember-rules.h"

/* By frame. It is worked out once, and lives as long as the profile. */
const EmberTraits *ember_traits_get (const EmberProfile *profile);

/* Whether a thread with this frame on top is waiting, for a file that does not record states. */
static inline gboolean
ember_traits_show_waiting (EmberTraits self)
{
  return (self.traits & (EMBER_TRAITS_WAITING | EMBER_TRAIT_SWITCH | EMBER_TRAIT_PLUMBING)) != 0;
}

/* The states of @metric in which the file says that a thread is off the CPU, as bits; and those in which it
 * may be, because the file does not say. */
guint ember_metric_get_off_states (const EmberMetric *metric);
guint ember_metric_get_unsure_states (const EmberMetric *metric);

static inline gboolean
ember_metric_can_wait (const EmberMetric *metric)
{
  return (ember_metric_get_off_states (metric) | ember_metric_get_unsure_states (metric)) != 0;
}
