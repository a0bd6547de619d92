/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The targets: how bytes reach each parser. */

#include "ember-fuzz-private.h"

#include "ember-ctf-calls.h"
#include "ember-ctf-feed.h"
#include "ember-ctf-packets.h"
#include "ember-discover.h"
#include "ember-formats.h"
#include "ember-memory.h"
#include "ember-sample-writer.h"

#define HEADROOM_BYTES (64U << 20)
#define MEND_ONE_IN 16

/* Where the functions of the seeds lie. */
#define FIRST_ADDRESS 0x200
#define LAST_ADDRESS 0x1000
#define ADDRESS_STEP 0x30

/* Without it, perf.data has the running kernel's symbols read, which takes as long as hundreds of inputs. */
#define KALLSYMS EMBER_TEST_SOURCE_DIR "/fuzz/fixtures/kallsyms"

gboolean
ember_fuzz_has_prefix (GBytes *bytes, const char *prefix)
{
  return ember_slice_has_prefix ((EmberSlice){ g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) },
                                 prefix);
}

/* Takes @input, which is NULL if there is an error. */
static EmberProfile *
load (EmberInput *input, const EmberLoadOptions *options, EmberJob *job, GError **error)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_input_unref);

  if (input == NULL)
    return NULL;

  g_ptr_array_add (inputs, input);
  return ember_load_inputs (inputs, options, job, error);
}

/* Unlike ember_load_inputs(), this does not start again where JSON is malformed, and does not look for
 * archives. */
static EmberProfile *
load_once (const EmberLoader *loader, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (ember_input_get_job (input));
  g_autoptr (GPtrArray) set = g_ptr_array_new ();
  gboolean is_loaded;

  g_ptr_array_add (set, input);
  ember_builder_add_input (builder, "input");
  ember_builder_add_format (builder, loader->id, loader->label);
  is_loaded = loader->load_set != NULL ? loader->load_set (builder, set, options, error)
                                       : loader->load (builder, input, options, error);

  return is_loaded ? ember_builder_finish (builder, error) : NULL;
}

static gboolean
run_as (const char *format, GBytes *bytes, EmberJob *job, GError **error)
{
  const char *const *variants = ember_formats_find (format, NULL)->variants;
  guint n_variants = variants != NULL ? g_strv_length ((GStrv) variants) : 0;
  guint32 dice = g_bytes_hash (bytes);
  guint choice = ember_fuzz_pick (&dice, 2 * n_variants + 1);
  EmberLoadOptions options = { .input_format = choice < n_variants ? variants[choice] : format };

  return ember_fuzz_check_profile (
      load (ember_input_new_for_bytes (bytes, "input", job), &options, job, error));
}

static gboolean
run_forced (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  return run_as (self->name, bytes, job, error);
}

/* Nearly every change breaks JSON, and mending it takes several times as long as reading it. So most inputs
 * end at their first fault. */
static gboolean
run_json_as (const char *format, GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (EmberInput) input = NULL;
  guint32 dice = g_bytes_hash (bytes);

  if (ember_fuzz_pick (&dice, MEND_ONE_IN) == 0)
    return run_as (format, bytes, job, error);

  input = ember_input_new_for_bytes (bytes, "input", job);
  return ember_fuzz_check_profile (
      load_once (ember_formats_find (format, NULL), input, &(EmberLoadOptions){ format }, error));
}

static gboolean
run_json (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  return run_json_as (self->name, bytes, job, error);
}

/* A trace can hold V8's profiles, so the two formats share their code and their target. */
static gboolean
run_trace_event (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  gboolean is_v8 = ember_fuzz_has_prefix (bytes, EMBER_FUZZ_V8_MARK);

  return run_json_as (is_v8 ? "cpuprofile" : "trace-event", bytes, job, error);
}

static gboolean
run_perf_text (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  return run_as ("perf", bytes, job, error);
}

/* Unpacks, and asks each format whether it knows the content; it loads nothing. */
static gboolean
run_detect (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_input_unref);
  g_autoptr (EmberBuilder) builder = ember_builder_new (job);
  g_autoptr (GArray) sources = NULL;

  g_ptr_array_add (inputs, ember_input_new_for_bytes (bytes, "input", job));
  sources = ember_discover (builder, inputs, NULL, error);

  return sources != NULL;
}

