/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-repair.h"

#include "ember-cursor.h"
#include "ember-numbers.h"

/* Places in perf's `struct perf_file_header` and `struct perf_event_header`. */
#define HEADER_SIZE 104
#define AT_HEADER_SIZE 8
#define AT_DATA_OFFSET 40
#define AT_DATA_SIZE 48
#define AT_FEATURES 72
#define SECTION_SIZE 16
#define RECORD_HEADER_SIZE 8
#define AT_RECORD_SIZE 6

static guint
count_features (const guint8 *header)
{
  guint count = 0;

  for (gsize i = AT_FEATURES; i < HEADER_SIZE; i++)
    count += __builtin_popcount (header[i]);

  return count;
}

/* After the records comes a table with the offset and the size of each feature's section. */
static gboolean
has_whole_features (EmberInput *input, guint64 table_offset, guint n_features)
{
  g_autoptr (EmberReader) table =
      ember_input_open_part (input, table_offset, (guint64) n_features * SECTION_SIZE);

  for (guint i = 0; i < n_features; i++)
    {
      const guint8 *section = ember_reader_take (table, SECTION_SIZE);

      if (section == NULL
          || (EmberInt128) ember_load_le (section, 8) + ember_load_le (section + 8, 8)
                 > ember_input_get_size (input))
        return FALSE;
    }

  return TRUE;
}

guint64
ember_perf_find_cut (EmberInput *input)
{
  g_autoptr (EmberReader) reader = ember_input_peek (input);
  const guint8 *header = ember_reader_take (reader, HEADER_SIZE);
  guint64 data_offset, data_size;

  if (header == NULL || ember_load_le (header + AT_HEADER_SIZE, 8) != HEADER_SIZE)
    return 0;

  /* The size stays 0 until the recording ends. */
  data_offset = ember_load_le (header + AT_DATA_OFFSET, 8);
  data_size = ember_load_le (header + AT_DATA_SIZE, 8);
  if (data_offset < HEADER_SIZE || data_offset > ember_input_get_size (input))
    return 0;
  if (data_size > 0 && data_size <= ember_input_get_size (input) - data_offset)
    return has_whole_features (input, data_offset + data_size, count_features (header))
               ? 0
               : data_offset + data_size;

  ember_reader_skip (reader, data_offset - HEADER_SIZE);
  while (ember_reader_fill (reader, RECORD_HEADER_SIZE) >= RECORD_HEADER_SIZE)
    {
      gsize size = ember_load_le (reader->next + AT_RECORD_SIZE, 2);

      if (size < RECORD_HEADER_SIZE || ember_reader_take (reader, size) == NULL)
        break;
    }

  return ember_reader_get_offset (reader) > data_offset ? ember_reader_get_offset (reader) : 0;
}

gboolean
ember_perf_repair_header (const char *path, guint64 cut_offset, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileIOStream) stream = g_file_open_readwrite (file, NULL, error);
  guint8 header[HEADER_SIZE] = { 0 };
  guint64 data_size;

  /* The features stay zero: their sections would follow the records. */
  if (stream == NULL
      || !g_input_stream_read_all (g_io_stream_get_input_stream (G_IO_STREAM (stream)), header, AT_FEATURES,
                                   NULL, NULL, error))
    return FALSE;

  data_size = GUINT64_TO_LE (cut_offset - ember_load_le (header + AT_DATA_OFFSET, 8));
  memcpy (header + AT_DATA_SIZE, &data_size, sizeof data_size);

  return g_seekable_seek (G_SEEKABLE (stream), 0, G_SEEK_SET, NULL, error)
         && g_output_stream_write_all (g_io_stream_get_output_stream (G_IO_STREAM (stream)), header,
                                       sizeof header, NULL, NULL, error);
}
