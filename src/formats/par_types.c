/* The meanings are those of Iterated Dynamics 1.5, which continues Fractint. */
#include "formats/par_types.h"

#include "base/memory.h"
#include "base/str.h"
#include "formats/text.h"

#include <complex.h>
#include <math.h>

#define SETTLING_STEPS 500
#define LONGEST_CYCLE 10
#define CYCLE_TOLERANCE 1e-4 /* Fractint's is a pixel */

#define SMALL "-2/2/-1.5/1.5"
#define SHIFTED "-2.5/1.5/-1.5/1.5"
#define MIDDLE "-4/4/-3/3"
#define LARGE "-8/8/-6/6"

#define PARAMETER SEEDING_PARAMETER
#define JULIA SEEDING_JULIA
#define FREE SEEDING_FREE

/* A row leaves out the members that it has no use for. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* clang-format off */
#define BARNSLEY_1 {"if (real(z) >= 0)\nz = (z - 1)*c\nelse\nz = (z + 1)*c\nendif"}
#define BARNSLEY_2 {"if (imag(z*c) >= 0)\nz = (z - 1)*c\nelse\nz = (z + 1)*c\nendif"}
#define BARNSLEY_3 {"if (real(z) > 0)\nz = z^2 - 1\nelse\nz = z^2 - 1 + c*real(z)\nendif"}

#define SHIFTED_SUM {"if (|z| < real(p2))\nz = fn1(z) + c\nelse\nz = fn2(z) + c\nendif"}
#define SHIFTED_PRODUCT {"if (|z| < real(p2))\nz = c*fn1(z)\nelse\nz = c*fn2(z)\nendif"}

#define LAMBDA_WHILE(test) {"c*fn1(z)", NULL, test, true}
#define LAMBDA_SINE LAMBDA_WHILE("abs(imag(z)) < sqrt(limit)")
#define LAMBDA_SINH LAMBDA_WHILE("abs(real(z)) < sqrt(limit)")
#define LAMBDA_EXP(x, y) LAMBDA_WHILE("abs(real(z)) < " x " && abs(imag(z)) < " y \
                                      " && (real(z) < limit || cos(imag(z)) < 0)")
#define LAMBDA_OTHER LAMBDA_WHILE("abs(real(z)) < sqrt(limit) && abs(imag(z)) < sqrt(limit)")

#define MAGNET_WHILE "&& |z - 1| >= 1/32768"
#define MAGNET_1 {"((z^2 + c - 1)/(2*z + c - 2))^2", NULL, MAGNET_WHILE}
#define MAGNET_2 {"((z^3 + 3*(c - 1)*z + (c - 1)*(c - 2))/" \
                  "(3*z^2 + 3*(c - 2)*z + (c - 1)*(c - 2) + 1))^2", NULL, MAGNET_WHILE}

#define MANOWAR {"next = z^2 + old + c\nold = z\nz = next", "old = pixel"}
#define MARKS(base, power) {"k*z^2 + c", "n = " power ", k = 1\nif (n > 1)\nk = " base "^(n - 1)\nendif"}

#define PHOENIX(a, b, degree) { \
    "if (n >= 2)\nnext = z^(n - 1)*(z + a)\nelseif (n <= -3)\nnext = z^(-n - 2)*(z^2 + a)\n" \
    "else\nnext = z^2 + a\nendif\nnext = next + b*old\nold = z\nz = next", \
    "a = " a ", b = " b ", n = trunc(real(" degree ")), old = 0"}

/* Where it stops, z is left at its power, which is what Fractint colours by. */
#define NEWTON(degree, root, bound, last) { \
    "w = z^(n - 1)\nif (|w*z - root| < bound)\ngoing = 0\nz = " last "\n" \
    "else\ngoing = 1\nz = ((n - 1)*w*z + root)/(n*w)\nendif", \
    degree "\nroot = " root ", bound = " bound, "going"}
#define WHOLE_NEWTON(last) \
    NEWTON("n = trunc(real(p1))\nif (n < 2)\nn = 3\nendif", "1", "0.3*pi/n", last)
#define COMPLEX_NEWTON(last) NEWTON("n = p1", "p2", "0.001", last)

/* Slices of four dimensions, of which w holds the second pair. */
#define QUATERNION(setup) {"size = |z| + |w|\nnext = z^2 - |w| + c\nw = 2*real(z)*w + p2\nz = next", \
                           setup, "size <= limit"}
