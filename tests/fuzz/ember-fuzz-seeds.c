/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the tests' fixtures into inputs for the targets. */

#include "ember-fuzz-private.h"

#include "ember-ctf-feed.h"
#include "ember-ctf-folders.h"
#include "ember-formats.h"
#include "ember-test-pack.h"

#define MAX_SEED_BYTES 20000U
#define MAX_MEMBER_BYTES 8192U
#define MAX_UFTRACE_BYTES 480U
#define MAX_UFTRACE_LINE_BYTES 160U
#define N_CTF_RECORDS 80
#define N_CTF_RECORDS_A_SEED 8
#define CTF_PACKET_BYTES 128U

/* The entries of a folder under tests/, as EmberInput; none if it does not exist. */
static GPtrArray *
list_folder (const char *area, const char *first, const char *second)
{
  g_autofree char *path = g_build_filename (EMBER_TEST_SOURCE_DIR, area, first, second, NULL);
  g_autoptr (EmberInput) folder = ember_input_new_for_path (path, second, NULL, NULL);
  g_auto (GStrv) names = folder != NULL ? ember_input_list (folder, NULL) : NULL;
  GPtrArray *entries = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_input_unref);

  for (gsize i = 0; names != NULL && names[i] != NULL; i++)
    g_ptr_array_add (entries, ember_input_new_child (folder, names[i], NULL));

  return entries;
}

static GBytes *
read_unpacked (EmberInput *input, gsize max_size)
{
  g_autoptr (EmberReader) reader = ember_input_open (input);
  gsize size = ember_reader_fill (reader, max_size);

  return g_bytes_new (reader->next, MIN (size, max_size));
}

void
ember_fuzz_bundle_add (GString *bundle, const char *name, gconstpointer data, gsize size)
{
  g_string_append_printf (bundle, EMBER_FUZZ_BUNDLE_MARK "%s\n", name);
  g_string_append_len (bundle, data, (gssize) size);
}

/* Most of uftrace's "info" is a few long lines about the functions of the C library. */
static GBytes *
read_short_lines (EmberInput *input)
{
  g_autoptr (EmberReader) reader = ember_input_open (input);
  GString *text = g_string_new (NULL);
  EmberSlice line;

  while (ember_reader_read_line (reader, &line))
    g_string_append_c (
        g_string_append_len (text, line.text, (gssize) MIN (line.length, MAX_UFTRACE_LINE_BYTES)), '\n');

  return g_string_free_to_bytes (text);
}

