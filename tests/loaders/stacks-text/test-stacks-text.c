/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../ember-test-loading.h"

#define FIXTURES "loaders/stacks-text/fixtures/"

static EmberCategory
get_category (EmberProfile *profile, const char *name)
{
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);

  return profile->frames[ember_test_get_row (table, name)->frame].category;
}

static void
test_dtrace (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (ember_test_get_source (FIXTURES "dtrace.txt"));

  ember_assert_folded (profile, NULL,
                       "[unknown] 5\ndemo`main;0x104d08831 12\n"
                       "demo`main;demo`copy(char*, int);libc.so.1`read;unix`sys_syscall;zfs`zfs_read 3\n");
  g_assert_cmpint (get_category (profile, "zfs`zfs_read"), ==, EMBER_CATEGORY_KERNEL);
  g_assert_cmpint (get_category (profile, "libc.so.1`read"), ==, EMBER_CATEGORY_CODE);
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

static void
test_bcc (void)
{
  g_autoptr (EmberProfile) waits = ember_test_load_data (
      "Tracing off-CPU time (us) of all threads by user + kernel stack... Hit Ctrl-C to end.\n^C\n"
      "    schedule\n    read\n    -                my (demo) (25)\n        66\n\n",
      -1);
  g_autoptr (EmberProfile) samples = ember_test_load_data (
      "    0x00007f36f2a9524a copy+0x1a [libc.so.6]\n    main [clone .cold]\n    -   cp (9)\n        2\n",
      -1);

  ember_assert_folded (waits, "--state off --by-thread --thread 25", "my (demo);read;schedule 66000\n");
  ember_assert_folded (waits, "--state on", "");
  ember_assert_folded (samples, "--metric samples", "main [clone .cold];copy 2\n");
  ember_assert_folded (samples, "--by module", "[unknown];libc.so.6 2\n");
}

static void
test_wakers (void)
{
  g_autoptr (GString) file = ember_test_read_fixture (FIXTURES "offwaketime.txt");
  gsize whole = file->len;
  g_autoptr (EmberProfile) both =
      ember_test_load_data (g_string_append (file, "\n    waker:   cut 7\n")->str, -1);
  g_autoptr (EmberProfile) old =
      ember_test_load_data ("    waker:           a\n    ffffffff8137897c wake\n    -                -\n"
                            "    ffffffff81785085 schedule\n    target:          GC 1\n        2\n",
                            -1);
  g_autoptr (EmberProfile) wakers =
      ember_test_load_data ("Tracing blocked time (us) by kernel stack\n\n\ttarget:          sshd\n"
                            "\tffffffff812037b6 pollwake+0x4\n\tffffffff81092979 kthread+0x10\n"
                            "\t          waker: kworker/1:2\n\t40\n",
                            -1);

  ember_assert_folded (both, "--state off --by-thread --thread 25 --hide-idle",
                       "my demo;load;read;schedule;(woken by swapper/1);do_idle;blk_done 66000\n");
  g_assert_cmpint (get_category (both, "blk_done"), ==, EMBER_CATEGORY_WAKER);
  ember_assert_cut_after (both, whole);
  ember_assert_folded (old, NULL, "GC 1;schedule;(woken by a);wake 2000\n");
  ember_assert_folded (wakers, "--state off", "sshd;(woken by kworker/1:2);kthread;pollwake 40000\n");
}

static void
test_memleak (void)
{
  g_autoptr (GString) file = ember_test_read_fixture (FIXTURES "memleak.txt");
  g_autoptr (EmberProfile) python = ember_test_load_data (file->str, -1);
  g_autoptr (EmberProfile) cut = ember_test_load_data (
      g_string_append (file, "\t900 bytes in 1 allocations from stack\n\t\tgro")->str, -1);
  g_autoptr (EmberProfile) libbpf = ember_test_load_data (
      "[9:5:1] Top 1 stacks with outstanding allocations:\n24 bytes in 3 allocations from stack\n"
      "\taddr = 0x948cd0 size = 8\n\t0 [<00005577aa001149>] keep(int, char)+0x10 /srv/demo.cc:12\n"
      "\t1 [<00005577aa001170>] main+0x9 [/srv/demo]\n\t2 [<00007f0000000010>] <null sym>\ndone\n",
      -1);

  ember_assert_folded (python, NULL, "main;keep 160\n");
  ember_assert_folded (python, "--metric inuse_objects", "main;keep 10\n");
  g_assert_false (python->is_damaged);
  ember_assert_folded (cut, NULL, "main;keep 160\n");
  g_assert_true (cut->is_damaged);
  ember_assert_folded (libbpf, NULL, "[unknown];main;keep(int, char) 24\n");
}

static void
test_pasted (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      "\033[1;31mTracing\u00a0off-CPU time (us)\033[0m\r\n\u00a0\u00a0schedule\r\n\u00a0\u00a0\u00a07\r\n",
      -1);

  ember_assert_folded (profile, "--state off", "schedule 7000\n");
}

