/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-decoder-events.h"

#include <fnmatch.h>

#include "ember-decoder-fields.h"
#include "ember-decoder-output.h"

#define NO_MEMBER G_MAXUINT64

typedef struct
{
  const char *pattern;
  EmberCtfKind kind;
  const char *values[EMBER_CTF_MAX_VALUES];
  const char *text;
} Rule;

/* The first rule counts whose pattern matches and whose fields are all there. lttng_ust_dl:dlclose is left
 * out because it also fires for libraries that stay. */
static const Rule rules[] = {
  { "lttng_ust_cyg_profile*:func_entry", EMBER_CTF_ENTRY, { "addr" } },
  { "lttng_ust_cyg_profile*:func_exit", EMBER_CTF_EXIT, { "addr" } },
  { "lttng_ust_cyg_profile*:func_exit", EMBER_CTF_TOP_EXIT },
  { "lttng_ust_statedump:bin_info", EMBER_CTF_LOAD, { "baddr", "memsz" }, "path" },
  { "lttng_ust_lib:load", EMBER_CTF_LOAD, { "baddr", "memsz" }, "path" },
  { "lttng_ust_dl:dl*open", EMBER_CTF_LOAD, { "baddr", "memsz" }, "path" },
  { "lttng_ust_*:build_id", EMBER_CTF_BUILD_ID, { "baddr" }, "build_id" },
  { "lttng_ust_lib:unload", EMBER_CTF_UNLOAD, { "baddr" } },
  { "sched_switch", EMBER_CTF_SWITCH, { "prev_tid", "next_tid", "prev_state" }, "next_comm" },
  { "sched_switch", EMBER_CTF_SWITCH, { "prev_tid", "next_tid", "prev_state" } },
  { "sched_wakeup", EMBER_CTF_WAKEUP, { "tid" } },
  { "sched_wakeup_new", EMBER_CTF_WAKEUP, { "tid" } },
  { "sched_waking", EMBER_CTF_WAKEUP, { "tid" } },
  { "syscall_entry_*", EMBER_CTF_SYSCALL_ENTRY },
  { "compat_syscall_entry_*", EMBER_CTF_SYSCALL_ENTRY },
  { "sys_*", EMBER_CTF_SYSCALL_ENTRY },
  { "compat_sys_*", EMBER_CTF_SYSCALL_ENTRY },
  { "syscall_exit_*", EMBER_CTF_SYSCALL_EXIT },
  { "compat_syscall_exit_*", EMBER_CTF_SYSCALL_EXIT },
  { "exit_syscall", EMBER_CTF_SYSCALL_EXIT },
  { "irq_handler_entry", EMBER_CTF_INTERRUPT_ENTRY },
  { "irq_softirq_entry", EMBER_CTF_INTERRUPT_ENTRY },
  { "softirq_entry", EMBER_CTF_INTERRUPT_ENTRY },
  { "irq_handler_exit", EMBER_CTF_INTERRUPT_EXIT },
  { "irq_softirq_exit", EMBER_CTF_INTERRUPT_EXIT },
  { "softirq_exit", EMBER_CTF_INTERRUPT_EXIT },
  { "*timer_expire_entry", EMBER_CTF_TIMER_ENTRY },
  { "*timer_expire_exit", EMBER_CTF_TIMER_EXIT },
  { "x86_irq_vectors_*_entry", EMBER_CTF_TIMER_ENTRY },
  { "x86_irq_vectors_*_exit", EMBER_CTF_TIMER_EXIT },
};

/* Any other event of a program is a marker, unless it is part of LTTng's bookkeeping. */
static const char *const bookkeeping[] = { "lttng_ust_cyg_profile",
                                           "lttng_ust_dl:", "lttng_ust_lib:", "lttng_ust_statedump:" };

typedef struct
{
  guint64 index;
  bt_field_class_type type;
} Member;

struct _EmberEventPlan
{
  EmberCtfKind kind;

  /* In the payload. */
  Member values[EMBER_CTF_MAX_VALUES];
  Member text;

  /* In the event's context. */
  Member pid;
  Member tid;
  Member thread_name;

  /* In the packet's. */
  Member cpu;
};

static gboolean
is_of_type (const bt_field_class *field_class, bt_field_class_type type)
{
  if (type == BT_FIELD_CLASS_TYPE_ARRAY)
    return ember_field_class_is_bytes (field_class);

  return bt_field_class_type_is (bt_field_class_get_type (field_class), type);
}

static Member
find_member (const bt_field_class *structure, const char *name, bt_field_class_type type)
{
  guint64 n_members =
      structure != NULL && name != NULL ? bt_field_class_structure_get_member_count (structure) : 0;

  for (guint64 i = 0; i < n_members; i++)
    {
      const bt_field_class_structure_member *member =
          bt_field_class_structure_borrow_member_by_index_const (structure, i);
      const bt_field_class *field_class = bt_field_class_structure_member_borrow_field_class_const (member);

      if (g_str_equal (bt_field_class_structure_member_get_name (member), name)
          && is_of_type (field_class, type))
        return (Member){ i, bt_field_class_get_type (field_class) };
    }

  return (Member){ .index = NO_MEMBER };
}

