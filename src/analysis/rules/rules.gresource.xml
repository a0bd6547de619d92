<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/org/emberline/Emberline/rules">
    <file>atrace.rules</file>
    <file>c.rules</file>
    <file>dotnet.rules</file>
    <file>erlang.rules</file>
    <file>go.rules</file>
    <file>javascript.rules</file>
    <file>jvm.rules</file>
    <file>kernel.rules</file>
    <file>macos.rules</file>
    <file>python.rules</file>
    <file>ruby.rules</file>
    <file>rust.rules</file>
  </gresource>
</gresources>
