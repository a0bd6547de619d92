/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Seeds for the reader of perf.data. */

#include "ember-fuzz-private.h"

#include "../loaders/perf/ember-test-perf.h"
#include "ember-elf.h"

#define KERNEL G_GUINT64_CONSTANT (0xffffffff81000000)
#define KALLSYMS "ffffffff81000000 T _text\nffffffff81000100 t read\n"
#define JIT_MAP "1000 100 first\n2000 100 second\n"

#define STACK_ADDRESS 0x7000
#define MAX_CODE_ADDRESS 0x2000
#define N_STACK_WORDS 8

static void
add_text (GString *bundle, const char *name, const GString *text)
{
  ember_fuzz_bundle_add (bundle, name, text->str, text->len);
}

static void
add_fixture (GString *bundle, const char *name)
{
  g_autofree char *relative = g_build_filename ("loaders/perf/fixtures/threads.data", name, NULL);
  g_autoptr (GString) bytes = ember_test_read_fixture (relative);

  add_text (bundle, name, bytes);
}

static GString *
make_recording (void)
{
  GString *file = ember_test_perf_new_with_tracepoints ();

  ember_test_perf_put_map (file, 0, KERNEL, 0x1000, KERNEL, "[kernel.kallsyms]_text");
  ember_test_perf_put_map (file, 0, 0x1000, 0x3000, 0, "//anon");
  ember_test_perf_put_map (file, 0, 0x9000, 0x1000, 0, "/jit-7.dump");
  ember_test_perf_put_chain (file, 2, PERF_CONTEXT_KERNEL, KERNEL + 0x110, PERF_CONTEXT_USER, 0x3090, 0x1001);
  ember_test_perf_put_stamped (file, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT, g_string_new (NULL), 7,
                               3);
  for (guint id = EMBER_TEST_SWITCH; id <= EMBER_TEST_OPEN; id++)
    ember_test_perf_put_sample (
        file, (EmberTestSample){ id, 8, 4, .raw = { "\0\0\0\0\7\0\0\0 and 16 more bytes", 24 } });
  ember_test_perf_put_stamped (file, PERF_RECORD_SWITCH, 0, g_string_new (NULL), 7, 5);

  return file;
}

static GBytes *
make_bundle_of_names (void)
{
  g_autoptr (GString) dump = ember_test_jitdump_add (NULL, 1, 0x3000, "compiled");
  g_autoptr (GString) file = make_recording ();
  GString *bundle = g_string_new (NULL);

  add_text (bundle, "data", file);
  add_text (bundle, "jit-7.dump", dump);
  ember_fuzz_bundle_add (bundle, "kallsyms", KALLSYMS, strlen (KALLSYMS));
  ember_fuzz_bundle_add (bundle, "perf-7.map", JIT_MAP, strlen (JIT_MAP));
  return g_string_free_to_bytes (bundle);
}

/* A sample at each of some instructions, whose stack is made of frame records that return there. The file's
 * addresses are its offsets. */
static GBytes *
make_bundle_of_dumps (const char *path, guint64 register_mask)
{
  g_autoptr (GString) file = ember_test_perf_new_with_clock (register_mask);
  g_autoptr (GMappedFile) program = g_mapped_file_new (path, FALSE, NULL);
  g_autoptr (EmberElf) elf = ember_elf_new (path);
  gsize n_registers = __builtin_popcountll (register_mask);
  GString *bundle = g_string_new (NULL);

  ember_test_perf_put_map (file, 0, 0, MAX_CODE_ADDRESS, 0, "program");
  for (guint64 pc = 0; pc < MAX_CODE_ADDRESS; pc += 24)
    if (ember_symbol_table_find (ember_elf_get_symbols (elf), pc, EMBER_ADDRESS_INSIDE) != NULL)
      {
        g_autoptr (GString) registers = g_string_new (NULL);
        g_autoptr (GString) stack = g_string_new (NULL);

        for (gsize i = 1; i <= n_registers; i++)
          ember_test_put_le (registers, i == n_registers ? pc : STACK_ADDRESS, 8);
        for (guint64 i = 2; i <= N_STACK_WORDS; i += 2)
          ember_test_put_words (stack, EMBER_TEST_WORDS (STACK_ADDRESS + 8 * i, pc + i));

        ember_test_perf_put_sample (file, (EmberTestSample){ 1, 7, pc,
                                                             .registers = { registers->str, registers->len },
                                                             .dump = { stack->str, stack->len } });
      }

  add_text (bundle, "data", file);
  ember_fuzz_bundle_add (bundle, "program", g_mapped_file_get_contents (program),
                         g_mapped_file_get_length (program));
  return g_string_free_to_bytes (bundle);
}

void
ember_fuzz_add_perf_data (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  g_autoptr (GString) alone = make_recording ();
  GString *bundle = g_string_new (NULL);

  add_fixture (bundle, "data");
  add_fixture (bundle, "data.0");
  g_ptr_array_add (seeds, g_string_free_to_bytes (bundle));
  g_ptr_array_add (seeds, g_bytes_new (alone->str, alone->len));
  g_ptr_array_add (seeds, make_bundle_of_names ());
  g_ptr_array_add (seeds, make_bundle_of_dumps (EMBER_FUZZ_LIBRARY, EMBER_TEST_X86_REGISTERS));
  g_ptr_array_add (seeds, make_bundle_of_dumps (EMBER_FUZZ_LIBRARY, EMBER_TEST_X86_SP_AND_IP));
  g_ptr_array_add (seeds, make_bundle_of_dumps (ember_test_get_source ("loaders/perf/programs/aarch64.so"),
                                                EMBER_TEST_AARCH64_REGISTERS));
}
