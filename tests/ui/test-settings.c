/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the first release stored, in fixtures/settings-1.ini, must load whole in every later one. */

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>

#include "ember-settings.h"
#include "ember-test.h"

#define GROUP "org/emberline/Emberline"

static void
test_version_1 (void)
{
  g_autoptr (GKeyFile) stored = g_key_file_new ();
  g_autofree char *copy = ember_test_dup_scratch ("settings.ini");
  g_autoptr (GSettingsSchema) schema = NULL;
  g_autoptr (GSettingsBackend) backend = NULL;
  g_autoptr (GSettings) settings = NULL;
  g_autoptr (EmberRequest) usual = NULL;
  g_auto (GStrv) keys = NULL;

  g_assert_true (
      g_key_file_load_from_file (stored, ember_test_get_source ("ui/fixtures/settings-1.ini"), 0, NULL));
  g_assert_true (g_key_file_save_to_file (stored, copy, NULL));
  g_object_get (ember_settings_get (), "settings-schema", &schema, NULL);
  backend = g_keyfile_settings_backend_new (copy, "/", NULL);
  settings = g_settings_new_full (schema, backend, NULL);

  keys = g_key_file_get_keys (stored, GROUP, NULL, NULL);
  g_assert_cmpuint (g_strv_length (keys), ==, 14);
  for (gsize i = 0; keys[i] != NULL; i++)
    {
      g_autofree char *wanted = g_key_file_get_value (stored, GROUP, keys[i], NULL);
      g_autoptr (GVariant) value = g_settings_get_value (settings, keys[i]);
      g_autofree char *found = g_variant_print (value, FALSE);

      g_assert_cmpstr (found, ==, wanted);
      g_settings_set_value (ember_settings_get (), keys[i], value);
    }

  usual = ember_settings_dup_usual_request ();
  g_assert_cmpint (usual->view.coloring, ==, EMBER_COLORING_CATEGORY);
  g_assert_cmpint (usual->view.order, ==, EMBER_ORDER_ALPHABETICAL);
  g_assert_true (usual->view.icicle);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/settings/version-1", test_version_1);
  return g_test_run ();
}
