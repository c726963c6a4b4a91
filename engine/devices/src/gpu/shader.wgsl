// Draws one quad or triangle for each instance. Colours blend in gamma space, as egui's and image editors' do.

const PICTURE: u32 = 0u;
const ROUNDED_BOX: u32 = 1u;
const TRIANGLE: u32 = 2u;
// A picture whose texels are not blended at all: a tile that is turned, as Tiled draws it.
const COARSE_PICTURE: u32 = 3u;

struct QuadInstance {
    // A corner and the two sides that leave it, in clip space.
    @location(0) origin: vec2f,
    @location(1) side_x: vec2f,
    @location(2) side_y: vec2f,
    // A picture's corner and size in the atlas; a box's size and corner radius.
    @location(3) source: vec4f,
    @location(4) repeats: vec2f,
    @location(5) color: vec4f,
    @location(6) glow: vec4f,
    @location(7) kind: u32,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) part: vec2f,
    @location(1) @interpolate(flat, either) source: vec4f,
    @location(2) @interpolate(flat, either) repeats: vec2f,
    @location(3) @interpolate(flat, either) color: vec4f,
    @location(4) @interpolate(flat, either) glow: vec4f,
    @location(5) @interpolate(flat, either) kind: u32,
}

@group(0) @binding(0) var atlas: texture_2d<f32>;

@vertex
fn vertex_main(@builtin(vertex_index) corner: u32, instance: QuadInstance) -> Fragment {
    let last = select(3u, 2u, instance.kind == TRIANGLE);
    let part = vec2f(f32(min(corner, last) & 1u), f32(min(corner, last) >> 1u));
    let position = instance.origin + instance.side_x * part.x + instance.side_y * part.y;
    return Fragment(vec4f(position, 0.0, 1.0), part, instance.source, instance.repeats, instance.color, instance.glow, instance.kind);
}

// Wrapping and clamping here, not in a sampler, keeps a frame's neighbours from bleeding in.
fn texel(at: vec2f, source: vec4f, extent: vec2f) -> vec4f {
    let inside = clamp(at, vec2f(0.0), ceil(extent - 0.001) - 1.0) + 0.5;
    return textureLoad(atlas, vec2i(source.xy + inside % source.zw), 0);
}

// Nearest-neighbour, blended over just one screen pixel at each texel's edge: crisp at any scale, exact at whole ones.
fn picture(fragment: Fragment, pixel: vec2f) -> vec4f {
    let extent = fragment.source.zw * fragment.repeats;
    let at = fragment.part * extent - 0.5;
    let blend = saturate((fract(at) - 0.5) / clamp(pixel * extent, vec2f(0.0001), vec2f(1.0)) + 0.5);
    let corner = floor(at);
    let top = mix(texel(corner, fragment.source, extent), texel(corner + vec2f(1.0, 0.0), fragment.source, extent), blend.x);
    let bottom = mix(texel(corner + vec2f(0.0, 1.0), fragment.source, extent), texel(corner + 1.0, fragment.source, extent), blend.x);
    return mix(top, bottom, blend.y);
}

fn rounded_box(fragment: Fragment, pixel: vec2f) -> vec4f {
    let size = fragment.source.xy;
    let radius = fragment.source.z;
    let outside = length(max(abs(fragment.part - 0.5) * size - size * 0.5 + radius, vec2f(0.0))) - radius;
    return vec4f(saturate(0.5 - outside / (length(pixel * size) * 0.707)));
}

@fragment
fn fragment_main(fragment: Fragment) -> @location(0) vec4f {
    let pixel = fwidth(fragment.part);
    var base = vec4f(1.0);
    if fragment.kind == PICTURE {
        base = picture(fragment, pixel);
    } else if fragment.kind == COARSE_PICTURE {
        base = picture(fragment, vec2f(0.0));
    } else if fragment.kind == ROUNDED_BOX && fragment.source.z > 0.0 {
        base = rounded_box(fragment, pixel);
    }
    let tinted = base * vec4f(fragment.color.rgb, 1.0) * fragment.color.a;
    return vec4f(mix(tinted.rgb, fragment.glow.rgb * tinted.a, fragment.glow.a), tinted.a);
}
