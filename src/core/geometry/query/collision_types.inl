// The memory layout of a collision world, shared by C++ and GLSL. Each language first defines
// `packed3` (three floats) and `ARRAY_OF(Name, Element)` (a pointer whose elements are `at[i]`).

/// Nodes are stored in depth-first order with skip links, so traversal needs no stack.
struct BvhNode {
  packed3 low;
  int skip;  // the first node after this subtree
  packed3 high;
  int first;  // its items run from here to the next node's `first`; only a leaf has any
};

struct Triangle {
  packed3 a;
  packed3 b;
  packed3 c;
  packed3 normal;  // of unit length, or zero if it has no area
};

ARRAY_OF(BvhNodes, BvhNode);
ARRAY_OF(Triangles, Triangle);
ARRAY_OF(Cells, word);
ARRAY_OF(Indices, int);

/// A distance field cell is four bytes. The lowest is q, where no surface lies within
/// (q·FIELD_ROOT_STEP)² cells of the center. The other three are the offset from the center to a
/// surface point, in units of FIELD_OFFSET_STEP cells, plus 128; or 0 if that is out of range.
const float FIELD_ROOT_STEP = 0.03125F;
const float FIELD_OFFSET_STEP = 0.03125F;

/// Pointers to a mesh's data, in its local space.
struct MeshView {
  BvhNodes nodes;
  Triangles triangles;
  Cells cells;  // x runs fastest
  int node_count;
  packed3 field_low;
  packed3 field_cells;  // how many there are along each axis
  float cell_size;
};

const int SHAPE_SPHERE = 0;
const int SHAPE_BOX = 1;
const int SHAPE_CAPSULE = 2;
const int SHAPE_TORUS = 3;
const int SHAPE_PLANE = 4;
const int SHAPE_MESH = 5;

/// An affine transform: origin + p.x·x + p.y·y + p.z·z.
struct Axes {
  packed3 x;
  packed3 y;
  packed3 z;
  packed3 origin;
};

/// An obstacle at its pose at the end of a step.
struct Collider {
  MeshView mesh;
  int shape;
  int obstacle;      // its index in the scene
  int is_container;  // 1 if agents are kept inside it
  int moves;
  float margin;       // its contribution to the contact margin
  float speed_scale;  // its true speed, over that of its displacement during the step
  Axes frame;
  Axes displacement;       // maps a point to its displacement during the step
  float max_displacement;  // bounds the displacement if it grows from zero size
  packed3 scale;
  packed3 inverse_scale;
  packed3 half_size;  // of a box
  float radius;       // of a sphere, or of the tube of a capsule or torus
  float core;         // half the length of a capsule's axis, or the radius of a torus's circle
};

ARRAY_OF(Colliders, Collider);

/// The contact margin, as a fraction of the coordinates' magnitude: about 64 float rounding errors.
const float RELATIVE_MARGIN = 4e-6F;

/// The least that it may be for the far corners and the origin of a very large obstacle.
const float TIGHT_MARGIN = 1e-6F;
/// Stand-ins for infinity and zero, whose products still fit in a float.
const float FAR = 1e18F;
const float TINY = 1e-18F;

const int BOUNDARY_OPEN = 0;
const int BOUNDARY_WALLS = 1;
const int BOUNDARY_WRAP = 2;

/// All the obstacles, and the world's box.
struct CollisionWorldView {
  BvhNodes nodes;  // each leaf holds one collider
  Colliders colliders;
  int node_count;
  int boundary;
  int dimensions;
  packed3 low;
  packed3 high;
};

/// How a sweep treats the colliders.
const int SWEEP_MOVING = 0;  // as they move during the step
const int SWEEP_FROZEN = 1;  // at their poses at the end of the step
const int SWEEP_ANY = 2;     // as SWEEP_FROZEN, but the hit need not be the first
/// A path that wraps around the world this many times stops at the last crossing.
const int MAX_SEGMENTS = 8;
