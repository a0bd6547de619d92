/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <dlfcn.h>

#include "ember-cfi.h"
#include "ember-test.h"

/* They are never called. */
void plain_frame (void);
void damaged_frame (void);

__asm__(".pushsection .text\n"
        "plain_frame:\n.cfi_startproc\nnop\n.cfi_endproc\n"
        "damaged_frame:\n.cfi_startproc\n.cfi_offset 50000, -16\nnop\n.cfi_endproc\n"
        ".popsection");

static gboolean
has_rule (Dwarf_CFI *cfi, void (*function) (void))
{
  EmberUnwindRule *rule;
  Dl_info program;

  g_assert_cmpint (dladdr ((void *) function, &program), !=, 0);
  rule = ember_unwind_rule_new (cfi, (guintptr) function - (guintptr) program.dli_fbase);
  if (rule == NULL)
    return FALSE;

  ember_unwind_rule_free (rule);
  return TRUE;
}

static void
test_absurd_register (void)
{
  g_autofree char *image = NULL;
  Dwarf_CFI *cfi;
  gsize size;
  Elf *elf;

  g_assert_true (g_file_get_contents ("/proc/self/exe", &image, &size, NULL));
  elf_version (EV_CURRENT);
  elf = elf_memory (image, size);
  cfi = dwarf_getcfi_elf (elf);

  g_assert_true (has_rule (cfi, plain_frame));
  g_assert_false (has_rule (cfi, damaged_frame));

  dwarf_cfi_end (cfi);
  elf_end (elf);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/cfi/absurd-register", test_absurd_register);
  return g_test_run ();
}
