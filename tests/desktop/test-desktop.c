/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Installs into a scratch folder, and meets the result as a file manager does. */

#include "config.h"

#include "ember-test.h"

#include <cairo.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define ARGV(...) ((const char *[]){ __VA_ARGS__, NULL })
#define DESKTOP_ID EMBER_APP_ID ".desktop"
#define VIEW_TYPE "application/x-emberline-view"
#define VIEW "[Emberline View]\nversion=1\n[Options]\nfile=viewed.folded\n[Fingerprints]\n"

/* Prints the process of the window whose title matches $1. A search fails when any window closes
 * meanwhile. */
#define AWAIT_WINDOW                                                                                         \
  "timeout 60 sh -c 'until xdotool search --name \"$0\" getwindowpid; do sleep 0.1; done' \"$1\""

typedef struct
{
  const char *name;
  const char *type;
  const char *fixture;
  const char *conversion; /* of the fixture by emberline-cli, or "gunzip" */
} Trace;

static const Trace traces[] = {
  { "buffered.trace", "application/x-android-method-trace", "loaders/android/fixtures/v3.trace" },
  { "streamed.trace", "application/x-android-method-trace", "loaders/android/fixtures/stream.trace" },
  { "node.cpuprofile", "application/x-v8-profile+json",
    "loaders/cpuprofile/fixtures/negative-deltas.cpuprofile" },
  { "fprof.trace", "application/x-erlang-trace", "loaders/erlang/fixtures/dump-flat.trace.gz", "gunzip" },
  { "dbg.trace", "application/x-erlang-trace", "loaders/erlang/fixtures/caller-line-otp29.trace.gz",
    "gunzip" },
  { "etpf.tzip", "application/x-erlang-trace", "loaders/erlang/fixtures/etpf-flat.tzip" },
  { "profile.prof", "application/x-pstats", "loaders/pstats/fixtures/python3.6.pstats" },
  { "costs.out", "application/x-kcachegrind", "loaders/callgrind/fixtures/recursion.out" },
  { "threads", "text/x-stacks", "loaders/stacks-text/fixtures/jstack.txt" },
  { "stacks.folded", "text/x-folded-stacks", "loaders/ctf/fixtures/late-start.folded" },
  { "firefox.json", "application/x-gecko-profile+json", "loaders/gecko/fixtures/processed.json" },
  { "perf.data", "application/x-perf-data", "loaders/perf/fixtures/hotcold-fp.perf.data.gz", "gunzip" },
  { "app.pftrace", "application/x-perfetto-trace", "loaders/perfetto/fixtures/atrace.pftrace" },
  { "atrace-output", "application/x-systrace", "loaders/systrace/fixtures/app.txt" },
  { "recording", "application/x-jfr", "loaders/jfr/fixtures/lock.jfr.gz", "gunzip" },
  { "sampled.trace", "application/x-simpleperf", "loaders/simpleperf/fixtures/off-cpu.trace" },
  { "capture", "application/x-sysprof-capture", "loaders/sysprof/fixtures/sysprof-51.syscap.gz", "gunzip" },
  { "block.pprof", "application/x-pprof", "loaders/pprof/fixtures/go-block.pb.gz" },
  { "speedscope.json", "application/x-speedscope+json", "loaders/speedscope/fixtures/evented.json",
    "speedscope" },
  { "ruby.dump", "application/x-stackprof", "loaders/stackprof/fixtures/shop.dump" },
  { "ruby.json", "application/x-stackprof+json", "loaders/stackprof/fixtures/shop-b.json" },
  { "chrome.json", "application/x-trace-event+json", "loaders/trace-event/fixtures/compass-graft.json" },
};

static char *stage;

/* Where the installation has put what belongs in @folder. */
static char *
dup_staged (const char *folder, const char *relative)
{
  return g_build_filename (stage, folder, relative, NULL);
}

/* What the command printed. Its errors go to @err, and it must then fail; without @err it must succeed. */
static char *
run (const char **argv, char **err)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *messages = NULL;
  char *out = NULL;
  int status;

  g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &messages, &status,
                &error);
  g_assert_no_error (error);
  if ((status == 0) != (err == NULL))
    g_error ("%s ended with wait status %d: %s%s", argv[0], status, out, messages);

  if (err != NULL)
    *err = g_steal_pointer (&messages);
  return out;
}

static void
run_quietly (const char **argv)
{
  g_free (run (argv, NULL));
}

