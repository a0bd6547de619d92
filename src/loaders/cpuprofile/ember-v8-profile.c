/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-v8-profile.h"

#include "ember-numbers.h"

#define US_TO_NS 3

EmberV8Profile *
ember_v8_profile_new (EmberStrings *strings)
{
  EmberV8Profile *self = g_new (EmberV8Profile, 1);

  *self = (EmberV8Profile){
    .strings = strings,
    .nodes = g_array_new (FALSE, FALSE, sizeof (EmberV8Node)),
    .links = g_array_new (FALSE, FALSE, sizeof (EmberV8Link)),
    .sample_ids = g_array_new (FALSE, FALSE, sizeof (gint64)),
    .deltas_ns = g_array_new (FALSE, FALSE, sizeof (gint64)),
    .times_ns = g_array_new (FALSE, FALSE, sizeof (gint64)),
    .start_ns = EMBER_JSON_MISSING,
  };
  return self;
}

void
ember_v8_profile_free (EmberV8Profile *self)
{
  g_array_unref (self->nodes);
  g_array_unref (self->links);
  g_array_unref (self->sample_ids);
  g_array_unref (self->deltas_ns);
  g_array_unref (self->times_ns);
  g_free (self);
}

static EmberV8Node *
get_node (EmberV8Profile *self, guint32 index)
{
  return &g_array_index (self->nodes, EmberV8Node, index);
}

static guint32
add_node (EmberV8Profile *self, guint32 parent)
{
  EmberV8Node node = { .id = EMBER_JSON_MISSING, .name = "", .url = "", .parent = parent };

  g_array_append_val (self->nodes, node);
  return self->nodes->len - 1;
}

static void
read_frame_member (EmberV8Profile *self, EmberJson *json, EmberSlice key, EmberV8Node *node, int first_line)
{
  if (ember_slice_equal (key, "functionName"))
    node->name = ember_strings_get (self->strings, ember_json_intern (json, self->strings));
  else if (ember_slice_equal (key, "url"))
    node->url = ember_strings_get (self->strings, ember_json_intern (json, self->strings));
  else if (ember_slice_equal (key, "lineNumber"))
    node->line = ember_to_line (ember_json_read_bounded (json, 0) + (1 - first_line));
  else
    {
      if (ember_slice_equal (key, EMBER_JSON_UNREADABLE) && *node->name == '\0')
        node->name = EMBER_JSON_UNREADABLE;
      ember_json_skip (json);
    }
}

/* Lines count from 0 in a callFrame, but from 1 in old files, where its members lie in the node itself. */
static void
read_node_member (EmberV8Profile *self, EmberJson *json, EmberSlice key, EmberV8Node *node)
{
  if (ember_slice_equal (key, "id"))
    node->id = ember_json_read_bounded (json, 0);
  else if (ember_slice_equal (key, "hitCount"))
    node->n_hits = ember_json_read_bounded (json, 0);
  else if (ember_slice_equal (key, "selfSize"))
    {
      node->self_bytes = ember_json_read_bounded (json, 0);
      self->has_sizes = TRUE;
    }
  else if (!ember_slice_equal (key, "callFrame"))
    read_frame_member (self, json, key, node, 1);
  else if (ember_json_enter_object (json))
    while (ember_json_next_key (json, &key))
      read_frame_member (self, json, key, node, 0);
}

static void
add_link (EmberV8Profile *self, gint64 parent_id, gint64 child_id)
{
  EmberV8Link link = { parent_id, child_id };

  if (parent_id != EMBER_JSON_MISSING && child_id != EMBER_JSON_MISSING)
    g_array_append_val (self->links, link);
}

