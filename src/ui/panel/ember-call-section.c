/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-call-section.h"

#include <glib/gi18n.h>

#include "ember-describe.h"
#include "ember-plain.h"
#include "ember-strv.h"
#include "ember-units.h"

#define MAX_HEIGHT_PX 170
#define MAX_LINES 3

struct _EmberCallSection
{
  EmberPane parent_instance;

  GtkBox *box;
};

G_DEFINE_FINAL_TYPE (EmberCallSection, ember_call_section, EMBER_TYPE_PANE)

static void
keep_label_action (GtkWidget *widget, const char *name, GVariant *label)
{
  EmberRequest *request = ember_view_edit (ember_pane_get_view (widget));

  ember_strv_add (&request->query->labels, g_variant_get_string (label, NULL));
  ember_view_apply (ember_pane_get_view (widget), request);
}

static void
go_action (GtkWidget *widget, const char *name, GVariant *place)
{
  guint32 thread;
  gint64 time_ns;

  g_variant_get (place, "(ux)", &thread, &time_ns);
  ember_view_go_to_instant (ember_pane_get_view (widget), thread, time_ns);
}

/* A link, unless @action is NULL. */
static void
add_line (EmberCallSection *self, const char *text, const char *tooltip, const char *action, GVariant *target)
{
  GtkWidget *line = g_object_new (
      GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", MAX_LINES,
      "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "css-classes", (const char *[]){ "caption", NULL }, NULL);

  ember_plain_set_lines (GTK_LABEL (line), text);
  ember_plain_bind_units (GTK_LABEL (line));
  if (action != NULL)
    {
      line = g_object_new (GTK_TYPE_BUTTON, "child", line, "action-target", target, "action-name", action,
                           "css-classes", (const char *[]){ "flat", "bar-link", NULL }, NULL);
      gtk_widget_set_cursor_from_name (line, "pointer");
      ember_plain_set_tooltip (line, tooltip);
    }
  gtk_box_append (self->box, line);
}

static void
add_heading (EmberCallSection *self, const EmberBox *box)
{
  gint64 length_ns = box->range.end_ns - box->range.start_ns;
  g_autofree char *duration = ember_format_duration ((double) length_ns);
  g_autofree char *start = ember_format_time (box->range.start_ns, MAX (length_ns / 100, 1));
  /* Translators: a duration, and an instant. */
  g_autofree char *text = g_strdup_printf (_ ("This Call: %s, at %s"), duration, start);

  gtk_box_append (self->box, g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                           PANGO_ELLIPSIZE_END, "css-classes",
                                           (const char *[]){ "caption-heading", NULL }, NULL));
}

static void
add_wait (EmberCallSection *self, const EmberProfile *profile, const EmberWait *wait)
{
  g_autofree char *text = ember_describe_wait (profile, wait);

  if (wait->waker < EMBER_WAKER_INTERRUPT)
    add_line (self, text, _ ("Jump to the thread that ended the wait"), "call.go",
              g_variant_new ("(ux)", wait->waker, wait->range.end_ns - 1));
  else
    add_line (self, text, NULL, NULL, NULL);
}

static void
add_flow (EmberCallSection *self, const EmberCallDetails *call, guint index)
{
  const EmberProfile *profile = ember_time_index_get_profile (call->time_index);
  const EmberFlow *flow = &g_array_index (call->flows, EmberFlow, index);
  gboolean leads_out = index < call->n_flows_out;
  guint32 thread = leads_out ? flow->to_thread : flow->from_thread;
  gint64 time_ns = leads_out ? flow->to_ns : flow->from_ns;
  const char *name = ember_profile_get_string (profile, flow->name);
  g_autofree char *text = NULL;
  EmberBox other;

  if (ember_time_index_find_innermost (call->time_index, thread, time_ns, &other))
    name = ember_profile_get_function_name (
        profile, ember_time_index_get_stacks (call->time_index)[other.stack].frame);

  /* Translators: a function, and a thread. */
  text = g_strdup_printf (leads_out ? _ ("Leads to %s on %s") : _ ("Comes from %s on %s"), name,
                          ember_thread_get_title (&profile->threads[thread]));
  add_line (self, text, text, "call.go", g_variant_new ("(ux)", thread, time_ns));
}

static void
add_labels (EmberCallSection *self, const EmberLabels *labels)
{
  EmberLabel label;

  while (ember_labels_next (&labels, &label))
    {
      g_autofree char *text = g_strconcat (label.key, ": ", label.value, NULL);

      add_line (self, text, _ ("Keep only the calls that have this label"), "call.keep-label",
                g_variant_new_printf ("%s=%s", label.key, label.value));
    }
}

static void
update (EmberCallSection *self)
{
  const EmberCallDetails *call = ember_view_get_call (ember_pane_get_view (self));

  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (self->box))) != NULL;)
    gtk_box_remove (self->box, child);

  gtk_widget_set_visible (GTK_WIDGET (self), !ember_call_details_is_empty (call));
  if (ember_call_details_is_empty (call))
    return;

  add_heading (self, &call->box);
  if (call->has_wait)
    add_wait (self, ember_time_index_get_profile (call->time_index), &call->wait);
  add_labels (self, call->labels);
  for (guint i = 0; i < call->flows->len; i++)
    add_flow (self, call, i);
}

static void
ember_call_section_attach (EmberPane *pane)
{
  ember_pane_observe (pane, "call-changed", G_CALLBACK (update));
}

static void
ember_call_section_class_init (EmberCallSectionClass *klass)
{
  EMBER_PANE_CLASS (klass)->attach = ember_call_section_attach;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "call.keep-label", "s", keep_label_action);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "call.go", "(ux)", go_action);
}

static void
ember_call_section_init (EmberCallSection *self)
{
  self->box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "css-classes",
                            (const char *[]){ "call-details", NULL }, NULL);
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->box, "hscrollbar-policy",
                                   GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "max-content-height",
                                   MAX_HEIGHT_PX, NULL));
}
