/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <sys/stat.h>
#include <unistd.h>

#include "ember-scratch.h"
#include "ember-test-pack.h"

static const EmberTestEntry two_runs[] = {
  { "runs/" },
  { "runs/README", "Recorded with version 2\n" },
  { "runs/notes.txt", "Slow since\nversion 2\nand no one knows why\n" },
  { "runs/one/a.folded", "main;a 1\n" },
  { "runs/two/größe.folded", "main;a 2\nmain;b 4\n" },
  { "runs/picture.png", "\x89PNG\r\n\x1a\n\0\0", 0, 10 },
  { "__MACOSX/runs/._a.folded", "attributes 1\n" },
  { NULL },
};

static EmberProfile *
try_archive (const char *format, const char *filter, const EmberTestEntry *entries, GError **error)
{
  g_autoptr (GBytes) bytes = ember_test_archive (format, filter, entries);

  return ember_test_try_load_data (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), error);
}

static void
assert_two_runs (EmberProfile *profile)
{
  g_assert_nonnull (profile);
  ember_assert_folded (profile, NULL, "main;a 3\nmain;b 4\n");
  g_assert_true (ember_test_has_warning (profile, "README"));
  g_assert_true (ember_test_has_warning (profile, "__MACOSX"));
  g_assert_true (ember_test_has_warning (profile, "picture.png"));
  g_assert_nonnull (strstr (ember_test_get_fact (profile, "contents"), "runs/one/a.folded"));
}

static void
test_several (void)
{
  static const char *const kinds[][2] = { { "zip" },         { "pax" },        { "gnutar", "gzip" },
                                          { "pax", "zstd" }, { "pax", "xz" },  { "pax", "bzip2" },
                                          { "pax", "lz4" },  { "zip", "gzip" } };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (EmberProfile) profile = try_archive (kinds[i][0], kinds[i][1], two_runs, NULL);

      assert_two_runs (profile);
    }
}

static void
test_standard_input (void)
{
  g_autoptr (GByteArray) zip = g_bytes_unref_to_array (ember_test_archive ("zip", NULL, two_runs));
  g_autoptr (EmberProfile) profile = NULL;
  int ends[2];

  g_assert_no_errno (pipe (ends));
  g_assert_cmpint (write (ends[1], zip->data, zip->len), ==, zip->len);
  close (ends[1]);
  dup2 (ends[0], STDIN_FILENO);

  profile = ember_test_load ("-");
  assert_two_runs (profile);
}

static void
test_folder (void)
{
  g_autofree char *folder = ember_test_dup_scratch ("folder");
  g_autofree char *loop = ember_test_dup_scratch ("folder/runs/loop");
  g_autofree char *fifo = ember_test_dup_scratch ("folder/runs/fifo");
  g_autoptr (EmberProfile) profile = NULL;

  for (const EmberTestEntry *entry = two_runs + 1; entry->name != NULL; entry++)
    {
      g_autofree char *name = g_build_filename ("folder", entry->name, NULL);

      g_free (ember_test_write (name, entry->content, entry->size > 0 ? (gssize) entry->size : -1));
    }
  g_assert_no_errno (symlink ("..", loop));
  g_assert_no_errno (mkfifo (fifo, 0600));

  profile = ember_test_load (folder);
  assert_two_runs (profile);
}

static GBytes *
wrap_in_zip (GBytes *inner)
{
  EmberTestEntry entries[] = { { "inner", g_bytes_get_data (inner, NULL), 0, g_bytes_get_size (inner) },
                               { NULL } };

  return ember_test_archive ("zip", NULL, entries);
}

static void
test_nested (void)
{
  g_autoptr (GBytes) one = ember_test_archive ("pax", "gzip", two_runs);
  g_autoptr (GBytes) two = wrap_in_zip (one);
  g_autoptr (GBytes) three = wrap_in_zip (two);
  g_autoptr (EmberProfile) profile =
      ember_test_load_data (g_bytes_get_data (two, NULL), g_bytes_get_size (two));
  g_autoptr (GError) error = NULL;

  assert_two_runs (profile);
  g_assert_null (ember_test_try_load_data (g_bytes_get_data (three, NULL), g_bytes_get_size (three), &error));
  g_assert_nonnull (strstr (error->message, "nest deeper"));
}

