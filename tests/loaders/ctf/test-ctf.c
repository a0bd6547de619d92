/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../ember-test-loading.h"
#include "config.h"
#include "ember-ctf-feed.h"
#include "ember-ctf-packets.h"
#include "ember-test-events.h"

/* Every field is 64 bits wide, so that a stream is a list of numbers. */
#define METADATA                                                                                             \
  "/* CTF 1.8 */\n"                                                                                          \
  "typealias integer { size = 64; align = 8; signed = false; } := u64;\n"                                    \
  "trace { major = 1; minor = 8; byte_order = le; };\n"                                                      \
  "clock { name = mono; freq = 1000000000; };\n"                                                             \
  "typealias integer { size = 64; align = 8; signed = false; map = clock.mono.value; } := time;\n"           \
  "stream {\n"                                                                                               \
  "  packet.context := struct { time timestamp_begin; time timestamp_end; u64 cpu_id; };\n"                  \
  "  event.header := struct { time timestamp; u64 id; };\n"                                                  \
  "  event.context := struct { u64 %s; };\n"                                                                 \
  "};\n"

/* A script calls an event by its letter. */
static const struct
{
  char letter;
  const char *name;
  const char *fields;
} events[] = {
  { '+', "lttng_ust_cyg_profile:func_entry", "u64 addr;" },
  { '-', "lttng_ust_cyg_profile:func_exit", "u64 addr;" },
  { '.', "lttng_ust_cyg_profile_fast:func_exit", "" },
  { 'L', "lttng_ust_lib:load", "u64 baddr; u64 memsz; string path;" },
  { 'U', "lttng_ust_lib:unload", "u64 baddr;" },
  { 'S', "sched_switch", "u64 prev_tid; u64 prev_state; u64 next_tid;" },
  { 'W', "sched_wakeup", "u64 tid;" },
  { '(', "syscall_entry_read", "" },
  { ')', "syscall_exit_read", "" },
  { '[', "irq_handler_entry", "" },
  { ']', "irq_handler_exit", "" },
  { '<', "timer_hrtimer_expire_entry", "" },
  { '>', "timer_hrtimer_expire_exit", "" },
  { 'M', "shop:order",
    "string item; u64 __sizes_length; u64 sizes[__sizes_length]; enum : u64 { NEW, PAID } step;"
    "integer { size = 64; align = 8; base = 16; } at; integer { size = 64; align = 8; signed = true; } "
    "change;" },
  { 'D', "lttng_ust_statedump:start", "" },
};

static char *
save (const char *name, gconstpointer data, gssize size)
{
  g_autofree char *entry = g_build_filename (g_test_get_path () + 1, name, NULL);

  return ember_test_write (entry, data, size);
}

static void
save_metadata (const char *name, const char *context)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, METADATA, context);
  for (guint i = 0; i < G_N_ELEMENTS (events); i++)
    g_string_append_printf (text, "event { name = \"%s\"; id = %u; fields := struct { %s }; };\n",
                            events[i].name, i, events[i].fields);

  g_free (save (name, text->str, -1));
}

/* @script has events of thread 7 such as "10 + 0xa", with commas between: a time, a letter, the fields. */
static void
save_stream (const char *name, const char *script)
{
  g_autoptr (GString) stream = g_string_new (NULL);
  g_auto (GStrv) lines = g_strsplit (script, ", ", -1);

  /* Babeltrace 2.1 aborts on a packet without times. */
  ember_test_put_le (stream, 0, 8);
  ember_test_put_le (stream, G_MAXINT32, 8);
  ember_test_put_le (stream, 0, 8);

  for (gsize i = 0; lines[i] != NULL; i++)
    {
      g_auto (GStrv) words = g_strsplit (lines[i], " ", -1);
      guint id = 0;

      while (id < G_N_ELEMENTS (events) && events[id].letter != words[1][0])
        id++;

      ember_test_put_le (stream, g_ascii_strtoull (words[0], NULL, 10), 8);
      ember_test_put_le (stream, id, 8);
      ember_test_put_le (stream, 7, 8);
      for (char **field = words + 2; *field != NULL; field++)
        if (g_ascii_isdigit (**field))
          ember_test_put_le (stream, g_ascii_strtoull (*field, NULL, 0), 8);
        else
          g_string_append_len (stream, *field, strlen (*field) + 1);
    }

  g_free (save (name, stream->str, stream->len));
}

