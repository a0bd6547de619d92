/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gstdio.h>
#include <zstd.h>

#include "ember-test-perf.h"

#define KERNEL G_GUINT64_CONSTANT (0xffffffff81000000)
#define JIT_MAP "1000 100 first\n0x2000 0x100 second one\r\n"

/* As `perf script` counts them. */
#define N_THREADS_SAMPLES 114
#define N_PER_THREAD_SAMPLES 119

/* Writes a file beside the recording of this test. */
static char *
write_beside (const char *name, gconstpointer data, gssize size)
{
  g_autofree char *relative = g_build_filename (g_test_get_path () + 1, name, NULL);

  return ember_test_write (relative, data, size);
}

static EmberProfile *
load_fixture (const char *name)
{
  g_autofree char *relative = g_strconcat ("loaders/perf/fixtures/", name, NULL);

  return ember_test_load (ember_test_get_source (relative));
}

static GString *
read_unpacked (const char *relative)
{
  g_autoptr (EmberInput) input = ember_input_new_for_path (ember_test_get_source (relative), "", NULL, NULL);
  g_autoptr (EmberReader) reader = ember_input_open (input);
  gsize size = ember_reader_fill (reader, G_MAXINT);

  return g_string_new_len ((const char *) reader->next, size);
}

/* Names depend on the machine, but weights do not. */
static void
test_like_text (void)
{
  static const char *const queries[] = { "--state off", "--state on", "--metric samples",
                                         "--range 10ms:50ms" };
  g_autoptr (EmberProfile) text = load_fixture ("hotcold-fp.txt.gz");
  g_autoptr (EmberProfile) data = load_fixture ("hotcold-fp.perf.data.gz");

  for (gsize i = 0; i < G_N_ELEMENTS (queries); i++)
    {
      g_assert_cmpint (ember_test_get_total (text, queries[i]), >, 0);
      g_assert_cmpint (ember_test_get_total (data, queries[i]), ==, ember_test_get_total (text, queries[i]));
    }

  g_assert_cmpuint (data->n_threads, ==, text->n_threads);
  for (guint i = 0; i < text->n_threads; i++)
    g_assert_cmpstr (data->threads[i].name, ==, text->threads[i].name);
  g_assert_nonnull (strstr (ember_test_get_fact (data, "command"), "perf record"));
}

static void
test_cut (void)
{
  g_autoptr (GString) file = read_unpacked ("loaders/perf/fixtures/hotcold-fp.perf.data.gz");
  g_autoptr (EmberProfile) in_records = ember_test_load_data (file->str, file->len / 2 + 1);
  g_autoptr (EmberProfile) in_features = ember_test_load_data (file->str, file->len - 10);
  g_autoptr (EmberProfile) killed = NULL;

  g_assert_cmpint (ember_test_get_total (in_records, "--state off"), >, 0);
  g_assert_cmpint (ember_test_get_total (in_features, "--state off"), >,
                   ember_test_get_total (in_records, "--state off"));
  g_assert_true (ember_test_has_warning (in_records, "cut short"));
  g_assert_true (ember_test_has_warning (in_features, "cut short"));

  memset (file->str + 48, 0, 8);
  killed = ember_test_load_data (file->str, file->len / 2 + 1);
  g_assert_cmpint (ember_test_get_total (killed, NULL), ==, ember_test_get_total (in_records, NULL));
  g_assert_true (ember_test_has_warning (killed, "cut short"));

  for (gsize size = 8; size < 400; size += 7)
    ember_assert_refused (file->str, size, EMBER_ERROR_DAMAGED, "cut short");
}

static void
test_refusals (void)
{
  g_autoptr (GString) empty = ember_test_perf_new_with_clock (0);

  ember_assert_refused (empty->str, empty->len, EMBER_ERROR_EMPTY, "no samples");
  ember_assert_refused ("2ELIFREP\0\0\0\0\0\0\0\x68", 16, EMBER_ERROR_UNSUPPORTED, "big-endian");
  ember_assert_refused ("PERFFILE\x48\0\0\0\0\0\0\0", 16, EMBER_ERROR_UNSUPPORTED, "obsolete");
}

