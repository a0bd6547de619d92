/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-test-perfetto.h"

#define IN_HARD_INTERRUPT 0x08

static void
put_varint (GString *message, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (message, (char) (value | 0x80));
  g_string_append_c (message, (char) value);
}

static void
put_fixed64 (GString *message, guint number, guint64 value)
{
  put_varint (message, number << 3 | 1);
  for (guint shift = 0; shift < 64; shift += 8)
    g_string_append_c (message, (char) (value >> shift));
}

void
ember_test_perfetto_put_bytes (GString *message, guint number, gconstpointer data, gsize size)
{
  put_varint (message, number << 3 | 2);
  put_varint (message, size);
  g_string_append_len (message, data, (gssize) size);
}

static guint64
take_integer (const char **text)
{
  char *end;
  guint64 value = g_ascii_strtoull (*text, &end, 0);

  g_assert_true (end != *text);
  *text = end;
  return value;
}

static void
put_value (GString *message, guint number, const char **text)
{
  const char *start = *text;

  if (*start == '\'')
    {
      *text = strchr (start + 1, '\'') + 1;
      ember_test_perfetto_put_bytes (message, number, start + 1, *text - start - 2);
    }
  else if (*start == '[')
    {
      g_autoptr (GString) packed = g_string_new (NULL);

      for (*text = start + 1; **text != ']';)
        put_varint (packed, take_integer (text));
      *text += 1;
      ember_test_perfetto_put_bytes (message, number, packed->str, packed->len);
    }
  else if (*start == '#')
    {
      *text = start + 1;
      put_fixed64 (message, number, take_integer (text));
    }
  else if (start[strspn (start, "-0123456789")] == '.')
    {
      double value = g_ascii_strtod (start, NULL);
      guint64 bits;

      *text += strspn (start, "-0123456789.");
      memcpy (&bits, &value, sizeof bits);
      put_fixed64 (message, number, bits);
    }
  else
    {
      put_varint (message, number << 3);
      put_varint (message, take_integer (text));
    }
}

typedef struct
{
  guint number;
  gsize start;
} OpenMessage;

static void
close_message (GString *bytes, OpenMessage open)
{
  g_autoptr (GString) body = g_string_new_len (bytes->str + open.start, (gssize) (bytes->len - open.start));

  ember_test_perfetto_put_bytes (g_string_truncate (bytes, open.start), open.number, body->str, body->len);
}

void
ember_test_perfetto_packet (GString *trace, const char *format, ...)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (OpenMessage));
  OpenMessage packet = { 1, trace->len };
  g_autofree char *fields = NULL;
  va_list arguments;

  va_start (arguments, format);
  fields = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  for (const char *text = fields + strspn (fields, " "); *text != '\0'; text += strspn (text, " "))
    if (*text == '}')
      {
        g_assert_cmpuint (open->len, >, 0);
        close_message (trace, g_array_index (open, OpenMessage, open->len - 1));
        g_array_set_size (open, open->len - 1);
        text++;
      }
    else
      {
        guint number = take_integer (&text);

        if (*text++ == '{')
          g_array_append_vals (open, &(OpenMessage){ number, trace->len }, 1);
        else
          put_value (trace, number, &text);
      }

  g_assert_cmpuint (open->len, ==, 0);
  close_message (trace, packet);
}

void
ember_test_perfetto_thread (GString *trace, int pid, int tid, const char *name)
{
  ember_test_perfetto_packet (trace, "10:1 2{2{1:%d 2:'%s' 3:%d}}", tid, name, pid);
}

void
ember_test_perfetto_switch (GString *trace, gint64 time, int cpu, int previous_tid, char state, int next_tid)
{
  static const char states[] = "RSD";

  ember_test_perfetto_packet (trace, "10:1 1{1:%d 2{1:%" G_GINT64_FORMAT " 2:%d 4{2:%d 4:%d 6:%d}}}", cpu,
                              time, previous_tid, previous_tid, (int) (strchr (states, state) - states),
                              next_tid);
}

void
ember_test_perfetto_waking (GString *trace, gint64 time, int cpu, int waker_tid, int woken_tid)
{
  ember_test_perfetto_packet (trace, "10:1 1{1:%d 2{1:%" G_GINT64_FORMAT " 2:%d 5:%d 20{2:%d}}}", cpu, time,
                              MAX (waker_tid, 0), waker_tid == EMBER_TEST_INTERRUPT ? IN_HARD_INTERRUPT : 0,
                              woken_tid);
}

void
ember_test_perfetto_mark (GString *trace, gint64 time, int tid, const char *text)
{
  ember_test_perfetto_packet (trace, "10:1 1{1:0 2{1:%" G_GINT64_FORMAT " 2:%d 3{2:'%s\n'}}}", time, tid,
                              text);
}

EmberProfile *
ember_test_perfetto_load (const char *first, ...)
{
  g_autoptr (GString) trace = g_string_new (NULL);
  va_list arguments;

  va_start (arguments, first);
  for (const char *packet = first; packet != NULL; packet = va_arg (arguments, const char *))
    ember_test_perfetto_packet (trace, "%s", packet);
  va_end (arguments);

  return ember_test_load_data (trace->str, (gssize) trace->len);
}
