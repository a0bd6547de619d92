/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The application's settings; the keys are described in org.emberline.Emberline.gschema.xml. */

#pragma once

#include <gio/gio.h>

#include "ember-options.h"

/* Lent, for the life of the process. */
GSettings *ember_settings_get (void);

/* What the window chooses for a file that it knows nothing of. */
EmberRequest *ember_settings_dup_usual_request (void);

/* Keeps the value that @option has in @request, if it is one that has a setting. */
void ember_settings_keep_option (const EmberOption *option, const EmberRequest *request);

/* Moves @location to the front of the recent files, or takes it off them. */
void ember_settings_add_recent (const char *location);
void ember_settings_remove_recent (const char *location);

/* Moves @folder to the front of those in which sources are looked for. */
void ember_settings_add_source_root (const char *folder);
