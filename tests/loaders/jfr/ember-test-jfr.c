/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-test-jfr.h"

#include "../ember-test-loading.h"

#define HEADER_SIZE 68
#define SIZE_BYTES 4
#define OWNER " eventThread:16* stackTrace:13*"

/* The id, the name, and then fields of "NAME:TYPE". A "*" marks a pooled field, and a "+" an array. */
static const char *const types[] = {
  "2 long",
  "3 boolean",
  "4 float",
  "5 java.lang.String",
  "10 jdk.types.Symbol string:5",
  "11 java.lang.Class name:10*",
  "12 jdk.types.Method type:11* name:10* descriptor:5",
  "13 jdk.types.StackTrace truncated:3 frames:14+",
  "14 jdk.types.StackFrame method:12* lineNumber:2 type:15*",
  "15 jdk.types.FrameType description:5",
  "16 java.lang.Thread osName:5 osThreadId:2 javaName:5 javaThreadId:2",
  "17 jdk.types.ThreadState name:5",
  "18 jdk.types.VirtualSpace committedSize:2",
  "19 Endless inner:19",
  "30 jdk.ExecutionSample startTime:2 sampledThread:16* stackTrace:13* state:17*",
  "31 jdk.CPUTimeSample startTime:2 stackTrace:13* eventThread:16* samplingPeriod:2",
  "32 profiler.WallClockSample startTime:2 sampledThread:16* stackTrace:13* state:17* samples:2",
  "33 com.oracle.jdk.NativeMethodSample startTime:2 sampledThread:16* stackTrace:13*",
  "34 jdk.ObjectAllocationSample startTime:2 eventThread:16* stackTrace:13* objectClass:11* weight:2",
  ("35 jdk.ObjectAllocationInNewTLAB startTime:2" OWNER " objectClass:11* allocationSize:2 tlabSize:2"),
  ("36 jdk.JavaMonitorEnter startTime:2 duration:2" OWNER " monitorClass:11* previousOwner:16*"),
  "37 jdk.FileRead startTime:2 duration:2 eventThread:16* stackTrace:13* path:5",
  "38 jdk.ActiveSetting startTime:2 id:2 name:5 value:5",
  "39 jdk.ActiveRecording startTime:2",
  "40 jdk.GarbageCollection startTime:2 duration:2 gcId:2 name:5 cause:5",
  "41 jdk.CPULoad startTime:2 jvmUser:4",
  "42 jdk.GCHeapSummary startTime:2 heapSpace:18 heapUsed:2",
  "43 jdk.CPUTimeSamplesLost startTime:2 lostSamples:2",
  "44 jdk.DataLoss startTime:2 amount:2",
  "45 jdk.JVMInformation startTime:2 javaArguments:5 pid:2",
  "46 ExecutionSample startTime:2 stackTrace:13*",
  ("47 profiler.Malloc startTime:2" OWNER " address:2 size:2"),
};

/* Each is a type, a count, and entries of a key and a value. */
static const char *const pools[] = {
  /* Stacks. 1: main;take. 2: main;take;lambda, cut short. 3: main;read;sys_read. 4: main;𝑥;é. */
  "13 4  1 0 2 2 20 1 1 10 1  2 1 3 3 0 1 2 21 1 1 10 1  3 0 3 5 0 3 4 0 2 1 11 1  4 0 3 7 0 2 6 0 1 1 12 1",
  "12 7  1 1 10 '()V  2 2 11 '()V  3 3 12 '()V  4 4 13 '()L;  5 0 14 '()L;  6 1 15 '()V  7 1 16 '()V",
  "11 6  1 1  2 2  3 3  4 4  5 5  6 6",
  "10 6  1 'a/Shop  2 'a/Shop$Cart  3 'a/Shop$$Lambda$9+0x7f/51  4 'libc.so.6  5 '[B  6 '[[La/Shop;",
  "10 7  10 'main  11 x02 1  12 'run  13 'read  14 'sys_read  15 x0306eda0b5edb1a5  16 x0501e9",
  "15 3  1 'Inlined  2 'Native  3 'Kernel",
  "16 3  1 'os 7 'main 1  2 x01 0 x01 31  3 'GC 9 x00 0",
  "17 3  1 'STATE_DEFAULT  2 'STATE_RUNNABLE  3 'STATE_SLEEPING",
  /* "take" in UTF-16, a string that is itself, a key that is taken, and an empty pool. */
  "5 2  1 x0404 116 97 107 101  2 x02 2",
  "10 1  10 'second",
  "19 0",
};

static void
put_integer (GString *bytes, guint64 value)
{
  for (guint i = 0; i < 8 && value >= 0x80; i++, value >>= 7)
    g_string_append_c (bytes, (char) (value | 0x80));
  g_string_append_c (bytes, (char) value);
}

static void
put_text (GString *bytes, const char *text)
{
  g_string_append_c (bytes, 3);
  put_integer (bytes, strlen (text));
  g_string_append (bytes, text);
}

