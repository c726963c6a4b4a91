//! Cuts WGSL into words and signs, and checks what can be told from those alone. WGSL has no strings.

use super::fault::ShaderFault;

/// What the renderer provides.
const PROVIDED_NAMES: [&str; 4] = ["Surface", "Image", "picture", "sample"];
/// The compilers recurse over a chain of operators, of `else` branches or of declarations, and must not run out of stack.
const MAX_CHAIN: usize = 128;
const MAX_DECLARATIONS: usize = 256;
const LINE_BREAKS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

/// A word, a number or one sign.
#[derive(Clone, Copy)]
pub(super) struct ShaderToken<'a> {
    pub offset: usize,
    pub text: &'a str,
    /// The number of braces around it.
    pub depth: usize,
}

/// The tokens of `source`, without its comments.
pub(super) fn tokens_of(source: &str) -> Result<Vec<ShaderToken<'_>>, ShaderFault> {
    let mut tokens = Vec::new();
    let mut open_braces = Vec::new();
    let mut offset = 0;
    while let Some(first) = source[offset..].chars().next() {
        let rest = &source[offset..];
        let up_to = |ends: &dyn Fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
        if is_blank(first) {
            offset += first.len_utf8();
        } else if rest.starts_with("//") {
            offset += up_to(&|letter| LINE_BREAKS.contains(&letter));
        } else if rest.starts_with("/*") {
            offset += block_comment_length(rest).ok_or_else(|| ShaderFault::new(offset, "this comment has no `*/`"))?;
        } else {
            let length = match first {
                '0'..='9' => up_to(&|letter| !is_in_word(letter) && letter != '.'),
                _ if is_in_word(first) => up_to(&|letter| !is_in_word(letter)),
                _ => first.len_utf8(),
            };
            if first == '}' && open_braces.pop().is_none() {
                return Err(ShaderFault::new(offset, "this `}` closes nothing"));
            }
            tokens.push(ShaderToken { offset, text: &rest[..length], depth: open_braces.len() });
            if first == '{' {
                open_braces.push(offset);
            }
            offset += length;
        }
    }
    open_braces.pop().map_or(Ok(tokens), |offset| Err(ShaderFault::new(offset, "this `{` has no `}`")))
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200e}' | '\u{200f}')
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || !letter.is_ascii() && !is_blank(letter)
}

/// Block comments nest.
fn block_comment_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut length = 0;
    loop {
        match text.as_bytes().get(length..length + 2)? {
            b"/*" => depth += 1,
            b"*/" => depth -= 1,
            _ => {
                length += 1;
                continue;
            }
        }
        length += 2;
        if depth == 0 {
            return Some(length);
        }
    }
}

/// The names that are declared outside of functions.
pub(super) fn declared_names<'a>(tokens: &[ShaderToken<'a>]) -> Vec<ShaderToken<'a>> {
    let mut names = Vec::new();
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.depth == 0) {
        let mut rest = tokens[index + 1..].iter().peekable();
        if token.text == "var" && rest.peek().is_some_and(|next| next.text == "<") {
            rest.find(|token| token.text == ">");
        }
        if matches!(token.text, "fn" | "const" | "var" | "struct" | "alias") {
            names.extend(rest.next());
        }
    }
    names
}

/// Refuses what belongs to the renderer, and chains that are too long.
pub(super) fn check_tokens(tokens: &[ShaderToken<'_>]) -> Result<(), ShaderFault> {
    let mut operators = 0;
    let mut branches = 0;
    let mut before = "";
    for &ShaderToken { offset, text, depth } in tokens {
        match text {
            ";" | "{" | "}" => operators = 0,
            "-" if matches!(before, "(" | ",") => {}
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "." | "[" | "!" | "~" | "=" => operators += 1,
            "<" | ">" if !matches!(before, "vec2" | "vec3" | "vec4" | "f32") => operators += 1,
            "else" => branches += 1,
            _ => {}
        }
        if depth == 0 {
            branches = 0;
        }
        let fault = match (before, text) {
            _ if text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("weft")) => {
                "names that begin with `weft` belong to the engine; choose another".into()
            }
            ("@", "group" | "binding") => {
                "a material has no bindings; declare a parameter, as in `var<private> strength: f32 = 1.0;`".into()
            }
            ("@", "vertex" | "fragment" | "compute") => {
                format!(
                    "a material has no entry point; remove `@{text}`, and write `fn fragment(surface: Surface) -> vec4f`"
                )
            }
            (_, "override") => "a material has no `override`; `var<private>` declares a parameter".into(),
            (_, "enable" | "requires") => "a material can use no extension of WGSL, since WebGL2 has none".into(),
            _ if operators > MAX_CHAIN => format!("this statement has more than {MAX_CHAIN} operators; split it"),
            _ if branches > MAX_CHAIN => format!("this function has more than {MAX_CHAIN} `else` branches; split it"),
            _ => {
                before = text;
                continue;
            }
        };
        return Err(ShaderFault { offset, text: fault });
    }
    let is_foreign_variable = |run: &&[ShaderToken<'_>]| {
        run[0].depth == 0 && run[0].text == "var" && [run[1].text, run[2].text] != ["<", "private"]
    };
    if let Some(run) = tokens.windows(3).find(is_foreign_variable) {
        let text = "outside of functions, a material's variables are all `var<private>`; write that, as in \
            `var<private> strength: f32 = 1.0;`";
        return Err(ShaderFault::new(run[0].offset, text));
    }
    let names = declared_names(tokens);
    if let Some(name) = names.iter().find(|name| PROVIDED_NAMES.contains(&name.text)) {
        return Err(ShaderFault::new(name.offset, format!("the engine provides `{}`; choose another name", name.text)));
    }
    names.get(MAX_DECLARATIONS).map_or(Ok(()), |name| {
        Err(ShaderFault::new(
            name.offset,
            format!("a shader declares at most {MAX_DECLARATIONS} names outside of functions"),
        ))
    })
}
