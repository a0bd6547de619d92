/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../ember-test-loading.h"
#include "../json/ember-test-json.h"
#include "ember-edges.h"
#include "ember-marshal.h"

#define FRAMES                                                                                               \
  "'frames':{'10':{'name':'main','file':'a.rb','line':1,'total_samples':3,'samples':1,'edges':{'20':2},"     \
  "'lines':{'2':[2,0],'3':[1,1]}},'20':{'name':'work','file':'a.rb','line':5,'total_samples':2,'samples':2," \
  "'lines':{'6':[2,2]}},'1':{'name':'(garbage collection)','file':'','total_samples':1,'samples':1}}"
#define DUMP(mode, rest)                                                                                     \
  "{'version':1.2,'mode':'" mode                                                                             \
  "','interval':100,'samples':4,'gc_samples':1,'missed_samples':7," FRAMES rest "}"
#define RAW ",'raw':[2,10,20,2,1,1,1,1,10,1]"
#define DELTAS ",'raw_timestamp_deltas':[100,300,0,150]"
#define ALL_SAMPLES "(garbage collection) 1\nmain 1\nmain;work 2\n"

/* Dumps are written here with ' for ". */
static char *
dup_json (const char *text)
{
  return g_strdelimit (g_strdup (text), "'", '"');
}

static EmberProfile *
try_merge (const char *first, const char *second, GError **error)
{
  g_autofree char *first_json = dup_json (first);
  g_autofree char *second_json = dup_json (second);
  g_autofree char *first_path = ember_test_write ("first.json", first_json, -1);
  g_autofree char *second_path = ember_test_write ("second.json", second_json, -1);

  return ember_load ((const char *[]){ first_path, second_path, NULL }, NULL, NULL, error);
}

static void
assert_row (EmberProfile *profile, const char *options, const char *name, gint64 self, gint64 total)
{
  g_autoptr (EmberTable) table = ember_test_table (profile, options);
  guint32 row = ember_table_find (table, name);

  g_assert_cmpuint (row, !=, EMBER_NONE);
  g_assert_cmpint (ember_table_get_value (table, row, EMBER_COLUMN_SELF), ==, self);
  g_assert_cmpint (ember_table_get_value (table, row, EMBER_COLUMN_TOTAL), ==, total);
}

static const EmberFrame *
find_frame (const EmberProfile *profile, const char *name, guint32 line)
{
  for (guint32 i = 0; i < profile->n_frames; i++)
    if (g_str_equal (ember_profile_get_frame_name (profile, i), name) && profile->frames[i].line == line)
      return &profile->frames[i];
  return NULL;
}

static void
test_wall (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json (DUMP ("wall", RAW DELTAS));

  ember_assert_folded (profile, NULL, "main 150000\nmain;work 400000\n");
  ember_assert_folded (profile, "--metric samples", ALL_SAMPLES);
  ember_assert_folded (profile, "--metric samples --range 1us:301us",
                       "(garbage collection) 1\nmain;work 1\n");

  g_assert_cmpstr (ember_test_get_fact (profile, "mode"), ==, "wall");
  g_assert_cmpstr (ember_test_get_fact (profile, "interval"), ==, "100 µs");
  g_assert_cmpstr (ember_test_get_fact (profile, "gc_samples"), ==, "1");
  g_assert_cmpstr (ember_test_get_fact (profile, "missed_samples"), ==, "7");
  g_assert_cmpint (find_frame (profile, "(garbage collection)", 0)->category, ==, EMBER_CATEGORY_GC);
  g_assert_cmpuint (profile->counts.lines->len, ==, 3);
}

static void
test_timestamps (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_json (DUMP ("cpu", RAW DELTAS ",'raw_sample_timestamps':[5000,6000,7000,9000]"));

  g_assert_cmpint (profile->end_ns - profile->start_ns, ==, 4100000);
  g_assert_cmpint (profile->metrics[0].flags, ==, EMBER_METRIC_ON_CPU);
  ember_assert_folded (profile, "--range 1ms:2ms", "main;work 100000\n");
}

static void
test_untimed (void)
{
  g_autoptr (EmberProfile) wall = ember_test_load_json (DUMP ("wall", RAW));
  g_autoptr (EmberProfile) objects = ember_test_load_json (DUMP ("object", ",'raw':[1,10,1000000000000]"));

  g_assert_false (ember_profile_has (wall, EMBER_FEATURE_TIMELINE));
  g_assert_nonnull (ember_profile_get_advice (wall, EMBER_FEATURE_TIMELINE));
  ember_assert_folded (wall, NULL, "(garbage collection) 100000\nmain 100000\nmain;work 200000\n");

  g_assert_cmpuint (objects->n_metrics, ==, 1);
  ember_assert_folded (objects, NULL, "main 1000000000000\n");
}

