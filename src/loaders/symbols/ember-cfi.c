/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-cfi.h"

#include <dwarf.h>
#include <malloc.h>
#include <stdlib.h>

#include "ember-cursor.h"

#define MAX_OPERANDS 16

/* libdw's frame has an entry for each register up to the highest that is named, and rules keep their frames.
 * This is room for thousands, which only damage names. */
#define MAX_FRAME_BYTES (64 << 10)

/* The "canonical frame address", or CFA, is the caller's stack pointer. Nearly every rule says that it is a
 * register plus a constant, and that some registers are saved at constant distances from it. */
typedef struct
{
  gint32 offset;
  guint32 number;
} Saved;

struct _EmberUnwindRule
{
  Dwarf_Frame *expressions; /* for a rule of any other shape, in place of the offsets */
  gint32 cfa_offset;
  guint8 cfa_register;
  guint8 return_register;
  guint8 is_root : 1;
  guint8 is_signal : 1;
  guint8 n_saved;
  Saved saved[];
};

/* The state of a DWARF expression. */
typedef struct
{
  const EmberStackDump *dump;
  const EmberRegisters *registers;
  guint64 cfa;
  guint64 operands[MAX_OPERANDS];
  guint n_operands;
  gboolean is_value; /* the result is the register's value, and not the place where that is saved */
  EmberStep outcome;
} Evaluation;

gboolean
ember_stack_dump_read (const EmberStackDump *self, guint64 address, guint64 *word)
{
  if (self->size < sizeof *word || address - self->address > self->size - sizeof *word)
    return FALSE;

  *word = ember_load_le (self->bytes + (address - self->address), sizeof *word);
  return TRUE;
}

static gboolean
fits_offset (Dwarf_Word number)
{
  return (gint64) number >= G_MININT32 && (gint64) number <= G_MAXINT32;
}

/* FALSE if it takes an expression. A register without a rule keeps its value: libdw calls rbx undefined. */
static gboolean
read_register (EmberUnwindRule *self, Saved *saved, Dwarf_Frame *frame, guint number)
{
  Dwarf_Op room[3];
  Dwarf_Op *ops;
  size_t n_ops;

  if (dwarf_frame_register (frame, (int) number, room, &ops, &n_ops) != 0)
    return TRUE;

  self->is_root |= number == self->return_register && n_ops == 0 && ops != NULL;
  if (n_ops == 0)
    return TRUE;
  if (n_ops > 2 || ops[0].atom != DW_OP_call_frame_cfa)
    return FALSE;
  if (n_ops == 2 && (ops[1].atom != DW_OP_plus_uconst || !fits_offset (ops[1].number)))
    return ops[1].atom == DW_OP_stack_value; /* which is the rule of the stack pointer */

  saved[self->n_saved++] = (Saved){ n_ops == 2 ? (gint32) ops[1].number : 0, number };
  return TRUE;
}

EmberUnwindRule *
ember_unwind_rule_new (Dwarf_CFI *cfi, guint64 address)
{
  EmberUnwindRule head = { .cfa_register = EMBER_N_REGISTERS };
  Saved saved[EMBER_N_REGISTERS];
  Dwarf_Frame *frame = NULL;
  EmberUnwindRule *self;
  gboolean is_plain;
  bool is_signal;
  int return_register;
  Dwarf_Op *ops;
  size_t n_ops;

  if (cfi == NULL || dwarf_cfi_addrframe (cfi, address, &frame) != 0)
    return NULL;

  return_register = dwarf_frame_info (frame, NULL, NULL, &is_signal);
  if (return_register < 0 || return_register >= EMBER_N_REGISTERS
      || malloc_usable_size (frame) > MAX_FRAME_BYTES || dwarf_frame_cfa (frame, &ops, &n_ops) != 0)
    {
      free (frame);
      return NULL;
    }

  head.return_register = return_register;
  head.is_signal = is_signal;
  is_plain =
      n_ops == 1 && ops->atom == DW_OP_bregx && ops->number < EMBER_N_REGISTERS && fits_offset (ops->number2);
  if (is_plain)
    {
      head.cfa_register = ops->number;
      head.cfa_offset = (gint32) ops->number2;
    }

  for (guint number = 0; number < EMBER_N_REGISTERS; number++)
    is_plain &= read_register (&head, saved, frame, number);

  head.expressions = is_plain ? NULL : g_steal_pointer (&frame);
  free (frame);

  self = g_malloc (sizeof *self + head.n_saved * sizeof *saved);
  *self = head;
  memcpy (self->saved, saved, head.n_saved * sizeof *saved);
  return self;
}

void
ember_unwind_rule_free (EmberUnwindRule *self)
{
  free (self->expressions);
  g_free (self);
}

gboolean
ember_unwind_rule_is_signal (const EmberUnwindRule *self)
{
  return self->is_signal;
}

gboolean
ember_unwind_rule_is_based_on (const EmberUnwindRule *self, guint number)
{
  return self->cfa_register == number;
}

/* The first failure is kept. */
static guint64
fail (Evaluation *self, EmberStep outcome)
{
  if (self->outcome == EMBER_STEP_DONE)
    self->outcome = outcome;

  return 0;
}

static guint64
pop (Evaluation *self)
{
  return self->n_operands > 0 ? self->operands[--self->n_operands] : fail (self, EMBER_STEP_STUCK);
}

static guint64
get_register (Evaluation *self, guint64 number)
{
  return ember_registers_has (self->registers, number) ? self->registers->values[number]
                                                       : fail (self, EMBER_STEP_STUCK);
}

static guint64
load (Evaluation *self, guint64 address)
{
  guint64 word;

  return ember_stack_dump_read (self->dump, address, &word) ? word : fail (self, EMBER_STEP_OUT_OF_DUMP);
}

