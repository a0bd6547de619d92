/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How all formats say that a file could not be read to its end. */

#pragma once

#include "ember-builder.h"

typedef enum
{
  EMBER_DAMAGE_NONE,
  EMBER_DAMAGE_CUT_SHORT,
  EMBER_DAMAGE_GARBLED,
  EMBER_DAMAGE_EITHER, /* the format cannot tell the two apart */
} EmberDamageKind;

typedef struct
{
  EmberDamageKind kind;
  guint64 n_read; /* the bytes before it that were used */
} EmberDamage;

/* Warns and marks the profile as damaged, unless there is no damage. @file tells it from other files of the
 * trace, or is NULL. */
void ember_damage_warn (EmberDamage self, EmberBuilder *builder, const char *file);

/* The same, in a sentence of the caller's own, or NULL for no damage. */
void ember_damage_report (EmberBuilder *builder, const char *file, const char *sentence);

/* For damage before anything that could be shown. Returns FALSE. */
gboolean ember_damage_fail (EmberDamage self, const char *file, GError **error);

/* Any other warning about such a @file. */
void ember_warn_about (EmberBuilder *builder, const char *file, const char *sentence);
