/* SPDX-License-Identifier: GPL-3.0-or-later */

/* bpftrace's maps: "@name[KEY, KEY]: VALUE", where a key that is a stack is a line for each frame. Entries
 * are kept to the end, since only a whole map tells whether it has stacks, and in which order. */

#include "ember-numbers.h"
#include "ember-stacks-text-frames.h"
#include "ember-stacks-text.h"
#include "ember-stacks.h"
#include "ember-words.h"

#define KEY_SEPARATOR ", "

/* What offcputime.bt prints before its unnamed map. */
#define OFF_CPU_HEADING "Tracing nanosecond time in off-CPU stacks"

typedef struct
{
  gboolean has_stacks;
  gboolean has_kernel_last; /* its keys are "ustack, kstack" */
} Map;

typedef struct
{
  EmberStringId map;
  EmberFrameId root; /* of the keys that are no stacks */
  guint first_frame;
  guint last_stack; /* where the frames of its last stack begin */
  guint end_frame;
  gint64 value;
} Entry;

typedef struct
{
  EmberStacksText *text;
  EmberStrings *names; /* of the maps, with their "@" */
  GArray *maps;        /* Map, by name */
  GArray *entries;
  GArray *frames; /* EmberFrameId, of all entries */
  gboolean is_off_cpu;

  /* The entry that is being read, unless its map is 0. */
  Entry entry;
  GArray *stack; /* EmberFrame */
  GString *keys;
} Parser;

/* Takes off "@name[", and returns "@name". Empty if the line begins otherwise. */
static EmberSlice
take_map (EmberSlice *line)
{
  EmberSlice name = { line->text, 1 };

  while (name.length < line->length
         && (g_ascii_isalnum (line->text[name.length]) || line->text[name.length] == '_'))
    name.length++;
  if (name.length >= line->length || line->text[0] != '@' || line->text[name.length] != '[')
    return (EmberSlice){ "", 0 };

  *line = ember_slice_between (line->text + name.length + 1, ember_slice_get_end (*line));
  return name;
}

static gboolean
recognize (EmberSlice head)
{
  while (head.length > 0)
    {
      EmberSlice line = ember_slice_trim (ember_slice_take_field (&head, '\n'));

      if (take_map (&line).length > 0 && (line.length == 0 || ember_slice_has_suffix (line, ","))
          && ember_is_indented (head))
        return TRUE;
    }

  return FALSE;
}

static Map *
get_map (Parser *self, EmberStringId id)
{
  return &g_array_index (self->maps, Map, id);
}

static void
end_stack (Parser *self)
{
  gboolean is_kernel = ember_stacks_text_mark_kernel (self->text->builder, self->stack);

  if (self->stack->len == 0)
    return;

  get_map (self, self->entry.map)->has_kernel_last |=
      is_kernel && self->frames->len > self->entry.first_frame;
  self->entry.last_stack = self->frames->len;
  for (guint i = 0; i < self->stack->len; i++)
    {
      EmberFrameId frame =
          ember_builder_add_frame (self->text->builder, &g_array_index (self->stack, EmberFrame, i));

      g_array_append_val (self->frames, frame);
    }

  g_array_set_size (self->stack, 0);
}

static void
add_keys (Parser *self, EmberSlice keys)
{
  while (keys.length > 0)
    {
      const char *separator = memmem (keys.text, keys.length, KEY_SEPARATOR, strlen (KEY_SEPARATOR));
      EmberSlice key = separator != NULL ? ember_slice_between (keys.text, separator) : keys;

      keys = ember_slice_between (ember_slice_get_end (key), ember_slice_get_end (keys));
      if (!ember_take_prefix (&keys, KEY_SEPARATOR))
        ember_take_suffix (&key, ",");

      if (key.length > 0 && self->keys->len > 0)
        g_string_append (self->keys, KEY_SEPARATOR);
      g_string_append_len (self->keys, key.text, key.length);
    }
}

static void
drop_entry (Parser *self)
{
  if (self->entry.map != 0 && (self->stack->len > 0 || self->frames->len > self->entry.first_frame))
    ember_stacks_text_skip (self->text);

  g_array_set_size (self->stack, 0);
  self->entry.map = 0;
}

