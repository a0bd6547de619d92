/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-memory.h"
#include "ember-test-loading.h"
#include "ember-test-pack.h"

#define assert_refused(data, code, cause) ember_assert_refused (data, sizeof (data) - 1, code, cause)

static void
test_merge (void)
{
  g_autofree char *first = ember_test_write ("first", "main;a 1\n", -1);
  g_autofree char *blank = ember_test_write ("blank", "", -1);
  g_autofree char *second = ember_test_write ("second", "main;a 2\nmain;b 4\n", -1);
  g_autoptr (EmberProfile) profile =
      ember_load ((const char *[]){ first, blank, second, NULL }, NULL, NULL, NULL);

  ember_assert_folded (profile, NULL, "main;a 3\nmain;b 4\n");
  g_assert_cmpuint (profile->inputs->len, ==, 3);
  g_assert_true (ember_test_has_warning (profile, blank));
}

static void
test_merge_refusals (void)
{
  g_autofree char *counts = ember_test_write ("counts", "main;a 1\n", -1);
  g_autofree char *junk = ember_test_write ("junk", "\1\2\3\0\4", 5);
  const char *timed = ember_test_get_source ("loaders/erlang/fixtures/etpf-genfsm.tzip");
  g_autoptr (GError) mismatch = NULL;
  g_autoptr (GError) unknown = NULL;

  g_assert_null (ember_load ((const char *[]){ counts, timed, NULL }, NULL, NULL, &mismatch));
  g_assert_error (mismatch, EMBER_ERROR, EMBER_ERROR_MISMATCH);
  g_assert_null (ember_load ((const char *[]){ junk, counts, NULL }, NULL, NULL, &unknown));
  g_assert_error (unknown, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT);
  g_assert_true (g_str_has_prefix (unknown->message, junk));
}

/* Its gzip stream lacks the last bytes. */
static char *
write_cut_gzip (const char *name, const char *text)
{
  g_autoptr (GBytes) packed = ember_test_compress ("gzip", text, strlen (text));

  return ember_test_write (name, g_bytes_get_data (packed, NULL), g_bytes_get_size (packed) - 4);
}

static void
test_fault_in_a_set (void)
{
#define DUMP(mode) "{\"version\":1.2,\"mode\":\"" mode "\",\"interval\":1,\"samples\":1,\"frames\":{"
#define FRAMES "\"1\":{\"name\":\"a\",\"samples\":1,\"total_samples\":1}}}"
  g_autofree char *usable = write_cut_gzip ("usable", DUMP ("cpu") FRAMES);
  g_autofree char *unusable = write_cut_gzip ("unusable", DUMP ("wall"));
  g_autofree char *whole = ember_test_write ("whole", DUMP ("wall") FRAMES, -1);
  EmberLoadOptions options = { .input_format = "stackprof" };
  g_autoptr (GError) mismatch = NULL;
  g_autoptr (GError) cut = NULL;

  g_assert_null (ember_load ((const char *[]){ usable, whole, NULL }, &options, NULL, &mismatch));
  ember_assert_failure (mismatch, EMBER_ERROR_MISMATCH, whole);

  g_assert_null (ember_load ((const char *[]){ whole, unusable, NULL }, &options, NULL, &cut));
  ember_assert_failure (cut, EMBER_ERROR_DAMAGED, "gzip");
  g_assert_true (g_str_has_prefix (cut->message, unusable));
}

static void
test_forced_format (void)
{
  g_autofree char *path = ember_test_write ("forced", "main;a 1\n", -1);
  const char *locations[] = { path, NULL };
  g_autoptr (GError) unknown = NULL;
  g_autoptr (GError) wrong = NULL;

  g_assert_null (ember_load (locations, &(EmberLoadOptions){ .input_format = "nonsense" }, NULL, &unknown));
  ember_assert_failure (unknown, EMBER_ERROR_USAGE, "erlang");
  g_assert_null (ember_load (locations, &(EmberLoadOptions){ .input_format = "erlang" }, NULL, &wrong));
  g_assert_error (wrong, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT);
}

static void
test_unknown (void)
{
  assert_refused ("", EMBER_ERROR_EMPTY, "empty");
  assert_refused ("\x7f"
                  "ELF\2\1\1\0",
                  EMBER_ERROR_UNKNOWN_FORMAT, "Unknown format");
  assert_refused ("{\"name\": \"left-pad\", \"version\": 1}", EMBER_ERROR_UNKNOWN_FORMAT, "JSON");
  assert_refused ("int a[][2] = {\n  { \"x\" },\n};\n", EMBER_ERROR_UNKNOWN_FORMAT, "this is no profile");
  assert_refused ("{\"name\": [1, 2}", EMBER_ERROR_DAMAGED, "JSON");
  assert_refused ("\x1f\x8b\x08\0\0\0", EMBER_ERROR_DAMAGED, "gzip");
}

