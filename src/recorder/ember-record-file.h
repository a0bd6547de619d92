/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The file of a recording. It is private, because stacks hold the program's data. It has a temporary name
 * until the program has started, and only grows from then on, so that it opens however the recorder ends. */

#pragma once

#include <gio/gio.h>

typedef struct _EmberRecordFile EmberRecordFile;

EmberRecordFile *ember_record_file_new (const char *path, GError **error);

/* Removes the file, unless it was published. */
void ember_record_file_free (EmberRecordFile *self);

/* Gives the file its name. One that had the name becomes NAME.old. */
void ember_record_file_publish (EmberRecordFile *self);

/* After the first failure, these do nothing. */
void ember_record_file_append (EmberRecordFile *self, const void *bytes, gsize size);
void ember_record_file_flush (EmberRecordFile *self);
void ember_record_file_replace_start (EmberRecordFile *self, const void *bytes, gsize size);

guint64 ember_record_file_get_size (const EmberRecordFile *self);

/* @error may be NULL. */
gboolean ember_record_file_check (const EmberRecordFile *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberRecordFile, ember_record_file_free)