/* A value that is no number is a histogram, or what stats() prints. */
static void
end_entry (Parser *self, EmberSlice value)
{
  EmberBuilder *builder = self->text->builder;
  Entry *entry = &self->entry;

  if (!ember_slice_to_scaled (ember_slice_trim (value), 0, &entry->value))
    {
      drop_entry (self);
      return;
    }

  if (self->keys->len > 0)
    entry->root = ember_builder_add_frame (
        builder, &(EmberFrame){ ember_builder_add_string (builder, self->keys->str, self->keys->len),
                                .category = EMBER_CATEGORY_NOT_CODE });
  entry->end_frame = self->frames->len;
  get_map (self, entry->map)->has_stacks |= entry->end_frame > entry->first_frame;
  g_array_append_val (self->entries, *entry);

  entry->map = 0;
  self->text->n_read = ember_reader_get_offset (self->text->reader);
}

/* What follows "@name[", or a stack. */
static void
read_keys (Parser *self, EmberSlice line)
{
  const char *end = g_strrstr_len (line.text, line.length, "]:");

  end_stack (self);
  add_keys (self, end != NULL ? ember_slice_between (line.text, end) : line);
  if (end != NULL)
    end_entry (self, ember_slice_between (end + strlen ("]:"), ember_slice_get_end (line)));
}

static void
read_line (Parser *self, EmberSlice untrimmed)
{
  EmberSlice line = ember_slice_trim (untrimmed);
  EmberSlice map = take_map (&line);

  if (map.length > 0)
    {
      drop_entry (self);
      self->entry = (Entry){ ember_strings_add (self->names, map.text, map.length),
                             .first_frame = self->frames->len, .last_stack = self->frames->len };
      g_array_set_size (self->maps, ember_strings_get_count (self->names));
      g_string_truncate (self->keys, 0);
      read_keys (self, line);
    }
  else if (self->entry.map == 0 || line.length == 0)
    self->is_off_cpu |= ember_slice_has_prefix (line, OFF_CPU_HEADING);
  else if (line.text[0] == ',' || line.text[0] == ']')
    read_keys (self, line);
  else if (ember_is_indented (untrimmed))
    ember_stacks_text_parse_frame (self->text->builder, line, self->stack);
  else if (ember_reader_is_line_open (self->text->reader))
    self->text->is_cut = TRUE;
  else
    drop_entry (self);
}

static void
write_entry (Parser *self, const Entry *entry, guint32 thread)
{
  EmberBuilder *builder = self->text->builder;
  const char *name = ember_strings_get (self->names, entry->map) + strlen ("@");
  EmberStackId stack = entry->root != EMBER_FRAME_NONE
                           ? ember_builder_add_stack (builder, EMBER_STACK_EMPTY, entry->root)
                           : EMBER_STACK_EMPTY;
  guint inner = get_map (self, entry->map)->has_kernel_last ? entry->last_stack : entry->first_frame;
  gboolean is_off_cpu = self->is_off_cpu && *name == '\0';
  guint32 metric = is_off_cpu ? ember_stacks_text_add_wall_metric (self->text)
                              : ember_builder_add_metric (builder, *name != '\0' ? name : "samples",
                                                          EMBER_UNIT_COUNT, EMBER_METRIC_UNITLESS);

  if (inner > entry->first_frame)
    stack = ember_stacks_add_leaf_first (builder, stack, self->frames, entry->first_frame, inner);
  stack = ember_stacks_add_leaf_first (builder, stack, self->frames, inner, entry->end_frame);

  ember_stacks_text_add (self->text, thread, metric, stack,
                         is_off_cpu ? EMBER_STATE_OFF_CPU : EMBER_STATE_RUNNING,
                         ember_saturate (entry->value));
}

static void
read_maps (EmberStacksText *text)
{
  g_autoptr (EmberStrings) names = ember_strings_new ();
  g_autoptr (GArray) maps = g_array_new (FALSE, TRUE, sizeof (Map));
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (EmberFrameId));
  g_autoptr (GArray) stack = g_array_new (FALSE, FALSE, sizeof (EmberFrame));
  g_autoptr (GString) keys = g_string_new (NULL);
  Parser self = { text, names, maps, entries, frames, .stack = stack, .keys = keys };
  guint32 thread = ember_stacks_text_ensure_thread (text, (EmberSlice){ 0 }, (EmberSlice){ 0 });
  EmberSlice line;

  while (ember_stacks_text_read_line (text, &line))
    read_line (&self, line);
  text->is_cut |= self.entry.map != 0;

  for (guint i = 0; i < entries->len && ember_job_poll (ember_builder_get_job (text->builder)); i++)
    if (get_map (&self, g_array_index (entries, Entry, i).map)->has_stacks)
      write_entry (&self, &g_array_index (entries, Entry, i), thread);
}

const EmberStacksLayout ember_stacks_text_bpftrace = { "bpftrace", recognize, read_maps, TRUE };
