// Filters that read whole textures: for the effects on a view, for halos, and for showing a frame in a window.
// Each runs over all of its target, or over the scissor rectangle. All colours have premultiplied alpha.

const LIGHT_RANGE: f32 = 3.0;
const TURN: f32 = 6.2831855;
const LUMA = vec3f(0.299, 0.587, 0.114);
// What is clearer than this gets no outline.
const SOLID_ALPHA: f32 = 0.25;

// `FilterUniforms` in `layouts.rs` describes the fields.
struct Uniforms {
    color: vec4f,
    values: vec4f,
    second_color: vec4f,
    second_values: vec4f,
    matrix: vec4f,
    offset: vec2f,
    radius: f32,
    strength: f32,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(1) @binding(0) var first: texture_2d<f32>;
@group(1) @binding(1) var second: texture_2d<f32>;
@group(1) @binding(2) var third: texture_2d<f32>;
@group(1) @binding(6) var bilinear: sampler;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    let uv = vec2f(f32(corner & 1u), f32(corner >> 1u));
    return Fragment(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

// The pixel in hand, mapped by `matrix` and `offset`.
fn mapped(pixel: vec2f) -> vec2f {
    return uniforms.matrix.xy * pixel.x + uniforms.matrix.zw * pixel.y + uniforms.offset;
}

fn first_at(pixel: vec2f) -> vec4f {
    return textureSampleLevel(first, bilinear, pixel / vec2f(textureDimensions(first)), 0.0);
}

fn gaussian(pixel: vec2f, direction: vec2f) -> vec4f {
    // The bell is cut off at the radius, and lowered to meet zero there.
    let reach = uniforms.radius + 1.0;
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var tap = -ceil(uniforms.radius); tap <= ceil(uniforms.radius); tap += 1.0) {
        let weight = max(exp(-3.0 * tap * tap / (reach * reach)) - exp(-3.0), 0.0);
        sum += first_at(pixel + direction * tap) * weight;
        total += weight;
    }
    return sum / total;
}

@fragment
fn copy(input: Fragment) -> @location(0) vec4f {
    return textureLoad(first, vec2i(input.uv * vec2f(textureDimensions(first))), 0);
}

@fragment
fn resample(input: Fragment) -> @location(0) vec4f {
    return textureSampleLevel(first, bilinear, input.uv, 0.0);
}

// `values.xy` is the direction.
@fragment
fn blur(input: Fragment) -> @location(0) vec4f {
    return gaussian(input.position.xy, uniforms.values.xy);
}

// `strength` is the threshold. The strongest channel counts, so that a pure blue glows as a yellow does.
@fragment
fn brights(input: Fragment) -> @location(0) vec4f {
    let color = textureLoad(first, vec2i(input.position.xy), 0).rgb;
    let peak = max(color.r, max(color.g, color.b));
    return vec4f(color * saturate((peak - uniforms.strength) / max(1.0 - uniforms.strength, 0.001)), 0.0);
}

fn turned_hue(color: vec3f, angle: f32) -> vec3f {
    let grey_axis = vec3f(0.57735026);
    let along = grey_axis * dot(grey_axis, color);
    return along + (color - along) * cos(angle) + cross(grey_axis, color) * sin(angle);
}

// Adds the bloom in `second` and `third` at `strength`. Grades by `values` (brightness, contrast, saturation and hue)
// and the tint `color`. Shades the view's edges with `second_color`, beyond `radius`.
@fragment
fn finish(input: Fragment) -> @location(0) vec4f {
    var color = textureSampleLevel(first, bilinear, input.uv, 0.0);
    let bloom = textureSampleLevel(second, bilinear, input.uv, 0.0) + textureSampleLevel(third, bilinear, input.uv, 0.0);
    var rgb = min(color.rgb + bloom.rgb * uniforms.strength, vec3f(1.0));

    let grade = uniforms.values;
    rgb = (turned_hue(rgb, grade.w) * grade.x - 0.5 * color.a) * grade.y + 0.5 * color.a;
    rgb = mix(vec3f(dot(rgb, LUMA)), rgb, grade.z);
    color = vec4f(saturate(rgb * mix(vec3f(1.0), uniforms.color.rgb, uniforms.color.a)), color.a);

    let from_middle = mapped(input.position.xy) * 2.0 - 1.0;
    let depth = (length(from_middle) * 0.7071068 - uniforms.radius) / max(1.0 - uniforms.radius, 0.001);
    let is_in_view = all(abs(from_middle) <= vec2f(1.0));
    let shade = smoothstep(0.0, 1.0, depth) * uniforms.second_color.a * f32(is_in_view);
    return mix(color, vec4f(uniforms.second_color.rgb, 1.0), shade);
}

// `values` are the curve, the darkness of the gaps, the number of lines, and the fringe in pixels. `second_values` is
// the inverse of `matrix`.
@fragment
fn tube(input: Fragment) -> @location(0) vec4f {
    let plane = mapped(input.position.xy) * 2.0 - 1.0;
    if any(abs(plane) > vec2f(1.0)) {
        return first_at(input.position.xy);
    }
    let bent = plane * (1.0 + uniforms.values.x * 0.2 * plane.yx * plane.yx);
    let unit = bent * 0.5 + 0.5;
    let to_pixels = uniforms.second_values;
    let pixel = to_pixels.xy * (unit.x - uniforms.offset.x) + to_pixels.zw * (unit.y - uniforms.offset.y);
    let fringe = vec2f(uniforms.values.w, 0.0);
    var color = first_at(pixel);
    color = vec4f(first_at(pixel + fringe).r, color.g, first_at(pixel - fringe).b, color.a);

    // Lines that are finer than the screen would only make moiré, so they give way to their mean.
    let view_pixels = vec2f(length(to_pixels.xy), length(to_pixels.zw));
    let contrast = saturate(view_pixels.y / uniforms.values.z - 1.0);
    let gap = 0.5 - 0.5 * sin(unit.y * uniforms.values.z * TURN) * contrast;
    let to_rim = (1.0 - abs(bent)) * view_pixels / 2.0;
    let glass = saturate(min(to_rim.x, to_rim.y) + 0.5);
    let lines = (1.0 - uniforms.values.y * gap) * (1.0 + uniforms.values.y * 0.3);
    return mix(vec4f(0.0, 0.0, 0.0, 1.0), vec4f(saturate(color.rgb * lines), color.a), glass);
}

// A silhouette has its shape in red and its alpha in alpha. The first half of a blurred halo keeps the shape.
@fragment
fn blur_row(input: Fragment) -> @location(0) vec4f {
    return vec4f(first_at(input.position.xy).r, 0.0, 0.0, gaussian(input.position.xy, vec2f(1.0, 0.0)).a);
}

// The first half of an outline: the distance to the nearest solid pixel of the row, that pixel's shape, the own shape,
// and how far that pixel is faded.
@fragment
fn nearest_in_row(input: Fragment) -> @location(0) vec4f {
    let own = first_at(input.position.xy).r;
    for (var gap = 0.0; gap <= ceil(uniforms.radius) + 1.0; gap += 1.0) {
        let left = first_at(input.position.xy - vec2f(gap, 0.0));
        let right = first_at(input.position.xy + vec2f(gap, 0.0));
        let found = select(left, right, right.r > left.r);
        if found.r >= SOLID_ALPHA {
            return vec4f(gap / 255.0, found.r, own, found.a / found.r);
        }
    }
    return vec4f(1.0, 0.0, 0.0, 0.0);
}

// `values.x` says whether the light map in `second` falls on the halo, and `values.y` how much the halo covers.
fn halo(pixel: vec2f, coverage: f32) -> vec4f {
    var rgb = uniforms.color.rgb;
    if uniforms.values.x > 0.0 {
        rgb = saturate(rgb * textureLoad(second, vec2i(pixel), 0).rgb * LIGHT_RANGE);
    }
    return vec4f(rgb, uniforms.values.y) * saturate(coverage * uniforms.strength) * uniforms.color.a;
}

// The second half of a blurred halo. A glow stays outside the shape, and a shadow shows through it.
@fragment
fn soft_halo(input: Fragment) -> @location(0) vec4f {
    let pixel = mapped(input.position.xy);
    let shown = max(1.0 - first_at(pixel).r, uniforms.values.y);
    return halo(input.position.xy, gaussian(pixel, vec2f(0.0, 1.0)).a) * shown;
}

// The second half of an outline. `values.z` says whether its corners are round, or square as pixel art's are.
@fragment
fn outline_halo(input: Fragment) -> @location(0) vec4f {
    let pixel = vec2i(mapped(input.position.xy));
    let reach = i32(ceil(uniforms.radius)) + 1;
    var nearest = 1000.0;
    var opacity = 0.0;
    for (var rise = -reach; rise <= reach; rise++) {
        let row = textureLoad(first, pixel + vec2i(0, rise), 0);
        let gap = vec2f(round(row.r * 255.0), f32(abs(rise)));
        let range = select(max(gap.x, gap.y), length(gap), uniforms.values.z > 0.0) + 1.0 - row.g;
        opacity = select(opacity, row.a, range < nearest);
        nearest = min(nearest, range);
    }
    let outside = 1.0 - smoothstep(0.9, 1.0, textureLoad(first, pixel, 0).b);
    return halo(input.position.xy, saturate(uniforms.radius + 1.0 - nearest) * outside * opacity);
}
