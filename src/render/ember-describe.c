/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-describe.h"

#include "ember-name.h"
#include "ember-owner.h"
#include "ember-text.h"
#include "ember-units.h"

#include <glib/gi18n.h>

#define MAX_PLACE_BYTES 300
#define LONG_NAME_BYTES 200
#define MAX_MEMO_SIZE 4096

/* In a tooltip. The side panel shows all labels. */
#define MAX_LABELS 8

/* "Label: value" or "Label: value (remark)". An SVG has thousands of tooltips, which printf() would slow
 * down. */
static void
add_fact (GString *text, const char *label, const char *value, const char *remark)
{
  g_string_append_c (text, '\n');
  g_string_append (text, label);
  g_string_append (text, ": ");
  ember_text_append_line (text, value, MAX_PLACE_BYTES);

  if (remark != NULL)
    {
      g_string_append (text, " (");
      g_string_append (text, remark);
      g_string_append_c (text, ')');
    }
}

/* What a share is a share of. */
typedef struct
{
  const EmberMetric *metric;
  gint64 weight;
  gboolean is_call; /* the duration of a call; else it is the whole graph, as in the table and the panel */
  gboolean is_estimate;
} Whole;

static void
add_weight (GString *text, const char *label, gint64 weight, const Whole *whole)
{
  g_autofree char *value =
      ember_mark_estimate (ember_format_weight (whole->metric, weight), whole->is_estimate);
  g_autofree char *share = ember_format_share ((double) weight, (double) whole->weight);
  /* Translators: %s is a percentage. */
  g_autofree char *of_call = whole->is_call ? g_strdup_printf (_ ("%s of the duration"), share) : NULL;

  add_fact (text, label, value, whole->is_call ? of_call : share);
}

/* One side of the CPU, with its states beneath it unless the heading says it all. */
static void
add_side (GString *text, const EmberWeight *weight, gboolean on_cpu, const Whole *whole)
{
  gint64 part = on_cpu ? ember_weight_get_on_cpu (weight) : ember_weight_get_off_cpu (weight);

  add_weight (text, on_cpu ? _ ("On CPU") : _ ("Off CPU"), part, whole);
  if (part == weight->by_state[on_cpu ? EMBER_STATE_RUNNING : EMBER_STATE_OFF_CPU])
    return;

  for (EmberState state = 0; state < EMBER_N_STATES; state++)
    if (weight->by_state[state] != 0
        && (on_cpu ? ember_state_is_on_cpu (state) : ember_state_is_off_cpu (state)))
      {
        g_autofree char *label = g_strconcat ("\u2003", ember_state_get_label (state), NULL);

        add_weight (text, label, weight->by_state[state], whole);
      }
}

static void
add_states (GString *text, const EmberWeight *weight, const Whole *whole)
{
  add_side (text, weight, TRUE, whole);
  add_side (text, weight, FALSE, whole);
  if (weight->by_state[EMBER_STATE_UNKNOWN] != 0)
    add_weight (text, ember_state_get_label (EMBER_STATE_UNKNOWN), weight->by_state[EMBER_STATE_UNKNOWN],
                whole);
}

/* A very long name is cut, or cannot be read, so it is given again without its arguments. */
static void
add_short_name (GString *text, const char *full)
{
  g_auto (EmberName) name = { 0 };

  if (strlen (full) <= LONG_NAME_BYTES)
    return;

  ember_name_init (&name, full);
  if (strlen (name.plain) <= LONG_NAME_BYTES)
    add_fact (text, _ ("Function"), name.plain, NULL);
}

static void
add_place (GString *text, const EmberProfile *profile, EmberFrameId id)
{
  const EmberFrame *frame = &profile->frames[id];

  if (frame->category != EMBER_CATEGORY_CODE && frame->category != EMBER_CATEGORY_NOT_CODE)
    add_fact (text, _ ("Category"), ember_category_get_label (frame->category), NULL);
  if (frame->module != 0)
    add_fact (text, _ ("Module"), ember_profile_get_string (profile, frame->module), NULL);
  if (frame->file != 0)
    add_fact (text, _ ("File"), ember_profile_get_string (profile, frame->file), NULL);
}