static guint64
combine (Evaluation *self, guint8 atom)
{
  guint64 right = pop (self);
  guint64 left = pop (self);

  switch (atom)
    {
    case DW_OP_plus:
      return left + right;
    case DW_OP_minus:
      return left - right;
    case DW_OP_mul:
      return left * right;
    case DW_OP_and:
      return left & right;
    case DW_OP_or:
      return left | right;
    case DW_OP_shl:
      return right < 64 ? left << right : 0;
    case DW_OP_shr:
      return right < 64 ? left >> right : 0;
    case DW_OP_ge:
      return (gint64) left >= (gint64) right;
    case DW_OP_lt:
      return (gint64) left < (gint64) right;
    default:
      return fail (self, EMBER_STEP_STUCK);
    }
}

/* The operand that @op leaves. These are the operations that compilers, linkers and C libraries use here. */
static guint64
operate (Evaluation *self, const Dwarf_Op *op)
{
  if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
    return op->atom - DW_OP_lit0;
  if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
    return op->number;
  if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
    return get_register (self, op->atom - DW_OP_breg0) + op->number;

  switch (op->atom)
    {
    case DW_OP_call_frame_cfa:
      return self->cfa;
    case DW_OP_bregx:
      return get_register (self, op->number) + op->number2;
    case DW_OP_regx:
      self->is_value = TRUE;
      return get_register (self, op->number);
    case DW_OP_stack_value:
      self->is_value = TRUE;
      return pop (self);
    case DW_OP_plus_uconst:
      return pop (self) + op->number;
    case DW_OP_deref:
      return load (self, pop (self));
    default:
      return combine (self, op->atom);
    }
}

static guint64
evaluate (Evaluation *self, const Dwarf_Op *ops, size_t n_ops)
{
  self->n_operands = 0;
  self->is_value = FALSE;
  self->outcome = EMBER_STEP_DONE;

  for (size_t i = 0; i < n_ops && self->outcome == EMBER_STEP_DONE; i++)
    if (ops[i].atom == DW_OP_drop)
      pop (self);
    else
      {
        guint64 operand = operate (self, &ops[i]);

        if (self->n_operands == MAX_OPERANDS)
          return fail (self, EMBER_STEP_STUCK);
        self->operands[self->n_operands++] = operand;
      }

  return pop (self);
}

/* In an epilogue, a register can be "saved" below the stack pointer. It has then been restored already. */
static inline EmberStep
restore (EmberRegisters *registers, guint number, const EmberStackDump *dump, guint64 address)
{
  guint64 word;

  if (ember_stack_dump_read (dump, address, &word))
    ember_registers_set (registers, number, word);
  else if (address >= dump->address)
    {
      registers->known &= ~(1U << number);
      return EMBER_STEP_OUT_OF_DUMP;
    }

  return EMBER_STEP_DONE;
}

static EmberStep
apply_expressions (const EmberUnwindRule *self, const EmberStackDump *dump, guint sp,
                   EmberRegisters *registers)
{
  const EmberRegisters before = *registers;
  Evaluation evaluation = { dump, &before };
  Dwarf_Op room[3];
  Dwarf_Op *ops;
  size_t n_ops;

  if (dwarf_frame_cfa (self->expressions, &ops, &n_ops) != 0)
    return EMBER_STEP_STUCK;

  evaluation.cfa = evaluate (&evaluation, ops, n_ops);
  if (evaluation.outcome != EMBER_STEP_DONE)
    return evaluation.outcome;

  ember_registers_set (registers, sp, evaluation.cfa);
  for (guint number = 0; number < EMBER_N_REGISTERS; number++)
    {
      guint64 result;

      if (dwarf_frame_register (self->expressions, (int) number, room, &ops, &n_ops) != 0 || n_ops == 0)
        continue;

      result = evaluate (&evaluation, ops, n_ops);
      if (evaluation.outcome != EMBER_STEP_DONE)
        registers->known &= ~(1U << number);
      else if (evaluation.is_value)
        ember_registers_set (registers, number, result);
      else
        evaluation.outcome = restore (registers, number, dump, result);

      if (number == self->return_register && evaluation.outcome != EMBER_STEP_DONE)
        return evaluation.outcome;
    }

  return EMBER_STEP_DONE;
}

static inline EmberStep
apply_offsets (const EmberUnwindRule *self, const EmberStackDump *dump, guint sp, EmberRegisters *registers)
{
  guint64 cfa;

  if (!ember_registers_has (registers, self->cfa_register))
    return EMBER_STEP_STUCK;

  cfa = registers->values[self->cfa_register] + (guint64) self->cfa_offset;
  ember_registers_set (registers, sp, cfa);
  for (const Saved *saved = self->saved; saved < self->saved + self->n_saved; saved++)
    if (restore (registers, saved->number, dump, cfa + (guint64) saved->offset) != EMBER_STEP_DONE
        && saved->number == self->return_register)
      return EMBER_STEP_OUT_OF_DUMP;

  return EMBER_STEP_DONE;
}

EmberStep
ember_unwind_rule_apply (const EmberUnwindRule *self, const EmberStackDump *dump, guint sp,
                         EmberRegisters *registers, guint64 *return_address)
{
  EmberStep outcome;

  if (self->is_root)
    return EMBER_STEP_AT_ROOT;

  outcome = G_LIKELY (self->expressions == NULL) ? apply_offsets (self, dump, sp, registers)
                                                 : apply_expressions (self, dump, sp, registers);
  if (outcome != EMBER_STEP_DONE)
    return outcome;
  if (!ember_registers_has (registers, self->return_register) || !ember_registers_has (registers, sp))
    return EMBER_STEP_STUCK;

  *return_address = registers->values[self->return_register];
  return EMBER_STEP_DONE;
}
