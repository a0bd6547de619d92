/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-axis.h"
#include "ember-limits.h"
#include "ember-test.h"

static void
assert_label (const EmberTicks *ticks, guint index, const char *expected)
{
  g_autofree char *label = ember_ticks_format (ticks, index);

  g_assert_cmpstr (label, ==, expected);
}

static void
test_round_ticks (void)
{
  EmberTicks ticks = ember_axis_get_ticks (&(EmberAxis){ { 1100000000, 3100000000 }, 400 }, 7);

  g_assert_cmpint (ticks.step_ns, ==, 500000000);
  g_assert_cmpuint (ticks.count, ==, 4);
  assert_label (&ticks, 0, "1.5 s");
  assert_label (&ticks, 3, "3.0 s");

  ticks = ember_axis_get_ticks (&(EmberAxis){ { 86400000000001, 86400000000003 }, 1000 }, 7);
  g_assert_cmpuint (ticks.count, ==, 3);
  assert_label (&ticks, 1, "24 h 0 min 0.000000002 s");
}

static void
test_labels_have_room (void)
{
  for (gint64 length_ns = 1; length_ns < EMBER_MAX_MAGNITUDE / 3; length_ns *= 3)
    {
      gint64 start_ns =
          g_test_rand_int_range (0, 1000) * (EMBER_MAX_MAGNITUDE >> g_test_rand_int_range (10, 62));
      EmberAxis axis = { { start_ns, start_ns + length_ns }, 900 };
      EmberTicks ticks = ember_axis_get_ticks (&axis, 7);

      for (guint i = 0; i < ticks.count; i++)
        {
          g_autofree char *label = ember_ticks_format (&ticks, i);

          g_assert_cmpint (ember_ticks_get_time (&ticks, i), >=, axis.range.start_ns);
          g_assert_cmpint (ember_ticks_get_time (&ticks, i), <=, axis.range.end_ns);
          g_assert_cmpfloat (ember_axis_get_x (&axis, start_ns + ticks.step_ns), >,
                             7.0 * g_utf8_strlen (label, -1));
        }
    }
}

static void
test_zoom_and_pan (void)
{
  EmberAxis axis = { { 1000, 2000 }, 100 };

  g_assert_true (ember_range_equal (ember_axis_zoom (&axis, 20, 0.5, 5000), (EmberRange){ 1100, 1600 }));
  g_assert_true (ember_range_equal (ember_axis_zoom (&axis, 20, 1e30, 5000), (EmberRange){ 0, 5000 }));
  g_assert_true (ember_range_equal (ember_axis_pan (&axis, 10, 5000), (EmberRange){ 1100, 2100 }));
  g_assert_true (ember_range_equal (ember_axis_pan (&axis, 1e9, 5000), (EmberRange){ 4000, 5000 }));

  for (guint i = 0; i < 100; i++)
    axis.range = ember_axis_zoom (&axis, 50, 0.9, 5000);
  g_assert_cmpint (axis.range.end_ns - axis.range.start_ns, ==, 1);

  for (guint i = 0; i < 100; i++)
    axis.range = ember_axis_zoom (&axis, 50, 1.1, 5000);
  g_assert_true (ember_range_equal (axis.range, (EmberRange){ 0, 5000 }));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/axis/round-ticks", test_round_ticks);
  g_test_add_func ("/axis/labels-have-room", test_labels_have_room);
  g_test_add_func ("/axis/zoom-and-pan", test_zoom_and_pan);
  return g_test_run ();
}
