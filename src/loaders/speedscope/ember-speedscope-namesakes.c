/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-speedscope-namesakes.h"

#include "ember-numbers.h"
#include "ember-trie.h"

/* Frames are given by their indexes in the table. */
typedef struct
{
  guint32 name;      /* the first frame of this name in its file */
  guint32 joined_to; /* an earlier frame of its function, or itself */
  gboolean is_split; /* of a first frame: its name has several runs */
} Place;

typedef struct
{
  EmberFrame *frames;
  Place *places; /* by frame */
  guint32 n_frames;
  EmberTrie calls; /* one level, keyed by the calling frame and the name */
  GArray *callees; /* by node of `calls`: the frame that was called first */
} Finder;

static int
compare_lines (gconstpointer a, gconstpointer b, gpointer frames)
{
  const EmberFrame *left = (const EmberFrame *) frames + *(const guint32 *) a;
  const EmberFrame *right = (const EmberFrame *) frames + *(const guint32 *) b;

  return left->file != right->file ? EMBER_COMPARE (left->file, right->file)
                                   : EMBER_COMPARE (left->line, right->line);
}

/* Not "<module>", "<lambda>" or "block in load", which lie around or within functions. */
static gboolean
is_named_function (const EmberFrame *frame, EmberBuilder *builder)
{
  return frame->file != 0 && frame->line != 0
         && strpbrk (ember_builder_get_string (builder, frame->name), "< ") == NULL;
}

/* FALSE if every name has one run. */
static gboolean
find_runs (Finder *self, EmberBuilder *builder)
{
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint32 *latest =
      g_new0 (guint32, self->n_frames + 1); /* by node of `names`: a position in `order` */
  g_auto (EmberTrie) names = { 0 };
  gboolean has_split = FALSE;

  for (guint32 i = 0; i < self->n_frames; i++)
    {
      self->places[i] = (Place){ i, i };
      if (is_named_function (&self->frames[i], builder))
        g_array_append_val (order, i);
    }

  g_array_sort_with_data (order, compare_lines, self->frames);
  ember_trie_init (&names);
  for (guint32 position = 0; position < order->len; position++)
    {
      guint32 frame = g_array_index (order, guint32, position);
      guint32 n_known = names.n_nodes;
      guint32 node =
          ember_trie_ensure (&names, 0, (guint64) self->frames[frame].file << 32 | self->frames[frame].name);
      guint32 before = node < n_known ? g_array_index (order, guint32, latest[node]) : frame;

      self->places[frame].name = self->places[before].name;
      if (node == n_known || latest[node] + 1 == position
          || self->frames[before].line == self->frames[frame].line)
        self->places[frame].joined_to = self->places[before].joined_to;
      else
        has_split = self->places[self->places[frame].name].is_split = TRUE;
      latest[node] = position;
    }

  return has_split;
}

/* The first frame of the function, as far as that is known. */
static guint32
find_first (Finder *self, guint32 frame)
{
  Place *places = self->places;

  while (places[frame].joined_to != frame)
    frame = places[frame].joined_to = places[places[frame].joined_to].joined_to;
  return frame;
}

static void
add_call (Finder *self, guint32 caller, guint32 callee)
{
  guint32 node = ember_trie_ensure (&self->calls, 0, (guint64) caller << 32 | self->places[callee].name);
  guint32 one, other;

  if (node == self->callees->len)
    g_array_append_val (self->callees, callee);

  one = find_first (self, callee);
  other = find_first (self, g_array_index (self->callees, guint32, node));
  if (self->frames[one].line < self->frames[other].line)
    self->places[other].joined_to = one;
  else
    self->places[one].joined_to = other;
}

static void
read_stack (Finder *self, EmberJson *json)
{
  for (guint32 caller = EMBER_NONE; ember_json_next_item (json);)
    {
      gint64 index = ember_json_read_bounded (json, 0);
      guint32 frame = index >= 0 && index < self->n_frames ? index : EMBER_NONE;

      if (frame != EMBER_NONE && self->places[self->places[frame].name].is_split)
        add_call (self, caller, frame);
      caller = frame;
    }
}

/* Enters the array under @wanted, among the remaining members of an object. */
static gboolean
find_array (EmberJson *json, const char *wanted)
{
  EmberSlice key;

  while (ember_json_next_key (json, &key))
    if (!ember_slice_equal (key, wanted))
      ember_json_skip (json);
    else if (ember_json_enter_array (json))
      return TRUE;

  return FALSE;
}

static void
read_profile (Finder *self, EmberJson *json)
{
  while (find_array (json, "samples"))
    while (ember_json_next_item (json))
      if (ember_json_enter_array (json))
        read_stack (self, json);
}

static void
read_calls (Finder *self, EmberJson *json)
{
  if (!ember_json_enter_object (json) || !find_array (json, "profiles"))
    return;

  while (ember_json_next_item (json))
    if (ember_json_enter_object (json))
      read_profile (self, json);
}

/* A run that no sample is in has no callers to go by, so it alone splits no name. */
static void
set_first_lines (Finder *self)
{
  g_autofree guint8 *is_called = g_new0 (guint8, self->n_frames);
  g_autofree guint32 *n_functions = g_new0 (guint32, self->n_frames); /* by name */

  for (guint i = 1; i < self->callees->len; i++)
    {
      guint32 first = find_first (self, g_array_index (self->callees, guint32, i));

      n_functions[self->places[first].name] += !is_called[first];
      is_called[first] = TRUE;
    }

  for (guint32 i = 0; i < self->n_frames; i++)
    if (n_functions[self->places[i].name] > 1)
      self->frames[i].first_line = self->frames[find_first (self, i)].line;
}

void
ember_speedscope_tell_namesakes_apart (GArray *frames, EmberBuilder *builder, EmberInput *input,
                                       gboolean mends)
{
  g_autofree Place *places = g_new (Place, frames->len);
  g_autoptr (GArray) callees = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (guint32)), 1);
  Finder self = { (gpointer) frames->data, places, frames->len, .callees = callees };
  g_autoptr (EmberJson) json = NULL;

  if (!find_runs (&self, builder))
    return;

  json = ember_json_document_peek (input, mends);
  ember_trie_init (&self.calls);
  read_calls (&self, json);
  ember_trie_clear (&self.calls);
  set_first_lines (&self);
}
