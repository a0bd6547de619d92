/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The targets: how bytes reach each parser. */

#include "ember-fuzz-private.h"

#include "ember-ctf-calls.h"
#include "ember-ctf-feed.h"
#include "ember-ctf-packets.h"
#include "ember-formats.h"
#include "ember-memory.h"
#include "ember-sample-writer.h"

#define HEADROOM_BYTES (256U << 20)

/* Where the functions of the seeds lie. */
#define FIRST_ADDRESS 0x200
#define LAST_ADDRESS 0x1000
#define ADDRESS_STEP 0x10

/* Takes @input. */
static gboolean
run_input (EmberInput *input, const EmberLoadOptions *options, GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_input_unref);

  g_ptr_array_add (inputs, input);
  return ember_fuzz_use_profile (ember_load_inputs (inputs, options, job, error), g_bytes_hash (bytes), job);
}

static gboolean
run_detected (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  return run_input (ember_input_new_for_bytes (bytes, "input", job), NULL, bytes, job, error);
}

static gboolean
run_forced (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  const char *const *variants = ember_formats_find (self->name, NULL)->variants;
  guint n_variants = variants != NULL ? g_strv_length ((GStrv) variants) : 0;
  guint32 dice = g_bytes_hash (bytes);
  guint choice = ember_fuzz_pick (&dice, 2 * n_variants + 1);
  EmberLoadOptions options = { .input_format = choice < n_variants ? variants[choice] : self->name };

  return run_input (ember_input_new_for_bytes (bytes, "input", job), &options, bytes, job, error);
}

static gboolean
run_stackprof (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (EmberInput) input = ember_input_new_for_bytes (bytes, "input", job);

  ember_fuzz_use_stackprof (input, g_bytes_hash (bytes), job);
  return run_forced (self, bytes, job, error);
}

/* A file that cannot be made under its name is left out. */
static void
add_file (EmberScratch *scratch, const char *entry, GBytes *bytes, EmberJob *job)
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

  add_file (scratch, entry, bytes, job);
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

static gboolean
run_folder (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (EmberScratch) scratch = unpack_bundle (bytes, job);
  EmberInput *input = ember_input_new_for_scratch (scratch, "trace", "input", job, error);
  EmberLoadOptions options = { .input_format = self->name };

  return input != NULL && run_input (input, &options, bytes, job, error);
}

/* A bundle of perf.data, and of the files that name and unwind its addresses. */
static gboolean
run_perf_data (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (EmberScratch) scratch = unpack_bundle (bytes, job);
  g_autofree char *folder = g_build_filename (ember_scratch_get_path (scratch), "trace", NULL);
  EmberInput *input = ember_input_new_for_scratch (scratch, "trace/data", "input", job, error);
  EmberLoadOptions options = { "perf", (const char *[]){ folder, NULL } };

  return input != NULL && run_input (input, &options, bytes, job, error);
}

/* Starting the decoder takes far longer than all else, so two targets leave it out. This one ends
 * before it. */
static gboolean
run_ctf_packets (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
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
    else if (record.kind <= EMBER_CTF_UNLOAD)
      ember_ctf_calls_add_module (calls, &record, text);
    else if (record.kind <= EMBER_CTF_INTERRUPT_EXIT)
      ember_ctf_kernel_add (kernel, &record, text);

  ember_ctf_calls_finish (calls);
  ember_symbolizer_report (symbolizer);
  ember_ctf_calls_free (calls);
  ember_ctf_kernel_free (kernel);
}

/* This one begins after the decoder, with a bundle of its output and a listing from nm. */
static gboolean
run_ctf_records (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (EmberScratch) scratch = unpack_bundle (bytes, job);
  g_autofree char *listing = g_build_filename (ember_scratch_get_path (scratch), "trace", "demo.nm", NULL);
  g_autoptr (EmberInput) input = ember_input_new_for_scratch (scratch, "trace/records", "input", job, error);
  g_autoptr (EmberBuilder) builder = ember_builder_new (job);
  g_autoptr (EmberSymbolizer) symbolizer = NULL;

  if (input == NULL)
    return FALSE;

  ember_builder_add_input (builder, "input");
  ember_builder_add_format (builder, "ctf", "LTTng trace");
  symbolizer = ember_symbolizer_new (builder, (const char *[]){ listing, NULL }, EMBER_ADDRESS_ENTRY, error);
  if (symbolizer == NULL)
    return FALSE;

  if (!ember_input_is_folder (input))
    read_ctf_records (input, builder, symbolizer);
  return ember_fuzz_use_profile (ember_builder_finish (builder, error), g_bytes_hash (bytes), job);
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

  add_file (scratch, "program", bytes, job);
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
  return ember_fuzz_use_profile (ember_builder_finish (builder, error), dice, job);
}

const EmberFuzzTarget *
ember_fuzz_get_targets (void)
{
  static const EmberFuzzTarget targets[] = {
    { "android", run_forced, ember_fuzz_add_files },
    { "callgrind", run_forced, ember_fuzz_add_files },
    { "cpuprofile", run_forced, ember_fuzz_add_files },
    { "ctf", run_folder, ember_fuzz_add_folders },
    { "ctf-packets", run_ctf_packets, ember_fuzz_add_ctf_traces },
    { "ctf-records", run_ctf_records, ember_fuzz_add_ctf_records },
    { "detect", run_detected, ember_fuzz_add_containers },
    { "erlang", run_forced, ember_fuzz_add_files },
    { "folded", run_forced, ember_fuzz_add_files },
    { "gecko", run_forced, ember_fuzz_add_files },
    { "jfr", run_forced, ember_fuzz_add_files },
    { "options", ember_fuzz_run_options, ember_fuzz_add_options },
    { "perf", run_forced, ember_fuzz_add_files },
    { "perf-data", run_perf_data, ember_fuzz_add_perf_data },
    { "perf-unwind", run_perf_data, ember_fuzz_add_perf_dumps },
    { "perfetto", run_forced, ember_fuzz_add_files },
    { "pprof", run_forced, ember_fuzz_add_files },
    { "pstats", run_forced, ember_fuzz_add_files },
    { "simpleperf", run_forced, ember_fuzz_add_files },
    { "speedscope", run_forced, ember_fuzz_add_files },
    { "stackprof", run_stackprof, ember_fuzz_add_files },
    { "stacks-text", run_forced, ember_fuzz_add_files },
    { "symbols", run_symbols, ember_fuzz_add_symbols },
    { "systrace", run_forced, ember_fuzz_add_files },
    { "sysprof", run_forced, ember_fuzz_add_files },
    { "trace-event", run_forced, ember_fuzz_add_files },
    { "uftrace", run_folder, ember_fuzz_add_folders },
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

gboolean
ember_fuzz_run (const EmberFuzzTarget *target, const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (EmberJob) job = ember_job_new (NULL);
  g_autoptr (GError) error = NULL;
  gboolean is_accepted;

  ember_job_set_memory_budget (job, ember_memory_get_used () + HEADROOM_BYTES);
  is_accepted = target->run (target, bytes, job, &error);
  g_assert_true (is_accepted == (error == NULL));
  g_assert_true (is_accepted || g_utf8_validate (error->message, -1, NULL));

  return is_accepted;
}
