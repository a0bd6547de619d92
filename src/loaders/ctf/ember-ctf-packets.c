/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ctf-packets.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "ember-ctf-folders.h"
#include "ember-cursor.h"
#include "ember-damage.h"

/* No header and context that LTTng writes is longer. */
#define MAX_HEADER_SIZE 84
#define MAX_PACKET_BITS (G_GUINT64_CONSTANT (8) << 32)

/* A packet of metadata has the size in bits of its content at this offset, and after it its own. */
#define METADATA_HEADER_SIZE 37
#define METADATA_SIZE_OFFSET 24

/* The metadata says where a packet has the size in bits of its content, and after it its own. LTTng has used
 * two places: since 2.8, and before. */
static const gsize size_offsets[] = { 48, 40 };

typedef struct
{
  guint64 size;
  guint64 content_size;
  gsize size_offset;
  gboolean is_big_endian;
} Packet;

typedef struct
{
  const char *name;
  EmberInput *input;
  guint64 n_kept;     /* bytes */
  guint64 cut_offset; /* of a packet that is kept in part; otherwise n_kept */
  Packet cut;
} File;

static gboolean
parse_packet (const guint8 *header, Packet *packet)
{
  gboolean is_big_endian = ember_load_be (header, 4) == EMBER_CTF_STREAM_MAGIC;
  guint64 (*load) (const guint8 *, gsize) = is_big_endian ? ember_load_be : ember_load_le;

  for (gsize i = 0; i < G_N_ELEMENTS (size_offsets) && load (header, 4) == EMBER_CTF_STREAM_MAGIC; i++)
    {
      guint64 content_bits = load (header + size_offsets[i], 8);
      guint64 bits = load (header + size_offsets[i] + 8, 8);

      if (bits % 8 == 0 && bits <= MAX_PACKET_BITS && content_bits <= bits
          && content_bits >= (size_offsets[i] + 16) * 8)
        {
          *packet = (Packet){ bits / 8, (content_bits + 7) / 8, size_offsets[i], is_big_endian };
          return TRUE;
        }
    }

  return FALSE;
}

static gboolean
read_packet (EmberInput *input, guint64 offset, Packet *packet)
{
  guint8 header[MAX_HEADER_SIZE] = { 0 };

  return ember_input_read_at (input, offset, header, sizeof header) > 0 && parse_packet (header, packet);
}

/* The magic number begins with the same byte in either order. */
static gboolean
is_cut_header (EmberInput *input)
{
  return ember_input_get_size (input) < MAX_HEADER_SIZE
         && ember_slice_has_prefix (ember_input_get_head (input), "\xc1");
}

/* Finds how much of the stream can be kept, and returns the number of its packets. */
static guint64
survey_stream (File *file)
{
  guint64 size = file->n_kept;
  guint64 n_packets = 0;
  guint64 offset = 0;
  gboolean is_packet;

  while ((is_packet = read_packet (file->input, offset, &file->cut)) && file->cut.size <= size - offset)
    {
      offset += file->cut.size;
      n_packets++;
    }

  if (is_packet && size - offset >= MAX_HEADER_SIZE)
    {
      file->cut_offset = offset;
      return n_packets + 1;
    }

  /* Another tracer's packets are left to the library. */
  if (n_packets == 0 && !is_cut_header (file->input))
    return 1;

  file->n_kept = file->cut_offset = offset;
  return n_packets;
}

/* libbabeltrace2 never stops reading a packet of metadata that has less content than it claims. */
static gboolean
check_metadata (EmberInput *input, GError **error)
{
  g_autoptr (EmberReader) reader = ember_input_peek (input);
  const guint8 *header;

  while ((header = ember_reader_take (reader, METADATA_HEADER_SIZE)) != NULL)
    {
      gboolean is_big_endian = ember_load_be (header, 4) == EMBER_CTF_METADATA_MAGIC;
      guint64 (*load) (const guint8 *, gsize) = is_big_endian ? ember_load_be : ember_load_le;
      guint64 content_size = load (header + METADATA_SIZE_OFFSET, 4) / 8;
      guint64 size = load (header + METADATA_SIZE_OFFSET + 4, 4) / 8;

      if (load (header, 4) != EMBER_CTF_METADATA_MAGIC || content_size < METADATA_HEADER_SIZE
          || size < content_size)
        break;

      if (!ember_reader_skip (reader, content_size - METADATA_HEADER_SIZE))
        return ember_damage_fail ((EmberDamage){ EMBER_DAMAGE_CUT_SHORT, ember_reader_get_offset (reader) },
                                  "metadata", error);
      ember_reader_skip (reader, size - content_size);
    }

  return TRUE;
}

