/* The meanings are those of XaoS 4, with its rounded constants: a deep view depends on them. */
#include "formats/xpf_formulas.h"

#include "base/memory.h"

/* A row leaves out the members that it has no use for. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* clang-format off */
#define CENTRED(width, height) {"0", "0", width, height}
#define USUAL CENTRED("2.5", "2.5")

/* Some take the pixel as z in what XaoS calls the parameter plane. */
#define SWAP "old = z, z = c, c = old"
#define NEWTON(step) {"old = z\nz = " step " + c", SWAP, "|z - old| > 1e-6"}
#define MAGNET(step) {step, NULL, "|z| < 10000 && |z - 1| > 0.04/limit"}

/* A first z beyond the radius may well come back, so it matters that XaoS tests it. */
#define BARNSLEY(side, one, other) \
    {"if (" side ")\nz = " one "\nelse\nz = " other "\nendif", NULL, NULL, true}

/* c is the triangle's apex, or the rectangle's corner. */
#define TRIANGLE(scale, shift) { \
    "z = " scale "*z\nif (imag(c*conj(z)) > " shift "*imag(c))\nz = z - " shift "\nendif\n" \
    "if (imag(z) > " shift "*imag(c))\nz = z - " shift "*c\nendif", \
    "if (|z - c| == 0)\nc = (0.5, 0.8660254)\nendif\nc = absim(c)\n" \
    "if (imag(c*conj(z)) < 0 || imag(z) < 0)\nz = 2*c + 2\nendif", \
    "imag(c*conj(z)) + imag(z) < imag(c)", true}
#define CARPET(parts) { \
    parts "*z - floor(" parts "*z)", \
    "if (|z - c| == 0)\nc = (1, 1)\nendif\nz = real(z)/abs(real(c)) + flip(imag(z)/abs(imag(c)))\n" \
    "if (|floor(z)| > 0)\nz = (0.5, 0.5)\nendif", \
    "abs(real(z) - 0.5) > 0.5 - 1/" parts " || abs(imag(z) - 0.5) > 0.5 - 1/" parts, true}

/* w is the nearest of the points at radius 2 that the copies are centred on. */
#define SIX_COPIES "z = 3*z\nw = 2*exp(flip((floor(3*imag(log(z))/pi) + 0.5)*pi/3))\n"
#define TWELVE_COPIES "z = 3*z\nw = 2*exp(flip(round(6*imag(log(z))/pi)*pi/6))\n"

