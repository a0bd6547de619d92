/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Builds the stacks of formats that list frames with the leaf first. */

#pragma once

#include "ember-builder.h"

/* Puts "[unknown]" on @stack, for a sample that has no frames. Weight on the empty stack would be lost.
 * Unlike a frame without a symbol, it is marked as no code. */
static inline EmberStackId
ember_stacks_add_unknown (EmberBuilder *builder, EmberStackId stack)
{
  EmberFrame unknown = { ember_builder_add_string (builder, "[unknown]", -1),
                         .category = EMBER_CATEGORY_NOT_CODE };

  return ember_builder_add_stack (builder, stack, ember_builder_add_frame (builder, &unknown));
}

/* @stack, or "[unknown]" if it is empty. */
static inline EmberStackId
ember_stacks_or_unknown (EmberBuilder *builder, EmberStackId stack)
{
  return stack != EMBER_STACK_EMPTY ? stack : ember_stacks_add_unknown (builder, stack);
}

/* Puts the EmberFrameIds from @first to before @end on @stack, the last one first. With none, it puts
 * "[unknown]" there. */
static inline EmberStackId
ember_stacks_add_leaf_first (EmberBuilder *builder, EmberStackId stack, const GArray *frames, guint first,
                             guint end)
{
  if (first == end)
    return ember_stacks_add_unknown (builder, stack);

  while (end-- > first)
    stack = ember_builder_add_stack (builder, stack, g_array_index (frames, EmberFrameId, end));

  return stack;
}
