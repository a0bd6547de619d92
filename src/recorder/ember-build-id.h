/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Build ids, by which a reader tells that a program was rebuilt after it was recorded. */

#pragma once

#include <glib.h>

/* As in a record of a mapping. The size is 0 if there is none. */
typedef struct
{
  guint8 size;
  guint8 reserved[3];
  guint8 bytes[20];
} EmberBuildId;

EmberBuildId ember_build_id_read_file (const char *path);
EmberBuildId ember_build_id_read_kernel (void);
