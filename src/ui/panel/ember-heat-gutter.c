/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-heat-gutter.h"

#include <math.h>

#include "ember-paint.h"
#include "ember-units.h"

#define PADDING_PX 4

typedef struct
{
  char *total;
  char *self;
  double heat; /* from 0 to 1 */
} Heat;

struct _EmberHeatGutter
{
  GtkSourceGutterRenderer parent_instance;

  GHashTable *heats; /* Heat, by the number of the line */
  guint32 first_line;
  int figure_px; /* the widths of the columns; 0 without weights */
  int number_px;
};

G_DEFINE_FINAL_TYPE (EmberHeatGutter, ember_heat_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static void
heat_free (gpointer data)
{
  Heat *heat = data;

  g_free (heat->total);
  g_free (heat->self);
  g_free (heat);
}

void
ember_heat_gutter_show (EmberHeatGutter *self, const EmberLines *lines, guint32 first_line, guint32 last_line)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  g_autofree char *last_number = g_strdup_printf ("%u", last_line);
  gint64 heaviest = 1;

  g_hash_table_remove_all (self->heats);
  self->first_line = first_line;
  self->number_px = ember_paint_measure (layout, last_number) + 3 * PADDING_PX;
  self->figure_px = 0;

  for (guint i = 0; i < lines->lines->len; i++)
    if (g_array_index (lines->lines, EmberLine, i).line >= first_line
        && g_array_index (lines->lines, EmberLine, i).line <= last_line)
      heaviest = MAX (heaviest, g_array_index (lines->lines, EmberLine, i).total);

  for (guint i = 0; i < lines->lines->len; i++)
    {
      const EmberLine *line = &g_array_index (lines->lines, EmberLine, i);
      Heat heat = {
        ember_mark_estimate (ember_format_weight (lines->metric, line->total), lines->is_estimate),
        line->self != 0
            ? ember_mark_estimate (ember_format_weight (lines->metric, line->self), lines->is_estimate)
            : g_strdup (""),
        CLAMP ((double) line->total / heaviest, 0, 1),
      };

      self->figure_px = MAX (self->figure_px, MAX (ember_paint_measure (layout, heat.total),
                                                   ember_paint_measure (layout, heat.self))
                                                  + 2 * PADDING_PX);
      g_hash_table_insert (self->heats, GUINT_TO_POINTER (line->line), g_memdup2 (&heat, sizeof heat));
    }

  gtk_widget_set_size_request (GTK_WIDGET (self), 2 * self->figure_px + self->number_px, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
show_text (GtkSnapshot *snapshot, PangoLayout *layout, const char *text, EmberColor color, int right_px,
           int y)
{
  ember_paint_layout (snapshot, layout, color, right_px - PADDING_PX - ember_paint_measure (layout, text), y);
}

static void
ember_heat_gutter_snapshot_line (GtkSourceGutterRenderer *renderer, GtkSnapshot *snapshot,
                                 GtkSourceGutterLines *lines, guint line)
{
  EmberHeatGutter *self = EMBER_HEAT_GUTTER (renderer);
  const EmberPalette *palette = ember_paint_get_palette ();
  const Heat *heat = g_hash_table_lookup (self->heats, GUINT_TO_POINTER (self->first_line + line));
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  g_autofree char *number = g_strdup_printf ("%u", self->first_line + line);
  int y, height_px;

  /* Its successor is newer than the oldest GtkSourceView that we build with. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS;
  gtk_source_gutter_lines_get_line_yrange (lines, line, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &y,
                                           &height_px);
  G_GNUC_END_IGNORE_DEPRECATIONS;

  show_text (snapshot, layout, number, palette->dim_foreground,
             2 * self->figure_px + self->number_px - PADDING_PX, y);

  if (heat != NULL)
    {
      ember_paint_fill (snapshot, palette->states[EMBER_STATE_RUNNING], 0.08 + 0.47 * sqrt (heat->heat), 0, y,
                        2 * self->figure_px, height_px);
      show_text (snapshot, layout, heat->total, palette->foreground, self->figure_px, y);
      show_text (snapshot, layout, heat->self, palette->foreground, 2 * self->figure_px, y);
    }
}

static void
ember_heat_gutter_finalize (GObject *object)
{
  g_hash_table_unref (EMBER_HEAT_GUTTER (object)->heats);

  G_OBJECT_CLASS (ember_heat_gutter_parent_class)->finalize (object);
}

static void
ember_heat_gutter_class_init (EmberHeatGutterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_heat_gutter_finalize;
  GTK_SOURCE_GUTTER_RENDERER_CLASS (klass)->snapshot_line = ember_heat_gutter_snapshot_line;
}

static void
ember_heat_gutter_init (EmberHeatGutter *self)
{
  self->heats = g_hash_table_new_full (NULL, NULL, NULL, heat_free);
}
