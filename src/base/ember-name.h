/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One rule for showing a function's name where there is little room: its own name is kept, and template
 * arguments, parameters and packages are cut first. It knows the spellings of C++, Rust, Java, Go, Python,
 * Ruby, Erlang and JavaScript. What is not such a name stays whole. */

#pragma once

#include <glib.h>

/* For "void shop::csv::Reader<char>::parse(int) const (shop.so)": */
typedef struct
{
  char *own;       /* "parse (shop.so)" */
  char *qualifier; /* "shop::csv::Reader"; may be empty */
  char *owned;     /* "Reader::parse (shop.so)" */
  char *plain;     /* "shop::csv::Reader::parse (shop.so)" */
  char *value;     /* only of a name that a label has split: "regex" for "Source (/usr/include/regex)" */
} EmberName;

void ember_name_init (EmberName *self, const char *whole);
/* The same for the value of a label, if it is a path or a name in C++. FALSE, and no change, for any other.
 */
gboolean ember_name_init_for_value (EmberName *self, const char *value);
void ember_name_clear (EmberName *self);

/* Whether it has Rust's hashes or a symbol's version, which a label leaves out even where there is room. */
gboolean ember_name_is_decorated (const char *whole);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberName, ember_name_clear)
