prefix_config = configuration_data()
prefix_config.set_quoted('EMBER_BUILD_FOLDER', meson.project_build_root())
prefix_config.set_quoted('EMBER_PREFIX', get_option('prefix') / '')
configure_file(output: 'ember-prefix-config.h', configuration: prefix_config)

io_lib = static_library(
  'ember-io',
  'ember-archive.c',
  'ember-codec.c',
  'ember-decompress.c',
  'ember-disk-file.c',
  'ember-escape.c',
  'ember-fingerprint.c',
  'ember-gio-reader.c',
  'ember-input.c',
  'ember-location-open.c',
  'ember-location.c',
  'ember-output.c',
  'ember-posix.c',
  'ember-prefix.c',
  'ember-reader-text.c',
  'ember-reader.c',
  'ember-scratch.c',
  'ember-sink.c',
  'ember-slice.c',
  'ember-source.c',
  dependencies: [
    base_dep,
    cc.find_library('bz2', has_headers: 'bzlib.h'),
    dependency('libarchive'),
    dependency('liblz4'),
    dependency('liblzma'),
    dependency('libzstd'),
    dependency('zlib'),
  ],
)

io_dep = declare_dependency(link_with: io_lib, include_directories: '.', dependencies: base_dep)
