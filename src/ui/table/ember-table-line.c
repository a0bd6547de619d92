/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-table-line.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-bar.h"
#include "ember-name.h"
#include "ember-paint.h"
#include "ember-path.h"
#include "ember-plain.h"
#include "ember-units.h"
#include "ember-waiting.h"

#define INDENT_PX 12
#define EXPANDER_PX 16
#define SELECTION_OPACITY 0.2F

/* Deep lines stop moving right, so that this much of the column stays for their names. */
#define MAX_INDENT_SHARE 0.55

/* A qualifier with less room is left out. */
#define MIN_QUALIFIER_DIGITS 5

struct _EmberTableLine
{
  GtkWidget parent_instance;

  EmberCellTexts *texts;
  const EmberListing *listing;
  const EmberTableLayout *layout;
  guint line;
  char *cells[EMBER_N_COLUMNS]; /* by place */
  char *text;
  gboolean is_selected;
  gboolean is_tab_stop;
};

G_DEFINE_FINAL_TYPE (EmberTableLine, ember_table_line, GTK_TYPE_WIDGET)

typedef struct
{
  EmberTableLine *line;
  GtkSnapshot *snapshot;
  const EmberPalette *palette;
  const EmberTable *table;
  guint32 row;
  int height_px;
} Painter;

static EmberChange
get_change (const EmberTable *table, guint32 row, EmberColumn column)
{
  return ember_table_get_change (table, row, ember_column_has (column, EMBER_COLUMN_IS_OF_TOTAL));
}

/* Of an idle sleep only the waking up is left, and a zero would say that it never sleeps. */
static gboolean
is_hidden_sleep (const EmberTable *table, guint32 row)
{
  return table->graph->idle_weight != 0 && ember_weight_get_off_cpu (&table->rows[row].total) == 0
         && (ember_traits_get (table->graph->profile)[table->rows[row].frame].traits & EMBER_TRAIT_SLEEP);
}

static char *
format_cell (const EmberTable *table, guint32 row, EmberColumn column)
{
  g_autofree char *text = ember_table_format_cell (table, row, column);
  EmberChange change = ember_column_is_change (column) ? get_change (table, row, column) : (EmberChange){ 0 };

  if (ember_column_is_text (column))
    return ember_plain_dup_line (text);
  if (column == EMBER_COLUMN_OFF_CPU && is_hidden_sleep (table, row))
    return g_strdup (_ ("hidden"));

  return g_strconcat (change.is_noise && change.change != 0 ? "≈ " : "", text, NULL);
}

static void
clear_cells (EmberTableLine *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->cells); i++)
    g_clear_pointer (&self->cells[i], g_free);
  g_clear_pointer (&self->text, g_free);
}

static void
update_accessible (EmberTableLine *self, gboolean is_selected)
{
  const EmberBranch *branch = ember_listing_get_branch (self->listing, self->line);
  GtkAccessible *accessible = GTK_ACCESSIBLE (self);

  gtk_accessible_update_property (accessible, GTK_ACCESSIBLE_PROPERTY_LABEL, self->text,
                                  GTK_ACCESSIBLE_PROPERTY_LEVEL,
                                  (int) ember_listing_get_depth (self->listing, self->line), -1);
  gtk_accessible_update_relation (accessible, GTK_ACCESSIBLE_RELATION_ROW_INDEX, (int) self->line + 1, -1);
  gtk_accessible_update_state (
      accessible, GTK_ACCESSIBLE_STATE_SELECTED, is_selected, GTK_ACCESSIBLE_STATE_EXPANDED,
      branch != NULL && branch->has_children ? branch->is_open : GTK_ACCESSIBLE_VALUE_UNDEFINED, -1);
}

EmberTableLine *
ember_table_line_new (EmberCellTexts *texts)
{
  EmberTableLine *self = g_object_new (EMBER_TYPE_TABLE_LINE, NULL);

  self->texts = texts;
  return self;
}

void
ember_table_line_show (EmberTableLine *self, const EmberListing *listing, const EmberTableLayout *layout,
                       guint line, gboolean is_selected)
{
  GString *text;

  clear_cells (self);
  self->listing = listing;
  self->layout = layout;
  self->is_selected = is_selected;
  self->line = listing != NULL ? line : EMBER_NONE;
  gtk_widget_queue_draw (GTK_WIDGET (self));

  if (listing == NULL)
    return;

  text = g_string_new (NULL);
  for (guint i = 0; i < layout->n_places; i++)
    {
      EmberColumn column = layout->places[i].column;

      self->cells[i] = format_cell (listing->table, ember_listing_get_row (listing, line), column);
      if (i > 0)
        g_string_append_printf (text, ", %s ", ember_table_get_title (listing->table, column));
      g_string_append (text, self->cells[i]);
    }

  self->text = g_string_free (text, FALSE);
  update_accessible (self, is_selected);
}

guint
ember_table_line_get_number (EmberTableLine *self)
{
  return self->line;
}

