/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-data-writer.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>

#include "config.h"
#include "ember-perf-feature-ids.h"
#include "ember-registers.h"

#define N_EVENTS 3

typedef struct
{
  guint64 offset;
  guint64 size;
} Section;

typedef struct
{
  char magic[8];
  guint64 size;
  guint64 attr_size;
  Section attrs;
  Section data;
  Section unused;
  guint64 features[4];
} Header;

/* Newer headers have a longer struct, which older versions of perf would refuse. */
typedef struct
{
  guint8 attr[PERF_ATTR_SIZE_VER5];
  Section ids;
} AttrEntry;

typedef struct
{
  Header header;
  guint64 ids[N_EVENTS];
  AttrEntry attrs[N_EVENTS];
} Start;

struct perf_event_attr
ember_data_writer_describe (const EmberDataWriter *self, EmberEvent event)
{
  gboolean is_clock = event == EMBER_EVENT_CLOCK;

  return (struct perf_event_attr){
    .type = PERF_TYPE_SOFTWARE,
    .size = PERF_ATTR_SIZE_VER5,
    .config = is_clock ? PERF_COUNT_SW_CPU_CLOCK : PERF_COUNT_SW_CONTEXT_SWITCHES,
    .sample_period = is_clock ? EMBER_SAMPLE_PERIOD_NS : 1,
    .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME
                   | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER
                   | PERF_SAMPLE_STACK_USER,
    .sample_regs_user = event == EMBER_EVENT_SNAPSHOT ? EMBER_SP_AND_IP_MASK : EMBER_REGISTER_MASK,
    .sample_stack_user = self->stack_bytes,
    .sample_id_all = 1,
    .exclude_kernel = is_clock && self->coverage.level == EMBER_RECORD_SNAPSHOTS,
    .exclude_hv = 1,
    .exclude_callchain_kernel = self->coverage.level != EMBER_RECORD_EXACT,
    .exclude_callchain_user = 1,
    .disabled = 1,
    .enable_on_exec = 1,
    .inherit = 1,
    .use_clockid = 1,
    .clockid = CLOCK_MONOTONIC,
    .context_switch = is_clock,
    .task = is_clock,
    .comm = is_clock,
    .comm_exec = is_clock,
    .mmap = is_clock,
    .mmap2 = is_clock,
    .mmap_data = is_clock, /* perf cannot unwind without them */
  };
}

static Header
make_header (void)
{
  return (Header){
    .magic = { 'P', 'E', 'R', 'F', 'I', 'L', 'E', '2' },
    .size = sizeof (Header),
    .attr_size = sizeof (AttrEntry),
    .attrs = { offsetof (Start, attrs), N_EVENTS * sizeof (AttrEntry) },
    .data = { sizeof (Start) },
  };
}

void
ember_data_writer_begin (EmberDataWriter *self)
{
  Start start = { make_header () };

  for (guint i = 0; i < N_EVENTS; i++)
    {
      struct perf_event_attr attr = ember_data_writer_describe (self, i + 1);

      start.ids[i] = i + 1;
      memcpy (start.attrs[i].attr, &attr, sizeof start.attrs[i].attr);
      start.attrs[i].ids = (Section){ offsetof (Start, ids) + i * sizeof (guint64), sizeof (guint64) };
    }

  ember_record_file_append (self->file, &start, sizeof start);
}

/* With its NUL, in whole words. */
static guint32
get_padded_size (const char *text)
{
  return (strlen (text) + 8) / 8 * 8;
}

static void
put (GByteArray *bytes, const void *data, gsize size)
{
  g_byte_array_append (bytes, data, size);
}

static void
put_padded (GByteArray *bytes, const char *text)
{
  put (bytes, text, strlen (text));
  put (bytes, &(guint64){ 0 }, get_padded_size (text) - strlen (text));
}

static void
put_string (GByteArray *bytes, const char *text)
{
  put (bytes, &(guint32){ get_padded_size (text) }, sizeof (guint32));
  put_padded (bytes, text);
}

static void
put_feature (EmberDataWriter *self, GByteArray *bytes, guint feature, char **command)
{
  struct utsname system;

  uname (&system);
  switch (feature)
    {
    case EMBER_PERF_FEATURE_HOST:
      put_string (bytes, system.nodename);
      break;

    case EMBER_PERF_FEATURE_KERNEL:
      put_string (bytes, system.release);
      break;

    case EMBER_PERF_FEATURE_VERSION:
      put_string (bytes, "Emberline " EMBER_VERSION);
      break;

    case EMBER_PERF_FEATURE_ARCHITECTURE:
      put_string (bytes, system.machine);
      break;

    case EMBER_PERF_FEATURE_COMMAND:
      put (bytes, &(guint32){ g_strv_length (command) }, sizeof (guint32));
      for (guint i = 0; command[i] != NULL; i++)
        put_string (bytes, command[i]);
      break;

    case EMBER_PERF_FEATURE_CLOCK:
      put (bytes, (guint32[]){ 1, CLOCK_MONOTONIC }, 2 * sizeof (guint32));
      put (bytes, (gint64[]){ ember_read_clock_ns (CLOCK_REALTIME), ember_now_ns () }, 2 * sizeof (gint64));
      break;

    default:
      put (bytes, &self->coverage, sizeof self->coverage);
      break;
    }
}

