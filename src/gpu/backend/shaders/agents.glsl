// Loads a law's `Agent` from the state's columns.

#include "core/behaviors/law/common.inl"

POINTER_TO(TraitsList, Traits, 4);

Agent agent_at(Cast agents, uint place) {
  const uvec4 position = agents.columns.positions.at[place];
  const uvec4 velocity = agents.columns.velocities.at[place];
  Agent agent;
  agent.position = vector_of(position);
  agent.velocity = vector_of(velocity);
  agent.id = velocity.w;

  uvec4 heading = uvec4(0);
  if ((agents.columns.present & HAS_HEADINGS) != 0) heading = agents.columns.headings.at[place];
  agent.heading = vector_of(heading);
  agent.bank = uintBitsToFloat(heading.w);
  agent.age = 0.0;
  if (agents.seconds_per_step_of_age > 0.0) {
    const uint birth = word_of(agents.columns.averages.at[place]);
    agent.age = float(agents.columns.step - birth) * agents.seconds_per_step_of_age;
  }

  TraitsList ends = TraitsList(agents.traits);
  agent.traits = ends.at[2 * position.w];
  if (agents.has_ranges != 0) {
    agent.traits = draw_traits(agent.traits, ends.at[2 * position.w + 1],
                               BitPair(agents.first_key, agents.second_key), agent.id);
  }
  return agent;
}
