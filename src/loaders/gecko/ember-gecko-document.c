/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gecko-document.h"

/* A child process that is yet to be parsed. */
typedef struct
{
  GBytes *text;
  EmberGeckoProcess *parent;
} Embedded;

static void
lib_clear (gpointer data)
{
  EmberGeckoLib *lib = data;

  g_free (lib->name);
  g_free (lib->path);
  g_free (lib->build_id);
}

static void
tables_clear (EmberGeckoTables *tables)
{
  ember_gecko_table_clear (&tables->stacks);
  ember_gecko_table_clear (&tables->frames);
  ember_gecko_table_clear (&tables->funcs);
  ember_gecko_table_clear (&tables->resources);
  ember_gecko_table_clear (&tables->sources);
  g_clear_pointer (&tables->strings, g_array_unref);
  g_clear_pointer (&tables->libs, g_array_unref);
}

static void
thread_free (gpointer data)
{
  EmberGeckoThread *thread = data;

  g_free (thread->name);
  g_free (thread->tid);
  g_free (thread->pid);
  g_free (thread->process_name);
  ember_gecko_table_clear (&thread->samples);
  tables_clear (&thread->tables);
  g_free (thread);
}

static void
process_free (gpointer data)
{
  EmberGeckoProcess *process = data;

  g_free (process->meta.product);
  g_free (process->meta.version);
  g_free (process->meta.processed_version);
  g_free (process->meta.cpu_unit);
  g_free (process->meta.time_unit);
  g_array_unref (process->meta.categories);
  tables_clear (&process->shared);
  g_ptr_array_unref (process->threads);
  g_free (process);
}

static void
read_strings (EmberGeckoDocument *self, EmberJson *json, EmberGeckoTables *tables)
{
  if (!ember_json_enter_array (json))
    return;

  g_clear_pointer (&tables->strings, g_array_unref);
  tables->strings = g_array_new (FALSE, FALSE, sizeof (EmberStringId));

  while (ember_json_next_item (json))
    {
      EmberStringId string = ember_json_intern (json, self->strings);

      if (ember_json_get_status (json) == EMBER_JSON_OK)
        g_array_append_val (tables->strings, string);
    }
}

static EmberGeckoLib
read_lib (EmberJson *json)
{
  EmberGeckoLib lib = { 0 };
  EmberSlice key;

  if (!ember_json_enter_object (json))
    return lib;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "name"))
      ember_json_replace_text (json, &lib.name);
    else if (ember_slice_equal (key, "path"))
      ember_json_replace_text (json, &lib.path);
    else if (ember_slice_equal (key, "codeId"))
      ember_json_replace_text (json, &lib.build_id);
    else if (ember_slice_equal (key, "start"))
      lib.start = ember_json_read_bounded (json, 0);
    else if (ember_slice_equal (key, "end"))
      lib.end = ember_json_read_bounded (json, 0);
    else if (ember_slice_equal (key, "offset"))
      lib.offset = ember_json_read_bounded (json, 0);
    else
      ember_json_skip (json);

  return lib;
}

static void
read_libs (EmberJson *json, EmberGeckoTables *tables)
{
  if (!ember_json_enter_array (json))
    return;

  g_clear_pointer (&tables->libs, g_array_unref);
  tables->libs = g_array_new (FALSE, FALSE, sizeof (EmberGeckoLib));
  g_array_set_clear_func (tables->libs, lib_clear);

  while (ember_json_next_item (json))
    {
      EmberGeckoLib lib = read_lib (json);

      g_array_append_val (tables->libs, lib);
    }
}

static void
read_tables_member (EmberGeckoDocument *self, EmberJson *json, EmberSlice key, EmberGeckoTables *tables)
{
  if (ember_slice_equal (key, "stackTable"))
    ember_gecko_table_read (&tables->stacks, json, self->job);
  else if (ember_slice_equal (key, "frameTable"))
    ember_gecko_table_read (&tables->frames, json, self->job);
  else if (ember_slice_equal (key, "funcTable"))
    ember_gecko_table_read (&tables->funcs, json, self->job);
  else if (ember_slice_equal (key, "resourceTable"))
    ember_gecko_table_read (&tables->resources, json, self->job);
  else if (ember_slice_equal (key, "sources"))
    ember_gecko_table_read (&tables->sources, json, self->job);
  else if (ember_slice_equal (key, "stringTable") || ember_slice_equal (key, "stringArray"))
    read_strings (self, json, tables);
  else if (ember_slice_equal (key, "libs"))
    read_libs (json, tables);
  else
    ember_json_skip (json);
}

