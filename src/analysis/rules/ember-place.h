/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the frames of a stack, read from its root, say about a thread that is off the CPU there. */

#pragma once

#include "ember-rules.h"

#define EMBER_PLACE_IN_TASK G_MAXUINT8

typedef struct
{
  /* How many of the program's functions lie above the thread's loop. In a library's task, and in a wait for a
   * lock, a disk or a reply, it is EMBER_PLACE_IN_TASK. */
  guint8 work_depth;

  guint8 in_loop : 1;   /* a loop or the thread's start was seen, so the stack is not cut short */
  guint8 at_start : 1;  /* the program's next function is the thread's outermost */
  guint8 is_idle : 1;   /* in a library call that waits for work */
  guint8 is_marked : 1; /* under a function that the user, or its own name, says is idle */
  guint8 waits : 1;     /* in a library call that may wait for work */
  guint8 sleeps : 1;
  guint8 top_waits : 1; /* the last frame that has a name is known to wait */
} EmberPlace;

/* The place one frame above @caller. The root's is all zero. */
EmberPlace ember_place_enter (EmberPlace caller, EmberTraits frame, gboolean is_named_idle);

/* By stack. @idle_patterns may be NULL. Free it with g_free(). */
EmberPlace *ember_places_new (const EmberProfile *profile, GStrv idle_patterns);
