/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The exports as text, and as our own loaders read them back. */

#include "ember-export-test.h"
#include "ember-rows.h"

static void
assert_reads_back (EmberProfile *profile, const char *format, const char *options, const char *back_options)
{
  g_autofree char *path = ember_test_export (profile, format, options);
  g_autoptr (EmberProfile) back = ember_test_load (path);
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, options);
  g_autofree char *expected = ember_test_fold (graph);

  g_assert_cmpstr (expected, !=, "");
  ember_assert_folded (back, back_options, expected);
}

static EmberProfile *
read_back (EmberProfile *profile, const char *format, const char *options)
{
  g_autofree char *path = ember_test_export (profile, format, options);

  return ember_test_load (path);
}

static void
test_round_trip (gconstpointer format)
{
  static const char *const queries[] = {
    "",           "--range 25ns:80ns", "--range 30ns:35ns", "--thread io",          "--state off",
    "--hide lex", "--drop save",       "--focus parse",     "--collapse-recursion",
  };
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (EMBER_TEST_SCRIPT);

  for (gsize i = 0; i < G_N_ELEMENTS (queries); i++)
    assert_reads_back (profile, format, queries[i], NULL);
}

static void
test_odd_names_survive (gconstpointer format)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_names (ember_test_odd_names);

  assert_reads_back (profile, format, "", NULL);
}

static void
test_folded_names (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_names ((const char *[]){ "a;b\n\033c", NULL });
  g_autofree char *text = ember_test_export_text (profile, "folded", "");

  g_assert_cmpstr (text, ==, "main;a:b\\x0a\\x1bc 1\n");
}

static void
test_hotcold (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (EMBER_TEST_SCRIPT);
  g_autoptr (EmberProfile) back = read_back (profile, "hotcold", "");
  g_autoptr (EmberProfile) commas = ember_test_profile_from_names ((const char *[]){ " Map<a,b>, c", NULL });
  g_autoptr (EmberProfile) commas_back = read_back (commas, "hotcold", "");
  g_autofree char *text = ember_test_export_text (profile, "hotcold", "--range 75ns:95ns");

  g_assert_cmpstr (text, ==, "main,save 1 0.000005\nmain,save 0 0.000015\n");
  ember_assert_folded (back, "--state off", "main;save 15\n");
  ember_assert_folded (commas_back, NULL, "main;Map<a, b>, c 1\n");
  assert_reads_back (profile, "hotcold", "--focus save", NULL);
}

static void
test_fractions (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data ("a;b 0.25\na 1.5\n", -1);
  g_autoptr (EmberProfile) back = read_back (profile, "pprof", "");

  assert_reads_back (profile, "folded", "", NULL);
  assert_reads_back (profile, "speedscope", "", NULL);
  ember_assert_folded (back, "--metric samples_x100", "a 150\na;b 25\n");
}

static void
test_threads_survive (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (EMBER_TEST_SCRIPT);
  g_autoptr (EmberProfile) speedscope = read_back (profile, "speedscope", "--range 0ns:5ns");
  g_autoptr (EmberProfile) trace = read_back (profile, "trace-event", "--range 0ns:5ns");

  ember_assert_folded (speedscope, "--by-thread", "io;work 5\nui;main 5\n");
  ember_assert_folded (trace, "--by-thread", "io;work 5\nui;main 5\n");
  ember_assert_folded (trace, "--thread 2", "work 5\n");
}

static void
test_trace_event_calls (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script ("0+main 1+f 2- 2+f 5- 5+nop 5- 9-");
  g_autoptr (EmberProfile) back = read_back (profile, "trace-event", "");
  g_autoptr (EmberProfile) cut = read_back (profile, "trace-event", "--range 2ns:4ns");
  g_autoptr (EmberTable) table = ember_test_table (back, NULL);
  g_autoptr (EmberTable) cut_table = ember_test_table (cut, NULL);

  g_assert_cmpuint (ember_test_get_row (table, "f")->calls.count, ==, 2);
  g_assert_cmpint (ember_test_get_row (table, "f")->calls.max, ==, 3);
  g_assert_cmpuint (ember_test_get_row (table, "nop")->calls.count, ==, 1);
  g_assert_cmpuint (ember_test_get_row (cut_table, "f")->calls.count, ==, 1);
  g_assert_cmpint (ember_test_get_row (cut_table, "f")->calls.max, ==, 2);
}

static void
test_trace_event_cpu_and_samples (void)
{
  g_autoptr (EmberProfile) timed =
      ember_test_load_data ("[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":10,\"tdur\":6},"
                            "{\"ph\":\"X\",\"name\":\"b\",\"ts\":2,\"dur\":5,\"tdur\":1}]",
                            -1);
  g_autoptr (EmberProfile) sampled =
      ember_test_load_data ("app 7 1.000000: 1000000 cpu-clock:\n\t10 leaf (/app)\n\t20 main (/app)\n\n"
                            "app 7 1.001003: 1000000 cpu-clock:\n\t10 leaf (/app)\n\t20 main (/app)\n\n"
                            "app 7 1.009000: 1000000 cpu-clock:\n\t20 main (/app)\n\n",
                            -1);
  g_autoptr (EmberProfile) timed_back = read_back (timed, "trace-event", "");
  g_autoptr (EmberProfile) sampled_back = read_back (sampled, "trace-event", "--metric samples");
  g_autoptr (EmberTable) table = ember_test_table (sampled_back, "--metric wall");

  ember_assert_folded (timed_back, "--metric cpu", "a 5000\na;b 1000\n");
  ember_assert_folded (sampled_back, "--metric samples", "main 1\nmain;leaf 2\n");
  ember_assert_folded (sampled_back, "--metric wall", "main 1000000\nmain;leaf 2000000\n");
  g_assert_cmpuint (ember_test_get_row (table, "leaf")->calls.count, ==, 1);
}