static void
test_damage (void)
{
  g_autoptr (GString) file = ember_test_perf_new_with_clock (0);
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_perf_put_chain (file, 1, 0x1000);
  ember_test_perf_put (file, 12345, 0, g_string_new ("of a newer perf"));
  ember_test_perf_put (file, PERF_RECORD_SAMPLE, 0, ember_test_words_new (EMBER_TEST_WORDS (1, 7, 2, 1000)));
  ember_test_perf_put_stamped (file, PERF_RECORD_LOST, 0, ember_test_words_new (EMBER_TEST_WORDS (1, 3)), 7,
                               2);
  ember_test_put_words (file, EMBER_TEST_WORDS (0, 0));

  profile = ember_test_perf_load (file, NULL);
  ember_assert_folded (profile, NULL, "[unknown] 1\n");
  g_assert_true (ember_test_has_warning (profile, "malformed: 1 of 2"));
  g_assert_true (ember_test_has_warning (profile, "perf lost: 3 of 4"));
  g_assert_true (ember_test_has_warning (profile, "damaged after"));
}

/* Another CPU's buffer, with the maps, is written after the samples. */
static void
test_order (void)
{
  g_autoptr (GString) file = ember_test_perf_new_with_clock (0);
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_perf_put_chain (file, 10, 0x1010);
  ember_test_perf_put_chain (file, 30, 0x1010, 0x1900);
  ember_test_perf_put_chain (file, 50, 0x1010, 0x1800);
  ember_test_perf_put_map (file, 40, 0x1000, 0x800, 0, "/gone/new.so");
  ember_test_perf_put_map (file, 20, 0x1000, 0x1000, 0, "/gone/old.so");

  profile = ember_test_perf_load (file, NULL);
  ember_assert_folded (profile, NULL, "[new.so];[new.so] 1\n[old.so];[old.so] 1\n[unknown] 1\n");
}

static void
end_round (GString *file)
{
  ember_test_perf_put (file, 68, 0, g_string_new (NULL));
}

/* So many megabytes that mean nothing, which put what follows into another block. */
static void
put_filler (GString *file, guint n_megabytes)
{
  static const char zeros[50000];

  for (guint i = 0; i < 21 * n_megabytes; i++)
    ember_test_perf_put (file, 12345, 0, g_string_new_len (zeros, sizeof zeros));
}

/* A map may come one round after its sample, and a deferred chain at any time. With a long way between them,
 * the file is read again. */
static void
test_rounds (gconstpointer n_megabytes)
{
  g_autoptr (GString) file = ember_test_perf_new_with_clock (0);
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_perf_put_chain (file, 20, 0x1010);
  ember_test_perf_put_chain (file, 21, PERF_CONTEXT_KERNEL, KERNEL, (guint64) -640, 77);
  end_round (file);
  put_filler (file, GPOINTER_TO_UINT (n_megabytes));
  ember_test_perf_put_chain (file, 40, 0x1010, 0x1020);
  ember_test_perf_put_map (file, 10, 0x1000, 0x1000, 0, "/gone/old.so");
  end_round (file);
  put_filler (file, 2);
  ember_test_perf_put_map (file, 30, 0x1000, 0x1000, 0, "/gone/new.so");
  end_round (file);
  put_filler (file, 2);
  ember_test_perf_put_stamped (file, 22, 0, ember_test_words_new (EMBER_TEST_WORDS (77, 1, 0x1010)), 7, 50);

  profile = ember_test_perf_load (file, NULL);
  ember_assert_folded (profile, NULL, "[new.so];[new.so] 1\n[old.so] 1\n[old.so];[kernel.kallsyms] 1\n");
}

/* The switches belong together, though the first comes rounds too late. */
static void
test_late_record (void)
{
  g_autoptr (GString) file = ember_test_perf_new_with_clock (0);
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_perf_put_stamped (file, PERF_RECORD_SWITCH, 0, g_string_new (NULL), 7, 300);
  ember_test_perf_put_chain (file, 400, 0x1010);
  end_round (file);
  end_round (file);
  put_filler (file, 2);
  ember_test_perf_put_stamped (file, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT, g_string_new (NULL), 7,
                               100);

  profile = ember_test_perf_load (file, NULL);
  g_assert_cmpint (ember_test_get_total (profile, "--state off"), ==, 200);
}

