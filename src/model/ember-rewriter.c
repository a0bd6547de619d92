/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-rewriter.h"

#include <string.h>

#include "ember-builder-private.h"
#include "ember-numbers.h"

struct _EmberRewriter
{
  const EmberProfile *original;
  EmberJob *job;
  EmberProfileStore *store;

  /* The store's strings and frames are copied from the original when a frame or a stack is added. */
  GArray *functions;       /* EmberStringId, by frame */
  EmberStrings *frame_ids; /* the bytes of each new frame */
  GArray *frames_by_id;    /* EmberFrameId, by id there */
  EmberFrameId *borrowed;  /* by frame of the original, or 0 */
  EmberTrie new_stacks;    /* one level, keyed by parent and frame */
  GArray *sources;         /* EmberStackId, by new stack */

  /* The track at hand. */
  const EmberTrack *track;
  EmberTrackBuilder *rows;
  gboolean has_columns;
  EmberBuffer source_rows; /* gsize, by row; only if it has columns */
  GArray *unfinished;      /* EmberUnfinishedCall */
};

EmberRewriter *
ember_rewriter_new (EmberProfile *original, EmberJob *job)
{
  EmberRewriter *self = g_new0 (EmberRewriter, 1);

  self->original = original;
  self->job = job;
  self->store = ember_profile_store_new_over (original);
  self->functions = g_array_new (FALSE, FALSE, sizeof (EmberStringId));
  self->frame_ids = ember_strings_new ();
  self->frames_by_id = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (EmberFrameId)), 1);
  self->borrowed = g_new0 (EmberFrameId, original->n_frames);
  self->sources = g_array_new (FALSE, FALSE, sizeof (EmberStackId));
  self->unfinished = g_array_new (FALSE, FALSE, sizeof (EmberUnfinishedCall));
  ember_trie_init (&self->new_stacks);
  g_array_append_vals (self->store->metrics, original->metrics, original->n_metrics);
  return self;
}

void
ember_rewriter_free (EmberRewriter *self)
{
  g_clear_pointer (&self->rows, ember_track_builder_free);
  ember_buffer_clear (&self->source_rows);
  ember_trie_clear (&self->new_stacks);
  g_array_unref (self->unfinished);
  g_array_unref (self->sources);
  g_array_unref (self->functions);
  g_array_unref (self->frames_by_id);
  g_free (self->borrowed);
  ember_strings_free (self->frame_ids);
  ember_profile_unref (&self->store->public);
  g_free (self);
}

static void
copy_names (EmberRewriter *self)
{
  const EmberProfile *original = self->original;

  if (self->functions->len > 0)
    return;

  for (EmberStringId id = 1; id < ember_strings_get_count (original->strings); id++)
    ember_strings_add (self->store->strings, ember_strings_get (original->strings, id),
                       ember_strings_get_length (original->strings, id));
  g_array_append_vals (self->store->frames, original->frames, original->n_frames);
  g_array_append_vals (self->functions, original->functions, original->n_frames);
}

static EmberFrameId
append_frame (EmberRewriter *self, EmberFrame frame, EmberStringId function)
{
  g_array_append_val (self->store->frames, frame);
  g_array_append_val (self->functions, function);
  return self->functions->len - 1;
}

EmberFrameId
ember_rewriter_add_named_frame (EmberRewriter *self, const EmberFrame *frame, const char *name)
{
  EmberFrame named = *frame;
  guint32 index;

  copy_names (self);
  named.name = ember_strings_add (self->store->strings, name, strlen (name));

  index = ember_strings_add (self->frame_ids, (const char *) &named, sizeof named);
  if (index == self->frames_by_id->len)
    g_array_append_vals (self->frames_by_id, &(EmberFrameId){ append_frame (self, named, named.name) }, 1);
  return g_array_index (self->frames_by_id, EmberFrameId, index);
}

EmberFrameId
ember_rewriter_borrow_frame (EmberRewriter *self, EmberFrameId frame)
{
  if (self->borrowed[frame] == EMBER_FRAME_NONE)
    {
      EmberFrame copy = self->original->frames[frame];

      copy_names (self);
      copy.is_borrowed = TRUE;
      self->borrowed[frame] = append_frame (self, copy, self->original->functions[frame]);
    }
  return self->borrowed[frame];
}

guint32
ember_rewriter_count_new_stacks (const EmberRewriter *self)
{
  return self->sources->len;
}

