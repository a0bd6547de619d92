/* SPDX-License-Identifier: GPL-3.0-or-later */

/* LTTng's function traces, with or without a kernel trace. All inputs are read on one clock. */

#include <glib/gi18n.h>
#include <stdlib.h>

#include "ember-ctf-calls.h"
#include "ember-ctf-feed.h"
#include "ember-ctf-folders.h"
#include "ember-ctf-packets.h"
#include "ember-loader.h"
#include "ember-parallel.h"
#include "ember-skipped.h"

/* With more, they only wait for the thread that reads their records. */
#define MAX_DECODERS 8

/* What the tracer could not write. */
typedef struct
{
  gboolean has_any;
  gulong count;
} Loss;

typedef struct
{
  EmberBuilder *builder;
  EmberJob *job;
  GHashTable *real_paths;
  GPtrArray *traces; /* the folder and the name of each */
  EmberCtfPackets packets;
  EmberSymbolizer *symbolizer;
  EmberCtfKernel *kernel;
  EmberCtfCalls *calls;

  gulong n_call_events;
  gulong n_kernel_events;
  gulong n_without_thread;
  Loss lost_events;
  Loss lost_packets;
  char *fault; /* the first */
  gboolean lacks_plugin;
} Session;

static void
session_clear (Session *self)
{
  g_clear_pointer (&self->calls, ember_ctf_calls_free);
  g_clear_pointer (&self->kernel, ember_ctf_kernel_free);
  g_clear_pointer (&self->symbolizer, ember_symbolizer_free);
  ember_ctf_packets_clear (&self->packets);
  g_ptr_array_unref (self->traces);
  g_hash_table_unref (self->real_paths);
  g_free (self->fault);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Session, session_clear)

static gboolean
detect (EmberProbe *probe)
{
  return ember_ctf_is_trace (probe->input);
}

/* A trace counts once, by however many paths it is named. */
static gboolean
add_trace (Session *self, EmberInput *input, GError **error)
{
  g_autoptr (EmberInput) trace = ember_ctf_open_trace (input, error);
  char *real_path = trace != NULL ? realpath (ember_input_get_path (trace), NULL) : NULL;
  char *path;

  if (trace == NULL)
    return FALSE;
  if (real_path != NULL && !g_hash_table_add (self->real_paths, real_path))
    return TRUE;

  path = ember_ctf_packets_check (&self->packets, self->builder, trace, error);
  if (path == NULL)
    return FALSE;

  g_ptr_array_add (self->traces, path);
  g_ptr_array_add (self->traces, g_strdup (ember_input_get_name (trace)));
  return TRUE;
}

static void
add_fault (Session *self, EmberSlice text)
{
  g_autofree char *fault = g_utf8_make_valid (text.text, text.length);

  ember_builder_warn (self->builder, _ ("Some events cannot be decoded (%s)."), fault);
  ember_builder_mark_damaged (self->builder);
  if (self->fault == NULL)
    self->fault = g_steal_pointer (&fault);
}

static void
add_loss (Loss *loss, guint64 count)
{
  loss->has_any = TRUE;
  loss->count += MIN (count, G_MAXULONG - loss->count);
}

static void
add_notice (Session *self, const EmberCtfRecord *record, EmberSlice text)
{
  if (record->kind == EMBER_CTF_PACKET_END)
    ember_job_advance (self->job, self->packets.n_bytes / MAX (self->packets.n_packets, 1));
  else if (record->kind == EMBER_CTF_LOST_EVENTS)
    add_loss (&self->lost_events, record->values[0]);
  else if (record->kind == EMBER_CTF_LOST_PACKETS)
    add_loss (&self->lost_packets, record->values[0]);
  else if (record->kind == EMBER_CTF_FAULT)
    add_fault (self, text);
  else if (record->kind == EMBER_CTF_NO_PLUGIN)
    self->lacks_plugin = TRUE;
}

