/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-data.h"

#include <glib/gi18n.h>

#include "ember-folder.h"
#include "ember-path.h"
#include "ember-perf-passes.h"
#include "ember-perf-recording.h"
#include "ember-skipped.h"
#include "ember-words.h"

#define MAIN_FILE "data"

/* A file of records. The first also has the header. */
typedef struct
{
  EmberInput *input;
  guint64 offset;
  guint64 end;
  EmberDamage damage;
} Part;

struct _EmberPerfData
{
  EmberBuilder *builder;
  EmberJob *job;
  EmberInput *given; /* borrowed */
  EmberPerfFile *file;
  GArray *parts;
  guint64 total_size;
  EmberPerfScan scan;
  EmberPerfModules *modules;
  EmberPerfPasses *passes;
};

static EmberInput *
open_main_file (EmberInput *input, GError **error)
{
  return ember_input_is_folder (input) ? ember_input_new_child (input, MAIN_FILE, error)
                                       : ember_input_ref (input);
}

gboolean
ember_perf_data_detect (EmberInput *input)
{
  g_autoptr (EmberInput) main_file = open_main_file (input, NULL);

  return main_file != NULL && ember_perf_file_has_magic (main_file);
}

static void
part_clear (gpointer data)
{
  ember_input_unref (((Part *) data)->input);
}

/* Takes @input. The job already expects the input that was given. */
static void
add_part (EmberPerfData *self, EmberInput *input, guint64 offset, guint64 end)
{
  g_array_append_vals (self->parts, &(Part){ input, offset, end }, 1);
  self->total_size += ember_input_get_size (input);
  if (input != self->given)
    ember_job_expect (self->job, ember_input_get_size (input));
}

static gboolean
add_siblings (EmberPerfData *self, GError **error)
{
  g_autoptr (EmberInput) folder = ember_open_folder_of (self->given, error);
  g_auto (GStrv) names = folder != NULL ? ember_input_list (folder, error) : NULL;

  for (gsize i = 0; names != NULL && names[i] != NULL; i++)
    {
      EmberSlice number = { names[i], strlen (names[i]) };
      EmberInput *input;

      if (!ember_take_prefix (&number, MAIN_FILE ".") || !ember_is_digits (number))
        continue;

      input = ember_input_new_child (folder, names[i], error);
      if (input == NULL)
        {
          g_prefix_error (error, "%s: ", names[i]);
          return FALSE;
        }

      add_part (self, input, 0, G_MAXUINT64);
    }

  return names != NULL;
}

static void
read_first_pass (EmberPerfData *self)
{
  self->passes = ember_perf_passes_new (self->builder, &self->scan, self->modules, self->parts->len == 1);

  for (guint i = 0; i < self->parts->len; i++)
    {
      Part *part = &g_array_index (self->parts, Part, i);
      g_autoptr (EmberPerfStream) stream = ember_perf_stream_new (part->input, part->offset, part->end);

      ember_perf_passes_read_first (self->passes, stream, self->total_size);
      part->damage = ember_perf_stream_get_damage (stream);
      if (i == 0 && part->damage.kind == EMBER_DAMAGE_NONE && self->file->is_unfinished)
        part->damage.kind = EMBER_DAMAGE_CUT_SHORT;
    }

  ember_perf_passes_end_first (self->passes);
}

EmberPerfData *
ember_perf_data_open (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options,
                      GError **error)
{
  g_autoptr (EmberInput) main_file = open_main_file (input, error);
  EmberPerfFile *file = main_file != NULL ? ember_perf_file_read (main_file, error) : NULL;
  g_autoptr (EmberPerfData) self = NULL;

  if (file == NULL)
    return NULL;

  self = g_new (EmberPerfData, 1);
  *self = (EmberPerfData){ builder, ember_builder_get_job (builder), input, file };
  self->parts = g_array_new (FALSE, FALSE, sizeof (Part));
  g_array_set_clear_func (self->parts, part_clear);
  ember_perf_scan_init (&self->scan, file, builder);

  add_part (self, g_steal_pointer (&main_file), file->data_offset, file->data_end);
  if ((file->has_siblings || ember_input_is_folder (input)) && !add_siblings (self, error))
    return NULL;

  self->modules =
      ember_perf_modules_new (builder, file, ember_input_get_path (input), options->symbols, error);
  if (self->modules == NULL)
    return NULL;

  read_first_pass (self);
  return ember_job_check (self->job, error) ? g_steal_pointer (&self) : NULL;
}

void
ember_perf_data_free (EmberPerfData *self)
{
  g_clear_pointer (&self->passes, ember_perf_passes_free);
  g_clear_pointer (&self->modules, ember_perf_modules_free);
  ember_perf_scan_clear (&self->scan);
  g_array_unref (self->parts);
  ember_perf_file_free (self->file);
  g_free (self);
}

gboolean
ember_perf_data_needs_perf (const EmberPerfData *self)
{
  return self->scan.has_hardware_trace || self->scan.n_foreign_dumps > self->scan.n_dumps / 2;
}

