/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The labels, the wait and the flows of the call that is selected in the chart. Hidden while it has none. */

#pragma once

#include "ember-pane.h"

#define EMBER_TYPE_CALL_SECTION (ember_call_section_get_type ())
G_DECLARE_FINAL_TYPE (EmberCallSection, ember_call_section, EMBER, CALL_SECTION, EmberPane)
