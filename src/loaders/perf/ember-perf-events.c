/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-events.h"

#include <glib/gi18n.h>

#include "ember-perf-event-name.h"

/* Its own metric, and for some "period", "cpu" and "wall". */
#define MAX_METRICS_OF_EVENT 4

#define OFF_CPU_NAME "offcpu-time"

typedef struct
{
  const char *name;
  gboolean has_period;
  EmberStringId name_id;
  gboolean is_switch;
  gboolean is_wakeup;
  gboolean is_clock;
  gboolean is_off_cpu;
  guint32 count_metric; /* weighs each sample as 1; or EMBER_NONE */
  guint32 period_metrics[MAX_METRICS_OF_EVENT];
  guint n_period_metrics;
} Event;

struct _EmberPerfEvents
{
  EmberBuilder *builder;
  GArray *events;
  GHashTable *by_name; /* indices, by the builder's id of the name */
  GHashTable *texts;   /* the events as the headers spell them */
  GHashTable *levels;  /* "PMU/NAME" → the levels at which it is counted so far */
};

static const char *const switch_names[] = { "context-switches", "cs", "sched:sched_switch", NULL };
static const char *const clock_names[] = { "cpu-clock", "task-clock", NULL };
static const char *const cycle_names[] = { "cycles", "cpu-cycles", "instructions", NULL };
static const char *const reserved_names[] = { "", "samples", "period", "cpu", "wall", "off-cpu", NULL };

EmberPerfEvents *
ember_perf_events_new (EmberBuilder *builder)
{
  EmberPerfEvents *self = g_new0 (EmberPerfEvents, 1);

  self->builder = builder;
  self->events = g_array_new (FALSE, FALSE, sizeof (Event));
  self->by_name = g_hash_table_new (NULL, NULL);
  self->texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->levels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  return self;
}

void
ember_perf_events_free (EmberPerfEvents *self)
{
  g_array_unref (self->events);
  g_hash_table_unref (self->by_name);
  g_hash_table_unref (self->texts);
  g_hash_table_unref (self->levels);
  g_free (self);
}

guint
ember_perf_events_get_count (EmberPerfEvents *self)
{
  return self->events->len;
}

static Event *
get_event (EmberPerfEvents *self, guint index)
{
  return &g_array_index (self->events, Event, index);
}

/* One event adds up over kinds of core, and over "cycles:u" and "cycles:k". But "cycles" and "cycles:u" may
 * count the same cycles. */
static void
check_for_overlap (EmberPerfEvents *self, const EmberPerfEventName *event, const char *name)
{
  char *key = g_strdup_printf ("%.*s/%s", (int) event->pmu.length, event->pmu.text, name);
  guint before = GPOINTER_TO_UINT (g_hash_table_lookup (self->levels, key));

  g_hash_table_insert (self->levels, key, GUINT_TO_POINTER (before | event->levels));
  if ((before & event->levels) != 0)
    ember_builder_warn (
        self->builder,
        _ ("The event “%s” was recorded in several ways that overlap. They are added up, so some of "
           "it may count twice. Record it once, or tell them apart with the term name=."),
        name);
}

guint
ember_perf_events_add (EmberPerfEvents *self, EmberSlice text, gboolean has_period)
{
  EmberPerfEventName parsed = ember_perf_event_name_parse (text);
  EmberStringId id = ember_builder_add_string (self->builder, parsed.name.text, parsed.name.length);
  Event event = { ember_builder_get_string (self->builder, id), has_period, id, .count_metric = EMBER_NONE };
  gpointer index;

  if (g_hash_table_add (self->texts, ember_slice_dup (text)))
    check_for_overlap (self, &parsed, event.name);
  if (g_hash_table_lookup_extended (self->by_name, GUINT_TO_POINTER (id), NULL, &index))
    return GPOINTER_TO_UINT (index);

  event.is_switch = g_strv_contains (switch_names, event.name);
  event.is_wakeup = ember_perf_tracepoint_get_role (parsed.name) == EMBER_PERF_ROLE_WAKEUP;
  event.is_clock = has_period && g_strv_contains (clock_names, event.name);
  event.is_off_cpu = has_period && g_str_equal (event.name, OFF_CPU_NAME);
  g_hash_table_insert (self->by_name, GUINT_TO_POINTER (id), GUINT_TO_POINTER (self->events->len));
  g_array_append_val (self->events, event);

  return self->events->len - 1;
}

EmberStringId
ember_perf_events_get_name (EmberPerfEvents *self, guint event)
{
  return get_event (self, event)->name_id;
}

gboolean
ember_perf_events_is_wakeup (EmberPerfEvents *self, guint event)
{
  return get_event (self, event)->is_wakeup;
}

gboolean
ember_perf_events_is_clock (EmberPerfEvents *self, guint event)
{
  return get_event (self, event)->is_clock;
}

gboolean
ember_perf_events_is_off_cpu (EmberPerfEvents *self, guint event)
{
  return get_event (self, event)->is_off_cpu;
}

gboolean
ember_perf_events_is_switch (EmberPerfEvents *self, guint event)
{
  return get_event (self, event)->is_switch;
}

static gboolean
is_clock (const Event *event)
{
  return event->is_clock;
}

static gboolean
is_off_cpu (const Event *event)
{
  return event->is_off_cpu;
}

static gboolean
is_while_running (const Event *event)
{
  return !event->is_switch && !event->is_off_cpu;
}

static gboolean
is_work (const Event *event)
{
  return is_while_running (event) && !event->is_wakeup;
}

static gboolean
is_switch (const Event *event)
{
  return event->is_switch;
}

static Event *
find_first (EmberPerfEvents *self, gboolean (*matches) (const Event *event))
{
  for (guint i = 0; i < self->events->len; i++)
    if (matches (get_event (self, i)))
      return get_event (self, i);

  return NULL;
}

