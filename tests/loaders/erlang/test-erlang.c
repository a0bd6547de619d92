/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <stdlib.h>

#include "../ember-test-loading.h"
#include "ember-erlang-print.h"
#include "ember-test-events.h"

#define put_literal(out, bytes) g_string_append_len (out, bytes, sizeof (bytes) - 1)

static void
put_head (GString *out, EmberTermTag tag, guint8 size)
{
  g_string_append_c (out, tag);
  g_string_append_c (out, size);
}

static void
put_atom (GString *out, const char *name)
{
  put_head (out, EMBER_TERM_SMALL_ATOM, strlen (name));
  g_string_append (out, name);
}

/* "f" is {m, f, 0}, "f:7" has the place {"m.erl", 7} as well, and "-" is undefined. */
static void
put_function (GString *out, const char *word)
{
  g_auto (GStrv) parts = g_strsplit (word, ":", 2);

  if (g_str_equal (word, "-"))
    {
      put_atom (out, "undefined");
      return;
    }

  put_head (out, EMBER_TERM_SMALL_TUPLE, parts[1] != NULL ? 4 : 3);
  put_atom (out, "m");
  put_atom (out, parts[0]);
  put_head (out, EMBER_TERM_SMALL_INTEGER, 0);
  if (parts[1] != NULL)
    {
      put_literal (out, "h\2k\0\5m.erl");
      put_head (out, EMBER_TERM_SMALL_INTEGER, strtol (parts[1], NULL, 10));
    }
}

/* A @message of NULL is none. */
static void
put_event (GString *out, guint32 pid, guint32 time_ns, const char *tag, const char *function,
           GString *message)
{
  g_autoptr (GString) term = g_string_new ("\x83");

  put_head (term, EMBER_TERM_SMALL_TUPLE, message != NULL ? 6 : 5);
  put_atom (term, "trace_ts");
  put_atom (g_string_append_c (term, EMBER_TERM_PID), "node@host");
  ember_test_put_be (term, pid, 4);
  put_literal (term, "\0\0\0\0\0\0\0\0");
  put_atom (term, tag);
  put_function (term, function);
  if (message != NULL)
    g_string_append_len (term, message->str, message->len);
  ember_test_put_be (g_string_append_c (term, EMBER_TERM_INTEGER), time_ns, 4);

  ember_test_put_be (g_string_append_c (out, 0), term->len, 4);
  g_string_append_len (out, term->str, term->len);
}

/* Events of the form "TIME TAG FUNCTION [CALLER]", or "drop", separated by commas. */
static GString *
record (const char *script)
{
  g_auto (GStrv) events = g_strsplit (script, ", ", -1);
  GString *out = g_string_new (NULL);

  for (gsize i = 0; events[i] != NULL; i++)
    {
      g_auto (GStrv) words = g_strsplit (events[i], " ", -1);
      g_autoptr (GString) caller = g_strv_length (words) == 4 ? g_string_new (NULL) : NULL;

      if (caller != NULL)
        put_function (caller, words[3]);

      if (g_str_equal (words[0], "drop"))
        put_literal (out, "\1\0\0\0\7");
      else
        put_event (out, 85, strtol (words[0], NULL, 10), words[1], words[2], caller);
    }

  return out;
}

static EmberProfile *
load_script (const char *script)
{
  g_autoptr (GString) trace = record (script);

  return ember_test_load_data (trace->str, trace->len);
}

/* @expected leaves out "m:" and "/0". */
static void
assert_stacks (EmberProfile *profile, const char *options, const char *expected)
{
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, options);
  g_autofree char *folded = ember_test_fold (graph);
  g_autoptr (GString) plain = g_string_new (folded);

  g_string_replace (plain, "m:", "", 0);
  g_string_replace (plain, "/0", "", 0);
  g_assert_cmpstr (plain->str, ==, expected);
}

static void
assert_script (const char *script, const char *expected)
{
  g_autoptr (EmberProfile) profile = load_script (script);

  assert_stacks (profile, NULL, expected);
}

