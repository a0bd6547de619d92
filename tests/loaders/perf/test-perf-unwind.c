/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Unwinds real stacks: those that programs/dump-stack.c prints of itself, built in several ways. */

#include "ember-test-perf.h"
#include "ember-words.h"

#ifdef __aarch64__
#define REGISTER_MASK EMBER_TEST_AARCH64_REGISTERS
#else
#define REGISTER_MASK EMBER_TEST_X86_REGISTERS
#endif

#define OWN_CODE "--hide ^(?!(main|outer|inlined|middle|handler|descend|leaf|_start|\\[unknown\\])$)"
#define SHALLOW_STACK "_start;main;outer;inlined;descend;descend;leaf 1\n"

typedef struct
{
  char *folder;
  char *output;
  EmberSlice maps;
  EmberSlice registers;
  EmberSlice dump;
} Run;

static void
run_clear (Run *self)
{
  g_free (self->folder);
  g_free (self->output);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

static void
run_shell (const char *folder, const char *commands)
{
  const char *argv[] = { "sh", "-ec", commands, ember_test_get_source ("loaders/perf/programs/dump-stack.c"),
                         NULL };
  int status;

  g_assert_true (g_spawn_sync (folder, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                               &status, NULL));
  g_assert_cmpint (status, ==, 0);
}

static Run
run_program (const char *flags, guint depth)
{
  g_autofree char *name = g_build_filename (g_test_get_path () + 1, "output", NULL);
  g_autofree char *path = ember_test_write (name, "", 0);
  g_autofree char *commands = g_strdup_printf (
      "cc -D_GNU_SOURCE -g -Wl,--build-id %s \"$0\" -o program; ./program %u > output", flags, depth);
  Run self = { g_path_get_dirname (path) };
  gsize size;

  run_shell (self.folder, commands);
  g_assert_true (g_file_get_contents (path, &self.output, &size, NULL));
  self.maps = ember_slice_between (self.output, strstr (self.output, "\n\n"));
  self.registers =
      (EmberSlice){ ember_slice_get_end (self.maps) + 2, 8 * __builtin_popcountll (REGISTER_MASK) };
  self.dump = ember_slice_between (ember_slice_get_end (self.registers), self.output + size);

  return self;
}

static GString *
write_run (const Run *run, guint64 register_mask)
{
  GString *file = ember_test_perf_new_with_clock (register_mask);

  for (EmberSlice maps = run->maps; maps.length > 0;)
    {
      EmberSlice line = ember_slice_take_field (&maps, '\n');
      g_autofree char *path = NULL;
      guint64 start, end, offset;
      gboolean is_code;

      g_assert_true (ember_slice_to_unsigned (ember_slice_take_field (&line, '-'), 16, &start));
      g_assert_true (ember_slice_to_unsigned (ember_take_word (&line), 16, &end));
      is_code = ember_slice_has_suffix (ember_take_word (&line), "xp");
      g_assert_true (ember_slice_to_unsigned (ember_take_word (&line), 16, &offset));
      ember_take_word (&line);
      ember_take_word (&line);
      path = ember_slice_dup (line);
      if (is_code)
        ember_test_perf_put_map (file, 0, start, end - start, offset, path);
    }

  ember_test_perf_put_sample (file,
                              (EmberTestSample){ 1, 7, 1, .registers = run->registers, .dump = run->dump });
  return file;
}

static EmberProfile *
load_run (const Run *run, guint64 register_mask, const char *symbols)
{
  g_autoptr (GString) file = write_run (run, register_mask);

  return ember_test_perf_load (file, symbols);
}

static guint32
find_line (const char *text)
{
  g_autoptr (GString) source = ember_test_read_fixture ("loaders/perf/programs/dump-stack.c");
  guint32 line = 1;

  for (const char *next = strstr (source->str, text); next > source->str; next--)
    line += next[-1] == '\n';

  return line;
}

static void
assert_shallow_stack (EmberProfile *profile)
{
  const EmberFrame *outer = ember_test_get_frame (profile, "outer");
  const EmberFrame *inlined = ember_test_get_frame (profile, "inlined");

  ember_assert_folded (profile, OWN_CODE, SHALLOW_STACK);
  g_assert_true (
      g_str_has_suffix (ember_profile_get_string (profile, outer->file), "/programs/dump-stack.c"));
  g_assert_cmpuint (outer->first_line, ==, find_line ("outer (int"));
  g_assert_cmpuint (outer->line, ==, find_line ("the line in outer"));
  g_assert_cmpuint (inlined->line, ==, find_line ("the line in inlined"));
  g_assert_cmpint (inlined->category, ==, EMBER_CATEGORY_INLINED);
}

static void
test_build (gconstpointer flags)
{
  g_auto (Run) run = run_program (flags, 2);
  g_autoptr (EmberProfile) profile = load_run (&run, REGISTER_MASK, NULL);

  assert_shallow_stack (profile);
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

static void
test_signal (void)
{
  g_auto (Run) run = run_program ("-O2", 0);
  g_autoptr (EmberProfile) profile = load_run (&run, REGISTER_MASK, NULL);

  ember_assert_folded (profile, OWN_CODE, "_start;main;outer;inlined;middle;handler;leaf 1\n");
}

/* `perf script` stops at 127 frames. */
static void
test_deep (void)
{
  g_auto (Run) run = run_program ("-O2", 300);
  g_autoptr (EmberProfile) whole = load_run (&run, REGISTER_MASK, NULL);
  g_autoptr (GString) expected = g_string_new ("_start;main;outer;inlined;");
  g_autoptr (EmberProfile) cut = NULL;

  for (guint i = 0; i < 300; i++)
    g_string_append (expected, "descend;");
  ember_assert_folded (whole, OWN_CODE, g_string_append (expected, "leaf 1\n")->str);

  run.dump.length = 512;
  cut = load_run (&run, REGISTER_MASK, NULL);
  ember_assert_folded (cut, "--hide ^descend$", "[unknown];leaf 1\n");
  g_assert_true (ember_test_has_warning (cut, "more stack than was recorded: 1 of 1"));
}

/* Without optimization every function needs the frame pointer, which a snapshot lacks. */
static void
test_snapshot (void)
{
  g_auto (Run) run = run_program ("-O0", 2);
  g_autoptr (EmberProfile) profile = NULL;

  if (REGISTER_MASK != EMBER_TEST_X86_REGISTERS)
    {
      g_test_skip ("The search is for x86-64");
      return;
    }

  run.registers = (EmberSlice){ ember_slice_get_end (run.registers) - 16, 16 };
  profile = load_run (&run, EMBER_TEST_X86_SP_AND_IP, NULL);
  ember_assert_folded (profile, OWN_CODE, SHALLOW_STACK);
}

static void
test_split (void)
{
  g_auto (Run) run = run_program ("-O2", 2);
  g_autofree char *copies = g_build_filename (run.folder, "copies", NULL);
  g_autoptr (EmberProfile) missing = NULL;
  g_autoptr (EmberProfile) supplied = NULL;

  run_shell (run.folder,
             "mkdir copies; objcopy --only-keep-debug --compress-debug-sections program copies/x.debug; "
             "strip -o copies/program program; rm program");
  missing = load_run (&run, REGISTER_MASK, NULL);
  g_assert_cmpuint (missing->missing_modules->len, ==, 1);
  g_assert_true (ember_test_has_warning (missing, "could not be unwound: 1 of 1"));

  supplied = load_run (&run, REGISTER_MASK, copies);
  assert_shallow_stack (supplied);
}

static void
test_cache (void)
{
  g_auto (Run) run = run_program ("-O2 -Wl,--build-id=0xc0ffee0011223344", 2);
  g_autoptr (GString) file = write_run (&run, REGISTER_MASK);
  g_autofree char *path = g_build_filename (run.folder, "program", NULL);
  GString *entry = g_string_new_len ("\xff\xff\xff\xff\xc0\xff\xee\x00\x11\x22\x33\x44", 12);
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_put_words (entry, EMBER_TEST_WORDS (0, 0));
  ember_test_put_padded (entry, path);
  ember_test_perf_put (file, 67, PERF_RECORD_MISC_USER, entry);

  /* Another build takes its place. */
  run_shell (run.folder, "cache=$HOME/.debug/.build-id/c0/ffee0011223344; mkdir -p \"$cache\"; "
                         "mv program \"$cache/elf\"; cc -D_GNU_SOURCE \"$0\" -o program");
  profile = ember_test_perf_load (file, NULL);
  assert_shallow_stack (profile);
}

static void
test_rebuilt (void)
{
  g_auto (Run) run = run_program ("-O2", 2);
  g_autoptr (EmberProfile) profile = NULL;

  run_shell (run.folder, "touch -d tomorrow program");
  profile = load_run (&run, REGISTER_MASK, NULL);
  g_assert_true (ember_test_has_warning (profile, "program is newer than the recording"));
}

/* The C library at the recorded path would be that of the runtime. */
static void
test_flatpak (void)
{
  g_auto (Run) run = run_program ("-O2", 2);
  g_autoptr (EmberProfile) profile = NULL;

  g_setenv ("FLATPAK_ID", "org.emberline.Emberline", TRUE);
  profile = load_run (&run, REGISTER_MASK, NULL);
  g_unsetenv ("FLATPAK_ID");

  g_assert_cmpuint (profile->missing_modules->len, ==, 1);
  g_assert_true (ember_test_has_warning (profile, "Flatpak"));
}

/* Every byte of the library gets a sample. */
static void
test_own_inlined_frame (void)
{
  g_autofree char *name = g_build_filename (g_test_get_path () + 1, "split.so", NULL);
  g_autofree char *path = ember_test_write (name, "", 0);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GString) file = ember_test_perf_new_with_clock (0);
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberCallgraph) graph = NULL;
  g_autofree char *folded = NULL;

  run_shell (folder, "gcc -O3 -g -shared -fPIC -fno-semantic-interposition \"${0%/*}/split.c\" -o split.so");
  ember_test_perf_put_map (file, 0, 0x10000, 0x2000, 0, path);
  for (guint offset = 0; offset < 0x2000; offset++)
    ember_test_perf_put_chain (file, 1, 0x10000 + offset);

  profile = ember_test_perf_load (file, NULL);
  graph = ember_test_run (profile, NULL);
  folded = ember_test_fold_by_state (graph);
  g_assert_nonnull (strstr (folded, "guarded"));
  g_assert_nonnull (strstr (folded, "descend;descend"));
  g_assert_null (strstr (folded, "guarded;guarded"));
}