/* Indented as a quotation, with a blank line after each, without indentation, or marked by grep. */
static void
test_reshaped (void)
{
  static const struct
  {
    const char *file;
    const char *pattern;
    const char *replacement;
  } cases[] = {
    { FIXTURES "bpftrace.txt", "^", "    " },
    { FIXTURES "dtrace.txt", "^", "    " },
    { FIXTURES "dtrace.txt", "main", "\033[01;31m\033[Kmain\033[m\033[K" },
    { FIXTURES "memleak.txt", "\n", "\n\n" },
    { FIXTURES "memleak.txt", "^[ \t]+", "" },
    { FIXTURES "offwaketime.txt", "\n", "\n\n" },
    { FIXTURES "offwaketime.txt", "^ +", "" },
  };
  g_autoptr (EmberProfile) waits =
      ember_test_load_data ("    Tracing off-CPU time (us)\n    ^C\n        schedule\n            7\n", -1);
  g_autoptr (EmberProfile) flat = ember_test_load_data ("Call graph:\n10 Thread_7\n10 main  (in a)\n\n", -1);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) file = ember_test_read_fixture (cases[i].file);
      g_autoptr (GRegex) regex = g_regex_new (cases[i].pattern, G_REGEX_MULTILINE, 0, NULL);
      g_autofree char *text =
          g_regex_replace_literal (regex, file->str, -1, 0, cases[i].replacement, 0, NULL);
      g_autoptr (EmberProfile) clean = ember_test_load_data (file->str, -1);
      g_autoptr (EmberProfile) reshaped = ember_test_load_data (text, -1);
      g_autoptr (EmberCallgraph) graph = ember_test_run (clean, NULL);
      g_autofree char *folded = ember_test_fold (graph);

      g_assert_cmpstr (text, !=, file->str);
      ember_assert_folded (reshaped, NULL, folded);
    }

  ember_assert_folded (waits, "--state off", "schedule 7000\n");
  g_assert_true (ember_test_has_warning (flat, "indentation: 1 of 2"));
}

static void
test_bpftrace (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      "Attaching 2 probes...\n\n@names[demo]: 3\n"
      "@[\n    vfs_read+207\n    entry_SYSCALL_64+118\n, \n    main+184\n, demo, 7]: 2\n@[, , demo, 7]: 1\n"
      "@swapped[demo, \n    main+184\n, \n    vfs_read+207\n    entry_SYSCALL_64+118\n]: 4\n"
      "@perf[\n\t5583b50471bd spin(long)+52 (/srv/demo)\n\t5583b50472fb main+174 (/srv/demo)\n]: 8\n"
      "@new[\n    [inlined] add+3@/srv/a.c:12\n    memcpy@GLIBC_2.14+9\n]: 16\n",
      -1);

  g_assert_cmpuint (profile->n_metrics, ==, 4);
  ember_assert_folded (profile, NULL, "demo, 7;[unknown] 1\ndemo, 7;main;entry_SYSCALL_64;vfs_read 2\n");
  ember_assert_folded (profile, "--metric swapped", "demo;main;entry_SYSCALL_64;vfs_read 4\n");
  ember_assert_folded (profile, "--metric perf", "main;spin(long) 8\n");
  ember_assert_folded (profile, "--metric new", "memcpy@GLIBC_2.14;add 16\n");
}

static void
test_histograms (void)
{
  ember_assert_refused ("@us[\n    main+1\n]: \n[4, 8)   3 |@@@|\n\n", -1, EMBER_ERROR_EMPTY, "Histograms");
}

static void
test_sample (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (ember_test_get_source (FIXTURES "sample.txt"));

  ember_assert_folded (profile, "--thread 71",
                       "main 3\nmain;parse(char const*) 3\nmain;parse(char const*);[libz.dylib] 4\n");
  ember_assert_folded (profile, "--thread worker --by-process", "demo;__psynch_cvwait 10\n");
  g_assert_cmpstr (profile->threads[0].name, ==, "com.apple.main-thread");
}

