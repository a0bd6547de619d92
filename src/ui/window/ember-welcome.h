/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What an empty window shows: Open, the sample, the recent files and how to record. */

#pragma once

#include <adwaita.h>

#define EMBER_TYPE_WELCOME (ember_welcome_get_type ())
G_DECLARE_FINAL_TYPE (EmberWelcome, ember_welcome, EMBER, WELCOME, AdwBin)
