/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-frames.h"

#include "ember-label-writer.h"

enum
{
  TIMELINE_EXPECTED_DISPLAY = 1,
  TIMELINE_DISPLAY = 2,
  TIMELINE_EXPECTED_APP = 3,
  TIMELINE_APP = 4,
  TIMELINE_END = 5,

  FRAME_COOKIE = 1,
  FRAME_TOKEN = 2,
};

typedef struct
{
  guint pid_field;
  guint layer_field; /* or 0 */
  guint jank_field;
  const char *name;
  const char *janky_name;
} FrameKind;

static const FrameKind app_frame = { 4, 5, 9, "Frame", "Janky frame" };
static const FrameKind display_frame = { 3, 0, 7, "Display frame", "Janky display frame" };

/* With stuffing, frames queue up, but come at an even pace. */
static const struct
{
  guint bit;
  gboolean is_jank;
  const char *text;
} causes[] = {
  { 0x040, TRUE, "app missed its deadline" },
  { 0x002, TRUE, "SurfaceFlinger was scheduled late" },
  { 0x004, TRUE, "prediction error" },
  { 0x008, TRUE, "display HAL" },
  { 0x010, TRUE, "SurfaceFlinger missed its CPU deadline" },
  { 0x020, TRUE, "SurfaceFlinger missed its GPU deadline" },
  { 0x080, FALSE, "buffer stuffing" },
  { 0x100, TRUE, "unknown" },
  { 0x200, FALSE, "SurfaceFlinger stuffing" },
  { 0x400, TRUE, "dropped" },
};

struct _EmberPerfettoFrames
{
  EmberKernel *kernel;
  EmberPerfettoTracks *tracks;
  EmberLabelWriter *labels;
  EmberTrie expected; /* one level: the cookies of expected frames, whose ends look like any other */
};

EmberPerfettoFrames *
ember_perfetto_frames_new (EmberKernel *kernel, EmberPerfettoTracks *tracks)
{
  EmberPerfettoFrames *self = g_new0 (EmberPerfettoFrames, 1);

  self->kernel = kernel;
  self->tracks = tracks;
  self->labels = ember_label_writer_new (kernel->tasks->builder);
  ember_trie_init (&self->expected);

  return self;
}

void
ember_perfetto_frames_free (EmberPerfettoFrames *self)
{
  ember_trie_clear (&self->expected);
  g_free (self);
}

static guint64
make_key (EmberPerfettoFrames *self, guint64 cookie)
{
  const guint64 parts[] = { 'F', cookie };

  return ember_marker_pairs_make_key (self->kernel->pairs, parts, sizeof parts);
}

/* Returns whether the frame is janky. */
static gboolean
label_causes (EmberPerfettoFrames *self, guint64 bits)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean is_janky = FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (causes); i++)
    if (bits & causes[i].bit)
      {
        g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", causes[i].text);
        is_janky |= causes[i].is_jank;
      }

  if (text->len > 0)
    ember_label_writer_add (self->labels, "cause", -1, text->str, text->len);
  return is_janky;
}

static void
begin_frame (EmberPerfettoFrames *self, gint64 time_ns, const FrameKind *kind, EmberSlice frame)
{
  gboolean is_janky = label_causes (self, ember_protobuf_get_integer (frame, kind->jank_field));
  EmberSlice layer = ember_protobuf_get_bytes (frame, kind->layer_field);
  gint32 pid = (gint32) ember_protobuf_get_integer (frame, kind->pid_field);

  if (layer.length > 0)
    ember_label_writer_add (self->labels, "layer", -1, layer.text, layer.length);

  /* The calls that drew the frame have this number in their names. */
  ember_label_writer_add_printf (self->labels, "vsync", "%" G_GINT64_FORMAT,
                                 (gint64) ember_protobuf_get_integer (frame, FRAME_TOKEN));

  ember_perfetto_tracks_add_marker (
      self->tracks, &(EmberPerfettoMarker){
                        .track = ember_perfetto_tracks_ensure_for_frames (self->tracks, pid),
                        .time_ns = time_ns,
                        .key = make_key (self, ember_protobuf_get_integer (frame, FRAME_COOKIE)),
                        .labels = ember_label_writer_finish (self->labels),
                        .name = ember_builder_add_string (self->kernel->tasks->builder,
                                                          is_janky ? kind->janky_name : kind->name, -1),
                        .phase = EMBER_TRACE_BEGIN,
                    });
}

void
ember_perfetto_frames_add (EmberPerfettoFrames *self, gint64 time_ns, EmberSlice event)
{
  EmberCursor cursor = ember_protobuf_open (event);
  EmberProtobufField field;

  while (ember_protobuf_read_field (&cursor, &field))
    {
      guint64 cookie = ember_protobuf_get_integer (field.bytes, FRAME_COOKIE);

      if (field.number == TIMELINE_APP || field.number == TIMELINE_DISPLAY)
        begin_frame (self, time_ns, field.number == TIMELINE_APP ? &app_frame : &display_frame, field.bytes);
      else if (field.number == TIMELINE_EXPECTED_APP || field.number == TIMELINE_EXPECTED_DISPLAY)
        ember_trie_ensure (&self->expected, 0, cookie);
      else if (field.number == TIMELINE_END && ember_trie_find (&self->expected, 0, cookie) == 0)
        ember_perfetto_tracks_add_marker (
            self->tracks, &(EmberPerfettoMarker){
                              .time_ns = time_ns, .key = make_key (self, cookie), .phase = EMBER_TRACE_END });
    }
}
