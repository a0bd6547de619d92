/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../ember-test-loading.h"

enum
{
  ENTER,
  EXIT,
  UNWIND,
  UNUSED,
};

/* The ids of METHODS. */
enum
{
  MAIN = 0,
  LOAD = 4,
  READ = 8,
};

#define METHODS                                                                                              \
  "0\torg/shop/"                                                                                             \
  "App\tmain\t()V\tApp.java\t12\n0x4\torg.shop.App\tload\t()V\tApp.java\t-1\n0x8\tIo\tread\t()I\n"

typedef struct
{
  guint thread;
  guint32 word;
  guint32 time_us;
  guint32 wall_us; /* with two clocks, of which the first is the CPU's */
} Record;

static void
put_header (GString *file, guint version, guint record_size)
{
  g_string_append (file, "SLOW");
  ember_test_put_le (file, version, 2);
  ember_test_put_le (file, 18, 2);
  ember_test_put_le (file, 0, 8);
  ember_test_put_le (file, record_size, 2);
}

static GString *
make_classic (const char *settings, const Record *records, gsize n_records)
{
  gboolean dual = strstr (settings, "dual") != NULL;
  GString *file = g_string_new (NULL);

  g_string_printf (file, "*version\n3\n%s\n*threads\n1\tmain thread\n*methods\n" METHODS "*end\n", settings);
  put_header (file, 3, dual ? 14 : 10);

  for (gsize i = 0; i < n_records; i++)
    {
      ember_test_put_le (file, records[i].thread, 2);
      ember_test_put_le (file, records[i].word, 4);
      ember_test_put_le (file, records[i].time_us, 4);
      ember_test_put_le (file, records[i].wall_us, dual ? 4 : 0);
    }

  return file;
}

static EmberProfile *
load_classic (const char *settings, const Record *records, gsize n_records)
{
  g_autoptr (GString) file = make_classic (settings, records, n_records);

  return ember_test_load_data (file->str, file->len);
}

static const Record dual_records[] = {
  { 1, MAIN | ENTER, 50, 100 },
  { 1, READ | ENTER, 55, 104 },
  { 1, READ | UNWIND, 57, 134 },
  { 1, MAIN | EXIT, 58, 135 },
};

static void
test_dual_clock (void)
{
  g_autoptr (EmberProfile) profile = load_classic ("clock=dual", dual_records, G_N_ELEMENTS (dual_records));

  ember_assert_folded (profile, NULL, "org.shop.App.main 5000\norg.shop.App.main;Io.read 30000\n");
  ember_assert_folded (profile, "--metric cpu", "org.shop.App.main 6000\norg.shop.App.main;Io.read 2000\n");
  ember_assert_folded (profile, "--state on", "org.shop.App.main 5000\norg.shop.App.main;Io.read 2000\n");
  ember_assert_folded (profile, "--state off", "org.shop.App.main;Io.read 28000\n");
  g_assert_cmpstr (profile->threads[0].name, ==, "main thread");
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

static void
test_source (void)
{
  g_autoptr (EmberProfile) profile = load_classic ("clock=dual", dual_records, G_N_ELEMENTS (dual_records));
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);
  const EmberFrame *frame = &profile->frames[ember_test_get_row (table, "org.shop.App.main")->frame];

  g_assert_cmpstr (ember_profile_get_string (profile, frame->file), ==, "org/shop/App.java");
  g_assert_cmpstr (ember_profile_get_string (profile, frame->module), ==, "org.shop");
  g_assert_cmpuint (frame->first_line, ==, 12);
}

static void
test_cpu_clock (void)
{
  static const Record records[] = { { 40000, 0x18cc | ENTER, 7 }, { 40000, 0x18cc | EXIT, 9 } };
  g_autoptr (EmberProfile) profile = load_classic ("clock=thread-cpu", records, G_N_ELEMENTS (records));

  ember_assert_folded (profile, "--metric cpu --thread 40000", "[unknown 0x18cc] 2000\n");
  g_assert_false (ember_profile_has (profile, EMBER_FEATURE_TIMELINE));
  g_assert_nonnull (ember_profile_get_advice (profile, EMBER_FEATURE_TIMELINE));
  g_assert_true (ember_test_has_warning (profile, "no name"));
}

