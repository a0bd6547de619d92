/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Interned byte strings with dense ids. Id 0 is the empty string. Not thread-safe while it grows. */

#pragma once

#include <glib.h>

#define EMBER_NONE G_MAXUINT32

typedef guint32 EmberStringId;
typedef struct _EmberStrings EmberStrings;

EmberStrings *ember_strings_new (void);
void ember_strings_free (EmberStrings *self);
guint32 ember_strings_get_count (const EmberStrings *self);

/* EMBER_NONE if it was never added. */
EmberStringId ember_strings_find (const EmberStrings *self, const char *text, gsize length);
EmberStringId ember_strings_add (EmberStrings *self, const char *text, gsize length);

/* NUL-terminated, and valid for as long as @self. */
const char *ember_strings_get (const EmberStrings *self, EmberStringId id);
gsize ember_strings_get_length (const EmberStrings *self, EmberStringId id);

guint64 ember_strings_hash (const char *text, gsize length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberStrings, ember_strings_free)
