# The kernels: once for each CPU instruction set and float width, and for CUDA.
