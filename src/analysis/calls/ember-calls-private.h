/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-call-walk.h"

/* The calls, with what it takes to walk through them again. */
typedef struct
{
  EmberCalls public;

  EmberProfile *profile;
  EmberQuery *query;
  char *name;
  guint8 *threads;
  guint8 *roles;
  guint64 *first_numbers; /* by track: the number of its first call */
  EmberBuffer labels;     /* const EmberLabels *, by the number of the call; empty if the profile has none */
  EmberBuffer durations;  /* by the number of the call */
} EmberCallsStore;

static inline EmberCallWalk
ember_calls_make_walk (const EmberCallsStore *self)
{
  return (EmberCallWalk){ self->profile, self->query, self->threads, self->roles };
}
