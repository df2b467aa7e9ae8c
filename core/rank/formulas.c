#include "rank/formulas.h"

#include <math.h>

// 0/0 is 0. Another zero divisor counts as 0.5, which keeps the score finite and on top.
static double ratio(double dividend, double divisor) {
    return dividend / (divisor == 0 ? 0.5 : divisor);
}

double ochiai(const struct counts *c, unsigned power) {
    return ratio(c->ef, sqrt((c->ef + c->nf) * (c->ef + c->ep)));
}

double ochiai2(const struct counts *c, unsigned power) {
    return ratio(c->ef * c->np,
                 sqrt((c->ef + c->ep) * (c->nf + c->np) * (c->ef + c->nf) * (c->ep + c->np)));
}

double tarantula(const struct counts *c, unsigned power) {
    double failing = ratio(c->ef, c->failed);
    return ratio(failing, failing + ratio(c->ep, c->passed));
}

double jaccard(const struct counts *c, unsigned power) {
    return ratio(c->ef, c->ef + c->nf + c->ep);
}

double dstar(const struct counts *c, unsigned power) {
    double dividend = 1;
    for (unsigned i = 0; i < power; i++)
        dividend *= c->ef;
    return ratio(dividend, c->ep + c->nf);
}

double op2(const struct counts *c, unsigned power) {
    return c->ef - c->ep / (c->passed + 1);
}

double naish1(const struct counts *c, unsigned power) {
    return c->nf > 0 ? -1 : c->np;
}

double gp02(const struct counts *c, unsigned power) {
    return 2 * (c->ef + sqrt(c->np)) + sqrt(c->ep);
}

double gp03(const struct counts *c, unsigned power) {
    return sqrt(fabs(c->ef * c->ef - sqrt(c->ep)));
}

// As Yoo defined it. The GAN-Aug paper prints ep in the numerator.
double gp13(const struct counts *c, unsigned power) {
    return c->ef * (1 + ratio(1, 2 * c->ep + c->ef));
}

double gp19(const struct counts *c, unsigned power) {
    return c->ef * sqrt(fabs(c->ep - c->ef + c->nf - c->np));
}

double ample(const struct counts *c, unsigned power) {
    return fabs(ratio(c->ef, c->failed) - ratio(c->ep, c->passed));
}

double barinel(const struct counts *c, unsigned power) {
    return ratio(c->ef, c->ef + c->ep);
}

double wong1(const struct counts *c, unsigned power) {
    return c->ef;
}

double russell_rao(const struct counts *c, unsigned power) {
    return ratio(c->ef, c->ef + c->nf + c->ep + c->np);
}

double binary(const struct counts *c, unsigned power) {
    return c->nf > 0 ? 0 : 1;
}
