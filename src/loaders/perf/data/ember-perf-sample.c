/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-sample.h"

#define WORD 8

/* Newer than some versions of <linux/perf_event.h>. */
#define FORMAT_LOST (1U << 4)
#define BRANCH_COUNTERS (1U << 19)

#define FIELDS_BEFORE_ID (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define STAMP_FIELDS_FROM_ID (PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)
#define STAMP_FIELDS (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | STAMP_FIELDS_FROM_ID | PERF_SAMPLE_IDENTIFIER)

/* Bits of sample_regs_user. On AArch64, those below the program counter are DWARF's numbers. */
#define X86_IP 8
#define AARCH64_PC 32

/* The size of those @fields that @set has. */
static inline gsize
measure (guint64 set, guint64 fields)
{
  gsize size = 0;

  for (set &= fields; set != 0; set &= set - 1)
    size += WORD;

  return size;
}

static inline guint64
read_if (EmberCursor *body, guint64 is_present)
{
  return is_present != 0 ? ember_cursor_read_le (body, WORD) : 0;
}

static inline EmberSlice
take_array (EmberCursor *body, guint64 count, gsize size)
{
  return ember_cursor_take_slice (body, MIN (count, G_MAXUINT32) * size);
}

static inline guint64
get_first_type (const EmberPerfFile *file)
{
  return file->attrs->len > 0 ? ((EmberPerfAttr *) g_ptr_array_index (file->attrs, 0))->attr.sample_type : 0;
}

/* All events of a file have their id at one place. */
static inline EmberPerfAttr *
find_attr (const EmberPerfFile *file, EmberCursor body)
{
  guint64 type = get_first_type (file);

  if ((type & PERF_SAMPLE_IDENTIFIER) == 0)
    ember_cursor_take (&body, measure (type, FIELDS_BEFORE_ID));

  return ember_perf_file_find_attr (file, read_if (&body, type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)));
}

static inline EmberPerfStamp
read_stamp (EmberCursor *body, guint64 type)
{
  guint64 ids = (type & PERF_SAMPLE_TID) != 0 ? ember_cursor_read_le (body, WORD) : G_MAXUINT64;

  return (EmberPerfStamp){ (gint32) ids, (gint32) (ids >> 32), read_if (body, type & PERF_SAMPLE_TIME),
                           (type & PERF_SAMPLE_TIME) != 0 };
}

static void
read_counters (EmberPerfSample *self, EmberCursor *body)
{
  guint64 format = self->attr->attr.read_format;
  gsize times_size = measure (format, PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING);
  guint64 count = 1;

  /* A group has the times once, at its start; a single counter has them after its value. */
  self->counter_id_offset = WORD;
  if ((format & PERF_FORMAT_GROUP) != 0)
    {
      count = ember_cursor_read_le (body, WORD);
      ember_cursor_take (body, times_size);
    }
  else
    self->counter_id_offset += times_size;

  self->counter_size = self->counter_id_offset + measure (format, PERF_FORMAT_ID | FORMAT_LOST);
  self->counters = take_array (body, count, self->counter_size);
  if ((format & PERF_FORMAT_ID) == 0)
    self->counters.length = 0;
}

static void
read_branches (EmberPerfSample *self, EmberCursor *body)
{
  guint64 type = self->attr->attr.branch_sample_type;
  guint64 count = ember_cursor_read_le (body, WORD);

  read_if (body, type & PERF_SAMPLE_BRANCH_HW_INDEX);
  self->branches = take_array (body, count, EMBER_PERF_BRANCH_SIZE);
  if ((type & BRANCH_COUNTERS) != 0)
    take_array (body, count, WORD);
}

static void
read_user_state (EmberPerfSample *self, EmberCursor *body)
{
  const struct perf_event_attr *attr = &self->attr->attr;
  guint64 n_valid;

  self->register_abi = read_if (body, attr->sample_type & PERF_SAMPLE_REGS_USER);
  if (self->register_abi != PERF_SAMPLE_REGS_ABI_NONE)
    self->registers = ember_cursor_take_slice (body, measure (attr->sample_regs_user, G_MAXUINT64));

  self->dump = ember_cursor_take_slice (body, read_if (body, attr->sample_type & PERF_SAMPLE_STACK_USER));
  n_valid = read_if (body, self->dump.length);
  self->dump.length = MIN (self->dump.length, n_valid);
}

/* Since Linux 6.15, a sample of `perf record --off-cpu` has its real fields in its raw data. */
static gboolean
read_off_cpu (EmberPerfSample *self)
{
  EmberCursor raw = ember_cursor_over (self->raw.text, self->raw.length);

  self->stamp.pid = (gint32) ember_cursor_read_le (&raw, 4);
  self->stamp.tid = (gint32) ember_cursor_read_le (&raw, 4);
  self->period = ember_cursor_read_le (&raw, WORD);
  self->chain = take_array (&raw, ember_cursor_read_le (&raw, WORD), WORD);

  return !raw.overrun;
}

