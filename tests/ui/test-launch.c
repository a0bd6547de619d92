/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <libglib-testing/dbus-queue.h>

#include "ember-launch.h"
#include "ember-ui-test.h"

#define NAME "org.freedesktop.FileManager1"
#define PATH "/org/freedesktop/FileManager1"

static const char interface_xml[] = "<node><interface name='" NAME "'><method name='ShowItems'>"
                                    "<arg type='as' direction='in'/><arg type='s' direction='in'/>"
                                    "</method></interface></node>";

static void
serve (GtDBusQueue *queue, gpointer user_data)
{
  g_auto (GStrv) uris = NULL;
  const char *startup_id;
  g_autoptr (GDBusMethodInvocation) invocation =
      gt_dbus_queue_assert_pop_message (queue, PATH, NAME, "ShowItems", "(^as&s)", &uris, &startup_id);

  g_assert_cmpstrv (uris, ((const char *[]){ "file:///pictures/slow%20start.svg", NULL }));
  g_dbus_method_invocation_return_value (invocation, NULL);
}

static void
test_show_in_folder (void)
{
  g_autoptr (GtDBusQueue) queue = gt_dbus_queue_new ();
  g_autoptr (GDBusNodeInfo) node = g_dbus_node_info_new_for_xml (interface_xml, NULL);
  g_autoptr (GFile) file = g_file_new_for_path ("/pictures/slow start.svg");
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_true (gt_dbus_queue_connect (queue, NULL));
  gt_dbus_queue_own_name (queue, NAME);
  g_assert_cmpuint (gt_dbus_queue_export_object (queue, PATH, node->interfaces[0], NULL), !=, 0);
  gt_dbus_queue_set_server_func (queue, serve, NULL);

  ember_launch_show_in_folder (gt_dbus_queue_get_client_connection (queue), file, NULL,
                               ember_ui_keep_result_cb, &result);
  ember_ui_wait_until (result != NULL);
  ember_launch_finish (result, &error);
  g_assert_no_error (error);

  gt_dbus_queue_disconnect (queue, TRUE);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/launch/show-in-folder", test_show_in_folder);

  return g_test_run ();
}
