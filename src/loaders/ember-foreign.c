/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-foreign.h"

#include <glib/gi18n.h>

#include "ember-cursor.h"
#include "ember-words.h"

/* The CPU profile of gperftools begins with the words 0, 3, 0 or 1, the period, and 0. */
static gboolean
is_binary_legacy_pprof (EmberSlice head)
{
  const guint8 *words = (const guint8 *) head.text;

  for (gsize size = 4; size <= 8 && head.length >= 5 * size; size += 4)
    if (ember_load_le (words, size) == 0 && ember_load_le (words + 4 * size, size) == 0
        && (ember_load_le (words + size, size) == 3 || ember_load_be (words + size, size) == 3))
      return TRUE;

  return FALSE;
}

static gboolean
is_text_legacy_pprof (EmberSlice text)
{
  static const char *const starts[] = { "heap profile:",  "heap_v2/",   "--- heapz ",
                                        "--- contention", "--- mutex:", "--- threadz " };
  EmberSlice line = ember_slice_trim (ember_slice_take_field (&text, '\n'));

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (ember_slice_has_prefix (line, starts[i]))
      return TRUE;

  /* As in "goroutine profile: total 12". */
  ember_take_word (&line);
  return ember_take_prefix (&line, "profile: total ") && ember_is_digits (line);
}

/* "go 1.22 trace", padded with zeros. */
static gboolean
is_go_trace (EmberSlice head)
{
  EmberSlice title = ember_slice_take_field (&head, '\0');

  return ember_take_prefix (&title, "go 1.") && ember_take_suffix (&title, " trace")
         && ember_is_digits (title);
}

static gboolean
has_entry (EmberInput *folder, const char *name)
{
  g_autoptr (EmberInput) entry = ember_input_new_child (folder, name, NULL);

  return entry != NULL;
}

/* Its document is a folder, from which xctrace exports XML. */
static gboolean
is_instruments (EmberInput *input)
{
  const gsize prolog_size = 200;
  EmberSlice text = ember_input_get_text_head (input);
  gsize length = MIN (text.length, prolog_size);

  if (ember_input_is_folder (input))
    return has_entry (input, "form.template");

  return ember_slice_has_prefix (text, "<")
         && (g_strstr_len (text.text, length, "<trace-query-result") != NULL
             || g_strstr_len (text.text, length, "<trace-toc") != NULL);
}

/* What Deep Copy puts on the clipboard: a table with tabs between its columns. */
static gboolean
is_instruments_table (EmberSlice text)
{
  EmberSlice heading = ember_slice_trim (ember_slice_take_field (&text, '\n'));

  return ember_slice_has_suffix (heading, "\tSymbol Name")
         || ember_slice_has_suffix (heading, "\tSymbol Names");
}

static const char *
describe (EmberInput *input)
{
  EmberSlice head = ember_input_get_head (input);

  if (is_binary_legacy_pprof (head) || is_text_legacy_pprof (ember_input_get_text_head (input)))
    return _ ("This is a profile in one of pprof’s legacy formats, which Emberline does not read. Convert it "
              "with “go tool pprof -proto PROGRAM FILE > profile.pb.gz”");
  if (is_go_trace (head))
    return _ ("This is a Go execution trace, which Emberline does not read. Open it with “go tool trace”, or "
              "take a profile of waiting out of it with “go tool trace -pprof=sync FILE > sync.pprof” (also "
              "net, syscall or sched)");
  if (is_instruments (input))
    return _ (
        "This is a recording of Apple’s Instruments, which Emberline does not read. Export its table "
        "“time-profile” as XML with “xctrace export”, and convert that with “inferno-collapse-xctrace”");
  if (is_instruments_table (ember_input_get_text_head (input)))
    return _ (
        "This is a call tree copied from Apple’s Instruments, which Emberline does not read. Convert it "
        "with FlameGraph’s stackcollapse-instruments.pl");

  return NULL;
}

gboolean
ember_foreign_check (EmberInput *input, GError **error)
{
  const char *description = describe (input);

  return description == NULL || ember_fail (error, EMBER_ERROR_UNSUPPORTED, "%s", description);
}