static EmberProfile *
try_load (const char *const *symbols, GError **error)
{
  g_autofree char *folder = ember_test_dup_scratch (g_test_get_path () + 1);

  return ember_load ((const char *[]){ folder, NULL }, &(EmberLoadOptions){ .symbols = symbols }, NULL,
                     error);
}

static EmberProfile *
load_script (const char *script, const char *const *symbols)
{
  g_autoptr (GError) error = NULL;
  EmberProfile *profile;

  save_metadata ("ust/metadata", "vtid");
  save_stream ("ust/calls_0", script);
  profile = try_load (symbols, &error);
  g_assert_no_error (error);

  return profile;
}

static EmberProfile *
load_recorded (const char *path)
{
  const char *symbols[] = { ember_test_get_source ("loaders/ctf/fixtures/demo.nm"),
                            ember_test_get_source ("loaders/ctf/fixtures/libshape.nm"), NULL };
  g_autoptr (GError) error = NULL;
  EmberProfile *profile =
      ember_load ((const char *[]){ path, NULL }, &(EmberLoadOptions){ .symbols = symbols }, NULL, &error);

  g_assert_no_error (error);
  return profile;
}

/* The expected stacks are replayed from the text that babeltrace2 prints. */
static void
test_recorded (gconstpointer path)
{
  g_autoptr (EmberProfile) profile = load_recorded (ember_test_get_source (path));
  g_autoptr (GString) expected = ember_test_read_fixture ("loaders/ctf/fixtures/late-start.folded");

  ember_assert_folded (profile, NULL, expected->str);
  g_assert_cmpuint (profile->warnings->len, ==, 0);
  g_assert_cmpuint (profile->n_threads, ==, 1);
  g_assert_cmpstr (profile->threads[0].name, ==, "demo");
}

static void
test_discarded (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/ctf/fixtures/discarded"));

  g_assert_true (ember_test_has_warning (profile, "discarded: 13824 of 14164 (98%)"));
  g_assert_cmpstr (ember_test_get_fact (profile, "function_events"), ==, "340");
}

static void
test_cut_stream (void)
{
  static const char *const names[] = { "metadata", "calls_0", "calls_1" };
  g_autoptr (EmberProfile) whole = load_recorded (ember_test_get_source ("loaders/ctf/fixtures/late-start"));
  g_autoptr (EmberProfile) cut = NULL;
  g_autofree char *folder = ember_test_dup_scratch (g_test_get_path () + 1);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *relative = g_build_filename ("loaders/ctf/fixtures/late-start", names[i], NULL);
      g_autoptr (GString) file = ember_test_read_fixture (relative);

      g_free (save (names[i], file->str, i > 0 ? file->len / 2 + 3 : file->len));
    }

  g_free (save ("calls_2", "\xc1\x1f", -1));
  cut = load_recorded (folder);
  g_assert_true (ember_test_has_warning (cut, "calls_0: The file is cut short"));
  g_assert_cmpint (cut->start_ns, ==, whole->start_ns);
  g_assert_cmpuint (cut->n_rows, >, whole->n_rows / 4);
  g_assert_cmpuint (cut->n_rows, <, whole->n_rows);
}

static void
test_unmatched_exits (void)
{
  g_autoptr (EmberProfile) profile =
      load_script ("10 + 0xa, 11 + 0xb, 13 - 0xf, 15 - 0xa, 16 - 0xc, 18 ., 20 + 0xa, 23 .", NULL);

  ember_assert_folded (profile, NULL,
                       "0xa 3\n[unknown] 2\n[unknown];0xc 1\n[unknown];0xc;0xa 1\n[unknown];0xc;0xa;0xb 4\n");
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_DROPPED], ==, 1);
  g_assert_true (ember_test_has_warning (profile, "--symbols"));
}

static void
test_streams_merge (void)
{
  g_autoptr (EmberProfile) profile = NULL;

  save_stream ("ust/calls_1", "11 + 0xb, 19 - 0xa");
  save_stream ("ust/calls_2", "12 + 0xc, 14 - 0xc");
  profile = load_script ("10 + 0xa, 17 - 0xb", NULL);

  ember_assert_folded (profile, NULL, "0xa 3\n0xa;0xb 4\n0xa;0xb;0xc 2\n");
}

