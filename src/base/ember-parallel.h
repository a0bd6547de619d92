/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

/* @worker is below the width, and no two items run at once with the same one. */
typedef void (*EmberParallelFunc) (gsize item, guint worker, gpointer user_data);

/* How many workers @n_items keep busy; and the same, or one if their @n_rows are too few to be worth more. */
guint ember_parallel_get_width (gsize n_items);
guint ember_parallel_get_width_for_rows (gsize n_items, guint64 n_rows);

/* Calls @func for each item below @n_items, starting them in order, and returns when all are done. _for()
 * takes the width of ember_parallel_get_width(). */
void ember_parallel_run (guint width, gsize n_items, EmberParallelFunc func, gpointer user_data);
void ember_parallel_for (gsize n_items, EmberParallelFunc func, gpointer user_data);

/* Like ember_parallel_run(), for small items that use the same memory as their neighbours. A worker takes
 * many neighbours at a time, and fewer towards the end. */
void ember_parallel_run_in_spans (guint width, gsize n_items, EmberParallelFunc func, gpointer user_data);
