/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a profile is, what was wrong with its file, and how to record what it lacks. */

#pragma once

#include <adwaita.h>

#include "ember-profile.h"

#define EMBER_TYPE_SUMMARY_DIALOG (ember_summary_dialog_get_type ())
G_DECLARE_FINAL_TYPE (EmberSummaryDialog, ember_summary_dialog, EMBER, SUMMARY_DIALOG, AdwWindow)

GtkWindow *ember_summary_dialog_new (GtkWindow *parent, const EmberProfile *profile);