static gboolean
skip_without (const char *program)
{
  g_autofree char *path = g_find_program_in_path (program);

  if (path == NULL)
    g_test_skip_printf ("needs %s", program);
  return path == NULL;
}

static void
prepend_to_variable (const char *name, const char *folder, const char *fallback)
{
  const char *old = g_getenv (name);
  g_autofree char *value = g_strconcat (folder, ":", old != NULL ? old : fallback, NULL);

  g_setenv (name, value, TRUE);
}

/* A staged installation leaves the caches to the package manager. */
static void
install (void)
{
  g_autofree char *bin = dup_staged (BINDIR, NULL);
  g_autofree char *share = dup_staged (EMBER_DATADIR, NULL);
  g_autofree char *schemas = dup_staged (EMBER_DATADIR, "glib-2.0/schemas");
  g_autofree char *mime = dup_staged (EMBER_DATADIR, "mime");
  g_autofree char *applications = dup_staged (EMBER_DATADIR, "applications");

  prepend_to_variable ("PATH", bin, "/usr/bin");
  prepend_to_variable ("XDG_DATA_DIRS", share, "/usr/share");
  g_unsetenv ("GSETTINGS_SCHEMA_DIR");

  run_quietly (ARGV ("meson", "install", "-C", BUILD_ROOT, "--no-rebuild", "--destdir", stage));
  run_quietly (ARGV ("glib-compile-schemas", "--strict", schemas));
  run_quietly (ARGV ("update-mime-database", mime));
  run_quietly (ARGV ("update-desktop-database", applications));
}

static char *
write_trace (const Trace *trace)
{
  const char *fixture = ember_test_get_source (trace->fixture);
  char *path = ember_test_dup_scratch (trace->name);

  if (trace->conversion == NULL)
    run_quietly (ARGV ("cp", fixture, path));
  else if (g_str_equal (trace->conversion, "gunzip"))
    run_quietly (ARGV ("sh", "-c", "gunzip <\"$0\" >\"$1\"", fixture, path));
  else
    run_quietly (ARGV ("emberline-cli", "export", "--format", trace->conversion, "-o", path, fixture));

  return path;
}

static char *
dup_type (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInfo) info =
      g_file_query_info (file, G_FILE_ATTRIBUTE_STANDARD_CONTENT_TYPE, G_FILE_QUERY_INFO_NONE, NULL, NULL);

  g_assert_nonnull (info);
  return g_strdup (g_file_info_get_content_type (info));
}

static gboolean
is_offered_for (const char *type)
{
  g_autolist (GAppInfo) applications = g_app_info_get_all_for_type (type);

  for (GList *item = applications; item != NULL; item = item->next)
    if (g_strcmp0 (g_app_info_get_id (item->data), DESKTOP_ID) == 0)
      return TRUE;

  return FALSE;
}

static void
test_desktop_file (void)
{
  g_autofree char *path = dup_staged (EMBER_DATADIR, "applications/" DESKTOP_ID);
  g_autofree char *findings = run (ARGV ("desktop-file-validate", path), NULL);

  g_assert_cmpstr (findings, ==, "");
}

static void
test_metainfo (void)
{
  g_autofree char *path = dup_staged (EMBER_DATADIR, "metainfo/" EMBER_APP_ID ".metainfo.xml");

  if (!skip_without ("appstreamcli"))
    run_quietly (ARGV ("appstreamcli", "validate", "--no-net", path));
}

/* The icon that a file manager tries first must be installed. */
static void
assert_icon (const char *type, const char *expected)
{
  g_autoptr (GIcon) icon = g_content_type_get_icon (type);
  g_autofree char *relative = g_strdup_printf ("icons/hicolor/scalable/mimetypes/%s.svg", expected);
  g_autofree char *path = dup_staged (EMBER_DATADIR, relative);

  g_assert_cmpstr (g_themed_icon_get_names (G_THEMED_ICON (icon))[0], ==, expected);
  g_assert_true (g_file_test (path, G_FILE_TEST_IS_REGULAR));
}

/* A view of "viewed.folded", which lies beside it. */
static char *
write_view (const char *name)
{
  g_free (ember_test_write ("viewed.folded", "main;parse 1\n", -1));
  return ember_test_write (name, VIEW, -1);
}