static void
put_words (GString *bytes, const char *text)
{
  g_auto (GStrv) words = g_strsplit (text, " ", -1);

  for (char **word = words; *word != NULL; word++)
    {
      float real = **word == 'f' ? (float) g_ascii_strtod (*word + 1, NULL) : 0;
      guint32 bits;

      memcpy (&bits, &real, sizeof bits);
      if (**word == '\'')
        put_text (bytes, g_strdelimit (*word + 1, "~", ' '));
      else if (**word == 'f')
        ember_test_put_be (bytes, bits, sizeof bits);
      else if (**word == 'x')
        ember_test_put_be (bytes, g_ascii_strtoull (*word + 1, NULL, 16), strlen (*word) / 2);
      else if (**word != '\0')
        put_integer (bytes, g_ascii_strtoll (*word, NULL, 10));
    }
}

/* The size is padded, as the JVM writes it. */
static void
put_record (GString *records, guint type, const GString *body)
{
  gsize size = SIZE_BYTES + 1 + body->len;

  for (guint i = 0; i < SIZE_BYTES; i++)
    g_string_append_c (records, (char) ((size >> 7 * i & 0x7f) | (i < SIZE_BYTES - 1 ? 0x80 : 0)));
  put_integer (records, type);
  g_string_append_len (records, body->str, (gssize) body->len);
}

void
ember_test_jfr_add (GString *records, guint type, const char *fields)
{
  g_autoptr (GString) body = g_string_new (NULL);

  put_words (body, fields);
  put_record (records, type, body);
}

/* @texts has the tag, and then keys and values. */
static void
put_element (GString *tree, EmberStrings *strings, const char *const *texts, guint n_children)
{
  for (guint i = 0; texts[i] != NULL; i++)
    {
      put_integer (tree, ember_strings_add (strings, texts[i], strlen (texts[i])));
      if (i == 0)
        put_integer (tree, g_strv_length ((GStrv) texts) / 2);
    }

  put_integer (tree, n_children);
}

static void
put_type (GString *tree, EmberStrings *strings, const char *type)
{
  g_auto (GStrv) words = g_strsplit (type, " ", -1);

  put_element (tree, strings, (const char *[]){ "class", "id", words[0], "name", words[1], NULL },
               g_strv_length (words) - 2);
  for (char **field = words + 2; *field != NULL; field++)
    {
      g_auto (GStrv) parts = g_strsplit_set (*field, ":*+", -1);

      put_element (tree, strings,
                   (const char *[]){ "field", "name", parts[0], "class", parts[1], "constantPool",
                                     strchr (*field, '*') != NULL ? "true" : "false", "dimension",
                                     strchr (*field, '+') != NULL ? "1" : "0", NULL },
                   0);
    }
}

static void
put_metadata (GString *records)
{
  g_autoptr (EmberStrings) strings = ember_strings_new ();
  g_autoptr (GString) tree = g_string_new (NULL);
  g_autoptr (GString) body = g_string_new (NULL);

  put_element (tree, strings, (const char *[]){ "root", NULL }, 1);
  put_element (tree, strings, (const char *[]){ "metadata", NULL }, G_N_ELEMENTS (types));
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    put_type (tree, strings, types[i]);

  put_words (body, "0 0 0");
  put_integer (body, ember_strings_get_count (strings));
  for (guint32 i = 0; i < ember_strings_get_count (strings); i++)
    put_text (body, ember_strings_get (strings, i));
  put_record (records, 0, g_string_append_len (body, tree->str, (gssize) tree->len));
}

/* A checkpoint for each pool. Returns where the last is. */
static gsize
put_checkpoints (GString *records)
{
  gsize previous = records->len;

  for (gsize i = 0; i < G_N_ELEMENTS (pools); i++)
    {
      g_autofree char *fields =
          g_strdup_printf ("0 0 -%" G_GSIZE_FORMAT " 0 1 %s", records->len - previous, pools[i]);

      previous = records->len;
      ember_test_jfr_add (records, 1, fields);
    }

  return previous;
}

void
ember_test_jfr_end_chunk (GString *file, GString *records, gint64 start_ns)
{
  gsize checkpoint = put_checkpoints (records);
  gsize metadata = records->len;

  put_metadata (records);
  g_string_append_len (file, "FLR\0\0\2\0\1", 8);
  ember_test_put_be (file, HEADER_SIZE + records->len, 8);
  ember_test_put_be (file, HEADER_SIZE + checkpoint, 8);
  ember_test_put_be (file, HEADER_SIZE + metadata, 8);
  ember_test_put_be (file, start_ns, 8);
  ember_test_put_be (file, 500, 8);
  ember_test_put_be (file, 2000, 8);
  ember_test_put_be (file, 2000000000, 8);
  ember_test_put_be (file, 1, 4);
  g_string_append_len (file, records->str, (gssize) records->len);
  g_string_truncate (records, 0);
}
