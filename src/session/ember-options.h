/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One table says what each field of a request is called, and how it is read, printed, compared and copied.
 * Command lines, their help and completion, saved views and the window's actions are all made from it. */

#pragma once

#include "ember-option-value.h"
#include "ember-request.h"

typedef enum
{
  EMBER_OPTION_ALIAS = 1 << 0,  /* is never printed, since other options say the same */
  EMBER_OPTION_CHOSEN = 1 << 1, /* the window chooses it unless it is given, so its default is printed */
} EmberOptionFlags;

/* Options that share a field are neighbours. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields are in the order of a table row. */
typedef struct
{
  const char *name;
  EmberRequestParts part;
  gsize field; /* its offset: in the query for EMBER_REQUEST_QUERY, else in the request */
  const EmberValueKind *kind;
  const char *placeholder; /* untranslated, like the next; NULL if it takes no value */
  const char *description;

  const char *const *choices; /* of ember_value_choice, by value */
  guint value;                /* what ember_value_constant sets; the kind of ember_value_filter */
  EmberOptionFlags flags;
  EmberFeature needs;  /* of the profile, for the window to offer it */
  const char *setting; /* the key under which the window keeps the user's choice */
} EmberOption;

/* Ends in one without a name. */
extern const EmberOption ember_options[];

/* NULL if there is none. */
const EmberOption *ember_option_find (const char *name);

static inline gpointer
ember_option_get_field (const EmberOption *self, const EmberRequest *request)
{
  return G_STRUCT_MEMBER_P (self->part == EMBER_REQUEST_QUERY ? (gconstpointer) request->query : request,
                            self->field);
}

/* Sets the field, or adds to it if it is a list, and marks it as given. Errors do not name the option. */
gboolean ember_option_parse (const EmberOption *self, EmberRequest *request, const char *text,
                             GError **error);

gboolean ember_option_is_given (const EmberOption *self, const EmberRequest *request);
void ember_option_set_given (const EmberOption *self, EmberRequest *request, gboolean is_given);

gboolean ember_option_equal (const EmberOption *self, const EmberRequest *a, const EmberRequest *b);
void ember_option_copy (const EmberOption *self, EmberRequest *to, const EmberRequest *from);

/* Frees what the field holds. */
void ember_option_clear (const EmberOption *self, EmberRequest *request);

/* Calls @func for each use of an option that it takes to make @parts of @request, in order. @value is NULL
 * for an option that takes none. */
typedef void (*EmberOptionFunc) (const EmberOption *option, const char *value, gpointer user_data);
void ember_options_foreach_used (const EmberRequest *request, EmberRequestParts parts, EmberOptionFunc func,
                                 gpointer user_data);
