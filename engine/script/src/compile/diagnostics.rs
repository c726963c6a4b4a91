//! Turns Rhai's errors into diagnostics that have a line and a column, and speak to a designer.

use rhai::{Engine, EvalAltResult, ParseError, ParseErrorType, Position};
use weft_content::{Diagnostic, ProjectFile};
use weft_data::schema::is_valid_name;

use super::sandbox::{MAX_CALL_DEPTH, MAX_ITEMS, MAX_OPERATIONS, MAX_TEXT_BYTES};

pub(super) fn syntax_error(file: &ProjectFile, text: &str, error: &ParseError) -> Diagnostic {
    error_at(file, error.position(), describe_syntax(error.err_type(), text, error.position()))
}

/// The diagnostic for a failed call of the handler `function`, at the innermost position that Rhai knows.
pub(crate) fn runtime_error(file: &ProjectFile, function: &str, mut error: EvalAltResult) -> Diagnostic {
    let mut position = error.take_position();
    while let EvalAltResult::ErrorInFunctionCall(_, _, inner, _) = error {
        error = *inner;
        let inner_position = error.take_position();
        if !inner_position.is_none() {
            position = inner_position;
        }
    }
    let cause = match &error {
        EvalAltResult::ErrorRuntime(value, _) => value.to_string(),
        EvalAltResult::ErrorTooManyOperations(_) => {
            format!("it ran for more than {MAX_OPERATIONS} operations; is a loop endless?")
        }
        EvalAltResult::ErrorStackOverflow(_) => format!("its calls nest more than {MAX_CALL_DEPTH} deep"),
        EvalAltResult::ErrorDataTooLarge(..) => {
            format!("it made a value of more than {MAX_ITEMS} items or {MAX_TEXT_BYTES} bytes of text")
        }
        other => other.to_string(),
    };
    if position.is_none() {
        position = definition_position(file.text().unwrap_or_default(), function);
    }
    error_at(file, position, format!("`{function}` failed: {cause}"))
}

pub(super) fn error_at(file: &ProjectFile, position: Position, text: String) -> Diagnostic {
    Diagnostic::error(file.path(), text).at((position.line().unwrap_or(1), position.position().unwrap_or(1)))
}

/// Found by a search of the text, since Rhai keeps no position for a function.
pub(super) fn definition_position(text: &str, function: &str) -> Position {
    let line = text.lines().position(|line| line.contains(&format!("fn {function}"))).unwrap_or(0);
    Position::new(u16::try_from(line + 1).unwrap_or(1), 1)
}

fn describe_syntax(error: &ParseErrorType, text: &str, position: Position) -> String {
    let line = text.lines().nth(position.line().unwrap_or(1) - 1).unwrap_or_default();
    let is_reserved = |name: &str| Engine::new_raw().compile(format!("x.{name}")).is_err();
    let mut members = line
        .split('.')
        .skip(1)
        .filter_map(|rest| rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next());
    match (members.find(|name| is_valid_name(name) && is_reserved(name)), error) {
        (Some(name), _) if line.contains(&format!(".{name}(")) => {
            format!("Rhai reserves the name `{name}`; give the function another")
        }
        (Some(name), _) => {
            format!("Rhai reserves the name `{name}`; reach it as `[\"{name}\"]`, as in `this[\"{name}\"]`")
        }
        (None, ParseErrorType::VariableUndefined(name)) => format!("there is no variable `{name}`"),
        (None, ParseErrorType::AssignmentToInvalidLHS(_)) => {
            "a call cannot stand left of `=`; name its result first, as in `let lid = this.child(\"lid\");`".into()
        }
        (None, _) if line.trim_start().starts_with("import") => "a script cannot import anything".into(),
        (None, _) => error.to_string(),
    }
}
