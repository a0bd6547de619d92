/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows of a list of markers, counters or labels, for programs and spreadsheets. */

#pragma once

#include "ember-event-list.h"
#include "ember-json-writer.h"

/* A line of column ids, then @count rows from @first. */
void ember_event_rows_write (const EmberEventList *list, guint first, guint count, char separator,
                             EmberOutput *output);

/* "rows", as a member of the open object. A marker's labels are an object there. */
void ember_event_rows_put_json (const EmberEventList *list, EmberJsonWriter *json);

/* An object of keys and values. */
void ember_json_put_labels (EmberJsonWriter *json, const char *key, const EmberLabels *labels);
