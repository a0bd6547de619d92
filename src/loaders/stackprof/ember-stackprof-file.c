/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-stackprof-file.h"

#include <glib/gi18n.h>

#include "ember-json-document.h"
#include "ember-marshal.h"
#include "ember-ruby-json.h"

/* One of the two readers is set. */
typedef struct
{
  EmberJob *job;
  gboolean is_json;
  EmberReader *marshal;
  EmberJson *json;
} Source;

static void
source_clear (Source *self)
{
  g_clear_pointer (&self->marshal, ember_reader_free);
  g_clear_pointer (&self->json, ember_json_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Source, source_clear)

static Source
open_source (EmberInput *input, gboolean mends_json)
{
  if (ember_slice_has_prefix (ember_input_get_head (input), EMBER_MARSHAL_MAGIC))
    return (Source){ ember_input_get_job (input), .marshal = ember_input_open (input) };

  return (Source){ ember_input_get_job (input), .is_json = TRUE,
                   .json = ember_json_document_open (input, mends_json) };
}

static gulong
get_offset (const Source *self)
{
  return self->is_json ? ember_json_get_offset (self->json) : ember_reader_get_offset (self->marshal);
}

static gboolean
is_at_end (Source *self)
{
  return self->is_json ? ember_json_peek_byte (self->json) < 0 : ember_reader_fill (self->marshal, 1) == 0;
}

/* Ruby's `puts` adds a line break after a dump. */
static gboolean
is_at_dump (Source *self)
{
  const gsize size = strlen (EMBER_MARSHAL_MAGIC);

  if (self->is_json)
    return ember_json_peek_byte (self->json) == '{';

  while (ember_reader_fill (self->marshal, 1) > 0 && g_ascii_isspace (*self->marshal->next))
    self->marshal->next++;

  return ember_reader_fill (self->marshal, size) >= size
         && memcmp (self->marshal->next, EMBER_MARSHAL_MAGIC, size) == 0;
}

static EmberStackprofDump *
read_dump (Source *self, GError **error)
{
  g_autoptr (EmberRubyDocument) document = ember_ruby_document_new ();
  g_autoptr (GError) damage = NULL;
  g_autoptr (GError) refusal = NULL;
  gulong start = get_offset (self);
  EmberStackprofDump *dump = NULL;

  if (self->is_json)
    ember_ruby_json_read (self->json, document, &damage);
  else
    ember_marshal_read (self->marshal, document, &damage);

  if (!ember_job_check (self->job, error))
    return NULL;

  if (damage != NULL
      && (damage->code != EMBER_ERROR_DAMAGED || ember_stackprof_find_frames (document) == NULL))
    refusal = g_steal_pointer (&damage);
  else
    dump = ember_stackprof_dump_new (g_steal_pointer (&document),
                                     self->is_json && ember_json_is_mended (self->json), &refusal);

  if (dump == NULL)
    {
      if (!self->is_json || !ember_json_is_mending (self->json)
          || ember_json_document_explain (self->json, error))
        g_propagate_error (error, g_steal_pointer (&refusal));
      return NULL;
    }

  dump->marshal_size = !self->is_json ? get_offset (self) - start : 0;
  dump->is_cut = damage != NULL;
  if (dump->is_cut)
    g_ptr_array_insert (dump->warnings, 0,
                        g_strdup_printf (_ ("%s. What comes before is shown."), damage->message));

  return dump;
}

/* Adds the dumps that follow @first, and warns there of all else that follows it. */
static void
read_later_dumps (Source *self, EmberStackprofDump *first, GPtrArray *dumps)
{
  gboolean goes_on = !first->is_cut;
  gulong n_other_modes = 0;

  while (goes_on && is_at_dump (self))
    {
      gulong offset = get_offset (self);
      g_autoptr (GError) error = NULL;
      g_autoptr (EmberStackprofDump) dump = read_dump (self, &error);

      goes_on = dump != NULL && !dump->is_cut;
      first->lacks_later_dumps = dump == NULL;
      if (dump == NULL)
        g_ptr_array_add (first->warnings, g_strdup_printf (_ ("The file is left out from byte %lu on: %s."),
                                                           offset, error->message));
      else if (g_str_equal (dump->mode, first->mode))
        g_ptr_array_add (dumps, g_steal_pointer (&dump));
      else
        n_other_modes++;
    }

  if (n_other_modes > 0)
    g_ptr_array_add (
        first->warnings,
        g_strdup_printf (_ ("Dumps in another mode than the first are left out: %lu of %lu. Write "
                            "each mode to a file of its own."),
                         n_other_modes, n_other_modes + dumps->len));
  if (goes_on && !is_at_end (self))
    g_ptr_array_add (
        first->warnings,
        g_strdup_printf (_ ("What follows the dump, from byte %lu on, is ignored."), get_offset (self)));
}

GPtrArray *
ember_stackprof_read_all (EmberInput *input, gboolean mends_json, GError **error)
{
  g_auto (Source) source = open_source (input, mends_json);
  g_autoptr (GPtrArray) dumps = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_stackprof_dump_free);
  g_autoptr (GError) refusal = NULL;
  EmberStackprofDump *first = read_dump (&source, &refusal);

  if (first != NULL)
    {
      g_ptr_array_add (dumps, first);
      read_later_dumps (&source, first, dumps);
    }

  if (source.is_json && !ember_json_document_check (source.json, error))
    return NULL;
  if (first == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&refusal));
      return NULL;
    }

  first->is_mended = source.is_json && ember_json_is_mended (source.json);
  if (first->is_mended)
    g_ptr_array_insert (first->warnings, 0, ember_json_document_describe_mends (source.json));

  return g_steal_pointer (&dumps);
}

EmberStackprofDump *
ember_stackprof_dump_read (EmberInput *input, GError **error)
{
  g_auto (Source) source = open_source (input, FALSE);
  g_autoptr (EmberStackprofDump) dump = read_dump (&source, error);

  if (dump == NULL)
    return NULL;

  if (dump->flaw != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&dump->flaw));
      return NULL;
    }

  if (!dump->is_cut && is_at_dump (&source))
    g_ptr_array_add (
        dump->warnings,
        g_strdup_printf (_ ("A second dump begins at byte %lu. Like the gem’s, this report covers "
                            "only the first; “emberline-cli table” reads them all."),
                         get_offset (&source)));

  return g_steal_pointer (&dump);
}
