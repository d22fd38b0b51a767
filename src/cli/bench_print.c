#include "cli/bench.h"

#include "formats/toml.h"

#include <stdio.h>
#include <stdlib.h>

static const char *precision_name(const BenchResult *result)
{
    if (result->float_bits == 0)
        return "mixed";
    return result->float_bits == 64 ? "double" : "single";
}

static BenchResult total_of(const BenchRow *rows, int count)
{
    BenchResult total = {.float_bits = rows[0].result.float_bits};
    for (int i = 0; i < count; i++) {
        const BenchResult *row = &rows[i].result;
        if (row->float_bits != total.float_bits)
            total.float_bits = 0;
        total.reference_ms += row->reference_ms;
        total.table_ms += row->table_ms;
        total.iterate_ms += row->iterate_ms;
        total.colour_ms += row->colour_ms;
        total.cold_ms += row->cold_ms;
        total.frame_p50_ms += row->frame_p50_ms;
        total.frame_p99_ms += row->frame_p99_ms;
        total.frame_max_ms += row->frame_max_ms;
        total.blur += row->blur / count;
        total.baseline_ms += row->baseline_ms;
    }
    return total;
}

static void print_time(double ms)
{
    int decimals = 3 - (ms >= 1) - (ms >= 10) - (ms >= 100);
    printf(" %9.*f", decimals, ms);
}

static void print_row(const BenchDesc *desc, const char *name, const BenchResult *result)
{
    printf("%-14s %-9s", name, precision_name(result));
    print_time(result->reference_ms);
    print_time(result->table_ms);
    print_time(result->cold_ms);
    print_time(result->iterate_ms);
    print_time(result->colour_ms);
    print_time(result->frame_p50_ms);
    print_time(result->frame_p99_ms);
    print_time(result->frame_max_ms);
    if (desc->frames == BENCH_FLIGHT)
        printf(" %6.2f", result->blur);
    if (desc->baseline) {
        print_time(result->baseline_ms);
        printf(" %7.1fx", result->baseline_ms / result->iterate_ms);
    }
    putchar('\n');
}

void bench_print_table(const BenchDesc *desc, const BenchRow *rows, int count)
{
    static const char *const frames[] = {"off screen", "in a window", "in flight"};
    printf("%s\n%dx%d, frames %s, times in milliseconds\n\n", desc->device->name,
           desc->scene->width, desc->scene->height, frames[desc->frames]);
    printf("%-14s %-9s %9s %9s %9s %9s %9s %9s %9s %9s%s%s\n", "scene", "precision", "reference",
           "table", "new view", "iterate", "colour", "frame p50", "p99", "max",
           desc->frames == BENCH_FLIGHT ? "   blur" : "",
           desc->baseline ? "  baseline speed-up" : "");
    for (int i = 0; i < count; i++)
        print_row(desc, rows[i].name, &rows[i].result);
    BenchResult total = total_of(rows, count);
    if (count > 1)
        print_row(desc, "total", &total);
}

static void print_members(const BenchDesc *desc, const BenchResult *result)
{
    printf("\"precision\": \"%s\", \"reference_ms\": %.4f, \"table_ms\": %.4f, "
           "\"iterate_ms\": %.4f, \"colour_ms\": %.4f, \"cold_ms\": %.4f, "
           "\"frame_ms\": {\"p50\": %.4f, \"p99\": %.4f, \"max\": %.4f}",
           precision_name(result), result->reference_ms, result->table_ms, result->iterate_ms,
           result->colour_ms, result->cold_ms, result->frame_p50_ms, result->frame_p99_ms,
           result->frame_max_ms);
    if (desc->frames == BENCH_FLIGHT)
        printf(", \"blur\": %.4f", result->blur);
    if (desc->baseline)
        printf(", \"baseline_ms\": %.4f", result->baseline_ms);
}

void bench_print_json(const BenchDesc *desc, const BenchRow *rows, int count)
{
    /* A TOML string is a JSON string too. */
    char *device = toml_quote(desc->device->name);
    printf("{\"device\": %s, ", device);
    free(device);
    BenchResult total = total_of(rows, count);
    print_members(desc, &total);
    if (count > 1) {
        printf(", \"scenes\": [");
        for (int i = 0; i < count; i++) {
            printf("%s\n  {\"name\": \"%s\", ", i ? "," : "", rows[i].name);
            print_members(desc, &rows[i].result);
            putchar('}');
        }
        putchar(']');
    }
    puts("}");
}
