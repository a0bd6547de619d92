/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The state that the readers of a dump's frames and of its stacks share. */

#pragma once

#include "ember-limits.h"
#include "ember-stackprof-dump.h"
#include "ember-trie.h"

/* The roots of the table of ids. The frames' nodes follow them in order. */
enum
{
  EMBER_STACKPROF_INTEGER_IDS,
  EMBER_STACKPROF_TEXT_IDS,
  EMBER_STACKPROF_FIRST_FRAME_NODE
};

typedef struct
{
  EmberStackprofDump *dump;
  EmberTrie ids;
  guint32 lost_frame;  /* stands for those that malformed JSON has lost, or EMBER_NONE */
  gint64 sum;          /* of all counts */
  guint64 n_inspected; /* values in hashes; through links, a small file could have very many */
  GError *error;       /* the first that makes the dump unusable */
} EmberStackprofParser;

void ember_stackprof_parser_add_flaw (EmberStackprofParser *self, const char *key);

/* Returns @count, or 0 if it is negative or makes the sum too large. */
gint64 ember_stackprof_parser_check_count (EmberStackprofParser *self, const char *key, gint64 count);

/* Its index, or EMBER_NONE. */
static inline guint32
ember_stackprof_parser_find_frame (const EmberStackprofParser *self, const EmberRubyValue *id)
{
  guint32 node = 0;

  if (id->type == EMBER_RUBY_INTEGER)
    node = ember_trie_find (&self->ids, EMBER_STACKPROF_INTEGER_IDS, id->integer);
  else if (ember_ruby_is_text (id))
    node = ember_trie_find (&self->ids, EMBER_STACKPROF_TEXT_IDS, (guintptr) id->text);

  return node != 0 ? node - EMBER_STACKPROF_FIRST_FRAME_NODE : EMBER_NONE;
}

/* Sets the dump's `runs` and `n_raw_samples`. Its frames must have been read. */
void ember_stackprof_parser_read_runs (EmberStackprofParser *self, const EmberRubyValue *raw);