void
ember_fuzz_add_scratch_file (EmberScratch *scratch, const char *entry, GBytes *bytes, EmberJob *job)
{
  g_autoptr (EmberInput) input = ember_input_new_for_bytes (bytes, "member", job);
  g_autoptr (EmberReader) content = ember_input_open_part (input, 0, g_bytes_get_size (bytes));
  g_autoptr (GError) error = NULL;

  ember_scratch_add_file (scratch, entry, content, &error);
}

static void
add_member (EmberScratch *scratch, EmberSlice member, EmberJob *job)
{
  EmberSlice name = ember_slice_take_field (&member, '\n');
  g_autofree char *entry = g_strdup_printf ("trace/%.*s", (int) name.length, name.text);
  g_autoptr (GBytes) bytes = g_bytes_new (member.text, member.length);

  ember_fuzz_add_scratch_file (scratch, entry, bytes, job);
}

static EmberScratch *
unpack_bundle (GBytes *bytes, EmberJob *job)
{
  EmberScratch *scratch = ember_scratch_new (job, NULL);
  const gsize mark_length = strlen (EMBER_FUZZ_BUNDLE_MARK);
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  const char *mark = size > 0 ? memmem (data, size, EMBER_FUZZ_BUNDLE_MARK, mark_length) : NULL;

  g_assert_nonnull (scratch);
  g_assert_true (ember_scratch_add_folder (scratch, "trace", NULL));

  while (mark != NULL)
    {
      const char *member = mark + mark_length;
      gsize n_left = data + size - member;

      mark = memmem (member, n_left, EMBER_FUZZ_BUNDLE_MARK, mark_length);
      add_member (scratch, (EmberSlice){ member, mark != NULL ? (gsize) (mark - member) : n_left }, job);
    }

  return scratch;
}

static EmberProfile *
load_folder (const char *format, GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (EmberScratch) scratch = unpack_bundle (bytes, job);

  return load (ember_input_new_for_scratch (scratch, "trace", "input", job, error),
               &(EmberLoadOptions){ format }, job, error);
}

static gboolean
run_uftrace (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  return ember_fuzz_check_profile (load_folder ("uftrace", bytes, job, error));
}

static gboolean
run_ctf_decoder (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  return ember_fuzz_check_profile (load_folder ("ctf", bytes, job, error));
}

/* A bundle of perf.data, and of the files that name and unwind its addresses. */
static gboolean
run_perf_bundle (GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (EmberScratch) scratch = unpack_bundle (bytes, job);
  g_autofree char *folder = g_build_filename (ember_scratch_get_path (scratch), "trace", NULL);
  EmberInput *input = ember_input_new_for_scratch (scratch, "trace/data", "input", job, error);
  EmberLoadOptions options = { "perf", (const char *[]){ folder, KALLSYMS, NULL } };

  return ember_fuzz_check_profile (load (input, &options, job, error));
}

static gboolean
run_perf_data (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  EmberLoadOptions options = { "perf", (const char *[]){ KALLSYMS, NULL } };

  if (ember_fuzz_has_prefix (bytes, EMBER_FUZZ_BUNDLE_MARK))
    return run_perf_bundle (bytes, job, error);

  return ember_fuzz_check_profile (
      load (ember_input_new_for_bytes (bytes, "input", job), &options, job, error));
}

static gboolean
run_ctf_packets (GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (EmberScratch) scratch = unpack_bundle (bytes, job);
  g_autoptr (EmberInput) input = ember_input_new_for_scratch (scratch, "trace", "input", job, error);
  g_autoptr (EmberBuilder) builder = ember_builder_new (job);
  g_autofree char *folder = NULL;
  EmberCtfPackets packets = { 0 };

  if (input == NULL)
    return FALSE;

  folder = ember_ctf_packets_check (&packets, builder, input, error);
  g_assert_cmpuint (packets.n_bytes, <=, g_bytes_get_size (bytes));
  ember_ctf_packets_clear (&packets);

  return folder != NULL;
}

