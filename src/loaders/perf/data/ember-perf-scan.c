/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-scan.h"

#include "ember-build-id.h"
#include "ember-numbers.h"
#include "ember-perf-features.h"

#define UPDATE_OF_NAME 2

/* In a tracepoint's common_flags: a hard interrupt, a soft one, or one that cannot be masked. */
#define INTERRUPT_FLAGS (0x08 | 0x10 | 0x40)

void
ember_perf_scan_init (EmberPerfScan *self, EmberPerfFile *file, EmberBuilder *builder)
{
  *self = (EmberPerfScan){
    .file = file,
    .labels = ember_label_writer_new (builder),
    .pending = g_array_new (FALSE, FALSE, sizeof (EmberPerfPending)),
    .changes = g_array_new (FALSE, FALSE, sizeof (EmberPerfChange)),
    .texts = ember_strings_new (),
    .deferred_chains = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref),
    .counter_values = g_array_new (FALSE, TRUE, sizeof (guint64)),
  };
  ember_perf_batch_init (&self->batch);
  ember_trie_init (&self->counters);
}

void
ember_perf_scan_clear (EmberPerfScan *self)
{
  ember_perf_batch_clear (&self->batch);
  g_array_unref (self->pending);
  g_array_unref (self->changes);
  ember_strings_free (self->texts);
  g_hash_table_unref (self->deferred_chains);
  ember_trie_clear (&self->counters);
  g_array_unref (self->counter_values);
}

/* A record without a time keeps its place in the file. The samples of `perf record --off-cpu` have made-up
 * times, just short of 2^64. */
static void
add_record (EmberPerfScan *self, EmberPerfRecord *record, const EmberPerfStamp *stamp)
{
  gboolean has_true_time = stamp->has_time && stamp->time_ns <= EMBER_MAX_MAGNITUDE;
  guint64 time_ns = stamp->has_time ? stamp->time_ns : self->time_ns;

  if (has_true_time)
    self->time_ns = stamp->time_ns;
  self->latest_ns = MAX (self->latest_ns, time_ns);

  record->time_ns = has_true_time ? (gint64) stamp->time_ns : EMBER_PERF_ABSENT;
  record->pid = stamp->pid;
  record->tid = stamp->tid;
  g_array_append_vals (self->pending, &(EmberPerfPending){ time_ns, *record }, 1);
  self->n_records++;
}

static void
meet_attr (EmberPerfScan *self, EmberPerfAttr *attr)
{
  g_autofree char *name = ember_perf_file_dup_event_name (self->file, attr);
  EmberSlice text = { name, strlen (name) };

  attr->is_met = TRUE;
  attr->event = ember_strings_add (self->batch.events, text.text, text.length);
  if (attr->attr.type != PERF_TYPE_TRACEPOINT)
    return;

  attr->layout = ember_perf_tracing_find (self->file->tracing, attr->attr.config);
  attr->role = ember_perf_tracepoint_get_role (ember_perf_event_name_parse (text).name);
}

static guint32
add_tracepoint (EmberPerfScan *self, const EmberPerfAttr *attr, EmberSlice data)
{
  EmberPerfTracepoint tracepoint = { 0 };

  if (attr->layout != NULL && attr->role == EMBER_PERF_ROLE_WAKEUP)
    {
      guint64 flags = ember_perf_layout_get_integer (attr->layout, "common_flags", data);

      tracepoint.woken_tid = (gint32) ember_perf_layout_get_integer (attr->layout, "pid", data);
      tracepoint.context =
          (flags & INTERRUPT_FLAGS) != 0 ? EMBER_PERF_CONTEXT_INTERRUPT : EMBER_PERF_CONTEXT_THREAD;
    }
  else if (attr->layout != NULL)
    tracepoint.labels = ember_perf_layout_make_labels (attr->layout, data, self->labels);

  return ember_perf_batch_add_tracepoint (&self->batch, &tracepoint);
}

/* As in the text of `perf script`, a tracepoint that is sampled each time has no period. */
static void
add_sample (EmberPerfScan *self, const EmberPerfSample *sample, EmberPerfAttr *attr, guint64 period)
{
  EmberPerfRecord record = { .period = ember_saturate (period),
                             .stack = self->n_samples,
                             .kind = EMBER_PERF_SAMPLE };

  if (G_UNLIKELY (!attr->is_met))
    meet_attr (self, attr);
  if (attr->attr.type == PERF_TYPE_TRACEPOINT
          ? period <= 1
          : period == 0 && (attr->attr.sample_type & PERF_SAMPLE_PERIOD) == 0)
    record.period = EMBER_PERF_ABSENT;
  if (attr->role != EMBER_PERF_ROLE_NONE && attr == sample->attr)
    record.tracepoint = add_tracepoint (self, attr, sample->raw);

  record.event = attr->event;
  add_record (self, &record, &sample->stamp);
}

