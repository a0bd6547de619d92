/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The view that each file was left in, kept as a saved view in the user's state folder. */

#pragma once

#include "ember-document.h"

/* Keeps @request unless it equals @usual, the view in which the window opens those files for the first time.
 * Failures are silent, since the user did not ask to save. */
void ember_last_view_remember (const EmberRequest *request, const EmberRequest *usual,
                               const EmberDocument *document, const EmberDocument *base);

/* Gives @request the last view of its files, and returns whether there is one. The looks that the window
 * keeps as settings stay. Of a file that was recorded again, times and threads are left out. Blocks. */
gboolean ember_last_view_restore (EmberRequest *request);

/* Where they are kept. */
char *ember_last_view_dup_folder (void);
