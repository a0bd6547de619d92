/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What graphs, charts and legends are drawn on: cairo for the screen, PNG and PDF, or the text of an SVG. All
 * drawing goes through these few operations, so the window and its pictures cannot disagree. */

#pragma once

#include "ember-palette.h"

/* Between a box's edge and its label. */
#define EMBER_LABEL_PADDING_PX 4

typedef struct
{
  double x;
  double y;
  double width;
  double height;
} EmberRect;

typedef enum
{
  EMBER_FONT_NORMAL,
  EMBER_FONT_BOLD,
  EMBER_FONT_TITLE,
  EMBER_FONT_NOTE, /* like the normal one, but it keeps to the right of a room that was measured for it */
  EMBER_N_FONTS
} EmberFont;

typedef enum
{
  EMBER_EMPHASIS_NONE,
  EMBER_EMPHASIS_MATCH,
  EMBER_EMPHASIS_MISS,     /* there is a search, which does not match it */
  EMBER_EMPHASIS_ANCESTOR, /* of the zoomed frame, so wider than it is drawn */
} EmberEmphasis;

/* Shapes that move together when a picture is zoomed in a browser. Without a width they keep their size. */
typedef struct
{
  double x;
  double width;
  const char *tooltip; /* only a box has one; its first line is the name */
  const char *mark;    /* stands before the name, or is NULL */
  EmberEmphasis emphasis;
  gboolean is_many;     /* it stands for frames that are too narrow to draw */
  gboolean is_nameless; /* what it is called is no name from the profile, so no search matches it */
  const char *function; /* its name, if that is a function's and so has shorter forms; else NULL */
} EmberGroup;

typedef struct _EmberCanvas EmberCanvas;

typedef struct
{
  void (*fill) (EmberCanvas *self, EmberRect rect, EmberColor color, double alpha);
  void (*hatch) (EmberCanvas *self, EmberRect rect);
  void (*write) (EmberCanvas *self, EmberRect rect, const char *text, EmberFont font, EmberColor color);
  double (*measure) (EmberCanvas *self, const char *text, EmberFont font);

  /* Only an interactive canvas has these. It shows a group's emphasis by itself. */
  void (*begin_group) (EmberCanvas *self, const EmberGroup *group);
  void (*end_group) (EmberCanvas *self);
} EmberCanvasFuncs;

struct _EmberCanvas
{
  const EmberCanvasFuncs *funcs;
  const EmberPalette *palette;
  double row_px; /* from one row of boxes to the next */
};

static inline void
ember_canvas_fill (EmberCanvas *self, EmberRect rect, EmberColor color, double alpha)
{
  self->funcs->fill (self, rect, color, alpha);
}

/* Stripes, which mark time off the CPU for those who cannot tell warm from cool. */
static inline void
ember_canvas_hatch (EmberCanvas *self, EmberRect rect)
{
  self->funcs->hatch (self, rect);
}

/* One line of any bytes, from the left of @rect and in the middle of its height; ellipsized to fit. */
static inline void
ember_canvas_write (EmberCanvas *self, EmberRect rect, const char *text, EmberFont font, EmberColor color)
{
  self->funcs->write (self, rect, text, font, color);
}

static inline double
ember_canvas_measure (EmberCanvas *self, const char *text, EmberFont font)
{
  return self->funcs->measure (self, text, font);
}

/* Whether it has groups, and so wants tooltips. */
static inline gboolean
ember_canvas_is_interactive (const EmberCanvas *self)
{
  return self->funcs->begin_group != NULL;
}

static inline void
ember_canvas_begin_group (EmberCanvas *self, const EmberGroup *group)
{
  if (ember_canvas_is_interactive (self))
    self->funcs->begin_group (self, group);
}

static inline void
ember_canvas_end_group (EmberCanvas *self)
{
  if (ember_canvas_is_interactive (self))
    self->funcs->end_group (self);
}
