#include "orbit/bla_node.h"

#include "kernel/job.h"

/* log2 of the share of |Z| below which an offset makes a step linear. The term left out is
 * (p - 1) d / 2Z of the linear one. */
static inline double linear_share(const BlaSource *source)
{
    int power = source->map.power;
    return source->log2_epsilon + (power == 2 ? 1 : quick_log2(2.0 / (power - 1)));
}

/* log2 of the largest offset for which the step from this point is linear. */
static inline double linear_radius(const BlaSource *source, uint32_t index, double log2_size)
{
    double limit = log2_size + linear_share(source);
    if (!source->orbit.squares)
        return limit;
    /* Z^2 moves by 2 Z d, and must not cross a fold. The rest of the 4 bits allows for the
     * looseness of the radii, and for q and dc adding up. */
    FloatexpParts square = source->orbit.squares[index];
    if (source->map.re == FOLD_ABS)
        limit = smaller(limit, square.x_exponent - log2_size - 4);
    if (source->map.im == FOLD_ABS)
        limit = smaller(limit, square.y_exponent - log2_size - 4);
    return limit;
}

/* Makes `node` take in the step that follows it, linearised. What comes after that step holds for
 * offsets below `next_radius`. */
static inline void absorb_step(const BlaSource *source, BlaNode *node, double next_radius)
{
    const Orbit *orbit = &source->orbit;
    uint32_t index = node->start + node->length;
    FloatexpComplex z = orbit->points[index];
    FloatexpMatrix slope =
        floatexp_step_jacobian(source->map, z, orbit->squares ? &orbit->squares[index] : NULL);
    double log2_size = floatexp_log2(z);
    double limit =
        smaller(linear_radius(source, index, log2_size), next_radius - floatexp_log2_gain(slope));
    node->q_radius = smaller(node->q_radius, limit - floatexp_log2_gain(node->a));
    node->dc_radius = smaller(node->dc_radius, limit - floatexp_log2_gain(node->b));
    node->closest = smaller(node->closest, log2_size);
    node->a = floatexp_product(slope, node->a);
    node->b = floatexp_product(slope, node->b);
}

static FloatexpMatrix conformal(double x, double y)
{
    return (FloatexpMatrix){x, -y, y, x, 0};
}

/* What absorb_step would make of z^2 + c, but faster: A and B are complex numbers, and
 * no logarithm is taken until the end. */
static void fill_quadratic_leaf(BlaNode *leaf, const BlaSource *source, uint32_t length)
{
    double a[2] = {1, 0};
    double b[2] = {1, 0};
    double a_norm = 1;
    /* The most that |A|^2 / |2Z|^2, |B|^2 / |2Z|^2 and 1 / |2Z|^2 have been. */
    double a_worst = 0;
    double b_worst = 0;
    double z_worst = 0;
    const FloatexpComplex *z = source->orbit.points + leaf->start;
    for (uint32_t k = 1; k < length; k++) {
        double twice = quick_exp2(z[k].exponent + 1);
        double x = z[k].x * twice;
        double y = z[k].y * twice;
        double norm = x * x + y * y;
        double per_norm = 1 / norm;
        a_worst = larger(a_worst, a_norm * per_norm);
        b_worst = larger(b_worst, (b[0] * b[0] + b[1] * b[1]) * per_norm);
        z_worst = larger(z_worst, per_norm);
        a_norm *= norm;
        double a_x = a[0] * x - a[1] * y;
        double b_x = b[0] * x - b[1] * y + 1;
        a[1] = a[0] * y + a[1] * x;
        b[1] = b[0] * y + b[1] * x;
        a[0] = a_x;
        b[0] = b_x;
    }
    leaf->a = conformal(a[0], a[1]);
    leaf->b = conformal(b[0], b[1]);
    leaf->q_radius = source->log2_epsilon - 0.5 * quick_log2(a_worst);
    leaf->dc_radius = source->log2_epsilon - 0.5 * quick_log2(b_worst);
    leaf->closest = -1 - 0.5 * quick_log2(z_worst);
    leaf->length = length;
}

/* A leaf is short and has no dip inside, so its mantissas stay in range until its end. */
__attribute__((flatten)) void bla_make_leaf(BlaNode *leaf, const BlaSource *source, uint32_t start,
                                            uint32_t length)
{
    BlaNode node = {.a = FLOATEXP_IDENTITY,
                    .b = FLOATEXP_IDENTITY,
                    .q_radius = INFINITY,
                    .dc_radius = INFINITY,
                    .closest = INFINITY,
                    .start = start,
                    .length = 1,
                    .depth = dip_depth(source->orbit.points[start])};
    if (length > 1 && map_shape(source->map) == SHAPE_QUADRATIC)
        fill_quadratic_leaf(&node, source, length);
    for (; node.length < length; node.length++) {
        absorb_step(source, &node, INFINITY);
        node.b = floatexp_sum(node.b, FLOATEXP_IDENTITY);
    }
    node.a = floatexp_normalised(node.a);
    node.b = floatexp_normalised(node.b);
    *leaf = node;
}

__attribute__((flatten)) void bla_merge(BlaNode *merged, const BlaSource *source,
                                        const BlaNode *first, const BlaNode *second)
{
    BlaNode node = *first;
    absorb_step(source, &node, second->q_radius);
    node.a = floatexp_normalised(floatexp_product(second->a, node.a));
    node.b = floatexp_normalised(floatexp_sum(floatexp_product(second->a, node.b), second->b));
    node.dc_radius = smaller(node.dc_radius, second->dc_radius);
    node.closest = smaller(node.closest, second->closest);
    node.length += second->length;
    node.longer = NULL;
    *merged = node;
}