static void
test_saved_views (void)
{
  g_autofree char *thumbnailer = dup_staged (EMBER_DATADIR, "thumbnailers/" EMBER_APP_ID ".thumbnailer");
  g_autofree char *entry = run (ARGV ("cat", thumbnailer), NULL);
  g_autofree char *by_content = write_view ("view-without-extension");
  g_autofree char *by_name = ember_test_write ("edited.emberline", "# A remark\n" VIEW, -1);
  g_autofree char *type_by_content = dup_type (by_content);
  g_autofree char *type_by_name = dup_type (by_name);

  g_assert_cmpstr (type_by_content, ==, VIEW_TYPE);
  g_assert_cmpstr (type_by_name, ==, VIEW_TYPE);
  g_assert_true (is_offered_for (VIEW_TYPE));
  assert_icon (VIEW_TYPE, EMBER_APP_ID "-view");
  g_assert_nonnull (strstr (entry, "text/x-folded-stacks"));
  g_assert_null (strstr (entry, VIEW_TYPE));
}

static void
test_types (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autofree char *path = write_trace (&traces[i]);
      g_autofree char *type = dup_type (path);

      g_assert_cmpstr (type, ==, traces[i].type);
      g_assert_true (is_offered_for (type));
      assert_icon (type, EMBER_APP_ID "-trace");
    }
}

