/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-wait-watch.h"

#include <glib/gi18n.h>

#include "ember-skipped.h"

void
ember_wait_counts_report (EmberWaitCounts self, EmberBuilder *builder)
{
  ember_skipped_warn (builder, "unended_waits", _ ("Waits whose end was not recorded"), self.n_unended,
                      self.n_all, _ ("They are taken to last until the thread’s next entry or exit."));
}
