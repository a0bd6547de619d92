/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What those who run emberline-recorder need to know. */

#pragma once

#include <glib.h>

char *ember_recorder_dup_path (void);

/* The Flatpak can neither record a program nor see its files. These are translated sentences that say so, and
 * the shell command that they lead up to, for @command. */
const char *ember_recorder_get_sandbox_advice (void);
char *ember_recorder_dup_perf_command (const char *command);

/* Starts the window on @path, apart from the terminal, and does not wait for it. */
gboolean ember_recorder_open_window (const char *path, GError **error);
