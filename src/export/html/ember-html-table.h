/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The table of functions in a web page. */

#pragma once

#include "ember-export.h"

/* Writes a <section>, sorted and searched as @request says. Its names link to the graph. */
gboolean ember_html_write_table (const EmberRequest *request, const EmberResult *result, EmberOutput *output,
                                 GError **error);
