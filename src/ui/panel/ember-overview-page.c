/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-overview-page.h"

#include <glib/gi18n.h>

#include "ember-bar.h"
#include "ember-overview.h"
#include "ember-plain.h"

#define FIGURE_DIGITS 8
#define MAX_TEXT_LINES 4

/* The widgets of one finding. They are reused, so that a drag makes none. */
typedef struct
{
  GtkLabel *heading;
  GtkWidget *button;
  EmberBar *bar;
  GtkInscription *name;
  GtkInscription *figure;
  GtkLabel *text;
} Item;

struct _EmberOverviewPage
{
  EmberPanelPage parent_instance;

  GtkBox *box;
  GtkLabel *note;

  GArray *items;
  GArray *findings; /* those on show, or NULL */
};

G_DEFINE_FINAL_TYPE (EmberOverviewPage, ember_overview_page, EMBER_TYPE_PANEL_PAGE)

static const EmberFinding *
get_finding (EmberOverviewPage *self, GtkWidget *button)
{
  guint i = 0;

  while (g_array_index (self->items, Item, i).button != button)
    i++;

  return &g_array_index (self->findings, EmberFinding, i);
}

static gboolean
query_tooltip_cb (EmberOverviewPage *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip,
                  GtkWidget *button)
{
  const EmberFinding *finding = get_finding (self, button);
  g_autofree char *text = NULL;
  g_autofree char *plain = NULL;

  if (finding->detail == NULL)
    return FALSE;

  text = g_strconcat (finding->text, "\n",
                      _ ("Time in a library counts for the last function of your own that led there."), NULL);
  plain = ember_plain_dup_tooltip (text);
  gtk_tooltip_set_text (tooltip, plain);
  return TRUE;
}

static void
clicked_cb (EmberOverviewPage *self, GtkWidget *button)
{
  EmberView *view = ember_pane_get_view (self);
  g_autoptr (EmberRequest) request = ember_view_edit (view);

  if (ember_finding_follow (get_finding (self, button), request))
    ember_view_step (view, g_steal_pointer (&request));
  else
    gtk_widget_activate_action (button, "win.summary", NULL);
}

static void
append_item (EmberOverviewPage *self)
{
  GtkBox *content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 2));
  Item item = {
    .heading = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                             (const char *[]){ "caption-heading", NULL }, NULL),
    .button = g_object_new (GTK_TYPE_BUTTON, "child", content, "has-frame", FALSE, "has-tooltip", TRUE, NULL),
    .bar = ember_bar_new (),
    .text = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                          "lines", MAX_TEXT_LINES, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                          (const char *[]){ "caption", "finding", NULL }, NULL),
  };

  item.name = ember_bar_add_name (item.bar);
  item.figure = ember_bar_add_figure (item.bar, FIGURE_DIGITS, FALSE);
  gtk_box_append (content, GTK_WIDGET (item.bar));
  gtk_box_append (content, GTK_WIDGET (item.text));
  gtk_box_append (self->box, GTK_WIDGET (item.heading));
  gtk_box_append (self->box, item.button);
  gtk_widget_set_cursor_from_name (item.button, "pointer");
  g_signal_connect_swapped (item.button, "clicked", G_CALLBACK (clicked_cb), self);
  g_signal_connect_swapped (item.button, "query-tooltip", G_CALLBACK (query_tooltip_cb), self);
  g_array_append_val (self->items, item);
}

static void
update_label (GtkLabel *label, const char *text)
{
  if (ember_label_update_text (label, text))
    ember_plain_bind_units (label);
}

