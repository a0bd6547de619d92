/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes compressed files and archives, with another library than the one that unpacks the streams. */

#pragma once

#include "ember-test.h"

/* A type of entry, beside those of <sys/stat.h>. */
#define EMBER_TEST_HARD_LINK ((mode_t) 1)

typedef struct
{
  const char *name;
  const char *content; /* NULL for a folder; for a link, its target */
  mode_t type;         /* 0 for a file or folder */
  gsize size;          /* 0 means strlen() */
} EmberTestEntry;

/* @filter is "gzip", "zstd", "xz", "bzip2" or "lz4". */
GBytes *ember_test_compress (const char *filter, gconstpointer data, gsize size);

/* @format is "zip", "pax" or "gnutar"; @filter may be NULL; @entries end with one that has no name. */
GBytes *ember_test_archive (const char *format, const char *filter, const EmberTestEntry *entries);

/* All that is left in @reader, which it takes. */
char *ember_test_drain (EmberReader *reader);

/* The names in a folder, sorted and joined by spaces. */
char *ember_test_list (const char *folder);
