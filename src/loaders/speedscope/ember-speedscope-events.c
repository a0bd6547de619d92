/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-speedscope-events.h"

/* A call that outlives its caller costs two more rows each time, so there is a limit to how often. */
#define MOVES_ALLOWED 4096
#define MOVES_ALLOWED_PER_EVENT 4

typedef enum
{
  OPEN,        /* no close belongs to it */
  OPEN_PAIRED, /* a later close does */
  OPEN_ENDED,  /* its call has been written to the end */
  CLOSE,
  BROKEN_CLOSE, /* or a broken event of no known type */
} EventKind;

typedef struct
{
  gint64 at;
  guint32 frame;

  /* An index into the events, or EMBER_NONE. Of a close: its open. Of an open: the open of the same frame
   * that was the innermost before. */
  guint32 link;
  EventKind kind;
} Event;

struct _EmberSpeedscopeEvents
{
  EmberBuilder *builder;
  EmberSpeedscopeCounts *counts;
  guint n_frames;
  guint32 *innermost; /* by frame: its last open that has no close yet, or EMBER_NONE */

  /* Of the profile being read. */
  EmberBuffer events;
  guint32 n_events;
  EmberBuffer stack; /* guint32: the opens of the writer's calls */
  guint64 n_moves_left;
};

EmberSpeedscopeEvents *
ember_speedscope_events_new (EmberBuilder *builder, guint n_frames, EmberSpeedscopeCounts *counts)
{
  EmberSpeedscopeEvents *self = g_new (EmberSpeedscopeEvents, 1);

  *self = (EmberSpeedscopeEvents){ builder, counts, n_frames, g_new (guint32, n_frames) };
  for (guint i = 0; i < n_frames; i++)
    self->innermost[i] = EMBER_NONE;

  return self;
}

void
ember_speedscope_events_free (EmberSpeedscopeEvents *self)
{
  ember_buffer_clear (&self->events);
  ember_buffer_clear (&self->stack);
  g_free (self->innermost);
  g_free (self);
}

static Event *
get_event (EmberSpeedscopeEvents *self, guint32 index)
{
  return (Event *) self->events.data + index;
}

/* FALSE if it has no valid type, time or frame. */
static gboolean
read_event (EmberSpeedscopeEvents *self, EmberJson *json, int shift, Event *event)
{
  gint64 frame = EMBER_JSON_MISSING;
  gint64 at = EMBER_JSON_MISSING;
  EmberSlice key, text;
  char type = 0;

  if (!ember_json_enter_object (json))
    return FALSE;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "frame"))
      frame = ember_json_read_bounded (json, 0);
    else if (ember_slice_equal (key, "at"))
      at = ember_json_read_bounded (json, shift);
    else if (!ember_slice_equal (key, "type"))
      ember_json_skip (json);
    else if (ember_json_read_string (json, &text) && text.length == 1)
      type = *text.text;

  *event = (Event){ .at = at, .frame = frame, .kind = type == 'O' ? OPEN : CLOSE };
  return (type == 'O' || type == 'C') && at != EMBER_JSON_MISSING && frame >= 0 && frame < self->n_frames;
}

static void
append_event (EmberSpeedscopeEvents *self, Event event)
{
  ember_buffer_ensure (&self->events, (self->n_events + (gsize) 1) * sizeof event);
  *get_event (self, self->n_events++) = event;
}

/* It takes the time of the event before it. */
static void
add_broken_close (EmberSpeedscopeEvents *self)
{
  Event event = *get_event (self, self->n_events - 1);

  event.kind = BROKEN_CLOSE;
  append_event (self, event);
}

/* A close belongs to the innermost open of its frame. */
static void
add_event (EmberSpeedscopeEvents *self, Event event)
{
  guint32 *innermost = &self->innermost[event.frame];

  event.link = *innermost;
  if (event.kind == OPEN)
    *innermost = self->n_events;
  else if (event.link != EMBER_NONE)
    {
      get_event (self, event.link)->kind = OPEN_PAIRED;
      *innermost = get_event (self, event.link)->link;
    }

  append_event (self, event);
}

