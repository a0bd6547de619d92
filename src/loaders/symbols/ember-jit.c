/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-jit.h"

#include "ember-address-space.h"
#include "ember-bisect.h"
#include "ember-cursor.h"
#include "ember-numbers.h"
#include "ember-words.h"

/* From jitdump-specification.txt, in Linux's tools/perf/Documentation. */
#define DUMP_MAGIC 0x4A695444
#define DUMP_HEADER_SIZE 40
#define DUMP_HAS_CYCLE_TIMES 1
#define RECORD_HEADER_SIZE 16
#define RECORD_LOAD 0
#define RECORD_MOVE 1
#define RECORD_LINES 2
#define SAME_FILE "\xff"

/* V8 signs the header's padding, and gives lines the addresses that they get from `perf inject`. */
#define V8_SIGNATURE 0xdeadbeef
#define V8_LINE_SHIFT 0x40

typedef struct
{
  guint32 offset; /* from here on */
  guint32 line;
} Line;

typedef struct
{
  const char *name;
  const char *file;
  guint32 first_line; /* an index */
  guint32 n_lines;
} Function;

typedef struct
{
  guint64 time_ns;
  const EmberMaps *maps; /* from then on */
} Moment;

struct _EmberJit
{
  EmberAddressSpace *space; /* of process 0; a map's module is the index of its function */
  GArray *functions;
  GArray *lines;
  GArray *moments;
  GStringChunk *texts;
  gboolean has_times;
};

/* The lines of a function come before it. */
typedef struct
{
  EmberJit *jit;
  guint64 line_shift;
  guint64 pending_address;
  Function pending;
} DumpReader;

static EmberJit *
jit_new (void)
{
  EmberJit *self = g_new0 (EmberJit, 1);

  self->space = ember_address_space_new ();
  self->functions = g_array_new (FALSE, FALSE, sizeof (Function));
  self->lines = g_array_new (FALSE, FALSE, sizeof (Line));
  self->moments = g_array_new (FALSE, FALSE, sizeof (Moment));
  self->texts = g_string_chunk_new (4096);

  return self;
}

void
ember_jit_free (EmberJit *self)
{
  ember_address_space_free (self->space);
  g_array_unref (self->functions);
  g_array_unref (self->lines);
  g_array_unref (self->moments);
  g_string_chunk_free (self->texts);
  g_free (self);
}

gboolean
ember_jit_has_times (const EmberJit *self)
{
  return self->has_times;
}

static const char *
keep (EmberJit *self, EmberSlice text)
{
  return g_string_chunk_insert_len (self->texts, text.text, text.length);
}

static void
add_function (EmberJit *self, const Function *function, guint64 start, guint64 size)
{
  ember_address_space_map (self->space, 0,
                           &(EmberMap){ start, start + size, 0, GUINT_TO_POINTER (self->functions->len) });
  g_array_append_vals (self->functions, function, 1);
}

/* Threads that compile at once can write their records slightly out of order. */
static void
add_moment (EmberJit *self, guint64 time_ns)
{
  Moment moment = { time_ns, ember_address_space_snapshot (self->space, 0) };

  if (self->moments->len > 0)
    moment.time_ns = MAX (time_ns, g_array_index (self->moments, Moment, self->moments->len - 1).time_ns);
  g_array_append_val (self->moments, moment);
}

EmberJit *
ember_jit_new_for_map (EmberInput *input)
{
  g_autoptr (EmberReader) reader = ember_reader_as_text (ember_input_peek (input));
  EmberJit *self = jit_new ();
  guint64 start, size;
  EmberSlice line;

  while (ember_reader_read_line (reader, &line))
    if (ember_slice_to_unsigned (ember_take_word (&line), 16, &start)
        && ember_slice_to_unsigned (ember_take_word (&line), 16, &size) && line.length > 0)
      add_function (self, &(Function){ keep (self, ember_slice_trim (line)) }, start, size);

  add_moment (self, 0);
  return self;
}

/* A function has the file of its first line. Lines of other files are those of inlined code, and left out. */
static void
read_lines (DumpReader *self, EmberCursor body)
{
  gboolean is_own_file = TRUE;
  guint64 count;

  self->pending_address = ember_cursor_read_le (&body, 8);
  self->pending = (Function){ .first_line = self->jit->lines->len };
  count = ember_cursor_read_le (&body, 8);

  for (; self->pending.n_lines < count; self->pending.n_lines++)
    {
      guint64 address = ember_cursor_read_le (&body, 8);
      Line line = { address - self->line_shift - self->pending_address };
      EmberSlice file;

      line.line = ember_to_line (ember_cursor_read_le (&body, 4));
      ember_cursor_take (&body, 4);
      file = ember_take_c_string (&body);
      if (body.overrun)
        return;

      if (self->pending.file == NULL)
        self->pending.file = keep (self->jit, file);
      if (!ember_slice_equal (file, SAME_FILE))
        is_own_file = ember_slice_equal (file, self->pending.file);

      line.line = is_own_file ? line.line : 0;
      g_array_append_val (self->jit->lines, line);
    }
}

