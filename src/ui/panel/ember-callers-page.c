/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-callers-page.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-awaited-section.h"
#include "ember-bar.h"
#include "ember-describe.h"
#include "ember-link-list.h"
#include "ember-neighbors.h"
#include "ember-node-name.h"
#include "ember-plain.h"
#include "ember-units.h"

#define FEW_LINKS 8
#define MAX_LINKS 300
#define FIGURE_DIGITS 11
#define COMPARED_DIGITS 17

/* Callers whose shares add up to less need no explanation. */
#define MIN_NESTED_SUM 1.05

typedef struct
{
  EmberBar *bar;
  GtkInscription *figure;
  GtkInscription *share;
} Figure;

enum
{
  FIGURE_TOTAL,
  FIGURE_SELF,
  FIGURE_ON_CPU,
  FIGURE_OFF_CPU,
  FIGURE_UNKNOWN,
  FIGURE_CALLS,
  N_FIGURES
};

struct _EmberCallersPage
{
  EmberPanelPage parent_instance;

  GtkLabel *sides_label;
  GtkBox *figures_box;
  GtkWidget *nesting_label;
  GtkLabel *callers_label;
  EmberLinkList *callers;
  GtkLabel *callees_label;
  EmberLinkList *callees;
  GtkToggleButton *more_button;

  Figure figures[N_FIGURES];
};

G_DEFINE_FINAL_TYPE (EmberCallersPage, ember_callers_page, EMBER_TYPE_PANEL_PAGE)

static void
show_weight (const Figure *figure, const EmberTable *table, const EmberWeight *by_state, gboolean is_known)
{
  double weight = ember_weight_get_sum (by_state);

  gtk_widget_set_visible (GTK_WIDGET (figure->bar), is_known);
  ember_inscription_take_text (figure->figure, ember_format_weight (table->graph->metric, weight));
  ember_inscription_take_text (figure->share, ember_format_share (weight, table->total));
  ember_bar_set_weight (figure->bar, by_state, table->total);
}

static void
show_change (const Figure *figure, const EmberScaling *scaling, const EmberWeight *before,
             const EmberWeight *after)
{
  EmberChange change = ember_scaling_compare (scaling, before, after);
  EmberChange whole = ember_scaling_compare_totals (scaling);

  gtk_widget_set_visible (GTK_WIDGET (figure->bar), TRUE);
  ember_inscription_take_text (figure->figure, ember_describe_sides (scaling, &change));
  ember_inscription_take_text (figure->share, ember_format_growth (ember_change_get_growth (&change)));
  ember_bar_set_shares (figure->bar, fabsl (change.change) / MAX (whole.before, whole.after),
                        change.change < 0);
}

static void
show_compared_figures (EmberCallersPage *self, const EmberSubject *subject, const EmberTable *table)
{
  const Figure *calls = &self->figures[FIGURE_CALLS];
  g_autofree char *from = ember_format_calls (table->graph->metric, subject->before.calls);
  g_autofree char *to = ember_format_calls (table->graph->metric, subject->after.calls.count);

  show_change (&self->figures[FIGURE_TOTAL], &table->scaling, &subject->before.total, &subject->after.total);
  show_change (&self->figures[FIGURE_SELF], &table->scaling, &subject->before.self, &subject->after.self);
  for (guint i = FIGURE_ON_CPU; i <= FIGURE_UNKNOWN; i++)
    gtk_widget_set_visible (GTK_WIDGET (self->figures[i].bar), FALSE);

  gtk_widget_set_visible (
      GTK_WIDGET (calls->bar),
      ember_table_has_column (table, EMBER_COLUMN_CALLS)
          && (table->baseline->has_calls || (table->baseline->metric->flags & EMBER_METRIC_COUNTED_CALLS)));
  ember_inscription_take_text (calls->figure, g_strconcat (from, " → ", to, NULL));
  ember_inscription_take_text (
      calls->share,
      ember_format_growth ((long double) subject->after.calls.count / subject->before.calls - 1));
}

