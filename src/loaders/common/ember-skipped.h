/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How all formats say that a part of the data was left out, or is of little use. */

#pragma once

#include "ember-builder.h"

/* Adds the fact "@what: 480 of 1000 (48%)" to the summary, unless @n_skipped is 0. From 5% on it is also a
 * warning, followed by @cure.
 *
 * @id is the fact's, in snake_case. @what is a translated label that names the things counted, such as
 * "Samples with broken stacks". @cure is one or more translated sentences, or NULL. Not thread-safe. */
void ember_skipped_report (EmberBuilder *builder, const char *id, const char *what, guint64 n_skipped,
                           guint64 n_all, const char *cure);

/* The same, but it warns however small the share is. For broken data, of which one piece may matter. */
void ember_skipped_warn (EmberBuilder *builder, const char *id, const char *what, guint64 n_skipped,
                         guint64 n_all, const char *cure);

/* ember_skipped_warn() for data that is lost or malformed, so that weight is missing. More than a trifle of
 * that marks the profile as damaged. */
void ember_skipped_lose (EmberBuilder *builder, const char *id, const char *what, guint64 n_skipped,
                         guint64 n_all, const char *cure);
gboolean ember_skipped_is_trifle (guint64 n_skipped, guint64 n_all);

/* Adds only the fact. For the parts of a count that is reported as a whole. */
void ember_skipped_note (EmberBuilder *builder, const char *id, const char *what, guint64 n_skipped,
                         guint64 n_all);

/* "480 of 1000 (48%)", for a sentence of the caller's own. */
char *ember_skipped_dup_amount (guint64 n_skipped, guint64 n_all);
