/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The names of two profiles in one, for a graph that has paths of both. */

#pragma once

#include "ember-profile.h"

/* A profile without tracks that has the frames of @first under their ids, and then those of @second. Its
 * metrics and inputs are those of @first. @functions gives for each string of @first the unique name of the
 * same function in @second, or EMBER_NONE; such a function goes by the name that it has in @first. */
EmberProfile *ember_profile_join_names (const EmberProfile *first, const EmberProfile *second,
                                        const EmberStringId *functions);
