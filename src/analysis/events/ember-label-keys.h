/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which keys the labels of a profile have. */

#pragma once

#include "ember-profile.h"

/* So many values of a key are told apart in counting them. */
#define EMBER_LABEL_KEY_MAX_VALUES 1000

typedef struct
{
  const char *name;
  guint64 n_rows; /* calls and samples that have it */
  guint n_values;
} EmberLabelKey;

typedef struct
{
  guint n_keys;
  EmberLabelKey keys[]; /* those that sort calls and samples into a few groups first */
} EmberLabelKeys;

/* The first call reads all labels. It lives as long as the profile. */
const EmberLabelKeys *ember_label_keys_get (const EmberProfile *profile);

/* NULL if there is none. */
const EmberLabelKey *ember_label_keys_find (const EmberLabelKeys *self, const char *name);
