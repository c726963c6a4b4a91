// Draws the items of a pass. Colours blend in gamma space, as egui's and image editors' do.
//
// A designer's material is compiled together with this file, so every name here that is not for designers begins with
// "weft". The renderer adds `WEFT_HAS_LOOK` and `weft_material`.

// The kinds of instance and their flags, as `layouts.rs` describes them.
const WEFT_KIND: u32 = 3u;
const WEFT_PICTURE: u32 = 0u;
const WEFT_ROUNDED_BOX: u32 = 1u;
const WEFT_TRIANGLE: u32 = 2u;
const WEFT_SNAPS: u32 = 4u;
const WEFT_IS_TILE: u32 = 8u;
const WEFT_IS_COARSE: u32 = 16u;
const WEFT_IS_SMOOTH: u32 = 32u;
const WEFT_IS_ADDED: u32 = 64u;
const WEFT_IS_LIT: u32 = 128u;
const WEFT_IS_MESH: u32 = 256u;
const WEFT_HAS_SOFT_EDGE: u32 = 512u;
const WEFT_IS_VIEW: u32 = 1024u;
const WEFT_LEVELS_SHIFT: u32 = 16u;

// Keeps both edges of a box that lies exactly between pixels rounding the same way.
const WEFT_ROUNDING_BIAS: f32 = 0.51;
// The brightness that a full channel of the light map stands for.
const WEFT_LIGHT_RANGE: f32 = 3.0;
const WEFT_TURN: f32 = 6.2831855;

// `ItemUniforms` in `layouts.rs` describes the fields.
struct WeftUniforms {
    to_pixels: vec4f,
    middle: vec2f,
    target_size: vec2f,
    cell_offset: vec2f,
    cell_scale: f32,
    is_silhouette: u32,
    center: vec2f,
    time: f32,
    is_smooth: u32,
    to_look: vec4f,
    look_origin: vec2f,
    swap_count: u32,
    swap_tolerance: f32,
    dissolve: vec3f,
    texel_size: f32,
    dissolve_edge: vec4f,
    sway: vec4f,
    wave_length: f32,
    wave_phase: f32,
    view_origin: vec2f,
    to_view: vec4f,
    image_is_smooth: vec4u,
    images: array<vec4f, 4>,
    swaps: array<vec4u, 16>,
    values: array<vec4f, 32>,
}

@group(0) @binding(0) var<uniform> weft: WeftUniforms;
@group(1) @binding(0) var weft_page: texture_2d<f32>;
@group(1) @binding(1) var weft_light: texture_2d<f32>;
@group(1) @binding(2) var weft_image_0: texture_2d<f32>;
@group(1) @binding(3) var weft_image_1: texture_2d<f32>;
@group(1) @binding(4) var weft_image_2: texture_2d<f32>;
@group(1) @binding(5) var weft_image_3: texture_2d<f32>;

struct WeftQuad {
    @location(0) origin: vec2f,
    @location(1) along_x: vec2f,
    @location(2) along_y: vec2f,
    @location(3) source: vec4f,
    @location(4) repeats: vec2f,
    @location(5) color: vec4f,
    @location(6) glow: vec4f,
    @location(7) flags: u32,
}

struct WeftMeshCorner {
    @location(0) place: vec2f,
    @location(1) uv: vec2f,
    @location(2) source: vec4f,
    @location(3) shade: vec4f,
    @location(4) color: vec4f,
    @location(5) glow: vec4f,
    @location(6) flags: u32,
}

struct WeftFragment {
    @builtin(position) position: vec4f,
    // From 0 to 1 over the quad.
    @location(0) part: vec2f,
    // In the pass's units, from the camera.
    @location(1) place: vec2f,
    // The premultiplied colour of a mesh at this point.
    @location(2) shade: vec4f,
    @location(3) @interpolate(flat, either) source: vec4f,
    @location(4) @interpolate(flat, either) repeats: vec2f,
    @location(5) @interpolate(flat, either) color: vec4f,
    @location(6) @interpolate(flat, either) glow: vec4f,
    @location(7) @interpolate(flat, either) flags: u32,
    // The wave's two sways, in parts of the quad.
    @location(8) @interpolate(flat, either) sway: vec4f,
}