static void
show_figures (EmberCallersPage *self, const EmberSubject *subject, const EmberTable *table)
{
  const EmberTableRow *row = &subject->row;
  EmberWeight on_cpu = { { [EMBER_STATE_RUNNING] = ember_weight_get_on_cpu (&row->total) } };
  EmberWeight off_cpu = { { [EMBER_STATE_OFF_CPU] = ember_weight_get_off_cpu (&row->total) } };
  EmberWeight unknown = { { [EMBER_STATE_UNKNOWN] = row->total.by_state[EMBER_STATE_UNKNOWN] } };

  show_weight (&self->figures[FIGURE_TOTAL], table, &row->total,
               ember_table_has_column (table, EMBER_COLUMN_TOTAL));
  show_weight (&self->figures[FIGURE_SELF], table, &row->self, TRUE);
  show_weight (&self->figures[FIGURE_ON_CPU], table, &on_cpu,
               ember_table_has_column (table, EMBER_COLUMN_ON_CPU));
  show_weight (&self->figures[FIGURE_OFF_CPU], table, &off_cpu,
               ember_table_has_column (table, EMBER_COLUMN_OFF_CPU));
  show_weight (&self->figures[FIGURE_UNKNOWN], table, &unknown, !ember_weight_is_zero (&unknown));

  gtk_widget_set_visible (GTK_WIDGET (self->figures[FIGURE_CALLS].bar),
                          ember_table_has_column (table, EMBER_COLUMN_CALLS));
  ember_inscription_take_text (self->figures[FIGURE_CALLS].figure,
                               ember_format_calls (table->graph->metric, row->calls.count));
  gtk_inscription_set_text (self->figures[FIGURE_CALLS].share, NULL);
}

/* NULL where they are unknown. */
static char *
describe_calls (const EmberMetric *metric, guint64 count)
{
  g_autofree char *number = ember_format_calls (metric, count);
  gboolean is_known = metric->has_calls || (metric->flags & EMBER_METRIC_COUNTED_CALLS);

  return is_known && count > 0 ? g_strdup_printf (ngettext ("%s call", "%s calls", count), number) : NULL;
}

/* A share is of the subject's total. In a comparison it is the change instead. */
static EmberLinkLine
describe_neighbor (const EmberSubject *subject, const EmberNeighborWeights *neighbor)
{
  const EmberResult *result = subject->result;
  gboolean is_function = ember_by_names_functions (result->plain->query->by);
  double total = ember_weight_get_sum (&subject->row.total);
  gint64 weight = neighbor->weights[EMBER_SIDE_AFTER];
  const EmberScaling *scaling;
  EmberChange change, own;

  if (result->comparison == NULL)
    return (EmberLinkLine){ neighbor->name,
                            is_function,
                            ember_format_weight (result->plain->metric, weight),
                            ember_format_share (weight, total),
                            weight / total,
                            .detail = describe_calls (result->plain->metric, neighbor->calls) };

  scaling = &result->comparison->scaling;
  change = ember_scaling_compare_sums (scaling, neighbor->weights[EMBER_SIDE_BEFORE], weight);
  own = ember_scaling_compare (scaling, &subject->before.total, &subject->after.total);
  return (EmberLinkLine){ neighbor->name,
                          is_function,
                          ember_scaling_format (scaling, change.change, TRUE),
                          ember_format_growth (ember_change_get_growth (&change)),
                          fabsl (change.change) / MAX (own.before, own.after),
                          change.change < 0 ? -1 : 1 };
}

static void
show_links (EmberLinkList *list, const EmberSubject *subject, const GArray *neighbors, guint limit)
{
  ember_link_list_set_count (list, MIN (neighbors->len, limit));
  for (guint i = 0; i < MIN (neighbors->len, limit); i++)
    ember_link_list_set_line (
        list, i, describe_neighbor (subject, &g_array_index (neighbors, EmberNeighborWeights, i)));
}

static gboolean
is_nested (const EmberSubject *subject, const GArray *callers)
{
  double sum = 0;

  for (guint i = 0; i < callers->len; i++)
    sum += g_array_index (callers, EmberNeighborWeights, i).weights[EMBER_SIDE_AFTER];

  return subject->result->comparison == NULL
         && sum > MIN_NESTED_SUM * ember_weight_get_sum (&subject->row.total);
}

/* Under the last list that is too long. */
static void
place_more_button (EmberCallersPage *self, guint n_callers, guint n_callees)
{
  GtkWidget *button = GTK_WIDGET (self->more_button);
  GtkWidget *list = GTK_WIDGET (n_callees > FEW_LINKS ? self->callees : self->callers);

  gtk_widget_set_visible (button, MAX (n_callers, n_callees) > FEW_LINKS);
  if (gtk_widget_get_prev_sibling (button) != list)
    gtk_box_reorder_child_after (GTK_BOX (gtk_widget_get_parent (button)), button, list);
}

static gpointer
neighbors_run (gpointer input, EmberJob *job, GError **error)
{
  EmberSubject *subject = input;

  return ember_neighbors_new (subject->result, subject->name);
}

