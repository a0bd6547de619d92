/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-units.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "ember-error.h"
#include "ember-limits.h"

typedef struct
{
  const char *id;
  const char *symbol;
  guint digits; /* it is 10^digits nanoseconds */
} TimeUnit;

static const TimeUnit time_units[] = {
  { "s", "s", 9 }, { "ms", "ms", 6 }, { "us", "µs", 3 }, { "ns", "ns", 0 }
};

#define SECOND_NS 1e9L
#define MINUTE_NS (60 * SECOND_NS)
#define HOUR_NS (60 * MINUTE_NS)

static long double
power_of_ten (guint exponent)
{
  long double power = 1;

  while (exponent-- > 0)
    power *= 10;

  return power;
}

/* The largest of which @ns is at least @from. That is below 1 where 999.7 µs is to become 1.00 ms. */
static const TimeUnit *
choose_unit (long double ns, long double from)
{
  const TimeUnit *unit = time_units;

  while (unit->digits > 0 && fabsl (ns) < from * power_of_ten (unit->digits))
    unit++;

  return unit;
}

static int
decimals_for_three_digits (long double value)
{
  if (fabsl (value) >= 99.95L)
    return 0;

  return fabsl (value) >= 9.995L ? 1 : 2;
}

/* "26 h 59 min 3.25 s", down to a multiple of @resolution_ns. Seconds or minutes that come last and are zero
 * are left out. */
static char *
format_long_time (long double ns, long double resolution_ns, int decimals)
{
  long double rounded_ns = roundl (fabsl (ns) / resolution_ns) * resolution_ns;
  long double hours = floorl (rounded_ns / HOUR_NS);
  long double minutes = floorl (fmodl (rounded_ns, HOUR_NS) / MINUTE_NS);
  long double seconds = fmodl (rounded_ns, MINUTE_NS) / SECOND_NS;
  GString *text = g_string_new (ns < 0 ? "-" : "");

  if (hours > 0)
    g_string_append_printf (text, "%'.0Lf h ", hours);
  if (minutes > 0 || seconds > 0)
    g_string_append_printf (text, "%.0Lf min ", minutes);
  if (seconds > 0)
    g_string_append_printf (text, "%.*Lf s", decimals, seconds);
  return g_strchomp (g_string_free (text, FALSE));
}

char *
ember_format_duration (double ns)
{
  const TimeUnit *unit = choose_unit (ns, 0.9995L);
  long double value = ns / power_of_ten (unit->digits);
  gboolean is_whole_ns = unit->digits == 0 && value == roundl (value);

  if (fabs (ns) >= EMBER_LONG_TIME_NS - SECOND_NS / 2)
    return format_long_time (ns, fabs (ns) < HOUR_NS ? SECOND_NS : MINUTE_NS, 0);
  return g_strdup_printf ("%'.*Lf %s", is_whole_ns ? 0 : decimals_for_three_digits (value), value,
                          unit->symbol);
}

char *
ember_format_time (gint64 ns, gint64 resolution_ns)
{
  const TimeUnit *unit = choose_unit (ns != 0 ? ns : 100.0L * resolution_ns, 1);
  int decimals = ns != 0 ? (int) unit->digits : 0;
  gboolean is_coarse = resolution_ns >= MINUTE_NS;

  for (; decimals > 0 && resolution_ns >= 10; resolution_ns /= 10)
    decimals--;

  if (ns >= EMBER_LONG_TIME_NS || (is_coarse && ns >= MINUTE_NS))
    return format_long_time (ns, is_coarse ? MINUTE_NS : SECOND_NS / power_of_ten (decimals), decimals);
  return g_strdup_printf ("%'.*Lf %s", decimals, ns / power_of_ten (unit->digits), unit->symbol);
}

char *
ember_format_range (EmberRange range, const EmberProfile *profile)
{
  EmberRange shown = ember_range_clamp (range, profile);
  gint64 length_ns = shown.end_ns - shown.start_ns;
  g_autofree char *start = ember_format_time (shown.start_ns, length_ns / 100);
  g_autofree char *end = ember_format_time (shown.end_ns, length_ns / 100);
  g_autofree char *length = ember_format_duration (length_ns);

  /* Translators: a stretch of time: its start, its end and its length. */
  return g_strdup_printf (_ ("%s – %s (%s)"), start, end, length);
}

