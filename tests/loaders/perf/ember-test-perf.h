/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes perf.data in pipe mode. Events are known by ids from 1, and all have the same fields. */

#pragma once

#include <linux/perf_event.h>

#include "../ember-test-loading.h"

#define EMBER_TEST_X86_REGISTERS 0x1ff
#define EMBER_TEST_X86_SP_AND_IP 0x180 /* the last two of those */
#define EMBER_TEST_AARCH64_REGISTERS G_GUINT64_CONSTANT (0x1ffffffff)

/* For an array and its length. */
#define EMBER_TEST_WORDS(...) (const guint64[]){ __VA_ARGS__ }, sizeof (guint64[]){ __VA_ARGS__ } / 8

typedef struct
{
  guint64 event;
  gint32 tid; /* in process 7 */
  guint64 time_ns;
  const guint64 *chain;
  gsize n_chain;
  EmberSlice raw;
  EmberSlice registers;
  EmberSlice dump;
} EmberTestSample;

static inline GString *
ember_test_perf_new (void)
{
  return g_string_new_len ("PERFILE2\x10\0\0\0\0\0\0\0", 16);
}

static inline void
ember_test_put_words (GString *bytes, const guint64 *words, gsize count)
{
  for (gsize i = 0; i < count; i++)
    ember_test_put_le (bytes, words[i], 8);
}

/* With a NUL, and padded to whole words. */
static inline void
ember_test_put_padded (GString *bytes, const char *text)
{
  g_string_append (bytes, text);
  ember_test_put_le (bytes, 0, 8 - strlen (text) % 8);
}

/* Takes @body. */
static inline void
ember_test_perf_put (GString *file, guint32 type, guint16 misc, GString *body)
{
  g_assert_cmpuint (body->len + 8, <=, G_MAXUINT16);
  ember_test_put_le (file, type, 4);
  ember_test_put_le (file, misc, 2);
  ember_test_put_le (file, body->len + 8, 2);
  g_string_append_len (file, body->str, body->len);
  g_string_free (body, TRUE);
}

static inline GString *
ember_test_words_new (const guint64 *words, gsize count)
{
  GString *bytes = g_string_new (NULL);

  ember_test_put_words (bytes, words, count);
  return bytes;
}

static inline guint64
ember_test_perf_ids (gint32 tid)
{
  return (guint64) tid << 32 | 7;
}

/* The same, for a record of the kernel's that is no sample. */
static inline void
ember_test_perf_put_stamped (GString *file, guint32 type, guint16 misc, GString *body, gint32 tid,
                             guint64 time_ns)
{
  ember_test_put_words (body, EMBER_TEST_WORDS (ember_test_perf_ids (tid), time_ns, 1));
  ember_test_perf_put (file, type, misc, body);
}

/* Each sample weighs 1. */
static inline void
ember_test_perf_put_event (GString *file, guint64 id, guint32 type, guint64 config, guint64 register_mask)
{
  struct perf_event_attr attr = {
    .type = type,
    .size = sizeof attr,
    .config = config,
    .sample_period = 1,
    .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN
                   | PERF_SAMPLE_RAW | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
    .sample_id_all = 1,
    .use_clockid = 1,
    .clockid = CLOCK_MONOTONIC,
    .sample_regs_user = register_mask,
  };
  GString *body = g_string_new_len ((const char *) &attr, sizeof attr);

  ember_test_put_le (body, id, 8);
  ember_test_perf_put (file, 64, 0, body);
}

/* A file whose first event is cpu-clock. */
static inline GString *
ember_test_perf_new_with_clock (guint64 register_mask)
{
  GString *file = ember_test_perf_new ();

  ember_test_perf_put_event (file, 1, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, register_mask);
  return file;
}

#define EMBER_TEST_COMMON_FIELDS                                                                             \
  "format:\n\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n\n"

enum
{
  EMBER_TEST_CLOCK = 1,
  EMBER_TEST_SWITCH,
  EMBER_TEST_WAKING,
  EMBER_TEST_OPEN,
};

static inline void
ember_test_put_format (GString *tracing, const char *text)
{
  ember_test_put_le (tracing, strlen (text), 8);
  g_string_append (tracing, text);
}

static inline void
ember_test_put_system (GString *tracing, const char *name, guint n_formats)
{
  g_string_append_len (tracing, name, strlen (name) + 1);
  ember_test_put_le (tracing, n_formats, 4);
}

