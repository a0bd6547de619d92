/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the tests of exports share. */

#pragma once

#include "ember-command.h"
#include "ember-test.h"

/* Two threads; recursion, waiting, a call of no length, and a function that is both a root and a callee.
 *
 *   main 20 self / 100 total, parse 35 / 60, lex 32, save 20 (15 of it blocked), work 23 / 27 */
#define EMBER_TEST_SCRIPT                                                                                    \
  "@ui 0+main 10+parse 20+lex 30- 35+parse 40+lex 55- 60- 70- 75+save 78~blocked 93~running 95- 96+nop 96- " \
  "100- @io 0+work 5+lex 9- 12+work 20- 27- 40+lex 43-"

/* Exports to a file in the scratch folder, and returns its path. */
char *ember_test_try_export (EmberProfile *profile, const char *format, const char *options, GError **error);
char *ember_test_export (EmberProfile *profile, const char *format, const char *options);
char *ember_test_export_text (EmberProfile *profile, const char *format, const char *options);

/* A profile in which "main" calls each of @names, for 1, 2, 3... nanoseconds. */
EmberProfile *ember_test_profile_from_names (const char *const *names);

/* The standard output of a program that must succeed. */
char *ember_test_spawn (const char *const *arguments);

/* Skips the test if @program is not installed. */
gboolean ember_test_needs_program (const char *program);

/* Names that mean something in one format or another; the last is NULL. */
extern const char *const ember_test_odd_names[];
