base_lib = static_library(
  'ember-base',
  'ember-buffer.c',
  'ember-error.c',
  'ember-job.c',
  'ember-memory.c',
  'ember-name-parts.c',
  'ember-name.c',
  'ember-parallel.c',
  'ember-path.c',
  'ember-regex.c',
  'ember-sort.c',
  'ember-strings.c',
  'ember-strv.c',
  'ember-text.c',
  'ember-trie.c',
  dependencies: [glib_dep, dependency('libpcre2-8', version: '>= 10.32')],
)

base_dep = declare_dependency(link_with: base_lib, include_directories: '.', dependencies: glib_dep)
