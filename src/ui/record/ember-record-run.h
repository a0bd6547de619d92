/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One run of the recorder on a command that the user typed. The program gets no input, and is asked to stop
 * if the run is dropped.
 *
 * Signals:
 *   ended ()   the recorder is gone, and all that it printed is in the output */

#pragma once

#include <gio/gio.h>

#define EMBER_TYPE_RECORD_RUN (ember_record_run_get_type ())
G_DECLARE_FINAL_TYPE (EmberRecordRun, ember_record_run, EMBER, RECORD_RUN, GObject)

/* Where @command is recorded: a file in the cache, named after its program. NULL if it is no command. */
char *ember_record_run_dup_path (const char *command);

EmberRecordRun *ember_record_run_new (const char *command, const char *folder, GError **error);

/* Asks the program and its children to end. A second call kills them, and the recorder with them. */
void ember_record_run_stop (EmberRecordRun *self);
gboolean ember_record_run_was_stopped (EmberRecordRun *self);

gint64 ember_record_run_get_elapsed_us (EmberRecordRun *self);

/* The last lines of standard output and error, as UTF-8; NULL if they are the same as at the last call. */
char *ember_record_run_dup_new_output (EmberRecordRun *self);

/* Once it has ended. The status is as a shell gives it; the path is NULL if nothing was recorded. */
int ember_record_run_get_status (EmberRecordRun *self);
const char *ember_record_run_get_result (EmberRecordRun *self);
