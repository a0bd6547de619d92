/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the layouts of stacks in text share: the lines of the file, and the samples that they become. */

#pragma once

#include "ember-reader.h"
#include "ember-sample-writer.h"
#include "ember-trie.h"

typedef struct
{
  EmberBuilder *builder;
  EmberReader *reader;
  guint64 n_stacks;
  guint64 n_skipped;
  gulong first_skipped_line;
  guint64 n_read; /* bytes, up to the end of the last whole record */
  gboolean is_cut;

  /*< private >*/
  GString *line;
  EmberStrings *thread_keys;
  GArray *threads;    /* guint32, by key */
  EmberTrie tracks;   /* one level: a thread and a metric */
  GPtrArray *writers; /* by node of `tracks` */
} EmberStacksText;

typedef struct
{
  const char *id;
  gboolean (*recognize) (EmberSlice head);
  void (*read) (EmberStacksText *text);
  gboolean has_histograms; /* the tool can print them in place of numbers */
} EmberStacksLayout;

extern const EmberStacksLayout ember_stacks_text_bpftrace;
extern const EmberStacksLayout ember_stacks_text_dtrace;
extern const EmberStacksLayout ember_stacks_text_jstack;
extern const EmberStacksLayout ember_stacks_text_memleak;
extern const EmberStacksLayout ember_stacks_text_sample;
extern const EmberStacksLayout ember_stacks_text_wakers;

/* Takes @reader. */
void ember_stacks_text_init (EmberStacksText *self, EmberBuilder *builder, EmberReader *reader);
void ember_stacks_text_clear (EmberStacksText *self);

/* Text that was copied from a terminal or a web page has color codes and no-break spaces. Returns @text
 * without them, in @buffer if it had any. */
EmberSlice ember_stacks_text_clean (EmberSlice text, GString *buffer);

/* The next line, cleaned. FALSE at the end. */
gboolean ember_stacks_text_read_line (EmberStacksText *self, EmberSlice *line);

/* Both are empty for stacks that name no thread. */
guint32 ember_stacks_text_ensure_thread (EmberStacksText *self, EmberSlice id, EmberSlice name);

/* For stacks that are known to be waits. */
guint32 ember_stacks_text_add_wall_metric (EmberStacksText *self);

/* The empty stack becomes "[unknown]". */
void ember_stacks_text_add (EmberStacksText *self, guint32 thread, guint32 metric, EmberStackId stack,
                            EmberState state, gint64 weight);

/* Counts a stack that the current line shows to be of no use. */
void ember_stacks_text_skip (EmberStacksText *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberStacksText, ember_stacks_text_clear)
