/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A function is its name and its home. */

#include "../export/ember-export-test.h"
#include "ember-listing.h"
#include "ember-sample-writer.h"

/* From stacks such as "main;load|app/db.py|12|libdb.so 130": names with a file, a first line and a module. */
static EmberDocument *
make (const char *text)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_autoptr (EmberProfile) profile = NULL;
  EmberSampleWriter *writer;

  ember_builder_begin_part (builder, "made", FALSE);
  writer = ember_sample_writer_new (builder, ember_builder_add_thread (builder, NULL, NULL), FALSE);
  ember_sample_writer_add_column (writer, ember_builder_add_metric (builder, "samples", EMBER_UNIT_COUNT, 0));

  for (gsize i = 0; lines[i] != NULL; i++)
    {
      char *space = strrchr (lines[i], ' ');
      gint64 weight = g_ascii_strtoll (space, NULL, 10);
      g_auto (GStrv) frames = NULL;
      EmberStackId stack = EMBER_STACK_EMPTY;

      *space = '\0';
      frames = g_strsplit (lines[i], ";", -1);
      for (gsize j = 0; frames[j] != NULL; j++)
        {
          g_autofree char *padded = g_strconcat (frames[j], "|||", NULL);
          g_auto (GStrv) parts = g_strsplit (padded, "|", -1);
          EmberFrame frame = { ember_builder_add_string (builder, parts[0], -1),
                               ember_builder_add_string (builder, parts[1], -1),
                               ember_builder_add_string (builder, parts[3], -1),
                               g_ascii_strtoll (parts[2], NULL, 10) };

          stack = ember_builder_add_stack (builder, stack, ember_builder_add_frame (builder, &frame));
        }
      ember_sample_writer_add (writer, 0, stack, EMBER_STATE_RUNNING, &weight);
    }

  profile = ember_builder_finish (builder, NULL);
  return ember_document_new ((const char *[]){ "-", NULL }, profile);
}

/* Rows as "name self" or "name before>after", in the order of their names. */
static void
assert_rows (const char *before, const char *after, const char *options, const char *expected)
{
  g_autoptr (EmberDocument) base = before != NULL ? make (before) : NULL;
  g_autoptr (EmberDocument) document = make (after);
  g_autofree char *line = g_strconcat (options, " --sort name", before != NULL ? " --base old" : "", NULL);
  g_autoptr (EmberRequest) request = ember_test_parse_request (line);
  g_autoptr (EmberResult) result = ember_result_new (request, document, base, NULL, NULL, NULL);
  EmberListingOptions order = ember_request_get_listing_options (request);
  g_autoptr (EmberListing) listing = ember_listing_new (result, &order);
  g_autoptr (GString) rows = g_string_new (NULL);

  for (guint i = 0; i < listing->n_lines; i++)
    {
      guint32 row = ember_listing_get_row (listing, i);

      g_string_append_printf (rows, "%s%s ", i > 0 ? ", " : "", listing->table->rows[row].name);
      if (base != NULL)
        g_string_append_printf (rows, "%ld>",
                                (glong) ember_weight_get_sum (&listing->table->baseline_rows[row].self));
      g_string_append_printf (rows, "%ld", (glong) ember_weight_get_sum (&listing->table->rows[row].self));
    }

  g_assert_cmpstr (rows->str, ==, expected);
}

#define TWO_LOADS "load|app/db.py 13\nload|app/db.py;load|app/images.py 87"

static void
test_identity (void)
{
  assert_rows (NULL, TWO_LOADS, "", "load (db.py) 13, load (images.py) 87");
  assert_rows (NULL, TWO_LOADS, "--by name", "load 100");
  assert_rows (NULL, "f|a/x/u.py 1\nf|b/x/u.py 2\nf|v.py 3", "",
               "f (a/x/u.py) 1, f (b/x/u.py) 2, f (v.py) 3");
  assert_rows (NULL, "f|a.js|3 1\nf|a.js|20 2\nf|b.js|3 4", "", "f (a.js:20) 2, f (a.js:3) 1, f (b.js) 4");
  assert_rows (NULL, "f|||/lib/a.so 1\nf|||/lib/b.so 2", "", "f (a.so) 1, f (b.so) 2");
  assert_rows (NULL, "f|v.h|1|a.so 1\nf|v.h|1|b.so 2", "", "f 3");
}

static void
test_partial_homes (void)
{
  assert_rows (NULL, "f|a.c|3|a.so 1\nf|a.c 2\nf|||a.so 4\nf 8", "", "f 15");
  assert_rows (NULL, "f|a.c 1\nf|b.c 2\nf 4", "", "f (a.c) 1, f (b.c) 2, f (unknown) 4");
  assert_rows (NULL, "f|a.c 1\nf|b.c 2\nf (a.c) 4", "", "f (a.c)' 1, f (b.c) 2, f (a.c) 4");
}

