//! Seeded property tests. `WEFT_FUZZ_SECONDS` lets the last of them run on.

use fastrand::Rng;
use weft_engine::content::ProjectFile;
use weft_engine::content::json::{comments, format};
use weft_engine::prelude::*;

use super::{Bench, bare_model, level, open, tables};
use crate::document::{
    Draft, EditError, EditScope, EditSubject, Edited, FieldChange, SymbolKind, UncertainUses, merge_for_git,
};

const WORLD: &str = "\u{feff}// A level.\r\n{ entities: [\r\n  { id: 'a', type: 'boss', components: { trigger: { to: 'b' } } }, // first\r\n  { id: 'b', parent: 'a', components: { transform: { position: { x: 0.10, y: 2 } } } },\r\n  { id: 'c', tags: ['x'], },\r\n] }";
const FILES: [(&str, &str); 5] = [
    ("components/loot.json", "{ fields: { /* why */ coins: { type: 'int' } } }"),
    ("entities/bat.json", "{\n\t\"components\": { \"loot\": { \"coins\": 3.0 } }\n}"),
    ("entities/boss.json", "{ extends: 'bat', children: { wing: { type: 'bat' } } } // big"),
    ("worlds/bare.json", "{ entities: [{ type: 'bat' }, { type: 'boss' }] }"),
    ("worlds/level.json", WORLD),
];

/// Any one edit in a scope. It may be refused.
fn random_edit(draft: &mut Draft, random: &mut Rng, scope: &EditScope, renames: bool) -> Edited {
    let model = draft.model.clone();
    let name = format!("n{}", random.u32(..));
    let subjects: Vec<_> = model.specs(scope).keys().map(|id| scope.subject(id)).collect();
    let (one, other) = (
        random.choice(&subjects).ok_or(EditError::other("empty"))?,
        random.choice(&subjects).ok_or(EditError::other("empty"))?,
    );
    let both = [one.clone(), other.clone()];
    let ty = random.choice(model.types.keys());
    let component = random.choice(["health", "platformer", "rules", "collider", "trigger"]).unwrap();
    match random.u8(..if renames { 17 } else { 14 }) {
        0 => draft.place(scope, ty, Vec2::new(random.f32(), 8.0)).map(drop),
        1 => draft.delete(&both[..1]).map(drop),
        2 => draft.duplicate(&both).map(drop),
        3 => draft.paste(scope, &model.copy(&both)).map(drop),
        4 => draft.reparent(&both[..1], random.bool().then_some(other)).map(drop),
        5 => draft.add_component(one, component),
        6 => draft.remove_component(one, component),
        7 => draft.set_field(one, "health", "max", Value::Int(random.i64(0..99))),
        8 => draft.revert_field(one, "health", "max"),
        9 => draft.set_tag(one, random.choice(["x", "y"]).unwrap(), random.bool()),
        10 => draft.shift_entities([(one.clone(), Vec2::splat(random.f32()))]),
        11 => draft.set_field(one, "trigger", "to", Value::Link(other.id.clone())),
        12 => draft.edit_field(one, "lock", "pass", &FieldChange::Insert(0, name.as_str().into()).into()),
        13 => draft.set_type(one, ty),
        14 => draft.make_type(&both, &name).map(drop),
        15 => draft
            .rename(&SymbolKind::Type.named(ty.ok_or(EditError::other("no type"))?), &name, true, UncertainUses::Keep)
            .map(drop),
        _ => draft.apply_to_type(one, "health", "max"),
    }
}

fn all_bytes(bench: &Bench) -> Vec<(Name, Vec<u8>)> {
    Files::read(bench.folder.path())
        .unwrap()
        .iter()
        .map(|file| (file.path().clone(), file.bytes().unwrap().to_vec()))
        .collect()
}

#[test]
fn any_edits_read_back_as_they_were_made_and_all_undone_save_the_original_bytes() {
    let mut steps = 0;
    for seed in 0..60 {
        fastrand::seed(seed);
        let mut bench = open(&FILES);
        let mut random = Rng::with_seed(seed);
        let original = all_bytes(&bench);
        for _ in 0..25 {
            let type_scope = EditScope::Type(random.choice(bench.project.model().types.keys()).unwrap().clone());
            let scope = random
                .choice([level(), level(), EditScope::World("bare".into()), type_scope, EditScope::Game])
                .unwrap();
            _ = bench.project.edit("Edit", |draft| random_edit(draft, &mut random, &scope, true));
            bench.project.end_gesture();
            match random.u8(..12) {
                0 => bench.project.save().unwrap(),
                1 => {
                    let done = random.usize(..=bench.project.history.labels().len());
                    bench.project.go_to(done);
                }
                _ => {}
            }
            for file in bench.project.model().files.iter() {
                let text = file.text().unwrap();
                assert_eq!(
                    ProjectFile::new("", text).root().map(Value::to_json),
                    file.root().map(Value::to_json),
                    "seed {seed}: {text}"
                );
            }
        }
        steps += bench.project.history.done();
        bench.project.go_to(0);
        bench.project.save().unwrap();
        assert_eq!(all_bytes(&bench), original, "seed {seed}");
    }
    assert!(steps > 300, "only {steps} edits were made");
}

