/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The text has no header, so what it is must be told from its lines. */

#pragma once

#include "ember-builder.h"
#include "ember-folded-line.h"
#include "ember-input.h"

/* One variant for the whole file: by itself, "thread 4100 6" could be either of two. Warns if a single line
 * decides it. The line numbered @title_line is ignored. */
EmberFoldedVariant ember_folded_survey (EmberInput *input, guint64 title_line, EmberBuilder *builder);
