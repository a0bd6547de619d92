/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-frame-colors.h"

#include "ember-waiting.h"

/* What some function of a profile has. */
typedef struct
{
  gboolean has_module;
  gboolean has_category;
} Survey;

static gpointer
survey_frames (const EmberProfile *profile, gconstpointer data)
{
  Survey *survey = g_atomic_rc_box_new0 (Survey);

  for (const EmberFrame *frame = profile->frames + 1; frame < profile->frames + profile->n_frames; frame++)
    if (frame->category != EMBER_CATEGORY_NOT_CODE)
      {
        survey->has_module |= frame->module != 0;
        survey->has_category |= frame->category != EMBER_CATEGORY_CODE;
      }

  return survey;
}

static gboolean
is_possible (const EmberFrameColors *self)
{
  const Survey *survey;

  if (self->coloring == EMBER_COLORING_NAME)
    return TRUE;
  if (self->coloring == EMBER_COLORING_ORIGIN)
    return ember_origins_are_told_apart (self->origins);

  survey = ember_profile_get_derived (self->profile, "colorings", survey_frames, NULL);
  return self->coloring == EMBER_COLORING_MODULE ? survey->has_module : survey->has_category;
}

void
ember_frame_colors_init (EmberFrameColors *self, const EmberPalette *palette, EmberColoring coloring,
                         const EmberProfile *profile, const EmberQuery *query)
{
  g_autoptr (EmberQuery) plain = query == NULL ? ember_query_new () : NULL;
  guint32 metric = ember_query_find_metric (query != NULL ? query : plain, profile);

  *self = (EmberFrameColors){ palette, profile, coloring };
  if (coloring == EMBER_COLORING_ORIGIN)
    self->origins = ember_origins_dup (profile, query != NULL ? query : plain);

  if (!is_possible (self))
    {
      ember_frame_colors_clear (self);
      self->coloring = EMBER_COLORING_NAME;
    }

  if (self->coloring == EMBER_COLORING_NAME && metric != EMBER_NONE)
    self->waits = ember_waiting_find_traits (profile, &profile->metrics[metric]);
}

void
ember_frame_colors_clear (EmberFrameColors *self)
{
  g_clear_pointer (&self->origins, ember_origins_unref);
}

/* FNV-1a, over so much of the text that a huge name costs no more than a long one. */
static guint
pick_shade (const EmberProfile *profile, EmberStringId id)
{
  const char *text = ember_profile_get_string (profile, id);
  guint32 hash = 2166136261U;

  for (guint i = 0; i < 256 && text[i] != '\0'; i++)
    hash = (hash ^ (guchar) text[i]) * 16777619U;

  return hash % EMBER_PALETTE_N_SHADES;
}

EmberColor
ember_frame_colors_get (const EmberFrameColors *self, EmberFrameId frame, EmberStringId label)
{
  const EmberPalette *palette = self->palette;
  const EmberFrame *place = &self->profile->frames[frame];

  if (frame == EMBER_FRAME_NONE || place->category == EMBER_CATEGORY_NOT_CODE)
    return palette->neutral_box;

  if (place->is_borrowed && place->category == EMBER_CATEGORY_WAKER)
    return palette->category_boxes[EMBER_CATEGORY_WAKER];
  switch (self->coloring)
    {
    case EMBER_COLORING_ORIGIN:
      return palette->origin_boxes[ember_origins_get (self->origins, frame)];
    case EMBER_COLORING_CATEGORY:
      return palette->category_boxes[place->category];
    case EMBER_COLORING_MODULE:
      return place->module != 0 ? palette->module_boxes[pick_shade (self->profile, place->module)]
                                : palette->no_module_box;
    default:
      return palette->name_boxes[pick_shade (self->profile, label)];
    }
}

EmberColor
ember_frame_colors_get_waiting (const EmberFrameColors *self, EmberFrameId frame, EmberStringId label)
{
  if (self->coloring != EMBER_COLORING_NAME
      || self->profile->frames[frame].category == EMBER_CATEGORY_NOT_CODE)
    return ember_frame_colors_get (self, frame, label);
  return self->palette->wait_boxes[pick_shade (self->profile, label)];
}

EmberColor
ember_marker_get_color (const EmberPalette *palette, const EmberProfile *profile, EmberStringId name)
{
  return palette->module_boxes[pick_shade (profile, name)];
}
