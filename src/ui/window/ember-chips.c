/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-chips.h"

#include <glib/gi18n.h>

#include "ember-plain.h"
#include "ember-strv.h"
#include "ember-units.h"

#define MIN_CHIP_CHARS 14
#define MAX_CHIP_CHARS 60
#define MIN_REMARK_CHARS 36

struct _EmberChips
{
  EmberPane parent_instance;

  GtkBox *box;
  GtkInscription *remark;
  GArray *shown; /* Chip */
};

G_DEFINE_FINAL_TYPE (EmberChips, ember_chips, EMBER_TYPE_PANE)

typedef struct
{
  char *text;
  char *removal; /* a detailed action */
  const char *style;
} Chip;

static void
chip_clear (gpointer data)
{
  g_free (((Chip *) data)->text);
  g_free (((Chip *) data)->removal);
}

static GtkWidget *
chip_new (const Chip *chip)
{
  GtkWidget *box =
      g_object_new (GTK_TYPE_BOX, "css-classes", (const char *[]){ "chip", chip->style, NULL }, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "tooltip-text",
                                    _ ("Remove"), "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), chip->removal);
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                               "max-width-chars", MAX_CHIP_CHARS, NULL));
  gtk_box_append (GTK_BOX (box), button);
  return box;
}

static void
set_chip_text (GtkWidget *box, const char *description)
{
  GtkLabel *label = GTK_LABEL (gtk_widget_get_first_child (box));
  g_autofree char *text = ember_plain_dup_line (description);
  g_autofree char *removal = g_strdup_printf (_ ("Remove “%s”"), text);

  if (g_str_equal (gtk_label_get_text (label), text))
    return;

  ember_plain_set_line (label, text);
  gtk_label_set_width_chars (label, (int) MIN (g_utf8_strlen (text, -1) / 2, MIN_CHIP_CHARS));
  gtk_accessible_update_property (GTK_ACCESSIBLE (gtk_widget_get_last_child (box)),
                                  GTK_ACCESSIBLE_PROPERTY_LABEL, removal, -1);
}

static const char *
get_remark (const EmberResult *result)
{
  EmberBaselineKind kind = ember_baseline_get_kind (result->request, result->document->profile);

  if (result->comparison_error != NULL)
    return result->comparison_error->message;
  if (result->graph->is_pruned)
    return _ ("The tree is too large, so its lightest paths stop short.");
  if (ember_result_get_caveat (result) != NULL)
    return ember_result_get_caveat (result);
  if (result->comparison == NULL && result->plain->query->follow_waits)
    return _ ("What a thread did counts again for each thread that waited for it.");
  if (result->comparison == NULL || result->comparison->scaling.mode == EMBER_COMPARE_SHARES)
    return ember_result_describe_estimate (result);

  if (kind == EMBER_BASELINE_RANGE
      && ember_range_equal (result->request->base_range, result->plain->query->range))
    return _ ("Now select the range to compare with it");
  if (kind == EMBER_BASELINE_THREADS
      && ember_strv_equal (result->request->base_threads, result->plain->query->threads))
    return _ ("Now choose the threads to compare with it");

  return NULL;
}

/* Totals would mislead beside a comparison of shares. */
static char *
dup_headline (const EmberComparison *comparison)
{
  if (comparison == NULL || comparison->scaling.mode == EMBER_COMPARE_SHARES)
    return NULL;

  return ember_comparison_dup_headline (comparison);
}

static void
update_remark (EmberChips *self, const EmberResult *result)
{
  const char *remark = result != NULL ? get_remark (result) : NULL;
  g_autofree char *headline = remark == NULL && result != NULL ? dup_headline (result->comparison) : NULL;
  g_autofree char *noted = NULL;
  const char *style = result != NULL && result->comparison_error != NULL ? "error" : "dim-label";

  if (headline != NULL && ember_result_describe_estimate (result) != NULL)
    remark = noted = g_strconcat (headline, " · ", ember_result_describe_estimate (result), NULL);
  else if (headline != NULL)
    {
      remark = headline;
      style = "headline";
    }

  ember_plain_set_inscription (self->remark, remark != NULL ? remark : "");
  ember_plain_set_tooltip (self->remark, gtk_inscription_get_text (self->remark));
  gtk_inscription_set_min_chars (self->remark, remark != NULL ? MIN_REMARK_CHARS : 0);
  gtk_inscription_set_nat_chars (self->remark,
                                 remark != NULL ? MAX (g_utf8_strlen (remark, -1), MIN_REMARK_CHARS) : 0);
  if (!gtk_widget_has_css_class (GTK_WIDGET (self->remark), style))
    gtk_widget_set_css_classes (GTK_WIDGET (self->remark), (const char *[]){ style, NULL });
}

/* Takes @text, and does nothing if it is NULL. */
static void
add (GArray *chips, char *text, const char *removal, const char *style)
{
  if (text != NULL)
    g_array_append_vals (chips, &(Chip){ text, g_strdup (removal), style }, 1);
}

