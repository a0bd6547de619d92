/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The folder of a recording, and the ways in which its files are opened. */

#pragma once

#include "ember-builder.h"
#include "ember-input.h"

typedef struct
{
  EmberBuilder *builder;
  EmberInput *input;
  GStrv names; /* of its files */
} EmberUftraceFolder;

/* @input is the folder or one of its files. */
gboolean ember_uftrace_folder_init (EmberUftraceFolder *self, EmberBuilder *builder, EmberInput *input,
                                    GError **error);
void ember_uftrace_folder_clear (EmberUftraceFolder *self);

/* A file without which nothing can be shown. The error names it. */
EmberInput *ember_uftrace_folder_open_needed (const EmberUftraceFolder *self, const char *name,
                                              GError **error);

/* A file of records, or NULL. One that is there but cannot be opened is reported as damage. */
EmberInput *ember_uftrace_folder_open_records (const EmberUftraceFolder *self, const char *name);

/* Any other file, or NULL. */
EmberInput *ember_uftrace_folder_open (const EmberUftraceFolder *self, const char *name);

/* Only the threads' records count as progress, so text is read with this. */
static inline EmberReader *
ember_uftrace_open_text (EmberInput *input)
{
  return ember_reader_as_text (ember_input_peek (input));
}