static EmberGeckoThread *
read_thread (EmberGeckoDocument *self, EmberJson *json)
{
  EmberGeckoThread *thread = g_new0 (EmberGeckoThread, 1);
  EmberSlice key;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "name"))
      ember_json_replace_text (json, &thread->name);
    else if (ember_slice_equal (key, "tid"))
      ember_json_replace_text (json, &thread->tid);
    else if (ember_slice_equal (key, "pid"))
      ember_json_replace_text (json, &thread->pid);
    else if (ember_slice_equal (key, "processName"))
      ember_json_replace_text (json, &thread->process_name);
    else if (ember_slice_equal (key, "samples"))
      ember_gecko_table_read (&thread->samples, json, self->job);
    else if (ember_slice_equal (key, "markers"))
      self->unread[EMBER_UNREAD_MARKERS] += ember_gecko_table_count_rows (json);
    else if (ember_slice_equal (key, "jsAllocations") || ember_slice_equal (key, "nativeAllocations"))
      self->unread[EMBER_UNREAD_ALLOCATIONS] += ember_gecko_table_count_rows (json);
    else
      read_tables_member (self, json, key, &thread->tables);

  return thread;
}

static void
queue_embedded (EmberGeckoDocument *self, EmberJson *json, EmberGeckoProcess *parent)
{
  Embedded *embedded;
  EmberSlice text;

  if (!ember_json_read_string (json, &text))
    return;

  embedded = g_new (Embedded, 1);
  *embedded = (Embedded){ g_bytes_new (text.text, text.length), parent };
  g_queue_push_tail (&self->embedded, embedded);
}

static void
read_threads (EmberGeckoDocument *self, EmberJson *json, EmberGeckoProcess *process)
{
  if (!ember_json_enter_array (json))
    return;

  while (ember_json_next_item (json))
    if (ember_json_peek (json) == EMBER_JSON_STRING)
      queue_embedded (self, json, process);
    else if (ember_json_enter_object (json))
      g_ptr_array_add (process->threads, read_thread (self, json));
}

/* Older versions wrap a counter's table in "sample_groups" or "sampleGroups". Such a counter counts as one.
 */
static guint64
count_counter_values (EmberJson *json)
{
  guint64 n_values = 0;
  EmberSlice key;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "samples"))
      n_values += ember_gecko_table_count_rows (json);
    else
      {
        n_values += ember_slice_has_prefix (key, "sample");
        ember_json_skip (json);
      }

  return n_values;
}

static void
count_counters (EmberGeckoDocument *self, EmberJson *json)
{
  if (ember_json_enter_array (json))
    while (ember_json_next_item (json))
      if (ember_json_enter_object (json))
        self->unread[EMBER_UNREAD_COUNTERS] += count_counter_values (json);
}

/* Reads one member of an object, and skips the others. */
static void
read_text_at (EmberJson *json, const char *wanted, char **text)
{
  EmberSlice key;

  if (ember_json_enter_object (json))
    {
      while (ember_json_next_key (json, &key))
        if (ember_slice_equal (key, wanted))
          ember_json_replace_text (json, text);
        else
          ember_json_skip (json);
    }
}

static void
read_units (EmberJson *json, EmberGeckoMeta *meta)
{
  EmberSlice key;

  if (!ember_json_enter_object (json))
    return;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "threadCPUDelta"))
      ember_json_replace_text (json, &meta->cpu_unit);
    else if (ember_slice_equal (key, "time"))
      ember_json_replace_text (json, &meta->time_unit);
    else
      ember_json_skip (json);
}

static EmberCategory
read_category (EmberJson *json)
{
  g_autofree char *name = NULL;

  read_text_at (json, "name", &name);
  if (g_strcmp0 (name, "GC / CC") == 0)
    return EMBER_CATEGORY_GC;
  if (g_strcmp0 (name, "Kernel") == 0)
    return EMBER_CATEGORY_KERNEL;

  return g_strcmp0 (name, "JIT") == 0 ? EMBER_CATEGORY_JIT : EMBER_CATEGORY_CODE;
}

static void
read_categories (EmberJson *json, GArray *categories)
{
  if (!ember_json_enter_array (json))
    return;

  while (ember_json_next_item (json))
    {
      EmberCategory category = read_category (json);

      g_array_append_val (categories, category);
    }
}

