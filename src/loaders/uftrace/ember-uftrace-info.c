/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-uftrace-info.h"

#include <glib/gi18n.h>

#define MAGIC "Ftrace!"
#define HEADER_SIZE 40
#define VERSION 4

enum
{
  OFFSET_VERSION = 8,
  OFFSET_BYTE_ORDER = 14,
  OFFSET_CLASS = 15,
  OFFSET_FEATURES = 16,
};

enum
{
  FEATURE_KERNEL = 1 << 2,
  FEATURE_RELATIVE_SYMBOLS = 1 << 5,
  FEATURE_ESTIMATED_RETURNS = 1 << 11,
};

gboolean
ember_uftrace_is_info (EmberInput *input)
{
  EmberSlice head = ember_input_get_head (input);

  return head.length >= sizeof MAGIC && memcmp (head.text, MAGIC, sizeof MAGIC) == 0;
}

static gboolean
read_header (EmberUftraceInfo *self, const guint8 *header, GError **error)
{
  guint64 features;
  guint version;

  if (header == NULL || memcmp (header, MAGIC, sizeof MAGIC) != 0)
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("The file “info” does not begin with a whole uftrace header"));

  self->is_big_endian = header[OFFSET_BYTE_ORDER] == 2;
  self->word_size = header[OFFSET_CLASS] == 1 ? 4 : 8;

  version = ember_uftrace_load (self, header + OFFSET_VERSION, 4);
  if (version != VERSION)
    return ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                       _ ("This recording has version %u of uftrace’s format; only version %u can be read"),
                       version, VERSION);

  features = ember_uftrace_load (self, header + OFFSET_FEATURES, 8);
  self->has_relative_symbols = (features & FEATURE_RELATIVE_SYMBOLS) != 0;
  self->has_estimated_returns = (features & FEATURE_ESTIMATED_RETURNS) != 0;
  self->has_kernel_calls = (features & FEATURE_KERNEL) != 0;

  return TRUE;
}

gboolean
ember_uftrace_info_read (EmberUftraceInfo *self, const EmberUftraceFolder *folder, GError **error)
{
  g_autoptr (EmberInput) input = ember_uftrace_folder_open_needed (folder, "info", error);
  g_autoptr (EmberReader) reader = NULL;
  EmberSlice line;

  if (input == NULL)
    return FALSE;

  reader = ember_input_peek (input);
  if (!read_header (self, ember_reader_take (reader, HEADER_SIZE), error))
    return FALSE;

  self->items = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  while (ember_reader_read_line (reader, &line))
    {
      EmberSlice key = ember_slice_take_field (&line, ':');

      if (!ember_slice_has_prefix (line, "lines="))
        g_hash_table_insert (self->items, ember_slice_dup (key), ember_slice_dup (ember_slice_trim (line)));
    }

  return TRUE;
}

void
ember_uftrace_info_clear (EmberUftraceInfo *self)
{
  g_clear_pointer (&self->items, g_hash_table_unref);
}

const char *
ember_uftrace_info_get (const EmberUftraceInfo *self, const char *key)
{
  const char *value = g_hash_table_lookup (self->items, key);

  return value != NULL ? value : "";
}
