/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which of LTTng's events matter, and where their fields are. */

#pragma once

#include <babeltrace2/babeltrace.h>

#include "ember-ctf-record.h"

/* How to turn the events of one class into records, worked out once. */
typedef struct _EmberEventPlan EmberEventPlan;

/* NULL for a class that is of no use. Free it with g_free(). */
EmberEventPlan *ember_event_plan_new (const bt_event_class *event_class);

/* @record has the time and the stream. */
void ember_event_plan_write (const EmberEventPlan *self, const bt_event *event, EmberCtfRecord record);
