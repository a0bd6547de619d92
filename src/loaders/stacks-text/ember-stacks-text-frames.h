/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Frames as tracers print them: one on each line, the leaf first. */

#pragma once

#include "ember-builder.h"
#include "ember-slice.h"

/* Appends the frame on a trimmed @line to @frames, an array of EmberFrame. */
void ember_stacks_text_parse_frame (EmberBuilder *builder, EmberSlice line, GArray *frames);

/* Marks as the kernel's all that lies above a way into it. Returns whether that is all of @frames. */
gboolean ember_stacks_text_mark_kernel (EmberBuilder *builder, GArray *frames);

/* Puts @frames on @stack, and empties the array. */
EmberStackId ember_stacks_text_take_frames (EmberBuilder *builder, EmberStackId stack, GArray *frames);

static inline gboolean
ember_is_indented (EmberSlice line)
{
  return line.length > 0 && ember_is_blank (line.text[0]);
}
