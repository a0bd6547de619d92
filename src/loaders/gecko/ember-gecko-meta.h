/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a Firefox profile, or a child process in one, says of itself. */

#pragma once

#include "ember-json-document.h"

typedef struct
{
  char *product;
  char *version;
  char *processed_version; /* NULL in the Gecko form */
  char *cpu_unit;
  char *time_unit;
  gint64 start_ns;           /* or EMBER_JSON_MISSING */
  gint64 interval_ns;        /* likewise */
  GArray *categories;        /* EmberCategory, by the file's own number */
  GPtrArray *category_names; /* likewise; some may be NULL */
} EmberGeckoMeta;

void ember_gecko_meta_init (EmberGeckoMeta *meta);
void ember_gecko_meta_clear (EmberGeckoMeta *meta);

/* Adds to the set @string_fields those fields of markers whose numbers are indices of strings. */
void ember_gecko_meta_read (EmberGeckoMeta *meta, EmberJson *json, GHashTable *string_fields);

/* Sets @name to what stands for a field in that set. */
static inline void
ember_gecko_name_field (GString *name, const char *type, const char *key)
{
  g_string_assign (name, type);
  g_string_append_c (name, '\n');
  g_string_append (name, key);
}
