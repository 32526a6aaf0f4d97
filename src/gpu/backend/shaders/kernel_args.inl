// Kernel arguments, shared by C++ and GLSL. Each language first defines `packed3`, `word` and
// `POINTER_TO(Name, Element, alignment)`, whose elements are `at[i]`. No struct may need padding,
// which the two would place differently.

/// A multiple of every other workgroup size.
const word MAX_GROUP_SIZE = 256;
/// The most terms that an invocation sums in one dispatch. If it has more, it continues in another
/// round, so that no dispatch is long however densely the agents pack.
const word WORK_PER_ROUND = 4096;
const word NONE = 0xFFFFFFFFU;

POINTER_TO(Words, word, 4);
POINTER_TO(Reals, float, 4);
/// Sort items: a key and an index.
POINTER_TO(Items, uvec2, 8);
/// Usually a vec3 and a word, which one load fetches.
POINTER_TO(Quads, uvec4, 16);

/// The outcome of a submission. Its dispatches have ascending ids.
struct Status {
  word halted_at;     // a dispatch id; later dispatches do nothing
  word diverged;      // the lowest diverged agent id, or NONE
  word failed_check;  // the lowest `StepFailure::check`, or NONE
  word next_round;    // the dispatch id of the latest round requested
  word rounds_used;   // the maximum over the passes
};
POINTER_TO(StatusPointer, Status, 4);

/// The work of one step. The host counts it only if the step completes.
struct StepCounts {
  word pairs_low;
  word pairs_high;
  word agents;
};
POINTER_TO(StepCountsPointer, StepCounts, 4);

/// The most jobs that one dispatch runs side by side, each as one row of workgroups.
const word MAX_JOBS = 8;

/// What differs between the dispatches of one job.
struct PushConstants {
  StatusPointer status;
  StepCountsPointer counts;
  word dispatch_id;
  word first;  // the index of its first invocation within the job
  word round;
  word rounds;
};

// The state.

// Each column's first word, as SLOT_position and so on. Four words make a quad, which has a buffer.
#define SHOAL_COLUMN(name, type, stored_as, exists, interpolation, visibility, neighbors, slot) \
  const int SLOT_##name = slot;
#include "core/model/state/columns.inl"
#undef SHOAL_COLUMN

// The kernels load these quads whole, and the integrator writes them.
const int POSITIONS = 0;   // w: species
const int VELOCITIES = 1;  // w: id
const int HEADINGS = 2;    // w: what a heading rule keeps
const int SMOOTHED = 3;    // the smoothed acceleration; w: birth
const int ORIENTATIONS = 4;
const int ANIMATION = 5;  // sway, phase, effort and burst
const int PROGRESS = 6;
const int IMAGES = 7;
const int FIRST_ATTRIBUTE_QUAD = 8;
const int STATES = 12;   // state, alarm, stopping and support
const int ANCHORS = 13;  // w: timer
const int NORMALS = 14;  // w: height
const int CLIPS = 15;    // glide, rest and walk
/// The integrator copies the quads from this one on, for columns that it knows nothing of.
const int FIRST_CARRIED_QUAD = 16;
const int MAX_QUADS = 17;

/// Agents in any order. A step leaves them in that of its largest spatial index.
struct Columns {
  Words count;
  Words ranks;  // each agent's place in id order
  Quads quads[MAX_QUADS];
  word present;  // a bit for each quad that is there
  word step;     // the low 32 bits
};

/// Everything needed to load a law's `Agent`.
struct AgentInputs {
  Columns columns;
  Reals params;  // by species: the minimum, then the maximum
  word first_key;
  word second_key;
  word has_ranges;
  float age_dt;  // seconds per step, or 0 if the state has no birth column
};

/// A set of indices that can count its members below any index. For each 32 indices it has two
/// words: a bit for each, and a node of a Fenwick tree. Node 0 is the total.
struct IndexSet {
  Words words;
  word blocks;
  word unused;
};

/// Some agents of a state, for stream compaction.
struct Marks {
  IndexSet by_index;
  IndexSet by_rank;
};

