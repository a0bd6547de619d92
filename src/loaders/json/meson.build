loader_sources += files(
  'ember-json-column.c',
  'ember-json-detect.c',
  'ember-json-document.c',
  'ember-json-members.c',
  'ember-unread.c',
)
loader_deps += json_dep
