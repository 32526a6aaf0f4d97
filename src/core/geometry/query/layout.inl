// How a set lies in memory, for C++ and GLSL. Each language first defines `packed3`, which is three
// floats, and `ARRAY_OF(Name, Element)`, which declares a pointer whose elements are `at[i]`.

/// A box of a bounding-volume tree. Nodes lie in depth-first order, so a walk needs no stack.
struct Node {
  packed3 low;
  int skip;  // the next node that is not below this one
  packed3 high;
  int first;  // its items run from here to the next node's `first`; only a leaf has any
};

struct Triangle {
  packed3 a;
  packed3 b;
  packed3 c;
  packed3 normal;  // of unit length, or zero if it has no area
};

ARRAY_OF(Nodes, Node);
ARRAY_OF(Triangles, Triangle);
ARRAY_OF(Cells, word);

/// A cell of a distance field is four bytes. The lowest is q, where no surface lies within
/// (q·FIELD_ROOT_STEP)² cells of its center. The other three are the way from there to a point of
/// the surface, in FIELD_WAY_STEP cells, plus 128. They are 0 if the surface is too far for that.
const float FIELD_ROOT_STEP = 0.03125F;
const float FIELD_WAY_STEP = 0.03125F;

/// A mesh in its own space.
struct MeshView {
  Nodes nodes;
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

/// A motion that keeps lengths, or any affine map: origin + p.x·x + p.y·y + p.z·z.
struct Axes {
  packed3 x;
  packed3 y;
  packed3 z;
  packed3 origin;
};

/// An obstacle where it stands at the end of a step.
struct Solid {
  MeshView mesh;
  int shape;
  int contains;  // 1 if agents are kept inside it
  int moves;
  int is_one_sided;  // 1 for a mesh that lets out the agents that it has run over
  float skin;        // its share of the gap that agents keep
  Axes frame;
  Axes drift;        // how far the step carries a point that rides on it
  float most_drift;  // without this, growing from nothing would carry points without end
  packed3 scale;
  packed3 inverse_scale;
  packed3 half_size;  // of a box
  float radius;       // of a sphere, or of the tube of a capsule or torus
  float core;         // half the length of a capsule's axis, or the radius of a torus's circle
};

ARRAY_OF(Solids, Solid);

/// The gap that contact keeps, as a share of the coordinates at hand: some 64 roundings of a float.
const float SKIN = 4e-6F;

/// Stand for endless and for nothing, with room to multiply them within a float.
const float FAR = 1e18F;
const float TINY = 1e-18F;

const int EDGES_OPEN = 0;
const int EDGES_WALLS = 1;
const int EDGES_WRAP = 2;

/// All the obstacles, and the world's box.
struct SetView {
  Nodes nodes;  // each leaf holds one solid
  Solids solids;
  int node_count;
  int edges;
  int dimensions;
  packed3 low;
  packed3 high;
};

/// How a sweep treats the solids.
const int SWEEP_MOVING = 0;  // as they move during the step
const int SWEEP_FROZEN = 1;  // as they stand at its end
const int SWEEP_ANY = 2;     // the same, but the hit need not be the first
const int SWEEP_STILL = 3;   // leaves out those that move, and those that the path starts within

/// A path that crosses the edges of a wrapping world this often stops at the last of them.
const int MOST_LEGS = 8;
