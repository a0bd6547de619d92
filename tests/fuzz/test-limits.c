/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Past a limit, emberline-cli says so and stops, while the kernel holds it to a cap on memory and CPU time.
 * A program that overruns either is killed or aborts, which fails the test. */

#include <sys/resource.h>
#include <sys/wait.h>

#include "../loaders/perf/ember-test-perf.h"
#include "ember-limits.h"
#include "ember-slice.h"
#include "ember-test-pack.h"

#define MIB ((gsize) 1 << 20)
#define SMALL_CAP (384 * MIB)
#define LARGE_CAP (6144 * MIB)
#define DEPTH 1000000U
#define BYTES(text) ((EmberSlice){ text, sizeof (text) - 1 })

/* The version, a size of 1 TiB, the offsets of the constants and the metadata, four times, and the flags. */
#define JFR_WORD "\0\0\0\0\0\0\0\x44"
#define JFR_HUGE_CHUNK                                                                                       \
  "FLR\0\0\2\0\1\0\0\1\0\0\0\0\0" JFR_WORD JFR_WORD JFR_WORD JFR_WORD JFR_WORD JFR_WORD "\0\0\0\1"

#if defined(EMBER_SANITIZED) || !defined(__OPTIMIZE__)
#define CPU_SECONDS 200
#else
#define CPU_SECONDS 30
#endif

static void
cap_cb (gpointer cap_bytes)
{
  setrlimit (RLIMIT_CPU, &(struct rlimit){ CPU_SECONDS, CPU_SECONDS });

  /* AddressSanitizer reserves terabytes of addresses. */
#ifndef EMBER_SANITIZED
  setrlimit (RLIMIT_AS, &(struct rlimit){ GPOINTER_TO_SIZE (cap_bytes), GPOINTER_TO_SIZE (cap_bytes) });
#endif
}

/* Runs a command on @path, and returns its standard output. With a @refusal it must fail and say that. */
static char *
run_capped (gsize cap_bytes, const char *command, const char *path, const char *refusal)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) words = g_strsplit (command, " ", -1);
  g_auto (GStrv) argv = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *messages = NULL;
  char *output = NULL;
  int status;

  g_strv_builder_add (builder, EMBER_TEST_CLI);
  g_strv_builder_addv (builder, (const char **) words);
  g_strv_builder_add (builder, path);
#ifdef EMBER_SANITIZED
  if (cap_bytes == SMALL_CAP)
    g_strv_builder_add (builder, "--max-memory=128M");
#endif
  argv = g_strv_builder_end (builder);

  g_spawn_sync (NULL, argv, NULL, 0, cap_cb, GSIZE_TO_POINTER (cap_bytes), &output, &messages, &status,
                &error);
  g_assert_no_error (error);
  g_test_message ("%s: %s", command, messages);

  g_assert_true (WIFEXITED (status));
  g_assert_cmpint (WEXITSTATUS (status), ==, refusal != NULL ? 1 : 0);
  if (refusal != NULL)
    g_assert_nonnull (strstr (messages, refusal));

  return output;
}

static void
assert_refused (gsize cap_bytes, const char *path, const char *refusal)
{
  g_autofree char *output = run_capped (cap_bytes, "table", path, refusal);

  g_assert_cmpstr (output, ==, "");
}

static void
assert_data_refused (const char *data, gssize size, const char *refusal)
{
  g_autofree char *path = ember_test_write ("input", data, size);

  assert_refused (SMALL_CAP, path, refusal);
}

static void
append_packed (GString *file, EmberSlice text)
{
  g_autoptr (GBytes) packed = ember_test_compress ("zstd", text.text, text.length);

  g_string_append_len (file, g_bytes_get_data (packed, NULL), (gssize) g_bytes_get_size (packed));
}

/* A small file that unpacks to @head, then @n_mib MiB of @piece over and over, then @tail. */
static char *
write_binary_bomb (EmberSlice head, EmberSlice piece, guint n_mib, EmberSlice tail)
{
  g_autoptr (GString) file = g_string_new (NULL);
  g_autoptr (GString) block = g_string_new (NULL);
  g_autoptr (GString) packed = g_string_new (NULL);

  while (block->len < MIB)
    g_string_append_len (block, piece.text, (gssize) piece.length);
  append_packed (packed, (EmberSlice){ block->str, block->len });

  append_packed (file, head);
  for (guint i = 0; i < n_mib; i++)
    g_string_append_len (file, packed->str, (gssize) packed->len);
  append_packed (file, tail);

  return ember_test_write ("bomb", file->str, (gssize) file->len);
}