EmberStackId
ember_rewriter_add_stack (EmberRewriter *self, EmberStackId parent, EmberFrameId frame, EmberStackId source)
{
  const EmberProfile *original = self->original;
  guint64 key = (guint64) parent << 32 | frame;
  guint32 node;

  if (original->stacks[source].parent == parent && original->stacks[source].frame == frame)
    return source;

  node = ember_trie_find (&self->new_stacks, 0, key);
  if (node == 0)
    {
      if (!ember_builder_may_add_stack (self->job, original->n_stacks + self->sources->len))
        return parent;
      copy_names (self);
      node = ember_trie_add (&self->new_stacks, 0, key);
      g_array_append_val (self->sources, source);
    }
  return original->n_stacks + node - 1;
}

void
ember_rewriter_keep_track (EmberRewriter *self, const EmberTrack *track)
{
  g_array_append_vals (self->store->tracks, track, 1);
}

static gboolean
has_column (const EmberSource *source)
{
  return source->kind == EMBER_SOURCE_COLUMN || source->kind == EMBER_SOURCE_ELAPSED_SPLIT;
}

void
ember_rewriter_begin_track (EmberRewriter *self, const EmberTrack *track)
{
  self->track = track;
  self->rows = ember_track_builder_new (sizeof *self->rows, self->job, track->kind, track->thread);
  self->rows->on_timeline = track->on_timeline;
  g_array_set_size (self->unfinished, 0);

  self->has_columns = FALSE;
  for (guint32 i = 0; i < self->original->n_metrics; i++)
    self->has_columns |= has_column (&track->sources[i]);
}

static void
note_if_unfinished (EmberRewriter *self, EmberStackId stack, gsize source_row)
{
  guint32 n_old = self->original->n_stacks;
  const EmberUnfinishedCall *call = ember_track_find_unfinished (
      self->track, stack < n_old ? stack : g_array_index (self->sources, EmberStackId, stack - n_old));

  if (call != NULL && call->first_row <= source_row)
    g_array_append_vals (self->unfinished, &(EmberUnfinishedCall){ stack, self->rows->n_rows - 1 }, 1);
}

void
ember_rewriter_add_row (EmberRewriter *self, gint64 time_ns, EmberStackId stack, EmberState state, EmberOp op,
                        gsize source_row)
{
  EmberTrackBuilder *rows = self->rows;

  if (!ember_track_builder_append (rows, time_ns, ember_row_pack (stack, state, op)))
    return;

  rows->states |= 1U << state;
  if (self->has_columns)
    ((gsize *) ember_buffer_ensure (&self->source_rows, rows->n_rows * sizeof (gsize)))[rows->n_rows - 1] =
        source_row;
  if (self->track->n_unfinished > 0 && (op == EMBER_OP_ENTER || op == EMBER_OP_PUT_BACK))
    note_if_unfinished (self, stack, source_row);
}

void
ember_rewriter_copy_labels (EmberRewriter *self, gsize source_row)
{
  if (self->track->n_labels > 0 && self->rows->n_rows > 0)
    ember_track_builder_label (self->rows, self->rows->n_rows - 1,
                               ember_track_get_labels (self->track, source_row));
}

static gpointer
keep (EmberRewriter *self, const GArray *array, gsize item_size)
{
  return array->len > 0 ? memcpy (ember_profile_store_allocate (self->store, array->len * item_size),
                                  array->data, array->len * item_size)
                        : NULL;
}

static gint64
weigh_row (const EmberRewriter *self, const EmberTrack *track, const EmberSource *source, gsize row)
{
  const EmberTrack *old = self->track;
  gsize old_row = ((const gsize *) self->source_rows.data)[row];
  gint64 start_ns, length_ns, weight;

  if (old_row == EMBER_NO_ROW)
    return 0;

  weight = source->column[old_row];
  if (old->kind == EMBER_TRACK_SAMPLES)
    return weight;
  if (old_row + 1 == old->n_rows || row + 1 == track->n_rows)
    return 0;

  start_ns = ember_track_get_time (old, old_row);
  length_ns = ember_track_get_time (old, old_row + 1) - start_ns;

  /* Of several rows for one of no length, the last has its weight. */
  if (length_ns == 0)
    return ((const gsize *) self->source_rows.data)[row + 1] != old_row ? weight : 0;

  return ember_row_prorate (source->kind == EMBER_SOURCE_ELAPSED_SPLIT ? MIN (weight, length_ns) : weight,
                            ember_track_get_time (track, row) - start_ns,
                            ember_track_get_time (track, row + 1) - start_ns, length_ns);
}

