/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the tests' fixtures into inputs for the targets. */

#include "ember-fuzz-private.h"

#include "ember-ctf-feed.h"
#include "ember-formats.h"
#include "ember-test-pack.h"

/* A shorter input runs faster, and a change in it is likelier to matter. */
#define MAX_SEED_BYTES 20000U
#define MAX_MEMBER_BYTES 8192U
#define N_CTF_RECORDS 80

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

static void
bundle_add_file (GString *bundle, EmberInput *input)
{
  g_autofree char *name = g_path_get_basename (ember_input_get_path (input));
  g_autoptr (GBytes) bytes =
      read_unpacked (input, g_str_equal (name, "info") ? MAX_SEED_BYTES : MAX_MEMBER_BYTES);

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
ember_fuzz_add_folders (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  g_autoptr (GPtrArray) entries = list_folder ("loaders", target->name, "fixtures");

  for (guint i = 0; i < entries->len; i++)
    if (ember_input_is_folder (entries->pdata[i]))
      {
        g_autoptr (GPtrArray) files =
            list_folder ("loaders", target->name, ember_input_get_name (entries->pdata[i]));
        GString *bundle = g_string_new (NULL);

        for (guint j = 0; j < files->len; j++)
          bundle_add_file (bundle, files->pdata[j]);
        g_ptr_array_add (seeds, g_string_free_to_bytes (bundle));
      }
}

void
ember_fuzz_add_ctf_traces (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  ember_fuzz_add_folders (&(EmberFuzzTarget){ "ctf" }, seeds);
}

/* No fixture has a kernel trace, so a record of each of the kernel's kinds in turn follows each call. */
static void
add_kernel_record (GString *records, EmberCtfRecord record, guint position)
{
  record.kind = EMBER_CTF_SWITCH + position % (EMBER_CTF_INTERRUPT_EXIT - EMBER_CTF_SWITCH + 1);
  record.values[0] = position % 4 == 0 ? 0 : record.tid;
  record.values[1] = position % 4 == 0 ? record.tid : 0;
  record.values[2] = position % 5;
  record.text_length = 0;
  g_string_append_len (records, (const char *) &record, sizeof record);
}

static GBytes *
decode_ctf (const char *trace)
{
  g_autoptr (GPtrArray) arguments = g_ptr_array_new ();
  g_autoptr (EmberInput) listing = ember_input_new_for_path (
      ember_test_get_source ("loaders/ctf/fixtures/demo.nm"), "demo.nm", NULL, NULL);
  g_autoptr (EmberCtfFeed) feed = NULL;
  g_autoptr (GString) records = g_string_new (NULL);
  GString *bundle = g_string_new (NULL);
  EmberCtfRecord record;
  EmberSlice text;

  g_ptr_array_add (arguments, (char *) trace);
  g_ptr_array_add (arguments, (char *) trace);
  feed = ember_ctf_feed_new (arguments, 1, NULL, NULL);
  g_assert_nonnull (feed);

  for (guint i = 0; i < N_CTF_RECORDS && ember_ctf_feed_read (feed, &record, &text); i++)
    {
      g_string_append_len (records, (const char *) &record, sizeof record);
      g_string_append_len (records, text.text, (gssize) text.length);
      if (record.kind <= EMBER_CTF_TOP_EXIT)
        add_kernel_record (records, record, i);
    }

  bundle_add_file (bundle, listing);
  ember_fuzz_bundle_add (bundle, "records", records->str, records->len);
  return g_string_free_to_bytes (bundle);
}

void
ember_fuzz_add_ctf_records (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  g_autoptr (GPtrArray) entries = list_folder ("loaders", "ctf", "fixtures");

  for (guint i = 0; i < entries->len; i++)
    if (ember_input_is_folder (entries->pdata[i]))
      g_ptr_array_add (seeds, decode_ctf (ember_input_get_path (entries->pdata[i])));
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

  for (const EmberLoader *const *loader = ember_formats_get_all (); *loader != NULL; loader++)
    ember_fuzz_add_files (&(EmberFuzzTarget){ (*loader)->id }, seeds);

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
