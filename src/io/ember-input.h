/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A file or folder to load. A file can be read any number of times, from any thread, and comes decompressed.
 * It is opened only once, so all readers see the same file. Reading it counts toward the job's progress. */

#pragma once

#include "ember-reader.h"
#include "ember-scratch.h"

/* How much of a file's start is at hand for telling its format. */
#define EMBER_INPUT_HEAD_SIZE ((gsize) 64 << 10)

typedef struct _EmberInput EmberInput;

/* Errors do not name the input: the caller does. */
EmberInput *ember_input_new_for_path (const char *path, const char *name, EmberJob *job, GError **error);
EmberInput *ember_input_new_for_bytes (GBytes *bytes, const char *name, EmberJob *job);

/* For the file or folder @entry of @scratch, which lasts as long as the input and its children. */
EmberInput *ember_input_new_for_scratch (EmberScratch *scratch, const char *entry, const char *name,
                                         EmberJob *job, GError **error);

EmberInput *ember_input_ref (EmberInput *self);
void ember_input_unref (EmberInput *self);
EmberJob *ember_input_get_job (EmberInput *self);

/* For messages. */
const char *ember_input_get_name (EmberInput *self);

/* On this machine, for libraries and programs that open files themselves; NULL for bytes in memory. */
const char *ember_input_get_path (EmberInput *self);

/* Call it once such a program has read the input. Fails if the path now leads to another file, and notes
 * damage if this one was written to. */
gboolean ember_input_check_path (EmberInput *self, GError **error);

gboolean ember_input_is_folder (EmberInput *self);
gboolean ember_input_is_compressed (EmberInput *self);

/* As stored, so before decompression; 0 for a folder. */
guint64 ember_input_get_size (EmberInput *self);

/* The first bytes, as they are and as UTF-8 text. Empty for a folder. Not thread-safe. */
EmberSlice ember_input_get_head (EmberInput *self);
EmberSlice ember_input_get_text_head (EmberInput *self);

/* The input must outlive its readers. */
EmberReader *ember_input_open (EmberInput *self);
EmberReader *ember_input_open_text (EmberInput *self);

/* Like ember_input_open(), but not counted as progress: for a look ahead. */
EmberReader *ember_input_peek (EmberInput *self);

/* Some of the stored bytes, never decompressed, so that the parts of a plain file can be read in parallel. */
EmberReader *ember_input_open_part (EmberInput *self, guint64 offset, guint64 size);

/* Copies a few stored bytes, and returns how many there were. Not counted as progress. */
gsize ember_input_read_at (EmberInput *self, guint64 offset, gpointer buffer, gsize size);

/* A sentence about damage met so far, in the compression or by a write to the file, or NULL. For a folder, it
 * is about a write to one of its entries. */
const char *ember_input_get_damage (EmberInput *self);

/* A folder's entries: their names in byte order, and one of them. */
GStrv ember_input_list (EmberInput *self, GError **error);
EmberInput *ember_input_new_child (EmberInput *self, const char *name, GError **error);

/* The folder that holds a file on disk. Damage in it counts as the file's. */
EmberInput *ember_input_new_parent (EmberInput *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberInput, ember_input_unref)
