// What the back end shares with its kernels, for C++ and GLSL. Each language first defines
// `packed3`, `word` and `POINTER_TO(Name, Element, alignment)`, whose elements are `at[i]`. No
// struct may need padding, which the two would place differently.

/// The invocations of the largest workgroup, which is a multiple of any other.
const word GROUP = 256;
/// How many terms an invocation may sum in one dispatch. One that has more goes on in another
/// round, so that no dispatch is long, however the agents crowd.
const word WORK_PER_ROUND = 4096;
const word NONE = 0xFFFFFFFFU;

POINTER_TO(Words, word, 4);
POINTER_TO(Reals, float, 4);
/// A key and a place.
POINTER_TO(Items, uvec2, 8);
/// Mostly a vector and a word, which one load fetches.
POINTER_TO(Quads, uvec4, 16);

/// How the work of a submission went. Each dispatch has a ticket, and they rise.
struct Status {
  word halted_at;    // a ticket. Later dispatches do nothing
  word diverged;     // the lowest id that did, or NONE if the halt is for want of rounds
  word next_round;   // the ticket of the last round that an invocation has asked for
  word rounds_used;  // by the pass that took the most
  word pairs_low;    // examined in this step. They are counted only once it is taken
  word pairs_high;
};
POINTER_TO(Statuses, Status, 4);

/// What tells one dispatch of a job from another.
struct Turn {
  Statuses status;
  Words counters;  // each is two words, the low one first
  word ticket;
  word first;  // of its invocations, among the job's
  word round;
  word rounds;
};

const word COUNTER_PAIRS = 0;
const word COUNTER_AGENT_STEPS = 1;
const word COUNTERS = 2;

// The state.

const word HAS_HEADINGS = 1;
const word HAS_AVERAGES = 2;
const word HAS_POSES = 4;

/// Agents in id order.
struct Columns {
  Words count;
  Quads positions;   // and species
  Quads velocities;  // and ids
  Quads headings;    // and banks
  Quads averages;    // of the acceleration, and births
  Quads orientations;
  Quads strokes;  // the sway and the phase
  word present;   // which of the HAS_ columns are there
  word step;      // its low bits
};

/// All that it takes to make a law's `Agent`.
struct Cast {
  Columns columns;
  Reals traits;  // by species: the lowest, then the highest
  word first_key;
  word second_key;
  word has_ranges;
  float seconds_per_step_of_age;  // 0 if the state has no births
};

/// Marks each agent with the key 0 to keep it, or 1.
struct SiftJob {
  Columns columns;
  Items items;
  Words strides;  // by species. One agent in so many is kept
  Words listed;   // rising ids, which are exceptions
  word listed_count;
  word keeps_listed;
};

const int COPY_KEPT = 0;
const int COPY_APPENDED = 1;
const int COPY_COUNT = 2;

struct CopyJob {
  Columns from;
  Columns to;
  Items items;
};

// Sorting.

const word DIGIT_BITS = 8;
const int SORT_TALLY = 0;
const int SORT_SCATTER = 1;

struct SortJob {
  Words count;
  Items from;
  Items to;
  Words tallies;  // by tile and digit
  word shift;
  word tiles;
  word tile_size;  // a multiple of GROUP
  word unused;
};

// Indexes.

/// Some species' agents, copied out in an order that keeps neighbors together.
struct Index {
  Words count;
  Quads positions;  // and places in the state
  Quads headings;   // and species, with the tag of the row above them
};

/// The key of a cell is (x + y·y_stride + z·z_stride) & key_mask. Cells of a row have keys that
/// follow each other, and those that share a key are told apart by their rows' tags.
struct Grid {
  Words starts;  // by key, with one more at the end
  packed3 origin;
  packed3 cells_per_meter;
  packed3 lowest;  // cells
  packed3 highest;
  packed3 period;  // in cells, on each axis where the search goes round a wrap
  packed3 side;    // the same in meters
  word y_stride;
  word z_stride;
  word key_mask;
  word keys;
};

