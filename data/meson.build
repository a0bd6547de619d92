subdir('cli')
subdir('sample')

if not get_option('window')
  subdir_done()
endif

datadir = get_option('datadir')
po_dir = meson.project_source_root() / 'po'

# Folders, JSON and gzip are left out on purpose: an application that lists a type can become its default.
drawn_types = [
  'application/x-android-method-trace',
  'application/x-erlang-trace',
  'application/x-gecko-profile+json',
  'application/x-jfr',
  'application/x-kcachegrind',
  'application/x-perfetto-trace',
  'application/x-pprof',
  'application/x-pstats',
  'application/x-simpleperf',
  'application/x-speedscope+json',
  'application/x-stackprof',
  'application/x-stackprof+json',
  'application/x-sysprof-capture',
  'application/x-systrace',
  'application/x-trace-event+json',
  'application/x-v8-profile+json',
  'text/x-folded-stacks',
  'text/x-stacks',
]

# These get no thumbnail. perf.data and a saved view lead to other files, which looking at a folder should not open.
opened_types = drawn_types + ['application/x-emberline-view', 'application/x-perf-data']

desktop_file = i18n.merge_file(
  input: configure_file(
    input: app_id + '.desktop.in',
    output: '@PLAINNAME@',
    configuration: {'MIME_TYPES': ';'.join(opened_types)},
  ),
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'applications',
)

metainfo_file = i18n.merge_file(
  input: configure_file(
    input: app_id + '.metainfo.xml.in',
    output: app_id + '.metainfo.xml.in',
    configuration: {'site_url': get_option('site_url')},
  ),
  output: app_id + '.metainfo.xml',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'metainfo',
)

i18n.merge_file(
  input: app_id + '.mime.xml.in',
  output: app_id + '.xml',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'mime' / 'packages',
)

configure_file(
  input: app_id + '.thumbnailer.in',
  output: '@BASENAME@',
  configuration: {
    'LIBEXECDIR': get_option('prefix') / get_option('libexecdir'),
    'MIME_TYPES': ';'.join(drawn_types),
  },
  install_dir: datadir / 'thumbnailers',
)

install_subdir('icons', install_dir: datadir)
install_data('../docs/recording.md', '../docs/window.md', install_dir: datadir / 'doc' / 'emberline')

import('gnome').post_install(gtk_update_icon_cache: true, update_desktop_database: true, update_mime_database: true)
