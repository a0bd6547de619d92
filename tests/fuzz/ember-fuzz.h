/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the fuzzer and the test that replays its inputs share. A target takes any bytes to one parser. It may
 * refuse them; it may not crash, leak, hang or log. Only "analysis" goes on to queries, pictures and exports,
 * which take far longer than a parser.
 *
 * A target for a folder takes a bundle: the files one after another, each behind a line "--8<-- NAME". */

#pragma once

#include "ember-load.h"

typedef struct _EmberFuzzTarget EmberFuzzTarget;
struct _EmberFuzzTarget
{
  const char *name;
  const char *folders; /* its code, under src/ and apart by spaces; the strings there are its dictionary */
  gsize max_bytes; /* for the fuzzer: a shorter input runs faster, and a change in it matters more often */
  gboolean (*run) (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error);
  void (*add_seeds) (const EmberFuzzTarget *self, GPtrArray *seeds);
  gboolean unpacks; /* the fuzzer gives it compressed inputs too */
};

/* All targets, then one without a name. */
const EmberFuzzTarget *ember_fuzz_get_targets (void);

/* Call it once, first. It keeps the loaders from handing damaged input to programs that are not ours. */
void ember_fuzz_init (void);

/* Its budget is a little more than the process uses now. It serves many inputs, until it has failed. */
EmberJob *ember_fuzz_new_job (void);

/* Returns whether the parser accepted the bytes. @job may be NULL. */
gboolean ember_fuzz_run (const EmberFuzzTarget *target, const guint8 *data, gsize size, EmberJob *job);

/* GBytes made from the tests' fixtures, and the inputs in findings/ that once showed a fault. */
GPtrArray *ember_fuzz_dup_seeds (const EmberFuzzTarget *target);
GPtrArray *ember_fuzz_dup_findings (const EmberFuzzTarget *target);

/* Changed bytes hardly ever spell the numbers at which sums overflow, so this puts one in, where @dice says:
 * in digits if @input is text, else in binary. */
void ember_fuzz_exaggerate (GString *input, guint32 dice);

/* Changed bytes hardly ever leave JSON well-formed, so this replaces one key or value with another. FALSE if
 * it has not, as when @input is no JSON. */
gboolean ember_fuzz_replace_json_value (GString *input, guint32 dice);
