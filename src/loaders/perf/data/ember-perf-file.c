/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-file.h"

#include <glib/gi18n.h>

#include "ember-damage.h"
#include "ember-perf-features.h"

#define MAGIC "PERFILE2"
#define BIG_ENDIAN_MAGIC "2ELIFREP"
#define OBSOLETE_MAGIC "PERFFILE"

#define PIPE_HEADER_SIZE 16
#define HEADER_SIZE 104
#define SECTION_SIZE 16
#define N_FEATURES 256

/* Far above a recording of every tracepoint on every CPU. */
#define MAX_ATTRS 16384
#define MAX_IDS (1U << 24)

/* Going back in a compressed file means unpacking it again. */
#define MAX_REWINDS 8

/* Bits of sample_regs_user. */
#define X86_SP_AND_IP 0x180
#define X86_N_REGISTERS 24
#define AARCH64_PC 32

typedef struct
{
  guint64 offset;
  guint64 size;
} Section;

typedef struct
{
  EmberInput *input;
  EmberReader *unpacked;
  guint n_rewinds;
  guint64 n_ids;
} SectionReader;

static void
section_reader_clear (SectionReader *self)
{
  g_clear_pointer (&self->unpacked, ember_reader_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SectionReader, section_reader_clear)

static Section
take_section (EmberCursor *cursor)
{
  guint64 offset = ember_cursor_read_le (cursor, 8);

  return (Section){ offset, ember_cursor_read_le (cursor, 8) };
}

static GBytes *
read_packed_section (SectionReader *self, Section section)
{
  const guint8 *bytes;

  if (self->unpacked != NULL && section.offset < ember_reader_get_offset (self->unpacked))
    {
      if (self->n_rewinds++ >= MAX_REWINDS)
        return NULL;
      section_reader_clear (self);
    }

  if (self->unpacked == NULL)
    self->unpacked = ember_input_peek (self->input);
  if (!ember_reader_skip (self->unpacked, section.offset - ember_reader_get_offset (self->unpacked)))
    return NULL;

  bytes = ember_reader_take (self->unpacked, section.size);
  return bytes != NULL ? g_bytes_new (bytes, section.size) : NULL;
}

/* NULL unless the file has all of it. */
static GBytes *
read_section (SectionReader *self, Section section)
{
  guint64 file_size = ember_input_get_size (self->input);
  g_autofree guint8 *bytes = NULL;

  if (section.size == 0)
    return g_bytes_new (NULL, 0);
  if (ember_input_is_compressed (self->input))
    return read_packed_section (self, section);
  if (section.offset > file_size || section.size > file_size - section.offset
      || !ember_job_reserve (ember_input_get_job (self->input), section.size))
    return NULL;

  bytes = g_malloc (section.size);
  if (ember_input_read_at (self->input, section.offset, bytes, section.size) != section.size)
    return NULL;

  return g_bytes_new_take (g_steal_pointer (&bytes), section.size);
}

static EmberCursor
get_cursor (GBytes *bytes)
{
  return ember_cursor_over (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static gboolean
read_attrs (EmberPerfFile *self, SectionReader *reader, Section section, guint64 entry_size)
{
  g_autoptr (GBytes) entries = read_section (reader, section);

  if (entries == NULL || entry_size < PERF_ATTR_SIZE_VER0 + SECTION_SIZE)
    return FALSE;

  for (EmberCursor cursor = get_cursor (entries); ember_cursor_get_remaining (&cursor) >= entry_size;)
    {
      EmberSlice attr = ember_cursor_take_slice (&cursor, entry_size - SECTION_SIZE);
      g_autoptr (GBytes) ids = read_section (reader, take_section (&cursor));

      if (ids == NULL || (reader->n_ids += g_bytes_get_size (ids) / 8) > MAX_IDS
          || !ember_perf_file_add_attr (self, attr, get_cursor (ids)))
        return FALSE;
    }

  return self->attrs->len > 0;
}

static gboolean
has_feature (const guint8 *bits, guint feature)
{
  return (bits[feature / 8] >> feature % 8 & 1) != 0;
}

/* After the records comes a section for each feature. FALSE if the file ends before the last does. */
static gboolean
read_features (EmberPerfFile *self, SectionReader *reader, const guint8 *bits)
{
  Section table_section = { self->data_end };
  g_autoptr (GBytes) table = NULL;
  g_autoptr (GBytes) last_byte = NULL;
  guint64 end = self->data_end;
  EmberCursor cursor;

  for (guint feature = 0; feature < N_FEATURES; feature++)
    table_section.size += has_feature (bits, feature) * SECTION_SIZE;

  table = read_section (reader, table_section);
  if (table == NULL)
    return FALSE;

  cursor = get_cursor (table);
  for (guint feature = 0; feature < N_FEATURES; feature++)
    if (has_feature (bits, feature))
      {
        Section section = take_section (&cursor);
        g_autoptr (GBytes) bytes =
            ember_perf_feature_is_used (feature) ? read_section (reader, section) : NULL;

        if (bytes != NULL)
          ember_perf_feature_read (self, feature, get_cursor (bytes));
        if (section.size > 0)
          end = MAX (end, section.offset + MIN (section.size, G_MAXUINT64 - section.offset));
      }

  last_byte = read_section (reader, (Section){ end - 1, end > self->data_end });
  return last_byte != NULL;
}

/* The size of the data stays 0 until the recording ends. */
static gboolean
read_header (EmberPerfFile *self, EmberInput *input, EmberCursor *header)
{
  g_auto (SectionReader) reader = { input };
  guint64 entry_size = ember_cursor_read_le (header, 8);
  Section attrs = take_section (header);
  Section data = take_section (header);
  const guint8 *bits;

  ember_cursor_take (header, SECTION_SIZE);
  bits = ember_cursor_take (header, N_FEATURES / 8);
  if (bits == NULL || data.offset < HEADER_SIZE || !read_attrs (self, &reader, attrs, entry_size))
    return FALSE;

  self->has_siblings = has_feature (bits, EMBER_PERF_FEATURE_FOLDER);
  self->is_from_simpleperf = has_feature (bits, EMBER_PERF_FEATURE_SIMPLEPERF_META);
  self->data_offset = data.offset;
  if (data.size > 0 && data.size < G_MAXUINT64 - data.offset)
    self->data_end = data.offset + data.size;
  self->is_unfinished = self->data_end == G_MAXUINT64 || !read_features (self, &reader, bits);

  return TRUE;
}

gboolean
ember_perf_file_has_magic (EmberInput *input)
{
  EmberSlice head = ember_input_get_head (input);

  return ember_slice_has_prefix (head, MAGIC) || ember_slice_has_prefix (head, BIG_ENDIAN_MAGIC)
         || ember_slice_has_prefix (head, OBSOLETE_MAGIC);
}

static void
attr_free (gpointer data)
{
  g_free (((EmberPerfAttr *) data)->name);
  g_free (data);
}

static gboolean
read_any_mode (EmberPerfFile *self, EmberInput *input, GError **error)
{
  EmberSlice head = ember_input_get_head (input);
  EmberCursor header = ember_cursor_over (head.text, head.length);
  guint64 size;

  if (ember_slice_has_prefix (head, BIG_ENDIAN_MAGIC) || ember_slice_has_prefix (head, OBSOLETE_MAGIC))
    return ember_fail (
        error, EMBER_ERROR_UNSUPPORTED,
        _ ("This perf.data is from a big-endian machine, or in an obsolete format. Run “perf "
           "script --ns --show-switch-events > perf.txt” where it was recorded, and open perf.txt"));

  ember_cursor_take (&header, strlen (MAGIC));
  size = ember_cursor_read_le (&header, 8);
  self->data_offset = PIPE_HEADER_SIZE;
  self->data_end = G_MAXUINT64;

  return size == PIPE_HEADER_SIZE || (size >= HEADER_SIZE && read_header (self, input, &header))
         || ember_damage_fail ((EmberDamage){ EMBER_DAMAGE_EITHER, MIN (head.length, HEADER_SIZE) }, NULL,
                               error);
}

EmberPerfFile *
ember_perf_file_read (EmberInput *input, GError **error)
{
  g_autoptr (EmberPerfFile) self = g_new0 (EmberPerfFile, 1);

  self->attrs = g_ptr_array_new_with_free_func (attr_free);
  self->attrs_by_id = g_hash_table_new (NULL, NULL);
  self->build_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->tracing = ember_perf_tracing_new ();

  return read_any_mode (self, input, error) ? g_steal_pointer (&self) : NULL;
}

void
ember_perf_file_free (EmberPerfFile *self)
{
  for (guint i = 0; i < EMBER_PERF_N_FACTS; i++)
    g_free (self->facts[i]);

  g_free (self->architecture);
  ember_perf_tracing_free (self->tracing);
  g_hash_table_unref (self->build_ids);
  g_hash_table_unref (self->attrs_by_id);
  g_ptr_array_unref (self->attrs);
  g_free (self);
}

/* The struct grows from version to version. Fields that a file lacks are 0. */
gboolean
ember_perf_file_add_attr (EmberPerfFile *self, EmberSlice attr, EmberCursor ids)
{
  EmberPerfAttr *added;

  if (self->attrs->len == MAX_ATTRS)
    return FALSE;

  added = g_new0 (EmberPerfAttr, 1);
  memcpy (&added->attr, attr.text, MIN (attr.length, sizeof added->attr));
  g_ptr_array_add (self->attrs, added);

  while (ember_cursor_get_remaining (&ids) >= 8)
    g_hash_table_insert (self->attrs_by_id, GSIZE_TO_POINTER (ember_cursor_read_le (&ids, 8)), added);

  return TRUE;
}

EmberPerfAttr *
ember_perf_file_find_attr (const EmberPerfFile *self, guint64 id)
{
  if (self->attrs->len == 1 || (id == 0 && self->attrs->len > 0))
    return g_ptr_array_index (self->attrs, 0);

  return g_hash_table_lookup (self->attrs_by_id, GSIZE_TO_POINTER (id));
}

char *
ember_perf_file_dup_event_name (const EmberPerfFile *self, const EmberPerfAttr *attr)
{
  static const char *const hardware[] = {
    "cycles",        "instructions", "cache-references",        "cache-misses",           "branches",
    "branch-misses", "bus-cycles",   "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles",
  };
  static const char *const software[] = {
    "cpu-clock",        "task-clock",   "page-faults",  "context-switches",
    "cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
    "emulation-faults", "dummy",        "bpf-output",   "cgroup-switches",
  };
  guint64 config = attr->attr.config;
  const EmberPerfLayout *layout = ember_perf_tracing_find (self->tracing, config);

  if (attr->name != NULL)
    return g_strdup (attr->name);

  /* The upper half tells kinds of core apart. */
  if (attr->attr.type == PERF_TYPE_HARDWARE && (guint32) config < G_N_ELEMENTS (hardware))
    return g_strdup (hardware[(guint32) config]);
  if (attr->attr.type == PERF_TYPE_SOFTWARE && config < G_N_ELEMENTS (software))
    return g_strdup (software[config]);
  if (attr->attr.type == PERF_TYPE_TRACEPOINT && layout != NULL)
    return g_strdup (ember_perf_layout_get_name (layout));
  if (attr->attr.type == PERF_TYPE_TRACEPOINT)
    return g_strdup_printf ("tracepoint-%" G_GUINT64_FORMAT, config);

  return g_strdup_printf ("event-%u-0x%" G_GINT64_MODIFIER "x", attr->attr.type, config);
}

/* A file that is cut short does not name its architecture, but the registers that it asks for tell. */
EmberMachine
ember_perf_file_get_machine (const EmberPerfFile *self, const EmberPerfAttr *attr)
{
  guint64 mask = attr->attr.sample_regs_user;
  const char *name = self->architecture;

  if (name != NULL ? g_str_equal (name, "aarch64") || g_str_equal (name, "arm64")
                   : (mask >> AARCH64_PC & 0xfff) == 1)
    return EMBER_MACHINE_AARCH64;
  if (name != NULL ? g_str_equal (name, "x86_64")
                   : (mask & X86_SP_AND_IP) == X86_SP_AND_IP && mask >> X86_N_REGISTERS == 0)
    return EMBER_MACHINE_X86_64;

  return EMBER_MACHINE_OTHER;
}
