/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-option-value.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-request.h"
#include "ember-strv.h"
#include "ember-units.h"

/* Copy as Command must print a number as it was read. So numbers are rounded to this many decimals, and stay
 * below the size from which a double skips whole numbers. */
#define DECIMALS 9
#define MAX_EXACT 0x1p53

/* Digits with at most one point, whatever the locale. Returns what follows them, or NULL. */
static const char *
read_decimal (const char *text, double *value)
{
  gsize length = strspn (text, "0123456789.");
  char *end;

  *value = roundl (g_ascii_strtod (text, &end) * powl (10, DECIMALS)) / powl (10, DECIMALS);
  return length > 0 && end == text + length && *value < MAX_EXACT ? end : NULL;
}

gboolean
ember_parse_share (const char *text, double *share, GError **error)
{
  double percent;

  if (g_strcmp0 (read_decimal (text, &percent), "%") != 0)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("“%s” is not a percentage such as 5%% or 0.5%%"), text);

  *share = percent / 100;
  return TRUE;
}

static gboolean
parse_text (const char *text, gpointer field, GError **error)
{
  g_free (*(char **) field);
  *(char **) field = g_utf8_make_valid (text, -1);
  return TRUE;
}

static char *
print_text (gconstpointer field)
{
  return g_strdup (*(char *const *) field);
}

static gboolean
add_location (const char *text, gpointer field, GError **error)
{
  ember_strv_add (field, text);
  return TRUE;
}

static gboolean
add_text (const char *text, gpointer field, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  return add_location (valid, field, error);
}

static gboolean
parse_path (const char *text, gpointer field, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  g_strfreev (*(GStrv *) field);
  *(GStrv *) field = ember_path_split (valid);
  return TRUE;
}

static char *
print_path (gconstpointer field)
{
  const char *const *names = *(const char *const *const *) field;

  return names[0] != NULL ? ember_path_join (names) : NULL;
}

static gboolean
parse_count (const char *text, gpointer field, GError **error)
{
  guint64 count;

  if (!g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT, &count, error))
    return FALSE;

  *(guint *) field = count;
  return TRUE;
}

static char *
print_count (gconstpointer field)
{
  return g_strdup_printf ("%u", *(const guint *) field);
}

static gboolean
parse_depth (const char *text, gpointer field, GError **error)
{
  guint64 depth = EMBER_DEPTH_ALL;

  if (!g_str_equal (text, "all") && !g_ascii_string_to_unsigned (text, 10, 1, G_MAXUINT, &depth, NULL))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("“%s” is neither a depth such as 30, nor “all”"), text);

  *(guint *) field = depth;
  return TRUE;
}

static char *
print_depth (gconstpointer field)
{
  return *(const guint *) field == EMBER_DEPTH_ALL ? g_strdup ("all") : print_count (field);
}

static const char size_units[] = "KMGT";

static gboolean
parse_size (const char *text, gpointer field, GError **error)
{
  double bytes;
  const char *rest = read_decimal (text, &bytes);
  const char *unit = rest != NULL && *rest != '\0' ? strchr (size_units, g_ascii_toupper (*rest)) : NULL;

  if (unit != NULL)
    {
      bytes *= (double) (G_GUINT64_CONSTANT (1024) << (10 * (unit - size_units)));
      rest += rest[1] == 'i' ? 2 : 1;
    }

  if (rest == NULL || (*rest != '\0' && !g_str_equal (rest, "B")) || bytes < 1 || bytes >= MAX_EXACT)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("“%s” is not a size such as 500M or 4G"), text);

  *(guint64 *) field = bytes;
  return TRUE;
}

static char *
print_size (gconstpointer field)
{
  guint64 size = *(const guint64 *) field;
  char unit = 'B';

  for (const char *next = size_units; *next != '\0' && size % 1024 == 0; size /= 1024)
    unit = *next++;

  return g_strdup_printf ("%" G_GUINT64_FORMAT "%c", size, unit);
}

static gboolean
parse_factor (const char *text, gpointer field, GError **error)
{
  if (g_strcmp0 (read_decimal (text, field), "") != 0 || *(double *) field <= 0)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("“%s” is not a positive number such as 2 or 1.5"), text);

  return TRUE;
}

static char *
print_factor (gconstpointer field)
{
  return ember_print_decimal (*(const double *) field, DECIMALS);
}

static gboolean
parse_share (const char *text, gpointer field, GError **error)
{
  if (!ember_parse_share (text, field, error))
    return FALSE;

  return *(double *) field <= 1 || ember_fail (error, EMBER_ERROR_USAGE, _ ("%s is more than 100%%"), text);
}

static gboolean
parse_part (const char *text, gpointer field, GError **error)
{
  double *share = field;

  if (!ember_parse_share (text, share, error))
    return FALSE;
  if (*share <= 0 || *share >= 1)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("%s does not lie between 0%% and 100%%"), text);

  return TRUE;
}

static char *
print_share (gconstpointer field)
{
  g_autofree char *percent = ember_print_decimal (*(const double *) field * 100, DECIMALS);

  return g_strconcat (percent, "%", NULL);
}

static gboolean
parse_range (const char *text, gpointer field, GError **error)
{
  return ember_parse_range (text, field, error);
}

static char *
print_range (gconstpointer field)
{
  return ember_print_range (*(const EmberRange *) field);
}

static gboolean
parse_column (const char *text, gpointer field, GError **error)
{
  const char *ids[EMBER_N_COLUMNS] = { NULL };
  guint index;

  for (guint i = 0; ember_columns_for_programs[i] != EMBER_COLUMN_NONE; i++)
    ids[i] = ember_column_get_id (ember_columns_for_programs[i]);
  if (!ember_parse_choice (text, ids, &index, error))
    return FALSE;

  *(EmberColumn *) field = ember_columns_for_programs[index];
  return TRUE;
}

static char *
print_column (gconstpointer field)
{
  return g_strdup (ember_column_get_id (*(const EmberColumn *) field));
}

const EmberValueKind ember_value_switch = { .size = sizeof (gboolean) };
const EmberValueKind ember_value_constant = { .size = sizeof (guint) };
const EmberValueKind ember_value_choice = { .size = sizeof (guint) };
const EmberValueKind ember_value_filter = { .storage = EMBER_STORAGE_FILTERS };
const EmberValueKind ember_value_texts = { add_text, NULL, EMBER_STORAGE_LIST };
const EmberValueKind ember_value_locations = { add_location, NULL, EMBER_STORAGE_LIST };
const EmberValueKind ember_value_text = { parse_text, print_text, EMBER_STORAGE_TEXT };
const EmberValueKind ember_value_path = { parse_path, print_path, EMBER_STORAGE_LIST };
const EmberValueKind ember_value_count = { parse_count, print_count, .size = sizeof (guint) };
const EmberValueKind ember_value_depth = { parse_depth, print_depth, .size = sizeof (guint) };
const EmberValueKind ember_value_size = { parse_size, print_size, .size = sizeof (guint64) };
const EmberValueKind ember_value_factor = { parse_factor, print_factor, .size = sizeof (double) };
const EmberValueKind ember_value_share = { parse_share, print_share, .size = sizeof (double) };
const EmberValueKind ember_value_part = { parse_part, print_share, .size = sizeof (double) };
const EmberValueKind ember_value_range = { parse_range, print_range, .size = sizeof (EmberRange) };
const EmberValueKind ember_value_column = { parse_column, print_column, .size = sizeof (EmberColumn) };
