/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the files in data/rules say about a function. docs/idle-and-own-code.md describes them. */

#pragma once

#include "ember-origin.h"

/* Each is a section of those files. A function can have several. */
typedef enum
{
  EMBER_TRAIT_IDLE = 1 << 0,       /* waits for work, whoever calls it */
  EMBER_TRAIT_WAIT = 1 << 1,       /* waits for work if a loop calls it, else for something that work needs */
  EMBER_TRAIT_SLEEP = 1 << 2,      /* waits for time to pass */
  EMBER_TRAIT_REAL_WAIT = 1 << 3,  /* waits for a lock, a disk or a reply */
  EMBER_TRAIT_START = 1 << 4,      /* starts a thread, so the program's next function is its outermost */
  EMBER_TRAIT_LOOP = 1 << 5,       /* a library's loop that takes work */
  EMBER_TRAIT_LOOP_NAME = 1 << 6,  /* is named like a loop or a queue's take */
  EMBER_TRAIT_TASK = 1 << 7,       /* runs one piece of work for a loop */
  EMBER_TRAIT_SWITCH = 1 << 8,     /* the scheduler takes the thread off the CPU */
  EMBER_TRAIT_PLUMBING = 1 << 9,   /* lies between a call that waits and the kernel */
  EMBER_TRAIT_FAULT = 1 << 10,     /* enters the kernel for a page fault */
  EMBER_TRAIT_IDLE_NAME = 1 << 11, /* is named like a wait for work */
  EMBER_TRAIT_UNNAMED = 1 << 12,   /* has no symbol; no section says this */
  EMBER_TRAIT_NOTABLE = 1 << 13,   /* is the name of markers that people record a trace for */
  EMBER_TRAIT_PROFILER = 1 << 14,  /* is a profiler that runs inside the program */
  EMBER_TRAIT_PART = 1 << 15,      /* is a piece of the function that calls it, such as a comprehension */

  EMBER_TRAITS_BY_NAME = EMBER_TRAIT_LOOP_NAME | EMBER_TRAIT_IDLE_NAME,
  EMBER_TRAITS_OF_OWN_CODE = EMBER_TRAITS_BY_NAME | EMBER_TRAIT_PART,
  EMBER_TRAITS_WAITING = EMBER_TRAIT_IDLE | EMBER_TRAIT_WAIT | EMBER_TRAIT_SLEEP | EMBER_TRAIT_REAL_WAIT,
} EmberTrait;

typedef struct
{
  guint16 traits; /* EmberTrait */
  guint16 origin; /* EmberOrigin */
} EmberTraits;

/* Tries the rules on functions, and remembers what it found for each file and module. For one thread. */
typedef struct _EmberRuleMatcher EmberRuleMatcher;

EmberRuleMatcher *ember_rule_matcher_new (void);
void ember_rule_matcher_free (EmberRuleMatcher *self);

/* @file and @module are empty where unknown. */
EmberTraits ember_rule_matcher_match (EmberRuleMatcher *self, const char *name, const char *file,
                                      const char *module);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberRuleMatcher, ember_rule_matcher_free)
