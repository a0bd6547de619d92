/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A debug annotation: a name and a value, which may be a tree of more. */

#pragma once

#include "ember-perfetto-sequence.h"

EmberSlice ember_perfetto_annotation_get_name (const EmberPerfettoSequence *sequence,
                                               const EmberProtobufMessage *annotation);

/* Appends a value that is text or a number as it is, and returns TRUE. FALSE for any other. */
gboolean ember_perfetto_annotation_append_plain (const EmberPerfettoSequence *sequence,
                                                 const EmberProtobufMessage *annotation, GString *text);

/* Appends any value as JSON. JSON in the file is copied unchecked. */
void ember_perfetto_annotation_append_json (const EmberPerfettoSequence *sequence,
                                            const EmberProtobufMessage *annotation, GString *json);

/* Appends a JSON string. */
void ember_perfetto_append_quoted (GString *json, EmberSlice text);
