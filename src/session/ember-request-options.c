/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One table says how a request is read from a command line and written back to one. */

#include <glib/gi18n.h>

#include "config.h"
#include "ember-option-value.h"
#include "ember-request.h"
#include "ember-units.h"

/* Without a placeholder an option is a switch. With one, but neither a kind nor choices, it adds to a
 * list. */
typedef struct
{
  EmberRequestParts part;
  const char *name;
  const char *placeholder;
  const char *description;
  gsize field;
  const EmberValueKind *kind;
  const char *const *choices;
  gsize given; /* the gboolean that says whether the field counts, if it has one */
} Option;

#define FIELD(name) offsetof (EmberRequest, name)

static const char *const side_ids[] = { [EMBER_SIDE_AFTER] = "after", [EMBER_SIDE_BEFORE] = "before", NULL };

static const Option options[] = {
  { EMBER_REQUEST_INPUT, "input-format", N_ ("NAME"),
    N_ ("Read as this format, whatever the content suggests"), FIELD (input_format), &ember_value_text },
  { EMBER_REQUEST_INPUT, "symbols", N_ ("PATH"),
    N_ ("An ELF file, a folder of them, or nm output; repeatable"), FIELD (symbols) },
  { EMBER_REQUEST_INPUT, "max-memory", N_ ("SIZE"), N_ ("Give up rather than use more, such as 4G"),
    FIELD (max_memory_bytes), &ember_value_size },
  { EMBER_REQUEST_SOURCE, "source-root", N_ ("FOLDER"), N_ ("Look here for source files; repeatable"),
    FIELD (source_roots) },

  { EMBER_REQUEST_BASELINE, "base", N_ ("FILE"), N_ ("Compare with this file; repeatable"),
    FIELD (base_files) },
  { EMBER_REQUEST_BASELINE, "base-range", "A:B", N_ ("The range of the baseline; by default, --range"),
    FIELD (base_range), &ember_value_range, .given = FIELD (has_base_range) },
  { EMBER_REQUEST_BASELINE, "base-thread", N_ ("ID"),
    N_ ("A thread of the baseline; repeatable; by default, --thread"), FIELD (base_threads) },
  { EMBER_REQUEST_BASELINE, "base-all-threads", NULL,
    N_ ("Take all threads of the baseline, despite --thread"), FIELD (base_all_threads) },
  { EMBER_REQUEST_BASELINE, "no-compare", NULL, N_ ("Ignore the first column of a two-column folded file"),
    FIELD (no_compare) },
  { EMBER_REQUEST_BASELINE, "shares", NULL, N_ ("Compare shares of each side's total, not absolute values"),
    FIELD (shares) },
  { EMBER_REQUEST_BASELINE, "side", "after|before", N_ ("Whose boxes a comparison shows"), FIELD (side),
    .choices = side_ids },

  { EMBER_REQUEST_FUNCTION, "function", N_ ("NAME"), N_ ("The function that these options are about"),
    FIELD (function), &ember_value_text },
  { EMBER_REQUEST_CALLS, "call-path", N_ ("PATH"),
    N_ ("Only its calls along this path, such as 'main;load;NAME'"), FIELD (call_path), &ember_value_path },
  { EMBER_REQUEST_CALLS, "slowest", "P%", N_ ("Compare its slowest calls with the others, per call"),
    FIELD (slowest), &ember_value_part },
  { EMBER_REQUEST_CALLS, "band", "A:B", N_ ("Likewise for its calls that took from A to B, such as 2ms:5ms"),
    FIELD (band), &ember_value_band, .given = FIELD (has_band) },

  { EMBER_REQUEST_ROWS, "search", N_ ("TEXT"),
    N_ ("Keep the rows, and highlight the boxes, that contain this"), FIELD (search), &ember_value_text },
  { EMBER_REQUEST_ROWS, "regex", NULL, N_ ("The search is a regular expression"), FIELD (search_is_regex) },
  { EMBER_REQUEST_ROWS, "sort", N_ ("COLUMN"), N_ ("Sort rows by self, total, name, calls, max, off_cpu..."),
    FIELD (sort), &ember_value_column },
  { EMBER_REQUEST_ROWS, "reverse", NULL, N_ ("Put the smallest first"), FIELD (reverse) },

  { EMBER_REQUEST_VIEW, "view", "flame|hotcold|chart", N_ ("Flame graph, hot/cold graph or flame chart"),
    FIELD (view.view), .choices = ember_view_ids },
  { EMBER_REQUEST_VIEW, "icicle", NULL, N_ ("Put the root at the top"), FIELD (view.icicle) },
  { EMBER_REQUEST_VIEW, "order", N_ ("ORDER"), N_ ("Order boxes: heaviest or alphabetical"),
    FIELD (view.order), .choices = ember_order_ids },
  { EMBER_REQUEST_VIEW, "color-by", N_ ("KEY"), N_ ("Color boxes by name, module or category"),
    FIELD (view.coloring), .choices = ember_coloring_ids },
  { EMBER_REQUEST_VIEW, "zoom", N_ ("PATH"), N_ ("Fill the width with this box, such as 'main;load'"),
    FIELD (zoom_path), &ember_value_path },

  { EMBER_REQUEST_PICTURE, "width", N_ ("PX"), N_ ("The width of a picture; by default, 1200"),
    FIELD (width_px), &ember_value_count },
  { EMBER_REQUEST_PICTURE, "scale", N_ ("FACTOR"),
    N_ ("Pixels of a PNG for each of those; 2 suits dense screens"), FIELD (scale), &ember_value_factor },
  { EMBER_REQUEST_PICTURE, "title", N_ ("TEXT"), N_ ("The title of a picture; by default, the file names"),
    FIELD (title), &ember_value_text },
  { EMBER_REQUEST_PICTURE, "theme", N_ ("NAME"), N_ ("light, dark, high-contrast or high-contrast-dark"),
    FIELD (view.theme), .choices = ember_theme_ids },

  { EMBER_REQUEST_GRAPHVIZ, "max-nodes", "N", N_ ("Keep the heaviest N functions; by default 80; 0 for all"),
    FIELD (max_nodes), &ember_value_count },
  { EMBER_REQUEST_GRAPHVIZ, "min-share", "P%", N_ ("Leave out functions whose total is below this share"),
    FIELD (min_share), &ember_value_share },
  { EMBER_REQUEST_GRAPHVIZ, "node-filter", N_ ("PATTERN"),
    N_ ("Keep only functions that match, and their callers"), FIELD (node_filter), &ember_value_text },
};

