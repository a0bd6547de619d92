/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-pane.h"

typedef struct
{
  EmberView *view;
} EmberPanePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (EmberPane, ember_pane, ADW_TYPE_BIN)

enum
{
  PROP_VIEW = 1,
};

EmberView *
ember_pane_get_view (gpointer self)
{
  EmberPanePrivate *priv = ember_pane_get_instance_private (self);

  return priv->view;
}

void
ember_pane_observe (EmberPane *self, const char *signal, GCallback update)
{
  g_signal_connect_object (ember_pane_get_view (self), signal, update, self, G_CONNECT_SWAPPED);
  ((void (*) (EmberPane *)) update) (self);
}

static void
ember_pane_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_object (value, ember_pane_get_view (object));
}

static void
ember_pane_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  EmberPane *self = EMBER_PANE (object);
  EmberPanePrivate *priv = ember_pane_get_instance_private (self);

  g_return_if_fail (priv->view == NULL);

  priv->view = g_value_dup_object (value);
  if (priv->view != NULL)
    EMBER_PANE_GET_CLASS (self)->attach (self);
}

static void
ember_pane_finalize (GObject *object)
{
  EmberPanePrivate *priv = ember_pane_get_instance_private (EMBER_PANE (object));

  g_clear_object (&priv->view);

  G_OBJECT_CLASS (ember_pane_parent_class)->finalize (object);
}

static void
ember_pane_class_init (EmberPaneClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = ember_pane_get_property;
  object_class->set_property = ember_pane_set_property;
  object_class->finalize = ember_pane_finalize;

  g_object_class_install_property (
      object_class, PROP_VIEW,
      g_param_spec_object ("view", NULL, NULL, EMBER_TYPE_VIEW, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
}

static void
ember_pane_init (EmberPane *self)
{
}
