/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-pairing.h"

#include "ember-node-name.h"
#include "ember-numbers.h"
#include "ember-path.h"
#include "ember-profile-join.h"

/* Homes that agree in so many parts are as good as equal. */
#define MAX_TAIL_PARTS 8

/* A function of either profile, whose name is shared in at least one of them. */
typedef struct
{
  const char *name;
  const char *file;
  const char *module;
  guint32 line;
  EmberStringId function;
  gboolean is_from;
  gboolean is_paired;
  const char *key; /* what the pass at hand groups by */
} Candidate;

static int
compare_candidates (const void *a, const void *b)
{
  const Candidate *left = a;
  const Candidate *right = b;
  int order = strcmp (left->name, right->name);

  if (order == 0)
    order = strcmp (left->key, right->key);
  if (order == 0)
    order = right->is_from - left->is_from;
  if (order == 0)
    order = EMBER_COMPARE (left->line, right->line);

  return order != 0 ? order : EMBER_COMPARE (left->function, right->function);
}

static void
add_shared_names (GHashTable *names, const EmberProfile *profile)
{
  for (guint i = 0; i < profile->namesakes->len; i++)
    g_hash_table_add (names, (gpointer) ember_profile_get_string (
                                 profile, g_array_index (profile->namesakes, EmberNamesake, i).name));
}

/* The frames of a function may each know only a part of its home. */
static void
add_candidates (GArray *candidates, GHashTable *names, const EmberProfile *profile, gboolean is_from)
{
  g_autofree guint32 *positions = g_new0 (guint32, ember_strings_get_count (profile->strings));

  for (EmberFrameId id = 1; id < profile->n_frames; id++)
    {
      const EmberFrame *frame = &profile->frames[id];
      Candidate added = {
        ember_profile_get_frame_name (profile, id), "", "", 0, profile->functions[id], is_from, .key = ""
      };
      Candidate *candidate;

      if (frame->category == EMBER_CATEGORY_NOT_CODE || !g_hash_table_contains (names, added.name))
        continue;
      if (positions[added.function] == 0)
        positions[added.function] = g_array_append_val (candidates, added)->len;

      candidate = &g_array_index (candidates, Candidate, positions[added.function] - 1);
      candidate->line = MAX (candidate->line, frame->first_line);
      if (frame->file != 0)
        candidate->file = ember_profile_get_string (profile, frame->file);
      if (frame->module != 0)
        candidate->module = ember_profile_get_string (profile, frame->module);
    }
}

static gint64
distance (const Candidate *a, const Candidate *b)
{
  return ABS ((gint64) a->line - b->line);
}

/* Edits move functions within a file but rarely reorder them. So both lists are paired in the order of their
 * lines, and the longer one skips a function where the next is nearer. */
static void
pair_in_order (EmberPairing *self, Candidate *from, Candidate *to, const Candidate *end)
{
  const Candidate *from_end = to;

  while (from < from_end && to < end)
    if (from_end - from > end - to && distance (from + 1, to) < distance (from, to))
      from++;
    else if (from_end - from < end - to && distance (from, to + 1) < distance (from, to))
      to++;
    else
      {
        self->functions[from->function] = to->function;
        from++->is_paired = to++->is_paired = TRUE;
      }
}

/* The candidates from @first that have its name and key. Returns their end; those of `to` begin at @middle.
 */
static Candidate *
find_group (Candidate *first, const Candidate *end, Candidate **middle)
{
  Candidate *next = *middle = first;

  for (; next < end && g_str_equal (next->name, first->name) && g_str_equal (next->key, first->key); next++)
    *middle += next->is_from;

  return next;
}

/* Pairs those whose files, or else modules, end in the same @n_parts. Returns the new end of the unpaired. */
static Candidate *
pair_by_tail (EmberPairing *self, Candidate *start, Candidate *end, gboolean by_file, guint n_parts)
{
  Candidate *kept = start;

  for (Candidate *candidate = start; candidate < end; candidate++)
    candidate->key = ember_path_get_tail (by_file ? candidate->file : candidate->module, n_parts);
  qsort (start, end - start, sizeof *start, compare_candidates);

  for (Candidate *first = start, *middle, *next; first < end; first = next)
    {
      next = find_group (first, end, &middle);
      if (*first->key != '\0' && (by_file || next - first == 2))
        pair_in_order (self, first, middle, next);
    }

  for (Candidate *candidate = start; candidate < end; candidate++)
    if (!candidate->is_paired)
      *kept++ = *candidate;

  return kept;
}

/* Whether @only could be several of the @others, because it has no kind of home that sets them apart. */
static gboolean
is_vague (const Candidate *only, const Candidate *others, const Candidate *end)
{
  guint n_possible = 0;

  for (const Candidate *other = others; other < end; other++)
    {
      gboolean by_file = *only->file != '\0' && *other->file != '\0';
      const char *a = by_file ? only->file : only->module;
      const char *b = by_file ? other->file : other->module;

      n_possible +=
          *a == '\0' || *b == '\0'
          || (ember_path_count_common_tail (a, b) > 0 && (!by_file || (only->line == 0 && other->line != 0)));
    }

  return n_possible > 1;
}

