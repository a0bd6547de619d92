/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-codec.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <lz4frame.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#define GZIP_WINDOW_BITS (16 + MAX_WBITS)
#define ZSTD_LONGEST_WINDOW_LOG 31

/* zstd and LZ4 forget what a call has written if it then meets damage. Given no more than they ask for, they
 * decode one block a call. */
typedef struct
{
  gpointer context;
  gsize wanted;
} BlockState;

static EmberCodecStatus
to_status (gboolean has_ended, gboolean goes_on)
{
  if (has_ended)
    return EMBER_CODEC_END;

  return goes_on ? EMBER_CODEC_MORE : EMBER_CODEC_DAMAGED;
}

static gpointer
begin_inflating (int window_bits)
{
  g_autofree z_stream *stream = g_new0 (z_stream, 1);

  return inflateInit2 (stream, window_bits) == Z_OK ? g_steal_pointer (&stream) : NULL;
}

static gpointer
gzip_begin (void)
{
  return begin_inflating (GZIP_WINDOW_BITS);
}

static gpointer
zlib_begin (void)
{
  return begin_inflating (MAX_WBITS);
}

static EmberCodecStatus
gzip_step (gpointer state, EmberCursor *packed, guint8 *buffer, gsize *size)
{
  z_stream *stream = state;
  int status;

  stream->next_in = packed->next;
  stream->avail_in = ember_cursor_get_remaining (packed);
  stream->next_out = buffer;
  stream->avail_out = *size;
  status = inflate (stream, Z_NO_FLUSH);
  packed->next = stream->next_in;
  *size -= stream->avail_out;

  return to_status (status == Z_STREAM_END, status == Z_OK || status == Z_BUF_ERROR);
}

static void
gzip_end (gpointer state)
{
  inflateEnd (state);
  g_free (state);
}

static gpointer
bzip2_begin (void)
{
  g_autofree bz_stream *stream = g_new0 (bz_stream, 1);

  return BZ2_bzDecompressInit (stream, 0, 0) == BZ_OK ? g_steal_pointer (&stream) : NULL;
}

static EmberCodecStatus
bzip2_step (gpointer state, EmberCursor *packed, guint8 *buffer, gsize *size)
{
  bz_stream *stream = state;
  int status;

  stream->next_in = (char *) packed->next;
  stream->avail_in = ember_cursor_get_remaining (packed);
  stream->next_out = (char *) buffer;
  stream->avail_out = *size;
  status = BZ2_bzDecompress (stream);
  packed->next = (const guint8 *) stream->next_in;
  *size -= stream->avail_out;

  return to_status (status == BZ_STREAM_END, status == BZ_OK);
}

static void
bzip2_end (gpointer state)
{
  BZ2_bzDecompressEnd (state);
  g_free (state);
}

/* The dictionary takes memory only as it fills, where the job's budget sees it. */
static gpointer
xz_begin (void)
{
  g_autofree lzma_stream *stream = g_new0 (lzma_stream, 1);

  return lzma_stream_decoder (stream, G_MAXUINT64, 0) == LZMA_OK ? g_steal_pointer (&stream) : NULL;
}

static EmberCodecStatus
xz_step (gpointer state, EmberCursor *packed, guint8 *buffer, gsize *size)
{
  lzma_stream *stream = state;
  lzma_ret status;

  stream->next_in = packed->next;
  stream->avail_in = ember_cursor_get_remaining (packed);
  stream->next_out = buffer;
  stream->avail_out = *size;
  status = lzma_code (stream, LZMA_RUN);
  packed->next = stream->next_in;
  *size -= stream->avail_out;

  return to_status (status == LZMA_STREAM_END, status == LZMA_OK || status == LZMA_BUF_ERROR);
}

static void
xz_end (gpointer state)
{
  lzma_end (state);
  g_free (state);
}