static void
show_finding (const Item *item, const EmberFinding *finding, gboolean begins_kind, gboolean names_function)
{
  g_autofree char *text = ember_plain_dup_line (finding->text);
  g_autofree char *shown = ember_plain_dup_line (finding->detail != NULL ? finding->detail : finding->text);
  const char *heading = ember_finding_get_heading (finding);
  g_autofree char *spoken = g_strconcat (heading, ": ", text, NULL);

  gtk_widget_set_visible (GTK_WIDGET (item->heading), begins_kind);
  update_label (item->heading, heading);
  update_label (item->text, shown);
  gtk_accessible_update_property (GTK_ACCESSIBLE (item->button), GTK_ACCESSIBLE_PROPERTY_LABEL, spoken, -1);

  gtk_widget_set_visible (GTK_WIDGET (item->text), *shown != '\0');
  gtk_widget_set_visible (GTK_WIDGET (item->bar), finding->name != NULL);
  if (finding->name == NULL)
    return;

  (names_function ? ember_plain_set_function : ember_plain_set_inscription) (item->name, finding->name);
  gtk_inscription_set_text (item->figure, finding->figure);
  ember_bar_set_shares (item->bar, finding->share,
                        finding->kind == EMBER_FINDING_WAIT || finding->kind == EMBER_FINDING_AWAITED
                            || finding->kind == EMBER_FINDING_SHRANK);
}

static gpointer
overview_run (gpointer input, EmberJob *job, GError **error)
{
  const EmberSubject *subject = input;

  return ember_overview_new (subject->result, subject->is_quick, job, error);
}

static const char *
explain_no_findings (const EmberResult *result)
{
  if (ember_callgraph_get_total (result->graph, EMBER_ROOT_NODE) != 0)
    return _ ("Nothing stands out. Select a function to see its callers, its calls and its source.");

  return result->plain->idle_weight != 0 ? _ ("All threads in this view were idle.")
                                         : _ ("Nothing ran in this view.");
}

static void
overview_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberOverviewPage *self = owner;
  const EmberResult *result = ((const EmberSubject *) input)->result;
  guint count = output != NULL ? ((GArray *) output)->len : 0;

  g_clear_pointer (&self->findings, g_array_unref);
  self->findings = output;
  while (self->items->len < count)
    append_item (self);

  for (guint i = 0; i < self->items->len; i++)
    {
      const Item *item = &g_array_index (self->items, Item, i);
      const EmberFinding *finding = i < count ? &g_array_index (self->findings, EmberFinding, i) : NULL;

      gtk_widget_set_visible (item->button, finding != NULL);
      if (finding != NULL)
        show_finding (item, finding, i == 0 || finding->kind != finding[-1].kind,
                      ember_by_names_functions (result->plain->query->by)
                          && ember_finding_names_function (finding));
      else
        gtk_widget_hide (GTK_WIDGET (item->heading));
    }

  gtk_widget_set_visible (GTK_WIDGET (self->note), count == 0);
  if (count == 0)
    ember_plain_set_lines (self->note, error != NULL ? error->message : explain_no_findings (result));
}

static const EmberWorkerFuncs overview_funcs = {
  overview_run,
  overview_done_cb,
  (GDestroyNotify) ember_subject_free,
  (GDestroyNotify) g_array_unref,
};

static void
ember_overview_page_finalize (GObject *object)
{
  EmberOverviewPage *self = EMBER_OVERVIEW_PAGE (object);

  g_array_unref (self->items);
  g_clear_pointer (&self->findings, g_array_unref);
  G_OBJECT_CLASS (ember_overview_page_parent_class)->finalize (object);
}

static void
ember_overview_page_class_init (EmberOverviewPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_overview_page_finalize;
  EMBER_PANEL_PAGE_CLASS (klass)->funcs = &overview_funcs;
  EMBER_PANEL_PAGE_CLASS (klass)->is_about_all = TRUE;
  EMBER_PANEL_PAGE_CLASS (klass)->has_quick_pass = TRUE;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/emberline/Emberline/ember-overview-page.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberOverviewPage, box);
  gtk_widget_class_bind_template_child (widget_class, EmberOverviewPage, note);
}

static void
ember_overview_page_init (EmberOverviewPage *self)
{
  self->items = g_array_new (FALSE, FALSE, sizeof (Item));
  gtk_widget_init_template (GTK_WIDGET (self));
}
