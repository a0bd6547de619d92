/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A file or folder on disk that is opened once, so that every read sees the same one even if another is moved
 * to its path meanwhile. All functions are thread-safe.
 *
 * Open files together keep at most a quarter of the descriptors that the process may have. One beyond that is
 * opened again for each read, and the read fails if the path now leads to another file. */

#pragma once

#include <gio/gio.h>

typedef struct _EmberDiskFile EmberDiskFile;

/* @path is relative to @folder, or to the working folder if that is NULL. Errors do not name the file. */
EmberDiskFile *ember_disk_file_open (EmberDiskFile *folder, const char *path, GError **error);
EmberDiskFile *ember_disk_file_ref (EmberDiskFile *self);
void ember_disk_file_unref (EmberDiskFile *self);

gboolean ember_disk_file_is_folder (EmberDiskFile *self);

/* As it was when the file was opened; 0 for a folder. */
guint64 ember_disk_file_get_size (EmberDiskFile *self);

/* Whether the file was written, or moved to its place, after @folder was opened. */
gboolean ember_disk_file_is_newer_than (EmberDiskFile *self, EmberDiskFile *folder);

/* What was found right after a read. */
typedef struct
{
  gboolean has_changed; /* something has written to the file since it was opened */
  guint64 size;
} EmberDiskFileState;

/* Returns the number of bytes read, or -1. */
gssize ember_disk_file_read (EmberDiskFile *self, guint64 offset, gpointer buffer, gsize size,
                             EmberDiskFileState *state, GError **error);

/* Fails unless @path leads to this file. */
gboolean ember_disk_file_check_path (EmberDiskFile *self, const char *path, EmberDiskFileState *state,
                                     GError **error);

/* The names in a folder, in byte order. */
GStrv ember_disk_file_list (EmberDiskFile *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberDiskFile, ember_disk_file_unref)
