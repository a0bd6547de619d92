/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What holds for every JSON format. */

#include <json-glib/json-glib.h>

#include "ember-test-json.h"

static const char *const fixtures[] = {
  "loaders/trace-event/fixtures/compass-graft.json",
  "loaders/trace-event/fixtures/profile-chunks.json",
  "loaders/cpuprofile/fixtures/negative-deltas.cpuprofile",
  "loaders/cpuprofile/fixtures/small.heapprofile",
  "loaders/speedscope/fixtures/evented.json",
  "loaders/speedscope/fixtures/unit-bytes.json",
  "loaders/gecko/fixtures/gecko.json",
  "loaders/gecko/fixtures/processed.json",
};

static char *
read_fixture (const char *name)
{
  char *text = NULL;

  g_assert_true (g_file_get_contents (ember_test_get_source (name), &text, NULL, NULL));
  return g_strchomp (text);
}

static char *
fold (gconstpointer data, gssize size)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (data, size);
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, "--by-thread");

  return ember_test_fold (graph);
}

static void
assert_same (const char *original, gconstpointer data, gssize size)
{
  g_autofree char *expected = fold (original, -1);
  g_autofree char *folded = fold (data, size);

  g_assert_cmpstr (expected, !=, "");
  g_assert_cmpstr (folded, ==, expected);
}

static void
queue_element_cb (JsonArray *array, guint index, JsonNode *node, gpointer pending)
{
  g_ptr_array_add (pending, node);
}

static void
reverse_members (JsonNode *node, GPtrArray *pending)
{
  g_autoptr (JsonObject) old = json_node_dup_object (node);
  g_autoptr (GList) names = g_list_reverse (json_object_get_members (old));
  JsonObject *reversed = json_object_new ();

  for (GList *name = names; name != NULL; name = name->next)
    {
      JsonNode *member = json_object_dup_member (old, name->data);

      json_object_set_member (reversed, name->data, member);
      g_ptr_array_add (pending, member);
    }

  json_node_take_object (node, reversed);
}

static void
test_any_key_order (gconstpointer name)
{
  g_autofree char *text = read_fixture (name);
  g_autoptr (JsonNode) root = json_from_string (text, NULL);
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();
  g_autofree char *pretty = NULL;

  for (g_ptr_array_add (pending, root); pending->len > 0;)
    {
      JsonNode *node = g_ptr_array_steal_index_fast (pending, 0);

      if (JSON_NODE_HOLDS_OBJECT (node))
        reverse_members (node, pending);
      else if (JSON_NODE_HOLDS_ARRAY (node))
        json_array_foreach_element (json_node_get_array (node), queue_element_cb, pending);
    }

  pretty = json_to_string (root, TRUE);
  assert_same (text, pretty, -1);
}

static void
test_as_people_save_it (gconstpointer name)
{
  g_autofree char *text = read_fixture (name);
  g_autoptr (GString) saved = g_string_new (text);
  g_autofree char *wide = NULL;
  gsize wide_size;

  g_string_replace (saved, "\n", " \t\r\n\r\n", 0);
  g_string_prepend (saved, "\uFEFFMy profile\r\n\r\n[me@host ~]$ cat profile\r\n");
  g_string_append (saved, "\r\n[me@host ~]$ ");
  assert_same (text, saved->str, saved->len);

  wide = g_convert (saved->str, saved->len, "UTF-16LE", "UTF-8", NULL, &wide_size, NULL);
  assert_same (text, wide, wide_size);
}

/* Trace Event allows its outermost array to be left open. No name in the fixtures has a brace. */
static gboolean
ends_between_events (const char *text, gsize length)
{
  int level = 0;

  for (gsize i = 0; i < length; i++)
    level += (text[i] == '{') - (text[i] == '}');

  return *text == '[' && level == 0;
}

static void
test_every_cut_is_told (gconstpointer name)
{
  g_autofree char *text = read_fixture (name);
  guint n_salvaged = 0;

  for (gsize length = 1; length < strlen (text); length++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (EmberProfile) profile = ember_test_try_load_data (text, length, &error);
      g_autofree char *cause = g_strdup_printf ("cut short after %" G_GSIZE_FORMAT " bytes", length);

      if (ends_between_events (text, length))
        continue;

      if (profile != NULL)
        g_assert_true (ember_test_has_warning (profile, cause));
      else if (error->code != EMBER_ERROR_UNKNOWN_FORMAT)
        g_assert_nonnull (strstr (error->message, cause));
      n_salvaged += profile != NULL;
    }

  g_assert_cmpuint (n_salvaged, >, 0);
}

static void
test_telling_key_comes_late (void)
{
  g_autofree char *filler = g_strnfill (3 << 20, 'x');
  g_autofree char *text = g_strdup_printf (
      "{'notes':{'head':'%s'},'traceEvents':[{'ph':'X','name':'a','ts':0,'dur':1}]}", filler);
  g_autoptr (EmberProfile) profile = ember_test_load_json (text);

  g_assert_cmpstr (profile->format_id, ==, "trace-event");
}

static void
test_other_json (void)
{
  ember_assert_json_refused ("{'name':'app','nested':{'traceEvents':[]}}", EMBER_ERROR_UNKNOWN_FORMAT,
                             "format");
  ember_assert_json_refused ("[{'name':'app'}]", EMBER_ERROR_UNKNOWN_FORMAT, "format");
}

static void
add_for_each_fixture (const char *test, GTestDataFunc func)
{
  for (gsize i = 0; i < G_N_ELEMENTS (fixtures); i++)
    {
      g_autofree char *path = g_strdup_printf ("/json-formats/%s%s", test, strrchr (fixtures[i], '/'));

      g_test_add_data_func (path, fixtures[i], func);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  add_for_each_fixture ("any-key-order", test_any_key_order);
  add_for_each_fixture ("as-people-save-it", test_as_people_save_it);
  add_for_each_fixture ("every-cut-is-told", test_every_cut_is_told);
  g_test_add_func ("/json-formats/telling-key-comes-late", test_telling_key_comes_late);
  g_test_add_func ("/json-formats/other-json", test_other_json);
  return g_test_run ();
}
