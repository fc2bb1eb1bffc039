// Reproduces Go's math package on amd64, since a number's last bit shows in Jsonnet's output. The constants
// and the order of operations are those of the published algorithms that Go uses: Stephen Moshier's Cephes
// for the circular functions, with Payne and Hanek's reduction; FreeBSD's logarithm; and Naoki Shibata's
// exponential. Any rearrangement changes results. docs/credits.md has the sources.
#include "jsonnet/std/go_math.h"

#include "base/text.h"

#include <math.h>

static uint64_t bits_of(double x) {
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static const uint64_t hidden_bit = UINT64_C(1) << 52;

// Coefficients run from the highest power down.
#define POLYNOMIAL(x, ...) horner(x, (const double[]){__VA_ARGS__}, LS_COUNT(((double[]){__VA_ARGS__})))

static inline double horner(double x, const double *coefficients, size_t count) {
    double sum = coefficients[0];
    for (size_t i = 1; i < count; i++) sum = sum * x + coefficients[i];
    return sum;
}

// ---- Powers ----

double jstd_go_exp(double x) {
    if (isnan(x)) return x;
    if (x < -800) return 0;
    if (x > 7.09782712893384e+02) return INFINITY;
    double twos = nearbyint(x * M_LOG2E);
    if (twos > 1023) return INFINITY;
    if (twos < -1075) return 0;
    x = fma(-twos, 0.69314718055966295651160180568695068359375, x);
    x = fma(-twos, 0.28235290563031577122588448175013436025525412068e-12, x) / 16;

    // The Taylor series of e^x - 1, and then four squarings of one more than that.
    static const double factorials[] = {40320, 5040, 720, 120, 24, 6, 2, 1};
    double series = 0;
    for (size_t i = 0; i < LS_COUNT(factorials); i++) series = fma(series, x, 1 / factorials[i]);
    x *= series;
    for (int i = 0; i < 3; i++) x *= x + 2;
    return ldexp(fma(x, x + 2, 1), (int)twos);
}

double jstd_go_log(double x) {
    if (x == 0) return -INFINITY;
    if (x < 0) return NAN;
    if (!isfinite(x)) return x;
    // A subnormal is read as if it had the hidden bit, so its logarithm is never below -709.1.
    uint64_t bits = bits_of(x);
    double fraction = (double)(bits % hidden_bit + hidden_bit) * 0x1p-53;
    double twos = (double)(bits >> 52) - 1022;
    if (fraction <= M_SQRT1_2) {
        fraction *= 2;
        twos--;
    }
    double f = fraction - 1;
    double s = f / (2 + f);
    double s2 = s * s;
    double odd = s2 * POLYNOMIAL(s2 * s2, 1.479819860511658591e-01, 1.818357216161805012e-01,
                                 2.857142874366239149e-01, 6.666666666666735130e-01);
    double even =
        s2 * s2 *
        POLYNOMIAL(s2 * s2, 1.531383769920937332e-01, 2.222219843214978396e-01, 3.999999999940941908e-01);
    double half_square = 0.5 * f * f;
    double small = s * (half_square + (odd + even)) + twos * 1.90821492927058770002e-10;
    return twos * 6.93147180369123816490e-01 - ((half_square - small) - f);
}

double jstd_go_pow(double base, double power) {
    // These have exact answers, on which C and Go agree.
    if (base == 0 || base == 1 || !isfinite(base) || power == 0 || !(fabs(power) < 0x1p63))
        return pow(base, power);
    if (power == 0.5) return sqrt(base);
    if (power == -0.5) return 1 / sqrt(base);

    double whole = 0;
    double part = modf(fabs(power), &whole);
    if (part > 0.5) {
        part--;
        whole++;
    }
    double product = part == 0 ? 1 : jstd_go_exp(part * jstd_go_log(base));

    // Square and multiply, with the powers of two kept apart so that nothing overflows on the way.
    int product_twos = 0;
    int square_twos = 0;
    double square = frexp(base, &square_twos);
    for (uint64_t rest = (uint64_t)whole; rest; rest /= 2) {
        bool beyond_range = square_twos < -4096 || square_twos > 4096;
        if (beyond_range || rest % 2) product_twos += square_twos;
        if (beyond_range) break;
        if (rest % 2) product *= square;
        square *= square;
        square_twos *= 2;
        if (square < 0.5) {
            square *= 2;
            square_twos--;
        }
    }
    return power < 0 ? ldexp(1 / product, -product_twos) : ldexp(product, product_twos);
}

double jstd_go_hypot(double x, double y) {
    if (!isfinite(x) || !isfinite(y) || (x == 0 && y == 0)) return hypot(x, y);
    double longer = fmax(fabs(x), fabs(y));
    double ratio = fmin(fabs(x), fabs(y)) / longer;
    return longer * sqrt(1 + ratio * ratio);
}

// ---- Circular functions ----

// An angle as quarter turns, and at most an eighth of a turn either way.
typedef struct angle {
    unsigned quadrant;
    double rest;
} angle;

// 64 bits of 4/π. Bit 63 is its units' place.
static uint64_t four_over_pi_from(int bit) {
    static const uint64_t words[] = {
        0x0000000000000001, 0x45f306dc9c882a53, 0xf84eafa3ea69bb81, 0xb6c52b3278872083, 0xfca2c757bd778ac3,
        0x6e48dc74849ba5c0, 0x0c925dd413a32439, 0xfc3bd63962534e7d, 0xd1046bea5d768909, 0xd338e04d68befc82,
        0x7323ac7306a673e9, 0x3908bf177bf25076, 0x3ff12fffbc0b301f, 0xde5e2316b414da3e, 0xda6cfd9e4f96136e,
        0x9e8c7ecd3cbfd45a, 0xea4f758fd7cbe2f6, 0x7a0e73ef14a525d4, 0xd7f6bf623f1aba10, 0xac06608df8f6d757,
    };
    __uint128_t pair = (__uint128_t)words[bit / 64] << 64 | words[bit / 64 + 1];
    return (uint64_t)(pair >> (64 - bit % 64));
}

static angle reduce_huge(double x) {
    uint64_t mantissa = bits_of(x) % hidden_bit + hidden_bit;
    int bit = (int)(bits_of(x) >> 52) - 1075 + 61;
    // x × 4/π modulo 8, with 125 bits after the point.
    __uint128_t window = (__uint128_t)four_over_pi_from(bit) << 64 | four_over_pi_from(bit + 64);
    __uint128_t eighths = window * mantissa + ((__uint128_t)four_over_pi_from(bit + 128) * mantissa >> 64);
    unsigned octant = (unsigned)(eighths >> 125);

    // The fraction is cut to 53 bits, not rounded. Its upper half is followed by the product's own lower
    // half, unshifted, so three bits appear twice.
    uint64_t upper = (uint64_t)(eighths >> 61);
    int zeros = __builtin_clzll(upper | 1);
    __uint128_t fraction = ((__uint128_t)upper << 64 | (uint64_t)eighths) << zeros;
    double rest = ldexp((double)(uint64_t)(fraction >> 75), -53 - zeros);
    return (angle){(octant + 1) / 2, (rest - (octant % 2)) * M_PI_4};
}

static angle reduce(double magnitude) {
    if (magnitude >= 0x1p29) return reduce_huge(magnitude);
    unsigned quadrant = ((unsigned)(magnitude * 1.27323954473516268615) + 1) / 2;
    double octants = 2.0 * quadrant;
    return (angle){quadrant, magnitude - octants * 7.85398125648498535156e-1 -
                                 octants * 3.77489470793079817668e-8 - octants * 2.69515142907905952645e-15};
}

static double sine_of(angle a) {
    double square = a.rest * a.rest;
    double value = 0;
    if (a.quadrant % 2) {
        value = 1.0 - 0.5 * square +
                square * square *
                    POLYNOMIAL(square, -1.13585365213876817300e-11, 2.08757008419747316778e-9,
                               -2.75573141792967388112e-7, 2.48015872888517045348e-5,
                               -1.38888888888730564116e-3, 4.16666666666665929218e-2);
    } else {
        value = a.rest + a.rest * square *
                             POLYNOMIAL(square, 1.58962301576546568060e-10, -2.50507477628578072866e-8,
                                        2.75573136213857245213e-6, -1.98412698295895385996e-4,
                                        8.33333333332211858878e-3, -1.66666666666666307295e-1);
    }
    return a.quadrant & 2 ? -value : value;
}

// Completes an odd function that was computed for the magnitude of `x`.
static double odd_in(double x, double value) {
    return signbit(x) ? -value : value;
}

double jstd_go_sin(double x) {
    return isfinite(x) ? odd_in(x, sine_of(reduce(fabs(x)))) : NAN;
}

double jstd_go_cos(double x) {
    if (!isfinite(x)) return NAN;
    angle a = reduce(fabs(x));
    a.quadrant++;
    return sine_of(a);
}

double jstd_go_tan(double x) {
    if (!isfinite(x)) return NAN;
    angle a = reduce(fabs(x));
    double square = a.rest * a.rest;
    double value = a.rest;
    if (square > 1e-14) {
        double above = square * POLYNOMIAL(square, -1.30936939181383777646e4, 1.15351664838587416140e6,
                                           -1.79565251976484877988e7);
        double below = POLYNOMIAL(square, 1, 1.36812963470692954678e4, -1.32089234440210967447e6,
                                  2.50083801823357915839e7, -5.38695755929454629881e7);
        value += a.rest * (above / below);
    }
    return odd_in(x, a.quadrant % 2 ? -1 / value : value);
}

static double arctangent_near_zero(double x) {
    double square = x * x;
    double above = square * POLYNOMIAL(square, -8.750608600031904122785e-01, -1.615753718733365076637e+01,
                                       -7.500855792314704667340e+01, -1.228866684490136173410e+02,
                                       -6.485021904942025371773e+01);
    double below =
        POLYNOMIAL(square, 1, 2.485846490142306297962e+01, 1.650270098316988542046e+02,
                   4.328810604912902668951e+02, 4.853903996359136964868e+02, 1.945506571482613964425e+02);
    return x * (above / below) + x;
}

double jstd_go_atan(double x) {
    const double half_pi_tail = 6.123233995736765886130e-17;
    double size = fabs(x);
    if (size <= 0.66) return odd_in(x, arctangent_near_zero(size));
    if (size > 2.41421356237309504880)
        return odd_in(x, M_PI_2 - arctangent_near_zero(1 / size) + half_pi_tail);
    return odd_in(x, M_PI_4 + arctangent_near_zero((size - 1) / (size + 1)) + half_pi_tail / 2);
}

double jstd_go_asin(double x) {
    double size = fabs(x);
    double adjacent = sqrt(1 - size * size);
    return odd_in(x, size > 0.7 ? M_PI_2 - jstd_go_atan(adjacent / size) : jstd_go_atan(size / adjacent));
}

double jstd_go_acos(double x) {
    return M_PI_2 - jstd_go_asin(x);
}

double jstd_go_atan2(double y, double x) {
    if (x == 0 || y == 0 || !isfinite(x) || !isfinite(y)) return atan2(y, x);
    double slope = jstd_go_atan(y / x);
    if (x > 0) return slope;
    return slope <= 0 ? slope + M_PI : slope - M_PI;
}
