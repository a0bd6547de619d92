/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The target for the unwinder. An input is a Thread, then the content of an .eh_frame section. */

#include "ember-fuzz-private.h"

#include <elf.h>

#include "ember-unwind.h"

#define SECTION_NAMES "\0.shstrtab\0.eh_frame"
#define STACK_ADDRESS 0x7000
#define N_STACK_WORDS 12
#define CODE_END 0x1000
#define FUNCTION_SIZE 0x100

typedef struct
{
  guint16 is_aarch64;
  guint16 pc;
  guint32 known;
  guint64 stack_address;
  guint64 sp;
  guint64 link;   /* AArch64's x30 */
  guint64 others; /* the frame pointer among them */
  guint64 stack[N_STACK_WORDS];
} Thread;

/* The least that libdw takes for a file. The section follows. */
typedef struct
{
  Elf64_Ehdr header;
  Elf64_Shdr sections[3];
  char names[24];
} Image;

typedef struct
{
  Dwarf_CFI *cfi;
  GPtrArray *rules;
} Rules;

static GByteArray *
make_image (EmberMachine machine, const guint8 *section, gsize size)
{
  Image image = {
    .header = {
      .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT },
      .e_type = ET_DYN,
      .e_machine = machine == EMBER_MACHINE_AARCH64 ? EM_AARCH64 : EM_X86_64,
      .e_version = EV_CURRENT,
      .e_shoff = offsetof (Image, sections),
      .e_ehsize = sizeof (Elf64_Ehdr),
      .e_shentsize = sizeof (Elf64_Shdr),
      .e_shnum = G_N_ELEMENTS (image.sections),
      .e_shstrndx = 1,
    },
    .sections[1] = { 1, SHT_STRTAB, .sh_offset = offsetof (Image, names), .sh_size = sizeof image.names },
    .sections[2] = { 1 + sizeof ".shstrtab", SHT_PROGBITS, .sh_offset = sizeof image, .sh_size = size },
    .names = SECTION_NAMES,
  };
  GByteArray *bytes = g_byte_array_sized_new (sizeof image + size);

  g_byte_array_append (bytes, (const guint8 *) &image, sizeof image);
  return g_byte_array_append (bytes, section, size);
}

static const EmberUnwindRule *
find_rule_cb (guint64 address, gpointer user_data)
{
  Rules *self = user_data;
  EmberUnwindRule *rule = ember_unwind_rule_new (self->cfi, address);

  if (rule != NULL)
    g_ptr_array_add (self->rules, rule);
  return rule;
}

static gboolean
is_code_cb (guint64 address, gpointer user_data)
{
  return address < CODE_END;
}

static gboolean
can_return_to_cb (guint64 address, guint64 return_address, gpointer user_data)
{
  return return_address % 2 == 0;
}

/* Returns how many frames it found. */
static gsize
unwind (const EmberThreadState *state, GByteArray *image)
{
  static guint64 addresses[EMBER_MAX_UNWOUND_FRAMES];
  Elf *elf = elf_memory ((char *) image->data, image->len);
  Rules rules = { dwarf_getcfi_elf (elf),
                  g_ptr_array_new_with_free_func ((GDestroyNotify) ember_unwind_rule_free) };
  gsize n_addresses = 0;

  ember_unwind (state, &(EmberCode){ find_rule_cb, is_code_cb, can_return_to_cb, &rules }, addresses,
                &n_addresses);
  g_assert_cmpuint (n_addresses, >, 0);

  /* Otherwise only frame pointers were followed. */
  if (rules.rules->len == 0)
    n_addresses = 0;

  g_ptr_array_unref (rules.rules);
  dwarf_cfi_end (rules.cfi);
  elf_end (elf);
  return n_addresses;
}