static void
leave_top (EmberSpeedscopeEvents *self, EmberCallWriter *writer, gint64 at)
{
  const guint32 *stack = self->stack.data;
  Event *open = get_event (self, stack[ember_call_writer_get_depth (writer) - 1]);

  open->kind = OPEN_ENDED;
  ember_call_writer_leave (writer, at);
}

/* Of the calls above the one that is closed, those with a close of their own last until then: through
 * rounding, dotnet-trace can open a call just before its predecessor closes. The others end here. */
static void
write_close (EmberSpeedscopeEvents *self, EmberCallWriter *writer, const Event *close)
{
  guint32 *stack = self->stack.data;
  guint32 top, depth;

  while (stack[(top = ember_call_writer_get_depth (writer)) - 1] != close->link)
    {
      gboolean has_close = get_event (self, stack[top - 1])->kind == OPEN_PAIRED;

      if (has_close && self->n_moves_left > 0)
        break;
      self->counts->n_shortened += has_close;
      leave_top (self, writer, close->at);
    }

  if (G_LIKELY (stack[top - 1] == close->link))
    {
      leave_top (self, writer, close->at);
      return;
    }

  for (depth = top; stack[depth - 1] != close->link;)
    depth--;

  self->n_moves_left -= MIN (self->n_moves_left, top - depth);
  memmove (stack + depth - 1, stack + depth, (top - depth) * sizeof *stack);
  ember_call_writer_leave_under (writer, close->at, depth);
}

/* If the innermost call has no close, this was it. Otherwise all later calls would seem to be its callees. */
static void
write_broken_close (EmberSpeedscopeEvents *self, EmberCallWriter *writer, gint64 at)
{
  const guint32 *stack = self->stack.data;
  gsize depth = ember_call_writer_get_depth (writer);

  if (depth > 0 && get_event (self, stack[depth - 1])->kind == OPEN)
    leave_top (self, writer, at);
}

static void
write_event (EmberSpeedscopeEvents *self, EmberCallWriter *writer, guint32 index)
{
  const Event *event = get_event (self, index);

  if (event->kind == BROKEN_CLOSE)
    write_broken_close (self, writer, event->at);
  else if (event->kind != CLOSE)
    {
      gsize depth = ember_call_writer_get_depth (writer);
      guint32 *stack = ember_buffer_ensure (&self->stack, (depth + 1) * sizeof *stack);

      stack[depth] = index;
      ember_call_writer_enter (writer, event->at, event->frame);
      self->counts->n_calls++;
    }
  else if (event->link == EMBER_NONE)
    self->counts->n_unmatched++;
  else if (get_event (self, event->link)->kind != OPEN_ENDED)
    write_close (self, writer, event);
}

void
ember_speedscope_events_read (EmberSpeedscopeEvents *self, EmberJson *json, int shift, gint64 end,
                              EmberCallWriter *writer)
{
  gint64 last = -EMBER_MAX_MAGNITUDE;

  for (self->n_events = 0; self->n_events < EMBER_NONE && ember_json_next_item (json);)
    {
      guint mark = ember_json_mark (json);
      Event event = { .kind = OPEN };
      gboolean is_valid = read_event (self, json, shift, &event)
                          && ember_json_get_damage_since (json, mark) != EMBER_JSON_GAP;

      if (ember_json_get_status (json) != EMBER_JSON_OK)
        break;

      self->counts->n_events++;
      self->counts->n_broken += !is_valid;
      if (is_valid)
        add_event (self, event);
      else if (event.kind == CLOSE && self->n_events > 0)
        add_broken_close (self);
    }

  self->n_moves_left = MOVES_ALLOWED + (guint64) self->n_events * MOVES_ALLOWED_PER_EVENT;
  for (guint32 i = 0; i < self->n_events; i++)
    {
      self->innermost[get_event (self, i)->frame] = EMBER_NONE;
      last = MAX (last, get_event (self, i)->at);
      write_event (self, writer, i);
    }

  if (ember_json_get_status (json) == EMBER_JSON_OK)
    last = MAX (last, end);

  while (ember_call_writer_get_depth (writer) > 0)
    ember_call_writer_leave_unfinished (writer, last);
}