static gboolean
is_whole (const File *file)
{
  return file->cut_offset == ember_input_get_size (file->input);
}

/* Makes the last packet end where the file does. The library then reads the events that are whole. */
static void
shorten_last_packet (const File *file, const char *path)
{
  guint64 size = file->n_kept - file->cut_offset;
  guint64 bits[] = { MIN (size, file->cut.content_size) * 8, size * 8 };
  int fd = open (path, O_WRONLY | O_CLOEXEC);

  if (fd < 0)
    return;

  for (gsize i = 0; i < G_N_ELEMENTS (bits); i++)
    bits[i] = file->cut.is_big_endian ? GUINT64_TO_BE (bits[i]) : GUINT64_TO_LE (bits[i]);

  /* Should this fail, the library reports the cut. */
  if (pwrite (fd, bits, sizeof bits, (off_t) (file->cut_offset + file->cut.size_offset)) < 0)
    g_debug ("Cannot mend %s", path);
  close (fd);
}

static gboolean
copy_file (EmberCtfPackets *self, EmberJob *job, const File *file, const char *folder, GError **error)
{
  g_autofree char *entry = g_build_filename (folder, file->name, NULL);
  g_autofree char *path = g_build_filename (ember_scratch_get_path (self->scratch), entry, NULL);
  g_autoptr (EmberReader) content = ember_input_open_part (file->input, 0, file->n_kept);

  ember_job_expect (job, file->n_kept);
  if (!ember_scratch_add_file (self->scratch, entry, content, error))
    return FALSE;

  if (file->cut_offset < file->n_kept)
    shorten_last_packet (file, path);
  return TRUE;
}

static char *
copy_trace (EmberCtfPackets *self, EmberJob *job, const GArray *files, GError **error)
{
  g_autofree char *folder = g_strdup_printf ("%u", self->n_copies++);

  if (self->scratch == NULL)
    self->scratch = ember_scratch_new (job, error);
  if (self->scratch == NULL)
    return NULL;

  for (guint i = 0; i < files->len; i++)
    if (!copy_file (self, job, &g_array_index (files, File, i), folder, error))
      return NULL;

  return g_build_filename (ember_scratch_get_path (self->scratch), folder, NULL);
}

static void
file_clear (gpointer data)
{
  ember_input_unref (((File *) data)->input);
}

char *
ember_ctf_packets_check (EmberCtfPackets *self, EmberBuilder *builder, EmberInput *trace, GError **error)
{
  g_autoptr (GArray) files = g_array_new (FALSE, FALSE, sizeof (File));
  g_auto (GStrv) names = ember_input_list (trace, error);
  gboolean needs_mending = FALSE;

  if (names == NULL)
    return NULL;

  g_array_set_clear_func (files, file_clear);
  for (gsize i = 0; names[i] != NULL; i++)
    {
      g_autoptr (EmberInput) input = ember_input_new_child (trace, names[i], NULL);
      File file = { .name = names[i] };

      if (input == NULL || ember_input_is_folder (input) || names[i][0] == '.')
        continue;

      if (g_str_equal (names[i], "metadata") && !check_metadata (input, error))
        return NULL;

      file.input = ember_input_ref (input);
      file.n_kept = file.cut_offset = ember_input_get_size (input);
      if (!g_str_equal (names[i], "metadata"))
        {
          self->n_packets += survey_stream (&file);
          self->n_streams++;
        }
      self->n_bytes += file.n_kept;
      g_array_append_val (files, file);

      needs_mending |= !is_whole (&file);
      if (!is_whole (&file))
        ember_damage_warn ((EmberDamage){ EMBER_DAMAGE_EITHER, file.n_kept }, builder,
                           ember_input_get_name (input));
    }

  if (needs_mending)
    return copy_trace (self, ember_builder_get_job (builder), files, error);

  if (self->named == NULL)
    self->named = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_input_unref);
  for (guint i = 0; i < files->len; i++)
    g_ptr_array_add (self->named, ember_input_ref (g_array_index (files, File, i).input));
  return g_strdup (ember_input_get_path (trace));
}

gboolean
ember_ctf_packets_check_paths (EmberCtfPackets *self, GError **error)
{
  for (guint i = 0; self->named != NULL && i < self->named->len; i++)
    if (!ember_input_check_path (g_ptr_array_index (self->named, i), error))
      return FALSE;

  return TRUE;
}

void
ember_ctf_packets_clear (EmberCtfPackets *self)
{
  g_clear_pointer (&self->scratch, ember_scratch_unref);
  g_clear_pointer (&self->named, g_ptr_array_unref);
}
