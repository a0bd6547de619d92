/* SPDX-License-Identifier: GPL-3.0-or-later */

/* emberline-ctf-decoder PART N_PARTS FOLDER NAME [FOLDER NAME]...
 *
 * Decodes the traces in the folders, each of which holds a `metadata` file, into the records of
 * ember-ctf-record.h. The names are for messages. Of every N_PARTS streams it takes one, counting from 0. */

#include <stdlib.h>
#include <sys/resource.h>

#include "config.h"
#include "ember-decoder-guard.h"
#include "ember-decoder-merge.h"
#include "ember-decoder-output.h"

/* Of the protocol between the components of a graph. Version 1 carries CTF 1.8 as well. */
#define MIP_VERSION (EMBER_READS_CTF_2 ? 1 : 0)

typedef struct
{
  guint index;
  guint count;
} Part;

typedef struct
{
  const bt_port_output *port;
  const char *trace_name;
  guint32 number;
} Stream;

static void
prepare_process (void)
{
  struct rlimit files;

  /* All streams are open at once, and there is one for each CPU of each process. */
  if (getrlimit (RLIMIT_NOFILE, &files) == 0)
    setrlimit (RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });

  bt_logging_set_global_level (BT_LOGGING_LEVEL_NONE);
  ember_decoder_output_start ();
  ember_decoder_guard_start ();
}

/* FALSE with the library's error pending. */
static gboolean
add_source (bt_graph *graph, const bt_component_class_source *source_class, const char *folder,
            const char *name, GArray *streams)
{
  bt_value *parameters = bt_value_map_create ();
  const bt_component_source *source = NULL;
  gboolean is_added;
  bt_value *inputs;

  bt_value_map_insert_empty_array_entry (parameters, "inputs", &inputs);
  bt_value_array_append_string_element (inputs, folder);

  is_added =
      bt_graph_add_source_component (graph, source_class, folder, parameters, BT_LOGGING_LEVEL_NONE, &source)
      == BT_GRAPH_ADD_COMPONENT_STATUS_OK;

  for (guint64 i = 0; source != NULL && i < bt_component_source_get_output_port_count (source); i++)
    {
      Stream stream = { bt_component_source_borrow_output_port_by_index_const (source, i), name,
                        streams->len };

      g_array_append_val (streams, stream);
    }

  bt_value_put_ref (parameters);
  ember_decoder_guard_note_progress ();
  return is_added;
}

