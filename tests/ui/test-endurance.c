/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Long use of the real window: random actions, and opening and closing. */

#include <malloc.h>

#include "ember-window-test.h"

#define DEFAULT_SEED 20240229
#define N_STEPS 1500
#define N_WARM_UPS 15
#define N_OPENINGS 100

/* Caches of fonts and styles still settle a little. One profile that leaked each time would be 50 times
 * this. */
#define MAX_GROWTH_BYTES (1 << 20)

static const char *const actions[] = {
  "view::flame",
  "view::hotcold",
  "view::chart",
  "metric::wall",
  "metric::cpu",
  "metric::samples",
  "state::any",
  "state::on",
  "state::off",
  "group::all",
  "group::process",
  "group::thread",
  "by::function",
  "by::function",
  "by::file",
  "by::module",
  "bottom-up",
  "follow-waits",
  "graft",
  "color-by::name",
  "color-by::module",
  "color-by::category",
  "color-by::origin",
  "order::heaviest",
  "order::alphabetical",
  "icicle",
  "focus",
  "focus-path",
  "hide",
  "hide-module",
  "drop",
  "collapse-recursion",
  "filter-matches::hide",
  "remove-filter(uint32 0)",
  "remove-filter(uint32 0)",
  "remove-filter(uint32 1)",
  "clear-range",
  "pin-range",
  "pin-threads",
  "compare-previous",
  "compare-own",
  "stop-comparing",
  "shares",
  "reset-view",
  "tree",
  "by::name",
  "side::before",
  "side::after",
  "side::both",
  "hide-idle",
  "hide-scheduler",
  "own-code",
  "turn-off::hide-idle",
  "turn-off::own-code",
  "turn-off::state",
  "mark-idle",
  "mark-own",
  "mark-library",
  "forget-idle",
  "forget-origins",
  "search",
  "find-next",
  "find-previous",
  "back",
  "back",
  "forward",
  "reload",
  "reload-and-compare",
  "cancel",
  "close-file",
  "show-panel",
  "copy-image",
  "cancel-export",
  "copy-name",
  "copy-command",
  "copy-picture-command",
  "copy-window-command",
};

typedef struct
{
  GRand *random;
  EmberWindow *window;
  EmberView *view;
  GPtrArray *paths;
} Monkey;

static guint
pick (Monkey *self, guint count)
{
  return g_rand_int_range (self->random, 0, count);
}

static void
activate_any (Monkey *self)
{
  g_autoptr (GVariant) target = NULL;
  g_autofree char *name = NULL;

  g_assert_true (
      g_action_parse_detailed_name (actions[pick (self, G_N_ELEMENTS (actions))], &name, &target, NULL));
  g_assert_true (g_action_group_has_action (G_ACTION_GROUP (self->window), name));
  g_action_group_activate_action (G_ACTION_GROUP (self->window), name, target);
}

static EmberRange
pick_range (Monkey *self, const EmberProfile *profile)
{
  double duration_ns = profile->end_ns - profile->start_ns;
  gint64 start_ns = g_rand_double (self->random) * duration_ns;

  return (EmberRange){ start_ns, start_ns + 1 + g_rand_double (self->random) * duration_ns / 2 };
}

/* What the panes do to the view. */
static void
change_view (Monkey *self, const EmberResult *result)
{
  const EmberProfile *profile = result->plain->profile;
  guint32 node = pick (self, result->graph->n_nodes);
  g_autofree char *name = g_strdup (ember_callgraph_get_name (result->graph, node));
  g_auto (GStrv) path = ember_callgraph_dup_path (result->graph, node);

  g_autofree guint8 *chosen = g_new0 (guint8, profile->n_threads + 1);
  guint choice = pick (self, 8);

  chosen[pick (self, profile->n_threads + 1)] = TRUE;
  if (choice == 0)
    ember_view_set_zoom (self->view, (const char *const *) path);
  else if (choice == 1)
    ember_view_set_search (self->view, pick (self, 2) ? name : NULL, FALSE);
  else if (choice == 2)
    ember_view_compare_calls (self->view, name, NULL, 0.05, EMBER_RANGE_UNSET);
  else if (choice == 3)
    ember_view_set_chosen_threads (self->view, chosen);
  else if (choice == 4 && ember_profile_has (profile, EMBER_FEATURE_TIMELINE))
    ember_view_set_range (self->view, pick_range (self, profile));
  else if (choice == 5 && ember_profile_has (profile, EMBER_FEATURE_TIMELINE))
    ember_view_show_call (self->view,
                          &(EmberCall){ pick (self, profile->n_threads), 1, pick_range (self, profile) });
  else
    ember_view_select (self->view, name, (const char *const *) path);
}

