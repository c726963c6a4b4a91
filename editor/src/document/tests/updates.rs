//! Each sample game is played and saved, gets a random update, and is loaded. Every value must be kept or named.
//!
//! A new name is the old one with a mark, and each entry's `doc` holds its first id. So the test can tell what is
//! what without the means that it tests.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fastrand::Rng;
use serde_json::Value as Json;
use weft_engine::content::ProjectFile;
use weft_engine::content::json::print;
use weft_engine::prelude::*;
use weft_engine::sim::Runner;

use crate::document::mentions::MentionRole;
use crate::document::{Draft, Edited, IdChange, Model, Symbol, SymbolKind, UncertainUses, plain};

const MARK: &str = "_zq";
const GAMES: [&str; 6] = ["run", "keep", "breaker", "swarm", "sandbox", "hold"];

/// The sample games with each entry's id in its `doc`, and without half of the ids that nothing refers to.
fn samples(random: &mut Rng) -> Arc<Model> {
    let engine = Engine::new(|_| {});
    let model =
        Model::new(&engine, Files::read(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../content")).unwrap());
    let mut uses = BTreeMap::<Name, usize>::new();
    for file in model.files.iter() {
        model.mentions(file, &mut |mention| {
            if matches!(mention.symbol.kind, SymbolKind::Id(_)) {
                let is_own = mention.role == MentionRole::Definition && file.path().starts_with("worlds/");
                *uses.entry(mention.symbol.name).or_default() += usize::from(!is_own);
            }
        });
    }
    let mut files = model.files.clone();
    for file in model.worlds.values().flat_map(|world| world.files()) {
        let mut root = file.root().unwrap().clone();
        for entry in plain::items(plain::member(plain::record(&mut root), "entities")).iter_mut().map(plain::record) {
            let Some(id) = entry.get("id").and_then(Name::from_value) else { continue };
            entry.set("doc", Value::Text(id.clone()));
            if uses[&id] == 0 && file.path().starts_with("worlds/") && random.bool() {
                entry.remove("id");
            }
        }
        files.insert(ProjectFile::new(file.path(), print(&root)));
    }
    Arc::new(Model::new(&engine, files))
}

fn played(model: &Model, game: &str, random: &mut Rng) -> Game {
    let (playtest, _) = model.read_playtest(&model.playtests()[format!("{game}/win").as_str()]);
    let ticks = random.u64(100..playtest.ticks.min(3000));
    let mut runner =
        Runner::new(Game::new(&model.program, &Start::from(&playtest)).unwrap(), Saves::default(), Some(playtest));
    for _ in 0..ticks {
        runner.step();
    }
    runner.game
}

/// The model after an edit, unless that is refused or leaves an error.
fn attempt(model: &Arc<Model>, edit: impl FnOnce(&mut Draft) -> Edited) -> Option<Arc<Model>> {
    let mut draft = Draft::new(model.clone());
    edit(&mut draft).ok()?;
    draft.finish();
    Some(draft.model).filter(|model| !model.has_errors())
}

/// Renames one thing of each kind, by preference one that the save names. Returns the kinds that it could.
fn rename_each_kind(model: &mut Arc<Model>, save: &str, random: &mut Rng) -> BTreeMap<String, Symbol> {
    let mut symbols = BTreeMap::<String, BTreeSet<Symbol>>::new();
    for file in model.files.iter() {
        model.mentions(file, &mut |mention| {
            symbols.entry(mention.symbol.kind.to_string()).or_default().insert(mention.symbol);
        });
    }
    // An animator picks some animations by their names, so another name makes another game.
    symbols.remove("animation");
    let mut kinds = Vec::from_iter(symbols);
    let mut renamed = BTreeMap::new();
    random.shuffle(&mut kinds);
    for (kind, symbols) in kinds {
        let mut symbols = Vec::from_iter(symbols);
        random.shuffle(&mut symbols);
        symbols.sort_by_cached_key(|symbol| !save.contains(&format!("\"{}\"", symbol.name)));
        let rename = |symbol: Symbol| {
            let (stem, ending) = symbol.name.split_at(symbol.name.find('.').unwrap_or(symbol.name.len()));
            let new = format!("{stem}{MARK}{ending}");
            let edit = |draft: &mut Draft| match &symbol.kind {
                SymbolKind::Id(world) => draft
                    .change_id(&IdChange::new(model, Some(world), &symbol.name, &new)?, UncertainUses::Keep)
                    .map(drop),
                _ => draft.rename(&symbol, &new, true, UncertainUses::Keep).map(drop),
            };
            Some((attempt(model, edit)?, symbol))
        };
        if let Some((changed, symbol)) = symbols.into_iter().find_map(rename) {
            *model = changed;
            renamed.insert(kind, symbol);
        }
    }
    renamed
}

/// Inserts, removes and reorders entries of a world. Returns the first ids of those that it removed.
fn rearrange(model: &mut Arc<Model>, world: &str, removes: bool, random: &mut Rng) -> Vec<String> {
    let file = format!("worlds/{world}.json");
    let mut removed = Vec::new();
    for step in 0..6 {
        let mut gone = None;
        let edit = |draft: &mut Draft| {
            let entries = plain::items(draft.at(&file, &plain::steps(["entities"]))?);
            let index = random.usize(..entries.len());
            match step % 3 {
                0 => {
                    let mut copy = plain::record(&mut entries[index].clone()).clone();
                    copy.remove("id");
                    copy.set("doc", format!("new{step}").as_str().into());
                    let transform = plain::member(plain::record(plain::member(&mut copy, "components")), "transform");
                    plain::record(transform).set("position", Value::Vec2(Vec2::new(-9000.0, step as f32)).to_plain());
                    entries.insert(random.usize(..=entries.len()), Value::Record(copy));
                }
                1 if removes && entries.len() > 1 => gone = entries.remove(index).get("doc").map(Value::to_string),
                _ => random.shuffle(entries),
            }
            Ok(())
        };
        if let Some(changed) = attempt(model, edit) {
            *model = changed;
            removed.extend(gone);
        }
    }
    removed
}

/// A game's state by path, under first names and first ids.
struct FlatState {
    values: BTreeMap<String, String>,
    /// From each first id to the present ones, since several worlds may have it.
    ids: BTreeMap<String, Vec<String>>,
}

impl FlatState {
    fn of(game: &Game) -> Self {
        let save: Json = serde_json::from_str(&game.save()).unwrap();
        let dump = game.dump();
        let top = game.stack().last().unwrap().to_string();
        let mut state = Self { values: BTreeMap::new(), ids: BTreeMap::new() };
        state.add(game, &top, "game", &dump["game"]);
        for entity in dump["entities"].as_array().unwrap() {
            let id = entity["id"].as_str().unwrap();
            state.ids.entry(first_id(game, &top, id)).or_default().push(id.into());
            state.add(game, &top, &first_id(game, &top, id), entity);
        }
        for delayed in save["stack"].as_array().unwrap().last().unwrap()["delayed"].as_array().unwrap() {
            let to = first_id(game, &top, delayed["to"]["$entity"].as_str().unwrap());
            state.add(game, &top, &format!("{to}.after.{}", delayed["message"]["name"]), delayed);
        }
        for (world, entities) in save["memory"].as_object().unwrap() {
            for (id, fields) in entities.as_object().unwrap() {
                state.ids.entry(first_id(game, world, id)).or_default().push(id.clone());
                state.add(game, world, &format!("{}.remembered by {world}", first_id(game, world, id)), fields);
            }
        }
        state
    }

    fn add(&mut self, game: &Game, world: &str, path: &str, value: &Json) {
        let text = match value {
            Json::Object(members) => {
                for (key, value) in members {
                    self.add(game, world, &format!("{path}.{key}"), value);
                }
                return;
            }
            Json::Array(items) if path.ends_with(".tags") => {
                for tag in items {
                    self.add(game, world, &format!("{path}.{tag}"), tag);
                }
                return;
            }
            Json::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.add(game, world, &format!("{path}.{index}"), item);
                }
                return;
            }
            // The id of a surface of tiles is made from its tags, and physics finds the ground again.
            _ if path.ends_with("platformer.ground") => return,
            Json::String(text) => first_id(game, world, text),
            _ => value.to_string(),
        };
        self.values.insert(path.replace(MARK, ""), text);
    }
}

