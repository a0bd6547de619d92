/* SPDX-License-Identifier: GPL-3.0-or-later */

/* pprof profiles, as Go and many other runtimes write them. */

#include <glib/gi18n.h>

#include "ember-damage.h"
#include "ember-loader.h"
#include "ember-numbers.h"
#include "ember-pprof-labels.h"
#include "ember-pprof-stacks.h"
#include "ember-sample-writer.h"
#include "ember-skipped.h"

#define NS_PER_SECOND G_GINT64_CONSTANT (1000000000)
#define POLL_EVERY_SAMPLES 1024
#define MAX_COMMENTS 20

/* Protobuf's own limit for a message. */
#define MAX_SIZE ((gsize) G_MAXINT32)

enum
{
  VALUE_TYPE_NAME = 1,
  VALUE_TYPE_UNIT = 2,
  SAMPLE_LOCATION = 1,
  SAMPLE_VALUE = 2,
};

typedef struct
{
  const char *names[5]; /* in lower case and in the singular */
  EmberUnit unit;
  gint64 factor;
} Unit;

typedef struct
{
  EmberBuilder *builder;
  const EmberPprofMessage *message;
  EmberSampleWriter *writer;
  EmberLabelWriter *labels;
  guint n_types;
  guint columns[EMBER_MAX_METRICS]; /* by sample type */
  gint64 factors[EMBER_MAX_METRICS];
  gboolean has_states;
  gboolean has_baseline;
  guint baseline_columns[EMBER_MAX_METRICS];
  guint64 n_negative; /* samples, in the default metric */
} Load;

static gboolean
pprof_detect (EmberProbe *probe)
{
  return ember_pprof_recognize (ember_input_get_head (probe->input));
}

static char *
dup_string (Load *self, guint64 index)
{
  return ember_slice_dup (ember_pprof_message_get (self->message, EMBER_PPROF_STRING, index));
}

static guint64
get_type_field (Load *self, guint type, guint number)
{
  return ember_protobuf_get_integer (ember_pprof_message_get (self->message, EMBER_PPROF_SAMPLE_TYPE, type),
                                     number);
}

static const Unit *
find_unit (const char *name)
{
  static const Unit count = { .unit = EMBER_UNIT_COUNT, .factor = 1 };
  static const Unit units[] = {
    { { "nanosecond", "nsec", "ns" }, EMBER_UNIT_NANOSECONDS, 1 },
    { { "microsecond", "usec", "us", "μs" }, EMBER_UNIT_NANOSECONDS, 1000 },
    { { "millisecond", "msec", "ms" }, EMBER_UNIT_NANOSECONDS, 1000000 },
    { { "second", "sec", "s" }, EMBER_UNIT_NANOSECONDS, NS_PER_SECOND },
    { { "minute", "min" }, EMBER_UNIT_NANOSECONDS, 60 * NS_PER_SECOND },
    { { "hour", "hr" }, EMBER_UNIT_NANOSECONDS, 3600 * NS_PER_SECOND },
    { { "byte", "b" }, EMBER_UNIT_BYTES, 1 },
    { { "kilobyte", "kbyte", "kb" }, EMBER_UNIT_BYTES, 1 << 10 },
    { { "megabyte", "mbyte", "mb" }, EMBER_UNIT_BYTES, 1 << 20 },
    { { "gigabyte", "gbyte", "gb" }, EMBER_UNIT_BYTES, 1 << 30 },
    { { "terabyte", "tbyte", "tb" }, EMBER_UNIT_BYTES, G_GINT64_CONSTANT (1) << 40 },
    { { "petabyte", "pbyte", "pb" }, EMBER_UNIT_BYTES, G_GINT64_CONSTANT (1) << 50 },
  };
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  g_autofree char *folded = g_utf8_casefold (valid, -1); /* which also makes the micro sign a mu */
  gsize length = strlen (folded);
  g_autofree char *singular = g_strndup (folded, length - (length > 2 && folded[length - 1] == 's'));

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_strv_contains (units[i].names, folded) || g_strv_contains (units[i].names, singular))
      return &units[i];

  return &count;
}

static guint
find_default_type (Load *self)
{
  g_autofree char *wanted =
      dup_string (self, ember_pprof_message_get_integer (self->message, EMBER_PPROF_DEFAULT_SAMPLE_TYPE));

  for (guint type = 0; type < self->n_types && *wanted != '\0'; type++)
    {
      g_autofree char *name = dup_string (self, get_type_field (self, type, VALUE_TYPE_NAME));

      if (g_str_equal (name, wanted))
        return type;
    }

  return self->n_types - 1;
}

/* Two types can share a name. Metrics cannot. The result belongs to @taken. */
static const char *
take_unique_name (const char *wanted, GHashTable *taken)
{
  char *name = g_strdup (wanted);

  for (guint number = 2; g_hash_table_contains (taken, name); number++)
    {
      g_free (name);
      name = g_strdup_printf ("%s-%u", wanted, number);
    }

  g_hash_table_add (taken, name);
  return name;
}

