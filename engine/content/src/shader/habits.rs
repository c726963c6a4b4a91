//! What people write who know GLSL, HLSL or Godot's shaders, and what WGSL has in its place.

use super::fault::ShaderFault;
use super::tokens::ShaderToken;

/// Each type of another language, with ours.
const FOREIGN_TYPES: [(&str, &str); 17] = [
    ("float", "f32"),
    ("int", "i32"),
    ("uint", "u32"),
    ("vec2", "vec2f"),
    ("vec3", "vec3f"),
    ("vec4", "vec4f"),
    ("float2", "vec2f"),
    ("float3", "vec3f"),
    ("float4", "vec4f"),
    ("ivec2", "vec2i"),
    ("ivec3", "vec3i"),
    ("ivec4", "vec4i"),
    ("mat2", "mat2x2f"),
    ("mat3", "mat3x3f"),
    ("mat4", "mat4x4f"),
    ("sampler2D", "Image"),
    ("Texture2D", "Image"),
];
const COMMON_TYPES: [&str; 8] = ["bool", "f32", "i32", "u32", "vec2f", "vec3f", "vec4f", "Image"];

/// What to write for a name that WGSL lacks.
pub(super) fn replacement_of(name: &str) -> Option<String> {
    let advice = match name {
        "mod" | "fmod" => "`a % b`, or `a - b * floor(a / b)` where `a` may be negative",
        "lerp" => "`mix`",
        "frac" => "`fract`",
        "dFdx" | "ddx" => "`dpdx`",
        "dFdy" | "ddy" => "`dpdy`",
        "texture" | "texture2D" | "tex2D" => "`picture(uv)`, or `sample(image, uv)` for an `Image` parameter",
        "iTime" | "u_time" | "uTime" | "_Time" => "`surface.time`",
        "iResolution" | "u_resolution" | "resolution" => "`surface.size`",
        "gl_FragCoord" | "fragCoord" | "FRAGCOORD" | "SCREEN_UV" => "`surface.screen`, which goes from 0 to 1",
        "gl_FragColor" | "fragColor" => "`return` before the pixel's colour",
        "PI" => "`const PI = 3.14159265;` above the function",
        "TAU" => "`const TAU = 6.2831853;` above the function",
        _ => return type_for(name).map(|ours| format!("`{ours}`")),
    };
    Some(advice.into())
}

/// The habit that stopped the parser at the token `at`, if one did.
pub(super) fn habit_at(tokens: &[ShaderToken<'_>], at: usize) -> Option<ShaderFault> {
    let token = tokens.get(at)?;
    let text = match token.text {
        "?" => "WGSL has no `?` and `:`; write `select(if_false, if_true, condition)`",
        "#" => "WGSL has no lines that begin with `#`; for `#define`, write a constant, as in `const STEPS = 8;`",
        _ => return (at.saturating_sub(1)..=at + 1).find_map(|index| type_before_name(tokens, index)),
    };
    Some(ShaderFault::new(token.offset, text))
}

fn type_for(name: &str) -> Option<&'static str> {
    let foreign = FOREIGN_TYPES.iter().find(|(foreign, _)| *foreign == name).map(|(_, ours)| *ours);
    foreign.or_else(|| COMMON_TYPES.into_iter().find(|ours| *ours == name))
}

/// A declaration such as `float x`, whose type is the token `index`.
fn type_before_name(tokens: &[ShaderToken<'_>], index: usize) -> Option<ShaderFault> {
    let [first, name, rest @ ..] = tokens.get(index..)? else { return None };
    let back = |steps: usize| index.checked_sub(steps).map_or("", |index| tokens[index].text);
    // A type in its right place is followed by a word too, if a `;` is missing.
    if !name.text.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
        || matches!(back(1), ":" | ">" | "=" | ".")
    {
        return None;
    }
    let fault = |text: String| Some(ShaderFault::new(first.offset, text));
    let (name, is_function) = (name.text, rest.first().is_some_and(|next| next.text == "("));
    if first.text == "void" && is_function {
        let start = if name.starts_with("main") || name == "fragment" {
            "fn fragment(surface: Surface) -> vec4f".into()
        } else {
            format!("fn {name}(…)")
        };
        return fault(format!("WGSL has no `void`; write `{start}`"));
    }
    let ty = type_for(first.text)?;
    let declaration = match back(1) {
        _ if is_function => format!("fn {name}(…) -> {ty}"),
        "const" => format!("const {name}: {ty}"),
        "(" | "," if first.depth == 0 => format!("{name}: {ty}"),
        "{" if back(3) == "struct" => format!("{name}: {ty},"),
        _ if first.depth == 0 => format!("var<private> {name}: {ty}"),
        _ => format!("var {name}: {ty}"),
    };
    fault(format!("WGSL puts the type after the name; write `{declaration}`"))
}
