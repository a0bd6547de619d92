/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A profile states its sampling interval, but not every writer states the true one. */

#pragma once

#include "ember-gecko-document.h"

/* The time that one sample of @process stands for: @stated_ns, unless the samples' times show another. If
 * the writer is known to make it up, it @is_untrusted, and the result is 0 where the times show nothing. */
gint64 ember_gecko_check_interval (const EmberGeckoProcess *process, gint64 stated_ns, gboolean is_untrusted);
