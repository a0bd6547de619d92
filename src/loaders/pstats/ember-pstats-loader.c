/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What Python's cProfile and its sampler save:
 *
 *   {(file, line, function): (primitive calls, calls, self, total, {caller: (calls, primitive calls, self,
 * total)})}
 *
 * The sampler's two counts are samples, self and total. Its edges are one count, as are those of the old
 * module "profile". */

#include <glib/gi18n.h>
#include <math.h>

#include "ember-loader.h"
#include "ember-numbers.h"
#include "ember-python-marshal.h"
#include "ember-skipped.h"

#define SAMPLED_KEY "__sampled__"
#define NS_PER_SECOND 1e9

enum
{
  KEY_FILE,
  KEY_LINE,
  KEY_FUNCTION,
  KEY_LENGTH
};

typedef struct
{
  gint64 counts[2];
  gint64 self_ns;
  gint64 total_ns;
} Figures;

/* The figures are followed by the callers in a function's tuple. */
#define N_FIGURES 4

typedef struct
{
  EmberBuilder *builder;
  const EmberPythonData *data;
  guint8 *is_read;      /* by value: the dictionaries of callers that were used */
  EmberFrameId *frames; /* by value: of the keys met so far, which the edges share with the functions */
  guint32 wall;
  guint32 samples; /* EMBER_NONE unless the sampler wrote it */
  gboolean has_untimed_edges;
  guint64 n_entries;
  guint64 n_broken;
} Load;

static const EmberPythonValue *
get_item (const Load *self, const EmberPythonValue *parent, guint32 position)
{
  return ember_python_data_get_item (self->data, parent, position);
}

static gboolean
is_tuple (const EmberPythonValue *value, guint32 length)
{
  return value->kind == EMBER_PYTHON_TUPLE && value->n_items == length;
}

static const char *
get_text (const Load *self, const EmberPythonValue *value)
{
  return value->kind == EMBER_PYTHON_TEXT ? ember_strings_get (self->data->texts, value->text) : NULL;
}

static gboolean
is_sampled_key (const Load *self, const EmberPythonValue *key)
{
  return is_tuple (key, 1) && g_strcmp0 (get_text (self, get_item (self, key, 0)), SAMPLED_KEY) == 0;
}

/* A name holds its place, since "__init__" and "<module>" say little. EMBER_FRAME_NONE if it is no key. */
static EmberFrameId
add_frame (Load *self, const EmberPythonValue *key)
{
  const char *file = is_tuple (key, KEY_LENGTH) ? get_text (self, get_item (self, key, KEY_FILE)) : NULL;
  const char *function = file != NULL ? get_text (self, get_item (self, key, KEY_FUNCTION)) : NULL;
  g_autofree char *name = NULL;
  EmberFrame frame = { 0 };
  gint64 line;

  if (function == NULL || get_item (self, key, KEY_LINE)->kind != EMBER_PYTHON_INTEGER)
    return EMBER_FRAME_NONE;

  line = get_item (self, key, KEY_LINE)->integer;
  if (g_str_equal (file, "~") && line == 0)
    return ember_builder_add_named_frame (self->builder, function, -1);

  name = g_strdup_printf ("%s (%s:%" G_GINT64_FORMAT ")", function, file, line);
  frame.name = ember_builder_add_string (self->builder, name, -1);
  frame.file = ember_builder_add_string (self->builder, file, -1);
  frame.first_line = ember_to_line (line);
  return ember_builder_add_frame (self->builder, &frame);
}

static gsize
get_index (const Load *self, const EmberPythonValue *value)
{
  return value - &g_array_index (self->data->values, EmberPythonValue, 0);
}

static EmberFrameId
ensure_frame (Load *self, const EmberPythonValue *key)
{
  EmberFrameId *frame = &self->frames[get_index (self, key)];

  if (*frame == EMBER_FRAME_NONE)
    *frame = add_frame (self, key);

  return *frame;
}

static gboolean
read_count (const EmberPythonValue *value, gint64 *count)
{
  *count = value->kind == EMBER_PYTHON_INTEGER ? value->integer : -1;
  return *count >= 0;
}

