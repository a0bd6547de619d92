/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the dumps in a file, as Marshal or JSON. There are several if StackProf wrote to one open file more
 * than once. A file that is cut off behind its frames is read, with a warning. Errors and warnings do not
 * name the input. */

#pragma once

#include "ember-input.h"
#include "ember-stackprof-dump.h"

/* EmberStackprofDump: at least one, and all in the mode of the first. See ember_json_document_check() for
 * @mends_json. */
GPtrArray *ember_stackprof_read_all (EmberInput *input, gboolean mends_json, GError **error);

/* As the gem reads a file: only its first dump, which is refused if it has a flaw. */
EmberStackprofDump *ember_stackprof_dump_read (EmberInput *input, GError **error);
