/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The threads that the selected function waited for. It takes no room for a function that does not wait. */

#pragma once

#include "ember-panel-page.h"

#define EMBER_TYPE_AWAITED_SECTION (ember_awaited_section_get_type ())
G_DECLARE_FINAL_TYPE (EmberAwaitedSection, ember_awaited_section, EMBER, AWAITED_SECTION, EmberPanelPage)
