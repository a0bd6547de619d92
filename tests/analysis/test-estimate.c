/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The graph of a profile that has only edges. */

#include "ember-builder.h"
#include "ember-estimate.h"
#include "ember-test.h"

static EmberBuilder *
new_builder (void)
{
  EmberBuilder *builder = ember_builder_new (NULL);

  ember_builder_begin_part (builder, "edges", FALSE);
  ember_builder_add_metric (builder, "Ir", EMBER_UNIT_COUNT, 0);
  return builder;
}

static void
add_function (EmberBuilder *builder, const char *name, gint64 self, gint64 total)
{
  ember_builder_count_function (
      builder, &(EmberFunctionCount){ 0, ember_builder_add_named_frame (builder, name, -1), self, total });
}

static void
add_edge (EmberBuilder *builder, const char *caller, const char *callee, gint64 weight)
{
  EmberEdgeCount edge = { 0, ember_builder_add_named_frame (builder, caller, -1), .weight = weight };

  edge.callee = ember_builder_add_named_frame (builder, callee, -1);
  ember_builder_count_edge (builder, &edge);
}

/* From words such as "main:2/10", a self and a total weight, and "main>parse:8". */
static EmberProfile *
make_profile (const char *script)
{
  g_autoptr (EmberBuilder) builder = new_builder ();
  g_auto (GStrv) words = g_strsplit (script, " ", -1);

  for (gsize i = 0; words[i] != NULL; i++)
    {
      g_auto (GStrv) parts = g_strsplit_set (words[i], ":/>", 3);

      if (strchr (words[i], '>') != NULL)
        add_edge (builder, parts[0], parts[1], g_ascii_strtoll (parts[2], NULL, 10));
      else
        add_function (builder, parts[0], g_ascii_strtoll (parts[1], NULL, 10),
                      g_ascii_strtoll (parts[2], NULL, 10));
    }

  return ember_builder_finish (builder, NULL);
}

static void
test_shared_callee (void)
{
  g_autoptr (EmberProfile) profile = make_profile ("a:0/30 b:0/10 f:20/50 g:30/30 a>f:30 b>f:10 f>g:30");

  ember_assert_folded (profile, NULL, "a;f 12\na;f;g 18\nb;f 4\nb;f;g 6\nf 4\nf;g 6\n");
}

/* The cycle is entered where most of its weight comes in, though the heavier root reaches it elsewhere. */
static void
test_cycle (void)
{
  g_autoptr (EmberProfile) profile =
      make_profile ("big:900/901 small:0/99 f:50/100 g:50/90 big>g:1 small>f:99 f>g:89 g>f:40 f>f:9");
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);

  ember_assert_folded (profile, NULL, "big 900\nbig;g 1\nsmall;f 50\nsmall;f;g 49\n");
  g_assert_true (table->graph->is_estimate);
  g_assert_cmpint (ember_weight_get_sum (&ember_test_get_row (table, "g")->total), ==, 90);
}

/* Each function calls the @n_callees after it, and the last ones call the first. */
static void
assert_bounded (guint n_functions, guint n_callees)
{
  g_autoptr (EmberBuilder) builder = new_builder ();
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberCallgraph) graph = NULL;
  g_autofree gint64 *by_frame = g_new0 (gint64, n_functions + 1);

  for (guint i = 0; i < n_functions; i++)
    {
      g_ptr_array_add (names, g_strdup_printf ("f%u", i));
      add_function (builder, names->pdata[i], 1000003, 2000000);
    }
  for (guint i = 0; i < n_functions; i++)
    for (guint j = 1; j <= n_callees; j++)
      add_edge (builder, names->pdata[i], names->pdata[(i + j) % n_functions], 2000000 / n_callees + j);

  profile = ember_builder_finish (builder, NULL);
  graph = ember_test_run (profile, NULL);
  g_assert_cmpuint (graph->n_nodes, <=, 2 * EMBER_ESTIMATE_MAX_SLICES + 2 * n_functions);

  for (guint32 node = 1; node < graph->n_nodes; node++)
    by_frame[graph->nodes[node].frame] += ember_callgraph_get_self (graph, node);
  for (EmberFrameId frame = 1; frame <= n_functions; frame++)
    g_assert_cmpint (by_frame[frame], ==, 1000003);
}

static void
test_bounded (void)
{
  assert_bounded (200, 3);
  assert_bounded (600, 599);
  assert_bounded (50000, 1);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/estimate/shared-callee", test_shared_callee);
  g_test_add_func ("/estimate/cycle", test_cycle);
  g_test_add_func ("/estimate/bounded", test_bounded);

  return g_test_run ();
}