static void
bundle_add_file (GString *bundle, EmberInput *input, gsize max_size)
{
  g_autofree char *name = g_path_get_basename (ember_input_get_path (input));
  g_autoptr (GBytes) bytes =
      g_str_equal (name, "info")
          ? read_short_lines (input)
          : read_unpacked (input, g_str_has_suffix (name, ".dbg") ? MAX_MEMBER_BYTES : max_size);

  ember_fuzz_bundle_add (bundle, name, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

void
ember_fuzz_add_files (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  g_autoptr (GPtrArray) entries = list_folder ("loaders", target->name, "fixtures");

  for (guint i = 0; i < entries->len; i++)
    if (!ember_input_is_folder (entries->pdata[i]))
      g_ptr_array_add (seeds, read_unpacked (entries->pdata[i], MAX_SEED_BYTES));
}

void
ember_fuzz_add_trace_events (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);

  ember_fuzz_add_files (target, seeds);
  ember_fuzz_add_files (&(EmberFuzzTarget){ "cpuprofile" }, profiles);
  for (guint i = 0; i < profiles->len; i++)
    {
      GString *text = g_string_new (EMBER_FUZZ_V8_MARK);

      g_string_append_len (text, g_bytes_get_data (profiles->pdata[i], NULL),
                           (gssize) g_bytes_get_size (profiles->pdata[i]));
      g_ptr_array_add (seeds, g_string_free_to_bytes (text));
    }
}

void
ember_fuzz_add_perf_text (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  g_autoptr (GPtrArray) entries = list_folder ("loaders", "perf", "fixtures");

  for (guint i = 0; i < entries->len; i++)
    if (strstr (ember_input_get_name (entries->pdata[i]), ".txt") != NULL)
      g_ptr_array_add (seeds, read_unpacked (entries->pdata[i], MAX_SEED_BYTES));
}

static void
add_bundles (const char *format, gsize max_member_size, GPtrArray *seeds)
{
  g_autoptr (GPtrArray) entries = list_folder ("loaders", format, "fixtures");

  for (guint i = 0; i < entries->len; i++)
    if (ember_input_is_folder (entries->pdata[i]))
      {
        g_autoptr (GPtrArray) files =
            list_folder ("loaders", format, ember_input_get_name (entries->pdata[i]));
        GString *bundle = g_string_new (NULL);

        for (guint j = 0; j < files->len; j++)
          bundle_add_file (bundle, files->pdata[j], max_member_size);
        g_ptr_array_add (seeds, g_string_free_to_bytes (bundle));
      }
}

void
ember_fuzz_add_uftrace (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  add_bundles ("uftrace", MAX_UFTRACE_BYTES, seeds);
}

void
ember_fuzz_add_ctf_traces (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  add_bundles ("ctf", MAX_MEMBER_BYTES, seeds);
}

/* No fixture has a kernel trace, so a record of each of the kernel's kinds in turn follows each call. */
static void
add_kernel_record (GString *records, EmberCtfRecord record, guint position)
{
  record.kind = EMBER_CTF_SWITCH + position % (EMBER_CTF_TIMER_EXIT - EMBER_CTF_SWITCH + 1);
  record.values[0] = position % 4 == 0 ? 0 : record.tid;
  record.values[1] = position % 4 == 0 ? record.tid : 0;
  record.values[2] = position % 5;
  record.text_length = 0;
  g_string_append_len (records, (const char *) &record, sizeof record);
}

static void
add_decoded (const char *trace, GPtrArray *seeds)
{
  g_autoptr (GPtrArray) arguments = g_ptr_array_new ();
  g_autoptr (EmberCtfFeed) feed = NULL;
  g_autoptr (GString) records = g_string_new (NULL);
  EmberCtfRecord record;
  EmberSlice text;

  g_ptr_array_add (arguments, (char *) trace);
  g_ptr_array_add (arguments, (char *) trace);
  feed = ember_ctf_feed_new (arguments, 1, NULL, NULL);
  g_assert_nonnull (feed);

  for (guint i = 1; i <= N_CTF_RECORDS && ember_ctf_feed_read (feed, &record, &text); i++)
    {
      g_string_append_len (records, (const char *) &record, sizeof record);
      g_string_append_len (records, text.text, (gssize) text.length);
      if (record.kind <= EMBER_CTF_TOP_EXIT)
        add_kernel_record (records, record, i);

      if (i % N_CTF_RECORDS_A_SEED == 0)
        {
          g_ptr_array_add (seeds, g_bytes_new (records->str, records->len));
          g_string_truncate (records, 0);
        }
    }
}

/* A real packet is 4 KiB or more, but only its magic number and its sizes are read before the decoder. */
static GBytes *
make_ctf_packets (void)
{
  static const guint32 bits = 8 * CTF_PACKET_BYTES;
  guint32 metadata[CTF_PACKET_BYTES / 4] = { EMBER_CTF_METADATA_MAGIC, [6] = bits, [7] = bits };
  guint32 stream[CTF_PACKET_BYTES / 2] = {
    EMBER_CTF_STREAM_MAGIC, [12] = bits, [14] = bits, [32] = EMBER_CTF_STREAM_MAGIC, [44] = bits, [46] = bits,
  };
  GString *bundle = g_string_new (NULL);

  ember_fuzz_bundle_add (bundle, "metadata", metadata, sizeof metadata);
  ember_fuzz_bundle_add (bundle, "calls_0", stream, sizeof stream);
  return g_string_free_to_bytes (bundle);
}

void
ember_fuzz_add_ctf_parts (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  g_autoptr (GPtrArray) entries = list_folder ("loaders", "ctf", "fixtures");

  g_ptr_array_add (seeds, make_ctf_packets ());
  for (guint i = 0; i < entries->len; i++)
    if (ember_input_is_folder (entries->pdata[i]))
      add_decoded (ember_input_get_path (entries->pdata[i]), seeds);
}

static void
add_all_files (GPtrArray *seeds)
{
  for (const EmberLoader *const *loader = ember_formats_get_all (); *loader != NULL; loader++)
    ember_fuzz_add_files (&(EmberFuzzTarget){ (*loader)->id }, seeds);
}

void
ember_fuzz_add_everything (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  add_all_files (seeds);
  ember_fuzz_add_uftrace (target, seeds);
  ember_fuzz_add_options (target, seeds);
}

void
ember_fuzz_add_containers (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  static const char *const filters[] = { "gzip", "zstd", "xz", "bzip2", "lz4" };
  static const char utf16[] = "\xff\xfem\0;\0\x3d\xd8\x25\xdd \0003\0\r\0\n\0";
  static const char folded[] = "main;parse 3\nmain;draw 4\n";
  static const EmberTestEntry members[] = {
    { "run/" },
    { "run/a.folded", folded },
    { "run/b.json", "[{\"ph\":\"X\",\"name\":\"f\",\"ts\":1,\"dur\":2}]" },
    { NULL },
  };

  add_all_files (seeds);
  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++)
    g_ptr_array_add (seeds, ember_test_compress (filters[i], folded, strlen (folded)));

  g_ptr_array_add (seeds, g_bytes_new_static (utf16, sizeof utf16 - 1));
  g_ptr_array_add (seeds, ember_test_archive ("zip", NULL, members));
  g_ptr_array_add (seeds, ember_test_archive ("pax", NULL, members));
  g_ptr_array_add (seeds, ember_test_archive ("gnutar", "gzip", members));
}

static GBytes *
read_file (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  return g_file_load_bytes (file, NULL, NULL, NULL);
}

void
ember_fuzz_add_symbols (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  g_ptr_array_add (seeds, read_file (ember_test_get_source ("loaders/ctf/fixtures/demo.nm")));
  g_ptr_array_add (seeds, read_file (ember_test_get_source ("loaders/ctf/fixtures/libshape.nm")));
  g_ptr_array_add (seeds, read_file (EMBER_FUZZ_LIBRARY));
}

GPtrArray *
ember_fuzz_dup_seeds (const EmberFuzzTarget *target)
{
  GPtrArray *seeds = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);

  target->add_seeds (target, seeds);
  return seeds;
}

GPtrArray *
ember_fuzz_dup_findings (const EmberFuzzTarget *target)
{
  g_autoptr (GPtrArray) entries = list_folder ("fuzz", "findings", target->name);
  GPtrArray *findings = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);

  for (guint i = 0; i < entries->len; i++)
    g_ptr_array_add (findings, read_file (ember_input_get_path (entries->pdata[i])));

  return findings;
}
