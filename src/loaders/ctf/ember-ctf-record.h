/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What emberline-ctf-decoder writes to its standard output: the events that matter, of its share of the
 * streams, in time order.
 *
 * libbabeltrace2 runs in a process of its own because it aborts or loops on some damaged traces, and maps
 * files that may shrink. It also lets decoding and building run side by side. */

#pragma once

#include <glib.h>

/* For a field that the trace lacks. */
#define EMBER_CTF_ABSENT G_MAXUINT32

/* The kernel's limit, with the NUL. */
#define EMBER_CTF_THREAD_NAME_SIZE 17

/* The comments name the values, then the text. */
typedef enum
{
  EMBER_CTF_ENTRY,    /* address; the thread's name */
  EMBER_CTF_EXIT,     /* address; the thread's name */
  EMBER_CTF_TOP_EXIT, /* the thread's name */
  EMBER_CTF_MARKER, /* its name, the thread's, and the name and value of each field, each followed by a NUL */

  EMBER_CTF_LOAD,     /* base, size; path */
  EMBER_CTF_BUILD_ID, /* base; the id in hex */
  EMBER_CTF_UNLOAD,   /* base */

  EMBER_CTF_SWITCH, /* previous tid, next tid, previous state; the name of the next */
  EMBER_CTF_WAKEUP, /* tid */
  EMBER_CTF_SYSCALL_ENTRY,
  EMBER_CTF_SYSCALL_EXIT,
  EMBER_CTF_INTERRUPT_ENTRY,
  EMBER_CTF_INTERRUPT_EXIT,
  EMBER_CTF_TIMER_ENTRY,
  EMBER_CTF_TIMER_EXIT,

  /* These have no time. */
  EMBER_CTF_PACKET_END,
  EMBER_CTF_LOST_EVENTS,  /* count, or 0 if unknown */
  EMBER_CTF_LOST_PACKETS, /* likewise */
  EMBER_CTF_FAULT,        /* why a trace or a stream cannot be read further */
  EMBER_CTF_NO_PLUGIN,
  EMBER_CTF_END,
} EmberCtfKind;

#define EMBER_CTF_MAX_VALUES 3
#define EMBER_CTF_MAX_TEXT 16384

/* `text_length` bytes follow, without a NUL. */
typedef struct
{
  gint64 time_ns;
  guint64 values[EMBER_CTF_MAX_VALUES];
  guint32 pid;
  guint32 tid;
  guint32 cpu;
  guint32 stream; /* its number among those of all decoders */
  guint32 kind;
  guint32 text_length;
} EmberCtfRecord;

static inline gboolean
ember_ctf_comes_before (const EmberCtfRecord *left, const EmberCtfRecord *right)
{
  return left->time_ns < right->time_ns || (left->time_ns == right->time_ns && left->stream < right->stream);
}
