/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../ember-test-loading.h"
#include "ember-test-events.h"

/* A field of bytes, all of which are written out here: tags, and integers below 128. */
#define PUT(file, number, ...)                                                                               \
  put (file, number, (const char[]){ __VA_ARGS__ }, sizeof ((char[]){ __VA_ARGS__ }))
#define INTEGER(number, value) (number) << 3, (value)
#define BYTES(number, size) (number) << 3 | 2, (size)

enum
{
  SAMPLE_TYPE = 1,
  SAMPLE,
  MAPPING,
  LOCATION,
  FUNCTION,
  STRING,
  DROP_FRAMES,
  KEEP_FRAMES,
  PERIOD = 12,
  DEFAULT_SAMPLE_TYPE = 14,
};

static void
put (GString *file, guint number, const char *bytes, gsize size)
{
  g_string_append_len (file, (const char[]){ BYTES (number, size) }, 2);
  g_string_append_len (file, bytes, size);
}

/* Location 50 is add() inlined into main(), and 60 has no symbol. */
static GString *
make_tables (void)
{
  static const char *const strings[] = { "",     "space", "bytes", "delay",       "milliseconds",
                                         "main", "add",   "app.c", "/lib/libz.so" };
  GString *file = g_string_new (NULL);

  PUT (file, SAMPLE_TYPE, INTEGER (1, 1), INTEGER (2, 2));
  PUT (file, SAMPLE_TYPE, INTEGER (1, 3), INTEGER (2, 4));
  PUT (file, LOCATION, INTEGER (1, 50), INTEGER (2, 9), BYTES (4, 4), INTEGER (1, 21), INTEGER (2, 4),
       BYTES (4, 4), INTEGER (1, 20), INTEGER (2, 12));
  PUT (file, LOCATION, INTEGER (1, 60), INTEGER (2, 9));
  PUT (file, FUNCTION, INTEGER (1, 20), INTEGER (2, 5), INTEGER (4, 7), INTEGER (5, 10));
  PUT (file, FUNCTION, INTEGER (1, 21), INTEGER (3, 6));
  PUT (file, MAPPING, INTEGER (1, 9), INTEGER (5, 8));

  for (gsize i = 0; i < G_N_ELEMENTS (strings); i++)
    put (file, STRING, strings[i], strlen (strings[i]));

  return file;
}

/* One sample is packed, and the other is not. */
static GString *
make_profile (void)
{
  GString *file = make_tables ();

  PUT (file, SAMPLE, BYTES (1, 2), 60, 50, BYTES (2, 2), 100, 3);
  PUT (file, SAMPLE, INTEGER (2, 8), INTEGER (1, 50), INTEGER (2, 0));

  return file;
}

static void
test_metrics (void)
{
  g_autoptr (GString) file = make_profile ();
  g_autoptr (EmberProfile) profile = ember_test_load_data (file->str, file->len);
  g_autoptr (EmberProfile) chosen = NULL;

  ember_assert_folded (profile, NULL, "main;add;[libz.so] 3000000\n");
  ember_assert_folded (profile, "--metric space", "main;add 8\nmain;add;[libz.so] 100\n");
  g_assert_cmpint (profile->metrics[0].unit, ==, EMBER_UNIT_NANOSECONDS);
  g_assert_cmpuint (profile->warnings->len, ==, 1);
  g_assert_true (ember_test_has_warning (profile, "without symbols: 1 of 2"));

  g_string_append_len (file, (const char[]){ INTEGER (DEFAULT_SAMPLE_TYPE, 1) }, 2);
  chosen = ember_test_load_data (file->str, file->len);
  g_assert_cmpstr (chosen->metrics[0].name, ==, "space");
  g_assert_cmpint (chosen->metrics[0].unit, ==, EMBER_UNIT_BYTES);
}

