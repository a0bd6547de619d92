/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which time is waiting for work. Immutable and reference-counted. */

#pragma once

#include "ember-query.h"

typedef struct _EmberIdle EmberIdle;

/* For the query's metric and idle patterns. NULL unless it hides idle time and the profile has some. The
 * first call looks at every stack, and at the rows of threads that hardly work; later ones cost a lookup. */
EmberIdle *ember_idle_dup (const EmberProfile *profile, const EmberQuery *query);

/* These take NULL too. */
EmberIdle *ember_idle_ref (EmberIdle *self);
void ember_idle_unref (EmberIdle *self);

/* By stack: a bit for each EmberState in which that thread is idle there. NULL if @self is. */
const guint8 *ember_idle_get_states (const EmberIdle *self, guint32 thread);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberIdle, ember_idle_unref)
