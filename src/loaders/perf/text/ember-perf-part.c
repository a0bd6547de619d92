/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-part.h"

#include "ember-perf-fields.h"
#include "ember-words.h"

typedef struct
{
  EmberPerfPart *part;
  gboolean is_aligned; /* the lines no longer belong to a sample of the part before */
  gboolean has_modules;

  gboolean in_sample;
  gboolean is_bare; /* its header is one only if frames follow */
  guint64 sample_offset;
  EmberPerfRecord sample;
  EmberBuffer keys; /* leaf first */
  gsize n_keys;
  gboolean has_header_frame; /* the only key is from the header, and a call chain replaces it */
  GString *line;             /* for a line that had no-break spaces */
} Scan;

EmberPerfPart *
ember_perf_part_new (EmberBuilder *builder)
{
  EmberPerfPart *self = g_new0 (EmberPerfPart, 1);

  ember_perf_batch_init (&self->batch);
  self->labels = ember_label_writer_new (builder);
  self->frame_lines = ember_strings_new ();
  self->source_lines = ember_strings_new ();
  ember_trie_init (&self->stacks);
  self->comments = g_string_new (NULL);
  self->cut_offset = G_MAXUINT64;

  return self;
}

void
ember_perf_part_free (EmberPerfPart *self)
{
  ember_perf_batch_clear (&self->batch);
  ember_strings_free (self->frame_lines);
  ember_strings_free (self->source_lines);
  ember_trie_clear (&self->stacks);
  g_string_free (self->comments, TRUE);
  g_free (self);
}

static inline void
push_frame (Scan *self, EmberStringId line)
{
  guint64 *keys;

  if (G_UNLIKELY (!self->in_sample))
    {
      self->part->n_stray_frames += self->is_aligned;
      return;
    }

  self->n_keys -= self->has_header_frame;
  self->has_header_frame = FALSE;
  keys = ember_buffer_ensure (&self->keys, (self->n_keys + 1) * sizeof *keys);
  keys[self->n_keys++] = line;
}

static void
end_sample (Scan *self)
{
  const guint64 *keys = self->keys.data;

  if (!self->in_sample)
    return;

  if (self->is_bare && self->n_keys == 0)
    {
      self->part->n_other_lines++;
      self->in_sample = FALSE;
      return;
    }

  self->sample.chain =
      self->n_keys > 0 && !self->has_header_frame ? EMBER_PERF_CHAIN_GIVEN : EMBER_PERF_CHAIN_NONE;
  while (self->n_keys > 0)
    self->sample.stack = ember_trie_ensure (&self->part->stacks, self->sample.stack, keys[--self->n_keys]);

  g_array_append_val (self->part->batch.records, self->sample);
  self->in_sample = self->has_header_frame = FALSE;
}

/* The count ends the line. */
static void
count_lost (EmberPerfPart *part, const EmberPerfHeader *header)
{
  guint64 *sum = ember_slice_has_prefix (header->event, "PERF_RECORD_LOST_SAMPLES")
                     ? &part->batch.n_lost_samples
                     : &part->batch.n_lost_records;
  const char *end = ember_slice_get_end (header->rest);
  const char *start = end;
  guint64 count;

  while (start > header->rest.text && g_ascii_isdigit (start[-1]))
    start--;

  *sum +=
      ember_slice_to_unsigned (ember_slice_between (start, end), 10, &count) ? MIN (count, G_MAXUINT32) : 1;
}

static void
begin_record (Scan *self, const EmberPerfHeader *header, guint64 offset)
{
  EmberPerfPart *part = self->part;

  end_sample (self);
  self->is_aligned = TRUE;
  if (header->kind == EMBER_PERF_LOST)
    count_lost (part, header);
  if (header->kind >= EMBER_PERF_LOST)
    return;

  self->sample = (EmberPerfRecord){
    .time_ns = header->time_ns,
    .period = header->period,
    .pid = header->pid,
    .tid = header->tid,
    .comm = ember_strings_add (part->batch.comms, header->comm.text, header->comm.length),
    .kind = header->kind,
  };

  if (header->kind != EMBER_PERF_SAMPLE)
    {
      g_array_append_val (part->batch.records, self->sample);
      return;
    }

  self->sample.event = ember_strings_add (part->batch.events, header->event.text, header->event.length);
  self->sample_offset = offset;
  self->in_sample = TRUE;
  self->is_bare = header->is_bare;
  if (header->has_frame)
    push_frame (self, ember_strings_add (part->frame_lines, header->rest.text, header->rest.length));
  else if (header->rest.length > 0)
    self->sample.tracepoint = ember_perf_fields_read (&part->batch, part->labels, header);
  self->has_header_frame = header->has_frame;
}

static gboolean
is_in_call_chain (const Scan *self)
{
  return self->in_sample && !self->has_header_frame;
}

