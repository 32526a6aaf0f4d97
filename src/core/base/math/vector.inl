// GLSL's vec3 for C++, over whichever `real` and `mask` are in scope. No include guard: it is
// compiled once for doubles and once for each instruction set.

/// In 2D nothing reads `z`, so the compiler removes the work of computing it.
template <int kDimensions>
struct Vector {
  real x{};  // NOLINT(readability-redundant-member-init): it may be a double
  real y{};  // NOLINT(readability-redundant-member-init): it may be a double
  real z{};  // NOLINT(readability-redundant-member-init): it may be a double

  Vector() = default;
  explicit Vector(real all) : x(all), y(all), z(all) {}
  /// Converts from any type with members x, y and z.
  template <class Other, class = decltype(Other::z)>
  explicit Vector(const Other& other) : x(other.x), y(other.y), z(other.z) {}
  Vector(real x_part, real y_part, real z_part) : x(x_part), y(y_part), z(z_part) {}

  real& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
  const real& operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
};

template <int D>
Vector<D> operator+(const Vector<D>& a, const Vector<D>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <int D>
Vector<D> operator-(const Vector<D>& a, const Vector<D>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <int D>
Vector<D> operator*(real scale, const Vector<D>& v) {
  return {scale * v.x, scale * v.y, scale * v.z};
}

template <int D>
Vector<D> operator*(const Vector<D>& a, const Vector<D>& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

template <int D>
Vector<D> abs(const Vector<D>& v) {
  return {abs(v.x), abs(v.y), abs(v.z)};
}

template <int D>
Vector<D> min(const Vector<D>& a, const Vector<D>& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

template <int D>
Vector<D> max(const Vector<D>& a, const Vector<D>& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

template <int D>
Vector<D> fma(const Vector<D>& a, const Vector<D>& b, const Vector<D>& c) {
  return {fma(a.x, b.x, c.x), fma(a.y, b.y, c.y), fma(a.z, b.z, c.z)};
}

/// sum + a·b
template <int D>
real add_dot(real sum, const Vector<D>& a, const Vector<D>& b) {
  const real xy = fma(a.y, b.y, fma(a.x, b.x, sum));
  return D == 2 ? xy : fma(a.z, b.z, xy);
}

template <int D>
real dot(const Vector<D>& a, const Vector<D>& b) {
  const real xy = fma(a.y, b.y, a.x * b.x);
  return D == 2 ? xy : fma(a.z, b.z, xy);
}

template <int D>
real length(const Vector<D>& v) {
  return sqrt(dot(v, v));
}

/// sum + scale·v
template <int D>
Vector<D> add_scaled(const Vector<D>& sum, real scale, const Vector<D>& v) {
  return {fma(scale, v.x, sum.x), fma(scale, v.y, sum.y), D == 2 ? sum.z : fma(scale, v.z, sum.z)};
}

template <int D>
Vector<D> select(mask condition, const Vector<D>& yes, const Vector<D>& no) {
  return {select(condition, yes.x, no.x), select(condition, yes.y, no.y),
          select(condition, yes.z, no.z)};
}

template <int D>
Vector<D> cross(const Vector<D>& a, const Vector<D>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
