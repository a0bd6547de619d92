/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Between the two passes: applies the records in the order of time. */

#pragma once

#include "ember-perf-modules.h"
#include "ember-perf-scan.h"

/* The process that stands for the kernel in the address space. */
#define EMBER_PERF_KERNEL_PID G_MININT32

/* Sorts the scan's records, takes the changes out of them, and gives the others their thread's name. Sets
 * @maps, for each of the file's samples, to those of its process at its time. A map's module is an
 * EmberPerfModule. */
void ember_perf_replay (EmberPerfScan *scan, EmberPerfModules *modules, EmberAddressSpace *space,
                        const EmberMaps **maps, EmberJob *job);