#define HYPERCOMPLEX(setup) { \
    "a = fn1(z + (0,1)*w)\nb = fn1(z - (0,1)*w)\nz = (a + b)/2 + c\nw = (a - b)/(0,2) + p2", \
    setup, "|z| + |w| <= limit"}

static const ParType types[] = {
    {"mandel", PARAMETER, {"z^2 + c"}, 4, SHIFTED, .traits = TYPE_BOOK_START},
    {"julia", JULIA, {"z^2 + c"}, 4, SMALL, "0.3/0.6"},
    {"mandel4", PARAMETER, {"z^4 + c"}, 4, SMALL, .traits = TYPE_BOOK_START},
    {"julia4", JULIA, {"z^4 + c"}, 4, SMALL, "0.6/0.55"},
    {"manzpower", PARAMETER, {"z^p2 + c"}, 4, SHIFTED, "0/0/2/0"},
    {"julzpower", JULIA, {"z^p2 + c"}, 4, SMALL, "0.3/0.6/2/0"},
    {"manzzpwr", PARAMETER, {"z^z + z^trunc(real(p2)) + c"}, 4, SHIFTED, "0/0/2"},
    {"julzzpwr", JULIA, {"z^z + z^trunc(real(p2)) + c"}, 4, SMALL, "-0.3/0.3/2"},
    {"mandellambda", PARAMETER, {"c*z*(1 - z)"}, 4, "-3/5/-3/3", NULL, "0.5", TYPE_BOOK_START},
    {"lambda", JULIA, {"c*z*(1 - z)"}, 4, "-1.5/2.5/-1.5/1.5", "0.85/0.6"},
    {"burning-ship", PARAMETER,
     {"if (n == 2)\nz = abs(z)^2 + conj(c)\nelse\nz = conj(abs(z))^n + c\nendif",
      "n = trunc(real(p2))"}, 4, "-2.5/1.5/-1.2/1.8", "0/0/2"},
    {"dividebrot5", FREE,
     {"z^2/(exp((2 - trunc(real(p1)))*log(z)) + imag(p1) + 1e-20) + pixel", "z = 0"},
     16, SHIFTED, "2/0"},
    {"tetrate", PARAMETER, {"c^z"}, 4, SMALL},

    {"barnsleym1", PARAMETER, BARNSLEY_1, 4, SMALL},
    {"barnsleyj1", JULIA, BARNSLEY_1, 4, SMALL, "0.6/1.1"},
    {"barnsleym2", PARAMETER, BARNSLEY_2, 4, SMALL},
    {"barnsleyj2", JULIA, BARNSLEY_2, 4, SMALL, "0.6/1.1"},
    {"barnsleym3", PARAMETER, BARNSLEY_3, 4, SMALL},
    {"barnsleyj3", JULIA, BARNSLEY_3, 4, SMALL, "0.1/0.36"},
    {"sierpinski", FREE,
     {"if (imag(z) > 0.5)\nz = 2*z - (0,1)\nelseif (real(z) > 0.5)\nz = 2*z - 1\n"
      "else\nz = 2*z\nendif"}, 127, "-1.333333/2.133333/-0.9/1.7"},

    {"manfn+zsqrd", PARAMETER, {"fn1(z) + z^2 + c"}, 4, SHIFTED, .traits = TYPE_BOOK_START},
    {"julfn+zsqrd", JULIA, {"fn1(z) + z^2 + c"}, 4, SMALL, "-0.5/0.5"},
    {"manfn+exp", PARAMETER, {"fn1(z) + exp(z) + c"}, 4, LARGE},
    {"julfn+exp", JULIA, {"fn1(z) + exp(z) + c"}, 4, MIDDLE},
    {"fn(z)+fn(pix)", PARAMETER, {"fn1(z) + p2*fn2(c)"}, 64, "-3.6/3.6/-2.7/2.7", "0/0/1/0"},
    {"fn(z*z)", FREE, {"fn1(z^2)"}, 4, MIDDLE},
    {"fn*fn", FREE, {"fn1(z)*fn2(z)"}, 64, MIDDLE},
    {"fn*z+z", FREE, {"p1*z*fn1(z) + p2*z"}, 64, MIDDLE, "1/0/1/0"},
    {"fn+fn", FREE, {"p1*fn1(z) + p2*fn2(z)"}, 64, MIDDLE, "1/0/1/0"},
    {"sqr(fn)", FREE, {"fn1(z)^2"}, 64, MIDDLE},
    {"sqr(1/fn)", FREE, {"(1/fn1(z))^2"}, 64, MIDDLE},
    {"mandel(fn||fn)", PARAMETER, SHIFTED_SUM, 64, MIDDLE, "0/0/0.5"},
    {"julia(fn||fn)", JULIA, SHIFTED_SUM, 64, MIDDLE, "0/0/8"},
    {"manlam(fn||fn)", PARAMETER, SHIFTED_PRODUCT, 64, MIDDLE, "0/0/10"},
    {"lambda(fn||fn)", JULIA, SHIFTED_PRODUCT, 64, MIDDLE, "1/0.1/1"},

    {"mandelfn", PARAMETER, LAMBDA_SINE, 64, LARGE, .functions = "sin cosxx"},
    {"mandelfn", PARAMETER, LAMBDA_SINH, 64, LARGE, .functions = "sinh cosh"},
    {"mandelfn", PARAMETER, LAMBDA_EXP("640", "1e8"), 64, LARGE, .last_release = 2002, .functions = "exp"},
    {"mandelfn", PARAMETER, LAMBDA_EXP("8", "1000"), 64, LARGE, .functions = "exp"},
    {"mandelfn", PARAMETER, LAMBDA_OTHER, 64, LARGE},
    {"lambdafn", JULIA, LAMBDA_SINE, 64, MIDDLE, "1/0.4", .functions = "sin cosxx cos"},
    {"lambdafn", JULIA, LAMBDA_SINH, 64, MIDDLE, "1/0.4", .functions = "sinh cosh"},
    {"lambdafn", JULIA, LAMBDA_EXP("640", "1e8"), 64, MIDDLE, "1/0.4", .last_release = 2002, .functions = "exp"},
    {"lambdafn", JULIA, LAMBDA_EXP("8", "1000"), 64, MIDDLE, "1/0.4", .functions = "exp"},
    {"lambdafn", JULIA, LAMBDA_OTHER, 64, MIDDLE, "1/0.4"},

    {"magnet1m", PARAMETER, MAGNET_1, 100, MIDDLE, NULL, "0", TYPE_BOOK_START},
    {"magnet1j", JULIA, MAGNET_1, 100, LARGE, .traits = TYPE_MAGNET_1},
    {"magnet2m", PARAMETER, MAGNET_2, 100, "-1.5/3.7/-1.95/1.95", NULL, "0", TYPE_BOOK_START},
    {"magnet2j", JULIA, MAGNET_2, 100, LARGE, .traits = TYPE_MAGNET_2},

    {"manowar", PARAMETER, MANOWAR, 4, SHIFTED, .traits = TYPE_BOOK_START},
    {"manowarj", JULIA, MANOWAR, 4, SHIFTED},
    {"spider", PARAMETER, {"z = z^2 + c\nc = c/2 + z"}, 4, SHIFTED, .traits = TYPE_BOOK_START},
    {"mandphoenix", PARAMETER, PHOENIX("real(c)", "imag(c)", "p2"), 4, SHIFTED},
    {"phoenix", JULIA, PHOENIX("real(c)", "imag(c)", "p2"), 4, SMALL, "0.56667/-0.5"},
    {"mandphoenixclx", PARAMETER, PHOENIX("c", "p2", "p3"), 4, SHIFTED, "0/0/0.5"},
    {"phoenixcplx", JULIA, PHOENIX("c", "p2", "p3"), 4, SMALL, "0.2/0/0.3"},

    {"marksmandel", PARAMETER, MARKS("z", "trunc(real(p2))"), 4, SMALL, "0/0/1"},
    {"marksjulia", JULIA, MARKS("c", "trunc(real(p2)) + 1 + (real(p2) == 0)"), 4, SMALL, "0.1/0.9/1",
     .last_release = 1824},
    {"marksjulia", JULIA, MARKS("c", "trunc(real(p2))"), 4, SMALL, "0.1/0.9/1"},
    {"cmplxmarksmand", PARAMETER, {"c^(p2 - 1)*z^2 + c"}, 4, SMALL, "0/0/1", .traits = TYPE_NO_INITORBIT},
    {"cmplxmarksjul", JULIA, {"c^(p2 - 1)*z^2 + c"}, 4, SMALL, "0.3/0.6/1"},
    {"marksmandelpwr", PARAMETER, {"k*fn1(z) + c", "k = z^(z - 1)"}, 4, SHIFTED, .traits = TYPE_BOOK_START},
    {"tim's_error", PARAMETER,
     {"w = fn1(z)\nx = real(w*k)\nz = x + flip(x*imag(k) - imag(w)*real(k)) + c", "k = z^(z - 1)"},
     4, "-2.9/4.3/-2.7/2.7", .traits = TYPE_BOOK_START},

    {"newton", FREE, WHOLE_NEWTON("w*z"), 0, SMALL, "3"},
    {"newtbasin", FREE, WHOLE_NEWTON("z"), 0, SMALL, "3", .traits = TYPE_BASINS},
    {"complexnewton", FREE, COMPLEX_NEWTON("w*z"), 0, SMALL, "3/0/1/0"},
    {"complexbasin", FREE, COMPLEX_NEWTON("z"), 0, SMALL, "3/0/1/0", .traits = TYPE_BASINS},
    {"halley", FREE,
     {"old = z\nw = z^(n - 1)\nf = w*z^2 - z\nslope = (n + 1)*w*z - 1\n"
      "z = z - relax*f/(slope - (n + 1)*n*w*f/(2*slope))",
      "n = trunc(real(p1))\nif (n < 2)\nn = 2\nendif\nrelax = imag(p1) + flip(imag(p2))",
      "abs((|z|) - (|old|)) >= real(p2)"}, 0, SMALL, "6/1/0.0001/0"},
    /* It stops within a pixel's height of the unit circle. */
    {"unity", FREE,
     {"m = 2 - |z|\nz = m^2*real(z) + flip(m*real(z))", "near = 2/(real(magxmag)*imag(scrnmax))",
      "|z| <= 2 && abs((|z|) - 1) >= near", true}, 0, SMALL},

    {"popcornjul", FREE,
     {"x = real(z), y = imag(z)\nz = z - real(p1)*(sin(y + tan(3*y)) + flip(sin(x + tan(3*x))))"},
     4, "-3/3/-2.25/2.25", "0.05/0/3/0", .last_release = 1960},
    {"popcornjul", FREE,
     {"x = real(z), y = imag(z)\nz = z - p1*fn1(y + fn2(p2*y)) - flip(p1*fn3(x + fn4(p2*x)))"},
     4, "-3/3/-2.25/2.25", "0.05/0/3/0"},
    {"volterra-lotka", FREE,
     {"v = real(z)*(1 - imag(z)) + flip(imag(z)*(real(z) - 1))\nw = z + imag(p1)*v\n"
      "z = z + real(p1)/2*(v + real(w)*(1 - imag(w)) + flip(imag(w)*(real(w) - 1)))"},
     256, "0/6/0/4.5", "0.739/0.739"},

    {"quat", FREE, QUATERNION("c = pixel, z = 0, w = 0"), 64, SMALL, .traits = TYPE_NO_INVERT},
    {"quatjul", JULIA, QUATERNION("w = p3"), 64, SMALL, "-0.745/0/0.113/0.05", .traits = TYPE_NO_INVERT},
    {"hypercomplex", FREE, HYPERCOMPLEX("c = pixel, z = 0, w = 0"), 64, SMALL, .traits = TYPE_NO_INVERT},
    {"hypercomplexj", JULIA, HYPERCOMPLEX("w = p3"), 64, SMALL, "-0.745/0/0.113/0.05",
     .traits = TYPE_NO_INVERT},
};
/* clang-format on */

