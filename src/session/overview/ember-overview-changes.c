/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The findings of a comparison: its headline, and what grew and shrank most. */

#include "ember-overview-private.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-numbers.h"
#include "ember-units.h"

#define MAX_OF_A_KIND 2

/* What a change needs to be named: of the larger side's total, and of the largest change. */
#define MIN_SHARE_OF_TOTAL 0.02
#define MIN_SHARE_OF_LARGEST 0.1

/* A function on both sides. Namesakes are one, since their unique names differ from file to file. */
typedef struct
{
  const EmberCulprit *heaviest[2]; /* these two are by EmberSide; NULL where the side lacks it */
  EmberWeight weights[2];
  EmberChange change;
} Pair;

typedef struct
{
  EmberOverview *overview;
  EmberCallgraph *graphs[2];
  EmberScaling scaling;
} Changes;

static void
add_headline (EmberOverview *self)
{
  const EmberComparison *comparison = self->result->comparison;
  EmberScaling scaling = ember_comparison_get_totals_scaling (comparison);
  EmberChange change = ember_scaling_compare_totals (&scaling);
  EmberFinding finding = { EMBER_FINDING_CHANGE, .value = change.change, .unit = scaling.unit };
  g_autofree char *before = ember_scaling_format (&scaling, change.before, FALSE);
  g_autofree char *after = ember_scaling_format (&scaling, change.after, FALSE);

  if (scaling.mode == EMBER_COMPARE_PER_CALL)
    {
      g_autofree char *name = ember_overview_dup_short_name (self->result->request->function);

      finding.heading = _ ("Typical and slow");
      finding.figure = ember_scaling_format (&scaling, change.change, TRUE);
      finding.name = g_strdup (self->result->request->function);
      finding.link.kind = EMBER_LINK_FUNCTION;
      /* Translators: a function, and two durations. */
      finding.text =
          g_strdup_printf (_ ("A typical call of %s takes %s, and a slow one %s."), name, before, after);
    }
  else if (self->result->request->base_rest)
    {
      finding.heading = _ ("This part");
      finding.figure = ember_format_share (change.after, change.before + change.after);
      finding.text = g_strdup_printf (_ ("This part has %s, and the rest %s."), after, before);
    }
  else
    {
      g_autofree char *growth = ember_format_growth (ember_change_get_growth (&change));

      finding.figure = g_strdup_printf ("%s → %s%s%s", before, after, *growth != '\0' ? ", " : "", growth);
      finding.text =
          g_strdup_printf (change.is_noise && change.change != 0
                               ? _ ("The total went from %s to %s, which sampling alone can explain.")
                               : _ ("The total went from %s to %s."),
                           before, after);
    }

  ember_overview_add (self, finding);
}

static char *
describe_change (const Changes *self, const char *name, const Pair *pair, const char *callee)
{
  g_autofree char *before = ember_scaling_format (&self->scaling, pair->change.before, FALSE);
  g_autofree char *after = ember_scaling_format (&self->scaling, pair->change.after, FALSE);

  /* Translators: in these sentences a function comes first, then two amounts, and last a function of a
   * library. */
  if (self->scaling.mode == EMBER_COMPARE_PER_CALL)
    return callee != NULL
               ? g_strdup_printf (_ ("%s takes %s in a typical call and %s in a slow one, mostly in %s."),
                                  name, before, after, callee)
               : g_strdup_printf (_ ("%s takes %s in a typical call and %s in a slow one."), name, before,
                                  after);
  if (self->overview->result->request->base_rest)
    return g_strdup_printf (_ ("%s has %s here, and %s in the rest."), name, after, before);
  if (callee == NULL)
    return g_strdup_printf (_ ("%s went from %s to %s."), name, before, after);

  return pair->change.change > 0
             ? g_strdup_printf (_ ("%s went from %s to %s, now mostly in %s."), name, before, after, callee)
             : g_strdup_printf (_ ("%s went from %s to %s; it was mostly in %s."), name, before, after,
                                callee);
}

/* Nothing has grown where both sides are of one recording. NULL where something has. */
static const char *
get_heading (const Changes *self, gboolean grew)
{
  if (self->scaling.mode == EMBER_COMPARE_PER_CALL)
    return grew ? _ ("More in slow calls") : _ ("More in typical calls");

  return self->overview->result->request->base_rest ? _ ("More here than in the rest") : NULL;
}

static void
add_change (const Changes *self, const Pair *pair, double all_changes)
{
  gboolean grew = pair->change.change > 0;
  EmberSide named = pair->heaviest[EMBER_SIDE_AFTER] != NULL ? EMBER_SIDE_AFTER : EMBER_SIDE_BEFORE;
  EmberSide larger = grew ? EMBER_SIDE_AFTER : EMBER_SIDE_BEFORE;
  const char *name = ember_node_name_get_text (self->graphs[named]->profile, pair->heaviest[named]->name_id);
  EmberScaling absolute = ember_comparison_get_totals_scaling (self->overview->result->comparison);
  g_autofree char *short_name = ember_overview_dup_short_name (name);
  g_autofree char *callee =
      pair->heaviest[larger] != NULL
          ? ember_overview_dup_main_callee (self->graphs[larger]->profile, pair->heaviest[larger])
          : NULL;

  ember_overview_add (self->overview,
                      (EmberFinding){
                          .kind = grew ? EMBER_FINDING_GREW : EMBER_FINDING_SHRANK,
                          .name = g_strdup (name),
                          .value = ember_scaling_compare (&absolute, &pair->weights[EMBER_SIDE_BEFORE],
                                                          &pair->weights[EMBER_SIDE_AFTER])
                                       .change,
                          .unit = absolute.unit,
                          .share = fabsl (pair->change.change) / all_changes,
                          .figure = ember_scaling_format (&self->scaling, pair->change.change, TRUE),
                          .text = describe_change (self, short_name, pair, callee),
                          .heading = get_heading (self, grew),
                          .link.kind = EMBER_LINK_FUNCTION,
                      });
}

