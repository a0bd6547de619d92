/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes text into a web page. Whatever bytes it holds, it stays text. */

#pragma once

#include "ember-output.h"

/* One line, with a symbol for each control character; also fit for an attribute in double quotes. */
void ember_html_put_text (EmberOutput *output, const char *text);

/* The same within an element. @tag may go on with attributes, as in "p class=\"dim\"", and is not escaped. */
void ember_html_put_element (EmberOutput *output, const char *tag, const char *text);

/* Opens an <a> that shows the function of that name in the page's graph. The caller closes it. */
void ember_html_open_link (EmberOutput *output, const char *function);