gboolean
ember_fuzz_run_unwind (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  g_autoptr (GByteArray) image = NULL;
  g_autofree guint8 *stack = NULL; /* apart, so that a read beside it is seen */
  EmberThreadState state;
  Thread thread;

  if (size <= sizeof thread || elf_version (EV_CURRENT) == EV_NONE)
    return ember_fail (error, EMBER_ERROR_DAMAGED, "Too short");

  memcpy (&thread, data, sizeof thread);
  stack = g_memdup2 (thread.stack, sizeof thread.stack);
  state = (EmberThreadState){
    .machine = thread.is_aarch64 % 2 != 0 ? EMBER_MACHINE_AARCH64 : EMBER_MACHINE_X86_64,
    .pc = thread.pc,
    .registers.known = thread.known,
    .dump = { thread.stack_address, stack, sizeof thread.stack },
  };
  for (guint i = 0; i < EMBER_N_REGISTERS; i++)
    state.registers.values[i] = i == 30 ? thread.link : thread.others;
  ember_registers_set (&state.registers, ember_machine_get_sp (state.machine), thread.sp);

  image = make_image (state.machine, data + sizeof thread, size - sizeof thread);
  return unwind (&state, image) > 1 || ember_fail (error, EMBER_ERROR_DAMAGED, "No caller");
}

/* Each CIE has its version, "zR", the factors of code and data, the column of the return address, addresses
 * of two bytes, and the rule at a function's entry. */
#define BYTES(text)                                                                                          \
  {                                                                                                          \
    text, sizeof (text) - 1                                                                                  \
  }
#define X86_CIE BYTES ("\1zR\0\1\x78\x10\1\2\x0c\7\x08\x90\1")
#define X86_SIGNAL_CIE BYTES ("\1zRS\0\1\x78\x10\1\2")
#define AARCH64_CIE BYTES ("\1zR\0\4\x78\x1e\1\2\x0c\x1f\0")

typedef struct
{
  gboolean is_aarch64;
  EmberSlice cie;
  EmberSlice instructions;
} Seed;

static GBytes *
make_seed (const Seed *seed)
{
  Thread thread = {
    seed->is_aarch64, 0x120, G_MAXUINT32, STACK_ADDRESS, STACK_ADDRESS, 0x140, STACK_ADDRESS
  };
  guint32 cie_head[] = { 4 + seed->cie.length, 0 };
  guint32 fde_head[] = { 9 + seed->instructions.length, 12 + seed->cie.length,
                         FUNCTION_SIZE << 16 | FUNCTION_SIZE };
  GString *input = g_string_new (NULL);

  /* Frame records, the last of which return to code without a rule. */
  for (guint64 i = 0; i < N_STACK_WORDS; i += 2)
    {
      thread.stack[i] = STACK_ADDRESS + 8 * (i + 2);
      thread.stack[i + 1] = FUNCTION_SIZE + 0x20 * (i + 2);
    }

  g_string_append_len (input, (const char *) &thread, sizeof thread);
  g_string_append_len (input, (const char *) cie_head, sizeof cie_head);
  g_string_append_len (input, seed->cie.text, (gssize) seed->cie.length);
  g_string_append_len (input, (const char *) fde_head, sizeof fde_head);
  g_string_append_c (input, '\0');
  g_string_append_len (input, seed->instructions.text, (gssize) seed->instructions.length);
  return g_string_free_to_bytes (input);
}

void
ember_fuzz_add_unwind (const EmberFuzzTarget *target, GPtrArray *seeds)
{
  static const Seed all[] = {
    /* push %rbp; mov %rsp, %rbp */
    { FALSE, X86_CIE, BYTES ("\x41\x0e\x10\x86\2\x43\x0d\6") },
    /* The expression of a procedure linkage table. */
    { FALSE, X86_CIE, BYTES ("\x0f\x0b\x77\x10\x80\0\x3f\x1a\x3b\x2a\x33\x24\x22") },
    /* A return from a signal handler finds all in memory. */
    { FALSE, X86_SIGNAL_CIE, BYTES ("\x0f\3\x77\0\6\x10\x10\2\x77\x08\x10\6\2\x77\0") },
    /* stp x29, x30, [sp, #-16]! */
    { TRUE, AARCH64_CIE, BYTES ("\x41\x0e\x10\x9d\2\x9e\1") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (all); i++)
    g_ptr_array_add (seeds, make_seed (&all[i]));
}
