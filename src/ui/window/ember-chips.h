/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All that narrows or compares the view, each with a button that removes it; and a remark on the result. */

#pragma once

#include "ember-pane.h"

#define EMBER_TYPE_CHIPS (ember_chips_get_type ())
G_DECLARE_FINAL_TYPE (EmberChips, ember_chips, EMBER, CHIPS, EmberPane)
