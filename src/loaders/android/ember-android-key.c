/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-android-key.h"

#include <glib/gi18n.h>

#include "ember-damage.h"
#include "ember-numbers.h"
#include "ember-skipped.h"

typedef enum
{
  SECTION_OTHER,
  SECTION_SETTINGS,
  SECTION_THREADS,
  SECTION_METHODS,
  SECTION_END,
} Section;

struct _EmberAndroidKey
{
  EmberBuilder *builder;
  Section section;
  GHashTable *settings;
  GHashTable *thread_names;
  GHashTable *methods; /* id to description; most are never called, so they are parsed on demand */
  GHashTable *frames;  /* id to frame */
  gulong n_unnamed;
};

EmberAndroidKey *
ember_android_key_new (EmberBuilder *builder)
{
  EmberAndroidKey *self = g_new0 (EmberAndroidKey, 1);

  self->builder = builder;
  self->settings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->thread_names = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->methods = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->frames = g_hash_table_new (NULL, NULL);

  return self;
}

void
ember_android_key_free (EmberAndroidKey *self)
{
  g_hash_table_unref (self->settings);
  g_hash_table_unref (self->thread_names);
  g_hash_table_unref (self->methods);
  g_hash_table_unref (self->frames);
  g_free (self);
}

void
ember_android_key_add_method (EmberAndroidKey *self, guint64 id, EmberSlice description)
{
  description = ember_slice_trim (ember_slice_take_field (&description, '\n'));
  if (description.length > 0)
    g_hash_table_insert (self->methods, GSIZE_TO_POINTER (id), ember_slice_dup (description));
}

void
ember_android_key_add_method_line (EmberAndroidKey *self, EmberSlice line)
{
  guint64 id;

  if (ember_slice_to_unsigned (ember_slice_take_field (&line, '\t'), 16, &id))
    ember_android_key_add_method (self, id, line);
}

void
ember_android_key_add_thread (EmberAndroidKey *self, guint32 id, EmberSlice name)
{
  g_hash_table_insert (self->thread_names, GUINT_TO_POINTER (id), ember_slice_dup (name));
}

static void
add_thread_line (EmberAndroidKey *self, EmberSlice line)
{
  guint64 id;

  if (ember_slice_to_unsigned (ember_slice_take_field (&line, '\t'), 10, &id) && id <= G_MAXUINT32)
    ember_android_key_add_thread (self, id, line);
}

static void
add_setting_line (EmberAndroidKey *self, EmberSlice line)
{
  EmberSlice name = ember_slice_take_field (&line, '=');

  if (line.length > 0)
    g_hash_table_insert (self->settings, ember_slice_dup (name), ember_slice_dup (line));
}

static Section
parse_section (EmberSlice line)
{
  static const char *const titles[] = {
    [SECTION_SETTINGS] = "*version",
    [SECTION_THREADS] = "*threads",
    [SECTION_METHODS] = "*methods",
    [SECTION_END] = "*end",
  };

  for (Section section = SECTION_SETTINGS; section <= SECTION_END; section++)
    if (ember_slice_equal (line, titles[section]))
      return section;

  return SECTION_OTHER;
}

void
ember_android_key_add_line (EmberAndroidKey *self, EmberSlice line)
{
  line = ember_slice_trim (line);

  if (ember_slice_has_prefix (line, "*"))
    self->section = parse_section (line);
  else if (self->section == SECTION_SETTINGS)
    add_setting_line (self, line);
  else if (self->section == SECTION_THREADS)
    add_thread_line (self, line);
  else if (self->section == SECTION_METHODS)
    ember_android_key_add_method_line (self, line);
}

void
ember_android_key_add_text (EmberAndroidKey *self, EmberSlice text)
{
  while (text.length > 0)
    ember_android_key_add_line (self, ember_slice_take_field (&text, '\n'));
}

gboolean
ember_android_key_is_complete (EmberAndroidKey *self)
{
  return self->section == SECTION_END;
}

const char *
ember_android_key_get_setting (EmberAndroidKey *self, const char *name)
{
  return g_hash_table_lookup (self->settings, name);
}

const char *
ember_android_key_get_thread_name (EmberAndroidKey *self, guint32 id)
{
  return g_hash_table_lookup (self->thread_names, GUINT_TO_POINTER (id));
}

static gboolean
has_setting (EmberAndroidKey *self, const char *name, const char *value)
{
  return g_strcmp0 (ember_android_key_get_setting (self, name), value) == 0;
}

EmberAndroidClock
ember_android_key_get_clock (EmberAndroidKey *self)
{
  if (has_setting (self, "clock", "dual"))
    return EMBER_ANDROID_CLOCK_DUAL;
  if (has_setting (self, "clock", "wall") || has_setting (self, "clock", "global"))
    return EMBER_ANDROID_CLOCK_WALL;
  if (has_setting (self, "clock", "thread-cpu"))
    return EMBER_ANDROID_CLOCK_THREAD_CPU;

  return EMBER_ANDROID_CLOCK_UNKNOWN;
}

