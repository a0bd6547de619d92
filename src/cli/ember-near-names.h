/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-cli.h"

/* Says, as an EMBER_ERROR_USAGE, that @table has no @name, and makes the names that come closest the
 * suggestions of @cli. Returns FALSE. */
gboolean ember_fail_with_near_names (EmberCli *cli, const EmberTable *table, const char *name,
                                     GError **error);