static void
test_frames (void)
{
  g_autoptr (GString) file = make_profile ();
  g_autoptr (EmberProfile) profile = ember_test_load_data (file->str, file->len);
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);
  const EmberFrame *outer = &profile->frames[ember_test_get_row (table, "main")->frame];
  const EmberFrame *inner = &profile->frames[ember_test_get_row (table, "add")->frame];

  g_assert_cmpstr (ember_profile_get_string (profile, outer->file), ==, "app.c");
  g_assert_cmpstr (ember_profile_get_string (profile, outer->module), ==, "libz.so");
  g_assert_cmpuint (outer->first_line, ==, 10);
  g_assert_cmpuint (outer->line, ==, 12);
  g_assert_cmpint (outer->category, ==, EMBER_CATEGORY_CODE);
  g_assert_cmpuint (inner->line, ==, 4);
  g_assert_cmpint (inner->category, ==, EMBER_CATEGORY_INLINED);
}

static void
test_labels (void)
{
  g_autoptr (GString) file = make_profile ();
  g_autoptr (EmberProfile) profile = NULL;

  /* Not every sample has a state, so this one's is a label like any other. */
  put (file, STRING, "state", strlen ("state"));
  put (file, STRING, "blocked", strlen ("blocked"));
  PUT (file, SAMPLE, INTEGER (1, 50), BYTES (2, 2), 1, 1, BYTES (3, 4), INTEGER (1, 9), INTEGER (2, 10),
       BYTES (3, 6), INTEGER (1, 1), INTEGER (3, 64), INTEGER (4, 2), BYTES (3, 4), INTEGER (1, 3),
       INTEGER (3, 7));
  profile = ember_test_load_data (file->str, file->len);

  ember_assert_dump (labels, profile, "add {state: blocked, space: 64 bytes, delay: 7}\n");
}

static void
test_negative_value (void)
{
  g_autoptr (GString) file = make_profile ();
  g_autoptr (EmberProfile) profile = NULL;

  PUT (file, SAMPLE, INTEGER (1, 50), BYTES (2, 11), -2, -1, -1, -1, -1, -1, -1, -1, -1, 1, 0);
  profile = ember_test_load_data (file->str, file->len);
  ember_assert_folded (profile, "--metric space", "main;add 6\nmain;add;[libz.so] 100\n");
}

static void
test_damage (void)
{
  g_autoptr (GString) file = make_tables ();
  g_autoptr (EmberProfile) profile = NULL;

  ember_assert_refused (file->str, file->len, EMBER_ERROR_EMPTY, "no samples");

  PUT (file, SAMPLE, INTEGER (1, 99), BYTES (2, 2), 1, 1);
  PUT (file, SAMPLE, INTEGER (1, 50), BYTES (2, 1), 1);
  PUT (file, SAMPLE, INTEGER (1, 50), BYTES (2, 2), 1, 1);
  profile = ember_test_load_data (file->str, file->len - 1);

  ember_assert_folded (profile, NULL, "[unknown] 1000000\n");
  g_assert_true (ember_test_has_warning (profile, "does not hold"));
  g_assert_true (ember_test_has_warning (profile, "Damaged samples: 1 of 2"));
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_DROPPED], ==, 1);
  g_assert_true (ember_test_has_warning (profile, "cut short"));
}

static EmberProfile *
load_fixture (const char *name)
{
  g_autofree char *relative = g_strconcat ("loaders/pprof/fixtures/", name, NULL);

  return ember_test_load (ember_test_get_source (relative));
}

static void
test_mangled (void)
{
  g_autoptr (EmberProfile) profile = load_fixture ("mangled.pb.gz");

  ember_assert_folded (profile, NULL, "main;app::parse 3000000\n");
}

static void
test_units (void)
{
  g_autoptr (EmberProfile) profile = load_fixture ("units.pb.gz");

  ember_assert_folded (profile, "--metric a", "main 1000000000\n");
  ember_assert_folded (profile, "--metric b", "main 1000\n");
  ember_assert_folded (profile, "--metric c", "main 1024\n");
  ember_assert_folded (profile, "--metric d", "main 1099511627776\n");
}

static void
test_diff_base (void)
{
  g_autoptr (EmberProfile) profile = load_fixture ("diff-base.pb.gz");

  ember_assert_folded (profile, NULL, "main;a 150000000\nmain;b 51000000\n");
  ember_assert_folded (profile, "--metric before", "main;a 100000000\nmain;b 100000000\n");
  g_assert_true (profile->metrics[1].flags & EMBER_METRIC_BASELINE);
}

