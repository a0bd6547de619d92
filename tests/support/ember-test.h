/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the tests share. `options` is a query as on the command line, such as "--metric cpu --range 0ns:9ns",
 * or NULL. Whatever has no GError fails the test instead. */

#pragma once

#include "ember-analyzer.h"
#include "ember-load.h"
#include "ember-request.h"
#include "ember-table.h"

/* Starts GLib's test framework, and removes the scratch folder at exit. */
void ember_test_init (int *argc, char ***argv);

/* A path under the source's tests/ folder, such as "loaders/uftrace/fixtures/threads.data". Do not free it.
 */
const char *ember_test_get_source (const char *relative);

/* A path in this run's scratch folder, and a file written there; a negative @size means strlen(). */
char *ember_test_dup_scratch (const char *relative);
char *ember_test_write (const char *relative, gconstpointer data, gssize size);

EmberProfile *ember_test_load (const char *path);
EmberProfile *ember_test_load_data (gconstpointer data, gssize size);
EmberProfile *ember_test_try_load_data (gconstpointer data, gssize size, GError **error);

/* A profile of calls with the metric "wall", from words such as "0+main 2+parse 5- 6~blocked 8~running 9-":
 * a time in nanoseconds, then an entry, an exit or a state's id. "5-name" ends the call of that name, whether
 * it is on top, further down or was never entered. "@name" begins a thread; their ids count from 1. */
EmberProfile *ember_test_profile_from_script (const char *script);

/* Any options, and files. The first of @arguments stands for the program. */
EmberRequest *ember_test_parse_arguments (GStrv *arguments, GError **error);
EmberRequest *ember_test_parse_request (const char *options);

EmberQuery *ember_test_parse_query (const char *options);
EmberCallgraph *ember_test_run (EmberProfile *profile, const char *options);
EmberTable *ember_test_table (EmberProfile *profile, const char *options);
const EmberTableRow *ember_test_get_row (const EmberTable *table, const char *name);

/* Sorted lines "root;leaf WEIGHT\n" of the self weights that are not zero. _by_state has the state's id as a
 * last frame. */
char *ember_test_fold (const EmberCallgraph *graph);
char *ember_test_fold_by_state (const EmberCallgraph *graph);

/* Whether some warning contains @text; a fact's value, or NULL. */
gboolean ember_test_has_warning (const EmberProfile *profile, const char *text);
const char *ember_test_get_fact (const EmberProfile *profile, const char *id);

/* Runs emberline-cli with the arguments, up to a NULL, and returns its exit status. @out and @err may be
 * NULL. */
int ember_test_run_cli (char **out, char **err, ...) G_GNUC_NULL_TERMINATED;

#define ember_assert_folded(profile, options, expected)                                                      \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    g_autoptr (EmberCallgraph) graph_ = ember_test_run (profile, options);                                   \
    g_autofree char *folded_ = ember_test_fold (graph_);                                                     \
    g_assert_cmpstr (folded_, ==, expected);                                                                 \
  }                                                                                                          \
  G_STMT_END
