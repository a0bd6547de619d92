/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <dlfcn.h>

#include "ember-demangle.h"
#include "ember-elf.h"
#include "ember-symbolizer.h"
#include "ember-test.h"

typedef struct
{
  EmberBuilder *builder;
  EmberSymbolizer *symbolizer;
  char *program;
  EmberElf *elf;
} Fixture;

static const guint32 landmark_line = __LINE__ + 2;
static int
landmark (void)
{
  return g_test_rand_int ();
}

static void
set_up (Fixture *self, gconstpointer data)
{
  self->builder = ember_builder_new (NULL);
  self->program = g_file_read_link ("/proc/self/exe", NULL);
  self->elf = ember_elf_new (self->program);
  g_assert_nonnull (self->elf);
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  g_clear_pointer (&self->symbolizer, ember_symbolizer_free);
  ember_builder_free (self->builder);
  ember_elf_free (self->elf);
  g_free (self->program);
}

static void
supply (Fixture *self, const char *path, EmberAddressKind kind)
{
  g_autoptr (GError) error = NULL;

  g_clear_pointer (&self->symbolizer, ember_symbolizer_free);
  self->symbolizer = ember_symbolizer_new (self->builder, (const char *[]){ path, NULL }, kind, &error);
  g_assert_no_error (error);
}

static EmberFrame
describe (Fixture *self, const char *path, const char *build_id, guint64 base, guint64 address)
{
  EmberModule *module = path != NULL ? ember_symbolizer_add_module (self->symbolizer, path, build_id) : NULL;

  return ember_symbolizer_describe (self->symbolizer, &(EmberLocation){ address, module, base });
}

static const char *
get_name (Fixture *self, const char *path, guint64 base, guint64 address)
{
  return ember_builder_get_string (self->builder, describe (self, path, NULL, base, address).name);
}

static EmberFrame
describe_landmark (Fixture *self, const char *path, const char *build_id)
{
  Dl_info info;

  g_assert_true (dladdr ((void *) landmark, &info));
  return describe (self, path, build_id, GPOINTER_TO_SIZE (info.dli_fbase), GPOINTER_TO_SIZE (landmark));
}

static gboolean
finds_landmark (Fixture *self, const char *path, const char *build_id)
{
  return g_str_equal (ember_builder_get_string (self->builder, describe_landmark (self, path, build_id).name),
                      "landmark");
}

