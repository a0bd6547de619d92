/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A finished scan, packed: each field takes only as many bytes as its largest value in this digest needs. */

#pragma once

#include "ember-scan.h"

typedef struct _EmberDigest EmberDigest;

/* The scan's ledger must hold nothing else. Free the result with g_free(). */
EmberDigest *ember_digest_new (const EmberScan *scan);
gsize ember_digest_get_size (const EmberDigest *self);

/* About the size that ember_digest_new() would give, without a look at the entries. */
gsize ember_digest_estimate_size (const EmberScan *scan);

/* Has the same effect on @scan as reading the rows again. */
void ember_digest_replay (const EmberDigest *self, EmberScan *scan);
