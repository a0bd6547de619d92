/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gecko-markers.h"

#include <glib/gi18n.h>

#include "ember-gecko-payload.h"
#include "ember-marker-pairs.h"
#include "ember-numbers.h"
#include "ember-skipped.h"

#define POLL_EVERY_ROWS 4096

/* The begins and ends of a thread pair by its number. Each request has a key above those. */
#define FIRST_REQUEST_KEY (G_GUINT64_CONSTANT (1) << 32)

/* As the file numbers them. */
typedef enum
{
  PHASE_INSTANT,
  PHASE_INTERVAL,
  PHASE_BEGIN,
  PHASE_END,
} Phase;

typedef struct
{
  guint32 phase;
  gint64 start_ns;
  gint64 end_ns;
} Times;

struct _EmberGeckoMarkers
{
  const EmberGeckoDocument *document;
  EmberBuilder *builder;
  EmberLabelWriter *labels;
  EmberMarkerPairs *pairs;
  EmberGeckoPayload *payload;
  EmberJson *json;
  guint64 next_request_key;
  gint64 last_ns;
  guint64 n_rows;
  guint64 n_untimed;
  GError *fault;

  /* The thread being read. */
  EmberGeckoTable table;
  const GArray *strings;
  const GPtrArray *category_names;
  GHashTable *open_requests; /* keys, by id */
  guint32 owner;
  guint32 track;
  gint64 offset_ns;
};

EmberGeckoMarkers *
ember_gecko_markers_new (const EmberGeckoDocument *document, EmberBuilder *builder)
{
  EmberGeckoMarkers *self = g_new0 (EmberGeckoMarkers, 1);

  self->document = document;
  self->builder = builder;
  self->labels = ember_label_writer_new (builder);
  self->pairs = ember_marker_pairs_new (builder);
  self->payload = ember_gecko_payload_new (document);
  self->json = ember_json_new_for_copies ();
  self->open_requests = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->next_request_key = FIRST_REQUEST_KEY;
  self->last_ns = G_MININT64;

  return self;
}

void
ember_gecko_markers_free (EmberGeckoMarkers *self)
{
  ember_marker_pairs_free (self->pairs);
  ember_gecko_payload_free (self->payload);
  ember_json_free (self->json);
  g_hash_table_unref (self->open_requests);
  g_clear_error (&self->fault);
  g_free (self);
}

static gboolean
payload_has (EmberGeckoMarkers *self, const char *key, const char *value)
{
  return g_strcmp0 (ember_gecko_payload_get (self->payload, key), value) == 0;
}

/* Before Firefox 80 a marker had one time, and its data told the rest. */
static Times
get_old_times (EmberGeckoMarkers *self, gint64 time_ns)
{
  gint64 start_ns = ember_gecko_payload_get_time (self->payload, "startTime");
  gint64 end_ns = ember_gecko_payload_get_time (self->payload, "endTime");

  if (payload_has (self, "interval", "start"))
    return (Times){ PHASE_BEGIN, time_ns, time_ns };
  if (payload_has (self, "interval", "end"))
    return (Times){ PHASE_END, time_ns, time_ns };
  if (start_ns != EMBER_JSON_MISSING && end_ns != EMBER_JSON_MISSING)
    return (Times){ PHASE_INTERVAL, start_ns, end_ns };

  return (Times){ PHASE_INSTANT, time_ns, time_ns };
}

/* A time that the phase does not use is set to the other. FALSE if one is missing. */
static gboolean
get_times (EmberGeckoMarkers *self, guint32 row, Times *times)
{
  *times = (Times){ ember_gecko_table_get_index (&self->table, EMBER_GECKO_PHASE, row),
                    ember_gecko_table_get (&self->table, EMBER_GECKO_START_TIME, row),
                    ember_gecko_table_get (&self->table, EMBER_GECKO_END_TIME, row) };

  if (times->phase == EMBER_NONE)
    *times = get_old_times (self, ember_gecko_table_get (&self->table, EMBER_GECKO_TIME, row));
  else if (times->phase == PHASE_END)
    times->start_ns = times->end_ns;
  else if (times->phase != PHASE_INTERVAL)
    times->end_ns = times->start_ns;

  if (times->phase > PHASE_END || times->start_ns == EMBER_JSON_MISSING
      || times->end_ns == EMBER_JSON_MISSING)
    return FALSE;

  times->start_ns = ember_saturating_add (times->start_ns, self->offset_ns);
  times->end_ns = ember_saturating_add (times->end_ns, self->offset_ns);
  return TRUE;
}

/* A request is two intervals: a short one for its start, and one for the rest. Returns the key of the pair.
 */
static guint64
join_request (EmberGeckoMarkers *self, Times *times)
{
  const char *id = ember_gecko_payload_get (self->payload, "id");
  guint64 key;

  if (id == NULL || times->phase != PHASE_INTERVAL)
    return self->owner;

  if (payload_has (self, "status", "STATUS_START"))
    {
      times->phase = PHASE_BEGIN;
      g_hash_table_insert (self->open_requests, g_strdup (id), GSIZE_TO_POINTER (self->next_request_key));
      return self->next_request_key++;
    }

  key = GPOINTER_TO_SIZE (g_hash_table_lookup (self->open_requests, id));
  if (g_hash_table_remove (self->open_requests, id))
    times->phase = PHASE_END;
  return key;
}

