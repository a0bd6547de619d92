/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Lists of strings in which NULL is the empty list. */

#pragma once

#include <glib.h>

/* Appends a copy of @item. */
void ember_strv_add (GStrv *list, const char *item);

/* Replaces the list by a copy of @items, which may be the list itself. An empty one becomes NULL. */
void ember_strv_set (GStrv *list, const char *const *items);

/* Either may be a GStrv or its const form. */
gboolean ember_strv_equal (gconstpointer a, gconstpointer b);

/* The same as ember_strv_set(), for one string or NULL. */
void ember_str_set (char **field, const char *text);