static void
read_flat_node (EmberV8Profile *self, EmberJson *json, GArray *child_ids)
{
  EmberV8Node *node = get_node (self, add_node (self, EMBER_NONE));
  gint64 parent_id = EMBER_JSON_MISSING;
  guint mark = ember_json_mark (json);
  EmberSlice key;

  g_array_set_size (child_ids, 0);
  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "children"))
      ember_json_read_column (json, 0, child_ids);
    else if (ember_slice_equal (key, "parent"))
      parent_id = ember_json_read_bounded (json, 0);
    else
      read_node_member (self, json, key, node);

  if (ember_json_get_damage_since (json, mark) == EMBER_JSON_GAP)
    {
      node->name = EMBER_JSON_UNREADABLE;
      node->url = "";
      node->id = EMBER_JSON_MISSING;
      return;
    }

  add_link (self, parent_id, node->id);
  for (guint i = 0; i < child_ids->len; i++)
    add_link (self, node->id, g_array_index (child_ids, gint64, i));
}

static void
read_flat_nodes (EmberV8Profile *self, EmberJson *json)
{
  g_autoptr (GArray) child_ids = g_array_new (FALSE, FALSE, sizeof (gint64));
  guint mark = ember_json_mark (json);

  if (ember_json_enter_array (json))
    while (ember_json_next_item (json))
      if (ember_json_enter_object (json))
        read_flat_node (self, json, child_ids);

  self->has_mended_nodes |= ember_json_get_damage_since (json, mark) != EMBER_JSON_INTACT;
}

/* The nodes of a nested tree that are open. Behind a hole, the inner ones may be others than before it. */
typedef struct
{
  GArray *nodes; /* guint32: their indexes, the outermost first */
  guint first_in_doubt;
  guint doubt_end;
  guint32 stand_in; /* an unreadable node for all those in doubt */
} Path;

static gboolean
is_in_doubt (const Path *path)
{
  return path->nodes->len > path->first_in_doubt && path->nodes->len <= path->doubt_end;
}

static guint32
get_innermost (const Path *path)
{
  return is_in_doubt (path) ? path->stand_in : g_array_index (path->nodes, guint32, path->nodes->len - 1);
}

/* The outermost node is at the second level of the JSON, and each other is two below its parent. */
static void
cast_doubt (EmberV8Profile *self, Path *path, guint32 sure_depth)
{
  guint n_sure = sure_depth > 0 ? MAX (sure_depth / 2, 1) : 0;

  if (n_sure >= path->nodes->len)
    return;

  path->first_in_doubt = path->doubt_end > path->first_in_doubt ? MIN (path->first_in_doubt, n_sure) : n_sure;
  path->doubt_end = path->nodes->len;
  path->stand_in = add_node (self, path->first_in_doubt > 0
                                       ? g_array_index (path->nodes, guint32, path->first_in_doubt - 1)
                                       : EMBER_NONE);
  get_node (self, path->stand_in)->name = EMBER_JSON_UNREADABLE;
}

/* FALSE if the next value is no object. */
static gboolean
enter_node (EmberV8Profile *self, EmberJson *json, Path *path)
{
  guint32 node;

  if (!ember_json_enter_object (json))
    return FALSE;

  node = add_node (self, path->nodes->len > 0 ? get_innermost (path) : EMBER_NONE);
  g_array_append_val (path->nodes, node);
  return TRUE;
}

/* Reads a member of the innermost node, or leaves that. Returns whether a list of children goes on. */
static gboolean
read_nested_member (EmberV8Profile *self, EmberJson *json, Path *path)
{
  EmberV8Node *node = get_node (self, get_innermost (path));
  EmberV8Node copy = *node;
  guint mark = ember_json_mark (json);
  EmberSlice key;

  if (!ember_json_next_key (json, &key))
    {
      g_array_set_size (path->nodes, path->nodes->len - 1);
      path->doubt_end = MIN (path->doubt_end, path->nodes->len);
      return TRUE;
    }

  if (ember_slice_equal (key, EMBER_JSON_UNREADABLE) && *node->name == '\0')
    node->name = copy.name = EMBER_JSON_UNREADABLE;
  if (ember_slice_equal (key, "children") || ember_json_is_unnamed_array (json, &key))
    return ember_json_enter_array (json);

  if (is_in_doubt (path))
    ember_json_skip (json);
  else
    read_node_member (self, json, key, &copy);

  if (!ember_json_is_mending (json)
      || ember_json_get_loss_since (json, mark).sure_depth >= ember_json_get_depth (json))
    *node = copy;
  return FALSE;
}

