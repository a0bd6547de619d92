/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Buffered writing that loses nothing. The first failure sticks and later writes do nothing, so a writer
 * needs no checks: ember_output_finish() reports it. A file is replaced only then, and at once; an output
 * that fails or is freed unfinished leaves the old file as it was. One thread at a time may use an output. */

#pragma once

#include <gio/gio.h>

typedef struct _EmberOutput EmberOutput;

/* @location is a path, a URI, or "-" for standard output. A file keeps its mode, and a link is followed;
 * devices and pipes are written directly. Refuses, with EMBER_ERROR_USAGE, to overwrite one of the locations
 * in @inputs (which may be NULL), or a file inside one. Errors name the location. */
EmberOutput *ember_output_new_for_location (const char *location, const char *const *inputs, GError **error);
EmberOutput *ember_output_new_for_memory (void);
void ember_output_free (EmberOutput *self);

/* Packs all that is written from now on as one gzip stream. */
void ember_output_begin_gzip (EmberOutput *self);

void ember_output_write (EmberOutput *self, gconstpointer data, gsize size);
void ember_output_puts (EmberOutput *self, const char *text);
void ember_output_putc (EmberOutput *self, char character);

/* "%f" follows the locale: give it the result of g_ascii_formatd() where a program is to read it. */
void ember_output_printf (EmberOutput *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* For a writer that wants to stop early, such as cairo's stream callback. */
gboolean ember_output_has_failed (EmberOutput *self);

/* Call it once, last. A closed pipe is G_IO_ERROR_BROKEN_PIPE, and raises no signal. */
gboolean ember_output_finish (EmberOutput *self, GError **error);

/* What a finished memory output holds. A NUL follows it, which its size leaves out. */
GBytes *ember_output_steal_bytes (EmberOutput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberOutput, ember_output_free)
