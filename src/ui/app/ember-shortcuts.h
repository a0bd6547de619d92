/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One table of keys, which both binds them and lists them. */

#pragma once

#include <adwaita.h>

void ember_shortcuts_install (GtkApplication *application);
void ember_shortcuts_list (AdwPreferencesPage *page);
