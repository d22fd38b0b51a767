/* The meanings are those of Kalles Fraktaler 2.15.5. */
#include "base/memory.h"
#include "formats/kfr_formula.h"

#include <string.h>

#define FIRST_CONVERGENT 97

/* A row leaves out the members that it has no use for. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* clang-format off */
/* What is added to c. X and Y are the parts of z, and P is the power. A row with a power holds for
 * that one alone. A type that has only one ignores the file's. */
static const struct {
    int type;
    const char *text;
    int power;
} types[] = {
    {0, "z^P"},
    {1, "abs(z)^P"},   /* Burning Ship */
    {2, "abs(z^P)"},   /* Buffalo */
    {3, "absre(z^P)"}, /* Celtic */
    {4, "-(conj(z)^3)", 3},
    {4, "conj(z)^P"},  /* Mandelbar */
    {5, "absre(conj(z)^2)"},
    /* Perpendicular */
    {6, "conj(absre(z))^2"},
    {7, "conj(absim(z))^2"},
    {8, "absre(conj(absre(z))^2)"},
    {9, "absre(conj(absim(z))^2)"},
    /* Partial folds of the third, fourth and fifth powers */
    {10, "conj(absim(absre(z)^3))"},
    {11, "absre(z)^3"},
    {12, "absim(z)^3"},
    {13, "absim(z^3)"},
    {14, "(real(absre(z)^3), -Y*abs(3*X^2 - Y^2))"},
    {15, "absim(z)^4"},
    {16, "absre(z)^4"},
    {17, "conj(absre(z))^4"},
    {18, "absre(absim(z)^4)"},
    {19, "absre(absre(z)^4)"},
    {20, "absre(conj(absre(z))^4)"},
    {21, "absim(z^4)"},
    {22, "absre(conj(z)^4)"},
    {23, "conj(absre(z^2))^2"},
    {24, "absre(z^2)^2"},
    {25, "absre(conj(absre(z^2))^2)"},
    {26, "absre(absre(z^2)^2)"},
    {27, "absre(z)^5"},
    {28, "conj(absre(z))^5"},
    {29, "absre(conj(z)^5)"},
    {30, "conj(absim(absre(z)^5))"},
    {31, "(real(absre(z)^5), -Y*abs(5*X^4 - 10*(X*Y)^2 + Y^4))"},
    {32, "(real(absre(z)^5), Y*abs(5*X^4 - 10*(X*Y)^2 + Y^4))"},
    {33, "z^2*abs(z)^2"},
    {34, "(real(z^4), 4*X*abs(Y*real(z^2)))"},
    {35, "(real(z^4), -4*Y*abs(X*real(z^2)))"},
    {36, "(real(z^4), 4*Y*abs(X*real(z^2)))"},
    {37, "(abs(real(z^4)), 4*X*abs(Y*real(z^2)))"},
    {38, "(abs(real(z^4)), -4*Y*abs(X*real(z^2)))"},
    {39, "(abs(real(z^4)), 4*Y*abs(X*real(z^2)))"},
    {40, "z^3*abs(z)^3"},
    {41, "abs(z)^2 - abs(z)"},
    /* TheRedshiftRider's */
    {42, "p1*z^2 + z^3"},
    {43, "p1*z^2 - z^3"},
    {44, "2*z^2 - z^3"},
    {45, "p1*z^2 + z^4"},
    {46, "p1*z^2 - z^4"},
    {47, "p1*z^2 + z^5"},
    {48, "p1*z^2 - z^5"},
    {49, "p1*z^2 + z^6"},
    {50, "p1*z^2 - z^6"},
    {51, "z^2*abs(z^2)"},
    {52, "(X^2 - Y^2, 2*real(p1)*X*Y + imag(p1)*X^2)"},
    {53, "(X^2 + Y^2, 2*real(p1)*X*Y + imag(p1)*X^2)"},
    /* Mothbrots */
    {54, "z*abs(z)"},
    {55, "z*abs(z)^2"},
    {56, "z^2*abs(z)"},
    {57, "z*abs(z)^3"},
    {58, "z^2*abs(z)^2"},
    {59, "z^3*abs(z)"},
    {60, "z*abs(z)^4"},
    {61, "z^2*abs(z)^3"},
    {62, "z^3*abs(z)^2"},
    {63, "z^4*abs(z)"},
    {64, "z*abs(z)^5"},
    {65, "z^2*abs(z)^4"},
    {66, "z^3*abs(z)^3"},
    {67, "z^4*abs(z)^2"},
    {68, "z^5*abs(z)"},
    {69, "(X^2 - Y^2, 2*real(p1)*abs(X*Y) + imag(p1)*X^2)"},
    {70, "(X^2 + Y^2, 2*real(p1)*abs(X*Y) + imag(p1)*X^2)"},
    {71, "z^2*exp(2*p1/z)"},
    {72, "(real(z^2), imag(z^2)*(1 - sin(imag(z^2))))"},
    {73, "(real(z^2), real(p1)*X*Y*(imag(p1) + cos(real(p1)*X*Y)))"},
    {74, "z^P*cabs(z)^real(p1)"},
    {75, "(X^2 - Y*abs(Y), 2*X*Y)"},
    {76, "-(real(z^3), Y*abs(3*X^2 - Y^2))"},
    {77, "(X^2 - Y^2*(3 + 4*Y), 2*X*Y)"},
    {78, "(X^2 - Y*abs(Y), 2*X*abs(Y))"},
    {79, "(z + p1/z)^2"},
    {80, "(z*abs(z) - z)^2"},
    {81, "absim((z*abs(z) - z)^2)"},
    {82, "absre((z*abs(z) - z)^2)"},
    {83, "abs((z*abs(z) - z)^2)"},
    /* Quasi perpendicular */
    {84, "(abs(real(z^3)), -Y*abs(3*X^2 - Y^2))"},
    {85, "(imag(absim(z)^3), -X*abs(X^2 - 3*Y^2))"},
    {86, "(abs(imag(z^3)), -X*abs(X^2 - 3*Y^2))"},
    {87, "(imag(absim(z)^5), -X*abs(X^4 - 10*(X*Y)^2 + 5*Y^4))"},
    {88, "(abs(imag(z^5)), -X*abs(X^4 - 10*(X*Y)^2 + 5*Y^4))"},
    {89, "(abs(real(z^5)), -Y*abs(5*X^4 - 10*(X*Y)^2 + Y^4))"},
    {90, "(abs(real(z^5)), Y*abs(5*X^4 - 10*(X*Y)^2 + Y^4))"},
    {91, "conj(absre(z + 7/4) - 7/4)^2 - 77/16"},
    {92, "exp(z)"},
    {93, "cos(z)"},
    {94, "sin(z)"},
    {95, "z^P/(1 + z^(P - 1))"},
    {96, "z^4/(2*z + 2)^2 + z^2/(z + 1)"},
    /* Methods of finding the roots of 1, moved so that the critical point is 0: Nova, Newton's,
     * Halley's, Schroeder's and two of Householder's. */
    {97, "(2*z^3/3 - 2*z - 1)/(z + 1)^2 + 1"},
    {98, "z^2/(2*(z + 1))", 2},
    {98, "z^2*(2*z + 3)/(3*(z + 1)^2)", 3},
    {98, "z^2*(3*z^2 + 8*z + 6)/(4*(z + 1)^3)", 4},
    {98, "z^2*(4*z^3 + 15*z^2 + 20*z + 10)/(5*(z + 1)^4)", 5},
    {99, "z^3/(3*(z + 1)^2 + 1)", 2},
    {99, "z^3*(z + 2)/(2*(z + 1)^3 + 1)", 3},
    {99, "z^3*(3*z^2 + 10*z + 10)/(5*(z + 1)^4 + 3)", 4},
    {99, "z^3*(2*z^3 + 9*z^2 + 15*z + 10)/(3*(z + 1)^5 + 2)", 5},
    {100, "-(z^2)/((z + 1)^2 + 1)", 2},
    {100, "-(z^2)*(z + 3)/((z + 1)^3 + 2)", 3},
    {101, "z^4/(4*(z + 1)*((z + 1)^2 + 1))", 2},
    {101, "z^4*(4*z^3 + 18*z^2 + 24*z + 9)/(10*(z + 1)^6 + 16*(z + 1)^3 + 1)", 3},
    {102, "z^3*(5*z^3 + 21*z^2 + 30*z + 15)/(9*(z + 1)^5)"},
};
/* clang-format on */

static char *spell_out(const char *row, int power)
{
    char *text = NULL;
    for (; *row; row++) {
        if (*row == 'P')
            text_append(&text, "%d", power);
        else if (*row == 'X' || *row == 'Y')
            text_append(&text, "%s(z)", *row == 'X' ? "real" : "imag");
        else
            text_append(&text, "%c", *row);
    }
    text_append(&text, " + c");
    return text;
}

char *kfr_type_expression(int64_t type, int power)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].type == type && (!types[i].power || types[i].power == power) &&
            (power >= 2 || !strchr(types[i].text, 'P')))
            return spell_out(types[i].text, power);
    return NULL;
}

bool kfr_type_converges(int64_t type)
{
    return type >= FIRST_CONVERGENT;
}
