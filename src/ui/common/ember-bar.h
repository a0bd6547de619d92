/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A row of texts above a bar. Changing them never changes its size, so it is cheap during a drag. */

#pragma once

#include <gtk/gtk.h>

#include "ember-palette.h"
#include "ember-stack-stats.h"

/* A bar is warm, then cool, then grey. Shares are from 0 to 1; what is no number counts as 0. */
typedef struct
{
  double length; /* of the room */
  double cool;   /* of the bar */
  double grey;
  gboolean is_plain; /* has no warm colour */
} EmberBarShares;

/* The share that @weight has of @whole: warm on the CPU, cool off it and grey where that is unknown. */
EmberBarShares ember_bar_shares_for_weight (const EmberWeight *weight, gint64 whole);

/* Along the bottom of @room, so that it underlines a text there. */
void ember_bar_shares_paint (EmberBarShares shares, GtkSnapshot *snapshot, const graphene_rect_t *room);

#define EMBER_TYPE_BAR (ember_bar_get_type ())
G_DECLARE_FINAL_TYPE (EmberBar, ember_bar, EMBER, BAR, GtkBox)

EmberBar *ember_bar_new (void);

/* A name takes the room that is left. A figure is so many digits wide. */
GtkInscription *ember_bar_add_name (EmberBar *self);
GtkInscription *ember_bar_add_figure (EmberBar *self, guint n_digits, gboolean is_dim);

/* A share of the width, from 0 to 1. The bar is warm; the last @cool_share of it is cool. */
void ember_bar_set_shares (EmberBar *self, double share, double cool_share);
void ember_bar_set_weight (EmberBar *self, const EmberWeight *weight, gint64 whole);

/* For weights that are not known to be either. */
void ember_bar_set_plain (EmberBar *self, gboolean is_plain);

/* Sets the text of @inscription, and frees it. */
void ember_inscription_take_text (GtkInscription *inscription, char *text);
