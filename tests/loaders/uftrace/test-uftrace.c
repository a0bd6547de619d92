/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gstdio.h>

#include "../ember-test-loading.h"
#include "ember-test-events.h"
#include "ember-uftrace-names.h"

#define TASKS "SESS timestamp=0.0 pid=7 sid=a exename=\"/gone/my app\"\nTASK timestamp=0.0 tid=7 pid=7\n"

enum
{
  ENTRY = 0,
  EXIT = 1,
  LOST = 2,
  EVENT = 3,
  MORE = 4,
};

/* Addresses inside the functions of the program that set_up() describes. */
enum
{
  MAIN = 0x10104,
  PARSE = 0x10204,
  SORT = 0x10304,
  NOWHERE = 0x10404,
};

typedef struct
{
  GString *bytes; /* of the file that is being put together */
  gboolean is_big_endian;
} Fixture;

static void
put (Fixture *self, guint64 value, guint size)
{
  (self->is_big_endian ? ember_test_put_be : ember_test_put_le) (self->bytes, value, size);
}

static void
put_text (Fixture *self, const char *text)
{
  g_string_append (self->bytes, text);
}

static void
put_record (Fixture *self, guint64 time_ns, guint type, guint depth, guint64 address)
{
  put (self, time_ns, 8);
  put (self, type | 5 << 3 | depth << 6 | address << 16, 8);
}

static void
put_switch (Fixture *self, guint64 time_ns, guint flags)
{
  put (self, 14, 4);
  put (self, flags, 2);
  put (self, 24, 2);
  put (self, 7, 4);
  put (self, 7, 4);
  put (self, time_ns, 8);
}

static char *
dup_entry (const char *name)
{
  return g_build_filename (g_test_get_path () + 1, name, NULL);
}

static void
save (Fixture *self, const char *name)
{
  g_autofree char *entry = dup_entry (name);

  g_free (ember_test_write (entry, self->bytes->str, self->bytes->len));
  g_string_truncate (self->bytes, 0);
}

static void
save_text (Fixture *self, const char *name, const char *text)
{
  put_text (self, text);
  save (self, name);
}

static void
save_info (Fixture *self, const char *items)
{
  put_text (self, "Ftrace!");
  put (self, 0, 1);
  put (self, 4, 4);
  put (self, 40, 2);
  put (self, self->is_big_endian ? 2 : 1, 1);
  put (self, 2, 1);
  put (self, 1 << 5, 8);
  put (self, 0, 8);
  put (self, 0, 8);
  save_text (self, "info", items);
}

static void
set_up (Fixture *self, gconstpointer is_big_endian)
{
  self->bytes = g_string_new (NULL);
  self->is_big_endian = is_big_endian != NULL;

  save_info (self, "exename:/gone/my app\n");
  save_text (self, "task.txt", TASKS);
  save_text (self, "sid-a.map", "10000-20000 r-xp 00000000 00:00 0      /gone/my app build-id:abcdef\n");
  save_text (self, "my app.sym",
             "# symbols: 4\n0100 T main\n0200 t parse\n0300 W _Z4sortIiEvPT_\n0400 ? __sym_end\n");
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  g_string_free (self->bytes, TRUE);
}

static char *
dup_path (const char *name)
{
  g_autofree char *entry = dup_entry (name);

  return ember_test_dup_scratch (entry);
}

static EmberProfile *
try_load (const char *symbols, GError **error)
{
  g_autofree char *folder = dup_path (NULL);

  return ember_load ((const char *[]){ folder, NULL },
                     &(EmberLoadOptions){ .symbols = (const char *[]){ symbols, NULL } }, NULL, error);
}

/* Saves what was put as the main thread's records. */
static EmberProfile *
load (Fixture *self)
{
  g_autoptr (GError) error = NULL;
  EmberProfile *profile;

  save (self, "7.dat");
  profile = try_load (NULL, &error);
  g_assert_no_error (error);

  return profile;
}

