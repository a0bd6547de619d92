/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The columns of each kind of list, and their cells as text. */

#include "ember-event-list-private.h"

#include <glib/gi18n.h>

#include "ember-name.h"
#include "ember-owner.h"
#include "ember-units.h"

#define MEAN_DECIMALS 3

/* A start is shown to this part of the recording's length. */
#define START_RESOLUTION_DIVISOR 100000

static const EmberEventColumn *const columns[EMBER_N_LISTS] = {
  [EMBER_LIST_MARKER_NAMES] =
      (const EmberEventColumn[]){
          { "name", N_ ("Marker"), EMBER_FIELD_NAME },
          { "count", N_ ("Count"), EMBER_FIELD_COUNT },
          { "total", N_ ("Total"), EMBER_FIELD_TOTAL },
          { "min", N_ ("Min"), EMBER_FIELD_MIN },
          { "max", N_ ("Max"), EMBER_FIELD_MAX },
          { "mean", N_ ("Mean"), EMBER_FIELD_MEAN },
          { NULL },
      },
  [EMBER_LIST_MARKERS] =
      (const EmberEventColumn[]){
          { "name", N_ ("Marker"), EMBER_FIELD_NAME },
          { "start", N_ ("Start"), EMBER_FIELD_START },
          { "duration", N_ ("Duration"), EMBER_FIELD_TOTAL },
          { "owner", N_ ("Owner"), EMBER_FIELD_OWNER },
          { "labels", N_ ("Labels"), EMBER_FIELD_LABELS },
          { NULL },
      },
  [EMBER_LIST_COUNTERS] =
      (const EmberEventColumn[]){
          { "name", N_ ("Counter"), EMBER_FIELD_NAME },
          { "count", N_ ("Count"), EMBER_FIELD_COUNT },
          { "min", N_ ("Min"), EMBER_FIELD_MIN },
          { "max", N_ ("Max"), EMBER_FIELD_MAX },
          { "mean", N_ ("Mean"), EMBER_FIELD_MEAN },
          { "unit", NULL, EMBER_FIELD_UNIT },
          { NULL },
      },
  [EMBER_LIST_COUNTER_VALUES] =
      (const EmberEventColumn[]){
          { "name", N_ ("Counter"), EMBER_FIELD_NAME },
          { "time", N_ ("Time"), EMBER_FIELD_START },
          { "value", N_ ("Value"), EMBER_FIELD_TOTAL },
          { "unit", NULL, EMBER_FIELD_UNIT },
          { "owner", N_ ("Owner"), EMBER_FIELD_OWNER },
          { NULL },
      },
  [EMBER_LIST_LABELS] =
      (const EmberEventColumn[]){
          { "key", N_ ("Label"), EMBER_FIELD_NAME },
          { "value", N_ ("Value"), EMBER_FIELD_VALUE },
          { "total", N_ ("Total"), EMBER_FIELD_TOTAL },
          { "count", N_ ("Count"), EMBER_FIELD_COUNT },
          { NULL },
      },
};

const EmberEventColumn *
ember_event_columns_get (EmberListKind kind)
{
  return columns[kind];
}

const EmberEventColumn *
ember_event_columns_find (EmberListKind kind, const char *id, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) ids = NULL;
  guint index;

  for (const EmberEventColumn *column = columns[kind]; column->id != NULL; column++)
    g_strv_builder_add (builder, column->id);
  ids = g_strv_builder_end (builder);
  return ember_parse_choice (id, (const char *const *) ids, &index, error) ? &columns[kind][index] : NULL;
}

static char *
dup_text (const EmberEventList *self, const EmberEventRow *row, EmberField field)
{
  switch (field)
    {
    case EMBER_FIELD_VALUE:
      return g_strdup (row->value);
    case EMBER_FIELD_UNIT:
      return g_strdup (row->unit);
    case EMBER_FIELD_OWNER:
      return ember_owner_describe (row->owner, self->profile);
    case EMBER_FIELD_LABELS:
      return ember_labels_to_text (row->labels, ", ");
    default:
      return self->kind != EMBER_LIST_LABELS && row->value != NULL
                 ? g_strdup_printf ("%s (%s)", row->name, row->value)
                 : g_strdup (row->name);
    }
}

static gboolean
is_of_counters (const EmberEventList *self)
{
  return self->kind == EMBER_LIST_COUNTERS || self->kind == EMBER_LIST_COUNTER_VALUES;
}

char *
ember_event_list_format (const EmberEventList *self, const EmberEventRow *row, EmberField field)
{
  long double number = ember_event_row_get_number (row, field);
  g_auto (EmberName) name = { 0 };

  if (field == EMBER_FIELD_VALUE && ember_name_init_for_value (&name, row->value))
    return g_steal_pointer (&name.plain);
  if (ember_field_is_text (field))
    return dup_text (self, row, field);
  if (field == EMBER_FIELD_COUNT)
    return ember_format_count (row->count);
  if (field == EMBER_FIELD_START)
    return ember_format_time (row->start_ns,
                              (self->profile->end_ns - self->profile->start_ns) / START_RESOLUTION_DIVISOR);
  if (is_of_counters (self))
    return ember_format_counter_value (row->unit, (double) number);
  if (self->kind == EMBER_LIST_LABELS)
    return ember_format_weight (self->metric, number);

  /* An instant has no length; "0 ns" would say that one was measured. */
  if (row->max == 0)
    return g_strdup ("–");
  return ember_mark_estimate (ember_format_duration ((double) number), row->is_unfinished);
}

char *
ember_event_list_print (const EmberEventList *self, const EmberEventRow *row, EmberField field)
{
  long double number = ember_event_row_get_number (row, field);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (ember_field_is_text (field))
    return dup_text (self, row, field);
  if (field > EMBER_FIELD_COUNT && is_of_counters (self))
    return g_strdup (
        g_ascii_dtostr (digits, sizeof digits, (double) CLAMP (number, -G_MAXDOUBLE, G_MAXDOUBLE)));
  if (field == EMBER_FIELD_TOTAL && self->kind == EMBER_LIST_LABELS)
    return ember_print_weight (self->metric, (gint64) number);
  return ember_print_decimal (number, field == EMBER_FIELD_MEAN ? MEAN_DECIMALS : 0);
}
