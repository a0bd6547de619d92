/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-name.h"
#include "ember-path.h"
#include "ember-test.h"

static void
test_spellings (void)
{
  static const char *const cases[][4] = {
    { "main", "main", "", "main" },
    { "void shop::csv::Reader<char>::parse(int) const (shop.so)", "parse (shop.so)", "shop::csv::Reader",
      "Reader::parse (shop.so)" },
    { "std::__introsort_loop<__gnu_cxx::__normal_iterator<long*, std::vector<long> >, long>",
      "__introsort_loop", "std", "std::__introsort_loop" },
    { "(anonymous namespace)::Cache::operator<<(int)", "operator<<", "Cache", "Cache::operator<<" },
    { "operator new(unsigned long)", "operator new", "", "operator new" },
    { "shop::run()::{lambda(int)#1}::operator()(int) const", "run::{lambda(int)#1}::operator()", "shop",
      "run::{lambda(int)#1}::operator()" },
    { "pthread_cond_wait@@GLIBC_2.3.2", "pthread_cond_wait", "", "pthread_cond_wait" },
    { "operator new@GLIBCXX_3.4 (libstdc++.so)", "operator new (libstdc++.so)", "",
      "operator new (libstdc++.so)" },
    { "memcpy@plt", "memcpy@plt", "", "memcpy@plt" },
    { "parse.constprop.0", "parse.constprop.0", "", "parse.constprop.0" },
    { "<alloc::vec::Vec<T> as core::ops::Drop>::drop::h0123456789abcdef", "drop", "alloc::vec::Vec",
      "Vec::drop" },
    { "_$LT$shop..Till$LT$T$GT$$u20$as$u20$core..ops..Drop$GT$::drop::h0123456789abcdef", "drop",
      "shop::Till", "Till::drop" },
    { "libsystem_kernel.dylib`poll", "poll", "libsystem_kernel.dylib", "libsystem_kernel.dylib`poll" },
    { "libjvm.dylib`Calls::help(int)", "help", "libjvm.dylib`Calls", "Calls::help" },
    { "shop::load::{{closure}}", "load::{{closure}}", "shop", "load::{{closure}}" },
    { "org.mozilla.gecko.GeckoLoader.nativeRun", "nativeRun", "org.mozilla.gecko.GeckoLoader",
      "GeckoLoader.nativeRun" },
    { "android.view.Choreographer$FrameReceiver.run", "FrameReceiver.run", "android.view.Choreographer",
      "FrameReceiver.run" },
    { "shop.Cart$Companion.create", "create", "shop.Cart$Companion", "Cart$Companion.create" },
    { "java.lang.Thread.run", "Thread.run", "java.lang", "Thread.run" },
    { "java.util.HashMap.<init>", "HashMap.<init>", "java.util", "HashMap.<init>" },
    { "net/http.(*Server).Serve", "Serve", "net/http.(*Server)", "(*Server).Serve" },
    { "slices.Sort[go.shape.[]int]", "Sort", "slices", "slices.Sort" },
    { "main.work.func1", "work.func1", "main", "work.func1" },
    { "load (app/db.py:12)", "load (app/db.py:12)", "", "load (app/db.py:12)" },
    { "Source (/usr/include/c++/12/regex)", "Source (regex)", "/usr/include/c++/12", "Source (regex)" },
    { "Source (/usr/include/sys/stat.h)", "Source (stat.h)", "/usr/include/sys", "Source (sys/stat.h)" },
    { "performResume:org.shop.Main", "performResume:Main", "org.shop", "performResume:Main" },
    { "class=shop.Inventory", "class=shop.Inventory", "", "class=shop.Inventory" },
    { "shop.Item.price=", "price=", "shop.Item", "Item.price=" },
    { "<module>", "<module>", "", "<module>" },
    { "Shop::Basket#total", "total", "Shop::Basket", "Basket#total" },
    { "block in Shop#price", "block in price", "Shop", "block in Shop#price" },
    { "block (2 levels) in <main>", "block (2 levels) in <main>", "", "block (2 levels) in <main>" },
    { "Shop::Basket#[]", "Basket#[]", "Shop", "Basket#[]" },
    { "Ljava/io/File:::write", "write", "Ljava/io/File", "File:::write" },
    { "gen_server:loop/7", "loop/7", "gen_server", "gen_server:loop/7" },
    { "(garbage collector)", "(garbage collector)", "", "(garbage collector)" },
    { "[libstdc++.so.6.0.30]", "[libstdc++.so.6.0.30]", "", "[libstdc++.so.6.0.30]" },
    { "-[NSView draw:]", "-[NSView draw:]", "", "-[NSView draw:]" },
    { "GET /orders/list", "GET /orders/list", "", "GET /orders/list" },
    { "", "", "", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (EmberName) name = { 0 };

      ember_name_init (&name, cases[i][0]);
      g_assert_cmpstr (name.own, ==, cases[i][1]);
      g_assert_cmpstr (name.qualifier, ==, cases[i][2]);
      g_assert_cmpstr (name.owned, ==, cases[i][3]);
    }
}

static void
test_something_survives (void)
{
  static const char *const pieces[] = { "<", ">", "(", ")", "::", ".",    " ", "operator", " as ",
                                        "é", "a", "{", "-", " (", "mut ", "#", "'" };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < 100000; i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autofree char *exact = NULL;
      g_auto (EmberName) name = { 0 };

      for (int n = g_rand_int_range (rand, 1, 9); n > 0; n--)
        g_string_append (text, pieces[g_rand_int_range (rand, 0, G_N_ELEMENTS (pieces))]);

      exact = g_strdup (text->str);
      ember_name_init (&name, exact);
      g_assert_cmpstr (name.own, !=, "");
      g_assert_true (g_utf8_validate (name.own, -1, NULL) && g_utf8_validate (name.qualifier, -1, NULL));
      g_assert_true (g_utf8_validate (name.owned, -1, NULL) && g_utf8_validate (name.plain, -1, NULL));

      /* A label's value in brackets is shortened in its own way at each length. */
      if (strstr (exact, " (") == NULL)
        g_assert_true (g_str_has_suffix (name.plain, name.owned) && g_str_has_suffix (name.owned, name.own));
    }
}