/* The baseline of the default metric is "before", and that of any other "NAME-before". */
static void
add_metric (Load *self, guint type, GHashTable *taken)
{
  g_autofree char *unit_name = dup_string (self, get_type_field (self, type, VALUE_TYPE_UNIT));
  g_autofree char *stated = dup_string (self, get_type_field (self, type, VALUE_TYPE_NAME));
  g_autofree char *valid = g_utf8_make_valid (*stated != '\0' ? stated : "value", -1);
  g_autofree char *before = NULL;
  gboolean is_default = g_hash_table_size (taken) == 0;
  const Unit *unit = find_unit (unit_name);
  const char *name = take_unique_name (valid, taken);
  EmberMetricFlags flags = g_str_equal (name, "cpu") ? EMBER_METRIC_ON_CPU : 0;

  if (self->has_states)
    flags = EMBER_METRIC_STATES;

  self->factors[type] = unit->factor;
  self->columns[type] = ember_sample_writer_add_column (
      self->writer, ember_builder_add_metric (self->builder, name, unit->unit, flags));
  if (!self->has_baseline)
    return;

  before = is_default ? g_strdup ("before") : g_strconcat (name, "-before", NULL);
  self->baseline_columns[type] = ember_sample_writer_add_column (
      self->writer, ember_builder_add_metric (self->builder, take_unique_name (before, taken), unit->unit,
                                              is_default ? flags | EMBER_METRIC_BASELINE : flags));
}

static void
add_metrics (Load *self)
{
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint first = find_default_type (self);

  add_metric (self, first, taken);
  for (guint type = 0; type < self->n_types; type++)
    if (type != first)
      add_metric (self, type, taken);
}

static void
add_sample (Load *self, EmberSlice sample, EmberStackId stack, const GArray *values)
{
  gboolean is_before = self->has_baseline && ember_pprof_is_baseline (self->message, sample);
  gint64 weights[2 * EMBER_MAX_METRICS];

  weights[0] = 0;
  for (guint type = 0; type < self->n_types; type++)
    {
      gint64 weight = ember_saturating_multiply (g_array_index (values, gint64, type),
                                                 is_before ? -self->factors[type] : self->factors[type]);

      weights[self->columns[type]] = is_before ? 0 : weight;
      if (self->has_baseline)
        weights[self->baseline_columns[type]] = is_before ? weight : 0;
    }

  self->n_negative += weights[0] < 0;
  ember_sample_writer_add (
      self->writer, 0, stack,
      self->has_states ? ember_pprof_get_state (self->message, sample) : EMBER_STATE_RUNNING, weights);
  ember_sample_writer_label (self->writer,
                             ember_pprof_make_labels (self->message, sample, self->has_states, self->labels));
}

static gboolean
add_samples (Load *self, GError **error)
{
  g_autoptr (EmberPprofStacks) stacks = ember_pprof_stacks_new (self->builder, self->message);
  g_autoptr (GArray) locations = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (guint64));
  EmberJob *job = ember_builder_get_job (self->builder);
  guint n_samples = ember_pprof_message_count (self->message, EMBER_PPROF_SAMPLE);
  guint n_skipped = 0;

  for (guint i = 0; i < n_samples; i++)
    {
      EmberSlice sample = ember_pprof_message_get (self->message, EMBER_PPROF_SAMPLE, i);

      /* Each byte can be an integer, in an array that doubles as it grows. */
      if ((i % POLL_EVERY_SAMPLES == 0 || sample.length > G_MAXUINT16)
          && !ember_job_reserve (job, sample.length * 2 * sizeof (guint64)))
        break;

      if (ember_protobuf_get_integers (sample, SAMPLE_VALUE, values) && values->len == self->n_types
          && ember_protobuf_get_integers (sample, SAMPLE_LOCATION, locations))
        add_sample (self, sample, ember_pprof_stacks_add (stacks, locations), values);
      else
        n_skipped++;
    }

  if (n_skipped == n_samples)
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("The profile is damaged: no sample has one value for each sample type"));

  ember_builder_count_repairs (self->builder, EMBER_REPAIR_DROPPED, n_skipped);
  ember_skipped_lose (self->builder, "damaged_samples", _ ("Damaged samples"), n_skipped, n_samples,
                      _ ("They are skipped."));
  ember_skipped_report (self->builder, "negative_samples", _ ("Samples with a negative weight"),
                        self->n_negative, n_samples,
                        _ ("The profile is a difference, so shares of its total mean little. Compare the two "
                           "profiles themselves, or make it with “pprof -diff_base”."));
  ember_pprof_stacks_report (stacks);
  return TRUE;
}

