/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-elf.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "ember-elf-symbols.h"

#define DEBUG_FOLDER "/usr/lib/debug"
#define DETAIL_DWARF 2

typedef struct
{
  guint64 offset;
  guint64 size;
  guint64 address;
} Segment;

/* A file that is open for a moment. */
typedef struct
{
  int fd;
  Elf *elf;
  struct stat status;
} Handle;

#define HANDLE_INIT                                                                                          \
  {                                                                                                          \
    -1, NULL                                                                                                 \
  }

struct _EmberElf
{
  char *path;
  GString *image; /* in place of a file */
  char *build_id;
  struct stat status; /* when it was first opened */
  gboolean is_fixed;
  gboolean has_code;
  gboolean has_debug_frame;
  guint detail;
  GArray *segments;

  EmberElf *debug_file;
  gboolean has_sought_debug_file;
  EmberSymbolTable *symbols;
  gboolean has_tried_dwarf;
  Elf *dwarf_source;
  EmberDwarf *dwarf;
  Elf *cfi_source;
  Dwarf_CFI *cfi;
  gboolean has_tried_cfi;
};

static void
handle_clear (Handle *handle)
{
  elf_end (handle->elf);
  if (handle->fd >= 0)
    close (handle->fd);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Handle, handle_clear)

/* The result keeps what it has read so far, and can read no more. */
static Elf *
handle_steal_elf (Handle *handle)
{
  elf_cntl (handle->elf, ELF_C_FDDONE);
  return g_steal_pointer (&handle->elf);
}

static char *
read_build_id (Elf *elf)
{
  const void *bytes = NULL;
  gssize size = dwelf_elf_gnu_build_id (elf, &bytes);

  return ember_build_id_to_text (bytes, MAX (size, 0));
}

static gboolean
is_unchanged (const struct stat *before, const struct stat *now)
{
  return before->st_ino == now->st_ino && before->st_size == now->st_size
         && before->st_mtim.tv_sec == now->st_mtim.tv_sec && before->st_mtim.tv_nsec == now->st_mtim.tv_nsec;
}