const char *
ember_table_line_get_text (EmberTableLine *self)
{
  return self->text;
}

/* Where the name begins. */
static int
get_indent (EmberTableLine *self)
{
  guint64 indent_px = (guint64) (ember_listing_get_depth (self->listing, self->line) - 1) * INDENT_PX;

  if (self->listing->branches == NULL)
    return EMBER_CELL_PADDING_PX;

  return EMBER_CELL_PADDING_PX + EXPANDER_PX
         + (int) MIN (indent_px, self->layout->places[0].width_px * MAX_INDENT_SHARE);
}

gboolean
ember_table_line_has_expander_at (EmberTableLine *self, double x)
{
  const EmberBranch *branch =
      self->listing != NULL ? ember_listing_get_branch (self->listing, self->line) : NULL;

  return branch != NULL && branch->has_children && x < get_indent (self)
         && x >= get_indent (self) - EXPANDER_PX - EMBER_CELL_PADDING_PX;
}

/* Returns its width. Without an @ellipsis it ends at @x; else it begins there. */
static int
paint_text (const Painter *self, const char *text, EmberColor color, int x, int room_px,
            PangoEllipsizeMode ellipsis)
{
  PangoLayout *layout = ember_cell_texts_get (self->line->texts, text, room_px, ellipsis);
  int width_px, height_px;

  pango_layout_get_pixel_size (layout, &width_px, &height_px);
  ember_paint_layout (self->snapshot, layout, color, ellipsis != PANGO_ELLIPSIZE_NONE ? x : x - width_px,
                      round ((self->height_px - height_px) / 2.0));
  return width_px;
}

static void
paint_expander (const Painter *self, const EmberBranch *branch, int x)
{
  GtkWidget *widget = GTK_WIDGET (self->line);
  g_autoptr (GtkIconPaintable) icon =
      gtk_icon_theme_lookup_icon (gtk_icon_theme_get_for_display (gtk_widget_get_display (widget)),
                                  branch->is_open ? "pan-down-symbolic" : "pan-end-symbolic", NULL,
                                  EXPANDER_PX, gtk_widget_get_scale_factor (widget), GTK_TEXT_DIR_LTR, 0);
  GdkRGBA color;

  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  gtk_snapshot_save (self->snapshot);
  gtk_snapshot_translate (self->snapshot,
                          &GRAPHENE_POINT_INIT (x, round ((self->height_px - EXPANDER_PX) / 2.0)));
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), self->snapshot, EXPANDER_PX,
                                            EXPANDER_PX, &color, 1);
  gtk_snapshot_restore (self->snapshot);
}

static const char *
get_file_name (const Painter *self)
{
  const EmberProfile *profile = self->table->graph->profile;

  return ember_path_get_file_name (
      ember_profile_get_string (profile, profile->frames[self->table->rows[self->row].frame].file));
}

/* The function's own name comes first. Its qualifier, or else its file, follows dimmed and is cut at its
 * start. */
static void
paint_name (const Painter *self, const char *text, const EmberColumnPlace *place)
{
  const EmberBranch *branch = ember_listing_get_branch (self->line->listing, self->line->line);
  const EmberCallgraph *graph = self->line->listing->result->drawn;
  gboolean is_group = branch != NULL ? graph->nodes[branch->node].depth == graph->group_depth
                                     : self->table->rows[self->row].is_group;
  int digit_px = self->line->layout->digit_px;
  int x = get_indent (self->line);
  int end = place->width_px - EMBER_CELL_PADDING_PX;
  g_auto (EmberName) name = { 0 };

  if (branch != NULL && branch->has_children)
    paint_expander (self, branch, x - EXPANDER_PX - 2);

  if (is_group || !ember_by_names_functions (graph->query->by))
    {
      paint_text (self, text, self->palette->foreground, x, end - x,
                  is_group ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_START);
      return;
    }

  ember_name_init (&name, text);
  x += paint_text (self, name.own, self->palette->foreground, x, end - x, PANGO_ELLIPSIZE_END) + digit_px;
  if (end - x >= MIN_QUALIFIER_DIGITS * digit_px)
    paint_text (self, *name.qualifier != '\0' ? name.qualifier : get_file_name (self),
                self->palette->dim_foreground, x, end - x, PANGO_ELLIPSIZE_START);
}

static void
paint_bar (const Painter *self, const EmberColumnPlace *place, EmberBarShares shares)
{
  ember_bar_shares_paint (shares, self->snapshot,
                          &GRAPHENE_RECT_INIT (place->x + EMBER_CELL_PADDING_PX, 0,
                                               place->width_px - 2 * EMBER_CELL_PADDING_PX,
                                               self->height_px - 1));
}

/* Without states, what a function that is known to wait spends itself is drawn as waiting. */
static EmberBarShares
get_bar_shares (const Painter *self, gboolean is_of_total)
{
  const EmberTableRow *row = &self->table->rows[self->row];
  const EmberCallgraph *graph = self->table->graph;
  const EmberTraits *traits = ember_waiting_get_traits (graph);
  EmberBarShares shares =
      ember_bar_shares_for_weight (is_of_total ? &row->total : &row->self, self->table->total);

  if (traits != NULL && ember_traits_show_waiting (traits[row->frame]))
    shares.cool = 1;
  return shares;
}

