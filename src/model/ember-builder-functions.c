/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Decides which frames are one function, and gives namesakes names that tell them apart. */

#include "ember-builder-private.h"

#include "ember-numbers.h"
#include "ember-path.h"

/* A frame among its namesakes. */
typedef struct
{
  EmberFrameId frame;
  EmberStringId name;
  EmberStringId file;
  EmberStringId module;
  guint32 line;     /* where it is declared */
  const char *home; /* the file, else the module; empty if both are unknown */
} Member;

static int
compare_members (const void *a, const void *b)
{
  const Member *left = a;
  const Member *right = b;
  int order = EMBER_COMPARE (left->name, right->name);

  if (order == 0 && left->home != right->home)
    order = ember_path_compare_tails (left->home, right->home);
  if (order == 0)
    order = EMBER_COMPARE (left->line, right->line);

  return order != 0 ? order : EMBER_COMPARE (left->frame, right->frame);
}

static gboolean
is_same_function (const Member *a, const Member *b)
{
  return a->home == b->home && a->line == b->line;
}

static gboolean
has_home (const Member *member)
{
  return *member->home != '\0';
}

static void
join (Member *member, const Member *other)
{
  member->home = other->home;
  member->line = other->line;
}

/* A frame that gives its file but no line is the function of that file, if there is only one. */
static void
join_by_file (Member *members, Member *end)
{
  for (Member *first = members, *next; first < end; first = next)
    {
      const Member *numbered = first;

      for (next = first; next < end && next->home == first->home; next++)
        if (numbered->line == 0)
          numbered = next;

      for (Member *member = first; member < numbered && numbered->line == next[-1].line; member++)
        join (member, numbered);
    }
}

/* A frame that gives only its module is the function that has a file there, if there is only one. */
static void
join_by_module (Member *members, Member *end)
{
  g_autoptr (GHashTable) by_module = g_hash_table_new (NULL, NULL); /* NULL where there are several */

  for (Member *member = members; member < end; member++)
    if (member->file != 0 && member->module != 0)
      {
        gpointer key = GUINT_TO_POINTER (member->module);
        const Member *known =
            g_hash_table_contains (by_module, key) ? g_hash_table_lookup (by_module, key) : member;
        g_hash_table_insert (by_module, key,
                             known != NULL && is_same_function (known, member) ? member : NULL);
      }

  for (Member *member = members; member < end; member++)
    {
      const Member *only = g_hash_table_lookup (by_module, GUINT_TO_POINTER (member->module));

      if (member->file == 0 && only != NULL)
        join (member, only);
    }
}

/* Whether the members that have a home are more than one function. Those without one join an only namesake.
 */
static gboolean
are_several (const Member *members, const Member *end)
{
  while (members < end && !has_home (members))
    members++;

  return members < end && !is_same_function (members, end - 1);
}

static EmberStringId
add_unique_name (EmberBuilder *self, const Member *member, const char *qualifier, gboolean with_line)
{
  g_autoptr (GString) text = g_string_new (ember_builder_get_string (self, member->name));

  g_string_append_printf (
      text, " (%s%s", g_array_index (self->store->frames, EmberFrame, member->frame).is_stub ? "PLT of " : "",
      has_home (member) ? qualifier : "unknown");
  if (with_line && member->line != 0)
    g_string_append_printf (text, ":%u", member->line);
  g_string_append_c (text, ')');

  return ember_profile_store_add_unique_name (self->store, text->str,
                                              (EmberNamesake){ member->name, member->frame });
}

/* The members are sorted by the tails of their homes, so the homes most like one are its neighbours. */
static void
name_namesakes (EmberBuilder *self, const Member *members, const Member *end, EmberStringId *functions)
{
  for (const Member *first = members, *next; first < end; first = next)
    {
      guint n_shared = first > members ? ember_path_count_common_tail (first->home, first[-1].home) : 0;

      for (next = first; next < end && next->home == first->home;)
        next++;
      if (next < end)
        n_shared = MAX (n_shared, ember_path_count_common_tail (first->home, next->home));

      for (const Member *member = first; member < next; member++)
        functions[member->frame] =
            member > first && is_same_function (member, member - 1)
                ? functions[member[-1].frame]
                : add_unique_name (self, member, ember_path_get_tail (first->home, n_shared + 1),
                                   first->line != next[-1].line);
    }
}

/* The frames whose name another frame has too, sorted. Threads at the root are no functions. */
static GArray *
collect_members (EmberBuilder *self)
{
  const EmberFrame *frames = (gpointer) self->store->frames->data;
  g_autofree guint32 *counts = g_new0 (guint32, ember_strings_get_count (self->store->strings));
  GArray *members = g_array_new (FALSE, FALSE, sizeof (Member));

  for (EmberFrameId id = 1; id < self->store->frames->len; id++)
    counts[frames[id].name]++;

  for (EmberFrameId id = 1; id < self->store->frames->len; id++)
    {
      const EmberFrame *frame = &frames[id];
      Member member = { id,
                        frame->name,
                        frame->file,
                        frame->module,
                        frame->file != 0 ? frame->first_line : 0,
                        ember_builder_get_string (self, frame->file != 0 ? frame->file : frame->module) };

      if (counts[frame->name] > 1 && frame->category != EMBER_CATEGORY_NOT_CODE)
        g_array_append_val (members, member);
    }

  g_array_sort (members, compare_members);
  return members;
}

void
ember_builder_identify_functions (EmberBuilder *self)
{
  EmberProfile *profile = &self->store->public;
  g_autoptr (GArray) members = collect_members (self);
  gsize size = self->store->frames->len * sizeof (EmberStringId);
  EmberBuffer buffer = { 0 };
  EmberStringId *functions = ember_buffer_ensure (&buffer, size);

  profile->first_unique_name = ember_strings_get_count (self->store->strings);
  for (EmberFrameId id = 0; id < self->store->frames->len; id++)
    functions[id] = g_array_index (self->store->frames, EmberFrame, id).name;

  for (guint start = 0, count; start < members->len; start += count)
    {
      Member *first = &g_array_index (members, Member, start);

      for (count = 1; start + count < members->len && first[count].name == first->name;)
        count++;
      if (!are_several (first, first + count))
        continue;

      join_by_file (first, first + count);
      join_by_module (first, first + count);
      qsort (first, count, sizeof (Member), compare_members);

      if (are_several (first, first + count))
        name_namesakes (self, first, first + count, functions);
    }

  profile->functions = ember_profile_store_adopt (self->store, &buffer, size);
}
