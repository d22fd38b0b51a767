/* Spans form a binary tree. An offset stops being small beside Z first where the orbit dips towards
 * 0, so the deeper a dip is, the higher in the tree it divides two spans. A sample then goes from
 * one dip that matters to it to the next in a single skip. Between equal dips the tree is balanced.
 */
#include "orbit/spans.h"

#include "base/memory.h"

#include <stdlib.h>

#define LEAF_LENGTH 16
/* Points with a smaller exponent are dips. */
#define DIP_EXPONENT (-6)
#define UNCROSSABLE INT32_MAX

typedef struct {
    Orbit orbit;
    Map map;
    uint32_t base;
    double log2_linear_share; /* an offset below this share of |Z| makes a step linear */
    SpanList *list;
    SpanList open; /* a stack of consecutive spans that may yet be joined */
} Builder;

static bool push(SpanList *list, Span span, Error *err)
{
    if (list->count == list->capacity) {
        size_t capacity = list->capacity ? 2 * list->capacity : 256;
        Span *spans = memory_resize_large(list->spans, capacity, sizeof *spans);
        if (!spans)
            return error_set(err, ERROR_FAILED, "no memory for a table of %zu skips", capacity);
        list->spans = spans;
        list->capacity = capacity;
    }
    list->spans[list->count++] = span;
    return true;
}

/* How strongly the point resists being inside a span. */
static int32_t depth_at(const Builder *builder, uint32_t index)
{
    if (index == 0 || index == builder->orbit.length || ends_a_stage(index))
        return UNCROSSABLE;
    int exponent = builder->orbit.points[index].exponent;
    return exponent < DIP_EXPONENT ? (DIP_EXPONENT - exponent + 1) / 2 : 0;
}

/* log2 of the largest offset for which the step from this point is linear. */
static inline double linear_limit(const Builder *builder, uint32_t index, double log2_size)
{
    double limit = log2_size + builder->log2_linear_share;
    if (!builder->orbit.squares)
        return limit;
    /* Z^2 moves by 2 Z d, and must not cross a fold. The rest of the 4 bits allows for the
     * looseness of the limits, and for q and dc adding up. */
    WideParts square = builder->orbit.squares[index];
    if (builder->map.re == FOLD_ABS)
        limit = smaller(limit, square.x_exponent - log2_size - 4);
    if (builder->map.im == FOLD_ABS)
        limit = smaller(limit, square.y_exponent - log2_size - 4);
    return limit;
}

/* Makes `span` take in the step that follows it, linearised. What comes after that step holds for
 * offsets below `next_limit`. */
static inline void absorb_step(const Builder *builder, Span *span, double next_limit)
{
    uint32_t index = span->start + span->length;
    WideComplex z = builder->orbit.points[index];
    const WideParts *square = builder->orbit.squares ? &builder->orbit.squares[index] : NULL;
    WideMatrix slope = wide_step_slope(builder->map, z, square);
    double log2_size = wide_log2(z);
    double limit =
        smaller(linear_limit(builder, index, log2_size), next_limit - wide_log2_gain(slope));
    span->q_limit = smaller(span->q_limit, limit - wide_log2_gain(span->a));
    span->dc_limit = smaller(span->dc_limit, limit - wide_log2_gain(span->b));
    span->closest = smaller(span->closest, log2_size);
    span->a = wide_product(slope, span->a);
    span->b = wide_product(slope, span->b);
}

/* A leaf is short and has no dip inside, so its mantissas stay in range until its end. */
__attribute__((flatten)) static Span make_leaf(const Builder *builder, uint32_t start)
{
    Span span = {WIDE_IDENTITY, WIDE_IDENTITY, INFINITY, INFINITY, INFINITY, start, 1};
    for (; span.length < LEAF_LENGTH && depth_at(builder, start + span.length) == 0;
         span.length++) {
        absorb_step(builder, &span, INFINITY);
        span.b = wide_sum(span.b, WIDE_IDENTITY);
    }
    span.a = wide_normalised(span.a);
    span.b = wide_normalised(span.b);
    return span;
}

static Span join(const Builder *builder, Span first, const Span *second)
{
    absorb_step(builder, &first, second->q_limit);
    first.a = wide_normalised(wide_product(second->a, first.a));
    first.b = wide_normalised(wide_sum(wide_product(second->a, first.b), second->b));
    first.dc_limit = smaller(first.dc_limit, second->dc_limit);
    first.closest = smaller(first.closest, second->closest);
    first.length += second->length;
    return first;
}

static bool emit(Builder *builder, Span span, Error *err)
{
    span.start += builder->base;
    return span.length == 1 || push(builder->list, span, err);
}

/* Joins open spans across every point that is shallower than the one at which the last ends. */
static bool join_open_spans(Builder *builder, int32_t end_depth, Error *err)
{
    SpanList *open = &builder->open;
    for (; open->count >= 2; open->count--) {
        Span *second = &open->spans[open->count - 1];
        Span *first = second - 1;
        int32_t depth = depth_at(builder, second->start);
        bool balanced =
            depth != UNCROSSABLE && 3 * (uint64_t)second->length >= 2 * (uint64_t)first->length;
        if (depth > end_depth || (depth == end_depth && !balanced))
            break;
        *first = join(builder, *first, second);
        if (!emit(builder, *first, err))
            return false;
    }
    return true;
}

bool spans_find(SpanList *list, Orbit orbit, Map map, uint32_t base, int log2_epsilon,
                const Monitor *monitor, Error *err)
{
    /* The term left out is (p - 1) d / 2Z of the linear one. */
    Builder builder = {orbit, map, base, log2_epsilon + log2(2.0 / (map.power - 1)), list, {0}};
    bool ok = true;
    for (uint32_t index = 0; ok && index < orbit.length;) {
        Span leaf = make_leaf(&builder, index);
        index += leaf.length;
        ok = emit(&builder, leaf, err) && push(&builder.open, leaf, err) &&
             join_open_spans(&builder, depth_at(&builder, index), err) &&
             monitor_report(monitor, "skip table", (double)index / orbit.length, err);
    }
    free(builder.open.spans);
    return ok;
}