static void
test_ordinary_files (void)
{
  static const struct
  {
    const char *name, *contents, *type;
  } files[] = {
    { "package.json", "{\"meta\": {}, \"keywords\": [\"traceEvents\"]}\n", "application/json" },
    { "notes.txt", "main;parse 12\n", "text/plain" },
    { "notes", "Look for \"traceEvents\": in the file.\n", "text/plain" },
    { "system-calls.trace", "openat(AT_FDCWD, \"a\", O_RDONLY) = 3\n", "text/plain" },
    { "queries.trace", "SLOW QUERY took 3 s\n", "text/plain" },
    { "marshal.dump", "\x04\x08{\x06:\x06xi\x06", "application/octet-stream" },
    { "backup.gz", "\x1f\x8b\x08", "application/gzip" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *path = ember_test_write (files[i].name, files[i].contents, -1);
      g_autofree char *type = dup_type (path);

      g_assert_cmpstr (type, ==, files[i].type);
      g_assert_false (is_offered_for (type));
    }

  g_assert_false (is_offered_for ("inode/directory"));
}

/* The application outlives gio, so it must not inherit a pipe that is read to its end. */
static void
run_gio (const char *verb, const char *first, const char *second)
{
  run_quietly (ARGV ("sh", "-c", "gio \"$@\" >/dev/null 2>&1", "gio", verb, first, second));
}

/* The process of the window that is named after the file, once there is one. */
static char *
wait_for_window (const char *name)
{
  g_autofree char *title = g_strdup_printf ("^%s .* Emberline$", name);

  return run (ARGV ("sh", "-c", AWAIT_WINDOW, "sh", title), NULL);
}

static void
test_open (void)
{
  g_autofree char *desktop_file = dup_staged (EMBER_DATADIR, "applications/" DESKTOP_ID);
  g_autofree char *view = write_view ("saved.emberline");
  g_autofree char *process = NULL;

  if (skip_without ("xdotool") || skip_without ("gio"))
    return;

  /* What Open With does. */
  run_gio ("launch", desktop_file, ember_test_get_source ("loaders/uftrace/fixtures/auto-args.data"));
  process = wait_for_window ("auto-args.data");

  for (gsize i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autofree char *path = write_trace (&traces[i]);
      g_autofree char *owner = NULL;

      run_gio ("open", path, NULL);
      owner = wait_for_window (traces[i].name);
      g_assert_cmpstr (owner, ==, process);
    }

  run_gio ("open", view, NULL);
  g_free (wait_for_window ("viewed.folded"));

  run_quietly (ARGV ("kill", g_strchomp (process)));
}

static void
test_thumbnails (void)
{
  g_autofree char *program = dup_staged (LIBEXECDIR, "emberline-thumbnailer");
  g_autofree char *picture = ember_test_dup_scratch ("thumbnail.png");

  for (gsize i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autofree char *path = write_trace (&traces[i]);
      cairo_surface_t *image;
      const guint32 *pixels;

      if (g_str_equal (traces[i].type, "application/x-perf-data"))
        continue;

      run_quietly (ARGV (program, path, picture, "128"));
      image = cairo_image_surface_create_from_png (picture);
      g_assert_cmpint (cairo_image_surface_get_width (image), ==, 128);
      g_assert_cmpint (cairo_image_surface_get_height (image), ==, 128);

      /* Some row differs from the one above it. */
      pixels = (const guint32 *) cairo_image_surface_get_data (image);
      g_assert_cmpint (memcmp (pixels, pixels + 128, sizeof *pixels * 128 * 127), !=, 0);
      cairo_surface_destroy (image);
      g_assert_no_errno (g_unlink (picture));
    }
}

static void
assert_no_thumbnail (const char *path, const char *size, const char *reason)
{
  g_autofree char *program = dup_staged (LIBEXECDIR, "emberline-thumbnailer");
  g_autofree char *picture = ember_test_dup_scratch ("refused.png");
  g_autofree char *err = NULL;

  g_free (run (ARGV (program, path, picture, size), &err));
  g_assert_nonnull (strstr (err, reason));
  g_assert_false (g_file_test (picture, G_FILE_TEST_EXISTS));
}

static void
test_thumbnail_refusals (void)
{
  g_autofree char *small = ember_test_write ("small.folded", "main;parse 1\n", -1);
  g_autofree char *large = ember_test_write ("large.folded", "main;parse 1\n", -1);
  g_autofree char *prose = ember_test_write ("prose.folded", "No stacks here.\n", -1);
  g_autofree char *fifo = ember_test_dup_scratch ("fifo.folded");

  g_assert_no_errno (truncate (large, (64 << 20) + 1));
  g_assert_no_errno (mkfifo (fifo, 0600));

  assert_no_thumbnail (large, "128", "64 MiB");
  assert_no_thumbnail (fifo, "128", "regular files");
  assert_no_thumbnail (prose, "128", "prose.folded");
  assert_no_thumbnail (small, "100000", "100000");
}

/* Runs a shell command that sees empty folders in place of the source and build trees. */
static char *
run_without_trees (const char *script, const char *argument)
{
  return run (ARGV ("bwrap", "--dev-bind", "/", "/", "--tmpfs", BUILD_ROOT, "--tmpfs", SOURCE_ROOT, "--chdir",
                    "/", "sh", "-c", script, argument),
              NULL);
}

static gboolean
skip_without_namespaces (void)
{
  int status = -1;

  g_spawn_command_line_sync ("bwrap --dev-bind / / true", NULL, NULL, &status, NULL);
  if (status != 0)
    g_test_skip ("needs a working bwrap");
  return status != 0;
}

static void
test_stands_alone (void)
{
  g_autofree char *sample = dup_staged (EMBER_DATADIR, "emberline/shop.tar.xz");
  g_autofree char *manual = dup_staged (EMBER_DATADIR, "doc/emberline/window.md");
  g_autofree char *ctf = ember_test_dup_scratch ("ctf");
  g_autofree char *table = NULL;
  g_autofree char *summary = NULL;

  g_assert_true (g_file_test (manual, G_FILE_TEST_IS_REGULAR));
  if (skip_without_namespaces () || skip_without ("xdotool"))
    return;

  table = run_without_trees ("emberline-cli table \"$0\"", sample);
  g_assert_nonnull (strstr (table, "main"));

  /* Without a bus, it cannot hand the file to another instance. */
  g_free (run_without_trees ("DBUS_SESSION_BUS_ADDRESS=disabled: emberline \"$0\" & trap 'kill $!' EXIT; "
                             "set -- '^shop.* Emberline$'; " AWAIT_WINDOW,
                             sample));

  run_quietly (ARGV ("cp", "-r", ember_test_get_source ("loaders/ctf/fixtures/late-start"), ctf));
  summary = run_without_trees ("emberline-cli info \"$0\"", ctf);
  g_assert_nonnull (strstr (summary, "LTTng trace"));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  stage = ember_test_dup_scratch ("stage");
  install ();

  g_test_add_func ("/desktop/desktop-file", test_desktop_file);
  g_test_add_func ("/desktop/metainfo", test_metainfo);
  g_test_add_func ("/desktop/types", test_types);
  g_test_add_func ("/desktop/saved-views", test_saved_views);
  g_test_add_func ("/desktop/ordinary-files", test_ordinary_files);
  g_test_add_func ("/desktop/thumbnails", test_thumbnails);
  g_test_add_func ("/desktop/thumbnail-refusals", test_thumbnail_refusals);
  g_test_add_func ("/desktop/open", test_open);
  g_test_add_func ("/desktop/stands-alone", test_stands_alone);
  return g_test_run ();
}
