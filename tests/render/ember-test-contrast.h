/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-color.h"

/* The contrast ratio of WCAG 2, from 1 to 21. */
double ember_test_get_contrast (EmberColor a, EmberColor b);
