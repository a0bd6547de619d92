/* SPDX-License-Identifier: GPL-3.0-or-later */

/* `diff` neither passes nor compares what it cannot judge. */

#include "ember-cli-test.h"

static void
run (int status, const char *script)
{
  g_free (ember_cli_test_run (status, script, NULL));
}

/* What `perf script` prints of so many samples in "work", with periods that vary. */
static void
write_perf (const char *name, const char *event, guint n_samples, const char *ending)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < n_samples; i++)
    g_string_append_printf (text, "app 7 [000] 5.%06u: %u %s:\n\t1234 work (/app)\n\t1200 main (/app)\n\n",
                            i * 400, 240000 + i % 3 * 10000, event);

  g_string_append (text, ending);
  g_free (ember_test_write (name, text->str, -1));
}

static void
test_damaged_side (void)
{
  g_autoptr (JsonNode) cut = NULL;
  g_autoptr (JsonNode) whole = NULL;

  run (0, "head -c $(($(wc -c <calls.json) / 2)) calls.json >half.json");
  run (0, "gzip -c calls.json | head -c -8 >cut.gz; seq -f 'main;f%g 1' 9000 >big.folded");
  run (0, "tar cf - big.folded | head -c 60000 >cut.tar; printf 'main;a 5\\nmain;b' >cut.folded");
  cut = ember_cli_test_run_json (0, "cli info -f json half.json");
  whole = ember_cli_test_run_json (0, "cli info -f json calls.json");

  ember_cli_test_assert_json (cut, "$.damaged", "true");
  ember_cli_test_assert_json (whole, "$.damaged", "false");
  ember_cli_test_assert_message (1, "cli diff calls.json half.json --fail-above 5%",
                                 "half.json: .*--allow-damaged");
  run (1, "cli diff half.json calls.json --fail-above 5000%");
  run (1, "cli diff calls.json cut.gz --fail-above 5%");
  run (1, "cli diff big.folded cut.tar --fail-above 5%");
  run (1, "cli diff old.folded cut.folded --fail-above 5%");
  run (0, "cli diff calls.json half.json --fail-above 5% --allow-damaged");
  run (0, "cli diff calls.json half.json");
}

static void
test_lost_samples (void)
{
  write_perf ("few.txt", "cycles", 500, "app 7 [000] 6.000000: PERF_RECORD_LOST lost 2\n");
  write_perf ("many.txt", "cycles", 500, "app 7 [000] 6.000000: PERF_RECORD_LOST lost 60\n");

  run (0, "cli diff few.txt few.txt --fail-above 5%");
  run (1, "cli diff few.txt many.txt --fail-above 5%");
}

static void
test_empty_sides (void)
{
  ember_cli_test_assert_message (2, "cli diff calls.json calls.json --range 5s:6s --fail-above 5%",
                                 "Both sides");
  ember_cli_test_assert_message (2, "cli diff calls.json --base-range 0s:1ms --range 5s:6s --fail-above 5%",
                                 "new side");
  run (3, "cli diff calls.json --base-range 5s:6s --range 0s:1ms --fail-above 5%");
  run (0, "echo 'main;other 9' >other.folded");
  ember_cli_test_assert_message (0, "cli diff old.folded other.folded --focus parse --fail-above 5%",
                                 "warning: The filters");
  ember_cli_test_assert_message (0, "cli diff old.folded other.folded --function parse --fail-above 5%",
                                 "warning: parse is only");
}

/* 1.96 standard deviations of the change from 400 samples are 56 or so. */
static void
test_noise_in_periods (void)
{
  write_perf ("400.txt", "cycles", 400, "");
  write_perf ("450.txt", "cycles", 450, "");
  write_perf ("470.txt", "cycles", 470, "");

  run (3, "cli diff 400.txt 450.txt --fail-above 5%");
  run (0, "cli diff 400.txt 450.txt --fail-above 5% --ignore-noise");
  run (3, "cli diff 400.txt 470.txt --fail-above 5% --ignore-noise");
}

/* These sums are no samples, though speedscope's format lists them as such. */
static void
test_no_noise_in_sums (void)
{
  g_autoptr (JsonNode) root = ember_cli_test_run_json (
      0, "cli export -f speedscope calls.json >sums.json && cli diff -f json sums.json sums.json");

  ember_cli_test_assert_json (root, "$.noise", "null");
}

static void
test_different_counts (void)
{
  g_free (ember_test_write ("shop.dump",
                            "{\"version\":1.2,\"mode\":\"wall\",\"interval\":1000,\"samples\":5,"
                            "\"frames\":{\"1\":{\"name\":\"f\",\"file\":\"a.rb\",\"total_samples\":5,"
                            "\"samples\":5}},\"raw\":[1,1,5]}",
                            -1));
  write_perf ("cycles.txt", "cycles", 50, "");
  write_perf ("misses.txt", "cache-misses", 50, "");
  run (0, "cli export -f folded shop.dump >time.folded; cli export -f folded --metric samples shop.dump "
          ">count.folded");

  ember_cli_test_assert_message (1, "cli diff shop.dump time.folded", "does not say what it counts");
  run (1, "cli diff time.folded shop.dump");
  run (0, "cli diff shop.dump time.folded --shares");
  run (0, "cli diff shop.dump count.folded --fail-above 0%");
  run (0,
       "cli export -f folded cycles.txt >cycles.folded && cli diff cycles.folded cycles.txt --fail-above 0%");
  run (1, "cli diff cycles.txt cycles.folded");
  ember_cli_test_assert_message (1, "cli diff cycles.txt misses.txt",
                                 "“cycles” with counts of “cache-misses”");
}

int
main (int argc, char **argv)
{
  ember_cli_test_init (&argc, &argv);

  g_test_add_func ("/gate/damaged-side", test_damaged_side);
  g_test_add_func ("/gate/lost-samples", test_lost_samples);
  g_test_add_func ("/gate/empty-sides", test_empty_sides);
  g_test_add_func ("/gate/noise-in-periods", test_noise_in_periods);
  g_test_add_func ("/gate/no-noise-in-sums", test_no_noise_in_sums);
  g_test_add_func ("/gate/different-counts", test_different_counts);

  return g_test_run ();
}
