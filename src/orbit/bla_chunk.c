#include "orbit/bla_chunk.h"

#include "base/large_memory.h"
#include "kernel/job.h"

#include <stdlib.h>

#define ARRAY_ALIGNMENT 64 /* a cache line */
#define MOST_ARRAYS (sizeof(BlaLayout) / sizeof(size_t))

/* Some records of one array. */
typedef struct {
    size_t member; /* the offset of its own in a BlaLayout */
    size_t bytes;
} Extent;

/* One for each member of a BlaLayout. */
typedef struct {
    Extent of[MOST_ARRAYS];
} Extents;

/* What so many records take of each array. */
static Extents extents(Map map, TableSpec spec, RecordCounts counts)
{
    size_t four_numbers = spec.float_bits == 32 ? sizeof(PlainPoint32) : sizeof(PlainPoint64);
    size_t folded = map_shape(map) == SHAPE_FOLDED ? four_numbers : 0;
    size_t averages = spec.detail.wanted ? sizeof(OrbitAverages) : 0;
    size_t places = counts.points + counts.waypoints;
    return (Extents){{
        {offsetof(BlaLayout, points), counts.points * four_numbers},
        {offsetof(BlaLayout, floatexp_points), places * four_numbers},
        {offsetof(BlaLayout, squares), places * folded},
        {offsetof(BlaLayout, safe_ranges), counts.points * sizeof(SafeRange)},
        {offsetof(BlaLayout, first_blas), places * sizeof(uint32_t)},
        {offsetof(BlaLayout, averages), places * averages},
        {offsetof(BlaLayout, waypoints), counts.waypoints * sizeof(TailWaypoint)},
        {offsetof(BlaLayout, radii), counts.blas * sizeof(BlaRadius)},
        {offsetof(BlaLayout, blas), counts.blas * sizeof(Bla)},
        {offsetof(BlaLayout, first_columns), counts.blas * four_numbers},
        {offsetof(BlaLayout, second_columns), counts.blas * folded},
        {offsetof(BlaLayout, size), 0},
    }};
}

static size_t *offset_in(BlaLayout *layout, Extent extent)
{
    return (size_t *)((char *)layout + extent.member);
}

BlaLayout bla_layout(Map map, TableSpec spec, RecordCounts counts)
{
    BlaLayout layout = {0};
    Extents all = extents(map, spec, counts);
    size_t end = 0;
    for (size_t i = 0; i < MOST_ARRAYS; i++) {
        *offset_in(&layout, all.of[i]) = end;
        end += (all.of[i].bytes + ARRAY_ALIGNMENT - 1) / ARRAY_ALIGNMENT * ARRAY_ALIGNMENT;
    }
    return layout;
}

/* Some pieces, and where they are written. */
typedef struct {
    Chunk chunk;
    int first, end;
    Extents before, through; /* of the table's records */
} Load;

typedef struct {
    const TableWriting *writing;
    Chunk table;
    Load made;
    Load sent; /* none if it has no pieces */
    bool failed;
    Error *err;
} Writer;

static RecordCounts counts_between(const TableWriting *writing, int first, int end)
{
    RecordCounts from = writing->bounds[first];
    RecordCounts to = writing->bounds[end];
    return (RecordCounts){to.points - from.points, to.waypoints - from.waypoints,
                          to.blas - from.blas};
}

static int chunk_end(const TableWriting *writing, int first)
{
    return first + CHUNK_PIECES < writing->piece_count ? first + CHUNK_PIECES
                                                       : writing->piece_count;
}

static BlaLayout chunk_layout(const TableWriting *writing, int first)
{
    return bla_layout(writing->map, writing->spec,
                      counts_between(writing, first, chunk_end(writing, first)));
}

/* In the table, unless it is given a block of its own. */
static Load open_load(const Writer *writer, int first, unsigned char *block)
{
    const TableWriting *writing = writer->writing;
    int end = chunk_end(writing, first);
    Load load = {writer->table, first, end,
                 extents(writing->map, writing->spec, writing->bounds[first]),
                 extents(writing->map, writing->spec, writing->bounds[end])};
    if (!block)
        return load;
    load.chunk.memory = block;
    load.chunk.layout = chunk_layout(writing, first);
    for (size_t i = 0; i < MOST_ARRAYS; i++)
        *offset_in(&load.chunk.layout, load.before.of[i]) -= load.before.of[i].bytes;
    return load;
}

/* The table, which is all in this load, goes in one call: a call to a GPU's driver costs as much as
 * copying a thousand points. So the gaps between its arrays go too. */
