/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gecko-document.h"

#include "ember-json-column.h"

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
  if (thread->markers != NULL)
    g_string_free (thread->markers, TRUE);
  g_free (thread);
}

static void
process_free (gpointer data)
{
  EmberGeckoProcess *process = data;

  ember_gecko_meta_clear (&process->meta);
  g_clear_pointer (&process->counters, g_array_unref);
  tables_clear (&process->shared);
  g_ptr_array_unref (process->threads);
  g_free (process);
}

static void
read_strings (EmberGeckoDocument *self, EmberJson *json, EmberGeckoTables *tables)
{
  EmberJsonGaps gaps = { 0 };

  if (!ember_json_enter_array (json))
    return;

  g_clear_pointer (&tables->strings, g_array_unref);
  tables->strings = g_array_new (FALSE, FALSE, sizeof (EmberStringId));

  while (ember_json_next_item (json))
    {
      guint mark = ember_json_mark (json);
      EmberStringId string = ember_json_intern (json, self->strings);

      ember_json_gaps_note (&gaps, json, mark, tables->strings->len);
      if (ember_json_get_status (json) == EMBER_JSON_OK)
        g_array_append_val (tables->strings, string);
    }

  ember_json_gaps_cut (gaps, tables->strings);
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
  EmberJsonGaps gaps = { 0 };

  if (!ember_json_enter_array (json))
    return;

  g_clear_pointer (&tables->libs, g_array_unref);
  tables->libs = g_array_new (FALSE, FALSE, sizeof (EmberGeckoLib));
  g_array_set_clear_func (tables->libs, lib_clear);

  while (ember_json_next_item (json))
    {
      guint mark = ember_json_mark (json);
      EmberGeckoLib lib = read_lib (json);

      ember_json_gaps_note (&gaps, json, mark, tables->libs->len);
      g_array_append_val (tables->libs, lib);
    }

  ember_json_gaps_cut (gaps, tables->libs);
}

static void
read_tables_member (EmberGeckoDocument *self, EmberJson *json, EmberSlice key, EmberGeckoTables *tables)
{
  if (ember_slice_equal (key, "stackTable"))
    ember_gecko_table_read_indexed (&tables->stacks, json, self->job);
  else if (ember_slice_equal (key, "frameTable"))
    ember_gecko_table_read_indexed (&tables->frames, json, self->job);
  else if (ember_slice_equal (key, "funcTable"))
    ember_gecko_table_read_indexed (&tables->funcs, json, self->job);
  else if (ember_slice_equal (key, "resourceTable"))
    ember_gecko_table_read_indexed (&tables->resources, json, self->job);
  else if (ember_slice_equal (key, "sources"))
    ember_gecko_table_read_indexed (&tables->sources, json, self->job);
  else if (ember_slice_equal (key, "stringTable") || ember_slice_equal (key, "stringArray"))
    read_strings (self, json, tables);
  else if (ember_slice_equal (key, "libs"))
    read_libs (json, tables);
  else
    ember_json_skip (json);
}

static void
read_markers (EmberJson *json, EmberGeckoThread *thread)
{
  guint mark = ember_json_mark (json);

  if (thread->markers == NULL)
    thread->markers = g_string_new (NULL);
  ember_json_copy (json, thread->markers);
  thread->has_mended_markers = ember_json_get_damage_since (json, mark) != EMBER_JSON_INTACT;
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
      read_markers (json, thread);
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

  if (!ember_json_read_string (json, &text) || ember_slice_equal (text, EMBER_JSON_UNREADABLE))
    return;

  embedded = g_new (Embedded, 1);
  *embedded = (Embedded){ g_bytes_new (text.text, text.length), parent };
  g_queue_push_tail (&self->embedded, embedded);
}

/* Behind a hole, objects of other kinds are tried as threads. */
static void
add_thread (EmberGeckoProcess *process, EmberGeckoThread *thread, const EmberJson *json)
{
  if (thread->samples.n_rows > 0 || thread->markers != NULL || !ember_json_is_mended (json))
    g_ptr_array_add (process->threads, thread);
  else
    thread_free (thread);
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
      add_thread (process, read_thread (self, json), json);
}

static void
read_process_member (EmberGeckoDocument *self, EmberJson *json, EmberSlice key, EmberGeckoProcess *process)
{
  if (ember_slice_equal (key, "meta"))
    ember_gecko_meta_read (&process->meta, json, self->string_fields);
  else if (ember_slice_equal (key, "threads") || ember_json_is_unnamed_array (json, &key))
    read_threads (self, json, process);
  else if (ember_slice_equal (key, "libs"))
    read_libs (json, &process->shared);
  else if (ember_slice_equal (key, "counters") && process->counters == NULL)
    process->counters = ember_gecko_counters_read (json, self->job);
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
  ember_gecko_meta_init (&process->meta);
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

/* They follow the threads. */
static gboolean
is_list_of_processes (EmberJson *json, EmberSlice *key, const EmberGeckoProcess *process)
{
  return ember_slice_equal (*key, "processes")
         || (process->threads->len > 0 && ember_json_is_unnamed_array (json, key));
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
    else if (!is_list_of_processes (json, &key, process))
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
  self->string_fields = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  read_processes (self, json, NULL);
  self->is_mended = ember_json_is_mended (json);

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
  g_hash_table_unref (self->string_fields);
  ember_strings_free (self->strings);
  g_free (self);
}

const char *
ember_gecko_document_get_string (const EmberGeckoDocument *self, const GArray *strings, guint32 index)
{
  if (strings == NULL || index >= strings->len)
    return NULL;

  return ember_strings_get (self->strings, g_array_index (strings, EmberStringId, index));
}
