/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-elf.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "ember-dwarf.h"

/* On x86, AArch64 and RISC-V. */
#define PLT_ENTRY_SIZE 16

#define DEBUG_FOLDER "/usr/lib/debug"

struct _EmberElf
{
  char *path;
  char *build_id;
  gboolean is_fixed;
  guint detail;

  int fd;
  Elf *elf;
  EmberSymbolTable *symbols;
  EmberDwarf *dwarf;
  gboolean has_tried_dwarf;
  EmberElf *debug_file; /* the one that .gnu_debuglink names */
  gboolean has_tried_link;
};

typedef struct
{
  GElf_Shdr header;
  Elf_Scn *section;
} Section;

/* Read, not mapped: a file that is being rebuilt may shrink. */
static gboolean
open_file (EmberElf *self)
{
  if (self->fd < 0 && g_file_test (self->path, G_FILE_TEST_IS_REGULAR))
    self->fd = open (self->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (self->fd >= 0 && self->elf == NULL && elf_version (EV_CURRENT) != EV_NONE)
    self->elf = elf_begin (self->fd, ELF_C_READ, NULL);

  return self->elf != NULL && elf_kind (self->elf) == ELF_K_ELF;
}

static void
close_file (EmberElf *self)
{
  g_clear_pointer (&self->elf, elf_end);
  if (self->fd >= 0)
    close (self->fd);
  self->fd = -1;
}

static gboolean
find_section (Elf *elf, const char *name, Section *found)
{
  size_t names;

  if (elf_getshdrstrndx (elf, &names) != 0)
    return FALSE;

  for (found->section = NULL; (found->section = elf_nextscn (elf, found->section)) != NULL;)
    if (gelf_getshdr (found->section, &found->header) != NULL
        && g_strcmp0 (elf_strptr (elf, names, found->header.sh_name), name) == 0)
      return TRUE;

  return FALSE;
}

static char *
read_build_id (Elf *elf)
{
  GString *hex = g_string_new (NULL);
  const void *bytes = NULL;
  gssize size = dwelf_elf_gnu_build_id (elf, &bytes);

  for (gssize i = 0; i < size; i++)
    g_string_append_printf (hex, "%02x", ((const guint8 *) bytes)[i]);

  return g_string_free (hex, FALSE);
}

EmberElf *
ember_elf_new (const char *path)
{
  g_autoptr (EmberElf) self = g_new0 (EmberElf, 1);
  GElf_Ehdr header;
  Section section;

  self->path = g_strdup (path);
  self->fd = -1;
  if (!open_file (self) || gelf_getehdr (self->elf, &header) == NULL
      || (header.e_type != ET_EXEC && header.e_type != ET_DYN))
    return NULL;

  self->build_id = read_build_id (self->elf);
  self->is_fixed = header.e_type == ET_EXEC;
  if (find_section (self->elf, ".symtab", &section))
    self->detail = 1 + find_section (self->elf, ".debug_info", &section);
  close_file (self);

  return g_steal_pointer (&self);
}

static void
free_one (EmberElf *self)
{
  g_clear_pointer (&self->dwarf, ember_dwarf_free);
  g_clear_pointer (&self->symbols, ember_symbol_table_free);
  close_file (self);
  g_free (self->build_id);
  g_free (self->path);
  g_free (self);
}

void
ember_elf_free (EmberElf *self)
{
  g_clear_pointer (&self->debug_file, free_one);
  free_one (self);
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

guint
ember_elf_get_detail (const EmberElf *self)
{
  return self->detail;
}

static guint32
compute_checksum (EmberElf *self)
{
  guint8 buffer[16384];
  uLong sum = 0;
  off_t offset = 0;

  for (gssize got; (got = pread (self->fd, buffer, sizeof buffer, offset)) > 0; offset += got)
    sum = crc32 (sum, buffer, got);

  return sum;
}

/* The file at @path, opened, if it belongs to this build. */
static EmberElf *
try_debug_file (EmberElf *self, const char *path, guint32 checksum)
{
  g_autoptr (EmberElf) other = ember_elf_new (path);

  if (other == NULL || other->detail <= self->detail || !open_file (other))
    return NULL;
  if (*self->build_id != '\0' ? !g_str_equal (self->build_id, other->build_id)
                              : compute_checksum (other) != checksum)
    return NULL;

  return g_steal_pointer (&other);
}

/* Looks where GDB does: beside the file, in .debug there, and under the system's folder of debug files. */
static void
follow_debug_link (EmberElf *self)
{
  static const char *const places[][2] = { { "", "" }, { "", ".debug" }, { DEBUG_FOLDER, "" } };
  GElf_Word checksum;
  const char *name = dwelf_elf_gnu_debuglink (self->elf, &checksum);
  g_autofree char *real_path = realpath (self->path, NULL);
  g_autofree char *folder = g_path_get_dirname (real_path != NULL ? real_path : self->path);

  for (gsize i = 0; i < G_N_ELEMENTS (places) && name != NULL && self->debug_file == NULL; i++)
    {
      g_autofree char *path = g_build_filename (places[i][0], folder, places[i][1], name, NULL);

      self->debug_file = try_debug_file (self, path, checksum);
    }
}

/* The open file with the symbol table and the DWARF of @self, which must be open. */
static EmberElf *
get_detailed_file (EmberElf *self)
{
  if (!self->has_tried_link)
    follow_debug_link (self);
  self->has_tried_link = TRUE;

  return self->debug_file != NULL ? self->debug_file : self;
}

static void
add_symbol (EmberElf *self, Elf *elf, const Section *table, const GElf_Sym *symbol)
{
  const char *name = elf_strptr (elf, table->header.sh_link, symbol->st_name);

  if (name != NULL && *name != '\0')
    ember_symbol_table_add (self->symbols, symbol->st_value, symbol->st_size,
                            (EmberSlice){ name, strlen (name) }, symbol->st_shndx == SHN_UNDEF);
}

/* Global symbols follow the local ones, so of two names for one function the public one counts. */
static void
add_functions (EmberElf *self, Elf *elf, const Section *table)
{
  Elf_Data *data = elf_getdata (table->section, NULL);
  GElf_Sym symbol;

  for (int i = 0; gelf_getsym (data, i, &symbol) != NULL; i++)
    if (symbol.st_shndx != SHN_UNDEF
        && (GELF_ST_TYPE (symbol.st_info) == STT_FUNC || GELF_ST_TYPE (symbol.st_info) == STT_GNU_IFUNC))
      add_symbol (self, elf, table, &symbol);
}

/* A PLT ends with one stub for each relocation, in their order. A stub takes the name of what it calls. */
static void
add_stubs (EmberElf *self, const char *plt_name)
{
  Section plt, relocations, table;
  GElf_Rela relocation;
  guint64 n_stubs;

  if (!find_section (self->elf, plt_name, &plt) || !find_section (self->elf, ".rela.plt", &relocations)
      || !find_section (self->elf, ".dynsym", &table) || relocations.header.sh_entsize == 0)
    return;

  n_stubs = relocations.header.sh_size / relocations.header.sh_entsize;
  if (n_stubs > plt.header.sh_size / PLT_ENTRY_SIZE)
    return;

  for (int i = 0; gelf_getrela (elf_getdata (relocations.section, NULL), i, &relocation) != NULL; i++)
    {
      GElf_Sym symbol;

      if (gelf_getsym (elf_getdata (table.section, NULL), GELF_R_SYM (relocation.r_info), &symbol) == NULL)
        continue;

      symbol.st_value = plt.header.sh_addr + plt.header.sh_size - (n_stubs - i) * PLT_ENTRY_SIZE;
      symbol.st_size = PLT_ENTRY_SIZE;
      add_symbol (self, self->elf, &table, &symbol);
    }
}

const EmberSymbolTable *
ember_elf_get_symbols (EmberElf *self)
{
  Section table;
  Elf *detailed;

  if (self->symbols != NULL)
    return self->symbols;

  self->symbols = ember_symbol_table_new ();
  if (!open_file (self))
    return self->symbols;

  detailed = get_detailed_file (self)->elf;
  if (find_section (detailed, ".symtab", &table) || find_section (detailed, ".dynsym", &table))
    add_functions (self, detailed, &table);
  add_stubs (self, ".plt");
  add_stubs (self, ".plt.sec");
  ember_symbol_table_sort (self->symbols);

  return self->symbols;
}

char *
ember_elf_dup_source (EmberElf *self, guint64 address, guint32 *line)
{
  if (!self->has_tried_dwarf && open_file (self))
    self->dwarf = ember_dwarf_new (get_detailed_file (self)->elf);
  self->has_tried_dwarf = TRUE;

  return self->dwarf != NULL ? ember_dwarf_dup_source (self->dwarf, address, line) : NULL;
}
