/* All that the CUDA runtime asks of libcuda before it gives up on an old one. */

int cuDriverGetVersion(int *version);

int cuDriverGetVersion(int *version)
{
    *version = 10020;
    return 0;
}
