/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Ruby data, as read from Marshal or JSON. The values of a document lie in one array, each followed by its
 * contents, so that no depth of nesting needs recursion. */

#pragma once

#include "ember-buffer.h"
#include "ember-slice.h"
#include "ember-strings.h"

/* Of values, and apart from them of packed integers. Readers stop here. */
#define EMBER_RUBY_MAX_VALUES (1U << 30)

/* A longer integer is taken for infinite, since converting it takes quadratic time. */
#define EMBER_RUBY_MAX_BIG_BYTES 512

typedef enum
{
  EMBER_RUBY_NIL,
  EMBER_RUBY_TRUE,
  EMBER_RUBY_FALSE,
  EMBER_RUBY_INTEGER,
  EMBER_RUBY_BIG_INTEGER, /* beyond 64 bits, as decimal text */
  EMBER_RUBY_FLOAT,
  EMBER_RUBY_STRING,
  EMBER_RUBY_SYMBOL,
  EMBER_RUBY_INTEGERS, /* an array of nothing but integers, packed */
  EMBER_RUBY_ARRAY,
  EMBER_RUBY_HASH,   /* keys and values in turn; a value left over is the default */
  EMBER_RUBY_OBJECT, /* the name of its class, then fields as in a hash, or one value, or nothing */
  EMBER_RUBY_ALIAS,  /* stands for a value that is no alias; iterators never return one */
} EmberRubyType;

typedef struct
{
  EmberRubyType type;
  guint32 n_inside; /* how many of the values that follow are its contents, at any depth */
  guint32 length;   /* of text in bytes, or of packed integers */
  gboolean is_cut;  /* the file ends, or is damaged, inside it */
  union
  {
    gint64 integer;
    double real;
    const char *text; /* NUL-terminated; within a document, equal text is one pointer */
    guint32 first_integer;
    gint64 distance; /* from an alias to its value */
  };
} EmberRubyValue;

typedef struct
{
  EmberRubyValue *values; /* the first is the root; they move while the document grows */
  guint32 n_values;
  gint64 *integers;
  guint32 n_integers;

  /*< private >*/
  EmberBuffer value_buffer;
  EmberBuffer integer_buffer;
  EmberStrings *texts;
} EmberRubyDocument;

EmberRubyDocument *ember_ruby_document_new (void);
void ember_ruby_document_free (EmberRubyDocument *self);

/* These append a value and return its index. */
guint32 ember_ruby_add (EmberRubyDocument *self, EmberRubyValue value);
guint32 ember_ruby_add_integer (EmberRubyDocument *self, gint64 integer);
guint32 ember_ruby_add_text (EmberRubyDocument *self, EmberRubyType type, EmberSlice text);
void ember_ruby_set_text (EmberRubyDocument *self, guint32 index, EmberSlice text);

/* What is added between these two is the value's contents. */
guint32 ember_ruby_open (EmberRubyDocument *self, EmberRubyType type);
void ember_ruby_close (EmberRubyDocument *self, guint32 index);

/* Closes a value whose end is missing. */
void ember_ruby_cut (EmberRubyDocument *self, guint32 index);

/* Appends to the value added last, which is of the type EMBER_RUBY_INTEGERS. */
static inline void
ember_ruby_pack (EmberRubyDocument *self, gint64 integer)
{
  self->integers =
      ember_buffer_ensure (&self->integer_buffer, (self->n_integers + (gsize) 1) * sizeof integer);
  self->integers[self->n_integers++] = integer;
  self->values[self->n_values - 1].length++;
}

/* Turns that value into an ordinary array, still open, so that it can take other things. */
void ember_ruby_unpack (EmberRubyDocument *self);

static inline const gint64 *
ember_ruby_get_integers (const EmberRubyDocument *self, const EmberRubyValue *value)
{
  return value->length > 0 ? self->integers + value->first_integer : NULL;
}

static inline const EmberRubyValue *
ember_ruby_resolve (const EmberRubyValue *value)
{
  return value->type == EMBER_RUBY_ALIAS ? value + value->distance : value;
}

/* These two take NULL. */
static inline gboolean
ember_ruby_is (const EmberRubyValue *value, EmberRubyType type)
{
  return value != NULL && value->type == type;
}

static inline gboolean
ember_ruby_is_text (const EmberRubyValue *value)
{
  return ember_ruby_is (value, EMBER_RUBY_STRING) || ember_ruby_is (value, EMBER_RUBY_SYMBOL);
}

typedef struct
{
  const EmberRubyValue *next;
  const EmberRubyValue *end;
} EmberRubyIter;

static inline EmberRubyIter
ember_ruby_iterate (const EmberRubyValue *container)
{
  return (EmberRubyIter){ container + 1, container + 1 + container->n_inside };
}

/* NULL at the end. */
static inline const EmberRubyValue *
ember_ruby_next (EmberRubyIter *iter)
{
  const EmberRubyValue *value = iter->next;

  if (value == iter->end)
    return NULL;

  iter->next += 1 + value->n_inside;
  return ember_ruby_resolve (value);
}

static inline gboolean
ember_ruby_next_pair (EmberRubyIter *iter, const EmberRubyValue **key, const EmberRubyValue **value)
{
  *key = ember_ruby_next (iter);
  *value = ember_ruby_next (iter);
  return *key != NULL && *value != NULL;
}

/* By a key that is a symbol or a string. NULL if there is none; _lookup() gives that for nil as well. */
const EmberRubyValue *ember_ruby_find (const EmberRubyValue *hash, const char *name);
const EmberRubyValue *ember_ruby_lookup (const EmberRubyValue *hash, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberRubyDocument, ember_ruby_document_free)