static void
add_record (Session *self, const EmberCtfRecord *record, EmberSlice text)
{
  if (record->kind <= EMBER_CTF_TOP_EXIT && record->tid == EMBER_CTF_ABSENT)
    self->n_without_thread++;
  else if (record->kind <= EMBER_CTF_TOP_EXIT)
    {
      ember_ctf_calls_add_call (self->calls, record, text);
      self->n_call_events++;
    }
  else if (record->kind == EMBER_CTF_MARKER)
    ember_ctf_calls_add_marker (self->calls, record, text);
  else if (record->kind <= EMBER_CTF_UNLOAD)
    ember_ctf_calls_add_module (self->calls, record, text);
  else if (record->kind <= EMBER_CTF_TIMER_EXIT)
    {
      ember_ctf_kernel_add (self->kernel, record, text);
      self->n_kernel_events++;
    }
  else
    add_notice (self, record, text);
}

static gboolean
read_traces (Session *self, GError **error)
{
  guint n_decoders = ember_parallel_get_width (MIN (self->packets.n_streams, MAX_DECODERS));
  g_autoptr (EmberCtfFeed) feed = ember_ctf_feed_new (self->traces, n_decoders, self->job, error);
  const char *crash = _ ("libbabeltrace2 gave up on damaged data");
  EmberCtfRecord record;
  EmberSlice text;

  if (feed == NULL)
    return FALSE;

  ember_job_expect (self->job, self->packets.n_bytes);
  while (ember_ctf_feed_read (feed, &record, &text))
    add_record (self, &record, text);

  if (ember_ctf_feed_is_cut_short (feed))
    add_fault (self, (EmberSlice){ crash, strlen (crash) });

  return ember_job_check (self->job, error) && ember_ctf_packets_check_paths (&self->packets, error);
}

static gboolean
check_for_calls (Session *self, GError **error)
{
  if (self->n_call_events > 0)
    return TRUE;

  if (self->lacks_plugin)
    return ember_fail (
        error, EMBER_ERROR_UNSUPPORTED,
        _ ("The “ctf” plugin of libbabeltrace2 is not installed. Debian has it in libbabeltrace2-0"));
  if (self->n_without_thread > 0)
    return ember_fail (
        error, EMBER_ERROR_UNSUPPORTED,
        _ ("The function events have no thread id, so their calls cannot be told apart. Record again "
           "after “lttng add-context -u -t vtid -t vpid -t procname”"));
  if (self->fault != NULL)
    return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The trace cannot be decoded (%s)"), self->fault);
  if (self->n_kernel_events > 0)
    return ember_fail (
        error, EMBER_ERROR_EMPTY,
        _ ("This is a kernel trace without function calls. Open it together with the trace of a "
           "program that ran with liblttng-ust-cyg-profile"));

  return ember_fail (
      error, EMBER_ERROR_EMPTY,
      _ ("This trace has no function calls. Build the program with -finstrument-functions, run it with "
         "LD_PRELOAD=liblttng-ust-cyg-profile.so.1, and enable the events “lttng_ust_cyg_profile*”"));
}

static void
warn_of_losses (Session *self)
{
  gulong n_events = self->lost_events.count;
  gulong n_packets = self->lost_packets.count;
  gulong n_kept = self->n_call_events + self->n_kernel_events + self->n_without_thread;

  if (n_events > 0)
    {
      g_autofree char *amount = ember_skipped_dup_amount (n_events, n_events + n_kept);

      ember_builder_add_count (self->builder, "discarded_events", _ ("Discarded events"), n_events);
      /* Translators: %s is such as "480 of 1000 (48%)". */
      ember_builder_warn (
          self->builder,
          _ ("Events that LTTng discarded: %s. Some calls are missing or misplaced. Record with "
             "larger buffers, or with --blocking-timeout."),
          amount);
      if (!ember_skipped_is_trifle (n_events, n_events + n_kept))
        ember_builder_mark_damaged (self->builder);
    }

  ember_skipped_lose (
      self->builder, "discarded_packets", _ ("Packets of events that LTTng discarded"), n_packets,
      n_packets + self->packets.n_packets,
      _ ("Some calls are missing or misplaced. Record with larger buffers, and without --overwrite."));

  if (n_events == 0 && n_packets == 0 && (self->lost_events.has_any || self->lost_packets.has_any))
    ember_builder_warn (self->builder,
                        _ ("LTTng may have discarded events; the trace does not say how many."));

  ember_skipped_lose (self->builder, "events_without_thread", _ ("Function events without a thread id"),
                      self->n_without_thread, self->n_without_thread + self->n_call_events,
                      _ ("They are left out. Add the context vtid to every channel."));
}