static void
neighbors_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberCallersPage *self = owner;
  const EmberSubject *subject = input;
  const EmberTable *table = ember_result_get_table (subject->result);
  g_autoptr (EmberNeighbors) neighbors = output;
  guint limit = gtk_toggle_button_get_active (self->more_button) ? MAX_LINKS : FEW_LINKS;
  guint n_callers = neighbors->callers->len;
  guint n_callees = neighbors->callees->len;
  g_autofree char *callers = g_strdup_printf (ngettext ("%u Caller", "%u Callers", n_callers), n_callers);
  g_autofree char *callees = g_strdup_printf (ngettext ("%u Callee", "%u Callees", n_callees), n_callees);

  for (guint i = 0; i < N_FIGURES; i++)
    gtk_inscription_set_min_chars (self->figures[i].figure,
                                   table->baseline != NULL ? COMPARED_DIGITS : FIGURE_DIGITS);

  gtk_widget_set_visible (GTK_WIDGET (self->sides_label), table->baseline != NULL);
  ember_plain_set_line (self->sides_label, ember_result_compares_calls (subject->result)
                                               ? _ ("Typical → Slow, per call")
                                               : _ ("Before → After"));
  (table->baseline != NULL ? show_compared_figures : show_figures) (self, subject, table);
  gtk_widget_set_visible (self->nesting_label, is_nested (subject, neighbors->callers));
  show_links (self->callers, subject, neighbors->callers, limit);
  show_links (self->callees, subject, neighbors->callees, limit);
  gtk_label_set_text (self->callers_label, n_callers > 0 ? callers : _ ("No Callers"));
  gtk_label_set_text (self->callees_label, n_callees > 0 ? callees : _ ("No Callees"));
  place_more_button (self, n_callers, n_callees);
}

static const EmberWorkerFuncs neighbors_funcs = {
  neighbors_run,
  neighbors_done_cb,
  (GDestroyNotify) ember_subject_free,
  (GDestroyNotify) ember_neighbors_free,
};

static void
link_cb (EmberCallersPage *self, guint line, EmberLinkList *list)
{
  g_autofree char *name = g_strdup (ember_link_list_get_name (list, line));

  ember_view_follow (ember_pane_get_view (self), name);
}

static void
ember_callers_page_class_init (EmberCallersPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  EMBER_PANEL_PAGE_CLASS (klass)->funcs = &neighbors_funcs;

  g_type_ensure (EMBER_TYPE_AWAITED_SECTION);
  g_type_ensure (EMBER_TYPE_LINK_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/emberline/Emberline/ember-callers-page.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberCallersPage, sides_label);
  gtk_widget_class_bind_template_child (widget_class, EmberCallersPage, figures_box);
  gtk_widget_class_bind_template_child (widget_class, EmberCallersPage, nesting_label);
  gtk_widget_class_bind_template_child (widget_class, EmberCallersPage, callers_label);
  gtk_widget_class_bind_template_child (widget_class, EmberCallersPage, callers);
  gtk_widget_class_bind_template_child (widget_class, EmberCallersPage, callees_label);
  gtk_widget_class_bind_template_child (widget_class, EmberCallersPage, callees);
  gtk_widget_class_bind_template_child (widget_class, EmberCallersPage, more_button);
  gtk_widget_class_bind_template_callback (widget_class, link_cb);
  gtk_widget_class_bind_template_callback (widget_class, ember_panel_page_refresh);
}

static void
ember_callers_page_init (EmberCallersPage *self)
{
  static const EmberColumn columns[N_FIGURES] = {
    EMBER_COLUMN_TOTAL,   EMBER_COLUMN_SELF,    EMBER_COLUMN_ON_CPU,
    EMBER_COLUMN_OFF_CPU, EMBER_COLUMN_UNKNOWN, EMBER_COLUMN_CALLS,
  };

  gtk_widget_init_template (GTK_WIDGET (self));

  for (guint i = 0; i < N_FIGURES; i++)
    {
      Figure *figure = &self->figures[i];

      figure->bar = ember_bar_new ();
      gtk_inscription_set_text (ember_bar_add_name (figure->bar), _ (ember_columns[columns[i]].title));
      figure->figure = ember_bar_add_figure (figure->bar, FIGURE_DIGITS, FALSE);
      figure->share = ember_bar_add_figure (figure->bar, 7, TRUE);
      gtk_box_append (self->figures_box, GTK_WIDGET (figure->bar));
    }
}
