/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-export-private.h"
#include "ember-trace-fields-writer.h"

/* Writes the markers, counters and flows of the query's range and threads as items of "traceEvents". */
void ember_trace_export_markers (const EmberExport *export, EmberJsonWriter *json,
                                 EmberTraceNumbering *numbering);
