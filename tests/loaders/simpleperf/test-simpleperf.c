/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../ember-test-loading.h"

#define SAVE "main;save (libshop.so);write;[kernel.kallsyms];[kernel.kallsyms]"
#define FUTEX "org.example.Shop.onCreate;[libshop.so];futex"
#define HEADER "SIMPLEPERF\1\0"

/* A record whose message is written out here: tags, and integers below 128. */
#define PUT(file, kind, ...) put (file, kind, (const char[]){ __VA_ARGS__ }, sizeof ((char[]){ __VA_ARGS__ }))
#define INTEGER(number, value) (number) << 3, (value)
#define BYTES(number, size) (number) << 3 | 2, (size)

enum
{
  SAMPLE = 1,
  LOSSES,
  FILE_RECORD,
  THREAD,
  META,
  SWITCH,
  UNKNOWN,
};

static void
put (GString *file, guint kind, const char *bytes, gsize size)
{
  ember_test_put_le (file, size + 2, 4);
  g_string_append_len (file, (const char[]){ BYTES (kind, size) }, 2);
  g_string_append_len (file, bytes, size);
}

static EmberProfile *
load_fixture (const char *name)
{
  g_autofree char *relative = g_strconcat ("loaders/simpleperf/fixtures/", name, NULL);

  return ember_test_load (ember_test_get_source (relative));
}

static void
test_off_cpu (void)
{
  g_autoptr (EmberProfile) profile = load_fixture ("off-cpu.trace");
  g_autoptr (EmberProfile) older = load_fixture ("off-cpu-no-switches.trace");

  g_assert_cmpstr (profile->metrics[0].name, ==, "wall");
  ember_assert_folded (profile, "--state off", SAVE " 500\n" FUTEX " 1000\n");
  ember_assert_folded (
      profile, "--metric cpu --range 200ns:1000ns",
      "main;Cart::total(int) const 100\nmain;Cart::total(int) const;Cart::total(int) const 100\n");
  g_assert_cmpint (ember_test_get_total (profile, "--metric samples"), ==, 5);
  g_assert_cmpint (ember_test_get_total (profile, "--state on"), ==,
                   ember_test_get_total (profile, "--metric cpu"));
  g_assert_true (g_str_has_prefix (ember_test_get_fact (profile, "unsampled_switches"), "1 of "));

  ember_assert_folded (older, "--state off", SAVE " 550\n" FUTEX " 1050\n");
}

static void
test_events (void)
{
  g_autoptr (EmberProfile) profile = load_fixture ("two-events.trace");

  g_assert_cmpuint (ember_profile_find_metric (profile, "cpu"), ==, EMBER_NONE);
  g_assert_cmpint (ember_test_get_total (profile, NULL), ==, 3);
  g_assert_cmpint (ember_test_get_total (profile, "--metric cpu-cycles"), ==, 15000);
  ember_assert_folded (profile, "--metric instructions", "main;Cart::total(int) const 900\n" FUTEX " 400\n");
}

/* Without a clock there is no wall time. The switch onto the CPU is written before the wait that it ends. */
static void
test_odd_records (void)
{
  g_autoptr (GString) file = g_string_new_len (HEADER, sizeof HEADER - 1);
  g_autoptr (EmberProfile) profile = NULL;

  put (file, META,
       "\x0a\x12sched:sched_switch\x0a\x03"
       "cpu",
       25);
  PUT (file, SWITCH, INTEGER (1, 1), INTEGER (2, 50), INTEGER (3, 7));
  PUT (file, SAMPLE, INTEGER (1, 20), INTEGER (2, 7), BYTES (3, 0));
  PUT (file, SAMPLE, INTEGER (1, 60), INTEGER (2, 7), INTEGER (5, 1));
  PUT (file, SAMPLE, INTEGER (1, 61), INTEGER (2, 7), INTEGER (5, 1), BYTES (3, 2), INTEGER (3, 9),
       BYTES (3, 2), INTEGER (2, 9));
  PUT (file, SAMPLE, INTEGER (1, 70), INTEGER (5, 2));
  PUT (file, THREAD, BYTES (3, 9));
  PUT (file, UNKNOWN, INTEGER (1, 1));
  PUT (file, LOSSES, INTEGER (2, 1));
  PUT (file, FILE_RECORD, BYTES (2, 3), '/', 'a', 'b', BYTES (3, 1), 'f');
  PUT (file, THREAD, INTEGER (1, 7), INTEGER (2, 7), BYTES (3, 2), 'u', 'i');
  ember_test_put_le (file, 0, 4);
  profile = ember_test_load_data (file->str, (gssize) file->len);

  ember_assert_folded (profile, "--by-process", "ui;[unknown] 1\nui;[unknown];[ab] 1\n");
  ember_assert_folded (profile, "--metric off-cpu", "f 30\n");
  g_assert_cmpuint (ember_profile_find_metric (profile, "wall"), ==, EMBER_NONE);
  g_assert_true (ember_test_has_warning (profile, "Damaged events: 2 of 11"));
  g_assert_true (ember_test_has_warning (profile, "Lost samples: 1 of 4"));
}

/* The names come last, so a file is refused up to its first, and shown with a warning from there on. */
static void
test_cut_short (void)
{
  g_autoptr (GString) file = ember_test_read_fixture ("loaders/simpleperf/fixtures/off-cpu.trace");
  guint n_shown = 0;

  for (gsize size = strlen ("SIMPLEPERF"); size < file->len; size++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (EmberProfile) profile = ember_test_try_load_data (file->str, (gssize) size, &error);

      if (profile == NULL)
        {
          ember_assert_failure (error, EMBER_ERROR_DAMAGED, "cut short");
          g_assert_cmpuint (n_shown, ==, 0);
          continue;
        }

      n_shown++;
      g_assert_true (profile->is_damaged);
      g_assert_cmpint (ember_test_get_total (profile, "--state off"), ==, 1500);
    }

  g_assert_cmpuint (n_shown, >, 0);
}

static void
test_detection (void)
{
  g_autoptr (EmberProfile) text = ember_test_load_data ("SIMPLEPERF;main 3\n", -1);

  g_assert_cmpstr (text->format_id, ==, "folded");
  ember_assert_refused ("SIMPLEPERF\2\0\0\0\0\0", 16, EMBER_ERROR_UNSUPPORTED, "version 2");
  ember_assert_refused (HEADER "\0\0\0\0", 16, EMBER_ERROR_EMPTY, "no samples");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/simpleperf/off-cpu", test_off_cpu);
  g_test_add_func ("/simpleperf/events", test_events);
  g_test_add_func ("/simpleperf/odd-records", test_odd_records);
  g_test_add_func ("/simpleperf/cut-short", test_cut_short);
  g_test_add_func ("/simpleperf/detection", test_detection);

  return g_test_run ();
}