static void
add_comments (Load *self)
{
  guint n_comments = 0;

  for (guint i = 0; i < ember_pprof_message_count (self->message, EMBER_PPROF_COMMENT); i++)
    {
      EmberSlice run = ember_pprof_message_get (self->message, EMBER_PPROF_COMMENT, i);
      EmberCursor cursor = ember_cursor_over (run.text, run.length);

      while (ember_cursor_get_remaining (&cursor) > 0 && n_comments++ < MAX_COMMENTS)
        {
          g_autofree char *comment = dup_string (self, ember_cursor_read_leb128 (&cursor, FALSE));

          ember_builder_add_fact (self->builder, "comment", _ ("Comment"), "%s", comment);
        }
    }
}

static void
add_facts (Load *self)
{
  gint64 time_ns = (gint64) ember_pprof_message_get_integer (self->message, EMBER_PPROF_TIME_NS);
  glong duration_ns = (glong) ember_pprof_message_get_integer (self->message, EMBER_PPROF_DURATION_NS);
  glong period = (glong) ember_pprof_message_get_integer (self->message, EMBER_PPROF_PERIOD);
  EmberSlice period_type = ember_pprof_message_get (self->message, EMBER_PPROF_PERIOD_TYPE, 0);
  g_autofree char *period_unit = dup_string (self, ember_protobuf_get_integer (period_type, VALUE_TYPE_UNIT));
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_utc (time_ns / NS_PER_SECOND);
  g_autofree char *date = g_date_time_format_iso8601 (time);

  if (time_ns > 0)
    ember_builder_add_fact (self->builder, "recorded", _ ("Recorded"), "%s", date);
  if (duration_ns > 0)
    ember_builder_add_fact (self->builder, "elapsed_ns", _ ("Length of the recording (ns)"), "%ld",
                            duration_ns);
  if (period > 0)
    ember_builder_add_fact (self->builder, "period", _ ("Sampling period"), "%ld %s", period, period_unit);

  if (self->message->n_odd_fields > 0)
    ember_builder_add_count (self->builder, "odd_fields", _ ("Fields of the wrong type, left out"),
                             self->message->n_odd_fields);

  add_comments (self);
}

static gboolean
has_type_names (Load *self)
{
  guint n_strings = ember_pprof_message_count (self->message, EMBER_PPROF_STRING);

  for (guint type = 0; type < self->n_types; type++)
    if (MAX (get_type_field (self, type, VALUE_TYPE_NAME), get_type_field (self, type, VALUE_TYPE_UNIT))
        >= n_strings)
      return FALSE;

  return self->n_types > 0;
}

static gboolean
check_message (Load *self, gsize size, GError **error)
{
  gulong n_read = self->message->n_read;
  gboolean has_samples = ember_pprof_message_count (self->message, EMBER_PPROF_SAMPLE) > 0;

  if (self->n_types > EMBER_MAX_METRICS / (self->has_baseline ? 2 : 1))
    return ember_fail (error, EMBER_ERROR_LIMIT, _ ("There are more metrics than the limit of %u"),
                       EMBER_MAX_METRICS);

  if (!has_type_names (self) || (n_read < size && !has_samples))
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("The profile is cut short or damaged at byte %lu, before its samples and their "
                          "names are complete"),
                       n_read);

  if (!has_samples)
    return ember_fail (error, EMBER_ERROR_EMPTY,
                       _ ("The profile has no samples: nothing of its kind happened while it was recorded"));

  if (n_read < size)
    ember_damage_warn ((EmberDamage){ EMBER_DAMAGE_EITHER, n_read }, self->builder, NULL);
  return TRUE;
}

static gboolean
pprof_load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberReader) reader = ember_input_open (input);
  gsize size = ember_reader_fill (reader, MAX_SIZE + 1);
  g_autoptr (EmberPprofMessage) message = NULL;
  Load load = { .builder = builder };

  if (size > MAX_SIZE)
    return ember_fail (error, EMBER_ERROR_LIMIT, _ ("The profile is larger than protobuf’s limit of 2 GiB"));

  load.message = message = ember_pprof_message_new ((EmberSlice){ (const char *) reader->next, size },
                                                    ember_builder_get_job (builder));
  load.n_types = ember_pprof_message_count (message, EMBER_PPROF_SAMPLE_TYPE);
  load.has_baseline = ember_pprof_has_baseline (message);
  load.has_states = ember_pprof_has_states (message);
  if (!check_message (&load, size, error))
    return FALSE;

  load.writer = ember_sample_writer_new (builder, ember_builder_add_thread (builder, NULL, NULL), FALSE);
  load.labels = ember_label_writer_new (builder);
  add_metrics (&load);
  add_facts (&load);
  ember_builder_advise (builder, EMBER_FEATURE_TIMELINE,
                        _ ("A pprof profile holds only sums. For a timeline, record the program with perf."));
  ember_builder_advise (builder, EMBER_FEATURE_STATES,
                        _ ("A pprof profile does not tell running from waiting. In Go, the block and mutex "
                           "profiles show waiting."));

  return add_samples (&load, error);
}

const EmberLoader ember_pprof_loader = {
  .id = "pprof",
  .label = N_ ("pprof profile"),
  .detect = pprof_detect,
  .load = pprof_load,
};
