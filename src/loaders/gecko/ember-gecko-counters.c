/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gecko-counters.h"

#include "ember-event-writer.h"
#include "ember-numbers.h"

#define NS_PER_SECOND 1e9
#define JOULES_PER_PICOWATT_HOUR 3.6e-9

typedef struct
{
  const char *unit;
  double per_second; /* what a change of 1 in a second is in that unit; 0 if changes are summed */
} Scale;

static void
counter_clear (gpointer data)
{
  EmberGeckoCounter *self = data;

  g_free (self->name);
  g_free (self->category);
  g_free (self->pid);
  ember_gecko_table_clear (&self->samples);
}

static void
read_group (EmberGeckoCounter *self, EmberJson *json, EmberJob *job)
{
  EmberSlice key;

  if (!ember_json_enter_object (json))
    return;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "samples"))
      ember_gecko_table_read (&self->samples, json, job);
    else
      ember_json_skip (json);
}

/* Older versions wrap the table in a group, or in an array of one group. */
static void
read_groups (EmberGeckoCounter *self, EmberJson *json, EmberJob *job)
{
  if (ember_json_peek (json) != EMBER_JSON_ARRAY)
    read_group (self, json, job);
  else if (ember_json_enter_array (json))
    while (ember_json_next_item (json))
      read_group (self, json, job);
}

static EmberGeckoCounter
read_counter (EmberJson *json, EmberJob *job)
{
  EmberGeckoCounter self = { 0 };
  EmberSlice key;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "name"))
      ember_json_replace_text (json, &self.name);
    else if (ember_slice_equal (key, "category"))
      ember_json_replace_text (json, &self.category);
    else if (ember_slice_equal (key, "pid"))
      ember_json_replace_text (json, &self.pid);
    else if (ember_slice_equal (key, "samples"))
      ember_gecko_table_read (&self.samples, json, job);
    else if (ember_slice_equal (key, "sample_groups") || ember_slice_equal (key, "sampleGroups"))
      read_groups (&self, json, job);
    else
      ember_json_skip (json);

  return self;
}

GArray *
ember_gecko_counters_read (EmberJson *json, EmberJob *job)
{
  GArray *counters = g_array_new (FALSE, FALSE, sizeof (EmberGeckoCounter));

  g_array_set_clear_func (counters, counter_clear);
  if (!ember_json_enter_array (json))
    return counters;

  while (ember_json_next_item (json))
    if (ember_json_enter_object (json))
      {
        EmberGeckoCounter counter = read_counter (json, job);

        g_array_append_val (counters, counter);
      }

  return counters;
}

static Scale
get_scale (const EmberGeckoCounter *self, gint64 cpu_unit_ns)
{
  if (g_strcmp0 (self->category, "Memory") == 0)
    return (Scale){ "bytes", 0 };
  if (g_strcmp0 (self->category, "Bandwidth") == 0)
    return (Scale){ "bytes/s", 1 };
  if (g_strcmp0 (self->category, "power") == 0)
    return (Scale){ "W", JOULES_PER_PICOWATT_HOUR };
  if (g_strcmp0 (self->name, "processCPU") == 0 && cpu_unit_ns > 0)
    return (Scale){ "%", 100 * (double) cpu_unit_ns / NS_PER_SECOND };

  return (Scale){ "per second", 1 };
}

/* The first change reaches back to before the recording, so it only marks the start. A rate holds from the
 * sample before its own. */
void
ember_gecko_counter_write (const EmberGeckoCounter *self, EmberBuilder *builder, const char *pid,
                           gint64 offset_ns, gint64 cpu_unit_ns)
{
  Scale scale = get_scale (self, cpu_unit_ns);
  guint32 counter = ember_builder_add_counter (
      builder, EMBER_OWNED_BY_PROCESS (self->pid != NULL ? self->pid : pid, NULL), self->name, scale.unit);
  gint64 previous_ns = EMBER_JSON_MISSING;
  gint64 clock_ns = 0;
  double sum = 0;

  for (guint32 row = 0; row < self->samples.n_rows; row++)
    {
      gint64 change = ember_gecko_table_get (&self->samples, EMBER_GECKO_COUNT, row);
      gint64 time_ns;

      if (!ember_gecko_table_step_time (&self->samples, row, &clock_ns) || change == EMBER_JSON_MISSING)
        continue;

      time_ns = ember_saturating_add (clock_ns, offset_ns);
      if (previous_ns != EMBER_JSON_MISSING)
        sum += (double) change / EMBER_GECKO_ONE;

      if (scale.per_second == 0)
        ember_builder_add_counter_value (builder, counter, time_ns, sum);
      else if (previous_ns != EMBER_JSON_MISSING && time_ns > previous_ns)
        {
          double seconds = (double) ((EmberInt128) time_ns - previous_ns) / NS_PER_SECOND;

          ember_builder_add_counter_value (builder, counter, previous_ns, sum * scale.per_second / seconds);
          sum = 0;
        }
      previous_ns = time_ns;
    }
}
