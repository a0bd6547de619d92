/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A file monitor for where the kernel tells of no changes, as behind Flatpak's document portal. It looks at
 * the file each second, and reports G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT once a change has come to rest. */

#pragma once

#include <gio/gio.h>

#define EMBER_TYPE_POLL_MONITOR (ember_poll_monitor_get_type ())
G_DECLARE_FINAL_TYPE (EmberPollMonitor, ember_poll_monitor, EMBER, POLL_MONITOR, GFileMonitor)

GFileMonitor *ember_poll_monitor_new (GFile *file);