char *
ember_describe_change (const EmberScaling *scaling, const EmberChange *change)
{
  g_autofree char *size = ember_scaling_format (scaling, change->change, TRUE);
  g_autofree char *growth = NULL;

  if (change->change == 0)
    return g_steal_pointer (&size);

  /* "New" and "gone" would be wrong for calls, which have no before and after. */
  if (scaling->mode == EMBER_COMPARE_PER_CALL && (change->before == 0 || change->after == 0))
    growth = g_strdup (change->before == 0 ? _ ("only in slow calls") : _ ("only in typical calls"));
  else
    growth = ember_format_growth (ember_change_get_growth (change));

  return g_strdup_printf ("%s (%s)", size, growth);
}

char *
ember_describe_sides (const EmberScaling *scaling, const EmberChange *change)
{
  g_autofree char *before = ember_scaling_format (scaling, change->before, FALSE);
  g_autofree char *after = ember_scaling_format (scaling, change->after, FALSE);

  return g_strdup_printf ("%s → %s", before, after);
}

static void
add_comparison (GString *text, const EmberFlame *flame, guint32 node)
{
  const EmberComparison *comparison = flame->comparison;
  const EmberScaling *scaling = &comparison->scaling;
  gboolean is_per_call = scaling->mode == EMBER_COMPARE_PER_CALL;
  const char *remark = is_per_call ? _ ("per call") : NULL;
  EmberChange total = ember_comparison_get_change (comparison, flame->side, node, TRUE);
  EmberChange self = ember_comparison_get_change (comparison, flame->side, node, FALSE);
  g_autofree char *before = ember_scaling_format (scaling, total.before, FALSE);
  g_autofree char *after = ember_scaling_format (scaling, total.after, FALSE);
  g_autofree char *total_change = ember_describe_change (scaling, &total);
  g_autofree char *self_change = ember_describe_change (scaling, &self);

  add_fact (text, ember_comparison_get_side_label (comparison, EMBER_SIDE_BEFORE), before, remark);
  add_fact (text, ember_comparison_get_side_label (comparison, EMBER_SIDE_AFTER), after, remark);
  add_fact (text, is_per_call ? _ ("Difference in total") : _ ("Change in total"), total_change, NULL);
  if (self.change != 0 && !flame->graph->query->bottom_up)
    add_fact (text, is_per_call ? _ ("Difference in self") : _ ("Change in self"), self_change, NULL);
  if (total.is_noise && total.change != 0)
    g_string_append_printf (text, "\n%s", _ ("The change is within sampling noise."));
}

/* Compared byte by byte, so it has no padding. */
typedef struct
{
  EmberWeight total;
  gint64 self;
  guint64 calls;
  guint64 has_self;
} Figures;

static Figures
get_figures (const EmberCallgraph *graph, guint32 node, const EmberRemainder *remainder)
{
  if (remainder != NULL)
    return (Figures){ remainder->total };

  if (node == EMBER_ROOT_NODE || graph->top_down != NULL)
    return (Figures){ ember_callgraph_get_total_weight (graph, node) };

  EmberWeight spent = ember_callgraph_get_spent (graph, node);

  return (Figures){ ember_callgraph_get_total_weight (graph, node), ember_weight_get_sum (&spent),
                    graph->has_calls ? ember_callgraph_get_calls (graph, node).count : 0, TRUE };
}

