/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-dwarf-sections.h"

#include <string.h>

#include "ember-elf-symbols.h"

void
ember_dwarf_sections_hide_unused (Elf *elf)
{
  static const char *const names[] = { ".debug_loc", ".debug_loclists", ".debug_macinfo", ".debug_macro",
                                       ".debug_pubnames" };
  EmberElfSection found;

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (ember_elf_find_section (elf, names[i], &found))
      {
        found.header.sh_type = SHT_NOBITS;
        gelf_update_shdr (found.section, &found.header);
      }
}

static gboolean
holds_strings (Elf *elf, Elf_Scn *section)
{
  static const char *const names[] = { ".debug_info",    ".debug_line_str", ".debug_str",
                                       ".debug_str.dwo", ".zdebug_info",    ".zdebug_line_str",
                                       ".zdebug_str",    ".zdebug_str.dwo", NULL };
  const char *name = NULL;
  GElf_Shdr header;
  size_t table;

  if (elf_getshdrstrndx (elf, &table) == 0 && gelf_getshdr (section, &header) != NULL)
    name = elf_strptr (elf, table, header.sh_name);

  return name != NULL && g_strv_contains (names, name);
}

void
ember_dwarf_sections_terminate_strings (Dwarf *dwarf, GPtrArray *copies)
{
  Elf *elf = dwarf_getelf (dwarf);

  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    {
      Elf_Data *data = holds_strings (elf, section) ? elf_getdata (section, NULL) : NULL;
      const char *bytes = data != NULL && data->d_size > 0 ? data->d_buf : NULL;

      if (bytes != NULL && bytes[data->d_size - 1] != '\0')
        {
          data->d_buf = memcpy (g_malloc0 (data->d_size + 1), bytes, data->d_size);
          g_ptr_array_add (copies, data->d_buf);
        }
    }
}
