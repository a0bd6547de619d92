/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gstdio.h>
#include <sys/stat.h>

#include "ember-saved-view.h"
#include "ember-strv.h"
#include "ember-test.h"

#define HEAD "[Emberline View]\nversion=1\n[Options]\n"
#define TAIL "\n[Fingerprints]\n"

static char *
read_text (const char *path)
{
  char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

/* Saves a view of a new trace, and returns its path. */
static char *
save (const char *view, const char *trace, const char *options)
{
  g_autofree char *trace_path = ember_test_write (trace, "main;lex 3\nmain;draw 5\n", -1);
  g_autoptr (EmberRequest) request = ember_test_parse_request (options);
  g_autoptr (EmberDocument) document = NULL;
  g_autoptr (GError) error = NULL;
  char *path = ember_test_write (view, "", -1);

  ember_strv_add (&request->files, trace_path);
  document = ember_document_load (request, (const char *const *) request->files, TRUE, NULL, NULL);
  ember_saved_view_write (request, document, NULL, path, &error);
  g_assert_no_error (error);
  return path;
}

static void
assert_cli (int status, const char *out_part, const char *err_part, const char *command, const char *first,
            const char *second)
{
  g_autofree char *out = NULL;
  g_autofree char *err = NULL;

  g_assert_cmpint (ember_test_run_cli (&out, &err, command, first, second, NULL), ==, status);
  if (!g_regex_match_simple (out_part, out, G_REGEX_DOTALL, 0) || !g_regex_match_simple (err_part, err, 0, 0))
    g_error ("Wanted %s and %s in: %s%s", out_part, err_part, out, err);
}

static void
test_round_trip (void)
{
  const char *options =
      "--range=1ms:2s --thread=' 7' --thread='8  ' --hide='a\t' --drop='b;\\c' --hide=d --collapse-recursion "
      "--by-thread --by=name --base-range=0ns:5ms --shares --side=before "
      "--search='a|b' --regex --sort=off_cpu --reverse --tree --view=chart --icicle --visible=3ms:4ms "
      "'--zoom=main;a\\;b' --select=g '--note=two\nlines [x]=ü'";
  g_autoptr (EmberRequest) wanted = ember_test_parse_request (options);
  g_autofree char *path = save ("trip/views/v.emberline", "trip/50% \351;#.folded", options);
  g_autofree char *old = ember_test_dup_scratch ("trip");
  g_autofree char *moved = ember_test_dup_scratch ("moved");
  g_autofree char *moved_view = g_build_filename (moved, "views", "v.emberline", NULL);
  g_autofree char *text = read_text (path);
  g_auto (EmberSavedView) view = { 0 };

  g_assert_nonnull (strstr (text, "\nfile=../50%25 %E9;#.folded\n"));
  g_assert_no_errno (g_rename (old, moved));
  g_assert_true (ember_saved_view_read (&view, moved_view, NULL));
  g_assert_cmpint (ember_request_compare (view.request, wanted), ==, 0);
  g_assert_null (view.missing);
  g_assert_null (view.changed);
}

/* As the first release that saved views wrote it. */
static void
test_version_1 (void)
{
  g_autoptr (EmberRequest) wanted = ember_test_parse_request (
      "'--note=Why is it slow?\nSee the lock.' --thread=main --thread=db '--hide=^malloc$' --drop=idle "
      "--hide=free --bottom-up --sort=total --view=chart --visible=1ms:2ms '--select-path=main;a\\;b'");
  g_auto (EmberSavedView) view = { 0 };

  g_assert_true (
      ember_saved_view_read (&view, ember_test_get_source ("session/fixtures/version-1.emberline"), NULL));
  g_assert_cmpint (ember_request_compare (view.request, wanted), ==, EMBER_REQUEST_BASELINE);
  g_assert_true (g_str_has_suffix (view.request->files[0], "/session/fixtures/runs/100% new.folded"));
  g_assert_true (g_str_has_suffix (view.request->base_files[0], "/session/old.folded"));
}

static void
test_in_place_of_a_file (void)
{
  g_autofree char *path = save ("use/v.emberline", "use/a.folded", "--drop=draw");
  g_autofree char *other = ember_test_write ("use/b.folded", "main;lex 4\n", -1);
  g_autofree char *comparing =
      ember_test_write ("use/c.emberline",
                        "\xef\xbb\xbf[Emberline View]\r\nversion=1\r\n[Options]\r\nfile = "
                        "b.folded\r\nbase=a.folded\r\nshares=false\r\n[Fingerprints]\r\n",
                        -1);
  g_autofree char *over_trace = g_strconcat ("--output=", other, NULL);
  g_autofree char *over_view = g_strconcat ("--output=", comparing, NULL);

  assert_cli (0, "3 in all", "^$", "table", path, NULL);
  assert_cli (0, "0 in all", "^$", "table", path, "--drop=lex");
  assert_cli (0, "^main;lex 3\n$", "^$", "export", path, "--format=folded");
  assert_cli (0, "a.folded", "^$", "info", path, NULL);
  assert_cli (0, "Callers", "^$", "function", "lex", path);
  assert_cli (0, "4 before, 3 after", "^$", "diff", other, path);
  assert_cli (0, "8 before, 4 after", "^$", "diff", path, other);
  assert_cli (0, "8 before, 4 after", "^$", "diff", comparing, NULL);
  assert_cli (0, "4 in all", "^$", "table", comparing, NULL);
  assert_cli (2, "^$", "cannot be merged", "table", path, other);
  assert_cli (2, "^$", "b.folded", "table", comparing, over_trace);
  assert_cli (2, "^$", "c.emberline", "table", comparing, over_view);
}

/* A baseline that shows all of its trace is not cut to the range or the threads of the other view. */
static void
test_two_views (void)
{
  g_autofree char *trace = ember_test_write ("two/t.json",
                                             "[{\"ph\":\"X\",\"name\":\"a\",\"tid\":1,\"ts\":0,\"dur\":800},"
                                             "{\"ph\":\"X\",\"name\":\"b\",\"tid\":2,\"ts\":0,\"dur\":100}]",
                                             -1);
  g_autofree char *whole = ember_test_write ("two/whole.emberline", HEAD "file=t.json" TAIL, -1);
  g_autofree char *part =
      ember_test_write ("two/part.emberline", HEAD "file=t.json\nrange=:200us\nthread=1" TAIL, -1);
  g_autofree char *out = NULL;
  g_autofree char *err = NULL;

  assert_cli (0, "900.µs before, 200.µs after", "^$", "diff", whole, part);
  assert_cli (0, "200.µs before, 900.µs after", "^$", "diff", part, whole);

  g_assert_cmpint (ember_test_run_cli (&out, &err, "diff", "--range=:300us", "--thread=1", whole, part, NULL),
                   ==, 0);
  g_assert_true (g_regex_match_simple ("300.µs before, 300.µs after", out, 0, 0));
}

static void
test_edited_by_hand (void)
{
  static const char text[] =
      "[Emberline View] \rversion=1 \r[Options]\rfile=a.folded \rdrop=draw\t \r[Fingerprints]\r";
  gsize size;
  g_autofree char *utf16 = g_convert (text, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
  g_autofree char *trace = ember_test_write ("hand/a.folded", "main;lex 3\nmain;draw 5\n", -1);
  g_autofree char *path = ember_test_write ("hand/v.emberline", utf16, (gssize) size);

  assert_cli (0, "3 in all", "^$", "table", path, NULL);
}

static void
test_changed_and_missing (void)
{
  g_autofree char *path = save ("lost/v.emberline", "lost/a.folded", "");
  g_autofree char *trace = ember_test_write ("lost/a.folded", "main;lex 4\nmain;draw 5\n", -1);

  assert_cli (0, "\"warnings\".*has changed since", "a.folded has changed since .*v.emberline was saved",
              "table", path, "--format=json");
  g_assert_no_errno (g_unlink (trace));
  assert_cli (1, "^$", "v.emberline: .*a.folded, which is missing", "table", path, NULL);
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "", "damaged" },
    { "\001\377 binary", "damaged" },
    { "[Emberline View]\nversion=2\n[Options]\nnew=1", "version 2.*newer" },
    { HEAD "file=a.folded\nhide=le", "cut short" },
    { HEAD TAIL, "names no trace" },
    { HEAD "file=a.folded\nrange=soon" TAIL, "at “range”" },
    { HEAD "file=a.folded\nhide=a\nhide=b" TAIL, "at “hide”.*twice" },
    { HEAD "file=a.folded\nbottom-up=maybe" TAIL, "at “bottom-up”.*true" },
    { HEAD "file=a.folded\nhide=a\\w+" TAIL, "at “hide”.*backslash" },
    { HEAD "file=a.folded\nhide=a\\w\\" TAIL, "at “hide”.*backslash" },
    { HEAD "file=a.folded" TAIL "\nhide=a", "at “hide”.*under “.Options.”" },
    { HEAD "file=a.folded\nslowest=5%" TAIL, "need --function" },
    { HEAD "file=a.folded\noutput=written" TAIL, "at “output”.*no such option" },
    { HEAD "file=a.folded\nsource-root=." TAIL, "no such option" },
    { HEAD "file=a%00" TAIL, "not a path" },
    { HEAD "file=-" TAIL, "missing" },
    { HEAD "file=pipe" TAIL, "missing" },
    { HEAD "file=a.folded\nsymbols=pipe" TAIL, "missing" },
    { HEAD "file=v.emberline" TAIL, "format" },
  };
  g_autofree char *trace = ember_test_write ("bad/a.folded", "main 1\n", -1);
  g_autofree char *fifo = ember_test_dup_scratch ("bad/pipe");

  g_assert_no_errno (mkfifo (fifo, 0600));
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = ember_test_write ("bad/v.emberline", cases[i][0], -1);
      g_autofree char *message = g_strconcat ("v.emberline: .*", cases[i][1], NULL);

      assert_cli (1, "^$", message, "table", path, NULL);
    }
}

