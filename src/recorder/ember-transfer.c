/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-transfer.h"

#include <limits.h>
#include <linux/major.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/xattr.h>

/* The minor numbers of /dev/zero to /dev/urandom. */
#define FIRST_ENDLESS_DEVICE 5
#define LAST_ENDLESS_DEVICE 9

/* No call moves more. */
#define MAX_TRANSFER_BYTES (G_MAXINT32 & ~4095)

static char *
dup_descriptor_path (EmberTask task, guint64 fd)
{
  return g_strdup_printf ("/proc/%d/task/%d/fd/%d", task.pid, task.tid, (int) fd);
}

/* All zeros if it is not known. */
static struct stat
read_status (EmberTask task, guint64 fd)
{
  g_autofree char *path = dup_descriptor_path (task, fd);
  struct stat status;

  return stat (path, &status) == 0 ? status : (struct stat){ 0 };
}

/* A write to a regular file is not interrupted, so a short one means that there is no room. */
static gboolean
can_interrupt_write (EmberTask task, guint64 fd)
{
  mode_t mode = read_status (task, fd).st_mode;

  return S_ISFIFO (mode) || S_ISSOCK (mode) || S_ISCHR (mode);
}

static gboolean
is_endless (EmberTask task, guint64 fd)
{
  struct stat status = read_status (task, fd);

  return S_ISCHR (status.st_mode) && major (status.st_rdev) == MEM_MAJOR
         && minor (status.st_rdev) >= FIRST_ENDLESS_DEVICE && minor (status.st_rdev) <= LAST_ENDLESS_DEVICE;
}

static gboolean
is_stream_socket (EmberTask task, guint64 fd)
{
  g_autofree char *path = dup_descriptor_path (task, fd);
  char protocol[32] = "";

  getxattr (path, "system.sockprotoname", protocol, sizeof protocol - 1);
  return strstr (protocol, "TCP") != NULL || g_str_equal (protocol, "UNIX-STREAM");
}

static gboolean
read_memory (EmberTask task, guint64 address, void *bytes, gsize size)
{
  return process_vm_readv (task.tid, &(struct iovec){ bytes, size }, 1,
                           &(struct iovec){ GSIZE_TO_POINTER (address), size }, 1, 0)
         == (gssize) size;
}

/* What is left of the first of @count buffers at @address that is not within @n_done bytes; empty if none. */
static struct iovec
find_rest_of_vector (EmberTask task, guint64 address, guint64 count, guint64 n_done)
{
  struct iovec buffers[IOV_MAX];

  if (count <= IOV_MAX && read_memory (task, address, buffers, count * sizeof *buffers))
    for (guint i = 0; i < count; n_done -= buffers[i++].iov_len)
      if (n_done < buffers[i].iov_len)
        return (struct iovec){ GSIZE_TO_POINTER (GPOINTER_TO_SIZE (buffers[i].iov_base) + n_done),
                               buffers[i].iov_len - n_done };

  return (struct iovec){ 0 };
}

/* The buffer that @call stopped in, for the calls that have their buffers in the second argument. */
static struct iovec
find_rest_of_buffer (EmberTask task, const EmberCall *call)
{
  const guint64 *arguments = call->arguments;
  guint64 n_done = call->result;
  struct msghdr message;

  switch (call->number)
    {
    case SYS_readv:
    case SYS_writev:
      return find_rest_of_vector (task, arguments[1], arguments[2], n_done);

    case SYS_sendmsg:
      return read_memory (task, arguments[1], &message, sizeof message)
                 ? find_rest_of_vector (task, GPOINTER_TO_SIZE (message.msg_iov), message.msg_iovlen, n_done)
                 : (struct iovec){ 0 };

    default:
      return (struct iovec){ GSIZE_TO_POINTER (arguments[1] + n_done),
                             arguments[2] - MIN (n_done, arguments[2]) };
    }
}

/* One buffer at a time, so that nothing has to be written into the program's memory. */
static gboolean
go_on_with_buffer (EmberTask task, const EmberCall *call, gint64 number, guint64 flags,
                   EmberTransferRest *rest)
{
  struct iovec buffer = find_rest_of_buffer (task, call);

  rest->call = (EmberCall){ number,
                            { call->arguments[0], GPOINTER_TO_SIZE (buffer.iov_base), buffer.iov_len, flags },
                            .ip = call->ip };
  rest->size = (gint64) buffer.iov_len;
  return buffer.iov_len > 0;
}

/* The kernel has moved the offsets on. */
static gboolean
go_on_with_copy (const EmberCall *call, guint size_index, EmberTransferRest *rest)
{
  rest->size = (gint64) MIN (call->arguments[size_index], MAX_TRANSFER_BYTES) - call->result;
  rest->call.arguments[size_index] = rest->size;
  return rest->size > 0;
}

gboolean
ember_transfer_find_rest (EmberTask task, const EmberCall *call, EmberTransferRest *rest)
{
  const guint64 *arguments = call->arguments;

  *rest = (EmberTransferRest){ *call };
  if (call->result <= 0 || call->result >= MAX_TRANSFER_BYTES)
    return FALSE;

  switch (call->number)
    {
    case SYS_getrandom:
      rest->is_again = (guint64) call->result < arguments[1];
      return rest->is_again;

    case SYS_read:
    case SYS_pread64:
    case SYS_readv:
      rest->is_again = find_rest_of_buffer (task, call).iov_len > 0 && is_endless (task, arguments[0]);
      return rest->is_again;

    case SYS_write:
    case SYS_writev:
      return go_on_with_buffer (task, call, SYS_write, 0, rest) && can_interrupt_write (task, arguments[0]);

    case SYS_sendto:
    case SYS_sendmsg:
      return go_on_with_buffer (task, call, SYS_sendto, arguments[call->number == SYS_sendto ? 3 : 2], rest);

    case SYS_recvfrom:
      return (arguments[3] & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL
             && go_on_with_buffer (task, call, SYS_recvfrom, arguments[3], rest)
             && is_stream_socket (task, arguments[0]);

    /* Into a pipe, it moves only what fits. */
    case SYS_sendfile:
      return go_on_with_copy (call, 3, rest) && !S_ISFIFO (read_status (task, arguments[0]).st_mode);

    case SYS_copy_file_range:
      return go_on_with_copy (call, 4, rest);

    default:
      return FALSE;
    }
}