static gboolean
apply_rule (EmberEventPlan *self, const Rule *rule, const bt_field_class *payload)
{
  gboolean is_complete;

  self->kind = rule->kind;
  self->text =
      find_member (payload, rule->text,
                   rule->kind == EMBER_CTF_BUILD_ID ? BT_FIELD_CLASS_TYPE_ARRAY : BT_FIELD_CLASS_TYPE_STRING);
  is_complete = rule->text == NULL || self->text.index != NO_MEMBER;

  for (gsize i = 0; i < EMBER_CTF_MAX_VALUES; i++)
    {
      self->values[i] = find_member (payload, rule->values[i], BT_FIELD_CLASS_TYPE_INTEGER);
      is_complete &= rule->values[i] == NULL || self->values[i].index != NO_MEMBER;
    }

  return is_complete;
}

/* The events of programs are called PROVIDER:NAME; those of the kernel have no colon. */
static gboolean
is_marker (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (bookkeeping); i++)
    if (g_str_has_prefix (name, bookkeeping[i]))
      return FALSE;

  return strchr (name, ':') != NULL;
}

EmberEventPlan *
ember_event_plan_new (const bt_event_class *event_class)
{
  const bt_stream_class *stream_class = bt_event_class_borrow_stream_class_const (event_class);
  const bt_field_class *context =
      bt_stream_class_borrow_event_common_context_field_class_const (stream_class);
  const char *name = bt_event_class_get_name (event_class);
  EmberEventPlan plan = {
    .pid = find_member (context, "vpid", BT_FIELD_CLASS_TYPE_INTEGER),
    .tid = find_member (context, "vtid", BT_FIELD_CLASS_TYPE_INTEGER),
    .thread_name = find_member (context, "procname", BT_FIELD_CLASS_TYPE_STRING),
    .cpu = find_member (bt_stream_class_borrow_packet_context_field_class_const (stream_class), "cpu_id",
                        BT_FIELD_CLASS_TYPE_INTEGER),
  };

  if (name == NULL || bt_stream_class_borrow_default_clock_class_const (stream_class) == NULL)
    return NULL;

  if (is_marker (name))
    {
      apply_rule (&plan, &(Rule){ .kind = EMBER_CTF_MARKER }, NULL);
      return g_memdup2 (&plan, sizeof plan);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    if (fnmatch (rules[i].pattern, name, 0) == 0
        && apply_rule (&plan, &rules[i], bt_event_class_borrow_payload_field_class_const (event_class)))
      return g_memdup2 (&plan, sizeof plan);

  return NULL;
}

static guint64
read_integer (const bt_field *structure, Member member)
{
  const bt_field *field;

  if (member.index == NO_MEMBER)
    return EMBER_CTF_ABSENT;

  field = bt_field_structure_borrow_member_field_by_index_const (structure, member.index);
  if (bt_field_class_type_is (member.type, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER))
    return bt_field_integer_signed_get_value (field);

  return bt_field_integer_unsigned_get_value (field);
}

static const char *
read_string (const bt_field *structure, Member member)
{
  if (member.index == NO_MEMBER)
    return NULL;

  return bt_field_string_get_value (
      bt_field_structure_borrow_member_field_by_index_const (structure, member.index));
}

static void
write_with_hex (EmberCtfRecord record, const bt_field *bytes)
{
  g_autoptr (GString) hex = g_string_new (NULL);

  ember_field_append_hex (bytes, hex);
  ember_decoder_write (record, hex->str);
}

static void
write_marker (EmberCtfRecord record, const bt_event *event, const char *thread_name)
{
  g_autoptr (GString) text = g_string_new (bt_event_class_get_name (bt_event_borrow_class_const (event)));
  const bt_field *payload = bt_event_borrow_payload_field_const (event);

  g_string_append_c (text, '\0');
  g_string_append_c (g_string_append (text, thread_name != NULL ? thread_name : ""), '\0');
  if (payload != NULL)
    ember_field_append_members (payload, text);

  ember_decoder_write_bytes (record, text->str, text->len);
}

void
ember_event_plan_write (const EmberEventPlan *self, const bt_event *event, EmberCtfRecord record)
{
  const bt_field *payload = bt_event_borrow_payload_field_const (event);
  const bt_field *context = bt_event_borrow_common_context_field_const (event);

  record.pid = read_integer (context, self->pid);
  record.tid = read_integer (context, self->tid);
  record.cpu = EMBER_CTF_ABSENT;
  record.kind = self->kind;
  for (gsize i = 0; i < EMBER_CTF_MAX_VALUES && self->values[i].index != NO_MEMBER; i++)
    record.values[i] = read_integer (payload, self->values[i]);

  if (self->kind >= EMBER_CTF_SWITCH && self->cpu.index != NO_MEMBER)
    record.cpu =
        read_integer (bt_packet_borrow_context_field_const (bt_event_borrow_packet_const (event)), self->cpu);

  if (self->kind == EMBER_CTF_BUILD_ID)
    write_with_hex (record,
                    bt_field_structure_borrow_member_field_by_index_const (payload, self->text.index));
  else if (self->kind == EMBER_CTF_MARKER)
    write_marker (record, event, read_string (context, self->thread_name));
  else if (self->kind <= EMBER_CTF_TOP_EXIT)
    ember_decoder_write (record, read_string (context, self->thread_name));
  else
    ember_decoder_write (record, read_string (payload, self->text));
}
