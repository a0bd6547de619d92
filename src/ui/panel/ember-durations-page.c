/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-durations-page.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-histogram.h"
#include "ember-link-list.h"
#include "ember-plain.h"
#include "ember-strv.h"
#include "ember-units.h"

#define SLOWEST_SHARE 0.05

/* The lines of the grid of statistics, under its headings. */
enum
{
  STAT_TOTAL = 1,
  STAT_MIN,
  STAT_MAX,
  STAT_MEAN,
  STAT_DEVIATION,
  N_STATS
};

struct _EmberDurationsPage
{
  EmberPanelPage parent_instance;

  GtkWidget *details;
  GtkLabel *note;
  GtkCheckButton *path_button;
  GtkLabel *count_label;
  EmberHistogram *histogram;
  GtkLabel *low_label;
  GtkLabel *high_label;
  GtkLabel *percentiles_label;
  GtkGrid *grid;
  EmberLinkList *slowest;

  /* What is shown. */
  char *name;
  GStrv path;
  EmberFigureStats figures[EMBER_N_FIGURES];
  EmberCall slowest_calls[EMBER_CALLS_N_SLOWEST];
};

G_DEFINE_FINAL_TYPE (EmberDurationsPage, ember_durations_page, EMBER_TYPE_PANEL_PAGE)

static void
set_weight (gpointer label, const EmberMetric *metric, long double weight)
{
  g_autofree char *text = isnan (weight) ? g_strdup ("–") : ember_format_weight (metric, weight);

  gtk_label_set_text (GTK_IS_BUTTON (label) ? GTK_LABEL (gtk_button_get_child (label)) : label, text);
}

static void
show_statistics (EmberDurationsPage *self, const EmberCalls *calls)
{
  for (EmberFigure figure = 0; figure < EMBER_N_FIGURES; figure++)
    {
      const EmberDurations *stats = &calls->figures[figure].stats;
      long double values[N_STATS] = {
        [STAT_TOTAL] = stats->sum,
        [STAT_MIN] = stats->min,
        [STAT_MAX] = stats->max,
        [STAT_MEAN] = ember_durations_get_mean (stats),
        [STAT_DEVIATION] = ember_durations_get_deviation (stats),
      };

      for (int line = 0; line < N_STATS; line++)
        {
          GtkWidget *cell = gtk_grid_get_child_at (self->grid, (int) figure + 1, line);

          gtk_widget_set_visible (cell, stats->count > 0);
          if (line >= STAT_TOTAL)
            set_weight (cell, calls->metric, values[line]);
        }
    }
}

static void
show_slowest (EmberDurationsPage *self, const EmberCalls *calls, const EmberProfile *profile)
{
  double sum = calls->figures[EMBER_FIGURE_DURATION].stats.sum;

  ember_link_list_set_count (self->slowest, calls->n_slowest);
  for (guint i = 0; i < calls->n_slowest; i++)
    {
      const EmberCall *call = &calls->slowest[i];
      const char *thread = ember_thread_get_title (&profile->threads[call->thread]);
      g_autofree char *start = ember_format_duration (call->range.start_ns);

      /* Translators: when a call began, and on which thread. */
      g_autofree char *place = g_strdup_printf (
          call->is_unfinished ? _ ("Unfinished, at %s on %s") : _ ("At %s on %s"), start, thread);

      g_autofree char *labels = ember_labels_to_text (call->labels, ", ");

      ember_link_list_set_line (
          self->slowest, i,
          (EmberLinkLine){ ember_profile_has (profile, EMBER_FEATURE_TIMELINE) ? place : thread, FALSE,
                           ember_format_call_weight (calls->metric, call->value),
                           ember_format_share (call->value, sum), call->value / sum, .caption = labels });
    }
}

