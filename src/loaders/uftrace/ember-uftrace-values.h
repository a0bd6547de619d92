/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What follows a record, as labels: a call's arguments, its return value, or the numbers of an event. */

#pragma once

#include "ember-label-writer.h"
#include "ember-uftrace-arguments.h"

/* Takes the items of @layout from @reader, and adds them to @labels. FALSE if the file ends first. */
gboolean ember_uftrace_read_items (const EmberUftraceInfo *info, EmberReader *reader, const GArray *layout,
                                   EmberLabelWriter *labels);

/* Likewise for the data of the event with that @id. */
gboolean ember_uftrace_read_event_data (const EmberUftraceInfo *info, EmberReader *reader, guint64 id,
                                        EmberLabelWriter *labels);

/* The names of the program's own events, by id, from the file `events.txt`. */
GHashTable *ember_uftrace_read_event_names (EmberInput *folder);
EmberStringId ember_uftrace_add_event_name (GHashTable *names, guint64 id, EmberBuilder *builder);
