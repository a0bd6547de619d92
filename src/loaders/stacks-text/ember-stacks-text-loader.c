/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stacks as DTrace, BCC, bpftrace, jstack and macOS's "sample" print them, before any script folds them. */

#include <glib/gi18n.h>

#include "ember-damage.h"
#include "ember-loader.h"
#include "ember-skipped.h"
#include "ember-stacks-text.h"

/* NULL if there is none. */
static const EmberStacksLayout *
find_layout (EmberInput *input)
{
  static const EmberStacksLayout *const layouts[] = {
    &ember_stacks_text_sample, &ember_stacks_text_jstack,   &ember_stacks_text_memleak,
    &ember_stacks_text_wakers, &ember_stacks_text_bpftrace, &ember_stacks_text_dtrace,
  };
  g_autoptr (GString) buffer = g_string_new (NULL);
  EmberSlice head = ember_stacks_text_clean (ember_input_get_text_head (input), buffer);

  for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++)
    if (layouts[i]->recognize (head))
      return layouts[i];

  return NULL;
}

static gboolean
stacks_text_detect (EmberProbe *probe)
{
  return find_layout (probe->input) != NULL;
}

static void
summarize (const EmberStacksText *text, const EmberStacksLayout *layout)
{
  g_autofree char *first =
      g_strdup_printf (_ ("They are skipped. The first is line %lu."), text->first_skipped_line);

  ember_builder_add_fact (text->builder, "variant", _ ("Read as"), "%s", layout->id);
  ember_builder_advise (
      text->builder, EMBER_FEATURE_TIMELINE,
      _ ("These stacks have no times. For a timeline, record with a sampler such as perf."));
  ember_builder_advise (text->builder, EMBER_FEATURE_STATES,
                        _ ("Such stacks are known to be waits only under the heading of BCC’s offcputime, or "
                           "in a thread dump."));

  if (text->is_cut)
    ember_damage_warn ((EmberDamage){ EMBER_DAMAGE_CUT_SHORT, text->n_read }, text->builder, NULL);
  ember_skipped_lose (text->builder, "skipped_stacks", _ ("Stacks without a valid number or indentation"),
                      text->n_skipped, text->n_stacks + text->n_skipped, first);
}

static gboolean
stacks_text_load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  const EmberStacksLayout *layout = find_layout (input);
  g_auto (EmberStacksText) text = { 0 };

  if (layout == NULL)
    layout = &ember_stacks_text_dtrace;

  ember_stacks_text_init (&text, builder, ember_input_open_text (input));
  layout->read (&text);

  if (text.n_stacks == 0 && text.is_cut)
    return ember_damage_fail ((EmberDamage){ EMBER_DAMAGE_CUT_SHORT, text.n_read }, NULL, error);
  if (text.n_stacks == 0 && !layout->has_histograms)
    return ember_fail (error, EMBER_ERROR_EMPTY, _ ("There are no events or samples to show"));
  if (text.n_stacks == 0)
    return ember_fail (
        error, EMBER_ERROR_EMPTY,
        _ ("There are no stacks with a count or a sum in this output of %s. Histograms are not read"),
        layout->id);

  summarize (&text, layout);
  return TRUE;
}

const EmberLoader ember_stacks_text_loader = {
  .id = "stacks-text",
  .label = N_ ("Stacks as text"),
  .detect = stacks_text_detect,
  .load = stacks_text_load,
};
