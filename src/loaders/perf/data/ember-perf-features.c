/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-features.h"

#include "ember-build-id.h"

#define RECORD_HEADER_SIZE 8
#define MISC_HAS_BUILD_ID_SIZE 0x8000

EmberSlice
ember_perf_take_text (EmberCursor *cursor, guint64 size)
{
  EmberSlice padded = ember_cursor_take_slice (cursor, size);

  return ember_slice_take_field (&padded, '\0');
}

static EmberSlice
take_string (EmberCursor *cursor)
{
  return ember_perf_take_text (cursor, ember_cursor_read_le (cursor, 4));
}

static void
replace (char **field, char *text)
{
  g_free (*field);
  *field = text;
}

/* Older versions give no size, and pad a short id with zeros. */
void
ember_perf_feature_read_build_id (EmberPerfFile *file, guint16 misc, EmberCursor body)
{
  guint mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
  const guint8 *id;
  gsize size = EMBER_MAX_BUILD_ID_SIZE;

  ember_cursor_take (&body, 4);
  id = ember_cursor_take (&body, EMBER_MAX_BUILD_ID_SIZE + 4);
  if (id == NULL || mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
    return;

  if ((misc & MISC_HAS_BUILD_ID_SIZE) != 0)
    size = MIN (id[EMBER_MAX_BUILD_ID_SIZE], size);
  else
    while (size > 0 && ember_load_le (id + size - 4, 4) == 0)
      size -= 4;

  g_hash_table_insert (file->build_ids,
                       ember_slice_dup (ember_perf_take_text (&body, ember_cursor_get_remaining (&body))),
                       ember_build_id_to_text (id, size));
}

static void
read_build_ids (EmberPerfFile *file, EmberCursor bytes)
{
  for (const guint8 *header; (header = ember_cursor_take (&bytes, RECORD_HEADER_SIZE)) != NULL;)
    {
      EmberSlice body = ember_cursor_take_slice (&bytes, ember_load_le (header + 6, 2) - RECORD_HEADER_SIZE);

      ember_perf_feature_read_build_id (file, ember_load_le (header + 4, 2),
                                        ember_cursor_over (body.text, body.length));
    }
}

static void
read_event_names (EmberPerfFile *file, EmberCursor bytes)
{
  guint64 count = ember_cursor_read_le (&bytes, 4);
  guint64 attr_size = ember_cursor_read_le (&bytes, 4);

  for (guint i = 0; i < MIN (count, file->attrs->len); i++)
    {
      EmberPerfAttr *attr = NULL;
      const guint8 *ids;
      EmberSlice name;
      guint64 n_ids;

      ember_cursor_take (&bytes, attr_size);
      n_ids = ember_cursor_read_le (&bytes, 4);
      name = take_string (&bytes);
      ids = ember_cursor_take (&bytes, n_ids * 8);
      if (bytes.overrun)
        return;

      attr = n_ids > 0 ? ember_perf_file_find_attr (file, ember_load_le (ids, 8))
                       : g_ptr_array_index (file->attrs, i);
      if (attr != NULL && name.length > 0)
        replace (&attr->name, ember_slice_dup (name));
    }
}

static char *
dup_command (EmberCursor bytes)
{
  GString *command = g_string_new (NULL);

  for (guint64 count = ember_cursor_read_le (&bytes, 4); count > 0 && !bytes.overrun; count--)
    {
      EmberSlice word = take_string (&bytes);

      g_string_append_c (g_string_append_len (command, word.text, word.length), ' ');
    }

  return g_strchomp (g_string_free (command, FALSE));
}

static char *
dup_date (EmberCursor bytes)
{
  g_autoptr (GDateTime) date = NULL;

  ember_cursor_take (&bytes, 8);
  date = g_date_time_new_from_unix_utc ((gint64) (ember_cursor_read_le (&bytes, 8) / 1000000000));

  return date != NULL && !bytes.overrun ? g_date_time_format (date, "%F %T UTC") : NULL;
}

static void
read_coverage (EmberPerfCoverage *coverage, EmberCursor bytes)
{
  coverage->level = ember_cursor_read_le (&bytes, 8);
  coverage->total_ns = ember_cursor_read_le (&bytes, 8);
  coverage->stackless_ns = ember_cursor_read_le (&bytes, 8);
  coverage->running_ns = ember_cursor_read_le (&bytes, 8);
  coverage->stackless_running_ns = ember_cursor_read_le (&bytes, 8);
}

/* Where a feature that is one string goes; NULL for the others. */
static char **
get_text_field (EmberPerfFile *file, guint64 feature)
{
  switch (feature)
    {
    case EMBER_PERF_FEATURE_HOST:
      return &file->facts[EMBER_PERF_FACT_HOST];
    case EMBER_PERF_FEATURE_KERNEL:
      return &file->facts[EMBER_PERF_FACT_KERNEL];
    case EMBER_PERF_FEATURE_VERSION:
      return &file->facts[EMBER_PERF_FACT_VERSION];
    case EMBER_PERF_FEATURE_PROCESSOR:
      return &file->facts[EMBER_PERF_FACT_PROCESSOR];
    case EMBER_PERF_FEATURE_ARCHITECTURE:
      return &file->architecture;
    default:
      return NULL;
    }
}

gboolean
ember_perf_feature_is_used (guint64 feature)
{
  return feature <= EMBER_PERF_FEATURE_EVENT_NAMES || feature == EMBER_PERF_FEATURE_COVERAGE
         || feature == EMBER_PERF_FEATURE_CLOCK;
}

void
ember_perf_feature_read (EmberPerfFile *file, guint64 feature, EmberCursor bytes)
{
  char **field = get_text_field (file, feature);

  if (field != NULL)
    replace (field, ember_slice_dup (take_string (&bytes)));
  else if (feature == EMBER_PERF_FEATURE_TRACING)
    ember_perf_tracing_read (file->tracing, bytes);
  else if (feature == EMBER_PERF_FEATURE_BUILD_IDS)
    read_build_ids (file, bytes);
  else if (feature == EMBER_PERF_FEATURE_EVENT_NAMES)
    read_event_names (file, bytes);
  else if (feature == EMBER_PERF_FEATURE_COMMAND)
    replace (&file->facts[EMBER_PERF_FACT_COMMAND], dup_command (bytes));
  else if (feature == EMBER_PERF_FEATURE_COVERAGE)
    read_coverage (&file->coverage, bytes);
  else if (feature == EMBER_PERF_FEATURE_CLOCK)
    replace (&file->facts[EMBER_PERF_FACT_RECORDED], dup_date (bytes));
}