static char *
write_bomb (const char *head, const char *piece, guint n_mib, const char *tail)
{
  return write_binary_bomb ((EmberSlice){ head, strlen (head) }, (EmberSlice){ piece, strlen (piece) }, n_mib,
                            (EmberSlice){ tail, strlen (tail) });
}

static void
test_false_counts (void)
{
  static const char ruby_hash[] = "\x04\x08{\x04\xff\xff\xff\x3f:\x0cversion";
  static const char ruby_string[] = "\x04\x08{\x06:\x09mode\"\x04\xff\xff\xff\x3fwall";
  static const char erlang_record[] = "\0\x7f\xff\xff\xff\x83h\x06"
                                      "d\0\x08trace_ts";
  static const char erlang_list[] = "\0\0\0\0\x14\x83h\x06"
                                    "d\0\x08trace_tsl\xff\xff\xff\xffj";
  static const char pprof_sample[] = "\x0a\x04\x08\x01\x10\x02\x12\xff\xff\xff\xff\x07\x0a\x01\x01";
  static const char perfetto_packet[] = "\x0a\xff\xff\xff\xff\x07\x40\x01";
  static const char simpleperf_record[] = "SIMPLEPERF\1\0\xff\xff\xff\x7f\x0a\x00";
  static const char python_tuple[] = "{(\xff\xff\xff\x7fNN";
  static const char python_nest[] = "{)\1)\1)\1)\1)\1)\1)\1)\1)\1NN0";
  static const char jfr_chunk[] = JFR_HUGE_CHUNK;
  static const struct
  {
    const char *command;
    const char *data;
    gssize size;
    const char *refusal;
  } cases[] = {
    { "table --input-format stackprof", ruby_hash, sizeof ruby_hash - 1, "byte" },
    { "table --input-format stackprof", ruby_string, sizeof ruby_string - 1, "byte" },
    { "table --input-format erlang", erlang_record, sizeof erlang_record - 1, "byte" },
    { "table --input-format erlang", erlang_list, sizeof erlang_list - 1, "holds no calls" },
    { "table --input-format pprof", pprof_sample, sizeof pprof_sample - 1, "byte" },
    { "table --input-format perfetto", perfetto_packet, sizeof perfetto_packet - 1, "byte" },
    { "table --input-format simpleperf", simpleperf_record, sizeof simpleperf_record - 1, "byte" },
    { "table --input-format pstats", python_tuple, sizeof python_tuple - 1, "byte" },
    { "table --input-format pstats", python_nest, sizeof python_nest - 1, "byte" },
    { "table --input-format jfr", jfr_chunk, sizeof jfr_chunk - 1, "byte" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = ember_test_write ("input", cases[i].data, cases[i].size);

      g_free (run_capped (SMALL_CAP, cases[i].command, path, cases[i].refusal));
    }
}

static void
test_bombs (void)
{
  static const struct
  {
    const char *head;
    const char *piece;
  } cases[] = {
    { "main 1\n", "f;" },
    { "[", "{\"ph\":\"P\",\"sf\":1,\"ts\":1}," },
    { "{\"meta\":{\"version\":1},\"threads\":[{\"samples\":{\"stack\":[", "1," },
    { "{\"traceEvents\":[{\"ph\":\"B\",\"name\":\"", "f" },
    { "{\"nodes\":[{\"id\":1,\"callFrame\":{}}],\"startTime\":0,\"endTime\":1,\"samples\":[", "1," },
    { "{\"version\":1.2,\"mode\":\"cpu\",\"frames\":{},\"raw\":[", "1," },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = write_bomb (cases[i].head, cases[i].piece, 16384, " ");

      assert_refused (SMALL_CAP, path, "memory budget");
    }
}

/* Each has a record or a frame without end. */
static void
test_endless_records (void)
{
  g_autoptr (GString) perf_head = ember_test_perf_new_with_clock (0);
  g_autoptr (GString) perf_sample = g_string_new (NULL);

  ember_test_perf_put_chain (perf_sample, 1, PERF_CONTEXT_USER, 0x1000);

  const struct
  {
    const char *format;
    EmberSlice head;
    EmberSlice piece;
  } cases[] = {
    { "callgrind", BYTES ("events: Ir\nfn=f\n"), BYTES ("+1 1\n") },
    { "jfr", BYTES (JFR_HUGE_CHUNK), BYTES ("\1") },
    { "perf", { perf_head->str, perf_head->len }, { perf_sample->str, perf_sample->len } },
    { "perfetto", BYTES ("\x0a\2\x50\1"), BYTES ("\x0a\x0e\x40\1\x50\1\x5a\x08\x48\1\x58\1\xba\1\1f") },
    { "pstats", BYTES ("{"), BYTES ("N") },
    { "simpleperf", BYTES ("SIMPLEPERF\1\0"), BYTES ("\6\0\0\0\x0a\4\x08\1\x10\x0a") },
    { "stacks-text", BYTES ("@[\n    main+1\n]: 1\n@[\n"), BYTES ("    f+1\n") },
    { "sysprof", BYTES ("\x5e\x97\xca\xfd\1\1"), BYTES ("\0") },
    { "systrace", BYTES ("# tracer: nop\n"), BYTES ("a-1 [000] 1.000000: tracing_mark_write: B|1|f\n") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = write_binary_bomb (cases[i].head, cases[i].piece, 16384, cases[i].piece);
      g_autofree char *command = g_strconcat ("table --input-format ", cases[i].format, NULL);

      g_free (run_capped (SMALL_CAP, command, path, "memory budget"));
    }
}

static void
test_long_name (void)
{
  g_autofree char *name = g_strnfill (EMBER_MAX_NAME_BYTES, 'f');
  g_autofree char *longest = g_strconcat ("main 1\nmain;", name, " 1\n", NULL);
  g_autofree char *path = ember_test_write ("longest", longest, -1);
  g_autofree char *output = run_capped (SMALL_CAP, "export --format folded -o -", path, NULL);
  g_autofree char *folded = g_strconcat ("main 1\nmain;f", name, " 1\n", NULL);
  g_autofree char *json = g_strconcat ("[{\"ph\":\"X\",\"ts\":1,\"dur\":1,\"name\":\"f", name, "\"}]", NULL);

  g_assert_true (g_str_equal (output, longest));
  assert_data_refused (folded, -1, "A name is longer than the limit");
  assert_data_refused (json, -1, "A name is longer than the limit");
}

static void
test_long_line (void)
{
  g_autofree char *path = write_bomb ("main 1\n", "f", 16384, " 1\n");

  assert_refused (LARGE_CAP, path, "Line 2 is longer than the limit");
}

static void
test_nesting (void)
{
  g_autofree char *path = write_bomb ("{\"traceEvents\":[{\"ph\":\"B\",\"args\":{\"a\":", "[", 16384, " ");

  assert_refused (SMALL_CAP, path, "nested deeper than the limit");
}

static void
test_threads (void)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autofree char *path = NULL;

  for (guint i = 0; i <= EMBER_MAX_THREADS; i++)
    g_string_append_printf (text, "{\"ph\":\"B\",\"ts\":1,\"tid\":%u},", i);

  path = ember_test_write ("input", text->str, (gssize) text->len);
  assert_refused (LARGE_CAP, path, "more threads than the limit");
}

static void
test_overflow (void)
{
  assert_data_refused ("a 4000000000000000000\nb 4000000000000000000\n", -1, "too large");
  assert_data_refused ("a 4000000000000000000\na 4000000000000000000\na 4000000000000000000\n", -1,
                       "too large");
  assert_data_refused ("a 1\nb 99999999999999999999\n", -1, "too large");
  assert_data_refused ("[{\"ph\":\"X\",\"name\":\"a\",\"tid\":1,\"ts\":0,\"dur\":4e15},"
                       " {\"ph\":\"X\",\"name\":\"a\",\"tid\":2,\"ts\":0,\"dur\":4e15}]",
                       -1, "too large");
}

static void
test_deep_stack (void)
{
  static const char *const formats[] = { "csv", "callgrind", "graphviz", "pprof", "speedscope" };
  g_autoptr (GString) text = g_string_new ("main");
  g_autofree char *path = NULL;
  g_autofree char *folded = NULL;

  for (guint i = 1; i < DEPTH; i++)
    g_string_append (text, i % 2 == 0 ? ";even" : ";odd");
  g_string_append (text, " 7\n");
  path = ember_test_write ("deep", text->str, (gssize) text->len);

  folded = run_capped (LARGE_CAP, "export --format folded -o -", path, NULL);
  g_assert_true (g_str_equal (folded, text->str));

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *command = g_strconcat ("export -o - --format ", formats[i], NULL);
      g_autofree char *output = run_capped (LARGE_CAP, command, path, NULL);

      g_assert_cmpstr (output, !=, "");
    }

  g_free (run_capped (LARGE_CAP, "export --format svg -o -", path, "rows"));
  g_free (run_capped (LARGE_CAP, "export --format svg -o - --collapse-recursion", path, NULL));
}