static void
test_raw_lines (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_json (DUMP ("wall", RAW ",'raw_lines':[2,2,6,2,1,0,1,1,3,1]"));

  ember_assert_folded (profile, "--metric samples", ALL_SAMPLES);
  g_assert_nonnull (find_frame (profile, "main", 2));
  g_assert_nonnull (find_frame (profile, "main", 3));
  g_assert_cmpuint (find_frame (profile, "work", 6)->first_line, ==, 5);
  g_assert_cmpuint (profile->counts.lines->len, ==, 0);
}

static void
test_without_raw (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json (DUMP ("wall", ""));
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, "--metric samples");
  g_autoptr (GArray) edges = ember_edges_collect (graph, "work");

  g_assert_false (ember_profile_has (profile, EMBER_FEATURE_STACKS));
  g_assert_true (ember_profile_has (profile, EMBER_FEATURE_LINES));
  g_assert_nonnull (strstr (ember_profile_get_advice (profile, EMBER_FEATURE_STACKS), "raw: true"));
  assert_row (profile, NULL, "main", 100000, 300000);
  g_assert_cmpuint (edges->len, ==, 1);
  g_assert_cmpint (g_array_index (edges, EmberEdge, 0).weight, ==, 2);
}

static void
test_merge (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberProfile) stacks = try_merge (DUMP ("wall", RAW DELTAS), DUMP ("wall", RAW), NULL);
  g_autoptr (EmberProfile) totals = try_merge (DUMP ("wall", RAW), DUMP ("wall", ""), NULL);
  g_autoptr (EmberProfile) idle = try_merge ("{'mode':'wall','frames':{}}", DUMP ("wall", RAW), NULL);

  ember_assert_folded (stacks, NULL, "(garbage collection) 100000\nmain 250000\nmain;work 600000\n");
  g_assert_cmpstr (ember_test_get_fact (stacks, "samples"), ==, "8");
  assert_row (totals, "--metric samples", "main", 2, 6);
  g_assert_true (ember_test_has_warning (totals, "only totals"));
  ember_assert_folded (idle, "--metric samples", ALL_SAMPLES);
  g_assert_cmpint (ember_test_get_total (idle, "--metric wall"), ==, 400000);

  g_assert_null (try_merge (DUMP ("wall", RAW), DUMP ("cpu", RAW), &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_MISMATCH);
}

static void
test_refusals (void)
{
  static const struct
  {
    const char *text;
    EmberError code;
  } cases[] = {
    { "{'mode':'wall','frames':{}}", EMBER_ERROR_EMPTY },
    { "{'mode':'wall','frames':{'1':7}}", EMBER_ERROR_DAMAGED },
    { "{'mode':'wall','frames':{'1':{'samples':-1}}}", EMBER_ERROR_DAMAGED },
    { "{'mode':'wall','frames':{'1':{'edges':{'2':1}}}}", EMBER_ERROR_DAMAGED },
    { "{'mode':'wall','frames':{'1':{'samples':9223372036854775807}}}", EMBER_ERROR_LIMIT },
    { DUMP ("wall", ",'raw':[1,99,1]"), EMBER_ERROR_DAMAGED },
    { DUMP ("wall", ",'raw':[1,10,1000000000000000000]"), EMBER_ERROR_LIMIT },
    { DUMP ("wall", ",'raw':[1,10,1],'raw_timestamp_deltas':[9000000000000000000]"), EMBER_ERROR_LIMIT },
    { "\x04\x08{\x06:\x06xT", EMBER_ERROR_UNKNOWN_FORMAT },
    { "\x04\x08[\x06@\x20", EMBER_ERROR_DAMAGED },
    { "\x04\x08[\x04\xff\xff\xff\x7f", EMBER_ERROR_DAMAGED },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_test_message ("Case %" G_GSIZE_FORMAT, i);
      ember_assert_json_refused (cases[i].text, cases[i].code, "");
    }
}

static void
test_salvage (void)
{
  g_autoptr (EmberProfile) cut =
      ember_test_load_json ("{'mode':'object','samples':4," FRAMES ",'raw':[2,10,20,2,1,1,1");
  g_autoptr (EmberProfile) mismatched =
      ember_test_load_json (DUMP ("wall", RAW ",'raw_timestamp_deltas':[1]"));

  ember_assert_folded (cut, NULL, "main;work 2\n");
  g_assert_true (ember_test_has_warning (cut, "2 of 4"));
  ember_assert_folded (mismatched, "--metric samples", ALL_SAMPLES);
  g_assert_true (ember_test_has_warning (mismatched, "raw_timestamp_deltas"));
}

