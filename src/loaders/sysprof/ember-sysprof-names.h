/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the addresses of a capture into stacks. */

#pragma once

#include "ember-sysprof-capture.h"

typedef struct _EmberSysprofNames EmberSysprofNames;

/* Reads the symbols that @capture has, so it must not be sorted yet. @paths are EmberLoadOptions.symbols. */
EmberSysprofNames *ember_sysprof_names_new (EmberBuilder *builder, const EmberSysprofCapture *capture,
                                            const char *const *paths, GError **error);
void ember_sysprof_names_free (EmberSysprofNames *self);

/* Give these in the order of time, between the stacks. FALSE if the record is malformed. */
gboolean ember_sysprof_names_add_map (EmberSysprofNames *self, EmberSysprofRecord record);
void ember_sysprof_names_fork (EmberSysprofNames *self, gint32 pid, gint32 parent_pid);

/* @addresses has eight bytes for each, leaf first. */
EmberStackId ember_sysprof_names_add_stack (EmberSysprofNames *self, gint32 pid, EmberSlice addresses);

/* Warns if many of the stacks end in code without a name. */
void ember_sysprof_names_report (EmberSysprofNames *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSysprofNames, ember_sysprof_names_free)
