/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the tests of the loaders share. */

#pragma once

#include "ember-test.h"

/* Appends an integer of @size bytes. */
static inline void
ember_test_put_le (GString *file, guint64 value, gsize size)
{
  for (gsize i = 0; i < size; i++)
    g_string_append_c (file, (char) (value >> 8 * i));
}

static inline void
ember_test_put_be (GString *file, guint64 value, gsize size)
{
  for (gsize i = size; i-- > 0;)
    g_string_append_c (file, (char) (value >> 8 * i));
}

/* The bytes of a file under tests/. */
static inline GString *
ember_test_read_fixture (const char *relative)
{
  g_autofree char *data = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (ember_test_get_source (relative), &data, &size, NULL));
  return g_string_new_len (data, size);
}

static inline gint64
ember_test_get_total (EmberProfile *profile, const char *options)
{
  g_autoptr (EmberTable) table = ember_test_table (profile, options);

  return table->total;
}

/* @expected has each state as a last frame. */
static inline void
ember_assert_states (EmberProfile *profile, const char *expected)
{
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, NULL);
  g_autofree char *folded = ember_test_fold_by_state (graph);

  g_assert_cmpstr (folded, ==, expected);
}

/* @cause is a part of the message. */
static inline void
ember_assert_failure (const GError *error, EmberError code, const char *cause)
{
  g_assert_error (error, EMBER_ERROR, (int) code);
  if (strstr (error->message, cause) == NULL)
    g_assert_cmpstr (error->message, ==, cause);
}

static inline void
ember_assert_refused (gconstpointer data, gssize size, EmberError code, const char *cause)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (ember_test_try_load_data (data, size, &error));
  ember_assert_failure (error, code, cause);
}

static inline void
ember_assert_cut_after (const EmberProfile *profile, gsize n_read)
{
  g_autofree char *text = g_strdup_printf ("cut short after %" G_GSIZE_FORMAT " bytes", n_read);

  g_assert_true (ember_test_has_warning (profile, text));
}
