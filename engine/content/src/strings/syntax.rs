//! Parses one entry with Fluent's parser, words its errors, and lists what the entry refers to.

use std::ops::Range;

use fluent_bundle::FluentResource;
use fluent_syntax::ast::{
    CallArguments, Entry, Expression, Identifier, InlineExpression, Pattern, PatternElement, VariantKey,
};
use fluent_syntax::parser::ErrorKind;
use weft_data::schema::Name;

/// The parser calls itself for each `{` and `(`, so this bounds its stack.
const MAX_OPENINGS: usize = 500;
/// Bounds the resolver's stack, which holds this many levels for each of up to 100 references.
const MAX_NESTING: usize = 8;
/// The rules for plurals count a number's decimals in 64 bits.
const MAX_NUMBER_LENGTH: usize = 18;

/// What is wrong, at a byte of the entry.
pub(super) type SyntaxFault = (usize, String);

/// What the text of an entry names.
#[derive(Default)]
pub(super) struct PatternNames {
    pub variables: Vec<Name>,
    /// Other keys, each with its bytes in the entry.
    pub references: Vec<(Name, Range<usize>)>,
}

/// Parses `key = text`.
pub(super) fn parse_entry(source: &str) -> Result<FluentResource, SyntaxFault> {
    if let Some((offset, _)) = source.match_indices(['{', '(']).nth(MAX_OPENINGS) {
        return Err((offset, format!("this text has more than {MAX_OPENINGS} braces and parentheses; split it")));
    }
    if let Some(offset) = escape_that_splits_a_letter(source) {
        return Err((offset, describe(&ErrorKind::InvalidUnicodeEscapeSequence(String::new()))));
    }
    FluentResource::try_new(source.to_owned()).map_err(|(_, errors)| {
        errors.first().map_or_else(Default::default, |error| (error.pos.start.min(source.len()), describe(&error.kind)))
    })
}

/// The parser panics where `\u` or `\U` has too few digits before a letter of several bytes.
fn escape_that_splits_a_letter(source: &str) -> Option<usize> {
    let splits = |offset: &usize| {
        let (digits, rest) = match &source.as_bytes()[offset + 1..] {
            [b'u', rest @ ..] => (4, rest),
            [b'U', rest @ ..] => (6, rest),
            _ => return false,
        };
        rest.iter().take(digits).find(|byte| !byte.is_ascii_hexdigit()).is_some_and(|byte| !byte.is_ascii())
    };
    let first_quote = source.find('"')?;
    source.match_indices('\\').map(|(offset, _)| offset).filter(|offset| *offset > first_quote).find(splits)
}

fn describe(kind: &ErrorKind) -> String {
    match kind {
        ErrorKind::ExpectedToken('}') => {
            "a `}` is missing. Braces hold one value, such as `{ $name }`; write `{\"{\"}` for a brace itself"
        }
        ErrorKind::ExpectedToken(token) => return format!("a `{token}` is missing here"),
        ErrorKind::ExpectedInlineExpression | ErrorKind::ExpectedLiteral => {
            "a value is missing here, such as `$name`, another key, a number or a text in quotes"
        }
        ErrorKind::UnbalancedClosingBrace => "this `}` closes nothing; write `{\"}\"}` for a brace itself",
        ErrorKind::MissingDefaultVariant => {
            "one variant must be the default, with a `*` before it, as in `*[other]`, and each needs a line of its own"
        }
        ErrorKind::MultipleDefaultVariants => "only one variant may have a `*`",
        ErrorKind::MissingValue | ErrorKind::ExpectedTermField { .. } => "a text is missing here",
        ErrorKind::ExpectedMessageField { .. } => LINE_START_ADVICE,
        ErrorKind::ExpectedCharRange { range } if range.contains('\n') => "the variants start on the line after `->`",
        ErrorKind::ExpectedCharRange { range } if range == "0-9" => "a digit is missing here",
        ErrorKind::ExpectedCharRange { .. } => {
            return format!("a name that starts with a letter from a to z is missing here; {LINE_START_ADVICE}");
        }
        ErrorKind::UnterminatedStringLiteral => "a quote on this line is never closed",
        ErrorKind::UnknownEscapeSequence(_) | ErrorKind::InvalidUnicodeEscapeSequence(_) => {
            "between quotes a `\\` goes before `\"`, `\\`, or `u` with four hexadecimal digits"
        }
        ErrorKind::MessageReferenceAsSelector
        | ErrorKind::MessageAttributeAsSelector
        | ErrorKind::TermReferenceAsSelector
        | ErrorKind::ExpectedSimpleExpressionAsSelector => {
            "before `->` goes a variable such as `$count`, or an attribute of a term"
        }
        ErrorKind::TermAttributeAsPlaceable => "an attribute of a term can only choose a variant, before `->`",
        ErrorKind::ForbiddenCallee => ONLY_FUNCTION,
        ErrorKind::PositionalArgumentFollowsNamed => "the named arguments come last",
        ErrorKind::DuplicatedNamedArgument(name) => return format!("the argument `{name}` is given twice"),
    }
    .into()
}

