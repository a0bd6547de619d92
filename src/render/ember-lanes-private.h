/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-lanes.h"

/* Fills in the lanes of a list that has only its time index, its options and its folds. */
void ember_lanes_arrange (EmberLanes *list);
