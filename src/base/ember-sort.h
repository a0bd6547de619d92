/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-job.h"

/* A stable sort that takes little more than one pass where the items come in long runs, or each lies near its
 * place, as the events of a recording do. It may need room for a copy. If @job, which may be NULL, fails,
 * the items are left in some order. */
void ember_sort (gpointer items, gsize n_items, gsize size, GCompareFunc compare, EmberJob *job);
