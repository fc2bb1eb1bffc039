// Elementary functions that agree bit for bit with Go's math package on an amd64 with FMA. The C
// library's are more accurate, and so differ in the last place.
#ifndef LOCKSTEP_JSONNET_STD_GO_MATH_H
#define LOCKSTEP_JSONNET_STD_GO_MATH_H

double jstd_go_exp(double x);
double jstd_go_log(double x);
double jstd_go_pow(double base, double power);
double jstd_go_hypot(double x, double y);

double jstd_go_sin(double x);
double jstd_go_cos(double x);
double jstd_go_tan(double x);
double jstd_go_asin(double x);
double jstd_go_acos(double x);
double jstd_go_atan(double x);
double jstd_go_atan2(double y, double x);

#endif
