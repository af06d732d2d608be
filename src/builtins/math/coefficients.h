/*
 * Polynomial coefficients, lowest power first: POLYNOMIAL(exp, r) evaluates exp_float or exp_double.
 *
 * They are minimax fits among the numbers of their type, found with Sollya's fpminimax. Each comment gives
 * the form and the interval; each table has the fit's largest relative error, before any rounding in its
 * evaluation.
 */
#pragma once

/* e^r = 1 + r P(r), |r| <= ln(2) / 2 */
static __constant float exp_float[] = {/* 2^-23.4 */
                                       0x1.fffff6p-1f, 0x1.fffdc4p-2f, 0x1.555a7ap-3f, 0x1.573acep-5f,
                                       0x1.0fa386p-7f};
static __constant double exp_double[] = {/* 2^-57.6 */
                                         0x1p0,
                                         0x1.000000000000cp-1,
                                         0x1.555555555551bp-3,
                                         0x1.555555554fe59p-5,
                                         0x1.111111111fa15p-7,
                                         0x1.6c16c185ee646p-10,
                                         0x1.a01a015587441p-13,
                                         0x1.a0199603d82e8p-16,
                                         0x1.71dec61c567b4p-19,
                                         0x1.28b0b201c999p-22,
                                         0x1.ae14986273112p-26};

/* 2^r = 1 + r P(r), |r| <= 1/2 */
static __constant float exp2_float[] = {/* 2^-23.3 */
                                        0x1.62e42ap-1f, 0x1.ebf9bap-3f, 0x1.c6b69cp-5f, 0x1.3ceb06p-7f,
                                        0x1.5bfc72p-10f};
static __constant double exp2_double[] = {/* 2^-57.3 */
                                          0x1.62e42fefa39efp-1,  0x1.ebfbdff82c5a6p-3,  0x1.c6b08d704a12cp-5,
                                          0x1.3b2ab6fb9fd9dp-7,  0x1.5d87fe789e99p-10,  0x1.4309130f6fc36p-13,
                                          0x1.ffcbfc667752fp-17, 0x1.62bfc64f78edcp-20, 0x1.b52522db2536dp-24,
                                          0x1.e61d57b36be8ap-28, 0x1.e972f12c4fed4p-32};

/* 10^r = 1 + r P(r), |r| <= log10(2) / 2 */
static __constant float exp10_float[] = {/* 2^-23.4 */
                                         0x1.26bb16p1f, 0x1.5350d2p1f, 0x1.047448p1f, 0x1.2d81a4p0f,
                                         0x1.12b5c8p-1f};
static __constant double exp10_double[] = {/* 2^-57.3 */
                                           0x1.26bb1bbb55516p1,   0x1.53524c73cea76p1,  0x1.0470591de2b43p1,
                                           0x1.2bd7609fd5312p0,   0x1.1429ffd2216d5p-1, 0x1.a7ed70a108e89p-3,
                                           0x1.16e4dee47c5e3p-4,  0x1.41165fa6161e3p-6, 0x1.4899f5cfd9f2cp-8,
                                           0x1.2f7315760c984p-10, 0x1.f73b5e74e53d8p-13};

/* 1 / sqrt(1 - e) = 1 + e P(e), |e| <= 2^-13; the Taylor series */
static __constant double rsqrt_double[] = {/* 2^-67.0 */ 0x1p-1, 0x1.8p-2, 0x1.4p-2, 0x1.18p-2};

/* e^r - 1 = r + r^2 P(r), |r| <= ln(2) / 2 */
static __constant float expm1_float[] = {/* 2^-26.1 */
                                         0x1.fffffep-2f, 0x1.5554bp-3f, 0x1.555716p-5f, 0x1.12279ep-7f,
                                         0x1.6b7382p-10f};
