/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The gate of `diff --fail-above`: whether the total, or some functions, grew by more than a budget. */

#pragma once

#include "ember-cli.h"

typedef struct
{
  /* The options, as they were given. */
  char *budget_text; /* without it the gate checks nothing */
  GStrv functions;
  gboolean ignores_noise;
  gboolean allows_damage;

  /*< private >*/
  double budget;
} EmberGate;

/* Checks the options, and reads the budget. */
gboolean ember_gate_parse (EmberGate *self, const EmberRequest *request, GError **error);

/* Checks the comparison of @cli. If a budget is exceeded, it says so and sets the exit status; an error means
 * that the comparison proves nothing. The caller unrefs @verdicts in either case. */
gboolean ember_gate_run (const EmberGate *self, EmberCli *cli, GArray **verdicts, GError **error);

/* "gate", as a member of the open object. */
void ember_gate_put_json (const GArray *verdicts, const EmberScaling *scaling, EmberJsonWriter *json);
