/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-rules.h"

#include "ember-name.h"
#include "ember-rules-resources.h"

#define RULES_FOLDER "/org/emberline/Emberline/rules/"

typedef struct
{
  const char *heading;
  EmberTrait trait; /* 0 in a section that gives an origin */
  EmberOrigin origin;
} Section;

static const Section sections[] = {
  { "[own]", .origin = EMBER_ORIGIN_OWN },
  { "[library]", .origin = EMBER_ORIGIN_LIBRARY },
  { "[runtime]", .origin = EMBER_ORIGIN_RUNTIME },
  { "[kernel]", .origin = EMBER_ORIGIN_KERNEL },
  { "[idle]", EMBER_TRAIT_IDLE },
  { "[waits]", EMBER_TRAIT_WAIT },
  { "[sleeps]", EMBER_TRAIT_SLEEP },
  { "[real waits]", EMBER_TRAIT_REAL_WAIT },
  { "[starts]", EMBER_TRAIT_START },
  { "[loops]", EMBER_TRAIT_LOOP },
  { "[loop names]", EMBER_TRAIT_LOOP_NAME },
  { "[idle names]", EMBER_TRAIT_IDLE_NAME },
  { "[tasks]", EMBER_TRAIT_TASK },
  { "[switches]", EMBER_TRAIT_SWITCH },
  { "[plumbing]", EMBER_TRAIT_PLUMBING },
  { "[faults]", EMBER_TRAIT_FAULT },
  { "[notable markers]", EMBER_TRAIT_NOTABLE },
  { "[profilers]", EMBER_TRAIT_PROFILER },
  { "[parts]", EMBER_TRAIT_PART },
};

/* A line of a file: "NAME", "@ HOME" or "NAME @ HOME". */
typedef struct
{
  const Section *section;
  guint number; /* from 1; of the rules that give an origin, the last one wins */
  char *name;   /* either may be NULL */
  char *home;
} Rule;

typedef struct
{
  GArray *by_initial[256]; /* Rule, by the first byte of its name; or NULL */
  GArray *homes;           /* Rule: those without a name */
  GArray *last_words;      /* Rule: those for the last word of a name */
  guint n_rules;
} Rules;

typedef struct
{
  EmberTraits traits;
  guint origin_rule;
} Verdict;

struct _EmberRuleMatcher
{
  const Rules *rules;
  GHashTable *by_home; /* Verdict */
};

static GArray **
find_list (Rules *self, const Rule *rule)
{
  if (rule->name == NULL)
    return &self->homes;

  return rule->section->trait & EMBER_TRAITS_BY_NAME ? &self->last_words
                                                     : &self->by_initial[(guchar) *rule->name];
}

static void
add_rule (Rules *self, const Section *section, const char *line)
{
  const char *at = g_str_has_prefix (line, "@ ") ? line : strstr (line, " @ ");
  Rule rule = {
    .section = section,
    .number = ++self->n_rules,
    .name = at == line ? NULL : g_strndup (line, at != NULL ? (gsize) (at - line) : strlen (line)),
    .home = at != NULL ? g_strdup (strchr (at, '@') + 2) : NULL,
  };
  GArray **list = find_list (self, &rule);

  if (*list == NULL)
    *list = g_array_new (FALSE, FALSE, sizeof (Rule));
  g_array_append_val (*list, rule);
}

static const Section *
find_section (const char *heading)
{
  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    if (g_str_equal (sections[i].heading, heading))
      return &sections[i];

  return NULL;
}

/* The files are part of the program, so a mistake in one is a programmer's. */
static void
read_file (Rules *self, const char *name)
{
  g_autofree char *path = g_strconcat (RULES_FOLDER, name, NULL);
  g_autoptr (GBytes) text = g_resource_lookup_data (ember_rules_get_resource (), path, 0, NULL);
  g_auto (GStrv) lines = g_strsplit (g_bytes_get_data (text, NULL), "\n", -1);
  const Section *section = NULL;

  for (char **line = lines; *line != NULL; line++)
    {
      if (**line == '\0' || **line == '#')
        continue;

      if (**line == '[')
        section = find_section (*line);
      else if (section != NULL)
        add_rule (self, section, *line);
      else
        g_critical ("%s: “%s” is in no known section", name, *line);
    }
}

