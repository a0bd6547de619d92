/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the window tells the user in toasts and in its bar of notices. */

#include "ember-window-private.h"

#include <glib/gi18n.h>

#include "ember-plain.h"

void
ember_window_show_toast (EmberWindow *self, AdwToast *toast)
{
  if (self->toast != NULL)
    adw_toast_dismiss (self->toast);

  g_set_object (&self->toast, toast);
  if (toast != NULL)
    adw_toast_overlay_add_toast (self->toasts, toast);
}

void
ember_window_tell (EmberWindow *self, const char *text)
{
  g_autofree char *line = ember_plain_dup_line (text);
  g_autofree char *markup = g_markup_escape_text (line, -1);

  ember_window_show_toast (self, adw_toast_new (markup));
}

void
ember_window_report (EmberWindow *self, const char *error)
{
  ember_notices_set (self->notices, EMBER_NOTICE_ERROR, error);
}

/* A warning about only a small part of the file is left to the file's summary. */
static char *
describe_warnings (const EmberProfile *profile)
{
  guint n_more = profile->warnings->len - 1;

  if (profile->main_warning == NULL || n_more == 0)
    return g_strdup (profile->main_warning);

  /* Translators: the first is a whole sentence. */
  return g_strdup_printf (ngettext ("%s (%u more warning)", "%s (%u more warnings)", n_more),
                          profile->main_warning, n_more);
}

static char *
describe_missing (const GPtrArray *modules)
{
  guint n_more = modules->len - 1;

  if (modules->len == 0)
    return NULL;
  if (n_more == 0)
    return g_strdup_printf (_ ("Functions of %s show as addresses, because its symbols were not found."),
                            (const char *) modules->pdata[0]);

  return g_strdup_printf (
      ngettext (
          "Functions of %s and %u more module show as addresses, because their symbols were not found.",
          "Functions of %s and %u more modules show as addresses, because their symbols were not found.",
          n_more),
      (const char *) modules->pdata[0], n_more);
}

static void
document_changed_cb (EmberWindow *self)
{
  const EmberProfile *profile = ember_view_get_profile (self->view);
  g_autofree char *warnings = profile != NULL ? describe_warnings (profile) : NULL;
  g_autofree char *missing = profile != NULL ? describe_missing (profile->missing_modules) : NULL;

  ember_notices_set (self->notices, EMBER_NOTICE_ERROR, NULL);
  ember_notices_set (self->notices, EMBER_NOTICE_FILE_CHANGED, NULL);
  ember_notices_set (self->notices, EMBER_NOTICE_OUTDATED_VIEW, NULL);
  ember_notices_set (self->notices, EMBER_NOTICE_NOTE, ember_view_get_request (self->view)->note);
  ember_notices_set (self->notices, EMBER_NOTICE_SYMBOLS, missing);
  ember_notices_set (self->notices, EMBER_NOTICE_WARNINGS, warnings);
}

static void
restored_cb (EmberWindow *self)
{
  ember_window_show_toast (self,
                           g_object_new (ADW_TYPE_TOAST, "title", _ ("Shown as you left it"), "button-label",
                                         _ ("_Reset View"), "action-name", "win.reset-view", NULL));
}

static void
warned_cb (EmberWindow *self, const char *message)
{
  ember_notices_set (self->notices, EMBER_NOTICE_OUTDATED_VIEW, message);
}

/* It covers the warnings, which still hold for what is on the screen, so it repeats them. */
static void
file_changed_cb (EmberWindow *self)
{
  const EmberDocument *document = ember_view_get_document (self->view);
  g_autofree char *changed = g_strdup_printf (_ ("%s has changed on disk."), document->title);
  g_autofree char *warnings = describe_warnings (document->profile);
  g_autofree char *text = g_strjoin (" ", changed, warnings, NULL);

  ember_notices_set (self->notices, EMBER_NOTICE_FILE_CHANGED, text);
}

void
ember_window_init_messages (EmberWindow *self)
{
  g_signal_connect_swapped (self->opener, "restored", G_CALLBACK (restored_cb), self);
  g_signal_connect_swapped (self->opener, "warned", G_CALLBACK (warned_cb), self);
  g_signal_connect_swapped (self->opener, "file-changed", G_CALLBACK (file_changed_cb), self);
  g_signal_connect_swapped (self->view, "failed", G_CALLBACK (ember_window_report), self);
  g_signal_connect_swapped (self->view, "document-changed", G_CALLBACK (document_changed_cb), self);
}
