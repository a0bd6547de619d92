/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-sysprof-capture.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-sort.h"

#define VERSION 1U
#define HEADER_SIZE 256
#define DATE_SIZE 64
#define PATH_SIZE 256
#define RECORD_ALIGNMENT 8
#define POLL_EVERY 65536

/* Within a record. */
#define PID_OFFSET 4
#define TIME_OFFSET 8
#define TYPE_OFFSET 16
#define BODY_OFFSET 24

EmberSlice
ember_sysprof_take_text (EmberCursor *body, gsize size)
{
  EmberSlice field = ember_cursor_take_slice (body, MIN (size, ember_cursor_get_remaining (body)));

  return ember_slice_take_field (&field, '\0');
}

static gboolean
read_header (EmberSysprofCapture *self, EmberCursor *file, GError **error)
{
  EmberSlice magic = ember_cursor_take_slice (file, strlen (EMBER_SYSPROF_MAGIC));
  gsize size = magic.length + ember_cursor_get_remaining (file);
  guint version;

  if (ember_slice_equal (magic, EMBER_SYSPROF_BIG_ENDIAN_MAGIC))
    return ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                       _ ("This capture is from a big-endian machine, which Emberline does not read"));
  if (!ember_slice_equal (magic, EMBER_SYSPROF_MAGIC))
    return ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT, _ ("The file does not begin with “%s”"),
                       "5E 97 CA FD");
  if (size < HEADER_SIZE)
    return ember_damage_fail ((EmberDamage){ EMBER_DAMAGE_CUT_SHORT, size }, NULL, error);

  version = ember_cursor_read_byte (file);
  ember_cursor_take (file, 3);
  self->date = ember_slice_dup (ember_sysprof_take_text (file, DATE_SIZE));
  self->start_ns = (gint64) ember_cursor_read_le (file, 8);
  self->end_ns = (gint64) ember_cursor_read_le (file, 8);
  file->next = (const guint8 *) magic.text + HEADER_SIZE;

  return version == VERSION
         || ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                        _ ("This capture has version %u of Sysprof’s format; only version %u can be read"),
                        version, VERSION);
}

static void
find_records (EmberSysprofCapture *self, EmberCursor file, EmberJob *job)
{
  while (file.next < file.end && (self->records->len % POLL_EVERY != 0 || ember_job_poll (job)))
    {
      const guint8 *start = file.next;
      gsize n_left = ember_cursor_get_remaining (&file);
      gsize size = n_left >= BODY_OFFSET ? ember_load_le (start, 2) : BODY_OFFSET;

      if (size < BODY_OFFSET || size % RECORD_ALIGNMENT != 0 || ember_cursor_take (&file, size) == NULL)
        {
          self->damage = (EmberDamage){ file.overrun ? EMBER_DAMAGE_CUT_SHORT : EMBER_DAMAGE_EITHER,
                                        (guint64) (start - self->reader->next) };
          break;
        }

      g_ptr_array_add (self->records, (gpointer) start);
    }

  self->n_records = self->records->len;
}

EmberSysprofCapture *
ember_sysprof_capture_new (EmberInput *input, GError **error)
{
  g_autoptr (EmberSysprofCapture) self = g_new0 (EmberSysprofCapture, 1);
  EmberCursor file;
  gsize size;

  self->records = g_ptr_array_new ();
  self->reader = ember_input_open (input);
  size = ember_reader_fill (self->reader, G_MAXSIZE);
  file = ember_cursor_over (self->reader->next, size);
  if (!read_header (self, &file, error))
    return NULL;

  find_records (self, file, ember_input_get_job (input));
  return g_steal_pointer (&self);
}

void
ember_sysprof_capture_free (EmberSysprofCapture *self)
{
  g_ptr_array_unref (self->records);
  ember_reader_free (self->reader);
  g_free (self->date);
  g_free (self);
}

static gint64
get_time (const guint8 *record)
{
  return (gint64) ember_load_le (record + TIME_OFFSET, 8);
}

static int
compare_records (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (get_time (*(const guint8 *const *) a), get_time (*(const guint8 *const *) b));
}

void
ember_sysprof_capture_sort (EmberSysprofCapture *self, EmberJob *job)
{
  ember_sort (self->records->pdata, self->records->len, sizeof (gpointer), compare_records, job);
}

EmberSysprofRecord
ember_sysprof_capture_get (const EmberSysprofCapture *self, gsize index)
{
  const guint8 *start = g_ptr_array_index (self->records, index);

  return (EmberSysprofRecord){
    .type = start[TYPE_OFFSET],
    .pid = (gint32) ember_load_le (start + PID_OFFSET, 4),
    .time_ns = get_time (start),
    .body = ember_cursor_over (start + BODY_OFFSET, ember_load_le (start, 2) - BODY_OFFSET),
  };
}

/* A file can be in a capture twice. The first counts. */
GBytes *
ember_sysprof_capture_dup_file (const EmberSysprofCapture *self, const char *path)
{
  GString *content = NULL;
  gboolean is_whole = FALSE;

  for (gsize i = 0; i < self->n_records && !is_whole; i++)
    {
      EmberSysprofRecord record = ember_sysprof_capture_get (self, i);
      gboolean is_last = (ember_cursor_read_le (&record.body, 2) & 1) != 0;
      gsize size = ember_cursor_read_le (&record.body, 2);
      EmberSlice piece;

      if (record.type != EMBER_SYSPROF_FILE_PIECE
          || !ember_slice_equal (ember_sysprof_take_text (&record.body, PATH_SIZE), path))
        continue;

      piece = ember_cursor_take_slice (&record.body, size);
      content = g_string_append_len (content != NULL ? content : g_string_new (NULL), piece.text,
                                     (gssize) piece.length);
      is_whole = is_last;
    }

  /* In half a list of symbols, the last would name all that follows it. */
  if (content != NULL && !is_whole)
    g_string_free (g_steal_pointer (&content), TRUE);

  return content != NULL ? g_string_free_to_bytes (content) : NULL;
}
