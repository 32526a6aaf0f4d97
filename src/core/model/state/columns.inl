// The column table: all that an agent carries, for C++ and GLSL. Define SHOAL_COLUMN, include this.
//
// A row becomes a member of `State` and of `Frame`, and is sorted, saved, interpolated, uploaded,
// exported and given to Python with no other change. `ColumnInfo` explains the fields. A new column
// starts at zero. Add it at the end, as saved records hold columns in this order, and give it the
// next GPU slot from 64 on.

// clang-format off
//           name         type           stored as  exists if                interpolation  visibility neighbors GPU slot
SHOAL_COLUMN(id,          std::uint32_t, "id",      true,                    kNone,         kFrames,   true,     7)
SHOAL_COLUMN(species,     SpeciesId,     "species", true,                    kNone,         kFrames,   true,     3)
SHOAL_COLUMN(position,    Vec3,          "",        true,                    kPosition,     kFrames,   true,     0)
SHOAL_COLUMN(velocity,    Vec3,          "v",       true,                    kLinear,       kFrames,   true,     4)
SHOAL_COLUMN(heading,     Vec3,          "h",       model.needs_heading(),   kHeading,      kFrames,   true,     8)
// The exponential moving average of the acceleration.
SHOAL_COLUMN(smoothed,    Vec3,          "a",       model.needs_smoothing(), kNone,         kState,    false,    12)
// These three are the `Pose` of behaviors/law/pose.inl.
SHOAL_COLUMN(orientation, Quat,          "q",       model.needs_pose(),      kLinear,       kFrames,   false,    16)
SHOAL_COLUMN(sway,        float,         "sway",    model.needs_pose(),      kNone,         kState,    false,    20)
SHOAL_COLUMN(phase,       float,         "phase",   model.needs_pose(),      kCyclic,       kExports,  false,    21)
// The low 32 bits of the step at which the agent's age was 0.
SHOAL_COLUMN(birth,       std::uint32_t, "birth",   model.needs_age(),       kNone,         kState,    true,     15)
// The roll angle that a heading rule keeps.
SHOAL_COLUMN(bank,        float,         "bank",    model.needs_bank(),      kNone,         kState,    true,     11)
// The agent's remaining size, from 1 down to 0. It follows from its age, so only frames have it.
SHOAL_COLUMN(scale,       float,         "",        model.needs_scale(),     kLinear,       kTables,   false,    -1)
// How far the agent has come along each path that it follows.
SHOAL_COLUMN(progress,    Float4,        "path",    model.needs_progress(),  kNone,         kState,    false,    24)
// Its age in seconds, which follows from `birth`.
SHOAL_COLUMN(age,         float,         "",        model.needs_age(),       kLinear,       kExports,  false,    -1)
// How many times the agent has crossed the sides of a wrapping world, net, along each axis.
SHOAL_COLUMN(image,       Vec3,          "i",       model.world.counts_images, kNone,       kFrames,   false,    28)
// The scene's own attributes come here, with the GPU slots from 32 to 47.
#ifdef SHOAL_ATTRIBUTE_COLUMNS
SHOAL_ATTRIBUTE_COLUMNS
#endif
// One of the STATE values of behaviors/law/common.inl.
SHOAL_COLUMN(state,       float,         "state",   model.has_states(),      kNone,         kExports,  false,    48)
// See behaviors/law/alarm.inl.
SHOAL_COLUMN(alarm,       float,         "alarm",   model.needs_alarm(),     kNone,         kState,    true,     49)
// The fraction of its minimum speed that is lifted.
SHOAL_COLUMN(stopping,    float,         "stopping", model.needs_stopping(), kNone,         kState,    false,    50)
// These five are those of the `Mover` in behaviors/locomotion.
SHOAL_COLUMN(support,     float,         "support", model.has_states(),      kNone,         kFrames,   false,    51)
SHOAL_COLUMN(anchor,      Vec3,          "anchor",  model.has_states(),      kNone,         kState,    false,    52)
SHOAL_COLUMN(timer,       float,         "timer",   model.has_states(),      kNone,         kState,    false,    55)
SHOAL_COLUMN(normal,      Vec3,          "normal",  model.has_states(),      kNone,         kState,    false,    56)
SHOAL_COLUMN(height,      float,         "height",  model.has_states(),      kNone,         kFrames,   false,    59)
// These five are the `Clips` of behaviors/law/clips.inl.
SHOAL_COLUMN(clip_glide,  float,         "glide",   model.needs_clips(),     kLinear,       kExports,  false,    60)
SHOAL_COLUMN(clip_rest,   float,         "rest",    model.needs_clips(),     kLinear,       kExports,  false,    61)
SHOAL_COLUMN(clip_walk,   float,         "walk",    model.needs_clips(),     kLinear,       kExports,  false,    62)
SHOAL_COLUMN(effort,      float,         "effort",  model.needs_clips(),     kNone,         kState,    false,    22)
SHOAL_COLUMN(burst,       float,         "burst",   model.needs_clips(),     kNone,         kState,    false,    23)
// The length of its model, if that differs within a species. It follows from the agent's id.
SHOAL_COLUMN(length,      float,         "",        model.varies_length(),   kNone,         kExports,  false,    -1)
// clang-format on
