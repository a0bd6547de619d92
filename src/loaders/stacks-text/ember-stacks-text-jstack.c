/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The JVM's thread dumps, as jstack, jcmd and SIGQUIT print them, and as VisualVM and other clients of JMX
 * do. Each thread of each dump is one sample. */

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-stacks-text-frames.h"
#include "ember-stacks-text.h"
#include "ember-words.h"

#define DUMP_HEADING "Full thread dump "
#define STATE_PREFIX "java.lang.Thread.State: "
#define FRAME_PREFIX "at "

typedef struct
{
  EmberStacksText *text;
  guint32 metric;
  guint32 thread; /* EMBER_NONE between threads */
  EmberState state;
  GArray *frames;
  GString *deadlocked; /* the names in the report of a deadlock */
  gboolean is_in_deadlock;
} Parser;

/* The line that begins a thread. */
typedef struct
{
  EmberSlice name;
  EmberSlice id;
  EmberSlice rest; /* what follows the name */
} Heading;

/* The word after @key in @text, or an empty one. */
static EmberSlice
find_value (EmberSlice text, const char *key)
{
  const char *start = g_strstr_len (text.text, text.length, key);

  text = start != NULL ? ember_slice_between (start + strlen (key), ember_slice_get_end (text))
                       : (EmberSlice){ "", 0 };
  return ember_take_word (&text);
}

/* A name may hold quotes, and JMX names the owner of a lock later on the line. Before Java 8, jstack has no
 * other id than the address after "tid=". */
static gboolean
parse_heading (EmberSlice line, Heading *heading)
{
  static const char *const id_keys[] = { " #", " Id=", " id=", " t@", " tid=" };
  const char *address, *quote;

  if (!ember_take_prefix (&line, "\""))
    return FALSE;

  address = g_strrstr_len (line.text, line.length, " tid=");
  quote = address != NULL ? memrchr (line.text, '"', address - line.text)
                          : g_strstr_len (line.text, line.length, "\" ");
  if (quote == NULL)
    return FALSE;

  *heading = (Heading){ .name = ember_slice_between (line.text, quote),
                        .rest = ember_slice_between (quote + 1, ember_slice_get_end (line)) };
  for (gsize i = 0; i < G_N_ELEMENTS (id_keys) && heading->id.length == 0; i++)
    heading->id = find_value (heading->rest, id_keys[i]);

  return heading->id.length > 0 && !ember_slice_has_suffix (line, "\":");
}

/* A thread that was copied out of a dump comes without the dump's heading. */
static gboolean
recognize (EmberSlice head)
{
  gboolean follows_heading = FALSE;
  Heading heading;

  while (head.length > 0)
    {
      EmberSlice line = ember_slice_trim (ember_slice_take_field (&head, '\n'));

      if (ember_slice_has_prefix (line, DUMP_HEADING)
          || (follows_heading
              && (ember_slice_has_prefix (line, STATE_PREFIX)
                  || ember_slice_has_prefix (line, FRAME_PREFIX))))
        return TRUE;

      follows_heading = parse_heading (line, &heading);
    }

  return FALSE;
}

static void
end_thread (Parser *self)
{
  if (self->frames->len > 0)
    ember_stacks_text_add (
        self->text, self->thread, self->metric,
        ember_stacks_text_take_frames (self->text->builder, EMBER_STACK_EMPTY, self->frames), self->state, 1);

  self->thread = EMBER_NONE;
  self->text->n_read = ember_reader_get_offset (self->text->reader);
}

/* A thread that is RUNNABLE may run, or wait in native code. */
static EmberState
parse_state (EmberSlice text)
{
  while (text.length > 0)
    {
      EmberSlice word = ember_take_word (&text);

      if (ember_slice_equal (word, "BLOCKED") || ember_slice_has_suffix (word, "WAITING"))
        return EMBER_STATE_BLOCKED;
    }

  return EMBER_STATE_UNKNOWN;
}

/* Takes off what JMX puts before a class: "java.base@17/" or "app//". A slash before a digit is a lambda's.
 */
static EmberSlice
drop_module (EmberSlice name)
{
  for (gsize i = name.length; i-- > 1;)
    if (name.text[i - 1] == '/' && !g_ascii_isdigit (name.text[i]))
      return memchr (name.text, '.', i) != NULL || memmem (name.text, i, "//", 2) != NULL
                 ? ember_slice_between (name.text + i, ember_slice_get_end (name))
                 : name;

  return name;
}