/// Marks the agents of an `AgentSubset`.
struct MarkJob {
  Columns columns;
  Marks marks;
  Words strides;  // by species; one agent in this many is marked. 0 marks none
  Words listed;   // ascending ids that are marked too
  word listed_count;
  word unused;
};

const int COPY_MARKED = 0;
const int COPY_UNMARKED = 1;
const int COPY_IN_ID_ORDER = 2;
const int COPY_APPENDED = 3;
const int COPY_COUNT = 4;

struct CopyJob {
  Columns from;
  Columns to;
  Marks marks;
};

// Sorting.

const word DIGIT_BITS = 8;
/// The tiles' histograms are summed in a tree with this many children to a node.
const word HISTOGRAM_FAN_OUT = 16;
const int SORT_HISTOGRAM = 0;
const int SORT_SCATTER = 1;
const int SORT_ONE_TILE = 2;

struct SortJob {
  Words count;
  Items from;
  Items to;
  Words histograms;  // by tile and digit
  Words sums;        // the tree's levels above those, from the lowest; zero at first
  word shift;
  word end_bit;
  word tiles;
  word tile_size;  // a multiple of MAX_GROUP_SIZE
};

// Spatial indexes.

/// A spatially sorted copy of the agents of some species.
struct SortedAgents {
  Words count;
  Quads positions;  // w: index in the state
  Quads headings;   // w: species in the low 16 bits, row tag in the high 16
};

/// A hashed grid. A cell's key is (x + y·y_stride + z·z_stride) & key_mask. The cells of a row have
/// consecutive keys, and cells that share a key are told apart by their rows' tags.
struct Grid {
  Words starts;  // by key, with one more at the end
  packed3 origin;
  packed3 cells_per_meter;
  packed3 lowest;  // cells
  packed3 highest;
  packed3 period;  // in cells, on each axis where the search visits periodic images
  packed3 side;    // the same in meters
  word y_stride;
  word z_stride;
  word key_mask;
  word keys;
};

/// A leaf holds this many consecutive agents, and any other node four consecutive nodes.
const word LEAF_SIZE = 16;
/// Up to this many agents are left in id order, as a sort would cost more than it saves.
const word MAX_UNSORTED = 256;
/// A node counts the duplicates before it only up to this, which exceeds any k.
const word MAX_DUPLICATES = 256;
/// A tree's sort keys are relative to the Hilbert indices of a sample of this many agents.
const word SPLITTER_BITS = 10;
const word SPLITTERS = 1U << SPLITTER_BITS;
const word TREE_KEY_BITS = 31;
/// One workgroup builds the nodes of this many levels.
const word LEVELS_PER_DISPATCH = 5;
const word QUADS_PER_BOX = 2;
const word QUADS_PER_MULTIPOLE = 4;

struct Tree {
  Quads boxes;
  Quads multipoles;
};

const int KEYS_SAMPLE = 0;
const int KEYS_SPLITTERS = 1;
const int KEYS_WRITE = 2;

/// What is found out about a tree's members before they are sorted. It starts as zeros.
struct MemberSample {
  word high[3];  // these two are the corners of the bounds, as ordered integers
  word negated_low[3];
  word members;
  word picks[SPLITTERS];  // the highest scrambled rank in each range of those
};
POINTER_TO(MemberSamplePointer, MemberSample, 4);

struct IndexJob {
  Columns columns;
  SortedAgents sorted;
  Grid grid;
  Tree tree;
  Words members;  // by species
  Items items;
  MemberSamplePointer member_sample;
  Quads splitters;
  word is_tree;
  word is_sampled;      // 0 for a grid, or a tree that the host knows to be small
  word non_member_key;  // sorts after every member
  word level;           // the lowest tree level to build
};

// Laws.

const word FLAG_COINCIDENT = 1;
const word FLAG_KILLED = 2;
const word FLAG_SETS_VELOCITY = 4;  // `unsmoothed` holds a velocity
const word FLAG_REPRODUCES = 8;
/// The flags from this bit on hold a new species plus 1, or 0.
const word SPECIES_SHIFT = 16;