static void
test_tail_calls (void)
{
  assert_script ("0 call a, 1 call b, 3 call c, 7 return_to a, 15 exit -", "a 9\na;b 2\na;c 4\n");
  assert_script ("0 call a, 1 call a, 3 return_to a, 7 return_to -, 9 exit -", "a 5\na;a 2\n");
  assert_script ("0 call b, 1 return_to a, 3 call c, 7 return_to a", "a 2\na;c 4\nb 1\n");
}

/* Whether x is above a or beneath it shows only in whether a runs again. */
static void
test_return_to_unknown (void)
{
  assert_script ("0 call a, 1 call b, 2 return_to a, 3 call c, 7 return_to x, 15 exit -",
                 "a 2\na;b 1\na;c 4\nx 8\n");
  assert_script ("0 call a, 1 call b, 2 return_to a, 3 call c, 7 return_to x, 15 return_to -",
                 "a 2\na;b 1\na;c 4\na;x 8\n");
}

static void
test_callers (void)
{
  assert_script ("0 call b a, 1 call c b, 3 call d b, 7 call e -, 15 exit -",
                 "a;b 1\na;b;c 2\na;b;d 4\ne 8\n");
  assert_script ("0 call a -, 1 call c x, 3 return_to x, 7 call d y, 15 exit -",
                 "a 1\na;x 4\na;x;c 2\na;y;d 8\n");
}

static void
test_paired (void)
{
  assert_script ("0 call a, 1 call b, 3 return_from x, 4 exception_from b, 8 return_from a", "a 5\na;b 3\n");
}

static void
test_pauses (void)
{
  g_autoptr (EmberProfile) profile = load_script (
      "0 call a, 1 out a, 3 in a, 4 out w, 8 in w, 9 gc_minor_start -, 17 gc_minor_end -, 18 exit -");
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);

  assert_stacks (profile, "--state off", "a;SLEEP 2\na;w;SLEEP 4\n");
  assert_stacks (profile, "--state on", "a 4\na;GARBAGE-COLLECTION 8\n");
  g_assert_cmpint (profile->frames[ember_test_get_row (table, "SLEEP")->frame].category, ==,
                   EMBER_CATEGORY_NOT_CODE);
  g_assert_cmpint (profile->frames[ember_test_get_row (table, "GARBAGE-COLLECTION")->frame].category, ==,
                   EMBER_CATEGORY_GC);
}

static void
test_drops (void)
{
  g_autoptr (EmberProfile) profile =
      load_script ("drop, 0 call a -, 1 call b a, 3 out b, drop, 50 call c, 54 exit -");

  assert_stacks (profile, NULL, "a 1\na;b 2\nc 4\n");
  g_assert_true (ember_test_has_warning (profile, "dropped: 14 of"));
}

static void
test_time_runs_backwards (void)
{
  g_autoptr (EmberProfile) profile = load_script ("10 call a -, 14 call b a, 12 return_to a, 15 exit -");

  assert_stacks (profile, NULL, "a 5\n");
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_TIME_RAISED], ==, 1);
}

static void
test_lines (void)
{
  g_autoptr (EmberProfile) profile = load_script (
      "0 call a -, 1 call a a:7, 2 call a a:7, 4 return_to a, 8 return_to a, 9 call b a:9, 11 exit -");
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);
  const EmberFrame *leaf = &profile->frames[ember_test_get_row (table, "m:b/0")->frame];
  const EmberLineCount *lines = (const EmberLineCount *) (gpointer) profile->counts.lines->data;

  g_assert_cmpstr (ember_profile_get_string (profile, leaf->file), ==, "m.erl");
  g_assert_cmpstr (ember_profile_get_string (profile, leaf->module), ==, "m");
  g_assert_cmpuint (profile->counts.lines->len, ==, 2);
  g_assert_cmpuint (lines[0].line, ==, 7);
  g_assert_cmpint (lines[0].total, ==, 7);
  g_assert_cmpint (lines[1].total, ==, 2);
}

