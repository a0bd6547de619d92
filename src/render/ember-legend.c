/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-legend.h"

#include "ember-flame-layout.h"
#include "ember-frame-colors.h"
#include "ember-text.h"

#include <glib/gi18n.h>

#define SWATCH_PX 12
#define STRIP_SWATCH_PX 4
#define SWATCH_SPACING_PX 5
#define MAX_MODULES 8
#define MAX_MODULE_BYTES 40

/* The legend lists the colours that cover most of a graph of this size. */
#define SURVEY_WIDTH_PX 1000
#define SURVEY_MAX_ROWS 500
#define SURVEY_MAX_FRAMES 50000

/* A module, a category or an origin, and how much of the picture has its colour. */
typedef struct
{
  guint32 key;
  EmberFrameId frame;
  double area;
} Share;

typedef struct
{
  const EmberFrameColors *colors;
  GHashTable *shares; /* by key */
} Survey;

static void
clear_entry (gpointer data)
{
  g_free (((EmberLegendEntry *) data)->label);
}

static EmberLegendEntry *
add_entry (GArray *legend, const char *label, EmberColor color)
{
  EmberLegendEntry entry = { g_strdup (label), { color }, 1 };

  g_array_append_val (legend, entry);
  return &g_array_index (legend, EmberLegendEntry, legend->len - 1);
}

void
ember_legend_add (GArray *legend, const char *label, EmberColor color)
{
  add_entry (legend, label, color);
}

static void
add_ramp (GArray *legend, const char *label, EmberColor first, EmberColor second, EmberColor third)
{
  EmberLegendEntry entry = { g_strdup (label), { first, second, third }, 3 };

  g_array_append_val (legend, entry);
}

static void
add_shades (GArray *legend, const char *label, const EmberColor *shades)
{
  add_ramp (legend, label, shades[0], shades[EMBER_PALETTE_N_SHADES / 2], shades[EMBER_PALETTE_N_SHADES - 1]);
}

static void
add_changes (GArray *legend, const EmberPalette *palette, const EmberComparison *comparison)
{
  gboolean is_per_call = comparison->scaling.mode == EMBER_COMPARE_PER_CALL;
  gboolean tests_noise = ember_scaling_tests_noise (&comparison->scaling);

  add_ramp (legend, is_per_call ? _ ("▲ More in slow calls") : _ ("▲ Grew"),
            ember_palette_get_change_box (palette, 0.3), ember_palette_get_change_box (palette, 0.65),
            palette->grown_box);
  add_ramp (legend, is_per_call ? _ ("▼ More in typical calls") : _ ("▼ Shrank"),
            ember_palette_get_change_box (palette, -0.3), ember_palette_get_change_box (palette, -0.65),
            palette->shrunk_box);
  if (is_per_call)
    add_entry (legend, _ ("The same"), palette->neutral_box);
  else
    add_entry (legend, tests_noise ? _ ("Unchanged or within noise") : _ ("Unchanged"), palette->neutral_box);
}

static void
add_states (GArray *legend, const EmberPalette *palette, guint states, gboolean as_strips)
{
  const guint plain = 1 << EMBER_STATE_RUNNING | 1 << EMBER_STATE_OFF_CPU;

  for (EmberState state = 0; state < EMBER_N_STATES; state++)
    if ((states & 1 << state) != 0)
      {
        const char *label = ember_state_get_label (state);
        EmberLegendEntry *entry;

        if ((plain & 1 << state) != 0)
          label = ember_state_is_on_cpu (state) ? _ ("On CPU") : _ ("Off CPU");

        entry = add_entry (legend, label, as_strips ? palette->states[state] : palette->state_boxes[state]);
        entry->is_hatched = !as_strips && ember_state_is_off_cpu (state);
        entry->is_strip = as_strips;
      }
}

static guint32
get_key (const EmberFrameColors *colors, EmberFrameId id)
{
  const EmberFrame *frame = &colors->profile->frames[id];

  if (colors->coloring == EMBER_COLORING_ORIGIN)
    return ember_origins_get (colors->origins, id);

  return colors->coloring == EMBER_COLORING_MODULE ? frame->module : frame->category;
}