/* Records that straddle the blocks which they are unpacked into. */
static void
test_long_compressed (void)
{
  g_autoptr (GString) file = ember_test_perf_new_with_clock (0);
  g_autoptr (GString) records = g_string_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;
  char packed[60000];

  for (guint i = 0; i < 100; i++)
    {
      ember_test_perf_put_chain (records, i, 0x1000);
      put_filler (records, i % 25 == 0);
    }

  ember_test_perf_put (file, 81, 0,
                       g_string_new_len (packed, (gssize) ZSTD_compress (packed, sizeof packed, records->str,
                                                                         records->len, 1)));
  profile = ember_test_perf_load (file, NULL);
  ember_assert_folded (profile, NULL, "[unknown] 100\n");
  g_assert_false (ember_test_has_warning (profile, "cut short"));
}

/* One stream that never ends, in pieces that split its records. Returns where the last piece begins. */
static gsize
put_compressed (GString *file, guint32 type)
{
  ZSTD_CCtx *context = ZSTD_createCCtx ();
  g_autoptr (GString) records = g_string_new (NULL);
  gsize last = 0;

  for (guint i = 0; i < 10; i++)
    ember_test_perf_put_chain (records, i, 0x1000);

  for (gsize start = 0; start < records->len; start += 100)
    {
      char packed[1000];
      ZSTD_outBuffer out = { packed, sizeof packed };
      ZSTD_inBuffer in = { records->str + start, MIN (100, records->len - start) };
      GString *body = g_string_new (NULL);

      g_assert_cmpuint (ZSTD_compressStream2 (context, &out, &in, ZSTD_e_flush), ==, 0);
      ember_test_put_le (body, out.pos, type == 83 ? 8 : 0);
      g_string_append_len (body, packed, out.pos);
      ember_test_put_le (body, 0, type == 83 ? 5 : 0);
      end_round (file);
      last = file->len;
      ember_test_perf_put (file, type, 0, body);
    }

  ZSTD_freeCCtx (context);
  return last;
}

static void
test_compressed (gconstpointer type)
{
  g_autoptr (GString) file = ember_test_perf_new_with_clock (0);
  gsize last = put_compressed (file, GPOINTER_TO_UINT (type));
  g_autoptr (EmberProfile) whole = ember_test_load_data (file->str, file->len);

  ember_assert_folded (whole, NULL, "[unknown] 10\n");
  g_assert_false (ember_test_has_warning (whole, "cut short"));

  for (gsize size = last; size < file->len; size++)
    {
      g_autoptr (EmberProfile) cut = ember_test_load_data (file->str, size);

      ember_assert_folded (cut, NULL, "[unknown] 8\n");
      ember_assert_cut_after (cut, last);
    }
}

static void
test_folder (void)
{
  g_autoptr (EmberProfile) folder = load_fixture ("threads.data");
  g_autoptr (EmberProfile) member = load_fixture ("threads.data/data");
  g_autoptr (GString) alone = ember_test_read_fixture ("loaders/perf/fixtures/threads.data/data");

  g_assert_cmpint (ember_test_get_total (folder, "--metric samples"), ==, N_THREADS_SAMPLES);
  g_assert_cmpint (ember_test_get_total (member, "--metric samples"), ==, N_THREADS_SAMPLES);
  ember_assert_refused (alone->str, alone->len, EMBER_ERROR_UNSUPPORTED, "whole folder");
}

/* Its samples have no times. */
static void
test_per_thread (void)
{
  g_autoptr (EmberProfile) profile = load_fixture ("per-thread.data.gz");

  g_assert_cmpint (ember_test_get_total (profile, "--metric samples"), ==, N_PER_THREAD_SAMPLES);
  g_assert_cmpint (ember_test_get_total (profile, "--metric cpu"), ==, N_PER_THREAD_SAMPLES * 1000000);
  g_assert_cmpuint (profile->features & EMBER_FEATURE_TIMELINE, ==, 0);
}

/* perf itself refuses the file of another user. */
static void
test_other_owner (void)
{
  g_autoptr (GString) file = read_unpacked ("loaders/perf/fixtures/per-thread.data.gz");
  g_autofree char *path = write_beside ("perf.data", file->str, file->len);
  g_autoptr (EmberProfile) profile = NULL;

  if (chown (path, 12345, 12345) != 0)
    {
      g_test_skip ("Only root can give a file away");
      return;
    }

  profile = ember_test_load (path);
  g_assert_cmpint (ember_test_get_total (profile, "--metric samples"), ==, N_PER_THREAD_SAMPLES);
}

