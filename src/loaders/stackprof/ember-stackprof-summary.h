/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The facts and warnings about a set of dumps. */

#pragma once

#include "ember-builder.h"

/* @dumps are EmberStackprofDump, all in one mode. */
void ember_stackprof_summarize (const GPtrArray *dumps, EmberBuilder *builder);