static void
count_frame (Survey *survey, EmberFrameId id, double area)
{
  const EmberFrame *frame = &survey->colors->profile->frames[id];
  guint32 key = get_key (survey->colors, id);
  Share *share = g_hash_table_lookup (survey->shares, GUINT_TO_POINTER (key));

  if (id == EMBER_FRAME_NONE || frame->category == EMBER_CATEGORY_NOT_CODE)
    return;

  if (share == NULL)
    {
      share = g_memdup2 (&(Share){ key, id }, sizeof *share);
      g_hash_table_insert (survey->shares, GUINT_TO_POINTER (key), share);
    }

  share->area += area;
}

static void
count_graph (Survey *survey, EmberCallgraph *graph)
{
  g_autoptr (EmberFlameLayout) layout =
      ember_flame_layout_new (graph, EMBER_ROOT_NODE, EMBER_ORDER_HEAVIEST, SURVEY_WIDTH_PX, 1);

  for (guint32 row = 1; row < SURVEY_MAX_ROWS; row++)
    {
      guint n_boxes;
      const EmberFlameBox *boxes = ember_flame_layout_get_row (layout, row, &n_boxes);

      for (guint i = 0; i < n_boxes; i++)
        if (boxes[i].remainder == EMBER_NONE)
          count_frame (survey, graph->nodes[boxes[i].node].frame, boxes[i].width);
    }
}

static int
compare_shares (gconstpointer a, gconstpointer b)
{
  const Share *left = a;
  const Share *right = b;

  if (left->area != right->area)
    return left->area > right->area ? -1 : 1;

  return left->key < right->key ? -1 : 1;
}

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  return ((const Share *) a)->key < ((const Share *) b)->key ? -1 : 1;
}

static char *
dup_module_label (const EmberProfile *profile, EmberStringId module)
{
  g_autofree char *name = g_path_get_basename (ember_profile_get_string (profile, module));
  GString *label = g_string_new (NULL);

  ember_text_append_line (label, module != 0 ? name : _ ("Unknown module"), MAX_MODULE_BYTES);
  return g_string_free (label, FALSE);
}

static char *
dup_key_label (const EmberFrameColors *colors, guint32 key)
{
  if (colors->coloring == EMBER_COLORING_MODULE)
    return dup_module_label (colors->profile, key);

  return g_strdup (colors->coloring == EMBER_COLORING_ORIGIN ? ember_origin_get_label (key)
                                                             : ember_category_get_label (key));
}

/* Origins keep their order, with the user's own code first. */
static void
add_kinds (GArray *legend, const EmberFrameColors *colors, EmberCallgraph *graph)
{
  g_autoptr (GHashTable) shares = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GList) sorted = NULL;
  Survey survey = { colors, shares };
  guint count = 0;

  if (graph != NULL)
    count_graph (&survey, graph);
  else
    for (EmberFrameId frame = 0; frame < MIN (colors->profile->n_frames, SURVEY_MAX_FRAMES); frame++)
      count_frame (&survey, frame, 1);

  sorted = g_list_sort (g_hash_table_get_values (shares),
                        colors->coloring == EMBER_COLORING_ORIGIN ? compare_keys : compare_shares);
  for (GList *link = sorted; link != NULL && count < MAX_MODULES; link = link->next, count++)
    {
      const Share *share = link->data;
      g_autofree char *label = dup_key_label (colors, share->key);

      add_entry (legend, label, ember_frame_colors_get (colors, share->frame, 0));
    }
}

static void
add_coloring (GArray *legend, const EmberViewOptions *options, const EmberProfile *profile,
              const EmberQuery *query, EmberCallgraph *graph)
{
  static const char *const by_name[] = {
    [EMBER_COLORING_NAME] = N_ ("Colored by name"),
    [EMBER_COLORING_MODULE] = N_ ("By name: the file has no modules"),
    [EMBER_COLORING_CATEGORY] = N_ ("By name: the file has no categories"),
    [EMBER_COLORING_ORIGIN] = N_ ("By name: all code has one origin"),
  };
  const EmberPalette *palette = ember_palette_get (options->theme);

  g_auto (EmberFrameColors) colors = { 0 };

  ember_frame_colors_init (&colors, palette, options->coloring, profile, query);
  if (colors.coloring != EMBER_COLORING_NAME)
    {
      add_kinds (legend, &colors, graph);
      return;
    }

  add_shades (legend, _ (by_name[options->coloring]), palette->name_boxes);
  if (colors.waits != NULL)
    add_shades (legend, _ ("In calls that wait"), palette->wait_boxes);
  else if (graph != NULL && (graph->states & (1 << EMBER_STATE_BLOCKED | 1 << EMBER_STATE_OFF_CPU)) != 0)
    add_shades (legend, _ ("Mostly waiting"), palette->wait_boxes);
}

