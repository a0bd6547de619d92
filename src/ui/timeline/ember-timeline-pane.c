/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-timeline-pane.h"

#include <glib/gi18n.h>

#include "ember-legend.h"
#include "ember-name.h"
#include "ember-plain.h"
#include "ember-strv.h"
#include "ember-timeline-private.h"
#include "ember-units.h"

#define SWATCH_GAP "   "

/* Fewer are all in sight. */
#define MIN_SEARCHED_LANES 8

struct _EmberTimelinePane
{
  EmberPane parent_instance;

  GtkWidget *content;
  GtkLabel *note;
  EmberTimeline *timeline;
  GtkScrollbar *scrollbar;
  GtkWidget *lane_entry;
  GtkLabel *threads_label;
  GtkLabel *legend;
  GtkInscription *range_label;
  GtkPopover *bounds_popover;
  GtkWidget *start_entry;
  GtkWidget *end_entry;
  GtkLabel *bounds_error;
};

G_DEFINE_FINAL_TYPE (EmberTimelinePane, ember_timeline_pane, EMBER_TYPE_PANE)

/* NULL unless it has a timeline. */
static EmberProfile *
get_profile (EmberTimelinePane *self)
{
  EmberProfile *profile = ember_view_get_profile (ember_pane_get_view (self));

  return profile != NULL && ember_profile_has (profile, EMBER_FEATURE_TIMELINE) ? profile : NULL;
}

static void
update_note (EmberTimelinePane *self)
{
  EmberProfile *profile = ember_view_get_profile (ember_pane_get_view (self));
  const char *advice = profile != NULL ? ember_profile_get_advice (profile, EMBER_FEATURE_TIMELINE) : NULL;
  g_autofree char *note =
      g_strjoin (" ", _ ("This profile has no timeline, so there is no range to select."), advice, NULL);

  gtk_label_set_text (self->note, note);
  gtk_widget_set_visible (GTK_WIDGET (self->note), get_profile (self) == NULL);
  gtk_widget_set_visible (self->content, get_profile (self) != NULL);
  gtk_widget_set_visible (self->lane_entry, profile != NULL
                                                && profile->n_threads + profile->events.n_marker_tracks
                                                           + profile->events.n_counters
                                                       >= MIN_SEARCHED_LANES);
}

static void
append_key (GString *markup, EmberView *view, const EmberPalette *palette)
{
  g_autoptr (GArray) key =
      ember_legend_new_for_lanes (palette, ember_view_get_options (view)->coloring,
                                  ember_view_get_profile (view), ember_view_get_query (view));

  for (guint i = 0; i < key->len; i++)
    ember_plain_append_swatch (markup, SWATCH_GAP, g_array_index (key, EmberLegendEntry, i).colors[0],
                               g_array_index (key, EmberLegendEntry, i).label);
}

static void
update_legend (EmberTimelinePane *self)
{
  const EmberPalette *palette = ember_paint_get_palette ();
  EmberSearch *marked = ember_timeline_get_marked (self->timeline);
  g_autoptr (GString) markup = g_string_new (NULL);
  g_auto (EmberName) name = { 0 };

  if (get_profile (self) != NULL)
    append_key (markup, ember_pane_get_view (self), palette);

  if (marked != NULL && ember_search_get_kind (marked) == EMBER_SEARCH_NAME)
    ember_name_init (&name, ember_search_get_text (marked));
  if (marked != NULL)
    ember_plain_append_swatch (markup, SWATCH_GAP, palette->match,
                               name.owned != NULL ? name.owned : _ ("Matches"));

  gtk_label_set_markup (self->legend, markup->str);
}

static void
update_threads (EmberTimelinePane *self, const EmberProfile *profile, const EmberQuery *query)
{
  g_autofree guint8 *chosen = ember_query_choose_threads (query, profile);
  g_autofree char *text = NULL;
  guint n_chosen = 0;

  for (guint32 i = 0; i < profile->n_threads; i++)
    n_chosen += chosen[i];

  if (n_chosen == profile->n_threads)
    text = g_strdup_printf (ngettext ("%u thread", "%u threads", n_chosen), n_chosen);
  else
    text = g_strdup_printf (ngettext ("%u of %u thread", "%u of %u threads", profile->n_threads), n_chosen,
                            profile->n_threads);

  gtk_label_set_text (self->threads_label, text);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "bar.all-threads", n_chosen < profile->n_threads);
}

