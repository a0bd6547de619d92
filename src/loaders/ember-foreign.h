/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Profiles that Emberline recognizes but does not read. */

#pragma once

#include "ember-input.h"

/* FALSE if @input is one, with an EMBER_ERROR_UNSUPPORTED that names it and says what to do. */
gboolean ember_foreign_check (EmberInput *input, GError **error);
