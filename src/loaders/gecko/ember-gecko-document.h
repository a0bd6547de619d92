/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A Firefox profile as its JSON has it, without the markers. One structure serves the Gecko and the processed
 * form in all their versions, which differ mostly in where the tables lie. */

#pragma once

#include "ember-gecko-table.h"
#include "ember-unread.h"

/* A program or library. Its strings may be NULL. */
typedef struct
{
  char *name;
  char *path;
  char *build_id;

  /* Only in the Gecko form: where it was mapped, and from which offset in its file. */
  gint64 start;
  gint64 end;
  gint64 offset;
} EmberGeckoLib;

/* The tables that lead from a sample's stack to names. */
typedef struct
{
  EmberGeckoTable stacks;
  EmberGeckoTable frames;
  EmberGeckoTable funcs;
  EmberGeckoTable resources;
  EmberGeckoTable sources;
  GArray *strings; /* EmberStringId, in the document's strings */
  GArray *libs;    /* EmberGeckoLib, or NULL */
} EmberGeckoTables;

typedef struct
{
  char *name;
  char *tid;
  char *pid;
  char *process_name;
  EmberGeckoTable samples;
  EmberGeckoTables tables;
} EmberGeckoThread;

typedef struct
{
  char *product;
  char *version;
  char *processed_version; /* NULL in the Gecko form */
  char *cpu_unit;
  char *time_unit;
  gint64 start_ns;    /* or EMBER_JSON_MISSING */
  gint64 interval_ns; /* likewise */
  GArray *categories; /* EmberCategory, by the file's own number */
} EmberGeckoMeta;

/* The outermost profile, or one inside it: a child process, or what an old DevTools recording wraps. */
typedef struct _EmberGeckoProcess EmberGeckoProcess;
struct _EmberGeckoProcess
{
  EmberGeckoProcess *parent;
  gboolean is_listed; /* in its parent's "processes" */
  EmberGeckoMeta meta;
  EmberGeckoTables shared;
  GPtrArray *threads; /* EmberGeckoThread */
};

typedef struct
{
  EmberJob *job;
  EmberStrings *strings;
  GPtrArray *processes; /* EmberGeckoProcess, a parent before its children */
  guint64 unread[EMBER_UNREAD_N_KINDS];
  guint n_embedded; /* child processes that are JSON within a string, as up to version 4 */
  guint n_broken_embedded;

  /*< private >*/
  GQueue embedded;
} EmberGeckoDocument;

EmberGeckoDocument *ember_gecko_document_new (EmberJson *json, EmberJob *job);
void ember_gecko_document_free (EmberGeckoDocument *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberGeckoDocument, ember_gecko_document_free)