static void
test_unbalanced (void)
{
  static const Record records[] = {
    { 1, LOAD | ENTER, 0 }, { 1, READ | ENTER, 1 }, { 1, READ | UNUSED, 2 },
    { 1, LOAD | EXIT, 3 },  { 1, MAIN | EXIT, 7 },
  };
  g_autoptr (EmberProfile) profile = load_classic ("clock=wall", records, G_N_ELEMENTS (records));

  ember_assert_folded (profile, NULL,
                       "org.shop.App.main 4000\norg.shop.App.main;org.shop.App.load 1000\n"
                       "org.shop.App.main;org.shop.App.load;Io.read 2000\n");
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_NEVER_ENTERED], ==, 1);
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_DROPPED], ==, 1);
}

static void
test_wrap_and_fall (void)
{
  static const Record records[] = {
    { 1, MAIN | ENTER, G_MAXUINT32 - 1 },
    { 1, READ | ENTER, 8 },
    { 1, READ | EXIT, 5 },
    { 1, MAIN | EXIT, 9 },
  };
  g_autoptr (EmberProfile) profile = load_classic ("clock=global", records, G_N_ELEMENTS (records));

  ember_assert_folded (profile, NULL, "org.shop.App.main 11000\n");
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_TIME_RAISED], ==, 1);
}

/* Several batches, in which threads come and go while the first stays in its call. */
static void
test_long_trace (void)
{
  const guint32 n_calls = 300000;
  g_autoptr (GArray) records = g_array_new (FALSE, FALSE, sizeof (Record));
  g_autoptr (EmberProfile) profile = NULL;

  g_array_append_vals (records, &(Record){ 1, MAIN | ENTER, 0 }, 1);
  for (guint32 i = 0; i < n_calls; i++)
    {
      guint thread = 2 + i / 50000 * 3 + i % 3;
      Record call[] = { { thread, READ | ENTER, 3 * i }, { thread, READ | EXIT, 3 * i + 2 } };

      g_array_append_vals (records, call, G_N_ELEMENTS (call));
    }
  g_array_append_vals (records, &(Record){ 1, MAIN | EXIT, 3 * n_calls }, 1);
  profile = load_classic ("clock=wall", (const Record *) records->data, records->len);

  ember_assert_folded (profile, NULL, "Io.read 600000000\norg.shop.App.main 900000000\n");
  g_assert_cmpuint (profile->n_threads, ==, 19);
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_TIME_RAISED], ==, 0);
}

static void
test_overflow_and_cut (void)
{
  g_autoptr (GString) file =
      make_classic ("clock=dual\ndata-file-overflow=true", dual_records, G_N_ELEMENTS (dual_records));
  g_autoptr (EmberProfile) profile = ember_test_load_data (file->str, file->len - 1);

  ember_assert_folded (profile, NULL, "org.shop.App.main 4000\norg.shop.App.main;Io.read 30000\n");
  ember_assert_cut_after (profile, file->len - 14);
  g_assert_true (ember_test_has_warning (profile, "overflowed"));
}

static void
test_bad_headers (void)
{
  static const struct
  {
    guint version, record_size;
    EmberError code;
    const char *cause;
  } cases[] = {
    { 9, 14, EMBER_ERROR_UNSUPPORTED, "version 9" },
    { 0xf3, 1186, EMBER_ERROR_DAMAGED, "record size" },
    { 0xf3, 14, EMBER_ERROR_EMPTY, "no events" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) file = g_string_new (NULL);

      put_header (file, cases[i].version, cases[i].record_size);
      ember_assert_refused (file->str, file->len, cases[i].code, cases[i].cause);
    }
}

