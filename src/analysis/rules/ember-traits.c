/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-traits.h"

/* Such as "[unknown]", "[libc.so.6]", "0x7f8e0891a26f", "libc.so.6+0x8a26f" and "/lib/libc.so.6". */
static gboolean
is_unnamed (const char *name, const EmberFrame *frame)
{
  return (*name == '[' && frame->file == 0) || g_str_has_prefix (name, "0x") || g_str_has_prefix (name, "<0x")
         || g_str_has_prefix (name, "(unknown)") || strstr (name, "+0x") != NULL
         || (*name == '/' && strstr (name, ".so") != NULL);
}

static EmberTraits
match_frame (EmberRuleMatcher *matcher, const EmberProfile *profile, const EmberFrame *frame)
{
  EmberTraits traits = ember_rule_matcher_match (matcher, ember_profile_get_string (profile, frame->name),
                                                 ember_profile_get_string (profile, frame->file),
                                                 ember_profile_get_string (profile, frame->module));

  if (is_unnamed (ember_profile_get_string (profile, frame->name), frame))
    traits.traits |= EMBER_TRAIT_UNNAMED;

  if (frame->is_builtin && traits.origin == EMBER_ORIGIN_OWN)
    traits.origin = EMBER_ORIGIN_RUNTIME;

  if (frame->category == EMBER_CATEGORY_KERNEL)
    traits.origin = EMBER_ORIGIN_KERNEL;
  else if (frame->category == EMBER_CATEGORY_GC || frame->category == EMBER_CATEGORY_NOT_CODE)
    traits.origin = EMBER_ORIGIN_RUNTIME;
  else if (frame->category == EMBER_CATEGORY_WAKER && !frame->is_borrowed)
    traits = (EmberTraits){ .origin = EMBER_ORIGIN_RUNTIME }; /* it says nothing of the wait under it */

  return traits;
}

static gboolean
differ_only_by_line (const EmberFrame *a, const EmberFrame *b)
{
  return a->name == b->name && a->file == b->file && a->module == b->module && a->category == b->category
         && a->is_builtin == b->is_builtin;
}

/* In a file that has nothing but names, whatever the kernel's entry calls is the kernel's too. A separator
 * above it begins the stack of another thread, the waker. */
static void
spread_kernel (const EmberProfile *profile, EmberTraits *traits)
{
  enum
  {
    IN_PROGRAM,
    IN_KERNEL,
    IN_WAKER
  };
  g_autofree guint8 *sides = g_new0 (guint8, profile->n_stacks);

  for (EmberStackId id = 1; id < profile->n_stacks; id++)
    {
      EmberFrameId frame_id = profile->stacks[id].frame;
      const EmberFrame *frame = &profile->frames[frame_id];
      gboolean is_bare = frame->category == EMBER_CATEGORY_CODE && frame->file == 0 && frame->module == 0;

      sides[id] = sides[profile->stacks[id].parent];
      if (sides[id] == IN_KERNEL && frame->category == EMBER_CATEGORY_NOT_CODE)
        sides[id] = IN_WAKER;
      else if (sides[id] == IN_KERNEL && is_bare)
        traits[frame_id].origin = EMBER_ORIGIN_KERNEL;
      else if (sides[id] == IN_PROGRAM && is_bare && traits[frame_id].origin == EMBER_ORIGIN_KERNEL)
        sides[id] = IN_KERNEL;
    }
}

/* A call that is named after a label's value is still the function that it was. */
static void
inherit (const EmberProfile *profile, EmberTraits *traits)
{
  const EmberProfile *original = profile->original;
  const EmberTraits *inherited = ember_traits_get (original);

  for (EmberStackId id = original->n_stacks; id < profile->n_stacks; id++)
    if (!profile->frames[profile->stacks[id].frame].is_borrowed)
      traits[profile->stacks[id].frame] =
          inherited[original->stacks[ember_profile_get_original_stack (profile, id)].frame];
}

static gpointer
match_frames (const EmberProfile *profile, gconstpointer unused)
{
  g_autoptr (EmberRuleMatcher) matcher = ember_rule_matcher_new ();
  g_autofree EmberFrameId *latest = g_new0 (EmberFrameId, ember_strings_get_count (profile->strings));
  EmberTraits *traits = g_atomic_rc_box_alloc0 (profile->n_frames * sizeof (EmberTraits));

  traits[EMBER_FRAME_NONE].origin = EMBER_ORIGIN_RUNTIME;
  for (EmberFrameId id = 1; id < profile->n_frames; id++)
    {
      const EmberFrame *frame = &profile->frames[id];
      EmberFrameId namesake = latest[frame->name];

      traits[id] = differ_only_by_line (frame, &profile->frames[namesake])
                       ? traits[namesake]
                       : match_frame (matcher, profile, frame);
      latest[frame->name] = id;
    }

  spread_kernel (profile, traits);
  if (profile->original != NULL)
    inherit (profile, traits);

  /* A program can have a schedule() of its own. */
  for (EmberFrameId id = 1; id < profile->n_frames; id++)
    if (traits[id].origin == EMBER_ORIGIN_OWN)
      traits[id].traits &= ~EMBER_TRAIT_SWITCH;

  return traits;
}

const EmberTraits *
ember_traits_get (const EmberProfile *profile)
{
  while (profile->original != NULL && profile->frames == profile->original->frames)
    profile = profile->original;
  return ember_profile_get_derived (profile, "traits", match_frames, NULL);
}

guint
ember_metric_get_off_states (const EmberMetric *metric)
{
  const guint off = 1U << EMBER_STATE_WAIT_CPU | 1U << EMBER_STATE_BLOCKED | 1U << EMBER_STATE_OFF_CPU;

  return metric->flags & EMBER_METRIC_STATES ? off : 0;
}

guint
ember_metric_get_unsure_states (const EmberMetric *metric)
{
  gboolean is_time = metric->unit == EMBER_UNIT_NANOSECONDS || g_str_equal (metric->name, "samples")
                     || (metric->flags & EMBER_METRIC_BASELINE) != 0;

  if (!is_time || (metric->flags & EMBER_METRIC_ON_CPU))
    return 0;

  return 1U << (metric->flags & EMBER_METRIC_STATES ? EMBER_STATE_UNKNOWN : EMBER_STATE_RUNNING);
}
