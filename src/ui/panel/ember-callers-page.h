/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The subject's weights, and its callers and callees as links. */

#pragma once

#include "ember-panel-page.h"

#define EMBER_TYPE_CALLERS_PAGE (ember_callers_page_get_type ())
G_DECLARE_FINAL_TYPE (EmberCallersPage, ember_callers_page, EMBER, CALLERS_PAGE, EmberPanelPage)
