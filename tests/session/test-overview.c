/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-overview.h"
#include "ember-test.h"

static GArray *
find (EmberProfile *profile, const EmberRequest *request, gboolean quick)
{
  g_autoptr (EmberDocument) document = ember_document_new ((const char *[]){ "test", NULL }, profile);
  g_autoptr (EmberResult) result = ember_result_new (request, document, NULL, NULL, NULL, NULL);

  g_assert_no_error (result->comparison_error);
  return ember_overview_new (result, quick, NULL, NULL);
}

/* A line "kind: text" for each finding. */
static char *
tell (const GArray *findings)
{
  GString *lines = g_string_new (NULL);

  for (guint i = 0; i < findings->len; i++)
    g_string_append_printf (lines, "%s: %s\n",
                            ember_finding_kind_get_id (g_array_index (findings, EmberFinding, i).kind),
                            g_array_index (findings, EmberFinding, i).text);

  return g_string_free (lines, FALSE);
}

static void
assert_overview (EmberProfile *profile, const char *options, const char *expected)
{
  g_autoptr (EmberRequest) request = ember_test_parse_request (options);
  g_autoptr (GArray) findings = find (profile, request, FALSE);
  g_autofree char *told = tell (findings);

  g_assert_cmpstr (told, ==, expected);
}

#define SHOP                                                                                                 \
  "@worker 0+main 0+validate 10+std::__cxx11::basic_regex<char>::basic_regex 20+malloc 200- 200- 200- "      \
  "200+journal 200+___pthread_mutex_lock 200~blocked 600~running 600- 600+__GI_fsync 600~blocked "           \
  "800~running 800- 800- 800- "                                                                              \
  "@pool 0+main 0+epoll_wait 0~blocked 800~running 800- 800-"
#define SHOP_CAUSES                                                                                          \
  "wait: journal waits 600 ns: 400 ns in pthread_mutex_lock and 200 ns in fsync.\n"                          \
  "cpu: validate uses 100.0% of the CPU time (200 ns), mostly in std::regex.\n"

static void
test_causes (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (SHOP);

  assert_overview (
      profile, "",
      SHOP_CAUSES
      "threads: Each thread’s time counts, so the total is 1.60 µs although only 800 ns passed.\n");
  assert_overview (profile, "--hide-idle", SHOP_CAUSES);
  assert_overview (profile, "--hide-idle --bottom-up --by-thread --own-code --by module", SHOP_CAUSES);
  assert_overview (profile, "--hide-idle --range 200ns:500ns",
                   "wait: journal waits 300 ns, mostly in pthread_mutex_lock.\n");
  assert_overview (profile, "--thread pool", "");
}

static void
test_parts_and_classes (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      "load (app.py:7);<listcomp> (app.py:7) 30\n"
      "app.Mesh.print;java.lang.StringBuilder.append 30\napp.Mesh.print;java.lang.StringBuilder.toString 25\n"
      "app.Mesh.print 15\n",
      -1);

  assert_overview (profile, "",
                   "time: Mesh.print accounts for 70.0% (70), mostly in StringBuilder.\n"
                   "time: load (app.py:7) accounts for 30.0% (30).\n");
}

#define DISPATCH "android.os.Handler.dispatchMessage"

static void
test_long_task (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (
      "0+android.os.Looper.loop 0+" DISPATCH
      " 0+app.Home.onCreate 0+app.Model.build 300000000- 300000000- 300000000- "
      "300000000+" DISPATCH " 300000000+app.Home.onDraw 310000000- 310000000- 310000000-");

  assert_overview (profile, "",
                   "task: One call of Home.onCreate takes 300 ms, in which the thread “thread 1” can begin "
                   "no other task.\n"
                   "time: Model.build accounts for 96.8% (300 ms).\n");
  assert_overview (profile, "--range 300ms:310ms", "time: Home.onDraw accounts for 100.0% (10.0 ms).\n");
}

static void
test_uncaught_time (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data ("@us[]: 400\n@us[\n    parse+1\n]: 600\n", -1);

  assert_overview (profile, "",
                   "weight: parse accounts for 60.0% (600).\n"
                   "unreliable: 40.0% was recorded without a stack, so the cause may have no name here.\n");
}

static void
test_without_stacks (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_data ("events: Time_(10ns)\nfn=epoll_wait\n1 50\nfn=fsync\n1 30\nfn=parse\n1 20\n", -1);

  assert_overview (profile, "", "wait: fsync waits 300 ns.\ntime: parse accounts for 40.0% (200 ns).\n");
}

static void
test_library_without_stacks (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_data ("events: Ir\nfn=parse\n1 10\ncfn=malloc\ncalls=3 1\n1 90\nfn=malloc\n1 90\n", -1);

  assert_overview (profile, "", "weight: parse accounts for ≈100.0% (≈100), mostly in malloc.\n");
}

/* The server is a quarter as heavy as its four clients. */
static void
test_light_server (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_data ("main;ask;pthread_mutex_lock 800\nmain;answer;fsync 200\n", -1);

  assert_overview (
      profile, "",
      "wait: ask waits 80.0%, mostly in pthread_mutex_lock.\nwait: answer waits 20.0%, mostly in fsync.\n");
}

static void
test_no_cpu_is_no_wait (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_profile_from_script ("0+compute 100~wait_cpu 900~running 900-");

  assert_overview (profile, "",
                   "cpu: compute uses 100.0% of the CPU time (100 ns).\n"
                   "contention: Threads were ready to run for 800 ns, but no CPU was free.\n");
}

static void
test_idle_cpu (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_data ("cpu_startup_entry_[k];native_safe_halt_[k] 900\nmain;parse 100\n", -1);

  assert_overview (profile, "", "time: parse accounts for 10.0% (100).\n");
}