static __constant double expm1_double[] = {/* 2^-61.5 */
                                           0x1p-1,
                                           0x1.5555555555559p-3,
                                           0x1.555555555554dp-5,
                                           0x1.111111110f655p-7,
                                           0x1.6c16c16c1aaf6p-10,
                                           0x1.a01a01b00375fp-13,
                                           0x1.a01a018e14631p-16,
                                           0x1.71ddf80f5682cp-19,
                                           0x1.27e5132837cc3p-22,
                                           0x1.af5f2ccc147d7p-26,
                                           0x1.1f1a5aa98ee87p-29};

/* sinh x = x + x^3 P(x^2), |x| <= 2 */
static __constant float sinh_float[] = {/* 2^-31.0 */
                                        0x1.555556p-3f, 0x1.1110eep-7f, 0x1.a023b6p-13f, 0x1.70ade6p-19f,
                                        0x1.d050f6p-26f};
static __constant double sinh_double[] = {/* 2^-60.8 */
                                          0x1.5555555555555p-3,  0x1.1111111111131p-7,
                                          0x1.a01a01a018eeep-13, 0x1.71de3a55b2f74p-19,
                                          0x1.ae64566d29af7p-26, 0x1.612463135141ap-33,
                                          0x1.ae7f8a62d19fep-41, 0x1.94f1bf6f5dcap-49,
                                          0x1.3a5ffe203c6b3p-57};

/* ln(1 + f) = f + f^2 P(f), sqrt(1/2) <= 1 + f <= sqrt(2) */
static __constant float log_float[] = {/* 2^-25.0 */
                                       -0x1.fffffap-2f, 0x1.5556f4p-2f, -0x1.0004bp-2f,  0x1.98d2aap-3f,
                                       -0x1.535a14p-3f, 0x1.31837ep-3f, -0x1.251642p-3f, 0x1.65f522p-4f};

/* 2 atanh s = 2 s + s^3 P(s^2), |s| <= 3 - sqrt(8) */
static __constant double atanh_double[] = {/* 2^-59.5 */
                                           0x1.5555555555592p-1, 0x1.999999997ff2bp-2, 0x1.24924941e082ap-2,
                                           0x1.c71c521481016p-3, 0x1.74663d045f9e1p-3, 0x1.39a1e2d9e1db5p-3,
                                           0x1.2f041b9b27db2p-3};

/* 2 atanh(s) / ln(2) = 2 s / ln(2) + s^3 P(s^2), |s| <= 3 - sqrt(8) */
static __constant float power_log2_float[] = {/* 2^-30.2 */
                                              0x1.ec70d2p-1f, 0x1.274ca2p-1f, 0x1.b93e2ep-2f};

/* 3 atanh s = 3 s + s^3 + s^5 P(s^2), |s| <= 3 - sqrt(8) */
static __constant double power_atanh_double[] = {/* 2^-66.3 */
                                                 0x1.3333333333464p-1, 0x1.b6db6db683c14p-2,
                                                 0x1.555555a20d531p-2, 0x1.1745af69e6b6dp-2,
                                                 0x1.d8ae627587648p-3, 0x1.973fd10e7c54ap-3,
                                                 0x1.9564a4f6b89fcp-3};

/* sin r = r (1 + r^2 P(r^2)), |r| <= pi/2 and a margin */
static __constant float sin_float[] = {/* 2^-27.1 */
                                       -0x1.55554cp-3f, 0x1.110ed4p-7f, -0x1.9f6f2p-13f, 0x1.5da7f2p-19f};
static __constant double sin_double[] = {/* 2^-61.4 */
                                         -0x1.5555555555555p-3,  0x1.11111111110c6p-7,
                                         -0x1.a01a01a014aa3p-13, 0x1.71de3a5289248p-19,
                                         -0x1.ae6454c83cb29p-26, 0x1.6123c9ae52034p-33,
                                         -0x1.ae42969ce0197p-41, 0x1.8818510091f97p-49};

/* sin r = r (1 + r^2 P(r^2)), |r| <= pi/4 and a margin */
static __constant float octant_sin_float[] = {/* 2^-27.8 */
                                              -0x1.555544p-3f, 0x1.1106c4p-7f, -0x1.991ad2p-13f};
