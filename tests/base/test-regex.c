/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-regex.h"

#include "ember-test.h"

/* A name of 40 KB, on which patterns with ".*<.*>" backtrack millions of times. */
static char *
dup_long_name (const char *method)
{
  GString *name = g_string_new (NULL);

  for (guint i = 0; i < 1000; i++)
    g_string_append (name, "std::pair<std::vector<ünsigned char>, ");
  for (guint i = 0; i < 1000; i++)
    g_string_append (name, " >");
  g_string_append (name, method);

  return g_string_free (name, FALSE);
}

static gboolean
matches (const char *pattern, EmberRegexFlags flags, const char *text)
{
  g_autoptr (EmberRegex) regex = ember_regex_new (pattern, flags, NULL);
  g_autoptr (EmberJob) job = ember_job_new (NULL);
  gboolean is_match = ember_regex_test (regex, text, job);

  g_assert_true (ember_job_poll (job));
  return is_match;
}

static void
test_long_names (void)
{
  g_autofree char *find = dup_long_name ("::find");
  g_autofree char *at = dup_long_name ("::at");

  g_assert_true (matches ("(std::.*<.*>::insert|find)", 0, find));
  g_assert_false (matches ("(std::.*<.*>::insert|find)", 0, at));
  g_assert_true (matches ("STD::.*<.*Ü.*>::FIND", EMBER_REGEX_CASELESS, find));
  g_assert_true (matches ("::at$", 0, at));
  g_assert_false (matches ("^ >", 0, at));
  g_assert_true (matches ("(.)*>::insert|std.*<.*at", EMBER_REGEX_WHOLE, at));
  g_assert_false (matches ("(.)*>::insert|pair.*<.*at", EMBER_REGEX_WHOLE, at));
  g_assert_false (matches ("(.)*>::insert|std.*<.*a", EMBER_REGEX_WHOLE, at));
  g_assert_true (matches ("(.)*(:)\\2at", 0, at));
}

static void
test_whole (void)
{
  g_assert_true (matches ("a|ab", EMBER_REGEX_WHOLE, "ab"));
  g_assert_false (matches ("b", EMBER_REGEX_WHOLE, "ab"));
  g_assert_true (matches ("x*", EMBER_REGEX_WHOLE, ""));
}

static void
test_failure (void)
{
  g_autoptr (EmberRegex) regex = ember_regex_new ("^(a+)+\\1$", 0, NULL);
  g_autoptr (EmberJob) job = ember_job_new (NULL);
  g_autoptr (GError) error = NULL;

  g_assert_false (ember_regex_test (regex, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!", job));
  g_assert_false (ember_job_check (job, &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_LIMIT);
}

static void
test_cancelled (void)
{
  g_autoptr (EmberRegex) regex = ember_regex_new ("a", 0, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (EmberJob) job = ember_job_new (cancellable);

  g_assert_true (ember_regex_test (regex, "a", job));
  g_cancellable_cancel (cancellable);
  g_assert_false (ember_regex_test (regex, "a", job));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/regex/long-names", test_long_names);
  g_test_add_func ("/regex/whole", test_whole);
  g_test_add_func ("/regex/failure", test_failure);
  g_test_add_func ("/regex/cancelled", test_cancelled);

  return g_test_run ();
}
