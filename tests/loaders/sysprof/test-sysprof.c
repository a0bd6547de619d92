/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <dlfcn.h>
#include <glib/gstdio.h>

#include "../ember-test-loading.h"
#include "ember-test-events.h"

#define HEADER_SIZE 256
#define KERNEL ((guint64) -128)
#define USER ((guint64) -512)
#define KERNEL_START G_GUINT64_CONSTANT (0xffffffff81000000)
#define JIT_ADDRESS G_GUINT64_CONSTANT (0xe000000000000001)

/* Adds words of eight bytes to a record. */
#define WORDS(file, ...)                                                                                     \
  put_words (file, (const guint64[]){ __VA_ARGS__ }, sizeof ((guint64[]){ __VA_ARGS__ }) / 8)
#define PAIR(low, high) ((guint64) (high) << 32 | (low))

enum
{
  SAMPLE = 2,
  MAP,
  PROCESS,
  FORK,
  JIT_NAMES = 7,
  COUNTER_DEFINITIONS,
  COUNTER_VALUES,
  MARK,
  FILE_PIECE = 13,
  ALLOCATION,
  UNKNOWN = 99,
};

static void
put_words (GString *body, const guint64 *words, gsize n_words)
{
  for (gsize i = 0; i < n_words; i++)
    ember_test_put_le (body, words[i], 8);
}

static void
put_text (GString *body, const char *text, gsize size)
{
  for (gsize i = 0; i < size; i++)
    g_string_append_c (body, i < strlen (text) ? text[i] : '\0');
}

/* The capture starts at 100 ns. */
static GString *
make_header (void)
{
  GString *file = g_string_new ("\x5e\x97\xca\xfd\1\1");

  put_text (file, "", 66);
  WORDS (file, 100, 0);
  put_text (file, "", HEADER_SIZE - file->len);
  return file;
}

/* Empties @body. */
static void
put_record (GString *file, guint type, gint32 pid, gint64 time_ns, GString *body)
{
  put_text (body, "", -body->len % 8);
  WORDS (file, PAIR (24 + body->len, (guint32) pid), time_ns, type);
  g_string_append_len (file, body->str, (gssize) body->len);
  g_string_truncate (body, 0);
}

static void
put_map (GString *file, gint32 pid, gint64 time_ns, guint64 start, const char *path)
{
  g_autoptr (GString) body = g_string_new (NULL);

  WORDS (body, start, start + 0x100, 0, 0);
  put_record (file, MAP, pid, time_ns, g_string_append (body, path));
}

static void
put_sample (GString *file, gint32 pid, gint64 time_ns, guint64 address)
{
  g_autoptr (GString) body = g_string_new (NULL);

  WORDS (body, PAIR (1, pid), address);
  put_record (file, SAMPLE, pid, time_ns, body);
}

/* In two pieces. */
static void
put_file (GString *file, const char *path, const char *data, gsize size)
{
  g_autoptr (GString) body = g_string_new (NULL);

  for (gsize is_last = 0, half = size / 2; is_last <= 1; is_last++)
    {
      gsize length = is_last ? size - half : half;

      ember_test_put_le (body, length << 16 | is_last, 4);
      put_text (body, path, 256);
      put_record (file, FILE_PIECE, -1, 900,
                  g_string_append_len (body, data + is_last * half, (gssize) length));
    }
}

static GString *
make_samples (const char *symbols_path)
{
  static const char kallsyms[] = "ffffffff81000000 T sys_read\nffffffff81000100 t fill\t[ext4]\n";
  g_autoptr (GString) body = g_string_new (NULL);
  GString *file = make_header ();

  WORDS (body, PAIR (8, 8), KERNEL, KERNEL_START + 0x110, KERNEL_START + 4, KERNEL_START - 4, USER, 0x1020,
         0x1010, JIT_ADDRESS);
  put_record (file, SAMPLE, 7, 200, body);
  put_sample (file, 7, 210, 0x1030);
  put_sample (file, 7, 220, 0x9000);
  put_map (file, 7, 100, 0x1000, "/bin/shop");
  put_record (file, PROCESS, 7, 100, g_string_append (body, "sh"));
  put_record (file, PROCESS, 7, 110, g_string_append (body, "shop -v"));

  ember_test_put_le (body, 1, 4);
  WORDS (body, JIT_ADDRESS);
  put_record (file, JIT_NAMES, 7, 900, g_string_append (body, "script"));
  put_file (file, "/proc/kallsyms", kallsyms, strlen (kallsyms));

  WORDS (body, 0x1000, 0x1020, PAIR (7, 128), 0, 0x1030, 0x1031, PAIR (7, 133), 0, 0x9000, 0x9001,
         PAIR (6, 128), 0, 0, 0, 0, 0);
  g_string_append_len (body, "main\0In file /bin/shop", 23);
  put_file (file, symbols_path, body->str, body->len);
  return file;
}

