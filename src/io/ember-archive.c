/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>

#include "ember-cursor.h"

#define TAR_MAGIC_OFFSET 257

typedef struct
{
  EmberCursor block;
  la_int64_t block_offset; /* after the last block, the size of the file */
  la_int64_t offset;       /* of the next byte to deliver */
  gboolean is_over;
} EntryState;

typedef struct
{
  EmberStream content; /* of the current entry */
  EntryState entry;
  struct archive *archive;
  EmberReader *reader;
  EmberScratch *scratch;
  const char *folder;
  EmberJob *job;

  guint64 n_bytes;
  guint n_entries;
  guint n_refused;
  char *damage;
} Unpacker;

gboolean
ember_archive_detect (EmberInput *input)
{
  EmberSlice head = ember_input_get_head (input);

  if (ember_slice_has_prefix (head, "PK\3\4") || ember_slice_has_prefix (head, "PK\5\6"))
    return TRUE;

  /* With its terminator, in the POSIX and the GNU spelling, so that no text is taken for it. */
  return head.length >= TAR_MAGIC_OFFSET + 8
         && (memcmp (head.text + TAR_MAGIC_OFFSET, "ustar", 6) == 0
             || memcmp (head.text + TAR_MAGIC_OFFSET, "ustar  ", 8) == 0);
}

static la_ssize_t
feed_cb (struct archive *archive, void *user_data, const void **buffer)
{
  EmberReader *reader = user_data;
  gsize size = ember_reader_fill (reader, 1);

  *buffer = ember_reader_take (reader, size);
  return (la_ssize_t) size;
}

static void
note_damage (Unpacker *self)
{
  const char *cause = archive_error_string (self->archive);

  if (self->damage == NULL)
    self->damage = g_strstrip (g_utf8_make_valid (cause != NULL ? cause : _ ("it ends too early"), -1));
}

static gboolean
is_readable (Unpacker *self, int status)
{
  if (status < ARCHIVE_WARN)
    note_damage (self);

  return status == ARCHIVE_OK || status == ARCHIVE_WARN;
}

/* Not archive_read_data(), which drops what a call has gathered when it meets a cut. */
static void
fetch_block (Unpacker *self)
{
  const void *data = NULL;
  size_t size = 0;
  int status = archive_read_data_block (self->archive, &data, &size, &self->entry.block_offset);

  if (status < ARCHIVE_OK)
    note_damage (self);

  if (status != ARCHIVE_OK && status != ARCHIVE_EOF)
    self->entry.block_offset = self->entry.offset;

  self->entry.is_over = status != ARCHIVE_OK;
  self->entry.block = ember_cursor_over (data, status == ARCHIVE_OK ? size : 0);
}

static gsize
content_read (EmberStream *stream, guint8 *buffer, gsize size)
{
  Unpacker *self = (Unpacker *) stream;
  EntryState *entry = &self->entry;

  while (!entry->is_over && ember_cursor_get_remaining (&entry->block) == 0)
    fetch_block (self);
  /* A sparse file has holes between its blocks, and may end in one. */
  if (entry->offset < entry->block_offset)
    {
      size = MIN (size, (gsize) (entry->block_offset - entry->offset));
      memset (buffer, 0, size);
    }
  else
    {
      size = MIN (size, ember_cursor_get_remaining (&entry->block));
      memcpy (buffer, entry->block.next, size);
      entry->block.next += size;
    }

  entry->offset += (la_int64_t) size;
  self->n_bytes += size;
  return size;
}

static void
content_free (EmberStream *stream)
{
}

/* A name is missing if the locale cannot spell it. */
static char *
dup_entry_path (Unpacker *self, struct archive_entry *entry)
{
  const char *name = archive_entry_pathname (entry);

  if (name == NULL)
    name = archive_entry_pathname_utf8 (entry);

  return name != NULL ? g_build_filename (self->folder, name, NULL)
                      : g_strdup_printf ("%s/entry-%u", self->folder, self->n_entries);
}

static gboolean
unpack_entry (Unpacker *self, struct archive_entry *entry, GError **error)
{
  g_autofree char *path = dup_entry_path (self, entry);
  g_autoptr (EmberReader) content = NULL;
  mode_t type = archive_entry_filetype (entry);

  if (!ember_scratch_check_n_entries (++self->n_entries, error))
    return FALSE;
  if (archive_entry_is_encrypted (entry))
    return ember_fail (error, EMBER_ERROR_UNSUPPORTED, _ ("The archive is encrypted; unpack it first"));

  if ((type != AE_IFREG && type != AE_IFDIR) || archive_entry_hardlink (entry) != NULL
      || !ember_scratch_is_safe_entry (path))
    {
      self->n_refused++;
      return TRUE;
    }

  if (type == AE_IFDIR)
    return ember_scratch_add_folder (self->scratch, path, error);

  self->entry = (EntryState){ .block = ember_cursor_over (NULL, 0) };
  content = ember_reader_new (&self->content, self->job);
  return ember_scratch_add_file (self->scratch, path, content, error);
}

/* A zip is read from its start, not from its index, so that one without an end still gives its files. */
static gboolean
unpack_entries (Unpacker *self, GError **error)
{
  struct archive_entry *entry;

  archive_read_support_format_tar (self->archive);
  archive_read_support_format_zip_streamable (self->archive);

  if (is_readable (self, archive_read_open (self->archive, self->reader, NULL, feed_cb, NULL)))
    while (is_readable (self, archive_read_next_header (self->archive, &entry)))
      if (!unpack_entry (self, entry, error))
        return FALSE;

  if (!ember_job_check (self->job, error))
    return FALSE;

  return self->damage == NULL || self->n_bytes > 0
         || ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The archive is cut short or damaged (%s)"),
                        self->damage);
}

static void
add_warnings (Unpacker *self, EmberInput *input, GPtrArray *warnings)
{
  const char *name = ember_input_get_name (input);

  if (self->damage != NULL)
    g_ptr_array_add (
        warnings,
        g_strdup_printf (_ ("%s: The archive is cut short or damaged after %lu unpacked bytes (%s)."), name,
                         (gulong) self->n_bytes, self->damage));
  else if (ember_input_get_damage (input) != NULL)
    g_ptr_array_add (warnings, g_strdup_printf ("%s: %s", name, ember_input_get_damage (input)));

  if (self->n_refused > 0)
    g_ptr_array_add (
        warnings,
        g_strdup_printf (ngettext ("%s: %u entry is a link or a device, or leads outside, and is left out.",
                                   "%s: %u entries are links or devices, or lead outside, and are left out.",
                                   self->n_refused),
                         name, self->n_refused));
}

gboolean
ember_archive_unpack (EmberInput *input, EmberScratch *scratch, const char *folder, EmberJob *job,
                      GPtrArray *warnings, gboolean *is_damaged, GError **error)
{
  g_autoptr (EmberReader) reader = ember_input_peek (input);
  Unpacker unpacker = {
    .content = { content_read, content_free },
    .archive = archive_read_new (),
    .reader = reader,
    .scratch = scratch,
    .folder = folder,
    .job = job,
  };
  gboolean unpacked = ember_scratch_add_folder (scratch, folder, error) && unpack_entries (&unpacker, error);

  if (unpacked)
    add_warnings (&unpacker, input, warnings);
  *is_damaged = unpacker.damage != NULL || ember_input_get_damage (input) != NULL;

  archive_read_free (unpacker.archive);
  g_free (unpacker.damage);
  return unpacked;
}
