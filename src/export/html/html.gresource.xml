<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/org/emberline/Emberline/html">
    <file>ember-page.css</file>
    <file>ember-page.js</file>
  </gresource>
</gresources>
