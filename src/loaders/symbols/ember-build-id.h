/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Build ids, by which a reader tells that a program was rebuilt after it was recorded. The recorder uses this
 * too, so it does without libelf. */

#pragma once

#include <glib.h>

#define EMBER_MAX_BUILD_ID_SIZE 20

/* As in a mapping of perf.data. The size is 0 if there is none. */
typedef struct
{
  guint8 size;
  guint8 reserved[3];
  guint8 bytes[EMBER_MAX_BUILD_ID_SIZE];
} EmberBuildId;

EmberBuildId ember_build_id_read_file (const char *path);
EmberBuildId ember_build_id_read_kernel (void);

/* In lower-case hex. */
char *ember_build_id_to_text (gconstpointer bytes, gsize size);