static const struct
{
  EmberRequestParts parts;
  const char *name;
  const char *title;
  const char *help;
} headings[] = {
  { EMBER_REQUEST_BASELINE, "comparison", N_ ("Comparison Options:"), N_ ("Show comparison options") },
  { EMBER_REQUEST_FUNCTION | EMBER_REQUEST_CALLS, "calls", N_ ("Call Options:"), N_ ("Show call options") },
  { EMBER_REQUEST_ROWS | EMBER_REQUEST_VIEW | EMBER_REQUEST_PICTURE, "display", N_ ("Display Options:"),
    N_ ("Show display options") },
  { EMBER_REQUEST_GRAPHVIZ, "graphviz", N_ ("Graphviz Options:"), N_ ("Show Graphviz options") },
  { EMBER_REQUEST_INPUT | EMBER_REQUEST_SOURCE, "input", N_ ("Input Options:"), N_ ("Show input options") },
};

static void
add_to_list (GStrv *list, const char *item)
{
  guint length = *list != NULL ? g_strv_length (*list) : 0;

  *list = g_renew (char *, *list, length + 2);
  (*list)[length] = g_strdup (item);
  (*list)[length + 1] = NULL;
}

static gboolean
parse_value (const Option *option, const char *text, gpointer field, GError **error)
{
  if (option->kind != NULL)
    return option->kind->parse (text, field, error);
  if (option->choices != NULL)
    return ember_parse_choice (text, option->choices, field, error);

  if (option->placeholder != NULL)
    add_to_list (field, text);
  else
    *(gboolean *) field = TRUE;
  return TRUE;
}

