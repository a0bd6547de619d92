/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-stack.h"

static const char *const entry_points[] = {
  "main",
  "_start",
  "__libc_start_main",
  "__libc_start_call_main",
  "start_thread",
  "_dl_start",
  "clone",
  "__clone",
  "clone3",
  "__clone3",
  "thread_start",
  "_dl_start_user",
  "runtime.goexit",
  "runtime.goexit.abi0",
  "runtime.main",
  "runtime.mstart",
  "runtime.mstart.abi0",
  NULL,
};

/* On x86 and ARM. */
static gboolean
is_interrupt (const char *name)
{
  static const char *const prefixes[] = {
    "asm_sysvec_",     "asm_common_interrupt", "apic_timer_interrupt",
    "do_IRQ",          "handle_irq_event",     "hrtimer_interrupt",
    "handle_softirqs", "__do_softirq",         "__softirqentry_text_start",
    "gic_handle_irq",  "el1_interrupt",        "el0_interrupt",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (name, prefixes[i]))
      return TRUE;

  return FALSE;
}

EmberPerfFrame
ember_perf_frame_add (EmberBuilder *builder, const EmberFrame *frame, gboolean is_inlined,
                      gboolean is_unnamed)
{
  const char *name = ember_builder_get_string (builder, frame->name);
  gboolean is_kernel = frame->category == EMBER_CATEGORY_KERNEL;

  return (EmberPerfFrame){
    .id = ember_builder_add_frame (builder, frame),
    .module = frame->module,
    .is_inlined = is_inlined,
    .is_unnamed = is_unnamed,
    .is_kernel = is_kernel,
    .is_entry_point = g_strv_contains (entry_points, name),
    .is_interrupt = is_kernel && is_interrupt (name),
  };
}

void
ember_perf_stack_push (EmberPerfStack *self, EmberBuilder *builder, const EmberPerfFrame *frame)
{
  if (self->stack == EMBER_STACK_EMPTY)
    self->has_unknown_root = frame->is_unnamed && frame->module == 0 && !frame->is_kernel;

  if (!frame->is_inlined && self->depth < G_MAXUINT8)
    {
      self->depth++;
      self->user_depth += !frame->is_kernel;
    }

  self->stack = ember_builder_add_stack (builder, self->stack, frame->id);
  self->module = frame->module;
  self->has_unnamed_leaf = frame->is_unnamed;
  self->has_entry_point |= frame->is_entry_point;
  self->has_kernel_names |= frame->is_kernel && !frame->is_unnamed;
  self->has_interrupt |= frame->is_interrupt;
}
