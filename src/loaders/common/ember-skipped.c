/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-skipped.h"

#include <glib/gi18n.h>

#define WARNING_PERCENT 5
#define TRIFLE_PERCENT 1

static double
get_percent (guint64 n_skipped, guint64 n_all)
{
  return 100.0 * (double) n_skipped / (double) MAX (n_all, n_skipped);
}

/* Rounding never makes a part look like nothing, or like everything. */
char *
ember_skipped_dup_amount (guint64 n_skipped, guint64 n_all)
{
  double percent = get_percent (n_skipped, n_all);
  g_autofree char *share = NULL;

  if (percent < 1)
    share = g_strdup ("<1%");
  else if (percent > 99 && n_skipped < n_all)
    share = g_strdup (">99%");
  else
    share = g_strdup_printf ("%.0f%%", percent);

  /* Translators: a part of a whole, such as "480 of 1000 (48%)" */
  return g_strdup_printf (_ ("%lu of %lu (%s)"), (gulong) n_skipped, (gulong) MAX (n_all, n_skipped), share);
}

void
ember_skipped_note (EmberBuilder *builder, const char *id, const char *what, guint64 n_skipped, guint64 n_all)
{
  g_autofree char *part_key = g_strjoin ("\n", id, what, "skipped", NULL);
  g_autofree char *whole_key = g_strjoin ("\n", id, what, "all", NULL);
  g_autofree char *amount = NULL;

  /* The fact is about all the files of a merged profile together. */
  n_all = ember_builder_add_to_sum (builder, whole_key, MAX (n_all, n_skipped));
  n_skipped = ember_builder_add_to_sum (builder, part_key, n_skipped);
  if (n_skipped == 0)
    return;

  amount = ember_skipped_dup_amount (n_skipped, n_all);
  ember_builder_set_fact (builder, id, what, amount);
}

void
ember_skipped_warn (EmberBuilder *builder, const char *id, const char *what, guint64 n_skipped, guint64 n_all,
                    const char *cure)
{
  g_autofree char *amount = NULL;
  g_autofree char *sentence = NULL;
  g_autofree char *warning = NULL;

  ember_skipped_note (builder, id, what, n_skipped, n_all);
  if (n_skipped == 0)
    return;

  amount = ember_skipped_dup_amount (n_skipped, n_all);
  /* Translators: such as "Samples with broken stacks: 480 of 1000 (48%)." */
  sentence = g_strdup_printf (_ ("%s: %s."), what, amount);
  warning = g_strjoin (" ", sentence, cure, NULL);
  ember_builder_warn_of_share (builder, get_percent (n_skipped, n_all) / 100, warning);
}

void
ember_skipped_report (EmberBuilder *builder, const char *id, const char *what, guint64 n_skipped,
                      guint64 n_all, const char *cure)
{
  if (n_skipped > 0 && get_percent (n_skipped, n_all) >= WARNING_PERCENT)
    ember_skipped_warn (builder, id, what, n_skipped, n_all, cure);
  else
    ember_skipped_note (builder, id, what, n_skipped, n_all);
}

gboolean
ember_skipped_is_trifle (guint64 n_skipped, guint64 n_all)
{
  return n_skipped == 0 || get_percent (n_skipped, n_all) <= TRIFLE_PERCENT;
}

void
ember_skipped_lose (EmberBuilder *builder, const char *id, const char *what, guint64 n_skipped, guint64 n_all,
                    const char *cure)
{
  ember_skipped_warn (builder, id, what, n_skipped, n_all, cure);
  if (!ember_skipped_is_trifle (n_skipped, n_all))
    ember_builder_mark_damaged (builder);
}
