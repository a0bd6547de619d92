/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-erlang-dump.h"

#include "ember-words.h"

#define GEN_FSM "GEN-FSM"

/* "CP: ADDRESS (TEXT)" or "0xSLOT Return addr ADDRESS (TEXT)". Only the start of a line counts: the values of
 * variables can look like frames. */
static gboolean
split_frame_line (EmberSlice line, EmberSlice *address, EmberSlice *text)
{
  if (ember_take_prefix (&line, "0x"))
    {
      ember_slice_take_field (&line, ' ');
      if (!ember_take_prefix (&line, "Return addr "))
        return FALSE;
    }
  else if (!ember_take_prefix (&line, "CP: "))
    return FALSE;

  *address = ember_slice_take_field (&line, ' ');
  *text = line;
  return ember_take_prefix (text, "(");
}

/* "module:function/arity + offset)", and not, say, "<terminate process normally>)". */
static EmberErlangFunction
parse_frame (EmberErlangNames *names, EmberSlice text)
{
  const char *plus = memrchr (text.text, '+', text.length);

  if (plus == NULL || plus == text.text || plus[-1] != ' ')
    return 0;

  return ember_erlang_names_parse (names, ember_slice_between (text.text, plus - 1));
}

/* Innermost first. */
static void
collect_callers (EmberErlangNames *names, EmberSlice dump, GArray *found)
{
  EmberSlice first = { "", 0 };

  for (gsize n_lines = 0; dump.length > 0;)
    {
      EmberSlice address, text;
      EmberErlangFunction function;

      if (!split_frame_line (ember_slice_take_field (&dump, '\n'), &address, &text))
        continue;

      /* On a traced tail call the virtual machine shows the caller twice. */
      if (++n_lines == 1)
        first = address;
      else if (n_lines == 2 && address.length == first.length
               && memcmp (address.text, first.text, first.length) == 0)
        continue;

      function = parse_frame (names, text);
      if (function != 0)
        g_array_append_val (found, function);
    }
}

static const char *
get_name_from_root (EmberErlangNames *names, GArray *found, guint position)
{
  return ember_erlang_names_get (names,
                                 g_array_index (found, EmberErlangFunction, found->len - 1 - position));
}

static gboolean
begins_with_fsm_round (EmberErlangNames *names, GArray *found)
{
  return found->len >= 4 && g_str_has_prefix (get_name_from_root (names, found, 1), "gen_fsm:decode_msg/")
         && g_str_has_prefix (get_name_from_root (names, found, 2), "gen_fsm:handle_msg/")
         && g_str_has_prefix (get_name_from_root (names, found, 3), "gen_fsm:loop/")
         && (g_str_equal (get_name_from_root (names, found, 0), "proc_lib:init_p_do_apply/3")
             || g_str_equal (get_name_from_root (names, found, 0), GEN_FSM));
}

/* As eflame2 and eTpf do, so that a state machine's stack does not grow with each message. */
static void
fold_fsm_rounds (EmberErlangNames *names, GArray *found)
{
  while (begins_with_fsm_round (names, found))
    {
      g_array_set_size (found, found->len - 3);
      g_array_index (found, EmberErlangFunction, found->len - 1) =
          ember_erlang_names_add_pseudo (names, GEN_FSM, EMBER_CATEGORY_NOT_CODE);
    }
}

gboolean
ember_erlang_dump_parse (EmberErlangNames *names, EmberSlice text, EmberErlangCallers *callers)
{
  g_autoptr (GArray) found = NULL;

  if (!ember_slice_has_prefix (text, "=proc:") || ember_slice_has_suffix (text, "$truncated"))
    return FALSE;

  found = g_array_sized_new (FALSE, FALSE, sizeof (EmberErlangFunction), 32);
  collect_callers (names, text, found);
  fold_fsm_rounds (names, found);

  *callers = 0;
  for (guint i = found->len; i-- > 0;)
    *callers =
        ember_erlang_callers_append (names, *callers, g_array_index (found, EmberErlangFunction, i), 0);

  return TRUE;
}
