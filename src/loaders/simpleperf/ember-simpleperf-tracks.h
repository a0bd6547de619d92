/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-simpleperf-report.h"

/* Writes the metrics, threads, samples and waits of @report to its builder. */
void ember_simpleperf_write_tracks (EmberSimpleperfReport *report);
