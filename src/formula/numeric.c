#include "formula/numeric.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

/* Adding 0 makes a negative zero positive, which puts a branch cut's own points on its upper side.
 */
static double complex to_complex(Numeric a)
{
    return __builtin_complex(a.re + 0.0, a.im + 0.0);
}

static Numeric from_complex(double complex a)
{
    return (Numeric){creal(a), cimag(a)};
}

static bool is_zero(Numeric a)
{
    return a.re == 0 && a.im == 0;
}

static Numeric product(Numeric a, Numeric b)
{
    return (Numeric){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* Dividing by a real number rounds once, so that 6/3 is whole. */
static Numeric quotient(Numeric a, Numeric b)
{
    return b.im == 0 ? (Numeric){a.re / b.re, a.im == 0 ? 0 : a.im / b.re}
                     : from_complex(to_complex(a) / to_complex(b));
}

static Numeric whole_power(Numeric a, int n)
{
    if (n == 1)
        return a;
    Numeric even = whole_power(product(a, a), n / 2);
    return n % 2 ? product(even, a) : even;
}

static Numeric logarithm(Numeric a)
{
    return is_zero(a) ? a : from_complex(clog(to_complex(a)));
}

static Numeric apply_unary(Op op, int n, Numeric a)
{
    /* clang-format off */
    switch (op) {
    case OP_NEG:    return (Numeric){-a.re, -a.im};
    case OP_SQR:    return product(a, a);
    case OP_POWER:  return whole_power(a, n);
    case OP_EXP:    return from_complex(cexp(to_complex(a)));
    case OP_LOG:    return logarithm(a);
    case OP_SQRT:   return from_complex(csqrt(to_complex(a)));
    case OP_SIN:    return from_complex(csin(to_complex(a)));
    case OP_COS:    return from_complex(ccos(to_complex(a)));
    case OP_TAN:    return from_complex(ctan(to_complex(a)));
    case OP_SINH:   return from_complex(csinh(to_complex(a)));
    case OP_COSH:   return from_complex(ccosh(to_complex(a)));
    case OP_TANH:   return from_complex(ctanh(to_complex(a)));
    case OP_CONJ:   return (Numeric){a.re, -a.im};
    case OP_FLIP:   return (Numeric){a.im, a.re};
    case OP_REAL:   return (Numeric){a.re, 0};
    case OP_IMAG:   return (Numeric){a.im, 0};
    case OP_ABS:    return (Numeric){fabs(a.re), fabs(a.im)};
    case OP_ABS_RE: return (Numeric){fabs(a.re), a.im};
    case OP_ABS_IM: return (Numeric){a.re, fabs(a.im)};
    case OP_NORM:   return (Numeric){a.re * a.re + a.im * a.im, 0};
    case OP_CABS:   return (Numeric){hypot(a.re, a.im), 0};
    case OP_FLOOR:  return (Numeric){floor(a.re), floor(a.im)};
    case OP_TRUNC:  return (Numeric){trunc(a.re), trunc(a.im)};
    default:        abort();
    }
    /* clang-format on */
}

static Numeric general_power(Numeric a, Numeric b)
{
    return is_zero(a) ? a : from_complex(cexp(to_complex(product(b, logarithm(a)))));
}

Numeric numeric_apply(Op op, int n, Numeric a, Numeric b, Numeric c)
{
    /* clang-format off */
    switch (op) {
    case OP_ADD:        return (Numeric){a.re + b.re, a.im + b.im};
    case OP_SUB:        return (Numeric){a.re - b.re, a.im - b.im};
    case OP_MUL:        return product(a, b);
    case OP_DIV:        return quotient(a, b);
    case OP_POW:        return general_power(a, b);
    case OP_LESS:       return (Numeric){a.re < b.re, 0};
    case OP_LESS_EQUAL: return (Numeric){a.re <= b.re, 0};
    case OP_EQUAL:      return (Numeric){a.re == b.re, 0};
    case OP_NOT_EQUAL:  return (Numeric){a.re != b.re, 0};
    case OP_AND:        return (Numeric){a.re != 0 && b.re != 0, 0};
    case OP_OR:         return (Numeric){a.re != 0 || b.re != 0, 0};
    case OP_SELECT:     return a.re != 0 ? b : c;
    default:            return apply_unary(op, n, a);
    }
    /* clang-format on */
}
