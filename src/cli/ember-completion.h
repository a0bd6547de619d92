/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

/* The values that a shell can offer for the option @name, without its dashes, a line each. @command is a
 * command of emberline-cli; NULL, or any other word, stands for the window. */
char *ember_completion_dup_values (const char *name, const char *command);