static void
test_jstack (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (ember_test_get_source (FIXTURES "jstack.txt"));

  ember_assert_states (profile,
                       "Stuck.main;Stuck.fib;unknown 1\njava.lang.Thread.run;Stuck.lockBoth;blocked 1\n");
  ember_assert_folded (profile, "--thread 13 --by file --by-thread",
                       "right \"hand\" #2;Thread.java;Stuck.java 1\n");
  g_assert_true (ember_test_has_warning (profile, "deadlock among these threads: \"right \"hand\" #2\"."));
}

static void
test_jmx_dumps (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      "\"a\" Id=7 BLOCKED on java.lang.Object@1b owned by \"b\" Id=8\n"
      "\tat app//shop.Till.open(Till.java:3)\n\tat app//shop.Till$$Lambda$1/0x08.run(Unknown "
      "Source)\n\t...\n\n"
      "\"b\" - Thread t@8\n   java.lang.Thread.State: RUNNABLE\n"
      "\tat shop.Till.count(Till.java:9)\n\tat java.base@17.0.2/java.lang.Thread.run(Thread.java:840)\n",
      -1);

  ember_assert_folded (profile, "--thread 7 --state off",
                       "[truncated];shop.Till$$Lambda$1/0x08.run;shop.Till.open 1\n");
  ember_assert_folded (profile, "--thread 8 --by-thread", "b;java.lang.Thread.run;shop.Till.count 1\n");
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

static void
test_threads_without_frames (void)
{
#define VM_THREAD "\"VM Thread\" tid=0x7f nid=0x9 runnable\n"
  g_autoptr (EmberProfile) profile =
      ember_test_load_data ("\"a\" #1 tid=0x7e\n\tat Till.open(Till.java:3)\n\n" VM_THREAD, -1);

  g_assert_false (profile->is_damaged);
  ember_assert_refused ("Full thread dump OpenJDK:\n\n" VM_THREAD, -1, EMBER_ERROR_EMPTY, "no events");
}

/* A stack that is cut off is left out, rather than shown without its end. */
static void
test_cut (void)
{
  static const struct
  {
    const char *file;
    const char *cut_before;
    gint64 total;
  } cases[] = {
    { FIXTURES "dtrace.txt", "main+0x1f", 3 },
    { FIXTURES "bpftrace.txt", "ksys_read", 1 },
    { FIXTURES "jstack.txt", "Thread.run", 1 },
    { FIXTURES "sample.txt", "cvwait", 10 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) file = ember_test_read_fixture (cases[i].file);
      g_autoptr (EmberProfile) profile =
          ember_test_load_data (file->str, strstr (file->str, cases[i].cut_before) - file->str - 1);

      g_assert_true (profile->is_damaged);
      g_assert_cmpint (ember_test_get_total (profile, NULL), ==, cases[i].total);
    }
}

static void
test_other_text (void)
{
  static const char *const texts[] = {
    "static int sizes[] = {\n  1,\n  2\n};\n",
    "Report\n\n   This page is about many things.\n   None is a stack.\n      12\n\n",
    "Call graph:\n  see below\n",
    "\"Hello\" he said\nat last.\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    ember_assert_refused (texts[i], -1, EMBER_ERROR_UNKNOWN_FORMAT, "Unknown format");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/stacks-text/dtrace", test_dtrace);
  g_test_add_func ("/stacks-text/bcc", test_bcc);
  g_test_add_func ("/stacks-text/wakers", test_wakers);
  g_test_add_func ("/stacks-text/memleak", test_memleak);
  g_test_add_func ("/stacks-text/pasted", test_pasted);
  g_test_add_func ("/stacks-text/reshaped", test_reshaped);
  g_test_add_func ("/stacks-text/bpftrace", test_bpftrace);
  g_test_add_func ("/stacks-text/histograms", test_histograms);
  g_test_add_func ("/stacks-text/sample", test_sample);
  g_test_add_func ("/stacks-text/jstack", test_jstack);
  g_test_add_func ("/stacks-text/jmx-dumps", test_jmx_dumps);
  g_test_add_func ("/stacks-text/threads-without-frames", test_threads_without_frames);
  g_test_add_func ("/stacks-text/cut", test_cut);
  g_test_add_func ("/stacks-text/other-text", test_other_text);

  return g_test_run ();
}