static void
read_load (DumpReader *self, EmberCursor body)
{
  Function function = { 0 };
  guint64 address, size;

  ember_cursor_take (&body, 16); /* the process, the thread, and the address once more */
  address = ember_cursor_read_le (&body, 8);
  size = ember_cursor_read_le (&body, 8);
  ember_cursor_take (&body, 8);

  if (address == self->pending_address)
    function = self->pending;
  self->pending = (Function){ 0 };

  function.name = keep (self->jit, ember_take_c_string (&body));
  if (!body.overrun)
    add_function (self->jit, &function, address, size);
}

static void
read_move (EmberJit *self, EmberCursor body)
{
  const EmberMap *old;
  guint64 address, size;

  ember_cursor_take (&body, 16);
  old = ember_address_space_find (self->space, 0, ember_cursor_read_le (&body, 8));
  address = ember_cursor_read_le (&body, 8);
  size = ember_cursor_read_le (&body, 8);

  if (old != NULL && !body.overrun)
    ember_address_space_map (self->space, 0, &(EmberMap){ address, address + size, 0, old->module });
}

static gboolean
read_record (DumpReader *self, EmberReader *reader)
{
  const guint8 *header = ember_reader_take (reader, RECORD_HEADER_SIZE);
  guint64 kind, size, time_ns;
  const guint8 *bytes;

  if (header == NULL || ember_load_le (header + 4, 4) < RECORD_HEADER_SIZE)
    return FALSE;

  kind = ember_load_le (header, 4);
  size = ember_load_le (header + 4, 4) - RECORD_HEADER_SIZE;
  time_ns = ember_load_le (header + 8, 8);
  bytes = ember_reader_take (reader, size);
  if (bytes == NULL)
    return FALSE;

  if (kind == RECORD_LINES)
    read_lines (self, ember_cursor_over (bytes, size));
  else if (kind == RECORD_LOAD)
    read_load (self, ember_cursor_over (bytes, size));
  else if (kind == RECORD_MOVE)
    read_move (self->jit, ember_cursor_over (bytes, size));

  if (kind == RECORD_LOAD || kind == RECORD_MOVE)
    add_moment (self->jit, time_ns);
  return TRUE;
}

EmberJit *
ember_jit_new_for_dump (EmberInput *input)
{
  g_autoptr (EmberReader) reader = ember_input_peek (input);
  const guint8 *header = ember_reader_take (reader, DUMP_HEADER_SIZE);
  DumpReader dump = { 0 };

  if (header == NULL || ember_load_le (header, 4) != DUMP_MAGIC
      || ember_load_le (header + 8, 4) < DUMP_HEADER_SIZE)
    return NULL;

  dump.jit = jit_new ();
  dump.jit->has_times = (ember_load_le (header + 32, 8) & DUMP_HAS_CYCLE_TIMES) == 0;
  dump.line_shift = ember_load_le (header + 16, 4) == V8_SIGNATURE ? V8_LINE_SHIFT : 0;
  ember_reader_skip (reader, ember_load_le (header + 8, 4) - DUMP_HEADER_SIZE);
  while (read_record (&dump, reader))
    continue;

  return dump.jit;
}

static const EmberMaps *
find_maps (const EmberJit *self, guint64 time_ns)
{
  const Moment *moments = (const Moment *) self->moments->data;
  guint next = EMBER_FIND_FIRST_NOT (i, self->moments->len, moments[i].time_ns <= time_ns);

  return next > 0 ? moments[next - 1].maps : NULL;
}

static guint32
find_line (const EmberJit *self, const Function *function, guint64 offset)
{
  guint32 first = function->first_line;
  guint32 count = EMBER_FIND_FIRST_NOT (i, function->n_lines,
                                        g_array_index (self->lines, Line, first + i).offset <= offset);

  return count > 0 ? g_array_index (self->lines, Line, first + count - 1).line : 0;
}

gboolean
ember_jit_find (const EmberJit *self, guint64 address, guint64 time_ns, EmberJitPlace *place)
{
  const EmberMap *map = ember_maps_find (find_maps (self, time_ns), address);
  const Function *function;

  if (map == NULL)
    return FALSE;

  function = &g_array_index (self->functions, Function, GPOINTER_TO_UINT (map->module));
  *place = (EmberJitPlace){ GPOINTER_TO_UINT (map->module), function->name, function->file,
                            find_line (self, function, address - map->start + map->offset) };
  return TRUE;
}
