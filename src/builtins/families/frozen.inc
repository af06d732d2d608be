/*
 * Casting a number to an integer type that cannot hold it gives some value in OpenCL C, but poison in LLVM.
 * Clang freezes an argument with this attribute, which turns the one into the other.
 */
HELPER TYPE frozen(TYPE __attribute__((maybe_undef)) x)
{
    return x;
}
