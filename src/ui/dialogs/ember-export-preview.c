/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-export-preview.h"

#include <glib/gi18n.h>

#include "ember-picture.h"
#include "ember-plain.h"
#include "ember-worker.h"

/* A preview is drawn about this wide, whatever the width of the picture. */
#define DRAWN_WIDTH_PX 900.0

struct _EmberExportPreview
{
  AdwBin parent_instance;

  GtkStack *stack;
  GtkPicture *picture;
  AdwStatusPage *status;

  EmberWorker *painter;
};

G_DEFINE_FINAL_TYPE (EmberExportPreview, ember_export_preview, ADW_TYPE_BIN)

void
ember_export_preview_show_text (EmberExportPreview *self, const char *icon_name, const char *title,
                                const char *description)
{
  g_autofree char *plain = ember_plain_dup_lines (description);
  g_autofree char *markup = g_markup_escape_text (plain, -1);

  ember_worker_cancel (self->painter);
  adw_status_page_set_icon_name (self->status, icon_name);
  adw_status_page_set_title (self->status, title);
  adw_status_page_set_description (self->status, markup);
  gtk_stack_set_visible_child_name (self->stack, "text");
  gtk_picture_set_paintable (self->picture, NULL);
}

static void
picture_drawn (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberExportPreview *self = owner;
  g_autoptr (GdkTexture) texture = output;

  if (error != NULL)
    {
      ember_export_preview_show_text (self, "image-missing-symbolic", _ ("No Preview"), error->message);
      return;
    }

  gtk_picture_set_paintable (self->picture, GDK_PAINTABLE (texture));
  gtk_stack_set_visible_child_name (self->stack, "picture");
}

void
ember_export_preview_show_picture (EmberExportPreview *self, EmberExportTask *task)
{
  guint width_px = task->request->width_px != 0 ? task->request->width_px : EMBER_PICTURE_DEFAULT_WIDTH_PX;
  double scale = DRAWN_WIDTH_PX * gtk_widget_get_scale_factor (GTK_WIDGET (self)) / width_px;

  task->request->scale = CLAMP (scale, EMBER_PICTURE_MIN_SCALE, EMBER_PICTURE_MAX_SCALE);
  if (gtk_picture_get_paintable (self->picture) == NULL)
    gtk_stack_set_visible_child_name (self->stack, "drawing");
  ember_worker_restart (self->painter, task);
}

static void
ember_export_preview_dispose (GObject *object)
{
  g_clear_pointer (&EMBER_EXPORT_PREVIEW (object)->painter, ember_worker_free);

  G_OBJECT_CLASS (ember_export_preview_parent_class)->dispose (object);
}

static void
ember_export_preview_class_init (EmberExportPreviewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_export_preview_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/emberline/Emberline/ember-export-preview.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberExportPreview, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberExportPreview, picture);
  gtk_widget_class_bind_template_child (widget_class, EmberExportPreview, status);
}

static void
ember_export_preview_init (EmberExportPreview *self)
{
  static const EmberWorkerFuncs funcs = { ember_export_task_run, picture_drawn, ember_export_task_free,
                                          g_object_unref };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->painter = ember_worker_new (&funcs, self);
}
