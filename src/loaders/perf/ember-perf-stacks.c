/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-stacks.h"

#include "ember-mapping.h"
#include "ember-words.h"

/* On 64-bit Linux the kernel has the top of the address space. perf writes -1 for a frame that it lost. */
#define FIRST_KERNEL_ADDRESS G_GUINT64_CONSTANT (0xffff000000000000)

typedef struct
{
  EmberFrameId frame;
  EmberStringId module;
} Place;

static EmberFrame
describe (EmberBuilder *builder, const EmberPerfPart *part, guint64 key, EmberStringId caller_module)
{
  EmberPerfSource source;
  EmberPerfFrame text;
  EmberFrame frame = { .category = EMBER_CATEGORY_INLINED };

  ember_perf_frame_parse (&text, ember_strings_get_slice (part->frame_lines, (guint32) key));
  ember_perf_source_parse (&source, ember_strings_get_slice (part->source_lines, key >> 32));

  if (!ember_slice_equal (text.module, "inlined"))
    frame = ember_mapping_describe (builder, text.module);

  if (source.inlined)
    frame.category = EMBER_CATEGORY_INLINED;
  else if (frame.category == EMBER_CATEGORY_CODE && text.address >= FIRST_KERNEL_ADDRESS
           && text.address != G_MAXUINT64)
    frame.category = EMBER_CATEGORY_KERNEL;

  if (text.symbol.length == 0 || ember_slice_equal (text.symbol, "[unknown]"))
    frame.name = ember_mapping_name_unknown (builder, frame.module);
  else
    frame.name = ember_builder_add_string (builder, text.symbol.text, text.symbol.length);

  /* perf names no module for inlined code. It is that of the function into which it was inlined. */
  if (frame.category == EMBER_CATEGORY_INLINED && frame.module == 0)
    frame.module = caller_module;

  frame.file = ember_builder_add_string (builder, source.file.text, source.file.length);
  frame.line = source.line;

  return frame;
}

EmberStackId *
ember_perf_add_stacks (EmberBuilder *builder, const EmberPerfPart *part)
{
  EmberStackId *stacks = g_new0 (EmberStackId, part->stacks.n_nodes);
  g_autofree EmberStringId *modules = g_new0 (EmberStringId, part->stacks.n_nodes);
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (Place));
  g_auto (EmberTrie) place_keys = { 0 };

  ember_trie_init (&place_keys);

  for (guint32 id = 1; id < part->stacks.n_nodes; id++)
    {
      const EmberTrieNode *node = &part->stacks.nodes[id];
      guint32 index = ember_trie_ensure (&place_keys, 0, node->key) - 1;
      const Place *place;

      if (index == places->len)
        {
          EmberFrame frame = describe (builder, part, node->key, modules[node->parent]);
          Place added = { ember_builder_add_frame (builder, &frame), frame.module };

          g_array_append_val (places, added);
        }

      place = &g_array_index (places, Place, index);
      modules[id] = place->module;
      stacks[id] = ember_builder_add_stack (builder, stacks[node->parent], place->frame);
    }

  return stacks;
}