static bt_component_class_initialize_method_status
sink_initialize_cb (bt_self_component_sink *sink, bt_self_component_sink_configuration *configuration,
                    const bt_value *parameters, void *user_data)
{
  const GArray *streams = user_data;

  bt_self_component_set_data (bt_self_component_sink_as_self_component (sink), user_data);

  for (guint i = 0; i < streams->len; i++)
    {
      g_autofree char *name = g_strdup_printf ("%u", i);

      if (bt_self_component_sink_add_input_port (sink, name, NULL, NULL)
          != BT_SELF_COMPONENT_ADD_PORT_STATUS_OK)
        return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_ERROR;
    }

  return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

static bt_component_class_sink_consume_method_status
sink_consume_cb (bt_self_component_sink *sink)
{
  const GArray *streams = bt_self_component_get_data (bt_self_component_sink_as_self_component (sink));
  g_autoptr (EmberMerge) merge = ember_merge_new ();

  for (guint i = 0; i < streams->len; i++)
    {
      const Stream *stream = &g_array_index (streams, Stream, i);
      bt_message_iterator *iterator;

      if (bt_message_iterator_create_from_sink_component (
              sink, bt_self_component_sink_borrow_input_port_by_index (sink, i), &iterator)
          == BT_MESSAGE_ITERATOR_CREATE_FROM_SINK_COMPONENT_STATUS_OK)
        ember_merge_add (merge, iterator, stream->number, stream->trace_name);
      else
        ember_decoder_write_fault (stream->trace_name);
    }

  ember_merge_run (merge);
  return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_END;
}

static gboolean
run_sink (bt_graph *graph, GArray *streams)
{
  bt_component_class_sink *sink_class = bt_component_class_sink_create ("emberline", sink_consume_cb);
  const bt_component_sink *sink;
  gboolean is_ready;

  bt_component_class_sink_set_initialize_method (sink_class, sink_initialize_cb);
  is_ready = bt_graph_add_sink_component_with_initialize_method_data (graph, sink_class, "sink", NULL,
                                                                      streams, BT_LOGGING_LEVEL_NONE, &sink)
             == BT_GRAPH_ADD_COMPONENT_STATUS_OK;
  bt_component_class_sink_put_ref (sink_class);

  for (guint i = 0; i < streams->len && is_ready; i++)
    is_ready = bt_graph_connect_ports (graph, g_array_index (streams, Stream, i).port,
                                       bt_component_sink_borrow_input_port_by_index_const (sink, i), NULL)
               == BT_GRAPH_CONNECT_PORTS_STATUS_OK;

  return is_ready && bt_graph_run (graph) == BT_GRAPH_RUN_STATUS_OK;
}

/* All parts fail to open a trace alike, so only the first says why. */
static void
report_unopened (Part part, const char *name)
{
  if (part.index == 0)
    ember_decoder_write_fault (name);
  else
    bt_current_thread_clear_error ();
}

/* A graph is useless after any source has failed, so each is first tried in one of its own. */
static gboolean
can_open (const bt_component_class_source *source_class, Part part, const char *folder, const char *name)
{
  g_autoptr (GArray) streams = g_array_new (FALSE, FALSE, sizeof (Stream));
  bt_graph *graph = bt_graph_create (MIP_VERSION);

  if (!add_source (graph, source_class, folder, name, streams))
    report_unopened (part, name);
  bt_graph_put_ref (graph);

  return streams->len > 0;
}

static void
keep_part (GArray *streams, Part part)
{
  guint n_kept = 0;

  for (guint i = part.index; i < streams->len; i += part.count)
    g_array_index (streams, Stream, n_kept++) = g_array_index (streams, Stream, i);
  g_array_set_size (streams, n_kept);
}

static void
decode (const bt_component_class_source *source_class, Part part, char **arguments, int n_arguments)
{
  g_autoptr (GArray) streams = g_array_new (FALSE, FALSE, sizeof (Stream));
  bt_graph *graph = bt_graph_create (MIP_VERSION);

  for (int i = 0; i + 1 < n_arguments; i += 2)
    if ((n_arguments == 2 || can_open (source_class, part, arguments[i], arguments[i + 1]))
        && !add_source (graph, source_class, arguments[i], arguments[i + 1], streams))
      report_unopened (part, arguments[i + 1]);

  keep_part (streams, part);
  if (streams->len > 0 && !run_sink (graph, streams))
    ember_decoder_write_fault ("libbabeltrace2");

  bt_graph_put_ref (graph);
}

int
main (int argc, char **argv)
{
  const bt_component_class_source *source_class = NULL;
  const bt_plugin *plugin = NULL;
  Part part;

  if (argc < 3)
    return EXIT_FAILURE;

  part = (Part){ g_ascii_strtoull (argv[1], NULL, 10), MAX (g_ascii_strtoull (argv[2], NULL, 10), 1) };
  prepare_process ();

  if (bt_plugin_find ("ctf", BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin)
      == BT_PLUGIN_FIND_STATUS_OK)
    source_class = bt_plugin_borrow_source_component_class_by_name_const (plugin, "fs");

  if (source_class != NULL)
    decode (source_class, part, argv + 3, argc - 3);
  else
    ember_decoder_write ((EmberCtfRecord){ .kind = EMBER_CTF_NO_PLUGIN }, NULL);

  ember_decoder_write ((EmberCtfRecord){ .kind = EMBER_CTF_END }, NULL);
  ember_decoder_flush ();
  bt_plugin_put_ref (plugin);

  return EXIT_SUCCESS;
}
