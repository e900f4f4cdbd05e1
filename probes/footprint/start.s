@ Calls entry(buffer, BLOCKS) on a painted stack, under qemu-arm's Linux system calls. Writes two
@ words to standard output: what it returned, and how many bytes of stack it used.
    .syntax unified
    .thumb
    .equ STACK_SIZE, 0x20000
    .equ PAINT, 0xc5a3e791

    .bss
    .balign 16
stack:  .space STACK_SIZE
buffer: .space 2048

    .text
    .global _start
    .thumb_func
_start:
    ldr r4, =stack
    ldr r5, =buffer
    ldr r6, =PAINT
    mov sp, r5
    mov r0, r4
paint:
    str r6, [r0], #4
    cmp r0, r5
    bne paint

    ldr r1, =BLOCKS
    ldr r2, =entry + 1      @ The low bit stays in Thumb state.
    blx r2

    subs r4, #4
scan:
    ldr r1, [r4, #4]!
    cmp r1, r6
    beq scan
    subs r1, r5, r4
    stm r5, {r0, r1}

    movs r0, #1             @ write(1, buffer, 8)
    mov r1, r5
    movs r2, #8
    movs r7, #4
    svc #0
    movs r0, #0             @ exit(0)
    movs r7, #1
    svc #0