fn first_id(game: &Game, world: &str, id: &str) -> String {
    let (root, rest) = id.split_at(id.find('/').unwrap_or(id.len()));
    let doc = || {
        if !root.starts_with('@') {
            return None;
        }
        let (file, index) = game.program().worlds.get(world)?.source_of(root)?;
        Some(file.root()?.get("entities")?.as_list()?[index].get("doc")?.to_string())
    };
    doc().map_or_else(|| id.replace(MARK, ""), |doc| doc + rest)
}

fn check(seed: u64, game: &str, base: &Arc<Model>) -> BTreeMap<String, Symbol> {
    let random = &mut Rng::with_seed(seed);
    let before = played(base, game, random);
    let mut model = base.clone();
    let save = before.save();
    let saved: Json = serde_json::from_str(&save).unwrap();
    let worlds =
        before.stack().into_iter().map(Name::to_string).chain(saved["memory"].as_object().unwrap().keys().cloned());
    let removed: Vec<_> = worlds.flat_map(|world| rearrange(&mut model, &world, seed % 2 == 1, random)).collect();
    let renamed = rename_each_kind(&mut model, &save, random);

    let mut after = Game::load(&model.program, &save).unwrap();
    // Settings are in no save, and the host hands them over.
    after.adopt_settings(before.settings());
    let warnings =
        Vec::from_iter(after.take_outbox().diagnostics.iter().map(ToString::to_string)).join("\n").replace(MARK, "");
    let context = format!("{game} with seed {seed}, without {removed:?}, after renaming {renamed:?}:\n{warnings}");
    assert!(!removed.is_empty() || warnings.is_empty(), "{context}");
    let (old, new) = (FlatState::of(&before), FlatState::of(&after));
    let entry = |path: &str| path.split(['.', '/']).next().unwrap().to_owned();
    for (path, value) in old.values.iter().filter(|(path, value)| new.values.get(*path) != Some(value)) {
        let mut ids = old.ids.get(&entry(path)).into_iter().flatten();
        let is_named =
            ids.clone().any(|id| ["`", "/", " ("].iter().any(|end| warnings.contains(&format!("`{id}{end}"))));
        let was_untouched = !path.contains("remembered") && ids.any(|id| !save.contains(&format!("\"id\":\"{id}\"")));
        let is_excused = is_named && !removed.is_empty()
            || removed.contains(&entry(path)) && was_untouched
            || removed.contains(&entry(value));
        assert!(is_excused, "{path} was {value} and is {:?} in {context}", new.values.get(path));
    }
    let revived = new
        .ids
        .keys()
        .find(|id| !old.ids.contains_key(*id) && !entry(id).starts_with("new") && !removed.contains(&entry(id)));
    assert_eq!(revived, None, "{context}");

    let dump = after.dump().to_string();
    let again = after.save();
    if let Some(tag) = renamed.get("tag") {
        assert_eq!(after.world().tagged(&tag.name).count(), 0, "{context}");
    }
    if let Some(message) = renamed.get("message") {
        assert!(!again.contains(&format!("\"message\":{{\"name\":\"{}\"", message.name)), "{context}");
    }
    if let Some(asset) = renamed.get("asset") {
        assert!(!dump.contains(asset.name.as_str()), "{context}");
    }
    for _ in 0..30 {
        after.step();
    }
    renamed
}

#[test]
fn after_any_update_each_saved_value_is_kept_or_named_in_a_warning() {
    let rounds = std::env::var("WEFT_UPDATE_ROUNDS").map_or(2, |rounds| rounds.parse().unwrap());
    let mut kinds = BTreeSet::new();
    for round in 0..rounds {
        let base = samples(&mut Rng::with_seed(round));
        for (index, game) in (0..).zip(GAMES) {
            kinds.extend(check(round + 1000 * index, game, &base).into_keys());
        }
    }
    assert_eq!(kinds.len(), 11, "{kinds:?}");
}