/* Each counter that has risen since it was last read gives a sample. Inherited ones count by thread. */
static void
add_counters (EmberPerfScan *self, const EmberPerfSample *sample)
{
  for (gsize offset = 0; offset < sample->counters.length; offset += sample->counter_size)
    {
      const guint8 *counter = (const guint8 *) sample->counters.text + offset;
      guint64 value = ember_load_le (counter, 8);
      guint64 id = ember_load_le (counter + sample->counter_id_offset, 8);
      EmberPerfAttr *attr = ember_perf_file_find_attr (self->file, id);
      guint32 node = ember_trie_ensure (&self->counters, ember_trie_ensure (&self->counters, 0, id),
                                        sample->attr->attr.inherit ? (guint32) sample->stamp.tid : 0);
      guint64 *last =
          &g_array_index (g_array_set_size (self->counter_values, self->counters.n_nodes), guint64, node);

      if (attr != NULL && value > *last)
        add_sample (self, sample, attr, value - *last);
      *last = value;
    }
}

static gboolean
read_sample (EmberPerfScan *self, EmberCursor body)
{
  EmberPerfSample sample;

  if (!ember_perf_sample_parse (&sample, self->file, body))
    return FALSE;

  if (sample.counters.length > 0)
    add_counters (self, &sample);
  else
    add_sample (self, &sample, sample.attr, sample.period);

  if (ember_perf_sample_has_dump (&sample))
    {
      self->n_dumps++;
      self->n_foreign_dumps += !ember_perf_sample_can_unwind (&sample, self->file);
    }

  return TRUE;
}

