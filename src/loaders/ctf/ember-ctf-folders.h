/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A trace is a folder with a file `metadata` and its streams. */

#pragma once

#include "ember-input.h"

#define EMBER_CTF_METADATA_MAGIC 0x75d11d57U
#define EMBER_CTF_STREAM_MAGIC 0xc1fc1fc1U

/* Whether @input is a trace, or one of its files. */
gboolean ember_ctf_is_trace (EmberInput *input);

/* The folder of that trace, if it can be read. */
EmberInput *ember_ctf_open_trace (EmberInput *input, GError **error);
