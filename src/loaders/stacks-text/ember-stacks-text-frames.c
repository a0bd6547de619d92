/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-stacks-text-frames.h"

#include "ember-folded-stacks.h"
#include "ember-mapping.h"
#include "ember-words.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

/* Shorter words of hex digits, such as "add", are names. */
#define MIN_ADDRESS_DIGITS 6

/* An address before the name, as bpftrace's mode "perf" and BCC's -a print. */
static gboolean
take_address (EmberSlice *line)
{
  EmberSlice rest = *line;
  EmberSlice word = ember_take_word (&rest);

  ember_take_prefix (&word, "0x");
  if (rest.length == 0 || word.length < MIN_ADDRESS_DIGITS || !ember_consists_of (word, HEX_DIGITS))
    return FALSE;

  *line = rest;
  return TRUE;
}

/* Takes off " (module)" or " [module]", and returns what was in it. */
static EmberSlice
take_module (EmberSlice *line, const char *opening, const char *closing)
{
  const char *start =
      ember_slice_has_suffix (*line, closing) ? g_strrstr_len (line->text, line->length, opening) : NULL;
  EmberSlice module = { "", 0 };

  if (start != NULL)
    {
      module = ember_slice_between (start + strlen (opening), ember_slice_get_end (*line) - strlen (closing));
      *line = ember_slice_between (line->text, start);
    }

  return module;
}

static gboolean
take_offset (EmberSlice *line)
{
  const char *plus = memrchr (line->text, '+', line->length);
  EmberSlice offset;

  if (plus == NULL || plus == line->text)
    return FALSE;

  offset = ember_slice_between (plus + 1, ember_slice_get_end (*line));
  if (!(ember_take_prefix (&offset, "0x") ? ember_consists_of (offset, HEX_DIGITS)
                                          : ember_is_digits (offset)))
    return FALSE;

  *line = ember_slice_between (line->text, plus);
  return TRUE;
}

/* bpftrace's "@file:line". A symbol's version, as in "memcpy@GLIBC_2.14", has no line. */
static void
take_source (EmberSlice *line)
{
  const char *at = memrchr (line->text, '@', line->length);
  const char *colon = at != NULL ? memrchr (at, ':', ember_slice_get_end (*line) - at) : NULL;

  if (colon != NULL && at > line->text
      && ember_is_digits (ember_slice_between (colon + 1, ember_slice_get_end (*line))))
    *line = ember_slice_between (line->text, at);
}

void
ember_stacks_text_parse_frame (EmberBuilder *builder, EmberSlice line, GArray *frames)
{
  EmberSlice module = take_address (&line) ? take_module (&line, " (", ")") : (EmberSlice){ "", 0 };
  gboolean is_inlined = ember_take_prefix (&line, "[inlined] ");
  EmberSlice bare;
  EmberFrame frame;

  take_source (&line);
  bare = line;
  if (!take_offset (&line) && module.length == 0)
    {
      EmberSlice bracketed = take_module (&bare, " [", "]");

      /* Without an offset before them, the brackets belong to the name, as in "parse [clone .cold]". */
      if (take_offset (&bare))
        {
          line = bare;
          module = bracketed;
        }
    }

  frame = ember_folded_describe_frame (builder, line);
  if (module.length > 0)
    frame.module = ember_mapping_describe (builder, module).module;
  if (is_inlined)
    frame.category = EMBER_CATEGORY_INLINED;

  g_array_append_val (frames, frame);
}

static gboolean
enters_kernel (EmberBuilder *builder, const EmberFrame *frame)
{
  static const char *const starts[] = {
    "entry_SYS", "entry_INT", "asm_exc_", "asm_sysvec_", "asm_common_", "asm_fred_",         "asm_call_",
    "ret_from_", "el0_",      "el0t_",    "el1_",        "el1h_",       "secondary_startup", "common_startup"
  };
  const char *name = ember_builder_get_string (builder, frame->name);

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (name[0] == starts[i][0] && g_str_has_prefix (name, starts[i]))
      return TRUE;

  /* BCC's -d puts dashes between the kernel's frames and the program's. */
  return frame->category == EMBER_CATEGORY_KERNEL || g_str_equal (name, "--");
}

gboolean
ember_stacks_text_mark_kernel (EmberBuilder *builder, GArray *frames)
{
  guint count = frames->len;

  while (count > 0 && !enters_kernel (builder, &g_array_index (frames, EmberFrame, count - 1)))
    count--;

  for (guint i = 0; i < count; i++)
    g_array_index (frames, EmberFrame, i).category = EMBER_CATEGORY_KERNEL;

  return count > 0 && count == frames->len;
}

EmberStackId
ember_stacks_text_take_frames (EmberBuilder *builder, EmberStackId stack, GArray *frames)
{
  for (guint i = frames->len; i-- > 0;)
    stack = ember_builder_add_stack (
        builder, stack, ember_builder_add_frame (builder, &g_array_index (frames, EmberFrame, i)));

  g_array_set_size (frames, 0);
  return stack;
}
