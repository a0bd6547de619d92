/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-awaited-section.h"

#include <glib/gi18n.h>

#include "ember-awaited.h"
#include "ember-link-list.h"
#include "ember-name.h"
#include "ember-plain.h"
#include "ember-units.h"

#define MAX_THREADS 4

/* A function that waits for a smaller share of its time does not get this section. */
#define MIN_WAITING_SHARE 0.05

struct _EmberAwaitedSection
{
  EmberPanelPage parent_instance;

  GtkWidget *heading;
  EmberLinkList *threads;
  GtkLabel *note;
  GtkWidget *advice_expander;
  GtkLabel *advice;
  EmberAwaited *awaited; /* on show, or NULL */
};

G_DEFINE_FINAL_TYPE (EmberAwaitedSection, ember_awaited_section, EMBER_TYPE_PANEL_PAGE)

/* With waits followed, the subject's own states are those of other threads. */
static gboolean
waits (const EmberSubject *subject)
{
  const EmberCallgraph *graph = subject->result->plain;
  const EmberWeight *total = &subject->row.total;
  gint64 waiting = total->by_state[EMBER_STATE_BLOCKED] + total->by_state[EMBER_STATE_OFF_CPU];

  return ember_by_names_functions (graph->query->by) && ember_callgraph_has_states (graph)
         && (graph->query->follow_waits
             || (double) waiting > MIN_WAITING_SHARE * (double) ember_weight_get_sum (total));
}

static gpointer
awaited_run (gpointer input, EmberJob *job, GError **error)
{
  const EmberSubject *subject = input;
  const EmberResult *result = subject->result;

  if (!waits (subject) || !ember_profile_has (result->plain->profile, EMBER_FEATURE_WAKEUPS))
    return NULL;
  return ember_awaited_new (result->document->analyzer, result->plain->query, subject->name, job, error);
}

static void
show_thread (EmberAwaitedSection *self, const EmberMetric *metric, guint index)
{
  const EmberAwaitedThread *thread = &g_array_index (self->awaited->threads, EmberAwaitedThread, index);
  double total = (double) self->awaited->total;
  g_autofree char *weight = ember_format_weight (metric, thread->function_weight);
  g_autofree char *detail = NULL;
  g_auto (EmberName) name = { 0 };

  if (thread->function != NULL)
    {
      ember_name_init (&name, thread->function);
      /* Translators: a duration, and a function. */
      detail = g_strdup_printf (_ ("%s of it in %s"), weight, name.own);
    }

  ember_link_list_set_line (self->threads, index,
                            (EmberLinkLine){ thread->thread, FALSE,
                                             ember_format_weight (metric, thread->weight),
                                             ember_format_share ((double) thread->weight, total),
                                             (double) thread->weight / total, -1, .caption = detail });
}

static char *
dup_note (const EmberAwaitedSection *self, const EmberSubject *subject)
{
  const EmberCallgraph *graph = subject->result->plain;
  g_autofree char *weight = NULL;

  if (self->awaited == NULL || self->awaited->unfollowed == 0)
    return NULL;

  weight = ember_format_weight (graph->metric, self->awaited->unfollowed);
  return g_strdup_printf (
      _ ("%s of waiting was ended by an interrupt, as for a disk or a timer, or by nobody known."), weight);
}

static void
awaited_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberAwaitedSection *self = owner;
  const EmberSubject *subject = input;
  const char *advice = output == NULL && waits (subject)
                           ? ember_profile_get_advice (subject->result->plain->profile, EMBER_FEATURE_WAKEUPS)
                           : NULL;
  g_autofree char *note = NULL;
  guint count;

  g_clear_pointer (&self->awaited, ember_awaited_free);
  self->awaited = output;
  count = output != NULL ? MIN (self->awaited->threads->len, MAX_THREADS) : 0;
  note = dup_note (self, subject);

  ember_link_list_set_count (self->threads, count);
  for (guint i = 0; i < count; i++)
    show_thread (self, subject->result->plain->metric, i);

  ember_plain_set_lines (self->note, note != NULL ? note : "");
  gtk_widget_set_visible (GTK_WIDGET (self->note), note != NULL);
  ember_plain_set_lines (self->advice, advice != NULL ? advice : "");
  gtk_widget_set_visible (self->advice_expander, advice != NULL);
  gtk_widget_set_visible (self->heading, count > 0 || note != NULL || advice != NULL);
}

static void
thread_cb (EmberAwaitedSection *self, guint line)
{
  const EmberAwaitedThread *thread = &g_array_index (self->awaited->threads, EmberAwaitedThread, line);

  ember_view_show_thread (ember_pane_get_view (self), thread->thread, thread->function);
}

static void
ember_awaited_section_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_AWAITED_SECTION (object)->awaited, ember_awaited_free);
  G_OBJECT_CLASS (ember_awaited_section_parent_class)->finalize (object);
}

static void
ember_awaited_section_class_init (EmberAwaitedSectionClass *klass)
{
  static const EmberWorkerFuncs funcs = { awaited_run, awaited_done_cb, (GDestroyNotify) ember_subject_free,
                                          (GDestroyNotify) ember_awaited_free };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_awaited_section_finalize;
  EMBER_PANEL_PAGE_CLASS (klass)->funcs = &funcs;

  g_type_ensure (EMBER_TYPE_LINK_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/emberline/Emberline/ember-awaited-section.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberAwaitedSection, heading);
  gtk_widget_class_bind_template_child (widget_class, EmberAwaitedSection, threads);
  gtk_widget_class_bind_template_child (widget_class, EmberAwaitedSection, note);
  gtk_widget_class_bind_template_child (widget_class, EmberAwaitedSection, advice_expander);
  gtk_widget_class_bind_template_child (widget_class, EmberAwaitedSection, advice);
  gtk_widget_class_bind_template_callback (widget_class, thread_cb);
}

static void
ember_awaited_section_init (EmberAwaitedSection *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