static void
show_distribution (EmberDurationsPage *self, const EmberSubject *subject, const EmberCalls *calls)
{
  gboolean is_compared = ember_result_compares_calls (subject->result)
                         && g_str_equal (subject->result->request->function, subject->name);
  g_autofree char *number = ember_format_calls (calls->metric, calls->count);
  g_autofree char *count = g_strdup_printf (ngettext ("%s Call", "%s Calls", calls->count), number);
  g_autofree char *p50 = ember_format_call_weight (calls->metric, calls->p50);
  g_autofree char *p90 = ember_format_call_weight (calls->metric, calls->p90);
  g_autofree char *p99 = ember_format_call_weight (calls->metric, calls->p99);
  g_autofree char *percentiles =
      g_markup_printf_escaped ("<b>p50</b>\u00a0%s   <b>p90</b>\u00a0%s   <b>p99</b>\u00a0%s", p50, p90, p99);

  gtk_label_set_text (self->count_label, count);
  ember_histogram_show (self->histogram, calls, is_compared ? &subject->result->band : NULL);
  set_weight (self->low_label, calls->metric, calls->figures[EMBER_FIGURE_DURATION].stats.min);
  set_weight (self->high_label, calls->metric, calls->figures[EMBER_FIGURE_DURATION].stats.max);
  gtk_label_set_markup (self->percentiles_label, percentiles);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "durations.explain", calls->count > 1);
}

static void
show_note (EmberDurationsPage *self, const EmberProfile *profile, const GError *error)
{
  g_autofree char *note =
      error != NULL
          ? g_strjoin (" ", error->message, ember_profile_get_advice (profile, EMBER_FEATURE_CALLS), NULL)
          : g_strdup (_ ("There are no calls of it in this range."));

  ember_plain_set_lines (self->note, note);
}

static gpointer
calls_run (gpointer input, EmberJob *job, GError **error)
{
  EmberSubject *subject = input;

  return ember_calls_new (subject->result->document->analyzer, subject->result->plain->query, subject->name,
                          (const char *const *) subject->path, job, error);
}

static void
calls_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberDurationsPage *self = owner;
  const EmberSubject *subject = input;
  const EmberProfile *profile = subject->result->plain->profile;
  EmberCalls *calls = output;
  gboolean has_calls = calls != NULL && calls->count > 0;

  gtk_widget_set_visible (self->details, has_calls);
  gtk_widget_set_visible (GTK_WIDGET (self->note), !has_calls);
  gtk_widget_set_sensitive (self->details, TRUE);

  if (has_calls)
    {
      ember_str_set (&self->name, subject->name);
      ember_strv_set (&self->path, (const char *const *) subject->path);
      memcpy (self->figures, calls->figures, sizeof self->figures);
      memcpy (self->slowest_calls, calls->slowest, sizeof self->slowest_calls);

      show_distribution (self, subject, calls);
      show_statistics (self, calls);
      show_slowest (self, calls, profile);
    }
  else
    show_note (self, profile, error);

  ember_discard (calls, (GDestroyNotify) ember_calls_unref);
}

static const EmberWorkerFuncs calls_funcs = {
  calls_run,
  calls_done_cb,
  (GDestroyNotify) ember_subject_free,
  (GDestroyNotify) ember_calls_unref,
};

static void
ember_durations_page_prepare (EmberPanelPage *page, EmberSubject *subject)
{
  EmberDurationsPage *self = EMBER_DURATIONS_PAGE (page);

  gtk_widget_set_visible (GTK_WIDGET (self->path_button),
                          subject->path != NULL && subject->result->plain->has_calls);
  if (!gtk_check_button_get_active (self->path_button))
    g_clear_pointer (&subject->path, g_strfreev);
}

static void
show_call (EmberDurationsPage *self, const EmberCall *call)
{
  EmberView *view = ember_pane_get_view (self);

  if (ember_view_get_time_index (view) != NULL)
    ember_view_show_call (view, call);
}

static void
slowest_cb (EmberDurationsPage *self, guint line)
{
  show_call (self, &self->slowest_calls[line]);
}

static void
extreme_cb (EmberDurationsPage *self, GtkWidget *button)
{
  int column, line;

  gtk_grid_query_child (self->grid, button, &column, &line, NULL, NULL);
  show_call (self,
             line == STAT_MIN ? &self->figures[column - 1].shortest : &self->figures[column - 1].longest);
}

static void
compare (EmberDurationsPage *self, double share, EmberRange band)
{
  EmberView *view = ember_pane_get_view (self);
  ember_view_compare_calls (view, self->name, (const char *const *) self->path, share, band);
}

