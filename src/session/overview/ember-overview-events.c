/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What wakeups, markers and labels add to the Overview. */

#include "ember-overview-private.h"

#include <glib/gi18n.h>

#include "ember-awaited.h"
#include "ember-event-list.h"
#include "ember-numbers.h"
#include "ember-rewrite.h"
#include "ember-table.h"
#include "ember-units.h"

/* Of all that is not idle. */
#define MIN_AWAITED_SHARE 0.02

/* Its function is named if it has this much of the time that a thread was waited for. */
#define MIN_FUNCTION_SHARE 0.3

/* A slow marker has so many others of its name, takes so many times their mean, and lies between these shares
 * of the range. */
#define MIN_OTHER_MARKERS 4
#define MIN_SLOW_FACTOR 5
#define MIN_MARKER_SHARE 0.02
#define MAX_MARKER_SHARE 0.5

/* So many functions are named with their heaviest value, if that has this share. */
#define MAX_SPLIT_FINDINGS 3
#define MIN_SPLIT_SHARE 0.05

/* Unasked, so many labels of samples are named, if one value has a large part of the weight but not all. */
#define MAX_DIVIDING_LABELS 2
#define MAX_TRIED_LABELS 20
#define MIN_DIVIDING_SHARE 0.3
#define MAX_DIVIDING_SHARE 0.98

/* The names with the longest markers are tried. */
#define MAX_TRIED_NAMES 100

/* The rows that a split has made of one function, or the roots that it has given samples. */
typedef struct
{
  const EmberTableRow *heaviest;
  guint n_rows;
} SplitFunction;

static gint64
get_total (const EmberTableRow *row)
{
  return ember_weight_get_sum (&row->total);
}

static int
compare_split_functions (gconstpointer a, gconstpointer b)
{
  const SplitFunction *left = a;
  const SplitFunction *right = b;
  int order = EMBER_COMPARE (get_total (right->heaviest), get_total (left->heaviest));

  return order != 0 ? order : strcmp (left->heaviest->name, right->heaviest->name);
}

static EmberFinding
make_split_finding (const EmberOverview *self, const char *whole_name, gint64 total)
{
  EmberFinding finding = ember_overview_weigh (self, EMBER_FINDING_SPLIT, total);
  g_autofree char *name = ember_overview_dup_short_name (whole_name);
  g_autofree char *weight = ember_format_weight (self->graph->metric, total);

  finding.name = g_strdup (whole_name);
  finding.link.kind = EMBER_LINK_FUNCTION;
  finding.figure = ember_format_share (finding.share, 1);
  finding.text = g_strdup_printf (_ ("%s accounts for %s (%s)."), name, finding.figure, weight);
  return finding;
}

/* By frame that the split has added to @profile: the name of the function that it was made of, or 0 for the
 * root of a sample. */
static EmberStringId *
dup_split_names (const EmberProfile *profile)
{
  const EmberProfile *loaded = ember_profile_get_loaded (profile);
  EmberStringId *names = g_new0 (EmberStringId, profile->n_frames);

  /* Splitting is the first rewrite. */
  while (profile->original != NULL && profile->original != loaded)
    profile = profile->original;
  for (EmberStackId stack = loaded->n_stacks; profile->original != NULL && stack < profile->n_stacks; stack++)
    names[profile->stacks[stack].frame] =
        loaded->frames[loaded->stacks[ember_profile_get_original_stack (profile, stack)].frame].name;
  return names;
}

