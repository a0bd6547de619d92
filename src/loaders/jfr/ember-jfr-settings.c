/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-jfr-settings.h"

#include "ember-numbers.h"
#include "ember-words.h"

#define NS_PER_MS G_GINT64_CONSTANT (1000000)

/* What async-profiler takes for an interval of 0. */
#define DEFAULT_CPU_NS (10 * NS_PER_MS)
#define DEFAULT_WALL_NS (50 * NS_PER_MS)

/* The JDK's sampling period from some time on. */
typedef struct
{
  gint64 time_ns;
  gint64 period_ns;
} Period;

EmberJfrSettings *
ember_jfr_settings_new (void)
{
  EmberJfrSettings *self = g_new0 (EmberJfrSettings, 1);

  self->periods = g_array_new (FALSE, FALSE, sizeof (Period));
  return self;
}

void
ember_jfr_settings_free (EmberJfrSettings *self)
{
  g_array_unref (self->periods);
  g_free (self->counted_event);
  g_free (self);
}

/* Such as "10 ms". 0 for "everyChunk", "infinity" and the like. */
static gint64
parse_timespan (const char *value)
{
  static const struct
  {
    const char *suffix;
    gint64 ns;
  } units[] = {
    { "ns", 1 },
    { "us", 1000 },
    { "ms", NS_PER_MS },
    { "s", 1000 * NS_PER_MS },
    { "m", 60000 * NS_PER_MS },
    { "h", 3600000 * NS_PER_MS },
    { "d", 86400000 * NS_PER_MS },
  };
  EmberSlice text = ember_slice_trim ((EmberSlice){ value, strlen (value) });
  gint64 count;

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (ember_take_suffix (&text, units[i].suffix))
      return ember_slice_to_scaled (ember_slice_trim (text), 0, &count) && count > 0
                 ? ember_saturating_multiply (count, units[i].ns)
                 : 0;

  return 0;
}

static gint64
parse_interval (const char *value)
{
  gint64 interval = g_ascii_strtoll (value, NULL, 10);

  return CLAMP (interval, 0, EMBER_MAX_MAGNITUDE);
}

static void
set_event (EmberJfrSettings *self, EmberJfrSampler *sampler, const char *event)
{
  static const char *const clocks[] = { "cpu", "cpu-clock", "itimer", "ctimer", NULL };

  sampler->is_async_profiler = TRUE;
  sampler->counts_time = g_strv_contains (clocks, event);
  sampler->is_wall_only = g_str_equal (event, "wall");
  if (self->counted_event == NULL && *event != '\0')
    self->counted_event = g_strdup (event);
}

/* FALSE if it says nothing about the sampler. */
static gboolean
read_setting (EmberJfrSettings *self, EmberJfrChunk *chunk, const EmberJfrEvent *event,
              EmberJfrSampler *sampler)
{
  const EmberJfrType *type =
      ember_jfr_metadata_find (chunk->metadata, ember_jfr_object_get (&event->fields, EMBER_JFR_ID)->number);
  const char *name = ember_jfr_chunk_get_text (chunk, &event->fields, EMBER_JFR_NAME);
  const char *value = ember_jfr_chunk_get_text (chunk, &event->fields, EMBER_JFR_VALUE);
  gboolean is_of_samples = type->kind == EMBER_JFR_EXECUTION_SAMPLE;

  if (type->kind == EMBER_JFR_WAIT && g_str_equal (name, "threshold"))
    self->threshold_ns = MAX (self->threshold_ns, parse_timespan (value));
  if (type->kind == EMBER_JFR_WAIT && g_str_equal (name, "lock"))
    self->threshold_ns = MAX (self->threshold_ns, parse_interval (value));

  if (g_str_equal (name, "event") && g_str_equal (type->name, "ActiveRecording"))
    set_event (self, sampler, value);
  else if (is_of_samples && g_str_equal (name, "interval"))
    sampler->interval = parse_interval (value);
  else if (is_of_samples && g_str_equal (name, "wall") && g_ascii_isdigit (*value))
    {
      sampler->has_wall = TRUE;
      sampler->wall_ns = parse_interval (value);
    }
  else if (is_of_samples && g_str_equal (name, "period") && parse_timespan (value) > 0)
    g_array_append_vals (self->periods, &(Period){ event->start_ns, parse_timespan (value) }, 1);
  else
    return FALSE;

  return TRUE;
}

void
ember_jfr_settings_read (EmberJfrSettings *self, EmberJfrChunk *chunk, const EmberJfrRecords *records)
{
  EmberJfrSampler sampler = { 0 };
  gboolean has_sampler = FALSE;

  for (gsize i = 0; i < records->n_others; i++)
    {
      EmberJfrEvent event;

      ember_jfr_records_open (records, chunk, i, &event);
      if (event.type->kind == EMBER_JFR_SETTING)
        has_sampler |= read_setting (self, chunk, &event, &sampler);
    }

  if (has_sampler)
    self->sampler = sampler;
}

static int
compare_periods (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const Period *) a)->time_ns, ((const Period *) b)->time_ns);
}

gint64
ember_jfr_settings_get_period_ns (EmberJfrSettings *self, gint64 time_ns)
{
  guint low = 0;

  if (self->periods->len == 0)
    return 0;

  if (!self->is_sorted)
    g_array_sort (self->periods, compare_periods);
  self->is_sorted = TRUE;

  /* The latest setting before the sample, or else the first. */
  for (guint high = self->periods->len; high - low > 1;)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (self->periods, Period, middle).time_ns <= time_ns)
        low = middle;
      else
        high = middle;
    }

  return g_array_index (self->periods, Period, low).period_ns;
}

gboolean
ember_jfr_sampler_is_wall (const EmberJfrSampler *self, const char *state)
{
  return self->is_wall_only || (self->has_wall && !g_str_equal (state, "STATE_DEFAULT"));
}

gint64
ember_jfr_sampler_get_wall_ns (const EmberJfrSampler *self)
{
  gint64 interval_ns = self->has_wall ? self->wall_ns : self->interval;

  return interval_ns > 0 ? interval_ns : DEFAULT_WALL_NS;
}

gint64
ember_jfr_sampler_get_cpu_ns (const EmberJfrSampler *self)
{
  if (!self->counts_time)
    return 0;

  return self->interval > 0 ? self->interval : DEFAULT_CPU_NS;
}
