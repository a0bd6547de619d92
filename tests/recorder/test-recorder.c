/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Most tests run once for each level, and skip those that this system does not grant. In their scripts, `rec`
 * records into r.data, $REC is the same as a simple command, and `await` repeats a command until it succeeds.
 */

#include "ember-cli-test.h"

#define PRELUDE                                                                                              \
  "rm -f r.data* flag; CLI=$0; REC=\"record --method $LEVEL -o r.data --\"; rec () { cli $REC \"$@\"; }; "   \
  "await () { n=0; until \"$@\"; do n=$((n + 1)); [ $n -lt 3000 ] || exit 99; sleep 0.01; done; }; "         \
  "is_stopped () { grep -q '^State:.[Tt]' /proc/$1/status; }; "

/* It leaves its process id in the file "flag", and ends with 7 when that is removed. */
#define BUSY "sh -c 'echo $$ >flag; while [ -e flag ]; do :; done; exit 7'"

/* Of the whole. It is wide, because tests run on busy machines. */
#define TOLERANCE 0.1

typedef struct
{
  const char *level;
  void (*run) (void);
} LevelTest;

static const char *current_level = "exact";

static char *
run (int status, const char *script, char **messages)
{
  g_autofree char *whole = g_strconcat ("LEVEL=", current_level, "; " PRELUDE, script, NULL);

  return ember_cli_test_run (status, whole, messages);
}

static void
assert_output (const char *script, const char *expected)
{
  g_autofree char *output = run (0, script, NULL);

  g_assert_cmpstr (output, ==, expected);
}

static void
assert_message (int status, const char *script, const char *pattern)
{
  g_autofree char *whole = g_strconcat ("LEVEL=", current_level, "; " PRELUDE, script, NULL);

  ember_cli_test_assert_message (status, whole, pattern);
}

static EmberProfile *
load (void)
{
  g_autofree char *path = ember_test_dup_scratch ("r.data");

  return ember_test_load (path);
}

static double
get_total_ns (EmberProfile *profile, const char *function)
{
  g_autoptr (EmberTable) table = ember_test_table (profile, "--metric wall");
  const EmberWeight *total = &ember_test_get_row (table, function)->total;
  double sum = 0;

  for (guint state = 0; state < EMBER_N_STATES; state++)
    sum += (double) total->by_state[state];
  return sum;
}

/* The subject is a grandchild, so this also follows a fork, an exec and threads. */
static void
test_shares (void)
{
  static const char *const functions[] = { "compute", "doze", "await_helper" };
  g_autofree char *truth = run (0, "rec sh -c '\"$SUBJECT\" shares; true'", NULL);
  g_autoptr (EmberProfile) profile = load ();
  char *rest = truth;

  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++)
    g_assert_cmpfloat_with_epsilon (get_total_ns (profile, functions[i]), g_ascii_strtod (rest, &rest),
                                    TOLERANCE * get_total_ns (profile, "main"));

  g_assert_cmpstr (ember_test_get_fact (profile, "recording_level"), ==, current_level);
  ember_cli_test_assert_output ("cli table r.data --thread helper", " help$");
}

static void
test_borrows_no_stack (void)
{
  g_autofree char *truth = run (0, "rec \"$SUBJECT\" flicker", NULL);
  g_autoptr (EmberProfile) profile = load ();

  g_assert_cmpfloat (get_total_ns (profile, "doze"), <, (1 + TOLERANCE) * g_ascii_strtod (truth, NULL));
  if (g_str_equal (current_level, "snapshots"))
    g_assert_true (ember_test_has_warning (profile, "too short to catch"));
}

static void
test_input_and_output (void)
{
  assert_output ("echo in | rec sh -c 'cat; echo \"$1\" >&3' sh -o 3>&1", "in\n-o\n");
  assert_message (0, "rec sh -c 'echo complaint >&2'", "\\Acomplaint$");

  /* The reader sees the end of the output while the program still runs. */
  assert_output ("touch flag; \"$CLI\" $REC sh -c 'exec >&-; while [ -e flag ]; do sleep 0.01; done' | { "
                 "cat; rm flag; }",
                 "");
}

static void
test_inheritance (void)
{
  g_free (run (0,
               "trap '' HUP; for c in 'grep ^Sig[BI] /proc/self/status' 'ls /proc/self/fd' env; do "
               "[ \"$($c | grep -v ^_=)\" = \"$(rec $c | grep -v ^_=)\" ] || exit 1; done",
               NULL));
}

static void
test_exit_status (void)
{
  assert_output ("rec sh -c 'exit 42'; echo $?; rec sh -c 'kill -USR1 $$'; kill -l $?", "42\nUSR1\n");
}