/* A function whose calls all have one value is not told apart by it. */
void
ember_overview_find_split (EmberOverview *self)
{
  const EmberProfile *profile = self->graph->profile;
  g_autoptr (EmberTable) table = self->graph->query->split_by != NULL ? ember_table_new (self->graph) : NULL;
  g_autoptr (GHashTable) functions = g_hash_table_new_full (g_int_hash, g_int_equal, NULL, g_free);
  g_autofree EmberStringId *names = table != NULL ? dup_split_names (profile) : NULL;
  g_autoptr (GList) sorted = NULL;
  guint n_added = 0;

  for (guint32 i = 0; table != NULL && i < table->n_rows; i++)
    if (table->rows[i].frame >= ember_profile_get_loaded (profile)->n_frames)
      {
        const EmberTableRow *row = &table->rows[i];
        SplitFunction *function = g_hash_table_lookup (functions, &names[row->frame]);

        if (function == NULL)
          g_hash_table_insert (functions, &names[row->frame], function = g_new0 (SplitFunction, 1));
        if (function->n_rows++ == 0 || get_total (row) > get_total (function->heaviest))
          function->heaviest = row;
      }

  sorted = g_list_sort (g_hash_table_get_values (functions), compare_split_functions);
  for (const GList *link = sorted; link != NULL && n_added < MAX_SPLIT_FINDINGS; link = link->next)
    {
      const SplitFunction *function = link->data;

      if (function->n_rows > 1 && self->total > 0
          && get_total (function->heaviest) >= MIN_SPLIT_SHARE * self->total)
        {
          ember_overview_add (
              self, make_split_finding (self, function->heaviest->name, get_total (function->heaviest)));
          n_added++;
        }
    }
}

/* The labels of calls are mostly arguments, which say little of where the time goes. */
void
ember_overview_find_dividing_labels (EmberOverview *self)
{
  const EmberQuery *query = self->graph->query;
  EmberEventListOptions options = { EMBER_LIST_LABELS, .max_rows = MAX_TRIED_LABELS };
  g_autoptr (GHashTable) named_keys = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (EmberEventList) list = NULL;

  if (query->split_by == NULL && !self->graph->metric->has_calls
      && ember_profile_has (self->graph->profile, EMBER_FEATURE_LABELS))
    list = ember_event_list_new (self->result->document->analyzer, query, &options, self->job, NULL);

  for (guint i = 0;
       list != NULL && i < list->rows->len && g_hash_table_size (named_keys) < MAX_DIVIDING_LABELS; i++)
    {
      const EmberEventRow *row = ember_event_list_get_row (list, i);

      if (row->total > MIN_DIVIDING_SHARE * self->total && row->total < MAX_DIVIDING_SHARE * self->total
          && g_hash_table_add (named_keys, (gpointer) row->name))
        {
          g_autofree char *name = g_strconcat (row->name, "=", row->value, NULL);
          EmberFinding finding = make_split_finding (self, name, (gint64) row->total);

          finding.link = (EmberLink){ EMBER_LINK_SPLIT, .key_length = strlen (row->name) };
          ember_overview_add (self, finding);
        }
    }
}

/* "the thread loader", or "one of the 4 threads named worker". */
static char *
describe_awaited (const EmberProfile *profile, const char *name)
{
  guint count = 0;

  for (guint32 i = 0; i < profile->n_threads; i++)
    count += g_str_equal (profile->threads[i].name, name);

  /* Translators: this goes after "wait for". */
  return count > 1 ? g_strdup_printf (
             ngettext ("one of the %u thread named %s", "one of the %u threads named %s", count), count, name)
                   : g_strdup_printf (_ ("the thread %s"), name);
}

void
ember_overview_find_awaited (EmberOverview *self)
{
  EmberWeight total = ember_callgraph_get_total_weight (self->graph, EMBER_ROOT_NODE);
  g_autoptr (EmberAwaited) awaited = NULL;
  const EmberAwaitedThread *most;
  g_autofree char *length = NULL;
  g_autofree char *thread = NULL;
  gboolean has_function;
  EmberFinding finding;

  if (!ember_profile_has (self->graph->profile, EMBER_FEATURE_WAKEUPS)
      || ember_weight_get_off_cpu (&total) == 0)
    return;

  awaited = ember_awaited_new (self->result->document->analyzer, self->graph->query, NULL, self->job, NULL);
  most = awaited != NULL && awaited->threads->len > 0 ? (gpointer) awaited->threads->data : NULL;
  if (most == NULL || most->weight < MIN_AWAITED_SHARE * self->total)
    return;

  has_function = most->function != NULL && most->function_weight >= MIN_FUNCTION_SHARE * most->weight;
  finding =
      ember_overview_weigh (self, EMBER_FINDING_AWAITED, has_function ? most->function_weight : most->weight);
  finding.link.kind = EMBER_LINK_WAITS;
  length = ember_format_weight (self->graph->metric, most->weight);
  thread = describe_awaited (self->graph->profile, most->thread);

  if (has_function)
    {
      g_autofree char *name = ember_overview_dup_short_name (most->function);

      finding.name = g_strdup (most->function);
      finding.figure = ember_format_weight (self->graph->metric, most->function_weight);
      /* Translators: a duration, words such as "the thread loader", a part of that duration, and a function.
       */
      finding.text = g_strdup_printf (_ ("Threads wait %s for %s, which spends %s of that time in %s."),
                                      length, thread, finding.figure, name);
    }
  else
    {
      finding.name = ember_waker_frame_dup_name (most->thread);
      finding.figure = g_strdup (length);
      finding.text = g_strdup_printf (_ ("Threads wait %s for %s."), length, thread);
    }
  ember_overview_add (self, finding);
}

