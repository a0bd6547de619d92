/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The text of a source file that a profile names. The profile may be a stranger's, so only regular files are
 * read, and only up to a size. These functions block. */

#pragma once

#include "ember-input.h"

#define EMBER_SOURCE_MAX_BYTES (16U << 20)

typedef struct
{
  char *path; /* where it was found */
  char *text; /* valid UTF-8 without a byte order mark; lines end in "\n" alone */
} EmberSourceFile;

/* The file at @path, for a caller that wants its bytes as they are. Errors do not name it. */
EmberInput *ember_source_file_open (const char *path, EmberJob *job, GError **error);

/* Reads @name itself if that is a regular file; else the longest tail of it that is one under any of @roots,
 * which may be NULL. G_IO_ERROR_NOT_FOUND is the cue to ask for a source folder. */
EmberSourceFile *ember_source_file_read (const char *name, const char *const *roots, GError **error);
void ember_source_file_free (EmberSourceFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSourceFile, ember_source_file_free)