static void
read_meta (EmberJson *json, EmberGeckoMeta *meta)
{
  EmberSlice key;

  if (!ember_json_enter_object (json))
    return;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "startTime"))
      meta->start_ns = ember_json_read_bounded (json, EMBER_GECKO_DECIMALS);
    else if (ember_slice_equal (key, "interval"))
      meta->interval_ns = ember_json_read_bounded (json, EMBER_GECKO_DECIMALS);
    else if (ember_slice_equal (key, "product"))
      ember_json_replace_text (json, &meta->product);
    else if (ember_slice_equal (key, "version"))
      ember_json_replace_text (json, &meta->version);
    else if (ember_slice_equal (key, "preprocessedProfileVersion"))
      ember_json_replace_text (json, &meta->processed_version);
    else if (ember_slice_equal (key, "sampleUnits"))
      read_units (json, meta);
    else if (ember_slice_equal (key, "categories"))
      read_categories (json, meta->categories);
    else
      ember_json_skip (json);
}

static void
read_process_member (EmberGeckoDocument *self, EmberJson *json, EmberSlice key, EmberGeckoProcess *process)
{
  if (ember_slice_equal (key, "meta"))
    read_meta (json, &process->meta);
  else if (ember_slice_equal (key, "threads"))
    read_threads (self, json, process);
  else if (ember_slice_equal (key, "libs"))
    read_libs (json, &process->shared);
  else if (ember_slice_equal (key, "counters"))
    count_counters (self, json);
  else if (!ember_slice_equal (key, "shared"))
    ember_json_skip (json);
  else if (ember_json_enter_object (json))
    while (ember_json_next_key (json, &key))
      read_tables_member (self, json, key, &process->shared);
}

/* Returns @parent if the next value is no object. */
static EmberGeckoProcess *
enter_process (EmberGeckoDocument *self, EmberJson *json, EmberGeckoProcess *parent, gboolean is_listed)
{
  EmberGeckoProcess *process;

  if (!ember_json_enter_object (json))
    return parent;

  process = g_new0 (EmberGeckoProcess, 1);
  process->parent = parent;
  process->is_listed = is_listed;
  process->meta.start_ns = process->meta.interval_ns = EMBER_JSON_MISSING;
  process->meta.categories = g_array_new (FALSE, FALSE, sizeof (EmberCategory));
  process->threads = g_ptr_array_new_with_free_func (thread_free);
  g_ptr_array_add (self->processes, process);

  return process;
}

/* Goes on in the "processes" of @parent: into the next of them, or back to @parent after the last. */
static EmberGeckoProcess *
enter_next_child (EmberGeckoDocument *self, EmberJson *json, EmberGeckoProcess *parent)
{
  EmberGeckoProcess *process = parent;

  while (process == parent && ember_json_next_item (json))
    process = enter_process (self, json, parent, TRUE);

  return process;
}

/* Reads one object, and the processes within it. */
static void
read_processes (EmberGeckoDocument *self, EmberJson *json, EmberGeckoProcess *parent)
{
  EmberGeckoProcess *outermost = enter_process (self, json, parent, parent != NULL);
  EmberSlice key;

  for (EmberGeckoProcess *process = outermost; process != parent;)
    if (!ember_json_next_key (json, &key))
      process = process->is_listed && process != outermost ? enter_next_child (self, json, process->parent)
                                                           : process->parent;
    else if (ember_slice_equal (key, "profile"))
      process = enter_process (self, json, process, FALSE);
    else if (!ember_slice_equal (key, "processes"))
      read_process_member (self, json, key, process);
    else if (ember_json_enter_array (json))
      process = enter_next_child (self, json, process);
}

static void
read_embedded (EmberGeckoDocument *self, const Embedded *embedded)
{
  g_autoptr (EmberInput) input = ember_input_new_for_bytes (embedded->text, "", self->job);
  g_autoptr (EmberJson) json = ember_json_new (ember_input_peek (input));
  guint n_before = self->processes->len;

  read_processes (self, json, embedded->parent);
  self->n_embedded++;
  self->n_broken_embedded +=
      self->processes->len == n_before || ember_json_get_status (json) != EMBER_JSON_OK;
}

EmberGeckoDocument *
ember_gecko_document_new (EmberJson *json, EmberJob *job)
{
  EmberGeckoDocument *self = g_new0 (EmberGeckoDocument, 1);
  Embedded *embedded;

  self->job = job;
  self->strings = ember_strings_new ();
  self->processes = g_ptr_array_new_with_free_func (process_free);
  read_processes (self, json, NULL);

  while ((embedded = g_queue_pop_head (&self->embedded)) != NULL)
    {
      read_embedded (self, embedded);
      g_bytes_unref (embedded->text);
      g_free (embedded);
    }

  return self;
}

void
ember_gecko_document_free (EmberGeckoDocument *self)
{
  g_ptr_array_unref (self->processes);
  ember_strings_free (self->strings);
  g_free (self);
}
