/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-reader.h"

/* Reads @source, of which it holds a reference. Freeing the reader calls @destroy with @data, unless that is
 * NULL. */
EmberReader *ember_gio_reader_new (GInputStream *source, EmberJob *job, GDestroyNotify destroy,
                                   gpointer data);
