/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-jfr-names.h"

#include "ember-mapping.h"
#include "ember-numbers.h"
#include "ember-stacks.h"
#include "ember-words.h"

/* async-profiler's descriptor for a function that is no Java method. */
#define NATIVE_DESCRIPTOR "()L;"

typedef enum
{
  FRAME_NONE,
  FRAME_JAVA,
  FRAME_NATIVE,
  FRAME_KERNEL,
} FrameKind;

typedef struct
{
  const char *class_name; /* of a native function, its library */
  const char *name;
  gboolean has_native_descriptor;

  /* The frame that was made last. */
  const char *frame_type;
  FrameKind kind;
  EmberFrameId frame;
  EmberFrame description;
} Method;

/* What was made of an entry of a pool. Zero until then. */
typedef struct
{
  EmberJfrThread *thread;
  const EmberLabels *labels;
  guint32 method; /* an index of `methods` */
  EmberStackId stack : 31;
  guint is_truncated : 1;
} Converted;

struct _EmberJfrNames
{
  EmberBuilder *builder;
  EmberJfrTracks *tracks;
  EmberJfrChunk *chunk;
  Converted *converted; /* by entry */
  GArray *methods;      /* Method; the first is unused */
  GArray *frames;       /* EmberFrameId, of the stack at hand */
  GString *text;
};

EmberJfrNames *
ember_jfr_names_new (EmberBuilder *builder, EmberJfrTracks *tracks, EmberJfrChunk *chunk)
{
  EmberJfrNames *self = g_new0 (EmberJfrNames, 1);

  self->builder = builder;
  self->tracks = tracks;
  self->chunk = chunk;
  self->converted = g_new0 (Converted, chunk->n_entries);
  self->methods = g_array_new (FALSE, TRUE, sizeof (Method));
  g_array_set_size (self->methods, 1);
  self->frames = g_array_new (FALSE, FALSE, sizeof (EmberFrameId));
  self->text = g_string_new (NULL);

  return self;
}

void
ember_jfr_names_free (EmberJfrNames *self)
{
  g_free (self->converted);
  g_array_unref (self->methods);
  g_array_unref (self->frames);
  g_string_free (self->text, TRUE);
  g_free (self);
}

static const char *
get_class_name (EmberJfrNames *self, guint32 entry)
{
  EmberJfrObject object;

  ember_jfr_chunk_open_entry (self->chunk, entry, &object);
  return ember_jfr_chunk_get_text (self->chunk, &object, EMBER_JFR_NAME);
}

/* With dots, and without what differs from run to run: "Demo$$Lambda$97" for "Demo$$Lambda$97+0x7f67/5108".
 */
static void
append_class (GString *text, EmberSlice name)
{
  for (const char *next = name.text; next < ember_slice_get_end (name); next++)
    {
      char c = *next == '/' ? '.' : *next;

      if ((c == '.' && g_ascii_isdigit (next[1])) || (c == '+' && strncmp (next, "+0x", 3) == 0))
        return;
      g_string_append_c (text, c);
    }
}

static EmberStringId
add_text (EmberJfrNames *self)
{
  return ember_builder_add_string (self->builder, self->text->str, (gssize) self->text->len);
}

/* JFR has lines but no files. A class is taken to be in the file that Java's convention gives it. */
static EmberFrame
describe_java (EmberJfrNames *self, const Method *method)
{
  EmberFrame frame = { 0 };
  gsize class_length;
  const char *dot;
  const char *simple_name;

  g_string_truncate (self->text, 0);
  append_class (self->text, (EmberSlice){ method->class_name, strlen (method->class_name) });
  class_length = self->text->len;
  g_string_append_c (self->text, '.');
  g_string_append (self->text, method->name);
  frame.name = add_text (self);

  g_string_truncate (self->text, class_length);
  dot = strrchr (self->text->str, '.');
  simple_name = dot != NULL ? dot + 1 : self->text->str;
  simple_name += strspn (simple_name, "$");
  g_string_truncate (self->text, (gsize) (simple_name - self->text->str) + strcspn (simple_name, "$"));
  g_strdelimit (self->text->str, ".", '/');
  g_string_append (self->text, ".java");
  frame.file = add_text (self);

  return frame;
}

static FrameKind
classify (const Method *method, const char *frame_type)
{
  if (g_str_equal (frame_type, "Kernel"))
    return FRAME_KERNEL;
  if (*method->class_name == '\0' || g_str_equal (frame_type, "C++")
      || (method->has_native_descriptor && g_str_equal (frame_type, "Native")))
    return FRAME_NATIVE;

  return FRAME_JAVA;
}

static EmberFrame
describe (EmberJfrNames *self, const Method *method, FrameKind kind)
{
  EmberFrame frame;

  if (kind == FRAME_JAVA)
    return describe_java (self, method);

  frame =
      ember_mapping_describe (self->builder, (EmberSlice){ method->class_name, strlen (method->class_name) });
  frame.name = ember_builder_add_string (self->builder, method->name, -1);
  if (kind == FRAME_KERNEL)
    frame.category = EMBER_CATEGORY_KERNEL;

  return frame;
}

static Method
read_method (EmberJfrNames *self, guint32 entry)
{
  EmberJfrObject object;

  ember_jfr_chunk_open_entry (self->chunk, entry, &object);
  return (Method){
    .class_name = get_class_name (self, ember_jfr_chunk_find_entry (self->chunk, &object, EMBER_JFR_TYPE)),
    .name = ember_jfr_chunk_get_text (self->chunk, &object, EMBER_JFR_NAME),
    .has_native_descriptor = g_str_equal (
        ember_jfr_chunk_get_text (self->chunk, &object, EMBER_JFR_DESCRIPTOR), NATIVE_DESCRIPTOR),
  };
}

