/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-callers-page.h"

#include <glib/gi18n.h>

#include "ember-bar.h"
#include "ember-edges.h"
#include "ember-link-list.h"
#include "ember-node-name.h"
#include "ember-units.h"

#define FEW_LINKS 8
#define MAX_LINKS 300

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

  GtkBox *figures_box;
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
show_figures (EmberCallersPage *self, const EmberSubject *subject)
{
  const EmberTable *table = ember_result_get_plain_table (subject->result);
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

  gtk_widget_set_visible (GTK_WIDGET (self->figures[FIGURE_CALLS].bar), table->graph->has_calls);
  ember_inscription_take_text (self->figures[FIGURE_CALLS].figure,
                               ember_format_calls (table->graph->metric, row->calls.count));
}

/* Shares are of the subject's total. Returns how many edges there are on this side. */
static guint
show_links (EmberLinkList *list, const EmberSubject *subject, const GArray *edges, gboolean of_callers,
            guint limit)
{
  const EmberCallgraph *graph = subject->result->plain;
  EmberStringId own = ember_callgraph_find_name (graph, subject->name);
  double total = ember_weight_get_sum (&subject->row.total);
  g_autoptr (GPtrArray) side = g_ptr_array_new ();

  for (guint i = 0; i < edges->len; i++)
    if ((of_callers ? g_array_index (edges, EmberEdge, i).callee : g_array_index (edges, EmberEdge, i).caller)
        == own)
      g_ptr_array_add (side, &g_array_index (edges, EmberEdge, i));

  ember_link_list_set_count (list, MIN (side->len, limit));
  for (guint i = 0; i < MIN (side->len, limit); i++)
    {
      const EmberEdge *edge = g_ptr_array_index (side, i);

      ember_link_list_set_line (
          list, i, ember_node_name_get_text (graph->profile, of_callers ? edge->caller : edge->callee),
          ember_format_weight (graph->metric, edge->weight), total != 0 ? edge->weight / total : 0);
    }

  return side->len;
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
edges_run (gpointer input, EmberJob *job, GError **error)
{
  EmberSubject *subject = input;

  return ember_edges_collect (subject->result->plain, subject->name);
}

static void
edges_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberCallersPage *self = owner;
  g_autoptr (GArray) edges = output;
  guint limit = gtk_toggle_button_get_active (self->more_button) ? MAX_LINKS : FEW_LINKS;
  guint n_callers = show_links (self->callers, input, edges, TRUE, limit);
  guint n_callees = show_links (self->callees, input, edges, FALSE, limit);
  g_autofree char *callers = g_strdup_printf (ngettext ("%u Caller", "%u Callers", n_callers), n_callers);
  g_autofree char *callees = g_strdup_printf (ngettext ("%u Callee", "%u Callees", n_callees), n_callees);

  show_figures (self, input);
  gtk_label_set_text (self->callers_label, n_callers > 0 ? callers : _ ("No Callers"));
  gtk_label_set_text (self->callees_label, n_callees > 0 ? callees : _ ("No Callees"));
  place_more_button (self, n_callers, n_callees);
}

static const EmberWorkerFuncs edges_funcs = {
  edges_run,
  edges_done_cb,
  (GDestroyNotify) ember_subject_free,
  (GDestroyNotify) g_array_unref,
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

  EMBER_PANEL_PAGE_CLASS (klass)->funcs = &edges_funcs;

  g_type_ensure (EMBER_TYPE_LINK_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/emberline/Emberline/ember-callers-page.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberCallersPage, figures_box);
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
      figure->figure = ember_bar_add_figure (figure->bar, 11, FALSE);
      figure->share = ember_bar_add_figure (figure->bar, 7, TRUE);
      gtk_box_append (self->figures_box, GTK_WIDGET (figure->bar));
    }
}
