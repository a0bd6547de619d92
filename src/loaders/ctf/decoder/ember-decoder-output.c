/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-decoder-output.h"

#include <babeltrace2/babeltrace.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The reader takes the records of all decoders in time order, so it may want none of ours for a while. They
 * wait here, so that decoding can go on. */
#define BUFFER_SIZE ((gsize) 16 << 20)
#define OFFER_EVERY_BYTES ((gsize) 64 << 10)

/* The most that Linux gives without privilege. */
#define PIPE_SIZE (1 << 20)

static char buffer[BUFFER_SIZE];
static gsize n_buffered;
static gsize n_offered;
static gsize n_written;

void
ember_decoder_output_start (void)
{
  fcntl (STDOUT_FILENO, F_SETPIPE_SZ, PIPE_SIZE);
  fcntl (STDOUT_FILENO, F_SETFL, fcntl (STDOUT_FILENO, F_GETFL) | O_NONBLOCK);
}

/* Writes as much as the pipe takes. */
static void
offer (void)
{
  gssize written = TEMP_FAILURE_RETRY (write (STDOUT_FILENO, buffer + n_written, n_buffered - n_written));

  if (written < 0 && errno != EAGAIN)
    _exit (EXIT_FAILURE);

  n_written += MAX (written, 0);
  if (n_written == n_buffered)
    n_written = n_buffered = 0;
  n_offered = n_buffered;
}

void
ember_decoder_flush (void)
{
  while (n_buffered > 0)
    {
      poll (&(struct pollfd){ STDOUT_FILENO, POLLOUT }, 1, -1);
      offer ();
    }
}

void
ember_decoder_write_bytes (EmberCtfRecord record, const char *text, gsize length)
{
  record.text_length = MIN (length, EMBER_CTF_MAX_TEXT);
  if (n_buffered - n_offered >= OFFER_EVERY_BYTES)
    offer ();
  if (n_buffered + sizeof record + record.text_length > sizeof buffer)
    ember_decoder_flush ();

  memcpy (buffer + n_buffered, &record, sizeof record);
  if (text != NULL)
    memcpy (buffer + n_buffered + sizeof record, text, record.text_length);
  n_buffered += sizeof record + record.text_length;
}

void
ember_decoder_write (EmberCtfRecord record, const char *text)
{
  ember_decoder_write_bytes (record, text, text != NULL ? strlen (text) : 0);
}

/* The first cause is the root one. Its message ends in a list of the library's own variables, such as
 * ": msg-it-addr=0x55d0", which helps nobody. */
static char *
dup_cause (const bt_error *error)
{
  g_autoptr (GRegex) variables = g_regex_new ("(?s)[:,] [a-z-]+=.*|\\.?\\s*$", G_REGEX_RAW, 0, NULL);

  if (error == NULL || bt_error_get_cause_count (error) == 0)
    return g_strdup ("?");

  return g_regex_replace_literal (
      variables, bt_error_cause_get_message (bt_error_borrow_cause_by_index (error, 0)), -1, 0, "", 0, NULL);
}

void
ember_decoder_write_fault (const char *place)
{
  const bt_error *error = bt_current_thread_take_error ();
  g_autofree char *cause = dup_cause (error);
  g_autofree char *text = g_strconcat (place, ": ", cause, NULL);

  ember_decoder_write ((EmberCtfRecord){ .kind = EMBER_CTF_FAULT }, text);
  if (error != NULL)
    bt_error_release (error);
}
