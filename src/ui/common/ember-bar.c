/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-bar.h"

#include <math.h>

#include "ember-paint.h"
#include "ember-plain.h"

#define BAR_OPACITY 0.3
#define INSET_PX 3

struct _EmberBar
{
  GtkBox parent_instance;

  double share;
  double cool_share;
  double grey_share;
  gboolean is_plain;
};

G_DEFINE_FINAL_TYPE (EmberBar, ember_bar, GTK_TYPE_BOX)

EmberBar *
ember_bar_new (void)
{
  return g_object_new (EMBER_TYPE_BAR, NULL);
}

static gboolean
name_tooltip_cb (GtkInscription *name, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const char *shown = gtk_inscription_get_text (name);
  g_autofree char *text = ember_plain_dup_tooltip (shown != NULL ? shown : "");

  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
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
  GtkInscription *name = add_text (self, GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE);

  gtk_widget_set_hexpand (GTK_WIDGET (name), TRUE);
  gtk_widget_set_margin_start (GTK_WIDGET (name), INSET_PX);
  gtk_widget_set_has_tooltip (GTK_WIDGET (name), TRUE);
  g_signal_connect (name, "query-tooltip", G_CALLBACK (name_tooltip_cb), NULL);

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

static void
set_shares (EmberBar *self, double share, double cool_share, double grey_share)
{
  if (to_share (share) == self->share && to_share (cool_share) == self->cool_share
      && to_share (grey_share) == self->grey_share)
    return;

  self->share = to_share (share);
  self->cool_share = to_share (cool_share);
  self->grey_share = to_share (grey_share);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
ember_bar_set_shares (EmberBar *self, double share, double cool_share)
{
  set_shares (self, share, cool_share, 0);
}

void
ember_bar_set_weight (EmberBar *self, const EmberWeight *weight, gint64 whole)
{
  double sum = ember_weight_get_sum (weight);

  set_shares (self, sum / whole, ember_weight_get_off_cpu (weight) / sum,
              weight->by_state[EMBER_STATE_UNKNOWN] / sum);
}

void
ember_bar_set_plain (EmberBar *self)
{
  self->is_plain = TRUE;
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
  EmberBar *self = EMBER_BAR (widget);
  const EmberPalette *palette = ember_paint_get_palette ();
  double end_px = round (self->share * gtk_widget_get_width (widget));
  double known_px = round (end_px * (1 - self->grey_share));
  double warm_px = round (end_px * MAX (1 - self->cool_share - self->grey_share, 0));
  double height_px = gtk_widget_get_height (widget) - 2;

  ember_paint_fill (snapshot, self->is_plain ? palette->dim_foreground : palette->states[EMBER_STATE_RUNNING],
                    BAR_OPACITY, 0, 1, warm_px, height_px);
  ember_paint_fill (snapshot, palette->states[EMBER_STATE_OFF_CPU], BAR_OPACITY, warm_px, 1,
                    known_px - warm_px, height_px);
  if (end_px > known_px)
    ember_paint_fill (snapshot, palette->states[EMBER_STATE_UNKNOWN], BAR_OPACITY, known_px, 1,
                      end_px - known_px, height_px);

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
  /* Names and figures read left to right in every language. */
  gtk_widget_set_direction (GTK_WIDGET (self), GTK_TEXT_DIR_LTR);
}
