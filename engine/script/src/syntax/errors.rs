//! Words the parser's errors for a designer.

use rhai::{Engine, ParseError, ParseErrorType};
use weft_content::{Diagnostic, ProjectFile};
use weft_data::schema::is_valid_name;

use super::tree::SourcePosition;

pub(super) fn error_at(file: &ProjectFile, position: SourcePosition, text: impl Into<String>) -> Diagnostic {
    Diagnostic::error(file.path(), text).at(position.into())
}

pub(super) fn syntax_error(file: &ProjectFile, text: &str, error: &ParseError) -> Diagnostic {
    let line = error.position().line().unwrap_or(1);
    let source = text.lines().nth(line - 1).unwrap_or_default();
    let column = error.position().position().unwrap_or(1);
    // Without its `#`, a map reads as a block up to its first colon.
    let is_at_colon = source.chars().nth(column.saturating_sub(1)) == Some(':');
    let text = match error.err_type() {
        ParseErrorType::MissingToken(token, _) if token == ";" && is_at_colon => {
            "`:` cannot stand here; a map starts with `#`, as in `#{ amount: 1 }`".into()
        }
        kind => describe(kind, source),
    };
    Diagnostic::error(file.path(), text).at((line, column))
}

fn describe(error: &ParseErrorType, line: &str) -> String {
    let is_reserved = |name: &str| Engine::new_raw().compile(format!("x.{name}")).is_err();
    let is_about = |name: &str| match error {
        ParseErrorType::Reserved(reserved) => reserved == name,
        ParseErrorType::PropertyExpected => true,
        // `call` and the like are reserved for members, but not for methods.
        _ => !line.contains(&format!(".{name}(")),
    };
    let mut members = line
        .split('.')
        .skip(1)
        .filter_map(|rest| rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next());
    match (members.find(|name| is_valid_name(name) && is_about(name) && is_reserved(name)), error) {
        (Some(name), _) if line.contains(&format!(".{name}(")) => {
            format!("Rhai reserves the name `{name}`; give the function another")
        }
        (Some(name), _) => {
            format!("Rhai reserves the name `{name}`; reach it as `[\"{name}\"]`, as in `this[\"{name}\"]`")
        }
        (None, ParseErrorType::AssignmentToInvalidLHS(_)) => {
            "a call cannot stand left of `=`; name its result first, as in `let lid = this.child(\"lid\");`".into()
        }
        (None, ParseErrorType::ExprTooDeep) => "this nests too deep; split it into variables or functions".into(),
        (None, _) if line.trim_start().starts_with("import") => {
            "a script needs no `import`; call a function of scripts/NAME.rhai as `NAME::function()`".into()
        }
        (None, _) => error.to_string(),
    }
}