/* "name(module@version/File.java:12)", or "name(Native Method)". */
static void
add_frame (Parser *self, EmberSlice text)
{
  EmberBuilder *builder = self->text->builder;
  EmberSlice name = drop_module (ember_slice_take_field (&text, '('));
  EmberSlice place = ember_slice_take_field (&text, ')');
  const char *slash = memrchr (place.text, '/', place.length);
  EmberFrame frame = { ember_builder_add_string (builder, name.text, name.length) };
  EmberSlice file;
  guint64 line;

  if (slash != NULL)
    place = ember_slice_between (slash + 1, ember_slice_get_end (place));

  file = ember_slice_take_field (&place, ':');
  if (ember_slice_to_unsigned (place, 10, &line))
    {
      frame.file = ember_builder_add_string (builder, file.text, file.length);
      frame.line = ember_to_line (line);
    }

  g_array_append_val (self->frames, frame);
}

/* The report names each thread on a line of its own, and then repeats their stacks. */
static void
read_deadlock (Parser *self, EmberSlice line)
{
  if (ember_slice_has_prefix (line, "Found one Java-level deadlock"))
    {
      g_string_truncate (self->deadlocked, 0);
      self->is_in_deadlock = TRUE;
    }
  else if (self->is_in_deadlock && ember_slice_has_prefix (line, "\"") && ember_take_suffix (&line, ":"))
    g_string_append_len (g_string_append (self->deadlocked, self->deadlocked->len > 0 ? ", " : ""), line.text,
                         line.length);
  else if (self->is_in_deadlock && ember_slice_has_prefix (line, "Java stack information"))
    {
      ember_builder_warn (self->text->builder, _ ("The JVM found a deadlock among these threads: %s."),
                          self->deadlocked->str);
      self->is_in_deadlock = FALSE;
    }
}

static void
read_line (Parser *self, EmberSlice line)
{
  Heading heading;

  if (line.length == 0 || line.text[0] == '"' || ember_slice_has_prefix (line, DUMP_HEADING))
    end_thread (self);

  if (parse_heading (line, &heading))
    {
      self->thread = ember_stacks_text_ensure_thread (self->text, heading.id, heading.name);
      self->state = parse_state (heading.rest);
    }
  else if (ember_slice_has_prefix (line, DUMP_HEADING))
    ember_builder_add_count (self->text->builder, "dumps", _ ("Thread dumps"), 1);
  else if (self->thread == EMBER_NONE)
    read_deadlock (self, line);
  else if (ember_take_prefix (&line, STATE_PREFIX))
    self->state = parse_state (line);
  else if (ember_take_prefix (&line, FRAME_PREFIX))
    add_frame (self, line);
  else if (ember_slice_equal (line, "...") && self->frames->len > 0)
    add_frame (self, (EmberSlice){ "[truncated]", strlen ("[truncated]") });
}

/* A blank line ends each stack. Without it, only a frame with which threads begin shows that none is missing.
 */
static gboolean
may_lack_frames (Parser *self)
{
  const char *outermost;

  if (self->frames->len == 0)
    return FALSE;

  outermost = ember_builder_get_string (self->text->builder,
                                        g_array_index (self->frames, EmberFrame, self->frames->len - 1).name);
  return !g_str_has_suffix (outermost, "Thread.run") && !g_str_has_suffix (outermost, ".main");
}

static void
read_dumps (EmberStacksText *text)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (EmberFrame));
  g_autoptr (GString) deadlocked = g_string_new (NULL);
  guint32 metric = ember_builder_add_metric (text->builder, "samples", EMBER_UNIT_COUNT, EMBER_METRIC_STATES);
  Parser self = { text, metric, EMBER_NONE, .frames = frames, .deadlocked = deadlocked };
  gboolean is_line_whole = TRUE;
  EmberSlice line;

  while (ember_stacks_text_read_line (text, &line))
    {
      line = ember_slice_trim (line);
      is_line_whole = !ember_reader_is_line_open (text->reader) || ember_slice_has_suffix (line, ")");
      if (is_line_whole)
        read_line (&self, line);
    }

  text->is_cut = self.thread != EMBER_NONE && (!is_line_whole || may_lack_frames (&self));
  if (is_line_whole)
    end_thread (&self);
}

const EmberStacksLayout ember_stacks_text_jstack = { "jstack", recognize, read_dumps };
