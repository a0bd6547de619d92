/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-test-pack.h"

#include <archive.h>
#include <archive_entry.h>

static la_ssize_t
append_cb (struct archive *archive, void *user_data, const void *data, size_t size)
{
  g_byte_array_append (user_data, data, size);
  return (la_ssize_t) size;
}

static void
write_entry (struct archive *archive, const EmberTestEntry *entry)
{
  struct archive_entry *header = archive_entry_new ();
  mode_t type = entry->type;
  gsize size = 0;

  if (type == 0)
    type = entry->content != NULL ? AE_IFREG : AE_IFDIR;
  if (type == AE_IFREG && entry->content != NULL)
    size = entry->size > 0 ? entry->size : strlen (entry->content);
  if (type == AE_IFLNK)
    archive_entry_set_symlink (header, entry->content);
  if (type == EMBER_TEST_HARD_LINK)
    {
      archive_entry_set_hardlink (header, entry->content);
      type = AE_IFREG;
    }

  archive_entry_set_pathname (header, entry->name);
  archive_entry_set_mode (header, type | 0700);
  archive_entry_set_size (header, (la_int64_t) size);
  g_assert_cmpint (archive_write_header (archive, header), >=, ARCHIVE_WARN);
  if (size > 0)
    g_assert_cmpint (archive_write_data (archive, entry->content, size), ==, size);

  archive_entry_free (header);
}

GBytes *
ember_test_archive (const char *format, const char *filter, const EmberTestEntry *entries)
{
  struct archive *archive = archive_write_new ();
  GByteArray *bytes = g_byte_array_new ();

  g_assert_cmpint (archive_write_set_format_by_name (archive, format), ==, ARCHIVE_OK);
  if (filter != NULL)
    g_assert_cmpint (archive_write_add_filter_by_name (archive, filter), ==, ARCHIVE_OK);
  if (g_strcmp0 (filter, "lz4") == 0)
    archive_write_set_filter_option (archive, NULL, "block-size", "4");
  if (g_strcmp0 (filter, "bzip2") == 0 || g_strcmp0 (filter, "xz") == 0)
    archive_write_set_filter_option (archive, NULL, "compression-level", "1");

  archive_write_set_bytes_in_last_block (archive, 1);
  g_assert_cmpint (archive_write_open (archive, bytes, NULL, append_cb, NULL), ==, ARCHIVE_OK);
  for (; entries->name != NULL; entries++)
    write_entry (archive, entries);
  g_assert_cmpint (archive_write_free (archive), ==, ARCHIVE_OK);

  return g_byte_array_free_to_bytes (bytes);
}

GBytes *
ember_test_compress (const char *filter, gconstpointer data, gsize size)
{
  return ember_test_archive ("raw", filter, (EmberTestEntry[]){ { "data", data, 0, size }, { NULL } });
}

char *
ember_test_drain (EmberReader *reader)
{
  gsize size = ember_reader_fill (reader, G_MAXSIZE);
  char *text = g_memdup2 (reader->next, size + 1);

  ember_reader_free (reader);
  return text;
}

char *
ember_test_list (const char *folder)
{
  g_autoptr (EmberInput) input = ember_input_new_for_path (folder, folder, NULL, NULL);
  g_auto (GStrv) names = ember_input_list (input, NULL);

  return g_strjoinv (" ", names);
}