static bool send_whole(Writer *writer, Load *load)
{
    const TableStore *store = writer->writing->store;
    Chunk *chunk = &load->chunk;
    for (size_t i = 0; i < MOST_ARRAYS; i++) {
        size_t end = *offset_in(&chunk->layout, load->through.of[i]) + load->through.of[i].bytes;
        memset(chunk->memory + end, 0, -end % ARRAY_ALIGNMENT);
    }
    return store->upload(store->context, writer->table.memory, chunk->memory, chunk->layout.size,
                         writer->err);
}

static bool send_load(Writer *writer, Load *load)
{
    const TableStore *store = writer->writing->store;
    Chunk *table = &writer->table;
    if (load->end - load->first == writer->writing->piece_count)
        return send_whole(writer, load);
    for (size_t i = 0; i < MOST_ARRAYS; i++) {
        Extent skipped = load->before.of[i];
        size_t to = *offset_in(&table->layout, skipped) + skipped.bytes;
        size_t from = *offset_in(&load->chunk.layout, skipped) + skipped.bytes;
        size_t bytes = load->through.of[i].bytes - skipped.bytes;
        if (bytes && !store->upload(store->context, table->memory + to, load->chunk.memory + from,
                                    bytes, writer->err))
            return false;
    }
    return true;
}

static int upload_tasks(const Writer *writer)
{
    return writer->sent.end > writer->sent.first;
}

/* The first task uploads the last chunk, if there is one, and the others make this one. */
static void run_task(void *context, int task)
{
    Writer *writer = context;
    const TableWriting *writing = writer->writing;
    int piece = writer->made.first + task - upload_tasks(writer);
    if (task == 0 && upload_tasks(writer))
        writer->failed = !send_load(writer, &writer->sent);
    else
        writing->put_piece(writing->context, writer->made.chunk, piece);
}

/* `blocks` is NULL, or has room for two chunks of `bytes`, which take turns. */
static bool write_chunks(Writer *writer, unsigned char *blocks, size_t bytes,
                         const Monitor *monitor)
{
    const TableWriting *writing = writer->writing;
    for (int first = 0; first < writing->piece_count; first += CHUNK_PIECES) {
        size_t turn = (size_t)first / CHUNK_PIECES % 2;
        writer->made = open_load(writer, first, blocks ? blocks + turn * bytes : NULL);
        pool_run(writing->pool, writer->made.end - first + upload_tasks(writer), run_task, writer);
        if (writer->failed || !monitor_report(monitor, "BLA table", 1, writer->err))
            return false;
        if (blocks)
            writer->sent = writer->made;
    }
    return !writer->sent.chunk.memory || send_load(writer, &writer->sent);
}

static bool out_of_memory(const TableWriting *writing, Error *err)
{
    RecordCounts all = writing->bounds[writing->piece_count];
    return error_set(err, ERROR_FAILED,
                     "no memory for the table of an orbit of %zu points; lower --iterations",
                     all.points + all.waypoints);
}

static bool write_and_upload(Writer *writer, const Monitor *monitor)
{
    const TableWriting *writing = writer->writing;
    size_t bytes = 0;
    for (int first = 0; first < writing->piece_count; first += CHUNK_PIECES) {
        size_t size = chunk_layout(writing, first).size;
        bytes = size > bytes ? size : bytes;
    }
    size_t both = writing->piece_count > CHUNK_PIECES ? 2 * bytes : bytes;
    unsigned char *blocks = memory_large(both);
    if (!blocks)
        return out_of_memory(writing, writer->err);
    memory_prefer_huge_pages(blocks, both);
    bool ok = write_chunks(writer, blocks, bytes, monitor);
    free(blocks);
    return ok;
}

bool table_write(BlaTable *table, const TableWriting *writing, const Monitor *monitor, Error *err)
{
    const TableStore *store = writing->store;
    BlaLayout layout =
        bla_layout(writing->map, writing->spec, writing->bounds[writing->piece_count]);
    unsigned char *memory =
        store->reserve(store->context, layout.size, store->upload ? err : &(Error){0});
    if (!memory)
        return !store->upload && out_of_memory(writing, err);
    table->memory = memory;
    table->layout = layout;
    Writer writer = {
        .writing = writing, .table = {memory, layout, writing->spec.float_bits}, .err = err};
    if (store->upload)
        return write_and_upload(&writer, monitor);
    memory_prefer_huge_pages(memory, layout.size);
    return write_chunks(&writer, NULL, 0, monitor);
}