/* The expected stacks are uftrace's own: `uftrace dump --flame-graph --sample-time 1ns`. */
static void
test_recorded (gconstpointer path)
{
  g_autoptr (EmberProfile) profile = ember_test_load (ember_test_get_source (path));
  g_autoptr (GString) expected = ember_test_read_fixture ("loaders/uftrace/fixtures/auto-args.folded");
  g_autofree char *labels = ember_test_dump_labels (profile);

  ember_assert_folded (profile, "--by name", expected->str);
  g_assert_nonnull (strstr (labels, "strcmp {arg1: threads, arg2: fork, retval: 14}"));
  g_assert_cmpuint (profile->warnings->len, ==, 0);
  g_assert_cmpuint (profile->n_threads, ==, 4);
  g_assert_cmpstr (profile->threads[3].name, ==, "demo-math");
  g_assert_cmpstr (profile->threads[3].process_name, ==, "demo");
}

static void
test_frames (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;
  const EmberFrame *frame;

  save_text (self, "my app.dbg", "F: 100 main\nL: 12 src/main.c\n");
  put_record (self, 10, ENTRY, 0, MAIN);
  put_record (self, 11, ENTRY, 1, SORT);
  put_record (self, 13, EXIT, 1, SORT);
  put_record (self, 13, ENTRY, 1, NOWHERE);
  put_record (self, 17, EXIT, 1, NOWHERE);
  profile = load (self);

  ember_assert_folded (profile, NULL, "main 1\nmain;0x10404 4\nmain;sort<int> 2\n");
  g_assert_cmpstr (profile->threads[0].name, ==, "my app");
  g_assert_false (ember_profile_has (profile, EMBER_FEATURE_STATES));

  frame = &profile->frames[profile->stacks[1].frame];
  g_assert_cmpstr (ember_profile_get_string (profile, frame->module), ==, "my app");
  g_assert_cmpstr (ember_profile_get_string (profile, frame->file), ==, "src/main.c");
  g_assert_cmpuint (frame->first_line, ==, 12);
}

static void
test_states (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  put_switch (self, 15, 0);
  put_switch (self, 20, 0x2000);
  put_switch (self, 28, 0);
  put_switch (self, 99, 0x2000);
  save (self, "perf-cpu0.dat");
  put_switch (self, 12, 0x6000);
  save (self, "perf-cpu1.dat");
  put_record (self, 10, ENTRY, 0, MAIN);
  put_record (self, 30, EXIT, 0, MAIN);
  profile = load (self);

  ember_assert_states (profile, "main;blocked 8\nmain;running 9\nmain;wait_cpu 3\n");
  ember_assert_folded (profile, "--metric cpu", "main 9\n");
}

/* One processor's events end early, so neither wait has a switch in. */
static void
test_lost_switches (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  put_switch (self, 12, 0x6000);
  put_switch (self, 32, 0x2000);
  save (self, "perf-cpu0.dat");
  put_record (self, 10, ENTRY, 0, MAIN);
  put_record (self, 20, ENTRY, 1, PARSE);
  put_record (self, 30, EXIT, 1, PARSE);
  put_record (self, 90, EXIT, 0, MAIN);
  profile = load (self);

  ember_assert_states (profile, "main;blocked 58\nmain;parse;running 10\nmain;running 4\nmain;wait_cpu 8\n");
  g_assert_true (ember_test_has_warning (profile, "not recorded: 2 of 2"));
}

/* The child begins inside two calls, and then runs another program at the same addresses. */
static void
test_fork_and_exec (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  save_text (self, "task.txt",
             TASKS "SESS timestamp=0.000000030 pid=8 sid=b exename=\"/gone/other\"\n"
                   "FORK timestamp=0.000000005 pid=8 ppid=7\n");
  save_text (self, "sid-b.map", "10000-20000 r-xp 00000000 00:00 0 /gone/other\n");
  save_text (self, "other.sym", "0100 0010 T other_main\n");
  put_record (self, 10, EXIT, 2, SORT);
  put_record (self, 14, EXIT, 1, PARSE);
  put_record (self, 20, ENTRY, 1, SORT);
  put_record (self, 40, ENTRY, 0, MAIN);
  put_record (self, 41, EXIT, 0, MAIN);
  save (self, "8.dat");
  profile = load (self);

  ember_assert_folded (profile, NULL, "other_main 1\nparse 4\nsort<int> 20\n");
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_NEVER_ENTERED], ==, 2);
  g_assert_cmpstr (profile->threads[0].process_name, ==, "other");
}

