//! What edits write, and what they leave alone.

use weft_engine::prelude::*;

use super::{level, open, placed};
use crate::document::{EditScope, EditSubject, Journal, Presence, RecoveredWork};

const BAT: (&str, &str) = ("entities/bat.json", "{ components: { health: { current: 10 } } }");
const ONE_BAT: (&str, &str) =
    ("worlds/level.json", "{ entities: [{ id: 'b1', type: 'bat', components: { health: { current: 20 } } }] }");
const SWITCH_AND_DOOR: (&str, &str) = (
    "worlds/level.json",
    "{ entities: [{ id: 'door', components: { transform: { position: [100, 0] } } },
        { id: 'switch', components: { transform: { position: [20, 0] }, trigger: { to: 'door' } } }] }",
);

#[test]
fn an_override_survives_matching_its_type() {
    let mut bench = open(&[BAT, ONE_BAT]);
    let bat = EditSubject::of_type("bat");
    bench.set(&bat, "health.current", Value::Int(20)).save_and_reopen().set(&bat, "health.current", Value::Int(10));
    assert_eq!(bench.get(&placed("b1"), "health.current"), "20");
}

#[test]
fn moving_one_entity_changes_one_line_and_all_else_stays_as_it_was_written() {
    let text = "\u{feff}{\r\n  // the cave\r\n  entities: [\r\n    { id: 'a', components: { transform: { position: [0.1, 2] }, wings: { span: 1.23456789012 } } }, // first\r\n    { components: { transform: { rotation: 0.10, tilt: 1 } }, id: 'b' },\r\n  ],\r\n}\r\n";
    let mut bench = open(&[("worlds/level.json", text)]);
    bench.edit(|draft| draft.shift_entities([(placed("a"), Vec2::Y)]));
    assert_eq!(
        bench.save_and_reopen().on_disk("worlds/level.json"),
        text.replace("[0.1, 2]", "[0.1, 3]").replace('\u{feff}', "")
    );
}

#[test]
fn a_broken_project_opens_and_an_edit_loses_none_of_its_references() {
    let text = "{ entities: [{ id: 'a', type: 'gone', components: { transform: { rotation: 1 }, sprite: { image: 'assets/gone.png' } } }] }";
    let mut bench = open(&[("worlds/level.json", text), ("entities/bat.json", "{ broken")]);
    bench.set(&placed("a"), "transform.rotation", Value::Int(2));
    let refusal =
        bench.project.edit("", |draft| draft.add_component(&EditSubject::of_type("bat"), "health")).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "entities/bat.json cannot be read; mend it in a text editor first. Problems says where"
    );
    assert_eq!(bench.save_and_reopen().on_disk("worlds/level.json"), text.replace("rotation: 1", "rotation: 2"));
    assert_eq!(bench.on_disk("entities/bat.json"), "{ broken");
}

#[test]
fn a_cell_goes_through_each_presence_and_reverting_leaves_no_trace() {
    let mut bench = open(&[BAT, ("entities/boss.json", "{ extends: 'bat' }")]);
    let (boss, bat) = (EditSubject::of_type("boss"), EditSubject::of_type("bat"));
    let presence = |bench: &super::Bench, name| {
        bench.project.model().layers(&boss).presence(bench.project.model().schemas.get(name).unwrap())
    };
    assert_eq!(presence(bench.set(&boss, "health.max", Value::Int(5)), "health"), Presence::Overridden(bat.clone()));
    bench.edit(|draft| draft.revert_field(&boss, "health", "max"));
    assert_eq!(presence(&bench, "health"), Presence::Inherited(bat.clone()));
    bench.edit(|draft| draft.remove_component(&boss, "health"));
    assert_eq!(presence(&bench, "health"), Presence::Removed(bat));
    bench.edit(|draft| draft.add_component(&boss, "health"));
    assert!(bench.project.unsaved().is_empty());

    bench.edit(|draft| draft.add_component(&boss, "platformer"));
    assert_eq!(
        ["platformer", "body", "joint"].map(|name| presence(&bench, name)),
        [Presence::Own, Presence::Own, Presence::Absent]
    );
    assert_eq!(
        bench.project.edit("", |draft| draft.remove_component(&boss, "body")).unwrap_err().to_string(),
        "`platformer` needs `body`; remove that first"
    );
}