/* A leaf without a frame, a signed return address, and a function without a rule. */
static void
test_aarch64 (void)
{
  const guint64 base = 0xaaaa00000000, sp = 0xffff00001000;
  guint64 registers[33] = { [29] = sp + 32, [30] = base + 0x1014, [31] = sp, [32] = base + 0x1000 };
  const guint64 stack[] = { sp + 32, 0x002f000000000000 | (base + 0x1024), 0, 0, 0, base + 0x102c };
  g_autoptr (GString) file = ember_test_perf_new_with_clock (EMBER_TEST_AARCH64_REGISTERS);
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_perf_put_map (file, 0, base, 0x2000, 0, "/board/aarch64.so");
  ember_test_perf_put_sample (file, (EmberTestSample){ 1, 7, 1,
                                                       .registers = { (char *) registers, sizeof registers },
                                                       .dump = { (const char *) stack, sizeof stack } });
  profile = ember_test_perf_load (file, ember_test_get_source ("loaders/perf/programs"));
  ember_assert_folded (profile, NULL, "root;ruleless;signed;leaf 1\n");
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

int
main (int argc, char **argv)
{
  g_autofree char *home = NULL;

  ember_test_init (&argc, &argv);
  home = ember_test_dup_scratch ("home");
  g_setenv ("HOME", home, TRUE);

  g_test_add_data_func ("/perf-unwind/plain", "-O0", test_build);
  g_test_add_data_func ("/perf-unwind/optimized", "-O2 -fomit-frame-pointer", test_build);
  g_test_add_data_func ("/perf-unwind/fixed-address", "-O2 -no-pie -gdwarf-4", test_build);
  g_test_add_data_func ("/perf-unwind/debug-frame", "-O2 -fno-asynchronous-unwind-tables -fno-unwind-tables",
                        test_build);
  g_test_add_data_func ("/perf-unwind/split-dwarf", "-O2 -gsplit-dwarf", test_build);
  g_test_add_func ("/perf-unwind/signal", test_signal);
  g_test_add_func ("/perf-unwind/deep", test_deep);
  g_test_add_func ("/perf-unwind/snapshot", test_snapshot);
  g_test_add_func ("/perf-unwind/split", test_split);
  g_test_add_func ("/perf-unwind/cache", test_cache);
  g_test_add_func ("/perf-unwind/rebuilt", test_rebuilt);
  g_test_add_func ("/perf-unwind/own-inlined-frame", test_own_inlined_frame);
  g_test_add_func ("/perf-unwind/flatpak", test_flatpak);
  g_test_add_func ("/perf-unwind/aarch64", test_aarch64);

  return g_test_run ();
}
