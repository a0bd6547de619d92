/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-chips.h"

#include <glib/gi18n.h>

#include "ember-plain.h"
#include "ember-strv.h"

#define MIN_CHIP_CHARS 14
#define MAX_CHIP_CHARS 60

struct _EmberChips
{
  EmberPane parent_instance;

  GtkBox *box;
  GtkLabel *remark;

  GStrv texts;
};

G_DEFINE_FINAL_TYPE (EmberChips, ember_chips, EMBER_TYPE_PANE)

/* Returns the button that removes it. */
static GtkActionable *
add_chip (EmberChips *self, const char *description, const char *style)
{
  g_autofree char *text = ember_plain_dup_line (description);
  g_autofree char *tooltip = ember_plain_dup_tooltip (text);
  g_autofree char *removal = g_strdup_printf (_ ("Remove “%s”"), text);
  GtkWidget *chip = g_object_new (GTK_TYPE_BOX, "css-classes", (const char *[]){ "chip", style, NULL }, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "tooltip-text",
                                    _ ("Remove"), "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, removal, -1);
  gtk_box_append (GTK_BOX (chip), g_object_new (GTK_TYPE_LABEL, "label", text, "tooltip-text", tooltip,
                                                "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "width-chars",
                                                (int) MIN (g_utf8_strlen (text, -1) / 2, MIN_CHIP_CHARS),
                                                "max-width-chars", MAX_CHIP_CHARS, NULL));
  gtk_box_append (GTK_BOX (chip), button);
  gtk_box_append (self->box, chip);

  return GTK_ACTIONABLE (button);
}

static const char *
get_remark (const EmberResult *result)
{
  EmberBaselineKind kind = ember_baseline_get_kind (result->request, result->document->profile);

  if (result->comparison_error != NULL)
    return result->comparison_error->message;
  if (result->graph->is_pruned)
    return _ ("The tree is too large, so its lightest paths stop short.");
  if (result->comparison == NULL || ember_result_get_caveat (result) != NULL)
    return ember_result_get_caveat (result);
  if (result->request->side == EMBER_SIDE_BEFORE)
    return _ ("The graph has the shape of the baseline");
  if (kind == EMBER_BASELINE_RANGE
      && ember_range_equal (result->request->base_range, result->plain->query->range))
    return _ ("Now select the range to compare with it");
  if (kind == EMBER_BASELINE_THREADS
      && ember_strv_equal (result->request->base_threads, result->plain->query->threads))
    return _ ("Now choose the threads to compare with it");

  return NULL;
}

static void
update_visibility (EmberChips *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self),
                          self->texts[0] != NULL || *gtk_label_get_text (self->remark) != '\0');
}

static void
update_remark (EmberChips *self)
{
  const EmberResult *result = ember_view_get_result (ember_pane_get_view (self));
  const char *remark = result != NULL ? get_remark (result) : NULL;
  const char *style = result != NULL && result->comparison_error != NULL ? "error" : "dim-label";

  ember_plain_set_line (self->remark, remark != NULL ? remark : "");
  if (!gtk_widget_has_css_class (GTK_WIDGET (self->remark), style))
    gtk_widget_set_css_classes (GTK_WIDGET (self->remark), (const char *[]){ style, NULL });
  update_visibility (self);
}

/* The filters in their order, and then the baseline. */
static GStrv
dup_texts (EmberView *view)
{
  const GArray *filters = ember_view_get_query (view)->filters;
  GStrv texts = g_new0 (char *, filters->len + 2);

  for (guint i = 0; i < filters->len; i++)
    texts[i] = ember_filter_describe (&g_array_index (filters, EmberFilter, i));
  if (ember_view_get_profile (view) != NULL)
    texts[filters->len] =
        ember_baseline_describe (ember_view_get_request (view), ember_view_get_profile (view));

  return texts;
}

static void
update_chips (EmberChips *self)
{
  guint n_filters = ember_view_get_query (ember_pane_get_view (self))->filters->len;
  g_auto (GStrv) old = g_steal_pointer (&self->texts);

  /* A drag changes the query for each frame, but never these. */
  self->texts = dup_texts (ember_pane_get_view (self));
  if (old != NULL && g_strv_equal ((const char *const *) old, (const char *const *) self->texts))
    return;

  for (GtkWidget *chip; (chip = gtk_widget_get_first_child (GTK_WIDGET (self->box))) != NULL;)
    gtk_box_remove (self->box, chip);

  for (guint i = 0; self->texts[i] != NULL; i++)
    {
      GtkActionable *button = add_chip (self, self->texts[i], i < n_filters ? "filter" : "baseline");

      if (i < n_filters)
        gtk_actionable_set_action_target (button, "u", i);
      gtk_actionable_set_action_name (button, i < n_filters ? "win.remove-filter" : "win.stop-comparing");
    }

  update_visibility (self);
}

static void
ember_chips_attach (EmberPane *pane)
{
  ember_pane_observe (pane, "query-changed", G_CALLBACK (update_chips));
  ember_pane_observe (pane, "baseline-changed", G_CALLBACK (update_chips));
  ember_pane_observe (pane, "result-changed", G_CALLBACK (update_remark));
}

static void
ember_chips_finalize (GObject *object)
{
  g_strfreev (EMBER_CHIPS (object)->texts);

  G_OBJECT_CLASS (ember_chips_parent_class)->finalize (object);
}

static void
ember_chips_class_init (EmberChipsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_chips_finalize;
  EMBER_PANE_CLASS (klass)->attach = ember_chips_attach;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/emberline/Emberline/ember-chips.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberChips, box);
  gtk_widget_class_bind_template_child (widget_class, EmberChips, remark);
}

static void
ember_chips_init (EmberChips *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
