/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-view-options.h"

const char *const ember_view_ids[] = { "flame", "hotcold", "chart", NULL };
const char *const ember_order_ids[] = { "heaviest", "alphabetical", NULL };
const char *const ember_coloring_ids[] = { "name", "module", "category", "origin", NULL };
const char *const ember_theme_ids[] = { "light", "dark", "high-contrast", "high-contrast-dark", NULL };
