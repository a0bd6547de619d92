/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-elf-symbols.h"

/* On x86, AArch64 and RISC-V. */
#define PLT_ENTRY_SIZE 16
#define GOT_ENTRY_SIZE 8

gboolean
ember_elf_find_section (Elf *elf, const char *name, EmberElfSection *found)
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

static gboolean
find_symbols (Elf *elf, EmberElfSection *table)
{
  return ember_elf_find_section (elf, ".symtab", table) || ember_elf_find_section (elf, ".dynsym", table);
}

static const char *
get_name (Elf *elf, const EmberElfSection *table, const GElf_Sym *symbol)
{
  const char *name = elf_strptr (elf, table->header.sh_link, symbol->st_name);

  return name != NULL ? name : "";
}

static gboolean
get_code_section (Elf_Scn *section, GElf_Shdr *header)
{
  return section != NULL && gelf_getshdr (section, header) != NULL && (header->sh_flags & SHF_EXECINSTR) != 0;
}

/* Assembly code often has only labels. Those that begin with "$" or "." are for the linker. */
static gboolean
is_function (Elf *elf, const GElf_Sym *symbol, const char *name)
{
  int type = GELF_ST_TYPE (symbol->st_info);
  GElf_Shdr header;

  if (symbol->st_shndx == SHN_UNDEF || *name == '\0')
    return FALSE;
  if (type == STT_FUNC || type == STT_GNU_IFUNC)
    return TRUE;

  return type == STT_NOTYPE && *name != '$' && *name != '.'
         && get_code_section (elf_getscn (elf, symbol->st_shndx), &header)
         && symbol->st_value - header.sh_addr < header.sh_size;
}

static EmberBinding
get_binding (const GElf_Sym *symbol)
{
  if (GELF_ST_BIND (symbol->st_info) == STB_WEAK)
    return EMBER_BINDING_WEAK;

  return GELF_ST_BIND (symbol->st_info) == STB_GLOBAL ? EMBER_BINDING_GLOBAL : EMBER_BINDING_LOCAL;
}

static void
add_functions (EmberSymbolTable *symbols, Elf *elf)
{
  EmberElfSection table = { 0 };
  Elf_Data *data = find_symbols (elf, &table) ? elf_getdata (table.section, NULL) : NULL;
  GElf_Ehdr file;
  GElf_Shdr header;
  GElf_Sym symbol;

  /* On 32-bit ARM, an address's lowest bit tells the instruction set. */
  guint64 mask = gelf_getehdr (elf, &file) != NULL && file.e_machine == EM_ARM ? ~(guint64) 1 : G_MAXUINT64;

  for (int i = 0; gelf_getsym (data, i, &symbol) != NULL; i++)
    {
      const char *name = get_name (elf, &table, &symbol);

      if (is_function (elf, &symbol, name))
        ember_symbol_table_add (
            symbols,
            &(EmberSymbol){ symbol.st_value & mask, symbol.st_size, .binding = get_binding (&symbol) },
            (EmberSlice){ name, strlen (name) });
    }

  /* A function without a size ends with its section. */
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    if (get_code_section (section, &header))
      ember_symbol_table_add_gap (symbols, header.sh_addr + header.sh_size);
}

/* A relocation names its function, or has the address of one that chooses among several versions. */
static const char *
get_target (const EmberSymbolTable *symbols, Elf *elf, const EmberElfSection *table,
            const GElf_Rela *relocation)
{
  const EmberSymbol *chooser = ember_symbol_table_find (symbols, relocation->r_addend, EMBER_ADDRESS_ENTRY);
  GElf_Sym symbol;

  if (GELF_R_SYM (relocation->r_info) == 0)
    return chooser != NULL ? chooser->name : "";

  return gelf_getsym (elf_getdata (table->section, NULL), GELF_R_SYM (relocation->r_info), &symbol) != NULL
             ? get_name (elf, table, &symbol)
             : "";
}

/* What the stubs of the PLT call. They are in the order of their slots in the GOT. */
static GPtrArray *
list_targets (const EmberSymbolTable *symbols, Elf *elf)
{
  GPtrArray *targets = g_ptr_array_new ();
  EmberElfSection relocations, table;
  guint64 first_slot = G_MAXUINT64;
  GElf_Rela relocation;
  Elf_Data *data;
  int count = 0;

  if (!ember_elf_find_section (elf, ".rela.plt", &relocations)
      || !ember_elf_find_section (elf, ".dynsym", &table))
    return targets;

  data = elf_getdata (relocations.section, NULL);
  for (; gelf_getrela (data, count, &relocation) != NULL; count++)
    first_slot = MIN (first_slot, relocation.r_offset);

  g_ptr_array_set_size (targets, count);
  for (int i = 0; gelf_getrela (data, i, &relocation) != NULL; i++)
    if ((relocation.r_offset - first_slot) / GOT_ENTRY_SIZE < targets->len)
      targets->pdata[(relocation.r_offset - first_slot) / GOT_ENTRY_SIZE] =
          (gpointer) get_target (symbols, elf, &table, &relocation);

  return targets;
}

/* A PLT ends with one stub for each target. A stub takes the name of what it calls. */
static void
add_stubs (EmberSymbolTable *symbols, Elf *elf, const char *plt_name, GPtrArray *targets)
{
  EmberElfSection plt;

  if (!ember_elf_find_section (elf, plt_name, &plt) || targets->len > plt.header.sh_size / PLT_ENTRY_SIZE)
    return;

  for (guint i = 0; i < targets->len; i++)
    {
      const char *name = targets->pdata[i];
      guint64 address =
          plt.header.sh_addr + plt.header.sh_size - (guint64) (targets->len - i) * PLT_ENTRY_SIZE;

      if (name != NULL && *name != '\0')
        ember_symbol_table_add (symbols, &(EmberSymbol){ address, PLT_ENTRY_SIZE, .is_stub = TRUE },
                                (EmberSlice){ name, strlen (name) });
    }
}

EmberSymbolTable *
ember_elf_read_symbols (Elf *program, Elf *detailed)
{
  EmberSymbolTable *symbols = ember_symbol_table_new ();
  g_autoptr (GPtrArray) targets = NULL;

  add_functions (symbols, detailed);
  ember_symbol_table_sort_by_merit (symbols);

  targets = list_targets (symbols, program);
  add_stubs (symbols, program, ".plt", targets);
  add_stubs (symbols, program, ".plt.sec", targets);
  if (targets->len > 0)
    ember_symbol_table_sort (symbols);

  return symbols;
}

guint64
ember_elf_read_symbol_address (Elf *elf, const char *name)
{
  EmberElfSection table = { 0 };
  Elf_Data *data = find_symbols (elf, &table) ? elf_getdata (table.section, NULL) : NULL;
  GElf_Sym symbol;

  for (int i = 0; gelf_getsym (data, i, &symbol) != NULL; i++)
    if (g_str_equal (get_name (elf, &table, &symbol), name))
      return symbol.st_value;

  return 0;
}
