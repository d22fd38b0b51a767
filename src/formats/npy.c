#include "formats/npy.h"

#include "base/memory.h"

#include <endian.h>
#include <errno.h>

static bool write_bytes(OutFile *file, const void *bytes, size_t size, Error *err)
{
    return fwrite(bytes, 1, size, file->stream) == size ||
           error_set(err, ERROR_FAILED, "cannot write %s: %s", file->path, strerror(errno));
}

bool npy_write_header(OutFile *file, int width, int height, Error *err)
{
    /* Magic, version and length, then text padded so that the data is aligned to 64 bytes. */
    enum { PREFIX = 10, TOTAL = 128 };
    char header[TOTAL] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, TOTAL - PREFIX, 0};
    int length =
        snprintf(header + PREFIX, TOTAL - PREFIX,
                 "{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d), }", height, width);
    memset(header + PREFIX + length, ' ', (size_t)(TOTAL - PREFIX - length));
    header[TOTAL - 1] = '\n';
    return write_bytes(file, header, TOTAL, err);
}

bool npy_write_counts(OutFile *file, const Count *counts, size_t count, Error *err)
{
    uint64_t block[1024];
    for (size_t done = 0; done < count;) {
        size_t filled = 0;
        for (; filled < COUNT_OF(block) && done < count; filled++, done++) {
            double value = count_to_double(counts[done]);
            memcpy(&block[filled], &value, sizeof value);
            block[filled] = htole64(block[filled]);
        }
        if (!write_bytes(file, block, filled * sizeof *block, err))
            return false;
    }
    return true;
}
