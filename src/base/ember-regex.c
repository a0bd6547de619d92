/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-regex.h"

#include <glib/gi18n.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* PCRE2 limits the steps for each place where a match may start. So that a long text cannot multiply them
 * unchecked, the job is polled after each run of such places. */
typedef struct
{
  guint32 max_steps;
  gsize n_starts_per_poll;
  guint32 options;
} Effort;

static const Effort brief = { 300, 4096, 0 };
static const Effort patient = { 50000, 8192, 0 };
static const Effort utmost = { 10000000, 32, 0 };
static const Effort utmost_on_heap = { 10000000, 32, PCRE2_NO_JIT };

#define MAX_HEAP_KIB (64 * 1024)

/* Room for about 64 states at once. A byte costs up to the square of that. */
#define AUTOMATON_WORKSPACE 384

struct _EmberRegex
{
  char *pattern;
  pcre2_code *backtracker;
  pcre2_code *automaton;   /* finds a match anywhere in one pass; NULL if it might judge otherwise */
  gboolean counts_repeats; /* the automaton then has a state for each count, so it is the last resort */
};

/* Atomic groups, possessive repeats, verbs and recursion are defined by the order of backtracking. */
static gboolean
depends_on_order (const char *pattern)
{
  static const char *const signs[] = { "(?>", "(*", "++", "*+", "?+", "}+", "(?R", "(?&", "(?P>", "\\g" };

  for (gsize i = 0; i < G_N_ELEMENTS (signs); i++)
    if (strstr (pattern, signs[i]) != NULL)
      return TRUE;

  for (const char *group = pattern; (group = strstr (group, "(?")) != NULL; group++)
    if (g_ascii_isdigit (group[2 + (group[2] == '-' || group[2] == '+')]))
      return TRUE;

  return FALSE;
}

static pcre2_code *
compile (const char *pattern, guint32 options, GError **error)
{
  PCRE2_UCHAR reason[256];
  PCRE2_SIZE offset;
  int code;
  pcre2_code *compiled =
      pcre2_compile ((PCRE2_SPTR) pattern, PCRE2_ZERO_TERMINATED,
                     options | PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C, &code, &offset, NULL);

  if (compiled == NULL)
    {
      pcre2_get_error_message (code, reason, sizeof reason);
      ember_fail (error, EMBER_ERROR_USAGE, _ ("The regular expression is invalid at byte %lu: %s"),
                  (gulong) offset, (const char *) reason);
    }

  return compiled;
}

EmberRegex *
ember_regex_new (const char *pattern, EmberRegexFlags flags, GError **error)
{
  guint32 options = (flags & EMBER_REGEX_CASELESS ? PCRE2_CASELESS : 0)
                    | (flags & EMBER_REGEX_MULTILINE ? PCRE2_MULTILINE : 0)
                    | (flags & EMBER_REGEX_DOTALL ? PCRE2_DOTALL : 0)
                    | (flags & EMBER_REGEX_EXTENDED ? PCRE2_EXTENDED : 0);
  gboolean is_whole = (flags & EMBER_REGEX_WHOLE) != 0;
  g_autofree char *in_one_pass = g_strdup_printf (is_whole ? "(?:%s)\\z" : "(?s:.*)(?:%s)", pattern);
  pcre2_code *backtracker = compile (
      pattern, options | PCRE2_USE_OFFSET_LIMIT | (is_whole ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0), error);
  EmberRegex *self;

  if (backtracker == NULL)
    return NULL;

  /* Where this fails, PCRE2 interprets the pattern. */
  pcre2_jit_compile (backtracker, PCRE2_JIT_COMPLETE);

  self = g_new0 (EmberRegex, 1);
  self->pattern = g_strdup (pattern);
  self->backtracker = backtracker;
  self->counts_repeats = strpbrk (pattern, "+{") != NULL;
  if (!depends_on_order (pattern))
    self->automaton = compile (in_one_pass, options | PCRE2_ANCHORED | PCRE2_NO_AUTO_POSSESS, NULL);

  return self;
}

void
ember_regex_free (EmberRegex *self)
{
  pcre2_code_free (self->automaton);
  pcre2_code_free (self->backtracker);
  g_free (self->pattern);
  g_free (self);
}

typedef struct
{
  PCRE2_SPTR text;
  gsize length;
  EmberJob *job;
  pcre2_match_data *data;
  pcre2_match_context *context;
} Attempt;

/* These two return what PCRE2 does: at least 0 for a match. */
static int
backtrack (const EmberRegex *self, const Attempt *attempt, const Effort *effort)
{
  int result = PCRE2_ERROR_NOMATCH;
  guint32 options;

  pcre2_pattern_info (self->backtracker, PCRE2_INFO_ARGOPTIONS, &options);
  pcre2_set_match_limit (attempt->context, effort->max_steps);

  for (gsize start = 0, end;
       start <= attempt->length && result == PCRE2_ERROR_NOMATCH && ember_job_poll (attempt->job);
       start = end)
    {
      end = options & PCRE2_ANCHORED ? attempt->length + 1 : start + effort->n_starts_per_poll;
      while (end < attempt->length && (attempt->text[end] & 0xc0) == 0x80)
        end++;

      pcre2_set_offset_limit (attempt->context, MIN (end, attempt->length));
      result = pcre2_match (self->backtracker, attempt->text, attempt->length, start,
                            effort->options | PCRE2_NO_UTF_CHECK, attempt->data, attempt->context);
    }

  return result;
}

static int
run_automaton (const EmberRegex *self, const Attempt *attempt)
{
  int workspace[AUTOMATON_WORKSPACE];

  return pcre2_dfa_match (self->automaton, attempt->text, attempt->length, 0,
                          PCRE2_NO_UTF_CHECK | PCRE2_DFA_SHORTEST, attempt->data, NULL, workspace,
                          G_N_ELEMENTS (workspace));
}

static gboolean
is_failure (int result)
{
  return result < 0 && result != PCRE2_ERROR_NOMATCH;
}

gboolean
ember_regex_test (const EmberRegex *self, const char *text, EmberJob *job)
{
  Attempt attempt = { (PCRE2_SPTR) text, strlen (text), job, pcre2_match_data_create (1, NULL),
                      pcre2_match_context_create (NULL) };
  PCRE2_UCHAR reason[256];
  int result;

  if (attempt.data == NULL || attempt.context == NULL)
    g_error ("Failed to allocate the state of a match");

  pcre2_set_heap_limit (attempt.context, MAX_HEAP_KIB);
  result = backtrack (self, &attempt, self->counts_repeats || self->automaton == NULL ? &patient : &brief);
  if (is_failure (result) && self->automaton != NULL && !self->counts_repeats)
    result = run_automaton (self, &attempt);
  if (is_failure (result))
    result = backtrack (self, &attempt, &utmost);
  if (result == PCRE2_ERROR_JIT_STACKLIMIT)
    result = backtrack (self, &attempt, &utmost_on_heap);
  if (is_failure (result) && self->automaton != NULL && self->counts_repeats)
    result = run_automaton (self, &attempt);

  pcre2_match_context_free (attempt.context);
  pcre2_match_data_free (attempt.data);

  if (is_failure (result))
    {
      pcre2_get_error_message (result, reason, sizeof reason);
      ember_job_fail (job, EMBER_ERROR_LIMIT,
                      _ ("The pattern “%s” is too costly for a name of %lu bytes (%s). Use a simpler one"),
                      self->pattern, (gulong) attempt.length, (const char *) reason);
    }

  return result >= 0;
}
