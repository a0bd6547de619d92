/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The report of macOS's "sample": a tree for each thread, root first. A count includes the children. */

#include <glib/gi18n.h>

#include "ember-mapping.h"
#include "ember-numbers.h"
#include "ember-stacks-text.h"
#include "ember-words.h"

#define REPORT_HEADING "Analysis of sampling "
#define TREE_HEADING "Call graph:"
#define MODULE_OPENING "  (in "

/* The line of a thread or a frame, whose children may still come. */
typedef struct
{
  gsize indent;
  EmberStackId stack;
  gint64 self;
} Node;

typedef struct
{
  EmberStacksText *text;
  guint32 metric;
  guint32 thread;
  GArray *path; /* Node */
  char *process_id;
  char *process_name;
} Parser;

static gboolean
recognize (EmberSlice head)
{
  if (ember_slice_has_prefix (head, REPORT_HEADING))
    return TRUE;

  while (head.length > 0)
    if (ember_slice_equal (ember_slice_trim (ember_slice_take_field (&head, '\n')), TREE_HEADING))
      {
        EmberSlice line = ember_slice_take_field (&head, '\n');

        return ember_is_digits (ember_take_word (&line)) && ember_slice_has_prefix (line, "Thread_");
      }

  return FALSE;
}

static Node *
get_last (Parser *self)
{
  return &g_array_index (self->path, Node, self->path->len - 1);
}

static void
close_nodes (Parser *self, gsize indent)
{
  for (; self->path->len > 0 && get_last (self)->indent >= indent;
       g_array_set_size (self->path, self->path->len - 1))
    if (get_last (self)->self > 0)
      ember_stacks_text_add (self->text, self->thread, self->metric, get_last (self)->stack,
                             EMBER_STATE_RUNNING, get_last (self)->self);
    else if (get_last (self)->self < 0)
      ember_stacks_text_skip (self->text);
}

/* What follows "Thread_": "ID", "ID: name" or "ID   DispatchQueue_1: name  (serial)". */
static void
begin_thread (Parser *self, EmberSlice text)
{
  EmberSlice id = ember_take_word (&text);

  ember_take_suffix (&id, ":");
  if (ember_slice_has_prefix (text, "DispatchQueue_"))
    {
      ember_take_word (&text);
      ember_take_suffix (&text, "(serial)");
      ember_take_suffix (&text, "(concurrent)");
    }

  self->thread = ember_stacks_text_ensure_thread (self->text, id, ember_slice_trim (text));
  if (self->process_id != NULL)
    ember_builder_set_thread_process (self->text->builder, self->thread, self->process_id,
                                      self->process_name);
}

/* "name  (in module) + 41  [0x10384b549]", or "???  [0x10384b549]". */
static EmberFrameId
add_frame (EmberBuilder *builder, EmberSlice text)
{
  const char *opening = g_strrstr_len (text.text, text.length, MODULE_OPENING);
  const char *address = g_strrstr_len (text.text, text.length, "  [0x");
  EmberSlice name = opening != NULL || address != NULL
                        ? ember_slice_between (text.text, opening != NULL ? opening : address)
                        : text;
  EmberFrame frame = { 0 };

  if (opening != NULL)
    {
      EmberSlice module = ember_slice_between (opening + strlen (MODULE_OPENING), ember_slice_get_end (text));
      const char *closing = g_strstr_len (module.text, module.length, ") ");

      if (closing != NULL)
        module = ember_slice_between (module.text, closing);
      else
        ember_take_suffix (&module, ")");
      frame.module = ember_builder_add_string (builder, module.text, module.length);
    }

  frame.name = ember_slice_equal (name, "???") ? ember_mapping_name_unknown (builder, frame.module)
                                               : ember_builder_add_string (builder, name.text, name.length);
  return ember_builder_add_frame (builder, &frame);
}

static void
read_node (Parser *self, EmberSlice line)
{
  Node node = { 0 };
  guint64 count;

  while (node.indent < line.length && line.text[node.indent] != '\0'
         && strchr (" \t+!:|", line.text[node.indent]) != NULL)
    node.indent++;

  line = ember_slice_trim (ember_slice_between (line.text + node.indent, ember_slice_get_end (line)));
  if (!ember_slice_to_unsigned (ember_take_word (&line), 10, &count))
    {
      ember_stacks_text_skip (self->text);
      return;
    }

  close_nodes (self, node.indent);
  node.self = ember_saturate (count);
  if (self->path->len > 0)
    {
      EmberBuilder *builder = self->text->builder;

      node.stack = ember_builder_add_stack (builder, get_last (self)->stack, add_frame (builder, line));
      get_last (self)->self = ember_saturating_add (get_last (self)->self, -node.self);
    }
  else if (ember_take_prefix (&line, "Thread_"))
    begin_thread (self, line);
  else
    {
      ember_stacks_text_skip (self->text);
      return;
    }

  g_array_append_val (self->path, node);
  self->text->n_read = ember_reader_get_offset (self->text->reader);
}

/* "name (pid 64751) every 1 millisecond". */
static void
read_heading (Parser *self, EmberSlice text)
{
  const char *opening = g_strrstr_len (text.text, text.length, " (pid ");
  g_autofree char *interval = NULL;
  EmberSlice rest;

  if (opening == NULL)
    return;

  rest = ember_slice_between (opening + strlen (" (pid "), ember_slice_get_end (text));
  g_free (self->process_name);
  g_free (self->process_id);
  self->process_name = ember_slice_dup (ember_slice_between (text.text, opening));
  self->process_id = ember_slice_dup (ember_slice_take_field (&rest, ')'));

  interval = ember_take_prefix (&rest, " every ") ? ember_slice_dup (rest) : NULL;
  if (interval != NULL)
    ember_builder_add_fact (self->text->builder, "interval", _ ("Interval"), "%s", interval);
}

static void
read_report (EmberStacksText *text)
{
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (Node));
  Parser self = { text, ember_builder_add_metric (text->builder, "samples", EMBER_UNIT_COUNT, 0),
                  .path = path };
  gboolean is_in_tree = FALSE;
  EmberSlice line;

  while (ember_stacks_text_read_line (text, &line))
    {
      EmberSlice trimmed = ember_slice_trim (line);

      if (ember_reader_is_line_open (text->reader) && !ember_slice_has_suffix (trimmed, "]"))
        break;

      if (is_in_tree && trimmed.length > 0)
        read_node (&self, line);
      else if (ember_take_prefix (&trimmed, REPORT_HEADING))
        read_heading (&self, trimmed);
      else
        {
          close_nodes (&self, 0);
          is_in_tree = ember_slice_equal (trimmed, TREE_HEADING);
        }
    }

  /* A blank line ends the tree. Without it, the open nodes may have lost children, and are left out. */
  text->is_cut = is_in_tree;
  g_free (self.process_id);
  g_free (self.process_name);
}

const EmberStacksLayout ember_stacks_text_sample = { "sample", recognize, read_report };