static void
summarize (Session *self)
{
  ember_builder_add_count (self->builder, "function_events", _ ("Entries and exits"), self->n_call_events);
  if (self->n_kernel_events > 0)
    ember_builder_add_count (self->builder, "kernel_events", _ ("Kernel events"), self->n_kernel_events);

  ember_builder_count_repairs (self->builder, EMBER_REPAIR_DROPPED, self->n_without_thread);
  warn_of_losses (self);
  if (self->n_kernel_events > 0 && !ember_ctf_kernel_has_met_watched (self->kernel))
    ember_builder_warn (
        self->builder,
        _ ("The kernel trace has no sched_switch of the traced threads, so it does not show when they "
           "waited. It may be from another run, or the program ran in a container."));

  ember_builder_advise (self->builder, EMBER_FEATURE_STATES,
                        _ ("Trace the kernel in the same session: run “lttng enable-event -k "
                           "sched_switch,sched_wakeup” as root."));
  ember_builder_advise (self->builder, EMBER_FEATURE_WAKEUPS,
                        _ ("To see what a thread waited for, trace the kernel’s wakeups and interrupts: run "
                           "“lttng enable-event -k "
                           "'sched_switch,sched_waking,irq_*,timer_hrtimer_expire_*'” as root."));
  ember_symbolizer_report (self->symbolizer);
}

static gboolean
load_traces (Session *self, const EmberLoadOptions *options, GError **error)
{
  self->symbolizer = ember_symbolizer_new (self->builder, options->symbols, EMBER_ADDRESS_ENTRY, error);
  if (self->symbolizer == NULL)
    return FALSE;

  self->kernel = ember_ctf_kernel_new ();
  self->calls = ember_ctf_calls_new (self->builder, self->symbolizer, self->kernel);
  if (!read_traces (self, error) || !check_for_calls (self, error))
    return FALSE;

  ember_ctf_calls_finish (self->calls);
  ember_ctf_kernel_write_wakeups (self->kernel, self->builder);
  summarize (self);
  return TRUE;
}

static gboolean
name_input (EmberInput *input, GError **error)
{
  g_prefix_error (error, "%s: ", ember_input_get_name (input));
  return FALSE;
}

static gboolean
load_set (EmberBuilder *builder, GPtrArray *inputs, const EmberLoadOptions *options, GError **error)
{
  g_auto (Session) session = {
    .builder = builder,
    .job = ember_builder_get_job (builder),
    .real_paths = g_hash_table_new_full (g_str_hash, g_str_equal, free, NULL),
    .traces = g_ptr_array_new_with_free_func (g_free),
  };

  for (guint i = 0; i < inputs->len; i++)
    if (!add_trace (&session, g_ptr_array_index (inputs, i), error))
      return name_input (g_ptr_array_index (inputs, i), error);

  return load_traces (&session, options, error) || name_input (g_ptr_array_index (inputs, 0), error);
}

const EmberLoader ember_ctf_loader = {
  .id = "ctf",
  .label = N_ ("LTTng trace"),
  .shape = EMBER_SHAPE_FOLDER,
  .takes_symbols = TRUE,
  .detect = detect,
  .load_set = load_set,
};
