/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-notices.h"

#include "ember-plain.h"

struct _EmberNotices
{
  AdwBin parent_instance;

  GtkRevealer *revealer;
  GtkWidget *bar;
  GtkImage *icon;
  GtkLabel *label;
  GtkStack *buttons;

  char *texts[EMBER_N_NOTICES];
};

G_DEFINE_FINAL_TYPE (EmberNotices, ember_notices, ADW_TYPE_BIN)

static const struct
{
  const char *buttons;
  const char *icon_name;
  const char *style;
} kinds[EMBER_N_NOTICES] = {
  [EMBER_NOTICE_ERROR] = { "none", "dialog-error-symbolic", "failure" },
  [EMBER_NOTICE_FILE_CHANGED] = { "reload", "view-refresh-symbolic", "offer" },
  [EMBER_NOTICE_OUTDATED_VIEW] = { "none", "dialog-warning-symbolic", "caution" },
  [EMBER_NOTICE_NOTE] = { "none", "document-edit-symbolic", "offer" },
  [EMBER_NOTICE_SYMBOLS] = { "symbols", "dialog-warning-symbolic", "caution" },
  [EMBER_NOTICE_WARNINGS] = { "details", "dialog-warning-symbolic", "caution" },
};

static EmberNotice
get_shown (EmberNotices *self)
{
  EmberNotice notice = 0;

  while (notice < EMBER_N_NOTICES && self->texts[notice] == NULL)
    notice++;

  return notice;
}

void
ember_notices_set (EmberNotices *self, EmberNotice notice, const char *text)
{
  EmberNotice shown;

  g_free (self->texts[notice]);
  self->texts[notice] = text != NULL ? ember_plain_dup_lines (text) : NULL;

  shown = get_shown (self);
  gtk_revealer_set_reveal_child (self->revealer, shown < EMBER_N_NOTICES);
  if (shown == EMBER_N_NOTICES)
    return;

  gtk_label_set_text (self->label, self->texts[shown]);
  ember_plain_set_tooltip (self->label, self->texts[shown]);
  gtk_image_set_from_icon_name (self->icon, kinds[shown].icon_name);
  gtk_stack_set_visible_child_name (self->buttons, kinds[shown].buttons);
  gtk_widget_set_css_classes (self->bar, (const char *[]){ "notice", kinds[shown].style, NULL });
}

void
ember_notices_set_slim (EmberNotices *self, gboolean is_slim)
{
  gtk_label_set_lines (self->label, is_slim ? 1 : 2);
}

static void
dismiss_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberNotices *self = EMBER_NOTICES (widget);
  EmberNotice shown = get_shown (self);

  if (shown < EMBER_N_NOTICES)
    ember_notices_set (self, shown, NULL);
}

static void
ember_notices_finalize (GObject *object)
{
  EmberNotices *self = EMBER_NOTICES (object);

  for (guint i = 0; i < EMBER_N_NOTICES; i++)
    g_free (self->texts[i]);

  G_OBJECT_CLASS (ember_notices_parent_class)->finalize (object);
}

static void
ember_notices_class_init (EmberNoticesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_notices_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/emberline/Emberline/ember-notices.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberNotices, revealer);
  gtk_widget_class_bind_template_child (widget_class, EmberNotices, bar);
  gtk_widget_class_bind_template_child (widget_class, EmberNotices, icon);
  gtk_widget_class_bind_template_child (widget_class, EmberNotices, label);
  gtk_widget_class_bind_template_child (widget_class, EmberNotices, buttons);
  gtk_widget_class_install_action (widget_class, "notices.dismiss", NULL, dismiss_action);
}

static void
ember_notices_init (EmberNotices *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
