/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-mapping.h"

#include "ember-words.h"

static EmberCategory
classify (EmberSlice name)
{
  static const struct
  {
    const char *prefix;
    const char *suffix;
    EmberCategory category;
  } rules[] = {
    { "[kernel", "", EMBER_CATEGORY_KERNEL }, { "[guest.kernel", "", EMBER_CATEGORY_KERNEL },
    { "vmlinux", "", EMBER_CATEGORY_KERNEL }, { "", ".ko", EMBER_CATEGORY_KERNEL },
    { "", ".ko.gz", EMBER_CATEGORY_KERNEL },  { "", ".ko.xz", EMBER_CATEGORY_KERNEL },
    { "", ".ko.zst", EMBER_CATEGORY_KERNEL }, { "perf-", ".map", EMBER_CATEGORY_JIT },
    { "jitted-", ".so", EMBER_CATEGORY_JIT }, { "[JIT", "", EMBER_CATEGORY_JIT },
    { "memfd:jit", "", EMBER_CATEGORY_JIT },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    if (ember_slice_has_prefix (name, rules[i].prefix) && ember_slice_has_suffix (name, rules[i].suffix))
      return rules[i].category;

  return EMBER_CATEGORY_CODE;
}

EmberFrame
ember_mapping_describe (EmberBuilder *builder, EmberSlice path)
{
  const char *slash = memrchr (path.text, '/', path.length);
  EmberSlice name = slash != NULL ? ember_slice_between (slash + 1, path.text + path.length) : path;

  ember_take_suffix (&name, " (deleted)");
  if (ember_slice_equal (name, "[unknown]"))
    name.length = 0;

  return (EmberFrame){
    .module = ember_builder_add_string (builder, name.text, name.length),
    .category = classify (name),
  };
}

EmberStringId
ember_mapping_name_unknown (EmberBuilder *builder, EmberStringId module)
{
  const char *name = module != 0 ? ember_builder_get_string (builder, module) : "unknown";
  g_autofree char *bracketed = NULL;

  if (*name == '[' && g_str_has_suffix (name, "]"))
    return module;

  bracketed = g_strconcat ("[", name, "]", NULL);
  return ember_builder_add_string (builder, bracketed, -1);
}