static char *
format_bytes (long double bytes)
{
  g_autofree char *size = g_format_size ((guint64) roundl (fabsl (bytes)));

  return g_strconcat (bytes < 0 ? "-" : "", size, NULL);
}

char *
ember_format_weight (const EmberMetric *metric, long double weight)
{
  long double value = weight / power_of_ten (metric->scale);

  if (metric->unit == EMBER_UNIT_NANOSECONDS)
    return ember_format_duration (value);
  if (metric->unit == EMBER_UNIT_BYTES)
    return format_bytes (value);
  if (value != 0 && fabsl (value) < 1)
    return g_strdup_printf ("%.3Lg", value);

  return g_strdup_printf ("%'.*Lf", value == roundl (value) ? 0 : decimals_for_three_digits (value), value);
}

char *
ember_format_counter_value (const char *unit, double value)
{
  g_autofree char *number = NULL;

  if (g_str_equal (unit, "ns"))
    return ember_format_duration (value);
  if (g_str_equal (unit, "bytes") && fabs (value) < (double) G_MAXINT64)
    return ember_format_weight (&(EmberMetric){ .unit = EMBER_UNIT_BYTES }, value);
  if (g_str_equal (unit, "kHz") && value >= 1e3)
    {
      unit = value >= 1e6 ? "GHz" : "MHz";
      value /= value >= 1e6 ? 1e6 : 1e3;
    }

  number = fabs (value) < 1e15 ? ember_format_weight (&(EmberMetric){ .unit = EMBER_UNIT_COUNT }, value)
                               : g_strdup_printf ("%.3g", value);
  return *unit != '\0' ? g_strjoin (" ", number, unit, NULL) : g_steal_pointer (&number);
}

char *
ember_format_count (guint64 count)
{
  return g_strdup_printf ("%'" G_GUINT64_FORMAT, count);
}

char *
ember_mark_estimate (char *figure, gboolean is_estimate)
{
  g_autofree char *plain = figure;

  return is_estimate ? g_strconcat ("≈", plain, NULL) : g_steal_pointer (&plain);
}

char *
ember_format_calls (const EmberMetric *metric, guint64 count)
{
  return ember_mark_estimate (ember_format_count (count), metric->flags & EMBER_METRIC_ESTIMATED_CALLS);
}

char *
ember_format_call_weight (const EmberMetric *metric, long double weight)
{
  gboolean is_estimate = (metric->flags & EMBER_METRIC_ESTIMATED_CALLS) != 0;

  /* The call was too short for the samples to measure. */
  if (is_estimate && weight == 0)
    return g_strdup ("–");
  return ember_mark_estimate (ember_format_weight (metric, weight), is_estimate);
}

char *
ember_format_share (double part, double whole)
{
  /* Translators: a percentage, such as 21.5%. */
  return g_strdup_printf (_ ("%.1f%%"), whole != 0 ? 100 * part / whole : 0);
}

static char *
print_fixed (gint64 value, guint decimals)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%0*" G_GUINT64_FORMAT, (int) decimals + 1,
                   value < 0 ? -(guint64) value : (guint64) value);
  for (; decimals > 0 && text->str[text->len - 1] == '0'; decimals--)
    g_string_truncate (text, text->len - 1);

  if (decimals > 0)
    g_string_insert_c (text, (gssize) (text->len - decimals), '.');
  if (value < 0)
    g_string_prepend_c (text, '-');

  return g_string_free (text, FALSE);
}

char *
ember_print_weight (const EmberMetric *metric, gint64 weight)
{
  return print_fixed (weight, metric->scale);
}

char *
ember_print_decimal (long double value, guint decimals)
{
  while (decimals > 0 && fabsl (value * power_of_ten (decimals)) >= G_MAXINT64)
    decimals--;

  /* Without decimals there is no separator for the locale to change. */
  if (fabsl (value) >= G_MAXINT64)
    return g_strdup_printf ("%.0Lf", value);

  return print_fixed (llroundl (value * power_of_ten (decimals)), decimals);
}

