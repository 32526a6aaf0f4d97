// The operations of an `IndexSet`, and of `Marks`.

void insert(IndexSet set, uint i) {
  atomicOr(set.words.at[2 * (i / 32)], 1u << (i % 32));
  atomicAdd(set.words.at[1], 1);
  for (uint node = i / 32 + 1; node < set.blocks; node += node & -node) atomicAdd(set.words.at[2 * node + 1], 1);
}

uint size_of(IndexSet set) { return set.words.at[1]; }
bool contains(IndexSet set, uint i) { return (set.words.at[2 * (i / 32)] >> (i % 32) & 1u) != 0; }

uint count_below(IndexSet set, uint i) {
  if (size_of(set) == 0) return 0;
  uint count = bitCount(set.words.at[2 * (i / 32)] & ((1u << (i % 32)) - 1));
  for (uint node = i / 32; node > 0; node &= node - 1) count += set.words.at[2 * node + 1];
  return count;
}

void mark(Marks marks, uint index, uint rank) {
  insert(marks.by_index, index);
  insert(marks.by_rank, rank);
}
