/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Text as editors and shells save it: with a byte order mark, as UTF-16 or Latin-1, or with CR for LF. */

#include "ember-reader.h"

#include "ember-cursor.h"

#define REPLACEMENT_CHARACTER 0xfffd
#define MAX_SEQUENCE 4
#define GUESS_SIZE ((gsize) 32 << 10)

typedef enum
{
  ENCODING_UNKNOWN,
  ENCODING_UTF8,
  ENCODING_LATIN1,
} Encoding;

/* A stream that converts what it reads from another. */
typedef struct
{
  EmberStream stream;
  EmberReader *source;
} Filter;

static void
filter_free (EmberStream *stream)
{
  ember_reader_free (((Filter *) stream)->source);
  g_free (stream);
}

/* Takes @self and @source. */
static EmberReader *
open_filter (Filter *self, gsize (*read) (EmberStream *, guint8 *, gsize), EmberReader *source)
{
  *self = (Filter){ { read, filter_free }, source };
  return ember_reader_new (&self->stream, source->job);
}

/* GCharsetConverter stops at a lone surrogate or an odd last byte, which would lose the rest of the file. */
typedef struct
{
  Filter filter;
  gboolean big_endian;
  char pending[6];
  gsize pending_start;
  gsize pending_end;
} Utf16Stream;

static gunichar
peek_unit (Utf16Stream *self)
{
  return self->big_endian ? ember_load_be (self->filter.source->next, 2)
                          : ember_load_le (self->filter.source->next, 2);
}

static gunichar
read_character (Utf16Stream *self)
{
  gunichar first = peek_unit (self);
  gunichar second;

  self->filter.source->next += 2;
  if ((first & 0xf800) != 0xd800)
    return first;

  if (first >= 0xdc00 || ember_reader_fill (self->filter.source, 2) < 2
      || (peek_unit (self) & 0xfc00) != 0xdc00)
    return REPLACEMENT_CHARACTER;

  second = peek_unit (self);
  self->filter.source->next += 2;
  return 0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00);
}

static gsize
utf16_read (EmberStream *stream, guint8 *buffer, gsize size)
{
  Utf16Stream *self = (Utf16Stream *) stream;
  gsize done = 0;

  for (; done < size; done++)
    {
      if (self->pending_start == self->pending_end)
        {
          if (ember_reader_fill (self->filter.source, 2) < 2)
            break;
          self->pending_start = 0;
          self->pending_end = g_unichar_to_utf8 (read_character (self), self->pending);
        }

      buffer[done] = self->pending[self->pending_start++];
    }

  return done;
}

static EmberReader *
decode_utf16 (EmberReader *source, gboolean big_endian)
{
  Utf16Stream *stream = g_new0 (Utf16Stream, 1);

  stream->big_endian = big_endian;
  return open_filter (&stream->filter, utf16_read, source);
}

/* The first bytes beyond ASCII decide. If there is a UTF-8 character near them, the text is UTF-8, however
 * damaged, and passes unchanged. */
typedef struct
{
  Filter filter;
  Encoding encoding;
  gsize n_verbatim;   /* what is left of a UTF-8 character */
  guint8 second_half; /* of a converted character, or 0 */
} Latin1Stream;

static gsize
count_ascii (const guint8 *data, gsize size)
{
  gsize count = 0;

  for (guint64 words[4]; count + sizeof words <= size; count += sizeof words)
    {
      memcpy (words, data + count, sizeof words);
      if (((words[0] | words[1] | words[2] | words[3]) & G_GUINT64_CONSTANT (0x8080808080808080)) != 0)
        break;
    }

  while (count < size && data[count] < 0x80)
    count++;

  return count;
}

static gboolean
begins_utf8_sequence (const guint8 *data, gsize size)
{
  return *data >= 0x80 && g_unichar_validate (g_utf8_get_char_validated ((const char *) data, size));
}

static Encoding
guess_encoding (EmberReader *source)
{
  gsize size = ember_reader_fill (source, GUESS_SIZE + MAX_SEQUENCE);

  for (gsize i = 0; i < MIN (size, GUESS_SIZE); i += 1 + count_ascii (source->next + i + 1, size - i - 1))
    if (begins_utf8_sequence (source->next + i, size - i))
      return ENCODING_UTF8;

  return ENCODING_LATIN1;
}

