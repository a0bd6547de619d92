/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The findings about the whole result, each a link. */

#pragma once

#include "ember-panel-page.h"

#define EMBER_TYPE_OVERVIEW_PAGE (ember_overview_page_get_type ())
G_DECLARE_FINAL_TYPE (EmberOverviewPage, ember_overview_page, EMBER, OVERVIEW_PAGE, EmberPanelPage)