static void
assert_dump (const char *dump, const char *expected)
{
  g_autoptr (GString) trace = g_string_new (NULL);
  g_autoptr (GString) message = g_string_new ("m");
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_put_be (message, strlen (dump), 4);
  put_event (trace, 85, 0, "call", "leaf", g_string_append (message, dump));
  put_event (trace, 85, 1, "exit", "-", NULL);
  profile = ember_test_load_data (trace->str, trace->len);
  assert_stacks (profile, NULL, expected);
}

static void
test_dumps (void)
{
  assert_dump ("=proc:<0.85.0>\n"
               "Program counter: 0x01 (m:stale/0 + 8)\n"
               "CP: 0x02 (m:'gr\\303\\266\\303\\237e'/0 + 8)\n"
               "0x10 Return addr 0x02 (m:'gr\\303\\266\\303\\237e'/0 + 8)\n"
               "y(0)     \"0x18 Return addr 0x03 (m:decoy/0 + 8)\"\n"
               "0x20 Return addr 0x04 (m:'it\\'s (a) + b/2'/0 + 16)\n"
               "0x28 Return addr 0x05 (unknown function)\n"
               "0x30 Return addr 0x06 (<terminate process normally>)\n",
               "it's (a) + b/2;größe;leaf 1\n");
  assert_dump ("=proc:<0.85.0>\nCP: 0x02 (m:a/0 + 8)\n$truncated", "leaf 1\n");
}

static char *
write_script (const char *name, const char *script)
{
  g_autoptr (GString) trace = record (script);

  return ember_test_write (name, trace->str, trace->len);
}

static void
test_rotated (void)
{
  g_autofree char *newer = write_script ("wrap/node0.trc", "3 return_to a, 7 exit -");
  g_autofree char *older = write_script ("wrap/node4.trc", "0 call a, 1 call b");
  g_autofree char *blank = write_script ("wrap/node1.trc", "");
  g_autofree char *folder = g_path_get_dirname (older);
  g_autoptr (EmberProfile) named =
      ember_load ((const char *[]){ newer, blank, older, NULL }, NULL, NULL, NULL);
  g_autoptr (EmberProfile) found = ember_test_load (folder);

  assert_stacks (named, "--by-thread", "<0.85.0>;a 5\n<0.85.0>;a;b 2\n");
  assert_stacks (found, "--thread 0.85.0", "a 5\na;b 2\n");
}

static void
test_separate_runs (void)
{
  g_autofree char *path = write_script ("run", "0 call a, 1 call b, 3 return_to a");
  g_autoptr (EmberProfile) profile = ember_load ((const char *[]){ path, path, NULL }, NULL, NULL, NULL);

  assert_stacks (profile, NULL, "a 2\na;b 4\n");
  g_assert_true (ember_test_has_warning (profile, "separate runs"));
}

static void
test_many_and_deep (void)
{
  const guint count = 100000;
  g_autoptr (GString) trace = g_string_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;

  for (guint i = 0; i < count; i++)
    put_event (trace, 0, i, "call", "deep", NULL);
  for (guint i = 1; i < count; i++)
    put_event (trace, 0, count + i, "return_to", "deep", NULL);
  for (guint pid = 1; pid < 5000; pid++)
    put_event (trace, pid, pid, "call", "brief", NULL);

  profile = ember_test_load_data (trace->str, trace->len);
  g_assert_cmpuint (profile->n_threads, ==, 5000);
  g_assert_cmpuint (profile->n_stacks, ==, count + 2);
}

static void
test_skips_terms (void)
{
  static const char others[] = "l\0\0\0\10"
                               "F12345678"
                               "n\2\1ab"
                               "M\0\0\0\1\3x"
                               "t\0\0\0\1a\1j"
                               "Z\0\1w\1n1234abcd"
                               "p\0\0\0\6xy"
                               "qw\1ms\1fa\0"
                               "C\0\0\0\1\0w\1mw\1rw\1ka\1"
                               "j";
  g_autoptr (GString) nested = g_string_new (NULL);
  EmberCursor term;

  for (guint i = 0; i < 1000000; i++)
    put_head (nested, EMBER_TERM_SMALL_TUPLE, 1);
  put_literal (nested, others);

  term = ember_cursor_over (nested->str, nested->len);
  ember_term_skip (&term, 1);
  g_assert_false (term.overrun);
  g_assert_cmpuint (ember_cursor_get_remaining (&term), ==, 0);

  for (gsize size = 0; size < sizeof others - 1; size++)
    {
      term = ember_cursor_over (others, size);
      ember_term_skip (&term, 1);
      g_assert_true (term.overrun);
    }
}

