/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-rings.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MAX_RING_BYTES (8 * 1024 * 1024)
#define MIN_RING_BYTES (128 * 1024)
#define MAX_TOTAL_BYTES (256 * 1024 * 1024)

typedef struct
{
  int clock_fd;
  int switch_fd; /* or -1 */
  guint64 clock_id;
  struct perf_event_mmap_page *page; /* the records follow it */
} Ring;

struct _EmberRings
{
  GArray *rings;
  gsize ring_bytes;
  guint64 joined[(G_MAXUINT16 + 1) / 8]; /* a record that wraps around its ring's end */
};

static int
open_event (struct perf_event_attr attr, gint32 pid, int cpu)
{
  int fd;

  attr.build_id = attr.mmap2;
  fd = (int) syscall (SYS_perf_event_open, &attr, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
  if (fd >= 0 || errno != EINVAL)
    return fd;

  /* Kernels before 5.12 give no build ids. */
  attr.build_id = 0;
  return (int) syscall (SYS_perf_event_open, &attr, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

static gboolean
open_events (EmberRings *self, const EmberDataWriter *writer, gint32 pid, gboolean wants_kernel_stacks)
{
  struct perf_event_attr clock = ember_data_writer_describe (writer, EMBER_EVENT_CLOCK);
  struct perf_event_attr switches = ember_data_writer_describe (writer, EMBER_EVENT_SWITCH);
  gboolean has_switches = writer->coverage.level == EMBER_RECORD_EXACT;
  long n_cpus = sysconf (_SC_NPROCESSORS_CONF);

  clock.exclude_callchain_kernel = switches.exclude_callchain_kernel = !wants_kernel_stacks;
  for (int cpu = 0; cpu < n_cpus; cpu++)
    {
      Ring ring = { open_event (clock, pid, cpu), -1 };

      if (ring.clock_fd < 0 && errno == ENODEV)
        continue; /* It is offline. */
      if (ring.clock_fd < 0)
        return FALSE;

      ioctl (ring.clock_fd, PERF_EVENT_IOC_ID, &ring.clock_id);
      if (has_switches)
        ring.switch_fd = open_event (switches, pid, cpu);

      g_array_append_val (self->rings, ring);
      if (has_switches && ring.switch_fd < 0)
        return FALSE;
    }

  return self->rings->len > 0;
}

static void
unmap_rings (EmberRings *self)
{
  for (guint i = 0; i < self->rings->len; i++)
    {
      Ring *ring = &g_array_index (self->rings, Ring, i);

      if (ring->page != NULL)
        munmap (g_steal_pointer (&ring->page), getpagesize () + self->ring_bytes);
    }
}

static gboolean
try_map_rings (EmberRings *self)
{
  for (guint i = 0; i < self->rings->len; i++)
    {
      Ring *ring = &g_array_index (self->rings, Ring, i);
      void *page = mmap (NULL, getpagesize () + self->ring_bytes, PROT_READ | PROT_WRITE, MAP_SHARED,
                         ring->clock_fd, 0);

      if (page == MAP_FAILED)
        return FALSE;
      ring->page = page;
    }

  return TRUE;
}

/* The buffers count as locked memory, of which a user gets little. */
static gboolean
map_rings (EmberRings *self)
{
  self->ring_bytes = MAX_RING_BYTES;
  while (self->ring_bytes * self->rings->len > MAX_TOTAL_BYTES || !try_map_rings (self))
    {
      if (self->ring_bytes == MIN_RING_BYTES)
        return FALSE;

      unmap_rings (self);
      self->ring_bytes /= 2;
    }

  for (guint i = 0; i < self->rings->len; i++)
    {
      const Ring *ring = &g_array_index (self->rings, Ring, i);

      if (ring->switch_fd >= 0 && ioctl (ring->switch_fd, PERF_EVENT_IOC_SET_OUTPUT, ring->clock_fd) != 0)
        return FALSE;
    }

  return TRUE;
}

EmberRings *
ember_rings_new (const EmberDataWriter *writer, gint32 pid, gboolean wants_kernel_stacks)
{
  EmberRings *self = g_new0 (EmberRings, 1);
  int failure;

  self->rings = g_array_new (FALSE, FALSE, sizeof (Ring));
  if (open_events (self, writer, pid, wants_kernel_stacks) && map_rings (self))
    return self;

  failure = errno;
  ember_rings_free (self);
  errno = failure;
  return NULL;
}

void
ember_rings_free (EmberRings *self)
{
  unmap_rings (self);
  for (guint i = 0; i < self->rings->len; i++)
    {
      const Ring *ring = &g_array_index (self->rings, Ring, i);

      if (ring->switch_fd >= 0)
        close (ring->switch_fd);
      close (ring->clock_fd);
    }

  g_array_unref (self->rings);
  g_free (self);
}

static const struct perf_event_header *
get_record (EmberRings *self, const Ring *ring, guint64 position)
{
  const guint8 *bytes = (const guint8 *) ring->page + ring->page->data_offset;
  gsize offset = position % self->ring_bytes;
  gsize room = self->ring_bytes - offset;
  const struct perf_event_header *record = (const void *) (bytes + offset);

  if (record->size <= room)
    return record;

  memcpy (self->joined, record, room);
  memcpy ((guint8 *) self->joined + room, bytes, record->size - room);
  return (const void *) self->joined;
}

void
ember_rings_drain (EmberRings *self, EmberRingFunc func, gpointer data)
{
  for (guint i = 0; i < self->rings->len; i++)
    {
      const Ring *ring = &g_array_index (self->rings, Ring, i);
      guint64 head = __atomic_load_n (&ring->page->data_head, __ATOMIC_ACQUIRE);

      for (guint64 tail = ring->page->data_tail; tail < head;)
        {
          const struct perf_event_header *record = get_record (self, ring, tail);
          gboolean is_switch =
              record->type == PERF_RECORD_SAMPLE && ((const EmberSampleHead *) record)->id != ring->clock_id;

          func (data, record, is_switch ? EMBER_EVENT_SWITCH : EMBER_EVENT_CLOCK);
          tail += record->size;
          __atomic_store_n (&ring->page->data_tail, tail, __ATOMIC_RELEASE);
        }
    }
}
