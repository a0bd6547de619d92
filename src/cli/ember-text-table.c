/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-text-table.h"

#include "ember-escape.h"

#define GAP 2

/* A longer cell sticks out of its column, rather than widen every row. */
#define MAX_PADDED_WIDTH 48

enum
{
  TAG_NUMBER = 'n',
  TAG_TEXT = 't',
  TAG_END_OF_ROW = 'e',
};

struct _EmberTextTable
{
  GString *cells; /* each is a tag, its text and a NUL */
  GArray *widths; /* gsize, by column */
  guint column;
};

EmberTextTable *
ember_text_table_new (void)
{
  EmberTextTable *self = g_new0 (EmberTextTable, 1);

  self->cells = g_string_new (NULL);
  self->widths = g_array_new (FALSE, TRUE, sizeof (gsize));

  return self;
}

void
ember_text_table_free (EmberTextTable *self)
{
  g_string_free (self->cells, TRUE);
  g_array_unref (self->widths);
  g_free (self);
}

static gsize
measure (const char *text)
{
  gsize width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = g_utf8_get_char (text);

      width += character < 0x80 ? 1 : g_unichar_iswide (character) + !g_unichar_iszerowidth (character);
    }

  return width;
}

static void
add_cell (EmberTextTable *self, char tag, const char *text)
{
  gsize start = self->cells->len + 1;
  gsize width, *widest;

  g_string_append_c (self->cells, tag);
  ember_append_printable (self->cells, text, "");
  width = measure (self->cells->str + start);
  g_string_append_c (self->cells, '\0');

  if (self->column == self->widths->len)
    g_array_set_size (self->widths, self->column + 1);
  widest = &g_array_index (self->widths, gsize, self->column++);
  *widest = MAX (*widest, MIN (width, MAX_PADDED_WIDTH));
}

void
ember_text_table_add_number (EmberTextTable *self, const char *number)
{
  add_cell (self, TAG_NUMBER, number);
}

void
ember_text_table_take_number (EmberTextTable *self, char *number)
{
  add_cell (self, TAG_NUMBER, number);
  g_free (number);
}

void
ember_text_table_add_text (EmberTextTable *self, const char *text)
{
  add_cell (self, TAG_TEXT, text);
}

void
ember_text_table_take_text (EmberTextTable *self, char *text)
{
  add_cell (self, TAG_TEXT, text);
  g_free (text);
}

void
ember_text_table_end_row (EmberTextTable *self)
{
  g_string_append_c (self->cells, TAG_END_OF_ROW);
  g_string_append_c (self->cells, '\0');
  self->column = 0;
}

/* @n_spaces are written only once some text follows them, so that no line ends in spaces. */
static void
write_cell (const char *cell, gsize column_width, gsize *n_spaces, EmberOutput *output)
{
  gsize width = measure (cell + 1);
  gsize padding = column_width > width ? column_width - width : 0;

  if (*cell == TAG_NUMBER)
    *n_spaces += padding;
  for (; width > 0 && *n_spaces > 0; --*n_spaces)
    ember_output_putc (output, ' ');

  ember_output_puts (output, cell + 1);
  *n_spaces += *cell == TAG_TEXT ? padding + GAP : GAP;
}

void
ember_text_table_write (const EmberTextTable *self, EmberOutput *output)
{
  const char *end = self->cells->str + self->cells->len;
  gsize n_spaces = 0;
  guint column = 0;

  for (const char *cell = self->cells->str; cell < end; cell += strlen (cell) + 1)
    if (*cell == TAG_END_OF_ROW)
      {
        ember_output_putc (output, '\n');
        n_spaces = column = 0;
      }
    else
      write_cell (cell, g_array_index (self->widths, gsize, column++), &n_spaces, output);
}
