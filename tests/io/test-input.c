/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ember-test-pack.h"

static const char *const filters[] = { "gzip", "zstd", "xz", "bzip2", "lz4" };

static char *
make_text (guint n_lines)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < n_lines; i++)
    g_string_append_printf (text, "main;f%u %u\n", i * 2654435761U, i);

  return g_string_free (text, FALSE);
}

static char *
unpack (gconstpointer data, gsize size, gboolean is_damaged)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (EmberInput) input = ember_input_new_for_bytes (bytes, "packed", NULL);
  char *text = ember_test_drain (ember_input_open (input));

  g_assert_true (ember_input_is_compressed (input));
  g_assert_cmpint (ember_input_get_damage (input) != NULL, ==, is_damaged);
  return text;
}

static void
test_streams_in_a_row (gconstpointer filter)
{
  g_autofree char *text = make_text (20000);
  g_autofree char *twice = g_strconcat (text, text, NULL);
  g_autoptr (GBytes) packed = ember_test_compress (filter, text, strlen (text));
  g_autoptr (GString) file = g_string_new (NULL);
  g_autofree char *whole = NULL;
  g_autofree char *with_junk = NULL;

  for (guint i = 0; i < 2; i++)
    g_string_append_len (file, g_bytes_get_data (packed, NULL), g_bytes_get_size (packed));

  g_string_append_len (file, "\0\0\0\0", 4);
  whole = unpack (file->str, file->len, FALSE);
  g_assert_true (g_str_equal (whole, twice));

  g_string_append (file, "junk");
  with_junk = unpack (file->str, file->len, TRUE);
  g_assert_true (g_str_equal (with_junk, twice));
}

static void
test_cut (gconstpointer filter)
{
  g_autofree char *text = make_text (30000);
  g_autoptr (GByteArray) packed = g_bytes_unref_to_array (ember_test_compress (filter, text, strlen (text)));
  g_autofree char *half = unpack (packed->data, packed->len / 2, TRUE);
  g_autofree char *without_last_byte = unpack (packed->data, packed->len - 1, TRUE);

  g_assert_true (g_str_has_prefix (text, half));
  g_assert_cmpuint (strlen (half), >, strlen (text) / 5);
  g_assert_true (g_str_has_prefix (text, without_last_byte));
  g_assert_cmpuint (strlen (without_last_byte), >, strlen (text) / 4 * 3);
}

static void
test_cut_small_gzip (void)
{
  g_autofree char *text = make_text (200);
  g_autoptr (GByteArray) packed = g_bytes_unref_to_array (ember_test_compress ("gzip", text, strlen (text)));
  g_autofree char *start = unpack (packed->data, packed->len - 20, TRUE);

  g_assert_true (g_str_has_prefix (text, start));
  g_assert_cmpuint (strlen (start), >, strlen (text) - 100);
}

static void
test_wrong_checksum (void)
{
  g_autoptr (GByteArray) packed = g_bytes_unref_to_array (ember_test_compress ("gzip", "main 1\n", 7));
  g_autofree char *text = NULL;

  packed->data[packed->len - 6] ^= 1;
  text = unpack (packed->data, packed->len, TRUE);
  g_assert_cmpstr (text, ==, "main 1\n");
}

static void
test_empty_lz4_frames (void)
{
#define LZ4_START "\x04\x22\x4d\x18\x40\x40\xc0"
#define LZ4_END "\0\0\0\0"
  static const char frames[] = LZ4_START LZ4_END LZ4_START "\2\0\0\x80hi" LZ4_END LZ4_START LZ4_END;
  g_autofree char *text = unpack (frames, sizeof frames - 1, FALSE);

  g_assert_cmpstr (text, ==, "hi");
}

static void
test_seekable_zstd (void)
{
  static const guint8 index[] = { 0x5e, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 'h', 'i' };
  g_autoptr (GByteArray) packed = g_bytes_unref_to_array (ember_test_compress ("zstd", "main 1\n", 7));
  g_autofree char *text = NULL;

  g_byte_array_append (packed, index, sizeof index);
  text = unpack (packed->data, packed->len, FALSE);
  g_assert_cmpstr (text, ==, "main 1\n");
}

