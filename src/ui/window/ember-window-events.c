/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The actions for labels, markers and followed waits. */

#include "ember-window-private.h"

#include "ember-rewrite.h"
#include "ember-strv.h"

/* An empty key ends the split. */
static void
split_by (EmberWindow *self, GVariant *parameter)
{
  const char *key = g_variant_get_string (parameter, NULL);
  EmberRequest *request = ember_view_edit (self->view);

  ember_str_set (&request->query->split_by, *key != '\0' ? key : NULL);
  ember_view_apply (self->view, request);
}

static GVariant *
get_split (EmberWindow *self)
{
  const char *key = ember_view_get_query (self->view)->split_by;

  return g_variant_new_take_string (g_utf8_make_valid (key != NULL ? key : "", -1));
}

static void
remove_item (GStrv *list, guint index)
{
  g_auto (GStrv) old = g_steal_pointer (list);

  for (guint i = 0; old != NULL && old[i] != NULL; i++)
    if (i != index)
      ember_strv_add (list, old[i]);
}

static void
remove_label (EmberWindow *self, GVariant *parameter)
{
  EmberRequest *request = ember_view_edit (self->view);

  remove_item (&request->query->labels, g_variant_get_uint32 (parameter));
  ember_view_apply (self->view, request);
}

static void
remove_marker (EmberWindow *self, GVariant *parameter)
{
  EmberRequest *request = ember_view_edit (self->view);

  remove_item (&request->query->markers, g_variant_get_uint32 (parameter));
  ember_view_apply (self->view, request);
}

static void
compare_rest (EmberWindow *self, GVariant *parameter)
{
  EmberRequest *request = ember_view_edit (self->view);

  ember_baseline_choose_rest (request);
  ember_view_apply (self->view, request);
}

char *
ember_window_dup_selected_waker (EmberWindow *self)
{
  const char *const *path = ember_view_get_selected_path (self->view);
  const char *name = ember_view_get_selected_name (self->view);
  char *thread = name != NULL ? ember_waker_frame_dup_thread (name) : NULL;
  guint length =
      path != NULL && !ember_view_get_query (self->view)->bottom_up ? g_strv_length ((GStrv) path) : 0;

  while (thread == NULL && length > 0)
    thread = ember_waker_frame_dup_thread (path[--length]);
  return thread;
}

static void
show_waker (EmberWindow *self, GVariant *parameter)
{
  g_autofree char *thread = ember_window_dup_selected_waker (self);
  g_autofree char *function = g_strdup (ember_view_get_selected_name (self->view));
  g_autofree char *named = ember_waker_frame_dup_thread (function);

  ember_view_show_thread (self->view, thread, named == NULL ? function : NULL);
}

const EmberAction ember_window_event_actions[] = {
  { "split-by", split_by, EMBER_NEEDS_DOCUMENT, "s", get_split },
  { "remove-label", remove_label, EMBER_NEEDS_PART, "u" },
  { "remove-marker", remove_marker, EMBER_NEEDS_PART, "u" },
  { "compare-rest", compare_rest, EMBER_NEEDS_PART },
  { "show-waker", show_waker, EMBER_NEEDS_WAKER },
  { NULL },
};