static const EmberSource *
make_sources (EmberRewriter *self, const EmberTrack *track)
{
  EmberSource *sources =
      ember_profile_store_allocate (self->store, self->original->n_metrics * sizeof *sources);

  for (guint32 i = 0; i < self->original->n_metrics; i++)
    {
      EmberMetric *metric = &g_array_index (self->store->metrics, EmberMetric, i);
      gint64 *column;

      sources[i] = self->track->sources[i];
      if (sources[i].kind != EMBER_SOURCE_NONE && !sources[i].has_unknown_state)
        metric->states |= self->rows->states;
      if (!has_column (&sources[i]))
        continue;

      sources[i].column = column = ember_profile_store_allocate (self->store, track->n_rows * sizeof *column);
      for (gsize row = 0; row < track->n_rows; row++)
        column[row] = weigh_row (self, track, &self->track->sources[i], row);
    }
  return sources;
}

static int
compare_unfinished (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberUnfinishedCall *) a)->stack, ((const EmberUnfinishedCall *) b)->stack);
}

/* A call that was entered several times counts from the first. */
static void
sort_unfinished (GArray *calls)
{
  EmberUnfinishedCall *items = (gpointer) calls->data;
  guint n_kept = 0;

  g_array_sort (calls, compare_unfinished);
  for (guint i = 0; i < calls->len; i++)
    if (n_kept == 0 || items[n_kept - 1].stack != items[i].stack)
      items[n_kept++] = items[i];
  g_array_set_size (calls, n_kept);
}

void
ember_rewriter_end_track (EmberRewriter *self)
{
  EmberTrack track = ember_track_builder_view (self->rows);

  if (track.n_rows > 0 && ember_job_poll (self->job))
    {
      sort_unfinished (self->unfinished);
      track.unfinished = keep (self, self->unfinished, sizeof (EmberUnfinishedCall));
      track.n_unfinished = self->unfinished->len;
      track.sources = make_sources (self, &track);
      ember_profile_store_adopt_rows (self->store, self->rows, &track);
      g_array_append_val (self->store->tracks, track);
    }
  g_clear_pointer (&self->rows, ember_track_builder_free);
}

static void
publish_tracks (EmberRewriter *self)
{
  EmberProfileStore *store = self->store;
  EmberProfile *profile = &store->public;
  EmberThread *threads;

  g_array_append_vals (store->threads, self->original->threads, self->original->n_threads);
  profile->threads = threads = (gpointer) store->threads->data;
  profile->metrics = (gpointer) store->metrics->data;
  profile->tracks = (gpointer) store->tracks->data;
  profile->n_tracks = store->tracks->len;
  profile->n_rows = 0;

  for (guint32 i = 0; i < profile->n_threads; i++)
    threads[i].n_tracks = 0;
  for (guint32 i = profile->n_tracks; i-- > 0;)
    {
      threads[profile->tracks[i].thread].first_track = i;
      threads[profile->tracks[i].thread].n_tracks++;
      profile->n_rows += profile->tracks[i].n_rows;
    }
}

static void
publish_stacks (EmberRewriter *self)
{
  EmberProfileStore *store = self->store;
  EmberProfile *profile = &store->public;
  guint32 n_old = self->original->n_stacks;
  EmberStack *stacks =
      ember_profile_store_allocate (self->store, ((gsize) n_old + self->sources->len) * sizeof *stacks);

  memcpy (stacks, self->original->stacks, n_old * sizeof *stacks);
  for (guint32 i = 0; i < self->sources->len; i++)
    {
      guint64 key = self->new_stacks.nodes[i + 1].key;

      stacks[n_old + i] = (EmberStack){ key >> 32, (guint32) key, stacks[key >> 32].depth + 1 };
    }

  profile->stacks = stacks;
  profile->n_stacks = n_old + self->sources->len;
  profile->original_stacks = keep (self, self->sources, sizeof (EmberStackId));
  profile->strings = store->strings;
  profile->frames = (gpointer) store->frames->data;
  profile->n_frames = store->frames->len;
  profile->functions = keep (self, self->functions, sizeof (EmberStringId));
}

void
ember_rewriter_take_counts (EmberRewriter *self, GArray *functions, GArray *edges)
{
  self->store->public.counts.functions = functions;
  self->store->public.counts.edges = edges;
}

EmberProfile *
ember_rewriter_finish (EmberRewriter *self, const char *caveat)
{
  if (!ember_job_poll (self->job))
    return NULL;

  publish_tracks (self);
  if (self->functions->len > 0)
    publish_stacks (self);
  if (caveat != NULL)
    self->store->public.caveat = ember_profile_store_keep (self->store, caveat);
  return ember_profile_ref (&self->store->public);
}
