/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "ember-cli.h"

static const EmberExportFormat *
choose_format (const EmberCli *cli, GError **error)
{
  const EmberExportFormat *format;

  if (cli->format_id != NULL)
    {
      format = ember_export_find_format (cli->format_id, error);
      g_prefix_error (error, "--format: ");
      return format;
    }

  if (ember_cli_writes_to_stdout (cli) && !ember_cli_writes_to_terminal (cli))
    return ember_export_find_format ("svg", error);

  format = cli->location != NULL ? ember_export_guess_format (cli->location) : NULL;
  if (format == NULL)
    ember_fail (error, EMBER_ERROR_USAGE,
                _ ("Choose a format with --format, or with the extension of -o, as in “-o graph.svg”"));
  return format;
}

static gboolean
run (EmberCli *cli, GError **error)
{
  const EmberExportFormat *format = choose_format (cli, error);

  if (format == NULL)
    return FALSE;

  /* The other side of a file's own comparison is of no use to a format that writes only one. */
  if (!(format->flags & EMBER_EXPORT_COMPARES) && cli->request->side != EMBER_SIDE_BEFORE)
    cli->request->no_compare = TRUE;

  return ember_cli_open_export (cli, format, error) && ember_cli_answer (cli, error)
         && ember_cli_write_export (cli, format, error);
}

const EmberCliCommand ember_cli_export = {
  .name = "export",
  .operands = N_ ("FILE…"),
  .summary = N_ ("Draw a picture, or convert to another tool’s format"),
  .details = N_ ("Formats, with their extensions:\n"
                 "  svg, png, pdf                    a flame graph, hot/cold graph or flame chart\n"
                 "  html                             a page with the overview, that picture and the table\n"
                 "  csv                              the table\n"
                 "  folded       .folded .collapsed  a line for each stack, for flamegraph.pl\n"
                 "  hotcold      .hotcold            the same, split into time on and off the CPU\n"
                 "  callgrind    .callgrind          for KCachegrind and callgrind_annotate\n"
                 "  graphviz     .dot .gv            who calls whom, for dot\n"
                 "  pprof        .pb.gz .pprof       for go tool pprof, Pyroscope and Parca\n"
                 "  speedscope   .speedscope.json    for speedscope\n"
                 "  trace-event  .trace.json         a range in time order, for Perfetto and Chrome\n\n"
                 "Examples:\n"
                 "  emberline-cli export app.trace --range 1s:2s --view hotcold -o slow.svg\n"
                 "  emberline-cli export cpu.dump --format graphviz --min-share 1% | dot -Tpdf >calls.pdf\n"),
  .formats = N_ ("One of the formats below; svg if the output is redirected"),
  .parts = EMBER_COMMAND_EXPORT_PARTS | EMBER_REQUEST_ROWS | EMBER_REQUEST_VIEW | EMBER_REQUEST_PICTURE
           | EMBER_REQUEST_GRAPHVIZ,
  .run = run,
};
