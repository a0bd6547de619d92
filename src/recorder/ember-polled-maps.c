/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-polled-maps.h"

#include <string.h>

enum
{
  STATM_SIZE = 0,
  STATM_DATA = 5,
};

typedef struct
{
  guint64 start;
  guint64 end;
} Range;

struct _EmberPolledMaps
{
  GHashTable *lines; /* of the last reading */
  GArray *code;
  gint64 n_other_pages; /* than data and stack */
};

EmberPolledMaps *
ember_polled_maps_new (void)
{
  EmberPolledMaps *self = g_new0 (EmberPolledMaps, 1);

  self->lines = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->code = g_array_new (FALSE, FALSE, sizeof (Range));
  return self;
}

void
ember_polled_maps_free (EmberPolledMaps *self)
{
  g_hash_table_unref (self->lines);
  g_array_unref (self->code);
  g_free (self);
}

static gboolean
has_code_at (const EmberPolledMaps *self, guint64 address)
{
  for (guint i = 0; i < self->code->len; i++)
    if (address >= g_array_index (self->code, Range, i).start
        && address < g_array_index (self->code, Range, i).end)
      return TRUE;

  return FALSE;
}

static char *
skip_word (char *text)
{
  text += strcspn (text, " ");
  return text + strspn (text, " ");
}

/* "START-END rwxp OFFSET DEVICE INODE PATH" */
static EmberRecordedMap
parse_line (char *line)
{
  char *rights = skip_word (line);
  char *offset = skip_word (rights);
  char *path = skip_word (skip_word (skip_word (offset)));
  EmberRecordedMap mapping = { .start = g_ascii_strtoull (line, &line, 16) };

  mapping.end = g_ascii_strtoull (line + 1, NULL, 16);
  mapping.offset = g_ascii_strtoull (offset, NULL, 16);
  mapping.is_code = memchr (rights, 'x', offset - rights) != NULL;
  mapping.path = *path != '\0' ? path : "//anon";
  return mapping;
}

static void
read_maps (EmberPolledMaps *self, EmberDataWriter *writer, EmberTask task, gint64 time_ns)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/task/%d/maps", task.pid, task.tid);
  g_autoptr (GHashTable) before = NULL;
  g_autofree char *text = NULL;
  char *rest = NULL;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    return;

  before = self->lines;
  self->lines = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_array_set_size (self->code, 0);

  for (char *line = strtok_r (text, "\n", &rest); line != NULL; line = strtok_r (NULL, "\n", &rest))
    {
      EmberRecordedMap mapping = parse_line (line);
      gboolean is_file = mapping.path[0] == '/' && mapping.path[1] != '/';

      if (mapping.is_code)
        g_array_append_vals (self->code, &(Range){ mapping.start, mapping.end }, 1);
      else if (!is_file)
        continue;

      g_hash_table_add (self->lines, g_strdup (line));
      if (g_hash_table_contains (before, line))
        continue;

      if (mapping.is_code && is_file)
        mapping.build_id = ember_build_id_read_file (mapping.path);
      ember_data_writer_add_mapping (writer, task, time_ns, &mapping);
    }
}

/* Reading the maps is slow. Loading a library changes the count of pages that are not data; malloc() seldom
 * does. */
void
ember_polled_maps_update (EmberPolledMaps *self, EmberDataWriter *writer, EmberTask task, gint64 time_ns,
                          guint64 ip)
{
  gint64 pages[STATM_DATA + 1];

  if (!ember_task_read_numbers (task, "statm", pages, G_N_ELEMENTS (pages))
      || (pages[STATM_SIZE] - pages[STATM_DATA] == self->n_other_pages && has_code_at (self, ip)))
    return;

  self->n_other_pages = pages[STATM_SIZE] - pages[STATM_DATA];
  read_maps (self, writer, task, time_ns);
}