/* What hides nothing gets no chip. In a drag the chips stay as they are, so that the graph does not jump. */
static void
add_automatic (GArray *chips, const GArray *shown, const EmberResult *result, gboolean is_dragging)
{
  g_autofree char *idle = ember_format_weight (result->plain->metric, result->plain->idle_weight);
  gboolean hides_idle = result->plain->idle_weight != 0;
  gboolean hides_scheduler = result->plain->has_hidden_scheduler;

  if (is_dragging)
    hides_idle = hides_scheduler = FALSE;

  for (guint i = 0; i < shown->len && is_dragging; i++)
    {
      hides_idle |= g_str_equal (g_array_index (shown, Chip, i).removal, "win.turn-off::hide-idle");
      hides_scheduler |= g_str_equal (g_array_index (shown, Chip, i).removal, "win.turn-off::hide-scheduler");
    }

  if (hides_idle)
    add (chips, is_dragging ? g_strdup (_ ("Idle hidden")) : g_strdup_printf (_ ("Idle hidden: %s"), idle),
         "win.turn-off::hide-idle", NULL);
  if (hides_scheduler)
    add (chips, g_strdup (_ ("Scheduler frames hidden")), "win.turn-off::hide-scheduler", NULL);
}

static void
add_requested (GArray *chips, const EmberRequest *request, const EmberProfile *profile)
{
  const EmberQuery *query = request->query;

  if (query->cpu != EMBER_CPU_ANY)
    add (chips, g_strdup (query->cpu == EMBER_CPU_ON ? _ ("Only on the CPU") : _ ("Only off the CPU")),
         "win.turn-off::state", NULL);
  if (query->own_code)
    add (chips, g_strdup (_ ("Only my code")), "win.turn-off::own-code", NULL);

  if (query->follow_waits)
    add (chips, g_strdup (_ ("Waits followed")), "win.turn-off::follow-waits", NULL);
  if (query->split_by != NULL)
    add (chips, g_strdup_printf (_ ("Split by %s"), query->split_by), "win.turn-off::split-by", NULL);

  for (guint i = 0; query->markers != NULL && query->markers[i] != NULL; i++)
    {
      g_autofree char *removal = g_strdup_printf ("win.remove-marker(uint32 %u)", i);

      add (chips, ember_query_describe_marker (query, i), removal, NULL);
    }

  for (guint i = 0; query->labels != NULL && query->labels[i] != NULL; i++)
    {
      g_autofree char *removal = g_strdup_printf ("win.remove-label(uint32 %u)", i);

      add (chips, ember_query_describe_label (query, i), removal, NULL);
    }

  for (guint i = 0; i < query->filters->len; i++)
    {
      g_autofree char *removal = g_strdup_printf ("win.remove-filter(uint32 %u)", i);

      add (chips, ember_filter_describe (&g_array_index (query->filters, EmberFilter, i)), removal, NULL);
    }

  add (chips, ember_baseline_describe (request, profile), "win.stop-comparing", "baseline");
}

static GArray *
chips_new (void)
{
  GArray *chips = g_array_new (FALSE, FALSE, sizeof (Chip));

  g_array_set_clear_func (chips, chip_clear);
  return chips;
}

static gboolean
have_same_buttons (const GArray *a, const GArray *b)
{
  for (guint i = 0; i < a->len && a->len == b->len; i++)
    if (!g_str_equal (g_array_index (a, Chip, i).removal, g_array_index (b, Chip, i).removal))
      return FALSE;

  return a->len == b->len;
}

static void
update (EmberChips *self)
{
  EmberView *view = ember_pane_get_view (self);
  const EmberResult *result = ember_view_get_result (view);
  g_autoptr (GArray) old = g_steal_pointer (&self->shown);
  GtkWidget *widget;

  self->shown = chips_new ();
  if (result != NULL)
    {
      add_automatic (self->shown, old, result, ember_view_is_dragging (view));
      add_requested (self->shown, ember_view_get_request (view), result->document->profile);
    }

  if (!have_same_buttons (old, self->shown))
    {
      while ((widget = gtk_widget_get_first_child (GTK_WIDGET (self->box))) != NULL)
        gtk_box_remove (self->box, widget);
      for (guint i = 0; i < self->shown->len; i++)
        gtk_box_append (self->box, chip_new (&g_array_index (self->shown, Chip, i)));
    }

  widget = gtk_widget_get_first_child (GTK_WIDGET (self->box));
  for (guint i = 0; i < self->shown->len; i++, widget = gtk_widget_get_next_sibling (widget))
    set_chip_text (widget, g_array_index (self->shown, Chip, i).text);

  update_remark (self, result);
  gtk_widget_set_visible (GTK_WIDGET (self),
                          self->shown->len > 0 || *gtk_inscription_get_text (self->remark) != '\0');
}

static void
ember_chips_attach (EmberPane *pane)
{
  ember_pane_observe (pane, "query-changed", G_CALLBACK (update));
  ember_pane_observe (pane, "baseline-changed", G_CALLBACK (update));
  ember_pane_observe (pane, "result-changed", G_CALLBACK (update));
  ember_pane_observe (pane, "drag-ended", G_CALLBACK (update));
}

static void
ember_chips_finalize (GObject *object)
{
  g_array_unref (EMBER_CHIPS (object)->shown);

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
  self->shown = chips_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}
