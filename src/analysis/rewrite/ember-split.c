/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Splitting by a label: a call that has the key is named "NAME (VALUE)", and a sample that has it gets the
 * root "KEY=VALUE". */

#include "ember-rewrite-private.h"

typedef struct
{
  const EmberProfile *profile;
  const char *key;
  EmberRewriter *rewriter;
  GString *name;
  GArray *path;   /* EmberStackId: of the open calls, or of a sample */
  GArray *frames; /* EmberFrameId: of the open calls */
  GArray *lifted; /* EmberFrameId */
} Splitter;

static EmberFrameId
name_call (Splitter *self, EmberFrameId frame, const char *value)
{
  if (value == NULL)
    return frame;

  g_string_assign (self->name, ember_profile_get_frame_name (self->profile, frame));
  g_string_append (self->name, " (");
  g_string_append (self->name, value);
  g_string_append_c (self->name, ')');
  return ember_rewriter_add_named_frame (self->rewriter, &self->profile->frames[frame], self->name->str);
}

static guint32
pop (GArray *ids)
{
  guint32 last = g_array_index (ids, guint32, ids->len - 1);

  g_array_set_size (ids, ids->len - 1);
  return last;
}

static EmberStackId
get_top (const Splitter *self)
{
  return self->path->len > 0 ? g_array_index (self->path, EmberStackId, self->path->len - 1)
                             : EMBER_STACK_EMPTY;
}

static EmberStackId
split_call (Splitter *self, EmberRow row, const char *value)
{
  EmberStackId stack = ember_row_get_stack (row);
  EmberOp op = ember_row_get_op (row);
  EmberFrameId frame;

  if (op == EMBER_OP_ENTER || op == EMBER_OP_PUT_BACK)
    {
      frame = op == EMBER_OP_ENTER ? name_call (self, self->profile->stacks[stack].frame, value)
                                   : pop (self->lifted);
      stack = ember_rewriter_add_stack (self->rewriter, get_top (self), frame, stack);
      g_array_append_val (self->frames, frame);
      g_array_append_val (self->path, stack);
    }
  else if (op != EMBER_OP_NONE)
    {
      frame = pop (self->frames);
      pop (self->path);
      if (op == EMBER_OP_LIFT)
        g_array_append_val (self->lifted, frame);
    }
  return get_top (self);
}

static EmberStackId
split_sample (Splitter *self, EmberStackId stack, const char *value)
{
  EmberFrameId root;

  if (value == NULL || stack == EMBER_STACK_EMPTY)
    return stack;

  g_string_printf (self->name, "%s=%s", self->key, value);
  root = ember_rewriter_add_named_frame (self->rewriter, &(EmberFrame){ .category = EMBER_CATEGORY_NOT_CODE },
                                         self->name->str);
  ember_rewrite_list_path (self->profile, stack, self->path);

  stack = ember_rewriter_add_stack (self->rewriter, EMBER_STACK_EMPTY, root, EMBER_STACK_EMPTY);
  for (guint i = 0; i < self->path->len; i++)
    {
      EmberStackId source = g_array_index (self->path, EmberStackId, i);

      stack = ember_rewriter_add_stack (self->rewriter, stack, self->profile->stacks[source].frame, source);
    }
  return stack;
}

static void
split_track (Splitter *self, const EmberTrack *track, EmberJob *job)
{
  const EmberEpoch *epoch = track->epochs;
  gsize next_labels = 0;

  g_array_set_size (self->path, 0);
  ember_rewriter_begin_track (self->rewriter, track);
  for (gsize index = 0; index < track->n_rows && ember_rewrite_poll (job, index); index++)
    {
      EmberRow row = track->rows[index];
      gboolean has_labels = next_labels < track->n_labels && track->labels[next_labels].row == index;
      const char *value =
          has_labels ? ember_labels_get (track->labels[next_labels++].labels, self->key) : NULL;
      EmberStackId stack = track->kind == EMBER_TRACK_CALLS
                               ? split_call (self, row, value)
                               : split_sample (self, ember_row_get_stack (row), value);

      ember_rewriter_add_row (self->rewriter, ember_track_step_time (track, &epoch, index), stack,
                              ember_row_get_state (row), ember_row_get_op (row), index);
      if (has_labels)
        ember_rewriter_copy_labels (self->rewriter, index);
    }
  ember_rewriter_end_track (self->rewriter);
}

static gboolean
has_key (const EmberTrack *track, const char *key)
{
  for (gsize i = 0; i < track->n_labels; i++)
    if (ember_labels_get (track->labels[i].labels, key) != NULL)
      return TRUE;
  return FALSE;
}

EmberProfile *
ember_split (EmberProfile *profile, const EmberQuery *query, EmberJob *job)
{
  g_autoptr (EmberRewriter) rewriter = ember_rewriter_new (profile, job);
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (EmberStackId));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (EmberFrameId));
  g_autoptr (GArray) lifted = g_array_new (FALSE, FALSE, sizeof (EmberFrameId));
  Splitter self = { profile, query->split_by, rewriter, name, path, frames, lifted };

  for (guint32 i = 0; i < profile->n_tracks && ember_job_poll (job); i++)
    if (has_key (&profile->tracks[i], self.key))
      split_track (&self, &profile->tracks[i], job);
    else
      ember_rewriter_keep_track (rewriter, &profile->tracks[i]);

  return ember_rewriter_finish (rewriter, NULL);
}