static void
test_parts_and_progress (void)
{
  g_autoptr (EmberJob) job = ember_job_new (NULL);
  g_autofree char *path = ember_test_write ("plain", "BZh;456789", -1);
  g_autoptr (EmberInput) input = ember_input_new_for_path (path, "plain", job, NULL);
  g_autofree char *tail = NULL;

  ember_job_expect (job, ember_input_get_size (input));
  g_assert_true (ember_slice_equal (ember_input_get_head (input), "BZh;456789"));
  g_assert_cmpfloat (ember_job_get_fraction (job), ==, 0);

  tail = ember_test_drain (ember_input_open_part (input, 5, 100));
  g_assert_cmpstr (tail, ==, "56789");
  g_assert_cmpfloat (ember_job_get_fraction (job), ==, 0.5);
}

static void
test_shrinks (void)
{
  g_autoptr (EmberJob) job = ember_job_new (NULL);
  g_autofree char *text = make_text (50000);
  g_autofree char *path = ember_test_write ("shrinks", text, -1);
  g_autoptr (EmberInput) input = ember_input_new_for_path (path, "shrinks", job, NULL);
  EmberReader *reader = ember_input_open (input);
  g_autofree char *start = NULL;

  ember_reader_fill (reader, 1);
  g_assert_no_errno (truncate (path, 300000));
  start = ember_test_drain (reader);
  g_assert_cmpmem (start, strlen (start), text, 300000);
  g_assert_true (ember_job_poll (job));
  g_assert_nonnull (strstr (ember_input_get_damage (input), "300000"));
}

static void
test_replaced (void)
{
  g_autofree char *path = ember_test_write ("replaced", "first run", -1);
  g_autofree char *other = ember_test_write ("other", "other run", -1);
  g_autoptr (EmberInput) input = ember_input_new_for_path (path, path, NULL, NULL);
  g_autofree char *whole = NULL;
  g_autofree char *part = NULL;

  g_assert_no_errno (rename (other, path));
  whole = ember_test_drain (ember_input_open (input));
  part = ember_test_drain (ember_input_open_part (input, 1, 4));

  g_assert_cmpstr (whole, ==, "first run");
  g_assert_cmpstr (part, ==, "irst");
  g_assert_null (ember_input_get_damage (input));
}

/* The folder is moved away as well, as uftrace does with its previous recording. */
static void
test_rewritten (void)
{
  static const struct timespec long_ago[2] = { { 1 }, { 1 } };
  g_autofree char *path = ember_test_write ("run/rewritten", "first run", -1);
  g_autofree char *folder_path = g_path_get_dirname (path);
  g_autofree char *moved = ember_test_dup_scratch ("run.old");
  g_autoptr (EmberInput) folder = ember_input_new_for_path (folder_path, "run", NULL, NULL);
  g_autoptr (EmberInput) input = NULL;
  int fd = open (path, O_WRONLY);

  g_assert_no_errno (futimens (fd, long_ago));
  g_assert_no_errno (rename (folder_path, moved));
  input = ember_input_new_child (folder, "rewritten", NULL);
  g_assert_cmpint (write (fd, "other", 5), ==, 5);
  close (fd);
  g_free (ember_test_drain (ember_input_open (input)));

  g_assert_nonnull (strstr (ember_input_get_damage (input), "changed while it was read"));
  g_assert_nonnull (strstr (ember_input_get_damage (folder), "run/rewritten: "));
}

static void
test_few_descriptors (void)
{
  g_autoptr (EmberJob) job = ember_job_new (NULL);
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_input_unref);
  g_autofree char *path = ember_test_write ("many", "first run", -1);
  g_autofree char *other = ember_test_write ("another", "other run", -1);
  g_autoptr (GError) error = NULL;
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;
  struct rlimit limit;

  g_assert_no_errno (getrlimit (RLIMIT_NOFILE, &limit));
  g_assert_no_errno (setrlimit (RLIMIT_NOFILE, &(struct rlimit){ 64, limit.rlim_max }));
  while (inputs->len < 500)
    {
      g_ptr_array_add (inputs, ember_input_new_for_path (path, path, job, &error));
      g_assert_no_error (error);
    }

  before = ember_test_drain (ember_input_open (g_ptr_array_index (inputs, inputs->len - 1)));
  g_assert_no_errno (rename (other, path));
  after = ember_test_drain (ember_input_open (g_ptr_array_index (inputs, inputs->len - 1)));
  g_assert_no_errno (setrlimit (RLIMIT_NOFILE, &limit));

  g_assert_cmpstr (before, ==, "first run");
  g_assert_cmpstr (after, ==, "");
  g_assert_false (ember_job_check (job, &error));
  g_assert_nonnull (strstr (error->message, "replaced"));
}