static GArray *
make_legend (void)
{
  GArray *legend = g_array_new (FALSE, FALSE, sizeof (EmberLegendEntry));

  g_array_set_clear_func (legend, clear_entry);
  return legend;
}

GArray *
ember_legend_new (const EmberViewOptions *options, EmberCallgraph *graph, const EmberComparison *comparison)
{
  const EmberPalette *palette = ember_palette_get (options->theme);
  GArray *legend = make_legend ();

  if (comparison != NULL)
    add_changes (legend, palette, comparison);
  else if (options->view == EMBER_VIEW_HOTCOLD && ember_callgraph_has_states (graph))
    add_states (legend, palette, graph->states, FALSE);
  else
    add_coloring (legend, options, graph->profile, graph->query, graph);

  return legend;
}

GArray *
ember_legend_new_for_chart (const EmberViewOptions *options, const EmberProfile *profile,
                            const EmberQuery *query, guint states)
{
  const guint cold = 1 << EMBER_STATE_WAIT_CPU | 1 << EMBER_STATE_BLOCKED | 1 << EMBER_STATE_OFF_CPU
                     | 1 << EMBER_STATE_UNKNOWN;
  GArray *legend = make_legend ();

  add_states (legend, ember_palette_get (options->theme), states & cold, TRUE);
  add_coloring (legend, options, profile, query, NULL);

  return legend;
}

GArray *
ember_legend_new_for_lanes (const EmberPalette *palette, EmberColoring coloring, const EmberProfile *profile,
                            const EmberQuery *query)
{
  g_auto (EmberFrameColors) colors = { 0 };
  GArray *legend = make_legend ();
  guint states = 0;

  for (guint32 i = 0; i < profile->n_metrics; i++)
    if (profile->metrics[i].flags & EMBER_METRIC_STATES)
      states |= profile->metrics[i].states;

  for (EmberState state = 0; state < EMBER_N_STATES; state++)
    if (states & 1U << state)
      add_entry (legend, ember_state_get_label (state), palette->states[state]);
  if (states != 0)
    return legend;

  ember_frame_colors_init (&colors, palette, coloring, profile, query);
  add_entry (legend, _ ("Active"), palette->states[EMBER_STATE_RUNNING]);
  if (colors.waits != NULL)
    add_entry (legend, _ ("In calls that wait"), palette->wait_boxes[EMBER_PALETTE_N_SHADES / 2]);
  return legend;
}

static double
measure_swatch (const EmberLegendEntry *self)
{
  return self->n_colors > 1 ? self->n_colors * SWATCH_PX * 2 / 3.0 : SWATCH_PX;
}

double
ember_legend_entry_measure (const EmberLegendEntry *self, EmberCanvas *canvas)
{
  return measure_swatch (self) + SWATCH_SPACING_PX
         + ember_canvas_measure (canvas, self->label, EMBER_FONT_NORMAL);
}

void
ember_legend_entry_draw (const EmberLegendEntry *self, EmberCanvas *canvas, EmberRect rect)
{
  double swatch_px = measure_swatch (self);
  double height_px = self->is_strip ? STRIP_SWATCH_PX : SWATCH_PX;
  EmberRect swatch = { rect.x, rect.y + (rect.height - height_px) / 2, swatch_px / self->n_colors,
                       height_px };

  for (guint i = 0; i < self->n_colors; i++, swatch.x += swatch.width)
    {
      ember_canvas_fill (canvas, swatch, self->colors[i], 1);
      if (self->is_hatched)
        ember_canvas_hatch (canvas, swatch);
    }

  rect.x += swatch_px + SWATCH_SPACING_PX;
  rect.width -= swatch_px + SWATCH_SPACING_PX;
  ember_canvas_write (canvas, rect, self->label, EMBER_FONT_NORMAL, canvas->palette->foreground);
}
