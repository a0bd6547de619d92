/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Merges streams by time. Unlike libbabeltrace2's muxer, it goes on when time runs backwards or one stream
 * fails. */

#pragma once

#include <babeltrace2/babeltrace.h>
#include <glib.h>

typedef struct _EmberMerge EmberMerge;

EmberMerge *ember_merge_new (void);
void ember_merge_free (EmberMerge *self);

/* Takes @iterator. @name is for messages, and must outlive @self. */
void ember_merge_add (EmberMerge *self, bt_message_iterator *iterator, guint32 number, const char *name);

/* Writes the records of all streams. */
void ember_merge_run (EmberMerge *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberMerge, ember_merge_free)
