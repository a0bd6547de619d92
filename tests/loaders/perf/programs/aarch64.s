// SPDX-License-Identifier: GPL-3.0-or-later
// The source of aarch64.so:
//   clang --target=aarch64-linux-gnu -fuse-ld=lld -nostdlib -shared -Wl,-Ttext=0x1000,-z,max-page-size=4096 aarch64.s -o aarch64.so

        .text
        .type leaf, %function
leaf:                                   // 0x1000: the return address is still in x30
        .cfi_startproc
        nop
        ret
        .cfi_endproc
        .size leaf, . - leaf

        .type signed, %function
signed:                                 // 0x1008: it signs its return address
        .cfi_startproc
        hint #25
        .cfi_negate_ra_state
        stp x29, x30, [sp, #-32]!
        .cfi_def_cfa_offset 32
        .cfi_offset x29, -32
        .cfi_offset x30, -24
        bl leaf
        nop                             // 0x1014
        .cfi_endproc
        .size signed, . - signed

        .type ruleless, %function
ruleless:                               // 0x1018: only its frame pointer tells
        stp x29, x30, [sp, #-16]!
        mov x29, sp
        bl signed
        nop                             // 0x1024
        .size ruleless, . - ruleless

        .type root, %function
root:                                   // 0x1028
        .cfi_startproc
        .cfi_undefined x30
        bl ruleless
        nop                             // 0x102c
        .cfi_endproc
        .size root, . - root