static void
pair_up (GArray *pairs, GHashTable *by_name, const EmberProfile *profile, const GArray *culprits,
         EmberSide side)
{
  for (guint i = 0; i < culprits->len; i++)
    {
      const EmberCulprit *culprit = &g_array_index (culprits, EmberCulprit, i);
      const char *name = ember_node_name_get_bare_text (profile, culprit->name_id);
      guint number = GPOINTER_TO_UINT (g_hash_table_lookup (by_name, name));
      Pair *pair;

      if (number == 0)
        {
          number = g_array_set_size (pairs, pairs->len + 1)->len;
          g_hash_table_insert (by_name, (gpointer) name, GUINT_TO_POINTER (number));
        }

      pair = &g_array_index (pairs, Pair, number - 1);
      ember_weight_merge (&pair->weights[side], &culprit->by_state);
      if (pair->heaviest[side] == NULL)
        pair->heaviest[side] = culprit;
    }
}

static int
compare_pairs (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (fabsl (((const Pair *) b)->change.change), fabsl (((const Pair *) a)->change.change));
}

/* Those in the direction of the largest change come first. */
static void
add_largest (const Changes *self, const GArray *pairs, double all_changes)
{
  const Pair *sorted = (const Pair *) pairs->data;
  EmberChange whole = ember_scaling_compare_totals (&self->scaling);
  double least = MAX (MIN_SHARE_OF_TOTAL * MAX (whole.before, whole.after),
                      MIN_SHARE_OF_LARGEST * fabsl (sorted->change.change));

  /* Of a part beside the rest, only what it has more of is an answer. */
  gboolean is_part = self->overview->result->request->base_rest;

  for (guint round = 0; round < (is_part ? 1 : 2); round++)
    {
      gboolean wants_growth = is_part || (sorted->change.change > 0) == (round == 0);

      for (guint i = 0, n_added = 0;
           i < pairs->len && n_added < MAX_OF_A_KIND && fabsl (sorted[i].change.change) > least; i++)
        if ((sorted[i].change.change > 0) == wants_growth && !sorted[i].change.is_noise)
          {
            add_change (self, &sorted[i], all_changes);
            n_added++;
          }
    }
}

static void
add_changes (const Changes *self)
{
  g_autoptr (GArray) after = ember_culprits_new (self->graphs[EMBER_SIDE_AFTER], EMBER_COST_ANY);
  g_autoptr (GArray) before = ember_culprits_new (self->graphs[EMBER_SIDE_BEFORE], EMBER_COST_ANY);
  g_autoptr (GArray) pairs = g_array_new (FALSE, TRUE, sizeof (Pair));
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  double all_changes = 0;

  pair_up (pairs, by_name, self->graphs[EMBER_SIDE_AFTER]->profile, after, EMBER_SIDE_AFTER);
  pair_up (pairs, by_name, self->graphs[EMBER_SIDE_BEFORE]->profile, before, EMBER_SIDE_BEFORE);

  for (guint i = 0; i < pairs->len; i++)
    {
      Pair *pair = &g_array_index (pairs, Pair, i);

      pair->change = ember_scaling_compare (&self->scaling, &pair->weights[EMBER_SIDE_BEFORE],
                                            &pair->weights[EMBER_SIDE_AFTER]);
      all_changes += fabsl (pair->change.change);
    }

  g_array_sort (pairs, compare_pairs);
  if (all_changes > 0)
    add_largest (self, pairs, all_changes);
}

gboolean
ember_overview_find_changes (EmberOverview *self, GError **error)
{
  const EmberResult *result = self->result;
  EmberComparison *comparison = result->comparison;
  const EmberDocument *base = result->base != NULL ? result->base : result->document;
  g_autoptr (EmberCallgraph) before = NULL;

  add_headline (self);
  if (ember_result_compares_calls (result))
    {
      ember_overview_find_shared_label (self);
      if (ember_by_names_functions (result->graph->query->by))
        add_changes (
            &(Changes){ self, { comparison->graphs[0], comparison->graphs[1] }, comparison->scaling });
      return TRUE;
    }

  before = ember_overview_dup_graph (base->analyzer, comparison->graphs[EMBER_SIDE_BEFORE], self->job, error);
  if (before == NULL)
    return FALSE;

  add_changes (&(Changes){ self,
                           { [EMBER_SIDE_AFTER] = self->graph, [EMBER_SIDE_BEFORE] = before },
                           ember_scaling_make (before, self->graph, comparison->scaling.mode, 0, 0) });
  return TRUE;
}
