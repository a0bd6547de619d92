/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-uftrace-tasks.h"

#include "ember-numbers.h"
#include "ember-path.h"

/* A line such as `TASK timestamp=1.5 tid=7 pid=7`. Lines come in the order in which uftrace heard of them,
 * which need not be that of time. */
typedef struct
{
  char kind[5];
  gint64 time_ns;
  guint64 tid;
  guint64 pid;
  guint64 parent_pid;
  guint64 base;
  const char *session_id;
  const char *path;
} Line;

static void
library_free (gpointer data)
{
  g_free (((EmberUftraceLibrary *) data)->path);
  g_free (data);
}

static void
session_free (gpointer data)
{
  EmberUftraceSession *session = data;

  g_ptr_array_unref (session->libraries);
  g_free (session->program);
  g_free (session->id);
  g_free (session);
}

static void
task_free (gpointer data)
{
  EmberUftraceTask *task = data;

  g_array_unref (task->switches);
  g_free (task->name);
  g_free (task);
}

static gboolean
parse_field (Line *line, EmberSlice *rest, GStringChunk *texts)
{
  EmberSlice key = ember_slice_trim (ember_slice_take_field (rest, '='));
  EmberSlice value;

  /* A path comes last, in quotes but not escaped. */
  if (ember_slice_has_prefix (*rest, "\""))
    {
      line->path = g_string_chunk_insert_len (
          texts, rest->text + 1,
          rest->length - 1 - (rest->length > 1 && ember_slice_has_suffix (*rest, "\"")));
      rest->length = 0;
      return TRUE;
    }

  value = ember_slice_take_field (rest, ' ');
  if (ember_slice_equal (key, "timestamp"))
    return ember_slice_to_scaled (value, 9, &line->time_ns);
  if (ember_slice_equal (key, "tid"))
    return ember_slice_to_unsigned (value, 10, &line->tid);
  if (ember_slice_equal (key, "pid"))
    return ember_slice_to_unsigned (value, 10, &line->pid);
  if (ember_slice_equal (key, "ppid"))
    return ember_slice_to_unsigned (value, 10, &line->parent_pid);
  if (ember_slice_equal (key, "base"))
    return ember_slice_to_unsigned (value, 16, &line->base);
  if (ember_slice_equal (key, "sid"))
    line->session_id = g_string_chunk_insert_len (texts, value.text, value.length);

  return TRUE;
}

static gboolean
parse_line (Line *line, EmberSlice text, GStringChunk *texts)
{
  EmberSlice kind = ember_slice_take_field (&text, ' ');

  *line = (Line){ .session_id = "", .path = "" };
  if (kind.length != sizeof line->kind - 1)
    return FALSE;

  memcpy (line->kind, kind.text, kind.length);
  while (text.length > 0)
    if (!parse_field (line, &text, texts))
      return FALSE;

  return line->time_ns >= 0;
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  const Line *left = a;
  const Line *right = b;

  return EMBER_COMPARE (left->time_ns, right->time_ns);
}

static GArray *
ensure_images (EmberUftraceTasks *self, guint32 pid)
{
  GArray *images = g_hash_table_lookup (self->images, GUINT_TO_POINTER (pid));

  if (images == NULL)
    {
      images = g_array_new (FALSE, FALSE, sizeof (EmberUftraceImage));
      g_hash_table_insert (self->images, GUINT_TO_POINTER (pid), images);
    }

  return images;
}

static const EmberUftraceImage *
get_last_image (const GArray *images)
{
  return images->len > 0 ? &g_array_index (images, EmberUftraceImage, images->len - 1) : NULL;
}

static void
add_image (EmberUftraceTasks *self, guint32 pid, EmberUftraceImage image)
{
  g_array_append_val (ensure_images (self, pid), image);
}

static void
add_task (EmberUftraceTasks *self, guint32 tid, guint32 pid)
{
  EmberUftraceTask *task;

  if (ember_uftrace_tasks_find (self, tid) != NULL)
    return;

  task = g_new0 (EmberUftraceTask, 1);
  task->tid = tid;
  task->pid = pid;
  task->images = ensure_images (self, pid);
  task->switches = g_array_new (FALSE, FALSE, sizeof (EmberUftraceSwitch));
  g_ptr_array_add (self->tasks, task);
  g_hash_table_insert (self->tasks_by_tid, GUINT_TO_POINTER (tid), task);
}

