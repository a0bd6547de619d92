/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A location is a file or folder as the user names it: a path, a URI, or "-" for standard input. */

#pragma once

#include "ember-input.h"

/* What cannot be read twice or has no path (a pipe, a remote file or folder) is first copied to a scratch
 * folder, which goes when the input and its children do. Blocks. Errors begin with the location's name. */
EmberInput *ember_location_open (const char *location, EmberJob *job, GError **error);

/* For messages, in UTF-8. */
char *ember_location_dup_name (const char *location);

/* Unlike g_file_new_for_commandline_arg(), this takes "run:1.trace" for a path. */
GFile *ember_location_to_file (const char *location);

/* Where it is on this machine, or NULL. A path keeps its spelling: GFile drops "link/.." without looking at
 * the link, and so can mean another file. */
char *ember_location_dup_path (const char *location);

/* The descriptor that "-", "/dev/stdout", "/dev/fd/63" and their like stand for, or -1. */
int ember_location_get_descriptor (const char *location);

/* Whether @other is an existing file that is @location, by any name, or that it holds or links to. */
gboolean ember_location_contains (const char *location, const char *other);
