//! Finds the functions, constants and variables that a script declares, and where each is visible.

use std::ops::{Range, RangeInclusive};

use super::code::ScriptCode;

/// What a declaration declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Function,
    Constant,
    Variable,
    Parameter,
}

/// Where a variable gets its value.
#[derive(Clone)]
pub enum ValueOrigin<'a> {
    Unknown,
    /// From the expression with these tokens.
    Expression(Range<usize>),
    /// From an item of the expression with these tokens.
    ItemOf(Range<usize>),
    /// It is the parameter of the handler of this message.
    Message(&'a str),
}

/// A name that a script declares.
#[derive(Clone)]
pub struct Declaration<'a> {
    pub kind: DeclarationKind,
    pub name: &'a str,
    /// The token of the name.
    pub token: usize,
    /// Byte offset of the name.
    pub offset: usize,
    /// The declaring code, without any body.
    pub head: &'a str,
    /// The source before `head`.
    preceding: &'a str,
    /// The names of a function's parameters.
    pub params: Vec<&'a str>,
    pub is_private: bool,
    /// Whether the name is visible in the whole file.
    pub is_global: bool,
    /// The tokens at which the name can be used.
    pub visible: RangeInclusive<usize>,
    pub origin: ValueOrigin<'a>,
}

impl<'a> Declaration<'a> {
    /// The declaration of the name at `token`, by the code `head`.
    fn new(code: &ScriptCode<'a>, kind: DeclarationKind, token: usize, head: Range<usize>) -> Self {
        Self {
            kind,
            name: code.text(token),
            token,
            offset: code.tokens[token].start,
            preceding: &code.source[..code.tokens[head.start].start],
            head: code.slice(head),
            params: Vec::new(),
            is_private: false,
            is_global: false,
            visible: 0..=usize::MAX,
            origin: ValueOrigin::Unknown,
        }
    }

    /// The comment that stands right above the declaration, without its marks.
    pub fn comment(&self) -> String {
        let Some(above) = self.preceding.trim_end_matches([' ', '\t']).strip_suffix('\n') else { return String::new() };
        let block =
            above.trim_end_matches([' ', '\t', '\r']).strip_suffix("*/").and_then(|rest| rest.rsplit_once("/*"));
        let lines: Vec<_> = match block {
            Some((_, inside)) => inside.lines().map(|line| line.trim().trim_start_matches('*').trim()).collect(),
            None => {
                let comments = above.rsplit('\n').map_while(|line| line.trim().strip_prefix("//"));
                let mut lines: Vec<_> = comments.map(|line| line.trim_start_matches('/').trim()).collect();
                lines.reverse();
                lines
            }
        };
        lines.join("\n").trim().to_owned()
    }
}

/// Every declaration of a script, in the order of the source.
pub fn declarations<'a>(code: &ScriptCode<'a>) -> Vec<Declaration<'a>> {
    let mut all = Vec::new();
    for index in 0..code.tokens.len() {
        match code.text(index) {
            "fn" if code.is_name(index + 1) => declare_function(code, index, &mut all),
            "let" | "const" if code.is_name(index + 1) => all.push(variable(code, index)),
            "for" => declare_loop_variables(code, index, &mut all),
            "catch" if code.text(index + 1) == "(" => {
                let body = code.next(index + 1);
                all.extend(parameters(code, index + 1, index..body, body..=code.inside(body).end));
            }
            "|" if code.enclosing(index) == Some(index) => declare_closure_parameters(code, index, &mut all),
            _ => {}
        }
    }
    all
}

fn declare_function<'a>(code: &ScriptCode<'a>, keyword: usize, all: &mut Vec<Declaration<'a>>) {
    let name = keyword + 1;
    let has_params = code.text(name + 1) == "(";
    let body = if has_params { code.next(name + 1) } else { name + 1 };
    let is_private = code.text_before(keyword, 1) == "private";
    let head = keyword - usize::from(is_private)..body;
    let mut params =
        if has_params { parameters(code, name + 1, head.clone(), body..=code.inside(body).end) } else { Vec::new() };
    if let Some(message) = code.text(name).strip_prefix("on_")
        && let [param] = &mut params[..]
    {
        param.origin = ValueOrigin::Message(message);
    }
    all.push(Declaration {
        params: params.iter().map(|param| param.name).collect(),
        is_private,
        is_global: true,
        ..Declaration::new(code, DeclarationKind::Function, name, head)
    });
    all.extend(params);
}

/// The names inside the bracket at `open`.
fn parameters<'a>(
    code: &ScriptCode<'a>,
    open: usize,
    head: Range<usize>,
    visible: RangeInclusive<usize>,
) -> Vec<Declaration<'a>> {
    let names = code.inside(open).take_while(|index| code.is_name(*index) || code.text(*index) == ",");
    let declare = |name| Declaration {
        visible: visible.clone(),
        ..Declaration::new(code, DeclarationKind::Parameter, name, head.clone())
    };
    names.filter(|index| code.is_name(*index)).map(declare).collect()
}

fn variable<'a>(code: &ScriptCode<'a>, keyword: usize) -> Declaration<'a> {
    let name = keyword + 1;
    let has_value = code.text(name + 1) == "=";
    let end = if has_value { code.expression_end(name + 2) } else { name + 1 };
    let kind = if code.text(keyword) == "let" { DeclarationKind::Variable } else { DeclarationKind::Constant };
    let block = code.enclosing(keyword);
    Declaration {
        is_global: block.is_none(),
        visible: block.map_or(0..=usize::MAX, |block| end + 1..=code.inside(block).end),
        origin: if has_value { ValueOrigin::Expression(name + 2..end) } else { ValueOrigin::Unknown },
        ..Declaration::new(code, kind, name, keyword..end)
    }
}

/// Declares `item` in `for item in items`, and both names in `for (item, index) in items`.
fn declare_loop_variables<'a>(code: &ScriptCode<'a>, keyword: usize, all: &mut Vec<Declaration<'a>>) {
    let first = keyword + 1;
    let items = code.next(first) + 1;
    if code.text_before(items, 1) != "in" {
        return;
    }
    let Some(body) = code.top_level(items..code.expression_end(items)).find(|index| code.text(*index) == "{") else {
        return;
    };
    let names = if code.text(first) == "(" { vec![first + 1, first + 3] } else { vec![first] };
    for (position, name) in names.into_iter().enumerate().filter(|(_, name)| *name < items && code.is_name(*name)) {
        all.push(Declaration {
            visible: body + 1..=code.inside(body).end,
            origin: if position == 0 { ValueOrigin::ItemOf(items..body) } else { ValueOrigin::Unknown },
            ..Declaration::new(code, DeclarationKind::Variable, name, keyword..body)
        });
    }
}

fn declare_closure_parameters<'a>(code: &ScriptCode<'a>, bar: usize, all: &mut Vec<Declaration<'a>>) {
    let body = code.next(bar);
    let mut params = parameters(code, bar, bar..body, body..=code.expression_end(body));
    // A method of an array calls its closure with items. Only `reduce` passes something else first.
    if let Some(call) = code.enclosing(bar.wrapping_sub(1)).and_then(|open| code.call(open))
        && let Some(receiver) = call.receiver
    {
        let name = code.text(call.name);
        let skipped = usize::from(name.starts_with("reduce"));
        for param in params.iter_mut().skip(skipped).take(if name.starts_with("sort") { 2 } else { 1 }) {
            param.origin = ValueOrigin::ItemOf(receiver..receiver + 1);
        }
    }
    all.extend(params);
}