static long double
get_mean_of_others (const EmberEventRow *row)
{
  return (row->total - row->max) / (row->count - 1);
}

static void
add_slow_marker (EmberOverview *self, const EmberEventRow *row, gint64 whole_ns)
{
  g_autofree char *others = ember_format_duration ((double) get_mean_of_others (row));
  g_autofree char *count = ember_format_count (row->count);
  EmberFinding finding = {
    .kind = EMBER_FINDING_MARKER,
    .name = g_strdup (row->name),
    .value = (double) row->max,
    .unit = EMBER_UNIT_NANOSECONDS,
    .share = (double) (row->max / whole_ns),
    .figure = ember_format_duration ((double) row->max),
    .link = { EMBER_LINK_RANGE, .range = { row->start_ns, row->start_ns + (gint64) row->max } },
  };

  /* Translators: a number above four, the name of some markers, and two durations. */
  finding.text = g_strdup_printf (_ ("The longest of %s “%s” takes %s, and the others %s on average."), count,
                                  row->name, finding.figure, others);
  ember_overview_add (self, finding);
}

void
ember_overview_find_slow_marker (EmberOverview *self)
{
  EmberRange range = ember_range_clamp (self->graph->query->range, self->graph->profile);
  gint64 whole_ns = range.end_ns - range.start_ns;
  EmberEventListOptions options = { EMBER_LIST_MARKER_NAMES,
                                    .sort = ember_event_columns_find (EMBER_LIST_MARKER_NAMES, "max", NULL),
                                    .max_rows = MAX_TRIED_NAMES };
  EmberQuery query = *self->graph->query;
  g_autoptr (EmberEventList) list = NULL;

  query.split_by = NULL;
  if (ember_profile_has (self->graph->profile, EMBER_FEATURE_MARKERS))
    list = ember_event_list_new (self->result->document->analyzer, &query, &options, self->job, NULL);

  for (guint i = 0; list != NULL && i < list->rows->len; i++)
    {
      const EmberEventRow *row = ember_event_list_get_row (list, i);

      if (row->count > MIN_OTHER_MARKERS && !row->is_unfinished && row->start_ns >= 0 && row->min > 0
          && row->max >= MIN_SLOW_FACTOR * get_mean_of_others (row) && row->max >= MIN_MARKER_SHARE * whole_ns
          && row->max <= MAX_MARKER_SHARE * whole_ns)
        {
          add_slow_marker (self, row, whole_ns);
          return;
        }
    }
}

void
ember_overview_find_shared_label (EmberOverview *self)
{
  const EmberSharedLabel *shared = &self->result->shared_label;
  EmberFinding finding = { EMBER_FINDING_LABEL, .unit = EMBER_UNIT_COUNT, .link.kind = EMBER_LINK_LABEL };

  if (shared->label.key == NULL)
    return;

  finding.name = g_strconcat (shared->label.key, "=", shared->label.value, NULL);
  finding.value = (double) shared->n_chosen_with;
  finding.share = (double) shared->n_chosen_with / (double) shared->n_chosen;
  finding.figure = ember_format_share (finding.share, 1);
  finding.text = ember_shared_label_describe (shared);
  ember_overview_add (self, finding);
}
