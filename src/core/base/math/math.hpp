#pragma once

/// Elementary functions that give the same bits on every machine, which the C library's do not.
/// They use only the operations that IEEE 754 rounds exactly. Whatever feeds the state uses these.
namespace shoal::core::portable {

double exp(double x);
/// For x above 0.
double log(double x);

/// Angles are in turns, 1 being the full circle, so that they reduce exactly.
double sin_turns(double turns);
double cos_turns(double turns);

/// The angle, from 0 to half a turn, that has this cosine.
double acos_turns(double cosine);

/// The side of a square (2) or cube (3) of the given size.
double root(double x, int degree);

}  // namespace shoal::core::portable
