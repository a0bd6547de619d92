/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The functions of one unit and the calls inlined into them, by address. libdw's dwarf_getscopes() walks the
 * unit again for each address, which takes milliseconds. */

#pragma once

#include <elfutils/libdw.h>

#include "ember-dwarf.h"
#include "ember-strings.h"

typedef struct
{
  Dwarf_Die die;
  guint32 caller; /* the scope into which it was inlined; EMBER_NONE for a function itself */

  /* For the user, who fills these when it first meets the scope. */
  gboolean is_described;
  EmberDwarfFrame frame;
  const char *call_file;
  guint32 call_line;
  gboolean is_rest_of_caller;
} EmberDwarfScope;

typedef struct _EmberDwarfScopes EmberDwarfScopes;

EmberDwarfScopes *ember_dwarf_scopes_new (Dwarf_Die *unit);
void ember_dwarf_scopes_free (EmberDwarfScopes *self);

/* The innermost scope that holds @address, or NULL. */
EmberDwarfScope *ember_dwarf_scopes_find (EmberDwarfScopes *self, guint64 address);

/* NULL for a function itself. */
EmberDwarfScope *ember_dwarf_scopes_get_caller (EmberDwarfScopes *self, const EmberDwarfScope *scope);
