/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The text that callgrind, cachegrind and Xdebug write: each function's own cost by line, and its calls. */

#include <glib/gi18n.h>

#include "ember-callgrind-counts.h"
#include "ember-color-codes.h"
#include "ember-damage.h"
#include "ember-loader.h"
#include "ember-numbers.h"
#include "ember-skipped.h"
#include "ember-words.h"

/* A line of a few bytes can add a row of sums for every event, so the reader's own polls are too rare. */
#define POLL_EVERY_LINES 1024

/* Each has its own numbers for names. */
typedef enum
{
  NAMES_OF_MODULES,
  NAMES_OF_FILES,
  NAMES_OF_FUNCTIONS,
} Names;

typedef struct
{
  EmberStringId text; /* 0 if it is unknown. A function's is in `function_names`, the others in the builder */
  gboolean is_deeper; /* a function's ended in the level of a recursion */
} Name;

/* The call whose cost line is to come. */
typedef struct
{
  EmberStringId module; /* these two are EMBER_NONE for the caller's */
  EmberStringId file;
  Name name;
  gboolean is_counted;
  guint64 count;
} Call;

typedef struct
{
  EmberBuilder *builder;
  EmberReader *reader;
  EmberCallgrindHeader *header;
  EmberCallgrindCosts *costs;   /* NULL until the events are named */
  EmberStrings *function_names; /* apart, since an export's name for a namesake must not reach the profile */
  EmberTrie numbers;            /* of names */
  GArray *names;                /* Name, by node of `numbers` */

  EmberStringId module;
  EmberStringId function_file;
  gboolean is_made_up; /* the function is: of all in Emberline's export, only its file has no number */
  EmberCallgrindPlace place;
  guint64 positions[EMBER_CALLGRIND_MAX_POSITIONS];
  Call call;

  gboolean has_costs;
  gboolean awaits_end; /* there were costs since the last line that sums up */
  gboolean is_cut;
  guint64 n_read; /* bytes, up to the end of the last line that was used */
  guint64 n_skipped;
  gulong first_skipped_line;
} Load;

