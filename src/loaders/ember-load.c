/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-load.h"

#include <glib/gi18n.h>

#include "ember-damage.h"
#include "ember-discover.h"
#include "ember-formats.h"
#include "ember-json-document.h"
#include "ember-location.h"

/* Takes the source at @first out of @sources, and with it all later ones that belong to the same set. */
static GPtrArray *
take_part (GArray *sources, guint first)
{
  const EmberLoader *loader = g_array_index (sources, EmberLoadSource, first).loader;
  GPtrArray *part = g_ptr_array_new ();

  for (guint i = first; i < (loader->load_set != NULL ? sources->len : first + 1); i++)
    {
      EmberLoadSource *source = &g_array_index (sources, EmberLoadSource, i);

      if (source->loader == loader)
        {
          g_ptr_array_add (part, source->input);
          source->loader = NULL;
        }
    }

  return part;
}

static void
warn_of_damage (EmberBuilder *builder, GPtrArray *part)
{
  for (guint i = 0; i < part->len; i++)
    {
      EmberInput *input = g_ptr_array_index (part, i);

      ember_damage_report (builder, part->len > 1 ? ember_input_get_name (input) : NULL,
                           ember_input_get_damage (input));
    }
}

static gboolean
asks_for_mending (const GError *error)
{
  return error != NULL && error->domain == EMBER_JSON_NEEDS_MENDING;
}

/* A loader of a set begins its error with the name of the input at fault. */
static EmberInput *
find_input_at_fault (GPtrArray *part, const GError *error)
{
  for (guint i = 1; error != NULL && i < part->len; i++)
    {
      g_autofree char *prefix = g_strconcat (ember_input_get_name (g_ptr_array_index (part, i)), ": ", NULL);

      if (g_str_has_prefix (error->message, prefix))
        return g_ptr_array_index (part, i);
    }

  return g_ptr_array_index (part, 0);
}

/* @error must not be NULL. */
static gboolean
load_part (EmberBuilder *builder, GArray *sources, guint first, const EmberLoadOptions *options,
           GError **error)
{
  const EmberLoader *loader = g_array_index (sources, EmberLoadSource, first).loader;
  g_autoptr (GPtrArray) part = take_part (sources, first);
  EmberInput *input = g_ptr_array_index (part, 0);
  EmberJob *job = ember_builder_get_job (builder);
  gboolean loaded;

  ember_builder_begin_part (builder, ember_input_get_name (input), part->len == 1 && sources->len > 1);
  ember_builder_add_format (builder, loader->id, _ (loader->label));

  if (loader->load_set != NULL)
    loaded = loader->load_set (builder, part, options, error);
  else
    loaded = loader->load (builder, input, options, error);

  if (asks_for_mending (*error) && ember_job_poll (job))
    return FALSE;

  if (!loaded || !ember_job_poll (job))
    {
      input = find_input_at_fault (part, *error);
      if (ember_replace_with_true_cause (input, job, error) || loader->load_set == NULL)
        g_prefix_error (error, "%s: ", ember_input_get_name (input));
      return FALSE;
    }

  warn_of_damage (builder, part);
  return TRUE;
}

static EmberProfile *
load_sources (EmberBuilder *builder, GArray *sources, const EmberLoadOptions *options, GError **error)
{
  EmberProfile *profile;

  for (guint i = 0; i < sources->len; i++)
    ember_job_expect (ember_builder_get_job (builder),
                      ember_input_get_size (g_array_index (sources, EmberLoadSource, i).input));

  for (guint i = 0; i < sources->len; i++)
    if (g_array_index (sources, EmberLoadSource, i).loader != NULL
        && !load_part (builder, sources, i, options, error))
      return NULL;

  profile = ember_builder_finish (builder, error);
  if (profile == NULL)
    g_prefix_error (error, "%s: ",
                    ember_input_get_name (g_array_index (sources, EmberLoadSource, sources->len - 1).input));

  return profile;
}

static EmberProfile *
try_inputs (GPtrArray *inputs, const EmberLoadOptions *options, EmberJob *job, GError **error)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (job);
  g_autoptr (GArray) sources = NULL;
  const EmberLoader *forced = NULL;

  if (options->input_format != NULL && (forced = ember_formats_find (options->input_format, error)) == NULL)
    return NULL;

  for (guint i = 0; i < inputs->len; i++)
    ember_builder_add_input (builder, ember_input_get_name (g_ptr_array_index (inputs, i)));

  sources = ember_discover (builder, inputs, forced, error);
  return sources != NULL ? load_sources (builder, sources, options, error) : NULL;
}

EmberProfile *
ember_load_inputs (GPtrArray *inputs, const EmberLoadOptions *options, EmberJob *job, GError **error)
{
  EmberLoadOptions attempt = options != NULL ? *options : (EmberLoadOptions){ 0 };
  GError *failure = NULL;
  EmberProfile *profile;

  g_return_val_if_fail (inputs->len > 0, NULL);

  profile = try_inputs (inputs, &attempt, job, &failure);
  if (asks_for_mending (failure))
    {
      g_clear_error (&failure);
      attempt.mends_json = TRUE;
      profile = try_inputs (inputs, &attempt, job, &failure);
    }

  if (failure != NULL)
    g_propagate_error (error, failure);
  return profile;
}

EmberProfile *
ember_load (const char *const *locations, const EmberLoadOptions *options, EmberJob *job, GError **error)
{
  g_autoptr (EmberJob) own_job = job != NULL ? ember_job_ref (job) : ember_job_new (NULL);
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_input_unref);

  for (gsize i = 0; locations[i] != NULL; i++)
    {
      EmberInput *input = ember_location_open (locations[i], own_job, error);

      if (input == NULL)
        return NULL;

      g_ptr_array_add (inputs, input);
    }

  return ember_load_inputs (inputs, options, own_job, error);
}
