/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A GTree whose keys are addresses, made with GSIZE_TO_POINTER(). */

#pragma once

#include <glib.h>

#include "ember-numbers.h"

static inline int
ember_address_compare (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (GPOINTER_TO_SIZE (a), GPOINTER_TO_SIZE (b));
}

static inline GTree *
ember_address_tree_new (void)
{
  return g_tree_new (ember_address_compare);
}

/* The value of the highest key at or below @address, or NULL. */
static inline gpointer
ember_address_tree_find_below (GTree *self, guint64 address)
{
  GTreeNode *above = g_tree_upper_bound (self, GSIZE_TO_POINTER (address));
  GTreeNode *node = above != NULL ? g_tree_node_previous (above) : g_tree_node_last (self);

  return node != NULL ? g_tree_node_value (node) : NULL;
}
