/* SPDX-License-Identifier: GPL-3.0-or-later */

/* JSON in a C string, with ' written for ". */

#pragma once

#include "ember-test.h"

static inline EmberProfile *
ember_test_try_load_json (const char *text, GError **error)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');

  return ember_test_try_load_data (json, -1, error);
}

static inline EmberProfile *
ember_test_load_json (const char *text)
{
  g_autoptr (GError) error = NULL;
  EmberProfile *profile = ember_test_try_load_json (text, &error);

  g_assert_no_error (error);
  return profile;
}

static inline void
ember_assert_json_refused (const char *text, EmberError code, const char *cause)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (ember_test_try_load_json (text, &error));
  g_assert_error (error, EMBER_ERROR, (int) code);
  if (strstr (error->message, cause) == NULL)
    g_assert_cmpstr (error->message, ==, cause);
}

#define ember_assert_fact(profile, id, expected)                                                             \
  g_assert_cmpstr (ember_test_get_fact (profile, id), ==, expected)

/* The first frame of that name. */
static inline const EmberFrame *
ember_test_find_frame (const EmberProfile *profile, const char *name)
{
  for (EmberFrameId frame = 0; frame < profile->n_frames; frame++)
    if (g_str_equal (ember_profile_get_frame_name (profile, frame), name))
      return &profile->frames[frame];

  g_assert_not_reached ();
}
