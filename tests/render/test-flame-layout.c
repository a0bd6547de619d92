/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-flame-layout.h"
#include "ember-sample-writer.h"
#include "ember-test.h"

#define STACKS "main 10\nmain;write 20\nmain;Parse 20\nmain;Parse;lex 30\nidle;sleep 20\n"

static EmberCallgraph *
load (const char *folded)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (folded, -1);

  return ember_test_run (profile, NULL);
}

/* Boxes as "name:start-end", and narrow frames by their number. */
static void
assert_row (EmberCallgraph *graph, EmberFlameLayout *layout, guint32 row, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_boxes;
  const EmberFlameBox *boxes = ember_flame_layout_get_row (layout, row, &n_boxes);

  for (guint i = 0; i < n_boxes; i++)
    {
      const EmberRemainder *remainder = ember_flame_layout_get_remainder (layout, &boxes[i]);

      if (remainder != NULL)
        g_string_append_printf (text, "%u", remainder->count);
      else
        g_string_append (text, ember_callgraph_get_name (graph, boxes[i].node));
      g_string_append_printf (text, ":%.0f-%.0f ", boxes[i].x, boxes[i].x + boxes[i].width);
    }

  g_assert_cmpstr (g_strchomp (text->str), ==, expected);
}

static void
test_order (void)
{
  g_autoptr (EmberCallgraph) graph = load (STACKS "main;alloc 100\n");
  g_autoptr (EmberFlameLayout) heaviest = ember_flame_layout_new (graph, 0, EMBER_ORDER_HEAVIEST, 200, 1);
  g_autoptr (EmberFlameLayout) by_name = ember_flame_layout_new (graph, 0, EMBER_ORDER_ALPHABETICAL, 200, 1);

  assert_row (graph, heaviest, 0, "all:0-200");
  assert_row (graph, heaviest, 2, "alloc:0-100 Parse:100-150 write:150-170 sleep:180-200");
  assert_row (graph, heaviest, 4, "");
  assert_row (graph, by_name, 2, "sleep:0-20 alloc:20-120 Parse:120-170 write:170-190");
  assert_row (graph, by_name, 3, "lex:120-150");
}

static void
test_zoom_and_hit (void)
{
  g_autoptr (EmberCallgraph) graph = load (STACKS);
  guint32 parse = ember_callgraph_find_widest (graph, "Parse");
  g_autoptr (EmberFlameLayout) layout = ember_flame_layout_new (graph, parse, EMBER_ORDER_HEAVIEST, 100, 1);

  assert_row (graph, layout, 1, "main:0-100");
  assert_row (graph, layout, 2, "Parse:0-100");
  assert_row (graph, layout, 3, "lex:0-60");

  g_assert_cmpuint (ember_flame_layout_hit (layout, 2, 99.9)->node, ==, parse);
  g_assert_nonnull (ember_flame_layout_hit (layout, 3, 0));
  g_assert_null (ember_flame_layout_hit (layout, 3, 60));
  g_assert_null (ember_flame_layout_hit (layout, EMBER_NONE, 10));
  g_assert_null (ember_flame_layout_find (layout, ember_callgraph_find_widest (graph, "write")));
}

static void
test_narrow_frames (void)
{
  g_autoptr (GString) folded = g_string_new ("main;big 20000\nmain 10000\n");
  g_autoptr (EmberCallgraph) graph = NULL;
  g_autoptr (EmberFlameLayout) layout = NULL;

  for (guint i = 0; i < 20000; i++)
    g_string_append_printf (folded, "main;small%u;below 1\n", i);

  graph = load (folded->str);
  layout = ember_flame_layout_new (graph, 0, EMBER_ORDER_HEAVIEST, 500, 1);
  g_assert_true (ember_flame_layout_extend (layout, G_MAXUINT32, 10));
  g_assert_cmpuint (ember_flame_layout_get_n_rows (layout), ==, 3);
  assert_row (graph, layout, 2, "big:0-200 20000:200-400");
}

static EmberProfile *
make_difference (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  EmberSampleWriter *writer =
      ember_sample_writer_new (builder, ember_builder_add_thread (builder, NULL, "all"), FALSE);
  EmberStackId up = ember_builder_add_stack (builder, 0, ember_builder_add_named_frame (builder, "up", -1));
  EmberStackId down =
      ember_builder_add_stack (builder, 0, ember_builder_add_named_frame (builder, "down", -1));

  ember_sample_writer_add_column (writer, ember_builder_add_metric (builder, "space", EMBER_UNIT_BYTES, 0));
  ember_sample_writer_add (writer, 0, up, EMBER_STATE_RUNNING, &(gint64){ 30 });
  ember_sample_writer_add (writer, 0, down, EMBER_STATE_RUNNING, &(gint64){ -10 });

  return ember_builder_finish (builder, NULL);
}

