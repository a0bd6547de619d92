/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A page of the function panel. While it is in sight it works out its subject in a thread, anew whenever the
 * result or the selection changes. */

#pragma once

#include "ember-pane.h"
#include "ember-subject.h"
#include "ember-worker.h"

#define EMBER_TYPE_PANEL_PAGE (ember_panel_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (EmberPanelPage, ember_panel_page, EMBER, PANEL_PAGE, EmberPane)

struct _EmberPanelPageClass
{
  EmberPaneClass parent_class;

  /* Their input is an EmberSubject, and their owner the page. */
  const EmberWorkerFuncs *funcs;

  /* Whether the work reads every row, so that it must not hold up a drag over a large profile. */
  gboolean reads_rows;

  /* Whether it can leave that out. In a drag and for a large profile it then does, and is asked for the rest
   * afterwards. */
  gboolean has_quick_pass;

  /* Whether it is about the whole result, and so is shown only while no function is selected. */
  gboolean is_about_all;

  /* May adjust the subject before it goes to the worker. Optional. */
  void (*prepare) (EmberPanelPage *self, EmberSubject *subject);
};

/* Takes any subclass. */
void ember_panel_page_refresh (gpointer self);