/* Its one stack is [libz.so];main;add;main;add, with each add() inlined. */
static EmberProfile *
load_dropping (const char *drop, const char *keep)
{
  g_autoptr (GString) file = make_tables ();

  put (file, STRING, drop, strlen (drop));
  put (file, STRING, keep, strlen (keep));
  g_string_append_len (file, ((const char[]){ INTEGER (DROP_FRAMES, 9), INTEGER (KEEP_FRAMES, 10) }), 4);
  PUT (file, SAMPLE, BYTES (1, 3), 50, 50, 60, BYTES (2, 2), 1, 1);

  return ember_test_load_data (file->str, file->len);
}

static void
test_drop_frames (void)
{
  g_autoptr (EmberProfile) allocator = load_fixture ("drop-frames.pb.gz");
  g_autoptr (EmberProfile) inlined = load_dropping ("a.d", "");
  g_autoptr (EmberProfile) kept = load_dropping ("a.d", "add");
  g_autoptr (EmberProfile) invalid = load_dropping ("a(", "");

  ember_assert_folded (allocator, NULL, "main;parse 3000\nmain;render 1000\n");
  ember_assert_folded (inlined, "--metric space", "[libz.so];main 1\n");
  ember_assert_folded (kept, "--metric space", "[libz.so];main;add;main;add 1\n");
  ember_assert_folded (invalid, "--metric space", "[libz.so];main;add;main;add 1\n");
  g_assert_true (ember_test_has_warning (invalid, "cannot be used"));
}

static void
test_odd_field (void)
{
  g_autoptr (GString) file = make_tables ();
  g_autoptr (EmberProfile) profile = NULL;

  put (file, PERIOD, "fast", 4);
  PUT (file, SAMPLE, INTEGER (1, 50), BYTES (2, 2), 1, 1);
  profile = ember_test_load_data (file->str, file->len);

  ember_assert_folded (profile, "--metric space", "main;add 1\n");
  g_assert_cmpstr (ember_test_get_fact (profile, "odd_fields"), ==, "1");
}

static void
test_go (void)
{
  g_autoptr (EmberProfile) cpu =
      ember_test_load (ember_test_get_source ("loaders/pprof/fixtures/go-cpu-plain.pb"));
  g_autoptr (EmberProfile) block =
      ember_test_load (ember_test_get_source ("loaders/pprof/fixtures/go-block.pb.gz"));
  g_autoptr (EmberTable) times = ember_test_table (cpu, NULL);
  g_autoptr (EmberTable) samples = ember_test_table (cpu, "--metric samples");

  g_assert_cmpstr (ember_test_get_fact (cpu, "period"), ==, "10000000 nanoseconds");
  g_assert_cmpint (samples->total, >, 0);
  g_assert_cmpint (times->total, ==, samples->total * 10000000);
  g_assert_true (ember_profile_has (cpu, EMBER_FEATURE_LINES));
  g_assert_cmpstr (block->metrics[0].name, ==, "delay");
}

/* Go writes the names last. */
static void
test_cut_before_names (void)
{
  g_autoptr (GString) file = ember_test_read_fixture ("loaders/pprof/fixtures/go-cpu-plain.pb");

  ember_assert_refused (file->str, file->len / 2, EMBER_ERROR_DAMAGED, "cut short");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/pprof/metrics", test_metrics);
  g_test_add_func ("/pprof/frames", test_frames);
  g_test_add_func ("/pprof/negative-value", test_negative_value);
  g_test_add_func ("/pprof/damage", test_damage);
  g_test_add_func ("/pprof/go", test_go);
  g_test_add_func ("/pprof/cut-before-names", test_cut_before_names);
  g_test_add_func ("/pprof/mangled", test_mangled);
  g_test_add_func ("/pprof/units", test_units);
  g_test_add_func ("/pprof/diff-base", test_diff_base);
  g_test_add_func ("/pprof/drop-frames", test_drop_frames);
  g_test_add_func ("/pprof/odd-field", test_odd_field);

  g_test_add_func ("/pprof/labels", test_labels);
  return g_test_run ();
}