static void
test_reused_library_address (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  save_text (self, "task.txt",
             TASKS "DLOP timestamp=0.000000005 tid=7 sid=a base=50000 libname=\"./first.so\"\n"
                   "DLOP timestamp=0.000000015 tid=7 sid=a base=50000 libname=\"./second.so\"\n");
  save_text (self, "first.so.sym", "0100 T first\n");
  save_text (self, "second.so.sym", "0100 T second\n");
  put_record (self, 10, ENTRY, 0, 0x50104);
  put_record (self, 11, EXIT, 0, 0x50104);
  put_record (self, 20, ENTRY, 0, 0x50104);
  put_record (self, 22, EXIT, 0, 0x50104);
  profile = load (self);

  ember_assert_folded (profile, NULL, "first 1\nsecond 2\n");
}

static void
test_libraries_of_one_name (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  save_text (self, "task.txt",
             TASKS "DLOP timestamp=0.000000005 tid=7 sid=a base=50000 libname=\"a/plugin.so\"\n"
                   "DLOP timestamp=0.000000006 tid=7 sid=a base=40000 libname=\"b/plugin.so\"\n");
  save_text (self, "plugin.so-54a5.sym", "# path name: a/plugin.so\n0100 0010 T alpha\n");
  save_text (self, "plugin.so.sym", "# path name: b/plugin.so\n0100 0010 T beta\n");
  put_record (self, 10, ENTRY, 0, 0x50104);
  put_record (self, 11, EXIT, 0, 0x50104);
  put_record (self, 20, ENTRY, 0, 0x40104);
  put_record (self, 22, EXIT, 0, 0x40104);
  profile = load (self);

  ember_assert_folded (profile, NULL, "alpha 1\nbeta 2\n");
}

/* A child loads a library where its parent has another. The parent's next child still has the parent's. */
static void
test_libraries_after_fork (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  save_text (self, "task.txt",
             TASKS "FORK timestamp=0.000000001 pid=8 ppid=7\n"
                   "DLOP timestamp=0.000000002 tid=7 sid=a base=50000 libname=\"./parent.so\"\n"
                   "DLOP timestamp=0.000000003 tid=8 sid=a base=50000 libname=\"./child.so\"\n"
                   "FORK timestamp=0.000000004 pid=9 ppid=7\n");
  save_text (self, "parent.so.sym", "0100 T of_parent\n");
  save_text (self, "child.so.sym", "0100 T of_child\n");
  put_record (self, 10, ENTRY, 0, 0x50104);
  put_record (self, 11, EXIT, 0, 0x50104);
  save (self, "8.dat");
  put_record (self, 20, ENTRY, 0, 0x50104);
  put_record (self, 22, EXIT, 0, 0x50104);
  save (self, "9.dat");
  profile = load (self);

  ember_assert_folded (profile, NULL, "of_child 1\nof_parent 2\n");
}

/* The depths begin above 0, skip some, and go on without a gap; one time falls, and one is 5 s later. */
static void
test_irregular_calls (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  put_record (self, 10, ENTRY, 2, MAIN);
  put_record (self, 11, ENTRY, 3, PARSE);
  put_record (self, 12, ENTRY, 6, SORT);
  put_record (self, 14, EXIT, 6, SORT);
  put_record (self, 14, EXIT, 4, SORT);
  put_record (self, 15, ENTRY, 4, SORT);
  put_record (self, 13, EXIT, 4, SORT);
  put_record (self, 16, ENTRY, 4, MAIN);
  put_record (self, 20, ENTRY, 3, SORT);
  put_record (self, 5000000020, EXIT, 3, SORT);
  put_record (self, 5000000021, EXIT, 2, MAIN);
  profile = load (self);

  ember_assert_folded (
      profile, NULL,
      "main 2\nmain;parse 3\nmain;parse;main 4\nmain;parse;sort<int> 2\nmain;sort<int> 5000000000\n");
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_DROPPED], ==, 1);
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_TIME_RAISED], ==, 1);
}