static void
test_csv (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_names (ember_test_odd_names);
  g_autofree char *text = ember_test_export_text (profile, "csv", "--sort self --reverse");

  g_assert_true (g_str_has_prefix (
      text, "name,group,self,total,on_cpu,off_cpu,running,syscall,interrupted,"
            "wait_cpu,blocked,calls,min,max,mean,stddev,file,module,unique_name,unknown\nmain,,0,21,"));
  g_assert_nonnull (strstr (text, "\n'-[NSView draw],,1,1,"));
  g_assert_nonnull (strstr (text, "\n'=f(x),,2,2,"));
  g_assert_nonnull (strstr (text, "\n\"say \"\"hi\"\", \\N &lt; \\\",,3,3,"));
  g_assert_nonnull (strstr (text, "\n\"(1) two\nlines\",,4,4,"));
  g_assert_nonnull (strstr (text, "\n\\x1b[2J\\xc2\\x9b,,5,5,"));
}

static void
test_rows_for_clipboard (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data ("a;b,c 2\na 1\n", -1);
  g_autoptr (EmberDocument) document = ember_document_new ((const char *[]){ "-", NULL }, profile);
  g_autoptr (EmberRequest) request = ember_request_new ();
  g_autoptr (EmberResult) result = ember_result_new (request, document, NULL, NULL, NULL, NULL);
  EmberListingOptions options = ember_request_get_listing_options (request);
  g_autoptr (EmberListing) listing = ember_listing_new (result, &options);
  guint32 line = ember_listing_find (listing, "b,c", NULL);
  g_autofree char *text = ember_rows_dup_tsv (listing, &line, 1);

  g_assert_cmpstr (text, ==, "name\tself\ttotal\tfile\tmodule\tunique_name\nb,c\t2\t2\t\t\tb,c\n");
}

static void
test_refusals (void)
{
  static const char *const cases[][3] = {
    { "hotcold", "", "on the CPU" },       { "trace-event", "", "timeline" },
    { "svg", "--view chart", "timeline" }, { "csv", "--sort calls", "no column" },
    { "graphviz", "--node-filter (", "" },
  };
  g_autoptr (EmberProfile) profile = ember_test_load_data ("a;b 2\n", -1);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (ember_test_try_export (profile, cases[i][0], cases[i][1], &error));
      g_assert_error (error, EMBER_ERROR, EMBER_ERROR_USAGE);
      g_assert_nonnull (strstr (error->message, cases[i][2]));
    }
}

static void
test_every_format_is_found (void)
{
  for (const EmberExportFormat *format = ember_export_get_formats (); format->id != NULL; format++)
    {
      g_autofree char *name = g_strconcat ("out.", format->extension, NULL);
      g_autofree char *loud = g_ascii_strup (name, -1);

      g_assert_true (ember_export_find_format (format->id, NULL) == format);
      g_assert_true (ember_export_guess_format (loud) == format);
    }

  g_assert_null (ember_export_guess_format ("svg"));
  g_assert_null (ember_export_guess_format ("out.json"));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_data_func ("/export/round-trip/folded", "folded", test_round_trip);
  g_test_add_data_func ("/export/round-trip/hotcold", "hotcold", test_round_trip);
  g_test_add_data_func ("/export/round-trip/pprof", "pprof", test_round_trip);
  g_test_add_data_func ("/export/round-trip/speedscope", "speedscope", test_round_trip);
  g_test_add_data_func ("/export/round-trip/trace-event", "trace-event", test_round_trip);
  g_test_add_data_func ("/export/names/pprof", "pprof", test_odd_names_survive);
  g_test_add_data_func ("/export/names/speedscope", "speedscope", test_odd_names_survive);
  g_test_add_data_func ("/export/names/trace-event", "trace-event", test_odd_names_survive);
  g_test_add_func ("/export/names/folded", test_folded_names);
  g_test_add_func ("/export/hotcold", test_hotcold);
  g_test_add_func ("/export/fractions", test_fractions);
  g_test_add_func ("/export/threads", test_threads_survive);
  g_test_add_func ("/export/trace-event/calls", test_trace_event_calls);
  g_test_add_func ("/export/trace-event/cpu-and-samples", test_trace_event_cpu_and_samples);
  g_test_add_func ("/export/csv", test_csv);
  g_test_add_func ("/export/clipboard", test_rows_for_clipboard);
  g_test_add_func ("/export/refusals", test_refusals);
  g_test_add_func ("/export/formats", test_every_format_is_found);

  return g_test_run ();
}
