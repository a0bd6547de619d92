/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../ember-test-loading.h"
#include "ember-edges.h"

#define FIXTURES "loaders/pstats/fixtures/"

static void
put_integer (GString *file, char tag, guint32 value)
{
  g_string_append_c (file, tag);
  ember_test_put_le (file, value, 4);
}

/* The tuple takes the next reference. */
static void
put_key (GString *file, const char *path, guint32 line, const char *function)
{
  g_string_append_printf (file, "\xa9\x03z%c%s", (int) strlen (path), path);
  put_integer (file, 'i', line);
  g_string_append_printf (file, "z%c%s", (int) strlen (function), function);
}

/* Times are whole seconds. */
static void
put_figures (GString *file, char length, const guint32 *figures)
{
  g_string_append_printf (file, ")%c", length);
  for (guint i = 0; i < 4; i++)
    put_integer (file, 'i', figures[i]);
}

/* main calls a built-in three times. */
static GString *
make_file (gboolean times_edges)
{
  GString *file = g_string_new ("{");

  put_key (file, "a.py", 3, "main");
  put_figures (file, 5, (const guint32[]){ 1, 1, 2, 8 });
  g_string_append (file, "{0");

  put_key (file, "~", 0, "<built-in method time.sleep>");
  put_figures (file, 5, (const guint32[]){ 2, 3, 6, 6 });
  g_string_append_c (file, '{');
  put_integer (file, 'r', 0);
  if (times_edges)
    put_figures (file, 4, (const guint32[]){ 3, 2, 6, 6 });
  else
    put_integer (file, 'i', 3);

  return g_string_append (file, "00");
}

static void
test_edges (void)
{
  for (gboolean times_edges = FALSE; times_edges <= TRUE; times_edges++)
    {
      g_autoptr (GString) file = make_file (times_edges);
      g_autoptr (EmberProfile) profile = ember_test_load_data (file->str, file->len);
      g_autoptr (EmberTable) table = ember_test_table (profile, NULL);
      g_autoptr (GArray) edges = ember_edges_collect (table->graph, NULL);

      ember_assert_folded (
          profile, NULL, "main (a.py:3) 2000000000\nmain (a.py:3);<built-in method time.sleep> 6000000000\n");
      g_assert_cmpuint (ember_test_get_row (table, "<built-in method time.sleep>")->calls.count, ==, 3);
      g_assert_cmpuint (edges->len, ==, 1);
      g_assert_cmpint (g_array_index (edges, EmberEdge, 0).weight, ==, 6000000000);
      g_assert_cmpuint (g_array_index (edges, EmberEdge, 0).calls, ==, 3);
      g_assert_cmpint (ember_test_has_warning (profile, "does not time them"), !=, times_edges);
    }
}

static void
test_versions (void)
{
  static const char *const files[] = { FIXTURES "python2.7.pstats", FIXTURES "python3.6.pstats" };

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autoptr (EmberProfile) profile = ember_test_load (ember_test_get_source (files[i]));
      g_autoptr (EmberTable) table = ember_test_table (profile, NULL);

      g_assert_cmpuint (ember_test_get_row (table, "total (demo.py:19)")->calls.count, ==, 445);
      g_assert_cmpuint (profile->warnings->len, ==, 0);
    }
}

static void
test_sampled (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source (FIXTURES "python3.15-sampled.pstats"));
  g_autoptr (EmberTable) table = ember_test_table (profile, "--metric samples");

  g_assert_cmpint (table->total, ==, 425);
  g_assert_cmpint (ember_test_get_total (profile, NULL), ==, 425000000);
  g_assert_false (ember_table_has_column (table, EMBER_COLUMN_CALLS));
}

static void
test_refused (void)
{
  g_autoptr (GString) file = make_file (TRUE);

  for (gsize size = 3; size < file->len; size++)
    ember_assert_refused (file->str, size, EMBER_ERROR_DAMAGED, "cut short");

  ember_assert_refused ("{0", -1, EMBER_ERROR_EMPTY, "no functions");
  ember_assert_refused ("{)\x03NNc", -1, EMBER_ERROR_UNSUPPORTED, "cProfile");
  ember_assert_refused ("{)\x03r\x01\x01\x01\x01", -1, EMBER_ERROR_DAMAGED, "byte 3");
  ember_assert_refused ("{)\x03{{{{{{{{{{", -1, EMBER_ERROR_DAMAGED, "no valid value");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/pstats/edges", test_edges);
  g_test_add_func ("/pstats/versions", test_versions);
  g_test_add_func ("/pstats/sampled", test_sampled);
  g_test_add_func ("/pstats/refused", test_refused);

  return g_test_run ();
}
