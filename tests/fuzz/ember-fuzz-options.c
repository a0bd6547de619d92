/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The target for the command line and saved views: times, ranges, shares, sizes, paths and patterns. */

#include "ember-fuzz-private.h"

#include "ember-arguments.h"
#include "ember-saved-view.h"
#include "ember-test.h"

/* A picture is too slow at its largest. */
#define MAX_WIDTH_PX 400

static const char script[] =
    "@main 0+main 10+parse 20+read 25~blocked 40~running 45- 50- 60+parse 65+parse 70- 80- "
    "90+draw 95- 100- @io 5+main 15+read 30- 85-";

static const char plain_view[] = "[Emberline View]\nversion=1\n[Options]\nnote=Why?\\nSee.\n"
                                 "file=view.emberline\nthread=main\nthread.2=db\nhide=^malloc$\n"
                                 "bottom-up=true\n[Fingerprints]\nfile=11-0000000000000000\n";
static const char chart_view[] = "[Emberline View]\nversion=1\n[Options]\nfile=100%25 new\nbase=old\n"
                                 "sort=total\nview=chart\nno-icicle=true\nvisible=1ms:2ms\n"
                                 "select-path=main;a\\\\;b\n[Fingerprints]\n";

void
ember_fuzz_add_options (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  static const char *const lines[] = {
    "--range=10ns:0.08us\n--thread=main\n--thread=#2\n--metric=wall\n--by-thread\n--max-memory=1.5G",
    "--focus=parse\n--hide=^re.d$\n--drop=draw\n--hide-module=libc\n--collapse-recursion\n--bottom-up",
    "--focus-path=main;parse\n--by=module\n--by-process\n--state=on\n--input-format=folded\n--symbols=a.nm",
    "--base-range=:50ns\n--base-thread=io\n--shares\n--side=before\n--sort=change\n--reverse",
    "--base=old\n--base-all-threads\n--search=p.*e\n--regex\n--zoom=main;parse\n--icicle\n--theme=dark",
    "--function=parse\n--slowest=25%\n--source-root=src\n--title=Slow\n--width=300\n--scale=0.5",
    "--function=parse\n--call-path=main;parse\n--band=1ns:30ns\n--view=hotcold\n--color-by=module",
    "--view=chart\n--range=0,02us:\n--max-nodes=2\n--min-share=0.5%\n--node-filter=a\n--no-compare",
    "--split-by=key\n--label=key=value\n--marker=frame\n--follow-waits\n--hide-idle\n--own-code",
    plain_view,
    chart_view,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    g_ptr_array_add (seeds, g_bytes_new_static (lines[i], strlen (lines[i])));
}

/* The first of @arguments stands for the program. */
static EmberRequest *
parse (const char *const *arguments, GError **error)
{
  g_auto (GStrv) rest = g_strdupv ((GStrv) arguments);

  return ember_test_parse_arguments (&rest, error);
}

static GStrv
print (const EmberRequest *request)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add (builder, "emberline");
  ember_request_append_arguments (request, EMBER_REQUEST_ALL, builder);
  return g_strv_builder_end (builder);
}

/* Copy as Command relies on this. */
static void
check_round_trip (const EmberRequest *request)
{
  g_auto (GStrv) printed = print (request);
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberRequest) again = parse ((const char *const *) printed, &error);
  g_auto (GStrv) printed_again = NULL;

  g_assert_no_error (error);
  printed_again = print (again);
  g_assert_cmpstrv (printed_again, printed);
}

static EmberRequest *
parse_lines (GBytes *bytes, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  g_autofree char *text = g_strdup_printf ("emberline\n%.*s", (int) size, size > 0 ? data : "");
  g_auto (GStrv) arguments = g_strsplit (text, "\n", -1);
  g_autoptr (GError) cause = NULL;
  EmberRequest *request = parse ((const char *const *) arguments, &cause);

  /* GLib quotes an unknown option byte for byte. */
  if (request == NULL)
    ember_fail (error, EMBER_ERROR_USAGE, "Refused");

  return request;
}

/* The files that a view names are read for their fingerprints, so its paths must not lead anywhere. */
static gboolean
has_slash (GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  return memchr (data, '/', size) != NULL || memmem (data, size, "%2f", 3) != NULL
         || memmem (data, size, "%2F", 3) != NULL;
}

static gboolean
run_view (GBytes *bytes, EmberJob *job, GError **error)
{
  static const char entry[] = "folder/view" EMBER_SAVED_VIEW_SUFFIX;
  g_autoptr (EmberScratch) scratch = ember_scratch_new (job, NULL);
  g_autofree char *path = g_build_filename (ember_scratch_get_path (scratch), entry, NULL);
  g_auto (EmberSavedView) view = { 0 };

  if (has_slash (bytes))
    return ember_fail (error, EMBER_ERROR_USAGE, "Refused");

  ember_fuzz_add_scratch_file (scratch, entry, bytes, job);
  return ember_saved_view_read (&view, path, error);
}

gboolean
ember_fuzz_run_options (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (EmberRequest) request = NULL;

  if (ember_fuzz_has_prefix (bytes, "["))
    return run_view (bytes, job, error);

  request = parse_lines (bytes, error);
  if (request != NULL)
    check_round_trip (request);

  return request != NULL;
}

gboolean
ember_fuzz_use_options (GBytes *bytes, EmberJob *job, GError **error)
{
  g_autoptr (EmberRequest) request = parse_lines (bytes, error);
  g_autoptr (EmberProfile) profile = NULL;

  if (request == NULL)
    return FALSE;

  request->width_px = CLAMP (request->width_px, 1, MAX_WIDTH_PX);
  request->scale = MIN (request->scale, 1);
  profile = ember_test_profile_from_script (script);
  ember_fuzz_use_request (request, profile, g_bytes_hash (bytes), job);

  return TRUE;
}