static gboolean
read_time (const EmberPythonValue *value, gint64 *time_ns)
{
  double seconds = value->kind == EMBER_PYTHON_INTEGER ? (double) value->integer : NAN;

  if (value->kind == EMBER_PYTHON_FLOAT)
    seconds = value->number;
  if (!(fabs (seconds) * NS_PER_SECOND < (double) EMBER_MAX_MAGNITUDE))
    return FALSE;

  *time_ns = llrint (seconds * NS_PER_SECOND);
  return TRUE;
}

static gboolean
read_figures (const Load *self, const EmberPythonValue *tuple, Figures *figures)
{
  return read_count (get_item (self, tuple, 0), &figures->counts[0])
         && read_count (get_item (self, tuple, 1), &figures->counts[1])
         && read_time (get_item (self, tuple, 2), &figures->self_ns)
         && read_time (get_item (self, tuple, 3), &figures->total_ns);
}

static gboolean
add_edge (Load *self, EmberFrameId caller, EmberFrameId callee, const EmberPythonValue *value,
          const Figures *of_callee)
{
  EmberEdgeCount edge = { self->wall, caller, callee };
  Figures figures;
  gint64 count;

  if (is_tuple (value, N_FIGURES) && read_figures (self, value, &figures))
    {
      edge.weight = figures.total_ns;
      edge.calls = figures.counts[0];
      ember_builder_count_edge (self->builder, &edge);
      return TRUE;
    }

  if (!read_count (value, &count))
    return FALSE;

  if (self->samples != EMBER_NONE)
    ember_builder_count_edge (self->builder, &(EmberEdgeCount){ self->samples, caller, callee, count });
  else
    {
      edge.calls = count;
      self->has_untimed_edges = TRUE;
    }

  edge.weight = ember_saturate ((EmberInt128) of_callee->total_ns * count / MAX (of_callee->counts[1], 1));
  ember_builder_count_edge (self->builder, &edge);
  return TRUE;
}

static void
add_callers (Load *self, EmberFrameId callee, const EmberPythonValue *callers, const Figures *figures)
{
  for (guint32 i = 0; i < callers->n_items && ember_job_poll (ember_builder_get_job (self->builder)); i += 2)
    {
      EmberFrameId caller = ensure_frame (self, get_item (self, callers, i));

      self->n_entries++;
      if (caller == EMBER_FRAME_NONE
          || !add_edge (self, caller, callee, get_item (self, callers, i + 1), figures))
        self->n_broken++;
    }
}

/* The sampler's line is the one that was running. */
static void
add_samples (Load *self, EmberFrameId frame, const EmberPythonValue *key, const Figures *figures)
{
  guint32 line = ember_to_line (get_item (self, key, KEY_LINE)->integer);

  ember_builder_count_function (
      self->builder, &(EmberFunctionCount){ self->samples, frame, figures->counts[0], figures->counts[1] });
  if (line != 0)
    ember_builder_count_line (self->builder, &(EmberLineCount){ self->samples, frame, 0, line,
                                                                figures->counts[0], figures->counts[1] });
  if (figures->counts[1] > 0)
    ember_builder_set_weight_per_count (self->builder, self->wall,
                                        MAX (figures->total_ns / figures->counts[1], 1));
}

/* Functions never share their callers. If they could, a small file might stand for any number of edges. */
static gboolean
claim_callers (Load *self, const EmberPythonValue *callers)
{
  guint8 *is_read = &self->is_read[get_index (self, callers)];

  if (callers->kind != EMBER_PYTHON_DICT || *is_read)
    return FALSE;

  *is_read = callers->n_items > 0;
  return TRUE;
}

static gboolean
add_function (Load *self, const EmberPythonValue *key, const EmberPythonValue *value)
{
  EmberFunctionCount count = { self->wall };
  Figures figures;

  if (!is_tuple (value, N_FIGURES + 1) || !read_figures (self, value, &figures)
      || !claim_callers (self, get_item (self, value, N_FIGURES)))
    return FALSE;

  count.frame = ensure_frame (self, key);
  if (count.frame == EMBER_FRAME_NONE)
    return FALSE;

  count.self = figures.self_ns;
  count.total = figures.total_ns;
  if (self->samples != EMBER_NONE)
    add_samples (self, count.frame, key, &figures);
  else
    count.calls = figures.counts[1];

  ember_builder_count_function (self->builder, &count);
  add_callers (self, count.frame, get_item (self, value, N_FIGURES), &figures);
  return TRUE;
}

