// Adds one light for each instance to the light map.

const LIGHT_RANGE: f32 = 3.0;
const RAYS: f32 = 1024.0;
const TURN: f32 = 6.2831855;
// Light fades out over this distance before a shadow begins.
const SHADOW_FADE: f32 = 4.0;
// At the greatest softness, a shadow's edge is blurred over this many rays to each side.
const SOFTEST_RAYS: f32 = 20.0;
const SHADOW_TAPS_EACH_SIDE: i32 = 4;

// The first fields of `ItemUniforms`.
struct Uniforms {
    to_pixels: vec4f,
    middle: vec2f,
    target_size: vec2f,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
// A row for each light, and a texel for each ray: its reach as a share of the radius, in two bytes.
@group(1) @binding(0) var reaches: texture_2d<f32>;

// `LightInstance` in `layouts.rs` describes the fields.
struct Light {
    @location(0) circle: vec3f,
    @location(1) color: vec3f,
    @location(2) cone: vec3f,
    @location(3) shadows: vec2f,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat, either) radius: f32,
    @location(2) @interpolate(flat, either) color: vec3f,
    @location(3) @interpolate(flat, either) cone: vec3f,
    @location(4) @interpolate(flat, either) shadows: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, light: Light) -> Fragment {
    let offset = (vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0) * light.circle.z;
    let place = light.circle.xy + offset;
    let pixel = uniforms.to_pixels.xy * place.x + uniforms.to_pixels.zw * place.y + uniforms.middle;
    let unit = pixel / uniforms.target_size * 2.0 - 1.0;
    return Fragment(vec4f(unit.x, -unit.y, 0.0, 1.0), offset, light.circle.z, light.color, light.cone, light.shadows);
}

fn ray_light(light: Fragment, ray: f32, range: f32) -> f32 {
    let texel = textureLoad(reaches, vec2i(i32((ray + 2.0 * RAYS) % RAYS), i32(light.shadows.x)), 0);
    let share = (texel.r * 65280.0 + texel.g * 255.0) / 65535.0;
    return select(saturate((share * light.radius - range) / SHADOW_FADE), 1.0, share > 0.9999);
}

fn unshadowed(light: Fragment, range: f32) -> f32 {
    let middle = atan2(light.offset.y, light.offset.x + 0.000001) / TURN * RAYS - 0.5;
    let spacing = light.shadows.y * SOFTEST_RAYS / f32(SHADOW_TAPS_EACH_SIDE);
    var sum = vec2f(0.0);
    for (var tap = -SHADOW_TAPS_EACH_SIDE; tap <= SHADOW_TAPS_EACH_SIDE; tap++) {
        let ray = middle + f32(tap) * spacing;
        let lit = mix(ray_light(light, floor(ray), range), ray_light(light, floor(ray) + 1.0, range), fract(ray));
        sum += vec2f(lit, 1.0) * f32(SHADOW_TAPS_EACH_SIDE + 1 - abs(tap));
    }
    return sum.x / sum.y;
}

@fragment
fn fragment(light: Fragment) -> @location(0) vec4f {
    let range = length(light.offset);
    let left = saturate(1.0 - dot(light.offset, light.offset) / (light.radius * light.radius));
    var strength = left * left;
    let half_cone = light.cone.z;
    if half_cone < TURN / 2.0 - 0.001 {
        let angle = acos(clamp(dot(light.offset, light.cone.xy) / max(range, 0.0001), -1.0, 1.0));
        strength *= smoothstep(0.0, 1.0, (half_cone - angle) / clamp(half_cone * 0.35, 0.0001, 0.25));
    }
    if light.shadows.x >= 0.0 && strength > 0.0 {
        strength *= unshadowed(light, range);
    }
    return vec4f(light.color * strength / LIGHT_RANGE, 0.0);
}
