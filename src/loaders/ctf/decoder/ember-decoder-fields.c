/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-decoder-fields.h"

#include "config.h"
#include "ember-ctf-record.h"

#define MAX_HEX_BYTES 64
#define MAX_ITEMS 64

static gboolean
is_a (const bt_field_class *field_class, bt_field_class_type type)
{
  return bt_field_class_type_is (bt_field_class_get_type (field_class), type);
}

gboolean
ember_field_class_is_bytes (const bt_field_class *field_class)
{
#if EMBER_READS_CTF_2
  if (is_a (field_class, BT_FIELD_CLASS_TYPE_BLOB))
    return TRUE;
#endif

  return is_a (field_class, BT_FIELD_CLASS_TYPE_ARRAY)
         && is_a (bt_field_class_array_borrow_element_field_class_const (field_class),
                  BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER);
}

void
ember_field_append_hex (const bt_field *bytes, GString *text)
{
#if EMBER_READS_CTF_2
  if (is_a (bt_field_borrow_class_const (bytes), BT_FIELD_CLASS_TYPE_BLOB))
    {
      for (guint64 i = 0; i < MIN (bt_field_blob_get_length (bytes), MAX_HEX_BYTES); i++)
        g_string_append_printf (text, "%02x", bt_field_blob_get_data_const (bytes)[i]);
      return;
    }
#endif

  for (guint64 i = 0; i < MIN (bt_field_array_get_length (bytes), MAX_HEX_BYTES); i++)
    g_string_append_printf (text, "%02x",
                            (guint8) bt_field_integer_unsigned_get_value (
                                bt_field_array_borrow_element_field_by_index_const (bytes, i)));
}

/* NULL unless the value has exactly one name. */
static const char *
get_enumerator (const bt_field *field, gboolean is_signed)
{
  bt_field_class_enumeration_mapping_label_array names;
  uint64_t n_names = 0;

  if (is_signed)
    bt_field_enumeration_signed_get_mapping_labels (field, &names, &n_names);
  else
    bt_field_enumeration_unsigned_get_mapping_labels (field, &names, &n_names);

  return n_names == 1 ? names[0] : NULL;
}

static void
append_integer (const bt_field *field, GString *text)
{
  const bt_field_class *field_class = bt_field_borrow_class_const (field);
  gboolean is_signed = is_a (field_class, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER);
  const char *name =
      is_a (field_class, BT_FIELD_CLASS_TYPE_ENUMERATION) ? get_enumerator (field, is_signed) : NULL;
  guint64 bits = is_signed ? (guint64) bt_field_integer_signed_get_value (field)
                           : bt_field_integer_unsigned_get_value (field);

  if (name != NULL)
    g_string_append (text, name);
  else if (bt_field_class_integer_get_preferred_display_base (field_class)
           == BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL)
    g_string_append_printf (text, "0x%" G_GINT64_MODIFIER "x", bits);
  else if (is_signed)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, (gint64) bits);
  else
    g_string_append_printf (text, "%" G_GUINT64_FORMAT, bits);
}

/* LTTng gives a program's events no structures or variants, so those stay a question mark. */
static void
append_scalar (const bt_field *field, GString *text)
{
  const bt_field_class *field_class = bt_field_borrow_class_const (field);
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  if (is_a (field_class, BT_FIELD_CLASS_TYPE_INTEGER))
    append_integer (field, text);
  else if (is_a (field_class, BT_FIELD_CLASS_TYPE_STRING))
    g_string_append_len (text, bt_field_string_get_value (field),
                         (gssize) strnlen (bt_field_string_get_value (field), EMBER_CTF_MAX_TEXT / 2));
  else if (is_a (field_class, BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL))
    g_string_append (text, g_ascii_formatd (number, sizeof number, "%.7g",
                                            bt_field_real_single_precision_get_value (field)));
  else if (is_a (field_class, BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL))
    g_string_append (text, g_ascii_formatd (number, sizeof number, "%.15g",
                                            bt_field_real_double_precision_get_value (field)));
  else if (is_a (field_class, BT_FIELD_CLASS_TYPE_BOOL))
    g_string_append (text, bt_field_bool_get_value (field) ? "true" : "false");
  else if (ember_field_class_is_bytes (field_class))
    ember_field_append_hex (field, text);
  else
    g_string_append_c (text, '?');
}

static void
append_array (const bt_field *array, GString *text)
{
  guint64 length = bt_field_array_get_length (array);

  g_string_append_c (text, '[');
  for (guint64 i = 0; i < MIN (length, MAX_ITEMS); i++)
    append_scalar (bt_field_array_borrow_element_field_by_index_const (array, i),
                   g_string_append (text, i > 0 ? "," : ""));
  g_string_append (text, length > MAX_ITEMS ? ",…]" : "]");
}

void
ember_field_append_members (const bt_field *structure, GString *text)
{
  const bt_field_class *members = bt_field_borrow_class_const (structure);

  for (guint64 i = 0;
       i < bt_field_class_structure_get_member_count (members) && text->len < EMBER_CTF_MAX_TEXT; i++)
    {
      const bt_field *field = bt_field_structure_borrow_member_field_by_index_const (structure, i);
      const char *name = bt_field_class_structure_member_get_name (
          bt_field_class_structure_borrow_member_by_index_const (members, i));

      /* LTTng puts the length of a sequence before it, as a field of its own. */
      if (*name == '_' && g_str_has_suffix (name, "_length"))
        continue;

      g_string_append_c (g_string_append (text, name), '\0');
      if (is_a (bt_field_borrow_class_const (field), BT_FIELD_CLASS_TYPE_ARRAY))
        append_array (field, text);
      else
        append_scalar (field, text);
      g_string_append_c (text, '\0');
    }
}
