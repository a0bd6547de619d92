/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Idle time, the scheduler's frames and own code, on stacks as each ecosystem spells them. */

#include "ember-analyzer.h"
#include "ember-origin.h"
#include "ember-rules.h"
#include "ember-test.h"

typedef struct
{
  const char *stack;
  gboolean is_idle;
} Wait;

static const Wait waits[] = {
  { "start_thread;shop::Pool::spin_up;shop::Queue<int>::pop;pthread_cond_wait", TRUE },
  { "start_thread;worker;handle;acquire;pthread_cond_wait", FALSE },
  { "start_thread;worker;pthread_mutex_lock", FALSE },
  { "start_thread;worker;Queue::pop;pthread_cond_wait;__GI___lll_lock_wait", TRUE },
  { "main;std::future<int>::get;pthread_cond_wait", FALSE },
  { "main;Queue::push;pthread_cond_wait", FALSE },
  { "main;fetch;poll", FALSE },
  { "main;retry;nanosleep", FALSE },
  { "main;shut_down;___pthread_join", TRUE },
  { "main;start;g_main_context_iterate;poll", TRUE },
  { "main;g_main_context_iterate;g_main_context_dispatch;clicked_cb;poll", FALSE },
  { "main;uv_run;uv__io_poll;on_read;fsync", FALSE },
  { "pthread_cond_wait", FALSE },
  { "keep_books;wait_for_work;nap", TRUE },
  { "java.util.concurrent.ThreadPoolExecutor.runWorker;java.util.concurrent.ThreadPoolExecutor.getTask;java."
    "lang.Object.wait",
    TRUE },
  { "java.lang.Thread.run;java.util.concurrent.ThreadPoolExecutor.runWorker;org.shop.Job.run;java.lang."
    "Object.wait",
    FALSE },
  { "sun.rmi.transport.tcp.TCPTransport.handleMessages;java.net.SocketInputStream.socketRead0", TRUE },
  { "sun.rmi.transport.tcp.TCPTransport.handleMessages;sun.rmi.transport.Transport.serviceCall;org.shop.Till."
    "open;java.net.SocketInputStream.socketRead0",
    FALSE },
  { "android.os.MessageQueue.next;android.os.MessageQueue.nativePollOnce", TRUE },
  { "android.os.MessageQueue.next;android.os.BinderProxy.transact", FALSE },
  { "HIDL::ISensors::poll::client", TRUE },
  { "gen_server:loop/7;SLEEP", TRUE },
  { "shop:loop/1;SLEEP", TRUE },
  { "shop:loop/1;timer:sleep/1;SLEEP", FALSE },
  { "gen_server:loop/7;shop:handle_call/3;gen:do_call/4;SLEEP", FALSE },
  { "rayon_core::registry::WorkerThread::wait_until_cold;rayon_core::sleep::Sleep::sleep;syscall", TRUE },
  { "shop::main;rayon_core::registry::in_worker;rayon_core::latch::LockLatch::wait_and_reset;syscall", TRUE },
  { "shop::main;tokio::runtime::runtime::Runtime::block_on;tokio::runtime::park::Inner::park;syscall", TRUE },
  { "tokio::runtime::task::raw::poll;shop::ask;tokio::sync::oneshot::Receiver::blocking_recv;"
    "tokio::runtime::park::Inner::park;syscall",
    FALSE },
  { "main;g_main_context_iteration;[libglib-2.0.so.0];poll", TRUE },
  { "start_thread;[libQt5Core.so.5];[libQt5Core.so.5];QWaitCondition::wait", TRUE },
  { "start_thread;[libQt5Core.so.5];[libQt5Core.so.5];Job::run;fetch;QWaitCondition::wait", FALSE },
  { "main;QEventLoop::exec;QEventDispatcherUNIX::processEvents;qt_safe_poll;ppoll", TRUE },
  { "main;QEventLoop::exec;QCoreApplication::notifyInternal2;ask;[libQt5Core.so.5];qt_safe_poll;ppoll",
    FALSE },
  { "System.Threading.LowLevelLifoSemaphore::WaitForSignal", TRUE },
  { "Shop.Program::<Main>;System.Threading.ManualResetEventSlim::Wait", TRUE },
  { "Shop.Program::<Main>;Shop.Program::Fetch;System.Threading.ManualResetEventSlim::Wait", FALSE },
  { "start_thread;System.Threading.ThreadPoolWorkQueue::Dispatch;Shop::Run;System.Threading.Monitor::Wait",
    FALSE },
  { "start_thread;Shop::Worker;System.Threading.Monitor::Enter;pthread_cond_wait", FALSE },
  { "main.main.func1;runtime.chanrecv1", TRUE },
  { "main.main.func1;main.(*Store).Put;sync.(*Mutex).Lock", FALSE },
};

