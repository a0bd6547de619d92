/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The events of versions 1 to 3. A record is a thread, a method with an action, and one or two clocks. */

#pragma once

#include "ember-android-trace.h"

typedef struct
{
  gsize thread_size;
  gsize record_size;
  gboolean dual; /* the thread's CPU clock comes before the wall clock */
} EmberAndroidRecordFormat;

/* @records are whole, of @thread, and none has the unused action. Threads can be decoded in parallel. */
void ember_android_decode_records (EmberAndroidRecordFormat format, EmberAndroidThread *thread,
                                   const GByteArray *records);