gboolean
ember_perf_sample_parse (EmberPerfSample *self, const EmberPerfFile *file, EmberCursor body)
{
  const struct perf_event_attr *attr;
  guint64 type;

  self->attr = find_attr (file, body);
  self->counters = self->raw = self->branches = self->registers = (EmberSlice){ 0 };
  if (self->attr == NULL)
    return FALSE;

  attr = &self->attr->attr;
  type = attr->sample_type;
  read_if (&body, type & PERF_SAMPLE_IDENTIFIER);
  self->ip = read_if (&body, type & PERF_SAMPLE_IP);
  self->stamp = read_stamp (&body, type);
  ember_cursor_take (&body, measure (type, PERF_SAMPLE_ADDR | STAMP_FIELDS_FROM_ID));
  self->period = read_if (&body, type & PERF_SAMPLE_PERIOD);
  if ((type & PERF_SAMPLE_PERIOD) == 0 && !attr->freq)
    self->period = attr->sample_period;

  if ((type & PERF_SAMPLE_READ) != 0)
    read_counters (self, &body);
  self->chain = take_array (&body, read_if (&body, type & PERF_SAMPLE_CALLCHAIN), WORD);
  if ((type & PERF_SAMPLE_RAW) != 0)
    self->raw = ember_cursor_take_slice (&body, ember_cursor_read_le (&body, 4));
  if ((type & PERF_SAMPLE_BRANCH_STACK) != 0)
    read_branches (self, &body);
  read_user_state (self, &body);

  if (self->raw.length > 0 && attr->type == PERF_TYPE_SOFTWARE
      && g_strcmp0 (self->attr->name, "offcpu-time") == 0)
    return read_off_cpu (self);

  return !body.overrun;
}

EmberPerfStamp
ember_perf_stamp_take (const EmberPerfFile *file, EmberCursor *body)
{
  guint64 type = get_first_type (file);
  gsize from_end = (type & PERF_SAMPLE_IDENTIFIER) != 0 ? WORD : measure (type, STAMP_FIELDS_FROM_ID);
  const EmberPerfAttr *attr = NULL;
  EmberCursor stamp = *body;

  if ((type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) != 0
      && from_end <= ember_cursor_get_remaining (body))
    attr = ember_perf_file_find_attr (file, ember_load_le (body->end - from_end, WORD));
  if (attr == NULL)
    attr = ember_perf_file_find_attr (file, 0);

  type = attr != NULL && attr->attr.sample_id_all ? attr->attr.sample_type : 0;
  if (measure (type, STAMP_FIELDS) > ember_cursor_get_remaining (body))
    type = 0;

  body->end -= measure (type, STAMP_FIELDS);
  stamp.next = body->end;
  return read_stamp (&stamp, type);
}

gboolean
ember_perf_sample_has_dump (const EmberPerfSample *self)
{
  return self->registers.length > 0 && (self->attr->attr.sample_type & PERF_SAMPLE_STACK_USER) != 0;
}

gboolean
ember_perf_sample_can_unwind (const EmberPerfSample *self, const EmberPerfFile *file)
{
  return ember_perf_sample_has_dump (self) && self->register_abi == PERF_SAMPLE_REGS_ABI_64
         && ember_perf_file_get_machine (file, self->attr) != EMBER_MACHINE_OTHER;
}

/* EMBER_N_REGISTERS or more for a register that DWARF does not count among the general ones. */
static guint
to_dwarf (EmberMachine machine, guint bit)
{
  /* ax, bx, cx, dx, si, di, bp and sp; r8 to r15 follow from bit 16. */
  static const guint8 x86_numbers[] = { 0, 3, 2, 1, 4, 5, 6, 7 };

  if (machine == EMBER_MACHINE_AARCH64)
    return bit;
  if (bit < G_N_ELEMENTS (x86_numbers))
    return x86_numbers[bit];

  return bit >= 16 && bit < 24 ? bit - 8 : EMBER_N_REGISTERS;
}

gboolean
ember_perf_sample_get_state (const EmberPerfSample *self, const EmberPerfFile *file, EmberThreadState *state)
{
  const guint8 *next = (const guint8 *) self->registers.text;
  gboolean has_pc = FALSE;
  guint sp;

  if (!ember_perf_sample_can_unwind (self, file))
    return FALSE;

  *state = (EmberThreadState){ ember_perf_file_get_machine (file, self->attr) };
  for (guint64 mask = self->attr->attr.sample_regs_user; mask != 0; mask &= mask - 1, next += WORD)
    {
      guint bit = __builtin_ctzll (mask);
      guint number = to_dwarf (state->machine, bit);

      if (bit == (state->machine == EMBER_MACHINE_X86_64 ? X86_IP : AARCH64_PC))
        {
          state->pc = ember_load_le (next, WORD);
          has_pc = TRUE;
        }
      else if (number < EMBER_N_REGISTERS)
        ember_registers_set (&state->registers, number, ember_load_le (next, WORD));
    }

  sp = ember_machine_get_sp (state->machine);
  state->dump =
      (EmberStackDump){ state->registers.values[sp], (const guint8 *) self->dump.text, self->dump.length };

  return has_pc && ember_registers_has (&state->registers, sp);
}
