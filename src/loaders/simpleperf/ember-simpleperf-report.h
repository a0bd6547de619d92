/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The records of a report. Files and threads come after the samples, and samples are not quite in the order
 * of time, so all is gathered before anything is written. */

#pragma once

#include "ember-damage.h"
#include "ember-reader.h"
#include "ember-trie.h"

/* In place of an event. */
#define EMBER_SIMPLEPERF_SWITCH_ON (G_MAXUINT32 - 1)
#define EMBER_SIMPLEPERF_SWITCH_OFF G_MAXUINT32

/* A sample or a context switch. */
typedef struct
{
  gint64 time_ns;
  gint64 count;
  guint32 event; /* an index of `event_names`, or 0 if there are none */
  guint32 node;  /* of `stacks` */
} EmberSimpleperfRecord;

typedef struct
{
  guint32 tid;
  guint32 pid;     /* 0 if unknown */
  char *name;      /* or NULL */
  GArray *records; /* EmberSimpleperfRecord, by time */
} EmberSimpleperfThread;

typedef struct
{
  EmberBuilder *builder;
  GPtrArray *event_names; /* char *, as written */
  GPtrArray *threads;     /* EmberSimpleperfThread */
  char *package;          /* or NULL */
  guint64 n_samples;
  guint64 n_lost;
  guint64 n_malformed;
  guint64 n_records;
  EmberDamage damage;

  /*< private >*/
  GHashTable *threads_by_id;
  GHashTable *files;
  EmberTrie stacks; /* a key is a file's id above the index of a symbol */
  GArray *keys;
} EmberSimpleperfReport;

/* @reader is at the first record. */
EmberSimpleperfReport *ember_simpleperf_report_new (EmberBuilder *builder, EmberReader *reader);
void ember_simpleperf_report_free (EmberSimpleperfReport *self);

gboolean ember_simpleperf_report_has_names (const EmberSimpleperfReport *self);

/* The thread with that id, or NULL. */
const EmberSimpleperfThread *ember_simpleperf_report_find_thread (const EmberSimpleperfReport *self,
                                                                  guint32 tid);

/* Adds the stacks to the builder, and returns that of each node. */
EmberStackId *ember_simpleperf_report_add_stacks (EmberSimpleperfReport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSimpleperfReport, ember_simpleperf_report_free)
