//! Turns a designer's text into code that is safe beside the renderer's own. Each line keeps its number.

use std::collections::BTreeSet;

use super::params::ShaderParam;
use super::tokens::{ShaderToken, declared_names};

/// The turns of all loops together for one pixel. A loop that never ends would freeze the whole screen.
const MAX_TURNS: u32 = 4096;
/// A designer's `distance` or `step` would otherwise hide WGSL's function from the renderer's code.
const OWN_PREFIX: &str = "weft_own_";

/// The text with its names set apart and its loops counted, and then `weft_material`.
pub(super) fn material_code(source: &str, tokens: &[ShaderToken<'_>], params: &[ShaderParam]) -> String {
    let declared: BTreeSet<_> = declared_names(tokens).iter().map(|name| name.text).collect();
    let mut code = String::new();
    let mut copied = 0;
    let mut is_in_struct = false;
    let mut is_before_loop = false;
    let mut has_loop = false;
    for (index, token) in tokens.iter().enumerate() {
        let before = index.checked_sub(1).map_or("", |index| tokens[index].text);
        let is_member = before == "." || is_in_struct && tokens.get(index + 1).is_some_and(|next| next.text == ":");
        code += &source[copied..token.offset];
        let prefix = if declared.contains(token.text) && !is_member && before != "@" { OWN_PREFIX } else { "" };
        code.extend([prefix, token.text]);
        copied = token.offset + token.text.len();
        match token.text {
            "struct" | "}" => is_in_struct = token.text == "struct",
            "for" | "while" | "loop" => is_before_loop = true,
            "{" if is_before_loop => {
                code += &format!(" weft_turns += 1u; if weft_turns > {MAX_TURNS}u {{ break; }}");
                is_before_loop = false;
                has_loop = true;
            }
            _ => {}
        }
    }
    code += &source[copied..];
    code +=
        "\n\nvar<private> weft_turns: u32;\n\nfn weft_material(surface: Surface) -> vec4f {\n    weft_turns = 0u;\n";
    for ShaderParam { field, reading } in params {
        code += &format!("    {OWN_PREFIX}{} = {reading};\n", field.name);
    }
    code += &format!("    let color = {OWN_PREFIX}fragment(surface);\n");
    if has_loop {
        code += &format!("    if weft_turns > {MAX_TURNS}u {{ return vec4f(1.0, 0.0, 1.0, 1.0); }}\n");
    }
    code + "    return color;\n}\n"
}
