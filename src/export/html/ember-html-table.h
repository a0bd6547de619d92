/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The table of functions in a web page. */

#pragma once

#include "ember-export.h"

/* A browser sorts and lays out this many at once. */
#define EMBER_HTML_MAX_ROWS 2000

/* Writes a <section>, sorted and searched as @request says. Its names link to the graph. */
gboolean ember_html_write_table (const EmberRequest *request, const EmberResult *result, EmberOutput *output,
                                 GError **error);