static void
test_both_signs (void)
{
  g_autoptr (EmberProfile) profile = make_difference ();
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, NULL);
  g_autoptr (EmberFlameLayout) layout = ember_flame_layout_new (graph, 0, EMBER_ORDER_HEAVIEST, 100, 1);

  assert_row (graph, layout, 1, "up:0-75 down:75-100");
}

static void
test_million_levels (void)
{
  g_autoptr (GString) folded = g_string_new (NULL);
  g_autoptr (EmberCallgraph) graph = NULL;
  g_autoptr (EmberFlameLayout) layout = NULL;

  for (guint i = 1; i < 1000000; i++)
    g_string_append (folded, "f;");

  graph = load (g_string_append (folded, "leaf 1\n")->str);
  layout = ember_flame_layout_new (graph, 0, EMBER_ORDER_HEAVIEST, 100, 1);
  g_assert_false (ember_flame_layout_extend (layout, 50, G_MAXUINT));
  g_assert_cmpuint (ember_flame_layout_get_n_rows (layout), ==, 1000001);
  assert_row (graph, layout, 1000000, "leaf:0-100");
}

static void
test_steps (void)
{
  static const struct
  {
    const char *from;
    EmberStep step;
    const char *to;
  } cases[] = {
    { "main", EMBER_STEP_CHILD, "Parse" }, { "Parse", EMBER_STEP_RIGHT, "write" },
    { "Parse", EMBER_STEP_LEFT, "sleep" }, { "lex", EMBER_STEP_PARENT, "Parse" },
    { "main", EMBER_STEP_PARENT, "all" },  { "write", EMBER_STEP_RIGHT, NULL },
    { "write", EMBER_STEP_CHILD, NULL },   { "unseen", EMBER_STEP_LEFT, "write" },
  };
  g_autoptr (EmberCallgraph) graph = load (STACKS "main;write;tiny;unseen 1\n");
  g_autoptr (EmberFlameLayout) layout = ember_flame_layout_new (graph, 0, EMBER_ORDER_ALPHABETICAL, 50, 1);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      guint32 node =
          ember_flame_layout_step (layout, ember_callgraph_find_widest (graph, cases[i].from), cases[i].step);

      g_assert_cmpstr (node != EMBER_NONE ? ember_callgraph_get_name (graph, node) : NULL, ==, cases[i].to);
    }
}

/* Stacks this deep are inverted by another method than short ones. Each level has a leaf. */
static void
test_deep_bottom_up (void)
{
  static const char *const names[] = { "a", "b", "c" };
  const guint depth = 3000;
  g_autoptr (GString) script = g_string_new ("@worker");
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberCallgraph) graph = NULL;
  guint32 node;

  for (guint i = 0; i < depth; i++)
    g_string_append_printf (script, " %u+%s %u+leaf %u-", 2 * i, names[i % 3], 2 * i, 2 * i + 2);

  profile = ember_test_profile_from_script (script->str);
  graph = ember_test_run (profile, "--bottom-up --group thread");
  g_assert_false (graph->is_pruned);
  g_assert_cmpuint (graph->max_depth, ==, depth + 2);
  g_assert_cmpuint (graph->n_nodes, ==, 3 + depth + (depth - 1) + (depth - 2));

  /* Each round of the three callers leaves behind the stack that ends there. */
  node = ember_callgraph_find_path (graph, (const char *[]){ "worker", "leaf", "c", NULL });
  for (guint i = 0; i < depth; i++, node = graph->nodes[node].first_child)
    {
      g_assert_cmpstr (ember_callgraph_get_name (graph, node), ==, names[2 - i % 3]);
      g_assert_cmpint (ember_callgraph_get_total (graph, node), ==, 2 * (gint64) (depth / 3 - i / 3));
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/flame-layout/order", test_order);
  g_test_add_func ("/flame-layout/zoom-and-hit", test_zoom_and_hit);
  g_test_add_func ("/flame-layout/narrow-frames", test_narrow_frames);
  g_test_add_func ("/flame-layout/both-signs", test_both_signs);
  g_test_add_func ("/flame-layout/million-levels", test_million_levels);
  g_test_add_func ("/flame-layout/steps", test_steps);
  g_test_add_func ("/flame-layout/deep-bottom-up", test_deep_bottom_up);
  return g_test_run ();
}
