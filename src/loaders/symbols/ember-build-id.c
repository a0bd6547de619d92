/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-build-id.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define MAX_NOTE_BYTES 2048

static gsize
pad (gsize size)
{
  return (size + 3) / 4 * 4;
}

static EmberBuildId
read_notes (int fd, guint64 offset, guint64 max_size)
{
  guint8 notes[MAX_NOTE_BYTES];
  gssize size = pread (fd, notes, MIN (max_size, sizeof notes), offset);
  EmberBuildId id = { 0 };
  Elf64_Nhdr note;

  for (gssize name = sizeof note, end; name <= size; name = end + sizeof note)
    {
      memcpy (&note, notes + name - sizeof note, sizeof note);
      end = name + pad (note.n_namesz) + pad (note.n_descsz);

      if (end <= size && note.n_type == NT_GNU_BUILD_ID && note.n_descsz <= sizeof id.bytes
          && note.n_namesz == sizeof "GNU" && memcmp (notes + name, "GNU", sizeof "GNU") == 0)
        {
          id.size = note.n_descsz;
          memcpy (id.bytes, notes + name + sizeof "GNU", id.size);
          break;
        }
    }

  return id;
}

EmberBuildId
ember_build_id_read_file (const char *path)
{
  int fd = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? open (path, O_RDONLY | O_CLOEXEC) : -1;
  EmberBuildId id = { 0 };
  Elf64_Ehdr header;
  Elf64_Phdr segment;

  if (fd < 0)
    return id;

  if (pread (fd, &header, sizeof header, 0) == sizeof header && memcmp (header.e_ident, ELFMAG, SELFMAG) == 0
      && header.e_ident[EI_CLASS] == ELFCLASS64)
    for (guint i = 0; i < header.e_phnum && id.size == 0; i++)
      if (pread (fd, &segment, sizeof segment, header.e_phoff + i * sizeof segment) == sizeof segment
          && segment.p_type == PT_NOTE)
        id = read_notes (fd, segment.p_offset, segment.p_filesz);

  close (fd);
  return id;
}

EmberBuildId
ember_build_id_read_kernel (void)
{
  int fd = open ("/sys/kernel/notes", O_RDONLY | O_CLOEXEC);
  EmberBuildId id = { 0 };

  if (fd >= 0)
    {
      id = read_notes (fd, 0, MAX_NOTE_BYTES);
      close (fd);
    }

  return id;
}

char *
ember_build_id_to_text (gconstpointer bytes, gsize size)
{
  GString *hex = g_string_new (NULL);

  for (gsize i = 0; i < size; i++)
    g_string_append_printf (hex, "%02x", ((const guint8 *) bytes)[i]);

  return g_string_free (hex, FALSE);
}
