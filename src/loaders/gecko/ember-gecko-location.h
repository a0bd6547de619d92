/* SPDX-License-Identifier: GPL-3.0-or-later */

/* In the Gecko form, all that is known of a frame is packed into one string. */

#pragma once

#include "ember-slice.h"

/* Parts of that string; empty or 0 where it does not say. */
typedef struct
{
  EmberSlice name;
  EmberSlice file;
  EmberSlice module;
  guint32 line;           /* where a script's function begins */
  gboolean is_root_scope; /* a script's outermost code, which has no name */
} EmberGeckoLocation;

EmberGeckoLocation ember_gecko_location_parse (EmberSlice text);
