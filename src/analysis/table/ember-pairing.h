/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which names of one profile stand for which of another. Functions pair by name, and namesakes then by the
 * longest common tail of their homes, so that a moved checkout or a rebuilt library still matches. Immutable
 * and reference-counted. Fields are for reading. */

#pragma once

#include "ember-query.h"

typedef struct
{
  EmberProfile *from;
  EmberProfile *to;
  EmberStringId *functions; /* by string of `from`: the unique name in `to`, or EMBER_NONE */

  /* One profile has namesakes that the other does not tell apart, so only their sums can be compared. */
  gboolean needs_merging;

  /*< private >*/
  EmberProfile *joined;
} EmberPairing;

EmberPairing *ember_pairing_new (EmberProfile *from, EmberProfile *to);
EmberPairing *ember_pairing_ref (EmberPairing *self);
void ember_pairing_unref (EmberPairing *self);

/* The counterpart of a node name of graphs merged @by, or EMBER_NONE. A NULL @self pairs a profile with
 * itself. */
EmberStringId ember_pairing_get (const EmberPairing *self, EmberStringId name_id, EmberBy by);

/* The names of both profiles, as ember_profile_join_names() gives them with `from` first. The first call
 * makes it, and blocks. */
EmberProfile *ember_pairing_get_joined (const EmberPairing *self);

/* Rewrites the unique names in the filters of @query, from those of `from` to those of `to`. */
void ember_pairing_translate_filters (const EmberPairing *self, EmberQuery *query);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPairing, ember_pairing_unref)
