#include "scene/formulas.h"

#include "base/memory.h"

/* A saved scene holds only the name, so a row's meaning never changes once it is released. */
/* clang-format off */
const NamedFormula formulas[] = {
    {"mandelbrot", "z^power + c", .home = {"-0.75", "0", "1.5", false}, .max_power = 8},
    /* (|x| + i|y|)^2 is z^2 with the absolute value of its imaginary part. */
    {"burning-ship", "abs(z)^power + c", .home = {"-0.45", "-0.6", "1.5", true}, .max_power = 2,
     .im = FOLD_ABS},
    {"tricorn", "conj(z)^power + c", .home = {"-0.5", "0", "1", false}, .max_power = 2, .im = FOLD_NEGATE},
    {"celtic", "absre(z^power) + c", .home = {"-0.75", "0", "1", false}, .max_power = 2, .re = FOLD_ABS},

    /* An orbit that passes near the pole comes back, so a small bailout would leave discs there. */
    {"newton", "z - (z^power - 1)/(power*z^(power - 1))", .home = {"0", "0", "1", false}, .power = 3,
     .bailout = 1e6, .start = "c", .converge = "1e-3"},
    {"nova", "z - p1*(z^power - 1) /\n (power*z^(power - 1)) + c", .home = {"-0.35", "0", "2.2", false}, .power = 3,
     .bailout = 1e6, .start = "1", .converge = "1e-3", .parameters = {"1,0"}},
    {"magnet", "((z^2 + c - 1)/(2*z + c - 2))^2", .home = {"1.3", "0", "0.75", false}, .converge = "1e-3"},
    {"magnet-2", "((z^3 + 3*(c - 1)*z + (c - 1)*(c - 2)) /\n"
                 " (3*z^2 + 3*(c - 2)*z +\n  (c - 1)*(c - 2) + 1))^2", .home = {"1.1", "0", "1.1", false},
     .converge = "1e-3"},
    {"phoenix", "z^power + c + p1*zprev", .home = {"-0.6", "0", "1.6", false}, .parameters = {"-0.5,0"}},
    {"lambda", "c*z*(1 - z)", .home = {"1", "0", "1", false}, .start = "1/2"},
    /* These two are piecewise linear, and their well-known patterns are of orbits that pass 2. */
    {"barnsley", "if(real(z) >= 0, z - 1, z + 1)*c", .home = {"0", "0", "1.1", false}, .bailout = 2,
     .start = "c"},
    {"barnsley-2", "if(imag(z*c) >= 0, z - 1, z + 1)*c", .home = {"0", "0", "1.1", false}, .bailout = 2,
     .start = "c"},
    {"barnsley-3", "z^2 - 1 + if(real(z) > 0, 0, c*real(z))", .home = {"0.4", "0", "1.5", false}, .start = "c"},
    {"manowar", "z^2 + if(n == 0, z, zprev) + c", .home = {"-0.15", "0", "4", false},
     .start = "c"},
    {"marks", "c^p1*z^2 + c", .home = {"0", "0", "1.8", false}, .parameters = {"3,0"}},
    {"spider", "z = c = pixel:\nz = z^2 + c\nc = c/2 + z\n|z| <= 65536", .home = {"-0.7", "0", "1.4", false}},

    {"sine", "c*sin(z)", .home = {"0", "0", "0.5", false}, .start = "pi/2"},
    {"cosine", "c*cos(z)", .home = {"0", "0", "0.5", false}},
    {"exponential", "c*exp(z)", .home = {"0", "0", "0.5", false}},
    {"lambda-fn", "c*fn1(z)", .home = {"0", "0", "0.5", false}, .start = "c", .function = "sinh"},
    {"fn-plus-square", "fn1(z) + z^2 + c", .home = {"-0.8", "0", "1.4", false}, .start = "c", .function = "sin"},
    {"fn-times-fn", "fn1(z)*fn2(z) + c", .home = {"0", "0", "1", false}, .function = "cos"},

    {"buffalo", "abs(z^power) + c", .home = {"-0.6", "-0.6", "1.2", true}},
    {"celtic-tricorn", "absre(conj(z)^power) + c", .home = {"-0.75", "0", "1.2", false}},
    {"perpendicular", "conj(absre(z))^power + c", .home = {"-0.5", "0", "1.1", false}},
    {"perpendicular-ship", "conj(absim(z))^power + c", .home = {"-0.5", "0.3", "1.2", true}},
    {"perpendicular-celtic", "absre(conj(absre(z))^power) + c", .home = {"-0.75", "0", "1.05", false}},
    {"perpendicular-buffalo", "absre(conj(absim(z))^power) + c", .home = {"-0.75", "0", "1.2", true}},
    {"heart", "absre(z)^power + c", .home = {"-0.8", "0", "1.7", false}},
    {"mandelship", "z^2 + c then z^2 + c then abs(z)^2 + c", .home = {"-0.6", "-0.1", "1.5", true}},
};
/* clang-format on */

const int formula_count = (int)COUNT_OF(formulas);