char *
ember_print_duration (gint64 ns)
{
  const TimeUnit *unit = choose_unit (ns, 1);
  g_autofree char *number = print_fixed (ns, unit->digits);

  return g_strconcat (number, unit->id, NULL);
}

/* Digits with at most one point, or one comma as people in many places type it. Rounds to the nanosecond. */
static gboolean
parse_scaled (const char *number, gsize length, guint digits, gint64 *ns)
{
  gsize n_whole = MIN (strspn (number, "0123456789"), length);
  const char *fraction = number + MIN (n_whole + 1, length);
  gsize n_fraction = (gsize) (number + length - fraction);
  gint64 sum = 0;

  if (n_whole + n_fraction == 0 || strspn (fraction, "0123456789") < n_fraction)
    return FALSE;

  for (gsize i = 0; i < n_whole + digits; i++)
    {
      if (sum >= EMBER_MAX_MAGNITUDE / 10)
        return FALSE;

      sum *= 10;
      if (i < n_whole)
        sum += number[i] - '0';
      else if (i - n_whole < n_fraction)
        sum += fraction[i - n_whole] - '0';
    }

  *ns = sum + (n_fraction > digits && fraction[digits] >= '5');
  return *ns / 10 < EMBER_MAX_MAGNITUDE / 10;
}

gboolean
ember_parse_duration (const char *text, gint64 *ns, GError **error)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (text));
  gsize length = strspn (trimmed, "0123456789.,");
  const char *symbol = trimmed + length + strspn (trimmed + length, " ");
  g_autofree char *valid = NULL;

  /* Zero is the same in any unit, and Greek mu looks the same as the micro sign. */
  if (g_str_equal (trimmed, "0") || g_str_equal (symbol, "μs"))
    symbol = "us";

  for (gsize i = 0; i < G_N_ELEMENTS (time_units); i++)
    if ((g_str_equal (symbol, time_units[i].id) || g_str_equal (symbol, time_units[i].symbol))
        && parse_scaled (trimmed, length, time_units[i].digits, ns))
      return TRUE;

  valid = g_utf8_make_valid (text, -1);
  return ember_fail (error, EMBER_ERROR_USAGE,
                     _ ("“%s” is not a time: write a number and one of ns, us, ms and s, such as 1.5ms"),
                     valid);
}

char *
ember_print_range (EmberRange range)
{
  g_autofree char *start = range.start_ns > 0 ? ember_print_duration (range.start_ns) : g_strdup ("0s");
  g_autofree char *end = range.end_ns != EMBER_RANGE_OPEN_END ? ember_print_duration (range.end_ns) : NULL;

  return g_strconcat (start, ":", end, NULL);
}

gboolean
ember_parse_range (const char *text, EmberRange *range, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_auto (GStrv) ends = g_strsplit (valid, ":", -1);
  EmberRange parsed = EMBER_RANGE_ALL;

  if (g_strv_length (ends) != 2)
    return ember_fail (error, EMBER_ERROR_USAGE,
                       _ ("“%s” is not a range: write START:END, such as 1.2s:2.65s"), valid);

  if ((*ends[0] != '\0' && !ember_parse_duration (ends[0], &parsed.start_ns, error))
      || (*ends[1] != '\0' && !ember_parse_duration (ends[1], &parsed.end_ns, error)))
    return FALSE;

  *range = (EmberRange){ MIN (parsed.start_ns, parsed.end_ns), MAX (parsed.start_ns, parsed.end_ns) };
  return TRUE;
}

gboolean
ember_parse_choice (const char *text, const char *const *choices, guint *index, GError **error)
{
  g_autofree char *list = NULL;

  for (guint i = 0; choices[i] != NULL; i++)
    if (g_str_equal (text, choices[i]))
      {
        *index = i;
        return TRUE;
      }

  list = g_strjoinv (", ", (GStrv) choices);
  return ember_fail (error, EMBER_ERROR_USAGE, _ ("“%s” is not one of: %s"), text, list);
}
