/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-shortcuts.h"

#include <glib/gi18n.h>

/* A row without keys begins a group. Keys without an action are bound by the widget that has the focus. */
static const struct
{
  const char *title;
  const char *keys;
  const char *action;
} rows[] = {
  { N_ ("Files") },
  { N_ ("Open a profile"), "<Control>o", "win.open" },
  { N_ ("Open a trace folder"), "<Control><Shift>o", "win.open-folder" },
  { N_ ("Reload"), "<Control>r F5", "win.reload" },
  { N_ ("File summary"), "<Control>i", "win.summary" },
  { N_ ("Export"), "<Control>e", "win.export" },
  { N_ ("Save the view"), "<Control>s", "win.save-view" },
  { N_ ("Copy as image"), "<Control><Shift>p", "win.copy-image" },
  { N_ ("Copy as command"), "<Control><Shift>c", "win.copy-command" },

  { N_ ("Views") },
  { N_ ("Flame graph"), "<Control>1", "win.view::flame" },
  { N_ ("Hot/cold graph"), "<Control>2", "win.view::hotcold" },
  { N_ ("Flame chart"), "<Control>3", "win.view::chart" },
  { N_ ("Top down or bottom up"), "<Control>b", "win.bottom-up" },
  { N_ ("Follow waits"), "<Control>j", "win.follow-waits" },
  { N_ ("Side panel"), "F9", "win.show-panel" },
  { N_ ("Stop working, or show the overview"), "Escape" },
  { N_ ("Back"), "<Alt>Left", "win.back" },
  { N_ ("Forward"), "<Alt>Right", "win.forward" },

  { N_ ("Search and Compare") },
  { N_ ("Search"), "<Control>f", "win.search" },
  { N_ ("Next match"), "<Control>g", "win.find-next" },
  { N_ ("Previous match"), "<Control><Shift>g", "win.find-previous" },
  { N_ ("Pin the range as baseline"), "<Control>p", "win.pin-range" },
  { N_ ("Clear the range"), "<Control><Shift>a", "win.clear-range" },

  { N_ ("Timeline") },
  { N_ ("Move the range"), "Left Right" },
  { N_ ("Move its end, or begin one"), "<Shift>Left <Shift>Right" },
  { N_ ("Move its start"), "<Control>Left <Control>Right" },
  { N_ ("Zoom in or out"), "plus minus" },
  { N_ ("Pan"), "a d" },
  { N_ ("Zoom to the range"), "z" },
  { N_ ("Reset the zoom"), "0" },
  { N_ ("Move between lanes"), "Up Down" },
  { N_ ("Include or leave out the thread"), "space" },
  { N_ ("Choose only this thread"), "Return" },

  { N_ ("Fold or unfold the lane"), "f" },
  { N_ ("Pin the thread to the top"), "p" },
  { N_ ("Flame Graph") },
  { N_ ("Move between frames"), "Left Right Up Down" },
  { N_ ("Zoom to the frame"), "Return" },
  { N_ ("Zoom out"), "BackSpace minus" },
  { N_ ("Reset the zoom"), "0" },
  { N_ ("Context menu"), "Menu <Shift>F10" },

  { N_ ("Flame Chart") },
  { N_ ("Move between calls"), "Left Right Up Down" },
  { N_ ("Zoom in or out"), "plus minus" },
  { N_ ("Pan"), "<Shift>Left <Shift>Right" },
  { N_ ("Zoom to the call"), "Return" },
  { N_ ("Select the call’s range"), "r" },
  { N_ ("Fold the thread"), "space" },
  { N_ ("Jump to the thread that ended the wait"), "j" },
  { N_ ("Follow the flow, or go back along it"), "f <Shift>f" },

  { N_ ("Table and Side Panel") },
  { N_ ("Copy the selected rows"), "<Control>c" },
  { N_ ("Zoom the graph to the function"), "Return" },
  { N_ ("Fold or unfold in the call tree"), "Left Right" },
  { N_ ("Choose durations in the histogram"), "<Shift>Left <Shift>Right" },

  { N_ ("General") },
  { N_ ("New window"), "<Control>n", "app.new-window" },
  { N_ ("Close the window"), "<Control>w", "window.close" },
  { N_ ("Main menu"), "F10" },
  { N_ ("Help"), "F1", "win.help" },
  { N_ ("Keyboard shortcuts"), "<Control>question", "win.shortcuts" },
  { N_ ("Quit"), "<Control>q", "app.quit" },
};

void
ember_shortcuts_install (GtkApplication *application)
{
  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    if (rows[i].action != NULL)
      {
        g_auto (GStrv) keys = g_strsplit (rows[i].keys, " ", -1);

        gtk_application_set_accels_for_action (application, rows[i].action, (const char *const *) keys);
      }
}

static GtkWidget *
row_new (const char *title, const char *keys)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", title, NULL);

  adw_action_row_add_suffix (ADW_ACTION_ROW (row), g_object_new (GTK_TYPE_SHORTCUT_LABEL, "accelerator", keys,
                                                                 "valign", GTK_ALIGN_CENTER, NULL));

  return row;
}

void
ember_shortcuts_list (AdwPreferencesPage *page)
{
  AdwPreferencesGroup *group = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    if (rows[i].keys != NULL)
      adw_preferences_group_add (group, row_new (_ (rows[i].title), rows[i].keys));
    else
      {
        group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (rows[i].title), NULL);
        adw_preferences_page_add (page, group);
      }
}
