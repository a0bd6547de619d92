/* SPDX-License-Identifier: GPL-3.0-or-later */

/* BCC's memleak: reports of the stacks with the most memory that is not freed yet. Each report has the sums
 * since the start, so the last counts. */

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-stacks-text-frames.h"
#include "ember-stacks-text.h"
#include "ember-words.h"

#define HEADING_END " stacks with outstanding allocations:"

typedef struct
{
  guint64 n_bytes;
  guint64 n_objects;
  GArray *frames; /* EmberFrame, leaf first */
} Entry;

static void
entry_clear (gpointer entry)
{
  g_array_unref (((Entry *) entry)->frames);
}

/* One that is too large is kept, so that the file is refused for its sum. */
static gboolean
take_number (EmberSlice *line, guint64 *number)
{
  EmberSlice word = ember_take_word (line);

  if (!ember_slice_to_unsigned (word, 10, number))
    *number = G_MAXUINT64;
  return ember_is_digits (word);
}

/* "80 bytes in 5 allocations from stack" */
static gboolean
parse_sums (EmberSlice line, Entry *entry)
{
  return take_number (&line, &entry->n_bytes) && ember_take_prefix (&line, "bytes in ")
         && take_number (&line, &entry->n_objects) && ember_slice_equal (line, "allocations from stack");
}

static gboolean
is_heading (EmberSlice line)
{
  return ember_slice_has_prefix (line, "[") && ember_slice_has_suffix (line, HEADING_END);
}

static gboolean
recognize (EmberSlice head)
{
  Entry entry;

  while (head.length > 0)
    {
      EmberSlice line = ember_slice_trim (ember_slice_take_field (&head, '\n'));

      if (is_heading (line) || parse_sums (line, &entry))
        return TRUE;
    }

  return FALSE;
}

/* Text that was pasted may have lost its indentation. */
static gboolean
may_be_in_stack (EmberSlice untrimmed)
{
  EmberSlice line = ember_slice_trim (untrimmed);

  return line.length == 0 || ember_is_indented (untrimmed) || ember_slice_has_suffix (line, "]")
         || memmem (line.text, line.length, "0x", strlen ("0x")) != NULL;
}

/* libbpf-tools print "0 [<00005577>] name+0x1a [module]", or "file.c:12" in the module's place. */
static EmberSlice
drop_number_and_source (EmberSlice line)
{
  EmberSlice rest = line;
  const char *blank;

  if (!ember_is_digits (ember_take_word (&rest)) || !ember_slice_has_prefix (ember_take_word (&rest), "[<"))
    return line;
  if (rest.length == 0 || ember_slice_equal (rest, "<null sym>"))
    return (EmberSlice){ "[unknown]", strlen ("[unknown]") };

  blank = memrchr (rest.text, ' ', rest.length);
  return blank != NULL && memmem (rest.text, blank - rest.text, "+0x", strlen ("+0x")) != NULL
                 && blank[1] != '['
             ? ember_slice_between (rest.text, blank)
             : rest;
}

static void
write_entries (EmberStacksText *text, const GArray *entries)
{
  EmberBuilder *builder = text->builder;
  guint32 thread = ember_stacks_text_ensure_thread (text, (EmberSlice){ 0 }, (EmberSlice){ 0 });
  guint32 space = ember_builder_add_metric (builder, "inuse_space", EMBER_UNIT_BYTES, 0);
  guint32 objects = ember_builder_add_metric (builder, "inuse_objects", EMBER_UNIT_COUNT, 0);

  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);
      EmberStackId stack = ember_stacks_text_take_frames (builder, EMBER_STACK_EMPTY, entry->frames);

      ember_stacks_text_add (text, thread, space, stack, EMBER_STATE_RUNNING,
                             ember_saturate (entry->n_bytes));
      ember_stacks_text_add (text, thread, objects, stack, EMBER_STATE_RUNNING,
                             ember_saturate (entry->n_objects));
    }
}

static void
read_reports (EmberStacksText *text)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  GArray *frames = NULL; /* of the last entry, while more may come */
  EmberSlice untrimmed;

  g_array_set_clear_func (entries, entry_clear);
  while (ember_stacks_text_read_line (text, &untrimmed))
    {
      EmberSlice line = ember_slice_trim (untrimmed);
      Entry entry;

      if (is_heading (line))
        g_array_set_size (entries, 0);

      if (parse_sums (line, &entry))
        {
          text->n_read = ember_reader_get_offset (text->reader);
          frames = entry.frames = g_array_new (FALSE, FALSE, sizeof (EmberFrame));
          g_array_append_val (entries, entry);
        }
      else if (is_heading (line) || !may_be_in_stack (untrimmed))
        frames = NULL;
      else if (frames != NULL && line.length > 0 && !ember_slice_has_prefix (line, "addr = "))
        ember_stacks_text_parse_frame (text->builder, drop_number_and_source (line), frames);

      /* Text that was copied may lack its last line feed, but then ends in a module. */
      text->is_cut =
          frames != NULL && ember_reader_is_line_open (text->reader) && !ember_slice_has_suffix (line, "]");
    }

  if (text->is_cut)
    g_array_set_size (entries, entries->len - 1);

  write_entries (text, entries);
  ember_builder_add_fact (text->builder, "memleak_report", _ ("Shown"), "%s",
                          _ ("The last report, which has only the largest stacks"));
}

const EmberStacksLayout ember_stacks_text_memleak = { "memleak", recognize, read_reports };
