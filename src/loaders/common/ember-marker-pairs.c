/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-marker-pairs.h"

#include <glib/gi18n.h>

#include "ember-label-writer.h"
#include "ember-numbers.h"
#include "ember-skipped.h"
#include "ember-sort.h"
#include "ember-trie.h"

#define POLL_EVERY_HALVES 65536

/* In place of a track. */
#define IS_END EMBER_NONE
#define IS_CLOSED (EMBER_NONE - 1)

/* A begin or an end. */
typedef struct
{
  guint64 key;
  gint64 time_ns;
  const EmberLabels *labels;
  EmberStringId name;
  guint32 track;
} Half;

/* A begin of the key that is being paired. Places in the stack of these count from 1. */
typedef struct
{
  Half *begin;
  guint32 outer_namesake;
} Open;

struct _EmberMarkerPairs
{
  EmberBuilder *builder;
  EmberStrings *keys;
  GArray *halves;
  gboolean has_stopped;

  /* While finishing. */
  EmberLabelWriter *labels;
  GArray *open;      /* Open; one that is closed stays until those above it are too */
  EmberTrie names;   /* one level */
  GArray *innermost; /* guint32, by node of `names`: the place of the last open begin of that name, or 0 */
  gint64 last_ns;
};

EmberMarkerPairs *
ember_marker_pairs_new (EmberBuilder *builder)
{
  EmberMarkerPairs *self = g_new0 (EmberMarkerPairs, 1);

  self->builder = builder;
  self->keys = ember_strings_new ();
  self->halves = g_array_new (FALSE, FALSE, sizeof (Half));
  self->open = g_array_new (FALSE, FALSE, sizeof (Open));
  self->innermost = g_array_new (FALSE, TRUE, sizeof (guint32));
  ember_trie_init (&self->names);

  return self;
}

void
ember_marker_pairs_free (EmberMarkerPairs *self)
{
  ember_strings_free (self->keys);
  g_array_unref (self->halves);
  g_array_unref (self->open);
  g_array_unref (self->innermost);
  ember_trie_clear (&self->names);
  g_free (self);
}

guint64
ember_marker_pairs_make_key (EmberMarkerPairs *self, gconstpointer bytes, gsize size)
{
  return ember_strings_add (self->keys, bytes, size);
}

static void
add_half (EmberMarkerPairs *self, const Half *half)
{
  /* The array doubles as it grows, and sorting needs a copy. */
  if (self->halves->len % POLL_EVERY_HALVES == 0)
    self->has_stopped = !ember_job_reserve (ember_builder_get_job (self->builder),
                                            (guint64) self->halves->len * sizeof *half);

  if (!self->has_stopped)
    g_array_append_vals (self->halves, half, 1);
}

void
ember_marker_pairs_begin (EmberMarkerPairs *self, guint64 key, gint64 time_ns, EmberStringId name,
                          const EmberLabels *labels, guint32 track)
{
  add_half (self, &(Half){ key, time_ns, labels, name, track });
}

void
ember_marker_pairs_end (EmberMarkerPairs *self, guint64 key, gint64 time_ns, EmberStringId name,
                        const EmberLabels *labels)
{
  add_half (self, &(Half){ key, time_ns, labels, name, IS_END });
}

static int
compare_halves (gconstpointer a, gconstpointer b)
{
  const Half *left = a;
  const Half *right = b;

  return left->key != right->key ? EMBER_COMPARE (left->key, right->key)
                                 : EMBER_COMPARE (left->time_ns, right->time_ns);
}

static guint32 *
get_innermost (EmberMarkerPairs *self, EmberStringId name)
{
  guint32 node = ember_trie_ensure (&self->names, 0, name);

  if (node >= self->innermost->len)
    g_array_set_size (self->innermost, node + 1);

  return &g_array_index (self->innermost, guint32, node);
}

static Open *
get_open (EmberMarkerPairs *self, guint32 place)
{
  return &g_array_index (self->open, Open, place - 1);
}

static void
open_marker (EmberMarkerPairs *self, Half *begin)
{
  guint32 *innermost = get_innermost (self, begin->name);
  Open open = { begin, *innermost };

  g_array_append_val (self->open, open);
  *innermost = self->open->len;
  self->last_ns = MAX (self->last_ns, begin->time_ns);
}

static const EmberLabels *
join_labels (EmberMarkerPairs *self, const Half *begin, const Half *end)
{
  if (end->labels == NULL || end->labels == begin->labels)
    return begin->labels;

  if (self->labels == NULL)
    self->labels = ember_label_writer_new (self->builder);
  return ember_label_writer_join (self->labels, begin->labels, end->labels);
}

/* FALSE if @end closes nothing. */
static gboolean
close_marker (EmberMarkerPairs *self, const Half *end)
{
  guint32 place = end->name != 0 ? *get_innermost (self, end->name) : self->open->len;
  guint n_open = self->open->len;
  Half *begin;

  if (place == 0)
    return FALSE;

  begin = get_open (self, place)->begin;
  ember_builder_add_marker (
      self->builder, begin->track,
      &(EmberMarker){ begin->time_ns, end->time_ns, join_labels (self, begin, end), begin->name, FALSE });
  begin->track = IS_CLOSED;
  *get_innermost (self, begin->name) = get_open (self, place)->outer_namesake;
  self->last_ns = MAX (self->last_ns, end->time_ns);

  while (n_open > 0 && get_open (self, n_open)->begin->track == IS_CLOSED)
    n_open--;
  g_array_set_size (self->open, n_open);
  return TRUE;
}

static void
forget_open (EmberMarkerPairs *self)
{
  for (guint32 place = 1; place <= self->open->len; place++)
    *get_innermost (self, get_open (self, place)->begin->name) = 0;
  g_array_set_size (self->open, 0);
}

void
ember_marker_pairs_finish (EmberMarkerPairs *self, gint64 last_ns)
{
  Half *halves = (gpointer) self->halves->data;
  guint64 n_unmatched = 0;

  if (self->has_stopped)
    return;

  self->last_ns = last_ns;
  ember_sort (halves, self->halves->len, sizeof *halves, compare_halves,
              ember_builder_get_job (self->builder));
  for (guint i = 0; i < self->halves->len; i++)
    {
      if (i > 0 && halves[i].key != halves[i - 1].key)
        forget_open (self);

      if (halves[i].track != IS_END)
        open_marker (self, &halves[i]);
      else
        n_unmatched += !close_marker (self, &halves[i]);
    }

  for (guint i = 0; i < self->halves->len; i++)
    if (halves[i].track != IS_END && halves[i].track != IS_CLOSED)
      ember_builder_add_marker (
          self->builder, halves[i].track,
          &(EmberMarker){ halves[i].time_ns, self->last_ns, halves[i].labels, halves[i].name, TRUE });

  /* A recording that starts while the program runs has many, so they are no cause for a warning. */
  ember_skipped_note (self->builder, "unmatched_marker_ends", _ ("Ends of markers that never began"),
                      n_unmatched, self->halves->len);
}
