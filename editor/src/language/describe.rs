//! Words for what a name refers to: a title in the form of code, and help in plain sentences.

use weft_engine::prelude::{FieldSchema, FieldType, Name, Schema};
use weft_engine::script::ValueKind;

use super::analysis::{Declaration, DeclarationKind, InferredType, Referent, engine_message};
use crate::document::{Model, Symbol, SymbolKind};

/// The most characters of a declaration or a default that help quotes.
const MAX_QUOTED_CHARS: usize = 100;

/// The title and the help of `referent`, which is written as `name`.
pub(super) fn describe(model: &Model, name: &str, referent: &Referent<'_>) -> (String, String) {
    match referent {
        Referent::Keyword(help) => (name.into(), (*help).into()),
        Referent::Game => (name.into(), "The entity that outlives every world.".into()),
        Referent::Declared(declared, ty, _) => (shorten(declared.head), help_of_declaration(declared, ty)),
        Referent::Library(overloads) => {
            let signatures: Vec<_> = overloads.iter().map(|function| function.signature()).collect();
            let mut helps: Vec<_> = overloads.iter().map(|function| function.help).collect();
            helps.dedup();
            (signatures.join("\n"), helps.join("\n\n"))
        }
        Referent::Module(file) => (format!("script {name}"), format!("The shared script `{}`.", file.path())),
        Referent::Table(file) => (format!("table {name}"), format!("The table `{}`.", file.path())),
        Referent::Component(schema) => (format!("component {}", schema.name), help_of_component(schema)),
        Referent::Field(field) => {
            (format!("{}: {}", field.symbol, type_name(field.schema)), help_of_field(field.schema))
        }
        Referent::Member(ty, help) if ty.kind() == ValueKind::Any => (name.into(), (*help).into()),
        Referent::Member(ty, help) => (format!("{name}: {}", ty.kind().describe()), (*help).into()),
        Referent::Symbol(symbol) => (format!("{} {symbol}", symbol.kind), help_of_symbol(model, symbol)),
        Referent::Label(noun) => (format!("{noun} {name}"), String::new()),
    }
}

/// The first line of `code`, cut to a length that fits a tooltip.
fn shorten(code: &str) -> String {
    let short: String =
        code.chars().take_while(|letter| !matches!(letter, '\r' | '\n')).take(MAX_QUOTED_CHARS).collect();
    if short.len() < code.len() { format!("{short} …") } else { short }
}

fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn quoted<'a>(names: impl IntoIterator<Item = &'a Name>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn help_of_declaration(declared: &Declaration<'_>, ty: &InferredType<'_>) -> String {
    let name = declared.name;
    let holds = match ty {
        InferredType::Component(schema) => format!("`{name}` is the component `{}`.", schema.name),
        InferredType::Message(message) => format!("`{name}` is the message `{message}`."),
        _ if ty.kind() == ValueKind::Any => String::new(),
        _ => format!("`{name}` is {}.", ty.kind().describe()),
    };
    match declared.kind {
        DeclarationKind::Function => {
            paragraphs([declared.comment(), name.strip_prefix("on_").map(help_of_message).unwrap_or_default()])
        }
        DeclarationKind::Parameter if holds.is_empty() => format!("`{name}` is a parameter."),
        DeclarationKind::Parameter => holds,
        DeclarationKind::Constant | DeclarationKind::Variable => paragraphs([declared.comment(), holds]),
    }
}

fn help_of_component(schema: &Schema) -> String {
    let list = |heading: &str, names: String| if names.is_empty() { names } else { format!("{heading} {names}.") };
    let fields = schema.fields.iter().map(|field| &field.name).filter(|name| !name.starts_with('_'));
    paragraphs([schema.doc.clone(), list("Fields:", quoted(fields)), list("Requires", quoted(&schema.requires))])
}

fn type_name(field: &FieldSchema) -> String {
    match &field.ty {
        FieldType::List(item) => format!("list of {}", type_name(item)),
        other => other.name().into(),
    }
}

fn help_of_field(field: &FieldSchema) -> String {
    let unit = if field.unit.is_empty() { String::new() } else { format!(" {}", field.unit) };
    let mut facts = vec![format!("Default `{}`{unit}.", shorten(&field.default.to_json().to_string()))];
    match (field.min, field.max) {
        (Some(min), Some(max)) => facts.push(format!("From {min} to {max}.")),
        (Some(min), None) => facts.push(format!("At least {min}.")),
        (None, Some(max)) => facts.push(format!("At most {max}.")),
        (None, None) => {}
    }
    match &field.ty {
        FieldType::Enum(cases) => facts.push(format!("One of {}.", quoted(cases))),
        FieldType::Record(members) => facts.push(format!("Has {}.", quoted(members.iter().map(|member| &member.name)))),
        _ => {}
    }
    if field.runtime {
        facts.push("The running game keeps it; files cannot set it.".into());
    }
    paragraphs([field.doc.clone(), facts.join(" ")])
}

fn help_of_message(name: &str) -> String {
    let Some((help, data)) = engine_message(name) else { return String::new() };
    let members: Vec<Name> = data.iter().map(|(name, ..)| Name::from(*name)).collect();
    if members.is_empty() { help.into() } else { format!("{help} Its data: {}.", quoted(&members)) }
}

fn help_of_symbol(model: &Model, symbol: &Symbol) -> String {
    match &symbol.kind {
        SymbolKind::Message => help_of_message(&symbol.name),
        SymbolKind::Id(world) => format!("In the world `{world}`."),
        SymbolKind::Type => match model.entity_type(&symbol.name).map(|ty| &ty.blueprint.components) {
            Some(components) if !components.is_empty() => format!("Has {}.", quoted(components.keys())),
            _ => String::new(),
        },
        _ => String::new(),
    }
}