static void
test_deep_calls (void)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autofree char *path = NULL;
  g_autofree char *output = NULL;
  guint n_entries = 0;

  for (guint i = 0; i < 2 * DEPTH; i++)
    g_string_append_printf (text, "{\"ph\":\"%c\",\"name\":\"f\",\"ts\":%u},", i < DEPTH ? 'B' : 'E', i);
  path = ember_test_write ("deep", text->str, (gssize) text->len);

  output = run_capped (LARGE_CAP, "export --format trace-event -o -", path, NULL);
  for (const char *next = output; *next != '\0'; next++)
    n_entries += next[0] == '"' && (next[1] == 'B' || next[1] == 'X') && next[2] == '"';
  g_assert_cmpuint (n_entries, ==, DEPTH);

  /* Each level has time of its own, so these would list half a trillion frames. */
  g_free (run_capped (LARGE_CAP, "export --format folded -o -", path, "frames in all"));
  g_free (run_capped (LARGE_CAP, "export --format pprof -o -", path, "frames in all"));
  g_free (run_capped (LARGE_CAP, "export --format speedscope -o -", path, "frames in all"));
}

/* Every pixel of the chart has a sample at the full depth. */
static void
test_deep_samples (void)
{
  g_autoptr (GString) text = g_string_new ("{\"startTime\":0,\"endTime\":4000,\"nodes\":[");
  g_autofree char *path = NULL;

  for (guint id = 1; id < DEPTH; id++)
    g_string_append_printf (text, "{\"id\":%u,\"callFrame\":{\"functionName\":\"f\"},\"children\":[%u]},", id,
                            id + 1);
  g_string_append_printf (text, "{\"id\":%u,\"callFrame\":{}}],\"samples\":[", DEPTH);
  for (guint i = 0; i < 2000; i++)
    g_string_append_printf (text, "%u,2,", DEPTH);
  g_string_append (text, "2],\"timeDeltas\":[");
  for (guint i = 0; i < 4000; i++)
    g_string_append (text, "1,");
  g_string_append (text, "1]}");

  path = ember_test_write ("deep", text->str, (gssize) text->len);
  g_free (run_capped (LARGE_CAP, "export --view chart --width 4000 --max-depth all --format svg -o -", path,
                      "boxes"));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/limits/false-counts", test_false_counts);
  g_test_add_func ("/limits/bombs", test_bombs);
  g_test_add_func ("/limits/endless-records", test_endless_records);
  g_test_add_func ("/limits/long-name", test_long_name);
  g_test_add_func ("/limits/long-line", test_long_line);
  g_test_add_func ("/limits/nesting", test_nesting);
  g_test_add_func ("/limits/threads", test_threads);
  g_test_add_func ("/limits/overflow", test_overflow);
  g_test_add_func ("/limits/deep-stack", test_deep_stack);
  g_test_add_func ("/limits/deep-calls", test_deep_calls);
  g_test_add_func ("/limits/deep-samples", test_deep_samples);

  return g_test_run ();
}
