/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The system calls that move many bytes, and that return early with a part of them when their thread is
 * stopped. */

#pragma once

#include "ember-proc.h"
#include "ember-registers.h"

/* A call that goes on with a transfer. */
typedef struct
{
  EmberCall call;
  gint64 size;       /* its result if it is whole */
  gboolean is_again; /* it starts over, with the same arguments, as nothing was used up */
} EmberTransferRest;

/* FALSE if @call moved all that it was asked to, or might as well have moved less without a stop. */
gboolean ember_transfer_find_rest (EmberTask task, const EmberCall *call, EmberTransferRest *rest);
