/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-request.h"

#include <glib/gi18n.h>

#include "ember-load.h"

EmberRequest *
ember_request_new (void)
{
  EmberRequest *self = g_new0 (EmberRequest, 1);

  self->query = ember_query_new ();
  self->sort = EMBER_N_COLUMNS;
  self->max_nodes = EMBER_REQUEST_DEFAULT_MAX_NODES;

  return self;
}

static const gsize text_fields[] = {
  offsetof (EmberRequest, input_format), offsetof (EmberRequest, function),
  offsetof (EmberRequest, search),       offsetof (EmberRequest, title),
  offsetof (EmberRequest, node_filter),
};

static const gsize list_fields[] = {
  offsetof (EmberRequest, files),      offsetof (EmberRequest, symbols),
  offsetof (EmberRequest, base_files), offsetof (EmberRequest, base_threads),
  offsetof (EmberRequest, call_path),  offsetof (EmberRequest, source_roots),
  offsetof (EmberRequest, zoom_path),
};

EmberRequest *
ember_request_copy (const EmberRequest *self)
{
  EmberRequest *copy = g_memdup2 (self, sizeof *self);

  copy->query = ember_query_copy (self->query);
  for (gsize i = 0; i < G_N_ELEMENTS (text_fields); i++)
    G_STRUCT_MEMBER (char *, copy, text_fields[i]) =
        g_strdup (G_STRUCT_MEMBER (char *, self, text_fields[i]));
  for (gsize i = 0; i < G_N_ELEMENTS (list_fields); i++)
    G_STRUCT_MEMBER (GStrv, copy, list_fields[i]) = g_strdupv (G_STRUCT_MEMBER (GStrv, self, list_fields[i]));

  return copy;
}

void
ember_request_free (EmberRequest *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (text_fields); i++)
    g_free (G_STRUCT_MEMBER (char *, self, text_fields[i]));
  for (gsize i = 0; i < G_N_ELEMENTS (list_fields); i++)
    g_strfreev (G_STRUCT_MEMBER (GStrv, self, list_fields[i]));

  ember_query_free (self->query);
  g_free (self);
}

gboolean
ember_request_has_baseline (const EmberRequest *self)
{
  return self->base_files != NULL || self->has_base_range || self->base_threads != NULL
         || self->base_all_threads;
}

static EmberSearch *
new_search (const EmberRequest *self, GError **error)
{
  return ember_search_new (self->search, self->search_is_regex ? EMBER_SEARCH_REGEX : EMBER_SEARCH_TEXT,
                           error);
}

EmberSearch *
ember_request_dup_search (const EmberRequest *self)
{
  return self->search != NULL && *self->search != '\0' ? new_search (self, NULL) : NULL;
}

static gboolean
check_calls (const EmberRequest *self, GError **error)
{
  if (self->call_path != NULL)
    {
      guint length = g_strv_length (self->call_path);

      if (length == 0 || g_strcmp0 (self->call_path[length - 1], self->function) != 0)
        return ember_fail (error, EMBER_ERROR_USAGE, _ ("--call-path must end with the function’s name"));
    }

  if (!ember_request_compares_calls (self))
    return TRUE;
  if (self->function == NULL)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("--slowest and --band need --function"));
  if ((self->slowest > 0 && self->has_band) || ember_request_has_baseline (self))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("Choose only one of --slowest, --band and a baseline"));

  return TRUE;
}

gboolean
ember_request_check (const EmberRequest *self, GError **error)
{
  g_autoptr (EmberSearch) search = NULL;

  if (self->base_threads != NULL && self->base_all_threads)
    return ember_fail (error, EMBER_ERROR_USAGE,
                       _ ("Choose only one of --base-thread and --base-all-threads"));
  if (self->search != NULL && (search = new_search (self, error)) == NULL)
    return FALSE;

  return check_calls (self, error);
}

EmberProfile *
ember_request_load (const EmberRequest *self, const char *const *files, EmberJob *job, GError **error)
{
  const EmberLoadOptions options = { self->input_format, (const char *const *) self->symbols };
  g_autoptr (EmberJob) own_job = job != NULL ? ember_job_ref (job) : ember_job_new (NULL);

  if (self->max_memory_bytes > 0)
    ember_job_set_memory_budget (own_job, self->max_memory_bytes);

  return ember_load (files, &options, own_job, error);
}

GStrv
ember_request_dup_inputs (const EmberRequest *self)
{
  const GStrv lists[] = { self->files, self->base_files };
  g_autoptr (GStrvBuilder) inputs = g_strv_builder_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    if (lists[i] != NULL)
      g_strv_builder_addv (inputs, (const char **) lists[i]);

  /* A folder of symbols is often the build folder, or ".", and a fine place for an output. */
  for (gsize i = 0; self->symbols != NULL && self->symbols[i] != NULL; i++)
    if (!g_file_test (self->symbols[i], G_FILE_TEST_IS_DIR))
      g_strv_builder_add (inputs, self->symbols[i]);

  return g_strv_builder_end (inputs);
}
