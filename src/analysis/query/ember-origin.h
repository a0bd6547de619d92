/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whose code a frame is: by the rules in data/rules, and then by the query's corrections. */

#pragma once

#include "ember-query.h"

typedef enum
{
  EMBER_ORIGIN_OWN,
  EMBER_ORIGIN_LIBRARY,
  EMBER_ORIGIN_RUNTIME, /* the language's own library, its virtual machine, and frames that are no function */
  EMBER_ORIGIN_KERNEL,
  EMBER_N_ORIGINS
} EmberOrigin;

/* Immutable and reference-counted. Fields are for reading. */
typedef struct
{
  guint present;     /* a bit for each EmberOrigin that some function has */
  guint8 by_frame[]; /* EmberOrigin */
} EmberOrigins;

/* The first call for a profile and a set of corrections looks at every frame; later ones cost a lookup. So
 * call it once for each picture. Thread-safe. */
EmberOrigins *ember_origins_dup (const EmberProfile *profile, const EmberQuery *query);
void ember_origins_unref (EmberOrigins *self);

static inline EmberOrigin
ember_origins_get (const EmberOrigins *self, EmberFrameId frame)
{
  return self->by_frame[frame];
}

/* Whether the profile has functions of more than one origin. */
static inline gboolean
ember_origins_are_told_apart (const EmberOrigins *self)
{
  return (self->present & (self->present - 1)) != 0;
}

static inline gboolean
ember_origins_have_own_code (const EmberOrigins *self)
{
  return (self->present & 1U << EMBER_ORIGIN_OWN) != 0;
}

/* Translated, such as "My code". */
const char *ember_origin_get_label (EmberOrigin origin);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberOrigins, ember_origins_unref)
