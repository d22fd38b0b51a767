#include "deep/polynomial.h"

#include <string.h>

static void add_term(ExprPool *pool, Polynomial *sum, Term term)
{
    int i = 0;
    while (i < sum->count &&
           (sum->terms[i].degree != term.degree ||
            memcmp(sum->terms[i].atoms, term.atoms, (size_t)term.degree * sizeof(Expr)) != 0))
        i++;
    if (i < sum->count)
        term.coefficient = expr_add(pool, sum->terms[i].coefficient, term.coefficient);
    else
        sum->count++;
    sum->terms[i] = term;
    if (expr_is(pool, term.coefficient, 0))
        sum->terms[i] = sum->terms[--sum->count];
}

static void add_atom(ExprPool *pool, Polynomial *sum, Expr coefficient, Expr atom, bool linear)
{
    if (!expr_is(pool, atom, 0))
        add_term(pool, sum, (Term){coefficient, 1, {atom}, linear});
}

void polynomial_seal(ExprPool *pool, Polynomial *p)
{
    Expr value = polynomial_value(pool, p);
    p->count = 0;
    add_atom(pool, p, expr_real(pool, 1), value, true);
}

/* Brings it within the limit, if it can by making one atom of all but the linear terms. */
static void condense(ExprPool *pool, Polynomial *p)
{
    if (p->count <= POLYNOMIAL_MOST_TERMS)
        return;
    Polynomial rest = {0};
    int kept = 0;
    for (int i = 0; i < p->count; i++) {
        if (p->terms[i].linear)
            p->terms[kept++] = p->terms[i];
        else
            rest.terms[rest.count++] = p->terms[i];
    }
    p->count = kept;
    add_atom(pool, p, expr_real(pool, 1), polynomial_value(pool, &rest), false);
    if (p->count > POLYNOMIAL_MOST_TERMS)
        polynomial_seal(pool, p);
}

void polynomial_add_atom(ExprPool *pool, Polynomial *sum, Expr coefficient, Expr atom, bool linear)
{
    add_atom(pool, sum, coefficient, atom, linear);
    condense(pool, sum);
}

void polynomial_add(ExprPool *pool, Polynomial *sum, Expr factor, const Polynomial *p)
{
    for (int i = 0; i < p->count; i++) {
        Term term = p->terms[i];
        term.coefficient = expr_mul(pool, factor, term.coefficient);
        add_term(pool, sum, term);
    }
    condense(pool, sum);
}

static Term term_product(ExprPool *pool, const Term *x, const Term *y)
{
    Term term = {expr_mul(pool, x->coefficient, y->coefficient), 0, {0}, false};
    for (int i = 0, j = 0; i < x->degree || j < y->degree;) {
        bool from_x = j == y->degree || (i < x->degree && x->atoms[i] < y->atoms[j]);
        term.atoms[term.degree++] = from_x ? x->atoms[i++] : y->atoms[j++];
    }
    return term;
}

static bool multiply_out(ExprPool *pool, Polynomial *sum, const Polynomial *p, const Polynomial *q)
{
    for (int i = 0; i < p->count; i++) {
        for (int j = 0; j < q->count; j++) {
            if (p->terms[i].degree + q->terms[j].degree > POLYNOMIAL_MOST_DEGREE)
                return false;
            add_term(pool, sum, term_product(pool, &p->terms[i], &q->terms[j]));
            if (sum->count > POLYNOMIAL_MOST_TERMS)
                return false;
        }
    }
    return true;
}

void polynomial_add_product(ExprPool *pool, Polynomial *sum, const Polynomial *p,
                            const Polynomial *q)
{
    Polynomial expanded = *sum;
    if (multiply_out(pool, &expanded, p, q)) {
        *sum = expanded;
        return;
    }
    Expr first = polynomial_value(pool, p);
    Expr product = expr_mul(pool, first, polynomial_value(pool, q));
    polynomial_add_atom(pool, sum, expr_real(pool, 1), product, false);
}

static int place_of(const Term *term, Expr atom)
{
    for (int i = 0; i < term->degree; i++)
        if (term->atoms[i] == atom)
            return i;
    return -1;
}

/* The atom that most terms have. One that changes with each step comes first, so that sums of the
 * others can be worked out once. */
static Expr commonest_atom(const ExprPool *pool, const Polynomial *p)
{
    Expr best = NO_EXPR;
    int best_score = 0;
    for (int i = 0; i < p->count; i++) {
        for (int k = 0; k < p->terms[i].degree; k++) {
            Expr atom = p->terms[i].atoms[k];
            int score = pool->nodes[atom].uses & USES_REGISTER ? 1 : 0;
            for (int j = 0; j < p->count; j++)
                score += place_of(&p->terms[j], atom) >= 0 ? 2 : 0;
            if (score > best_score) {
                best = atom;
                best_score = score;
            }
        }
    }
    return best;
}

Expr polynomial_value(ExprPool *pool, const Polynomial *p)
{
    Expr atom = commonest_atom(pool, p);
    if (atom == NO_EXPR)
        return p->count ? p->terms[0].coefficient : expr_real(pool, 0);
    Polynomial quotient = {0};
    Polynomial rest = {0};
    for (int i = 0; i < p->count; i++) {
        Term term = p->terms[i];
        int place = place_of(&term, atom);
        if (place < 0) {
            rest.terms[rest.count++] = term;
            continue;
        }
        for (term.degree--; place < term.degree; place++)
            term.atoms[place] = term.atoms[place + 1];
        quotient.terms[quotient.count++] = term;
    }
    Expr product = expr_mul(pool, polynomial_value(pool, &quotient), atom);
    return expr_add(pool, product, polynomial_value(pool, &rest));
}
