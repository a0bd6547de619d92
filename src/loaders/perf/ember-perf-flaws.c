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
ember_perf_flaws_add_sample (EmberPerfFlaws *self, const EmberPerfStack *stack, gboolean has_chain)
{
  self->n_samples++;

  if (stack->has_unnamed_leaf)
    {
      if (stack->module >= self->unnamed_by_module->len)
        g_array_set_size (self->unnamed_by_module, stack->module + 1);
      g_array_index (self->unnamed_by_module, guint64, stack->module)++;
      self->n_unnamed++;
    }

  /* Even a whole chain often ends in a stray address, below the C library's start-up code. */
  if (!has_chain || stack->has_entry_point)
    return;

  if (stack->depth == MAX_STACK)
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

static void
report_samples (const EmberPerfFlaws *self, EmberBuilder *builder)
{
  g_autofree char *cure = dup_cure_for_unnamed (self, builder);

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
  ember_skipped_report (builder, "unnamed_samples", _ ("Samples in code without symbols"), self->n_unnamed,
                        self->n_samples, cure);
}

void
ember_perf_flaws_report (const EmberPerfFlaws *self, EmberBuilder *builder, GPtrArray *parts)
{
  EmberPerfPart sum = { 0 };
  guint64 n_records = 0;
  guint64 n_lost;

  for (guint i = 0; i < parts->len; i++)
    {
      const EmberPerfPart *part = g_ptr_array_index (parts, i);

      n_records += part->records->len;
      sum.n_lines += part->n_lines;
      sum.n_unread_frames += part->n_unread_frames;
      sum.n_stray_frames += part->n_stray_frames;
      sum.n_other_lines += part->n_other_lines;
      sum.n_lost_records += part->n_lost_records;
      sum.n_lost_samples += part->n_lost_samples;
    }

  n_lost = MAX (sum.n_lost_records, sum.n_lost_samples);
  ember_skipped_lose (builder, "lost_samples", _ ("Samples that perf lost"), n_lost, n_lost + n_records,
                      _ ("Record with a larger buffer (-m) or at a lower rate (-F)."));
  report_samples (self, builder);

  ember_skipped_lose (
      builder, "unread_frames", _ ("Lines within a stack that are no frames"), sum.n_unread_frames,
      sum.n_lines,
      _ ("Those stacks may lack a frame. Run “perf script” again, and save its output unchanged."));
  ember_skipped_lose (builder, "stray_frames", _ ("Lines with a frame of no sample"), sum.n_stray_frames,
                      sum.n_lines, _ ("They follow a blank line or an unreadable header, and are skipped."));
  ember_skipped_report (
      builder, "skipped_lines", _ ("Lines that are no part of a sample"), sum.n_other_lines, sum.n_lines,
      _ ("They are skipped. Run “perf script” without -F, and with no other output in the same file."));
}
