/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A short text that tells whether a file or a folder is still the same recording. It does not depend on where
 * the file lies or when it was copied, and costs about a megabyte of reading however large the file is. Saved
 * views hold these, so the method must stay as it is. */

#pragma once

#include <glib.h>

/* One for each location; empty for what is no local file or folder. Blocks. */
GStrv ember_fingerprint_dup_all (const char *const *locations);
