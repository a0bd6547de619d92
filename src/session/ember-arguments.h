/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A request as the words of a command line, and back. */

#pragma once

#include "ember-options.h"

/* Adds a group for each heading of --help among @parts. They write into @self, which must outlive the
 * parsing. */
void ember_request_add_option_groups (EmberRequest *self, EmberRequestParts parts, GOptionContext *context);

/* Appends the options that give @parts of @self. */
void ember_request_append_arguments (const EmberRequest *self, EmberRequestParts parts,
                                     GStrvBuilder *arguments);
