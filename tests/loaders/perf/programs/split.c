/* SPDX-License-Identifier: GPL-3.0-or-later */

/* With -O3, GCC splits guarded() in two and inlines the rest back, and inlines descend() into itself. */

extern int report (int value);
extern int is_ready;

int guarded (int value);
int count (int depth);

int
guarded (int value)
{
  if (__builtin_expect (!is_ready, 1))
    return 0;

  for (int i = 0; i < value; i++)
    value -= report (i) + report (value) + report (i * value) + report (i - value) + report (i ^ value);
  return value;
}

static inline int
descend (int depth) /* NOLINT(misc-no-recursion) */
{
  return depth > 0 ? report (descend (depth - 1)) : report (0);
}

int
count (int depth)
{
  return descend (depth) + guarded (depth) + guarded (-depth);
}
