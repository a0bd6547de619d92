/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The readers of a method trace's binary part. Each begins after the magic number and the version, and reads
 * to the end of the file. Only a header that cannot be used is an error; later damage is noted in @trace. */

#pragma once

#include "ember-android-trace.h"
#include "ember-input.h"

/* "SLOW" and a 16-bit version, which has these bits set if the file was streamed. */
#define EMBER_ANDROID_SIGNATURE_SIZE 6
#define EMBER_ANDROID_STREAMED 0xf0U

/* Versions 1 to 3: records of one size. Unless the file is @streamed, the key has been read. */
gboolean ember_android_read_records (EmberAndroidTrace *trace, EmberReader *reader, guint version,
                                     gboolean streamed, GError **error);

/* Versions 4 and 5: a block of deltas for each buffer of a thread. @reader must be one of @input. */
gboolean ember_android_read_blocks (EmberAndroidTrace *trace, EmberInput *input, EmberReader *reader,
                                    guint version, GError **error);
