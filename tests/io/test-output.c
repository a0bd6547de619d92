/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ember-output.h"
#include "ember-test-pack.h"

#define NOBODY 65534

static gboolean
save (const char *location, const char *input, const char *text, GError **error)
{
  g_autoptr (EmberOutput) output =
      ember_output_new_for_location (location, (const char *[]){ input, NULL }, error);

  if (output == NULL)
    return FALSE;

  ember_output_puts (output, text);
  return ember_output_finish (output, error);
}

static void
assert_file (const char *path, const char *expected, const char *neighbours)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *names = ember_test_list (folder);
  g_autofree char *content = NULL;

  g_assert_true (g_file_get_contents (path, &content, NULL, NULL));
  g_assert_cmpstr (content, ==, expected);
  g_assert_cmpstr (names, ==, neighbours);
}

static void
test_memory (void)
{
  g_autoptr (EmberOutput) output = ember_output_new_for_memory ();
  g_autoptr (GBytes) bytes = NULL;

  ember_output_printf (output, "%s=%d", "a", 1);
  ember_output_putc (output, ';');
  ember_output_write (output, "b\0c", 3);
  g_assert_true (ember_output_finish (output, NULL));

  bytes = ember_output_steal_bytes (output);
  g_assert_cmpmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) + 1, "a=1;b\0c", 8);
}

static void
test_gzip (void)
{
  g_autoptr (EmberOutput) output = ember_output_new_for_memory ();
  g_autoptr (GString) expected = g_string_new (NULL);
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (EmberInput) input = NULL;
  g_autofree char *unpacked = NULL;

  ember_output_begin_gzip (output);
  for (guint i = 0; i < 50000; i++)
    {
      ember_output_printf (output, "%x", i * 2654435761U);
      g_string_append_printf (expected, "%x", i * 2654435761U);
    }
  g_assert_true (ember_output_finish (output, NULL));

  bytes = ember_output_steal_bytes (output);
  input = ember_input_new_for_bytes (bytes, "packed", NULL);
  unpacked = ember_test_drain (ember_input_open (input));
  g_assert_true (ember_input_is_compressed (input));
  g_assert_null (ember_input_get_damage (input));
  g_assert_true (g_str_equal (unpacked, expected->str));
}

static void
test_replace (void)
{
  g_autofree char *path = ember_test_write ("replace/out", "old", -1);
  g_autofree char *link = ember_test_dup_scratch ("replace/link");
  g_autofree char *uri = g_filename_to_uri (link, NULL, NULL);
  struct stat status;

  g_assert_no_errno (chmod (path, 0660));
  g_assert_no_errno (symlink ("out", link));
  g_assert_true (save (uri, NULL, "new", NULL));

  assert_file (path, "new", "link out");
  g_assert_true (g_file_test (link, G_FILE_TEST_IS_SYMLINK));
  g_assert_no_errno (stat (path, &status));
  g_assert_cmpint (status.st_mode & 0777, ==, 0660);

  g_assert_no_errno (unlink (path));
  g_assert_true (save (link, NULL, "made", NULL));
  assert_file (path, "made", "link out");
}

static void
test_abandon (void)
{
  g_autofree char *path = ember_test_write ("abandon/out", "old", -1);
  g_autofree char *much = g_strnfill (1 << 20, 'x');
  EmberOutput *output = ember_output_new_for_location (path, NULL, NULL);

  ember_output_puts (output, much);
  ember_output_free (output);
  assert_file (path, "old", "out");
}

static void
test_disk_fills (void)
{
  g_autofree char *path = ember_test_write ("fills/out", "old", -1);
  g_autofree char *much = g_strnfill (1 << 20, 'x');
  g_autoptr (GError) error = NULL;
  struct rlimit before;
  gboolean saved;

  getrlimit (RLIMIT_FSIZE, &before);
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 1000, before.rlim_max });
  saved = save (path, NULL, much, &error);
  setrlimit (RLIMIT_FSIZE, &before);

  g_assert_false (saved);
  g_assert_nonnull (strstr (error->message, path));
  assert_file (path, "old", "out");
}

