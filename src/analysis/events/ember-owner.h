/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The words for the thread or process that markers or a counter belong to. */

#pragma once

#include "ember-profile.h"

/* Whether a name such as "worker 12" has the id in it already. That one has 12, but not 1 or 2. */
gboolean ember_owner_name_has_id (const char *name, const char *id);

/* "worker (4130)", a process likewise, or nothing. */
char *ember_owner_describe (const EmberOwner *self, const EmberProfile *profile);
