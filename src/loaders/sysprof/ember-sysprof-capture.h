/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A capture, cut into what Sysprof calls frames and is called records here. They are not in the order of
 * time, and names come last, so all of the file is held. */

#pragma once

#include "ember-cursor.h"
#include "ember-damage.h"
#include "ember-input.h"

#define EMBER_SYSPROF_MAGIC "\x5e\x97\xca\xfd"
#define EMBER_SYSPROF_BIG_ENDIAN_MAGIC "\xfd\xca\x97\x5e"

typedef enum
{
  EMBER_SYSPROF_TIMESTAMP = 1,
  EMBER_SYSPROF_SAMPLE = 2,
  EMBER_SYSPROF_MAP = 3,
  EMBER_SYSPROF_PROCESS = 4,
  EMBER_SYSPROF_FORK = 5,
  EMBER_SYSPROF_EXIT = 6,
  EMBER_SYSPROF_JIT_NAMES = 7,
  EMBER_SYSPROF_COUNTER_DEFINITIONS = 8,
  EMBER_SYSPROF_COUNTER_VALUES = 9,
  EMBER_SYSPROF_MARK = 10,
  EMBER_SYSPROF_METADATA = 11,
  EMBER_SYSPROF_FILE_PIECE = 13,
  EMBER_SYSPROF_ALLOCATION = 14,
  EMBER_SYSPROF_OVERLAY = 15,
} EmberSysprofType;

typedef struct
{
  guint type; /* an EmberSysprofType, or one that is not known */
  gint32 pid;
  gint64 time_ns;
  EmberCursor body;
} EmberSysprofRecord;

typedef struct
{
  char *date;
  gint64 start_ns;
  gint64 end_ns; /* not above the start if the writer never finished */
  gsize n_records;
  EmberDamage damage;

  /*< private >*/
  EmberReader *reader;
  GPtrArray *records;
} EmberSysprofCapture;

EmberSysprofCapture *ember_sysprof_capture_new (EmberInput *input, GError **error);
void ember_sysprof_capture_free (EmberSysprofCapture *self);

/* The records are in the order of the file until this puts them in that of time. */
void ember_sysprof_capture_sort (EmberSysprofCapture *self, EmberJob *job);
EmberSysprofRecord ember_sysprof_capture_get (const EmberSysprofCapture *self, gsize index);

/* The pieces of the embedded file @path, joined; NULL if there are none. Ask before sorting. */
GBytes *ember_sysprof_capture_dup_file (const EmberSysprofCapture *self, const char *path);

/* Takes a field of @size bytes, or what is left, and returns the text before its first NUL. */
EmberSlice ember_sysprof_take_text (EmberCursor *body, gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSysprofCapture, ember_sysprof_capture_free)