static void
load_clear (Load *self)
{
  g_clear_pointer (&self->costs, ember_callgrind_costs_free);
  ember_strings_free (self->function_names);
  ember_trie_clear (&self->numbers);
  g_array_unref (self->names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Load, load_clear)

static Name
make_name (Load *self, Names names, EmberSlice text)
{
  const char *mark =
      self->header->creator != EMBER_CALLGRIND_BY_EMBERLINE ? memrchr (text.text, '\'', text.length) : NULL;
  gboolean is_deeper =
      mark != NULL && ember_is_digits (ember_slice_between (mark + 1, ember_slice_get_end (text)));

  if (names != NAMES_OF_FUNCTIONS)
    return (Name){ ember_slice_equal (text, "???")
                       ? 0
                       : ember_builder_add_string (self->builder, text.text, text.length) };

  return (Name){ ember_strings_add (self->function_names, text.text,
                                    is_deeper ? (gsize) (mark - text.text) : text.length),
                 is_deeper };
}

/* "(7) text" defines a number, and "(7)" uses it. FALSE, with an unknown name, if it was never defined. */
static gboolean
read_name (Load *self, Names names, EmberSlice text, Name *name)
{
  EmberSlice rest = text;
  guint64 number;
  guint32 table, id;

  if (!ember_take_prefix (&rest, "(") || memchr (rest.text, ')', rest.length) == NULL
      || !ember_slice_to_unsigned (ember_slice_take_field (&rest, ')'), 10, &number))
    {
      *name = make_name (self, names, text);
      return TRUE;
    }

  table = ember_trie_ensure (&self->numbers, 0, names);
  id = rest.length > 0 ? ember_trie_ensure (&self->numbers, table, number)
                       : ember_trie_find (&self->numbers, table, number);
  g_array_set_size (self->names, self->numbers.n_nodes);
  if (rest.length > 0)
    g_array_index (self->names, Name, id) = make_name (self, names, ember_slice_trim (rest));

  *name = g_array_index (self->names, Name, id);
  return id != 0;
}

static void
forget_call (Load *self)
{
  self->call = (Call){ EMBER_NONE, EMBER_NONE, self->call.name };
}

static gboolean
read_place (Load *self, Names names, EmberSlice text, EmberStringId *place)
{
  Name name;
  gboolean is_known = read_name (self, names, text, &name);

  *place = name.text;
  return is_known;
}

static gboolean
begin_function (Load *self, EmberSlice text)
{
  Name name;
  gboolean is_known = read_name (self, NAMES_OF_FUNCTIONS, text, &name);

  if (self->is_made_up)
    name.text = EMBER_CALLGRIND_NO_FUNCTION;

  self->place.file = self->function_file;
  self->place.level = (EmberCallgrindLevel){ ember_callgrind_costs_ensure_function (
                                                 self->costs, self->module, self->function_file, name.text),
                                             name.is_deeper };
  forget_call (self);
  return is_known;
}

/* A line "key=value". */
static gboolean
read_setting (Load *self, EmberSlice key, EmberSlice value)
{
  Name unused;

  if (ember_slice_equal (key, "fn"))
    return self->costs != NULL && begin_function (self, value);
  if (ember_slice_equal (key, "cfn"))
    return read_name (self, NAMES_OF_FUNCTIONS, value, &self->call.name);
  if (ember_slice_equal (key, "calls"))
    {
      self->call.is_counted = TRUE;
      return ember_slice_to_unsigned (ember_take_word (&value), 10, &self->call.count);
    }
  if (ember_slice_equal (key, "fl"))
    {
      gboolean is_known = read_place (self, NAMES_OF_FILES, value, &self->function_file);

      self->place.file = self->function_file;
      self->is_made_up =
          self->header->creator == EMBER_CALLGRIND_BY_EMBERLINE && ember_slice_equal (value, "???");
      return is_known;
    }
  if (ember_slice_equal (key, "fi") || ember_slice_equal (key, "fe"))
    return read_place (self, NAMES_OF_FILES, value, &self->place.file);
  if (ember_slice_equal (key, "cfi") || ember_slice_equal (key, "cfl"))
    return read_place (self, NAMES_OF_FILES, value, &self->call.file);
  if (ember_slice_equal (key, "ob") || ember_slice_equal (key, "cob"))
    return read_place (self, NAMES_OF_MODULES, value,
                       key.text[0] == 'c' ? &self->call.module : &self->module);

  /* Jumps are of no use here, but their lines can define names. */
  if (ember_slice_equal (key, "jfi") || ember_slice_equal (key, "jfn"))
    return read_name (self, key.text[2] == 'i' ? NAMES_OF_FILES : NAMES_OF_FUNCTIONS, value, &unused);

  return ember_slice_equal (key, "jump") || ember_slice_equal (key, "jcnd") || ember_slice_equal (key, "rec");
}

static gboolean
parse_unsigned (EmberSlice word, guint64 *value)
{
  return ember_slice_to_unsigned (word, ember_slice_has_prefix (word, "0x") ? 16 : 10, value);
}

static gboolean
read_position (EmberSlice word, guint64 *position)
{
  gboolean goes_back = ember_take_prefix (&word, "-");
  gboolean is_relative = goes_back || ember_take_prefix (&word, "+");
  guint64 value;

  if (ember_slice_equal (word, "*"))
    return TRUE;
  if (!parse_unsigned (word, &value))
    return FALSE;

  *position = (is_relative ? *position : 0) + (goes_back ? -value : value);
  return TRUE;
}

/* Old versions of cachegrind write a dot for 0. */
static gboolean
read_cost (EmberSlice word, gint64 *cost)
{
  guint64 value = 0;

  if (word.length > 0 && !parse_unsigned (word, &value) && !ember_slice_equal (word, "."))
    return ember_slice_to_scaled (word, 0, cost);

  *cost = ember_saturate (value);
  return TRUE;
}

static gboolean
read_costs (Load *self, EmberSlice text)
{
  const EmberCallgrindHeader *header = self->header;
  gboolean is_valid = self->place.level.function != 0;
  gint64 costs[EMBER_MAX_METRICS];
  Call call = self->call;

  if (call.is_counted)
    forget_call (self);

  for (guint i = 0; is_valid && i < header->n_positions; i++)
    is_valid = read_position (ember_take_word (&text), &self->positions[i]);
  for (guint i = 0; is_valid && i < header->events->len; i++)
    is_valid = read_cost (ember_take_word (&text), &costs[i]);
  if (!is_valid || text.length > 0)
    return FALSE;

  self->has_costs = self->awaits_end = TRUE;
  self->place.line = header->line_position < header->n_positions
                         ? ember_to_line (self->positions[header->line_position])
                         : 0;
  if (call.is_counted)
    {
      guint32 callee = ember_callgrind_costs_ensure_function (
          self->costs, call.module != EMBER_NONE ? call.module : self->module,
          call.file != EMBER_NONE ? call.file : self->place.file, call.name.text);

      ember_callgrind_costs_add_call (
          self->costs, &self->place, (EmberCallgrindLevel){ callee, call.name.is_deeper }, call.count, costs);
    }
  else
    ember_callgrind_costs_add_own (self->costs, &self->place, costs);

  return TRUE;
}

/* See ember-write-callgrind.c. */
static void
read_comment (Load *self, EmberSlice text)
{
  EmberCallgrindRow *row;
  guint64 number;

  if (self->header->creator != EMBER_CALLGRIND_BY_EMBERLINE || self->place.level.function == 0)
    return;

  row = ember_callgrind_table_get (&self->costs->functions, self->place.level.function);
  row->is_stub |= ember_slice_equal (text, "# stub");
  if (ember_take_prefix (&text, "# total: ") && parse_unsigned (text, &number))
    {
      row->stated_total = ember_saturating_add (row->stated_total, ember_saturate (number));
      row->has_stated_total = TRUE;
    }
  else if (ember_take_prefix (&text, "# calls: ") && parse_unsigned (text, &number))
    {
      row->stated_calls = ember_saturate ((EmberInt128) row->stated_calls + number);
      self->costs->has_stated_calls = TRUE;
    }
  else if (ember_take_prefix (&text, "# namesake: ") && parse_unsigned (ember_take_word (&text), &number)
           && !self->is_made_up)
    {
      row->stated_line = ember_to_line (number);
      row->stated_name = ember_strings_add (self->function_names, text.text, text.length);
    }
}

static gboolean
read_header_line (Load *self, EmberSlice key, EmberSlice value, GError **error)
{
  if (!ember_callgrind_header_read (self->header, self->builder, key, value, error))
    {
      g_prefix_error (error, _ ("Line %lu: "), (gulong) ember_reader_get_line_number (self->reader));
      return FALSE;
    }

  if (self->costs == NULL && self->header->events != NULL)
    self->costs = ember_callgrind_costs_new (self->header->events->len);
  if (ember_slice_equal (key, "totals") || ember_slice_equal (key, "summary"))
    self->awaits_end = FALSE;

  return TRUE;
}

static gboolean
ends_with_sum (const Load *self)
{
  EmberCallgrindCreator creator = self->header->creator;

  return creator == EMBER_CALLGRIND_BY_CALLGRIND || creator == EMBER_CALLGRIND_BY_CACHEGRIND
         || creator == EMBER_CALLGRIND_BY_XDEBUG;
}

static gboolean
read_lines (Load *self, GError **error)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  EmberSlice text;

  for (guint64 i = 1; (i % POLL_EVERY_LINES != 0 || ember_job_poll (ember_builder_get_job (self->builder)))
                      && ember_reader_read_line (self->reader, &text);
       i++)
    {
      gboolean is_open = ember_reader_is_line_open (self->reader);
      gboolean is_used = TRUE;
      EmberSlice key, value;

      text = ember_slice_trim (ember_drop_color_codes (text, buffer));
      for (key = (EmberSlice){ text.text, 0 };
           key.length < text.length && g_ascii_isalpha (text.text[key.length]);)
        key.length++;
      value = ember_slice_between (ember_slice_get_end (key), ember_slice_get_end (text));

      if (text.length == 0 || text.text[0] == '#' || text.text[0] == '=')
        read_comment (self, text);
      else if (key.length == 0)
        is_used = !(is_open && ends_with_sum (self)) && read_costs (self, text);
      else if (ember_take_prefix (&value, "="))
        is_used = !is_open && read_setting (self, key, ember_slice_trim (value));
      else if (!ember_take_prefix (&value, ":"))
        is_used = FALSE;
      else if (!read_header_line (self, key, ember_slice_trim (value), error))
        return FALSE;

      if (is_used)
        self->n_read = ember_reader_get_offset (self->reader);
      else if (is_open)
        self->is_cut = !ember_ends_as_prompt (text);
      else if (self->costs != NULL && self->n_skipped++ == 0)
        self->first_skipped_line = ember_reader_get_line_number (self->reader);
    }

  return TRUE;
}

