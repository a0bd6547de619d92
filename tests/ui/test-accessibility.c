/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The program as a screen reader sees it. The test's own bus serves as the accessibility bus. */

#include <signal.h>

#include "ember-window-test.h"

#define REGISTRY_PROGRAM "/usr/libexec/at-spi2-registryd"
#define REGISTRY "org.a11y.atspi.Registry"
#define ROOT_PATH "/org/a11y/atspi/accessible/root"
#define ACCESSIBLE "org.a11y.atspi.Accessible"

/* Nodes are "(so)": a bus name and a path. NULL if the node has gone, or is not there yet. */
static GVariant *
call (GVariant *node, const char *interface, const char *method, GVariant *arguments)
{
  GDBusConnection *bus = g_application_get_dbus_connection (g_application_get_default ());
  g_autoptr (GVariant) reply = NULL;
  const char *name;
  const char *path;

  g_variant_get (node, "(&s&o)", &name, &path);
  reply = g_dbus_connection_call_sync (bus, name, path, interface, method, arguments, NULL,
                                       G_DBUS_CALL_FLAGS_NONE, -1, NULL, NULL);

  return reply != NULL ? g_variant_get_child_value (reply, 0) : NULL;
}

static char *
dup_property (GVariant *node, const char *property)
{
  g_autoptr (GVariant) boxed =
      call (node, "org.freedesktop.DBus.Properties", "Get", g_variant_new ("(ss)", ACCESSIBLE, property));
  g_autoptr (GVariant) value = boxed != NULL ? g_variant_get_variant (boxed) : NULL;

  return value != NULL ? g_variant_dup_string (value, NULL) : g_strdup ("");
}

/* Lines of "role|name|description", breadth first. */
static char *
dup_tree (void)
{
  g_autoptr (GPtrArray) nodes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  GString *text = g_string_new (NULL);

  g_ptr_array_add (nodes, g_variant_ref_sink (g_variant_new ("(so)", REGISTRY, ROOT_PATH)));
  for (guint i = 0; i < nodes->len; i++)
    {
      g_autoptr (GVariant) role = call (nodes->pdata[i], ACCESSIBLE, "GetRoleName", NULL);
      g_autoptr (GVariant) children = call (nodes->pdata[i], ACCESSIBLE, "GetChildren", NULL);
      g_autofree char *name = dup_property (nodes->pdata[i], "Name");
      g_autofree char *description = dup_property (nodes->pdata[i], "Description");

      if (role != NULL)
        g_string_append_printf (text, "%s|%s|%s\n", g_variant_get_string (role, NULL), name, description);
      for (gsize j = 0; children != NULL && j < g_variant_n_children (children); j++)
        g_ptr_array_add (nodes, g_variant_get_child_value (children, j));
    }

  return g_string_free (text, FALSE);
}

static gboolean
has_node (const char *pattern)
{
  g_autofree char *tree = dup_tree ();

  return g_regex_match_simple (pattern, tree, G_REGEX_MULTILINE, 0);
}

static void
test_screen_reader (void)
{
  g_autofree char *path = ember_window_test_write_trace ("spoken.json", 10, 200);
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
  g_autoptr (GSubprocess) registry = NULL;
  g_autoptr (GSubprocess) program = NULL;

  g_subprocess_launcher_unsetenv (launcher, "GTK_A11Y");
  g_subprocess_launcher_setenv (launcher, "AT_SPI_BUS_ADDRESS", g_getenv ("DBUS_SESSION_BUS_ADDRESS"), TRUE);
  g_subprocess_launcher_setenv (launcher, "G_DEBUG", "", TRUE);
  registry = g_subprocess_launcher_spawn (launcher, NULL, REGISTRY_PROGRAM, NULL);
  if (registry == NULL)
    {
      g_test_skip ("needs at-spi2-core");
      return;
    }

  ember_ui_wait_until (has_node ("."));
  g_subprocess_launcher_setenv (launcher, "G_DEBUG", "fatal-warnings", TRUE);
  program = g_subprocess_launcher_spawn (launcher, NULL, EMBER_TEST_APP, "--thread", "main", path, NULL);
  ember_ui_wait_until (has_node ("^window\\|spoken.json"));
  g_assert_true (has_node ("\\|Timeline\\|"));
  ember_ui_wait_until (has_node ("^(table )?row\\|parse, Self 2\\.00 ms, Total 2\\.00 ms"));

  g_assert_false (has_node ("\\|EmberTableLine\\||button\\|Self Before"));
  g_assert_true (has_node ("button\\|Self\\|Sorted descending"));

  /* GTK names a control that has no label after its class. */
  g_assert_false (has_node ("^[a-z ]*button\\|(Gtk\\w+|Adw\\w+)?\\|"));

  ember_ui_xdotool ("search --onlyvisible --name spoken.json windowfocus --sync");
  ember_ui_press_keys ("Up Up Up");
  ember_ui_wait_until (has_node ("\\|Flame Graph\\|parse\\b.*2\\.00 ms.*20\\.0%"));

  ember_ui_press_keys ("ctrl+e");
  ember_ui_wait_until (has_node ("^dialog\\|Export"));
  g_assert_true (has_node ("^(text box|entry)\\|Title\\|"));
  g_assert_true (has_node ("^(text box|entry)\\|Note\\|"));
  g_assert_true (has_node ("\\|Format\\|.*SVG"));

  g_subprocess_send_signal (program, SIGTERM);
  g_assert_true (g_subprocess_wait_check (program, NULL, NULL));
  g_subprocess_force_exit (registry);
}

int
main (int argc, char **argv)
{
  ember_window_test_init (&argc, &argv);

  g_test_add_func ("/accessibility/screen-reader", test_screen_reader);

  return g_test_run ();
}