/* It runs on top of @stack for 1 ns, waits for a CPU for 2, and is blocked for 4. */
static EmberProfile *
make_wait (const char *stack)
{
  g_auto (GStrv) names = g_strsplit (stack, ";", -1);
  g_autoptr (GString) script = g_string_new (NULL);

  for (gsize i = 0; names[i] != NULL; i++)
    g_string_append_printf (script, "0+%s ", names[i]);
  g_string_append (script, "1~wait_cpu 3~blocked 7~running");
  for (gsize i = 0; names[i] != NULL; i++)
    g_string_append (script, " 7-");

  return ember_test_profile_from_script (script->str);
}

static void
test_idle_on_the_timeline (void)
{
  g_autoptr (EmberProfile) profile = make_wait ("main;shut_down;___pthread_join");
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);

  for (guint i = 0; i < 4; i++)
    {
      g_autoptr (EmberCallgraph) graph = ember_test_run (profile, i % 2 ? "--hide-idle" : "--show-idle");
      g_autoptr (EmberTimeIndex) time_index = ember_analyzer_dup_time_index (analyzer, graph->query, NULL);
      EmberWeight activity;

      ember_time_index_get_activity (time_index, 0, (EmberRange){ 0, 7 }, 1, &activity);
      g_assert_cmpint (activity.by_state[EMBER_STATE_BLOCKED], ==, i % 2 ? 0 : 4);
      g_assert_cmpint (ember_weight_get_on_cpu (&activity), ==, 1);
    }
}

static void
test_idle_places (void)
{
  for (const Wait *wait = waits; wait < waits + G_N_ELEMENTS (waits); wait++)
    {
      g_autoptr (EmberProfile) profile = make_wait (wait->stack);
      g_autoptr (EmberCallgraph) graph = ember_test_run (profile, "--hide-idle");

      g_test_message ("%s", wait->stack);
      g_assert_cmpint (graph->idle_weight, ==, wait->is_idle ? 4 : 0);
      g_assert_cmpint (ember_callgraph_get_total (graph, EMBER_ROOT_NODE), ==, wait->is_idle ? 3 : 7);
    }
}

static void
test_idle_patterns (void)
{
  g_autoptr (EmberProfile) profile = make_wait ("main;next_order;read");
  g_autoptr (EmberQuery) broken = ember_test_parse_query ("--idle (");

  ember_assert_folded (profile, "--hide-idle", "main;next_order;read 7\n");
  ember_assert_folded (profile, "--idle order", "main;next_order;read 7\n");
  ember_assert_folded (profile, "--hide-idle --idle order", "main;next_order;read 3\n");
  ember_assert_folded (profile, "--hide-idle --idle order --bottom-up", "read;next_order;main 3\n");
  ember_assert_folded (profile, "--hide-idle --idle order --show-idle", "main;next_order;read 7\n");

  g_assert_false (ember_query_check (broken, profile, NULL));
  ember_query_fit (broken, profile);
  g_assert_true (ember_query_check (broken, profile, NULL));
}

static void
test_without_states (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      "<module> (app.py:9);main (app.py:5);get (queue.py:171);wait (threading.py:320) 50\n"
      "<module> (app.py:9);main (app.py:5);get (queue.py:165);_qsize (queue.py:209) 1\n"
      "<module> (app.py:9);select (app.py:2) 7\n",
      -1);

  ember_assert_folded (profile, "--hide-idle --hide \\\\(app.py:[59]",
                       "get (queue.py:165);_qsize (queue.py:209) 1\nselect (app.py:2) 7\n");
}

/* Without states, the innermost frame must be one that is known to block. */
static void
test_blocking_leaves (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      "libsystem_pthread.dylib`_pthread_start;shop`worker;libsystem_pthread.dylib`_pthread_cond_wait;"
      "libsystem_kernel.dylib`__psynch_cvwait 1\n"
      "main;__CFRunLoopServiceMachPort;mach_msg;mach_msg2_trap 2\n"
      "main;fetch;mach_msg;mach_msg2_trap 4\n"
      "sun.nio.ch.SelectorImpl.select;sun.nio.ch.EPoll.wait 8\n"
      "_run_once (asyncio/base_events.py:9);<method 'poll' of 'select.epoll' objects> 32\n"
      "java.net.ServerSocket.accept;sun.nio.ch.Net.poll 16\n",
      -1);

  ember_assert_folded (profile, "--hide-idle", "main;fetch;mach_msg;mach_msg2_trap 4\n");
}

#define SLEEPER "@timer 0+tick 1+usleep 1~blocked 999~running 999- 1000- "

