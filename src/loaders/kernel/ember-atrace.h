/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes markers and counters of the marks of atrace that are no calls. They must come in time order. */

#pragma once

#include "ember-kernel.h"

typedef struct _EmberAtrace EmberAtrace;

EmberAtrace *ember_atrace_new (EmberKernel *kernel);
void ember_atrace_free (EmberAtrace *self);
void ember_atrace_write_mark (EmberAtrace *self, gint64 time_ns, EmberTask *task, EmberSlice text);
void ember_atrace_write_frequency (EmberAtrace *self, gint64 time_ns, guint32 cpu, guint32 khz);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberAtrace, ember_atrace_free)
