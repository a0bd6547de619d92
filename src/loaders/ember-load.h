/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The way in: from what the user names to one profile. Blocks, so the window runs it in a thread. */

#pragma once

#include "ember-loader.h"

/* @locations are paths or URIs, or "-" for standard input; several open as one profile, and so does all that
 * a folder or an archive holds. An error begins with the name of the input at fault. @options and @job may be
 * NULL. */
EmberProfile *ember_load (const char *const *locations, const EmberLoadOptions *options, EmberJob *job,
                          GError **error);

/* The same for an array of EmberInput that were made with @job. */
EmberProfile *ember_load_inputs (GPtrArray *inputs, const EmberLoadOptions *options, EmberJob *job,
                                 GError **error);