static void
test_sleepers (void)
{
  g_autoptr (EmberProfile) beside_work =
      ember_test_profile_from_script (SLEEPER "@busy 0+tick 500+usleep 500~blocked 900~running 900- 1000-");
  g_autoptr (EmberProfile) alone = ember_test_profile_from_script (
      SLEEPER "@main 0+main 0+pthread_join 0~blocked 1000~running 1000- 1000-");

  ember_assert_folded (beside_work, "--hide-idle --by-thread",
                       "busy;tick 600\nbusy;tick;usleep 400\ntimer;tick 2\n");
  ember_assert_folded (alone, "--hide-idle", "tick 2\ntick;usleep 998\n");
}

static void
test_service_threads (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (
      "@service 0+start_thread 0+__libc_open 0~blocked 1000~running 1000- 1000- "
      "@reader 0+load 0+__libc_open 0~blocked 1000~running 1000- 1000- @busy 0+compute 1000-");

  ember_assert_folded (profile, "--hide-idle", "compute 1000\nload;__libc_open 1000\n");
}

static void
test_joins (void)
{
  g_autoptr (EmberProfile) joined =
      ember_test_profile_from_script ("@main 0+main 5~blocked 1001~running 1010- @other 10+compute 1000-");
  g_autoptr (EmberProfile) unrelated =
      ember_test_profile_from_script ("@main 0+main 5~blocked 1500~running 1510- @other 10+compute 1000-");

  ember_assert_folded (joined, "--hide-idle", "compute 990\nmain 14\n");
  ember_assert_folded (unrelated, "--hide-idle", "compute 990\nmain 1510\n");
}

static void
test_scheduler (void)
{
  g_autoptr (EmberProfile) lock =
      make_wait ("save;pthread_mutex_lock;futex_wait;do_syscall_64;do_futex;schedule");
  g_autoptr (EmberProfile) fault = make_wait ("load;asm_exc_page_fault;filemap_fault;io_schedule;schedule");
  g_autoptr (EmberProfile) own = make_wait ("main;schedule");
  g_autoptr (EmberCallgraph) changed = ember_test_run (lock, "--hide-scheduler --bottom-up");
  g_autoptr (EmberCallgraph) unchanged = ember_test_run (own, "--hide-scheduler");

  ember_assert_folded (
      lock, "--hide-scheduler",
      "save;pthread_mutex_lock 6\nsave;pthread_mutex_lock;futex_wait;do_syscall_64;do_futex;schedule 1\n");
  ember_assert_folded (fault, "--hide-scheduler --state off", "load;asm_exc_page_fault 6\n");
  g_assert_true (changed->has_hidden_scheduler);
  g_assert_false (unchanged->has_hidden_scheduler);
}

static EmberOrigin
get_origin (const char *name, const char *options)
{
  g_autofree char *folded = g_strconcat (name, " 1\n", NULL);
  g_autoptr (EmberProfile) profile = ember_test_load_data (folded, -1);
  g_autoptr (EmberQuery) query = ember_test_parse_query (options);
  g_autoptr (EmberOrigins) origins = ember_origins_dup (profile, query);

  g_test_message ("%s", name);
  g_assert_false (ember_origins_are_told_apart (origins));
  return ember_origins_get (origins, profile->stacks[1].frame);
}

static void
test_origins (void)
{
  static const char *const names[EMBER_N_ORIGINS][9] = {
    [EMBER_ORIGIN_OWN] = { "shop::parse<std::string>", "io.github.shop.App.main", "__init__ (shop/cart.py:3)",
                           "main.(*Store).Put", "Cart#total", "shop:run/1",
                           "<shop::Cart as core::fmt::Debug>::fmt" },
    [EMBER_ORIGIN_LIBRARY] = { "boost::asio::run", "okhttp3.RealCall.execute", "tokio::spawn",
                               "get (/usr/lib/python3.11/site-packages/requests/api.py:9)",
                               "libz.so.1`deflate" },
    [EMBER_ORIGIN_RUNTIME] = { "void std::sort<shop::Cart*>(shop::Cart*)", "java/lang/String.equals",
                               "loads (/usr/lib/python3.11/json/__init__.py:3)", "runtime.mallocgc",
                               "Array#each", "lists:map/2", "System.Linq!System.Linq.Enumerable.Sum()",
                               "__GI___libc_malloc" },
    [EMBER_ORIGIN_KERNEL] = { "vfs_read_[k]", "do_syscall_64" },
  };

  for (EmberOrigin origin = 0; origin < EMBER_N_ORIGINS; origin++)
    for (gsize i = 0; names[origin][i] != NULL; i++)
      g_assert_cmpint (get_origin (names[origin][i], NULL), ==, origin);

  g_assert_cmpint (get_origin ("libz.so.1`deflate", "--own ^libz.so.1$"), ==, EMBER_ORIGIN_OWN);
  g_assert_cmpint (get_origin ("libz.so.1`deflate", "--own ^libz.so.1$ --library deflate"), ==,
                   EMBER_ORIGIN_LIBRARY);
}