static const char *
get_fixture (const char *layout)
{
  g_autofree char *relative = g_strdup_printf ("loaders/android/fixtures/%s.trace", layout);

  return ember_test_get_source (relative);
}

static char *
fold_fixture (const char *layout, const char *options)
{
  g_autoptr (EmberProfile) profile = ember_test_load (get_fixture (layout));
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, options);

  g_assert_cmpuint (profile->warnings->len, ==, 0);
  return ember_test_fold (graph);
}

static gint64
total_fixture (const char *layout, const char *options)
{
  g_autoptr (EmberProfile) profile = ember_test_load (get_fixture (layout));

  return ember_test_get_total (profile, options);
}

/* The fixtures are one synthetic run. A step of it lasts 1 µs, or 40 ns in the layouts that are finer. */
static void
test_layouts_agree (void)
{
  static const char *const layouts[] = { "v1", "v2", "stream", "blocks-us" };
  g_autofree char *expected = fold_fixture ("v3", "--metric wall --by-thread --by name");

  g_assert_cmpstr (expected, !=, "");
  for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++)
    {
      g_autofree char *folded = fold_fixture (layouts[i], "--metric wall --by-thread --by name");

      g_assert_cmpstr (folded, ==, expected);
    }

  g_assert_cmpint (total_fixture ("blocks-ns", NULL) * 25, ==, total_fixture ("v3", NULL));
  g_assert_cmpint (total_fixture ("blocks-ticks", NULL) * 25, ==, total_fixture ("v3", NULL));
  g_assert_cmpint (total_fixture ("blocks-ticks", "--metric cpu") * 25, ==,
                   total_fixture ("v3", "--metric cpu"));
}

/* These layouts end in a summary, so no cut can go unnoticed. */
static void
test_every_cut_is_reported (gconstpointer layout)
{
  g_autofree char *data = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (get_fixture (layout), &data, &size, NULL));

  for (gsize kept = 0; kept < size; kept += 7)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (EmberProfile) profile = ember_test_try_load_data (data, kept, &error);

      g_assert_true (profile != NULL ? ember_test_has_warning (profile, "cut short") : error != NULL);
    }
}

/* A block of version 4 for thread 1. Each event is a method with its action, and a time, both as deltas. */
static void
put_block (GString *file, const char *events, gsize size)
{
  g_string_append_c (file, 2);
  ember_test_put_le (file, 1, 4);
  ember_test_put_le (file, 0, 3);
  ember_test_put_le (file, size, 4);
  g_string_append_len (file, events, size);
}

static void
test_broken_block (void)
{
  g_autoptr (GString) file = g_string_new ("SLOW\4");
  g_autoptr (EmberProfile) profile = NULL;

  while (file->len < 32)
    g_string_append_c (file, 0);
  put_block (file, "\4\1\x80", 3);
  put_block (file, "\5\x09", 2);
  profile = ember_test_load_data (file->str, file->len);

  g_assert_cmpint (ember_test_get_total (profile, NULL), ==, 8);
  g_assert_true (ember_test_has_warning (profile, "Damaged blocks of events: 1 of 2"));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/android/dual-clock", test_dual_clock);
  g_test_add_func ("/android/source", test_source);
  g_test_add_func ("/android/cpu-clock", test_cpu_clock);
  g_test_add_func ("/android/unbalanced", test_unbalanced);
  g_test_add_func ("/android/wrap-and-fall", test_wrap_and_fall);
  g_test_add_func ("/android/long-trace", test_long_trace);
  g_test_add_func ("/android/overflow-and-cut", test_overflow_and_cut);
  g_test_add_func ("/android/bad-headers", test_bad_headers);
  g_test_add_func ("/android/layouts-agree", test_layouts_agree);
  g_test_add_data_func ("/android/cut/stream", "stream", test_every_cut_is_reported);
  g_test_add_data_func ("/android/cut/blocks", "blocks-ticks", test_every_cut_is_reported);
  g_test_add_func ("/android/broken-block", test_broken_block);

  return g_test_run ();
}
