/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Lays out the text of a picture from left to right and from top to bottom, and keeps them for drawing. */

#pragma once

#include "ember-legend.h"

typedef struct _EmberTextFlow EmberTextFlow;

/* It begins at the top left of @area, whose height does not count. @canvas must outlive it. */
EmberTextFlow *ember_text_flow_new (EmberCanvas *canvas, EmberRect area);
void ember_text_flow_free (EmberTextFlow *self);

/* A phrase stays whole: it goes to the next line if it does not fit. An empty one ends the line. */
void ember_text_flow_add_phrase (EmberTextFlow *self, const char *text, EmberFont font, EmberColor color);

/* The same for an entry of a legend, which it borrows. */
void ember_text_flow_add_legend_entry (EmberTextFlow *self, const EmberLegendEntry *entry);

/* Lines of their own, wrapped between words where possible. The text's line breaks are kept. */
void ember_text_flow_add_paragraph (EmberTextFlow *self, const char *text, EmberColor color);

/* Ends the line and leaves a space of the full width, which it returns. */
EmberRect ember_text_flow_reserve (EmberTextFlow *self, double height_px);

void ember_text_flow_draw (const EmberTextFlow *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberTextFlow, ember_text_flow_free)