static gboolean
option_cb (const char *spelling, const char *text, gpointer request, GError **error)
{
  const Option *option = options;

  while (!g_str_equal (spelling + strlen ("--"), option->name))
    option++;

  if (!parse_value (option, text, G_STRUCT_MEMBER_P (request, option->field), error))
    {
      g_prefix_error (error, "%s: ", spelling);
      return FALSE;
    }

  if (option->given != 0)
    G_STRUCT_MEMBER (gboolean, request, option->given) = TRUE;
  return TRUE;
}

static void
add_entries (GOptionGroup *group, EmberRequestParts parts)
{
  for (const Option *option = options; option < options + G_N_ELEMENTS (options); option++)
    {
      /* As a file name, the value is spared GLib's conversion, which fails in the C locale. */
      int flags = option->placeholder != NULL ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG;
      const GOptionEntry entries[] = {
        { option->name, 0, flags, G_OPTION_ARG_CALLBACK, option_cb, option->description,
          option->placeholder },
        G_OPTION_ENTRY_NULL,
      };

      if (option->part & parts)
        g_option_group_add_entries (group, entries);
    }
}

GList *
ember_request_new_option_groups (EmberRequest *self, EmberRequestParts parts)
{
  GList *groups = NULL;

  if (parts & EMBER_REQUEST_QUERY)
    groups = g_list_append (groups, ember_query_new_option_group (self->query));

  for (gsize i = 0; i < G_N_ELEMENTS (headings); i++)
    if (headings[i].parts & parts)
      {
        GOptionGroup *group =
            g_option_group_new (headings[i].name, headings[i].title, headings[i].help, self, NULL);

        g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
        add_entries (group, headings[i].parts & parts);
        groups = g_list_append (groups, group);
      }

  return groups;
}

static void
append_argument (GStrvBuilder *arguments, const Option *option, const char *value)
{
  g_autofree char *argument = g_strconcat ("--", option->name, value != NULL ? "=" : NULL, value, NULL);

  g_strv_builder_add (arguments, argument);
}

static void
append_option (const EmberRequest *self, const EmberRequest *defaults, const Option *option,
               GStrvBuilder *arguments)
{
  gconstpointer field = G_STRUCT_MEMBER_P (self, option->field);

  if (option->kind != NULL)
    {
      gboolean is_given =
          option->given != 0
              ? G_STRUCT_MEMBER (gboolean, self, option->given)
              : memcmp (field, G_STRUCT_MEMBER_P (defaults, option->field), option->kind->size) != 0;
      g_autofree char *value = is_given ? option->kind->print (field) : NULL;

      if (value != NULL)
        append_argument (arguments, option, value);
    }
  else if (option->placeholder != NULL && option->choices == NULL)
    {
      for (GStrv item = *(const GStrv *) field; item != NULL && *item != NULL; item++)
        append_argument (arguments, option, *item);
    }
  else if (*(const guint *) field != 0)
    append_argument (arguments, option,
                     option->choices != NULL ? option->choices[*(const guint *) field] : NULL);
}

void
ember_request_append_arguments (const EmberRequest *self, EmberRequestParts parts, GStrvBuilder *arguments)
{
  g_autoptr (EmberRequest) defaults = ember_request_new ();

  if (parts & EMBER_REQUEST_QUERY)
    ember_query_append_arguments (self->query, arguments);

  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    if (options[i].part & parts)
      append_option (self, defaults, &options[i], arguments);
}
