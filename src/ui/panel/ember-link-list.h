/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A short list of lines with a name, a figure and a bar, each a link. Lines are reused, so that filling it
 * again during a drag is cheap.
 *
 * Signal: activated (guint line) */

#pragma once

#include <gtk/gtk.h>

#define EMBER_TYPE_LINK_LIST (ember_link_list_get_type ())
G_DECLARE_FINAL_TYPE (EmberLinkList, ember_link_list, EMBER, LINK_LIST, GtkBox)

void ember_link_list_set_count (EmberLinkList *self, guint count);

typedef struct
{
  const char *name;
  gboolean is_function;
  char *figure; /* these two are taken */
  char *percentage;
  double share;        /* of the bar */
  int direction;       /* of a change: above 0 it is warm, below 0 cool; else it is plain */
  char *detail;        /* for the tooltip, or NULL; taken */
  const char *caption; /* a dim line below; may be NULL or empty */
} EmberLinkLine;

void ember_link_list_set_line (EmberLinkList *self, guint line, EmberLinkLine link);
const char *ember_link_list_get_name (EmberLinkList *self, guint line);
