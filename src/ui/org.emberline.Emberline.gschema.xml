<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<schemalist gettext-domain="emberline">
  <!-- The values are those of EmberColoring, EmberOrder and AdwColorScheme. -->
  <enum id="org.emberline.Emberline.Coloring">
    <value nick="name" value="0"/>
    <value nick="module" value="1"/>
    <value nick="category" value="2"/>
    <value nick="origin" value="3"/>
  </enum>
  <enum id="org.emberline.Emberline.Order">
    <value nick="heaviest" value="0"/>
    <value nick="alphabetical" value="1"/>
  </enum>
  <enum id="org.emberline.Emberline.Style">
    <value nick="system" value="0"/>
    <value nick="light" value="1"/>
    <value nick="dark" value="4"/>
  </enum>
  <schema id="org.emberline.Emberline" path="/org/emberline/Emberline/">
    <key name="window-size" type="(ii)">
      <default>(1360, 860)</default>
      <summary>Window size</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="timeline-height" type="i">
      <default>0</default>
      <summary>Height of the timeline in pixels, or 0 to fit its threads</summary>
    </key>
    <key name="table-share" type="d">
      <range min="0" max="1"/>
      <default>0.38</default>
      <summary>The table’s share of the height that it divides with the graph</summary>
    </key>
    <key name="panel-share" type="d">
      <range min="0" max="1"/>
      <default>0.27</default>
      <summary>The side panel’s share of the width</summary>
    </key>
    <key name="show-panel" type="b">
      <default>true</default>
      <summary>Whether the side panel is shown</summary>
    </key>
    <key name="table-columns" type="a{sb}">
      <default>{}</default>
      <summary>Table columns that were shown or hidden, by id</summary>
    </key>
    <key name="source-roots" type="as">
      <default>[]</default>
      <summary>Folders in which to look for source files</summary>
    </key>
    <key name="recent-files" type="as">
      <default>[]</default>
      <summary>Recently opened files, the latest first</summary>
    </key>
    <key name="coloring" enum="org.emberline.Emberline.Coloring">
      <default>"name"</default>
      <summary>What decides a frame’s color</summary>
    </key>
    <key name="order" enum="org.emberline.Emberline.Order">
      <default>"heaviest"</default>
      <summary>The order of the frames under one caller</summary>
    </key>
    <key name="icicle" type="b">
      <default>false</default>
      <summary>Whether the graph grows downwards</summary>
    </key>
    <key name="idle-patterns" type="as">
      <default>[]</default>
      <summary>Functions in which waiting counts as idle, as patterns</summary>
    </key>
    <key name="own-patterns" type="as">
      <default>[]</default>
      <summary>Functions, files and modules that count as the user’s own code, as patterns</summary>
    </key>
    <key name="library-patterns" type="as">
      <default>[]</default>
      <summary>Functions, files and modules that count as libraries, as patterns</summary>
    </key>
    <key name="export-format" type="s">
      <default>"svg"</default>
      <summary>The format of the last export</summary>
    </key>
    <key name="record-command" type="s">
      <default>""</default>
      <summary>The command that was last recorded</summary>
    </key>
    <key name="record-folder" type="ay">
      <default>b""</default>
      <summary>The folder in which it ran</summary>
    </key>
    <key name="style" enum="org.emberline.Emberline.Style">
      <default>"system"</default>
      <summary>Light or dark style</summary>
    </key>
  </schema>
</schemalist>