static void
test_stays_inside (void)
{
  g_autofree char *victim = ember_test_write ("outside/victim", "old 1\n", -1);
  g_autofree char *outside = g_path_get_dirname (victim);
  g_autofree char *climbing = g_strconcat ("../../../../../..", outside, "/climbed", NULL);
  const EmberTestEntry entries[] = {
    { climbing, "climbed 1\n" },
    { "door", outside, S_IFLNK },
    { "door/linked", "linked 1\n" },
    { "peek", victim, S_IFLNK },
    { "pipe", "", S_IFIFO },
    { victim, "absolute 1\n" },
    { NULL },
  };
  g_autoptr (EmberProfile) profile = try_archive ("pax", NULL, entries, NULL);
  g_autofree char *names = ember_test_list (outside);
  g_autoptr (EmberProfile) untouched = ember_test_load (victim);

  ember_assert_folded (profile, NULL, "absolute 1\nlinked 1\n");
  g_assert_true (ember_test_has_warning (profile, "4 entries are links"));
  g_assert_cmpstr (names, ==, "victim");
  ember_assert_folded (untouched, NULL, "old 1\n");
}

static void
test_cut (void)
{
  const EmberTestEntry entries[] = { { "a", "a 1\n" }, { "b", "b 2\nlost 3\n" }, { NULL } };
  g_autoptr (GByteArray) tar = g_bytes_unref_to_array (ember_test_archive ("gnutar", NULL, entries));
  g_autoptr (EmberProfile) profile = ember_test_load_data (tar->data, 3 * 512 + 4);
  g_autoptr (GError) error = NULL;

  g_assert_true (ember_test_has_warning (profile, "cut short"));
  ember_assert_folded (profile, NULL, "a 1\nb 2\n");
  g_assert_null (ember_test_try_load_data (tar->data, 300, &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_DAMAGED);
}

static void
test_nothing_inside (void)
{
  g_autoptr (GError) empty = NULL;
  g_autoptr (GError) strays = NULL;
  g_autoptr (GError) foreign = NULL;

  g_assert_null (try_archive ("zip", NULL, (EmberTestEntry[]){ { NULL } }, &empty));
  g_assert_error (empty, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT);
  g_assert_null (try_archive ("zip", NULL, (EmberTestEntry[]){ { "NOTES.md", "x 1\n" }, { NULL } }, &strays));
  g_assert_nonnull (strstr (strays->message, "archive holds no trace"));
  g_assert_null (try_archive (
      "zip", NULL, (EmberTestEntry[]){ { "trace.out", "go 1.22 trace", 0, 14 }, { NULL } }, &foreign));
  g_assert_error (foreign, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED);
}

static void
test_limits (void)
{
  g_autofree EmberTestEntry *many = g_new0 (EmberTestEntry, EMBER_MAX_SCRATCH_ENTRIES + 2);
  g_autoptr (GString) path = g_string_new (NULL);
  g_autoptr (GError) too_many = NULL;
  g_autoptr (GError) too_deep = NULL;

  for (guint i = 0; i <= EMBER_MAX_SCRATCH_ENTRIES; i++)
    many[i] = (EmberTestEntry){ "pipe", "", S_IFIFO };
  g_assert_null (try_archive ("gnutar", "zstd", many, &too_many));
  g_assert_error (too_many, EMBER_ERROR, EMBER_ERROR_LIMIT);

  for (guint i = 0; i <= EMBER_MAX_SCRATCH_DEPTH; i++)
    g_string_append (path, "d/");
  g_assert_null (try_archive ("pax", NULL, (EmberTestEntry[]){ { path->str }, { NULL } }, &too_deep));
  g_assert_error (too_deep, EMBER_ERROR, EMBER_ERROR_LIMIT);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/containers/several", test_several);
  g_test_add_func ("/containers/standard-input", test_standard_input);
  g_test_add_func ("/containers/folder", test_folder);
  g_test_add_func ("/containers/nested", test_nested);
  g_test_add_func ("/containers/stays-inside", test_stays_inside);
  g_test_add_func ("/containers/cut", test_cut);
  g_test_add_func ("/containers/nothing-inside", test_nothing_inside);
  g_test_add_func ("/containers/limits", test_limits);
  return g_test_run ();
}