/* A file with those events. */
static inline GString *
ember_test_perf_new_with_tracepoints (void)
{
  static const char head[] = "\027\010Dtracing0.6\0\0\010\0\020\0\0header_page\0\0\0\0\0\0\0\0\0"
                             "header_event\0\0\0\0\0\0\0\0\0\0\0\0\0\2\0\0\0";
  g_autoptr (GString) tracing = g_string_new_len (head, sizeof head - 1);
  GString *file = ember_test_perf_new_with_clock (0);

  ember_test_put_system (tracing, "sched", 2);
  ember_test_put_format (tracing, "name: sched_switch\nID: 20\n" EMBER_TEST_COMMON_FIELDS);
  ember_test_put_format (tracing, "name: sched_waking\nID: 30\n" EMBER_TEST_COMMON_FIELDS
                                  "\tfield:pid_t pid;\toffset:4;\tsize:4;\tsigned:1;\n");
  ember_test_put_system (tracing, "fs", 1);
  ember_test_put_format (tracing, "name: open\nID: 40\n" EMBER_TEST_COMMON_FIELDS
                                  "\tfield:__data_loc char[] name;\toffset:4;\tsize:4;\tsigned:0;\n"
                                  "\tfield:short result;\toffset:8;\tsize:2;\tsigned:1;\n"
                                  "\tfield:u16 pair[2];\toffset:10;\tsize:4;\tsigned:0;\n"
                                  "\tfield:char comm[4];\toffset:14;\tsize:4;\tsigned:0;\n"
                                  "\tfield:const void * buffer;\toffset:18;\tsize:4;\tsigned:0;\n"
                                  "\tfield:long beyond;\toffset:99;\tsize:8;\tsigned:1;\n");
  ember_test_put_le (tracing, 0, (8 - tracing->len % 8) % 8);

  for (guint id = EMBER_TEST_SWITCH; id <= EMBER_TEST_OPEN; id++)
    ember_test_perf_put_event (file, id, PERF_TYPE_TRACEPOINT, 10 * id, 0);
  ember_test_perf_put (file, 66, 0, ember_test_words_new (EMBER_TEST_WORDS (tracing->len)));
  g_string_append_len (file, tracing->str, tracing->len);

  return file;
}

/* A map in the upper half of the addresses is the kernel's. */
static inline void
ember_test_perf_put_map (GString *file, guint64 time_ns, guint64 start, guint64 size, guint64 offset,
                         const char *path)
{
  GString *body = ember_test_words_new (EMBER_TEST_WORDS (ember_test_perf_ids (7), start, size, offset));

  ember_test_put_padded (body, path);
  ember_test_perf_put_stamped (file, PERF_RECORD_MMAP,
                               start >> 63 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER, body, 7,
                               time_ns);
}

static inline void
ember_test_perf_put_sample (GString *file, EmberTestSample sample)
{
  GString *body = ember_test_words_new (
      EMBER_TEST_WORDS (sample.event, ember_test_perf_ids (sample.tid), sample.time_ns, sample.n_chain));

  ember_test_put_words (body, sample.chain, sample.n_chain);
  ember_test_put_le (body, sample.raw.length, 4);
  g_string_append_len (body, sample.raw.text, sample.raw.length);
  ember_test_put_le (body, sample.registers.length > 0 ? PERF_SAMPLE_REGS_ABI_64 : PERF_SAMPLE_REGS_ABI_NONE,
                     8);
  g_string_append_len (body, sample.registers.text, sample.registers.length);
  ember_test_put_le (body, sample.dump.length, 8);
  g_string_append_len (body, sample.dump.text, sample.dump.length);
  if (sample.dump.length > 0)
    ember_test_put_le (body, sample.dump.length, 8);

  ember_test_perf_put (file, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, body);
}

/* A sample of the first event in thread 7, with a chain whose leaf comes first. */
#define ember_test_perf_put_chain(file, time_ns, ...)                                                        \
  ember_test_perf_put_sample (file, (EmberTestSample){ 1, 7, time_ns, EMBER_TEST_WORDS (__VA_ARGS__) })

/* A jitdump file with the function @name of 0x100 bytes at @address from @time_ns on, after any in @dump. Its
 * second half is line 9 of shop.js. */
static inline GString *
ember_test_jitdump_add (GString *dump, guint64 time_ns, guint64 address, const char *name)
{
  if (dump == NULL)
    dump = ember_test_words_new (EMBER_TEST_WORDS (0x14A695444, 40, 0, 0, 0));

  ember_test_put_words (dump,
                        EMBER_TEST_WORDS ((guint64) 56 << 32 | 2, time_ns, address, 1, address + 0x80, 9));
  ember_test_put_padded (dump, "shop.js");
  ember_test_put_words (
      dump, EMBER_TEST_WORDS ((56 + strlen (name) + 1) << 32, time_ns, 0, address, address, 0x100, 0));
  return g_string_append_len (dump, name, strlen (name) + 1);
}

/* Loads @file from the scratch folder of the test, with @symbols, which may be NULL. */
static inline EmberProfile *
ember_test_perf_load (const GString *file, const char *symbols)
{
  g_autofree char *name = g_build_filename (g_test_get_path () + 1, "perf.data", NULL);
  g_autofree char *path = ember_test_write (name, file->str, file->len);
  g_autoptr (GError) error = NULL;
  EmberProfile *profile =
      ember_load ((const char *[]){ path, NULL },
                  &(EmberLoadOptions){ .symbols = (const char *[]){ symbols, NULL } }, NULL, &error);

  g_assert_no_error (error);
  return profile;
}

static inline const EmberFrame *
ember_test_get_frame (EmberProfile *profile, const char *name)
{
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);

  return &profile->frames[ember_test_get_row (table, name)->frame];
}
