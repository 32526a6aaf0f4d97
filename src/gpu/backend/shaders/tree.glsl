// The nodes of a `Tree`. It has no pointers: the leaves are at level 0, and each level has a place
// for four times as many nodes as the one above it.

uint leaves_for(uint agents) { return (agents + LEAF_SIZE - 1) / LEAF_SIZE; }
uint top_level_for(uint leaves) { return (findMSB(max(leaves, 1) - 1) + 2) / 2; }
uint leaves_under(uint level) { return 1u << (2 * level); }

/// Of the node at this level that holds this leaf.
uint place_of_node(uint top, uint level, uint leaf) {
  return (0x55555555u & (leaves_under(top - level) - 1)) + (leaf >> (2 * level));
}

/// A walk needs no stack. It is at the highest node that starts at `leaf`, or below that.
struct Walk {
  uint leaf;
  uint level;
};

Walk past_node(Walk walk) {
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

/// A node's agents, taken as one.
struct Lump {
  vec3 anchor;  // where the first of them is
  vec3 rest;    // from there to their centroid, which so keeps its digits far from the origin
  float count;
  float radius;   // about the centroid
  vec3 squares;   // the sums of xx, yy and zz, about the centroid
  vec3 products;  // and of xy, yz and zx
};

Lump lump_of_node(Tree tree, uint node) {
  const uvec4 anchor = tree.lumps.at[QUADS_PER_LUMP * node];
  const uvec4 rest = tree.lumps.at[QUADS_PER_LUMP * node + 1];
  return Lump(vector_of(anchor), vector_of(rest), uintBitsToFloat(anchor.w),
              uintBitsToFloat(rest.w), vector_of(tree.lumps.at[QUADS_PER_LUMP * node + 2]),
              uintBitsToFloat(tree.lumps.at[QUADS_PER_LUMP * node + 3].xyz));
}

vec3 to_centroid(Lump lump, vec3 from) {
  precise vec3 offset = (lump.anchor - from) + lump.rest;
  return offset;
}
