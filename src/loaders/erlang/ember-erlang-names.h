/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The functions of a trace, and the lists of callers that its events name. */

#pragma once

#include "ember-builder.h"
#include "ember-erlang-term.h"
#include "ember-trie.h"

/* The id of its name in the builder, "module:function/arity"; 0 is none. */
typedef EmberStringId EmberErlangFunction;

/* A node of EmberErlangNames.callers; 0 is the empty list. */
typedef guint32 EmberErlangCallers;

typedef struct
{
  EmberTrie callers; /* outermost first; a key is a function, with the line of its call in the upper half */
  EmberErlangFunction sleep;
  EmberErlangFunction garbage_collection;

  /*< private >*/
  EmberBuilder *builder;
  GArray *details;         /* by string */
  EmberStrings *spellings; /* functions as the trace writes them, so that each is decoded once */
  GArray *spelled;         /* EmberErlangFunction, by spelling */
  GString *spelling;
  GString *text;
} EmberErlangNames;

void ember_erlang_names_init (EmberErlangNames *self, EmberBuilder *builder);
void ember_erlang_names_clear (EmberErlangNames *self);

/* Above every function so far. */
guint32 ember_erlang_names_get_bound (const EmberErlangNames *self);

/* Reads the three elements of {M, F, Arity} or {M, F, Args}. Gives 0 if they are something else. */
EmberErlangFunction ember_erlang_names_read (EmberErlangNames *self, EmberCursor *term);

/* The same for "module:function/arity" as a process dump prints it, quotes and escapes included. */
EmberErlangFunction ember_erlang_names_parse (EmberErlangNames *self, EmberSlice text);

/* Reads a place, {File, Line}, in @function, notes the file, and gives the line or 0. */
guint32 ember_erlang_names_read_place (EmberErlangNames *self, EmberCursor *term,
                                       EmberErlangFunction function);

/* A frame that stands for no single function. */
EmberErlangFunction ember_erlang_names_add_pseudo (EmberErlangNames *self, const char *name,
                                                   EmberCategory category);
const char *ember_erlang_names_get (EmberErlangNames *self, EmberErlangFunction function);
EmberFrameId ember_erlang_names_add_frame (EmberErlangNames *self, EmberErlangFunction function);

static inline EmberErlangCallers
ember_erlang_callers_append (EmberErlangNames *names, EmberErlangCallers outer, EmberErlangFunction function,
                             guint32 line)
{
  return ember_trie_ensure (&names->callers, outer, (guint64) line << 32 | function);
}

/* These three are about the innermost caller of a list. */
static inline EmberErlangFunction
ember_erlang_callers_get_function (const EmberErlangNames *names, EmberErlangCallers callers)
{
  return (guint32) names->callers.nodes[callers].key;
}

static inline guint32
ember_erlang_callers_get_line (const EmberErlangNames *names, EmberErlangCallers callers)
{
  return names->callers.nodes[callers].key >> 32;
}

static inline EmberErlangCallers
ember_erlang_callers_get_outer (const EmberErlangNames *names, EmberErlangCallers callers)
{
  return names->callers.nodes[callers].parent;
}