/* The addresses of the entries in the order of their records, with "!" first for each fault. */
static char *
decode (guint n_decoders)
{
  g_autoptr (GPtrArray) traces = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *folder = ember_test_dup_scratch (g_test_get_path () + 1);
  g_autoptr (EmberCtfFeed) feed = NULL;
  GString *entries = g_string_new (NULL);
  EmberCtfRecord record;
  EmberSlice text;

  for (guint i = 0; i < 4; i++)
    g_ptr_array_add (traces, g_build_filename (folder, i < 2 ? "kernel" : "ust", NULL));
  feed = ember_ctf_feed_new (traces, n_decoders, NULL, NULL);

  while (ember_ctf_feed_read (feed, &record, &text))
    if (record.kind == EMBER_CTF_ENTRY)
      g_string_append_printf (entries, "%x", (guint) record.values[0]);
    else if (record.kind == EMBER_CTF_FAULT)
      g_string_prepend_c (entries, '!');

  g_assert_false (ember_ctf_feed_is_cut_short (feed));
  return g_string_free (entries, FALSE);
}

static void
test_any_number_of_decoders (void)
{
  g_autofree char *alone = NULL;

  g_free (save ("kernel/metadata", "/* CTF 1.8 */ trace {", -1));
  save_metadata ("ust/metadata", "vtid");
  save_stream ("ust/calls_0", "10 + 1, 14 + 5, 20 + 0xa");
  save_stream ("ust/calls_1", "11 + 2, 12 + 3, 20 + 0xb");
  save_stream ("ust/calls_2", "13 + 4, 20 + 0xc");
  alone = decode (1);
  g_assert_true (g_pattern_match_simple ("!12345???", alone));

  for (guint n_decoders = 2; n_decoders <= 4; n_decoders++)
    {
      g_autofree char *shared = decode (n_decoders);

      g_assert_cmpstr (shared, ==, alone);
    }
}

static void
test_time_backwards (void)
{
  g_autoptr (EmberProfile) profile = load_script ("10 + 0xa, 20 + 0xb, 15 - 0xb, 30 - 0xa", NULL);

  ember_assert_folded (profile, NULL, "0xa 20\n");
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_TIME_RAISED], ==, 1);
}

static void
test_undecodable_event (void)
{
  g_autoptr (EmberProfile) profile = load_script ("10 + 0xa, 14 - 0xa, 15 ?, 16 + 0xb", NULL);

  ember_assert_folded (profile, NULL, "0xa 4\n");
  g_assert_true (ember_test_has_warning (profile, "cannot be decoded"));
}

/* The first library is called before its load is announced, as by a constructor. */
static void
test_reused_address (void)
{
  g_autofree char *first = ember_test_write ("libfirst.nm", "10 T first\n", -1);
  g_autofree char *second = ember_test_write ("libsecond.nm", "10 T second\n", -1);
  g_autoptr (EmberProfile) profile = load_script (
      "1 + 0x110, 2 ., 3 L 0x100 0x80 /gone/libfirst.so, 4 U 0x100, "
      "5 L 0x100 0x80 /gone/libsecond.so, 6 + 0x110, 8 ., 9 L 0x200 0x80 /gone/libthird.so, 10 + 0x210, 13 .",
      (const char *[]){ first, second, NULL });

  ember_assert_folded (profile, NULL, "0x210 3\nfirst 1\nsecond 2\n");
  g_assert_cmpuint (profile->missing_modules->len, ==, 1);
  g_assert_cmpstr (g_ptr_array_index (profile->missing_modules, 0), ==, "/gone/libthird.so");
}

static void
test_states (void)
{
  g_autoptr (EmberProfile) profile = NULL;

  save_metadata ("kernel/metadata", "unused");
  save_stream ("kernel/sched_0",
               "5 S 0 0 7, 12 (, 13 W 7, 14 S 7 1 0, 30 W 7, 34 S 0 0 7, 35 [, 36 [, 37 ], 42 ], "
               "43 ), 44 S 7 0x100 9, 45 (, 46 S 9 1 7");
  profile = load_script ("10 + 0xa, 54 - 0xa", NULL);

  ember_assert_states (profile,
                       "0xa;blocked 16\n0xa;interrupted 7\n0xa;running 11\n0xa;syscall 4\n0xa;wait_cpu 6\n");
  ember_assert_folded (profile, "--metric cpu", "0xa 22\n");
}

/* The kernel trace ends during the wait. */
static void
test_unended_wait (void)
{
  g_autoptr (EmberProfile) profile = NULL;

  save_metadata ("kernel/metadata", "unused");
  save_stream ("kernel/sched_0", "5 S 0 0 7, 14 S 7 1 0");
  profile = load_script ("10 + 0xa, 20 + 0xb, 30 - 0xb, 54 - 0xa", NULL);

  ember_assert_states (profile, "0xa;0xb;running 10\n0xa;blocked 6\n0xa;running 28\n");
  g_assert_true (ember_test_has_warning (profile, "not recorded: 1 of 1"));
}

