/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The weight of each stack and state as a test works it out, to be held against the analyzer's. */

#pragma once

#include "ember-test.h"

/* Free it with g_hash_table_unref(). */
GHashTable *ember_true_stacks_new (void);

/* @stack is names joined by ";". The empty one weighs nothing. */
void ember_true_stacks_add (GHashTable *self, const char *stack, EmberState state, gint64 weight);

/* The query's graph must have just these weights, and its range index must agree in the calls too. */
void ember_true_stacks_check (GHashTable *self, EmberAnalyzer *analyzer, const EmberQuery *query);

/* The calls of @name in the answer to @query; none if it has no row. */
EmberDurations ember_test_get_calls (EmberAnalyzer *analyzer, const EmberQuery *query, const char *name);