#[test]
fn applying_an_override_moves_it_into_the_type() {
    let mut bench = open(&[BAT, ONE_BAT]);
    bench.edit(|draft| draft.apply_to_type(&placed("b1"), "health", "current"));
    assert_eq!(bench.get(&EditSubject::of_type("bat"), "health.current"), "20");
    assert_eq!(bench.text("worlds/level.json"), "{ entities: [{ id: 'b1', type: 'bat' }] }");
}

#[test]
fn a_switch_duplicated_with_its_door_opens_the_copy_and_alone_the_old_door() {
    let mut bench = open(&[SWITCH_AND_DOOR]);
    let copies = bench.edit(|draft| draft.duplicate(&[placed("switch"), placed("door")]));
    assert_eq!(bench.get(&copies[0], "trigger.to"), copies[1].id);
    let alone = bench.edit(|draft| draft.duplicate(&[placed("switch")]));
    assert_eq!(bench.get(&alone[0], "trigger.to"), "door");
    bench.edit(|draft| draft.delete(&[placed("door")]));
    assert_eq!(bench.get(&alone[0], "trigger.to"), "null");
    bench.assert_sound();
}

#[test]
fn entities_pasted_into_another_world_or_a_type_keep_the_links_among_them() {
    let mut bench = open(&[SWITCH_AND_DOOR, ("worlds/other.json", "{}"), BAT]);
    let both = bench.project.model().copy(&[placed("door"), placed("switch")]);
    let alone = bench.project.model().copy(&[placed("switch")]);
    for scope in [EditScope::World("other".into()), EditScope::Type("bat".into())] {
        let pasted = bench.edit(|draft| draft.paste(&scope, &alone));
        assert_eq!(bench.get(&pasted[0], "trigger.to"), "null");
        let pasted = bench.edit(|draft| draft.paste(&scope, &both));
        assert_eq!(bench.get(&pasted[1], "trigger.to"), pasted[0].id);
    }
    bench.assert_sound();
}

#[test]
fn a_type_made_from_a_selection_keeps_places_and_links() {
    let mut bench = open(&[SWITCH_AND_DOOR]);
    let gate = bench.edit(|draft| draft.make_type(&[placed("door"), placed("switch")], "gate"));
    assert_eq!(bench.get(&EditSubject::of_type("gate").child("switch"), "trigger.to"), "./door");
    assert_eq!(
        bench.project.model().specs(&level()).global_transform(&gate.child("door").id).position,
        Vec2::new(100.0, 0.0)
    );
    bench.assert_sound();

    bench.project.go_to(0);
    assert_eq!(bench.edit(|draft| draft.make_type(&[placed("switch")], "lever")), placed("switch"));
    assert_eq!(
        [bench.get(&placed("switch"), "trigger.to"), bench.get(&placed("switch"), "transform.position")],
        ["door", "[20,0]"]
    );
    assert_eq!(bench.get(&EditSubject::of_type("lever"), "trigger.to"), "null");
    bench.assert_sound();
}

#[test]
fn a_new_parent_leaves_an_entity_where_it_is_and_no_circle_can_be_made() {
    let mut bench = open(&[SWITCH_AND_DOOR, BAT, ("entities/boss.json", "{ extends: 'bat' }")]);
    bench.edit(|draft| draft.reparent(&[placed("switch")], Some(&placed("door"))));
    assert_eq!(bench.get(&placed("switch"), "transform.position"), "[-80,0]");
    assert!(bench.project.edit("", |draft| draft.reparent(&[placed("door")], Some(&placed("switch")))).is_err());
    assert!(
        bench.project.edit("", |draft| draft.set_type(&EditSubject::of_type("bat"), Some(&"boss".into()))).is_err()
    );
    assert!(
        bench
            .project
            .edit("", |draft| draft.place(&EditScope::Type("bat".into()), Some(&"boss".into()), Vec2::ZERO))
            .is_err()
    );
}