static __constant double octant_sin_double[] = {/* 2^-57.6 */
                                                -0x1.5555555555546p-3,  0x1.111111110f428p-7,
                                                -0x1.a01a019b88ab7p-13, 0x1.71de35016d4afp-19,
                                                -0x1.ae5e09b31eaa3p-26, 0x1.5d7829e48a5dp-33};

/* cos r = 1 + r^2 P(r^2), |r| <= pi/4 and a margin */
static __constant float octant_cos_float[] = {/* 2^-24.5 */
                                              -0x1.ffffacp-2f, 0x1.553d4p-5f, -0x1.6418fp-10f};
static __constant double octant_cos_double[] = {/* 2^-53.6 */
                                                -0x1.fffffffffff85p-2,  0x1.555555554e329p-5,
                                                -0x1.6c16c16331d53p-10, 0x1.a019f75fce9fep-16,
                                                -0x1.27defbb7ad188p-22, 0x1.1b75f24bb3953p-29};

/* asin s = s + s^3 P(s^2), |s| <= 1/2 */
static __constant float asin_float[] = {/* 2^-27.6 */
                                        0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b72p-5f, 0x1.8c415ap-6f,
                                        0x1.5959aap-5f};
static __constant double asin_double[] = {/* 2^-55.9 */
                                          0x1.555555555539p-3,  0x1.333333336e80fp-4,  0x1.6db6db427a4f8p-5,
                                          0x1.f1c72c38fb342p-6, 0x1.6e89f440197a7p-6,  0x1.1c6be1a687738p-6,
                                          0x1.c6fdc1aaa5332p-7, 0x1.8ec2fca60444ep-7,  0x1.abcf5cd7c4303p-8,
                                          0x1.3ff4a990b2acep-6, -0x1.09d32833a132cp-6, 0x1.056d6c813a1d3p-5};

/* atan t = t + t^3 P(t^2), |t| <= 1 */
static __constant float atan_float[] = {/* 2^-23.1 */
                                        -0x1.5552dep-2f, 0x1.99127cp-3f, -0x1.1f916ap-3f, 0x1.985134p-4f,
                                        -0x1.ed3512p-5f, 0x1.95465p-6f,  -0x1.3c158p-8f};
static __constant double atan_double[] =
    {/* 2^-55.0 */
     -0x1.555555555544cp-2,  0x1.999999998411p-3,   -0x1.2492491fa2135p-3, 0x1.c71c709e19f69p-4,
     -0x1.745d02310534dp-4,  0x1.3b12b2e8e29a4p-4,  -0x1.11089d02db77cp-4, 0x1.e178173592503p-5,
     -0x1.ad32ba4d4868ap-5,  0x1.7ee3f62aa1bbcp-5,  -0x1.4f4521c28c813p-5, 0x1.1715daf1a523p-5,
     -0x1.a726a8ea39ccbp-6,  0x1.162c3d5f71f9ap-6,  -0x1.2cf76b9261e9ap-7, 0x1.f96cc64c920d9p-9,
     -0x1.312a3e509f9c6p-10, 0x1.d3bb0fc975944p-13, -0x1.53e5c7efdf36ap-16};

/* 2^r = 1 + r P(r), 0 <= r <= 1; a fit that is exact at both ends, by weighted least squares */
static __constant float native_exp2_float[] = {/* 2^-18.2 */
                                               0x1.62d51cp-1f, 0x1.ee588p-3f, 0x1.aa3fcp-5f, 0x1.bc32p-7f};

/* log2(1 + f) = f P(f), sqrt(1/2) <= 1 + f <= sqrt(2) */
static __constant float native_log2_float[] = {/* 2^-17.0 */
                                               0x1.7154e4p0f,   -0x1.7141fp-1f, 0x1.eb544ep-2f,
                                               -0x1.774bc2p-2f, 0x1.45d152p-2f, -0x1.a623c8p-3f};

/* sin r = r (1 + r^2 P(r^2)), |r| <= pi/2 */
static __constant float native_sin_float[] = {/* 2^-19.8 */
                                              -0x1.55510cp-3f, 0x1.1070aap-7f, -0x1.84d09ep-13f};