static void
test_vanishes (void)
{
  g_autoptr (EmberJob) job = ember_job_new (NULL);
  g_autofree char *text = make_text (50000);
  g_autofree char *path = ember_test_write ("vanishes", text, -1);
  g_autoptr (EmberInput) input = ember_input_new_for_path (path, "vanishes", job, NULL);
  EmberReader *reader = ember_input_open (input);
  g_autofree char *begun_before = NULL;
  g_autofree char *begun_after = NULL;

  ember_reader_fill (reader, 1);
  g_assert_no_errno (unlink (path));
  begun_before = ember_test_drain (reader);
  g_assert_true (g_str_equal (begun_before, text));

  begun_after = ember_test_drain (ember_input_open (input));
  g_assert_true (g_str_equal (begun_after, text));
  g_assert_true (ember_job_poll (job));
}

static void
test_opened_by_another_program (void)
{
  g_autofree char *path = ember_test_write ("named", "first run", -1);
  g_autoptr (EmberInput) input = ember_input_new_for_path (path, path, NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (ember_input_check_path (input, NULL));
  g_assert_null (ember_input_get_damage (input));

  g_assert_no_errno (truncate (path, 20));
  g_assert_true (ember_input_check_path (input, NULL));
  g_assert_nonnull (strstr (ember_input_get_damage (input), "changed while it was read"));

  g_free (ember_test_write ("named", "other run", -1));
  g_assert_false (ember_input_check_path (input, &error));
  g_assert_nonnull (strstr (error->message, "was replaced"));
  g_assert_null (ember_input_new_parent (input, NULL));
}

static void
test_entry_of_another_run (void)
{
  g_autofree char *path = ember_test_write ("mixed/info", "first run", -1);
  g_autoptr (EmberInput) input = ember_input_new_for_path (path, path, NULL, NULL);
  g_autoptr (EmberInput) folder = ember_input_new_parent (input, NULL);

  ember_input_unref (ember_input_new_child (folder, "info", NULL));
  g_assert_null (ember_input_get_damage (input));

  /* A file's times are as coarse as the kernel's tick. */
  g_usleep (G_USEC_PER_SEC / 50);
  g_free (ember_test_write ("mixed/records", "other run", -1));
  ember_input_unref (ember_input_new_child (folder, "records", NULL));
  g_assert_nonnull (strstr (ember_input_get_damage (input), "records: The file changed"));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      g_autofree char *in_a_row = g_strdup_printf ("/decompress/%s/streams-in-a-row", filters[i]);
      g_autofree char *cut = g_strdup_printf ("/decompress/%s/cut", filters[i]);

      g_test_add_data_func (in_a_row, filters[i], test_streams_in_a_row);
      g_test_add_data_func (cut, filters[i], test_cut);
    }

  g_test_add_func ("/decompress/gzip/cut-small", test_cut_small_gzip);
  g_test_add_func ("/decompress/gzip/wrong-checksum", test_wrong_checksum);
  g_test_add_func ("/decompress/lz4/empty-frames", test_empty_lz4_frames);
  g_test_add_func ("/decompress/zstd/seekable", test_seekable_zstd);
  g_test_add_func ("/input/parts-and-progress", test_parts_and_progress);
  g_test_add_func ("/input/shrinks", test_shrinks);
  g_test_add_func ("/input/vanishes", test_vanishes);
  g_test_add_func ("/input/replaced", test_replaced);
  g_test_add_func ("/input/rewritten", test_rewritten);
  g_test_add_func ("/input/few-descriptors", test_few_descriptors);
  g_test_add_func ("/input/opened-by-another-program", test_opened_by_another_program);
  g_test_add_func ("/input/entry-of-another-run", test_entry_of_another_run);

  return g_test_run ();
}