static void
test_demangle (void)
{
  static const char *const cases[][2] = {
    { "main", "main" },
    { "_start", "_start" },
    { "_ZN3geo6Circle4areaEv", "geo::Circle::area" },
    { "_Z3maxIiET_S0_S0_", "max<int>" },
    { "_ZdlPvm@GLIBCXX_3.4", "operator delete@GLIBCXX_3.4" },
    { "_RNvCs1234_7mycrate3foo", "mycrate[3c1c0]::foo" },
    { "_ZN3geo", "_ZN3geo" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = ember_demangle (cases[i][0]);

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

/* Each template argument holds the one before it twice. */
static void
test_demangle_bomb (void)
{
  g_autoptr (GString) bomb = g_string_new ("_Z1fI1aIiiE");
  g_autofree char *name = NULL;

  for (const char *id = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *id != '\0'; id++)
    g_string_append_printf (bomb, "S0_IS%c_S%c_E", *id, *id);
  g_string_append (bomb, "Evv");

  name = ember_demangle (bomb->str);
  g_assert_cmpstr (name, ==, bomb->str);
}

static void
test_listing (Fixture *self, gconstpointer data)
{
  g_autofree char *path = ember_test_write ("app.nm",
                                            "$ nm app\r\n"
                                            "0000000000402000 0000000000000010 t sized\r\n"
                                            "                 U puts\r\n"
                                            "0000000000401000 T _Z4bareii\r\n"
                                            "0000000000401800 D data\r\n",
                                            -1);

  supply (self, path, EMBER_ADDRESS_ENTRY);
  g_assert_cmpstr (get_name (self, NULL, 0, 0x401000), ==, "bare");
  g_assert_cmpstr (get_name (self, NULL, 0, 0x401004), ==, "0x401004");
  g_assert_cmpstr (get_name (self, NULL, 0, 0x40200f), ==, "sized");
  g_assert_cmpstr (get_name (self, NULL, 0, 0x402010), ==, "0x402010");
  g_assert_cmpstr (get_name (self, "/gone/app", 0x10000000, 0x10401000), ==, "bare");
  g_assert_cmpstr (get_name (self, "/gone/libother.so.1", 0x10000000, 0x10401000), ==, "0x10401000");

  supply (self, path, EMBER_ADDRESS_INSIDE);
  g_assert_cmpstr (get_name (self, NULL, 0, 0x401004), ==, "bare");
  g_assert_cmpstr (get_name (self, NULL, 0, 0x401804), ==, "0x401804");
}

static void
test_path_in_trace (Fixture *self, gconstpointer data)
{
  EmberFrame frame;

  supply (self, NULL, EMBER_ADDRESS_ENTRY);
  frame = describe_landmark (self, self->program, ember_elf_get_build_id (self->elf));

  g_assert_cmpstr (ember_builder_get_string (self->builder, frame.name), ==, "landmark");
  g_assert_cmpstr (ember_builder_get_string (self->builder, frame.module), ==, "test-symbols");
  g_assert_true (g_str_has_suffix (ember_builder_get_string (self->builder, frame.file), "/test-symbols.c"));
  g_assert_cmpuint (frame.first_line, ==, landmark_line);

  g_assert_false (finds_landmark (self, self->program, "0123456789"));
}

static void
test_pairing (Fixture *self, gconstpointer data)
{
  g_autoptr (GMappedFile) program = g_mapped_file_new (self->program, FALSE, NULL);
  g_autofree char *copy = ember_test_write ("bin/nested/copy", g_mapped_file_get_contents (program),
                                            g_mapped_file_get_length (program));
  g_autofree char *folder = ember_test_dup_scratch ("bin");
  g_autofree char *latin1 = ember_test_write ("bin/r\351sum\351.dum\377", "", 0);
  const char *const paths[] = { copy, folder };

  /* A file's name need not be UTF-8. */
  g_assert_true (g_file_test (latin1, G_FILE_TEST_EXISTS));

  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      supply (self, paths[i], EMBER_ADDRESS_ENTRY);
      g_assert_true (finds_landmark (self, "/gone/renamed", ember_elf_get_build_id (self->elf)));
      g_assert_true (finds_landmark (self, "/gone/copy", NULL));
      g_assert_false (finds_landmark (self, "/gone/renamed", NULL));
    }
}

static void
test_refusal (Fixture *self, gconstpointer data)
{
  g_autofree char *path = ember_test_write ("notes.txt", "no symbols here\n", -1);
  g_autoptr (GError) error = NULL;

  g_assert_null (
      ember_symbolizer_new (self->builder, (const char *[]){ path, NULL }, EMBER_ADDRESS_ENTRY, &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT);
  g_assert_nonnull (strstr (error->message, "notes.txt"));
}

/* Runs @commands in a folder with lib.c, and looks for the source of the function in the lib.so that they
 * make. */
static void
test_separate_dwarf (gconstpointer commands)
{
  g_autofree char *name = g_build_filename (g_test_get_path (), "lib.c", NULL);
  g_autofree char *source = ember_test_write (
      name + 1, "\nstatic int hidden (void) { return 1; }\nint f (void) { return hidden (); }\n", -1);
  g_autofree char *folder = g_path_get_dirname (source);
  g_autofree char *library = g_build_filename (folder, "lib.so", NULL);
  const char *argv[] = { "sh", "-ec", commands, NULL };
  g_autoptr (EmberElf) elf = NULL;
  g_autofree char *file = NULL;
  const EmberSymbol *symbol = NULL;
  guint32 line = 0;
  int status;

  g_assert_true (g_spawn_sync (folder, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                               &status, NULL));
  g_assert_cmpint (status, ==, 0);

  elf = ember_elf_new (library);
  for (guint64 address = 0; address < 1 << 20 && (symbol == NULL || !g_str_equal (symbol->name, "hidden"));
       address++)
    symbol = ember_symbol_table_find (ember_elf_get_symbols (elf), address, EMBER_ADDRESS_INSIDE);

  g_assert_nonnull (symbol);
  file = ember_elf_dup_source (elf, symbol->address, &line);
  g_assert_cmpstr (file, ==, source);
  g_assert_cmpuint (line, ==, 2);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/symbols/demangle", test_demangle);
  g_test_add_func ("/symbols/demangle-bomb", test_demangle_bomb);
  g_test_add ("/symbols/listing", Fixture, NULL, set_up, test_listing, tear_down);
  g_test_add ("/symbols/path-in-trace", Fixture, NULL, set_up, test_path_in_trace, tear_down);
  g_test_add ("/symbols/pairing", Fixture, NULL, set_up, test_pairing, tear_down);
  g_test_add ("/symbols/refusal", Fixture, NULL, set_up, test_refusal, tear_down);
  g_test_add_data_func ("/symbols/split-dwarf",
                        "cc -g -gsplit-dwarf -fPIC -c lib.c; cc -shared lib.o -o lib.so",
                        test_separate_dwarf);
  g_test_add_data_func ("/symbols/debug-link",
                        "cc -g -shared -Wl,--build-id=none lib.c -o lib.so; mkdir .debug; "
                        "objcopy --only-keep-debug lib.so .debug/lib.debug; objcopy --strip-all "
                        "--add-gnu-debuglink=.debug/lib.debug lib.so",
                        test_separate_dwarf);

  return g_test_run ();
}
