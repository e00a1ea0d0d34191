"""What the compiled kernels share: their decorator and its cache, bit operations, and SIMD vectors."""