/// Per-agent sums over the behaviors of a step, indexed like the state.
struct Accumulators {
  Quads accelerations;  // w: flags
  Quads unsmoothed;     // accelerations from heading rules; w: bank
  Quads progress;       // written, not summed
  Reals weights;        // from the last `when` of a built-in behavior
  Reals temporaries;    // of the program that is running; each column has `stride` elements
  Words attributes;     // the same, with each attribute's new bits XOR its old, so 0 is no change
  Reals guidance;       // the same, with a column for each of `guidance_fields`
  word stride;
  word attribute_count;  // 0 unless code assigns any
  word guidance_fields;  // the `GuidanceFields` of the model
  word unused;
};

const int GUIDANCE_FIELDS = 14;
const int ALARM_FIELD = 13;

const word WEIGHT_NONE = 0;
const word WEIGHT_ACTORS = 1;
const word WEIGHT_NEIGHBORS = 2;

const int LAW_UNARY = 0;
const int LAW_GRID = 1;
const int LAW_KNN = 2;
const int LAW_DIRECT = 3;
const int LAW_SAMPLE = 4;
const int LAW_TRIAL = 5;
const int LAW_TREE = 6;
const int LAW_ALL_AGENTS = 7;  // an agent pass of a program

const word MAX_DIRECT_SOURCES = 4096;
/// The tree's error is measured on a sample of the actors, for each of several trial budgets.
const word SAMPLE_SIZE = 64;
const word SAMPLE_BLOCK = 1024;
const word TRIAL_BUDGETS = 8;
const int BUDGET_GUESS = 0;
const int BUDGET_CHOOSE = 1;

struct BudgetTuning {
  Quads partial_sums;  // of the sample's direct sums, by block of sources
  Quads exact;         // by sample
  Quads trials;        // by trial budget and sample
  Reals budget;        // followed by the target error
};

/// The invocations that share the directions of one blocked agent.
const word RAY_LANES = 16;
const word RAYCAST_AHEAD = 0;
const word RAYCAST_FIRST_CLEAR = 1;
const word RAYCAST_FURTHEST = 2;

/// One pass of a behavior.
struct LawJob {
  AgentInputs agents;
  Accumulators accumulators;
  SortedAgents actor_order;  // used only if `is_ordered`
  SortedAgents others;
  Grid grid;
  Tree tree;
  BudgetTuning tuning;
  Reals constants;
  Words actors;  // by species
  Reals pairs;   // by the actor's species and the neighbor's
  Reals point_list;
  Words obstacles;  // if it reacts to their nearest point
  Quads carry;      // state kept between rounds, by invocation
  Items results;    // k nearest neighbors by rank and invocation, or each actor's best ray score
  word is_ordered;
  word is_heading_rule;
  word species_count;
  word point_list_size;
  word obstacle_count;
  word guides;
  word knn_count;
  word results_stride;
  word raycast_stage;
  word first_ray;
  word end_ray;
  word is_direct;      // whatever the number of sources
  word progress_slot;  // or NONE
  word weighting;
  word first_check;      // the `StepFailure::check` of its program's first
  float cutoff_squared;  // for custom code
  float fade;
  float range;  // the search radius, or the ray length
  float radius_squared;
  float view_threshold;
  float tolerance;
  packed3 wrap_sides;  // the world's side on each axis that needs the minimum image
};

/// An upper bound on what an invocation carries between rounds, in the middle of a sweep.
const word SWEEP_CARRY_BYTES = 256;

/// The option of the integrator for a step with a `LocomotionView`.
const int INTEGRATE_LOCOMOTION = 1;

const word CONTACT_PINCHED = 1U;
const word CONTACT_TOUCHED = 2U;

struct IntegrateJob {
  AgentInputs agents;
  Columns next;
  Accumulators accumulators;
  Items order;  // if `is_ordered`, the values are the agents in the order in which to write them
  Marks dead;
  Marks parents;
  Reals box;
  Reals pose_rule;
  Reals gaits;     // by species
  Quads forces;    // from the host; w: the agent's id, ascending
  Words contacts;  // a count, and then an id and its CONTACT flags for each
  Quads carry;
  LocomotionView locomotion;
  word is_ordered;
  word has_parents;
  word force_count;
  word reported_contacts;  // CONTACT flags
  word has_deaths;
  word has_heading_rules;
  word smooths;
  word first_jitter_key;
  word second_jitter_key;
  float dt;
};