static void
test_kernel (void)
{
  g_autofree char *kallsyms = write_beside ("symbols/kallsyms",
                                            "ffffffff90000000 T _text\nffffffff90000100 T read\n"
                                            "ffffffff90000100 t __do_read\nffffffff90000200 T copy\n"
                                            "ffffffffc0000000 t xfs_read\t[xfs]\n",
                                            -1);
  g_autofree char *folder = g_path_get_dirname (kallsyms);
  g_autoptr (GString) file = ember_test_perf_new_with_clock (0);
  GString *program = ember_test_words_new (EMBER_TEST_WORDS (0xffffffffd0000000, 0x100));
  g_autoptr (EmberProfile) named = NULL;
  g_autoptr (EmberProfile) bare = NULL;

  ember_test_perf_put_map (file, 0, KERNEL, 0x1001, KERNEL, "[kernel.kallsyms]_text");
  ember_test_perf_put_map (file, 0, 0xffffffffc0000000, 0x1000, 0, "[xfs]");
  ember_test_put_padded (program, "bpf_prog_filter");
  ember_test_perf_put_stamped (file, PERF_RECORD_KSYMBOL, 0, program, 0, 0);
  ember_test_perf_put_chain (file, 1, PERF_CONTEXT_KERNEL, 0xffffffffd0000010, 0xffffffffc0000010,
                             KERNEL + 0x200);
  ember_test_perf_put_chain (file, 2, PERF_CONTEXT_KERNEL, KERNEL + 0x200, PERF_CONTEXT_USER, 0x1000);

  /* The symbols are of another boot, so those of the module do not hold. */
  named = ember_test_perf_load (file, folder);
  ember_assert_folded (named, NULL, "[unknown];copy 1\nread;[xfs];bpf_prog_filter 1\n");
  g_assert_cmpint (ember_test_get_frame (named, "[xfs]")->category, ==, EMBER_CATEGORY_KERNEL);

  bare = ember_test_perf_load (file, NULL);
  ember_assert_folded (bare, NULL,
                       "[kernel.kallsyms];[xfs];bpf_prog_filter 1\n[unknown];[kernel.kallsyms] 1\n");
}

static GString *
new_jit_file (void)
{
  GString *file = ember_test_perf_new_with_clock (0);

  g_free (write_beside ("perf-7.map", JIT_MAP, -1));
  ember_test_perf_put_map (file, 0, 0x1000, 0x3000, 0x1000, "//anon");
  return file;
}

static void
test_jit_map (void)
{
  g_autoptr (GString) file = new_jit_file ();
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_perf_put_chain (file, 1, 0x3000, 0x2100, 0x1001);
  profile = ember_test_perf_load (file, NULL);
  ember_assert_folded (profile, NULL, "first;second one;[perf-7.map] 1\n");
  g_assert_cmpint (ember_test_get_frame (profile, "first")->category, ==, EMBER_CATEGORY_JIT);
}

static void
test_jit_dump (void)
{
  g_autoptr (GString) dump =
      ember_test_jitdump_add (ember_test_jitdump_add (NULL, 10, 0x3000, "early"), 20, 0x3000, "late");
  g_autoptr (GString) file = new_jit_file ();
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_put_words (dump,
                        EMBER_TEST_WORDS ((guint64) 64 << 32 | 1, 30, 0, 0x3800, 0x3000, 0x3800, 0x100, 0));
  g_free (write_beside ("jit-7.dump", dump->str, dump->len));
  ember_test_perf_put_map (file, 0, 0x9000, 0x1000, 0, "/gone/jit-7.dump");
  ember_test_perf_put_chain (file, 5, 0x3090);
  ember_test_perf_put_chain (file, 15, 0x3090, 0x1001);
  ember_test_perf_put_chain (file, 25, 0x3090);
  ember_test_perf_put_chain (file, 35, 0x3890);

  profile = ember_test_perf_load (file, NULL);
  ember_assert_folded (profile, NULL, "[perf-7.map] 1\nfirst;early 1\nlate 2\n");
  g_assert_cmpuint (ember_test_get_frame (profile, "late")->line, ==, 9);
}

