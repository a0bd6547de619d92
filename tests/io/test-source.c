/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <sys/stat.h>
#include <unistd.h>

#include "ember-source.h"
#include "ember-test.h"

static void
assert_text (const char *name, const char *const *roots, const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberSourceFile) source = ember_source_file_read (name, roots, &error);

  g_assert_no_error (error);
  g_assert_cmpstr (source->text, ==, expected);
}

static void
test_longest_tail (void)
{
  g_autofree char *first = ember_test_dup_scratch ("first");
  g_autofree char *second = ember_test_dup_scratch ("second");
  g_autofree char *path = ember_test_write ("first/util.rb", "short", -1);
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);
  const char *const roots[] = { first, second, NULL };

  g_free (ember_test_write ("second/lib/util.rb", "long", -1));

  assert_text (path, NULL, "short");
  assert_text (uri, NULL, "short");
  assert_text ("/nowhere/app/lib/util.rb", roots, "long");
  assert_text ("C:\\app\\lib\\util.rb", roots, "long");
  assert_text ("/nowhere/app/xlib/util.rb", roots, "short");
}

static void
test_encodings (void)
{
  g_autofree char *marked = ember_test_write ("marked", "\357\273\277a\r\nb\351\0c\r", 11);
  g_autofree char *wide = ember_test_write ("wide", "\377\376a\0\r\0\n\0\351\0", 10);
  g_autofree char *latin1 = ember_test_write ("latin1", "caf\351", -1);

  assert_text (latin1, NULL, "café");
  assert_text (marked, NULL, "a\nb\357\277\275\357\277\275c\n");
  assert_text (wide, NULL, "a\né");
}

static void
test_only_regular_files (void)
{
  g_autofree char *fifo = ember_test_dup_scratch ("fifo");
  g_autofree char *folder = ember_test_dup_scratch (".");
  const char *const names[] = { fifo, folder, "/dev/zero", "", "missing.rb" };

  g_assert_cmpint (mkfifo (fifo, 0600), ==, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (ember_source_file_read (names[i], (const char *[]){ folder, NULL }, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
    }
}

static void
test_size_limit (void)
{
  g_autofree char *most = g_strnfill (EMBER_SOURCE_MAX_BYTES, 'x');
  g_autofree char *path = ember_test_write ("huge", most, -1);
  g_autoptr (GError) error = NULL;

  assert_text (path, NULL, most);
  g_assert_cmpint (truncate (path, EMBER_SOURCE_MAX_BYTES + 1), ==, 0);
  g_assert_null (ember_source_file_read (path, NULL, &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_LIMIT);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/source/longest-tail", test_longest_tail);
  g_test_add_func ("/source/encodings", test_encodings);
  g_test_add_func ("/source/only-regular-files", test_only_regular_files);
  g_test_add_func ("/source/size-limit", test_size_limit);

  return g_test_run ();
}
