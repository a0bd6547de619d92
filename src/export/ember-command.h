/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A request as a line for a shell: Copy as Command. The lines are safely quoted, whatever the names hold. */

#pragma once

#include "ember-export.h"

/* The parts of a request that each command of emberline-cli takes. */
#define EMBER_COMMAND_COMMON_PARTS (EMBER_REQUEST_INPUT | EMBER_REQUEST_MEMORY | EMBER_REQUEST_QUERY)
#define EMBER_COMMAND_TABLE_PARTS (EMBER_COMMAND_COMMON_PARTS | EMBER_REQUEST_ROWS)
#define EMBER_COMMAND_DIFF_PARTS (EMBER_COMMAND_TABLE_PARTS | EMBER_REQUEST_BASELINE)
#define EMBER_COMMAND_FUNCTION_PARTS (EMBER_COMMAND_TABLE_PARTS | EMBER_REQUEST_CALLS | EMBER_REQUEST_SOURCE)
#define EMBER_COMMAND_EXPORT_PARTS (EMBER_COMMAND_COMMON_PARTS | EMBER_REQUEST_COMPARISON)

/* Prints the numbers of @request, whose files loaded as @profile: `table`, `diff` for a comparison, or
 * `function` for one of calls. */
char *ember_command_for_table (const EmberRequest *request, const EmberProfile *profile);

/* Prints the report on the request's function. */
char *ember_command_for_function (const EmberRequest *request);

/* Writes @format to @location. */
char *ember_command_for_export (const EmberRequest *request, const EmberExportFormat *format,
                                const char *location);

/* Opens the window on that view. */
char *ember_command_for_window (const EmberRequest *request);
