/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-output.h"

#include <glib/gi18n.h>

#include "ember-location.h"
#include "ember-sink.h"

#define BUFFER_SIZE ((gsize) 64 << 10)

struct _EmberOutput
{
  char *name;
  EmberSink *sink; /* NULL for memory */
  GString *memory;
  GString *pending;
  GConverter *gzip;
  GError *error;
};

static EmberOutput *
output_new (EmberSink *sink, const char *name)
{
  EmberOutput *self = g_new0 (EmberOutput, 1);

  self->name = g_strdup (name);
  self->sink = sink;
  self->memory = g_string_new (NULL);
  self->pending = g_string_sized_new (BUFFER_SIZE);

  return self;
}

EmberOutput *
ember_output_new_for_memory (void)
{
  return output_new (NULL, _ ("memory"));
}

static void
name_failure (GError **error, const char *name)
{
  /* Translators: the cause follows. */
  g_prefix_error (error, _ ("Cannot write to %s: "), name);
}

static gboolean
check_spares_inputs (const char *location, const char *name, const char *const *inputs, GError **error)
{
  for (gsize i = 0; inputs != NULL && inputs[i] != NULL; i++)
    if (ember_location_contains (inputs[i], location))
      return ember_fail (error, EMBER_ERROR_USAGE, _ ("Refusing to overwrite %s, which is part of the input"),
                         name);

  return TRUE;
}

EmberOutput *
ember_output_new_for_location (const char *location, const char *const *inputs, GError **error)
{
  gboolean is_stdout = g_str_equal (location, "-");
  const char *target = is_stdout ? "/dev/stdout" : location;
  g_autofree char *name = is_stdout ? g_strdup (_ ("standard output")) : ember_location_dup_name (target);
  EmberSink *sink;

  if (!check_spares_inputs (target, name, inputs, error))
    return NULL;

  sink = ember_sink_new (target, error);
  if (sink != NULL)
    return output_new (sink, name);

  name_failure (error, name);
  return NULL;
}

void
ember_output_free (EmberOutput *self)
{
  if (self->sink != NULL)
    self->sink->free (self->sink);
  if (self->memory != NULL)
    g_string_free (self->memory, TRUE);

  g_string_free (self->pending, TRUE);
  g_clear_object (&self->gzip);
  g_clear_error (&self->error);
  g_free (self->name);
  g_free (self);
}

static void
deliver (EmberOutput *self, const char *data, gsize size)
{
  if (self->sink == NULL)
    g_string_append_len (self->memory, data, size);
  else if (self->error == NULL)
    self->sink->write (self->sink, data, size, &self->error);
}

static void
deliver_packed (EmberOutput *self, const char *data, gsize size, gboolean is_last)
{
  GConverterResult result = G_CONVERTER_CONVERTED;

  while (self->error == NULL && (is_last ? result != G_CONVERTER_FINISHED : size > 0))
    {
      char packed[16 << 10];
      gsize n_read = 0, n_packed = 0;

      result = g_converter_convert (self->gzip, data, size, packed, sizeof packed,
                                    is_last ? G_CONVERTER_INPUT_AT_END : G_CONVERTER_NO_FLAGS, &n_read,
                                    &n_packed, &self->error);
      deliver (self, packed, n_packed);
      data += n_read;
      size -= n_read;
    }
}

static void
flush (EmberOutput *self, gboolean is_last)
{
  if (self->gzip != NULL)
    deliver_packed (self, self->pending->str, self->pending->len, is_last);
  else
    deliver (self, self->pending->str, self->pending->len);

  g_string_truncate (self->pending, 0);
}

static void
flush_if_full (EmberOutput *self)
{
  if (G_UNLIKELY (self->pending->len >= BUFFER_SIZE))
    flush (self, FALSE);
}

void
ember_output_begin_gzip (EmberOutput *self)
{
  g_return_if_fail (self->gzip == NULL);

  flush (self, FALSE);
  self->gzip = G_CONVERTER (g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1));
}

void
ember_output_write (EmberOutput *self, gconstpointer data, gsize size)
{
  g_string_append_len (self->pending, data, size);
  flush_if_full (self);
}

void
ember_output_puts (EmberOutput *self, const char *text)
{
  ember_output_write (self, text, strlen (text));
}

void
ember_output_putc (EmberOutput *self, char character)
{
  g_string_append_c (self->pending, character);
  flush_if_full (self);
}

void
ember_output_printf (EmberOutput *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_append_vprintf (self->pending, format, arguments);
  va_end (arguments);
  flush_if_full (self);
}

gboolean
ember_output_has_failed (EmberOutput *self)
{
  return self->error != NULL;
}

gboolean
ember_output_finish (EmberOutput *self, GError **error)
{
  flush (self, TRUE);
  if (self->error == NULL && (self->sink == NULL || self->sink->commit (self->sink, &self->error)))
    return TRUE;

  g_propagate_error (error, g_error_copy (self->error));
  name_failure (error, self->name);
  return FALSE;
}

GBytes *
ember_output_steal_bytes (EmberOutput *self)
{
  g_return_val_if_fail (self->sink == NULL && self->memory != NULL && self->pending->len == 0, NULL);

  return g_string_free_to_bytes (g_steal_pointer (&self->memory));
}
