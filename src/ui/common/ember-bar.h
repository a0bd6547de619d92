/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A row of texts in front of a bar. Changing them never changes its size, so it is cheap during a drag. */

#pragma once

#include <gtk/gtk.h>

#include "ember-palette.h"
#include "ember-stack-stats.h"

#define EMBER_TYPE_BAR (ember_bar_get_type ())
G_DECLARE_FINAL_TYPE (EmberBar, ember_bar, EMBER, BAR, GtkBox)

EmberBar *ember_bar_new (void);

/* A name takes the room that is left, and has itself as its tooltip. A figure is so many digits wide. */
GtkInscription *ember_bar_add_name (EmberBar *self);
GtkInscription *ember_bar_add_figure (EmberBar *self, guint n_digits, gboolean is_dim);

/* A share of the width, from 0 to 1. The bar is warm; the last @cool_share of it is cool. */
void ember_bar_set_shares (EmberBar *self, double share, double cool_share);

/* The share that @weight has of @whole, warm on the CPU, cool off it and grey where that is unknown. */
void ember_bar_set_weight (EmberBar *self, const EmberWeight *weight, gint64 whole);

/* For weights that are not known to be either. */
void ember_bar_set_plain (EmberBar *self);

/* Sets the text of @inscription, and frees it. */
void ember_inscription_take_text (GtkInscription *inscription, char *text);
