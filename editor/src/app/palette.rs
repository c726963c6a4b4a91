//! Finds any command, world, type, entity, component, tag or message by typing.

use egui::{Align2, Id, Modal};
use lucide_icons::Icon;

use crate::actions::Action;
use crate::document::{Kind, Scope, Subject, Symbol};
use crate::widgets::{Entry, Picture, search_list};
use crate::workspace::Workspace;

enum Found {
    Action(&'static Action),
    Scope(Scope),
    Entity(Subject),
    Inspect(Symbol),
    Rename(Symbol),
}

/// Returns whether it stays open.
pub fn show(context: &egui::Context, workspace: &mut Workspace) -> bool {
    let id = Id::unique("palette");
    let modal =
        Modal::new(id).area(Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 64.0])).show(context, |ui| {
            ui.set_width(520.0);
            search_list(ui, workspace.sources(), entries(context, workspace))
        });
    let stays = !modal.should_close() && modal.inner.is_none();
    match modal.inner {
        Some(Found::Action(action)) => workspace.queued.push(action.run),
        Some(Found::Scope(scope)) => workspace.open(scope),
        Some(Found::Entity(subject)) => {
            workspace.select([subject]);
            workspace.wants_framing = true;
        }
        Some(Found::Inspect(symbol)) => workspace.inspect(symbol),
        Some(Found::Rename(symbol)) => workspace.ask_rename(symbol),
        None => {}
    }
    stays
}

fn entries(context: &egui::Context, workspace: &Workspace) -> Vec<Entry<Found>> {
    let (model, scope) = (workspace.project.model(), workspace.scope());
    let entry = |found, label: &str, note: &str, picture| Entry::new(found, label).noted(note).pictured(picture);
    let actions = Action::all().filter(|action| action.is_enabled(workspace));
    let mut all: Vec<_> = actions
        .map(|action| {
            entry(Found::Action(action), action.name, &action.shortcut_text(context), Picture::Icon(action.icon))
        })
        .collect();
    all.extend(
        model
            .worlds
            .keys()
            .map(|name| entry(Found::Scope(Scope::World(name.clone())), name, "world", Picture::Icon(Icon::Globe))),
    );
    all.extend(
        model
            .types
            .keys()
            .map(|name| entry(Found::Scope(Scope::Type(name.clone())), name, "type", Picture::Type(name.clone()))),
    );
    all.extend(model.specs(&scope).keys().map(|id| scope.subject(id)).map(|subject| {
        entry(Found::Entity(subject.clone()), &model.label(&subject), "entity", Picture::of(model, &subject))
    }));
    all.extend(model.schemas.iter().map(|schema| {
        entry(
            Found::Inspect(Kind::Component.named(&schema.name)),
            &schema.name,
            "component",
            Picture::Icon(Icon::Puzzle),
        )
    }));
    all.extend(
        model
            .assets()
            .keys()
            .map(|path| entry(Found::Inspect(Kind::Asset.named(path)), path, "asset", Picture::Asset(path.clone()))),
    );
    let nameless = [(Kind::Tag, &workspace.vocabulary.tags), (Kind::Message, &workspace.vocabulary.messages)];
    for symbol in nameless.into_iter().flat_map(|(kind, names)| names.iter().map(move |name| kind.clone().named(name)))
    {
        all.push(entry(
            Found::Rename(symbol.clone()),
            &format!("Rename {} {symbol}", symbol.kind),
            "",
            Picture::Icon(Icon::Pencil),
        ));
    }
    all
}
