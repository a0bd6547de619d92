/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-uftrace-folder.h"

#include <glib/gi18n.h>

#include "ember-folder.h"

gboolean
ember_uftrace_folder_init (EmberUftraceFolder *self, EmberBuilder *builder, EmberInput *input, GError **error)
{
  *self = (EmberUftraceFolder){ builder, ember_open_folder_of (input, error) };
  if (self->input == NULL)
    return FALSE;

  self->names = ember_input_list (self->input, error);
  return self->names != NULL;
}

void
ember_uftrace_folder_clear (EmberUftraceFolder *self)
{
  g_clear_pointer (&self->names, g_strfreev);
  g_clear_pointer (&self->input, ember_input_unref);
}

EmberInput *
ember_uftrace_folder_open_needed (const EmberUftraceFolder *self, const char *name, GError **error)
{
  EmberInput *input = ember_input_new_child (self->input, name, error);

  if (input == NULL)
    g_prefix_error (error, "%s: ", name);

  return input;
}

EmberInput *
ember_uftrace_folder_open_records (const EmberUftraceFolder *self, const char *name)
{
  g_autoptr (GError) error = NULL;
  EmberInput *input = ember_input_new_child (self->input, name, &error);

  if (input == NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    {
      ember_builder_warn (self->builder, _ ("%s cannot be read: %s."), name, error->message);
      ember_builder_mark_damaged (self->builder);
    }

  return input;
}

EmberInput *
ember_uftrace_folder_open (const EmberUftraceFolder *self, const char *name)
{
  return ember_input_new_child (self->input, name, NULL);
}
