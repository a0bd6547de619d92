/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-callgrind-header.h"

#include <glib/gi18n.h>

#include "ember-words.h"

/* Xdebug's append mode has a header for each request. */
#define MAX_LISTED_COMMANDS 5

static EmberCallgrindCreator
identify_creator (EmberSlice name)
{
  if (ember_slice_has_prefix (name, "callgrind-"))
    return EMBER_CALLGRIND_BY_CALLGRIND;
  if (ember_slice_has_prefix (name, "xdebug 2"))
    return EMBER_CALLGRIND_BY_XDEBUG_2;
  if (ember_slice_has_prefix (name, "xdebug"))
    return EMBER_CALLGRIND_BY_XDEBUG;

  return ember_slice_has_prefix (name, "emberline") ? EMBER_CALLGRIND_BY_EMBERLINE : EMBER_CALLGRIND_BY_OTHER;
}

static gboolean
read_events (EmberCallgrindHeader *self, EmberSlice names, GError **error)
{
  g_autoptr (GPtrArray) events = g_ptr_array_new_with_free_func (g_free);
  gboolean is_same;

  while (names.length > 0 && events->len <= EMBER_MAX_METRICS)
    g_ptr_array_add (events, ember_slice_dup (ember_take_word (&names)));

  if (events->len == 0 || events->len > EMBER_MAX_METRICS)
    return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("There must be from 1 to %u events"),
                       EMBER_MAX_METRICS);

  if (self->events == NULL)
    self->events = g_ptr_array_ref (events);

  is_same = events->len == self->events->len;
  for (guint i = 0; is_same && i < events->len; i++)
    is_same = g_str_equal (events->pdata[i], self->events->pdata[i]);

  return is_same
         || ember_fail (
             error, EMBER_ERROR_MISMATCH,
             _ ("This part of the file has other events than the first. Save the parts as separate files"));
}

static gboolean
read_positions (EmberCallgrindHeader *self, EmberSlice names, GError **error)
{
  self->line_position = EMBER_CALLGRIND_MAX_POSITIONS;
  for (self->n_positions = 0; names.length > 0 && self->n_positions < EMBER_CALLGRIND_MAX_POSITIONS;
       self->n_positions++)
    if (ember_slice_equal (ember_take_word (&names), "line"))
      self->line_position = self->n_positions;

  return (self->n_positions > 0 && names.length == 0)
         || ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The positions must be “instr”, “line” or both"));
}

static void
add_fact (EmberBuilder *builder, const char *id, const char *label, EmberSlice value)
{
  g_autofree char *text = ember_slice_dup (value);

  if (value.length > 0)
    ember_builder_add_fact (builder, id, label, "%s", text);
}

gboolean
ember_callgrind_header_read (EmberCallgrindHeader *self, EmberBuilder *builder, EmberSlice key,
                             EmberSlice value, GError **error)
{
  if (ember_slice_equal (key, "events"))
    return read_events (self, value, error);
  if (ember_slice_equal (key, "positions"))
    return read_positions (self, value, error);

  if (ember_slice_equal (key, "creator") && self->events == NULL)
    {
      self->creator = identify_creator (value);
      add_fact (builder, "creator", _ ("Written by"), value);
    }
  else if (ember_slice_equal (key, "cmd") && self->n_commands++ < MAX_LISTED_COMMANDS)
    add_fact (builder, "command", _ ("Command"), value);
  else if (ember_slice_equal (key, "summary"))
    ember_slice_to_scaled (ember_take_word (&value), 0, &self->summary);
  else if (ember_slice_equal (key, "desc"))
    {
      self->is_in_bytes |= ember_slice_equal (value, "Unit: bytes");
      if (self->creator == EMBER_CALLGRIND_BY_OTHER && ember_slice_has_prefix (value, "I1 cache:"))
        self->creator = EMBER_CALLGRIND_BY_CACHEGRIND;
    }

  return TRUE;
}

EmberCallgrindMetric
ember_callgrind_header_add_metric (const EmberCallgrindHeader *self, EmberBuilder *builder, guint event,
                                   EmberMetricFlags flags)
{
  static const struct
  {
    const char *event;
    const char *metric;
    gboolean needs_xdebug;
    EmberUnit unit;
    gint64 factor;
  } known[] = {
    { "Time_(10ns)", "wall", FALSE, EMBER_UNIT_NANOSECONDS, 10 },
    { "Time", "wall", TRUE, EMBER_UNIT_NANOSECONDS, 1000 },
    { "Memory_(bytes)", "memory", FALSE, EMBER_UNIT_BYTES, 1 },
    { "Memory", "memory", TRUE, EMBER_UNIT_BYTES, 1 },
  };
  gboolean is_xdebug =
      self->creator == EMBER_CALLGRIND_BY_XDEBUG || self->creator == EMBER_CALLGRIND_BY_XDEBUG_2;
  g_autofree char *name = g_strdup (self->events->pdata[event]);
  EmberUnit unit = self->is_in_bytes ? EMBER_UNIT_BYTES : EMBER_UNIT_COUNT;

  for (gsize i = 0; i < G_N_ELEMENTS (known); i++)
    if (g_str_equal (name, known[i].event) && (is_xdebug || !known[i].needs_xdebug))
      return (EmberCallgrindMetric){
        ember_builder_add_metric (builder, known[i].metric, known[i].unit, flags), known[i].factor
      };

  if (self->creator == EMBER_CALLGRIND_BY_EMBERLINE && g_str_has_suffix (name, "_ns") && name[0] != '_')
    {
      name[strlen (name) - strlen ("_ns")] = '\0';
      unit = EMBER_UNIT_NANOSECONDS;
    }

  return (EmberCallgrindMetric){ ember_builder_add_metric (builder, name, unit, flags), 1 };
}

void
ember_callgrind_header_clear (EmberCallgrindHeader *self)
{
  g_clear_pointer (&self->events, g_ptr_array_unref);
}