static void
test_enum (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  save_info (self, "argspec:parse@arg1/e:direction\n");
  put_record (self, 10, ENTRY | MORE, 0, PARSE);
  put (self, G_MAXUINT32, 8);
  put_record (self, 17, EXIT, 0, PARSE);
  profile = load (self);

  ember_assert_dump (labels, profile, "parse {arg1: -1}\n");
}

static void
test_payloads (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  save_info (self,
             "argspec:lines=2\nargspec:parse@arg1/s;^pa@arg1,arg2/c;sort@arg1/t12:Pair%RDI+RSI,fparg1/80\n"
             "retspec:parse@retval/i16\n");
  put_record (self, 10, ENTRY | MORE, 0, PARSE);
  put (self, 5, 2);
  put_text (self, "hello.c...,,,,");
  put_record (self, 11, ENTRY | MORE, 1, SORT);
  put_text (self, "twelve bytes");
  put (self, G_GUINT64_CONSTANT (0xc) << 60, 8);
  put (self, 0xbfff, 2);
  put (self, 0, 2);
  put_record (self, 12, EVENT | MORE, 0, 1);
  put (self, 3, 2);
  put_text (self, "abc,,,");
  put_record (self, 13, EXIT, 1, SORT);
  put_record (self, 17, EXIT | MORE, 0, PARSE);
  put (self, -2, 2);
  put_text (self, "......");
  profile = load (self);

  ember_assert_folded (profile, NULL, "parse 5\nparse;sort<int> 2\n");
  ember_assert_dump (labels, profile, "parse {arg1: hello, arg2: c, retval: -2}\nsort<int> {fparg1: -1.5}\n");
  ember_assert_dump (markers, profile, "t7 event 1 12..12\n");
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

static void
test_values (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  save_info (self, "argspec:parse@arg1,arg2,arg3,arg4/u32,arg5/x32,fparg1,fparg2/32,arg6/s\n");
  put_record (self, 10, ENTRY | MORE, 0, PARSE);
  put (self, 200000, 8);
  put (self, G_MAXUINT32, 8);
  put (self, 0x7ffe8cba5088, 8);
  put (self, G_MAXUINT32, 4);
  put (self, 255, 4);
  put (self, 0x3fb999999999999a, 8);
  put (self, 0x40200000, 4);
  put (self, 4, 2);
  put_text (self, "\xff\xff\xff\xff......");
  put_record (self, 17, EXIT, 0, PARSE);
  profile = load (self);

  ember_assert_dump (labels, profile,
                     "parse {arg1: 200000, arg2: -1, arg3: 0x7ffe8cba5088, arg4: 4294967295, arg5: 0xff, "
                     "fparg1: 0.1, fparg2: 2.5, arg6: NULL}\n");
}

static void
test_events (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  save_text (self, "events.txt", "EVENT: 1000000 shop:checkout\n");
  put_record (self, 10, ENTRY, 0, MAIN);
  put_record (self, 11, EVENT, 0, 1000000);
  put_record (self, 12, EVENT | MORE, 0, 100003);
  put (self, 24, 2);
  put (self, 0, 8);
  put (self, -4, 8);
  put (self, 8, 8);
  put_text (self, "......");
  put_record (self, 17, EXIT, 0, MAIN);
  profile = load (self);

  ember_assert_dump (markers, profile,
                     "t7 diff:proc/statm 12..12 {vmsize: 0 KiB, vmrss: -4 KiB, shared: 8 KiB}\n"
                     "t7 shop:checkout 11..11\n");
}

static void
test_damage (Fixture *self, gconstpointer data)
{
  static const char *const tails[][2] = { { "half", "7.dat: The file is cut short after 48 bytes" },
                                          { "not a record, no",
                                            "7.dat: The file is damaged after 48 bytes" } };

  for (gsize i = 0; i < G_N_ELEMENTS (tails); i++)
    {
      g_autoptr (EmberProfile) profile = NULL;

      put_record (self, 10, ENTRY, 0, MAIN);
      put_record (self, 0, LOST, 0, 42);
      put_record (self, 15, ENTRY, 3, PARSE);
      put_text (self, tails[i][0]);
      profile = load (self);

      ember_assert_folded (profile, NULL, "main 5\n");

      g_assert_true (ember_test_has_warning (profile, tails[i][1]));
      g_assert_true (ember_test_has_warning (profile, "lost: 42 of 44"));
    }
}

static void
test_missing_symbols (Fixture *self, gconstpointer data)
{
  g_autofree char *own = dup_path ("my app.sym");
  g_autofree char *listing = dup_path ("names.txt");
  g_autoptr (EmberProfile) bare = NULL;
  g_autoptr (EmberProfile) named = NULL;

  g_assert_no_errno (g_rename (own, listing));
  put_record (self, 10, ENTRY, 0, MAIN);
  put_record (self, 15, EXIT, 0, MAIN);

  bare = load (self);
  ember_assert_folded (bare, NULL, "0x10104 5\n");
  g_assert_cmpuint (bare->missing_modules->len, ==, 1);
  g_assert_cmpstr (g_ptr_array_index (bare->missing_modules, 0), ==, "/gone/my app");
  g_assert_true (ember_test_has_warning (bare, "--symbols"));

  named = try_load (listing, NULL);
  ember_assert_folded (named, NULL, "main 5\n");
  g_assert_cmpuint (named->missing_modules->len, ==, 0);
}

static void
test_unlisted_thread (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  save_text (self, "noise.dat", "noise");
  put_record (self, 10, ENTRY, 0, MAIN);
  save (self, "8.dat");
  put_record (self, 10, ENTRY, 0, MAIN);
  profile = load (self);

  g_assert_cmpuint (profile->n_threads, ==, 1);
  g_assert_cmpuint (profile->warnings->len, ==, 1);
  g_assert_true (ember_test_has_warning (profile, "8.dat is left out"));
}

static void
test_no_records (Fixture *self, gconstpointer data)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (try_load (NULL, &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_EMPTY);
}

static void
test_time_like_gzip (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  put_record (self, 0x088b1f, ENTRY, 0, MAIN);
  put_record (self, 0x088b1f + 5, EXIT, 0, MAIN);
  profile = load (self);

  ember_assert_folded (profile, NULL, "main 5\n");
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

static void
test_unknown_arguments (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  put_record (self, 10, ENTRY, 0, MAIN);
  put_record (self, 15, ENTRY | MORE, 1, PARSE);
  put (self, 0, 8);
  profile = load (self);

  ember_assert_folded (profile, NULL, "main 5\n");
  g_assert_true (ember_test_has_warning (profile, "after 32 bytes"));
  g_assert_true (ember_test_has_warning (profile, "arguments is unknown"));
}

static void
test_goes_on (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  put_record (self, 10, ENTRY, 0, MAIN);
  put_record (self, 15, ENTRY | MORE, 1, PARSE);
  put_text (self, "an unknown argument here");
  put_record (self, 17, EXIT, 1, PARSE);
  put_text (self, "AAAAAAAAAAAAAAAA");
  put_record (self, 20, EXIT, 0, MAIN);
  profile = load (self);

  ember_assert_folded (profile, NULL, "main 8\nmain;parse 2\n");
  g_assert_true (ember_test_has_warning (profile, "Damaged bytes: 16 of 104"));
  g_assert_true (ember_test_has_warning (profile, "values are left out: 1 of 4"));
}

static void
test_python (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) profile = NULL;

  save_text (self, "python.fake.sym", "0001 T __main__.<module>\n0002 P time.sleep\n0003 ? __sym_end\n");
  put_record (self, 10, ENTRY, 0, 1);
  put_record (self, 11, ENTRY, 1, 2);
  put_record (self, 15, EXIT, 1, 2);
  put_record (self, 15, EXIT, 0, 1);
  profile = load (self);

  ember_assert_folded (profile, NULL, "__main__.<module> 1\n__main__.<module>;time.sleep 4\n");
}

static void
test_simple_names (void)
{
  static const char *const names[][2] = {
    { "_Z5labelB5cxx11i", "label::cxx11" },
    { "_ZN12_GLOBAL__N_16hiddenEi", "_GLOBAL__N_1::hidden" },
    { "_ZZ4mainENKUliE_clEi", "main::$_0::operator()" },
    { "_ZN1KD2Ev", "K::~K" },
    { "_ZNSt11char_traitsIcE6lengthEPKc", "std::char_traits::length" },
    { "_ZNK1KcviEv", "K::operator(cast)" },
    { "_ZN1KltIiEEbT_", "K::operator<" },
    { "_ZdaPv", "operator delete[]" },
    { "f(int)", "f(int)" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *name = ember_uftrace_dup_simple_name (names[i][0]);

      g_assert_cmpstr (name, ==, names[i][1]);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_data_func ("/uftrace/folder", "loaders/uftrace/fixtures/auto-args.data", test_recorded);
  g_test_add_data_func ("/uftrace/info-file", "loaders/uftrace/fixtures/auto-args.data/info", test_recorded);
  g_test_add ("/uftrace/frames", Fixture, NULL, set_up, test_frames, tear_down);
  g_test_add ("/uftrace/states", Fixture, NULL, set_up, test_states, tear_down);
  g_test_add ("/uftrace/states-big-endian", Fixture, "big", set_up, test_states, tear_down);
  g_test_add ("/uftrace/lost-switches", Fixture, NULL, set_up, test_lost_switches, tear_down);
  g_test_add ("/uftrace/fork-and-exec", Fixture, NULL, set_up, test_fork_and_exec, tear_down);
  g_test_add ("/uftrace/reused-library-address", Fixture, NULL, set_up, test_reused_library_address,
              tear_down);
  g_test_add ("/uftrace/libraries-of-one-name", Fixture, NULL, set_up, test_libraries_of_one_name, tear_down);
  g_test_add ("/uftrace/libraries-after-fork", Fixture, NULL, set_up, test_libraries_after_fork, tear_down);
  g_test_add ("/uftrace/irregular-calls", Fixture, NULL, set_up, test_irregular_calls, tear_down);
  g_test_add ("/uftrace/enum", Fixture, NULL, set_up, test_enum, tear_down);
  g_test_add ("/uftrace/payloads", Fixture, NULL, set_up, test_payloads, tear_down);
  g_test_add ("/uftrace/damage", Fixture, NULL, set_up, test_damage, tear_down);
  g_test_add ("/uftrace/missing-symbols", Fixture, NULL, set_up, test_missing_symbols, tear_down);
  g_test_add ("/uftrace/unlisted-thread", Fixture, NULL, set_up, test_unlisted_thread, tear_down);
  g_test_add ("/uftrace/no-records", Fixture, NULL, set_up, test_no_records, tear_down);
  g_test_add ("/uftrace/time-like-gzip", Fixture, NULL, set_up, test_time_like_gzip, tear_down);
  g_test_add ("/uftrace/goes-on", Fixture, NULL, set_up, test_goes_on, tear_down);
  g_test_add ("/uftrace/python", Fixture, NULL, set_up, test_python, tear_down);
  g_test_add ("/uftrace/values", Fixture, NULL, set_up, test_values, tear_down);
  g_test_add ("/uftrace/events", Fixture, NULL, set_up, test_events, tear_down);
  g_test_add ("/uftrace/unknown-arguments", Fixture, NULL, set_up, test_unknown_arguments, tear_down);
  g_test_add_func ("/uftrace/simple-names", test_simple_names);

  return g_test_run ();
}