static void
test_deferred_chain (void)
{
  g_autoptr (GString) file = new_jit_file ();
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_perf_put_chain (file, 1, PERF_CONTEXT_KERNEL, KERNEL, (guint64) -640, 77);
  ember_test_perf_put_stamped (file, 22, 0, ember_test_words_new (EMBER_TEST_WORDS (77, 2, 0x2000, 0x1100)),
                               7, 2);
  profile = ember_test_perf_load (file, NULL);
  ember_assert_folded (profile, NULL, "first;second one;[kernel.kallsyms] 1\n");
}

static void
test_branch_stack (void)
{
  struct perf_event_attr attr = {
    .size = sizeof attr,
    .sample_period = 1,
    .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK,
    .branch_sample_type = PERF_SAMPLE_BRANCH_CALL_STACK | PERF_SAMPLE_BRANCH_HW_INDEX,
  };
  g_autofree char *map = write_beside ("perf-7.map", JIT_MAP, -1);
  GString *anonymous = ember_test_words_new (EMBER_TEST_WORDS (ember_test_perf_ids (7), 0x1000, 0x3000, 0));
  g_autoptr (GString) file = ember_test_perf_new ();
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_perf_put (file, 64, 0, g_string_new_len ((const char *) &attr, sizeof attr));
  ember_test_put_padded (anonymous, "//anon");
  ember_test_perf_put (file, PERF_RECORD_MMAP, PERF_RECORD_MISC_USER, anonymous);
  ember_test_perf_put (file, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
                       ember_test_words_new (EMBER_TEST_WORDS (ember_test_perf_ids (7), 3, PERF_CONTEXT_USER,
                                                               0x2010, 0xbad, 1, 0, 0x1000, 0x2000, 0)));
  profile = ember_test_perf_load (file, NULL);
  ember_assert_folded (profile, "--metric cycles", "first;second one 1\n");
}

/* Without perf, the rest is still read. */
static void
test_unread (void)
{
  const guint64 registers[] = { 1, 2 };
  g_autoptr (GString) file = ember_test_perf_new_with_clock (0x3);
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_perf_put (file, 71, 0, ember_test_words_new (EMBER_TEST_WORDS (8)));
  ember_test_put_le (file, 0, 8);
  ember_test_perf_put_sample (file,
                              (EmberTestSample){ 1, 7, 1, .registers = { (const char *) registers, 16 } });

  profile = ember_test_perf_load (file, NULL);
  ember_assert_folded (profile, NULL, "[unknown] 1\n");
  g_assert_true (ember_test_has_warning (profile, "hardware trace"));
  g_assert_true (ember_test_has_warning (profile, "x86-64 or AArch64: 1 of 1"));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  /* None of this may need perf. */
  g_setenv ("PATH", "/nonexistent", TRUE);

  g_test_add_func ("/perf-data/like-text", test_like_text);
  g_test_add_func ("/perf-data/cut", test_cut);
  g_test_add_func ("/perf-data/refusals", test_refusals);
  g_test_add_func ("/perf-data/damage", test_damage);
  g_test_add_func ("/perf-data/order", test_order);
  g_test_add_data_func ("/perf-data/compressed", GUINT_TO_POINTER (81), test_compressed);
  g_test_add_data_func ("/perf-data/compressed-with-size", GUINT_TO_POINTER (83), test_compressed);
  g_test_add_func ("/perf-data/long-compressed", test_long_compressed);
  g_test_add_data_func ("/perf-data/rounds", GUINT_TO_POINTER (2), test_rounds);
  g_test_add_data_func ("/perf-data/long-round", GUINT_TO_POINTER (40), test_rounds);
  g_test_add_func ("/perf-data/late-record", test_late_record);
  g_test_add_func ("/perf-data/folder", test_folder);
  g_test_add_func ("/perf-data/per-thread", test_per_thread);
  g_test_add_func ("/perf-data/other-owner", test_other_owner);
  g_test_add_func ("/perf-data/kernel", test_kernel);
  g_test_add_func ("/perf-data/jit-map", test_jit_map);
  g_test_add_func ("/perf-data/jit-dump", test_jit_dump);
  g_test_add_func ("/perf-data/deferred-chain", test_deferred_chain);
  g_test_add_func ("/perf-data/branch-stack", test_branch_stack);
  g_test_add_func ("/perf-data/unread", test_unread);

  return g_test_run ();
}
