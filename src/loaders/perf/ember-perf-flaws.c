/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-flaws.h"

#include <glib/gi18n.h>

#include "ember-skipped.h"

/* The default of kernel.perf_event_max_stack, and of the option --max-stack of `perf script`. */
#define MAX_STACK 127

/* In fewer samples, stacks of one frame say little about how the program was built. */
#define MIN_SAMPLES 10

void
ember_perf_flaws_init (EmberPerfFlaws *self)
{
  *self = (EmberPerfFlaws){ .unnamed_by_module = g_array_new (FALSE, TRUE, sizeof (guint64)) };
}

void
ember_perf_flaws_clear (EmberPerfFlaws *self)
{
  g_clear_pointer (&self->unnamed_by_module, g_array_unref);
}

void
ember_perf_flaws_add_batch (EmberPerfFlaws *self, const EmberPerfBatch *batch)
{
  self->n_records += batch->records->len;
  self->n_lost_records += batch->n_lost_records;
  self->n_lost_samples += batch->n_lost_samples;
}

void
ember_perf_flaws_add_sample (EmberPerfFlaws *self, const EmberPerfStack *stack, EmberPerfChain chain)
{
  self->n_samples++;

  if (stack->has_unnamed_leaf)
    {
      if (stack->module >= self->unnamed_by_module->len)
        g_array_set_size (self->unnamed_by_module, stack->module + 1);
      g_array_index (self->unnamed_by_module, guint64, stack->module)++;
      self->n_unnamed++;
    }

  self->n_out_of_dump += chain == EMBER_PERF_CHAIN_OUT_OF_DUMP;

  /* Even a whole chain often ends in a stray address, below the C library's start-up code. */
  if ((chain != EMBER_PERF_CHAIN_GIVEN && chain != EMBER_PERF_CHAIN_STUCK) || stack->has_entry_point)
    return;

  if (chain == EMBER_PERF_CHAIN_STUCK)
    self->n_stuck++;
  else if (stack->depth == MAX_STACK)
    self->n_truncated++;
  else if (stack->has_unknown_root)
    self->n_broken++;
  else if (stack->user_depth == 1)
    self->n_rootless++;
}

static char *
dup_cure_for_unnamed (const EmberPerfFlaws *self, EmberBuilder *builder)
{
  const guint64 *counts = (const guint64 *) self->unnamed_by_module->data;
  EmberStringId most = 0;
  const char *module;

  for (EmberStringId id = 1; id < self->unnamed_by_module->len; id++)
    if (counts[id] > counts[most])
      most = id;

  module = ember_builder_get_string (builder, most);
  if (most == 0 || g_str_has_prefix (module, "perf-"))
    return g_strdup (
        _ ("They are mostly in no known program or library. If that is compiled code of Java, Node.js "
           "or another runtime, have it write a perf map."));
  if (g_str_has_prefix (module, "[kernel"))
    return g_strdup (
        _ ("They are mostly in the kernel. Record as root, or with the sysctl kernel.kptr_restrict at 0."));

  return g_strdup_printf (
      _ ("More of them are in %s than anywhere else. Install its debugging symbols or use an "
         "unstripped build, then open perf.data or run “perf script” again."),
      module);
}

void
ember_perf_flaws_report (const EmberPerfFlaws *self, EmberBuilder *builder)
{
  g_autofree char *cure = dup_cure_for_unnamed (self, builder);
  guint64 n_lost = MAX (self->n_lost_records, self->n_lost_samples);

  ember_skipped_lose (builder, "lost_samples", _ ("Samples that perf lost"), n_lost, n_lost + self->n_records,
                      _ ("Record with a larger buffer (-m) or at a lower rate (-F)."));
  ember_skipped_report (
      builder, "broken_stacks", _ ("Samples with broken stacks"),
      self->n_broken + (self->n_samples >= MIN_SAMPLES ? self->n_rootless : 0), self->n_samples,
      _ ("Their callers are missing, so totals are too low. Build with -fno-omit-frame-pointer, "
         "or record with “--call-graph dwarf”, or “--call-graph dwarf,65528” for deep stacks."));
  ember_skipped_report (
      builder, "truncated_stacks", _ ("Samples with stacks cut at 127 frames"), self->n_truncated,
      self->n_samples,
      _ ("Their outermost callers are missing. Raise the sysctl kernel.perf_event_max_stack, and "
         "give “perf script” a larger --max-stack."));
  ember_skipped_report (builder, "stacks_beyond_dump", _ ("Samples with more stack than was recorded"),
                        self->n_out_of_dump, self->n_samples,
                        _ ("“[unknown]” stands for their outermost callers. Record with “--call-graph "
                           "dwarf,65528” for perf, or “--stack-size 60” for emberline-cli."));
  ember_skipped_report (
      builder, "stuck_stacks", _ ("Samples whose stacks could not be unwound"), self->n_stuck,
      self->n_samples,
      _ ("Their callers are missing, so totals are too low. Unwinding takes the very programs and "
         "libraries that ran: supply them with --symbols, or with Load Symbols in the window."));
  ember_skipped_report (builder, "unnamed_samples", _ ("Samples in code without symbols"), self->n_unnamed,
                        self->n_samples, cure);
}
