/* SPDX-License-Identifier: GPL-3.0-or-later */

/* BCC's offwaketime and wakeuptime: waits, with the stacks that ended them.
 *
 *     waker:   NAME ID           target:  NAME
 *     its frames, root first     the waker's frames, leaf first
 *     --       --                waker:   NAME
 *     the target's, leaf first   MICROSECONDS
 *     target:  NAME ID
 *     MICROSECONDS
 *
 * As with a followed wait, the waker's name and its stack stand on top of the target's stack. */

#include "ember-numbers.h"
#include "ember-stacks-text-frames.h"
#include "ember-stacks-text.h"
#include "ember-words.h"

#define HEADING "Tracing blocked time (us) by "
#define WAKER "waker:"
#define TARGET "target:"
#define NS_PER_US 1000

typedef struct
{
  EmberStacksText *text;
  GString *waker; /* what follows its label */
  GString *target;
  guint n_labels;          /* of the record at hand; it is whole with both */
  gboolean is_waker_first; /* as in offwaketime */
  gboolean has_ids;
  GArray *waker_frames; /* EmberFrame, in the order of the file */
  GArray *target_frames;
  GArray *frames; /* one of those two, to which the next frame belongs */
} Parser;

static gboolean
recognize (EmberSlice head)
{
  gboolean has_waker = FALSE, has_target = FALSE;

  while (head.length > 0)
    {
      EmberSlice line = ember_slice_take_field (&head, '\n');
      EmberSlice rest = line;
      EmberSlice word = ember_take_word (&rest);

      if (ember_slice_has_prefix (line, HEADING)
          || (has_waker && has_target && ember_is_digits (word) && rest.length == 0))
        return TRUE;

      has_waker |= ember_slice_equal (word, WAKER);
      has_target |= ember_slice_equal (word, TARGET);
    }

  return FALSE;
}

static void
reset (Parser *self)
{
  self->n_labels = 0;
  self->has_ids = FALSE;
  self->frames = self->waker_frames;
  g_array_set_size (self->waker_frames, 0);
  g_array_set_size (self->target_frames, 0);
}

static void
drop_record (Parser *self)
{
  if (self->n_labels > 0)
    ember_stacks_text_skip (self->text);
  reset (self);
}

/* Takes the id off "NAME ID". Empty if there is none. */
static EmberSlice
take_id (const Parser *self, EmberSlice *task)
{
  const char *blank = self->has_ids ? memrchr (task->text, ' ', task->length) : NULL;
  EmberSlice id = blank != NULL ? ember_slice_between (blank + 1, ember_slice_get_end (*task)) : *task;

  if (blank == NULL || !ember_is_digits (id))
    return (EmberSlice){ "", 0 };

  *task = ember_slice_between (task->text, blank);
  return id;
}

static EmberStackId
add_name (EmberBuilder *builder, EmberStackId stack, EmberSlice name, EmberCategory category)
{
  EmberFrame frame = { ember_builder_add_string (builder, name.text, name.length), .category = category };

  return ember_builder_add_stack (builder, stack, ember_builder_add_frame (builder, &frame));
}

static EmberStackId
add_waker (Parser *self, EmberStackId stack)
{
  EmberBuilder *builder = self->text->builder;
  EmberSlice name = { self->waker->str, self->waker->len };
  const GArray *frames = self->waker_frames;
  g_autofree char *title = NULL;

  take_id (self, &name);
  title = g_strdup_printf ("(woken by %.*s)", (int) name.length, name.text);
  stack = add_name (builder, stack, (EmberSlice){ title, strlen (title) }, EMBER_CATEGORY_WAKER);
  for (guint i = 0; i < frames->len; i++)
    {
      EmberFrame frame = g_array_index (frames, EmberFrame, self->is_waker_first ? i : frames->len - 1 - i);

      frame.category = EMBER_CATEGORY_WAKER;
      stack = ember_builder_add_stack (builder, stack, ember_builder_add_frame (builder, &frame));
    }

  return stack;
}

/* A target without an id is no thread, but the first frame. */
static void
add_record (Parser *self, guint64 length_us)
{
  EmberBuilder *builder = self->text->builder;
  EmberSlice name = { self->target->str, self->target->len };
  EmberSlice id = take_id (self, &name);
  EmberStackId stack =
      id.length > 0 ? EMBER_STACK_EMPTY : add_name (builder, EMBER_STACK_EMPTY, name, EMBER_CATEGORY_CODE);

  ember_stacks_text_mark_kernel (builder, self->target_frames);
  stack = add_waker (self, ember_stacks_text_take_frames (builder, stack, self->target_frames));
  ember_stacks_text_add (self->text,
                         ember_stacks_text_ensure_thread (self->text, id, id.length > 0 ? name : id),
                         ember_stacks_text_add_wall_metric (self->text), stack, EMBER_STATE_OFF_CPU,
                         ember_saturating_multiply (ember_saturate (length_us), NS_PER_US));

  self->text->n_read = ember_reader_get_offset (self->text->reader);
  reset (self);
}

static void
read_label (Parser *self, gboolean is_waker, EmberSlice task)
{
  if (self->n_labels == 2 || (self->n_labels == 1 && is_waker == self->is_waker_first))
    drop_record (self);
  if (self->n_labels++ == 0)
    self->is_waker_first = is_waker;

  g_string_append_len (g_string_truncate (is_waker ? self->waker : self->target, 0), task.text, task.length);
}

static void
read_line (Parser *self, EmberSlice line)
{
  EmberSlice rest = line;
  EmberSlice word = ember_take_word (&rest);
  guint64 length_us;

  if (ember_slice_equal (word, WAKER) || ember_slice_equal (word, TARGET))
    read_label (self, ember_slice_equal (word, WAKER), rest);
  else if (self->n_labels == 2 && ember_slice_to_unsigned (line, 10, &length_us))
    add_record (self, length_us);
  else if (self->n_labels != 1)
    drop_record (self);
  else if (ember_consists_of (word, "-") && ember_consists_of (rest, "-"))
    {
      /* Versions that print single dashes here print no ids. */
      self->has_ids = word.length > 1;
      self->frames = self->target_frames;
    }
  else
    ember_stacks_text_parse_frame (self->text->builder, line, self->frames);
}

static void
read_records (EmberStacksText *text)
{
  g_autoptr (GString) waker = g_string_new (NULL);
  g_autoptr (GString) target = g_string_new (NULL);
  g_autoptr (GArray) waker_frames = g_array_new (FALSE, FALSE, sizeof (EmberFrame));
  g_autoptr (GArray) target_frames = g_array_new (FALSE, FALSE, sizeof (EmberFrame));
  Parser self = { text, waker, target, .waker_frames = waker_frames, .target_frames = target_frames };
  EmberSlice line;

  reset (&self);
  while (ember_stacks_text_read_line (text, &line))
    if (ember_slice_trim (line).length > 0)
      read_line (&self, ember_slice_trim (line));

  text->is_cut = self.n_labels > 0;
}

const EmberStacksLayout ember_stacks_text_wakers = { "offwaketime, wakeuptime", recognize, read_records };