#[test]
fn a_merge_loses_nothing_that_either_side_did() {
    /// Every leaf by its path, with entities by id and tags by name.
    fn leaves(value: &Value, path: String, all: &mut std::collections::BTreeMap<String, String>) {
        match value {
            Value::Record(record) => {
                for (key, inner) in record.iter() {
                    leaves(inner, format!("{path}.{key}"), all);
                }
            }
            Value::List(items) if path.ends_with("entities") || path.ends_with("tags") => {
                for item in items.iter() {
                    leaves(item, format!("{path}.{}", item.get("id").unwrap_or(item)), all);
                }
            }
            _ => {
                all.insert(path, value.to_string());
            }
        }
    }
    let read = |bytes: &[u8]| {
        let mut all = Default::default();
        leaves(ProjectFile::new("", bytes).root().unwrap(), String::new(), &mut all);
        all
    };
    let mut clean = 0;
    for seed in 0..200 {
        fastrand::seed(seed);
        let mut bench = open(&FILES);
        let mut random = Rng::with_seed(seed);
        let [ours, theirs] = [(); 2].map(|()| {
            bench.project.go_to(0);
            for _ in 0..3 {
                _ = bench.project.edit("Edit", |draft| random_edit(draft, &mut random, &level(), false));
            }
            bench.text("worlds/level.json").into_bytes()
        });
        let (merged, conflicts) = merge_for_git(&bare_model(), WORLD.as_bytes(), &ours, &theirs);
        assert_eq!(
            conflicts.is_empty(),
            merge_for_git(&bare_model(), WORLD.as_bytes(), &theirs, &ours).1.is_empty(),
            "seed {seed}"
        );
        if !conflicts.is_empty() {
            assert!(String::from_utf8(merged).unwrap().contains("<<<<<<< ours"), "seed {seed}");
            continue;
        }
        clean += 1;
        let [base, ours, theirs, merged] = [WORLD.as_bytes(), &ours, &theirs, &merged].map(read);
        for path in base.keys().chain(ours.keys()).chain(theirs.keys()).chain(merged.keys()) {
            let changed = if ours.get(path) == base.get(path) { &theirs } else { &ours };
            assert_eq!(merged.get(path), changed.get(path), "seed {seed}: {path}");
        }
    }
    assert!((100..200).contains(&clean), "{clean} were clean");
}

#[test]
fn mangled_text_never_panics_the_formatter_the_merge_the_clipboard_or_a_table() {
    const PIECES: [&str; 16] =
        ["\"", "'", "{", "}", "[", "]", ",", ":", "/*", "*/", "//", "\n", "\r", "é", "1e99", "`${"];
    let until = std::time::Instant::now()
        + std::time::Duration::from_secs(
            std::env::var("WEFT_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap()),
        );
    let mut bench = open(&tables::FILES);
    let samples = [
        WORLD.to_owned(),
        tables::with_table(&bench, |table| table.to_csv()),
        "fn on_a(msg) { log(`a ${this.loot.coins}`); send(this, \"a\"); }".into(),
    ];
    for seed in (0..).take_while(|seed| *seed < 600 || std::time::Instant::now() < until) {
        let mut random = Rng::with_seed(seed);
        let mut text = random.choice(&samples).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            text.replace_range(
                start..text.floor_char_boundary(start + random.usize(..3)),
                random.choice(PIECES).unwrap(),
            );
        }
        if let Some(formatted) = format(&text) {
            assert_eq!(format(&formatted).as_ref(), Some(&formatted), "seed {seed}: {text:?}");
            assert_eq!(comments(&formatted).len(), comments(&text).len(), "seed {seed}: {text:?}");
        }
        merge_for_git(&bare_model(), WORLD.as_bytes(), text.as_bytes(), WORLD.replace("'x'", "'y'").as_bytes());
        let plan = tables::with_table(&bench, |table| table.pasted(&text, (0, 0), (2, 2)));
        _ = bench.project.edit("Edit", |draft| {
            plan.apply(draft).and_then(|()| draft.paste(&EditSubject::of_type("rock").scope, &text))
        });
        bench.project.cancel_gesture();
        bench.project.model().mentions(&ProjectFile::new("components/loot.rhai", &text), &mut drop);
    }
}
