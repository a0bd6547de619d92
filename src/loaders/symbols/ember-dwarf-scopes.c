/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-dwarf-scopes.h"

#include <dwarf.h>

#include "ember-bisect.h"
#include "ember-numbers.h"

/* Bounds the work for a damaged unit. Real ones nest a few dozen deep. */
#define MAX_DEPTH 512

typedef struct
{
  guint64 start;
  guint64 end;
  guint32 scope;
  guint32 around; /* the last range before it that had not ended at its start, or EMBER_NONE */
} Range;

struct _EmberDwarfScopes
{
  GArray *scopes; /* a caller comes before what was inlined into it */
  GArray *ranges; /* by start */
};

/* A step on the path from the unit to the entry at hand. */
typedef struct
{
  Dwarf_Die die;
  guint32 scope; /* that the entry is in */
} Level;

/* EMBER_NONE if the entry has no code. Linkers put the code that they discard at 0. */
static guint32
add_scope (EmberDwarfScopes *self, Dwarf_Die *die, guint32 caller)
{
  Range range = { .scope = self->scopes->len };
  guint n_before = self->ranges->len;
  Dwarf_Addr base;

  for (ptrdiff_t next = 0; (next = dwarf_ranges (die, next, &base, &range.start, &range.end)) > 0;)
    if (range.start > 0 && range.start < range.end)
      g_array_append_val (self->ranges, range);

  if (self->ranges->len == n_before)
    return EMBER_NONE;

  g_array_append_vals (self->scopes, &(EmberDwarfScope){ *die, caller }, 1);
  return range.scope;
}

/* Returns whether the entry's children can have code, and the scope that they are in. */
static gboolean
visit (EmberDwarfScopes *self, Level *level, guint32 *scope)
{
  *scope = level->scope;

  switch (dwarf_tag (&level->die))
    {
    case DW_TAG_subprogram:
      *scope = add_scope (self, &level->die, EMBER_NONE);
      return *scope != EMBER_NONE || !dwarf_hasattr (&level->die, DW_AT_declaration);

    case DW_TAG_inlined_subroutine:
      *scope = level->scope != EMBER_NONE ? add_scope (self, &level->die, level->scope) : EMBER_NONE;
      return *scope != EMBER_NONE;

    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
    case DW_TAG_enumeration_type:
      return TRUE;

    default:
      return FALSE;
    }
}

static void
walk (EmberDwarfScopes *self, Dwarf_Die *unit)
{
  g_autofree Level *path = g_new (Level, MAX_DEPTH);
  int depth = dwarf_child (unit, &path[0].die) == 0 ? 0 : -1;

  path[0].scope = EMBER_NONE;
  while (depth >= 0)
    {
      const void *visited = path[depth].die.addr;
      guint32 scope;

      if (visit (self, &path[depth], &scope) && depth + 1 < MAX_DEPTH
          && dwarf_child (&path[depth].die, &path[depth + 1].die) == 0)
        {
          path[++depth].scope = scope;
          continue;
        }

      /* A damaged link to a sibling could lead back to entries that were visited. */
      while (
          depth >= 0
          && (dwarf_siblingof (&path[depth].die, &path[depth].die) != 0 || path[depth].die.addr <= visited))
        depth--;
    }
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const Range *) a)->start, ((const Range *) b)->start);
}

EmberDwarfScopes *
ember_dwarf_scopes_new (Dwarf_Die *unit)
{
  EmberDwarfScopes *self = g_new (EmberDwarfScopes, 1);
  Range *ranges;

  self->scopes = g_array_new (FALSE, FALSE, sizeof (EmberDwarfScope));
  self->ranges = g_array_new (FALSE, FALSE, sizeof (Range));
  walk (self, unit);
  g_array_sort (self->ranges, compare_starts);

  ranges = (Range *) self->ranges->data;
  for (guint32 i = 0; i < self->ranges->len; i++)
    {
      guint32 around = i > 0 ? i - 1 : EMBER_NONE;

      while (around != EMBER_NONE && ranges[around].end <= ranges[i].start)
        around = ranges[around].around;
      ranges[i].around = around;
    }

  return self;
}

void
ember_dwarf_scopes_free (EmberDwarfScopes *self)
{
  g_array_unref (self->scopes);
  g_array_unref (self->ranges);
  g_free (self);
}

EmberDwarfScope *
ember_dwarf_scopes_find (EmberDwarfScopes *self, guint64 address)
{
  const Range *ranges = (const Range *) self->ranges->data;
  const Range *innermost = NULL;
  guint32 next = EMBER_FIND_FIRST_NOT (i, self->ranges->len, ranges[i].start <= address);

  for (guint32 i = next > 0 ? next - 1 : EMBER_NONE, n_seen = 0; i != EMBER_NONE && n_seen < MAX_DEPTH;
       i = ranges[i].around, n_seen++)
    if (address < ranges[i].end && (innermost == NULL || ranges[i].scope > innermost->scope))
      innermost = &ranges[i];

  return innermost != NULL ? &g_array_index (self->scopes, EmberDwarfScope, innermost->scope) : NULL;
}

EmberDwarfScope *
ember_dwarf_scopes_get_caller (EmberDwarfScopes *self, const EmberDwarfScope *scope)
{
  return scope->caller != EMBER_NONE ? &g_array_index (self->scopes, EmberDwarfScope, scope->caller) : NULL;
}