static void
read_nested_nodes (EmberV8Profile *self, EmberJson *json)
{
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (guint32));
  Path path = { nodes };
  gboolean among_children = FALSE;

  for (enter_node (self, json, &path); nodes->len > 0;)
    {
      guint mark = ember_json_mark (json);

      if (among_children)
        among_children = ember_json_next_item (json) && !enter_node (self, json, &path);
      else
        among_children = read_nested_member (self, json, &path);

      if (ember_json_is_mending (json))
        cast_doubt (self, &path, ember_json_get_loss_since (json, mark).sure_depth);
    }
}

void
ember_v8_profile_read_member (EmberV8Profile *self, EmberJson *json, EmberSlice key)
{
  if (ember_slice_equal (key, "nodes"))
    read_flat_nodes (self, json);
  else if (ember_slice_equal (key, "head"))
    read_nested_nodes (self, json);
  else if (ember_slice_equal (key, "samples"))
    self->sample_gaps = ember_json_read_column (json, 0, self->sample_ids);
  else if (ember_slice_equal (key, "timeDeltas"))
    self->time_gaps = ember_json_read_column (json, US_TO_NS, self->deltas_ns);
  else if (ember_slice_equal (key, "timestamps"))
    self->time_gaps = ember_json_read_column (json, US_TO_NS, self->times_ns);
  else if (ember_slice_equal (key, "startTime"))
    self->start_ns = ember_json_read_bounded (json, US_TO_NS);
  else
    ember_json_skip (json);
}

static void
align_samples (EmberV8Profile *self, gboolean is_cut_short)
{
  static const gint64 missing = EMBER_JSON_MISSING;
  GArray *times = self->deltas_ns->len > 0 ? self->deltas_ns : self->times_ns;

  if (times->len > 0)
    ember_json_gaps_align_pair ((EmberJsonGaps[]){ self->sample_gaps, self->time_gaps },
                                (GArray *[]){ self->sample_ids, times },
                                (gconstpointer[]){ &missing, &missing }, is_cut_short);
  else /* What follows a gap may be the end of the times. */
    ember_json_gaps_cut (self->sample_gaps, self->sample_ids);
}

void
ember_v8_profile_read (EmberV8Profile *self, EmberJson *json)
{
  EmberSlice key;

  if (ember_json_enter_object (json))
    while (ember_json_next_key (json, &key))
      ember_v8_profile_read_member (self, json, key);

  self->is_mended = ember_json_is_mended (json);
  align_samples (self, ember_json_get_status (json) != EMBER_JSON_OK);
}

void
ember_v8_profile_append (EmberV8Profile *self, const EmberV8Profile *piece)
{
  guint32 first = self->nodes->len;

  g_array_append_vals (self->nodes, piece->nodes->data, piece->nodes->len);
  g_array_append_vals (self->links, piece->links->data, piece->links->len);
  g_array_append_vals (self->sample_ids, piece->sample_ids->data, piece->sample_ids->len);
  g_array_append_vals (self->deltas_ns, piece->deltas_ns->data, piece->deltas_ns->len);
  g_array_append_vals (self->times_ns, piece->times_ns->data, piece->times_ns->len);

  for (guint32 i = first; i < self->nodes->len; i++)
    if (get_node (self, i)->parent != EMBER_NONE)
      get_node (self, i)->parent += first;

  if (self->start_ns == EMBER_JSON_MISSING)
    self->start_ns = piece->start_ns;
}