static void
read_ctf_records (EmberInput *input, EmberBuilder *builder, EmberSymbolizer *symbolizer)
{
  g_autoptr (EmberReader) feed = ember_input_open (input);
  EmberCtfKernel *kernel = ember_ctf_kernel_new ();
  EmberCtfCalls *calls = ember_ctf_calls_new (builder, symbolizer, kernel);
  EmberCtfRecord record;
  EmberSlice text;

  while (ember_ctf_read_record (feed, &record, &text))
    if (record.kind <= EMBER_CTF_TOP_EXIT)
      ember_ctf_calls_add_call (calls, &record, text);
    else if (record.kind == EMBER_CTF_MARKER)
      ember_ctf_calls_add_marker (calls, &record, text);
    else if (record.kind <= EMBER_CTF_UNLOAD)
      ember_ctf_calls_add_module (calls, &record, text);
    else if (record.kind <= EMBER_CTF_TIMER_EXIT)
      ember_ctf_kernel_add (kernel, &record, text);

  ember_ctf_calls_finish (calls);
  ember_ctf_kernel_write_wakeups (kernel, builder);
  ember_symbolizer_report (symbolizer);
  ember_ctf_calls_free (calls);
  ember_ctf_kernel_free (kernel);
}

static gboolean
run_ctf_records (GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (EmberInput) input = ember_input_new_for_bytes (bytes, "input", job);
  g_autoptr (EmberBuilder) builder = ember_builder_new (job);
  g_autoptr (EmberSymbolizer) symbolizer = NULL;

  ember_builder_add_input (builder, "input");
  ember_builder_add_format (builder, "ctf", "LTTng trace");
  symbolizer = ember_symbolizer_new (builder, NULL, EMBER_ADDRESS_ENTRY, error);
  if (symbolizer == NULL)
    return FALSE;

  read_ctf_records (input, builder, symbolizer);
  return ember_fuzz_check_profile (ember_builder_finish (builder, error));
}

/* Starting the decoder takes far longer than all else, so this leaves it out. A bundle goes to the code
 * before the decoder; other bytes stand for its output. */
static gboolean
run_ctf (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  return ember_fuzz_has_prefix (bytes, EMBER_FUZZ_BUNDLE_MARK) ? run_ctf_packets (bytes, job, error)
                                                               : run_ctf_records (bytes, job, error);
}

/* An ELF file or a listing from nm names a sample at each of some addresses. */
static gboolean
run_symbols (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (EmberScratch) scratch = ember_scratch_new (job, NULL);
  g_autofree char *path = g_build_filename (ember_scratch_get_path (scratch), "program", NULL);
  g_autoptr (EmberBuilder) builder = ember_builder_new (job);
  g_autoptr (EmberSymbolizer) symbolizer = NULL;
  guint32 dice = g_bytes_hash (bytes);
  EmberSampleWriter *writer =
      ember_sample_writer_new (builder, ember_builder_add_thread (builder, NULL, NULL), FALSE);
  EmberLocation location = { 0 };

  ember_fuzz_add_scratch_file (scratch, "program", bytes, job);
  symbolizer = ember_symbolizer_new (builder, (const char *[]){ path, NULL },
                                     ember_fuzz_pick (&dice, EMBER_ADDRESS_INSIDE + 1), error);
  if (symbolizer == NULL)
    return FALSE;

  ember_sample_writer_measure_constant (
      writer, ember_builder_add_metric (builder, "samples", EMBER_UNIT_COUNT, 0), 1);
  location.module = ember_symbolizer_add_module (symbolizer, "program", NULL);
  for (location.address = FIRST_ADDRESS; location.address < LAST_ADDRESS; location.address += ADDRESS_STEP)
    {
      EmberFrame frame = ember_symbolizer_describe (symbolizer, &location);
      EmberStackId stack =
          ember_builder_add_stack (builder, EMBER_STACK_EMPTY, ember_builder_add_frame (builder, &frame));

      ember_sample_writer_add (writer, 0, stack, EMBER_STATE_RUNNING, NULL);
    }

  ember_symbolizer_report (symbolizer);
  return ember_fuzz_check_profile (ember_builder_finish (builder, error));
}

/* A file of any format, a bundle from uftrace, or options for a fixed profile. */
static gboolean
run_analysis (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (EmberInput) input = ember_input_new_for_bytes (bytes, "input", job);
  guint32 dice = g_bytes_hash (bytes);

  if (ember_fuzz_has_prefix (bytes, "--"))
    return ember_fuzz_use_options (bytes, job, error);
  if (ember_fuzz_has_prefix (bytes, EMBER_FUZZ_BUNDLE_MARK))
    return ember_fuzz_use_profile (load_folder ("uftrace", bytes, job, error), dice, job);

  if (ember_formats_matches (ember_formats_find ("stackprof", NULL), input))
    ember_fuzz_use_stackprof (input, dice, job);
  return ember_fuzz_use_profile (load (ember_input_ref (input), NULL, job, error), dice, job);
}

