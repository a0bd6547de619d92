/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-cell-texts.h"

#define MAX_LAYOUTS 2048

struct _EmberCellTexts
{
  GtkWidget *widget;
  GHashTable *layouts; /* by ellipsis, room and text */
  PangoAttrList *tabular;
};

EmberCellTexts *
ember_cell_texts_new (GtkWidget *widget)
{
  EmberCellTexts *self = g_new (EmberCellTexts, 1);

  *self = (EmberCellTexts){ widget, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref),
                            pango_attr_list_new () };
  pango_attr_list_insert (self->tabular, pango_attr_font_features_new ("tnum"));
  return self;
}

void
ember_cell_texts_free (EmberCellTexts *self)
{
  g_hash_table_unref (self->layouts);
  pango_attr_list_unref (self->tabular);
  g_free (self);
}

void
ember_cell_texts_clear (EmberCellTexts *self)
{
  g_hash_table_remove_all (self->layouts);
}

/* A layout follows its widget's font by itself. */
PangoLayout *
ember_cell_texts_get (EmberCellTexts *self, const char *text, int room_px, PangoEllipsizeMode ellipsis)
{
  g_autofree char *key = g_strdup_printf ("%d %d %s", ellipsis, room_px, text);
  PangoLayout *layout = g_hash_table_lookup (self->layouts, key);

  if (layout != NULL)
    return layout;

  if (g_hash_table_size (self->layouts) == MAX_LAYOUTS)
    ember_cell_texts_clear (self);

  layout = gtk_widget_create_pango_layout (self->widget, text);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_ellipsize (layout, ellipsis);
  if (ellipsis != PANGO_ELLIPSIZE_NONE)
    pango_layout_set_width (layout, MAX (room_px, 0) * PANGO_SCALE);
  else
    pango_layout_set_attributes (layout, self->tabular);
  g_hash_table_insert (self->layouts, g_steal_pointer (&key), layout);
  return layout;
}