static void
add_figures (GString *text, const EmberCallgraph *graph, const Figures *figures)
{
  const Whole whole = { graph->metric, ember_callgraph_get_total (graph, EMBER_ROOT_NODE),
                        .is_estimate = graph->is_estimate };
  g_autofree char *calls = figures->calls > 0 ? ember_format_calls (graph->metric, figures->calls) : NULL;

  add_weight (text, _ ("Total"), ember_weight_get_sum (&figures->total), &whole);
  if (figures->has_self)
    add_weight (text, _ ("Self"), figures->self, &whole);
  if (calls != NULL)
    add_fact (text, _ ("Calls"), calls, NULL);
  if (ember_callgraph_has_states (graph))
    add_states (text, &figures->total, &whole);
}

static guint
hash_figures (gconstpointer key)
{
  const Figures *figures = key;
  guint64 hash = (guint64) ember_weight_get_sum (&figures->total) * 31 + (guint64) figures->self;

  return g_int64_hash (&hash);
}

static gboolean
figures_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (Figures)) == 0;
}

GHashTable *
ember_describe_new_memo (void)
{
  return g_hash_table_new_full (hash_figures, figures_equal, g_free, g_free);
}

static void
recall_figures (GString *text, const EmberCallgraph *graph, Figures figures, GHashTable *memo)
{
  const char *words = memo != NULL ? g_hash_table_lookup (memo, &figures) : NULL;
  gsize start = text->len;

  if (words != NULL)
    {
      g_string_append (text, words);
      return;
    }

  add_figures (text, graph, &figures);
  if (memo != NULL && g_hash_table_size (memo) < MAX_MEMO_SIZE)
    g_hash_table_insert (memo, g_memdup2 (&figures, sizeof figures), g_strdup (text->str + start));
}

char *
ember_describe_count_of_narrow (guint32 count)
{
  g_autofree char *number = ember_format_count (count);

  return g_strdup_printf (ngettext ("%s narrow frame", "%s narrow frames", count), number);
}

void
ember_describe_flame_box (GString *text, const EmberFlame *flame, guint32 node,
                          const EmberRemainder *remainder, GHashTable *memo)
{
  const EmberCallgraph *graph = flame->graph;
  g_autofree char *count = remainder != NULL ? ember_describe_count_of_narrow (remainder->count) : NULL;

  ember_text_append_line (text, count != NULL ? count : ember_callgraph_get_name (graph, node),
                          EMBER_DESCRIBE_MAX_NAME_BYTES);
  if (remainder == NULL && ember_by_names_functions (graph->query->by))
    add_short_name (text, ember_callgraph_get_name (graph, node));
  if (flame->comparison == NULL)
    recall_figures (text, graph, get_figures (graph, node, remainder), memo);
  if (remainder != NULL)
    return;

  if (flame->comparison != NULL)
    add_comparison (text, flame, node);

  /* A node that merges a file or a module has the frame of just one of its functions. */
  if (ember_by_names_functions (graph->query->by))
    add_place (text, graph->profile, graph->nodes[node].frame);
}

char *
ember_describe_thread (const EmberThread *thread)
{
  const char *title = ember_thread_get_title (thread);

  return ember_owner_name_has_id (title, thread->id) ? g_strdup (title)
                                                     : g_strdup_printf ("%s (%s)", title, thread->id);
}

static const char *
get_duration_remark (const EmberTimeIndex *time_index, const EmberBox *box)
{
  if (ember_time_index_is_part_of_call (time_index, box))
    return _ ("part of a call: the rest is filtered out");

  return ember_time_index_is_unfinished (time_index, box) ? _ ("unfinished: the recording ends first") : NULL;
}