static void
test_signals (void)
{
  g_autoptr (EmberProfile) profile = NULL;

  assert_output (
      "\"$CLI\" $REC sh -c 'trap \"echo got; exit 5\" USR1; echo >flag; while :; do sleep 0.01; done' & "
      "await test -s flag; kill -USR1 $!; wait $!; echo $?",
      "got\n5\n");

  assert_output ("env --default-signal=INT \"$CLI\" $REC " BUSY
                 " & await test -s flag; sleep 0.3; kill -INT $!; "
                 "wait $!; kill -l $?",
                 "INT\n");
  profile = load ();
  g_assert_false (ember_test_has_warning (profile, "cut"));
}

static void
test_job_control (void)
{
  assert_output (
      "\"$CLI\" $REC sh -c 'trap \"kill -STOP $$\" TSTP; echo $$ >flag; while [ -e flag ]; do :; done' & "
      "await test -s flag; kill -TSTP $!; await is_stopped $!; is_stopped $(cat flag) && echo both; "
      "kill -CONT $!; rm flag; wait $!; echo $?",
      "both\n0\n");

  /* Stopped and continued behind the recorder's back. */
  assert_output ("\"$CLI\" $REC " BUSY " & await test -s flag; p=$(cat flag); kill -STOP $p; sleep 0.2; "
                 "rm flag; sleep 0.2; is_stopped $p && echo stays; kill -CONT $p; wait $!; echo $?",
                 "stays\n7\n");
}

/* A recorder that is stopped leaves a polled program stopped at its next signal, which is the worst moment.
 */
static void
test_killed (void)
{
  g_autoptr (EmberProfile) profile = NULL;

  assert_output (
      "is_large () { [ $(wc -c <r.data) -gt 50000 ]; }; "
      "\"$CLI\" $REC sh -c 'echo $$ >flag; while [ -e flag ]; do :; done; echo finished' & "
      "await test -s flag; await test -e r.data; await is_large; kill -STOP $!; kill -WINCH $(cat flag); "
      "sleep 0.1; kill -KILL $!; rm flag",
      "finished\n");
  profile = load ();
  g_assert_true (ember_test_has_warning (profile, "cut"));
}

static void
test_full_disk (void)
{
  g_autoptr (EmberProfile) profile = NULL;

  assert_message (3, "ulimit -f 200; rec sh -c '\"$SUBJECT\" shares && exit 3'",
                  "ends early: r.data: File too large");
  profile = load ();
  g_assert_true (ember_test_has_warning (profile, "cut"));

  /* A build for coverage must not write its counts under that limit. */
  assert_output ("echo old >r.data; (ulimit -f 0; export GCOV_PREFIX=/dev/null; rec echo ran); echo $? "
                 "r.data*; cat r.data",
                 "125 r.data\nold\n");
}

static gboolean
skip_if_calls_cannot_be_mended (void)
{
#ifndef __x86_64__
  if (g_str_equal (current_level, "polling"))
    g_test_skip ("Only x86-64 tells which call a stop has ended");
#endif

  return g_test_failed ();
}

static void
test_calls_are_not_interrupted (void)
{
  if (skip_if_calls_cannot_be_mended ())
    return;

  assert_output ("rec \"$SUBJECT\" epoll", "");
}

static void
test_transfers_are_whole (void)
{
  if (skip_if_calls_cannot_be_mended ())
    return;

  assert_output ("rec \"$SUBJECT\" transfer", "");
  assert_output ("rec \"$SUBJECT\" write-until-signal", "");
  assert_output ("rec sh -c 'dd if=/dev/zero bs=4M count=50 | wc -c'", "209715200\n");
  assert_output ("trap '' PIPE; rec sh -c 'dd if=/dev/zero bs=4M | head -c 3 | wc -c'", "3\n");
}

/* The writer waits for its reader until the recorder has gone. */
static void
test_outlasting_transfer (void)
{
  assert_output (
      "touch flag; mkfifo r.data.pipe; { while [ -e flag ]; do sleep 0.01; done; wc -c; } <r.data.pipe & "
      "rec sh -c 'dd if=/dev/zero bs=4M count=1 >r.data.pipe & sleep 0.2; kill -WINCH $!; sleep 0.1'; rm "
      "flag; wait",
      "4194304\n");
}

