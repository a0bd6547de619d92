/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A node name is the string that a node or a row goes by: a function's name, a file or a module. */

#pragma once

#include "ember-query.h"

#define EMBER_UNKNOWN_NAME "[unknown]"

static inline const char *
ember_node_name_get_text (const EmberProfile *profile, EmberStringId name_id)
{
  return name_id != 0 ? ember_profile_get_string (profile, name_id) : EMBER_UNKNOWN_NAME;
}

/* EMBER_NONE if nothing in the profile can have that name. */
static inline EmberStringId
ember_node_name_find (const EmberProfile *profile, const char *name)
{
  EmberStringId name_id = ember_profile_find_string (profile, name);

  return name_id == EMBER_NONE && g_str_equal (name, EMBER_UNKNOWN_NAME) ? 0 : name_id;
}

static inline EmberStringId
ember_node_name_of_frame (const EmberProfile *profile, EmberFrameId id, EmberBy by)
{
  const EmberFrame *frame = &profile->frames[id];
  EmberStringId name_id = frame->name;

  if (by == EMBER_BY_FILE)
    name_id = frame->file;
  else if (by == EMBER_BY_MODULE)
    name_id = frame->module;

  /* Some files write "[unknown]" themselves, and that is one row with what is missing. */
  return G_LIKELY (name_id != 0) ? name_id : ember_node_name_find (profile, EMBER_UNKNOWN_NAME);
}
