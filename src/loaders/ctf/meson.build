ctf_decoder = executable(
  'emberline-ctf-decoder',
  'decoder/ember-decoder-events.c',
  'decoder/ember-decoder-fields.c',
  'decoder/ember-decoder-guard.c',
  'decoder/ember-decoder-merge.c',
  'decoder/ember-decoder-output.c',
  'decoder/main.c',
  dependencies: [glib_dep, babeltrace_dep],
  install: true,
  install_dir: get_option('libexecdir'),
)

# A target, so that whatever links the loaders has the decoder built as well.
loader_sources += custom_target(
  'ember-ctf-paths.h',
  output: 'ember-ctf-paths.h',
  command: [
    find_program('printf'),
    '#define %s "%s"@0@'.format('\n'),
    ['EMBER_BUILT_CTF_DECODER', 'src/loaders/ctf' / ctf_decoder.name()],
    ['EMBER_INSTALLED_CTF_DECODER', get_option('prefix') / get_option('libexecdir') / ctf_decoder.name()],
  ],
  capture: true,
  depends: ctf_decoder,
)

loader_sources += files(
  'ember-ctf-calls.c',
  'ember-ctf-feed.c',
  'ember-ctf-folders.c',
  'ember-ctf-kernel.c',
  'ember-ctf-packets.c',
  'ember-ctf-process.c',
  'ember-ctf-loader.c',
)