static void
test_profiler_is_no_cause (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_data ("runtime/pprof.profileWriter;main.encode 600\nmain.main;main.parse 400\n", -1);

  assert_overview (
      profile, "",
      "time: main.parse accounts for 40.0% (400).\n"
      "unreliable: A profiler inside the program does 60.0% of the work, in pprof.profileWriter.\n");
}

static void
test_doubts (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data ("0x401000;0x402000 30\nmain;parse 20\n", -1);

  assert_overview (profile, "",
                   "time: parse accounts for 40.0% (20).\n"
                   "unreliable: 60.0% is in code without symbols, so the cause may have no name here.\n"
                   "unreliable: This rests on only 50 samples, so shares are rough.\n");
}

/* Calls of "handle" that take 10 ns, but every tenth spends @extra_ns in "query", in @state. */
static EmberProfile *
make_calls (guint n_calls, guint extra_ns, const char *state)
{
  g_autoptr (GString) script = g_string_new (NULL);

  for (guint i = 0, now = 0; i < n_calls; i++, now += 1000)
    if (i % 10 == 9)
      g_string_append_printf (script, " %u+handle %u+query %u~%s %u~running %u- %u-", now, now, now, state,
                              now + extra_ns, now + extra_ns, now + extra_ns + 10);
    else
      g_string_append_printf (script, " %u+handle %u-", now, now + 10);

  return ember_test_profile_from_script (script->str + 1);
}

static const EmberFinding *
get_finding (const GArray *findings, EmberFindingKind kind)
{
  for (guint i = 0; i < findings->len; i++)
    if (g_array_index (findings, EmberFinding, i).kind == kind)
      return &g_array_index (findings, EmberFinding, i);

  return NULL;
}

static gboolean
has_outliers (guint n_calls, guint extra_ns, const char *state, gboolean quick)
{
  g_autoptr (EmberProfile) profile = make_calls (n_calls, extra_ns, state);
  g_autoptr (EmberRequest) request = ember_request_new ();
  g_autoptr (GArray) findings = find (profile, request, quick);

  return get_finding (findings, EMBER_FINDING_OUTLIERS) != NULL;
}

static void
test_outliers (void)
{
  g_assert_true (has_outliers (40, 190, "blocked", FALSE));
  g_assert_false (has_outliers (40, 190, "blocked", TRUE));
  g_assert_false (has_outliers (10, 190, "blocked", FALSE));
  g_assert_false (has_outliers (40, 15, "blocked", FALSE));
  g_assert_false (has_outliers (40, 190, "wait_cpu", FALSE));
}

static void
test_links (void)
{
  g_autoptr (EmberProfile) profile = make_calls (40, 190, "blocked");
  g_autoptr (EmberRequest) request = ember_request_new ();
  g_autoptr (GArray) findings = find (profile, request, FALSE);
  const EmberFinding *outliers = get_finding (findings, EMBER_FINDING_OUTLIERS);
  g_autoptr (GArray) explanation = NULL;
  g_autofree char *told = NULL;

  g_assert_cmpstr (outliers->text, ==,
                   "handle typically takes 10 ns, but 4 of 40 calls take about 200 ns, mostly in query.");
  g_assert_false (ember_finding_follow (&(EmberFinding){ EMBER_FINDING_THREADS }, request));
  g_assert_true (ember_finding_follow (get_finding (findings, EMBER_FINDING_WAIT), request));
  g_assert_cmpstr (request->selected_name, ==, "query");

  g_assert_true (ember_finding_follow (outliers, request));
  explanation = find (profile, request, FALSE);
  told = tell (explanation);
  g_assert_cmpstr (told, ==,
                   "change: A typical call of handle takes 10 ns, and a slow one 200 ns.\n"
                   "grew: query takes 0 ns in a typical call and 190 ns in a slow one.\n");
}

static void
test_comparison (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_data ("main;parse;malloc 9000 500\nmain;draw 1000 2000\nmain;save 5000 5050\n", -1);
  g_autoptr (EmberRequest) request = ember_request_new ();
  g_autoptr (GArray) findings = find (profile, request, TRUE);

  g_assert_cmpstr (g_array_index (findings, EmberFinding, 0).figure, ==, "15000 → 7550, −50%");
  g_assert_cmpfloat (get_finding (findings, EMBER_FINDING_SHRANK)->value, ==, -8500);
  assert_overview (profile, "",
                   "change: The total went from 15000 to 7550.\n"
                   "shrank: parse went from 9000 to 500; it was mostly in malloc.\n"
                   "grew: draw went from 1000 to 2000.\n");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/overview/causes", test_causes);
  g_test_add_func ("/overview/parts-and-classes", test_parts_and_classes);
  g_test_add_func ("/overview/without-stacks", test_without_stacks);
  g_test_add_func ("/overview/library-without-stacks", test_library_without_stacks);
  g_test_add_func ("/overview/light-server", test_light_server);
  g_test_add_func ("/overview/no-cpu-is-no-wait", test_no_cpu_is_no_wait);
  g_test_add_func ("/overview/idle-cpu", test_idle_cpu);
  g_test_add_func ("/overview/profiler-is-no-cause", test_profiler_is_no_cause);
  g_test_add_func ("/overview/doubts", test_doubts);
  g_test_add_func ("/overview/outliers", test_outliers);
  g_test_add_func ("/overview/links", test_links);
  g_test_add_func ("/overview/comparison", test_comparison);
  g_test_add_func ("/overview/long-task", test_long_task);
  g_test_add_func ("/overview/uncaught-time", test_uncaught_time);
  return g_test_run ();
}
