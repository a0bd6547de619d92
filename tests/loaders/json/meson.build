test_programs += {'json-formats': {'sources': files('test-json-formats.c'), 'dependencies': json_glib_dep}}
