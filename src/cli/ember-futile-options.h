/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Options that any profile takes, but that change nothing in this one. The window disables such switches; on
 * the command line, silence would pass for success. */

#pragma once

#include "ember-cli.h"

/* Warns of each. Call it once there is a result. */
void ember_cli_warn_of_futile_options (EmberCli *cli);

/* The same for --symbols, once the files are loaded. */
void ember_cli_warn_of_futile_symbols (EmberCli *cli);
