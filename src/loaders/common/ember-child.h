/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Programs that a loader runs. */

#pragma once

#include "ember-reader.h"

/* Reads the standard output of @child, which must be a pipe. Freeing the reader ends @child. */
EmberReader *ember_child_open_output (GSubprocess *child, EmberJob *job);
