/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-poll-monitor.h"

#define INTERVAL_MS 1000

struct _EmberPollMonitor
{
  GFileMonitor parent_instance;

  GFile *file;
  char *tag; /* at the last look that found the file */
  gboolean has_changed;
  guint source;
};

G_DEFINE_FINAL_TYPE (EmberPollMonitor, ember_poll_monitor, G_TYPE_FILE_MONITOR)

static void look (gpointer monitor);

static void
compare (EmberPollMonitor *self, const char *tag)
{
  gboolean differs = self->tag != NULL && g_strcmp0 (tag, self->tag) != 0;

  if (self->has_changed && !differs)
    g_file_monitor_emit_event (G_FILE_MONITOR (self), self->file, NULL,
                               G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT);

  self->has_changed = differs;
  g_free (self->tag);
  self->tag = g_strdup (tag);
}

static void
looked_cb (GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (EmberPollMonitor) self = user_data;
  g_autoptr (GFileInfo) info = g_file_query_info_finish (G_FILE (file), result, NULL);

  if (info != NULL)
    compare (self, g_file_info_get_etag (info));
  if (!g_file_monitor_is_cancelled (G_FILE_MONITOR (self)))
    self->source = g_timeout_add_once (INTERVAL_MS, look, self);
}

static void
look (gpointer monitor)
{
  EmberPollMonitor *self = monitor;

  self->source = 0;
  g_file_query_info_async (self->file, G_FILE_ATTRIBUTE_ETAG_VALUE, G_FILE_QUERY_INFO_NONE, G_PRIORITY_LOW,
                           NULL, looked_cb, g_object_ref (self));
}

static gboolean
ember_poll_monitor_cancel (GFileMonitor *monitor)
{
  g_clear_handle_id (&EMBER_POLL_MONITOR (monitor)->source, g_source_remove);
  return TRUE;
}

static void
ember_poll_monitor_finalize (GObject *object)
{
  EmberPollMonitor *self = EMBER_POLL_MONITOR (object);

  g_object_unref (self->file);
  g_free (self->tag);

  G_OBJECT_CLASS (ember_poll_monitor_parent_class)->finalize (object);
}

static void
ember_poll_monitor_class_init (EmberPollMonitorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_poll_monitor_finalize;
  G_FILE_MONITOR_CLASS (klass)->cancel = ember_poll_monitor_cancel;
}

static void
ember_poll_monitor_init (EmberPollMonitor *self)
{
}

GFileMonitor *
ember_poll_monitor_new (GFile *file)
{
  EmberPollMonitor *self = g_object_new (EMBER_TYPE_POLL_MONITOR, NULL);

  self->file = g_object_ref (file);
  look (self);

  return G_FILE_MONITOR (self);
}
