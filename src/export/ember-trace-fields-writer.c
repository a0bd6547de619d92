/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-fields-writer.h"

/* Far above the pids of any system. */
#define FIRST_MADE_UP_PID 2000000000

static gboolean
parse_id (const char *text, gint64 *id)
{
  return g_ascii_string_to_signed (text, 10, 0, G_MAXINT32, id, NULL);
}

/* Viewers would mix up the threads of merged files that share an id. */
static gboolean
has_distinct_numeric_ids (const EmberProfile *profile)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (const EmberThread *thread = profile->threads; thread < profile->threads + profile->n_threads; thread++)
    {
      gint64 pid = 0, tid;

      if (!parse_id (thread->id, &tid)
          || (*thread->process_id != '\0' && !parse_id (thread->process_id, &pid))
          || !g_hash_table_add (seen, GSIZE_TO_POINTER (pid << 32 | tid)))
        return FALSE;
    }

  return TRUE;
}

void
ember_trace_numbering_init (EmberTraceNumbering *self, const EmberProfile *profile)
{
  *self = (EmberTraceNumbering){ profile, ember_strings_new (), has_distinct_numeric_ids (profile) };
}

void
ember_trace_numbering_clear (EmberTraceNumbering *self)
{
  g_clear_pointer (&self->other_pids, ember_strings_free);
}

static gint64
number_process (EmberTraceNumbering *self, const char *id)
{
  gint64 pid = 0;

  if (*id == '\0' || parse_id (id, &pid))
    return pid;

  return FIRST_MADE_UP_PID + ember_strings_add (self->other_pids, id, strlen (id));
}

EmberTraceIds
ember_trace_number_thread (EmberTraceNumbering *self, guint32 thread)
{
  EmberTraceIds ids = { number_process (self, self->profile->threads[thread].process_id), thread + 1 };

  if (self->keeps_tids)
    parse_id (self->profile->threads[thread].id, &ids.tid);
  return ids;
}

EmberTraceIds
ember_trace_number_owner (EmberTraceNumbering *self, const EmberOwner *owner)
{
  if (owner->thread != EMBER_NONE)
    return ember_trace_number_thread (self, owner->thread);

  return (EmberTraceIds){ .pid = number_process (self, owner->process_id) };
}

void
ember_trace_begin_event (EmberJsonWriter *json, const char *phase, const char *name, EmberTraceIds ids)
{
  ember_json_begin_object (json, NULL);
  ember_json_put_string (json, "ph", phase);
  ember_json_put_string (json, "name", name);
  ember_json_put_integer (json, "pid", ids.pid);
  ember_json_put_integer (json, "tid", ids.tid);
}

void
ember_trace_write_name (EmberJsonWriter *json, const char *kind, const char *name, EmberTraceIds ids)
{
  if (*name == '\0')
    return;

  ember_trace_begin_event (json, "M", kind, ids);
  ember_json_begin_object (json, "args");
  ember_json_put_string (json, "name", name);
  ember_json_end_object (json);
  ember_json_end_object (json);
}

void
ember_json_put_microseconds (EmberJsonWriter *json, const char *key, gint64 ns)
{
  ember_json_take_number (json, key,
                          g_strdup_printf ("%s%" G_GINT64_FORMAT ".%03d", ns < 0 ? "-" : "", ABS (ns) / 1000,
                                           (int) (ABS (ns) % 1000)));
}

void
ember_trace_put_labels (EmberJsonWriter *json, const EmberLabels *labels, const char *unique_name)
{
  const char *category = ember_labels_get (labels, "category");
  gboolean has_args = unique_name != NULL && ember_labels_get (labels, "function") == NULL;
  EmberLabel label;

  if (category != NULL)
    ember_json_put_string (json, "cat", category);

  if (has_args)
    {
      ember_json_begin_object (json, "args");
      ember_json_put_string (json, "function", unique_name);
    }

  while (ember_labels_next (&labels, &label))
    if (label.value != category)
      {
        if (!has_args)
          ember_json_begin_object (json, "args");
        has_args = TRUE;
        ember_json_put_string (json, label.key, label.value);
      }

  if (has_args)
    ember_json_end_object (json);
}