static void
add_stacks (EmberPerfData *self)
{
  for (guint i = 0; i < self->parts->len && ember_perf_passes_lacks_stacks (self->passes); i++)
    {
      const Part *part = &g_array_index (self->parts, Part, i);
      g_autoptr (EmberPerfStream) stream = ember_perf_stream_new (part->input, part->offset, part->end);

      ember_perf_passes_read_second (self->passes, stream);
    }

  ember_perf_passes_finish (self->passes);
  g_clear_pointer (&self->passes, ember_perf_passes_free);
  ember_perf_modules_report (self->modules);
}

/* For a user without privilege, perf silently counts switches in user code only, where there are none. */
static gboolean
lacked_switch_privilege (const EmberPerfFile *file)
{
  for (guint i = 0; i < file->attrs->len; i++)
    {
      const struct perf_event_attr *attr = &((EmberPerfAttr *) g_ptr_array_index (file->attrs, i))->attr;

      if (attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES
          && attr->exclude_kernel)
        return TRUE;
    }

  return FALSE;
}

/* A file that was opened as it is needs no name. */
static const char *
get_part_name (EmberPerfData *self, const Part *part)
{
  return part->input != self->given ? ember_path_get_file_name (ember_input_get_name (part->input)) : NULL;
}

static void
report_damage (EmberPerfData *self)
{
  for (guint i = 0; i < self->parts->len; i++)
    {
      const Part *part = &g_array_index (self->parts, Part, i);

      ember_damage_warn (part->damage, self->builder, get_part_name (self, part));
      if (part->input != self->given)
        ember_damage_report (self->builder, get_part_name (self, part), ember_input_get_damage (part->input));
    }

  ember_skipped_lose (self->builder, "malformed_records", _ ("Records that are malformed"),
                      self->scan.n_malformed, self->scan.n_malformed + self->scan.n_records, NULL);
}

static const char *
get_cure_for_unread (void)
{
  return _ (
      "Only the program “perf” can read that. Install it, or run “perf script --ns --show-switch-events > "
      "perf.txt” where the file was recorded, and open perf.txt.");
}

static void
report_coverage (EmberPerfData *self)
{
  const EmberPerfCoverage *coverage = &self->file->coverage;
  const char *level = ember_record_level_get_id (coverage->level);
  g_autofree char *advice = level != NULL ? ember_perf_coverage_dup_advice (coverage) : NULL;

  if (level != NULL)
    ember_builder_add_fact (self->builder, "recording_level", _ ("Recording level"), "%s", level);
  if (advice != NULL && ember_perf_coverage_is_poor (coverage))
    ember_builder_warn (self->builder, "%s", advice);
}

static void
report (EmberPerfData *self)
{
  report_coverage (self);
  if (self->scan.has_hardware_trace)
    ember_builder_warn (self->builder, "%s %s", _ ("The recording has a hardware trace."),
                        get_cure_for_unread ());
  if (self->file->is_from_simpleperf)
    ember_builder_warn (self->builder,
                        _ ("simpleperf made this recording, and the names that it keeps there are not read. "
                           "Convert it with “simpleperf report-sample --protobuf --show-callchain”."));
  ember_skipped_warn (self->builder, "foreign_stacks", _ ("Stacks of other code than x86-64 or AArch64"),
                      self->scan.n_foreign_dumps, self->scan.n_dumps, get_cure_for_unread ());

  for (guint i = 0; i < EMBER_PERF_N_FACTS; i++)
    if (self->file->facts[i] != NULL && *self->file->facts[i] != '\0')
      ember_perf_add_fact (self->builder, i,
                           (EmberSlice){ self->file->facts[i], strlen (self->file->facts[i]) });

  ember_builder_advise (self->builder, EMBER_FEATURE_TIMELINE, _ ("Record with “perf record --timestamp”."));
  ember_builder_advise (self->builder, EMBER_FEATURE_LINES, _ ("Build with -g, and open perf.data."));
}

static gboolean
fail_as_empty (EmberPerfData *self, GError **error)
{
  const Part *first = &g_array_index (self->parts, Part, 0);

  if (first->damage.kind != EMBER_DAMAGE_NONE || self->scan.n_malformed > 0)
    return ember_damage_fail (first->damage, get_part_name (self, first), error);
  if (self->scan.has_hardware_trace)
    return ember_fail (error, EMBER_ERROR_UNSUPPORTED, "%s %s", _ ("The recording has a hardware trace."),
                       get_cure_for_unread ());
  if (self->file->has_siblings && self->parts->len == 1)
    return ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                       _ ("This is only one file of a trace. Open its whole folder"));

  return ember_fail (error, EMBER_ERROR_EMPTY,
                     _ ("The recording has no samples. The program may have ended before the first"));
}

gboolean
ember_perf_data_load (EmberPerfData *self, GError **error)
{
  g_autoptr (GPtrArray) batches = g_ptr_array_new ();

  report_damage (self);
  add_stacks (self);

  self->scan.batch.lacked_switch_privilege = lacked_switch_privilege (self->file);
  g_ptr_array_add (batches, &self->scan.batch);
  if (!ember_perf_add_recording (self->builder, batches))
    return fail_as_empty (self, error);

  report (self);
  return TRUE;
}
