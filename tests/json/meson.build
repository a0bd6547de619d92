test_programs += {
  'json': {'sources': files('test-json.c'), 'dependencies': [json_dep, json_glib_dep]},
  'json-formats': {'sources': files('test-json-formats.c'), 'dependencies': [json_glib_dep]},
}
