/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-stacks.h"

#include "ember-demangle.h"
#include "ember-mapping.h"
#include "ember-numbers.h"
#include "ember-words.h"

#define MAX_PATH_BYTES 4096
#define MAX_INLINED 256

enum
{
  STACK_FRAME = 2,
  MAPPING_PATH_PART = 7,

  FRAME_NAME = 2,
  FRAME_MAPPING = 3,
  FRAME_ADDRESS = 4,
  FRAME_FILE = 5,
  FRAME_LINE = 6,

  MODULE_PATH = 1,
  MODULE_SYMBOL = 3,
  SYMBOL_ADDRESS = 1,
  SYMBOL_LINE = 2,
  LINE_NAME = 1,
  LINE_FILE = 2,
  LINE_NUMBER = 3,
};

/* Strings are the builder's. */
typedef struct
{
  EmberStringId name;
  EmberStringId file;
  guint32 line;
} Line;

/* Interned by its bytes, so it has no padding. */
typedef struct
{
  guint64 address;
  EmberStringId path;
  Line line;
} Frame;

/* The lines of one address, the innermost first. */
typedef struct
{
  guint first;
  guint count;
} Symbol;

struct _EmberPerfettoStacks
{
  EmberBuilder *builder;
  EmberStrings *frames; /* Frame */
  EmberTrie stacks;     /* keyed by those */
  GArray *resolved;     /* EmberStackId, by node of `stacks` */
  GArray *names;        /* EmberStringId, by the mangled name; 0 at first */
  EmberTrie addresses;  /* under their paths */
  GArray *symbols;      /* Symbol, by node of that */
  GArray *lines;        /* Line */
};

EmberPerfettoStacks *
ember_perfetto_stacks_new (EmberBuilder *builder)
{
  EmberPerfettoStacks *self = g_new0 (EmberPerfettoStacks, 1);

  self->builder = builder;
  self->frames = ember_strings_new ();
  self->resolved = g_array_new (FALSE, TRUE, sizeof (EmberStackId));
  self->names = g_array_new (FALSE, TRUE, sizeof (EmberStringId));
  self->symbols = g_array_new (FALSE, TRUE, sizeof (Symbol));
  self->lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_array_set_size (self->resolved, 1);
  ember_trie_init (&self->stacks);
  ember_trie_init (&self->addresses);

  return self;
}

void
ember_perfetto_stacks_free (EmberPerfettoStacks *self)
{
  ember_strings_free (self->frames);
  g_array_unref (self->resolved);
  g_array_unref (self->names);
  g_array_unref (self->symbols);
  g_array_unref (self->lines);
  ember_trie_clear (&self->stacks);
  ember_trie_clear (&self->addresses);
  g_free (self);
}

static EmberStringId
add_string (EmberPerfettoStacks *self, EmberSlice text)
{
  return ember_builder_add_string (self->builder, text.text, text.length);
}

/* Whether a path begins with a slash depends on its writer. */
static EmberStringId
add_path (EmberPerfettoStacks *self, EmberSlice path)
{
  while (ember_take_prefix (&path, "/"))
    continue;

  return add_string (self, path);
}

static EmberStringId
find_path (EmberPerfettoStacks *self, EmberPerfettoSequence *sequence, guint64 id)
{
  EmberInterned *entry = ember_perfetto_sequence_find (sequence, EMBER_INTERNED_MAPPING, id);

  if (entry != NULL && entry->decoded == EMBER_NONE)
    {
      EmberProtobufIter parts =
          ember_protobuf_iterate (ember_perfetto_sequence_get_bytes (sequence, entry), MAPPING_PATH_PART);
      g_autoptr (GString) path = g_string_new (NULL);

      while (path->len < MAX_PATH_BYTES && ember_protobuf_next_integer (&parts, &id))
        {
          EmberSlice part = ember_perfetto_sequence_get_text (sequence, EMBER_INTERNED_PATH_PART, id);

          g_string_append_len (g_string_append_c (path, '/'), part.text, MIN (part.length, MAX_PATH_BYTES));
        }
      entry->decoded = add_path (self, (EmberSlice){ path->str, path->len });
    }

  return entry != NULL ? entry->decoded : 0;
}

static guint32
find_frame (EmberPerfettoStacks *self, EmberPerfettoSequence *sequence, guint64 id)
{
  EmberInterned *entry = ember_perfetto_sequence_find (sequence, EMBER_INTERNED_FRAME, id);

  if (entry != NULL && entry->decoded == EMBER_NONE)
    {
      EmberSlice bytes = ember_perfetto_sequence_get_bytes (sequence, entry);
      Frame frame = {
        .address = ember_protobuf_get_integer (bytes, FRAME_ADDRESS),
        .path = find_path (self, sequence, ember_protobuf_get_integer (bytes, FRAME_MAPPING)),
        .line.name = ember_perfetto_sequence_get_string (sequence, EMBER_INTERNED_FUNCTION_NAME,
                                                         ember_protobuf_get_integer (bytes, FRAME_NAME),
                                                         self->builder),
        .line.file = ember_perfetto_sequence_get_string (sequence, EMBER_INTERNED_SOURCE_PATH,
                                                         ember_protobuf_get_integer (bytes, FRAME_FILE),
                                                         self->builder),
        .line.line = ember_to_line (ember_protobuf_get_integer (bytes, FRAME_LINE)),
      };

      entry->decoded = ember_strings_add (self->frames, (const char *) &frame, sizeof frame);
    }

  return entry != NULL ? entry->decoded : EMBER_NONE;
}

