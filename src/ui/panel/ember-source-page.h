/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The subject's source, with the weight of each line. */

#pragma once

#include "ember-panel-page.h"

#define EMBER_TYPE_SOURCE_PAGE (ember_source_page_get_type ())
G_DECLARE_FINAL_TYPE (EmberSourcePage, ember_source_page, EMBER, SOURCE_PAGE, EmberPanelPage)