static void
test_options (void)
{
  assert_rows (NULL, TWO_LOADS, "--drop load", "");
  assert_rows (NULL, TWO_LOADS, "--hide 'load (images.py)'", "load (db.py) 100");
  assert_rows (NULL, TWO_LOADS, "--focus '^load \\(images\\.py\\)$'", "load (images.py) 87");
  assert_rows (NULL, TWO_LOADS, "--focus-path 'load;load'", "load (images.py) 87");
  assert_rows (NULL, TWO_LOADS, "--hide images", "load (db.py) 13, load (images.py) 87");
  assert_rows (NULL, TWO_LOADS, "--regex --search '^load$'", "load (db.py) 13, load (images.py) 87");
  assert_rows (NULL, TWO_LOADS, "--collapse-recursion --tree", "load (db.py) 13, load (images.py) 87");
  assert_rows (NULL, TWO_LOADS, "--collapse-recursion --tree --by name", "load 100");
}

static void
test_pairing (void)
{
  assert_rows ("f|/old/a/u.py 1\nf|/old/b/u.py 2", "f|/new/b/u.py 20\nf|/new/a/u.py 10", "",
               "f (a/u.py) 1>10, f (b/u.py) 2>20");
  assert_rows ("f|a.js|3 1\nf|a.js|9 2", "f|a.js|9 10\nf|a.js|15 20", "",
               "f (a.js:15) 2>20, f (a.js:9) 1>10");
  assert_rows ("f|a.js|3 1\nf|a.js|90 2", "f|a.js|4 10\nf|a.js|50 30\nf|a.js|95 20", "",
               "f (a.js:4) 1>10, f (a.js:50) 0>30, f (a.js:95) 2>20");
  assert_rows ("f|||app 1\nf|||libz.so.1 2", "f|||app 10\nf|||libz.so.2 20", "",
               "f (app) 1>10, f (libz.so.2) 2>20");
  assert_rows ("f|||a.so 1\nf|||b.so 2", "f|a.c|1|a.so 10\nf|b.c|1|b.so 20", "",
               "f (a.c) 1>10, f (b.c) 2>20");
  assert_rows ("f|a.c 1", "f|moved.c 10", "", "f 1>10");
  assert_rows ("load|x/db.py 5", TWO_LOADS, "", "load (db.py) 5>13, load (images.py) 0>87");
  assert_rows ("load|x/db.py 5", TWO_LOADS, "--tree", "load (db.py) 5>13, load (images.py) 0>87");
  assert_rows ("load|x/db.py 5", TWO_LOADS, "--focus 'load (db.py)'",
               "load (db.py) 5>13, load (images.py) 0>87");
  assert_rows ("load 50", TWO_LOADS, "", "load 50>100");
  assert_rows (TWO_LOADS, "load 50", "", "load 100>50");
}

static void
test_exports (void)
{
  static const char *const formats[] = { "speedscope", "pprof" };
  g_autoptr (EmberDocument) document = make (TWO_LOADS "\nload|app/images.py 2");
  g_autofree char *folded = ember_test_export_text (document->profile, "folded", "");
  g_autofree char *dot = ember_test_export_text (document->profile, "graphviz", "");
  g_autofree char *csv = ember_test_export_text (document->profile, "csv", "");

  g_assert_cmpstr (folded, ==, "load 15\nload;load 87\n");
  g_assert_nonnull (strstr (dot, "load (images.py)"));
  g_assert_true (g_regex_match_simple ("\nload,,89,89,.*app/images.py,,load \\(images.py\\)", csv, 0, 0));

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *path = ember_test_export (document->profile, formats[i], "");
      g_autoptr (EmberProfile) back = ember_test_load (path);

      ember_assert_folded (back, NULL,
                           "load (db.py) 13\nload (db.py);load (images.py) 87\nload (images.py) 2\n");
    }
}

static void
test_commands (void)
{
  g_autoptr (EmberDocument) document = make (TWO_LOADS);
  g_autofree char *path = ember_test_export (document->profile, "speedscope", "");
  g_autofree char *one = NULL;
  g_autofree char *all = NULL;
  g_autofree char *warning = NULL;
  g_autofree char *gate = NULL;

  g_assert_cmpint (ember_test_run_cli (&one, NULL, "function", "load (images.py)", path, "-f", "json", NULL),
                   ==, 0);
  g_assert_true (
      g_regex_match_simple ("\"name\": ?\"load\",.*\"self\": ?87,.*images.py", one, G_REGEX_DOTALL, 0));

  g_assert_cmpint (ember_test_run_cli (&all, &warning, "function", "load", path, "-f", "json", NULL), ==, 0);
  g_assert_true (g_regex_match_simple ("\"self\": ?100,", all, 0, 0));
  g_assert_nonnull (strstr (warning, "“load (db.py)”, “load (images.py)”"));

  g_assert_cmpint (ember_test_run_cli (&gate, NULL, "diff", path, path, "--fail-above=1%", "--function=load",
                                       "-f", "json", NULL),
                   ==, 0);
  g_assert_true (
      g_regex_match_simple ("\"function\": ?\"load\", ?\"before\": ?100, ?\"after\": ?100,", gate, 0, 0));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/namesakes/identity", test_identity);
  g_test_add_func ("/namesakes/partial-homes", test_partial_homes);
  g_test_add_func ("/namesakes/options", test_options);
  g_test_add_func ("/namesakes/pairing", test_pairing);
  g_test_add_func ("/namesakes/exports", test_exports);
  g_test_add_func ("/namesakes/commands", test_commands);
  return g_test_run ();
}
