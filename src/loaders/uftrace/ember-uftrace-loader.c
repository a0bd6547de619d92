/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The folder that `uftrace record` writes. */

#include <glib/gi18n.h>

#include "ember-damage.h"
#include "ember-loader.h"
#include "ember-uftrace-schedule.h"
#include "ember-uftrace-threads.h"

typedef struct
{
  EmberUftraceFolder folder;
  EmberUftraceInfo info;
  EmberUftraceTasks tasks;
  EmberSymbolizer *symbolizer;
  EmberUftraceModules *modules;
} Recording;

static void
recording_clear (Recording *self)
{
  g_clear_pointer (&self->modules, ember_uftrace_modules_free);
  g_clear_pointer (&self->symbolizer, ember_symbolizer_free);
  ember_uftrace_tasks_clear (&self->tasks);
  ember_uftrace_info_clear (&self->info);
  ember_uftrace_folder_clear (&self->folder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Recording, recording_clear)

static gboolean
detect (EmberProbe *probe)
{
  g_autoptr (EmberInput) info = NULL;

  if (!ember_input_is_folder (probe->input))
    return ember_uftrace_is_info (probe->input);

  info = ember_input_new_child (probe->input, "info", NULL);
  return info != NULL && ember_uftrace_is_info (info);
}

static void
summarize (Recording *self)
{
  static const struct
  {
    const char *key;
    const char *id;
    const char *label;
  } facts[] = {
    { "exename", "program", N_ ("Program") },
    { "cmdline", "command", N_ ("Command") },
    { "record_date", "recorded", N_ ("Recorded") },
    { "uftrace_version", "recorder_version", N_ ("Recorder version") },
  };
  EmberBuilder *builder = self->folder.builder;

  for (gsize i = 0; i < G_N_ELEMENTS (facts); i++)
    {
      const char *value = ember_uftrace_info_get (&self->info, facts[i].key);

      if (*value != '\0')
        ember_builder_add_fact (builder, facts[i].id, _ (facts[i].label), "%s", value);
    }

  ember_damage_report (builder, NULL, ember_input_get_damage (self->folder.input));
  if (self->info.has_estimated_returns)
    ember_builder_warn (builder, _ ("uftrace did not record when calls ended, so all their lengths are "
                                    "estimates. Record without --estimate-return."));
  if (self->info.has_kernel_calls)
    ember_builder_warn (builder, _ ("The kernel functions in this recording are not shown."));

  ember_builder_advise (
      builder, EMBER_FEATURE_STATES,
      _ ("Record without --no-sched or --no-event, and with the sysctl kernel.perf_event_paranoid "
         "at 2 or lower, so that uftrace sees the scheduler’s switches."));
  ember_symbolizer_report (self->symbolizer);
}

static gboolean
load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_auto (Recording) self = { 0 };
  gboolean has_switches;

  if (!ember_uftrace_folder_init (&self.folder, builder, input, error)
      || !ember_uftrace_info_read (&self.info, &self.folder, error)
      || !ember_uftrace_tasks_read (&self.tasks, &self.folder, error))
    return FALSE;

  self.symbolizer = ember_symbolizer_new (builder, options->symbols, EMBER_ADDRESS_INSIDE, error);
  if (self.symbolizer == NULL)
    return FALSE;

  self.modules = ember_uftrace_modules_new (&self.folder, &self.info, self.symbolizer);
  has_switches = ember_uftrace_read_schedule (&self.folder, &self.info, &self.tasks);
  if (!ember_uftrace_load_threads (&self.folder, &self.info, &self.tasks, self.modules,
                                   has_switches ? EMBER_TIMING_SCHEDULED : EMBER_TIMING_WALL, error))
    return FALSE;

  summarize (&self);
  return TRUE;
}

const EmberLoader ember_uftrace_loader = {
  .id = "uftrace",
  .label = N_ ("uftrace recording"),
  .shape = EMBER_SHAPE_FOLDER,
  .takes_symbols = TRUE,
  .detect = detect,
  .load = load,
};
