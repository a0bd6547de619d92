/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-text-stacks.h"

#include "ember-mapping.h"
#include "ember-words.h"

/* What one frame line and its source line say. */
typedef struct
{
  EmberFrame frame;
  EmberPerfFrame added; /* once the frame is settled */
  guint64 address;
  gboolean is_inlined;
  gboolean has_guessed_module;
  gboolean is_unnamed;
} Place;

static Place
describe (EmberBuilder *builder, const EmberPerfPart *part, guint64 key, const Place *caller)
{
  EmberPerfSource source;
  EmberPerfFrameLine text;
  Place place = { 0 };
  EmberFrame *frame = &place.frame;

  ember_perf_frame_line_parse (&text, ember_strings_get_slice (part->frame_lines, (guint32) key));
  ember_perf_source_parse (&source, ember_strings_get_slice (part->source_lines, key >> 32));

  place.is_inlined = source.inlined || ember_slice_equal (text.module, "inlined");
  if (!ember_slice_equal (text.module, "inlined"))
    *frame = ember_mapping_describe (builder, text.module);

  if (frame->category == EMBER_CATEGORY_CODE && ember_mapping_is_kernel_address (text.address))
    frame->category = EMBER_CATEGORY_KERNEL;
  else if (place.is_inlined && frame->category != EMBER_CATEGORY_KERNEL)
    frame->category = EMBER_CATEGORY_INLINED;

  place.is_unnamed = text.symbol.length == 0 || ember_slice_equal (text.symbol, "[unknown]");
  frame->name = place.is_unnamed ? ember_mapping_name_unknown (builder, frame->module)
                                 : ember_builder_add_string (builder, text.symbol.text, text.symbol.length);

  /* perf names no module for inlined code. It is that of the function into which it was inlined, which has
   * the same address. perf sometimes leaves that function out, and then the caller's module is only a guess.
   */
  place.address = text.address;
  if (place.is_inlined && frame->module == 0)
    {
      frame->module = caller != NULL ? caller->frame.module : 0;
      place.has_guessed_module =
          caller == NULL || caller->has_guessed_module || caller->address != text.address;
    }

  frame->file = ember_builder_add_string (builder, source.file.text, source.file.length);
  frame->line = source.line;

  return place;
}

/* Appends the part's distinct places to @places, and returns the index there for each node. */
static guint32 *
collect_places (EmberBuilder *builder, const EmberPerfPart *part, GArray *places)
{
  guint32 *indices = g_new0 (guint32, part->stacks.n_nodes);
  guint32 first = places->len;
  g_auto (EmberTrie) keys = { 0 };

  ember_trie_init (&keys);
  for (guint32 id = 1; id < part->stacks.n_nodes; id++)
    {
      const EmberTrieNode *node = &part->stacks.nodes[id];

      indices[id] = first + ember_trie_ensure (&keys, 0, node->key) - 1;
      if (indices[id] == places->len)
        {
          Place place =
              describe (builder, part, node->key,
                        node->parent != 0 ? &g_array_index (places, Place, indices[node->parent]) : NULL);

          g_array_append_val (places, place);
        }
    }

  return indices;
}

static guint64
get_function_key (const EmberFrame *frame)
{
  return (guint64) frame->module << 32 | frame->name;
}

/* The kernel and the C library have many names in common. */
static gpointer
get_name_key (const EmberFrame *frame)
{
  return GSIZE_TO_POINTER ((gsize) frame->name << 1 | (frame->category == EMBER_CATEGORY_KERNEL));
}

/* So that a function does not split by caller, a guessed module gives way to one in which the function is
 * known to be, or else to the first guess. */
static void
settle_modules (GArray *places)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (NULL, NULL);
  g_auto (EmberTrie) known = { 0 };

  ember_trie_init (&known);
  for (guint i = places->len; i-- > 0;)
    {
      const Place *place = &g_array_index (places, Place, i);

      if (place->has_guessed_module)
        continue;

      ember_trie_ensure (&known, 0, get_function_key (&place->frame));
      g_hash_table_insert (by_name, get_name_key (&place->frame), GUINT_TO_POINTER (place->frame.module));
    }

  for (guint i = 0; i < places->len; i++)
    {
      EmberFrame *frame = &g_array_index (places, Place, i).frame;
      gpointer module;

      if (ember_trie_find (&known, 0, get_function_key (frame)) != 0)
        continue;

      if (g_hash_table_lookup_extended (by_name, get_name_key (frame), NULL, &module))
        frame->module = GPOINTER_TO_UINT (module);
      else
        g_hash_table_insert (by_name, get_name_key (frame), GUINT_TO_POINTER (frame->module));
    }
}

/* perf gives the file of each instruction, which may be a header that the function includes, or unknown. A
 * function has one file, so it gets the one that most of its places are in. Lines of other files are dropped.
 */
static void
settle_files (GArray *places)
{
  g_autofree guint32 *votes = g_new0 (guint32, 2 * (gsize) places->len + 1);   /* by node */
  g_autofree guint32 *winners = g_new0 (guint32, 2 * (gsize) places->len + 1); /* by function: a node */
  g_auto (EmberTrie) files = { 0 };                                            /* function, then file */

  ember_trie_init (&files);
  for (guint i = 0; i < places->len; i++)
    {
      const EmberFrame *frame = &g_array_index (places, Place, i).frame;
      guint32 function, file;

      if (frame->file == 0)
        continue;

      function = ember_trie_ensure (&files, 0, get_function_key (frame));
      file = ember_trie_ensure (&files, function, frame->file);
      if (++votes[file] > votes[winners[function]])
        winners[function] = file;
    }

  for (guint i = 0; i < places->len; i++)
    {
      EmberFrame *frame = &g_array_index (places, Place, i).frame;
      guint32 function = ember_trie_find (&files, 0, get_function_key (frame));
      EmberStringId file = function != 0 ? (EmberStringId) files.nodes[winners[function]].key : 0;

      if (frame->file != file)
        frame->line = 0;
      frame->file = file;
    }
}

void
ember_perf_text_add_stacks (EmberBuilder *builder, GPtrArray *parts)
{
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (Place));
  g_autoptr (GPtrArray) indices_by_part = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < parts->len; i++)
    g_ptr_array_add (indices_by_part, collect_places (builder, g_ptr_array_index (parts, i), places));

  settle_modules (places);
  settle_files (places);
  for (guint i = 0; i < places->len; i++)
    {
      Place *place = &g_array_index (places, Place, i);

      place->added = ember_perf_frame_add (builder, &place->frame, place->is_inlined, place->is_unnamed);
    }

  for (guint i = 0; i < parts->len; i++)
    {
      EmberPerfPart *part = g_ptr_array_index (parts, i);
      const guint32 *indices = g_ptr_array_index (indices_by_part, i);
      EmberPerfStack *stacks =
          (EmberPerfStack *) g_array_set_size (part->batch.stacks, part->stacks.n_nodes)->data;

      for (guint32 id = 1; id < part->stacks.n_nodes; id++)
        {
          stacks[id] = stacks[part->stacks.nodes[id].parent];
          ember_perf_stack_push (&stacks[id], builder, &g_array_index (places, Place, indices[id]).added);
        }
    }
}
