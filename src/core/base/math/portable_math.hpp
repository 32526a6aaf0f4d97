#pragma once

/// Elementary functions that are bit-identical on every machine, unlike the C library's. They use
/// only correctly rounded IEEE 754 operations. Anything that affects the state must use these.
namespace shoal::core::portable {

double exp(double x);
/// For x above 0.
double log(double x);

/// Angles are in turns (1 is a full circle), so that range reduction is exact.
double sin_turns(double turns);
double cos_turns(double turns);

/// The arc cosine, from 0 to half a turn.
double acos_turns(double cosine);

/// The square root (`degree` 2) or cube root (3).
double root(double x, int degree);

}  // namespace shoal::core::portable
