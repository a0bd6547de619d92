/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-module-report.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "ember-prefix.h"

static gboolean
is_newer (const char *path, const char *than)
{
  GStatBuf file, other;

  return than != NULL && g_stat (path, &file) == 0 && g_stat (than, &other) == 0
         && file.st_mtime > other.st_mtime;
}

/* Without a build id, only its age can tell that the file at the recorded path has been built again. */
static void
check_build (const EmberPerfModule *self, EmberBuilder *builder, const char *recording_path)
{
  const char *path = ember_elf_get_path (self->elf);

  if (*self->build_id != '\0' && !g_str_equal (self->build_id, ember_elf_get_build_id (self->elf)))
    ember_builder_warn (builder, _ ("%s is not the build that was traced, so its names may be wrong."), path);
  else if (*self->build_id == '\0' && g_str_equal (path, self->path) && is_newer (path, recording_path))
    ember_builder_warn (builder, _ ("%s is newer than the recording, so its names may be wrong."), path);
}

static void
report_missing (const EmberPerfModule *self, EmberBuilder *builder)
{
  ember_builder_add_missing_module (builder, self->path);
  if (ember_prefix_is_flatpak ())
    ember_builder_warn (
        builder,
        _ ("A Flatpak app cannot see the programs and libraries of the system, so their stacks have no "
           "names and cannot be unwound. Supply them with Load Symbols, or open the output of “perf "
           "script --ns --show-switch-events”."));
}

void
ember_perf_module_report (const EmberPerfModule *self, EmberBuilder *builder, const char *recording_path)
{
  if (self->elf != NULL)
    check_build (self, builder, recording_path);
  else if (self->kind == EMBER_PERF_MODULE_FILE && *self->path != '[')
    report_missing (self, builder);
  else if (self->jit_dump != NULL && !self->has_jit_times)
    ember_builder_warn (builder,
                        _ ("Compiled code is named after what was last at its address, so some names "
                           "may be wrong. Record with “-k mono”."));
}