const LINE_START_ADVICE: &str = "a further line of a text is indented with spaces, and writes a `[`, `*` or `.` at its \
                                 start as `{\"[\"}`";
const ONLY_FUNCTION: &str = "the only function is `NUMBER`, as in `NUMBER($time, maximumFractionDigits: 1)`";

/// What the first entry of `resource` names. It refuses what the resolver could not bound.
pub(super) fn names_in(resource: &FluentResource) -> Result<PatternNames, SyntaxFault> {
    let mut walk = PatternWalk { source: resource.source(), names: PatternNames::default(), depth: 0 };
    match resource.entries().next() {
        Some(Entry::Message(message)) => message.value.iter().try_for_each(|pattern| walk.pattern(pattern))?,
        Some(Entry::Term(term)) => walk.pattern(&term.value)?,
        _ => {}
    }
    walk.names.variables.sort();
    walk.names.variables.dedup();
    Ok(walk.names)
}

struct PatternWalk<'a> {
    source: &'a str,
    names: PatternNames,
    depth: usize,
}

impl PatternWalk<'_> {
    /// The tree has no positions, but each of its texts is a part of the source.
    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.source.as_ptr().addr()
    }

    fn pattern(&mut self, pattern: &Pattern<&str>) -> Result<(), SyntaxFault> {
        for element in &pattern.elements {
            if let PatternElement::Placeable { expression } = element {
                self.expression(expression)?;
            }
        }
        Ok(())
    }

    fn expression(&mut self, expression: &Expression<&str>) -> Result<(), SyntaxFault> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err((0, format!("this text has braces more than {MAX_NESTING} deep")));
        }
        match expression {
            Expression::Inline(inline) => self.inline(inline)?,
            Expression::Select { selector, variants } => {
                self.inline(selector)?;
                for variant in variants {
                    if let VariantKey::NumberLiteral { value } = variant.key {
                        self.number(value)?;
                    }
                    self.pattern(&variant.value)?;
                }
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn inline(&mut self, inline: &InlineExpression<&str>) -> Result<(), SyntaxFault> {
        match inline {
            InlineExpression::StringLiteral { .. } => {}
            InlineExpression::NumberLiteral { value } => self.number(value)?,
            InlineExpression::VariableReference { id } => self.names.variables.push(id.name.into()),
            InlineExpression::Placeable { expression } => self.expression(expression)?,
            InlineExpression::MessageReference { id, attribute } => self.refer(0, id, attribute.as_ref()),
            InlineExpression::TermReference { id, attribute, arguments } => {
                self.refer("-".len(), id, attribute.as_ref());
                if let Some(arguments) = arguments {
                    if !arguments.positional.is_empty() {
                        let text = "a term takes only named arguments, as in `-thing(case: \"dative\")`";
                        return Err((self.offset(id.name), text.into()));
                    }
                    self.named_arguments(arguments)?;
                }
            }
            InlineExpression::FunctionReference { id, arguments } => match (id.name, &arguments.positional[..]) {
                (
                    "NUMBER",
                    [number @ (InlineExpression::VariableReference { .. } | InlineExpression::NumberLiteral { .. })],
                ) => {
                    self.inline(number)?;
                    self.named_arguments(arguments)?;
                }
                _ => return Err((self.offset(id.name), ONLY_FUNCTION.into())),
            },
        }
        Ok(())
    }

    fn named_arguments(&self, arguments: &CallArguments<&str>) -> Result<(), SyntaxFault> {
        for argument in &arguments.named {
            match argument.value {
                InlineExpression::StringLiteral { .. } => {}
                InlineExpression::NumberLiteral { value } => self.number(value)?,
                _ => {
                    let text = format!("`{}` takes a number, or a text in quotes", argument.name.name);
                    return Err((self.offset(argument.name.name), text));
                }
            }
        }
        Ok(())
    }

    fn number(&self, written: &str) -> Result<(), SyntaxFault> {
        if written.len() > MAX_NUMBER_LENGTH {
            return Err((self.offset(written), format!("a number has at most {MAX_NUMBER_LENGTH} digits")));
        }
        Ok(())
    }

    fn refer(&mut self, sign_length: usize, id: &Identifier<&str>, attribute: Option<&Identifier<&str>>) {
        let last = attribute.unwrap_or(id).name;
        let range = self.offset(id.name) - sign_length..self.offset(last) + last.len();
        self.names.references.push((self.source[range.clone()].into(), range));
    }
}
