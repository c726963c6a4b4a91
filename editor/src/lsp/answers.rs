//! Answers a request about a position in a script, in the protocol's form.

use serde_json::{Value as Json, json};
use weft_engine::content::split_addon;

use super::positions::{LspPosition, PositionMap};
use super::project::ServedProject;
use crate::language::{CompletionItem, CompletionKind, ScriptContext};

/// What the client said that it can show.
#[derive(Clone, Copy, Default)]
pub(super) struct ClientAbilities {
    has_markdown_hover: bool,
    has_label_offsets: bool,
}

impl ClientAbilities {
    /// Reads the `capabilities` of the request `initialize`.
    pub fn read(capabilities: &Json) -> Self {
        let document = &capabilities["textDocument"];
        let formats = document["hover"]["contentFormat"].as_array();
        let parameters = &document["signatureHelp"]["signatureInformation"]["parameterInformation"];
        Self {
            has_markdown_hover: formats.is_some_and(|formats| formats.contains(&"markdown".into())),
            has_label_offsets: parameters["labelOffsetSupport"] == true,
        }
    }
}

/// A request about a position.
#[derive(Clone, Copy)]
pub(super) enum ScriptQuestion {
    /// `is_automatic` if a trigger character caused it, and not the user's wish.
    Completion {
        is_automatic: bool,
    },
    Hover,
    Signature,
    Definition,
}

impl ScriptQuestion {
    /// The question that a request asks, if the server knows its method.
    pub fn of(method: &str, params: &Json) -> Option<Self> {
        const BY_TRIGGER_CHARACTER: u8 = 2;
        Some(match method {
            "textDocument/completion" => {
                Self::Completion { is_automatic: params["context"]["triggerKind"] == BY_TRIGGER_CHARACTER }
            }
            "textDocument/hover" => Self::Hover,
            "textDocument/signatureHelp" => Self::Signature,
            "textDocument/definition" => Self::Definition,
            _ => return None,
        })
    }

    /// The result for a position in the project's script at `path`.
    pub fn answer(
        self,
        project: &ServedProject,
        path: &str,
        position: LspPosition,
        client: ClientAbilities,
    ) -> Option<Json> {
        let model = project.model.with_addon(split_addon(path).0);
        let text = project.text(path);
        let positions = PositionMap::new(text);
        // The language layer counts columns as the engine does, without a byte-order mark.
        let source = text.strip_prefix('\u{feff}').unwrap_or(text);
        let skipped = text.len() - source.len();
        let offset = positions.offset(position).saturating_sub(skipped);
        let range = |bytes: std::ops::Range<usize>| positions.range(bytes.start + skipped..bytes.end + skipped);
        let context = ScriptContext { model: &model, symbols: &project.symbols, path, source };
        match self {
            Self::Completion { is_automatic } => {
                let before = &source[..offset];
                if is_automatic && (before.ends_with("..") || before.ends_with(':') && !before.ends_with("::")) {
                    return None;
                }
                let completions = context.completions(offset);
                let items = completions
                    .items
                    .iter()
                    .enumerate()
                    .map(|(rank, item)| completion(item, rank, &range(item.replaced(&completions.replaced))));
                // The list is filtered by what is typed, so the client must ask again as that changes.
                Some(json!({ "isIncomplete": true, "items": items.collect::<Json>() }))
            }
            Self::Hover => {
                let help = context.hover(offset)?;
                let (kind, title) = match client.has_markdown_hover {
                    true => ("markdown", format!("```rhai\n{}\n```", help.title)),
                    false => ("plaintext", help.title),
                };
                let value = format!("{title}\n\n{}", help.text);
                Some(json!({ "contents": { "kind": kind, "value": value.trim_end() }, "range": range(help.range) }))
            }
            Self::Signature => {
                let help = context.signature(offset)?;
                let units = |end: usize| help.label[..end].encode_utf16().count();
                let active = help.active.clone().map(|bytes| match client.has_label_offsets {
                    true => json!({ "label": [units(bytes.start), units(bytes.end)] }),
                    false => json!({ "label": help.label[bytes] }),
                });
                let signature =
                    json!({ "label": help.label, "documentation": help.text, "parameters": Vec::from_iter(active) });
                Some(json!({ "signatures": [signature], "activeSignature": 0, "activeParameter": 0 }))
            }
            Self::Definition => {
                let target = context.definition(offset)?;
                let range = PositionMap::new(project.text(&target.file)).token_range(target.line, target.column);
                Some(json!({ "uri": project.uri(&target.file)?, "range": range }))
            }
        }
    }
}

fn completion(item: &CompletionItem, rank: usize, replaced: &Json) -> Json {
    // The numbers of the protocol's `CompletionItemKind`.
    let kind = match item.kind {
        CompletionKind::Function => 3,
        CompletionKind::Field => 5,
        CompletionKind::Variable => 6,
        CompletionKind::Module => 9,
        CompletionKind::Value => 12,
        CompletionKind::Keyword => 14,
        CompletionKind::File => 17,
        CompletionKind::Constant => 21,
        CompletionKind::Component => 22,
        CompletionKind::Message => 23,
    };
    // A client matches the replaced text against this, and that text may start with the dot.
    let filter = if item.replaces_dot { format!(".{}", item.label) } else { item.label.clone() };
    json!({
        "label": item.label,
        "filterText": filter,
        "kind": kind,
        "detail": item.detail,
        "documentation": item.help,
        "sortText": format!("{rank:06}"),
        "textEdit": { "range": replaced, "newText": item.insert },
    })
}