/* Beside switch records, wakeups are there to explain the waits, and can well come first. */
static Event *
find_main_event (EmberPerfEvents *self, gboolean has_switches)
{
  Event *event = has_switches ? find_first (self, is_work) : NULL;

  return event != NULL ? event : find_first (self, is_while_running);
}

static EmberMetricFlags
get_flags (const Event *event)
{
  if (event->is_off_cpu)
    return EMBER_METRIC_STATES;

  return g_strv_contains (clock_names, event->name) || g_strv_contains (cycle_names, event->name)
             ? EMBER_METRIC_ON_CPU
             : 0;
}

static guint32
add_period_metric (EmberPerfEvents *self, Event *event, const char *name, EmberMetricFlags flags)
{
  gboolean is_time = is_clock (event) || is_off_cpu (event);
  guint32 metric = ember_builder_add_metric (self->builder, name,
                                             is_time ? EMBER_UNIT_NANOSECONDS : EMBER_UNIT_COUNT, flags);

  ember_builder_set_metric_event (self->builder, metric,
                                  g_strv_contains (cycle_names, event->name) ? "cycles" : event->name);
  event->period_metrics[event->n_period_metrics++] = metric;
  return metric;
}

/* A varying period makes the count of samples misleading, so the period comes first where there is one. */
static void
add_main_metrics (EmberPerfEvents *self, Event *event)
{
  if (event->has_period)
    add_period_metric (self, event, "period", get_flags (event));

  event->count_metric =
      ember_builder_add_metric (self->builder, "samples", EMBER_UNIT_COUNT, get_flags (event));

  if (!event->has_period)
    add_period_metric (self, event, "period", get_flags (event));
}

static void
add_event_metrics (EmberPerfEvents *self)
{
  g_autoptr (GString) names = g_string_new (NULL);

  /* One too many is enough for the builder to refuse them. */
  for (guint i = 0; i < MIN (self->events->len, EMBER_MAX_METRICS + 1); i++)
    {
      Event *event = get_event (self, i);

      if (g_strv_contains (reserved_names, event->name))
        continue;

      add_period_metric (self, event, event->name, get_flags (event));
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", event->name);
    }

  if (names->len > 0)
    ember_builder_add_fact (self->builder, "events", _ ("Sampled events"), "%s", names->str);
}

static void
warn_of_missing_events (EmberPerfEvents *self, gboolean has_switches, gboolean has_off_time,
                        gboolean lacked_switch_privilege)
{
  gboolean has_switch_stacks = find_first (self, is_switch) != NULL;

  if (has_switch_stacks && !has_off_time)
    ember_builder_warn (self->builder,
                        _ ("There are samples of context switches, but no time off the CPU. For that, give "
                           "“perf record” --switch-events, and “perf script” --show-switch-events."));

  if (has_switches && !has_switch_stacks && lacked_switch_privilege)
    ember_builder_warn (self->builder, _ ("Time off the CPU has no stacks, and is shown as “[unknown]”. For "
                                          "them, use “emberline-cli record”, or run perf as root "
                                          "or with the sysctl kernel.perf_event_paranoid at 1."));
  else if (has_switches && !has_switch_stacks)
    ember_builder_warn (
        self->builder,
        _ ("Time off the CPU has no stacks, and is shown as “[unknown]”. For "
           "them, use “emberline-cli record”, or as root give perf -e context-switches/period=1/ as well."));

  if (has_off_time && find_first (self, is_clock) == NULL)
    ember_builder_warn (self->builder, _ ("Time on the CPU is not known, so “off-cpu” takes the place of "
                                          "“wall”. For both, record with -e cpu-clock as well."));
}

guint32
ember_perf_events_add_metrics (EmberPerfEvents *self, gboolean has_switches, gboolean lacked_switch_privilege)
{
  Event *clock = find_first (self, is_clock);
  Event *main_event = find_main_event (self, has_switches);
  Event *off_event = has_switches ? NULL : find_first (self, is_off_cpu); /* both would tell the same time */
  gboolean has_off_time = has_switches || off_event != NULL;
  guint32 off_metric = EMBER_NONE;

  /* The first metric is the default: time, wherever the recording is about time. */
  if (has_off_time && clock != NULL)
    off_metric = add_period_metric (self, clock, "wall", EMBER_METRIC_STATES);
  if (clock != NULL && clock == main_event)
    add_period_metric (self, clock, "cpu", EMBER_METRIC_ON_CPU);
  if (main_event != NULL)
    add_main_metrics (self, main_event);
  if (clock != NULL && clock != main_event)
    add_period_metric (self, clock, "cpu", EMBER_METRIC_ON_CPU);
  if (has_off_time && clock == NULL)
    off_metric =
        ember_builder_add_metric (self->builder, "off-cpu", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES);
  if (off_event != NULL)
    off_event->period_metrics[off_event->n_period_metrics++] = off_metric;
  if (main_event == NULL && self->events->len > 0)
    add_main_metrics (self, get_event (self, 0));

  add_event_metrics (self);
  warn_of_missing_events (self, has_switches, has_off_time, lacked_switch_privilege);

  return off_metric;
}

void
ember_perf_events_measure (EmberPerfEvents *self, guint event, EmberSampleWriter *writer)
{
  const Event *entry = get_event (self, event);
  guint column = 0;

  if (entry->count_metric != EMBER_NONE)
    ember_sample_writer_measure_constant (writer, entry->count_metric, 1);
  if (entry->n_period_metrics > 0)
    column = ember_sample_writer_add_column (writer, entry->period_metrics[0]);

  for (guint i = 1; i < entry->n_period_metrics; i++)
    ember_sample_writer_share_column (writer, column, entry->period_metrics[i]);
}