static void
brushed_cb (EmberDurationsPage *self, gint64 low, gint64 high)
{
  compare (self, 0, (EmberRange){ low, high });
}

static void
explain_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  compare (EMBER_DURATIONS_PAGE (widget), SLOWEST_SHARE, EMBER_RANGE_UNSET);
}

/* The calls on show name threads of the old profile. */
static void
document_changed_cb (EmberDurationsPage *self)
{
  gtk_widget_set_sensitive (self->details, FALSE);
}

static void
ember_durations_page_attach (EmberPane *pane)
{
  ember_pane_observe (pane, "document-changed", G_CALLBACK (document_changed_cb));
  EMBER_PANE_CLASS (ember_durations_page_parent_class)->attach (pane);
}

static void
ember_durations_page_finalize (GObject *object)
{
  g_free (EMBER_DURATIONS_PAGE (object)->name);
  g_strfreev (EMBER_DURATIONS_PAGE (object)->path);

  G_OBJECT_CLASS (ember_durations_page_parent_class)->finalize (object);
}

static void
ember_durations_page_class_init (EmberDurationsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_durations_page_finalize;
  EMBER_PANE_CLASS (klass)->attach = ember_durations_page_attach;
  EMBER_PANEL_PAGE_CLASS (klass)->funcs = &calls_funcs;
  EMBER_PANEL_PAGE_CLASS (klass)->reads_rows = TRUE;
  EMBER_PANEL_PAGE_CLASS (klass)->prepare = ember_durations_page_prepare;

  g_type_ensure (EMBER_TYPE_HISTOGRAM);
  g_type_ensure (EMBER_TYPE_LINK_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/emberline/Emberline/ember-durations-page.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberDurationsPage, details);
  gtk_widget_class_bind_template_child (widget_class, EmberDurationsPage, note);
  gtk_widget_class_bind_template_child (widget_class, EmberDurationsPage, path_button);
  gtk_widget_class_bind_template_child (widget_class, EmberDurationsPage, count_label);
  gtk_widget_class_bind_template_child (widget_class, EmberDurationsPage, histogram);
  gtk_widget_class_bind_template_child (widget_class, EmberDurationsPage, low_label);
  gtk_widget_class_bind_template_child (widget_class, EmberDurationsPage, high_label);
  gtk_widget_class_bind_template_child (widget_class, EmberDurationsPage, percentiles_label);
  gtk_widget_class_bind_template_child (widget_class, EmberDurationsPage, grid);
  gtk_widget_class_bind_template_child (widget_class, EmberDurationsPage, slowest);
  gtk_widget_class_bind_template_callback (widget_class, brushed_cb);
  gtk_widget_class_bind_template_callback (widget_class, slowest_cb);
  gtk_widget_class_bind_template_callback (widget_class, ember_panel_page_refresh);

  gtk_widget_class_install_action (widget_class, "durations.explain", NULL, explain_action);
}

static GtkWidget *
new_cell (EmberDurationsPage *self, int line)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "hexpand", TRUE, NULL);
  GtkWidget *button;

  gtk_widget_add_css_class (label, "numeric");
  if (line != STAT_MIN && line != STAT_MAX)
    return label;

  button = g_object_new (GTK_TYPE_BUTTON, "child", label, "css-classes",
                         (const char *[]){ "link", "figure-link", NULL }, NULL);
  gtk_widget_set_tooltip_text (button,
                               line == STAT_MIN ? _ ("Show the Shortest Call") : _ ("Show the Longest Call"));
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (extreme_cb), self);

  return button;
}

static void
ember_durations_page_init (EmberDurationsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  /* The histogram is never mirrored, so neither are the labels of its ends. */
  gtk_widget_set_direction (gtk_widget_get_parent (GTK_WIDGET (self->low_label)), GTK_TEXT_DIR_LTR);

  for (int figure = 0; figure < EMBER_N_FIGURES; figure++)
    for (int line = STAT_TOTAL; line < N_STATS; line++)
      gtk_grid_attach (self->grid, new_cell (self, line), figure + 1, line, 1, 1);
}
