/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the bytes of an EmberOutput go. Errors give only the cause. */

#pragma once

#include <gio/gio.h>

typedef struct _EmberSink EmberSink;
struct _EmberSink
{
  gboolean (*write) (EmberSink *self, const char *data, gsize size, GError **error);
  gboolean (*commit) (EmberSink *self, GError **error);
  void (*free) (EmberSink *self); /* discards what was not committed */
};

/* A descriptor, such as "/dev/stdout", is borrowed. */
EmberSink *ember_sink_new (const char *location, GError **error);
