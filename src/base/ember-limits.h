/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What one profile can hold. Past a limit, loading stops with EMBER_ERROR_LIMIT. */

#pragma once

#include <glib.h>

/* Distinct call paths, and so also the depth of a stack. A row has 26 bits for its stack. */
#define EMBER_MAX_STACKS (1U << 26)
#define EMBER_MAX_THREADS (1U << 20)
#define EMBER_MAX_METRICS 256U
#define EMBER_MAX_LABELS 256U /* of one call, sample or marker */
#define EMBER_MAX_NAME_BYTES (1U << 20)
#define EMBER_MAX_LINE_BYTES (1U << 28)

/* Times lie within plus and minus this, so that the difference of any two fits. A timeline is no longer than
 * this, and the weights of a metric sum to no more, so that no total, and no difference of two totals, can
 * overflow. */
#define EMBER_MAX_MAGNITUDE ((G_GINT64_CONSTANT (1) << 62) - 1)