#[test]
fn an_entity_with_no_id_gets_one_when_it_is_first_changed() {
    let mut bench = open(&[BAT, ("worlds/level.json", "{ entities: [{ type: 'bat' }, { type: 'bat' }] }")]);
    let named = bench.set(&placed("@1"), "health.max", Value::Int(3)).project.after_last_edit(&placed("@1"));
    assert!(!named.id.starts_with('@'));
    assert_eq!([bench.get(&placed("@0"), "health.max"), bench.get(&named, "health.max")], ["0", "3"]);
}

#[test]
fn one_gesture_is_one_step_and_cancelling_it_keeps_what_could_be_redone() {
    let mut bench = open(&[BAT, ONE_BAT]);
    let drag = |bench: &mut super::Bench| {
        for x in 1..4 {
            bench.project.edit("Move", |draft| draft.shift_entities([(placed("b1"), Vec2::X * x as f32)])).unwrap();
        }
    };
    drag(&mut bench);
    assert_eq!(bench.project.history.labels().collect::<Vec<_>>(), ["Move"]);
    bench.project.go_to(0);
    drag(&mut bench);
    bench.project.cancel_gesture();
    assert!(bench.project.unsaved().is_empty());
    bench.project.go_to(1);
    assert_eq!(bench.get(&placed("b1"), "transform.position"), "[6,0]");
}

#[test]
fn a_file_that_cannot_be_written_leaves_every_file_old_and_the_work_unsaved() {
    let mut bench = open(&[BAT, ONE_BAT]);
    bench.set(&EditSubject::of_type("bat"), "health.max", Value::Int(1)).set(
        &placed("b1"),
        "health.max",
        Value::Int(2),
    );
    let path = bench.folder.path().join(ONE_BAT.0);
    let (writable, mut locked) = (path.metadata().unwrap().permissions(), path.metadata().unwrap().permissions());
    locked.set_readonly(true);
    std::fs::set_permissions(&path, locked).unwrap();
    assert_eq!(
        bench.project.save().unwrap_err().to_string(),
        "The work is not saved: worlds/level.json: the file is read-only"
    );
    assert_eq!((bench.on_disk(BAT.0), bench.project.unsaved().len()), (BAT.1.into(), 2));
    std::fs::set_permissions(&path, writable).unwrap();
    assert_eq!(bench.save_and_reopen().get(&placed("b1"), "health.max"), "2");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link_that_leaves_the_project() {
    let mut bench = open(&[]);
    let outside = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(outside.path(), bench.folder.path().join("entities")).unwrap();
    bench.edit(|draft| draft.create_type("bat", None));
    assert!(bench.project.save().unwrap_err().to_string().ends_with("it leads out of the project"));
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
    assert!(bench.project.edit("", |draft| draft.create_type("../bat", None)).is_err());
}

#[test]
fn unsaved_work_is_offered_once_its_editor_is_gone_and_merges_with_newer_files() {
    let mut bench = open(&[BAT, ONE_BAT]);
    let home = tempfile::tempdir().unwrap();
    let journal = Journal::start(home.path(), &bench.project.root).unwrap();
    bench.edit(|draft| draft.create_world("never saved"));
    journal.record(&bench.set(&placed("b1"), "health.max", Value::Int(7)).project);
    assert!(RecoveredWork::find(home.path(), &bench.project.root).is_none());
    drop(journal);

    bench.write(ONE_BAT.0, &ONE_BAT.1.replace("20", "30"));
    bench.project = bench.second_editor();
    bench.project.recover(&RecoveredWork::find(home.path(), bench.folder.path()).unwrap());
    assert!(bench.project.model().worlds.contains_key("never saved"));
    assert_eq!(["health.current", "health.max"].map(|field| bench.get(&placed("b1"), field)), ["30", "7"]);
}
