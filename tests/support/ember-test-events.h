/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A profile's labels, markers, counters and flows as sorted lines. Times are nanoseconds on the file's clock.
 * An owner is "tID" for a thread, "pID" for a process, or "-". */

#pragma once

#include "ember-profile.h"

/* "NAME {key: value, ...}" for each call and sample that has labels. */
char *ember_test_dump_labels (const EmberProfile *profile);

/* "OWNER NAME START..END {key: value, ...}"; an unfinished one has a "+" after its end. */
char *ember_test_dump_markers (const EmberProfile *profile);

/* "OWNER NAME [UNIT]: TIME=VALUE ..." */
char *ember_test_dump_counters (const EmberProfile *profile);

/* "NAME: tID TIME > tID TIME" */
char *ember_test_dump_flows (const EmberProfile *profile);

/* "tID TIME by tID", or "by an interrupt". */
char *ember_test_dump_wakeups (const EmberProfile *profile);

/* @what is labels, markers, counters, flows or wakeups. */
#define ember_assert_dump(what, profile, expected)                                                           \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    g_autofree char *dump_ = ember_test_dump_##what (profile);                                               \
    g_assert_cmpstr (dump_, ==, expected);                                                                   \
  }                                                                                                          \
  G_STMT_END