static void
update_bar (EmberTimelinePane *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  EmberView *view = ember_pane_get_view (self);
  const EmberQuery *query = ember_view_get_query (view);
  EmberProfile *profile = get_profile (self);
  g_autofree char *bounds = NULL;

  if (profile == NULL)
    return;

  bounds = ember_format_range (query->range, profile);
  gtk_inscription_set_text (self->range_label, bounds);
  update_threads (self, profile, query);

  gtk_widget_action_set_enabled (widget, "bar.clear", !ember_range_is_all (query->range));
  gtk_widget_action_set_enabled (widget, "bar.zoom-to-range", !ember_range_is_all (query->range));
}

static void
update_zoom (EmberTimelinePane *self)
{
  EmberRange visible = ember_view_get_visible (ember_pane_get_view (self));

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "bar.zoom-to-fit",
                                 visible.end_ns - visible.start_ns
                                     < ember_timeline_get_duration (self->timeline));
}

/* It keeps its place, because showing it would change the size that this is called for. */
static void
update_scrollbar (EmberTimelinePane *self, GtkAdjustment *adjustment)
{
  gboolean is_needed = gtk_adjustment_get_upper (adjustment) > gtk_adjustment_get_page_size (adjustment);

  gtk_widget_set_child_visible (GTK_WIDGET (self->scrollbar), is_needed);
}

static void
lane_search_cb (EmberTimelinePane *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->lane_entry));
  EmberRequest *request = ember_view_edit (ember_pane_get_view (self));

  ember_str_set (&request->lane_search, *text != '\0' ? text : NULL);
  ember_view_apply (ember_pane_get_view (self), request);
}

static void
update_lane_entry (EmberTimelinePane *self)
{
  const char *search = ember_view_get_request (ember_pane_get_view (self))->lane_search;
  g_autofree char *text = g_utf8_make_valid (search != NULL ? search : "", -1);

  /* However few lanes there are, only the entry can end a search. */
  if (search != NULL)
    gtk_widget_show (self->lane_entry);

  /* The entry reports at once that it is empty, which it is on the way to any new text. */
  g_signal_handlers_block_by_func (self->lane_entry, lane_search_cb, self);
  if (!g_str_equal (text, gtk_editable_get_text (GTK_EDITABLE (self->lane_entry))))
    gtk_editable_set_text (GTK_EDITABLE (self->lane_entry), text);
  g_signal_handlers_unblock_by_func (self->lane_entry, lane_search_cb, self);
}

static void
lane_search_stopped_cb (EmberTimelinePane *self)
{
  gtk_editable_set_text (GTK_EDITABLE (self->lane_entry), "");
  gtk_widget_grab_focus (GTK_WIDGET (self->timeline));
}

static void
show_mistake (EmberTimelinePane *self, GtkWidget *entry, const char *message)
{
  gtk_widget_remove_css_class (self->start_entry, "error");
  gtk_widget_remove_css_class (self->end_entry, "error");
  gtk_label_set_text (self->bounds_error, message);
  gtk_widget_set_visible (GTK_WIDGET (self->bounds_error), entry != NULL);

  if (entry != NULL)
    {
      gtk_widget_add_css_class (entry, "error");
      gtk_widget_grab_focus (entry);
    }
}

static void
bounds_shown_cb (EmberTimelinePane *self)
{
  EmberRange range = { 0, ember_timeline_get_duration (self->timeline) };
  g_autofree char *start = NULL;
  g_autofree char *end = NULL;

  ember_timeline_get_range (self->timeline, &range);
  start = ember_print_duration (range.start_ns);
  end = ember_print_duration (range.end_ns);
  gtk_editable_set_text (GTK_EDITABLE (self->start_entry), start);
  gtk_editable_set_text (GTK_EDITABLE (self->end_entry), end);
  show_mistake (self, NULL, "");
}

