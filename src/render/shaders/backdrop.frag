// Draws the backdrop: sky, water, a panorama or a dark gradient.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/air.glsl"
#include "render/shaders/backdrop.glsl"

layout(location = 0) in Outlook outlook;
layout(location = 0) out vec4 result;

void main() { result = backdrop(outlook); }
