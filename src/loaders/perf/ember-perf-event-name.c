/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-event-name.h"

#include "ember-words.h"

#define MODIFIERS "ukhIGHpPSDWebRX"
#define LEVELS "ukh"

static EmberSlice
take_modifiers (EmberSlice *name)
{
  const char *end = ember_slice_get_end (*name);
  const char *colon = memrchr (name->text, ':', name->length);

  if (colon == NULL || !ember_consists_of (ember_slice_between (colon + 1, end), MODIFIERS))
    return ember_slice_between (end, end);

  *name = ember_slice_between (name->text, colon);
  return ember_slice_between (colon + 1, end);
}

static guint
parse_levels (EmberSlice modifiers)
{
  guint levels = 0;

  for (guint i = 0; i < strlen (LEVELS); i++)
    if (memchr (modifiers.text, LEVELS[i], modifiers.length) != NULL)
      levels |= 1U << i;

  return levels;
}

/* Most terms that set an option have a value. These need none. */
static gboolean
is_option (EmberSlice term)
{
  static const char *const flags[] = { "inherit", "no-inherit", "overwrite", "no-overwrite",
                                       "percore", "aux-output", "time" };

  for (gsize i = 0; i < G_N_ELEMENTS (flags); i++)
    if (ember_slice_equal (term, flags[i]))
      return TRUE;

  return memchr (term.text, '=', term.length) != NULL;
}

EmberPerfEventName
ember_perf_event_name_parse (EmberSlice text)
{
  EmberSlice rest = text;
  EmberSlice first = ember_slice_take_field (&rest, '/');
  EmberSlice terms = ember_slice_take_field (&rest, '/');
  EmberSlice up_to_modifiers = ember_slice_between (text.text, rest.text);
  EmberPerfEventName self = { .name = first, .pmu = { text.text, 0 } };

  while (terms.length > 0 && self.pmu.length == 0)
    {
      EmberSlice term = ember_slice_take_field (&terms, ',');

      /* An event that is given by its code has no shorter name, and the code means another on another PMU. */
      if (ember_slice_has_prefix (term, "event=") || ember_slice_has_prefix (term, "config="))
        self = (EmberPerfEventName){ up_to_modifiers, first };
      else if (term.length > 0 && !is_option (term))
        self = (EmberPerfEventName){ term, first };
    }

  self.levels = parse_levels (rest) | parse_levels (take_modifiers (&self.name));
  if (self.levels == 0)
    self.levels = (1U << strlen (LEVELS)) - 1;

  return self;
}

EmberPerfRole
ember_perf_tracepoint_get_role (EmberSlice name)
{
  if (ember_slice_equal (name, "sched:sched_waking") || ember_slice_has_prefix (name, "sched:sched_wakeup"))
    return EMBER_PERF_ROLE_WAKEUP;
  if (ember_slice_has_prefix (name, "sched:") && !ember_slice_has_prefix (name, "sched:sched_process_"))
    return EMBER_PERF_ROLE_NONE;

  return memchr (name.text, ':', name.length) != NULL ? EMBER_PERF_ROLE_MARKER : EMBER_PERF_ROLE_NONE;
}
