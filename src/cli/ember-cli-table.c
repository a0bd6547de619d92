/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "ember-row-report.h"

static gboolean
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberListing) listing = NULL;

  cli->request->no_compare = TRUE;
  if (!ember_cli_open_report (cli, EMBER_REPORT_CSV, error)
      || (listing = ember_row_report_list (cli, error)) == NULL)
    return FALSE;

  ember_row_report_write (cli, listing);
  return TRUE;
}

static const GOptionEntry entries[] = { EMBER_ROW_REPORT_LIMIT_ENTRY, G_OPTION_ENTRY_NULL };

const EmberCliCommand ember_cli_table = {
  .name = "table",
  .operands = N_ ("FILE…"),
  .summary = N_ ("List self and total weight, and call statistics, by function, file or module"),
  .details =
      N_ ("Text shows the main columns and the one that it is sorted by. CSV and JSON have them all:\n"
          "name, group, self, total, on_cpu, off_cpu, running, syscall, interrupted, wait_cpu,\n"
          "blocked, calls, min, max, mean, stddev, file, module, unique_name and unknown. Their times are\n"
          "nanoseconds.\n\n"
          "Examples:\n"
          "  emberline-cli table app.trace --range 1.2s:2.5s --thread main --sort total\n"
          "  emberline-cli table uftrace.data --state off --format json\n"),
  .formats = N_ ("text, csv or json"),
  .parts = EMBER_COMMAND_TABLE_PARTS,
  .entries = entries,
  .run = run,
};
