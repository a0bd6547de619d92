/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-damage.h"

#include <glib/gi18n.h>

void
ember_warn_about (EmberBuilder *builder, const char *file, const char *sentence)
{
  if (file != NULL)
    ember_builder_warn (builder, "%s: %s", file, sentence);
  else
    ember_builder_warn (builder, "%s", sentence);
}

void
ember_damage_report (EmberBuilder *builder, const char *file, const char *sentence)
{
  if (sentence == NULL)
    return;

  ember_warn_about (builder, file, sentence);
  ember_builder_mark_damaged (builder);
}

static char *
dup_warning (EmberDamageKind kind, gulong n_read)
{
  if (kind == EMBER_DAMAGE_CUT_SHORT)
    return g_strdup_printf (_ ("The file is cut short after %lu bytes. What came before is shown."), n_read);
  if (kind == EMBER_DAMAGE_GARBLED)
    return g_strdup_printf (_ ("The file is damaged after %lu bytes. What came before is shown."), n_read);

  return g_strdup_printf (_ ("The file is cut short or damaged after %lu bytes. What came before is shown."),
                          n_read);
}

void
ember_damage_warn (EmberDamage self, EmberBuilder *builder, const char *file)
{
  g_autofree char *sentence = self.kind != EMBER_DAMAGE_NONE ? dup_warning (self.kind, self.n_read) : NULL;

  ember_damage_report (builder, file, sentence);
}

gboolean
ember_damage_fail (EmberDamage self, const char *file, GError **error)
{
  ember_fail (error, EMBER_ERROR_DAMAGED,
              _ ("The file is cut short or damaged after %lu bytes, before anything that can be shown"),
              (gulong) self.n_read);
  if (file != NULL)
    g_prefix_error (error, "%s: ", file);

  return FALSE;
}