static void
test_own_code (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_profile_from_script ("@ui 0+main 1+qsort 2+memcpy 4- 4+__msort 5+compare 9- 9- 10- 10-");
  g_autoptr (EmberProfile) foreign = ember_test_profile_from_script ("0+qsort 2+memcpy 4- 4-");
  g_autoptr (EmberTable) table = ember_test_table (profile, "--own-code");

  ember_assert_folded (profile, "--own-code", "main 1\nmain;qsort 5\nmain;qsort;compare 4\n");
  ember_assert_folded (profile, "--own-code --library compare", "main 1\nmain;qsort 9\n");
  ember_assert_folded (profile, "--own-code --drop memcpy", "main 1\nmain;qsort 3\nmain;qsort;compare 4\n");
  ember_assert_folded (profile, "--own-code --focus-path 'main;qsort;compare'", "compare 4\n");
  ember_assert_folded (profile, "--own-code --by-thread --focus qsort", "ui;qsort 5\nui;qsort;compare 4\n");
  ember_assert_folded (foreign, "--own-code", "qsort 2\nqsort;memcpy 2\n");
  g_assert_cmpuint (ember_test_get_row (table, "qsort")->calls.count, ==, 1);
}

static void
test_file_in_the_name_too (void)
{
  g_autoptr (EmberRuleMatcher) matcher = ember_rule_matcher_new ();
  EmberTraits join = ember_rule_matcher_match (matcher, "join (/lib/python3.11/threading.py:9)",
                                               "/lib/python3.11/threading.py", "");

  g_assert_true (join.traits & EMBER_TRAIT_IDLE);
}

/* Of the time in "poll", that under the loop is idle, and that under "fetch" is not. */
static void
test_idle_without_stacks (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      "{\"mode\":\"wall\",\"frames\":{"
      "\"1\":{\"name\":\"main\",\"total_samples\":100,\"samples\":10,\"edges\":{\"2\":60,\"3\":30}},"
      "\"2\":{\"name\":\"g_main_context_iterate\",\"total_samples\":60,\"edges\":{\"4\":60}},"
      "\"3\":{\"name\":\"fetch\",\"total_samples\":30,\"samples\":10,\"edges\":{\"4\":20}},"
      "\"4\":{\"name\":\"poll\",\"total_samples\":80,\"samples\":80}}}",
      -1);
  g_autoptr (EmberTable) table = ember_test_table (profile, "--hide-idle");

  ember_assert_folded (profile, "--hide-idle", "main 10\nmain;fetch 10\nmain;fetch;poll 20\n");
  ember_assert_folded (profile, "--hide-idle --idle fetch", "main 10\n");
  g_assert_cmpint (table->graph->idle_weight, ==, 60);
  g_assert_cmpint (ember_test_get_row (table, "main")->total.by_state[EMBER_STATE_RUNNING], ==, 40);
  g_assert_cmpint (ember_test_get_row (table, "poll")->self.by_state[EMBER_STATE_RUNNING], ==, 20);
  g_assert_nonnull (table->graph->profile->caveat);
}

static void
test_patterns_can_be_cancelled (void)
{
  g_autoptr (EmberProfile) profile = make_wait ("main;next_order;read");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (EmberJob) job = ember_job_new (cancellable);
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  static const char *const options[] = { "--hide-idle --idle order", "--own order", "--library ord" };

  g_cancellable_cancel (cancellable);
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    {
      g_autoptr (EmberQuery) query = ember_test_parse_query (options[i]);
      g_autoptr (GError) error = NULL;

      g_assert_null (ember_analyzer_dup_profile (analyzer, query, job, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }

  /* What was cut short is not remembered as the answer. */
  ember_assert_folded (profile, options[0], "main;next_order;read 3\n");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/rules/idle-places", test_idle_places);
  g_test_add_func ("/rules/idle-on-the-timeline", test_idle_on_the_timeline);
  g_test_add_func ("/rules/idle-patterns", test_idle_patterns);
  g_test_add_func ("/rules/without-states", test_without_states);
  g_test_add_func ("/rules/blocking-leaves", test_blocking_leaves);
  g_test_add_func ("/rules/sleepers", test_sleepers);
  g_test_add_func ("/rules/service-threads", test_service_threads);
  g_test_add_func ("/rules/joins", test_joins);
  g_test_add_func ("/rules/scheduler", test_scheduler);
  g_test_add_func ("/rules/origins", test_origins);
  g_test_add_func ("/rules/own-code", test_own_code);
  g_test_add_func ("/rules/file-in-the-name-too", test_file_in_the_name_too);
  g_test_add_func ("/rules/idle-without-stacks", test_idle_without_stacks);
  g_test_add_func ("/rules/patterns-can-be-cancelled", test_patterns_can_be_cancelled);
  return g_test_run ();
}
