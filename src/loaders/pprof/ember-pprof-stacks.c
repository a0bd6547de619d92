/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-pprof-stacks.h"

#include <glib/gi18n.h>

#include "ember-demangle.h"
#include "ember-mapping.h"
#include "ember-numbers.h"
#include "ember-pprof-pruning.h"
#include "ember-skipped.h"
#include "ember-stacks.h"
#include "ember-trie.h"

#define POLL_EVERY_ITEMS 4096

enum
{
  FIELD_ID = 1,
  MAPPING_FILE = 5,
  LOCATION_MAPPING = 2,
  LOCATION_ADDRESS = 3,
  LOCATION_LINE = 4,
  LINE_FUNCTION = 1,
  LINE_NUMBER = 2,
  FUNCTION_NAME = 2,
  FUNCTION_SYSTEM_NAME = 3,
  FUNCTION_FILE = 4,
  FUNCTION_FIRST_LINE = 5,
};

/* A run of `frames`, innermost first. */
typedef struct
{
  guint first;
  guint count;
  guint n_dropped; /* the innermost so many, if the profile drops one of the frames */
  gboolean is_unnamed;
} Location;

/* Values by 64-bit id. */
typedef struct
{
  EmberTrie ids;
  GArray *values; /* by node; the first is all zeros */
} Table;

struct _EmberPprofStacks
{
  EmberBuilder *builder;
  const EmberPprofMessage *message;
  EmberStringId *strings; /* 0 until first used */
  Table modules;          /* EmberFrame, by the string that is the path */
  Table mappings;         /* EmberFrame */
  Table functions;        /* EmberFrame */
  Table locations;        /* Location */
  Table stacks;           /* EmberStackId, by the caller's stack and a location with inlined frames */
  Table first_lines;      /* guint32, by a function's name and file */
  GHashTable *demangled;
  EmberPprofPruning *pruning;
  GArray *frames;

  gboolean has_missing_references;
  guint64 n_stacks;
  guint64 n_unnamed;
  guint64 n_pruned;
};

static void
table_init (Table *self, gsize value_size)
{
  ember_trie_init (&self->ids);
  self->values = g_array_set_size (g_array_new (FALSE, TRUE, value_size), 1);
}

static void
table_clear (Table *self)
{
  ember_trie_clear (&self->ids);
  g_array_unref (self->values);
}

/* The first value for an id stays. */
static void
table_add (Table *self, guint64 id, gconstpointer value)
{
  if (ember_trie_ensure (&self->ids, 0, id) == self->values->len)
    g_array_append_vals (self->values, value, 1);
}

static guint32
table_find (const Table *self, guint64 id)
{
  return ember_trie_find (&self->ids, 0, id);
}

/* Id 0 refers to nothing. */
static guint32
find_referenced (EmberPprofStacks *self, const Table *table, guint64 id)
{
  guint32 index = table_find (table, id);

  self->has_missing_references |= index == 0 && id != 0;
  return index;
}

static EmberStringId
add_string (EmberPprofStacks *self, EmberSlice message, guint number)
{
  guint64 index = ember_protobuf_get_integer (message, number);
  EmberSlice text = ember_pprof_message_get (self->message, EMBER_PPROF_STRING, index);

  if (index >= ember_pprof_message_count (self->message, EMBER_PPROF_STRING))
    {
      self->has_missing_references = TRUE;
      return 0;
    }

  if (self->strings[index] == 0)
    self->strings[index] = ember_builder_add_string (self->builder, text.text, text.length);
  return self->strings[index];
}

static guint32
get_line (EmberSlice message, guint number)
{
  return ember_to_line (ember_protobuf_get_integer (message, number));
}

/* The frame is that of code in the mapping that has no symbol. */
static void
add_mapping (EmberPprofStacks *self, EmberSlice mapping)
{
  guint64 path = ember_protobuf_get_integer (mapping, MAPPING_FILE);

  if (table_find (&self->modules, path) == 0)
    {
      EmberFrame frame = ember_mapping_describe (
          self->builder, ember_pprof_message_get (self->message, EMBER_PPROF_STRING, path));

      frame.name = ember_mapping_name_unknown (self->builder, frame.module);
      table_add (&self->modules, path, &frame);
    }

  table_add (&self->mappings, ember_protobuf_get_integer (mapping, FIELD_ID),
             &g_array_index (self->modules.values, EmberFrame, table_find (&self->modules, path)));
}

