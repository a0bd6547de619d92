/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns a profile's locations, with their functions and mappings, into the builder's frames and stacks. */

#pragma once

#include "ember-builder.h"
#include "ember-pprof-message.h"

typedef struct _EmberPprofStacks EmberPprofStacks;

/* @message must outlive it. */
EmberPprofStacks *ember_pprof_stacks_new (EmberBuilder *builder, const EmberPprofMessage *message);
void ember_pprof_stacks_free (EmberPprofStacks *self);

/* @locations are guint64 ids, leaf first. With none, the stack is "[unknown]". */
EmberStackId ember_pprof_stacks_add (EmberPprofStacks *self, const GArray *locations);

/* Tells the builder what the stacks so far have lacked or lost. */
void ember_pprof_stacks_report (EmberPprofStacks *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPprofStacks, ember_pprof_stacks_free)