/* In a copy of the recorder's prefix, a script stands for the window. */
static void
test_open (void)
{
  assert_output (
      "rm -rf prefix; mkdir -p prefix/bin; cp \"${CLI%/cli/*}/recorder/emberline-recorder\" prefix/bin; "
      "printf '#!/bin/sh\\necho noise; cp \"$1\" copy; echo \"$1\" >opened; while [ -e flag ]; do sleep "
      "0.01; done' >prefix/bin/emberline; chmod +x prefix/bin/emberline; "
      "open () { prefix/bin/emberline-recorder --open --method $LEVEL -o r.data \"$@\"; echo $?; }; "
      "touch flag; open ./absent; open sh -c 'exit 3'; await test -s opened; rm flag; "
      "cmp copy r.data && [ \"$(cat opened)\" = \"$(pwd -P)/r.data\" ] && echo whole",
      "127\n3\nwhole\n");
}

static void
test_file (void)
{
  assert_output ("umask 0; echo old >r.data; rec true; stat -c %a r.data; cat r.data.old; echo r.data*",
                 "600\nold\nr.data r.data.old\n");
  assert_output ("echo old >r.data; rec ./absent; echo $?; rec ./r.data; echo $? r.data*; cat r.data",
                 "127\n126 r.data\nold\n");
  assert_message (125, "cli record -o . true", "Is a directory");
  assert_message (125, "mkfifo r.data; rec true", "regular file");
  assert_message (125, "cli record -o absent/r.data true", "absent/r.data: No such file");
}

static void
test_falls_back (void)
{
  assert_message (0, "\"$SUBJECT\" without-events \"$CLI\" record -o r.data true",
                  "(?s)level “polling”.*estimates.*sudo sysctl");
}

static void
run_at_level (gconstpointer data)
{
  const LevelTest *test = data;
  g_autofree char *messages = NULL;
  g_autofree char *granted = g_strdup_printf ("level “%s”", test->level);

  current_level = test->level;
  g_free (run (0, "rec true; true", &messages));
  if (strstr (messages, granted) != NULL)
    test->run ();
  else
    g_test_skip ("This system does not grant the level");
}

static void
test_refused (void)
{
  /* LeakSanitizer needs ptrace too. */
  assert_message (
      0,
      "LSAN_OPTIONS=detect_leaks=0 "
      "\"$SUBJECT\" without-events \"$SUBJECT\" without-ptrace \"$CLI\" record -o r.data touch flag; "
      "[ $? = 125 ] && [ ! -e flag ] && [ \"$(echo r.data*)\" = 'r.data*' ]",
      "Nothing can be recorded.*perf_event_paranoid is -?\\d.*ptrace_scope");
  assert_message (125, "FLATPAK_ID=org.emberline.Emberline \"$CLI\" record true",
                  "(?s)sandbox.*--user-callchains");
}

static void
test_usage (void)
{
  ember_cli_test_assert_output ("cli --help", "^  record ");
  ember_cli_test_assert_output ("cli record --help",
                                "(?s)emberline-cli record.*--output.*--method.*--stack-size");
  assert_message (2, "cli record --", "No command");
  assert_message (2, "cli record --method best true", "--method");
  assert_message (2, "cli record --stack-size 61 true", "--stack-size");
  assert_message (2, "cli record --range 1s: true", "--range");
}

static void
add_level_test (const char *name, const char *level, void (*test) (void))
{
  g_autofree char *path = g_strdup_printf ("/recorder/%s/%s", level, name);

  g_test_add_data_func_full (path, g_memdup2 (&(LevelTest){ level, test }, sizeof (LevelTest)), run_at_level,
                             g_free);
}

int
main (int argc, char **argv)
{
  static const char *const levels[] = { "exact", "snapshots", "polling" };

  g_setenv ("SUBJECT", EMBER_TEST_SUBJECT, TRUE);
  ember_test_init (&argc, &argv);

  for (gsize i = 0; i < G_N_ELEMENTS (levels); i++)
    {
      add_level_test ("shares", levels[i], test_shares);
      add_level_test ("borrows-no-stack", levels[i], test_borrows_no_stack);
      add_level_test ("input-and-output", levels[i], test_input_and_output);
      add_level_test ("inheritance", levels[i], test_inheritance);
      add_level_test ("exit-status", levels[i], test_exit_status);
      add_level_test ("signals", levels[i], test_signals);
      add_level_test ("job-control", levels[i], test_job_control);
      add_level_test ("killed", levels[i], test_killed);
      add_level_test ("full-disk", levels[i], test_full_disk);
      add_level_test ("calls-are-not-interrupted", levels[i], test_calls_are_not_interrupted);
      add_level_test ("transfers-are-whole", levels[i], test_transfers_are_whole);
      add_level_test ("outlasting-transfer", levels[i], test_outlasting_transfer);
      add_level_test ("file", levels[i], test_file);
    }

  add_level_test ("falls-back", "polling", test_falls_back);
  add_level_test ("open", "polling", test_open);
  g_test_add_func ("/recorder/refused", test_refused);
  g_test_add_func ("/recorder/usage", test_usage);

  return g_test_run ();
}
