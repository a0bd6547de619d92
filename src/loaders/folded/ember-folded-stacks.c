/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-folded-stacks.h"

#include "ember-folded-line.h"
#include "ember-words.h"

/* A start of the previous stack's text, up to and with a separator. */
typedef struct
{
  guint32 length;
  EmberStackId stack;
} Prefix;

struct _EmberFoldedStacks
{
  EmberBuilder *builder;
  gboolean by_comma;
  EmberStrings *texts;
  GArray *frames; /* by text */

  /* Neighbouring lines share most of their frames, whether they are sorted or in order of time. */
  GString *previous;
  EmberBuffer prefixes;
  gsize n_prefixes;
};

EmberFoldedStacks *
ember_folded_stacks_new (EmberBuilder *builder, gboolean by_comma)
{
  EmberFoldedStacks *self = g_new0 (EmberFoldedStacks, 1);

  self->builder = builder;
  self->by_comma = by_comma;
  self->texts = ember_strings_new ();
  self->frames = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (EmberFrameId)), 1);
  self->previous = g_string_new (NULL);

  return self;
}

void
ember_folded_stacks_free (EmberFoldedStacks *self)
{
  ember_strings_free (self->texts);
  g_array_unref (self->frames);
  g_string_free (self->previous, TRUE);
  ember_buffer_clear (&self->prefixes);
  g_free (self);
}

static EmberCategory
take_category (EmberSlice *name)
{
  static const struct
  {
    const char *suffix;
    EmberCategory category;
  } annotations[] = {
    { "_[k]", EMBER_CATEGORY_KERNEL },
    { "_[j]", EMBER_CATEGORY_JIT },
    { "_[i]", EMBER_CATEGORY_INLINED },
    { "_[w]", EMBER_CATEGORY_WAKER },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (annotations); i++)
    if (name->length > strlen (annotations[i].suffix) && ember_take_suffix (name, annotations[i].suffix))
      return annotations[i].category;

  return ember_slice_equal (*name, "-") || ember_slice_equal (*name, "--") ? EMBER_CATEGORY_NOT_CODE
                                                                           : EMBER_CATEGORY_CODE;
}

/* DTrace writes "module`function". MSVC's "Shop::`anonymous namespace'" has no module. */
static gsize
measure_module (EmberSlice name)
{
  gsize length = 0;

  while (length < name.length && strchr ("`: (<", name.text[length]) == NULL)
    length++;

  return length < name.length && name.text[length] == '`' ? length : 0;
}

EmberFrame
ember_folded_describe_frame (EmberBuilder *builder, EmberSlice name)
{
  static const char *const kernel_modules[] = { "unix", "genunix", "kernel", "mach_kernel", "vmlinux", NULL };
  EmberFrame frame = { .category = take_category (&name) };

  frame.name = ember_builder_add_string (builder, name.text, name.length);
  frame.module = ember_builder_add_string (builder, name.text, measure_module (name));
  if (frame.category == EMBER_CATEGORY_CODE && frame.module != 0
      && g_strv_contains (kernel_modules, ember_builder_get_string (builder, frame.module)))
    frame.category = EMBER_CATEGORY_KERNEL;

  return frame;
}

EmberFrameId
ember_folded_stacks_add_frame (EmberFoldedStacks *self, EmberSlice text)
{
  EmberStringId id = ember_strings_add (self->texts, text.text, text.length);

  if (G_UNLIKELY (id == self->frames->len))
    {
      EmberFrame described = ember_folded_describe_frame (self->builder, text);
      EmberFrameId frame = ember_builder_add_frame (self->builder, &described);

      g_array_append_val (self->frames, frame);
    }

  return g_array_index (self->frames, EmberFrameId, id);
}

static gsize
count_shared_bytes (const GString *previous, EmberSlice text)
{
  const gsize stride = 16;
  gsize limit = MIN (previous->len, text.length);
  gsize count = 0;

  while (count + stride <= limit && memcmp (previous->str + count, text.text + count, stride) == 0)
    count += stride;
  while (count < limit && previous->str[count] == text.text[count])
    count++;

  return count;
}

/* Forgets the prefixes that @text does not share, and returns the longest that it does. The byte after one
 * must be shared too, as it decides whether a comma separates. */
static Prefix
keep_shared_prefixes (EmberFoldedStacks *self, EmberSlice text)
{
  const Prefix *prefixes = self->prefixes.data;
  gsize n_shared = count_shared_bytes (self->previous, text);

  g_string_append_len (g_string_truncate (self->previous, n_shared), text.text + n_shared,
                       text.length - n_shared);

  while (self->n_prefixes > 0 && prefixes[self->n_prefixes - 1].length >= n_shared)
    self->n_prefixes--;

  return self->n_prefixes > 0 ? prefixes[self->n_prefixes - 1] : (Prefix){ 0, EMBER_STACK_EMPTY };
}

EmberStackId
ember_folded_stacks_add (EmberFoldedStacks *self, EmberSlice text)
{
  Prefix prefix = keep_shared_prefixes (self, text);

  for (;;)
    {
      EmberSlice rest = { text.text + prefix.length, text.length - prefix.length };
      const char *separator =
          self->by_comma ? ember_folded_find_comma (rest) : memchr (rest.text, ';', rest.length);
      EmberSlice name = separator != NULL ? ember_slice_between (rest.text, separator) : rest;
      Prefix *prefixes;

      if (name.length > 0)
        prefix.stack =
            ember_builder_add_stack (self->builder, prefix.stack, ember_folded_stacks_add_frame (self, name));
      if (separator == NULL)
        return prefix.stack;

      prefix.length += name.length + 1;
      if (name.length == 0)
        continue;

      prefixes = ember_buffer_ensure (&self->prefixes, (self->n_prefixes + 1) * sizeof (Prefix));
      prefixes[self->n_prefixes++] = prefix;
    }
}
