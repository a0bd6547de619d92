/* SPDX-License-Identifier: GPL-3.0-or-later */

/* For formats that are folders, which a user may also open by one of their files. */

#pragma once

#include "ember-input.h"

/* @input if it is a folder, else the folder that it is in. */
EmberInput *ember_open_folder_of (EmberInput *input, GError **error);
