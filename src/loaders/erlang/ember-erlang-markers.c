/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-erlang-markers.h"

#include "ember-erlang-print.h"
#include "ember-event-writer.h"

void
ember_erlang_markers_init (EmberErlangMarkers *self, EmberBuilder *builder)
{
  *self = (EmberErlangMarkers){ builder, ember_label_writer_new (builder), g_string_new (NULL), G_MININT64 };
}

void
ember_erlang_markers_clear (EmberErlangMarkers *self)
{
  g_string_free (self->text, TRUE);
}

static EmberMarker *
get_marker (EmberErlangMarkerList *self, gsize place)
{
  return (EmberMarker *) self->markers.data + (place - 1);
}

/* It gets the labels that were added. */
static void
append (EmberErlangMarkers *self, EmberErlangMarkerList *list, const char *name, gint64 time_ns)
{
  ember_buffer_ensure (&list->markers, ++list->n_markers * sizeof (EmberMarker));
  *get_marker (list, list->n_markers) =
      (EmberMarker){ time_ns, time_ns, ember_label_writer_finish (self->labels),
                     ember_builder_add_string (self->builder, name, -1) };
}

static void
label_with_term (EmberErlangMarkers *self, const char *key, EmberCursor term)
{
  ember_term_print (term, self->text);
  ember_label_writer_add (self->labels, key, -1, self->text->str, self->text->len);
}

/* @info is a list of {Key, Words}. */
static void
label_with_heap_size (EmberErlangMarkers *self, EmberCursor info)
{
  guint32 n_left = ember_term_take_tag (&info, EMBER_TERM_LIST) ? ember_cursor_read_be (&info, 4) : 0;

  for (; n_left > 0 && ember_term_enter_tuple (&info) == 2; n_left--, ember_term_skip (&info, 2))
    if (ember_term_take_atom (&info, "heap_size"))
      {
        label_with_term (self, "heap_size", info);
        return;
      }
}

static const char *
name_collection (EmberSlice tag)
{
  if (ember_slice_has_prefix (tag, "gc_minor"))
    return "Minor GC";

  return ember_slice_has_prefix (tag, "gc_major") ? "Major GC" : "GC";
}

static void
add_message (EmberErlangMarkers *self, EmberErlangMarkerList *list, const EmberErlangMessage *message)
{
  EmberCursor term = message->argument;
  gboolean is_sent = message->event.kind == EMBER_ERLANG_SEND;

  label_with_term (self, "message", term);
  if (is_sent)
    {
      ember_term_skip (&term, 1);
      label_with_term (self, "to", term);
    }

  append (self, list, is_sent ? "Send" : "Receive", message->event.time_ns);
}

void
ember_erlang_markers_add (EmberErlangMarkers *self, EmberErlangMarkerList *list,
                          const EmberErlangMessage *message)
{
  const EmberErlangEvent *event = &message->event;

  self->last_ns = MAX (self->last_ns, event->time_ns);
  if (event->kind == EMBER_ERLANG_SEND || event->kind == EMBER_ERLANG_RECEIVE)
    add_message (self, list, message);
  else if (event->kind == EMBER_ERLANG_GC_START)
    {
      label_with_heap_size (self, message->argument);
      append (self, list, name_collection (message->tag), event->time_ns);
      list->open_collection = list->n_markers;
    }
  else if (event->kind == EMBER_ERLANG_GC_END && list->open_collection != 0)
    {
      get_marker (list, list->open_collection)->end_ns = event->time_ns;
      list->open_collection = 0;
    }
}

void
ember_erlang_marker_list_add_gap (EmberErlangMarkerList *self)
{
  self->open_collection = 0;
}

void
ember_erlang_markers_write (EmberErlangMarkers *self, EmberErlangMarkerList *list, guint32 thread)
{
  guint32 track;

  if (list->n_markers == 0)
    return;

  if (list->open_collection != 0)
    {
      get_marker (list, list->open_collection)->end_ns = self->last_ns;
      get_marker (list, list->open_collection)->is_unfinished = TRUE;
    }

  track = ember_builder_add_marker_track (self->builder, EMBER_OWNED_BY_THREAD (thread), NULL);
  for (gsize place = 1; place <= list->n_markers; place++)
    ember_builder_add_marker (self->builder, track, get_marker (list, place));
  ember_erlang_marker_list_clear (list);
}

void
ember_erlang_marker_list_clear (EmberErlangMarkerList *self)
{
  ember_buffer_clear (&self->markers);
  *self = (EmberErlangMarkerList){ 0 };
}
