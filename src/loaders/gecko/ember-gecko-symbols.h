/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Names the addresses that Firefox and samply leave bare. An address counts from the start of its library. */

#pragma once

#include "ember-builder.h"
#include "ember-gecko-document.h"

typedef struct _EmberGeckoSymbols EmberGeckoSymbols;

/* @paths are those of EmberLoadOptions.symbols. Without any, no address gets a name. */
EmberGeckoSymbols *ember_gecko_symbols_new (EmberBuilder *builder, const char *const *paths, GError **error);
void ember_gecko_symbols_free (EmberGeckoSymbols *self);

/* Sets the name, file and first line of @frame. If there is no symbol, it lists @lib among the missing
 * modules and returns FALSE. */
gboolean ember_gecko_symbols_describe (EmberGeckoSymbols *self, const EmberGeckoLib *lib, guint64 address,
                                       EmberFrame *frame);

/* Warns of files that are not the build that was profiled. */
void ember_gecko_symbols_report (EmberGeckoSymbols *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberGeckoSymbols, ember_gecko_symbols_free)
