/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A Firefox profile as its JSON has it. One structure serves the Gecko and the processed
 * form in all their versions, which differ mostly in where the tables lie. */

#pragma once

#include "ember-gecko-counters.h"
#include "ember-gecko-meta.h"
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
  GString *markers; /* their JSON, which needs strings and schemas that may come later; or NULL */
  gboolean has_mended_markers;
} EmberGeckoThread;

/* The outermost profile, or one inside it: a child process, or what an old DevTools recording wraps. */
typedef struct _EmberGeckoProcess EmberGeckoProcess;
struct _EmberGeckoProcess
{
  EmberGeckoProcess *parent;
  gboolean is_listed; /* in its parent's "processes" */
  EmberGeckoMeta meta;
  EmberGeckoTables shared;
  GPtrArray *threads; /* EmberGeckoThread */
  GArray *counters;   /* EmberGeckoCounter, or NULL */
};

typedef struct
{
  EmberJob *job;
  EmberStrings *strings;
  GPtrArray *processes;      /* EmberGeckoProcess, a parent before its children */
  GHashTable *string_fields; /* see ember_gecko_meta_read() */
  guint64 unread[EMBER_UNREAD_N_KINDS];
  guint n_embedded; /* child processes that are JSON within a string, as up to version 4 */
  guint n_broken_embedded;
  gboolean is_mended; /* so what its tables lack is unreadable, rather than wrong */

  /*< private >*/
  GQueue embedded;
} EmberGeckoDocument;

EmberGeckoDocument *ember_gecko_document_new (EmberJson *json, EmberJob *job);
void ember_gecko_document_free (EmberGeckoDocument *self);

/* An entry of a table of @strings, which may be NULL; NULL if there is none. */
const char *ember_gecko_document_get_string (const EmberGeckoDocument *self, const GArray *strings,
                                             guint32 index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberGeckoDocument, ember_gecko_document_free)