static Method *
get_method (EmberJfrNames *self, guint32 entry)
{
  if (self->converted[entry].method == 0)
    {
      Method method = read_method (self, entry);

      self->converted[entry].method = self->methods->len;
      g_array_append_val (self->methods, method);
    }

  return &g_array_index (self->methods, Method, self->converted[entry].method);
}

static EmberFrameId
make_frame (EmberJfrNames *self, const EmberJfrObject *object)
{
  Method *method = get_method (self, ember_jfr_chunk_find_entry (self->chunk, object, EMBER_JFR_METHOD));
  const char *frame_type = ember_jfr_chunk_get_text (self->chunk, object, EMBER_JFR_TYPE);
  FrameKind kind = frame_type == method->frame_type ? method->kind : classify (method, frame_type);
  guint32 line =
      kind == FRAME_JAVA ? ember_to_line (ember_jfr_object_get_integer (object, EMBER_JFR_LINE_NUMBER)) : 0;

  method->frame_type = frame_type;
  if (method->kind == kind && method->description.line == line)
    return method->frame;

  if (method->kind != kind)
    method->description = describe (self, method, kind);

  method->kind = kind;
  method->description.line = line;
  method->frame = ember_builder_add_frame (self->builder, &method->description);
  return method->frame;
}

static EmberStackId
make_stack (EmberJfrNames *self, guint32 entry, gboolean *is_truncated)
{
  EmberStackId stack = EMBER_STACK_EMPTY;
  const EmberJfrValue *frames;
  EmberJfrObject trace;
  EmberJfrObject object = { 0 };
  EmberCursor cursor;

  ember_jfr_chunk_open_entry (self->chunk, entry, &trace);
  frames = ember_jfr_object_get (&trace, EMBER_JFR_FRAMES);
  g_array_set_size (self->frames, 0);

  for (guint64 n_left = ember_jfr_chunk_open_array (self->chunk, frames, &cursor);
       n_left > 0 && frames->field != NULL; n_left--)
    {
      EmberFrameId frame;

      ember_jfr_read_object (&cursor, frames->field->type, &object);
      frame = make_frame (self, &object);
      g_array_append_val (self->frames, frame);
    }

  *is_truncated = self->frames->len > 0 && ember_jfr_object_get_integer (&trace, EMBER_JFR_TRUNCATED) != 0;
  if (*is_truncated)
    stack = ember_builder_add_stack (self->builder, stack,
                                     ember_builder_add_named_frame (self->builder, "[truncated]", -1));

  return ember_stacks_add_leaf_first (self->builder, stack, self->frames, 0, self->frames->len);
}

EmberStackId
ember_jfr_names_get_stack (EmberJfrNames *self, guint32 entry, gboolean *is_truncated)
{
  Converted *converted = &self->converted[entry];

  if (converted->stack == EMBER_STACK_EMPTY)
    {
      converted->stack = make_stack (self, entry, is_truncated);
      converted->is_truncated = *is_truncated;
    }

  *is_truncated = converted->is_truncated;
  return converted->stack;
}

const char *
ember_jfr_names_get_thread_name (EmberJfrNames *self, guint32 entry)
{
  EmberJfrObject thread;
  const char *name;

  ember_jfr_chunk_open_entry (self->chunk, entry, &thread);
  name = ember_jfr_chunk_get_text (self->chunk, &thread, EMBER_JFR_JAVA_NAME);
  return *name != '\0' ? name : ember_jfr_chunk_get_text (self->chunk, &thread, EMBER_JFR_OS_NAME);
}

EmberJfrThread *
ember_jfr_names_get_thread (EmberJfrNames *self, guint32 entry)
{
  Converted *converted = &self->converted[entry];
  EmberJfrObject thread;

  if (converted->thread != NULL)
    return converted->thread;

  ember_jfr_chunk_open_entry (self->chunk, entry, &thread);
  converted->thread = ember_jfr_tracks_ensure_thread (
      self->tracks, ember_jfr_object_get (&thread, EMBER_JFR_OS_THREAD_ID)->number,
      ember_jfr_object_get (&thread, EMBER_JFR_JAVA_THREAD_ID)->number,
      ember_jfr_names_get_thread_name (self, entry));
  return converted->thread;
}

/* As in source code: "byte[]" for "[B", and "java.lang.String[][]" for "[[Ljava/lang/String;". */
static void
append_type (GString *text, const char *name)
{
  static const char letters[] = "BCDFIJSZ";
  static const char *const primitives[] = { "byte", "char", "double", "float",
                                            "int",  "long", "short",  "boolean" };
  gsize n_dimensions = strspn (name, "[");
  EmberSlice element = { name + n_dimensions, strlen (name + n_dimensions) };
  const char *letter = n_dimensions > 0 && element.length == 1 ? strchr (letters, *element.text) : NULL;

  if (n_dimensions > 0 && ember_take_prefix (&element, "L"))
    ember_take_suffix (&element, ";");

  if (letter != NULL)
    g_string_append (text, primitives[letter - letters]);
  else
    append_class (text, element);

  for (gsize i = 0; i < n_dimensions; i++)
    g_string_append (text, "[]");
}

const EmberLabels *
ember_jfr_names_get_class (EmberJfrNames *self, guint32 entry, EmberLabelWriter *writer)
{
  Converted *converted = &self->converted[entry];

  if (converted->labels != NULL)
    return converted->labels;

  g_string_truncate (self->text, 0);
  append_type (self->text, get_class_name (self, entry));
  if (self->text->len > 0)
    ember_label_writer_add (writer, "class", -1, self->text->str, (gssize) self->text->len);

  converted->labels = ember_label_writer_finish (writer);
  return converted->labels;
}
