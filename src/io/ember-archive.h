/* SPDX-License-Identifier: GPL-3.0-or-later */

/* zip and tar archives. */

#pragma once

#include "ember-input.h"

gboolean ember_archive_detect (EmberInput *input);

/* Unpacks the plain files and folders into @folder of @scratch, which must use @job. Adds to @warnings a
 * sentence, to be freed, on entries that it refuses, and on damage after which something could be saved.
 * @is_damaged tells whether there was such damage. */
gboolean ember_archive_unpack (EmberInput *input, EmberScratch *scratch, const char *folder, EmberJob *job,
                               GPtrArray *warnings, gboolean *is_damaged, GError **error);
