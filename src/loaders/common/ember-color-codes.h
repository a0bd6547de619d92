/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Text that was meant for a terminal has escape sequences for its colors. */

#pragma once

#include "ember-slice.h"

/* Returns @text without them, in @buffer if it had any. */
EmberSlice ember_drop_color_codes (EmberSlice text, GString *buffer);