static void
test_marshal (void)
{
  g_autoptr (EmberProfile) shop =
      ember_test_load (ember_test_get_source ("loaders/stackprof/fixtures/shop.dump"));
  g_autoptr (EmberProfile) latin1 =
      ember_test_load (ember_test_get_source ("loaders/stackprof/fixtures/latin1.dump"));
  g_autoptr (EmberProfile) rich =
      ember_test_load (ember_test_get_source ("loaders/stackprof/fixtures/metadata-objects.dump"));

  assert_row (shop, NULL, "Shop#línea", 5, 68);
  g_assert_nonnull (find_frame (latin1, "Object#déjà_vu", 0));

  /* Files are links, which one miscounted object in the metadata would shift. */
  g_assert_cmpstr (
      ember_profile_get_string (rich, find_frame (rich, "RDoc::Markup::AttributeManager#flow", 0)->file), ==,
      "/usr/lib/ruby/3.1.0/rdoc/markup/attribute_manager.rb");
}

static void
test_every_cut (void)
{
  g_autoptr (GString) file = ember_test_read_fixture ("loaders/stackprof/fixtures/shop.dump");
  guint n_salvaged = 0;

  for (gsize cut = strlen (EMBER_MARSHAL_MAGIC); cut < file->len; cut++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (EmberProfile) profile = ember_test_try_load_data (file->str, cut, &error);

      g_assert_true (profile != NULL ? ember_test_has_warning (profile, "ends too soon")
                                     : strstr (error->message, "ends too soon") != NULL);
      n_salvaged += profile != NULL;
    }

  g_assert_cmpuint (n_salvaged, >, file->len / 2);
}

static void
test_deep_metadata (void)
{
  g_autoptr (GString) data = g_string_new (EMBER_MARSHAL_MAGIC "{\x07:\x0dmetadata");
  g_autoptr (EmberProfile) profile = NULL;

  for (guint i = 0; i < 1000000; i++)
    g_string_append (data, "[\x06");
  g_string_append (data, "0:\x0b"
                         "frames{\x06i\x06{\x06:\x0csamplesi\x08");

  profile = ember_test_load_data (data->str, data->len);
  assert_row (profile, NULL, "(unknown)", 3, 0);
}

static void
test_several_dumps_in_a_file (void)
{
  g_autoptr (EmberProfile) json =
      ember_test_load_json (DUMP ("wall", RAW) "\n" DUMP ("cpu", RAW) DUMP ("wall", RAW) "{'mode':");
  g_autoptr (GString) data = ember_test_read_fixture ("loaders/stackprof/fixtures/shop.dump");
  g_autoptr (EmberProfile) once = ember_test_load_data (data->str, data->len);
  g_autoptr (EmberProfile) twice = NULL;
  g_autofree char *path = NULL;
  g_autofree char *err = NULL;

  ember_assert_folded (json, "--metric samples", "(garbage collection) 2\nmain 2\nmain;work 4\n");
  g_assert_true (ember_test_has_warning (json, "another mode than the first are left out: 1 of 3"));
  g_assert_true (ember_test_has_warning (json, "The file is left out from byte"));

  g_string_append_len (data, data->str, data->len);
  path = ember_test_write ("twice.dump", data->str, data->len);
  twice = ember_test_load (path);
  g_assert_cmpint (ember_test_get_total (twice, NULL), ==, 2 * ember_test_get_total (once, NULL));

  g_assert_cmpint (ember_test_run_cli (NULL, &err, "stackprof", path, NULL), ==, 0);
  g_assert_nonnull (strstr (err, "second dump"));
}

static void
test_odd_deltas (void)
{
  g_autoptr (EmberProfile) negative =
      ember_test_load_json (DUMP ("wall", RAW ",'raw_timestamp_deltas':[-100,-300,0,-150]"));
  g_autoptr (EmberProfile) zero =
      ember_test_load_json (DUMP ("wall", RAW ",'raw_timestamp_deltas':[0,0,0,0]"));

  ember_assert_folded (negative, NULL, "main 150000\nmain;work 400000\n");
  g_assert_cmpint (negative->end_ns - negative->start_ns, ==, 550000);
  g_assert_cmpint (ember_test_get_total (zero, "--metric wall"), ==, 400000);
}

