/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The text of ftrace and atrace: plain, compressed by "atrace -z", or in systrace's web page. */

#include <glib/gi18n.h>

#include "ember-color-codes.h"
#include "ember-damage.h"
#include "ember-decompress.h"
#include "ember-ftrace-line.h"
#include "ember-ftrace-text.h"
#include "ember-loader.h"
#include "ember-words.h"

#define TITLE_WITHIN_BYTES 256
#define EVENT_WITHIN_LINES 5

/* The viewer's script comes before the data. */
#define SECTION_WITHIN_BYTES (32U << 20)

typedef enum
{
  SECTION_NONE,
  SECTION_SCRIPT,
  SECTION_STRING, /* as written until 2013 */
} Section;

/* Where the data begins after atrace's line "TRACE:", or 0. */
static gsize
find_atrace_data (EmberSlice head)
{
  EmberSlice rest = head;

  while (rest.length > 0 && rest.text - head.text < TITLE_WITHIN_BYTES)
    if (ember_slice_equal (ember_slice_trim (ember_slice_take_field (&rest, '\n')), "TRACE:"))
      return rest.text - head.text;

  return 0;
}

static gboolean
is_compressed (EmberSlice head)
{
  gsize start = find_atrace_data (head);

  return start > 0 && ember_is_zlib ((EmberSlice){ head.text + start, head.length - start });
}

static gboolean
is_web_page (EmberSlice text)
{
  while (text.length > 0 && g_ascii_isspace (*text.text))
    text = (EmberSlice){ text.text + 1, text.length - 1 };

  return text.length > strlen ("<!doctype")
         && (g_ascii_strncasecmp (text.text, "<!doctype", strlen ("<!doctype")) == 0
             || g_ascii_strncasecmp (text.text, "<html", strlen ("<html")) == 0
             || ember_slice_has_prefix (text, "<!--") || ember_slice_has_prefix (text, "<script"));
}

/* The viewer's script has the same words, but not as lines of their own. */
static Section
get_section_begun_by (EmberSlice line)
{
  line = ember_slice_trim (line);
  if (ember_slice_equal (line, "<script class=\"trace-data\" type=\"application/text\">"))
    return SECTION_SCRIPT;

  return ember_slice_equal (line, "var linuxPerfData = \"\\") ? SECTION_STRING : SECTION_NONE;
}

static gboolean
has_section (EmberInput *input)
{
  g_autoptr (EmberReader) reader = ember_reader_as_text (ember_input_peek (input));
  EmberSlice line;

  while (ember_reader_get_offset (reader) < SECTION_WITHIN_BYTES && ember_reader_read_line (reader, &line))
    if (get_section_begun_by (line) != SECTION_NONE)
      return TRUE;

  return FALSE;
}

/* With few fields, a line of "perf script" is alike, but has a colon within its event, or ends there. JSON
 * can hold such lines in a string, and then has more before them than the name of a task. */
static gboolean
is_event (EmberSlice text)
{
  EmberFtraceLine line;

  return ember_ftrace_line_parse (&line, text) && line.body.length > 0
         && memchr (line.event.text, ':', line.event.length) == NULL
         && memchr (line.task.text, '"', line.task.length) == NULL;
}

/* "trace-cmd report" begins with a line for each CPU that had no events. */
static gboolean
is_preamble (EmberSlice line)
{
  return line.length == 0 || *line.text == '#'
         || (ember_slice_has_prefix (line, "CPU ") && ember_slice_has_suffix (line, " is empty"));
}

static gboolean
is_ftrace_text (EmberSlice text)
{
  for (guint n_others = 0; text.length > 0 && n_others < EVENT_WITHIN_LINES;)
    {
      EmberSlice line = ember_slice_trim (ember_slice_take_field (&text, '\n'));

      if (ember_slice_has_prefix (line, "# tracer: ") || is_event (line))
        return TRUE;

      n_others += !is_preamble (line);
    }

  return FALSE;
}

static gboolean
detect (EmberProbe *probe)
{
  static const char title[] = "<title>Android System Trace</title>";
  EmberSlice text = ember_input_get_text_head (probe->input);

  if (is_web_page (text))
    return memmem (text.text, text.length, title, strlen (title)) != NULL || has_section (probe->input);

  return is_compressed (ember_input_get_head (probe->input)) || is_ftrace_text (text);
}

