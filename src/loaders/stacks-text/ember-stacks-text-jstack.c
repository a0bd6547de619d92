/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The JVM's thread dumps, as jstack, jcmd and SIGQUIT print them. Each thread of each dump is one sample. */

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-stacks-text-frames.h"
#include "ember-stacks-text.h"
#include "ember-words.h"

#define DUMP_HEADING "Full thread dump "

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

static gboolean
recognize (EmberSlice head)
{
  return ember_slice_has_prefix (head, DUMP_HEADING)
         || g_strstr_len (head.text, head.length, "\n" DUMP_HEADING) != NULL;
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

/* "NAME" #ID ... tid=ADDRESS. Before Java 8 there is only the address. */
static void
begin_thread (Parser *self, EmberSlice line, const char *address)
{
  const char *quote = memrchr (line.text + 1, '"', address - line.text - 1);
  EmberSlice rest, id;

  if (quote == NULL)
    return;

  rest = ember_slice_between (quote + 1, ember_slice_get_end (line));
  id = ember_take_word (&rest);
  if (!ember_take_prefix (&id, "#"))
    {
      rest = ember_slice_between (address + strlen (" tid="), ember_slice_get_end (line));
      id = ember_take_word (&rest);
    }

  self->thread = ember_stacks_text_ensure_thread (self->text, id, ember_slice_between (line.text + 1, quote));
  self->state = EMBER_STATE_UNKNOWN;
}

/* "name(module@version/File.java:12)", or "name(Native Method)". */
static void
add_frame (Parser *self, EmberSlice text)
{
  EmberBuilder *builder = self->text->builder;
  EmberSlice name = ember_slice_take_field (&text, '(');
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

/* A thread that is RUNNABLE may run, or wait in native code. */
static EmberState
parse_state (EmberSlice text)
{
  EmberSlice word = ember_take_word (&text);

  return ember_slice_equal (word, "BLOCKED") || ember_slice_has_suffix (word, "WAITING")
             ? EMBER_STATE_BLOCKED
             : EMBER_STATE_UNKNOWN;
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
  const char *address =
      ember_slice_has_prefix (line, "\"") ? g_strrstr_len (line.text, line.length, " tid=") : NULL;

  if (line.length == 0 || line.text[0] == '"' || ember_slice_has_prefix (line, DUMP_HEADING))
    end_thread (self);

  if (address != NULL)
    begin_thread (self, line, address);
  else if (ember_slice_has_prefix (line, DUMP_HEADING))
    ember_builder_add_count (self->text->builder, "dumps", _ ("Thread dumps"), 1);
  else if (self->thread == EMBER_NONE)
    read_deadlock (self, line);
  else if (ember_take_prefix (&line, "java.lang.Thread.State: "))
    self->state = parse_state (line);
  else if (ember_take_prefix (&line, "at "))
    add_frame (self, line);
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
      is_line_whole = !ember_stacks_text_is_line_open (text) || ember_slice_has_suffix (line, ")");
      if (is_line_whole)
        read_line (&self, line);
    }

  /* A blank line ends each stack. Without it, the outer frames may be missing. */
  text->is_cut = self.thread != EMBER_NONE;
  if (is_line_whole)
    end_thread (&self);
}

const EmberStacksLayout ember_stacks_text_jstack = { "jstack", recognize, read_dumps };