/// A leaf holds this many consecutive agents, and any other node four consecutive nodes.
const word LEAF_SIZE = 16;
/// So few are left in id order, as a sort would take longer than it saves.
const word FEW_AGENTS = 256;
/// The bits of a place along the curve: in each of its words, and for each axis in all of them.
const word CURVE_BITS = 30;
const word QUADS_PER_BOX = 2;
const word QUADS_PER_LUMP = 4;

struct Tree {
  Quads boxes;
  Quads lumps;
};

const int INDEX_CELL_KEYS = 0;
const int INDEX_STARTS = 1;
const int INDEX_BOUNDS = 2;
const int INDEX_CURVE_KEYS = 3;
const int INDEX_GATHER = 4;
const int INDEX_NODES = 5;

/// The highest corner, the lowest one negated, and the number of members.
const word BOUNDS_WORDS = 7;

struct IndexJob {
  Columns columns;
  Index index;
  Grid grid;
  Tree tree;
  Words members;  // by species
  Items items;
  Words bounds;
  word outsider;  // the key of those who are no members
  word level;     // of the nodes to build, or the word of the curve: 0 for the low one
};

// Laws.

const word MARK_COINCIDES = 1;
const word MARK_KILLED = 2;

/// What the behaviors of a step add up, by place in the state.
struct Effects {
  Quads accelerations;  // and marks
  Quads unsmoothed;     // those of heading rules, and banks
};

const int LAW_ALONE = 0;
const int LAW_IN_GRID = 1;
const int LAW_ON_NEAREST = 2;
const int LAW_DIRECT = 3;
const int LAW_SAMPLE = 4;
const int LAW_TRIAL = 5;
const int LAW_BY_TREE = 6;

/// So many sources, or fewer, are summed directly.
const word FEW_SOURCES = 4096;
/// A tree's error is measured on a sample of the actors, at each of a ladder of budgets.
const word SAMPLE_SIZE = 64;
const word SAMPLE_BLOCK = 1024;
const word RUNGS = 8;
const int BUDGET_GUESS = 0;
const int BUDGET_CHOOSE = 1;

struct Tuning {
  Quads parts;   // of the sample's direct sums, by block of sources
  Quads exact;   // by sample
  Quads trials;  // by rung and sample
  Reals budget;  // and the error that is wanted
};

/// So many invocations try the directions of each agent that is blocked.
const word RAY_LANES = 16;
const word SIGHT_AHEAD = 0;
const word SIGHT_FIRST_CLEAR = 1;
const word SIGHT_FURTHEST = 2;

/// One pass of a behavior.
struct LawJob {
  Cast agents;
  Effects effects;
  Index order;  // in which to take the actors, if `is_ordered`
  Index others;
  Grid grid;
  Tree tree;
  Tuning tuning;
  Reals constants;
  Words actors;  // by species
  Reals pairs;   // by the actor's species and the neighbor's
  Reals point_list;
  Quads carried;  // from round to round, by invocation
  Items chosen;   // the nearest few by rank and invocation, or what each actor has seen
  word is_ordered;
  word is_heading_rule;
  word species_count;
  word point_list_size;
  word neighbors;
  word chosen_stride;
  word sight_stage;
  word first_ray;
  word end_ray;
  word is_direct;  // whatever the number of sources
  float fade;
  float reach;  // of a search, or of sight
  float radius_squared;
  float view_threshold;
  float tolerance;
  packed3 folds;  // the side of the world, on each axis where offsets are to be wrapped
};

struct MoveJob {
  Cast agents;
  Columns next;
  Effects effects;
  Items fates;  // 1 for those who die
  Reals box;
  Reals pose_rule;
  Reals gaits;  // by species
  word has_deaths;
  word has_heading_rules;
  word smooths;
  word first_parting_key;
  word second_parting_key;
  float dt;
  word three;  // which the compiler must not know
  word unused;
};