static const XaosFormula formulas[] = {
    {"mandel", {"z^2 + c"}, {"-0.75", "0", "2.5", "2.5"}, "c"},
    {"mandel3", {"z^3 + c"}, USUAL, "c"},
    {"mandel4", {"z^4 + c"}, USUAL, "c"},
    {"mandel5", {"z^5 + c"}, USUAL, "c"},
    {"mandel6", {"z^6 + c"}, USUAL, "c"},
    {"mandel9", {"z^9 + c"}, USUAL, "c"},
    {"mbar", {"conj(z)^2 + c"}, CENTRED("2.5", "3.5"), "c"},
    {"trice", {"(z^2 + z)/2 + c"}, CENTRED("2.5", "4.5"), "c"},
    /* Every orbit's first step lands on the radius, and a float would lose 1e-8 added to that. */
    {"catseye", {"c/z + z/c", NULL, "|z| - limit < 1e-8", true}, CENTRED("2.5", "4.5"), "c"},
    {"mlambda", {"c*z*(1 - z)", SWAP}, CENTRED("2.5", "5.5"), "c", {"0.5"}, true},
    {"newton", NEWTON("0.66666666*z + 0.3333333333/z^2"), USUAL, "0", {"1.0199502202048319698"}},
    {"newton4", NEWTON("(3*z + 1/z^3)/4"), USUAL, "0", {"1.0199502202048319698"}},
    {"magnet", MAGNET("((z^2 + c - 1)/(2*z + c - 2))^2"), {"1.5", "0", "3", "4.4"}, "0"},
    {"magnet2", MAGNET("((z^3 + 3*(c - 1)*z + (c - 1)*(c - 2))/"
                       "(3*z^2 + 3*(c - 2)*z + (c - 1)*(c - 2) + 1))^2"), {"1", "0", "3", "3.2"}, "0"},

    {"barnsley", BARNSLEY("real(z) < 0", "(z + 1)*c", "(z - 1)*c"),
     USUAL, "0", {"-0.6", "1.1"}, true},
    {"barnsley2", BARNSLEY("imag(z*c) < 0", "(z + 1)*c", "(z - 1)*c"),
     CENTRED("2.5", "5.5"), "0", {"-0.6", "1.1"}, true},
    {"barnsley3", BARNSLEY("real(z) <= 0", "z^2 - 1 + c*real(z)", "z^2 - 1"),
     CENTRED("2.5", "3.5"), "0", {"0", "0.4"}, true},
    {"symbarn", {"(z + 2*(real(z) < 0) + flip(2*(imag(z) < 0)) - (1, 1))*c", NULL, "|z| < 4*limit", true},
     CENTRED("8", "1"), "c", {"1.3", "1.3"}, true},

    {"phoenix", {"z^2 + real(c) + imag(c)*zprev"}, USUAL, "c", {"0.56667", "-0.5"}, true},
    {"manowar", {"next = z^2 + old + c\nold = z\nz = next", "old = z"}, USUAL, "c"},
    {"spider", {"z = z^2 + c\nc = c/2 + z"}, CENTRED("2.5", "4.5"), "c"},
    {"octo", {"old = z\nz = z^3 + w\nw = old + c", SWAP ", w = 0", "|w| < limit"}, USUAL, "0"},
    {"beryl", {"old = z\nz = z + w\nw = old*w", "w = c", "|z| < 9 || |w| < 4*(|z|)", true},
     {"-0.6", "0", "2", "2"}, "c", {"1"}, true},

    {"sier", TRIANGLE("2", "1"), {"0.5", "0.43", "1.5", "1"}, "c", {"0.5", "0.8660254"}, true},
    {"goldsier", TRIANGLE("1.6180339", "0.6180339"), {"0.5", "0.43", "1.5", "1"}, "c",
     {"0.5", "0.8660254"}, true},
    {"carpet", CARPET("3"), {"0.5", "0.5", "1.5", "1.5"}, "c", {"1", "1"}, true},
    {"carpet4", CARPET("4"), {"0.5", "0.5", "1.5", "1.5"}, "c", {"1", "1"}, true},
    {"koch", {SIX_COPIES "z = z - w", NULL,
              "(sqrt(3)*abs(real(z)) + imag(z) > 1 || imag(z) < -0.5) && "
              "(sqrt(3)*abs(real(z)) - imag(z) > 1 || imag(z) > 0.5)", true}, USUAL, "c"},
    {"hornflake", {"(1.5, -0.866)*z - (0.866, 1.5)", "z = absim(c)",
                   "real(z) >= 0 || imag(z) <= 0 || 1.732050808*(imag(z) - 1) >= real(z)", true},
     {"-0.75", "0", "3.8756", "3.8756"}, "c"},
    {"circle7", {SIX_COPIES "if (|z - w| < 1)\nz = z - w\nendif", NULL, "|z| < 1", true},
     USUAL, "c", .opens_as_julia = true},
    {"clock", {TWELVE_COPIES "if (|z - w| < 1/4)\nz = z - w\nendif", NULL, "|z| < 25/36", true},
     USUAL, "c", .opens_as_julia = true},

    {"user", {NULL}, CENTRED("5", "5"), "c"},
};
/* clang-format on */

const XaosFormula *xaos_formula_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formulas); i++)
        if (strcmp(name, formulas[i].name) == 0)
            return &formulas[i];
    return NULL;
}
