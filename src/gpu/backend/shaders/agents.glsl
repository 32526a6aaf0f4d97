// Loads a law's `Agent` from the state's columns.

#include "core/behaviors/law/common.inl"

POINTER_TO(ParamsList, AgentParams, 4);

Agent agent_at(AgentInputs agents, uint index) {
  const uvec4 position = agents.columns.quads[POSITIONS].at[index];
  const uvec4 velocity = agents.columns.quads[VELOCITIES].at[index];
  Agent agent;
  agent.position = vector_of(position);
  agent.velocity = vector_of(velocity);
  agent.id = velocity.w;

  uvec4 heading = uvec4(0);
  if (has_quad(agents.columns, HEADINGS)) heading = agents.columns.quads[HEADINGS].at[index];
  agent.heading = vector_of(heading);
  agent.bank = uintBitsToFloat(heading.w);
  agent.progress = 0.0;
  agent.alarm = uintBitsToFloat(load_column(agents.columns, SLOT_alarm, index));
  agent.age = 0.0;
  if (agents.age_dt > 0.0) {
    const uint birth = load_column(agents.columns, SLOT_birth, index);
    agent.age = float(agents.columns.step - birth) * agents.age_dt;
  }

  ParamsList ranges = ParamsList(agents.params);
  agent.params = ranges.at[2 * position.w];
  if (agents.has_ranges != 0) {
    agent.params = sample_params(agent.params, ranges.at[2 * position.w + 1],
                               BitPair(agents.first_key, agents.second_key), agent.id);
  }
  return agent;
}
