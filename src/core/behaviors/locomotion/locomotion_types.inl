// What perching, walking and heroes need for one step, shared by C++ and GLSL as
// collision_types.inl is.

const int LOCOMOTION_NONE = 0;
const int LOCOMOTION_PERCH = 1;
const int LOCOMOTION_WALK = 2;
const int LOCOMOTION_HERO = 3;

/// A range of times, in seconds from the start of the step.
struct Cue {
  float low;
  float width;
};

/// How one species moves.
struct LocomotionRule {
  int kind;
  int first_support;  // these two give its `on`, in `supports` and in `obstacles`
  int support_count;
  float min_up;  // the cosine of `max_slope`
  float speed;   // 0 for each agent's own
  float max_steer;
  word first_key;
  word second_key;
  Cue leave;  // FAR if it has none
  Cue land;   // -FAR if it has none
  int starts_perched;
  packed3 position;  // a hero's at the end of the step
};

/// An obstacle that carries agents.
struct Support {
  Axes to_world;  // at the end of the step
  Axes to_local;
  Axes displacement;  // see `Collider`
  int resizes;        // 1 if its shape changes in a way that `to_world` does not show
};

ARRAY_OF(LocomotionRules, LocomotionRule);
ARRAY_OF(Supports, Support);

struct LocomotionView {
  LocomotionRules rules;  // by species
  Supports supports;
  Indices obstacles;  // the index in the scene of each support
  int obstacles_move;
  int steps_per_look;  // a landing bird looks for obstacles once in this many
};

/// How far from a surface an agent's center stays, in radii. The rest is clear of rounding.
const float STANDING_HEIGHT = 1.02F;