static gpointer
block_state_new (gpointer context)
{
  return context != NULL ? g_memdup2 (&(BlockState){ context, 1 }, sizeof (BlockState)) : NULL;
}

static gpointer
zstd_begin (void)
{
  ZSTD_DCtx *context = ZSTD_createDCtx ();

  if (context != NULL)
    ZSTD_DCtx_setParameter (context, ZSTD_d_windowLogMax, ZSTD_LONGEST_WINDOW_LOG);

  return block_state_new (context);
}

static EmberCodecStatus
zstd_step (gpointer state, EmberCursor *packed, guint8 *buffer, gsize *size)
{
  BlockState *self = state;
  ZSTD_inBuffer in = { packed->next, MIN (ember_cursor_get_remaining (packed), self->wanted), 0 };
  ZSTD_outBuffer out = { buffer, *size, 0 };

  self->wanted = ZSTD_decompressStream (self->context, &out, &in);
  packed->next += in.pos;
  *size = out.pos;

  return to_status (self->wanted == 0, !ZSTD_isError (self->wanted));
}

static void
zstd_end (gpointer state)
{
  ZSTD_freeDCtx (((BlockState *) state)->context);
  g_free (state);
}

static gpointer
lz4_begin (void)
{
  LZ4F_dctx *context = NULL;

  LZ4F_createDecompressionContext (&context, LZ4F_VERSION);
  return block_state_new (context);
}

static EmberCodecStatus
lz4_step (gpointer state, EmberCursor *packed, guint8 *buffer, gsize *size)
{
  BlockState *self = state;
  gsize taken = MIN (ember_cursor_get_remaining (packed), self->wanted);

  self->wanted = LZ4F_decompress (self->context, buffer, size, packed->next, &taken, NULL);
  packed->next += taken;

  return to_status (self->wanted == 0, !LZ4F_isError (self->wanted));
}

static void
lz4_end (gpointer state)
{
  LZ4F_freeDecompressionContext (((BlockState *) state)->context);
  g_free (state);
}

/* "BZh" alone could begin a line of text, so the magic of a block or of the end must follow. */
static gboolean
is_bzip2 (EmberSlice head)
{
  return head.length >= 10 && ember_slice_has_prefix (head, "BZh")
         && (memcmp (head.text + 4, "1AY&SY", 6) == 0 || memcmp (head.text + 4, "\x17rE8P\x90", 6) == 0);
}

/* Data for other programs, such as pzstd's sizes or the index of a seekable file. It has one of sixteen magic
 * numbers, the same in zstd and LZ4. */
static gboolean
is_skippable_frame (EmberSlice head)
{
  return head.length >= 4 && ember_load_le ((const guint8 *) head.text, 4) >> 4 == 0x184d2a5;
}

const EmberCodec ember_zlib_codec = { "zlib", zlib_begin, gzip_step, gzip_end };

const EmberCodec *
ember_codec_detect (EmberSlice head)
{
  static const EmberCodec gzip = { "gzip", gzip_begin, gzip_step, gzip_end };
  static const EmberCodec bzip2 = { "bzip2", bzip2_begin, bzip2_step, bzip2_end };
  static const EmberCodec xz = { "xz", xz_begin, xz_step, xz_end };
  static const EmberCodec zstd = { "zstd", zstd_begin, zstd_step, zstd_end };
  static const EmberCodec lz4 = { "LZ4", lz4_begin, lz4_step, lz4_end };

  if (ember_slice_has_prefix (head, "\x1f\x8b"))
    return &gzip;
  if (ember_slice_has_prefix (head, "\3757zXZ"))
    return &xz;
  if (ember_slice_has_prefix (head, "\x04\x22\x4d\x18"))
    return &lz4;

  if (ember_slice_has_prefix (head, "\x28\xb5\x2f\xfd") || is_skippable_frame (head))
    return &zstd;

  return is_bzip2 (head) ? &bzip2 : NULL;
}