static void
test_counted_but_not_kept (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_json (DUMP ("wall", ",'raw':[2,10,20,2],'raw_timestamp_deltas':[100,300]"));

  ember_assert_folded (profile, NULL, "main;work 400000\n");
  g_assert_true (ember_test_has_warning (profile, "without a stack: 2 of 4"));
  g_assert_false (ember_test_has_warning (profile, "malformed"));
}

static void
test_c_methods_are_not_own (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_json ("{'mode':'object','samples':1,'frames':{'10':{'name':'main','file':'a.rb'},'20':{"
                            "'name':'Date._parse','file':'<cfunc>'},"
                            "'30':{'name':'Date.zone','file':'<cfunc>'}},'raw':[3,10,20,30,1]}");

  ember_assert_folded (profile, "--own-code", "main;Date._parse 1\n");
}

static void
test_odd_values (void)
{
  g_autoptr (EmberProfile) run =
      ember_test_load_json (DUMP ("wall", ",'raw':[2,10,20,2,1,99,1,1,10,1]" DELTAS));
  g_autoptr (EmberProfile) raw = ember_test_load_json (DUMP ("wall", ",'raw':[5,10,1]"));
  g_autoptr (EmberProfile) frame = ember_test_load_json (
      "{'mode':'wall','interval':'fast','frames':{'1':7,'2':{'name':'f','samples':2,'edges':{'9':1}}},"
      "'raw':[1,2,2]}");

  ember_assert_folded (run, NULL, "main 150000\nmain;work 400000\n");
  ember_assert_fact (run, "broken_samples", "1 of 4 (25%)");
  assert_row (raw, "--metric samples", "main", 1, 3);
  g_assert_true (ember_test_has_warning (raw, "“raw” in this StackProf dump is malformed"));
  ember_assert_folded (frame, NULL, "f 2\n");
  g_assert_true (ember_test_has_warning (frame, "3 such values are ignored"));
}

static void
test_lost_samples (void)
{
  g_autoptr (EmberProfile) wall = ember_test_load_json (DUMP ("wall", ",'raw':[1,10,3]"));
  g_autoptr (EmberProfile) objects = ember_test_load_json (DUMP ("object", RAW));

  g_assert_true (ember_test_has_warning (wall, "gave no sample: 7 of 11 (64%)"));
  ember_assert_fact (wall, "stackless_samples", "1 of 4 (25%)");
  g_assert_cmpuint (objects->warnings->len, ==, 0);
}

#define FIVE(text) text text text text text
#define CPU_DUMP(deltas) DUMP ("cpu", ",'raw':[1,10,25],'raw_timestamp_deltas':[" FIVE (deltas) "]")

static void
test_coarse_timer (void)
{
  g_autoptr (EmberProfile) coarse = ember_test_load_json (CPU_DUMP ("400,401,399,400,400,"));
  g_autoptr (EmberProfile) waiting = ember_test_load_json (CPU_DUMP ("100,900,100,5000,700,"));

  g_assert_true (ember_test_has_warning (coarse, "about 0.4 ms apart, though the interval is 0.1 ms"));
  g_assert_false (ember_test_has_warning (waiting, "apart"));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/stackprof/wall", test_wall);
  g_test_add_func ("/stackprof/timestamps", test_timestamps);
  g_test_add_func ("/stackprof/untimed", test_untimed);
  g_test_add_func ("/stackprof/raw-lines", test_raw_lines);
  g_test_add_func ("/stackprof/without-raw", test_without_raw);
  g_test_add_func ("/stackprof/merge", test_merge);
  g_test_add_func ("/stackprof/refusals", test_refusals);
  g_test_add_func ("/stackprof/salvage", test_salvage);
  g_test_add_func ("/stackprof/marshal", test_marshal);
  g_test_add_func ("/stackprof/every-cut", test_every_cut);
  g_test_add_func ("/stackprof/deep-metadata", test_deep_metadata);

  g_test_add_func ("/stackprof/several-dumps-in-a-file", test_several_dumps_in_a_file);
  g_test_add_func ("/stackprof/odd-deltas", test_odd_deltas);
  g_test_add_func ("/stackprof/odd-values", test_odd_values);
  g_test_add_func ("/stackprof/lost-samples", test_lost_samples);
  g_test_add_func ("/stackprof/coarse-timer", test_coarse_timer);
  g_test_add_func ("/stackprof/counted-but-not-kept", test_counted_but_not_kept);
  g_test_add_func ("/stackprof/c-methods-are-not-own", test_c_methods_are_not_own);
  return g_test_run ();
}
