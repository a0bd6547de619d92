/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The application's settings; the keys are described in org.emberline.Emberline.gschema.xml. */

#pragma once

#include <gio/gio.h>

/* Lent, for the life of the process. */
GSettings *ember_settings_get (void);

/* Moves @location to the front of the recent files, or takes it off them. */
void ember_settings_add_recent (const char *location);
void ember_settings_remove_recent (const char *location);

/* Moves @folder to the front of those in which sources are looked for. */
void ember_settings_add_source_root (const char *folder);
