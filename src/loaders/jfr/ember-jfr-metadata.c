/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-jfr-metadata.h"

#include "ember-jfr-values.h"
#include "ember-trie.h"
#include "ember-words.h"

/* Real elements nest five deep: root, metadata, class, field, annotation. */
#define MAX_DEPTH 16

/* The most memory that one byte of the record can come to need. */
#define BYTES_PER_BYTE 32

struct _EmberJfrMetadata
{
  GPtrArray *strings;
  EmberTrie ids;  /* the node of a type's id is its index */
  GArray *types;  /* EmberJfrType */
  GArray *fields; /* EmberJfrField, in the order of their types */
};

typedef enum
{
  ELEMENT_OTHER,
  ELEMENT_ROOT,
  ELEMENT_METADATA,
  ELEMENT_CLASS,
} ElementKind;

typedef struct
{
  const char *tag;
  const char *name;
  guint64 id;
  guint64 class_id;
  gboolean is_pooled;
  gboolean is_array;
  guint64 n_children;
} Element;

typedef struct
{
  const char *name;
  guint value;
} Word;

static const Word event_kinds[] = {
  { "ExecutionSample", EMBER_JFR_EXECUTION_SAMPLE },
  { "CPUTimeSample", EMBER_JFR_CPU_TIME_SAMPLE },
  { "profiler.WallClockSample", EMBER_JFR_WALL_CLOCK_SAMPLE },
  { "NativeMethodSample", EMBER_JFR_NATIVE_SAMPLE },
  { "ObjectAllocationSample", EMBER_JFR_ALLOCATION_SAMPLE },
  { "profiler.Malloc", EMBER_JFR_NATIVE_ALLOCATION },
  { "ObjectAllocationInNewTLAB", EMBER_JFR_TLAB_ALLOCATION },
  { "ObjectAllocationOutsideTLAB", EMBER_JFR_TLAB_ALLOCATION },
  { "JavaMonitorEnter", EMBER_JFR_WAIT },
  { "JavaMonitorWait", EMBER_JFR_WAIT },
  { "ThreadPark", EMBER_JFR_WAIT },
  { "ThreadSleep", EMBER_JFR_WAIT },
  { "SocketRead", EMBER_JFR_WAIT },
  { "SocketWrite", EMBER_JFR_WAIT },
  { "FileRead", EMBER_JFR_WAIT },
  { "FileWrite", EMBER_JFR_WAIT },
  { "FileForce", EMBER_JFR_WAIT },
  { "GarbageCollection", EMBER_JFR_COLLECTION },
  { "GCPhasePause", EMBER_JFR_COLLECTION },
  { "CPULoad", EMBER_JFR_CPU_LOAD },
  { "GCHeapSummary", EMBER_JFR_HEAP_SUMMARY },
  { "ActiveSetting", EMBER_JFR_SETTING },
  { "JVMInformation", EMBER_JFR_JVM_INFORMATION },
  { "CPUTimeSamplesLost", EMBER_JFR_SAMPLES_LOST },
  { "DataLoss", EMBER_JFR_DATA_LOSS },
  { NULL, EMBER_JFR_OTHER_EVENT },
};

static const Word field_names[] = {
  { "startTime", EMBER_JFR_START_TIME },
  { "duration", EMBER_JFR_DURATION },
  { "eventThread", EMBER_JFR_EVENT_THREAD },
  { "sampledThread", EMBER_JFR_SAMPLED_THREAD },
  { "stackTrace", EMBER_JFR_STACK_TRACE },
  { "state", EMBER_JFR_STATE },
  { "samples", EMBER_JFR_SAMPLES },
  { "samplingPeriod", EMBER_JFR_SAMPLING_PERIOD },
  { "lostSamples", EMBER_JFR_LOST_SAMPLES },
  { "amount", EMBER_JFR_AMOUNT },
  { "weight", EMBER_JFR_WEIGHT },
  { "tlabSize", EMBER_JFR_TLAB_SIZE },
  { "allocationSize", EMBER_JFR_ALLOCATION_SIZE },
  { "size", EMBER_JFR_ALLOCATION_SIZE },
  { "objectClass", EMBER_JFR_CLASS },
  { "monitorClass", EMBER_JFR_CLASS },
  { "parkedClass", EMBER_JFR_CLASS },
  { "previousOwner", EMBER_JFR_PREVIOUS_OWNER },
  { "notifier", EMBER_JFR_NOTIFIER },
  { "path", EMBER_JFR_PATH },
  { "host", EMBER_JFR_HOST },
  { "port", EMBER_JFR_PORT },
  { "gcId", EMBER_JFR_GC_ID },
  { "cause", EMBER_JFR_CAUSE },
  { "jvmUser", EMBER_JFR_JVM_USER },
  { "jvmSystem", EMBER_JFR_JVM_SYSTEM },
  { "machineTotal", EMBER_JFR_MACHINE_TOTAL },
  { "heapUsed", EMBER_JFR_HEAP_USED },
  { "heapSpace", EMBER_JFR_HEAP_SPACE },
  { "committedSize", EMBER_JFR_COMMITTED_SIZE },
  { "id", EMBER_JFR_ID },
  { "name", EMBER_JFR_NAME },
  { "value", EMBER_JFR_VALUE },
  { "jvmVersion", EMBER_JFR_JVM_VERSION },
  { "javaArguments", EMBER_JFR_JAVA_ARGUMENTS },
  { "pid", EMBER_JFR_PID },
  { "osName", EMBER_JFR_OS_NAME },
  { "osThreadId", EMBER_JFR_OS_THREAD_ID },
  { "javaName", EMBER_JFR_JAVA_NAME },
  { "javaThreadId", EMBER_JFR_JAVA_THREAD_ID },
  { "truncated", EMBER_JFR_TRUNCATED },
  { "frames", EMBER_JFR_FRAMES },
  { "method", EMBER_JFR_METHOD },
  { "lineNumber", EMBER_JFR_LINE_NUMBER },
  { "type", EMBER_JFR_TYPE },
  { "descriptor", EMBER_JFR_DESCRIPTOR },
  { NULL, EMBER_JFR_OTHER_FIELD },
};

