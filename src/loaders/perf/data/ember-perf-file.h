/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a perf.data file says about itself: in its header and its "features", or in pipe mode in records. */

#pragma once

#include <linux/perf_event.h>

#include "ember-cursor.h"
#include "ember-input.h"
#include "ember-perf-coverage.h"
#include "ember-perf-event-name.h"
#include "ember-perf-facts.h"
#include "ember-perf-tracing.h"
#include "ember-unwind.h"

/* One event as it was configured. */
typedef struct
{
  struct perf_event_attr attr;
  char *name; /* NULL if the file gives none */

  /* Set at its first sample. */
  gboolean is_met;
  EmberStringId event;
  EmberPerfRole role;
  const EmberPerfLayout *layout;
} EmberPerfAttr;

typedef struct
{
  guint64 data_offset;
  guint64 data_end; /* G_MAXUINT64 if the records last until the end of the file */
  gboolean is_unfinished;
  gboolean is_from_simpleperf;
  gboolean has_siblings; /* more records are in data.0, data.1 and so on */

  GPtrArray *attrs;
  GHashTable *attrs_by_id;
  GHashTable *build_ids; /* in hex, by path */
  EmberPerfTracing *tracing;
  char *architecture;
  char *facts[EMBER_PERF_N_FACTS];
  EmberPerfCoverage coverage; /* its level is 0 in a file of another recorder */
} EmberPerfFile;

gboolean ember_perf_file_has_magic (EmberInput *input);
EmberPerfFile *ember_perf_file_read (EmberInput *input, GError **error);
void ember_perf_file_free (EmberPerfFile *self);

/* @ids are those by which its records are known, of 8 bytes each. FALSE if there are too many. */
gboolean ember_perf_file_add_attr (EmberPerfFile *self, EmberSlice attr, EmberCursor ids);

/* NULL for an unknown id. Records that perf made up have the id 0, and belong to the first event. */
EmberPerfAttr *ember_perf_file_find_attr (const EmberPerfFile *self, guint64 id);

/* As perf would spell it. */
char *ember_perf_file_dup_event_name (const EmberPerfFile *self, const EmberPerfAttr *attr);

/* Whose registers the samples of @attr have. */
EmberMachine ember_perf_file_get_machine (const EmberPerfFile *self, const EmberPerfAttr *attr);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPerfFile, ember_perf_file_free)
