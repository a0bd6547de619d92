/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tells the JSON formats apart by their outermost keys. One pass tries them all, and stops at the first key
 * that decides. If each loader looked for itself, each would have to read a whole file to say no. */

#pragma once

#include "ember-loader.h"

/* Whether the input is JSON in the format of the loader @id. */
gboolean ember_json_detect (EmberProbe *probe, const char *id);
