/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps LeakSanitizer from reporting what libraries allocate once, for the life of the process.
 *
 * GLib abandons its first table of quarks on purpose once the window has made it grow. No suppression can
 * name that, because without frame pointers its stack ends at g_malloc(). */

#ifdef __SANITIZE_ADDRESS__

#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>

/* This runs before the constructors of the libraries, and the next after them. */
__attribute__ ((section (".preinit_array"), used)) static void (*before_libraries) (void) = __lsan_disable;

__attribute__ ((constructor)) static void
after_libraries (void)
{
  __lsan_enable ();
}

/* GTK tries Mesa's driver and unloads it again. On AMD processors that leaks a block of its own. */
int
dlclose (void *handle)
{
  return 0;
}

#endif
