/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-input.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <limits.h>

#include "ember-decompress.h"
#include "ember-disk-file.h"
#include "ember-posix.h"

struct _EmberInput
{
  EmberJob *job;
  char *name;
  char *path;
  EmberDiskFile *file; /* NULL for bytes in memory */
  EmberInput *opener;  /* the folder, or the file in this folder, through which it was opened; or NULL */
  EmberScratch *scratch;
  GBytes *bytes;
  guint64 size;
  gboolean is_folder;
  gboolean is_compressed;
  GString *head;
  GString *text_head;
  char *damage;
};

typedef struct
{
  EmberStream stream;
  EmberInput *input;
  guint64 offset;
  guint64 end;
  gboolean counts;
} StoredStream;

/* Takes @damage. The first is kept. */
static void
note_damage (EmberInput *self, char *damage)
{
  if (!g_atomic_pointer_compare_and_exchange (&self->damage, NULL, damage))
    g_free (damage);
}

static const char *
get_change_sentence (void)
{
  return _ ("The file changed while it was read, so what is shown may be incomplete or mix two "
            "versions. Open it again once it is written.");
}

/* A folder that is one trace is damaged if one of its files is. */
static void
note_change_in_openers (EmberInput *self, const char *sentence)
{
  for (EmberInput *opener = self->opener; opener != NULL; opener = opener->opener)
    note_damage (opener, g_strdup_printf ("%s: %s", self->name, sentence));
}

static void
note_change (EmberInput *self, guint64 size)
{
  char *sentence = size < self->size ? g_strdup_printf (
                       _ ("The file shrank while it was read, and ends after %lu bytes."), (gulong) size)
                                     : g_strdup (get_change_sentence ());

  note_change_in_openers (self, sentence);
  note_damage (self, sentence);
}

gsize
ember_input_read_at (EmberInput *self, guint64 offset, gpointer buffer, gsize size)
{
  GError *error = NULL;
  EmberDiskFileState state;
  gssize got;

  size = MIN (size, self->size - MIN (offset, self->size));
  if (size == 0)
    return 0;

  if (self->bytes != NULL)
    {
      memcpy (buffer, (const guint8 *) g_bytes_get_data (self->bytes, NULL) + offset, size);
      return size;
    }

  got = ember_disk_file_read (self->file, offset, buffer, size, &state, &error);
  if (got < 0)
    {
      ember_job_take_error (self->job, error);
      return 0;
    }

  if (got == 0 || state.has_changed)
    note_change (self, got == 0 ? MIN (offset, state.size) : state.size);
  return got;
}

static gsize
stored_read (EmberStream *stream, guint8 *buffer, gsize size)
{
  StoredStream *self = (StoredStream *) stream;

  size = ember_input_read_at (self->input, self->offset, buffer, MIN (size, self->end - self->offset));
  self->offset += size;
  if (self->counts)
    ember_job_advance (self->input->job, size);

  return size;
}

static void
stored_free (EmberStream *stream)
{
  g_free (stream);
}

static EmberReader *
open_stored (EmberInput *self, guint64 offset, guint64 size, gboolean counts)
{
  StoredStream *stream = g_new (StoredStream, 1);

  offset = MIN (offset, self->size);
  *stream = (StoredStream){
    .stream = { stored_read, stored_free },
    .input = self,
    .offset = offset,
    .end = offset + MIN (size, self->size - offset),
    .counts = counts,
  };

  return ember_reader_new (&stream->stream, self->job);
}

static void
damage_cb (guint64 offset, const char *cause, gpointer user_data)
{
  note_damage (
      user_data,
      g_strdup_printf (_ ("The compressed data is cut short or damaged after %lu unpacked bytes (%s)."),
                       (gulong) offset, cause));
}

static EmberReader *
open_unpacked (EmberInput *self, gboolean counts)
{
  EmberReader *stored = open_stored (self, 0, self->size, counts);

  return self->is_compressed ? ember_reader_new (ember_decompress (stored, damage_cb, self), self->job)
                             : stored;
}

static EmberInput *
input_new (const char *name, EmberJob *job, guint64 size)
{
  EmberInput *self = g_atomic_rc_box_new0 (EmberInput);

  self->job = ember_job_ref (job);
  self->name = g_utf8_make_valid (name, -1);
  self->size = size;

  return self;
}

static void
detect_compression (EmberInput *self)
{
  const gsize magic_size = 16;
  g_autoptr (EmberReader) reader = open_stored (self, 0, magic_size, FALSE);
  gsize size = ember_reader_fill (reader, magic_size);

  self->is_compressed = ember_is_compressed (reader->next, size);
}

/* Takes @file, which is NULL if it could not be opened. */
static EmberInput *
input_new_for_file (EmberDiskFile *file, const char *path, const char *name, EmberJob *job)
{
  EmberInput *self;

  if (file == NULL)
    return NULL;

  self = input_new (name, job, ember_disk_file_get_size (file));
  self->file = file;
  self->path = g_strdup (path);
  self->is_folder = ember_disk_file_is_folder (file);
  detect_compression (self);

  return self;
}

EmberInput *
ember_input_new_for_path (const char *path, const char *name, EmberJob *job, GError **error)
{
  return input_new_for_file (ember_disk_file_open (NULL, path, error), path, name, job);
}

