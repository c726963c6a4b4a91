//! What an import tells the designer: its clashes, and afterwards what came in.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use crate::document::{AssetFolder, ClashValue, EditScope, ImportClash, ImportPlan, Model, Symbol, SymbolKind};
use crate::flows::assets;
use crate::workspace::{Command, Dialog, DialogRow, DialogRowControl, DialogTiles, Panel, Workspace};

fn capitalized(mut text: String) -> String {
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// `models` are the project as it is and as the import leaves it, which is where the source's tiles are.
pub(super) fn clash_row(clash: &ImportClash, models: [&Arc<Model>; 2], chosen: &Rc<Cell<usize>>) -> DialogRow {
    let row = |note: &str, choices| {
        DialogRow::new(&clash.what, note, DialogRowControl::Choice { choices, chosen: chosen.clone() })
    };
    if clash.allows_both {
        let choices = ["Mine", "Source", "Both"].map(|word| (word, String::new()));
        return row("The project has another of this name", choices.into());
    }
    let sides = [("Mine", &clash.mine), ("Source", &clash.theirs)];
    let details = sides.iter().filter(|(_, side)| !side.details.is_empty());
    let details = Vec::from_iter(details.map(|(word, side)| format!("{word}: {}", side.details)));
    let note = if clash.place.is_empty() { details.join(" · ") } else { capitalized(clash.place.clone()) };
    let picture = |((_, side), model): (&(&str, &ClashValue), &Arc<Model>)| {
        (!side.tiles.is_empty()).then(|| DialogTiles { model: model.clone(), tiles: side.tiles.clone() })
    };
    let pictures = sides.iter().zip(models).filter_map(picture).collect();
    DialogRow { pictures, ..row(&note, sides.map(|(word, side)| (word, side.words.clone())).into()) }
}

/// What has changed and which clashes were settled. Empty for nothing.
fn outcome_words(plan: &ImportPlan) -> String {
    let changes = Some(plan.summary.clone()).filter(|summary| !summary.is_empty());
    Vec::from_iter(changes.into_iter().chain(plan.settled_words())).join("; ")
}

/// Tells of a source that came in by itself, in the status bar. With no news it says nothing, unless it `had_trouble`.
pub(super) fn report_followed(workspace: &mut Workspace, name: &str, plan: &ImportPlan, had_trouble: bool) {
    let outcome = outcome_words(plan);
    let said = [&outcome].into_iter().chain(&plan.notes).chain(&plan.losses.new).filter(|text| !text.is_empty());
    let said = Vec::from_iter(said.cloned());
    if !said.is_empty() || had_trouble {
        let text = if said.is_empty() { "nothing has changed".into() } else { workspace.worded(&said.join(". ")) };
        workspace.shell_mut().show_info(format!("Imported {name} again: {text}"));
    }
}

pub(super) fn report_file(workspace: &mut Workspace, name: &str, plan: &ImportPlan) {
    let model = workspace.project().model().clone();
    match &plan.shown {
        Some(Symbol { kind: SymbolKind::World, name }) if model.worlds.contains_key(name) => {
            let scope = EditScope::World(name.clone());
            if workspace.scope() != scope || !plan.is_repeated {
                workspace.open(scope);
                workspace.send(Command::FrameSelection);
            }
        }
        Some(Symbol { kind: SymbolKind::Asset, name }) if model.files.get(name).is_some() => {
            assets::open(workspace, name)
        }
        _ => {}
    }
    let lines: Vec<_> = plan.damage.iter().chain(&plan.notes).chain(plan.losses.listed()).cloned().collect();
    let outcome = outcome_words(plan);
    let summary = if outcome.is_empty() { "Nothing has changed".into() } else { capitalized(outcome) };
    let rest = match (plan.losses.earlier_words(), lines.is_empty()) {
        (None, true) => "Nothing was left out.".into(),
        (None, false) => "Take note of these:".into(),
        (Some(earlier), true) => format!("{earlier}; see File > Imports."),
        (Some(earlier), false) => format!("{earlier}; see File > Imports. Take note of these:"),
    };
    let title = format!("Imported {name}{}", if plan.is_repeated { " again" } else { "" });
    workspace.shell_mut().open_dialog(Dialog::new(title, format!("{summary}. {rest}")).lines(lines));
}

pub(super) fn report_folder(workspace: &mut Workspace, folder: &AssetFolder, plan: &ImportPlan) {
    workspace.send(Command::Show(Panel::Assets));
    workspace.shell_mut().show_info(&folder.summary);
    let lines: Vec<_> = folder.notes.iter().chain(&plan.notes).cloned().collect();
    if !lines.is_empty() {
        let text = format!("{}. These did not come in as they were:", folder.summary);
        workspace.shell_mut().open_dialog(Dialog::new(format!("The folder {}", folder.name), text).lines(lines));
    }
}