static void
add_metrics (Load *self, const EmberPythonValue *profile)
{
  gboolean is_sampled = FALSE;

  for (guint32 i = 0; i < profile->n_items; i += 2)
    is_sampled |= is_sampled_key (self, get_item (self, profile, i));

  self->wall = ember_builder_add_metric (self->builder, "wall", EMBER_UNIT_NANOSECONDS,
                                         is_sampled ? 0 : EMBER_METRIC_COUNTED_CALLS);
  self->samples =
      is_sampled ? ember_builder_add_metric (self->builder, "samples", EMBER_UNIT_COUNT, 0) : EMBER_NONE;
  if (is_sampled)
    ember_builder_set_weight_per_count (self->builder, self->samples, 1);
}

static void
summarize (Load *self)
{
  ember_builder_advise (self->builder, EMBER_FEATURE_STACKS,
                        _ ("A pstats file has only totals. For true stacks and a timeline, record with "
                           "“py-spy record --format speedscope”."));
  ember_skipped_lose (self->builder, "broken_entries", _ ("Malformed functions and callers"), self->n_broken,
                      self->n_entries, NULL);
  if (self->has_untimed_edges)
    ember_builder_warn (
        self->builder,
        _ ("The file counts the calls of each caller, but does not time them. The times of callers and "
           "callees are estimated from those counts. Record with cProfile to have them measured."));
}

static gboolean
pstats_load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberReader) reader = ember_input_open (input);
  g_auto (EmberPythonData) data = { 0 };
  g_autofree guint8 *is_read = NULL;
  g_autofree EmberFrameId *frames = NULL;
  Load load = { builder, &data };
  const EmberPythonValue *profile;
  gboolean has_functions = FALSE;

  if (!ember_python_data_read (&data, reader, error))
    return FALSE;

  profile = &g_array_index (data.values, EmberPythonValue, 0);
  load.is_read = is_read = g_new0 (guint8, data.values->len);
  load.frames = frames = g_new0 (EmberFrameId, data.values->len);
  add_metrics (&load, profile);

  for (guint32 i = 0; profile->kind == EMBER_PYTHON_DICT && i < profile->n_items
                      && ember_job_poll (ember_builder_get_job (builder));
       i += 2)
    {
      const EmberPythonValue *key = get_item (&load, profile, i);

      if (is_sampled_key (&load, key))
        continue;

      load.n_entries++;
      if (add_function (&load, key, get_item (&load, profile, i + 1)))
        has_functions = TRUE;
      else
        load.n_broken++;
    }

  if (!has_functions)
    return ember_fail (error, EMBER_ERROR_EMPTY, _ ("The profile holds no functions"));

  if (ember_reader_fill (reader, 1) > 0)
    ember_builder_warn (builder,
                        _ ("What follows the profile after %lu bytes is ignored. To add profiles up, open "
                           "them as separate files."),
                        (gulong) ember_reader_get_offset (reader));

  summarize (&load);
  return TRUE;
}

/* A dictionary whose first key is a tuple of three, or an empty one. */
static gboolean
pstats_detect (EmberProbe *probe)
{
  EmberSlice head = ember_input_get_head (probe->input);
  char start[3] = { 0 };

  for (gsize i = 0; i < MIN (head.length, sizeof start); i++)
    start[i] = (char) (head.text[i] & ~EMBER_PYTHON_FLAG_REFERRED);

  if (head.length == 2)
    return start[0] == '{' && start[1] == '0';

  return start[0] == '{' && (start[1] == '(' || start[1] == ')')
         && (start[2] == KEY_LENGTH
             || (start[2] == 1
                 && memmem (head.text, head.length, SAMPLED_KEY, strlen (SAMPLED_KEY)) != NULL));
}

const EmberLoader ember_pstats_loader = {
  .id = "pstats",
  .label = N_ ("Python pstats profile"),
  .detect = pstats_detect,
  .load = pstats_load,
};
