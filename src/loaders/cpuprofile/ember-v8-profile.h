/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A profile of V8's samplers as its JSON has it: a file of its own, or a piece inside a trace. Reading one
 * touches nothing shared. */

#pragma once

#include "ember-json-column.h"
#include "ember-json-document.h"

typedef struct
{
  gint64 id;
  const char *name;
  const char *url;
  guint32 line;   /* from 1; 0 if unknown */
  guint32 parent; /* an index, in a nested tree; EMBER_NONE at its top, and in a flat list */
  gint64 self_bytes;
  gint64 n_hits; /* samples in the node itself; less exact than the list of samples */
} EmberV8Node;

/* Which node of a flat list calls which. */
typedef struct
{
  gint64 parent_id;
  gint64 child_id;
} EmberV8Link;

/* Any number may be EMBER_JSON_MISSING. */
typedef struct
{
  EmberStrings *strings; /* borrowed; holds the nodes' text */
  GArray *nodes;         /* EmberV8Node */
  GArray *links;         /* EmberV8Link */
  GArray *sample_ids;    /* gint64 */
  GArray *deltas_ns;     /* gint64: from the sample before, or from start_ns */
  GArray *times_ns;      /* gint64: what old files have instead */
  gint64 start_ns;
  gboolean has_sizes;        /* it is a heap profile */
  gboolean is_mended;        /* its JSON is malformed */
  gboolean has_mended_nodes; /* so some may have lost their callers */

  /*< private >*/
  EmberJsonGaps sample_gaps;
  EmberJsonGaps time_gaps;
} EmberV8Profile;

EmberV8Profile *ember_v8_profile_new (EmberStrings *strings);
void ember_v8_profile_free (EmberV8Profile *self);

/* Reads or skips the value of one member of a profile's object. */
void ember_v8_profile_read_member (EmberV8Profile *self, EmberJson *json, EmberSlice key);

/* Reads a whole object. */
void ember_v8_profile_read (EmberV8Profile *self, EmberJson *json);

/* Adds the nodes and samples of a later piece, whose strings must live on. */
void ember_v8_profile_append (EmberV8Profile *self, const EmberV8Profile *piece);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberV8Profile, ember_v8_profile_free)
