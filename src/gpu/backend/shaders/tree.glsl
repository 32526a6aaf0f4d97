// The nodes of a `Tree`, an implicit 4-ary BVH. The leaves are at level 0, and each level has room
// for four times as many nodes as the one above it.

uint leaves_for(uint agents) { return (agents + LEAF_SIZE - 1) / LEAF_SIZE; }
uint top_level_for(uint leaves) { return (findMSB(max(leaves, 1) - 1) + 2) / 2; }
uint leaves_under(uint level) { return 1u << (2 * level); }

/// The index of the node at this level that contains this leaf.
uint node_index(uint top, uint level, uint leaf) {
  return (0x55555555u & (leaves_under(top - level) - 1)) + (leaf >> (2 * level));
}

/// A stackless traversal. It is at the highest node that starts at `leaf`, or a descendant.
struct Walk {
  uint leaf;
  uint level;
};

Walk skip_node(Walk walk) {
  const uint leaf = walk.leaf + leaves_under(walk.level);
  return Walk(leaf, findLSB(leaf) / 2);
}

struct Bounds {
  vec3 low;
  vec3 high;
};

Bounds bounds_of_node(Tree tree, uint node) {
  return Bounds(vector_of(tree.boxes.at[QUADS_PER_BOX * node]),
                vector_of(tree.boxes.at[QUADS_PER_BOX * node + 1]));
}

/// Each agent of the node shares its position with at least this many that have lower ids. A search
/// for fewer skips the node, so that a crowd at one point is not compared pair by pair.
uint duplicates_of_node(Tree tree, uint node) {
  return word_of(tree.boxes.at[QUADS_PER_BOX * node]);
}

/// The moments of a node's agents, up to the quadrupole.
struct Multipole {
  vec3 anchor;  // the position of the first agent
  vec3 centroid_offset;    // relative to the anchor, to keep precision far from the origin
  float count;
  float radius;   // about the centroid
  vec3 squares;   // the sums of xx, yy and zz, about the centroid
  vec3 products;  // the sums of xy, yz and zx
};

Multipole multipole_of_node(Tree tree, uint node) {
  const uvec4 anchor = tree.multipoles.at[QUADS_PER_MULTIPOLE * node];
  const uvec4 centroid_offset = tree.multipoles.at[QUADS_PER_MULTIPOLE * node + 1];
  return Multipole(vector_of(anchor), vector_of(centroid_offset), uintBitsToFloat(anchor.w),
              uintBitsToFloat(centroid_offset.w), vector_of(tree.multipoles.at[QUADS_PER_MULTIPOLE * node + 2]),
              uintBitsToFloat(tree.multipoles.at[QUADS_PER_MULTIPOLE * node + 3].xyz));
}

vec3 to_centroid(Multipole multipole, vec3 from) {
  precise vec3 offset = (multipole.anchor - from) + multipole.centroid_offset;
  return offset;
}
