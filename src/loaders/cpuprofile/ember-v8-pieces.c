/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-v8-pieces.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-skipped.h"

#define US_TO_NS 3

/* A profile's own start and the time of its first event differ by more than this only on different clocks. */
#define SAME_CLOCK_NS 100000000

/* The samples of one V8 profile. */
typedef struct
{
  gint64 start_ns;
  guint32 thread;
  GArray *samples;
} Recording;

static void
piece_clear (gpointer data)
{
  g_clear_pointer (&((EmberV8Piece *) data)->content, ember_v8_profile_free);
}

GArray *
ember_v8_pieces_new (void)
{
  GArray *pieces = g_array_new (FALSE, FALSE, sizeof (EmberV8Piece));

  g_array_set_clear_func (pieces, piece_clear);
  return pieces;
}

EmberV8Profile *
ember_v8_read_piece (EmberJson *json, EmberStrings *strings)
{
  EmberV8Profile *profile = ember_v8_profile_new (strings);
  gint64 start_ns = EMBER_JSON_MISSING;
  EmberSlice key;

  if (json == NULL || !ember_json_enter_object (json))
    return profile;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "cpuProfile"))
      ember_v8_profile_read (profile, json);
    else if (ember_slice_equal (key, "timeDeltas"))
      ember_v8_profile_read_member (profile, json, key);
    else if (ember_slice_equal (key, "startTime"))
      start_ns = ember_json_read_bounded (json, US_TO_NS);
    else
      ember_json_skip (json);

  if (profile->start_ns == EMBER_JSON_MISSING)
    profile->start_ns = start_ns;
  if (ember_json_get_status (json) != EMBER_JSON_OK)
    g_clear_pointer (&profile, ember_v8_profile_free);

  return profile;
}

static void
unref_samples (gpointer samples)
{
  if (samples != NULL)
    g_array_unref (samples);
}

GArray *
ember_v8_ensure_samples (GPtrArray *by_thread, guint32 thread)
{
  if (by_thread->pdata[thread] == NULL)
    by_thread->pdata[thread] = g_array_new (FALSE, FALSE, sizeof (EmberV8Sample));

  return by_thread->pdata[thread];
}

static int
compare_profiles (const EmberV8Piece *left, const EmberV8Piece *right)
{
  return left->process != right->process ? EMBER_COMPARE (left->process, right->process)
                                         : EMBER_COMPARE (left->id, right->id);
}

static int
compare_pieces (gconstpointer a, gconstpointer b)
{
  const EmberV8Piece *left = a;
  const EmberV8Piece *right = b;
  int by_profile = compare_profiles (left, right);
  int by_time = EMBER_COMPARE (left->time_ns, right->time_ns);

  return by_profile != 0 ? by_profile : by_time != 0 ? by_time : EMBER_COMPARE (left->kind, right->kind);
}

/* Chrome converts the times of events to a clock that goes on while the machine sleeps, but not "startTime".
 */
static gboolean
is_on_other_clock (const EmberV8Piece *piece)
{
  return piece->kind == EMBER_V8_PIECE_START && piece->time_ns != EMBER_JSON_MISSING && piece->time_ns != 0
         && ABS (piece->time_ns - piece->content->start_ns) > SAME_CLOCK_NS;
}

/* Appends to the piece at @first the chunks that continue it, and returns the index after them. A profile
 * belongs to the thread of its start: chunks carry the sampler's own. */
static guint
join_chunks (GArray *pieces, guint first)
{
  EmberV8Piece *start = &g_array_index (pieces, EmberV8Piece, first);
  guint next = first + 1;

  for (; next < pieces->len; next++)
    {
      const EmberV8Piece *piece = &g_array_index (pieces, EmberV8Piece, next);

      if (piece->kind != EMBER_V8_PIECE_CHUNK || compare_profiles (piece, start) != 0)
        break;
      ember_v8_profile_append (start->content, piece->content);
    }

  if (start->content->start_ns == EMBER_JSON_MISSING || is_on_other_clock (start))
    start->content->start_ns = start->time_ns;

  return next;
}

static int
compare_recordings (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const Recording *) a)->start_ns, ((const Recording *) b)->start_ns);
}

/* Node runs two samplers at once, so a profile that begins during an earlier one of its thread is left out.
 * Returns the number of samples that this costs. */
static guint
add_recording (GPtrArray *by_thread, const Recording *recording)
{
  GArray *samples;

  if (recording->samples->len == 0)
    return 0;

  samples = ember_v8_ensure_samples (by_thread, recording->thread);
  if (samples->len > 0
      && g_array_index (samples, EmberV8Sample, samples->len - 1).time_ns > recording->start_ns)
    return recording->samples->len;

  g_array_append_vals (samples, recording->samples->data, recording->samples->len);
  return 0;
}

GPtrArray *
ember_v8_join_pieces (GArray *pieces, guint n_threads, EmberBuilder *builder, EmberV8Counts *counts)
{
  GPtrArray *by_thread = g_ptr_array_new_with_free_func (unref_samples);
  g_autoptr (GArray) recordings = g_array_new (FALSE, FALSE, sizeof (Recording));
  guint64 n_doubled = 0;

  g_ptr_array_set_size (by_thread, n_threads);
  g_array_sort (pieces, compare_pieces);
  for (guint i = 0; i < pieces->len;)
    {
      const EmberV8Piece *start = &g_array_index (pieces, EmberV8Piece, i);
      Recording recording = { .thread = start->thread };

      i = join_chunks (pieces, i);
      recording.start_ns = start->content->start_ns;
      recording.samples = ember_v8_resolve_samples (start->content, builder, counts);
      g_array_append_val (recordings, recording);
    }

  g_array_sort (recordings, compare_recordings);
  for (guint i = 0; i < recordings->len; i++)
    {
      n_doubled += add_recording (by_thread, &g_array_index (recordings, Recording, i));
      g_array_unref (g_array_index (recordings, Recording, i).samples);
    }

  ember_skipped_note (builder, "doubled_samples", _ ("Samples of a second, simultaneous profile left out"),
                      n_doubled, counts->n_samples);
  return by_thread;
}
