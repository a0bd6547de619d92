/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The view that each file was left in, kept as a saved view in the user's state folder. */

#pragma once

#include "ember-document.h"

/* What the window would show of those files if it knew nothing of them is @usual; a view like that is not
 * kept. Failures are silent, since the user asked for nothing. */
void ember_last_view_remember (const EmberRequest *request, const EmberRequest *usual,
                               const EmberDocument *document, const EmberDocument *base);

/* Gives @request the last view of its files, and returns whether there is one. The looks that the window
 * keeps as settings stay. Of a file that was recorded again, times and threads are left out. Blocks. */
gboolean ember_last_view_restore (EmberRequest *request);

/* Where they are kept. */
char *ember_last_view_dup_folder (void);
