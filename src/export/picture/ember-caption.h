/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The words above a picture: what it shows, so that it can stand alone in a report. All are translated. */

#pragma once

#include "ember-picture.h"

typedef struct
{
  char *title;
  char *headline;     /* of a comparison, such as "2.37 s → 258 ms, −89%"; else NULL */
  const char *kind;   /* such as "Flame graph" */
  GPtrArray *phrases; /* all that affects the numbers; an empty one begins a new line */
} EmberCaption;

void ember_caption_init (EmberCaption *self, const EmberPicture *picture);
void ember_caption_clear (EmberCaption *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberCaption, ember_caption_clear)