/* The runtime gives only the file's own name. Its package tells it from its namesakes, and is its folder in
 * a source tree. */
static EmberStringId
add_source_path (EmberBuilder *builder, EmberSlice package, EmberSlice file)
{
  g_autoptr (GString) path = g_string_new (NULL);

  if (file.length == 0 || ember_slice_equal (file, "null"))
    return 0;

  if (package.length > 0 && memchr (file.text, '/', file.length) == NULL)
    {
      g_string_append_len (path, package.text, package.length);
      g_strdelimit (path->str, ".", '/');
      g_string_append_c (path, '/');
    }

  g_string_append_len (path, file.text, file.length);
  return ember_builder_add_string (builder, path->str, path->len);
}

/* Class, method, signature, and optionally source file and line, with tabs between them. */
static EmberFrameId
add_described_frame (EmberBuilder *builder, const char *description)
{
  EmberSlice rest = { description, strlen (description) };
  EmberSlice class = ember_slice_take_field (&rest, '\t');
  EmberSlice method = ember_slice_take_field (&rest, '\t');
  EmberSlice signature = ember_slice_take_field (&rest, '\t');
  EmberSlice file = ember_slice_take_field (&rest, '\t');
  g_autoptr (GString) name = g_string_new_len (class.text, class.length);
  const char *last_dot = strrchr (g_strdelimit (name->str, "/", '.'), '.');
  EmberSlice package = ember_slice_between (name->str, last_dot != NULL ? last_dot : name->str);
  EmberFrame frame = { 0 };
  guint64 line;

  if (!ember_slice_has_prefix (signature, "("))
    return ember_builder_add_named_frame (builder, class.text, class.length);

  frame.module = ember_builder_add_string (builder, package.text, package.length);
  frame.file = add_source_path (builder, package, file);
  if (ember_slice_to_unsigned (rest, 10, &line))
    frame.first_line = ember_to_line (line);

  g_string_append_len (g_string_append_c (name, '.'), method.text, method.length);
  frame.name = ember_builder_add_string (builder, name->str, name->len);

  return ember_builder_add_frame (builder, &frame);
}

static EmberFrameId
add_frame (EmberAndroidKey *self, guint64 id)
{
  const char *description = g_hash_table_lookup (self->methods, GSIZE_TO_POINTER (id));
  g_autofree char *name = NULL;

  if (description != NULL)
    return add_described_frame (self->builder, description);
  if (id == EMBER_ANDROID_NO_METHOD)
    return ember_builder_add_named_frame (self->builder, "[unknown]", -1);

  self->n_unnamed++;
  name = g_strdup_printf ("[unknown 0x%" G_GINT64_MODIFIER "x]", id);
  return ember_builder_add_named_frame (self->builder, name, -1);
}

EmberFrameId
ember_android_key_resolve (guint64 id, gpointer key)
{
  EmberAndroidKey *self = key;
  EmberFrameId frame = GPOINTER_TO_UINT (g_hash_table_lookup (self->frames, GSIZE_TO_POINTER (id)));

  if (frame == EMBER_FRAME_NONE)
    {
      frame = add_frame (self, id);
      g_hash_table_insert (self->frames, GSIZE_TO_POINTER (id), GUINT_TO_POINTER (frame));
    }

  return frame;
}

void
ember_android_key_summarize (EmberAndroidKey *self)
{
  static const struct
  {
    const char *setting;
    const char *id;
    const char *label;
  } facts[] = {
    { "vm", "runtime", N_ ("Runtime") },
    { "pid", "pid", N_ ("Process ID") },
    { "elapsed-time-usec", "elapsed_us", N_ ("Length of the recording (µs)") },
    { "elapsed-time-nsec", "elapsed_ns", N_ ("Length of the recording (ns)") },
    { "clock-call-overhead-nsec", "clock_overhead_ns", N_ ("Cost of reading the clock (ns)") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (facts); i++)
    {
      const char *value = ember_android_key_get_setting (self, facts[i].setting);

      if (value != NULL)
        ember_builder_add_fact (self->builder, facts[i].id, _ (facts[i].label), "%s", value);
    }

  if (has_setting (self, "data-file-overflow", "true"))
    ember_damage_report (
        self->builder, NULL,
        _ ("The trace buffer overflowed, so the end of the recording is missing. Record with a "
           "larger buffer, or with streaming."));

  ember_skipped_warn (self->builder, "unnamed_methods", _ ("Methods that have no name in the trace"),
                      self->n_unnamed, g_hash_table_size (self->frames), _ ("They are shown by their IDs."));
}