static void
test_foreign (void)
{
  assert_refused ("heap profile: 1: 8 [1: 8] @ heap/2\n", EMBER_ERROR_UNSUPPORTED, "pprof -proto");
  assert_refused ("goroutine profile: total 4\n", EMBER_ERROR_UNSUPPORTED, "pprof -proto");
  assert_refused ("\0\0\0\0\3\0\0\0\0\0\0\0\x10\x27\0\0\0\0\0\0", EMBER_ERROR_UNSUPPORTED, "pprof -proto");
  assert_refused ("go 1.22 trace\0\0\0\1", EMBER_ERROR_UNSUPPORTED, "go tool trace");
  assert_refused ("<?xml version=\"1.0\"?>\n<trace-query-result>", EMBER_ERROR_UNSUPPORTED, "Instruments");
  assert_refused ("Weight\tSelf Weight\t\tSymbol Name\n", EMBER_ERROR_UNSUPPORTED,
                  "stackcollapse-instruments");
}

static void
test_instruments_folder (void)
{
  g_autofree char *form = ember_test_write ("launch.trace/form.template", "bplist00", -1);
  g_autofree char *folder = g_path_get_dirname (form);
  g_autoptr (GError) error = NULL;

  g_assert_null (ember_load ((const char *[]){ folder, NULL }, NULL, NULL, &error));
  g_assert_nonnull (strstr (error->message, "xctrace"));
}

static void
test_counts_add_up (void)
{
  g_autofree char *trace =
      ember_test_write ("trace", "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":2}]", -1);
  g_autofree char *untidy = ember_test_write ("untidy", "a;b 1\na;c 1\noops\n", -1);
  g_autofree char *tidy = ember_test_write ("tidy", "a;b 1\na;c 1\n", -1);
  g_autoptr (EmberProfile) traces =
      ember_load ((const char *[]){ trace, trace, trace, NULL }, NULL, NULL, NULL);
  g_autoptr (EmberProfile) stacks =
      ember_load ((const char *[]){ untidy, untidy, tidy, NULL }, NULL, NULL, NULL);

  g_assert_cmpstr (ember_test_get_fact (traces, "trace_events"), ==, "3");
  g_assert_cmpstr (ember_test_get_fact (stacks, "skipped_lines"), ==, "2 of 8 (25%)");
}

static void
test_latin1 (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data ("main;caf\xe9 2\n", -1);

  ember_assert_folded (profile, NULL, "main;café 2\n");
}

static void
test_cancelled (void)
{
  g_autofree char *path = ember_test_write ("cancelled", "main;a 1\n", -1);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (EmberJob) job = ember_job_new (cancellable);
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (ember_load ((const char *[]){ path, path, NULL }, NULL, job, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* @start, and then 4 GiB of one letter, in less than a megabyte. */
static void
check_bomb (gconstpointer start, gsize start_size)
{
  const gsize step = 1 << 20;
  g_autofree char *letters = g_strnfill (step, 'a');
  g_autoptr (GBytes) filler = ember_test_compress ("zstd", letters, step);
  g_autoptr (GByteArray) bomb = g_bytes_unref_to_array (ember_test_compress ("zstd", start, start_size));
  g_autoptr (EmberJob) job = ember_job_new (NULL);
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;

  for (guint i = 0; i < 4096; i++)
    g_byte_array_append (bomb, g_bytes_get_data (filler, NULL), g_bytes_get_size (filler));
  path = ember_test_write ("bomb", bomb->data, bomb->len);

  ember_job_set_memory_budget (job, ember_memory_get_used () + (32 << 20));
  g_assert_null (ember_load ((const char *[]){ path, NULL }, NULL, job, &error));
  ember_assert_failure (error, EMBER_ERROR_LIMIT, "memory budget");
}

static void
test_bombs (void)
{
  const gsize size = 8 << 20;
  g_autofree char *content = g_malloc0 (size);
  g_autoptr (GByteArray) tar = g_bytes_unref_to_array (
      ember_test_archive ("gnutar", NULL, (EmberTestEntry[]){ { "big", content, 0, size }, { NULL } }));
  char *size_field = (char *) tar->data + 124;

  check_bomb ("main 1\n", 7);
  check_bomb ("\0\xff\xff\xff\xff\x83h\5w\4call", 14);

  /* Exchanging two digits of the size keeps the header's checksum right. */
  g_assert_cmpmem (size_field, 4, "0004", 4);
  size_field[0] = '4';
  size_field[3] = '0';
  check_bomb (tar->data, 512);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/load/merge", test_merge);
  g_test_add_func ("/load/merge-refusals", test_merge_refusals);
  g_test_add_func ("/load/fault-in-a-set", test_fault_in_a_set);
  g_test_add_func ("/load/forced-format", test_forced_format);
  g_test_add_func ("/load/unknown", test_unknown);
  g_test_add_func ("/load/foreign", test_foreign);
  g_test_add_func ("/load/latin-1", test_latin1);
  g_test_add_func ("/load/cancelled", test_cancelled);
  g_test_add_func ("/load/bombs", test_bombs);
  g_test_add_func ("/load/instruments-folder", test_instruments_folder);
  g_test_add_func ("/load/counts-add-up", test_counts_add_up);

  return g_test_run ();
}