static void
test_nothing_is_overwritten (void)
{
  const char *newer = "[Emberline View]\nversion=9\n";
  g_autofree char *trace = ember_test_write ("kept/a.folded", "main 1\n", -1);
  g_autofree char *path = ember_test_write ("kept/v.emberline", newer, -1);
  g_autoptr (EmberRequest) request = ember_request_new ();
  g_autofree char *view_text = NULL;
  g_autofree char *trace_text = NULL;

  ember_strv_add (&request->files, trace);
  g_assert_false (ember_saved_view_write (request, NULL, NULL, path, NULL));
  g_assert_false (ember_saved_view_write (request, NULL, NULL, trace, NULL));
  view_text = read_text (path);
  trace_text = read_text (trace);
  g_assert_cmpstr (view_text, ==, newer);
  g_assert_cmpstr (trace_text, ==, "main 1\n");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/saved-view/round-trip", test_round_trip);
  g_test_add_func ("/saved-view/version-1", test_version_1);
  g_test_add_func ("/saved-view/in-place-of-a-file", test_in_place_of_a_file);
  g_test_add_func ("/saved-view/edited-by-hand", test_edited_by_hand);
  g_test_add_func ("/saved-view/changed-and-missing", test_changed_and_missing);
  g_test_add_func ("/saved-view/refusals", test_refusals);
  g_test_add_func ("/saved-view/nothing-is-overwritten", test_nothing_is_overwritten);
  g_test_add_func ("/saved-view/two-views", test_two_views);
  return g_test_run ();
}