EmberInput *
ember_input_new_for_bytes (GBytes *bytes, const char *name, EmberJob *job)
{
  EmberInput *self = input_new (name, job, g_bytes_get_size (bytes));

  self->bytes = g_bytes_ref (bytes);
  detect_compression (self);

  return self;
}

EmberInput *
ember_input_new_for_scratch (EmberScratch *scratch, const char *entry, const char *name, EmberJob *job,
                             GError **error)
{
  g_autofree char *path = g_build_filename (ember_scratch_get_path (scratch), entry, NULL);
  EmberInput *self = ember_input_new_for_path (path, name, job, error);

  if (self != NULL)
    self->scratch = ember_scratch_ref (scratch);

  return self;
}

EmberInput *
ember_input_ref (EmberInput *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
input_clear (gpointer data)
{
  EmberInput *self = data;

  ember_job_unref (self->job);
  g_free (self->name);
  g_free (self->path);
  g_clear_pointer (&self->file, ember_disk_file_unref);
  g_clear_pointer (&self->opener, ember_input_unref);
  g_clear_pointer (&self->scratch, ember_scratch_unref);
  g_clear_pointer (&self->bytes, g_bytes_unref);
  if (self->head != NULL)
    g_string_free (self->head, TRUE);
  if (self->text_head != NULL)
    g_string_free (self->text_head, TRUE);
  g_free (self->damage);
}

void
ember_input_unref (EmberInput *self)
{
  g_atomic_rc_box_release_full (self, input_clear);
}

EmberJob *
ember_input_get_job (EmberInput *self)
{
  return self->job;
}

const char *
ember_input_get_name (EmberInput *self)
{
  return self->name;
}

const char *
ember_input_get_path (EmberInput *self)
{
  return self->path;
}

gboolean
ember_input_check_path (EmberInput *self, GError **error)
{
  EmberDiskFileState state;

  if (self->file == NULL)
    return TRUE;
  if (!ember_disk_file_check_path (self->file, self->path, &state, error))
    return FALSE;

  if (state.has_changed)
    note_change (self, state.size);
  return TRUE;
}

gboolean
ember_input_is_folder (EmberInput *self)
{
  return self->is_folder;
}

gboolean
ember_input_is_compressed (EmberInput *self)
{
  return self->is_compressed;
}

guint64
ember_input_get_size (EmberInput *self)
{
  return self->size;
}

/* Takes @reader. */
static GString *
read_head (EmberReader *reader)
{
  gsize size = ember_reader_fill (reader, EMBER_INPUT_HEAD_SIZE);
  GString *head = g_string_new_len ((const char *) reader->next, MIN (size, EMBER_INPUT_HEAD_SIZE));

  ember_reader_free (reader);
  return head;
}

EmberSlice
ember_input_get_head (EmberInput *self)
{
  if (self->head == NULL)
    self->head = read_head (ember_input_peek (self));

  return (EmberSlice){ self->head->str, self->head->len };
}

EmberSlice
ember_input_get_text_head (EmberInput *self)
{
  if (self->text_head == NULL)
    self->text_head = read_head (ember_reader_as_text (ember_input_peek (self)));

  return (EmberSlice){ self->text_head->str, self->text_head->len };
}

EmberReader *
ember_input_open (EmberInput *self)
{
  return open_unpacked (self, TRUE);
}

EmberReader *
ember_input_open_text (EmberInput *self)
{
  return ember_reader_as_text (ember_input_open (self));
}

EmberReader *
ember_input_peek (EmberInput *self)
{
  return open_unpacked (self, FALSE);
}

EmberReader *
ember_input_open_part (EmberInput *self, guint64 offset, guint64 size)
{
  return open_stored (self, offset, size, TRUE);
}

const char *
ember_input_get_damage (EmberInput *self)
{
  return g_atomic_pointer_get (&self->damage);
}

GStrv
ember_input_list (EmberInput *self, GError **error)
{
  g_return_val_if_fail (self->is_folder, NULL);

  return ember_disk_file_list (self->file, error);
}

EmberInput *
ember_input_new_child (EmberInput *self, const char *name, GError **error)
{
  g_autofree char *path = NULL;
  g_autofree char *full_name = NULL;
  EmberInput *child;

  g_return_val_if_fail (self->is_folder, NULL);

  path = g_build_filename (self->path, name, NULL);
  full_name = g_build_filename (self->name, name, NULL);

  /* Other programs may be given the path. This also limits how deep folders nest. */
  if (strlen (path) >= PATH_MAX)
    {
      ember_fail_errno (error, ENAMETOOLONG);
      return NULL;
    }

  child = input_new_for_file (ember_disk_file_open (self->file, name, error), path, full_name, self->job);
  if (child == NULL)
    return NULL;

  /* The file itself is whole, but it may not belong with those that were read before. */
  child->opener = ember_input_ref (self);
  if (ember_disk_file_is_newer_than (child->file, self->file))
    note_change_in_openers (child, get_change_sentence ());

  return child;
}

EmberInput *
ember_input_new_parent (EmberInput *self, GError **error)
{
  g_autofree char *path = g_path_get_dirname (self->path);
  g_autoptr (EmberInput) parent = ember_input_new_for_path (path, path, self->job, error);

  if (parent == NULL || !ember_input_check_path (self, error))
    return NULL;

  parent->opener = ember_input_ref (self);
  return g_steal_pointer (&parent);
}
