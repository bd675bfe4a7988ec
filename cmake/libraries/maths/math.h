#pragma once

#include <features.h>

typedef double double_t;
typedef float float_t;

#define INFINITY __builtin_inf()
#define M_PI_2 1.57079632679489661923
#define isnan __builtin_isnan

// These are exact on every system.
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#define floor __builtin_floor
#define scalbn __builtin_scalbn
#define sqrt __builtin_sqrt
#define sqrtf __builtin_sqrtf

double atan(double x);
float atanf(float x);
