/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Records on standard output. The process ends when nobody reads them any more. */

#pragma once

#include "ember-ctf-record.h"

void ember_decoder_output_start (void);

/* @text may be NULL. */
void ember_decoder_write (EmberCtfRecord record, const char *text);
void ember_decoder_write_bytes (EmberCtfRecord record, const char *text, gsize length);

/* Writes libbabeltrace2's pending error as a fault of @place, and clears it. */
void ember_decoder_write_fault (const char *place);

/* Safe in a signal handler. */
void ember_decoder_flush (void);
