/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

/* Shows the page of that name, and moves the focus to it from the page before. */
void ember_stack_show (GtkStack *stack, const char *name);
