/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-palette.h"

#include <math.h>

/* A faded box is first greyed, and then mixed with the background. */
#define GREYED_SHARE 0.45
#define FADED_SHARE 0.62

/* The fixed colours of a theme, and the lightness and chroma around which its boxes lie. */
typedef struct
{
  EmberPalette fixed;
  double lightness;
  double chroma;
  double emphasis; /* the change in lightness that makes a box stand out */
} Recipe;

/* A colour, relative to a recipe. */
typedef struct
{
  double emphasis;
  double chroma;
  double hue_degrees;
} Tint;

/* Boxes are light in the dark themes too, since a dark orange or yellow is brown. */
static const Recipe recipes[EMBER_N_THEMES] = {
  [EMBER_THEME_LIGHT] = { { 0xffffff, 0x2e2e32, 0x68686d, 0xe0e0e3, 0x1c71d8, 0x8a5fa8, .label = 0x1d1a17,
                            .faded_label = 0x1d1a17 },
                          0.83,
                          0.115,
                          -0.09 },
  [EMBER_THEME_DARK] = { { 0x1e1e1e, 0xf2f2f2, 0xa8a8ac, 0x3a3a3d, 0x99c1f1, 0xcba3e3, .label = 0x15120f,
                           .faded_label = 0xf2f2f2 },
                         0.745,
                         0.112,
                         -0.07 },
  [EMBER_THEME_HIGH_CONTRAST] = { { 0xffffff, 0x000000, 0x3d3d3d, 0x9a9a9a, 0x0b4ea2, 0x8f14a3,
                                    .label = 0x000000, .faded_label = 0x000000 },
                                  0.83,
                                  0.125,
                                  -0.09 },
  [EMBER_THEME_HIGH_CONTRAST_DARK] = { { 0x121212, 0xffffff, 0xd0d0d0, 0x707070, 0xb9d7fb, 0xf0aaf8,
                                         .label = 0x000000, .faded_label = 0xffffff },
                                       0.79,
                                       0.12,
                                       -0.07 },
};

/* States differ in lightness too, for eyes that miss a difference in hue. */
static const Tint state_tints[EMBER_N_STATES] = {
  [EMBER_STATE_RUNNING] = { 0.45, 1.2, 48 },  [EMBER_STATE_SYSCALL] = { -0.5, 1.1, 92 },
  [EMBER_STATE_INTERRUPTED] = { 1, 1.3, 18 }, [EMBER_STATE_WAIT_CPU] = { -0.35, 0.66, 208 },
  [EMBER_STATE_BLOCKED] = { 0.6, 0.92, 258 }, [EMBER_STATE_OFF_CPU] = { 0, 0.7, 240 },
  [EMBER_STATE_UNKNOWN] = { 0, 0.04, 70 },
};

static const Tint category_tints[EMBER_N_CATEGORIES] = {
  [EMBER_CATEGORY_CODE] = { -0.2, 1, 78 },        [EMBER_CATEGORY_KERNEL] = { 1, 1.2, 28 },
  [EMBER_CATEGORY_JIT] = { 0.2, 1.05, 145 },      [EMBER_CATEGORY_INLINED] = { -0.5, 0.65, 195 },
  [EMBER_CATEGORY_GC] = { 0.6, 0.85, 295 },       [EMBER_CATEGORY_WAKER] = { 0.3, 0.8, 245 },
  [EMBER_CATEGORY_NOT_CODE] = { -0.6, 0.04, 70 },
};

/* Only the user's own code is saturated. None is cool, which means waiting. */
static const Tint origin_tints[EMBER_N_ORIGINS] = {
  [EMBER_ORIGIN_OWN] = { 0.55, 1.35, 52 },
  [EMBER_ORIGIN_LIBRARY] = { -0.35, 0.62, 128 },
  [EMBER_ORIGIN_RUNTIME] = { -0.8, 0.4, 88 },
  [EMBER_ORIGIN_KERNEL] = { -0.15, 0.42, 0 },
};

static EmberColor
make_box (const Recipe *recipe, Tint tint)
{
  return ember_color_from_lch (recipe->lightness + tint.emphasis * recipe->emphasis,
                               recipe->chroma * tint.chroma, tint.hue_degrees);
}

static void
add_shades (EmberPalette *self, const Recipe *recipe)
{
  for (guint i = 0; i < EMBER_PALETTE_N_SHADES; i++)
    {
      double turn = (double) i / EMBER_PALETTE_N_SHADES;
      double jitter = (double) (i % 4) / 3 - 0.5;

      /* Yellow is clean only when it is light, so the lightness rises with the hue. */
      self->name_boxes[i] =
          make_box (recipe, (Tint){ 0.55 - 1.3 * turn + jitter * 0.35, 1.05, 32 + 56 * turn });
      self->wait_boxes[i] = make_box (recipe, (Tint){ jitter * 0.9 - 0.1, 0.62, 226 + 36 * turn });
      self->module_boxes[i] = make_box (recipe, (Tint){ jitter, 0.85, fmod (350 + 310 * turn, 360) });
    }
}

static EmberPalette
make_palette (const Recipe *recipe)
{
  EmberPalette self = recipe->fixed;

  for (guint i = 0; i < EMBER_N_STATES; i++)
    {
      Tint tint = state_tints[i];

      self.state_boxes[i] = make_box (recipe, tint);
      self.states[i] =
          ember_color_from_lch (0.73 - 0.1 * tint.emphasis, 0.14 * tint.chroma, tint.hue_degrees);
    }

  for (guint i = 0; i < EMBER_N_CATEGORIES; i++)
    self.category_boxes[i] = make_box (recipe, category_tints[i]);

  for (guint i = 0; i < EMBER_N_ORIGINS; i++)
    self.origin_boxes[i] = make_box (recipe, origin_tints[i]);

  self.no_module_box = self.origin_boxes[EMBER_ORIGIN_RUNTIME];
  self.neutral_box = self.category_boxes[EMBER_CATEGORY_NOT_CODE];
  self.counter = ember_color_from_lch (0.62, 0.11, 165);
  self.match_box = make_box (recipe, (Tint){ 0.6, 1.05, 316 });
  self.grown_box = make_box (recipe, (Tint){ 1, 1.4, 45 });
  self.shrunk_box = make_box (recipe, (Tint){ 1, 1.15, 250 });
  add_shades (&self, recipe);

  return self;
}

const EmberPalette *
ember_palette_get (EmberTheme theme)
{
  static EmberPalette palettes[EMBER_N_THEMES];
  static gsize is_made[EMBER_N_THEMES];

  if (g_once_init_enter (&is_made[theme]))
    {
      palettes[theme] = make_palette (&recipes[theme]);
      g_once_init_leave (&is_made[theme], TRUE);
    }

  return &palettes[theme];
}

EmberColor
ember_palette_get_change_box (const EmberPalette *self, double change)
{
  return ember_color_mix (self->neutral_box, change > 0 ? self->grown_box : self->shrunk_box,
                          MIN (fabs (change), 1));
}

EmberColor
ember_palette_fade (const EmberPalette *self, EmberColor box)
{
  return ember_color_mix (ember_color_mix (box, self->neutral_box, GREYED_SHARE), self->background,
                          FADED_SHARE);
}
