# SPDX-License-Identifier: GPL-3.0-or-later
id: org.emberline.Emberline
runtime: org.gnome.Platform
runtime-version: '51'
sdk: org.gnome.Sdk
command: emberline

# No network and no files: the portals hand over what the user picks.
finish-args:
  - --socket=wayland
  - --socket=fallback-x11
  - --share=ipc
  - --device=dri

cleanup:
  - /include
  - /lib/pkgconfig
  - /share/man
  - '*.a'
  - '*.la'

modules:
  # Only libelf and libdw, with the folders that they are made of.
  - name: elfutils
    buildsystem: simple
    build-commands:
      - ./configure --prefix=/app --libdir=/app/lib --disable-debuginfod --disable-libdebuginfod
        --disable-demangler --disable-nls --disable-dependency-tracking
      - for part in lib libelf libcpu backends libebl libdwelf libdwfl libdw; do
        make -C $part -j$FLATPAK_BUILDER_N_JOBS install || exit; done
      - make -C config install-pkgconfigDATA
      - make install-pkgincludeHEADERS
    build-options:
      cflags: -Wno-error
    sources:
      - type: archive
        url: https://sourceware.org/elfutils/ftp/0.192/elfutils-0.192.tar.bz2
        sha256: 616099beae24aba11f9b63d86ca6cc8d566d968b802391334c91df54eab416b4

  - name: libiberty
    subdir: libiberty
    config-opts:
      - --enable-install-libiberty
      - --disable-multilib
    make-install-args:
      - MULTIOSDIR=.
    build-options:
      cflags: -std=gnu17 -fPIC
    sources:
      - type: archive
        url: https://ftp.gnu.org/gnu/binutils/binutils-2.44.tar.xz
        sha256: ce2017e059d63e67ddb9240e9d4ec49c2893605035cd60e92ad53177f4377237

  # CTF 2 needs version 2.1. Its tests, which a plain `make` would build, are left out.
  - name: babeltrace2
    buildsystem: simple
    build-commands:
      - autoreconf --force --install
      - ./configure --prefix=/app --libdir=/app/lib --disable-debug-info --disable-man-pages
        --disable-static --disable-dependency-tracking
      - make -C include install
      - make -C src -j$FLATPAK_BUILDER_N_JOBS
      - make -C src install
    build-options:
      cflags: -std=gnu17
    cleanup:
      - /bin
    sources:
      - type: git
        url: https://github.com/efficios/babeltrace.git
        tag: v2.1.2
        commit: fe2ecfdfda10b52e326aeb4f13ae566fc71a9e5b

  - name: emberline
    buildsystem: meson
    config-opts:
      - -Dtests=false
    # Flatpak offers the host no thumbnailers.
    cleanup:
      - /libexec/emberline-thumbnailer
      - /share/thumbnailers
    sources:
      - type: git
        path: ..
        branch: HEAD