static const Word encodings[] = {
  { "long", EMBER_JFR_ENCODING_INTEGER },
  { "int", EMBER_JFR_ENCODING_INTEGER },
  { "short", EMBER_JFR_ENCODING_INTEGER },
  { "char", EMBER_JFR_ENCODING_INTEGER },
  { "byte", EMBER_JFR_ENCODING_BYTE },
  { "boolean", EMBER_JFR_ENCODING_BYTE },
  { "float", EMBER_JFR_ENCODING_FLOAT },
  { "double", EMBER_JFR_ENCODING_DOUBLE },
  { "java.lang.String", EMBER_JFR_ENCODING_STRING },
  { NULL, EMBER_JFR_ENCODING_OBJECT },
};

/* The last word has no name, and stands for all others. */
static guint
look_up (const Word *words, const char *name)
{
  while (words->name != NULL && (*words->name != *name || strcmp (words->name, name) != 0))
    words++;

  return words->value;
}

static void
read_strings (EmberJfrMetadata *self, EmberCursor *record)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint64 count = ember_jfr_read_integer (record); count > 0 && !record->overrun; count--)
    {
      ember_jfr_read_string (record, text, NULL);
      g_ptr_array_add (self->strings, g_strdup (text->str));
    }
}

static const char *
read_text (EmberJfrMetadata *self, EmberCursor *record)
{
  guint64 index = ember_jfr_read_integer (record);

  record->overrun |= index >= self->strings->len;
  return record->overrun ? "" : g_ptr_array_index (self->strings, index);
}

static Element
read_element (EmberJfrMetadata *self, EmberCursor *record)
{
  Element element = { .tag = read_text (self, record), .name = "" };

  for (guint64 count = ember_jfr_read_integer (record); count > 0 && !record->overrun; count--)
    {
      const char *key = read_text (self, record);
      const char *value = read_text (self, record);

      if (g_str_equal (key, "name"))
        element.name = value;
      else if (g_str_equal (key, "id"))
        element.id = g_ascii_strtoull (value, NULL, 10);
      else if (g_str_equal (key, "class"))
        element.class_id = g_ascii_strtoull (value, NULL, 10);
      else if (g_str_equal (key, "constantPool"))
        element.is_pooled = g_str_equal (value, "true");
      else if (g_str_equal (key, "dimension"))
        element.is_array = g_str_equal (value, "1");
    }

  element.n_children = ember_jfr_read_integer (record);
  return element;
}

/* FALSE if its id is taken. An application's own event may have any name outside the JDK's packages. */
static gboolean
add_type (EmberJfrMetadata *self, const Element *element)
{
  EmberSlice name = { element->name, strlen (element->name) };
  gboolean is_standard = ember_take_prefix (&name, "jdk.") || ember_take_prefix (&name, "com.oracle.jdk.")
                         || ember_slice_has_prefix (name, "profiler.");
  EmberJfrType type = {
    .name = name.text,
    .index = self->types->len,
    .kind = is_standard ? look_up (event_kinds, name.text) : EMBER_JFR_OTHER_EVENT,
    .encoding = look_up (encodings, element->name),
  };

  if (ember_trie_ensure (&self->ids, 0, element->id) != type.index)
    return FALSE;

  g_array_append_val (self->types, type);
  return TRUE;
}

