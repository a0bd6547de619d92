/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which of a table's columns the user wants to see. The choice is a setting. */

#pragma once

#include <gio/gio.h>

#include "ember-table-layout.h"

#define EMBER_COLUMN_CHOICE_KEY "table-columns"

/* An action for each column, named by its id with dashes, whose state says whether it is wanted. */
GActionGroup *ember_column_choice_new_actions (void);

/* Gives the actions their states, enables those that @table has, and fills in @wishes by column. Without
 * @has_waits, the time off the CPU is shown only to those who ask for it. */
void ember_column_choice_apply (GActionGroup *actions, const EmberTable *table, gboolean has_waits,
                                EmberColumnWish *wishes);

/* For the actions under the prefix "column". */
GMenuModel *ember_column_choice_new_menu (void);
