ui_deps += recorder_dep
ui_sources += files('ember-record-dialog.c', 'ember-record-run.c')