/* `-F +srcline` writes "MODULE[ADDRESS]" where it knows no line, and `-F +srccode` writes "|LINE TEXT". */
static gboolean
is_source_detail (EmberSlice line)
{
  line = ember_slice_trim (line);
  return ember_slice_has_prefix (line, "|") || ember_slice_has_suffix (line, "]");
}

/* A line that is no header, and has not been met as a frame. */
static void
read_other_line (Scan *self, EmberSlice line)
{
  EmberPerfPart *part = self->part;
  EmberPerfSource source;
  EmberPerfFrameLine frame;

  if (ember_slice_trim (line).length == 0)
    end_sample (self);
  else if (line.text[0] == '#')
    {
      if (part->batch.records->len == 0 && !self->in_sample)
        g_string_append_c (g_string_append_len (part->comments, line.text, line.length), '\n');
    }
  else if (ember_perf_frame_line_parse (&frame, line))
    {
      self->has_modules |= frame.module.length > 0;
      push_frame (self, ember_strings_add (part->frame_lines, line.text, line.length));
    }
  else if (self->n_keys > 0 && ember_perf_source_parse (&source, line))
    {
      guint64 *key = (guint64 *) self->keys.data + self->n_keys - 1;

      *key = (guint32) *key | (guint64) ember_strings_add (part->source_lines, line.text, line.length) << 32;
    }
  else if (self->is_aligned && !is_source_detail (line))
    {
      if (is_in_call_chain (self) && ember_is_blank (line.text[0]))
        part->n_unread_frames++;
      else
        part->n_other_lines++;
    }
}

/* perf ends a call chain with a blank line, so a bare header within one is a frame or other text. */
static gboolean
parse_header (const Scan *self, EmberSlice line, EmberPerfHeader *header)
{
  return ember_perf_header_parse (header, line)
         && !(header->is_bare && is_in_call_chain (self) && !self->is_bare);
}

/* If the file's last line, which lacks its line feed, is only the start of one, drops what it belongs to. */
static gboolean
drop_unfinished (Scan *self, EmberSlice line, guint64 offset)
{
  EmberPerfSource source;
  EmberPerfHeader header;
  gboolean is_cut;

  line = ember_slice_trim (line);
  if (ember_slice_has_suffix (line, ")"))
    return FALSE;

  if (parse_header (self, line, &header))
    is_cut = header.event.length == 0
             || (header.kind == EMBER_PERF_SAMPLE && (self->has_modules || self->has_header_frame));
  else if (self->in_sample && (ember_slice_has_suffix (line, "]") || ember_perf_source_parse (&source, line)))
    is_cut = FALSE;
  else if (is_in_call_chain (self) && self->has_modules)
    {
      /* A stack that has lost its root would be drawn in the wrong place. */
      self->in_sample = FALSE;
      offset = self->sample_offset;
      is_cut = TRUE;
    }
  else /* It began a header, unless it is a comment or a shell's prompt. */
    is_cut = self->is_aligned && !is_in_call_chain (self) && line.length > 0 && line.text[0] != '#'
             && !ember_ends_as_prompt (line);

  if (is_cut)
    self->part->cut_offset = offset;
  return is_cut;
}

/* FALSE at the first header that belongs to the next part. */
static inline gboolean
read_line (Scan *self, EmberSlice line, guint64 offset, guint64 end_offset)
{
  EmberStringId known = EMBER_NONE;
  EmberPerfHeader header;

  if (line.length > 0 && ember_is_blank (line.text[0]))
    known = ember_strings_find (self->part->frame_lines, line.text, line.length);

  if (G_LIKELY (known != EMBER_NONE))
    {
      push_frame (self, known);
      return TRUE;
    }

  line = ember_perf_replace_no_break_spaces (line, self->line);
  if (line.length == 0 || line.text[0] == '\t' || !parse_header (self, line, &header))
    read_other_line (self, line);
  else if (offset < end_offset)
    begin_record (self, &header, offset);
  else
    return FALSE;

  return TRUE;
}

void
ember_perf_part_read (EmberPerfPart *self, EmberReader *reader, guint64 base_offset, guint64 end_offset)
{
  guint64 offset = base_offset + ember_reader_get_offset (reader);
  Scan scan = { .part = self, .is_aligned = base_offset == 0, .line = g_string_new (NULL) };
  EmberSlice line;

  for (; ember_reader_read_line (reader, &line); offset = base_offset + ember_reader_get_offset (reader))
    {
      if ((G_UNLIKELY (ember_reader_is_line_open (reader)) && drop_unfinished (&scan, line, offset))
          || !read_line (&scan, line, offset, end_offset))
        break;
      self->n_lines += scan.is_aligned;
    }

  end_sample (&scan);
  g_string_free (scan.line, TRUE);
  ember_buffer_clear (&scan.keys);
}

gboolean
ember_perf_part_is_utf8 (const EmberPerfPart *self)
{
  return ember_strings_are_utf8 (self->batch.comms) && ember_strings_are_utf8 (self->frame_lines)
         && ember_strings_are_utf8 (self->source_lines);
}
