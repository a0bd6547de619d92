/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-uftrace-events.h"

#include "ember-event-writer.h"

#define FIRST_BUILT_IN_EVENT 100001

/* Its fields are signed integers. */
typedef struct
{
  const char *name;
  const char *fields[3];
  const char *unit;
  guint field_size;
} BuiltIn;

/* In the order of their ids. */
static const BuiltIn built_ins[] = {
  { "read:proc/statm", { "vmsize", "vmrss", "shared" }, " KiB", 8 },
  { "read:page-fault", { "major", "minor" }, "", 8 },
  { "diff:proc/statm", { "vmsize", "vmrss", "shared" }, " KiB", 8 },
  { "diff:page-fault", { "major", "minor" }, "", 8 },
  { "read:pmu-cycle", { "cycles", "instructions" }, "", 8 },
  { "diff:pmu-cycle", { "cycles", "instructions" }, "", 8 },
  { "read:pmu-cache", { "refers", "misses" }, "", 8 },
  { "diff:pmu-cache", { "refers", "misses" }, "", 8 },
  { "read:pmu-branch", { "branch", "misses" }, "", 8 },
  { "diff:pmu-branch", { "branch", "misses" }, "", 8 },
  { "watch:cpu", { "cpu" }, "", 4 },
  { "watch:var" },
  { "callsite" },
};

static const BuiltIn *
find_built_in (guint64 id)
{
  return id - FIRST_BUILT_IN_EVENT < G_N_ELEMENTS (built_ins) ? &built_ins[id - FIRST_BUILT_IN_EVENT] : NULL;
}

void
ember_uftrace_label_event (const EmberUftraceInfo *info, guint64 id, EmberSlice data,
                           EmberLabelWriter *labels)
{
  const BuiltIn *event = find_built_in (id);

  for (gsize i = 0; event != NULL && i < G_N_ELEMENTS (event->fields); i++)
    if (event->fields[i] != NULL && (i + 1) * event->field_size <= data.length)
      {
        const guint8 *field = (const guint8 *) data.text + i * event->field_size;

        ember_label_writer_add_printf (labels, event->fields[i], "%" G_GINT64_FORMAT "%s",
                                       ember_uftrace_load_signed (info, field, event->field_size),
                                       event->unit);
      }
}

/* Each line is `EVENT: ID PROVIDER:NAME`. */
GHashTable *
ember_uftrace_read_event_names (const EmberUftraceFolder *folder)
{
  GHashTable *names = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (EmberInput) input = ember_uftrace_folder_open (folder, "events.txt");
  g_autoptr (EmberReader) reader = input != NULL ? ember_uftrace_open_text (input) : NULL;
  EmberSlice line;
  guint64 id;

  while (reader != NULL && ember_reader_read_line (reader, &line))
    if (ember_slice_equal (ember_slice_take_field (&line, ' '), "EVENT:")
        && ember_slice_to_unsigned (ember_slice_take_field (&line, ' '), 10, &id))
      g_hash_table_insert (names, GSIZE_TO_POINTER (id), ember_slice_dup (ember_slice_trim (line)));

  return names;
}

static EmberStringId
add_name (EmberBuilder *builder, GHashTable *names, guint64 id)
{
  const BuiltIn *built_in = find_built_in (id);
  const char *name = built_in != NULL ? built_in->name : g_hash_table_lookup (names, GSIZE_TO_POINTER (id));
  g_autofree char *numbered = NULL;

  if (name == NULL)
    name = numbered = g_strdup_printf ("event %" G_GUINT64_FORMAT, id);

  return ember_builder_add_string (builder, name, -1);
}

void
ember_uftrace_add_markers (EmberBuilder *builder, guint32 thread, const GArray *events, GHashTable *names)
{
  guint32 track;

  if (events->len == 0)
    return;

  track = ember_builder_add_marker_track (builder, EMBER_OWNED_BY_THREAD (thread), NULL);
  for (guint i = 0; i < events->len; i++)
    {
      const EmberUftraceEvent *event = &g_array_index (events, EmberUftraceEvent, i);
      EmberMarker marker = { event->time_ns, event->time_ns, event->labels,
                             add_name (builder, names, event->id) };

      ember_builder_add_marker (builder, track, &marker);
    }
}
