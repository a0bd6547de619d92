/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How an answer is drawn. None of this changes a number. All zeros are the defaults. */

#pragma once

#include <glib.h>

typedef enum
{
  EMBER_VIEW_FLAME,
  EMBER_VIEW_HOTCOLD, /* each box is split by state; a plain flame graph where states are unknown */
  EMBER_VIEW_CHART,
} EmberViewKind;

typedef enum
{
  EMBER_ORDER_HEAVIEST,
  EMBER_ORDER_ALPHABETICAL,
} EmberOrder;

typedef enum
{
  EMBER_COLORING_NAME,
  EMBER_COLORING_MODULE,
  EMBER_COLORING_CATEGORY,
  EMBER_COLORING_ORIGIN,
} EmberColoring;

typedef enum
{
  EMBER_THEME_LIGHT,
  EMBER_THEME_DARK,
  EMBER_THEME_HIGH_CONTRAST,
  EMBER_THEME_HIGH_CONTRAST_DARK,
  EMBER_N_THEMES
} EmberTheme;

typedef struct
{
  EmberViewKind view;
  gboolean icicle; /* the root is at the top; a chart is always so */
  EmberOrder order;
  EmberColoring coloring;
  EmberTheme theme;
} EmberViewOptions;

/* Besides a number of rows, a picture's depth can be one of these. */
#define EMBER_DEPTH_AUTOMATIC 0 /* thin towers are trimmed */
#define EMBER_DEPTH_ALL G_MAXUINT

/* Words for programs, indexed by the enums and ended by NULL. */
extern const char *const ember_view_ids[];     /* flame, hotcold, chart */
extern const char *const ember_order_ids[];    /* heaviest, alphabetical */
extern const char *const ember_coloring_ids[]; /* name, module, category, origin */
extern const char *const ember_theme_ids[];    /* light, dark, high-contrast, high-contrast-dark */

static inline EmberTheme
ember_theme_pick (gboolean dark, gboolean high_contrast)
{
  if (high_contrast)
    return dark ? EMBER_THEME_HIGH_CONTRAST_DARK : EMBER_THEME_HIGH_CONTRAST;

  return dark ? EMBER_THEME_DARK : EMBER_THEME_LIGHT;
}

static inline gboolean
ember_view_options_equal (const EmberViewOptions *a, const EmberViewOptions *b)
{
  return a->view == b->view && !a->icicle == !b->icicle && a->order == b->order && a->coloring == b->coloring
         && a->theme == b->theme;
}
