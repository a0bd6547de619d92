/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The one running instance: it takes command lines and files from later ones, and gives each a window. */

#pragma once

#include <adwaita.h>

#define EMBER_TYPE_APPLICATION (ember_application_get_type ())
G_DECLARE_FINAL_TYPE (EmberApplication, ember_application, EMBER, APPLICATION, AdwApplication)

#define EMBER_EXIT_USAGE 2

/* @flags are added to its own. */
GApplication *ember_application_new (GApplicationFlags flags);
