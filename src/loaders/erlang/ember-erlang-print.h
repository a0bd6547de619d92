/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-erlang-term.h"

/* Sets @text to the start of @term, much as Erlang's shell prints it. An ellipsis stands for the rest. */
void ember_term_print (EmberCursor term, GString *text);