/* cos r = 1 + r^2 P(r^2), |r| <= pi/2; the error is absolute */
static __constant float native_cos_float[] = {/* 2^-24.2 */
                                              -0x1.ffffd2p-2f, 0x1.554facp-5f, -0x1.6b386cp-10f,
                                              0x1.8512bcp-16f};

/* ln(erfc x) = x P(x), 0 <= x <= 4; by weighted Remez, for the error that it causes in erf x */
static __constant float erf_float[] = {/* 2^-22.6 */
                                       -0x1.20dd78p0f,   -0x1.45f1aep-1f,  -0x1.a56cfep-4f, 0x1.40eb8cp-6f,
                                       -0x1.50c678p-11f, -0x1.d91da4p-11f, 0x1.05518p-12f,  -0x1.73055ep-16f};

/* The rest interpolate at Chebyshev points. */

/* erfc(a) = e^(-a^2) P(q) / (a + c), with q = (a - c) / (a + c); c is 2 for float and 4 for double */
static __constant float erfc_float[] = {/* 2^-23.9 */
                                        0x1.058672p0f,    -0x1.5fd39p-1f,  0x1.1e2e12p-2f, -0x1.2a7abap-5f,
                                        -0x1.607904p-6f,  0x1.a56de4p-8f,  0x1.93172cp-9f, -0x1.72955p-11f,
                                        -0x1.2656dep-11f, -0x1.2ac5d2p-14f};
static __constant double erfc_double[] =
    {/* 2^-52.4 */
     0x1.18932bf08e154p0,    -0x1.f3fe31ecb49bfp-1,  0x1.8be202d26c748p-1,   -0x1.14eacb1ad0351p-1,
     0x1.52cac2370e51ap-2,   -0x1.645fd8a4bcd9bp-3,  0x1.38dbd2c9778e3p-4,   -0x1.b00c052af1b69p-6,
     0x1.908f46bf8115ep-8,   -0x1.269b5713cb346p-12, -0x1.dd281e17aeec8p-12, 0x1.72cdf4f792608p-13,
     -0x1.e832ea1fff0cep-19, -0x1.3c79a01538b26p-16, 0x1.3b5eb370563d2p-18,  0x1.801d3c9dd52adp-20,
     -0x1.c9ba48eab13d1p-21, -0x1.72a0e1cbb6988p-24, 0x1.1283ff3cb1edcp-23,  0x1.5fd1e20dd9acdp-27,
     -0x1.03a8cfa1ad2d1p-26, -0x1.c4a8c44b65374p-29};

/* erf(x) = x P(x^2), |x| <= 1 */
static __constant double erf_double[] = {/* 2^-54.3 */
                                         0x1.20dd750429b6dp0,   -0x1.812746b0379c1p-2,
                                         0x1.ce2f21a040f66p-4,  -0x1.b82ce31203772p-6,
                                         0x1.565bccfa44156p-8,  -0x1.c02db0665e53dp-11,
                                         0x1.f9a2be4f731a1p-14, -0x1.f4ca838adb73bp-17,
                                         0x1.b981d78881a5dp-20, -0x1.5c131500d3f88p-23,
                                         0x1.d76af6ca49787p-27, -0x1.ac9585a44fe29p-31};

/* (1 + f)^(1/3) = P(f) as a first guess, sqrt(1/2) <= 1 + f <= sqrt(2) */
static __constant float cbrt_float[] = {/* 2^-13.2 */
                                        0x1.0003a8p0f, 0x1.55d50ep-2f, -0x1.d8297p-4f, 0x1.c93b7ap-5f};
static __constant double cbrt_double[] = {/* 2^-24.7 */
                                          0x1.00000013b3253p0,   0x1.5555796dbfa71p-2,  -0x1.c71e5577bff0fp-4,
                                          0x1.f9503043c397fp-5,  -0x1.501e551c79eadp-5, 0x1.fce8b37d7b6dcp-6,
                                          -0x1.ab270f0066bd7p-6, 0x1.ef7ae058de5b6p-7};
