<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/org/emberline/Emberline">
    <file>ember-awaited-section.ui</file>
    <file>ember-callers-page.ui</file>
    <file>ember-chips.ui</file>
    <file>ember-durations-page.ui</file>
    <file>ember-event-pane.ui</file>
    <file>ember-export-dialog.ui</file>
    <file>ember-export-preview.ui</file>
    <file>ember-panel.ui</file>
    <file>ember-graph-pane.ui</file>
    <file>ember-notices.ui</file>
    <file>ember-overview-page.ui</file>
    <file>ember-query-bar.ui</file>
    <file>ember-record-dialog.ui</file>
    <file>ember-search-bar.ui</file>
    <file>ember-source-page.ui</file>
    <file>ember-summary-dialog.ui</file>
    <file>ember-table-pane.ui</file>
    <file>ember-timeline-pane.ui</file>
    <file>ember-welcome.ui</file>
    <file>ember-window.ui</file>
    <file>ember-workspace.ui</file>
    <file>exported-toast.ui</file>
    <file>manual.ui</file>
    <file>selection-menu.ui</file>
    <file>shortcuts.ui</file>
    <file>style.css</file>
    <file alias="icons/scalable/apps/org.emberline.Emberline.svg">../../data/icons/hicolor/scalable/apps/org.emberline.Emberline.svg</file>
  </gresource>
</gresources>
