test_programs += {
  'json-formats': {'sources': files('test-json-formats.c'), 'dependencies': json_glib_dep},
  'json-holes': {'sources': files('test-json-holes.c')},
  'json-mending': {'sources': files('test-json-mending.c'), 'dependencies': json_glib_dep},
}
