/* SPDX-License-Identifier: GPL-3.0-or-later */

/* libFuzzer is told of every comparison, and keeps the operands of the last few to put them into inputs. That
 * takes up to half of a run, nearly all of it for numbers that teach nothing: the checks of UBSan compare
 * with 0, and loops and enumerations with small numbers. So the linker sends the calls here (see
 * meson.build), and only those go on that a changed byte would hardly find. */

#include <glib.h>

#define MAX_GUESSED 0xff

/* The filter must not be instrumented itself. */
#define PLAIN __attribute__ ((no_sanitize ("coverage", "address", "undefined")))

#define DROP(name, type)                                                                                     \
  void drop_##name (type left, type right) __asm__("__wrap___sanitizer_cov_trace_" #name);                   \
  PLAIN void drop_##name (type left, type right) {}

/* In a comparison with a constant, that is on the left. */
#define FILTER(name, type)                                                                                   \
  void tell_##name (type left, type right) __asm__("__real___sanitizer_cov_trace_" #name);                   \
  void filter_##name (type left, type right) __asm__("__wrap___sanitizer_cov_trace_" #name);                 \
  PLAIN void filter_##name (type left, type right)                                                           \
  {                                                                                                          \
    if (left > MAX_GUESSED && left != right)                                                                 \
      tell_##name (left, right);                                                                             \
  }

/* libFuzzer uses these only for its value profile, which is off. */
DROP (cmp1, guint8)
DROP (cmp2, guint16)
DROP (const_cmp1, guint8)
DROP (const_cmp2, guint16)

FILTER (cmp4, guint32)
FILTER (cmp8, guint64)
FILTER (const_cmp4, guint32)
FILTER (const_cmp8, guint64)