/* An empty entry leaves @time_ns as it is. */
static gboolean
read_bound (EmberTimelinePane *self, GtkWidget *entry, gint64 *time_ns)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (entry));
  g_autoptr (GError) error = NULL;

  if (*text == '\0' || ember_parse_duration (text, time_ns, &error))
    return TRUE;

  show_mistake (self, entry, error->message);
  return FALSE;
}

static void
apply_bounds_cb (EmberTimelinePane *self)
{
  gint64 duration_ns = ember_timeline_get_duration (self->timeline);
  EmberRange range = { 0, duration_ns };

  if (!read_bound (self, self->start_entry, &range.start_ns)
      || !read_bound (self, self->end_entry, &range.end_ns))
    return;

  if (MIN (range.start_ns, duration_ns) == MIN (range.end_ns, duration_ns))
    {
      show_mistake (self, self->end_entry, _ ("No part of the profile lies in this range."));
      return;
    }

  ember_view_set_range_between (ember_pane_get_view (self), range.start_ns, range.end_ns);
  gtk_popover_popdown (self->bounds_popover);
}

/* The bar's buttons lie outside the timeline, so they cannot name its actions. */
static void
forward_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autofree char *action = g_strconcat ("timeline", strchr (name, '.'), NULL);

  gtk_widget_activate_action_variant (GTK_WIDGET (EMBER_TIMELINE_PANE (widget)->timeline), action, parameter);
}

static void
all_threads_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ember_view_set_chosen_threads (ember_pane_get_view (widget), NULL);
}

static void
ember_timeline_pane_attach (EmberPane *pane)
{
  ember_timeline_set_view (EMBER_TIMELINE_PANE (pane)->timeline, ember_pane_get_view (pane));

  ember_pane_observe (pane, "document-changed", G_CALLBACK (update_note));
  ember_pane_observe (pane, "query-changed", G_CALLBACK (update_bar));
  ember_pane_observe (pane, "mode-changed", G_CALLBACK (update_lane_entry));
  ember_pane_observe (pane, "visible-changed", G_CALLBACK (update_zoom));
  ember_pane_observe (pane, "mode-changed", G_CALLBACK (update_legend));
  ember_pane_observe (pane, "time-index-changed", G_CALLBACK (update_legend));
  ember_pane_observe (pane, "search-changed", G_CALLBACK (update_legend));
  ember_pane_observe (pane, "selection-changed", G_CALLBACK (update_legend));
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (update_legend), pane,
                           G_CONNECT_SWAPPED);
}

static void
ember_timeline_pane_class_init (EmberTimelinePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  EMBER_PANE_CLASS (klass)->attach = ember_timeline_pane_attach;

  g_type_ensure (EMBER_TYPE_TIMELINE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/emberline/Emberline/ember-timeline-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, content);
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, note);
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, timeline);
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, scrollbar);
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, lane_entry);
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, threads_label);
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, legend);
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, range_label);
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, bounds_popover);
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, start_entry);
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, end_entry);
  gtk_widget_class_bind_template_child (widget_class, EmberTimelinePane, bounds_error);
  gtk_widget_class_bind_template_callback (widget_class, lane_search_cb);
  gtk_widget_class_bind_template_callback (widget_class, lane_search_stopped_cb);
  gtk_widget_class_bind_template_callback (widget_class, bounds_shown_cb);
  gtk_widget_class_bind_template_callback (widget_class, apply_bounds_cb);

  gtk_widget_class_install_action (widget_class, "bar.clear", NULL, forward_action);
  gtk_widget_class_install_action (widget_class, "bar.zoom-to-range", NULL, forward_action);
  gtk_widget_class_install_action (widget_class, "bar.zoom-to-fit", NULL, forward_action);
  gtk_widget_class_install_action (widget_class, "bar.all-threads", NULL, all_threads_action);
}

static void
ember_timeline_pane_init (EmberTimelinePane *self)
{
  GtkAdjustment *adjustment;

  gtk_widget_init_template (GTK_WIDGET (self));

  adjustment = ember_timeline_get_adjustment (self->timeline);
  gtk_scrollbar_set_adjustment (self->scrollbar, adjustment);
  g_signal_connect_object (adjustment, "changed", G_CALLBACK (update_scrollbar), self, G_CONNECT_SWAPPED);
}
