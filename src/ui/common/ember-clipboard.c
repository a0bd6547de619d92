/* SPDX-License-Identifier: GPL-3.0-or-later */

/* X11 hands over a long text in pieces, each after the other program has taken the last. GTK's provider of
 * strings closes its stream on the main thread, which then waits for an event that only it could receive.
 * GTK's provider of bytes writes all at once, and X11 refuses a piece above 16 MB. This one does neither. */

#include "ember-clipboard.h"

#define EMBER_TYPE_COPIED_TEXT (ember_copied_text_get_type ())
G_DECLARE_FINAL_TYPE (EmberCopiedText, ember_copied_text, EMBER, COPIED_TEXT, GdkContentProvider)

struct _EmberCopiedText
{
  GdkContentProvider parent_instance;

  GBytes *utf8;
};

G_DEFINE_FINAL_TYPE (EmberCopiedText, ember_copied_text, GDK_TYPE_CONTENT_PROVIDER)

static GdkContentFormats *
ember_copied_text_ref_formats (GdkContentProvider *provider)
{
  return gdk_content_formats_parse ("text/plain;charset=utf-8 text/plain");
}

static void
spliced_cb (GObject *stream, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;

  if (g_output_stream_splice_finish (G_OUTPUT_STREAM (stream), result, &error) < 0)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

static void
ember_copied_text_write_async (GdkContentProvider *provider, const char *mime_type, GOutputStream *stream,
                               int priority, GCancellable *cancellable, GAsyncReadyCallback callback,
                               gpointer user_data)
{
  g_autoptr (GInputStream) text = g_memory_input_stream_new_from_bytes (EMBER_COPIED_TEXT (provider)->utf8);

  g_output_stream_splice_async (stream, text, G_OUTPUT_STREAM_SPLICE_NONE, priority, cancellable, spliced_cb,
                                g_task_new (provider, cancellable, callback, user_data));
}

static gboolean
ember_copied_text_write_finish (GdkContentProvider *provider, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

static void
ember_copied_text_finalize (GObject *object)
{
  g_bytes_unref (EMBER_COPIED_TEXT (object)->utf8);

  G_OBJECT_CLASS (ember_copied_text_parent_class)->finalize (object);
}

static void
ember_copied_text_class_init (EmberCopiedTextClass *klass)
{
  GdkContentProviderClass *provider_class = GDK_CONTENT_PROVIDER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_copied_text_finalize;
  provider_class->ref_formats = ember_copied_text_ref_formats;
  provider_class->write_mime_type_async = ember_copied_text_write_async;
  provider_class->write_mime_type_finish = ember_copied_text_write_finish;
}

static void
ember_copied_text_init (EmberCopiedText *self)
{
}

void
ember_clipboard_set_text (GtkWidget *widget, const char *text)
{
  g_autoptr (GdkContentProvider) provider = g_object_new (EMBER_TYPE_COPIED_TEXT, NULL);
  char *valid = g_utf8_make_valid (text, -1);

  EMBER_COPIED_TEXT (provider)->utf8 = g_bytes_new_take (valid, strlen (valid));
  gdk_clipboard_set_content (gtk_widget_get_clipboard (widget), provider);
}