static void
assert_refused (EmberError code, const char *text)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (try_load (NULL, &error));
  ember_assert_failure (error, code, text);
}

static void
test_cut_metadata (void)
{
  g_autoptr (GString) whole = ember_test_read_fixture ("loaders/ctf/fixtures/late-start/metadata");

  g_free (save ("metadata", whole->str, 5000));
  save_stream ("stream", "10 + 0xa, 20 - 0xa");
  assert_refused (EMBER_ERROR_DAMAGED, "metadata: The file is cut short or damaged after 5000 bytes");
}

static void
test_refusals (void)
{
  save_metadata ("metadata", "vpid");
  save_stream ("stream", "10 + 0xa, 20 - 0xa");
  assert_refused (EMBER_ERROR_UNSUPPORTED, "add-context");

  save_stream ("stream", "5 S 0 0 7");
  assert_refused (EMBER_ERROR_EMPTY, "kernel trace");

  g_free (save ("metadata", "/* CTF 1.8 */ trace {", -1));
  assert_refused (EMBER_ERROR_DAMAGED, "cannot be decoded");
}

static void
test_markers (void)
{
  g_autoptr (EmberProfile) profile =
      load_script ("5 D, 10 + 0xa, 12 M tea 2 3 4 1 255 0xffffffffffffffff, 20 - 0xa", NULL);

  ember_assert_folded (profile, NULL, "0xa 10\n");
  ember_assert_dump (markers, profile,
                     "t7 shop:order 12..12 {item: tea, sizes: [3,4], step: PAID, at: 0xff, change: -1}\n");
}

/* Who ended each wait of the first thread. */
static char *
dup_wakers (const EmberProfile *profile)
{
  const EmberSchedule *schedule = &profile->events.schedules[0];
  GString *text = g_string_new (NULL);

  for (const EmberStateChange *change = schedule->changes; change < schedule->changes + schedule->n_changes;
       change++)
    if (change->waker != EMBER_NONE)
      g_string_append_printf (text, "%ld %s;", change->time_ns,
                              change->waker == EMBER_WAKER_INTERRUPT ? "interrupt"
                                                                     : profile->threads[change->waker].id);

  return g_string_free (text, FALSE);
}

static void
test_wakeups (void)
{
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberProfile) without_interrupts = NULL;
  g_autofree char *wakers = NULL;

  /* 9 wakes 7 and is woken by 8. 5 wakes only 6, which nobody waits for. */
  save_metadata ("kernel/metadata", "unused");
  save_stream ("kernel/sched_0",
               "1 S 6 1 5, 2 W 6, 3 S 9 1 7, 14 S 7 1 8, 15 W 9, 16 S 8 1 9, 17 W 7, 18 W 7, 19 S 9 1 7, "
               "20 S 7 1 5, 21 <, 22 W 7, 23 >, 24 S 5 1 7, 25 S 7 1 0, 26 W 7, 27 S 0 0 7");
  profile = load_script ("10 + 0xa, 54 - 0xa", NULL);
  wakers = dup_wakers (profile);
  g_assert_cmpstr (wakers, ==, "17 9;22 interrupt;");
  g_assert_cmpuint (profile->n_threads, ==, 3);

  save_stream ("kernel/sched_0", "14 S 7 1 9, 17 W 7, 19 S 9 1 7");
  without_interrupts = load_script ("10 + 0xa, 54 - 0xa", NULL);
  g_assert_false (ember_profile_has (without_interrupts, EMBER_FEATURE_WAKEUPS));
}

#define CTF_2_U64 "{'type':'fixed-length-unsigned-integer','length':64,'byte-order':'little-endian'"
#define CTF_2_MEMBER(name, more) "{'name':'" name "','field-class':" CTF_2_U64 more "}}"
#define CTF_2_STRUCTURE(members) "{'type':'structure','member-classes':[" members "]}"
#define CTF_2_EVENT(id, name)                                                                                \
  "\x1e{'type':'event-record-class','id':" id ",'name':'lttng_ust_cyg_profile:" name "',"                    \
  "'payload-field-class':" CTF_2_STRUCTURE (CTF_2_MEMBER ("addr", "")) "}"