const EmberFuzzTarget *
ember_fuzz_get_targets (void)
{
  static const EmberFuzzTarget targets[] = {
    { "android", "loaders/android", 1792, run_forced, ember_fuzz_add_files },
    { "callgrind", "loaders/callgrind", 768, run_forced, ember_fuzz_add_files },
    { "ctf", "loaders/ctf", 2048, run_ctf, ember_fuzz_add_ctf_parts },
    { "ctf-decoder", "loaders/ctf", 32768, run_ctf_decoder, ember_fuzz_add_ctf_traces },
    { "detect", "io loaders", 768, run_detect, ember_fuzz_add_containers, .unpacks = TRUE },
    { "erlang", "loaders/erlang", 1536, run_forced, ember_fuzz_add_files },
    { "folded", "loaders/folded", 256, run_forced, ember_fuzz_add_files },
    { "gecko", "loaders/gecko", 1536, run_json, ember_fuzz_add_files },
    { "jfr", "loaders/jfr", 6400, run_forced, ember_fuzz_add_files },
    { "options", "session analysis/query", 512, ember_fuzz_run_options, ember_fuzz_add_options },
    { "perf-data", "loaders/perf/data", 12288, run_perf_data, ember_fuzz_add_perf_data },
    { "perf-text", "loaders/perf", 1024, run_perf_text, ember_fuzz_add_perf_text },
    { "perfetto", "loaders/perfetto loaders/kernel", 1024, run_forced, ember_fuzz_add_files },
    { "pprof", "loaders/pprof", 2048, run_forced, ember_fuzz_add_files },
    { "pstats", "loaders/pstats", 3072, run_forced, ember_fuzz_add_files },
    { "simpleperf", "loaders/simpleperf", 1024, run_forced, ember_fuzz_add_files },
    { "speedscope", "loaders/speedscope", 1024, run_json, ember_fuzz_add_files },
    { "stackprof", "loaders/stackprof", 2304, run_json, ember_fuzz_add_files },
    { "stacks-text", "loaders/stacks-text", 1024, run_forced, ember_fuzz_add_files },
    { "symbols", "loaders/symbols", 4608, run_symbols, ember_fuzz_add_symbols },
    { "sysprof", "loaders/sysprof", 2048, run_forced, ember_fuzz_add_files },
    { "systrace", "loaders/systrace loaders/kernel", 2560, run_forced, ember_fuzz_add_files },
    { "trace-event", "loaders/trace-event loaders/cpuprofile", 1408, run_trace_event,
      ember_fuzz_add_trace_events },
    { "uftrace", "loaders/uftrace", 8192, run_uftrace, ember_fuzz_add_uftrace },
    { "unwind", "loaders/symbols", 512, ember_fuzz_run_unwind, ember_fuzz_add_unwind },
    { "analysis", "loaders session", 8192, run_analysis, ember_fuzz_add_everything, .unpacks = TRUE },
    { NULL },
  };

  return targets;
}

void
ember_fuzz_init (void)
{
  g_setenv ("PATH", "/nonexistent", TRUE);
  g_setenv ("GIO_USE_VFS", "local", TRUE);

  /* For the CTF decoder, which cannot cap its own memory under AddressSanitizer. */
  g_setenv ("ASAN_OPTIONS", "detect_leaks=0:max_allocation_size_mb=128:hard_rss_limit_mb=128", TRUE);

  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
}

EmberJob *
ember_fuzz_new_job (void)
{
  EmberJob *job = ember_job_new (NULL);

  ember_job_set_memory_budget (job, ember_memory_get_used () + HEADROOM_BYTES);
  return job;
}

gboolean
ember_fuzz_run (const EmberFuzzTarget *target, const guint8 *data, gsize size, EmberJob *job)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (EmberJob) own_job = job != NULL ? ember_job_ref (job) : ember_fuzz_new_job ();
  g_autoptr (GError) error = NULL;
  gboolean is_accepted = target->run (target, bytes, own_job, &error);

  g_assert_true (is_accepted == (error == NULL));
  g_assert_true (is_accepted || g_utf8_validate (error->message, -1, NULL));

  return is_accepted;
}