static const EmberLabels *
make_labels (EmberGeckoMarkers *self, guint32 row)
{
  guint32 category = ember_gecko_table_get_index (&self->table, EMBER_GECKO_CATEGORY, row);

  if (category < self->category_names->len && self->category_names->pdata[category] != NULL)
    ember_label_writer_add (self->labels, "category", -1, self->category_names->pdata[category], -1);
  ember_gecko_payload_add_labels (self->payload, self->strings, self->labels);

  return ember_label_writer_finish (self->labels);
}

/* The payload holds the row's data. */
static void
add_row (EmberGeckoMarkers *self, guint32 row)
{
  guint32 index = ember_gecko_table_get_index (&self->table, EMBER_GECKO_NAME, row);
  const char *text = ember_gecko_document_get_string (self->document, self->strings, index);
  EmberStringId name = text != NULL ? ember_builder_add_string (self->builder, text, -1) : 0;
  const EmberLabels *labels;
  guint64 key;
  Times times;

  if (!get_times (self, row, &times))
    {
      self->n_untimed++;
      return;
    }

  key = payload_has (self, "type", "Network") ? join_request (self, &times) : self->owner;
  labels = make_labels (self, row);
  self->last_ns = MAX (self->last_ns, times.end_ns);

  if (times.phase == PHASE_BEGIN)
    ember_marker_pairs_begin (self->pairs, key, times.start_ns, name, labels, self->track);
  else if (times.phase == PHASE_END)
    ember_marker_pairs_end (self->pairs, key, times.end_ns, key < FIRST_REQUEST_KEY ? name : 0, labels);
  else
    ember_builder_add_marker (self->builder, self->track,
                              &(EmberMarker){ times.start_ns, times.end_ns, labels, name, FALSE });
}

/* An item of "data" is the marker's data, or in the Gecko form a row that has it. */
static void
read_payload (EmberGeckoMarkers *self)
{
  if (ember_json_peek (self->json) != EMBER_JSON_ARRAY)
    {
      ember_gecko_payload_read (self->payload, self->json);
      return;
    }

  ember_json_enter_array (self->json);
  while (ember_json_next_item (self->json))
    if (ember_json_peek (self->json) == EMBER_JSON_OBJECT)
      ember_gecko_payload_read (self->payload, self->json);
    else
      ember_json_skip (self->json);
}

static gboolean
enter_data (EmberJson *json)
{
  EmberSlice key;

  if (ember_json_enter_object (json))
    {
      while (ember_json_next_key (json, &key))
        if (ember_slice_equal (key, "data"))
          return ember_json_enter_array (json);
        else
          ember_json_skip (json);
    }

  return FALSE;
}

static void
note_fault (EmberGeckoMarkers *self)
{
  if (self->fault == NULL && ember_json_get_status (self->json) != EMBER_JSON_OK)
    ember_json_document_check (self->json, &self->fault);
}

void
ember_gecko_markers_add (EmberGeckoMarkers *self, const EmberGeckoProcess *process, EmberGeckoThread *thread,
                         guint32 owner, gint64 offset_ns)
{
  g_autoptr (GString) text = g_steal_pointer (&thread->markers);
  const EmberGeckoProcess *categorized = process;
  EmberJob *job = ember_builder_get_job (self->builder);
  gboolean has_data;

  if (categorized->meta.category_names->len == 0 && categorized->parent != NULL)
    categorized = categorized->parent;

  self->strings = thread->tables.strings != NULL ? thread->tables.strings : process->shared.strings;
  self->category_names = categorized->meta.category_names;
  self->owner = owner;
  self->track = ember_builder_add_marker_track (self->builder, EMBER_OWNED_BY_THREAD (owner), NULL);
  self->offset_ns = offset_ns;

  ember_json_start_copy (self->json, text);
  ember_gecko_table_read (&self->table, self->json, job);
  note_fault (self);
  self->n_rows += self->table.n_rows;
  if (thread->has_mended_markers && self->table.is_ragged)
    {
      self->n_untimed += self->table.n_rows;
      ember_gecko_table_clear (&self->table);
    }

  ember_json_start_copy (self->json, text);
  has_data = enter_data (self->json);

  for (guint32 row = 0; row < self->table.n_rows && (row % POLL_EVERY_ROWS != 0 || ember_job_poll (job));
       row++)
    {
      ember_gecko_payload_clear (self->payload);
      has_data = has_data && ember_json_next_item (self->json);
      if (has_data)
        read_payload (self);
      add_row (self, row);
    }

  note_fault (self);
  ember_gecko_table_clear (&self->table);
  g_hash_table_remove_all (self->open_requests);
}

gboolean
ember_gecko_markers_check (const EmberGeckoMarkers *self, GError **error)
{
  if (self->fault != NULL)
    g_propagate_error (error, g_error_copy (self->fault));
  return self->fault == NULL;
}

guint64
ember_gecko_markers_finish (EmberGeckoMarkers *self, gint64 last_ns)
{
  ember_marker_pairs_finish (self->pairs, MAX (last_ns, self->last_ns));
  ember_skipped_report (self->builder, "untimed_markers", _ ("Events without a usable time left out"),
                        self->n_untimed, self->n_rows, NULL);
  return self->n_rows;
}