static void
test_version_2 (void)
{
  // clang-format off
  char metadata[] =
      "\x1e{'type':'preamble','version':2}"
      "\x1e{'type':'trace-class'}"
      "\x1e{'type':'clock-class','id':'mono','frequency':1000000000}"
      "\x1e{'type':'data-stream-class','default-clock-class-id':'mono',"
      "'packet-context-field-class':"
      CTF_2_STRUCTURE (CTF_2_MEMBER ("begin", ",'roles':['default-clock-timestamp']") ","
                       CTF_2_MEMBER ("end", ",'roles':['packet-end-default-clock-timestamp']") ","
                       CTF_2_MEMBER ("cpu_id", ""))
      ",'event-record-header-field-class':"
      CTF_2_STRUCTURE (CTF_2_MEMBER ("time", ",'roles':['default-clock-timestamp']") ","
                       CTF_2_MEMBER ("id", ",'roles':['event-record-class-id']"))
      ",'event-record-common-context-field-class':" CTF_2_STRUCTURE (CTF_2_MEMBER ("vtid", "")) "}"
      CTF_2_EVENT ("0", "func_entry") CTF_2_EVENT ("1", "func_exit");
  // clang-format on
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberProfile) profile = NULL;

  g_free (save ("metadata", g_strdelimit (metadata, "'", '"'), -1));
  save_stream ("stream", "10 + 0xa, 12 + 0xb, 15 - 0xb, 20 - 0xa");
  profile = try_load (NULL, &error);

  if (!EMBER_READS_CTF_2)
    {
      ember_assert_failure (error, EMBER_ERROR_UNSUPPORTED, "--trace-format=ctf-1.8");
      return;
    }

  g_assert_no_error (error);
  ember_assert_folded (profile, NULL, "0xa 7\n0xa;0xb 3\n");
}

static void
test_broken_neighbour (void)
{
  g_autoptr (EmberProfile) profile = NULL;

  g_free (save ("kernel/metadata", "/* CTF 1.8 */ trace {", -1));
  profile = load_script ("10 + 0xa, 14 - 0xa", NULL);

  ember_assert_folded (profile, NULL, "0xa 4\n");
  g_assert_true (ember_test_has_warning (profile, "kernel"));
}

static void
test_replaced_under_the_decoder (void)
{
  g_autofree char *metadata = ember_test_write ("replaced/metadata", "/* CTF 1.8 */", -1);
  g_autofree char *folder = g_path_get_dirname (metadata);
  g_autoptr (EmberJob) job = ember_job_new (NULL);
  g_autoptr (EmberBuilder) builder = ember_builder_new (job);
  g_autoptr (EmberInput) trace = ember_input_new_for_path (folder, folder, job, NULL);
  g_autoptr (GError) error = NULL;
  EmberCtfPackets packets = { 0 };

  g_free (ember_ctf_packets_check (&packets, builder, trace, NULL));
  g_assert_true (ember_ctf_packets_check_paths (&packets, NULL));

  g_free (ember_test_write ("replaced/metadata", "/* CTF 1.8 */", -1));
  g_assert_false (ember_ctf_packets_check_paths (&packets, &error));
  g_assert_nonnull (strstr (error->message, "was replaced"));
  ember_ctf_packets_clear (&packets);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_data_func ("/ctf/folder", "loaders/ctf/fixtures/late-start", test_recorded);
  g_test_add_data_func ("/ctf/metadata-file", "loaders/ctf/fixtures/late-start/metadata", test_recorded);
  g_test_add_func ("/ctf/discarded", test_discarded);
  g_test_add_func ("/ctf/cut-stream", test_cut_stream);
  g_test_add_func ("/ctf/unmatched-exits", test_unmatched_exits);
  g_test_add_func ("/ctf/streams-merge", test_streams_merge);
  g_test_add_func ("/ctf/any-number-of-decoders", test_any_number_of_decoders);
  g_test_add_func ("/ctf/time-backwards", test_time_backwards);
  g_test_add_func ("/ctf/undecodable-event", test_undecodable_event);
  g_test_add_func ("/ctf/reused-address", test_reused_address);
  g_test_add_func ("/ctf/states", test_states);
  g_test_add_func ("/ctf/unended-wait", test_unended_wait);
  g_test_add_func ("/ctf/refusals", test_refusals);
  g_test_add_func ("/ctf/broken-neighbour", test_broken_neighbour);

  g_test_add_func ("/ctf/cut-metadata", test_cut_metadata);
  g_test_add_func ("/ctf/markers", test_markers);
  g_test_add_func ("/ctf/wakeups", test_wakeups);
  g_test_add_func ("/ctf/version-2", test_version_2);
  g_test_add_func ("/ctf/replaced-under-the-decoder", test_replaced_under_the_decoder);
  return g_test_run ();
}
