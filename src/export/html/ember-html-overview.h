/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Overview in a web page. */

#pragma once

#include "ember-export.h"

/* Writes a <section>, unless there is nothing to say. Findings about a function link to the graph.
 * A comparison's totals are left out if the page @has_headline. Blocks. */
gboolean ember_html_write_overview (const EmberResult *result, gboolean has_headline, EmberOutput *output,
                                    EmberJob *job, GError **error);
