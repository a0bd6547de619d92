/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The labels of a pprof profile's samples. Two of them have a meaning of their own. */

#pragma once

#include "ember-label-writer.h"
#include "ember-pprof-message.h"

/* `pprof -diff_base` gives a label to the samples of the baseline, and negates them. */
gboolean ember_pprof_has_baseline (const EmberPprofMessage *message);
gboolean ember_pprof_is_baseline (const EmberPprofMessage *message, EmberSlice sample);

/* Emberline's exports give each sample a label with its state. */
gboolean ember_pprof_has_states (const EmberPprofMessage *message);
EmberState ember_pprof_get_state (const EmberPprofMessage *message, EmberSlice sample);

/* All others. Without @has_states, a label called "state" is one of them. */
const EmberLabels *ember_pprof_make_labels (const EmberPprofMessage *message, EmberSlice sample,
                                            gboolean has_states, EmberLabelWriter *writer);