/* A guess of Latin-1 may be wrong, so whatever is valid UTF-8 stays as it is. */
static guint8
convert_byte (Latin1Stream *self)
{
  gsize size = ember_reader_fill (self->filter.source, MAX_SEQUENCE);
  guint8 byte = *self->filter.source->next;

  if (self->n_verbatim == 0 && begins_utf8_sequence (self->filter.source->next, size))
    self->n_verbatim = (guint8) g_utf8_skip[byte];

  self->filter.source->next++;
  if (self->n_verbatim > 0)
    {
      self->n_verbatim--;
      return byte;
    }

  self->second_half = 0x80 | (byte & 0x3f);
  return 0xc0 | byte >> 6;
}

/* Returns how many bytes it wrote, which is 0 only at the end. */
static gsize
convert_some (Latin1Stream *self, guint8 *buffer, gsize size)
{
  gsize count = ember_reader_fill (self->filter.source, 1);

  if (self->second_half != 0)
    {
      *buffer = self->second_half;
      self->second_half = 0;
      return 1;
    }

  if (count > 0 && *self->filter.source->next >= 0x80 && self->encoding == ENCODING_UNKNOWN)
    self->encoding = guess_encoding (self->filter.source);

  if (count > 0 && *self->filter.source->next >= 0x80 && self->encoding == ENCODING_LATIN1)
    {
      *buffer = convert_byte (self);
      return 1;
    }

  count = MIN (count, size);
  if (self->encoding != ENCODING_UTF8)
    count = count_ascii (self->filter.source->next, count);

  memcpy (buffer, self->filter.source->next, count);
  self->filter.source->next += count;
  return count;
}

static gsize
latin1_read (EmberStream *stream, guint8 *buffer, gsize size)
{
  gsize done = 0;

  for (gsize step = 1; done < size && step > 0; done += step)
    step = convert_some ((Latin1Stream *) stream, buffer + done, size - done);

  return done;
}

static EmberReader *
decode_latin1_if_needed (EmberReader *source)
{
  Latin1Stream *stream = g_new0 (Latin1Stream, 1);

  return open_filter (&stream->filter, latin1_read, source);
}

static gboolean
take_mark (EmberReader *self, const char *mark)
{
  gsize length = strlen (mark);

  return ember_reader_fill (self, length) >= length && memcmp (self->next, mark, length) == 0
         && ember_reader_skip (self, length);
}

/* Without a mark, UTF-16 shows in ASCII characters that alternate with zero bytes. */
static gboolean
looks_like_utf16 (EmberReader *self, gboolean big_endian)
{
  const gsize length = 12;

  if (ember_reader_fill (self, length) < length)
    return FALSE;

  for (gsize i = 0; i < length; i += 2)
    {
      char character = self->next[i + big_endian];

      if (self->next[i + !big_endian] != 0 || !(g_ascii_isprint (character) || g_ascii_isspace (character)))
        return FALSE;
    }

  return TRUE;
}

static EmberReader *
decode (EmberReader *self)
{
  if (take_mark (self, "\xff\xfe") || looks_like_utf16 (self, FALSE))
    return decode_utf16 (self, FALSE);
  if (take_mark (self, "\xfe\xff") || looks_like_utf16 (self, TRUE))
    return decode_utf16 (self, TRUE);

  return take_mark (self, "\xef\xbb\xbf") ? self : decode_latin1_if_needed (self);
}

static gsize
replace_returns (EmberStream *stream, guint8 *buffer, gsize size)
{
  EmberReader *source = ((Filter *) stream)->source;
  gsize available = ember_reader_fill (source, 1);
  gsize count = MIN (size, available);

  for (gsize i = 0; i < count; i++)
    buffer[i] = source->next[i] == '\r' ? '\n' : source->next[i];

  source->next += count;
  return count;
}

/* A stray carriage return, in a name or from a progress bar, ends no line. */
static gboolean
ends_lines_with_returns (EmberReader *self)
{
  gsize available = ember_reader_fill (self, GUESS_SIZE);
  gsize size = MIN (available, GUESS_SIZE);
  gssize lead = 0;

  if (memchr (self->next, '\r', size) == NULL)
    return FALSE;

  for (gsize i = 0; i < size; i++)
    if (self->next[i] == '\r' && self->next[i + 1] == '\n')
      return FALSE;
    else
      lead += (self->next[i] == '\r') - (self->next[i] == '\n');

  return lead > 0;
}

EmberReader *
ember_reader_as_text (EmberReader *self)
{
  EmberReader *text = decode (self);

  return ends_lines_with_returns (text) ? open_filter (g_new (Filter, 1), replace_returns, text) : text;
}