static int
compare_names (const void *a, const void *b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static gpointer
read_rules (gpointer unused)
{
  static Rules rules;
  g_auto (GStrv) names = g_resource_enumerate_children (ember_rules_get_resource (), RULES_FOLDER, 0, NULL);

  qsort (names, g_strv_length (names), sizeof *names, compare_names);
  for (char **name = names; *name != NULL; name++)
    read_file (&rules, *name);

  return &rules;
}

EmberRuleMatcher *
ember_rule_matcher_new (void)
{
  static GOnce once = G_ONCE_INIT;
  EmberRuleMatcher *self = g_new0 (EmberRuleMatcher, 1);

  self->rules = g_once (&once, read_rules, NULL);
  self->by_home = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

void
ember_rule_matcher_free (EmberRuleMatcher *self)
{
  g_hash_table_unref (self->by_home);
  g_free (self);
}

/* Where fnmatch() would take "[" and "\" for syntax, and GPatternSpec would copy the text for each try. */
static gboolean
matches (const char *pattern, const char *text)
{
  const char *after_star = NULL;
  const char *retry = NULL;

  while (*text != '\0')
    if (*pattern == '*')
      {
        after_star = ++pattern;
        retry = text;
        if (*pattern == '\0')
          return TRUE;
      }
    else if (*pattern == *text || *pattern == '?')
      {
        pattern++;
        text++;
      }
    else if (after_star != NULL && (retry = strchr (retry + 1, *after_star)) != NULL)
      {
        pattern = after_star;
        text = retry;
      }
    else
      return FALSE;

  return pattern[strspn (pattern, "*")] == '\0';
}

/* A home matches all of a path, or all that follows one of its slashes. */
static gboolean
matches_home (const char *pattern, const char *home)
{
  for (const char *tail = home; tail != NULL && *tail != '\0'; tail = strchr (tail + 1, '/'))
    if (matches (pattern, tail) || (*tail == '/' && matches (pattern, tail + 1)))
      return TRUE;

  return FALSE;
}

static void
merge (Verdict *self, Verdict other)
{
  self->traits.traits |= other.traits.traits;
  if (other.origin_rule > self->origin_rule)
    {
      self->traits.origin = other.traits.origin;
      self->origin_rule = other.origin_rule;
    }
}

static void
apply (Verdict *self, const GArray *rules, const char *name, const char *file, const char *module)
{
  for (guint i = 0; rules != NULL && i < rules->len; i++)
    {
      const Rule *rule = &g_array_index (rules, Rule, i);
      const Section *section = rule->section;

      if ((rule->name == NULL || matches (rule->name, name))
          && (rule->home == NULL || matches_home (rule->home, file) || matches_home (rule->home, module)))
        merge (self,
               (Verdict){ { section->trait, section->origin }, section->trait == 0 ? rule->number : 0 });
    }
}

static Verdict
match_home (EmberRuleMatcher *self, const char *home)
{
  Verdict *verdict = g_hash_table_lookup (self->by_home, home);

  if (verdict == NULL)
    {
      verdict = g_new0 (Verdict, 1);
      apply (verdict, self->rules->homes, "", home, "");
      g_hash_table_insert (self->by_home, g_strdup (home), verdict);
    }

  return *verdict;
}

/* Formats that have only names put the home into them. Cuts it off @name, and returns it or NULL. */
static const char *
cut_home (char **name)
{
  char *start = *name;
  char *opening = g_str_has_suffix (start, ")") ? g_strrstr (start, " (") : NULL;
  char *dash = g_strrstr (start, " - ");
  char *end = start + strcspn (start, "`!:( <");

  /* "load (db.py:12)" and "load - db.rb:12" */
  if ((opening != NULL && strchr (opening, '.') != NULL) || dash != NULL)
    {
      char *home = dash != NULL ? dash + strlen (" - ") : opening + strlen (" (");
      char *line = strrchr (home, ':');

      *(dash != NULL ? dash : opening) = '\0';
      home[line != NULL && g_ascii_isdigit (line[1]) ? (gsize) (line - home) : strcspn (home, ")")] = '\0';
      return home;
    }

  /* "libc.so.1`read" and "System.Linq!System.Linq.Enumerable.Sum" */
  if ((*end == '`' || *end == '!') && (g_ascii_isalpha (end[1]) || end[1] == '_'))
    {
      *end = '\0';
      *name = end + 1;
      return start;
    }

  return NULL;
}

/* As in pstats, whose frames have their file both in the name and beside it. */
static gboolean
names_file (const char *name, const char *file)
{
  const char *found = strstr (name, file);

  return found != NULL && found > name && found[-1] == '(' && found[strlen (file)] == ':';
}

/* "Ljava/lang/Thread;::run" and "java/lang/Thread.run" become "java.lang.Thread.run". NULL for a name that is
 * not spelled so. */
static char *
dup_java_name (const char *name)
{
  g_autoptr (GString) dotted = NULL;
  const char *last_slash = strrchr (name, '/');

  if (last_slash == NULL || !g_ascii_isupper (last_slash[1]))
    return NULL;

  dotted = g_string_new (name + (name[0] == 'L' && g_ascii_islower (name[1])));
  g_string_replace (dotted, ";", "", 0);
  g_string_replace (dotted, "::", ".", 0);
  return g_strdelimit (g_strdup (dotted->str), "/", '.');
}

/* "mainloop" for "shop::Server::MainLoop" and for "shop:main_loop/2". */
static char *
dup_last_word (const char *name)
{
  const char *slash = strrchr (name, '/');
  const char *end = slash != NULL && g_ascii_isdigit (slash[1]) ? slash : name + strlen (name);
  const char *start = end;
  GString *word = g_string_new (NULL);

  while (start > name && strchr (".:#", start[-1]) == NULL)
    start--;

  for (; start < end; start++)
    if (*start != '_')
      g_string_append_c (word, g_ascii_tolower (*start));

  return g_string_free (word, FALSE);
}

static void
match_name (const Rules *rules, Verdict *verdict, const char *name, const char *file, const char *module)
{
  apply (verdict, rules->by_initial[(guchar) *name], name, file, module);
  apply (verdict, rules->by_initial['*'], name, file, module);
}

/* Most sections describe functions of libraries. A function of the user's own may share a name with one, and
 * one that nothing else is known of is that function. */
static EmberTraits
settle (Verdict verdict)
{
  EmberTraits traits = verdict.traits;

  if (verdict.origin_rule > 0 && traits.origin == EMBER_ORIGIN_OWN)
    traits.traits &= EMBER_TRAITS_OF_OWN_CODE;
  else if (verdict.origin_rule == 0 && (traits.traits & ~(EMBER_TRAITS_OF_OWN_CODE | EMBER_TRAIT_SWITCH)))
    traits.origin = EMBER_ORIGIN_RUNTIME;

  return traits;
}

EmberTraits
ember_rule_matcher_match (EmberRuleMatcher *self, const char *name, const char *file, const char *module)
{
  g_autofree char *copy = g_strdup (name);
  char *bare = copy;
  const char *home = *file == '\0' || names_file (name, file) ? cut_home (&bare) : NULL;
  g_autofree char *dotted = dup_java_name (bare);
  g_auto (EmberName) parts = { 0 };
  g_autofree char *own = NULL;
  Verdict verdict = match_home (self, module);

  if (home != NULL && *file == '\0')
    file = home;
  merge (&verdict, match_home (self, file));

  ember_name_init (&parts, dotted != NULL ? dotted : bare);
  match_name (self->rules, &verdict, parts.plain, file, module);
  if (!g_str_equal (parts.plain, bare) && strstr (bare, "::") == NULL)
    match_name (self->rules, &verdict, bare, file, module);

  own = dup_last_word (parts.plain);
  apply (&verdict, self->rules->last_words, own, file, module);

  return settle (verdict);
}
