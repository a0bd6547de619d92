/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-sysprof-names.h"

/* Sorts @capture, and writes its samples, allocations, marks and counters. FALSE if it has none. */
gboolean ember_sysprof_write_events (EmberBuilder *builder, EmberSysprofCapture *capture,
                                     EmberSysprofNames *names);
