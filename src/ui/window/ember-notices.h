/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A bar that shows the most pressing of the window's notices; dismissing one brings up the next. */

#pragma once

#include <adwaita.h>

#define EMBER_TYPE_NOTICES (ember_notices_get_type ())
G_DECLARE_FINAL_TYPE (EmberNotices, ember_notices, EMBER, NOTICES, AdwBin)

/* The most pressing first. Each kind has its own buttons. */
typedef enum
{
  EMBER_NOTICE_ERROR,
  EMBER_NOTICE_FILE_CHANGED,
  EMBER_NOTICE_OUTDATED_VIEW,
  EMBER_NOTICE_NOTE,
  EMBER_NOTICE_SYMBOLS,
  EMBER_NOTICE_WARNINGS,
  EMBER_N_NOTICES
} EmberNotice;

/* @text is plain; NULL withdraws the notice. */
void ember_notices_set (EmberNotices *self, EmberNotice notice, const char *text);

/* A slim bar has one line of text. */
void ember_notices_set_slim (EmberNotices *self, gboolean is_slim);
