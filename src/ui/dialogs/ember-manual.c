/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ember-manual.h"

#include "ember-prefix.h"

#define SECTION_MARK "\n## "

static char *
dup_markup (const char *text)
{
  static const char *const rules[][2] = {
    { "\\s*\n\\s*", " " },
    { "\\[([^]]*)\\]\\([^)]*\\)", "\\1" },
    { "`([^`]+)`", "<tt>\\1</tt>" },
    { "\\*\\*([^*<]+)\\*\\*", "<b>\\1</b>" },
  };
  char *markup = g_markup_escape_text (text, -1);

  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      g_autoptr (GRegex) regex = g_regex_new (rules[i][0], 0, 0, NULL);
      g_autofree char *before = markup;

      markup = g_regex_replace (regex, before, -1, 0, rules[i][1], 0, NULL);
    }

  return g_strstrip (markup);
}

static GtkWidget *
label_new (const char *text, const char *style)
{
  g_autofree char *markup = dup_markup (text);

  return g_object_new (GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "wrap", TRUE, "xalign", 0.0,
                       "yalign", 0.0, "css-classes", (const char *[]){ style, NULL }, NULL);
}

static GtkGrid *
grid_new (int spacing_px)
{
  return g_object_new (GTK_TYPE_GRID, "column-spacing", spacing_px, "row-spacing", 6, NULL);
}

static GtkWidget *
table_new (const char *block)
{
  g_auto (GStrv) lines = g_strsplit (block, "\n", -1);
  GtkGrid *grid = grid_new (24);

  for (guint row = 0; lines[row] != NULL; row++)
    {
      g_auto (GStrv) cells = g_strsplit (lines[row], "|", -1);

      /* The second line only rules off the titles, and nothing stands outside the outer bars. */
      for (guint i = 1; row != 1 && i + 1 < g_strv_length (cells); i++)
        gtk_grid_attach (grid, label_new (cells[i], row == 0 ? "heading" : NULL), i, row, 1, 1);
    }

  gtk_widget_add_css_class (GTK_WIDGET (grid), "card");
  return GTK_WIDGET (grid);
}

static GtkWidget *
list_new (const char *block)
{
  g_auto (GStrv) items = g_strsplit (block + strlen ("- "), "\n- ", -1);
  GtkGrid *grid = grid_new (9);

  for (guint row = 0; items[row] != NULL; row++)
    {
      gtk_grid_attach (grid, label_new ("•", NULL), 0, row, 1, 1);
      gtk_grid_attach (grid, label_new (items[row], NULL), 1, row, 1, 1);
    }

  return GTK_WIDGET (grid);
}

/* It can be selected, to be pasted into a terminal. */
static GtkWidget *
code_new (const char *block)
{
  g_autoptr (GRegex) indent = g_regex_new ("^    |\\s+\\z", G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *code = g_regex_replace_literal (indent, block, -1, 0, "", 0, NULL);

  return g_object_new (GTK_TYPE_LABEL, "label", code, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                       "xalign", 0.0, "selectable", TRUE, "css-classes",
                       (const char *[]){ "monospace", "card", "code", NULL }, NULL);
}

static GtkWidget *
block_new (const char *block)
{
  gsize level = strspn (block, "#");

  if (level > 0)
    return label_new (block + level, level == 1 ? "title-1" : "title-3");
  if (g_str_has_prefix (block, "|"))
    return table_new (block);
  if (g_str_has_prefix (block, "- "))
    return list_new (block);
  if (g_str_has_prefix (block, "    "))
    return code_new (block);

  return label_new (block, NULL);
}

void
ember_manual_append (GtkBox *box, const char *markdown)
{
  g_auto (GStrv) blocks = g_strsplit (markdown, "\n\n", -1);

  for (guint i = 0; blocks[i] != NULL; i++)
    if (!g_regex_match_simple ("^\\s*(!?\\[[^]]*\\]\\([^)]*\\)[,.\\s]*)*$", blocks[i], 0, 0))
      gtk_box_append (box, block_new (blocks[i]));
}

char *
ember_manual_read (const char *page)
{
  g_autofree char *folder = ember_prefix_dup_path (EMBER_DATADIR "/doc/emberline", "src/ui");
  g_autofree char *path = g_build_filename (folder, page, NULL);
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) ? g_utf8_make_valid (text, -1) : NULL;
}

GStrv
ember_manual_dup_titles (const char *markdown)
{
  GStrv sections = g_strsplit (markdown, SECTION_MARK, -1);
  GStrv titles = g_new0 (char *, g_strv_length (sections) + 1);

  for (guint i = 1; i < g_strv_length (sections); i++)
    titles[i - 1] = g_strndup (sections[i], strcspn (sections[i], "\n"));

  g_strfreev (sections);
  return titles;
}

char *
ember_manual_dup_section (const char *markdown, const char *title)
{
  g_autofree char *heading = g_strconcat (SECTION_MARK, title, "\n", NULL);
  const char *start = strstr (markdown, heading);
  const char *end = start != NULL ? strstr (start + 1, SECTION_MARK) : NULL;

  if (start == NULL)
    return g_strdup (markdown);

  return end != NULL ? g_strndup (start + 1, end - start - 1) : g_strdup (start + 1);
}
