pack_dep = declare_dependency(
  sources: files('ember-test-pack.c'),
  include_directories: '.',
  dependencies: dependency('libarchive'),
)

io_test_resources = import('gnome').compile_resources('io-test-resources', 'test.gresource.xml')

test_programs += {
  'slice': {'sources': files('test-slice.c')},
  'reader': {'sources': files('test-reader.c')},
  'input': {'sources': files('test-input.c'), 'dependencies': pack_dep},
  'archive': {'sources': files('test-archive.c'), 'dependencies': pack_dep},
  'location': {'sources': [files('test-location.c'), io_test_resources], 'dependencies': pack_dep},
  'source': {'sources': files('test-source.c')},
  'json': {'sources': files('json/test-json.c'), 'dependencies': [json_dep, json_glib_dep]},
  'output': {'sources': files('test-output.c'), 'dependencies': pack_dep},
}
