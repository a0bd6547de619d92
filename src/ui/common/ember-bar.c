/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-bar.h"

#include <math.h>

#include "ember-paint.h"

#define BAR_OPACITY 0.85
#define BAR_PX 2

struct _EmberBar
{
  GtkBox parent_instance;

  EmberBarShares shares;
};

G_DEFINE_FINAL_TYPE (EmberBar, ember_bar, GTK_TYPE_BOX)

EmberBar *
ember_bar_new (void)
{
  return g_object_new (EMBER_TYPE_BAR, NULL);
}

static GtkInscription *
add_text (EmberBar *self, GtkInscriptionOverflow overflow)
{
  GtkInscription *text = GTK_INSCRIPTION (gtk_inscription_new (NULL));

  gtk_inscription_set_text_overflow (text, overflow);
  gtk_widget_set_valign (GTK_WIDGET (text), GTK_ALIGN_CENTER);
  gtk_widget_set_direction (GTK_WIDGET (text), GTK_TEXT_DIR_LTR);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (text));

  return text;
}

GtkInscription *
ember_bar_add_name (EmberBar *self)
{
  GtkInscription *name = add_text (self, GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);

  gtk_widget_set_hexpand (GTK_WIDGET (name), TRUE);

  return name;
}

GtkInscription *
ember_bar_add_figure (EmberBar *self, guint n_digits, gboolean is_dim)
{
  gboolean is_first = gtk_widget_get_first_child (GTK_WIDGET (self)) == NULL;
  GtkInscription *figure = add_text (self, GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);

  gtk_inscription_set_min_chars (figure, n_digits);
  gtk_inscription_set_xalign (figure, 1);
  gtk_widget_set_hexpand (GTK_WIDGET (figure), is_first);
  gtk_widget_add_css_class (GTK_WIDGET (figure), "numeric");
  if (is_dim)
    gtk_widget_add_css_class (GTK_WIDGET (figure), "dim-label");

  return figure;
}

static double
to_share (double value)
{
  return isfinite (value) ? CLAMP (value, 0, 1) : 0;
}

EmberBarShares
ember_bar_shares_for_weight (const EmberWeight *weight, gint64 whole)
{
  double sum = ember_weight_get_sum (weight);

  return (EmberBarShares){ sum / whole, ember_weight_get_off_cpu (weight) / sum,
                           weight->by_state[EMBER_STATE_UNKNOWN] / sum };
}

void
ember_bar_shares_paint (EmberBarShares shares, GtkSnapshot *snapshot, const graphene_rect_t *room)
{
  const EmberPalette *palette = ember_paint_get_palette ();
  double end_px = round (to_share (shares.length) * room->size.width);
  double edges_px[] = { 0, round (end_px * to_share (1 - to_share (shares.cool) - to_share (shares.grey))),
                        round (end_px * (1 - to_share (shares.grey))), end_px };
  EmberColor colors[] = { shares.is_plain ? palette->dim_foreground : palette->states[EMBER_STATE_RUNNING],
                          palette->states[EMBER_STATE_OFF_CPU], palette->states[EMBER_STATE_UNKNOWN] };

  for (guint i = 0; i < G_N_ELEMENTS (colors); i++)
    if (edges_px[i + 1] > edges_px[i])
      ember_paint_fill (snapshot, colors[i], BAR_OPACITY, room->origin.x + edges_px[i],
                        room->origin.y + room->size.height - BAR_PX, edges_px[i + 1] - edges_px[i], BAR_PX);
}

static void
set_shares (EmberBar *self, EmberBarShares shares)
{
  shares.is_plain = self->shares.is_plain;
  self->shares = shares;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
ember_bar_set_shares (EmberBar *self, double share, double cool_share)
{
  set_shares (self, (EmberBarShares){ share, cool_share });
}

void
ember_bar_set_weight (EmberBar *self, const EmberWeight *weight, gint64 whole)
{
  set_shares (self, ember_bar_shares_for_weight (weight, whole));
}

void
ember_bar_set_plain (EmberBar *self, gboolean is_plain)
{
  self->shares.is_plain = is_plain;
}

void
ember_inscription_take_text (GtkInscription *inscription, char *text)
{
  gtk_inscription_set_text (inscription, text);
  g_free (text);
}

static void
ember_bar_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ember_bar_shares_paint (
      EMBER_BAR (widget)->shares, snapshot,
      &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget)));
  GTK_WIDGET_CLASS (ember_bar_parent_class)->snapshot (widget, snapshot);
}

static void
ember_bar_class_init (EmberBarClass *klass)
{
  GTK_WIDGET_CLASS (klass)->snapshot = ember_bar_snapshot;
}

static void
ember_bar_init (EmberBar *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "bar");

  /* Names and figures read left to right in every language. */
  gtk_widget_set_direction (GTK_WIDGET (self), GTK_TEXT_DIR_LTR);
}
