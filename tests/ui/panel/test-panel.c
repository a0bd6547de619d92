/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <gtksourceview/gtksource.h>

#include "ember-histogram.h"
#include "ember-link-list.h"
#include "ember-panel.h"
#include "ember-sample-writer.h"
#include "ember-settings.h"
#include "ember-ui-test.h"

/* Three calls of "get": two of 10 ns, and one that waits 90 ns more. */
#define SCRIPT "0+main 0+get 10- 20+get 30+lock 120- 120- 130+retry 130+get 140- 140- 150-"

typedef struct
{
  EmberView *view;
  GtkWindow *window;
} Fixture;

static void
set_up (Fixture *self, gconstpointer unused)
{
  self->window = ember_ui_show_pane (EMBER_TYPE_PANEL, SCRIPT, 400, 800, &self->view);
}

static void
tear_down (Fixture *self, gconstpointer unused)
{
  ember_ui_close_pane (self->window, self->view);
}

static GtkWidget *
wait_for_text (Fixture *self, const char *text)
{
  ember_ui_wait_until (ember_ui_find_text (self->window, text) != NULL);
  ember_ui_wait_idle ();
  ember_ui_wait_painted (GTK_WIDGET (self->window));

  return ember_ui_find_text (self->window, text);
}

static void
test_links (Fixture *self, gconstpointer unused)
{
  GtkWidget *callers;

  /* The Overview leads to the function that took the time. */
  ember_ui_click_on (wait_for_text (self, "lock"));
  g_assert_cmpstr (ember_view_get_selected_name (self->view), ==, "lock");

  wait_for_text (self, "1 Caller");
  g_assert_nonnull (ember_ui_find_text (self->window, "lock"));

  callers = ember_ui_find_id (self->window, "callers");
  ember_ui_click_on (gtk_widget_get_first_child (callers));
  g_assert_cmpstr (ember_view_get_selected_name (self->view), ==, "get");
  wait_for_text (self, "2 Callers");

  ember_view_set_range (self->view, (EmberRange){ 125, 150 });
  wait_for_text (self, "No Callees");
  g_assert_cmpstr (ember_link_list_get_name (EMBER_LINK_LIST (callers), 0), ==, "retry");

  ember_view_go_back (self->view);
  ember_view_go_back (self->view);
  g_assert_cmpstr (ember_view_get_selected_name (self->view), ==, "lock");
  ember_view_go_back (self->view);
  wait_for_text (self, "Overview");
}

static void
assert_lock_explains (Fixture *self)
{
  EmberTable *table;

  ember_ui_wait_until (ember_view_is_settled (self->view));
  table = ember_result_get_table (ember_view_get_result (self->view));
  g_assert_nonnull (table->baseline);
  g_assert_cmpfloat (ember_table_get_change (table, ember_table_find (table, "lock"), FALSE).change, ==, 90);
  ember_view_go_back (self->view);
}

static void
test_durations (Fixture *self, gconstpointer unused)
{
  GtkWidget *histogram;

  ember_view_select (self->view, "get", NULL);
  ember_ui_click_on (wait_for_text (self, "Durations"));
  wait_for_text (self, "3 Calls");

  ember_ui_click_on (wait_for_text (self, "Explain the Slowest"));
  assert_lock_explains (self);

  wait_for_text (self, "3 Calls");
  histogram = ember_ui_find (self->window, EMBER_TYPE_HISTOGRAM);
  ember_ui_move_pointer (histogram, gtk_widget_get_width (histogram) / 2.0, 20);
  ember_ui_xdotool ("mousedown 1 mousemove_relative 200 0 mouseup 1");
  assert_lock_explains (self);

  ember_view_select (self->view, "get", (const char *[]){ "main", "get", NULL });
  ember_ui_click_on (wait_for_text (self, "Only This Call Path"));
  wait_for_text (self, "2 Calls");

  ember_ui_click_on (gtk_grid_get_child_at (ember_ui_find (self->window, GTK_TYPE_GRID), 1, 3));
  g_assert_cmpint (ember_view_get_mode (self->view), ==, EMBER_VIEW_CHART);
  g_assert_cmpint (ember_view_get_visible (self->view).start_ns, <=, 20);
  g_assert_cmpint (ember_view_get_visible (self->view).end_ns, >=, 120);
}

static void
test_both_sides (Fixture *self, gconstpointer unused)
{
  ember_view_set_option (self->view, "base-range", "0ns:125ns");
  ember_view_set_range (self->view, (EmberRange){ 125, 150 });
  ember_view_select (self->view, "get", NULL);
  wait_for_text (self, "110 ns → 10 ns");
  wait_for_text (self, "−91%");

  /* Its callee is there only before. */
  wait_for_text (self, "−90 ns");
  ember_view_select (self->view, "lock", NULL);
  wait_for_text (self, "Only in the baseline");
}

/* One sample in line 3 of a function that begins in line 2. */
static EmberProfile *
make_profile_with_lines (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  EmberSampleWriter *writer =
      ember_sample_writer_new (builder, ember_builder_add_thread (builder, NULL, NULL), FALSE);
  EmberFrame frame = {
    .name = ember_builder_add_string (builder, "spin", -1),
    .file = ember_builder_add_string (builder, "/elsewhere/lib/spin.rb", -1),
    .first_line = 2,
    .line = 3,
  };

  ember_sample_writer_measure_constant (
      writer, ember_builder_add_metric (builder, "samples", EMBER_UNIT_COUNT, 0), 1);
  ember_sample_writer_add (writer, 0,
                           ember_builder_add_stack (builder, 0, ember_builder_add_frame (builder, &frame)),
                           EMBER_STATE_RUNNING, NULL);

  return ember_builder_finish (builder, NULL);
}

static void
test_source (Fixture *self, gconstpointer unused)
{
  g_autoptr (EmberProfile) profile = make_profile_with_lines ();
  g_autofree char *path = ember_test_write ("lib/spin.rb", "# top\ndef spin\n  loop {}\nend\n", -1);
  g_autofree char *root = ember_test_dup_scratch ("");
  GtkTextBuffer *buffer;
  g_autofree char *text = NULL;

  ember_ui_open_profile (self->view, profile, NULL);
  ember_view_select (self->view, "spin", NULL);
  ember_ui_click_on (wait_for_text (self, "Source"));
  wait_for_text (self, "Its heaviest line is line 3.");

  g_settings_set_strv (ember_settings_get (), "source-roots", (const char *[]){ root, NULL });
  wait_for_text (self, "Total and self by line");
  buffer = gtk_text_view_get_buffer (ember_ui_find (self->window, GTK_SOURCE_TYPE_VIEW));
  g_object_get (buffer, "text", &text, NULL);
  g_assert_cmpstr (text, ==, "def spin\n  loop {}\nend");

  ember_ui_click_on (wait_for_text (self, "Whole File"));
  ember_ui_wait_until (gtk_text_buffer_get_line_count (buffer) == 4);
}

int
main (int argc, char **argv)
{
  ember_ui_test_init (&argc, &argv);

  g_test_add ("/panel/links", Fixture, NULL, set_up, test_links, tear_down);
  g_test_add ("/panel/durations", Fixture, NULL, set_up, test_durations, tear_down);
  g_test_add ("/panel/both-sides", Fixture, NULL, set_up, test_both_sides, tear_down);
  g_test_add ("/panel/source", Fixture, NULL, set_up, test_source, tear_down);

  return g_test_run ();
}