static void
summarize (Load *self)
{
  g_autofree char *first =
      g_strdup_printf (_ ("They are skipped. The first is line %lu."), self->first_skipped_line);
  gboolean lacks_costs = self->header->creator == EMBER_CALLGRIND_BY_EMBERLINE && self->n_skipped == 0
                         && ember_callgrind_sum_event (self->costs, 0) < self->header->summary;

  ember_builder_advise (
      self->builder, EMBER_FEATURE_STACKS,
      _ ("This format has only totals. For true stacks and a timeline, record with a sampler such as perf."));

  if (self->is_cut || self->call.is_counted || lacks_costs || (self->awaits_end && ends_with_sum (self)))
    ember_damage_warn ((EmberDamage){ EMBER_DAMAGE_CUT_SHORT, self->n_read }, self->builder, NULL);
  ember_skipped_lose (self->builder, "skipped_lines", _ ("Malformed lines"), self->n_skipped,
                      ember_reader_get_line_number (self->reader), first);
}

static gboolean
callgrind_load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberReader) reader = ember_input_open_text (input);
  g_auto (EmberCallgrindHeader) header = EMBER_CALLGRIND_HEADER_INIT;
  g_auto (Load) load = { builder, reader, &header, .function_names = ember_strings_new (),
                         .names = g_array_new (FALSE, TRUE, sizeof (Name)) };

  ember_trie_init (&load.numbers);
  forget_call (&load);
  if (!read_lines (&load, error))
    return FALSE;

  if (!load.has_costs && load.is_cut)
    return ember_damage_fail ((EmberDamage){ EMBER_DAMAGE_CUT_SHORT, load.n_read }, NULL, error);
  if (load.costs == NULL)
    return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("There is no line “events:” that names the costs"));
  if (!load.has_costs)
    return ember_fail (error, EMBER_ERROR_EMPTY, _ ("The profile holds no functions"));

  ember_callgrind_write_counts (load.costs, load.function_names, &header, builder);
  summarize (&load);
  return TRUE;
}

/* Its first line is optional. A dump in which nothing ran has no function. */
static gboolean
callgrind_detect (EmberProbe *probe)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  EmberSlice text = ember_drop_color_codes (ember_input_get_text_head (probe->input), buffer);
  gboolean has_events = FALSE;

  if (ember_slice_has_prefix (text, "# callgrind format"))
    return TRUE;

  while (text.length > 0)
    {
      EmberSlice line = ember_slice_trim (ember_slice_take_field (&text, '\n'));

      if (has_events && (ember_slice_has_prefix (line, "fn=") || ember_slice_equal (line, "totals: 0")))
        return TRUE;
      has_events |= ember_slice_has_prefix (line, "events:");
    }

  return FALSE;
}

const EmberLoader ember_callgrind_loader = {
  .id = "callgrind",
  .label = N_ ("Callgrind profile"),
  .detect = callgrind_detect,
  .load = callgrind_load,
};