/* All candidates of one name. */
static void
pair_namesakes (EmberPairing *self, Candidate *first, Candidate *middle, Candidate *end)
{
  self->needs_merging |= (middle - first == 1 && is_vague (first, middle, end))
                         || (end - middle == 1 && is_vague (middle, first, middle));

  for (const Candidate *candidate = first; candidate < middle; candidate++)
    self->functions[candidate->function] = EMBER_NONE;

  for (int by_file = TRUE; by_file >= FALSE; by_file--)
    for (guint n_parts = MAX_TAIL_PARTS; n_parts > 0; n_parts--)
      end = pair_by_tail (self, first, end, by_file, n_parts);

  /* One left on each side has moved to another file, or its library has another version. */
  if (end - first == 2 && first[0].is_from != first[1].is_from)
    self->functions[first[!first->is_from].function] = first[first->is_from].function;
}

EmberPairing *
ember_pairing_new (EmberProfile *from, EmberProfile *to)
{
  EmberPairing *self = g_atomic_rc_box_new0 (EmberPairing);
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) candidates = g_array_sized_new (FALSE, FALSE, sizeof (Candidate), 1);
  Candidate *start;

  *self = (EmberPairing){ ember_profile_ref (from), ember_profile_ref (to),
                          g_new (EmberStringId, ember_strings_get_count (from->strings)) };
  for (EmberStringId id = 0; id < ember_strings_get_count (from->strings); id++)
    self->functions[id] = ember_pairing_get (self, id, EMBER_BY_NAME);

  add_shared_names (names, from);
  add_shared_names (names, to);
  add_candidates (candidates, names, from, TRUE);
  add_candidates (candidates, names, to, FALSE);
  g_array_sort (candidates, compare_candidates);

  start = (gpointer) candidates->data;
  for (Candidate *first = start, *middle, *next; first < start + candidates->len; first = next)
    {
      next = find_group (first, start + candidates->len, &middle);
      pair_namesakes (self, first, middle, next);
    }

  return self;
}

EmberPairing *
ember_pairing_ref (EmberPairing *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
pairing_clear (gpointer data)
{
  EmberPairing *self = data;

  ember_profile_unref (self->from);
  ember_profile_unref (self->to);
  g_clear_pointer (&self->joined, ember_profile_unref);
  g_free (self->functions);
}

void
ember_pairing_unref (EmberPairing *self)
{
  g_atomic_rc_box_release_full (self, pairing_clear);
}

EmberStringId
ember_pairing_get (const EmberPairing *self, EmberStringId name_id, EmberBy by)
{
  if (self == NULL)
    return name_id;
  if (by == EMBER_BY_FUNCTION || by == EMBER_BY_FRAME)
    return self->functions[name_id];

  return ember_node_name_find (self->to, ember_node_name_get_text (self->from, name_id));
}

EmberProfile *
ember_pairing_get_joined (const EmberPairing *self)
{
  EmberProfile **joined = (EmberProfile **) &self->joined;

  if (g_once_init_enter (joined))
    g_once_init_leave (joined, ember_profile_join_names (self->from, self->to, self->functions));

  return *joined;
}

/* A namesake that `to` cannot tell from the others stands for them all there. One that it lacks keeps its
 * name, and matches nothing. */
static const char *
translate_name (const EmberPairing *self, const char *name)
{
  EmberStringId id = ember_profile_find_string (self->from, name);

  if (!ember_profile_is_unique_name (self->from, id))
    return name;
  if (self->functions[id] != EMBER_NONE)
    return ember_profile_get_string (self->to, self->functions[id]);

  return self->needs_merging ? ember_node_name_get_bare_text (self->from, id) : name;
}

static char *
translate_argument (const EmberPairing *self, const EmberFilter *filter)
{
  g_autofree char *anchored_name = ember_pattern_dup_name (filter->argument);
  const char *name = anchored_name != NULL ? anchored_name : filter->argument;

  if (filter->kind == EMBER_FILTER_FOCUS_PATH)
    {
      g_auto (GStrv) names = ember_path_split (filter->argument);
      g_autofree const char **translated = g_new0 (const char *, g_strv_length (names) + 1);

      for (gsize i = 0; names[i] != NULL; i++)
        translated[i] = translate_name (self, names[i]);
      return ember_path_join (translated);
    }

  return translate_name (self, name) != name ? ember_pattern_for_name (translate_name (self, name))
                                             : g_strdup (filter->argument);
}

void
ember_pairing_translate_filters (const EmberPairing *self, EmberQuery *query)
{
  for (guint i = 0; i < query->filters->len; i++)
    {
      EmberFilter *filter = &g_array_index (query->filters, EmberFilter, i);
      g_autofree char *old = filter->argument;

      filter->argument = old != NULL ? translate_argument (self, filter) : NULL;
    }
}
