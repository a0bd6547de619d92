/* SPDX-License-Identifier: GPL-3.0-or-later */

/* py-spy and rbspy give a frame only its running line and no class, so all `__init__` of a file look alike.
 *
 * Two runs of lines under one name are taken for two functions if another function runs between them, and no
 * line calls both. A function that merely holds another's definition has the same callers before and after
 * it. */

#pragma once

#include "ember-json-document.h"

/* Sets `first_line` of such functions' @frames, which are the file's table of EmberFrame, to their first line
 * that ran. It may read the samples of @input, as ember_json_document_peek() does. */
void ember_speedscope_tell_namesakes_apart (GArray *frames, EmberBuilder *builder, EmberInput *input,
                                            gboolean mends);
