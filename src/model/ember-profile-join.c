/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-profile-join.h"

#include "ember-profile-private.h"

/* One of the two profiles, and where its strings went. */
typedef struct
{
  const EmberProfile *profile;
  EmberStringId *strings;
  EmberStringId *functions; /* the same for a function's name; 0 until that is known */
  EmberFrameId first_frame;
} Source;

static void
add_bare_strings (EmberProfileStore *store, const Source *source)
{
  const EmberStrings *strings = source->profile->strings;

  for (EmberStringId id = 0; id < ember_strings_get_count (strings); id++)
    if (!ember_profile_is_unique_name (source->profile, id))
      source->strings[id] = ember_strings_add (store->strings, ember_strings_get (strings, id),
                                               ember_strings_get_length (strings, id));
}

static EmberStringId
add_unique_name (EmberProfileStore *store, const Source *source, EmberStringId id)
{
  const EmberProfile *profile = source->profile;
  EmberNamesake namesake = g_array_index (profile->namesakes, EmberNamesake, id - profile->first_unique_name);

  namesake = (EmberNamesake){ source->strings[namesake.name], source->first_frame + namesake.frame };
  return ember_profile_store_add_unique_name (store, ember_profile_get_string (profile, id), namesake);
}

static void
name_functions (EmberProfileStore *store, const Source *source)
{
  for (EmberStringId id = 0; id < ember_strings_get_count (source->profile->strings); id++)
    if (source->functions[id] == 0)
      source->functions[id] = ember_profile_is_unique_name (source->profile, id)
                                  ? add_unique_name (store, source, id)
                                  : source->strings[id];
}

static void
add_frames (EmberProfileStore *store, const Source *source, EmberStringId *functions)
{
  for (EmberFrameId id = 0; id < source->profile->n_frames; id++)
    {
      EmberFrame frame = source->profile->frames[id];

      frame.name = source->strings[frame.name];
      frame.file = source->strings[frame.file];
      frame.module = source->strings[frame.module];
      g_array_append_val (store->frames, frame);
      functions[source->first_frame + id] = source->functions[source->profile->functions[id]];
    }
}

static void
copy_metrics_and_inputs (EmberProfileStore *store, const EmberProfile *from)
{
  for (guint32 i = 0; i < from->n_metrics; i++)
    {
      EmberMetric metric = from->metrics[i];

      metric.name = ember_profile_store_keep (store, metric.name);
      metric.event = metric.event != NULL ? ember_profile_store_keep (store, metric.event) : NULL;
      g_array_append_val (store->metrics, metric);
    }

  for (guint i = 0; i < from->inputs->len; i++)
    g_ptr_array_add (store->public.inputs,
                     (gpointer) ember_profile_store_keep (store, from->inputs->pdata[i]));

  store->public.metrics = (gpointer) store->metrics->data;
  store->public.n_metrics = store->metrics->len;
}

EmberProfile *
ember_profile_join_names (const EmberProfile *first, const EmberProfile *second,
                          const EmberStringId *functions)
{
  gsize n_first = ember_strings_get_count (first->strings);
  gsize n_second = ember_strings_get_count (second->strings);
  g_autofree EmberStringId *of_first = g_new0 (EmberStringId, 2 * n_first);
  g_autofree EmberStringId *of_second = g_new0 (EmberStringId, 2 * n_second);
  const Source sources[] = { { first, of_first, of_first + n_first, 0 },
                             { second, of_second, of_second + n_second, first->n_frames } };
  gsize size = ((gsize) first->n_frames + second->n_frames) * sizeof (EmberStringId);
  EmberProfileStore *store = ember_profile_store_new ();
  EmberProfile *self = &store->public;
  EmberBuffer by_frame = { 0 };

  add_bare_strings (store, &sources[0]);
  add_bare_strings (store, &sources[1]);
  self->first_unique_name = ember_strings_get_count (store->strings);

  name_functions (store, &sources[0]);
  for (EmberFrameId id = 1; id < first->n_frames; id++)
    if (functions[first->functions[id]] != EMBER_NONE)
      sources[1].functions[functions[first->functions[id]]] = sources[0].functions[first->functions[id]];
  name_functions (store, &sources[1]);

  ember_buffer_grow (&by_frame, size);
  add_frames (store, &sources[0], by_frame.data);
  add_frames (store, &sources[1], by_frame.data);
  self->functions = ember_profile_store_adopt (store, &by_frame, size);
  self->frames = (gpointer) store->frames->data;
  self->n_frames = store->frames->len;
  self->features = first->features & EMBER_FEATURE_STACKS;
  copy_metrics_and_inputs (store, first);

  return self;
}
