/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a format supplies. A new format is a folder here, and its name in meson.build. */

#pragma once

#include "ember-builder.h"
#include "ember-input.h"

typedef struct
{
  const char *input_format;   /* overrides detection: a loader's id, or one of its variants; or NULL */
  const char *const *symbols; /* ELF files, folders of them, or nm output; or NULL */
  gboolean mends_json;        /* set by ember_load() alone: see ember_json_document_check() */
} EmberLoadOptions;

/* An input while its format is being worked out. */
typedef struct
{
  EmberInput *input;
  gboolean is_strict; /* it was merely found in a folder or archive, so a faint resemblance is not enough */
  const char *json_format; /* see ember_json_detect(); kept here so that the file is skimmed once */
} EmberProbe;

/* What a profile of a format is. */
typedef enum
{
  EMBER_SHAPE_FILE,   /* the loader is only ever given files */
  EMBER_SHAPE_FOLDER, /* it is given a file only if it has detected that as a part of the folder */
  EMBER_SHAPE_EITHER,
} EmberShape;

typedef struct
{
  const char *id;              /* for --input-format */
  const char *label;           /* untranslated */
  const char *const *variants; /* more names for --input-format, each forcing one reading; or NULL */
  EmberShape shape;
  gboolean takes_symbols; /* it has addresses, which EmberLoadOptions.symbols can name */

  /* Goes by content. Loaders are asked in the order of the table, and the first to say yes gets the input. */
  gboolean (*detect) (EmberProbe *probe);

  /* One of these two. An error says the place and the cause. The caller of load() adds the input's name;
   * load_set() is for a format whose inputs only make sense together, and names the one at fault itself.
   * If the job fails, its error is reported instead of the loader's. */
  gboolean (*load) (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options,
                    GError **error);
  gboolean (*load_set) (EmberBuilder *builder, GPtrArray *inputs, const EmberLoadOptions *options,
                        GError **error);
} EmberLoader;
