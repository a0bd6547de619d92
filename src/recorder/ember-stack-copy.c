/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-stack-copy.h"

#include <linux/perf_event.h>
#include <string.h>
#include <sys/uio.h>

#include "ember-registers.h"

/* No page is smaller. */
#define PIECE_BYTES 4096

/* @head is the chain and the registers. */
static EmberStackCopy *
new_copy (const guint64 *head, gsize n_head_words, const void *dump, gsize dump_bytes)
{
  gsize n_dump_words = dump_bytes / 8;
  gsize n_words = n_head_words + (n_dump_words > 0 ? n_dump_words + 2 : 1);
  EmberStackCopy *self = g_rc_box_alloc (sizeof *self + n_words * 8);

  *self = (EmberStackCopy){ .has_all_registers = TRUE, .n_words = n_words };
  memcpy (self->words, head, n_head_words * 8);
  memcpy (self->words + n_head_words + 1, dump, n_dump_words * 8);

  /* The size before the dump, and the count of valid bytes after it. */
  self->words[n_head_words] = self->words[n_words - 1] = n_dump_words * 8;
  return self;
}

EmberStackCopy *
ember_stack_copy_new_from_sample (guint64 ip, gboolean is_in_kernel, const guint64 *fields)
{
  const guint64 *abi = fields + 1 + fields[0];
  const guint64 *size = abi + 1 + (*abi != PERF_SAMPLE_REGS_ABI_NONE ? EMBER_N_SAMPLED_REGISTERS : 0);
  EmberStackCopy *self = new_copy (fields, size - fields, size + 1, *size > 0 ? size[1 + *size / 8] : 0);

  self->ip = ip;
  self->is_in_kernel = is_in_kernel;
  return self;
}

/* A read ends at the first piece that fails, so the end of the stack only shortens it. */
static EmberStackCopy *
read_stack (EmberTask task, const guint64 *head, gsize n_head_words, const guint64 *sp_and_ip,
            gsize max_bytes)
{
  guint8 dump[EMBER_MAX_STACK_BYTES];
  struct iovec pieces[EMBER_MAX_STACK_BYTES / PIECE_BYTES + 1];
  guint n_pieces = 0;
  EmberStackCopy *self;
  gssize size;

  for (gsize done = 0; done < max_bytes; done += pieces[n_pieces++].iov_len)
    {
      guint64 address = sp_and_ip[0] + done;

      pieces[n_pieces] = (struct iovec){ GSIZE_TO_POINTER (address),
                                         MIN (PIECE_BYTES - address % PIECE_BYTES, max_bytes - done) };
    }

  size = process_vm_readv (task.tid, &(struct iovec){ dump, max_bytes }, 1, pieces, n_pieces, 0);
  if (size <= 0)
    return NULL;

  self = new_copy (head, n_head_words, dump, size);
  self->ip = sp_and_ip[1];
  return self;
}

/* The file has the call's number and arguments, if any, and then sp and ip. */
EmberStackCopy *
ember_stack_copy_new_from_waiting (EmberTask task, gsize max_bytes, gboolean *is_running)
{
  guint64 head[] = { 0, PERF_SAMPLE_REGS_ABI_64, 0, 0 };
  EmberStackCopy *self;
  char text[256];

  ember_task_read (task, "syscall", text, sizeof text);
  *is_running = g_str_has_prefix (text, "running");

  for (char *word = strchr (text, ' '); word != NULL; word = strchr (word + 1, ' '))
    {
      head[2] = head[3];
      head[3] = g_ascii_strtoull (word, NULL, 16);
    }

  self = head[2] != 0 ? read_stack (task, head, G_N_ELEMENTS (head), head + 2, max_bytes) : NULL;
  if (self != NULL)
    self->has_all_registers = FALSE;
  return self;
}

EmberStackCopy *
ember_stack_copy_new_from_stopped (EmberTask task, gsize max_bytes)
{
  guint64 head[2 + EMBER_N_SAMPLED_REGISTERS] = { 0, PERF_SAMPLE_REGS_ABI_64 };

  if (!ember_registers_read (task.tid, head + 2))
    return NULL;

  return read_stack (task, head, G_N_ELEMENTS (head), head + 2 + EMBER_REGISTER_SP, max_bytes);
}

void
ember_stack_copy_set (EmberStackCopy **place, EmberStackCopy *stack)
{
  g_autoptr (EmberStackCopy) before = *place;

  *place = stack != NULL ? g_rc_box_acquire (stack) : NULL;
}
