/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads an object as the flat keys and values that labels have. The keys of nested objects are joined by ".",
 * a number stays as it is written, and an array is its compact JSON. */

#pragma once

#include "ember-json.h"

typedef struct
{
  EmberSlice key;
  EmberSlice value;
  EmberJsonType type;
} EmberJsonMember;

/* It only keeps memory from one object to the next. */
typedef struct _EmberJsonMembers EmberJsonMembers;

EmberJsonMembers *ember_json_members_new (void);
void ember_json_members_free (EmberJsonMembers *self);

/* FALSE if the next value of @json is no object; it is then skipped. */
gboolean ember_json_members_enter (EmberJsonMembers *self, EmberJson *json);

/* FALSE after the last. The member is valid until the next call. */
gboolean ember_json_members_next (EmberJsonMembers *self, EmberJsonMember *member);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberJsonMembers, ember_json_members_free)
