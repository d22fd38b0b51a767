/* Folds and the loops of a power take half of a step's time, unless the Map is a constant. So the
 * busiest kernels are compiled for each of the usual ones. */
#pragma once

struct AnyMap {
    static __device__ KernelParams fix(KernelParams params)
    {
        return params;
    }
};

/* A POWER of 0 stands for any. */
template <int POWER, Fold RE = FOLD_KEEP, Fold IM = FOLD_KEEP>
struct ConstantMap {
    static constexpr Shape SHAPE = RE != FOLD_KEEP || IM != FOLD_KEEP ? SHAPE_FOLDED
                                   : POWER == 2                       ? SHAPE_QUADRATIC
                                                                      : SHAPE_POWER;

    static __device__ KernelParams fix(KernelParams params)
    {
        params.map = {POWER ? POWER : params.map.power, RE, IM};
        return params;
    }
};

/* What `choose` returns for the ConstantMap that stands for `map`. */
template <typename Choose>
const WalkKernel *kernel_for_map(Map map, Choose choose)
{
    if (map.re == FOLD_ABS)
        return choose(ConstantMap<2, FOLD_ABS, FOLD_KEEP>{});
    if (map.im == FOLD_ABS)
        return choose(ConstantMap<2, FOLD_KEEP, FOLD_ABS>{});
    if (map.im == FOLD_NEGATE)
        return choose(ConstantMap<2, FOLD_KEEP, FOLD_NEGATE>{});
    switch (map.power) {
    case 2:
        return choose(ConstantMap<2>{});
    case 3:
        return choose(ConstantMap<3>{});
    case 4:
        return choose(ConstantMap<4>{});
    default:
        return choose(ConstantMap<0>{});
    }
}
