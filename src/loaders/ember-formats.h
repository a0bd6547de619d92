/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-loader.h"

/* All loaders, in the order of detection, then NULL. */
const EmberLoader *const *ember_formats_get_all (void);

/* By id or variant. An unknown name is a usage error that lists the known ones. */
const EmberLoader *ember_formats_find (const char *name, GError **error);

/* If no loader knows the input, the error says what it is instead, as far as that can be told. For
 * @is_strict, see EmberProbe. */
const EmberLoader *ember_formats_detect (EmberInput *input, gboolean is_strict, GError **error);

gboolean ember_formats_matches (const EmberLoader *loader, EmberInput *input);
