/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-nm.h"

#include "ember-words.h"

/* nm's types for code, and uftrace's for an entry of the PLT. */
#define CODE_TYPES "TtWwP"

static EmberBinding
get_binding (char type)
{
  if (type == 'W' || type == 'w')
    return EMBER_BINDING_WEAK;

  return type == 't' ? EMBER_BINDING_LOCAL : EMBER_BINDING_GLOBAL;
}

static void
add_line (EmberSymbolTable *table, EmberSlice line)
{
  guint64 address;
  guint64 size = 0;
  EmberSlice type;

  if (!ember_slice_to_unsigned (ember_take_word (&line), 16, &address))
    return;

  type = ember_take_word (&line);
  if (type.length > 1 && ember_slice_to_unsigned (type, 16, &size))
    type = ember_take_word (&line);
  if (type.length != 1 || line.length == 0)
    return;

  /* `nm -l` puts the source line after a tab. */
  if (type.text[0] != '\0' && strchr (CODE_TYPES, type.text[0]) != NULL)
    ember_symbol_table_add (
        table, &(EmberSymbol){ address, size, NULL, type.text[0] == 'P', get_binding (type.text[0]) },
        ember_slice_take_field (&line, '\t'));
  else
    ember_symbol_table_add_gap (table, address);
}

EmberSymbolTable *
ember_nm_read (EmberInput *input)
{
  g_autoptr (EmberReader) reader = ember_reader_as_text (ember_input_peek (input));
  EmberSymbolTable *table = ember_symbol_table_new ();
  EmberSlice line;

  while (ember_reader_read_line (reader, &line))
    add_line (table, ember_slice_trim (line));

  ember_symbol_table_sort (table);
  return table;
}