fn weft_times(columns: vec4f, point: vec2f) -> vec2f {
    return columns.xy * point.x + columns.zw * point.y;
}

fn weft_pixel_of(place: vec2f) -> vec2f {
    return weft_times(weft.to_pixels, place) + weft.middle;
}

fn weft_clip(pixel: vec2f) -> vec4f {
    let unit = (pixel * weft.cell_scale + weft.cell_offset) / weft.target_size * 2.0 - 1.0;
    return vec4f(unit.x, -unit.y, 0.0, 1.0);
}

fn weft_inverse(x: vec2f, y: vec2f) -> vec4f {
    let area = x.x * y.y - x.y * y.x;
    return vec4f(y.y, -x.y, -y.x, x.x) / select(area, 1.0, area == 0.0);
}

// In the frame of the entity that has the effects.
fn weft_in_look(place: vec2f) -> vec2f {
    return weft_times(weft.to_look, place - weft.look_origin);
}

// How far the wave has moved a place, in each of its two sways.
fn weft_swing(place: vec2f) -> vec2f {
    return sin((weft_in_look(place).yx / weft.wave_length - weft.wave_phase) * WEFT_TURN);
}

// Where the sides follow the axes, this is exactly the corner that a neighbour has, so no crack opens between tiles.
fn weft_opposite(origin: vec2f, along_x: vec2f, along_y: vec2f) -> vec2f {
    return select(select(along_x + along_y - origin, along_y, along_x == origin), along_x, along_y == origin);
}

@vertex
fn weft_quad_vertex(@builtin(vertex_index) index: u32, quad: WeftQuad) -> WeftFragment {
    var origin = weft_pixel_of(quad.origin);
    var along_x = weft_pixel_of(quad.along_x);
    var along_y = weft_pixel_of(quad.along_y);
    var opposite = weft_pixel_of(weft_opposite(quad.origin, quad.along_x, quad.along_y));
    // An upright box lands on whole pixels, so it is sharp and leaves no seams.
    if (quad.flags & WEFT_SNAPS) != 0u {
        let has_extent = origin != opposite;
        origin = floor(origin + WEFT_ROUNDING_BIAS);
        along_x = floor(along_x + WEFT_ROUNDING_BIAS);
        along_y = floor(along_y + WEFT_ROUNDING_BIAS);
        opposite = floor(opposite + WEFT_ROUNDING_BIAS);
        // What is thinner than a pixel still shows.
        if (quad.flags & WEFT_IS_TILE) == 0u {
            opposite += vec2f(origin == opposite) * vec2f(has_extent);
            along_x.x = opposite.x;
            along_y.y = opposite.y;
        }
    }

    var margin = vec2f(0.0);
    var sway = vec4f(0.0);
    if (quad.flags & WEFT_HAS_SOFT_EDGE) != 0u {
        margin = 1.0 / max(vec2f(distance(origin, along_x), distance(origin, along_y)), vec2f(0.001));
    }
    if WEFT_HAS_LOOK {
        let to_parts = weft_inverse(quad.along_x - quad.origin, quad.along_y - quad.origin);
        sway = vec4f(weft_times(to_parts, weft.sway.xy), weft_times(to_parts, weft.sway.zw));
        margin += abs(sway.xy) + abs(sway.zw);
    }
    let is_whole_quad = (quad.flags & WEFT_KIND) != WEFT_TRIANGLE || any(margin > vec2f(0.0));
    let corner = min(index, select(2u, 3u, is_whole_quad));
    let side = vec2f(f32(corner & 1u), f32(corner >> 1u));
    let beyond = margin * (side * 2.0 - 1.0);
    let part = side + beyond;
    let pixel = select(select(origin, along_x, corner == 1u), select(along_y, opposite, corner == 3u), corner >= 2u)
        + (along_x - origin) * beyond.x + (along_y - origin) * beyond.y;
    let place = quad.origin + (quad.along_x - quad.origin) * part.x + (quad.along_y - quad.origin) * part.y;
    return WeftFragment(weft_clip(pixel), part, place, vec4f(1.0), quad.source, quad.repeats, quad.color, quad.glow, quad.flags, sway);
}

