/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-archive.h"
#include "ember-test-pack.h"

/* The names at the top of the unpacked archive, or NULL. Nothing may appear beside its folder. */
static char *
unpack (const char *format, const EmberTestEntry *entries, guint n_warnings, GError **error)
{
  g_autoptr (GBytes) bytes = ember_test_archive (format, NULL, entries);
  g_autoptr (EmberInput) input = ember_input_new_for_bytes (bytes, "packed", NULL);
  g_autoptr (EmberScratch) scratch = ember_scratch_new (NULL, NULL);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *folder = g_build_filename (ember_scratch_get_path (scratch), "inside", NULL);
  gboolean is_damaged;
  gboolean is_unpacked = ember_archive_unpack (input, scratch, "inside", NULL, warnings, &is_damaged, error);
  g_autofree char *beside = ember_test_list (ember_scratch_get_path (scratch));

  g_assert_cmpstr (beside, ==, "inside");
  g_assert_cmpuint (warnings->len, ==, n_warnings);
  return is_unpacked ? ember_test_list (folder) : NULL;
}

static void
test_climbing (gconstpointer format)
{
  const EmberTestEntry entries[] = {
    { "../file", "x" }, { "../folder/" },   { "a/../../file", "x" },
    { "..a", "x" },     { "/rooted", "x" }, { NULL },
  };
  g_autofree char *names = unpack (format, entries, 1, NULL);

  g_assert_cmpstr (names, ==, "..a rooted");
}

static void
test_hard_link (void)
{
  g_autofree char *outside = ember_test_write ("outside", "old", -1);
  const EmberTestEntry entries[] = { { "twin", outside, EMBER_TEST_HARD_LINK }, { "twin", "new" }, { NULL } };
  g_autofree char *names = unpack ("pax", entries, 1, NULL);
  g_autofree char *content = NULL;

  g_assert_cmpstr (names, ==, "twin");
  g_assert_true (g_file_get_contents (outside, &content, NULL, NULL));
  g_assert_cmpstr (content, ==, "old");
}

static char *
unpack_nest (guint depth, GError **error)
{
  g_autoptr (GString) path = g_string_new ("./");

  for (guint i = 0; i < depth; i++)
    g_string_append (path, "d/");

  return unpack ("pax", (EmberTestEntry[]){ { g_string_append (path, "file")->str, "x" }, { NULL } }, 0,
                 error);
}

static void
test_depth (void)
{
  g_autofree char *names = unpack_nest (EMBER_MAX_SCRATCH_DEPTH, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_cmpstr (names, ==, "d");
  g_assert_null (unpack_nest (EMBER_MAX_SCRATCH_DEPTH + 1, &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_LIMIT);
}

/* Made with "tar --sparse": 4096 letters, and then a hole. */
static void
test_hole_at_end (void)
{
  g_autoptr (EmberInput) input =
      ember_input_new_for_path (ember_test_get_source ("io/fixtures/sparse.tar.gz"), "sparse", NULL, NULL);
  g_autoptr (EmberScratch) scratch = ember_scratch_new (NULL, NULL);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (EmberInput) file = NULL;
  gboolean is_damaged;

  g_assert_true (ember_archive_unpack (input, scratch, "inside", NULL, warnings, &is_damaged, NULL));
  g_assert_false (is_damaged);

  file = ember_input_new_for_scratch (scratch, "inside/data", "data", NULL, NULL);
  g_assert_cmpuint (ember_input_get_size (file), ==, 20000);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_data_func ("/archive/climbing/tar", "pax", test_climbing);
  g_test_add_data_func ("/archive/climbing/zip", "zip", test_climbing);
  g_test_add_func ("/archive/hard-link", test_hard_link);
  g_test_add_func ("/archive/depth", test_depth);
  g_test_add_func ("/archive/hole-at-end", test_hole_at_end);
  return g_test_run ();
}
