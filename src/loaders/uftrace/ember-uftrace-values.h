/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What follows a record: a call's arguments, its return value, or the data of an event. */

#pragma once

#include "ember-label-writer.h"
#include "ember-uftrace-arguments.h"

/* Takes the items of @layout from @reader, and adds them to @labels. FALSE if the file ends first. */
gboolean ember_uftrace_read_items (const EmberUftraceInfo *info, EmberReader *reader, const GArray *layout,
                                   EmberLabelWriter *labels);

/* Its text is NULL if the file ends first. */
EmberSlice ember_uftrace_take_event_data (const EmberUftraceInfo *info, EmberReader *reader);
