/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Runs emberline-cli as a script would: from a shell, in the scratch folder. */

#pragma once

#include <json-glib/json-glib.h>

#include "ember-test.h"

/* Writes the files that the tests name:
 *
 *   old.folded, new.folded  1,000 and 1,050 samples: parse goes from 200 to 400, draw from 700 to 560
 *   calls.json              two threads; "handle" runs 20 times for 10 µs, but once waits 90 µs in "lock"
 *   odd.json                names that mean something to a terminal, JSON or a spreadsheet
 *   odd.dump                such names in a StackProf dump */
void ember_cli_test_init (int *argc, char ***argv);

/* Runs @script, in which `cli` is the program, and checks its exit status. Returns its standard output. */
char *ember_cli_test_run (int status, const char *script, char **messages);

/* Also checks that the standard output, or the standard error, matches a regular expression. */
void ember_cli_test_assert_output (const char *script, const char *pattern);
void ember_cli_test_assert_message (int status, const char *script, const char *pattern);

JsonNode *ember_cli_test_run_json (int status, const char *script);

/* Checks all that a JSONPath matches, written as compact JSON and joined by commas. */
void ember_cli_test_assert_json (JsonNode *root, const char *path, const char *expected);