static void
paint_figure (const Painter *self, const char *text, const EmberColumnPlace *place)
{
  gboolean is_of_total = ember_column_has (place->column, EMBER_COLUMN_IS_OF_TOTAL);
  long double value = ember_table_get_value (self->table, self->row, place->column);
  int end = place->x + place->width_px - EMBER_CELL_PADDING_PX;
  gboolean is_dim = value == 0;

  if (ember_column_has (place->column, EMBER_COLUMN_HAS_SHARE))
    {
      g_autofree char *share = ember_format_share (value, self->table->total);

      paint_bar (self, place, get_bar_shares (self, is_of_total));
      paint_text (self, share, self->palette->dim_foreground, end, 0, PANGO_ELLIPSIZE_NONE);
      end -= ember_table_layout_get_share_width (self->line->layout);
    }
  else if (ember_column_has (place->column, EMBER_COLUMN_IS_COMPARED)
           && ember_columns[place->column].kind != EMBER_CELL_SIDE)
    {
      is_dim |= get_change (self->table, self->row, place->column).is_noise;

      /* What grew is warm and what shrank is cool, as in the graph. */
      if (ember_column_is_change (place->column) && !is_dim)
        paint_bar (
            self, place,
            (EmberBarShares){ fabsl (value) / self->line->listing->largest_change[is_of_total], value < 0 });
    }

  paint_text (self, text, is_dim ? self->palette->dim_foreground : self->palette->foreground, end, 0,
              PANGO_ELLIPSIZE_NONE);
}

/* Lines are filled within a layout, where a change of CSS state would ask for another. */
static void
paint_selection (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GdkRGBA color = { 0 };

  gtk_style_context_lookup_color (gtk_widget_get_style_context (widget), "accent_bg_color", &color);
  color.alpha = SELECTION_OPACITY;
  gtk_snapshot_append_color (
      snapshot, &color,
      &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget)));
}

static void
ember_table_line_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberTableLine *self = EMBER_TABLE_LINE (widget);
  Painter painter = { self, snapshot, ember_paint_get_palette (),
                      .height_px = gtk_widget_get_height (widget) };

  if (self->listing == NULL)
    return;

  if (self->is_selected)
    paint_selection (widget, snapshot);

  painter.table = self->listing->table;
  painter.row = ember_listing_get_row (self->listing, self->line);

  paint_name (&painter, self->cells[0], &self->layout->places[0]);

  for (guint i = 1; i < self->layout->n_places; i++)
    {
      const EmberColumnPlace *place = &self->layout->places[i];

      if (ember_column_is_text (place->column))
        paint_text (&painter, self->cells[i], painter.palette->foreground, place->x + EMBER_CELL_PADDING_PX,
                    place->width_px - 2 * EMBER_CELL_PADDING_PX, PANGO_ELLIPSIZE_MIDDLE);
      else
        paint_figure (&painter, self->cells[i], place);
    }
}

static gboolean
ember_table_line_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  EmberTableLine *self = EMBER_TABLE_LINE (widget);

  for (guint i = 0; self->listing != NULL && i < self->layout->n_places; i++)
    {
      const EmberColumnPlace *place = &self->layout->places[i];

      if (ember_column_is_text (place->column)
          && (by_keyboard || (x >= place->x && x < place->x + place->width_px)))
        {
          g_autofree char *text = ember_plain_dup_tooltip (self->cells[i]);

          gtk_tooltip_set_text (tooltip, text);
          return TRUE;
        }
    }

  return FALSE;
}

void
ember_table_line_set_tab_stop (EmberTableLine *self, gboolean is_tab_stop)
{
  self->is_tab_stop = is_tab_stop;
}

static gboolean
ember_table_line_focus (GtkWidget *widget, GtkDirectionType direction)
{
  return EMBER_TABLE_LINE (widget)->is_tab_stop && !gtk_widget_is_focus (widget)
         && gtk_widget_grab_focus (widget);
}

static void
ember_table_line_finalize (GObject *object)
{
  clear_cells (EMBER_TABLE_LINE (object));
  G_OBJECT_CLASS (ember_table_line_parent_class)->finalize (object);
}

static void
ember_table_line_class_init (EmberTableLineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_table_line_finalize;
  widget_class->focus = ember_table_line_focus;
  widget_class->snapshot = ember_table_line_snapshot;
  widget_class->query_tooltip = ember_table_line_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "tableline");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ROW);
}

static void
ember_table_line_init (EmberTableLine *self)
{
  self->line = EMBER_NONE;
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);

  /* Names and figures read left to right in every language. */
  gtk_widget_set_direction (GTK_WIDGET (self), GTK_TEXT_DIR_LTR);
}