@vertex
fn weft_mesh_vertex(corner: WeftMeshCorner) -> WeftFragment {
    let shade = vec4f(corner.shade.rgb * corner.shade.a, corner.shade.a);
    return WeftFragment(weft_clip(weft_pixel_of(corner.place)), corner.uv, corner.place, shade, corner.source, vec2f(1.0), corner.color, corner.glow, corner.flags, vec4f(0.0));
}

// The fragment in hand, and the size of a screen pixel in parts of its quad. A material's `picture` needs them.
var<private> weft_fragment: WeftFragment;
var<private> weft_pixel: vec2f;

fn weft_has(flag: u32) -> bool {
    return (weft_fragment.flags & flag) != 0u;
}

fn weft_straight(color: vec4f) -> vec4f {
    return vec4f(color.rgb / max(color.a, 0.00001), color.a);
}

fn weft_unpack(color: u32) -> vec4f {
    return vec4f((vec4u(color) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}

fn weft_swapped(texel: vec4f) -> vec4f {
    let straight = weft_straight(texel).rgb;
    // Premultiplying has rounded the colour, the more so the clearer it is.
    let tolerance = weft.swap_tolerance + 0.6 / 255.0 / max(texel.a, 0.1);
    for (var index = 0u; index < weft.swap_count; index++) {
        let pairs = weft.swaps[index >> 1u];
        let pair = select(pairs.xy, pairs.zw, (index & 1u) == 1u);
        if all(abs(straight - weft_unpack(pair.x).rgb) <= vec3f(tolerance)) {
            let replacement = weft_unpack(pair.y);
            return vec4f(replacement.rgb, 1.0) * replacement.a * texel.a;
        }
    }
    return texel;
}

// Wrapping and clamping here, not in a sampler, keeps a frame's neighbours from bleeding in.
fn weft_texel(at: vec2f, extent: vec2f) -> vec4f {
    let source = weft_fragment.source;
    var inside = (clamp(at, vec2f(0.0), ceil(extent - 0.001) - 1.0) + 0.5) % source.zw;
    if weft_has(WEFT_IS_MESH) {
        inside = at + 0.5 - floor((at + 0.5) / source.zw) * source.zw;
    }
    let texel = textureLoad(weft_page, vec2i(source.xy + inside), 0);
    if WEFT_HAS_LOOK {
        return weft_swapped(texel);
    }
    return texel;
}

// Nearest-neighbour, blended over just one screen pixel at each texel's edge: crisp at any scale, exact at whole ones.
fn weft_crisp(part: vec2f, extent: vec2f, pixel: vec2f) -> vec4f {
    let at = part * extent - 0.5;
    let blend = saturate((fract(at) - 0.5) / clamp(pixel * extent, vec2f(0.0001), vec2f(1.0)) + 0.5);
    let corner = floor(at);
    let top = mix(weft_texel(corner, extent), weft_texel(corner + vec2f(1.0, 0.0), extent), blend.x);
    let bottom = mix(weft_texel(corner + vec2f(0.0, 1.0), extent), weft_texel(corner + 1.0, extent), blend.x);
    return mix(top, bottom, blend.y);
}

fn weft_row(first: vec2f, extent: vec2f, weights: vec3f) -> vec4f {
    return weft_texel(first, extent) * weights.x + weft_texel(first + vec2f(1.0, 0.0), extent) * weights.y
        + weft_texel(first + vec2f(2.0, 0.0), extent) * weights.z;
}

// The mean of the texels under a screen pixel, which is bilinear when the image is enlarged. The mip level is chosen so
// that a pixel covers at most two texels each way, so no second level is needed to hide the step to the next.
fn weft_smooth(part: vec2f, extent: vec2f, pixel: vec2f) -> vec4f {
    let width = clamp(pixel * extent, vec2f(1.0), vec2f(2.0));
    let start = part * extent - width / 2.0;
    let first = floor(start);
    let near = (first + 1.0 - start) / width;
    let far = max(start + width - first - 2.0, vec2f(0.0)) / width;
    let across = vec3f(near.x, 1.0 - near.x - far.x, far.x);
    return weft_row(first, extent, across) * near.y
        + weft_row(first + vec2f(0.0, 1.0), extent, across) * (1.0 - near.y - far.y)
        + weft_row(first + vec2f(0.0, 2.0), extent, across) * far.y;
}

fn weft_rounded_box(part: vec2f) -> vec4f {
    let size = weft_fragment.source.xy;
    let radius = weft_fragment.source.z;
    let outside = length(max(abs(part - 0.5) * size - size * 0.5 + radius, vec2f(0.0))) - radius;
    return vec4f(saturate(0.5 - outside / (length(weft_pixel * size) * 0.707)));
}

// The premultiplied colour of the picture or the shape, before its tint.
fn weft_base(part: vec2f) -> vec4f {
    let kind = weft_fragment.flags & WEFT_KIND;
    if kind == WEFT_PICTURE {
        let extent = weft_fragment.source.zw * weft_fragment.repeats;
        if weft_has(WEFT_IS_SMOOTH) {
            return weft_smooth(part, extent, weft_pixel);
        }
        return weft_crisp(part, extent, select(weft_pixel, vec2f(0.0), weft_has(WEFT_IS_COARSE)));
    }
    if kind == WEFT_ROUNDED_BOX && weft_fragment.source.z > 0.0 {
        return weft_rounded_box(part);
    }
    return vec4f(1.0);
}

// How much of a screen pixel lies inside the quad, where that was grown or is looked beyond.
fn weft_coverage(part: vec2f) -> f32 {
    if weft_has(WEFT_IS_MESH | WEFT_IS_VIEW) {
        return 1.0;
    }
    if (weft_fragment.flags & WEFT_KIND) == WEFT_TRIANGLE {
        return f32(min(part.x, part.y) >= -0.00001 && part.x + part.y <= 1.00001);
    }
    let inside = min(part, 1.0 - part) / max(weft_pixel, vec2f(0.0000001));
    if weft_has(WEFT_HAS_SOFT_EDGE) {
        return saturate(inside.x + 0.5) * saturate(inside.y + 0.5);
    }
    return f32(min(inside.x, inside.y) >= -0.01);
}

fn weft_hash(cell: vec2f) -> f32 {
    let whole = bitcast<vec2u>(vec2i(cell));
    var bits = whole.x * 0x9e3779b1u + whole.y * 0x85ebca77u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return f32(bits >> 8u) / 16777216.0;
}

fn weft_noise(point: vec2f) -> f32 {
    let cell = floor(point);
    let blend = smoothstep(vec2f(0.0), vec2f(1.0), point - cell);
    let top = mix(weft_hash(cell), weft_hash(cell + vec2f(1.0, 0.0)), blend.x);
    return mix(top, mix(weft_hash(cell + vec2f(0.0, 1.0)), weft_hash(cell + 1.0), blend.x), blend.y);
}

// `pixel` is the size of a screen pixel in the entity's units.
fn weft_dissolved(color: vec4f, pixel: f32) -> vec4f {
    let amount = weft.dissolve.x;
    if amount <= 0.0 {
        return color;
    }
    var place = weft_in_look(weft_fragment.place);
    // About how much the noise changes within a pixel.
    var softness = clamp(pixel / weft.dissolve.y, 0.0001, 0.1);
    if weft.is_smooth == 0u {
        place = floor(place) + 0.5;
        softness = 0.000001;
    }
    let rim = weft.dissolve.z;
    let depth = weft_noise(place / weft.dissolve.y) - (amount * (1.0 + rim) - rim);
    let edge = weft.dissolve_edge;
    let burnt = mix(color.rgb, edge.rgb * color.a, edge.a * saturate((rim - depth) / softness));
    return vec4f(burnt, color.a) * saturate(depth / softness);
}

struct Surface {
    uv: vec2f,
    size: vec2f,
    position: vec2f,
    screen: vec2f,
    color: vec4f,
    tint: vec4f,
    time: f32,
}

struct Image {
    slot: u32,
}

fn picture(uv: vec2f) -> vec4f {
    return weft_straight(weft_base(uv) * weft_coverage(uv));
}

fn weft_image_texel(slot: u32, at: vec2f) -> vec4f {
    let source = weft.images[slot];
    let texel = vec2i(source.xy + at + 0.5 - floor((at + 0.5) / source.zw) * source.zw);
    switch slot {
        case 0u: { return textureLoad(weft_image_0, texel, 0); }
        case 1u: { return textureLoad(weft_image_1, texel, 0); }
        case 2u: { return textureLoad(weft_image_2, texel, 0); }
        default: { return textureLoad(weft_image_3, texel, 0); }
    }
}

fn sample(image: Image, uv: vec2f) -> vec4f {
    let slot = min(image.slot, 3u);
    let size = weft.images[slot].zw;
    if size.x == 0.0 {
        return vec4f(1.0);
    }
    if weft.image_is_smooth[slot] == 0u {
        return weft_straight(weft_image_texel(slot, floor(uv * size)));
    }
    let corner = floor(uv * size - 0.5);
    let blend = uv * size - 0.5 - corner;
    let top = mix(weft_image_texel(slot, corner), weft_image_texel(slot, corner + vec2f(1.0, 0.0)), blend.x);
    let bottom = mix(weft_image_texel(slot, corner + vec2f(0.0, 1.0)), weft_image_texel(slot, corner + 1.0), blend.x);
    return weft_straight(mix(top, bottom, blend.y));
}

fn weft_value(index: u32) -> vec4f {
    return weft.values[index];
}

fn weft_surface(part: vec2f, color: vec4f) -> Surface {
    var size = weft_fragment.source.xy;
    if (weft_fragment.flags & WEFT_KIND) == WEFT_PICTURE {
        let levels = (vec2u(weft_fragment.flags) >> vec2u(WEFT_LEVELS_SHIFT, WEFT_LEVELS_SHIFT + 8u)) & vec2u(255u);
        size = weft_fragment.source.zw * weft_fragment.repeats * exp2(vec2f(levels)) * weft.texel_size;
    }
    let place = weft_fragment.place;
    let screen = weft_times(weft.to_view, place - weft.view_origin);
    return Surface(part, size, place + weft.center, screen, weft_straight(color), weft_fragment.color, weft.time);
}

@fragment
fn weft_item_fragment(input: WeftFragment) -> @location(0) vec4f {
    weft_fragment = input;
    let step_x = dpdx(input.part);
    let step_y = dpdy(input.part);
    weft_pixel = select(abs(step_x) + abs(step_y), sqrt(step_x * step_x + step_y * step_y), weft_has(WEFT_IS_SMOOTH));
    let look_pixel = length(weft_times(weft.to_look, dpdx(input.place)));
    var part = input.part;
    var is_grown = weft_has(WEFT_HAS_SOFT_EDGE);
    if WEFT_HAS_LOOK {
        part -= weft_times(input.sway, weft_swing(input.place));
        is_grown = is_grown || any(input.sway != vec4f(0.0));
    }
    var color = weft_base(part) * vec4f(input.color.rgb, 1.0) * input.color.a;
    if weft_has(WEFT_IS_MESH) {
        color *= input.shade;
    }
    if WEFT_HAS_LOOK {
        let shaded = saturate(weft_material(weft_surface(part, color)));
        color = weft_dissolved(vec4f(shaded.rgb * shaded.a, shaded.a), look_pixel);
    }
    if is_grown {
        color *= weft_coverage(part);
    }
    // Red is the shape as it would be if it were not faded, so that a halo stays out of what is see-through.
    if WEFT_HAS_LOOK && weft.is_silhouette != 0u {
        return vec4f(saturate(color.a / max(input.color.a * max(input.shade.a, 0.125), 0.001)), 0.0, 0.0, color.a);
    }
    var rgb = mix(color.rgb, input.glow.rgb * color.a, input.glow.a);
    if weft_has(WEFT_IS_LIT) {
        rgb = min(rgb * textureLoad(weft_light, vec2i(input.position.xy), 0).rgb * WEFT_LIGHT_RANGE, vec3f(color.a));
    }
    // With premultiplied alpha, a colour that covers nothing is added, so this needs no pipeline of its own.
    return vec4f(rgb, select(color.a, 0.0, weft_has(WEFT_IS_ADDED)));
}