static void
add_field (EmberJfrMetadata *self, const Element *element)
{
  EmberJfrField field = {
    .type_id = element->class_id,
    .name = look_up (field_names, element->name),
    .is_pooled = element->is_pooled,
    .is_array = element->is_array,
  };

  g_array_append_val (self->fields, field);
  g_array_index (self->types, EmberJfrType, self->types->len - 1).n_fields++;
}

static ElementKind
add_element (EmberJfrMetadata *self, const Element *element, ElementKind parent)
{
  if (parent == ELEMENT_ROOT && g_str_equal (element->tag, "metadata"))
    return ELEMENT_METADATA;
  if (parent == ELEMENT_METADATA && g_str_equal (element->tag, "class") && add_type (self, element))
    return ELEMENT_CLASS;
  if (parent == ELEMENT_CLASS && g_str_equal (element->tag, "field"))
    add_field (self, element);

  return ELEMENT_OTHER;
}

static gboolean
read_elements (EmberJfrMetadata *self, EmberCursor *record)
{
  ElementKind kinds[MAX_DEPTH] = { ELEMENT_ROOT };
  guint64 n_left[MAX_DEPTH] = { read_element (self, record).n_children };

  for (guint depth = 1; depth > 0 && !record->overrun;)
    {
      Element element;

      if (n_left[depth - 1]-- == 0)
        {
          depth--;
          continue;
        }
      if (depth == MAX_DEPTH)
        return FALSE;

      element = read_element (self, record);
      kinds[depth] = add_element (self, &element, kinds[depth - 1]);
      n_left[depth++] = element.n_children;
    }

  return !record->overrun;
}

static void
describe_fields (EmberJfrType *type, const EmberJfrField *fields)
{
  G_STATIC_ASSERT (EMBER_JFR_N_FIELD_NAMES <= 64);

  type->fields = fields;
  type->has_only_integers = type->encoding == EMBER_JFR_ENCODING_OBJECT && type->n_fields > 0;
  for (const EmberJfrField *field = fields; field < fields + type->n_fields; field++)
    {
      type->names |= G_GUINT64_CONSTANT (1) << field->name;
      type->has_only_integers &= field->encoding == EMBER_JFR_ENCODING_INTEGER && !field->is_array;
    }
}

/* A field can name a type that comes later. */
static void
link_fields (EmberJfrMetadata *self)
{
  guint next = 0;

  for (guint i = 0; i < self->fields->len; i++)
    {
      EmberJfrField *field = &g_array_index (self->fields, EmberJfrField, i);

      field->type = ember_jfr_metadata_find (self, field->type_id);
      field->encoding = field->is_pooled ? EMBER_JFR_ENCODING_INTEGER : field->type->encoding;
    }

  for (guint i = 0; i < self->types->len; i++)
    {
      EmberJfrType *type = &g_array_index (self->types, EmberJfrType, i);

      describe_fields (type, &g_array_index (self->fields, EmberJfrField, next));
      next += type->n_fields;
    }
}

EmberJfrMetadata *
ember_jfr_metadata_new (EmberCursor record, EmberJob *job)
{
  EmberJfrMetadata *self;

  if (!ember_job_reserve (job, ember_cursor_get_remaining (&record) * BYTES_PER_BYTE))
    return NULL;

  self = g_new0 (EmberJfrMetadata, 1);
  self->strings = g_ptr_array_new_with_free_func (g_free);
  ember_trie_init (&self->ids);
  self->types = g_array_new (FALSE, FALSE, sizeof (EmberJfrType));
  self->fields = g_array_new (TRUE, FALSE, sizeof (EmberJfrField));
  g_array_append_vals (self->types, &(EmberJfrType){ .name = "", .kind = EMBER_JFR_OTHER_EVENT }, 1);

  /* Its time, duration and id. */
  for (guint i = 0; i < 3; i++)
    ember_jfr_read_integer (&record);

  read_strings (self, &record);
  if (read_elements (self, &record))
    link_fields (self);
  else
    g_clear_pointer (&self, ember_jfr_metadata_free);

  return self;
}

void
ember_jfr_metadata_free (EmberJfrMetadata *self)
{
  g_ptr_array_unref (self->strings);
  ember_trie_clear (&self->ids);
  g_array_unref (self->types);
  g_array_unref (self->fields);
  g_free (self);
}

guint32
ember_jfr_metadata_count_types (const EmberJfrMetadata *self)
{
  return self->types->len;
}

const EmberJfrType *
ember_jfr_metadata_find (const EmberJfrMetadata *self, guint64 id)
{
  return &g_array_index (self->types, EmberJfrType, ember_trie_find (&self->ids, 0, id));
}