static void
read_switch (EmberPerfScan *self, guint16 misc, const EmberPerfStamp *stamp)
{
  EmberPerfRecord record = { .period = EMBER_PERF_ABSENT, .kind = EMBER_PERF_SWITCH_IN };

  if ((misc & PERF_RECORD_MISC_SWITCH_OUT) != 0)
    record.kind =
        (misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0 ? EMBER_PERF_PREEMPTED : EMBER_PERF_SWITCH_OUT;

  add_record (self, &record, stamp);
}

static EmberStringId
take_name (EmberPerfScan *self, EmberCursor *body)
{
  EmberSlice name = ember_perf_take_text (body, ember_cursor_get_remaining (body));

  return ember_strings_add (self->texts, name.text, name.length);
}

static gint32
take_id (EmberCursor *body)
{
  return (gint32) ember_cursor_read_le (body, 4);
}

static void
take_range (EmberPerfChange *change, EmberCursor *body, gsize length_size)
{
  guint64 length;

  change->start = ember_cursor_read_le (body, 8);
  length = ember_cursor_read_le (body, length_size);
  change->end = change->start + MIN (length, G_MAXUINT64 - change->start);
}

static void
read_map (EmberPerfScan *self, EmberPerfRawRecord *raw, EmberPerfChange *change)
{
  const guint8 *file_id = NULL;

  change->pid = take_id (&raw->body);
  change->tid = take_id (&raw->body);
  take_range (change, &raw->body, 8);
  change->offset = ember_cursor_read_le (&raw->body, 8);
  if (raw->type == PERF_RECORD_MMAP2)
    file_id =
        ember_cursor_take (&raw->body, 4 + EMBER_MAX_BUILD_ID_SIZE + 8); /* with the protection and flags */
  change->name = take_name (self, &raw->body);

  if (file_id != NULL && (raw->misc & PERF_RECORD_MISC_MMAP_BUILD_ID) != 0)
    {
      g_autofree char *build_id =
          ember_build_id_to_text (file_id + 4, MIN (file_id[0], EMBER_MAX_BUILD_ID_SIZE));

      change->build_id = ember_strings_add (self->texts, build_id, strlen (build_id));
    }

  if ((raw->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL)
    change->kind = EMBER_PERF_CHANGE_KERNEL_MAP;
  else if ((raw->misc & PERF_RECORD_MISC_MMAP_DATA) != 0)
    change->kind = EMBER_PERF_CHANGE_UNMAP;
}

static gboolean
read_change (EmberPerfScan *self, EmberPerfRawRecord *raw)
{
  EmberPerfStamp stamp = ember_perf_stamp_take (self->file, &raw->body);
  EmberPerfRecord record = { .stack = self->changes->len, .kind = EMBER_PERF_OTHER_RECORD };
  EmberPerfChange change = { EMBER_PERF_CHANGE_MAP };

  if (raw->type == PERF_RECORD_COMM)
    {
      change.kind =
          (raw->misc & PERF_RECORD_MISC_COMM_EXEC) != 0 ? EMBER_PERF_CHANGE_EXEC : EMBER_PERF_CHANGE_RENAME;
      change.pid = take_id (&raw->body);
      change.tid = take_id (&raw->body);
      change.name = take_name (self, &raw->body);
    }
  else if (raw->type == PERF_RECORD_FORK)
    {
      change.kind =
          (raw->misc & PERF_RECORD_MISC_FORK_EXEC) != 0 ? EMBER_PERF_CHANGE_ADOPT : EMBER_PERF_CHANGE_FORK;
      change.pid = take_id (&raw->body);
      change.parent_pid = take_id (&raw->body);
      change.tid = take_id (&raw->body);
      change.parent_tid = take_id (&raw->body);
    }
  else if (raw->type == PERF_RECORD_KSYMBOL)
    {
      change.kind = EMBER_PERF_CHANGE_KERNEL_FUNCTION;
      take_range (&change, &raw->body, 4);
      ember_cursor_take (&raw->body, 4);
      change.name = take_name (self, &raw->body);
    }
  else
    read_map (self, raw, &change);

  if (raw->body.overrun)
    return FALSE;

  g_array_append_val (self->changes, change);
  add_record (self, &record, &stamp);
  return TRUE;
}

/* A count from a damaged file must not overflow the sums. */
static guint64
take_lost_count (EmberCursor *body)
{
  guint64 count = ember_cursor_read_le (body, 8);

  return MIN (count, G_MAXUINT32);
}

static gboolean
read_deferred_chain (EmberPerfScan *self, EmberCursor body)
{
  guint64 cookie = ember_cursor_read_le (&body, 8);
  guint64 count = ember_cursor_read_le (&body, 8);
  EmberSlice chain = ember_cursor_take_slice (&body, MIN (count, G_MAXUINT32) * 8);

  g_hash_table_insert (self->deferred_chains, GSIZE_TO_POINTER (cookie),
                       g_bytes_new (chain.text, chain.length));
  return !body.overrun;
}

static gboolean
read_attr (EmberPerfFile *file, EmberCursor body)
{
  EmberCursor start = body;
  guint64 size = ember_cursor_read_le (&start, 8) >> 32;
  EmberSlice attr = ember_cursor_take_slice (&body, MAX (size, PERF_ATTR_SIZE_VER0));

  return !body.overrun && ember_perf_file_add_attr (file, attr, body);
}

static void
read_event_update (EmberPerfFile *file, EmberCursor body)
{
  guint64 kind = ember_cursor_read_le (&body, 8);
  EmberPerfAttr *attr = ember_perf_file_find_attr (file, ember_cursor_read_le (&body, 8));
  EmberSlice name = ember_perf_take_text (&body, ember_cursor_get_remaining (&body));

  if (kind != UPDATE_OF_NAME || attr == NULL || name.length == 0)
    return;

  g_free (attr->name);
  attr->name = ember_slice_dup (name);
}

/* In pipe mode, these stand for the header. */
static gboolean
read_own_record (EmberPerfScan *self, EmberPerfRawRecord *raw)
{
  guint64 feature = EMBER_PERF_FEATURE_TRACING;

  if (raw->type == EMBER_PERF_TYPE_ATTR)
    return read_attr (self->file, raw->body);

  if (raw->type == EMBER_PERF_TYPE_FEATURE)
    feature = ember_cursor_read_le (&raw->body, 8);

  if (raw->type == EMBER_PERF_TYPE_FEATURE || raw->type == EMBER_PERF_TYPE_TRACING)
    ember_perf_feature_read (self->file, feature, raw->body);
  else if (raw->type == EMBER_PERF_TYPE_BUILD_ID)
    ember_perf_feature_read_build_id (self->file, raw->misc, raw->body);
  else if (raw->type == EMBER_PERF_TYPE_EVENT_UPDATE)
    read_event_update (self->file, raw->body);
  else if (raw->type == EMBER_PERF_TYPE_HARDWARE_TRACE_INFO || raw->type == EMBER_PERF_TYPE_HARDWARE_TRACE)
    self->has_hardware_trace = TRUE;

  return TRUE;
}

/* FALSE if it is malformed. A thread keeps its name and maps after its exit, as records can follow that. */
static gboolean
read_record (EmberPerfScan *self, EmberPerfRawRecord *raw)
{
  EmberPerfStamp stamp;

  switch (raw->type)
    {
    case PERF_RECORD_SAMPLE:
      return read_sample (self, raw->body);

    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
      stamp = ember_perf_stamp_take (self->file, &raw->body);
      if (stamp.has_time)
        read_switch (self, raw->misc, &stamp);
      return TRUE;

    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
    case PERF_RECORD_COMM:
    case PERF_RECORD_FORK:
    case PERF_RECORD_KSYMBOL:
      return read_change (self, raw);

    case PERF_RECORD_LOST:
      ember_cursor_take (&raw->body, 8);
      self->batch.n_lost_records += take_lost_count (&raw->body);
      return !raw->body.overrun;

    case PERF_RECORD_LOST_SAMPLES:
      self->batch.n_lost_samples += take_lost_count (&raw->body);
      return !raw->body.overrun;

    case EMBER_PERF_TYPE_DEFERRED_CHAIN:
      return read_deferred_chain (self, raw->body);

    case EMBER_PERF_TYPE_ROUND_END:
      self->settled = self->last_round;
      self->last_round = (EmberPerfRound){ self->latest_ns, self->n_samples };
      return TRUE;

    default:
      return read_own_record (self, raw);
    }
}

void
ember_perf_scan_read (EmberPerfScan *self, const EmberPerfBlock *block)
{
  for (guint i = 0; i < block->records->len; i++)
    {
      EmberPerfRawRecord raw = *ember_perf_block_get (block, i);

      self->n_malformed += !read_record (self, &raw);
      self->n_samples += raw.type == PERF_RECORD_SAMPLE;
    }
}
