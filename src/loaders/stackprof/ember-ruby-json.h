/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads JSON into the Ruby data that StackProf makes of it: keys become integers or symbols, except in hashes
 * that lie within an array. */

#pragma once

#include "ember-json.h"
#include "ember-ruby.h"

/* Reads one value into the empty @document, and stops behind it. After a failure it holds all that came
 * before. */
gboolean ember_ruby_json_read (EmberJson *json, EmberRubyDocument *document, GError **error);
