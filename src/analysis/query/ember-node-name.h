/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A node name is the string that a node or a row goes by: a function's unique name, a file or a module. */

#pragma once

#include "ember-query.h"

#define EMBER_UNKNOWN_NAME "[unknown]"

static inline const char *
ember_node_name_get_text (const EmberProfile *profile, EmberStringId name_id)
{
  return name_id != 0 ? ember_profile_get_string (profile, name_id) : EMBER_UNKNOWN_NAME;
}

/* As reports for programs give it: without what tells it from its namesakes. */
static inline const char *
ember_node_name_get_bare_text (const EmberProfile *profile, EmberStringId name_id)
{
  return ember_node_name_get_text (profile, ember_profile_get_bare_name (profile, name_id));
}

/* Whether a user who writes @wanted means @name_id. A bare name means all its namesakes. */
static inline gboolean
ember_node_name_is_meant (const EmberProfile *profile, EmberStringId name_id, EmberStringId wanted)
{
  return name_id == wanted || ember_profile_get_bare_name (profile, name_id) == wanted;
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
  EmberStringId name_id = by == EMBER_BY_NAME ? frame->name : profile->functions[id];

  if (by == EMBER_BY_FILE)
    name_id = frame->file;
  else if (by == EMBER_BY_MODULE)
    name_id = frame->module;

  /* Some files write "[unknown]" themselves, and that is one row with what is missing. */
  return G_LIKELY (name_id != 0) ? name_id : ember_node_name_find (profile, EMBER_UNKNOWN_NAME);
}
