//! The one merge, as the editor and git use it.

use weft_engine::content::{ProjectFile, ProjectWatcher};
use weft_engine::prelude::Value;

use super::{bare_model, open, placed};
use crate::document::{Draft, merge_for_git};

const BASE: &str = r#"{
  "entities": [
    { "id": "a", "tags": ["x"], "components": { "health": { "current": 1, "max": 2 } } },
    { "id": "b" }
  ]
}
"#;

fn merged(ours: &str, theirs: &str) -> (String, Vec<String>) {
    let (bytes, conflicts) = merge_for_git(&bare_model(), BASE.as_bytes(), ours.as_bytes(), theirs.as_bytes());
    (String::from_utf8(bytes).unwrap(), conflicts)
}

#[test]
fn changes_to_different_fields_and_tags_of_one_line_merge_cleanly() {
    let (ours, theirs) = (
        |text: &str| text.replace("\"current\": 1", "\"current\": 5").replace("\"x\"", "\"x\", \"y\""),
        |text: &str| text.replace("\"max\": 2", "\"max\": 9").replace("\"x\"", "\"z\", \"x\""),
    );
    assert_eq!(merged(&ours(BASE), &theirs(BASE)), (ours(&theirs(BASE)), Vec::new()));
}

#[test]
fn entities_and_comments_that_both_sides_add_at_one_place_are_all_kept() {
    let adding = |id: &str| {
        BASE.replace("{ \"id\": \"b\" }", &format!("{{ \"id\": \"b\" }},\n    {{ \"id\": \"{id}\" }} // of {id}"))
    };
    let (text, conflicts) = merged(&adding("mine"), &adding("yours"));
    let file = ProjectFile::new("", &text);
    let ids: Vec<_> = file
        .root()
        .unwrap()
        .get("entities")
        .unwrap()
        .as_list()
        .unwrap()
        .iter()
        .map(|entry| entry.get("id").unwrap().to_string())
        .collect();
    assert_eq!((ids.join(" ").as_str(), conflicts.len()), ("a b yours mine", 0));
    assert!(text.contains("// of mine") && text.contains("// of yours"), "{text}");
}

#[test]
fn a_true_conflict_keeps_both_values_and_names_the_field() {
    let (text, conflicts) = merged(
        &BASE.replace(": 1,", ": 55,"),
        &BASE.replace(": 1,", ": 77,").replace("\"b\"", "\"b\", \"name\": \"Bo\""),
    );
    assert_eq!(conflicts, ["a.health.current"]);
    let lines: Vec<_> = text.lines().collect();
    assert_eq!([lines[2], lines[4], lines[6]], ["<<<<<<< ours: a.health.current", "=======", ">>>>>>> theirs"]);
    assert!(lines[3].contains("55") && lines[5].contains("77") && lines[7].contains("Bo"), "{text}");
}

#[test]
fn deleting_what_the_other_side_changed_is_a_conflict() {
    let (text, conflicts) =
        merged(&BASE.replace(",\n    { \"id\": \"b\" }", ""), &BASE.replace("\"b\"", "\"b\", \"name\": \"Bo\""));
    assert_eq!(conflicts, ["b"]);
    assert!(text.contains("Bo"), "{text}");
}

#[test]
fn two_editors_on_one_project_keep_each_others_work_and_a_clash_waits_for_a_choice() {
    let mut bench = open(&[("worlds/level.json", BASE)]);
    let mut other = bench.second_editor();
    let set =
        |field, number| move |draft: &mut Draft| draft.set_field(&placed("a"), "health", field, Value::Int(number));
    other.edit("Theirs", set("max", 9)).and_then(|()| other.save()).unwrap();
    bench.edit(set("current", 5));
    assert_eq!(bench.save_and_reopen().on_disk("worlds/level.json"), BASE.replace("1, \"max\": 2", "5, \"max\": 9"));

    other.edit("Theirs", set("current", 6)).unwrap();
    assert!(other.save().is_err());
    assert_eq!(other.conflicts[0].clash.as_ref().unwrap().to_string(), "a.health.current");
    assert!(bench.on_disk("worlds/level.json").contains("\"current\": 5"));
    other.resolve(0, true).unwrap();
    assert!(other.unsaved().is_empty());
    // Undo brings back the edit that was given up, and with it the question.
    other.go_to(other.history.done() - 1);
    assert!(other.save().is_err());
    other.resolve(0, false).unwrap();
    other.save().unwrap();
    assert!(bench.on_disk("worlds/level.json").contains("\"current\": 6"));
}

/// Waits until the project has taken in this text of `level`.
fn write_outside(bench: &mut super::Bench, watcher: &ProjectWatcher, text: &str) {
    bench.write("worlds/.level.tmp", text);
    std::fs::rename(bench.folder.path().join("worlds/.level.tmp"), bench.folder.path().join("worlds/level.json"))
        .unwrap();
    let mut tries = std::iter::repeat_with(|| std::thread::sleep(std::time::Duration::from_millis(5))).take(12_000);
    assert!(tries.any(|()| !bench.project.sync_from_disk(watcher).is_empty()));
}

#[test]
fn no_undo_takes_back_what_was_written_outside() {
    let mut bench = open(&[("worlds/level.json", BASE)]);
    let watcher = ProjectWatcher::new(bench.folder.path(), || {}).unwrap();
    bench.set(&placed("a"), "health.current", Value::Int(5)).project.save().unwrap();
    let outside = bench.on_disk("worlds/level.json").replace("\"max\": 2", "\"max\": 9");
    write_outside(&mut bench, &watcher, "{ broken");
    write_outside(&mut bench, &watcher, &outside);
    bench.project.go_to(0);
    assert_eq!(bench.text("worlds/level.json"), BASE.replace("\"max\": 2", "\"max\": 9"));
}

#[test]
fn a_file_that_is_broken_for_a_moment_costs_no_unsaved_edit() {
    let mut bench = open(&[("worlds/level.json", BASE)]);
    let watcher = ProjectWatcher::new(bench.folder.path(), || {}).unwrap();
    bench.edit(|draft| draft.delete(&[placed("b")]));
    write_outside(&mut bench, &watcher, "{ broken");
    assert_eq!(bench.project.conflicts.len(), 1);
    write_outside(&mut bench, &watcher, BASE);
    assert!(bench.project.conflicts.is_empty() && bench.project.model().spec(&placed("b")).is_none());
}
