/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-uftrace-arguments.h"

#include <fnmatch.h>

#include "ember-regex.h"
#include "ember-uftrace-names.h"

#define PATTERN_CHARACTERS ".?*+-^$|()[]{}"

/* uftrace keeps at most 1 KiB for a call's arguments. */
#define MAX_ITEMS 256

/* `PATTERN@ITEM,ITEM` */
typedef struct
{
  char *pattern;
  gboolean is_exact;
  EmberRegex *regex; /* NULL for a glob */
  char *items;
} Rule;

typedef struct
{
  GArray *requested;
  GArray *built_in;
} Rules;

typedef struct
{
  EmberSlice source; /* "arg1", or a register or a place on the stack */
  EmberUftraceItem stored;
  gboolean is_exact; /* its rule is */
} Item;

struct _EmberUftraceArguments
{
  const EmberUftraceInfo *info;
  EmberUftraceModules *modules;
  EmberJob *job;
  GMutex lock;    /* for the rules */
  Rules rules[2]; /* for entries and for exits; parsed when first needed */
};

static void
rule_clear (gpointer data)
{
  Rule *rule = data;

  g_clear_pointer (&rule->regex, ember_regex_free);
  g_free (rule->pattern);
  g_free (rule->items);
}

static GArray *
parse_rules (const EmberUftraceInfo *info, const char *key)
{
  const char *text = ember_uftrace_info_get (info, key);
  gboolean has_globs = g_str_equal (ember_uftrace_info_get (info, "pattern_type"), "glob");
  GArray *rules = g_array_new (FALSE, FALSE, sizeof (Rule));

  g_array_set_clear_func (rules, rule_clear);
  for (EmberSlice rest = { text, strlen (text) }; rest.length > 0;)
    {
      EmberSlice items = ember_slice_take_field (&rest, ';');
      g_autofree char *pattern = ember_slice_dup (ember_slice_take_field (&items, '@'));
      Rule rule = { .pattern = ember_uftrace_dup_simple_name (pattern), .items = ember_slice_dup (items) };

      rule.is_exact =
          strpbrk (rule.pattern, PATTERN_CHARACTERS) == NULL || g_str_has_prefix (rule.pattern, "operator ");
      if (!rule.is_exact && !has_globs)
        {
          rule.regex =
              g_utf8_validate (rule.pattern, -1, NULL) ? ember_regex_new (rule.pattern, 0, NULL) : NULL;
          rule.is_exact = rule.regex == NULL;
        }

      g_array_append_val (rules, rule);
    }

  return rules;
}

static gboolean
rule_matches (const Rule *rule, const char *name, EmberJob *job)
{
  g_autofree char *valid = NULL;

  if (rule->is_exact)
    return g_str_equal (rule->pattern, name);

  if (rule->regex == NULL)
    return fnmatch (rule->pattern, name, 0) == 0;

  valid = g_utf8_make_valid (name, -1);
  return ember_regex_test (rule->regex, valid, job);
}

static guint32
parse_number (EmberSlice text)
{
  guint64 number;

  return ember_slice_to_unsigned (text, 10, &number) ? MIN (number, G_MAXUINT16) : 0;
}

/* @format is what follows the slash: a letter, a number of bits, or both. */
static EmberUftraceItem
parse_format (EmberSlice format, char letter, guint word_size)
{
  EmberSlice number = ember_slice_take_field (&format, ':');

  if (number.length > 0 && g_ascii_isalpha (number.text[0]))
    {
      letter = g_ascii_tolower (number.text[0]);
      number = (EmberSlice){ number.text + 1, number.length - 1 };
    }

  if (letter == 't')
    return (EmberUftraceItem){ .format = letter, .size = parse_number (number) };
  if (number.length > 0)
    return (EmberUftraceItem){ .format = letter, .size = parse_number (number) / 8 };
  if (letter == 'c')
    return (EmberUftraceItem){ .format = letter, .size = 1 };

  return (EmberUftraceItem){ .format = letter, .size = letter == 'f' ? sizeof (double) : word_size };
}