/* Takes what ends the @section off @line, and returns whether there was any. */
static gboolean
take_section_end (Section section, EmberSlice *line)
{
  const char *tag = memmem (line->text, line->length, "</script>", strlen ("</script>"));
  gboolean is_last = tag != NULL;

  if (tag != NULL)
    line->length = tag - line->text;

  if (section == SECTION_STRING)
    {
      *line = ember_slice_trim (*line);
      is_last |= ember_take_suffix (line, "\";");
      ember_take_suffix (line, "\\");
      ember_take_suffix (line, "\\n");
    }

  return is_last;
}

static void
read_web_page (EmberFtraceText *text, EmberReader *reader, EmberDamage *damage)
{
  Section section = SECTION_NONE;
  EmberSlice line;

  while (ember_reader_read_line (reader, &line))
    {
      gboolean is_last;

      if (section == SECTION_NONE)
        {
          section = get_section_begun_by (line);
          continue;
        }

      is_last = take_section_end (section, &line);
      ember_ftrace_text_add_line (text, line);
      if (is_last)
        section = SECTION_NONE;
    }

  if (section != SECTION_NONE)
    *damage = (EmberDamage){ EMBER_DAMAGE_CUT_SHORT, ember_reader_get_offset (reader) };
}

static void
read_text (EmberFtraceText *text, EmberReader *reader, EmberDamage *damage)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  EmberSlice line;

  for (guint64 start = 0; ember_reader_read_line (reader, &line); start = ember_reader_get_offset (reader))
    {
      gboolean is_unended = ember_reader_get_offset (reader) == start + line.length;

      line = ember_drop_color_codes (line, buffer);
      if (!ember_ftrace_text_add_line (text, line) && is_unended && damage->kind == EMBER_DAMAGE_NONE
          && !ember_ends_as_prompt (ember_slice_trim (line)))
        *damage = (EmberDamage){ EMBER_DAMAGE_CUT_SHORT, start };
    }
}

static void
damage_cb (guint64 offset, const char *cause, gpointer user_data)
{
  *(EmberDamage *) user_data = (EmberDamage){ EMBER_DAMAGE_EITHER, offset };
}

static EmberReader *
open_text (EmberInput *input, EmberDamage *damage)
{
  EmberSlice head = ember_input_get_head (input);
  EmberReader *packed;

  if (!is_compressed (head))
    return ember_input_open_text (input);

  packed = ember_input_open (input);
  ember_reader_skip (packed, find_atrace_data (head));
  return ember_reader_new (ember_decompress_zlib (packed, damage_cb, damage), ember_input_get_job (input));
}

static gboolean
fail_empty (EmberInput *input, const EmberKernelCounts *counts, EmberDamage damage, GError **error)
{
  EmberSlice head = ember_input_get_head (input);

  if (is_compressed (head) && head.text[find_atrace_data (head) - 2] == '\r')
    return ember_fail (
        error, EMBER_ERROR_DAMAGED,
        _ ("A terminal has changed the line ends in this compressed trace. Record it with “adb "
           "exec-out” in place of “adb shell”"));
  if (damage.kind != EMBER_DAMAGE_NONE)
    return ember_damage_fail (damage, NULL, error);
  if (counts->n_malformed > 0)
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("The events of this trace are malformed. Its lines may have been wrapped or "
                          "edited, or its clock may not count seconds"));

  return ember_fail (error, EMBER_ERROR_EMPTY,
                     _ ("This trace has no calls, markers or counters. Record it with atrace categories that "
                        "write some, such as “gfx view am”, and name your app with “-a”"));
}

static gboolean
load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberKernel) kernel = ember_kernel_new (builder);
  EmberFtraceText text = { .kernel = kernel };
  EmberDamage damage = { 0 };
  g_autoptr (EmberReader) reader = open_text (input, &damage);

  if (is_web_page (ember_input_get_text_head (input)))
    read_web_page (&text, reader, &damage);
  else
    read_text (&text, reader, &damage);

  ember_kernel_end_input (kernel, G_MININT64, 0);
  if (!ember_kernel_finish (kernel, FALSE))
    return fail_empty (input, &kernel->counts, damage, error);

  ember_damage_warn (damage, builder, NULL);
  ember_builder_advise (builder, EMBER_FEATURE_STATES,
                        _ ("To tell running from waiting, record with the atrace category “sched”."));
  return TRUE;
}

const EmberLoader ember_systrace_loader = {
  .id = "systrace",
  .label = N_ ("systrace"),
  .detect = detect,
  .load = load,
};