/* The empty stack stands for a broken one, so that neither is decoded twice. */
guint32
ember_perfetto_stacks_find (EmberPerfettoStacks *self, EmberPerfettoSequence *sequence, guint64 id)
{
  EmberInterned *entry = ember_perfetto_sequence_find (sequence, EMBER_INTERNED_STACK, id);

  if (entry != NULL && entry->decoded == EMBER_NONE)
    {
      EmberProtobufIter ids =
          ember_protobuf_iterate (ember_perfetto_sequence_get_bytes (sequence, entry), STACK_FRAME);
      guint32 frame = 0;

      entry->decoded = 0;
      while (frame != EMBER_NONE && ember_protobuf_next_integer (&ids, &id))
        {
          frame = find_frame (self, sequence, id);
          entry->decoded = frame != EMBER_NONE ? ember_trie_ensure (&self->stacks, entry->decoded, frame) : 0;
        }
    }

  return entry != NULL && entry->decoded != 0 ? entry->decoded : EMBER_NONE;
}

void
ember_perfetto_stacks_add_symbols (EmberPerfettoStacks *self, EmberSlice module)
{
  guint32 path = ember_trie_ensure (&self->addresses, 0,
                                    add_path (self, ember_protobuf_get_bytes (module, MODULE_PATH)));
  EmberCursor symbols = ember_protobuf_open (module);
  EmberSlice bytes;

  while (ember_protobuf_next_bytes (&symbols, MODULE_SYMBOL, &bytes))
    {
      guint32 node =
          ember_trie_ensure (&self->addresses, path, ember_protobuf_get_integer (bytes, SYMBOL_ADDRESS));
      EmberCursor lines = ember_protobuf_open (bytes);
      Symbol symbol = { self->lines->len, 0 };

      for (; symbol.count < MAX_INLINED && ember_protobuf_next_bytes (&lines, SYMBOL_LINE, &bytes);
           symbol.count++)
        {
          Line line = { add_string (self, ember_protobuf_get_bytes (bytes, LINE_NAME)),
                        add_string (self, ember_protobuf_get_bytes (bytes, LINE_FILE)),
                        ember_to_line (ember_protobuf_get_integer (bytes, LINE_NUMBER)) };

          g_array_append_val (self->lines, line);
        }

      g_array_set_size (self->symbols, self->addresses.n_nodes);
      g_array_index (self->symbols, Symbol, node) = symbol;
    }
}

static EmberStringId
demangle (EmberPerfettoStacks *self, EmberStringId name)
{
  if (name >= self->names->len)
    g_array_set_size (self->names, name + 1);

  if (g_array_index (self->names, EmberStringId, name) == 0)
    {
      g_autofree char *plain = ember_demangle (ember_builder_get_string (self->builder, name));

      g_array_index (self->names, EmberStringId, name) = ember_builder_add_string (self->builder, plain, -1);
    }

  return g_array_index (self->names, EmberStringId, name);
}

static EmberStackId
add_line (EmberPerfettoStacks *self, EmberStackId parent, EmberFrame place, const Line *line)
{
  place.name = line->name != 0 ? demangle (self, line->name)
                               : ember_mapping_name_unknown (self->builder, place.module);
  place.file = line->file;
  place.line = line->line;

  return ember_builder_add_stack (self->builder, parent, ember_builder_add_frame (self->builder, &place));
}

static EmberStackId
add_frame (EmberPerfettoStacks *self, EmberStackId parent, const Frame *frame)
{
  const char *path = ember_builder_get_string (self->builder, frame->path);
  EmberFrame place = ember_mapping_describe (self->builder, (EmberSlice){ path, strlen (path) });
  guint32 module = ember_trie_find (&self->addresses, 0, frame->path);
  guint32 node = module != 0 ? ember_trie_find (&self->addresses, module, frame->address) : 0;
  Symbol symbol = node != 0 ? g_array_index (self->symbols, Symbol, node) : (Symbol){ 0 };

  if (g_str_equal (path, "kernel"))
    place.category = EMBER_CATEGORY_KERNEL;
  if (symbol.count == 0)
    return add_line (self, parent, place, &frame->line);

  for (guint i = symbol.count; i-- > 0; place.category = EMBER_CATEGORY_INLINED)
    parent = add_line (self, parent, place, &g_array_index (self->lines, Line, symbol.first + i));

  return parent;
}

EmberStackId
ember_perfetto_stacks_resolve (EmberPerfettoStacks *self, guint32 stack)
{
  while (self->resolved->len <= stack)
    {
      const EmberTrieNode *node = &self->stacks.nodes[self->resolved->len];
      EmberStackId resolved;
      Frame frame;

      memcpy (&frame, ember_strings_get (self->frames, node->key), sizeof frame);
      resolved = add_frame (self, g_array_index (self->resolved, EmberStackId, node->parent), &frame);
      g_array_append_val (self->resolved, resolved);
    }

  return g_array_index (self->resolved, EmberStackId, stack);
}
