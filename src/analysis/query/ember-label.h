/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A label is the string that a node or a row goes by: a function's name, a file or a module. */

#pragma once

#include "ember-query.h"

#define EMBER_UNKNOWN_NAME "[unknown]"

static inline const char *
ember_label_get_name (const EmberProfile *profile, EmberStringId label)
{
  return label != 0 ? ember_profile_get_string (profile, label) : EMBER_UNKNOWN_NAME;
}

/* EMBER_NONE if nothing in the profile can have that name. */
static inline EmberStringId
ember_label_find (const EmberProfile *profile, const char *name)
{
  EmberStringId label = ember_profile_find_string (profile, name);

  return label == EMBER_NONE && g_str_equal (name, EMBER_UNKNOWN_NAME) ? 0 : label;
}

static inline EmberStringId
ember_label_of_frame (const EmberProfile *profile, EmberFrameId id, EmberBy by)
{
  const EmberFrame *frame = &profile->frames[id];
  EmberStringId label = frame->name;

  if (by == EMBER_BY_FILE)
    label = frame->file;
  else if (by == EMBER_BY_MODULE)
    label = frame->module;

  /* Some files write "[unknown]" themselves, and that is one row with what is missing. */
  return G_LIKELY (label != 0) ? label : ember_label_find (profile, EMBER_UNKNOWN_NAME);
}