static void
test_path_tails (void)
{
  g_assert_cmpuint (ember_path_count_common_tail ("/old/app/db.py", "C:\\new\\app\\db.py"), ==, 2);
  g_assert_cmpuint (ember_path_count_common_tail ("db.py", "app/db.py"), ==, 1);
  g_assert_cmpuint (ember_path_count_common_tail ("mydb.py", "app/db.py"), ==, 0);
  g_assert_cmpstr (ember_path_get_tail ("/old/app/db.py", 2), ==, "app/db.py");
  g_assert_cmpstr (ember_path_get_tail ("db.py", 2), ==, "db.py");
}

static void
test_decorated (void)
{
  g_assert_true (ember_name_is_decorated ("shop::save::h48a713ea416f5500"));
  g_assert_true (ember_name_is_decorated ("std[e28293b1aa0f68bd]::rt::lang_start"));
  g_assert_true (ember_name_is_decorated ("memcpy@@GLIBC_2.14 (libc.so.6)"));
  g_assert_false (ember_name_is_decorated ("shop::hash(int[16])"));
}

static void
test_longest (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (EmberName) name = { 0 };

  while (text->len < EMBER_MAX_NAME_BYTES)
    g_string_append (text, "a$B ");
  ember_name_init (&name, g_string_append (text, "shop.run<int>()")->str);

  g_assert_cmpstr (name.own, ==, "shop.run");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/name/spellings", test_spellings);
  g_test_add_func ("/name/something-survives", test_something_survives);
  g_test_add_func ("/name/path-tails", test_path_tails);
  g_test_add_func ("/name/decorated", test_decorated);
  g_test_add_func ("/name/longest", test_longest);
  return g_test_run ();
}