static void
test_damage (void)
{
  g_autoptr (GString) trace = record ("0 call a, 1 call b, 3 return_to a, 7 exit -");
  g_autoptr (EmberProfile) cut = ember_test_load_data (trace->str, trace->len - 1);
  g_autoptr (EmberProfile) malformed = NULL;

  assert_stacks (cut, NULL, "a 1\na;b 2\n");
  g_assert_true (ember_test_has_warning (cut, "cut short after"));
  ember_assert_refused (trace->str, 30, EMBER_ERROR_DAMAGED, "after 0 bytes");

  trace->str[trace->len - 5] = '?';
  malformed = ember_test_load_data (trace->str, trace->len);
  assert_stacks (malformed, NULL, "a 1\na;b 2\n");
  g_assert_true (ember_test_has_warning (malformed, "Malformed"));
}

static void
test_broken_record (void)
{
  g_autoptr (GString) start = record ("0 call a");
  g_autoptr (GString) trace = record ("0 call a, 1 in a, 2 call b, 3 return_to a, 7 exit -");
  g_autoptr (EmberProfile) profile = NULL;

  trace->str[start->len + 1] = 0x7f; /* in the second record's length */
  profile = ember_test_load_data (trace->str, trace->len);

  assert_stacks (profile, NULL, "a 6\na;b 1\n");
  g_assert_true (ember_test_has_warning (profile, "Malformed events: 1 of 5"));
}

static void
test_registered_name (void)
{
  g_autoptr (EmberProfile) profile = load_script ("0 call a, 1 register -, 5 return_to -");

  g_assert_cmpstr (profile->threads[0].name, ==, "<0.85.0>");
  g_assert_cmpstr (profile->threads[0].alias, ==, "undefined");
  assert_stacks (profile, "--thread undefined", "a 5\n");
}

static void
test_untimed (void)
{
  static const char trace[] = "\0\0\0\0\13\x83h\2w\5tracej";

  ember_assert_refused (trace, sizeof trace - 1, EMBER_ERROR_EMPTY, "timestamp");
}