static gboolean
is_go_collector (const char *name)
{
  static const char *const prefixes[] = { "runtime.gc", "runtime.bgsweep", "runtime.bgscavenge" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (strncmp (name, prefixes[i], strlen (prefixes[i])) == 0)
      return TRUE;

  return FALSE;
}

static EmberStringId
demangle (EmberPprofStacks *self, EmberStringId symbol)
{
  const char *text = ember_builder_get_string (self->builder, symbol);
  EmberStringId name = GPOINTER_TO_UINT (g_hash_table_lookup (self->demangled, GUINT_TO_POINTER (symbol)));
  g_autofree char *demangled = NULL;

  if (name != 0 || *text != '_')
    return name != 0 ? name : symbol;

  /* On macOS, symbols begin with one more underscore. */
  demangled = ember_demangle (text);
  if (g_str_equal (demangled, text) && text[1] == '_')
    {
      g_free (demangled);
      demangled = ember_demangle (text + 1);
    }

  name = g_str_equal (demangled, text + 1) ? symbol : ember_builder_add_string (self->builder, demangled, -1);
  g_hash_table_insert (self->demangled, GUINT_TO_POINTER (symbol), GUINT_TO_POINTER (name));
  return name;
}

static guint64
get_name_and_file (const EmberFrame *frame)
{
  return (guint64) frame->name << 32 | frame->file;
}

static void
add_function (EmberPprofStacks *self, EmberSlice function)
{
  EmberFrame frame = {
    .name = add_string (self, function, FUNCTION_NAME),
    .file = add_string (self, function, FUNCTION_FILE),
    .first_line = get_line (function, FUNCTION_FIRST_LINE),
  };
  EmberStringId symbol = add_string (self, function, FUNCTION_SYSTEM_NAME);

  if (frame.name == 0 || frame.name == symbol)
    frame.name = demangle (self, symbol);
  if (frame.first_line != 0)
    table_add (&self->first_lines, get_name_and_file (&frame), &frame.first_line);
  if (is_go_collector (ember_builder_get_string (self->builder, frame.name)))
    frame.category = EMBER_CATEGORY_GC;

  table_add (&self->functions, ember_protobuf_get_integer (function, FIELD_ID), &frame);
}

static EmberFrame
describe_line (EmberPprofStacks *self, EmberSlice line, const EmberFrame *mapping)
{
  guint32 function =
      find_referenced (self, &self->functions, ember_protobuf_get_integer (line, LINE_FUNCTION));
  EmberFrame frame = g_array_index (self->functions.values, EmberFrame, function);

  /* A function can be listed several times, and not always with its first line. */
  if (frame.first_line == 0)
    frame.first_line = g_array_index (self->first_lines.values, guint32,
                                      table_find (&self->first_lines, get_name_and_file (&frame)));

  frame.module = mapping->module;
  frame.line = get_line (line, LINE_NUMBER);
  if (frame.name == 0)
    frame.name = mapping->name;
  if (frame.category == EMBER_CATEGORY_CODE)
    frame.category = mapping->category;

  return frame;
}

static void
append_frame (EmberPprofStacks *self, const EmberFrame *frame)
{
  EmberFrameId id = ember_builder_add_frame (self->builder, frame);

  g_array_append_val (self->frames, id);
}

/* Every line but the last is of a function that was inlined into the next. */
static void
add_location (EmberPprofStacks *self, EmberSlice location)
{
  guint32 index = table_find (&self->mappings, ember_protobuf_get_integer (location, LOCATION_MAPPING));
  EmberFrame mapping = g_array_index (self->mappings.values, EmberFrame, index);
  EmberCursor cursor = ember_protobuf_open (location);
  Location run = { .first = self->frames->len };
  EmberSlice line;
  EmberFrame frame;

  if (mapping.name == 0)
    mapping.name = ember_mapping_name_unknown (self->builder, 0);
  if (ember_mapping_is_kernel_address (ember_protobuf_get_integer (location, LOCATION_ADDRESS)))
    mapping.category = EMBER_CATEGORY_KERNEL;
  frame = mapping;

  while (ember_protobuf_next_bytes (&cursor, LOCATION_LINE, &line))
    {
      if (frame.category != EMBER_CATEGORY_KERNEL)
        frame.category = EMBER_CATEGORY_INLINED;
      if (run.count++ > 0)
        append_frame (self, &frame);
      frame = describe_line (self, line, &mapping);
      if (self->pruning != NULL && frame.name != mapping.name
          && ember_pprof_pruning_drops (self->pruning, frame.name))
        run.n_dropped = run.count;
    }

  run.is_unnamed = run.count == 0;
  append_frame (self, &frame);
  run.count = self->frames->len - run.first;
  table_add (&self->locations, ember_protobuf_get_integer (location, FIELD_ID), &run);
}

static void
add_each (EmberPprofStacks *self, EmberPprofFieldNumber number, void (*add) (EmberPprofStacks *, EmberSlice))
{
  for (guint i = 0; i < ember_pprof_message_count (self->message, number); i++)
    {
      if (i % POLL_EVERY_ITEMS == 0 && !ember_job_poll (ember_builder_get_job (self->builder)))
        return;
      add (self, ember_pprof_message_get (self->message, number, i));
    }
}

EmberPprofStacks *
ember_pprof_stacks_new (EmberBuilder *builder, const EmberPprofMessage *message)
{
  EmberPprofStacks *self = g_new0 (EmberPprofStacks, 1);

  self->builder = builder;
  self->message = message;
  self->strings = g_new0 (EmberStringId, ember_pprof_message_count (message, EMBER_PPROF_STRING));
  self->frames = g_array_new (FALSE, FALSE, sizeof (EmberFrameId));
  table_init (&self->modules, sizeof (EmberFrame));
  table_init (&self->mappings, sizeof (EmberFrame));
  table_init (&self->functions, sizeof (EmberFrame));
  table_init (&self->locations, sizeof (Location));
  table_init (&self->stacks, sizeof (EmberStackId));
  table_init (&self->first_lines, sizeof (guint32));
  self->demangled = g_hash_table_new (NULL, NULL);
  self->pruning = ember_pprof_pruning_new (builder, message);

  add_each (self, EMBER_PPROF_MAPPING, add_mapping);
  add_each (self, EMBER_PPROF_FUNCTION, add_function);
  add_each (self, EMBER_PPROF_LOCATION, add_location);

  return self;
}

void
ember_pprof_stacks_free (EmberPprofStacks *self)
{
  table_clear (&self->modules);
  table_clear (&self->mappings);
  table_clear (&self->functions);
  table_clear (&self->locations);
  table_clear (&self->stacks);
  table_clear (&self->first_lines);
  g_hash_table_unref (self->demangled);
  g_clear_pointer (&self->pruning, ember_pprof_pruning_free);
  g_array_unref (self->frames);
  g_free (self->strings);
  g_free (self);
}

/* One byte of a sample can stand for any number of inlined frames, so those are walked only once. */
static EmberStackId
push_location (EmberPprofStacks *self, EmberStackId stack, guint32 index, gboolean prunes)
{
  Location run = g_array_index (self->locations.values, Location, index);
  guint64 key = (guint64) stack << 32 | (guint64) index << 1 | prunes;
  guint32 known = run.count > 1 ? table_find (&self->stacks, key) : 0;

  if (known != 0)
    return g_array_index (self->stacks.values, EmberStackId, known);
  if (run.count > 1 && !ember_job_poll (ember_builder_get_job (self->builder)))
    return stack;

  for (guint i = run.first + run.count; i-- > run.first + (prunes ? run.n_dropped : 0);)
    stack = ember_builder_add_stack (self->builder, stack, g_array_index (self->frames, EmberFrameId, i));

  if (run.count > 1)
    table_add (&self->stacks, key, &stack);
  return stack;
}

/* As in pprof, frames are dropped only below one that is not, so that no stack is left empty. */
EmberStackId
ember_pprof_stacks_add (EmberPprofStacks *self, const GArray *locations)
{
  EmberStackId stack = EMBER_STACK_EMPTY;
  gboolean has_kept_frame = FALSE;
  gboolean is_unnamed = FALSE;
  gboolean prunes = FALSE;

  for (guint i = locations->len; i-- > 0 && !prunes;)
    {
      guint32 index = find_referenced (self, &self->locations, g_array_index (locations, guint64, i));
      const Location *run = &g_array_index (self->locations.values, Location, index);

      prunes = has_kept_frame && run->n_dropped > 0;
      has_kept_frame |= run->n_dropped == 0;
      is_unnamed = run->is_unnamed;
      stack = index != 0
                  ? push_location (self, stack, index, prunes)
                  : ember_builder_add_stack (self->builder, stack,
                                             ember_builder_add_named_frame (self->builder, "[unknown]", -1));
    }

  self->n_stacks++;
  self->n_unnamed += is_unnamed;
  self->n_pruned += prunes;
  return ember_stacks_or_unknown (self->builder, stack);
}

void
ember_pprof_stacks_report (EmberPprofStacks *self)
{
  ember_skipped_note (self->builder, "pruned_stacks", _ ("Stacks shortened as the profile asks"),
                      self->n_pruned, self->n_stacks);
  ember_skipped_report (self->builder, "unnamed_stacks", _ ("Stacks that end in code without symbols"),
                        self->n_unnamed, self->n_stacks,
                        _ ("“go tool pprof -proto PROGRAM FILE > named.pb.gz” writes a copy with names."));

  if (self->has_missing_references)
    ember_builder_warn (self->builder, _ ("The profile refers to locations, functions or names that it does "
                                          "not hold. Such frames are shown without a name."));
}