static void
add_session (EmberUftraceTasks *self, const Line *line)
{
  EmberUftraceSession *session = g_hash_table_lookup (self->sessions, line->session_id);

  if (session == NULL)
    {
      session = g_new (EmberUftraceSession, 1);
      session->id = g_strdup (line->session_id);
      session->program = g_strdup (line->path);
      session->libraries = g_ptr_array_new_with_free_func (library_free);
      g_hash_table_insert (self->sessions, session->id, session);
    }

  add_image (self, line->pid, (EmberUftraceImage){ line->time_ns, session });
}

static void
add_fork (EmberUftraceTasks *self, const Line *line)
{
  const EmberUftraceImage *parent = get_last_image (ensure_images (self, line->parent_pid));

  add_task (self, line->pid, line->pid);
  if (parent != NULL)
    add_image (self, line->pid, (EmberUftraceImage){ line->time_ns, parent->session, parent->last_library });
}

static void
add_library (EmberUftraceTasks *self, const Line *line)
{
  EmberUftraceSession *session = g_hash_table_lookup (self->sessions, line->session_id);
  const EmberUftraceTask *task = ember_uftrace_tasks_find (self, line->tid);
  const EmberUftraceImage *before = task != NULL ? get_last_image (task->images) : NULL;
  EmberUftraceLibrary *library;

  if (session == NULL)
    return;

  library = g_new (EmberUftraceLibrary, 1);
  *library = (EmberUftraceLibrary){ line->base, g_strdup (line->path),
                                    before != NULL ? before->last_library : NULL };
  g_ptr_array_add (session->libraries, library);
  if (task != NULL)
    add_image (self, task->pid, (EmberUftraceImage){ line->time_ns, session, library });
}

static void
apply_line (EmberUftraceTasks *self, const Line *line)
{
  if (g_str_equal (line->kind, "SESS"))
    add_session (self, line);
  else if (g_str_equal (line->kind, "TASK"))
    add_task (self, line->tid, line->pid);
  else if (g_str_equal (line->kind, "FORK"))
    add_fork (self, line);
  else if (g_str_equal (line->kind, "DLOP"))
    add_library (self, line);
}

gboolean
ember_uftrace_tasks_read (EmberUftraceTasks *self, const EmberUftraceFolder *folder, GError **error)
{
  g_autoptr (EmberInput) input = ember_uftrace_folder_open_needed (folder, "task.txt", error);
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_autoptr (GStringChunk) texts = g_string_chunk_new (1024);
  g_autoptr (EmberReader) reader = NULL;
  EmberSlice text;
  Line line;

  if (input == NULL)
    return FALSE;

  self->tasks = g_ptr_array_new_with_free_func (task_free);
  self->tasks_by_tid = g_hash_table_new (NULL, NULL);
  self->sessions = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, session_free);
  self->images = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);

  reader = ember_uftrace_open_text (input);
  while (ember_reader_read_line (reader, &text))
    if (parse_line (&line, ember_slice_trim (text), texts))
      g_array_append_val (lines, line);

  g_array_sort (lines, compare_lines);
  for (guint i = 0; i < lines->len; i++)
    apply_line (self, &g_array_index (lines, Line, i));

  return TRUE;
}

void
ember_uftrace_tasks_clear (EmberUftraceTasks *self)
{
  g_clear_pointer (&self->tasks, g_ptr_array_unref);
  g_clear_pointer (&self->tasks_by_tid, g_hash_table_unref);
  g_clear_pointer (&self->sessions, g_hash_table_unref);
  g_clear_pointer (&self->images, g_hash_table_unref);
}

EmberUftraceTask *
ember_uftrace_tasks_find (const EmberUftraceTasks *self, guint32 tid)
{
  return g_hash_table_lookup (self->tasks_by_tid, GUINT_TO_POINTER (tid));
}

const EmberUftraceImage *
ember_uftrace_task_get_image (const EmberUftraceTask *self, guint index)
{
  return index < self->images->len ? &g_array_index (self->images, EmberUftraceImage, index) : NULL;
}

const EmberUftraceImage *
ember_uftrace_task_get_last_image (const EmberUftraceTask *self)
{
  return get_last_image (self->images);
}

const char *
ember_uftrace_task_get_program (const EmberUftraceTask *self)
{
  const EmberUftraceImage *image = get_last_image (self->images);

  return image != NULL ? ember_path_get_file_name (image->session->program) : NULL;
}
