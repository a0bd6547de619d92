/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The subject's single calls: their histogram and statistics, the slowest, and the way to compare them. */

#pragma once

#include "ember-panel-page.h"

#define EMBER_TYPE_DURATIONS_PAGE (ember_durations_page_get_type ())
G_DECLARE_FINAL_TYPE (EmberDurationsPage, ember_durations_page, EMBER, DURATIONS_PAGE, EmberPanelPage)
