/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The actions with which the user corrects what counts as idle, and whose code a function is. They are
 * remembered. */

#include "ember-window-private.h"

#include <glib/gi18n.h>

#include "ember-path.h"
#include "ember-settings.h"
#include "ember-strv.h"

/* Takes @pattern off the list of that option, and with @add puts it at the end. A NULL @pattern empties the
 * list. */
static void
edit_list (EmberRequest *request, const char *name, const char *pattern, gboolean add)
{
  const EmberOption *option = ember_option_find (name);
  GStrv *list = ember_option_get_field (option, request);
  g_auto (GStrv) old = g_steal_pointer (list);

  for (gsize i = 0; old != NULL && pattern != NULL && old[i] != NULL; i++)
    if (!g_str_equal (old[i], pattern))
      ember_strv_add (list, old[i]);

  if (add)
    ember_strv_add (list, pattern);
}

/* The settings get the same edit, not the request's list, which may have come from somebody's saved view. */
static void
correct (EmberRequest *request, const char *name, const char *pattern, gboolean add)
{
  g_autoptr (EmberRequest) usual = ember_settings_dup_usual_request ();

  edit_list (request, name, pattern, add);
  edit_list (usual, name, pattern, add);
  ember_settings_keep_option (ember_option_find (name), usual);
}

static void
mark_idle (EmberWindow *self, GVariant *parameter)
{
  EmberRequest *request = ember_view_edit (self->view);
  g_autofree char *pattern = ember_pattern_for_name (request->selected_name);

  correct (request, "idle", pattern, TRUE);
  request->query->hide_idle = TRUE;
  ember_request_set_parts (request, NULL, EMBER_REQUEST_SELECTION);
  ember_view_apply (self->view, request);
  ember_window_tell (self, _ ("Waiting there is idle from now on. The Filter menu can undo this."));
}

/* A correction is for all of the function's file, or else of its module. */
static void
mark_origin (EmberWindow *self, gboolean is_own)
{
  const EmberProfile *profile = ember_view_get_result (self->view)->plain->profile;
  EmberFrameId id = ember_window_get_selected_frame (self);
  const EmberFrame *frame = &profile->frames[id];
  EmberStringId home = frame->file != 0 ? frame->file : frame->module;
  const char *what = ember_profile_get_string (profile, home != 0 ? home : frame->name);
  g_autofree char *pattern = ember_pattern_for_name (what);
  g_autofree char *done = g_strdup_printf (is_own ? _ ("%s counts as your code from now on")
                                                  : _ ("%s counts as a library from now on"),
                                           ember_path_get_tail (what, 2));
  EmberRequest *request;

  if (id == EMBER_FRAME_NONE)
    return;

  request = ember_view_edit (self->view);
  correct (request, "own", pattern, is_own);
  correct (request, "library", pattern, !is_own);
  ember_view_apply (self->view, request);
  ember_window_tell (self, done);
}

static void
mark_own (EmberWindow *self, GVariant *parameter)
{
  mark_origin (self, TRUE);
}

static void
mark_library (EmberWindow *self, GVariant *parameter)
{
  mark_origin (self, FALSE);
}

static void
forget_idle (EmberWindow *self, GVariant *parameter)
{
  EmberRequest *request = ember_view_edit (self->view);

  correct (request, "idle", NULL, FALSE);
  ember_view_apply (self->view, request);
}

static void
forget_origins (EmberWindow *self, GVariant *parameter)
{
  EmberRequest *request = ember_view_edit (self->view);

  correct (request, "own", NULL, FALSE);
  correct (request, "library", NULL, FALSE);
  ember_view_apply (self->view, request);
}

const EmberAction ember_window_rule_actions[] = {
  { "mark-idle", mark_idle, EMBER_NEEDS_STACKS | EMBER_NEEDS_FUNCTION },
  { "mark-own", mark_own, EMBER_NEEDS_FOREIGN_FUNCTION },
  { "mark-library", mark_library, EMBER_NEEDS_OWN_FUNCTION },
  { "forget-idle", forget_idle, EMBER_NEEDS_IDLE_MARKS },
  { "forget-origins", forget_origins, EMBER_NEEDS_ORIGIN_MARKS },
  { NULL },
};
