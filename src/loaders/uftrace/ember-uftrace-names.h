/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

/* The name of @symbol as uftrace's own demangler writes it, which is what its patterns are matched with. */
char *ember_uftrace_dup_simple_name (const char *symbol);