/* Read, not mapped: a file that is being rebuilt may shrink. Fails if it has become another build. */
static gboolean
handle_open (Handle *handle, const EmberElf *self)
{
  g_autofree char *build_id = NULL;

  if (elf_version (EV_CURRENT) == EV_NONE)
    return FALSE;

  if (self->image != NULL)
    handle->elf = elf_memory (self->image->str, self->image->len);
  else if (g_file_test (self->path, G_FILE_TEST_IS_REGULAR))
    handle->fd = open (self->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (handle->fd >= 0 && fstat (handle->fd, &handle->status) == 0)
    handle->elf = elf_begin (handle->fd, ELF_C_READ, NULL);
  if (handle->elf == NULL || elf_kind (handle->elf) != ELF_K_ELF)
    return FALSE;

  build_id = read_build_id (handle->elf);
  return self->build_id == NULL
         || (g_str_equal (self->build_id, build_id)
             && (*build_id != '\0' || is_unchanged (&self->status, &handle->status)));
}

/* A debug file has lost the offsets of its segments. Linkers put each at the first offset after the one
 * before that agrees with its address. */
static void
read_segments (EmberElf *self, Elf *elf)
{
  guint64 end = 0;
  GElf_Phdr header;

  for (int i = 0; gelf_getphdr (elf, i, &header) != NULL; i++)
    {
      Segment segment = { header.p_offset, header.p_filesz, header.p_vaddr };

      if (header.p_type != PT_LOAD)
        continue;
      if (!self->has_code)
        {
          segment.offset = end + (header.p_vaddr - end) % MAX (header.p_align, 1);
          segment.size = header.p_memsz;
        }

      end = segment.offset + segment.size;
      g_array_append_val (self->segments, segment);
    }
}

/* Takes @image, which may be NULL. */
static EmberElf *
elf_new (const char *path, GString *image)
{
  g_autoptr (EmberElf) self = g_new0 (EmberElf, 1);
  g_auto (Handle) file = HANDLE_INIT;
  EmberElfSection section;
  GElf_Ehdr header;

  self->path = g_strdup (path);
  self->image = image;
  self->segments = g_array_new (FALSE, FALSE, sizeof (Segment));
  if (!handle_open (&file, self) || gelf_getehdr (file.elf, &header) == NULL
      || (header.e_type != ET_EXEC && header.e_type != ET_DYN))
    return NULL;

  self->build_id = read_build_id (file.elf);
  self->status = file.status;
  self->is_fixed = header.e_type == ET_EXEC;
  self->has_code =
      !ember_elf_find_section (file.elf, ".text", &section) || section.header.sh_type != SHT_NOBITS;
  if (ember_elf_find_section (file.elf, ".symtab", &section))
    self->detail = 1 + ember_elf_find_section (file.elf, ".debug_info", &section);
  self->has_debug_frame = ember_elf_find_section (file.elf, ".debug_frame", &section)
                          || ember_elf_find_section (file.elf, ".zdebug_frame", &section);
  read_segments (self, file.elf);

  return g_steal_pointer (&self);
}

EmberElf *
ember_elf_new (const char *path)
{
  return elf_new (path, NULL);
}

/* The kernel maps the whole file, which ends with its table of sections. */
EmberElf *
ember_elf_new_for_vdso (void)
{
  const ElfW (Ehdr) *header = (const ElfW (Ehdr) *) getauxval (AT_SYSINFO_EHDR);

  if (header == NULL)
    return NULL;

  return elf_new ("[vdso]", g_string_new_len ((const char *) header,
                                              header->e_shoff + header->e_shnum * header->e_shentsize));
}

static void
free_one (EmberElf *self)
{
  g_clear_pointer (&self->cfi, dwarf_cfi_end);
  elf_end (self->cfi_source);
  g_clear_pointer (&self->dwarf, ember_dwarf_free);
  elf_end (self->dwarf_source);
  g_clear_pointer (&self->symbols, ember_symbol_table_free);
  if (self->image != NULL)
    g_string_free (self->image, TRUE);
  g_array_unref (self->segments);
  g_free (self->build_id);
  g_free (self->path);
  g_free (self);
}

void
ember_elf_free (EmberElf *self)
{
  EmberElf *debug_file = self->debug_file;

  free_one (self);
  g_clear_pointer (&debug_file, free_one);
}

const char *
ember_elf_get_path (const EmberElf *self)
{
  return self->path;
}

const char *
ember_elf_get_build_id (const EmberElf *self)
{
  return self->build_id;
}

gboolean
ember_elf_is_fixed (const EmberElf *self)
{
  return self->is_fixed;
}

guint64
ember_elf_get_base (const EmberElf *self)
{
  guint64 base = G_MAXUINT64;

  for (guint i = 0; i < self->segments->len; i++)
    base = MIN (base, g_array_index (self->segments, Segment, i).address);
  return base;
}

gboolean
ember_elf_has_code (const EmberElf *self)
{
  return self->has_code;
}

guint
ember_elf_get_detail (const EmberElf *self)
{
  return self->debug_file != NULL ? self->debug_file->detail : self->detail;
}

void
ember_elf_set_debug_file (EmberElf *self, const EmberElf *other)
{
  if (self->has_sought_debug_file || other->detail <= ember_elf_get_detail (self))
    return;

  g_clear_pointer (&self->debug_file, free_one);
  self->debug_file = ember_elf_new (other->path);
}

gboolean
ember_elf_find_address (const EmberElf *self, guint64 offset, guint64 *address)
{
  for (guint i = 0; i < self->segments->len; i++)
    {
      const Segment *segment = &g_array_index (self->segments, Segment, i);

      if (offset - segment->offset < segment->size)
        {
          *address = segment->address + (offset - segment->offset);
          return TRUE;
        }
    }

  /* The files that older versions of `perf inject --jit` make have no segments. */
  *address = offset;
  return self->segments->len == 0;
}

gboolean
ember_elf_read_code (EmberElf *self, guint64 offset, guint8 *buffer, gsize size)
{
  g_auto (Handle) file = HANDLE_INIT;

  return self->has_code && offset <= G_MAXINT64 && handle_open (&file, self) && file.fd >= 0
         && pread (file.fd, buffer, size, (off_t) offset) == (gssize) size;
}

static gboolean
has_checksum (const EmberElf *self, guint32 checksum)
{
  g_auto (Handle) file = HANDLE_INIT;
  guint8 buffer[16384];
  uLong sum = 0;

  if (!handle_open (&file, self))
    return FALSE;

  for (gssize got, offset = 0; (got = pread (file.fd, buffer, sizeof buffer, offset)) > 0; offset += got)
    sum = crc32 (sum, buffer, got);

  return sum == checksum;
}

/* Looks where GDB does: beside the file, in .debug there, and under the system's folder of debug files. */
static void
follow_debug_link (EmberElf *self)
{
  static const char *const places[][2] = { { "", "" }, { "", ".debug" }, { DEBUG_FOLDER, "" } };
  g_auto (Handle) file = HANDLE_INIT;
  GElf_Word checksum = 0;
  const char *name = handle_open (&file, self) ? dwelf_elf_gnu_debuglink (file.elf, &checksum) : NULL;
  g_autofree char *real_path = realpath (self->path, NULL);
  g_autofree char *folder = g_path_get_dirname (real_path != NULL ? real_path : self->path);

  for (gsize i = 0; i < G_N_ELEMENTS (places) && name != NULL && self->debug_file == NULL; i++)
    {
      g_autofree char *path = g_build_filename (places[i][0], folder, places[i][1], name, NULL);
      g_autoptr (EmberElf) other = ember_elf_new (path);

      if (other != NULL
          && (*self->build_id != '\0' ? g_str_equal (self->build_id, other->build_id)
                                      : has_checksum (other, checksum)))
        ember_elf_set_debug_file (self, other);
    }
}

/* The file that has the symbol table and the DWARF of @self. */
static const EmberElf *
get_detailed_file (EmberElf *self)
{
  if (!self->has_sought_debug_file)
    {
      if (self->debug_file == NULL)
        follow_debug_link (self);
      self->has_sought_debug_file = TRUE;
    }

  return self->debug_file != NULL ? self->debug_file : self;
}

const EmberSymbolTable *
ember_elf_get_symbols (EmberElf *self)
{
  g_auto (Handle) program = HANDLE_INIT;
  g_auto (Handle) detailed = HANDLE_INIT;

  if (self->symbols == NULL)
    self->symbols = handle_open (&program, self) && handle_open (&detailed, get_detailed_file (self))
                        ? ember_elf_read_symbols (program.elf, detailed.elf)
                        : ember_symbol_table_new ();

  return self->symbols;
}

guint64
ember_elf_find_name (EmberElf *self, const char *name)
{
  g_auto (Handle) file = HANDLE_INIT;

  return handle_open (&file, get_detailed_file (self)) ? ember_elf_read_symbol_address (file.elf, name) : 0;
}

gboolean
ember_elf_can_prefetch_dwarf (EmberElf *self)
{
  const EmberElf *detailed = get_detailed_file (self);

  return detailed->detail == DETAIL_DWARF && !detailed->has_debug_frame;
}

EmberDwarf *
ember_elf_get_dwarf (EmberElf *self)
{
  g_auto (Handle) file = HANDLE_INIT;

  if (!self->has_tried_dwarf && handle_open (&file, get_detailed_file (self)))
    {
      self->dwarf = ember_dwarf_new (file.elf);
      self->dwarf_source = handle_steal_elf (&file);
    }

  self->has_tried_dwarf = TRUE;
  return self->dwarf;
}

char *
ember_elf_dup_source (EmberElf *self, guint64 address, guint32 *line)
{
  EmberDwarf *dwarf = ember_elf_get_dwarf (self);

  return dwarf != NULL ? g_strdup (ember_dwarf_find_declaration (dwarf, address, line)) : NULL;
}

/* In a file that has other sections but not this one, libdw falls back on a way of reading that leaks them.
 */
static gboolean
may_have_cfi (Elf *elf)
{
  EmberElfSection section;

  return elf_nextscn (elf, NULL) == NULL || ember_elf_find_section (elf, ".eh_frame", &section);
}

/* Only the program has .eh_frame. Where that has no rule, .debug_frame may. */
EmberUnwindRule *
ember_elf_read_rule (EmberElf *self, guint64 address)
{
  g_auto (Handle) file = HANDLE_INIT;
  EmberUnwindRule *rule;

  if (!self->has_tried_cfi && self->has_code && handle_open (&file, self) && may_have_cfi (file.elf))
    {
      self->cfi = dwarf_getcfi_elf (file.elf);
      self->cfi_source = handle_steal_elf (&file);
    }

  self->has_tried_cfi = TRUE;
  rule = ember_unwind_rule_new (self->cfi, address);
  if (rule == NULL && get_detailed_file (self)->has_debug_frame && ember_elf_get_dwarf (self) != NULL)
    rule = ember_unwind_rule_new (ember_dwarf_get_cfi (self->dwarf), address);

  return rule;
}