const ParType *par_type_find(const char *name, const char *function, int release)
{
    for (const ParType *type = types; type < types + COUNT_OF(types); type++)
        if (str_equal_any_case(name, type->name) &&
            (!type->last_release || release <= type->last_release) &&
            (!type->functions || text_is_among(function, type->functions)))
            return type;
    return NULL;
}

static double complex magnet_step(const ParType *type, double complex z, double complex c)
{
    double complex product = (c - 1) * (c - 2);
    double complex root =
        type->traits & TYPE_MAGNET_1
            ? (z * z + c - 1) / (2 * z + c - 2)
            : (z * z * z + 3 * (c - 1) * z + product) / (3 * z * z + 3 * (c - 2) * z + product + 1);
    return root * root;
}

char *par_type_test(const ParType *type, double re, double im)
{
    if (!(type->traits & (TYPE_MAGNET_1 | TYPE_MAGNET_2)))
        return NULL;
    double complex z = 0;
    double complex settled = 0;
    for (int n = 1; n < SETTLING_STEPS + LONGEST_CYCLE; n++) {
        z = magnet_step(type, z, re + im * I);
        if (!(cabs(z) < sqrt(type->limit)) || z == 1)
            return NULL;
        if (n < SETTLING_STEPS)
            settled = z;
        else if (cabs(z - settled) < CYCLE_TOLERANCE)
            return text_format(MAGNET_WHILE " && |z - (%.9g, %.9g)| >= 1/32768", creal(z),
                               cimag(z));
    }
    return NULL;
}