/* The expected stacks are those of eflame2 and of eTpf's tpFlame. */
static void
test_recorded (void)
{
  static const char *const cases[][2] = {
    { "loaders/erlang/fixtures/dump-flat.trace.gz", "loaders/erlang/fixtures/dump-flat.folded" },
    { "loaders/erlang/fixtures/etpf-flat.tzip", "loaders/erlang/fixtures/etpf-flat.folded" },
    { "loaders/erlang/fixtures/etpf-genfsm.tzip", "loaders/erlang/fixtures/etpf-genfsm.folded" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (EmberProfile) profile = ember_test_load (ember_test_get_source (cases[i][0]));
      g_autoptr (GString) expected = ember_test_read_fixture (cases[i][1]);

      ember_assert_folded (profile, NULL, expected->str);
    }
}

static void
test_other_tracers (void)
{
  g_autoptr (EmberProfile) glass =
      ember_test_load (ember_test_get_source ("loaders/erlang/fixtures/looking-glass.lz4"));
  g_autoptr (EmberProfile) lines =
      ember_test_load (ember_test_get_source ("loaders/erlang/fixtures/caller-line-otp29.trace.gz"));

  g_assert_cmpstr (ember_test_get_fact (glass, "tracer"), ==, "looking_glass");
  g_assert_cmpuint (glass->warnings->len, ==, 0);
  g_assert_cmpint ((glass->end_ns - glass->start_ns) % 1000, ==, 0);
  g_assert_true (ember_profile_has (lines, EMBER_FEATURE_LINES));
  g_assert_cmpuint (ember_profile_find_string (lines, "demo_names:计算/1"), !=, EMBER_NONE);
}

static void
test_cut_etpf (void)
{
  g_autoptr (GString) file = ember_test_read_fixture ("loaders/erlang/fixtures/etpf-flat.tzip");
  g_autoptr (EmberProfile) profile = ember_test_load_data (file->str, file->len - 10);

  g_assert_true (ember_test_has_warning (profile, "cut short"));
  g_assert_cmpuint (profile->n_rows, >, 150);
}

static void
test_markers (void)
{
  g_autoptr (EmberProfile) profile =
      load_script ("1 call a, 2 send ping pong, 3 gc_minor_start -, 5 gc_minor_end -, 6 receive reply, "
                   "7 gc_major_start -, 8 return_to -, 9 receive -");

  assert_stacks (profile, NULL, "a 4\na;GARBAGE-COLLECTION 3\n");
  ember_assert_dump (markers, profile,
                     "t0.85.0 Major GC 7..9+\n"
                     "t0.85.0 Minor GC 3..5\n"
                     "t0.85.0 Receive 6..6 {message: {m,reply,0}}\n"
                     "t0.85.0 Receive 9..9 {message: undefined}\n"
                     "t0.85.0 Send 2..2 {message: {m,ping,0}, to: {m,pong,0}}\n");
}

static void
test_print (void)
{
  static const char mixed[] = "h\5t\0\0\0\1w\1ka\7l\0\0\0\2k\0\2hik\0\2\1\2jl\0\0\0\1ja\1m\0\0\0\2okh\0";
  g_autoptr (GString) deep = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  ember_term_print (ember_cursor_over (mixed, sizeof mixed - 1), text);
  g_assert_cmpstr (text->str, ==, "{#{k => 7},[\"hi\",[1,2]],[[]|1],<<\"ok\">>,{}}");

  for (gsize size = 0; size < sizeof mixed - 1; size++)
    {
      ember_term_print (ember_cursor_over (mixed, size), text);
      g_assert_true (g_utf8_validate (text->str, -1, NULL));
    }

  for (guint i = 0; i < 1000; i++)
    put_head (deep, EMBER_TERM_SMALL_TUPLE, 1);
  ember_term_print (ember_cursor_over (deep->str, deep->len), text);
  g_assert_cmpuint (strspn (text->str, "{"), ==, 200);
  g_assert_cmpstr (text->str + 200, ==, "…");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/erlang/tail-calls", test_tail_calls);
  g_test_add_func ("/erlang/callers", test_callers);
  g_test_add_func ("/erlang/paired", test_paired);
  g_test_add_func ("/erlang/pauses", test_pauses);
  g_test_add_func ("/erlang/drops", test_drops);
  g_test_add_func ("/erlang/time-runs-backwards", test_time_runs_backwards);
  g_test_add_func ("/erlang/lines", test_lines);
  g_test_add_func ("/erlang/dumps", test_dumps);
  g_test_add_func ("/erlang/rotated", test_rotated);
  g_test_add_func ("/erlang/separate-runs", test_separate_runs);
  g_test_add_func ("/erlang/many-and-deep", test_many_and_deep);
  g_test_add_func ("/erlang/skips-terms", test_skips_terms);
  g_test_add_func ("/erlang/damage", test_damage);
  g_test_add_func ("/erlang/untimed", test_untimed);
  g_test_add_func ("/erlang/registered-name", test_registered_name);
  g_test_add_func ("/erlang/recorded", test_recorded);
  g_test_add_func ("/erlang/other-tracers", test_other_tracers);
  g_test_add_func ("/erlang/cut-etpf", test_cut_etpf);
  g_test_add_func ("/erlang/return-to-unknown", test_return_to_unknown);
  g_test_add_func ("/erlang/broken-record", test_broken_record);

  g_test_add_func ("/erlang/markers", test_markers);
  g_test_add_func ("/erlang/print", test_print);
  return g_test_run ();
}