/* `SOURCE[/FORMAT][%PLACE]`. Among the items there may also be the name of a module. */
static gboolean
parse_item (EmberUftraceArguments *self, EmberSlice text, gboolean is_exit, Item *item)
{
  EmberSlice format = ember_slice_take_field (&text, '%');
  EmberSlice source = ember_slice_take_field (&format, '/');
  gboolean is_float = ember_slice_has_prefix (source, "fparg");

  item->source = text.length > 0 ? text : source;
  item->stored = parse_format (format, is_float ? 'f' : 'd', self->info->word_size);
  memcpy (item->stored.name, source.text, MIN (source.length, sizeof item->stored.name - 1));

  if (is_exit)
    return ember_slice_equal (source, "retval");

  return (is_float || ember_slice_has_prefix (source, "arg"))
         && g_ascii_isdigit (source.text[source.length - 1]);
}

/* Rules add up. Where two name the same argument the later counts, unless only the earlier is exact. */
static void
merge_item (GArray *items, const Item *item)
{
  for (guint i = 0; i < items->len; i++)
    {
      Item *old = &g_array_index (items, Item, i);

      if (old->source.length == item->source.length
          && memcmp (old->source.text, item->source.text, old->source.length) == 0)
        {
          if (item->is_exact || !old->is_exact)
            *old = *item;
          return;
        }
    }

  if (items->len < MAX_ITEMS)
    g_array_append_vals (items, item, 1);
}

static void
add_items (EmberUftraceArguments *self, GArray *items, const char *text, gboolean is_exact, gboolean is_exit)
{
  Item item = { .is_exact = is_exact };

  for (EmberSlice rest = { text, strlen (text) }; rest.length > 0;)
    if (parse_item (self, ember_slice_take_field (&rest, ','), is_exit, &item))
      merge_item (items, &item);
}

static void
add_matching_items (EmberUftraceArguments *self, GArray *items, const GArray *rules, const char *name,
                    gboolean is_exit)
{
  for (guint i = 0; i < rules->len; i++)
    {
      const Rule *rule = &g_array_index (rules, Rule, i);

      if (rule_matches (rule, name, self->job))
        add_items (self, items, rule->items, rule->is_exact, is_exit);
    }
}

/* What the user asked for, else what DWARF says, else what uftrace knows of common library functions. */
static void
find_items (EmberUftraceArguments *self, GArray *items, const EmberUftraceFunction *function,
            gboolean is_exit)
{
  const char *declared = is_exit ? function->return_value : function->arguments;
  g_autofree char *name = ember_uftrace_dup_simple_name (function->name);
  Rules *rules = &self->rules[is_exit];

  if (rules->requested == NULL)
    {
      rules->requested = parse_rules (self->info, is_exit ? "retspec" : "argspec");
      rules->built_in = parse_rules (self->info, is_exit ? "retauto" : "argauto");
    }

  add_matching_items (self, items, rules->requested, name, is_exit);
  if (items->len == 0 && declared != NULL)
    add_items (self, items, declared, TRUE, is_exit);
  if (items->len == 0)
    add_matching_items (self, items, rules->built_in, name, is_exit);
}

EmberUftraceArguments *
ember_uftrace_arguments_new (const EmberUftraceInfo *info, EmberUftraceModules *modules, EmberJob *job)
{
  EmberUftraceArguments *self = g_new0 (EmberUftraceArguments, 1);

  self->info = info;
  self->modules = modules;
  self->job = job;
  g_mutex_init (&self->lock);

  return self;
}

void
ember_uftrace_arguments_free (EmberUftraceArguments *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->rules); i++)
    {
      g_clear_pointer (&self->rules[i].requested, g_array_unref);
      g_clear_pointer (&self->rules[i].built_in, g_array_unref);
    }

  g_mutex_clear (&self->lock);
  g_free (self);
}

GArray *
ember_uftrace_arguments_dup_layout (EmberUftraceArguments *self, const EmberUftraceImage *image,
                                    guint64 address, gboolean is_exit)
{
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (Item));
  GArray *layout = g_array_new (FALSE, FALSE, sizeof (EmberUftraceItem));
  EmberUftraceFunction function = ember_uftrace_modules_find (self->modules, image, address);

  g_mutex_lock (&self->lock);
  if (function.name != NULL)
    find_items (self, items, &function, is_exit);
  g_mutex_unlock (&self->lock);

  for (guint i = 0; i < items->len; i++)
    g_array_append_val (layout, g_array_index (items, Item, i).stored);

  return layout;
}
