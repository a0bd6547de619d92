/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A private temporary folder, removed with its last reference. It only ever holds plain files and folders, so
 * nothing written to it can lead outside. Because it may live in memory, its size counts against the job's
 * memory budget. One thread at a time may add to it. */

#pragma once

#include "ember-reader.h"

/* Past these, adding fails with EMBER_ERROR_LIMIT. A folder at the top stands for an archive or a copy, and
 * counts toward neither. */
#define EMBER_MAX_SCRATCH_ENTRIES 100000U
#define EMBER_MAX_SCRATCH_DEPTH 64U

typedef struct _EmberScratch EmberScratch;

EmberScratch *ember_scratch_new (EmberJob *job, GError **error);
EmberScratch *ember_scratch_ref (EmberScratch *self);
void ember_scratch_unref (EmberScratch *self);
const char *ember_scratch_get_path (EmberScratch *self);

/* Removes the folders that are still in use, for a process that is about to die. */
void ember_scratch_remove_all (void);

/* Fails if @n_entries are more than EMBER_MAX_SCRATCH_ENTRIES, which limits archives and folders too. */
gboolean ember_scratch_check_n_entries (guint n_entries, GError **error);

/* Whether @entry stays inside: it has no ".." part. A leading slash means nothing. */
gboolean ember_scratch_is_safe_entry (const char *entry);

/* Both make the folders above @entry, and refuse one that is not safe. @content must use the same job. */
gboolean ember_scratch_add_folder (EmberScratch *self, const char *entry, GError **error);
gboolean ember_scratch_add_file (EmberScratch *self, const char *entry, EmberReader *content, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberScratch, ember_scratch_unref)