void
ember_data_writer_finish (EmberDataWriter *self, char **command)
{
  static const guint features[] = {
    EMBER_PERF_FEATURE_HOST,         EMBER_PERF_FEATURE_KERNEL,  EMBER_PERF_FEATURE_VERSION,
    EMBER_PERF_FEATURE_ARCHITECTURE, EMBER_PERF_FEATURE_COMMAND, EMBER_PERF_FEATURE_CLOCK,
    EMBER_PERF_FEATURE_COVERAGE,
  };
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  guint64 data_end = ember_record_file_get_size (self->file);
  Section sections[G_N_ELEMENTS (features)];
  Header header = make_header ();

  header.data.size = data_end - header.data.offset;
  for (gsize i = 0; i < G_N_ELEMENTS (features); i++)
    {
      guint start = bytes->len;

      put_feature (self, bytes, features[i], command);
      sections[i] = (Section){ data_end + sizeof sections + start, bytes->len - start };
      header.features[features[i] / 64] |= 1ULL << features[i] % 64;
    }

  ember_record_file_append (self->file, sections, sizeof sections);
  ember_record_file_append (self->file, bytes->data, bytes->len);
  ember_record_file_replace_start (self->file, &header, sizeof header);
}

/* The kernel has an id for each CPU, and the file one for all. */
void
ember_data_writer_add_record (EmberDataWriter *self, const struct perf_event_header *record)
{
  ember_record_file_append (self->file, record, record->size - sizeof (guint64));
  ember_record_file_append (self->file, &(guint64){ EMBER_EVENT_CLOCK }, sizeof (guint64));
}

static void
add_sample (EmberDataWriter *self, EmberSampleHead head, const EmberStackCopy *stack)
{
  static const guint64 empty_fields[3];
  gsize size = stack != NULL ? stack->n_words * sizeof (guint64) : sizeof empty_fields;
  guint16 misc = stack != NULL && stack->is_in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;

  head.header = (struct perf_event_header){ PERF_RECORD_SAMPLE, misc, sizeof head + size };
  head.ip = stack != NULL ? stack->ip : 0;
  ember_record_file_append (self->file, &head, sizeof head);
  ember_record_file_append (self->file, stack != NULL ? stack->words : empty_fields, size);
}

void
ember_data_writer_add_work (EmberDataWriter *self, EmberTask task, gint64 time_ns, gint64 period_ns,
                            const EmberStackCopy *stack)
{
  add_sample (
      self,
      (EmberSampleHead){ .id = EMBER_EVENT_CLOCK, .task = task, .time_ns = time_ns, .period = period_ns },
      stack);

  self->coverage.total_ns += period_ns;
  self->coverage.running_ns += period_ns;
  if (stack == NULL)
    {
      self->coverage.stackless_ns += period_ns;
      self->coverage.stackless_running_ns += period_ns;
    }
}

void
ember_data_writer_add_switch_stack (EmberDataWriter *self, EmberTask task, gint64 out_ns,
                                    const EmberStackCopy *stack)
{
  EmberEvent event = stack->has_all_registers ? EMBER_EVENT_SWITCH : EMBER_EVENT_SNAPSHOT;

  add_sample (self, (EmberSampleHead){ .id = event, .task = task, .time_ns = out_ns - 1, .period = 1 },
              stack);
}

void
ember_data_writer_count_wait (EmberDataWriter *self, gint64 length_ns, gboolean has_stack)
{
  self->coverage.total_ns += length_ns;
  self->coverage.stackless_ns += has_stack ? 0 : length_ns;
}

/* @body may be NULL. */
static void
add_own_record (EmberDataWriter *self, guint32 type, guint16 misc, GByteArray *body, EmberTask task,
                gint64 time_ns)
{
  EmberTrailer trailer = { task, time_ns, EMBER_EVENT_CLOCK };
  struct perf_event_header header = { type, misc,
                                      sizeof header + (body != NULL ? body->len : 0) + sizeof trailer };

  ember_record_file_append (self->file, &header, sizeof header);
  if (body != NULL)
    ember_record_file_append (self->file, body->data, body->len);
  ember_record_file_append (self->file, &trailer, sizeof trailer);
}

void
ember_data_writer_add_switch (EmberDataWriter *self, EmberTask task, gint64 time_ns, guint16 misc)
{
  add_own_record (self, PERF_RECORD_SWITCH, misc, NULL, task, time_ns);
}

void
ember_data_writer_add_name (EmberDataWriter *self, EmberTask task, gint64 time_ns, const char *name,
                            gboolean is_exec)
{
  g_autoptr (GByteArray) body = g_byte_array_new ();

  put (body, &task, sizeof task);
  put_padded (body, name);
  add_own_record (self, PERF_RECORD_COMM, is_exec ? PERF_RECORD_MISC_COMM_EXEC : 0, body, task, time_ns);
}

void
ember_data_writer_add_mapping (EmberDataWriter *self, EmberTask task, gint64 time_ns,
                               const EmberRecordedMap *mapping)
{
  g_autoptr (GByteArray) body = g_byte_array_new ();
  guint16 misc = (task.pid == -1 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER)
                 | (mapping->is_code ? 0 : PERF_RECORD_MISC_MMAP_DATA)
                 | (mapping->build_id.size > 0 ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0);

  put (body, &task, sizeof task);
  put (body, (guint64[]){ mapping->start, mapping->end - mapping->start, mapping->offset },
       3 * sizeof (guint64));
  put (body, &mapping->build_id, sizeof mapping->build_id);
  put (body, (guint32[]){ PROT_READ | (mapping->is_code ? PROT_EXEC : 0), MAP_PRIVATE },
       2 * sizeof (guint32));
  put_padded (body, mapping->path);
  add_own_record (self, PERF_RECORD_MMAP2, misc, body, task, time_ns);
}