static void
add_call (GString *text, const EmberTimeIndex *time_index, const EmberBox *box)
{
  static const EmberMetric elapsed = { .name = "wall", .unit = EMBER_UNIT_NANOSECONDS };
  gint64 length_ns = box->range.end_ns - box->range.start_ns;
  g_autofree char *duration = ember_format_duration ((double) length_ns);
  g_autofree char *start = ember_format_time (box->range.start_ns, MAX (length_ns / 100, 1));
  EmberWeight states = { 0 };

  add_fact (text, _ ("Duration"), duration, get_duration_remark (time_index, box));
  add_fact (text, _ ("Start"), start, NULL);

  if (length_ns > 0 && ember_profile_has (ember_time_index_get_profile (time_index), EMBER_FEATURE_STATES))
    {
      ember_time_index_get_activity (time_index, box->thread, box->range, 1, &states);
      add_states (text, &states, &(Whole){ &elapsed, ember_weight_get_sum (&states), TRUE });
    }
}

static void
add_labels (GString *text, const EmberLabels *labels)
{
  EmberLabel label;

  for (guint count = 0; ember_labels_next (&labels, &label) && count <= MAX_LABELS; count++)
    {
      g_autoptr (GString) key = g_string_new (NULL);

      ember_text_append_line (key, label.key, MAX_PLACE_BYTES);
      if (count < MAX_LABELS)
        add_fact (text, key->str, label.value, NULL);
      else
        g_string_append (text, "\n…");
    }
}

void
ember_describe_marker (GString *text, const EmberProfile *profile, const EmberMarker *marker)
{
  gint64 length_ns = marker->end_ns - marker->start_ns;
  g_autofree char *duration = ember_format_duration ((double) length_ns);
  g_autofree char *start =
      ember_format_time (marker->start_ns - profile->start_ns, MAX (length_ns / 100, 1000));

  ember_text_append_line (text, ember_profile_get_string (profile, marker->name),
                          EMBER_DESCRIBE_MAX_NAME_BYTES);
  if (length_ns > 0)
    add_fact (text, _ ("Duration"), duration, marker->is_unfinished ? _ ("never ended") : NULL);
  add_fact (text, _ ("Start"), start, NULL);
  add_labels (text, marker->labels);
}

char *
ember_describe_wait (const EmberProfile *profile, const EmberWait *wait)
{
  gint64 length_ns = wait->range.end_ns - wait->range.start_ns;
  g_autofree char *duration = ember_format_duration ((double) length_ns);
  g_autofree char *end = ember_format_time (wait->range.end_ns, MAX (length_ns / 100, 1));
  g_autofree char *waker = NULL;
  g_autoptr (GString) line = NULL;

  if (wait->waker == EMBER_WAKER_INTERRUPT)
    /* Translators: a duration, and an instant. */
    return g_strdup_printf (_ ("Waited %s, until an interrupt woke it at %s."), duration, end);
  if (wait->waker == EMBER_NONE)
    return g_strdup_printf (_ ("Waited %s. The file does not say who woke it."), duration);

  waker = ember_describe_thread (&profile->threads[wait->waker]);
  ember_text_append_line (line = g_string_new (NULL), waker, MAX_PLACE_BYTES);
  /* Translators: a duration, a thread, and an instant. */
  return g_strdup_printf (_ ("Waited %s, until %s woke it at %s."), duration, line->str, end);
}

void
ember_describe_chart_box (GString *text, const EmberTimeIndex *time_index, const EmberBox *box)
{
  const EmberProfile *profile = ember_time_index_get_profile (time_index);
  EmberFrameId frame = ember_time_index_get_stacks (time_index)[box->stack].frame;
  g_autofree char *thread = ember_describe_thread (&profile->threads[box->thread]);

  ember_text_append_line (text, ember_profile_get_function_name (profile, frame),
                          EMBER_DESCRIBE_MAX_NAME_BYTES);
  add_short_name (text, ember_profile_get_function_name (profile, frame));

  if (box->is_many)
    g_string_append_printf (text, "\n%s", _ ("One of several calls that are too short to draw."));
  else
    add_call (text, time_index, box);

  add_fact (text, _ ("Thread"), thread, NULL);
  add_place (text, profile, frame);
  add_labels (text, ember_time_index_get_labels (time_index, box));
}