static EmberProfile *
load (const GString *file)
{
  return ember_test_load_data (file->str, (gssize) file->len);
}

/* The two versions differ in whether a symbol's end belongs to it. */
static void
test_names (void)
{
  g_autoptr (GString) older_file = make_samples ("__symbols__");
  g_autoptr (GString) newer_file = make_samples ("__symbols__.gz");
  g_autoptr (EmberProfile) older = load (older_file);
  g_autoptr (EmberProfile) newer = load (newer_file);

  ember_assert_folded (older, NULL,
                       "[shop] 1\n[unknown] 1\nscript;main;main;[kernel.kallsyms];sys_read;fill 1\n");
  ember_assert_folded (newer, "--thread 8 --by-process",
                       "shop -v;script;main;[shop];[kernel.kallsyms];sys_read;fill 1\n");
  ember_assert_folded (newer, "--range 105ns:115ns", "[shop] 1\n");
  g_assert_true (ember_test_has_warning (newer, "without symbols: 2 of 3"));
}

static void
test_maps_over_time (void)
{
  g_autoptr (GString) file = make_header ();
  g_autoptr (GString) body = g_string_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;

  put_map (file, 7, 300, 0x1000, "late.so");
  put_sample (file, 7, 200, 0x1000);
  put_sample (file, 7, 310, 0x1000);
  put_sample (file, 9, 320, 0x1000);
  put_sample (file, 7, 120, 0x2000);
  put_map (file, 7, 110, 0x1000, "early.so");
  put_map (file, 7, 130, 0x2000, "running.so");
  put_record (file, PROCESS, 7, 100, g_string_append (body, "shop"));
  WORDS (body, 9);
  put_record (file, FORK, 7, 250, body);
  profile = load (file);

  ember_assert_folded (profile, "--thread 7", "[early.so] 1\n[late.so] 1\n[running.so] 1\n");
  ember_assert_folded (profile, "--thread 9 --by-process", "shop;[early.so] 1\n");
}

/* A capture of this very process, in GLib's code. The file on disk counts only while it is the same file. */
static void
test_local_symbols (void)
{
  Dl_info info;
  gpointer function = dlsym (RTLD_DEFAULT, "g_strjoinv");
  GStatBuf status;

  g_assert_true (dladdr (function, &info));
  g_assert_cmpint (g_stat (info.dli_fname, &status), ==, 0);

  for (guint is_other = 0; is_other <= 1; is_other++)
    {
      g_autoptr (GString) file = make_header ();
      g_autoptr (GString) body = g_string_new (NULL);
      g_autoptr (EmberProfile) profile = NULL;

      WORDS (body, GPOINTER_TO_SIZE (info.dli_fbase), GPOINTER_TO_SIZE (function) + 8, 0,
             status.st_ino + is_other);
      put_record (file, MAP, 7, 100, g_string_append (body, info.dli_fname));
      put_sample (file, 7, 200, GPOINTER_TO_SIZE (function) + 1);
      profile = load (file);
      ember_assert_folded (profile, NULL, is_other ? "[libglib-2.0.so.0] 1\n" : "g_strjoinv 1\n");
    }
}

static void
put_counter (GString *body, const char *name, guint32 id_and_type)
{
  put_text (body, "GTK", 32);
  put_text (body, name, 32 + 52);
  ember_test_put_le (body, id_and_type, 4);
  WORDS (body, 77);
}

