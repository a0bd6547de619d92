/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The values of fields as text. */

#pragma once

#include <babeltrace2/babeltrace.h>
#include <glib.h>

/* Whether fields of that class are a run of bytes, as a build id is. */
gboolean ember_field_class_is_bytes (const bt_field_class *field_class);

/* Appends the first of those in hexadecimal. */
void ember_field_append_hex (const bt_field *bytes, GString *text);

/* Appends the name and the value of each member of @structure, each followed by a NUL. */
void ember_field_append_members (const bt_field *structure, GString *text);
