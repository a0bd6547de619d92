/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-options.h"

#include <glib/gi18n.h>

#define QUERY(name) EMBER_REQUEST_QUERY, offsetof (EmberQuery, name)
#define IN(part, name) EMBER_REQUEST_##part, offsetof (EmberRequest, name)
#define FILTER QUERY (filters), &ember_value_filter

/* The words for each enum, in the order of its values. */
static const char *const cpu_ids[] = { "any", "on", "off", NULL };
static const char *const by_ids[] = { "function", "file", "module", "name", NULL };
static const char *const grouping_ids[] = { "all", "process", "thread", NULL };
static const char *const side_ids[] = { "after", "before", NULL };

const EmberOption ember_options[] = {
  { "range", QUERY (range), &ember_value_range, "A:B",
    N_ ("Only from A up to B, counted from the first event, such as 1.2s:2650ms") },
  { "thread", QUERY (threads), &ember_value_texts, N_ ("ID"),
    N_ ("Only this thread, by id or name; repeatable") },
  { "metric", QUERY (metric), &ember_value_text, N_ ("NAME"),
    N_ ("What to weigh: wall, cpu, samples, or one that the file defines") },
  { "state", QUERY (cpu), &ember_value_choice, "on|off", N_ ("Only time on, or off, the CPU"), cpu_ids },
  { "by", QUERY (by), &ember_value_choice, "function|name|file|module",
    N_ ("What counts as one row or box; name merges namesakes"), by_ids },
  { "by-thread", QUERY (grouping), &ember_value_constant, NULL, N_ ("Put the thread’s name at the root"),
    .value = EMBER_GROUP_THREAD },
  { "by-process", QUERY (grouping), &ember_value_constant, NULL, N_ ("Put the process’s name at the root"),
    .value = EMBER_GROUP_PROCESS },
  { "group", QUERY (grouping), &ember_value_choice, "all|process|thread", N_ ("The same as one choice"),
    grouping_ids, .flags = EMBER_OPTION_ALIAS, .needs = EMBER_FEATURE_THREADS },
  { "bottom-up", QUERY (bottom_up), &ember_value_switch, NULL,
    N_ ("Start from the functions that spent the time, and go on to their callers"),
    .needs = EMBER_FEATURE_STACKS },
  { "graft", QUERY (graft), &ember_value_switch, NULL,
    N_ ("Hang sampled stacks under the call that was running"), .needs = EMBER_FEATURE_GRAFT },
  { "focus", FILTER, N_ ("NAME"), N_ ("Only this function and what it calls"), .value = EMBER_FILTER_FOCUS },
  { "focus-path", FILTER, "A;B;C", N_ ("Only the subtree at this path from the root"),
    .value = EMBER_FILTER_FOCUS_PATH },
  { "hide", FILTER, N_ ("PATTERN"), N_ ("Give the time of matching functions to their callers"),
    .value = EMBER_FILTER_HIDE },
  { "hide-module", FILTER, N_ ("PATTERN"), N_ ("Give the time of matching modules to their callers"),
    .value = EMBER_FILTER_HIDE_MODULE },
  { "drop", FILTER, N_ ("PATTERN"), N_ ("Leave out stacks that hold a matching function"),
    .value = EMBER_FILTER_DROP },
  { "collapse-recursion", FILTER, NULL, N_ ("Show a function once in each stack"),
    .value = EMBER_FILTER_COLLAPSE_RECURSION },

  { "input-format", IN (INPUT, input_format), &ember_value_text, N_ ("NAME"),
    N_ ("Read as this format, whatever the content suggests") },
  { "symbols", IN (INPUT, symbols), &ember_value_locations, N_ ("PATH"),
    N_ ("An ELF file, a folder of them, or nm output; repeatable") },
  { "max-memory", IN (MEMORY, max_memory_bytes), &ember_value_size, N_ ("SIZE"),
    N_ ("Give up rather than use more, such as 4G") },
  { "source-root", IN (SOURCE, source_roots), &ember_value_locations, N_ ("FOLDER"),
    N_ ("Look here for source files; repeatable") },

  { "base", IN (BASELINE, base_files), &ember_value_locations, N_ ("FILE"),
    N_ ("Compare with this file; repeatable") },
  { "base-range", IN (BASELINE, base_range), &ember_value_range, "A:B",
    N_ ("The range of the baseline; by default, --range") },
  { "base-thread", IN (BASELINE, base_threads), &ember_value_texts, N_ ("ID"),
    N_ ("A thread of the baseline; repeatable; by default, --thread") },
  { "base-all-threads", IN (BASELINE, base_all_threads), &ember_value_switch, NULL,
    N_ ("Take all threads of the baseline, despite --thread") },
  { "no-compare", IN (BASELINE, no_compare), &ember_value_switch, NULL,
    N_ ("Ignore the first column of a two-column folded file") },
  { "shares", IN (BASELINE, shares), &ember_value_switch, NULL,
    N_ ("Compare shares of each side's total, not absolute values") },
  { "side", IN (BASELINE, side), &ember_value_choice, "after|before", N_ ("Whose boxes a comparison shows"),
    side_ids },

  { "function", IN (FUNCTION, function), &ember_value_text, N_ ("NAME"),
    N_ ("The function that these options are about") },
  { "call-path", IN (CALLS, call_path), &ember_value_path, N_ ("PATH"),
    N_ ("Only its calls along this path, such as 'main;load;NAME'") },
  { "slowest", IN (CALLS, slowest), &ember_value_part, "P%",
    N_ ("Compare its slowest calls with the others, per call") },
  { "band", IN (CALLS, band), &ember_value_range, "A:B",
    N_ ("Likewise for its calls that took from A to B, such as 2ms:5ms") },

  { "search", IN (SEARCH, search), &ember_value_text, N_ ("TEXT"),
    N_ ("Keep the rows, and highlight the boxes, that contain this") },
  { "regex", IN (SEARCH, search_is_regex), &ember_value_switch, NULL,
    N_ ("The search is a regular expression") },
  { "sort", IN (SORT, sort), &ember_value_column, N_ ("COLUMN"),
    N_ ("Sort rows by self, total, name, calls, max, off_cpu...") },
  { "reverse", IN (SORT, reverse), &ember_value_switch, NULL, N_ ("Put the smallest first") },
  { "tree", IN (TREE, lists_tree), &ember_value_switch, NULL,
    N_ ("List the call tree instead of the functions"), .needs = EMBER_FEATURE_STACKS },

  { "view", IN (LOOKS, view.view), &ember_value_choice, "flame|hotcold|chart",
    N_ ("Flame graph, hot/cold graph or flame chart"), ember_view_ids, .flags = EMBER_OPTION_CHOSEN },
  { "icicle", IN (LOOKS, view.icicle), &ember_value_switch, NULL, N_ ("Put the root at the top"),
    .needs = EMBER_FEATURE_STACKS, .setting = "icicle" },
  { "no-icicle", IN (LOOKS, view.icicle), &ember_value_constant, NULL,
    N_ ("Put it at the bottom, whatever the window’s setting"), .flags = EMBER_OPTION_CHOSEN },
  { "order", IN (LOOKS, view.order), &ember_value_choice, N_ ("ORDER"),
    N_ ("Order boxes: heaviest or alphabetical"), ember_order_ids, .flags = EMBER_OPTION_CHOSEN,
    .needs = EMBER_FEATURE_STACKS, .setting = "order" },
  { "color-by", IN (LOOKS, view.coloring), &ember_value_choice, N_ ("KEY"),
    N_ ("Color boxes by name, module or category"), ember_coloring_ids, .flags = EMBER_OPTION_CHOSEN,
    .needs = EMBER_FEATURE_STACKS, .setting = "coloring" },
  { "zoom", IN (ZOOM, zoom_path), &ember_value_path, N_ ("PATH"),
    N_ ("Fill the width with this box, such as 'main;load'") },
  { "visible", IN (VISIBLE, visible), &ember_value_range, "A:B",
    N_ ("The stretch of time that a flame chart shows; by default, --range") },
  { "select", IN (SELECTION, selected_name), &ember_value_text, N_ ("NAME"),
    N_ ("Mark the boxes of this function") },
  { "select-path", IN (SELECTION, selected_path), &ember_value_path, N_ ("PATH"),
    N_ ("Select this box, such as 'main;load'") },
  { "note", IN (NOTE, note), &ember_value_text, N_ ("TEXT"), N_ ("A remark to show with the view") },

  { "width", IN (PICTURE, width_px), &ember_value_count, N_ ("PX"),
    N_ ("The width of a picture; by default, 1200") },
  { "scale", IN (PICTURE, scale), &ember_value_factor, N_ ("FACTOR"),
    N_ ("Pixels of a PNG for each of those; 2 suits dense screens") },
  { "title", IN (PICTURE, title), &ember_value_text, N_ ("TEXT"),
    N_ ("The title of a picture; by default, the file names") },
  { "timeline", IN (PICTURE, shows_timeline), &ember_value_switch, NULL,
    N_ ("Draw the timeline, with the range, above the graph") },
  { "max-depth", IN (PICTURE, max_depth), &ember_value_depth, "N|all",
    N_ ("Draw stacks to this depth; by default, thin towers are trimmed") },
  { "theme", IN (PICTURE, view.theme), &ember_value_choice, N_ ("NAME"),
    N_ ("light, dark, high-contrast or high-contrast-dark"), ember_theme_ids },

  { "max-nodes", IN (GRAPHVIZ, max_nodes), &ember_value_count, "N",
    N_ ("Keep the heaviest N functions; by default 80; 0 for all") },
  { "min-share", IN (GRAPHVIZ, min_share), &ember_value_share, "P%",
    N_ ("Leave out functions whose total is below this share") },
  { "node-filter", IN (GRAPHVIZ, node_filter), &ember_value_text, N_ ("PATTERN"),
    N_ ("Keep only functions that match, and their callers") },

  { NULL },
};

G_STATIC_ASSERT (G_N_ELEMENTS (ember_options) <= EMBER_MAX_OPTIONS);
