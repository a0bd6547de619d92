/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What those who run emberline-recorder need to know. */

#pragma once

#include <glib.h>

/* The most that an ordinary user gets from perf. The program's command follows. */
#define EMBER_PERF_COMMAND "perf record --call-graph dwarf --user-callchains -e cpu-clock --switch-events --"

char *ember_recorder_dup_path (void);

/* Whether this is the Flatpak, which can neither see the user's programs nor record any. */
gboolean ember_recorder_is_sandboxed (void);

/* Translated sentences that lead up to EMBER_PERF_COMMAND. */
const char *ember_recorder_get_sandbox_advice (void);

/* Starts the window on @path, apart from the terminal, and does not wait for it. */
gboolean ember_recorder_open_window (const char *path, GError **error);
