/* Makes the file at PATH, with a NUL after it, the constant SYMBOL. */
    .section .rodata
    .balign 8
    .globl SYMBOL
SYMBOL:
    .incbin PATH
    .byte 0

    .section .note.GNU-stack, "", %progbits