/* Below the header and without the secondary button, which would leave menus and dialogs open. */
static void
use_pointer (Monkey *self)
{
  static const char *const gestures[] = {
    "click 1", "click --repeat 2 --delay 1 1",    "click 4",
    "click 5", "keydown ctrl click 4 keyup ctrl", "mousedown 1 mousemove_relative 40 0 mouseup 1"
  };
  GtkWidget *area =
      ember_ui_find (self->window, g_type_from_name (pick (self, 2) ? "EmberGraphPane" : "EmberTablePane"));
  double x = g_rand_double (self->random);
  double y = g_rand_double (self->random);
  const char *gesture = gestures[pick (self, G_N_ELEMENTS (gestures))];

  ember_window_test_settle (self->window);
  if (!gtk_widget_get_mapped (area))
    return;

  ember_ui_move_pointer (area, (0.05 + 0.8 * x) * gtk_widget_get_width (area),
                         (0.4 + 0.5 * y) * gtk_widget_get_height (area));
  ember_ui_xdotool ("%s", gesture);
}

/* Whatever came before, the window ends up with the answer that a fresh analyzer gives. */
static void
check (Monkey *self)
{
  const EmberResult *result = ember_window_test_settle (self->window);
  g_autoptr (EmberAnalyzer) analyzer = NULL;
  g_autoptr (EmberCallgraph) fresh = NULL;

  if (result == NULL)
    return;

  g_assert_true (ember_query_equal (result->request->query, ember_view_get_query (self->view)));
  analyzer = ember_analyzer_new (result->plain->profile);
  fresh = ember_analyzer_run (analyzer, result->request->query, NULL, NULL);
  g_assert_cmpint (ember_result_get_plain_table (result)->total, ==,
                   ember_callgraph_get_total (fresh, EMBER_ROOT_NODE));
}

static void
take_step (Monkey *self)
{
  g_autoptr (EmberResult) result = ember_result_ref (ember_view_get_result (self->view));
  guint choice = pick (self, 100);

  if (choice < 2 || ember_window_is_empty (self->window))
    ember_window_open (self->window,
                       (const char *[]){ self->paths->pdata[pick (self, self->paths->len)], NULL });
  else if (choice < 5)
    use_pointer (self);
  else if (choice < 15)
    check (self);
  else if (choice < 45 && result != NULL)
    change_view (self, result);
  else
    activate_any (self);

  for (guint i = pick (self, 4); i > 0; i--)
    g_main_context_iteration (NULL, FALSE);
}

static void
add_fixtures (GPtrArray *paths, const char *folder)
{
  g_autoptr (GDir) entries = g_dir_open (ember_test_get_source (folder), 0, NULL);

  for (const char *name; (name = g_dir_read_name (entries)) != NULL;)
    g_ptr_array_add (paths, g_build_filename (ember_test_get_source (folder), name, NULL));
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static void
test_random_actions (void)
{
  const char *seed = g_getenv ("EMBER_TEST_SEED");
  g_autoptr (GRand) random = g_rand_new_with_seed (seed != NULL ? g_str_hash (seed) : DEFAULT_SEED);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  EmberWindow *window = ember_window_test_new (NULL);
  Monkey monkey = { random, window, ember_window_get_view (window), paths };

  add_fixtures (paths, "loaders/android/fixtures");
  add_fixtures (paths, "loaders/stackprof/fixtures");
  add_fixtures (paths, "loaders/uftrace/fixtures");
  g_ptr_array_sort (paths, compare_paths);
  g_ptr_array_add (paths, ember_window_test_write_trace ("requests.json", 300, 200));
  g_ptr_array_add (paths, ember_test_write ("two-columns.folded", "a;b 3 5\na;c 2 0\na;<d> 0 4\n", -1));
  g_ptr_array_add (paths, g_strdup (ember_test_get_source ("../data/sample/chain.txt")));
  g_ptr_array_add (paths, ember_test_dup_scratch ("missing"));

  for (guint i = 0; i < N_STEPS; i++)
    take_step (&monkey);

  check (&monkey);
  ember_ui_close (GTK_WINDOW (window));
}

static gint64
open_and_close (EmberWindow *window, const char *path, guint count)
{
  struct mallinfo2 heap;

  for (guint i = 0; i < count; i++)
    {
      ember_window_open (window, (const char *[]){ path, NULL });
      g_assert_nonnull (ember_window_test_settle (window));
      ember_view_select (ember_window_get_view (window), "parse", NULL);
      ember_view_set_range (ember_window_get_view (window), (EmberRange){ 5, 50000000 });
      ember_ui_wait_idle ();
      ember_window_test_activate (window, "close-file");
    }

  g_assert_null (ember_window_test_settle (window));
  heap = mallinfo2 ();
  return heap.uordblks + heap.hblkhd;
}

/* Under AddressSanitizer the heap is not glibc's, and the leak check at exit does this job. */
static void
test_memory (void)
{
  g_autofree char *path = ember_window_test_write_trace ("memory.json", 5000, 200);
  EmberWindow *window = ember_window_test_new (NULL);
  gint64 before = open_and_close (window, path, N_WARM_UPS);
  gint64 growth = open_and_close (window, path, N_OPENINGS) - before;

  g_test_message ("The heap grew by %ld bytes", (glong) growth);
  g_assert_cmpint (growth, <, MAX_GROWTH_BYTES);
  ember_ui_close (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  ember_window_test_init (&argc, &argv);

  g_test_add_func ("/endurance/memory", test_memory);
  g_test_add_func ("/endurance/random-actions", test_random_actions);

  return g_test_run ();
}