static void
test_marks_and_counters (void)
{
  g_autoptr (GString) file = make_header ();
  g_autoptr (GString) body = g_string_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;

  WORDS (body, 1, PAIR (1, 0), PAIR (2, 0), 0, 0, -5, 9, G_GUINT64_CONSTANT (0x404e200000000000), 0, 0, 0, 0,
         0);
  put_record (file, COUNTER_VALUES, 7, 150, body);
  WORDS (body, 2);
  put_counter (body, "windows", 1);
  put_counter (body, "fps", 1 << 24 | 2);
  put_record (file, COUNTER_DEFINITIONS, -1, 160, body);
  put_record (file, UNKNOWN, 7, 0, body);

  WORDS (body, 30);
  put_text (body, "GTK", 24);
  put_text (body, "layout", 40);
  put_record (file, MARK, 7, 200, g_string_append_len (body, "main\0junk", 9));
  put_record (file, MARK, 7, 300, body);
  profile = load (file);

  ember_assert_dump (markers, profile, "p7 GTK: layout 200..230 {message: main}\n");
  ember_assert_dump (counters, profile, "- GTK: fps []: 150=60.25\n- GTK: windows []: 150=-5\n");
  g_assert_cmpstr (ember_test_get_fact (profile, "unread_events"), ==, "1 of 5 (20%)");
  g_assert_true (ember_test_has_warning (profile, "Damaged events: 1 of 5"));
}

static void
test_allocations (void)
{
  g_autoptr (GString) file = make_header ();
  g_autoptr (GString) body = g_string_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;

  put_map (file, 7, 100, 0x1000, "shop");
  WORDS (body, 0x5000, 64, PAIR (7, 1), 0x1000);
  put_record (file, ALLOCATION, 7, 200, body);
  WORDS (body, 0x5000, 0, PAIR (7, 0));
  put_record (file, ALLOCATION, 7, 210, body);
  profile = load (file);

  g_assert_cmpstr (profile->metrics[0].name, ==, "alloc_space");
  ember_assert_folded (profile, NULL, "[shop] 64\n");
}

static void
test_cut_short (void)
{
  g_autoptr (GString) file = make_samples ("__symbols__");
  const gsize first_end = HEADER_SIZE + 24 + 9 * 8;

  for (gsize size = 5; size < file->len; size += 4)
    {
      g_autoptr (EmberProfile) profile =
          size > first_end ? ember_test_load_data (file->str, (gssize) size) : NULL;

      if (profile == NULL)
        ember_assert_refused (file->str, (gssize) size, EMBER_ERROR_DAMAGED, "cut short");
      else
        g_assert_true (ember_test_has_warning (profile, "cut short"));
    }
}

static void
test_refusals (void)
{
  g_autoptr (GString) file = make_header ();

  ember_assert_refused (file->str, (gssize) file->len, EMBER_ERROR_EMPTY, "no events");
  file->str[4] = 2;
  ember_assert_refused (file->str, (gssize) file->len, EMBER_ERROR_UNSUPPORTED, "version 2");
  g_string_overwrite (file, 0, "\xfd\xca\x97\x5e");
  ember_assert_refused (file->str, (gssize) file->len, EMBER_ERROR_UNSUPPORTED, "big-endian");
}

/* The counts are those of Sysprof's own libraries. */
static void
test_real (void)
{
  g_autoptr (EmberProfile) older =
      ember_test_load (ember_test_get_source ("loaders/sysprof/fixtures/sysprof-3.46.syscap.gz"));
  g_autoptr (EmberProfile) newer =
      ember_test_load (ember_test_get_source ("loaders/sysprof/fixtures/sysprof-51.syscap.gz"));
  g_autoptr (EmberTable) older_table = ember_test_table (older, NULL);
  g_autoptr (EmberTable) newer_table = ember_test_table (newer, NULL);

  g_assert_cmpint (ember_weight_get_sum (&ember_test_get_row (older_table, "spin")->total), ==, 54);
  g_assert_cmpint (ember_weight_get_sum (&ember_test_get_row (newer_table, "main")->total), ==, 88);
  g_assert_cmpint (ember_weight_get_sum (&ember_test_get_row (newer_table, "ksys_read")->total), ==, 106);
  g_assert_true (ember_profile_has (newer, EMBER_FEATURE_MARKERS)
                 && ember_profile_has (newer, EMBER_FEATURE_COUNTERS));
  g_assert_false (newer->is_damaged);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/sysprof/names", test_names);
  g_test_add_func ("/sysprof/maps-over-time", test_maps_over_time);
  g_test_add_func ("/sysprof/local-symbols", test_local_symbols);
  g_test_add_func ("/sysprof/marks-and-counters", test_marks_and_counters);
  g_test_add_func ("/sysprof/allocations", test_allocations);
  g_test_add_func ("/sysprof/cut-short", test_cut_short);
  g_test_add_func ("/sysprof/refusals", test_refusals);
  g_test_add_func ("/sysprof/real", test_real);

  return g_test_run ();
}
