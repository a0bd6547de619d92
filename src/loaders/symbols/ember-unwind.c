/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-unwind.h"

/* A frame record is the caller's frame pointer, and then the return address. */
#define WORD_SIZE 8
#define RECORD_SIZE 16

/* A frame pointer further above the stack pointer is taken for other data. */
#define MAX_FRAME_SIZE ((guint64) 1 << 20)

/* Each guess at a frame pointer costs a walk to the root. */
#define MAX_GUESSES 32

#define MAX_EMPTY_FRAMES 8

typedef struct
{
  guint sp;
  guint fp;
  guint pc;             /* EMBER_N_REGISTERS if DWARF has no number for it */
  guint64 address_mask; /* the bits above may hold a return address's signature */
} Layout;

static const Layout layouts[] = {
  [EMBER_MACHINE_X86_64] = { 7, 6, 16, G_MAXUINT64 },
  [EMBER_MACHINE_AARCH64] = { 31, 29, EMBER_N_REGISTERS, (G_GUINT64_CONSTANT (1) << 48) - 1 },
};

typedef struct
{
  const Layout *layout;
  const EmberStackDump *dump;
  const EmberCode *code;
  EmberRegisters registers;
  guint64 *addresses; /* the last is that of the frame at hand */
  gsize n_addresses;
  gboolean is_exact; /* the frame was interrupted, so it may not have set itself up yet */
  gboolean lacks_frame_pointer;
} Walk;

guint
ember_machine_get_sp (EmberMachine self)
{
  return layouts[self].sp;
}

static EmberStep
follow_frame_pointer (Walk *self, guint64 *return_address)
{
  guint64 fp = self->registers.values[self->layout->fp];
  guint64 outer_fp;

  if (!ember_registers_has (&self->registers, self->layout->fp)
      || fp - self->registers.values[self->layout->sp] > MAX_FRAME_SIZE || fp % WORD_SIZE != 0)
    return EMBER_STEP_STUCK;
  if (!ember_stack_dump_read (self->dump, fp, &outer_fp)
      || !ember_stack_dump_read (self->dump, fp + WORD_SIZE, return_address))
    return EMBER_STEP_OUT_OF_DUMP;
  if (!self->code->is_code ((*return_address & self->layout->address_mask) - 1, self->code->user_data))
    return EMBER_STEP_STUCK;

  ember_registers_set (&self->registers, self->layout->fp, outer_fp);
  ember_registers_set (&self->registers, self->layout->sp, fp + RECORD_SIZE);
  return EMBER_STEP_DONE;
}

/* All but a few frames take a word at least. Only a loop through signal frames could make more. */
static inline gsize
get_max_frames (const EmberStackDump *dump)
{
  return MIN (dump->size / WORD_SIZE + MAX_EMPTY_FRAMES, EMBER_MAX_UNWOUND_FRAMES);
}

static inline EmberStep
step (Walk *self)
{
  guint64 *address = &self->addresses[self->n_addresses - 1];
  const EmberUnwindRule *rule = self->code->find_rule (*address, self->code->user_data);
  gboolean is_signal = rule != NULL && ember_unwind_rule_is_signal (rule);
  guint64 sp = self->registers.values[self->layout->sp];
  guint64 pc = 0;
  EmberStep outcome;

  self->lacks_frame_pointer = !ember_registers_has (&self->registers, self->layout->fp)
                              && (rule == NULL || ember_unwind_rule_is_based_on (rule, self->layout->fp));
  if (self->lacks_frame_pointer || self->n_addresses == get_max_frames (self->dump))
    return EMBER_STEP_STUCK;

  /* A signal handler returns to the first instruction of its trampoline, which no call precedes. */
  if (is_signal && !self->is_exact)
    (*address)++;

  outcome = rule != NULL ? ember_unwind_rule_apply (rule, self->dump, self->layout->sp, &self->registers, &pc)
                         : follow_frame_pointer (self, &pc);
  if (outcome != EMBER_STEP_DONE)
    return outcome;

  pc &= self->layout->address_mask;
  if (pc == 0)
    return EMBER_STEP_AT_ROOT;

  /* A caller's frame lies higher. Only a leaf can do without one, and a signal can change stacks. */
  if (!is_signal && self->registers.values[self->layout->sp] < sp + !self->is_exact)
    return EMBER_STEP_STUCK;

  self->is_exact = is_signal;
  self->addresses[self->n_addresses++] = pc - !is_signal;
  return EMBER_STEP_DONE;
}

static EmberStep
walk (Walk *self)
{
  EmberStep outcome;

  while ((outcome = step (self)) == EMBER_STEP_DONE)
    continue;

  return outcome;
}

static EmberStep
walk_from (Walk *self, const Walk *start, guint64 fp)
{
  *self = *start;
  ember_registers_set (&self->registers, self->layout->fp, fp);
  return walk (self);
}

/* A snapshot of a waiting thread has no frame pointer, so this looks for the record that it points at.
 * Records of calls that have returned can lie below it; the first that leads to the root is taken, or else
 * the first. */
static EmberStep
search_frame_pointer (Walk *self)
{
  const Walk start = *self;
  guint64 address = start.addresses[start.n_addresses - 1];
  guint64 slot = (start.registers.values[start.layout->sp] + RECORD_SIZE - 1) / RECORD_SIZE * RECORD_SIZE;
  guint64 return_address;
  guint64 first = 0;

  for (guint n_guesses = 0;
       n_guesses < MAX_GUESSES && ember_stack_dump_read (start.dump, slot + WORD_SIZE, &return_address);
       slot += RECORD_SIZE)
    {
      if (!start.code->can_return_to (address, return_address, start.code->user_data))
        continue;
      if (walk_from (self, &start, slot) == EMBER_STEP_AT_ROOT)
        return EMBER_STEP_AT_ROOT;
      if (n_guesses++ == 0)
        first = slot;
    }

  return first != 0 ? walk_from (self, &start, first) : EMBER_STEP_STUCK;
}

EmberStep
ember_unwind (const EmberThreadState *state, const EmberCode *code, guint64 *addresses, gsize *n_addresses)
{
  Walk self = { &layouts[state->machine], &state->dump, code, state->registers, addresses, 1, TRUE };
  EmberStep outcome;

  addresses[0] = state->pc;
  if (self.layout->pc < EMBER_N_REGISTERS)
    ember_registers_set (&self.registers, self.layout->pc, state->pc);

  outcome = walk (&self);
  if (self.lacks_frame_pointer && state->machine == EMBER_MACHINE_X86_64)
    outcome = search_frame_pointer (&self);

  *n_addresses = self.n_addresses;
  return outcome;
}
