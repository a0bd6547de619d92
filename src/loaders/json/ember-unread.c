/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-unread.h"

#include <glib/gi18n.h>

#include "ember-skipped.h"

static const struct
{
  const char *id;
  const char *label;
} kinds[EMBER_UNREAD_N_KINDS] = {
  [EMBER_UNREAD_ALLOCATIONS] = { "skipped_allocations", N_ ("Allocations not shown") },
  [EMBER_UNREAD_SYSTEM] = { "skipped_system", N_ ("System trace events not shown") },
  [EMBER_UNREAD_OTHER] = { "skipped_other", N_ ("Other events not shown") },
};

void
ember_unread_report (EmberBuilder *builder, const guint64 counts[EMBER_UNREAD_N_KINDS], guint64 n_all)
{
  guint64 n_unread = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    n_unread += counts[i];

  ember_skipped_report (
      builder, "skipped_events", _ ("Events not shown"), n_unread, n_all,
      _ ("The summary lists them by kind; Perfetto or the Firefox Profiler can show them."));

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    ember_skipped_note (builder, kinds[i].id, _ (kinds[i].label), counts[i], n_all);
}

void
ember_unread_report_samples (EmberBuilder *builder, guint64 n_broken, guint64 n_all)
{
  ember_builder_count_repairs (builder, EMBER_REPAIR_DROPPED, n_broken);
  ember_skipped_lose (builder, "broken_samples", _ ("Broken samples left out"), n_broken, n_all,
                      _ ("The file lacks their stacks, times or weights. Save or record it again."));
}
