/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-profile.h"
#include "ember-track-builder.h"

#define EMBER_N_FEATURES 12

/* A profile with the memory that its public fields point into. The builder fills it. */
typedef struct
{
  EmberProfile public;

  EmberStrings *strings;
  GStringChunk *text;      /* all that is not the name of a frame */
  GPtrArray *label_chunks; /* GStringChunk */
  GArray *frames;
  GArray *metrics;
  GArray *threads;
  GArray *tracks;
  GArray *buffers; /* EmberBuffer: stacks, and the rows, epochs, columns and sources of tracks */
  const char *advice[EMBER_N_FEATURES];

  /* What has been derived from it, the last used first. */
  GMutex lock;
  GQueue lasting;
  GQueue recent;
} EmberProfileStore;

EmberProfileStore *ember_profile_store_new (void);

/* Its public fields are those of @original, until the caller replaces them. */
EmberProfileStore *ember_profile_store_new_over (EmberProfile *original);
void ember_profile_store_clear_derived (EmberProfileStore *self);

/* Takes over the first @size bytes of @buffer, and returns where they now are. */
gpointer ember_profile_store_adopt (EmberProfileStore *self, EmberBuffer *buffer, gsize size);

/* Zeroes that live as long as the profile. */
gpointer ember_profile_store_allocate (EmberProfileStore *self, gsize size);

/* Takes over the rows, epochs and labels of @rows, for @track, which is its view. */
void ember_profile_store_adopt_rows (EmberProfileStore *self, EmberTrackBuilder *rows, EmberTrack *track);

/* A valid UTF-8 copy that lives as long as the profile. NULL becomes empty. */
const char *ember_profile_store_keep (EmberProfileStore *self, const char *text);

/* Adds @name as a new string, with as many apostrophes as that takes, so that it cannot be mistaken for a
 * function that is really called so. */
EmberStringId ember_profile_store_add_unique_name (EmberProfileStore *self, const char *name,
                                                   EmberNamesake namesake);
