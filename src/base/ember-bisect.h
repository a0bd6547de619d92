/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

/* A binary search: the first @index below @count for which @is_before is false, or @count. The expression
 * must be true up to some index, and false from there on. */
#define EMBER_FIND_FIRST_NOT(index, count, is_before)                                                        \
  G_GNUC_EXTENSION ({                                                                                        \
    gsize low_ = 0;                                                                                          \
    for (gsize high_ = (count); low_ < high_;)                                                               \
      {                                                                                                      \
        gsize index = low_ + (high_ - low_) / 2; /* NOLINT(bugprone-macro-parentheses) */                    \
        if (is_before)                                                                                       \
          low_ = (index) + 1;                                                                                \
        else                                                                                                 \
          high_ = (index);                                                                                   \
      }                                                                                                      \
    low_;                                                                                                    \
  })