static void
test_full_device (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (save ("/dev/full", NULL, "x", &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE);
  g_assert_true (save ("/dev/null", "/dev/null", "x", NULL));
}

/* Modes do not bind root, so root tries as another user. */
static void
test_read_only_folder (void)
{
  g_autofree char *path = ember_test_write ("locked/out", "old", -1);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *start = g_get_current_dir ();
  g_autoptr (GError) error = NULL;
  uid_t user = geteuid ();

  g_assert_no_errno (chmod (path, 0666));
  g_assert_no_errno (chmod (folder, 0555));
  g_assert_no_errno (chdir (folder));
  if (user != 0 || seteuid (NOBODY) == 0)
    {
      g_assert_false (save ("/proc/self/cwd/out", NULL, "new", &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED);
    }
  else
    g_test_skip ("There is no other user");

  g_assert_no_errno (seteuid (user));
  g_assert_no_errno (chdir (start));
  g_assert_no_errno (chmod (folder, 0755));
  assert_file (path, "old", "out");
}

static void
test_closed_pipe (void)
{
  g_autofree char *much = g_strnfill (1 << 20, 'x');
  g_autofree char *location = NULL;
  g_autoptr (EmberOutput) output = NULL;
  g_autoptr (GError) error = NULL;
  int ends[2];

  signal (SIGPIPE, SIG_DFL);
  g_assert_no_errno (pipe (ends));
  close (ends[0]);
  location = g_strdup_printf ("/dev/fd/%d", ends[1]);
  output = ember_output_new_for_location (location, NULL, NULL);

  ember_output_puts (output, much);
  g_assert_true (ember_output_has_failed (output));
  g_assert_false (ember_output_finish (output, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE);
  close (ends[1]);
}

static void
test_redirected_descriptor (void)
{
  g_autofree char *path = ember_test_write ("redirected/log", "first ", -1);
  int fd = open (path, O_WRONLY | O_APPEND | O_CLOEXEC);
  g_autofree char *location = g_strdup_printf ("/dev/fd/%d", fd);

  g_assert_true (save (location, NULL, "second", NULL));
  assert_file (path, "first second", "log");
  close (fd);
}

static void
assert_spared (const char *location, const char *input)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (save (location, input, "new", &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_USAGE);
}

static void
test_spares_inputs (void)
{
  g_autofree char *input = ember_test_write ("spare/trace/deep/data", "trace", -1);
  g_autofree char *folder = ember_test_dup_scratch ("spare/trace");
  g_autofree char *soft = ember_test_dup_scratch ("spare/soft");
  g_autofree char *hard = ember_test_dup_scratch ("spare/hard");
  g_autofree char *fresh = ember_test_dup_scratch ("spare/trace/graph.svg");
  g_autofree char *uri = g_filename_to_uri (input, NULL, NULL);

  g_assert_no_errno (symlink (input, soft));
  g_assert_no_errno (link (input, hard));

  assert_spared (input, uri);
  assert_spared (soft, input);
  assert_spared (input, soft);
  assert_spared (hard, input);
  assert_spared (input, folder);
  assert_spared (soft, folder);
  assert_file (input, "trace", "data");
  g_assert_true (save (fresh, folder, "new", NULL));
}

/* GFile takes each of these for the input. The system does not. */
static void
test_odd_spellings (void)
{
  static const char *const spellings[] = { "spell/data/", "spell/data/.", "spell/missing/../data" };
  g_autofree char *input = ember_test_write ("spell/data", "trace", -1);
  g_autofree char *elsewhere = ember_test_write ("elsewhere/data", "old", -1);
  g_autofree char *door = ember_test_dup_scratch ("spell/door");
  g_autofree char *through_door = g_strconcat (door, "/../data", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++)
    {
      g_autofree char *location = ember_test_dup_scratch (spellings[i]);

      g_assert_false (save (location, input, "new", NULL));
    }

  g_free (ember_test_write ("elsewhere/room/file", "", -1));
  g_assert_no_errno (symlink ("../elsewhere/room", door));
  g_assert_true (save (through_door, input, "new", NULL));
  assert_file (elsewhere, "new", "data room");
  assert_file (input, "trace", "data door");
}

static void
test_spares_linked_inputs (void)
{
  g_autofree char *target = ember_test_write ("linked/store/data", "trace", -1);
  g_autofree char *other = ember_test_write ("linked/other", "old", -1);
  g_autofree char *plain = ember_test_write ("linked/runs/plain", "trace", -1);
  g_autofree char *folder = g_path_get_dirname (plain);
  g_autofree char *link = g_build_filename (folder, "latest", NULL);
  g_autofree char *loop = g_build_filename (folder, "loop", NULL);

  g_assert_no_errno (symlink ("../store", link));
  g_assert_no_errno (symlink (".", loop));
  assert_spared (target, folder);
  g_assert_true (save (other, folder, "new", NULL));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/output/memory", test_memory);
  g_test_add_func ("/output/gzip", test_gzip);
  g_test_add_func ("/output/replace", test_replace);
  g_test_add_func ("/output/abandon", test_abandon);
  g_test_add_func ("/output/disk-fills", test_disk_fills);
  g_test_add_func ("/output/full-device", test_full_device);
  g_test_add_func ("/output/read-only-folder", test_read_only_folder);
  g_test_add_func ("/output/closed-pipe", test_closed_pipe);
  g_test_add_func ("/output/redirected-descriptor", test_redirected_descriptor);
  g_test_add_func ("/output/spares-inputs", test_spares_inputs);
  g_test_add_func ("/output/odd-spellings", test_odd_spellings);
  g_test_add_func ("/output/spares-linked-inputs", test_spares_linked_inputs);
  return g_test_run ();
}
