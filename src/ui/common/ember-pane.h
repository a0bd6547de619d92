/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the parts of the window that observe its view have in common: a "view" property, which is set once. */

#pragma once

#include <adwaita.h>

#include "ember-view.h"

#define EMBER_TYPE_PANE (ember_pane_get_type ())
G_DECLARE_DERIVABLE_TYPE (EmberPane, ember_pane, EMBER, PANE, AdwBin)

struct _EmberPaneClass
{
  AdwBinClass parent_class;

  /* The view is there: the place to call ember_pane_observe(). */
  void (*attach) (EmberPane *self);
};

/* Takes any subclass. */
EmberView *ember_pane_get_view (gpointer self);

/* Calls @update with the pane now, and at each such signal of the view until the pane is disposed. */
void ember_pane_observe (EmberPane *self, const char *signal, GCallback update);
