//! After any rename that succeeds, the playtests that passed still pass.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use weft_engine::prelude::{Engine, Files};

use super::*;
use crate::document::{IdChange, Symbol, SymbolKind};

const GAMES: [&str; 6] = ["run", "keep", "breaker", "swarm", "sandbox", "hold"];
/// Words that mean something in a script or a rule, besides plain ones that sort first and last.
const NAMES: [&str; 14] =
    ["aa", "zz", "aa", "zz", "x", "len", "tag", "length", "kind", "from", "doc", "other_body", "sender", "switch"];

fn renaming(symbol: Symbol, new: String) -> Box<RenameEdit> {
    Box::new(move |draft, uncertain_uses| match &symbol.kind {
        SymbolKind::Id(world) => {
            let world = Some(world.as_str()).filter(|world| !world.is_empty());
            draft.change_id(&IdChange::new(&draft.model, world, &symbol.name, &new)?, uncertain_uses)
        }
        _ => draft.rename(&symbol, &new, false, uncertain_uses),
    })
}

fn failures(model: &Model) -> Vec<String> {
    let faults = |file: &Arc<_>| PlaytestResult::run(&model.program, file, &|| true).unwrap().failures;
    model.playtests().values().flat_map(faults).collect()
}

/// The samples with only the playtests of one game, and by kind the names that its files use and the project owns.
fn sample(game: &str) -> (Arc<Model>, BTreeMap<String, Vec<Symbol>>) {
    let mut files = Files::read(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../content")).unwrap();
    let is_of_game = |path: &str| path.contains(&format!("/{game}/"));
    for file in files.clone().iter().filter(|file| file.role() == FileRole::Playtest && !is_of_game(file.path())) {
        files.remove(file.path());
    }
    let model = Arc::new(Model::new(&Engine::new(|_| {}), files));
    let own = model.files.iter().filter(|file| is_of_game(file.path()));
    let mut by_kind = BTreeMap::<String, Vec<Symbol>>::new();
    for symbol in own.flat_map(|file| model.symbols_in(file)).collect::<BTreeSet<_>>() {
        let is_owned = match symbol.kind {
            SymbolKind::Id(_) | SymbolKind::Tag => true,
            // An animator picks some animations by their names, so another name makes another game.
            SymbolKind::Animation(_) => false,
            _ => model.check_owned(&symbol).is_ok(),
        };
        if is_owned {
            by_kind.entry(symbol.kind.to_string()).or_default().push(symbol);
        }
    }
    (model, by_kind)
}

#[test]
fn after_any_rename_of_the_samples_that_succeeds_their_playtests_pass() {
    let rounds = std::env::var("WEFT_RENAME_ROUNDS").map_or(4, |rounds| rounds.parse().unwrap());
    let mut made = 0;
    let mut kinds = BTreeSet::new();
    for (seed, game) in GAMES.into_iter().enumerate() {
        let (model, by_kind) = sample(game);
        let mut random = Rng::with_seed(seed as u64);
        for (kind, symbols) in by_kind.iter().cycle().skip(seed * rounds).take(rounds) {
            let (symbol, word) = (random.choice(symbols).unwrap(), random.choice(NAMES).unwrap());
            let new = match symbol.name.split_once('.') {
                Some((_, extension)) if symbol.kind == SymbolKind::Asset => format!("assets/{word}.{extension}"),
                _ => word.into(),
            };
            let rename = renaming(symbol.clone(), new);
            let what = format!("{kind} {symbol} to {word}");
            let Ok((mut renamed, uncertain_uses)) = model.preview(|draft| rename(draft, UncertainUses::Keep)) else {
                continue;
            };
            // With no uncertain uses the rename must be right without a trial, as in a game that has no playtests.
            if !uncertain_uses.is_empty() {
                let Ok(treatment) = try_rename(&model, &*rename, &|| true) else {
                    continue;
                };
                renamed = model.preview(|draft| rename(draft, treatment)).unwrap().0;
            }
            assert_eq!(failures(&renamed), [""; 0], "{what}");
            made += 1;
            kinds.insert(kind.clone());
        }
    }
    assert!(made * 3 >= GAMES.len() * rounds * 2 && kinds.len() >= 8, "only {made} renames were made, of {kinds:?}");
}

fn with_script(code: &str) -> Arc<Model> {
    let files = Files::from_iter([
        ("game.json", "{ start: 'w' }"),
        ("worlds/w.json", "{ entities: [{ id: 'a', tags: ['hero'], components: { c: {} } }] }"),
        ("components/c.json", "{ fields: { seen: { type: 'bool' } } }"),
        (
            "components/c.rhai",
            &format!("fn sees(tag) {{ this.has_tag([tag][0]) }} fn on_start(msg) {{ this.c.seen = {code}; }}"),
        ),
        ("addons/off/playtests/sees.json", "{ ticks: 1, expect: [{ entity: 'a', field: 'c.seen', value: true }] }"),
        ("playtests/fails.json", "{ ticks: 1, expect: [{ tag: 'hero', count: 9 }] }"),
    ]);
    Arc::new(Model::new(&Engine::new(|_| {}), files))
}

#[test]
fn uncertain_uses_follow_only_if_a_playtest_needs_that_and_a_rename_that_breaks_one_either_way_is_refused() {
    let tried =
        |code| try_rename(&with_script(code), &*renaming(SymbolKind::Tag.named("hero"), "zed".into()), &|| true);
    assert_eq!(tried(r#"this.has_tag("hero") && "hero".len == 4"#).unwrap(), UncertainUses::Keep);
    assert_eq!(tried(r#"this.sees("hero")"#).unwrap(), UncertainUses::Rename);
    let refusal = tried(r#"this.sees("her" + "o")"#).unwrap_err().to_string();
    assert!(refusal.contains("addons/off/playtests/sees.json would fail") && refusal.contains("c.rhai:1"), "{refusal}");
}
