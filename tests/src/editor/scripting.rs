//! Scripts that are written in the window.

use egui::{Event, Modifiers, PointerButton, Pos2, vec2};

use crate::support::{EditorWindow, Folder, eventually};

const PATH: &str = "components/counter.rhai";
const TEXT: &str = "Text of components/counter.rhai";
const COUNTER: &str = "fn on_tick(msg) {\n    this.counter.total += 1;\n}\n";
const FILES: [(&str, &str); 3] = [
    ("components/counter.json", "{ fields: { total: { type: 'int', doc: 'How far it has counted.' } } }"),
    ("entities/bat.json", "{ components: { transform: {} } }"),
    ("worlds/level.json", "{ entities: [{ id: 'a', components: { transform: {}, counter: {} } }, { id: 'b' }] }"),
];
/// Long enough for the project to take what was typed, and too short for a running game to.
const SHORT_PAUSE: usize = 30;
const LONG_PAUSE: usize = 70;

fn project(script: &str) -> EditorWindow {
    let folder = Folder::new(&FILES);
    folder.write(PATH, script);
    EditorWindow::on(folder)
}

fn opened(script: &str) -> EditorWindow {
    let mut window = project(script);
    window.command("counter.rhai");
    window
}

/// Types a key at a time, with the key's own event before its text.
fn write<'a>(window: &'a mut EditorWindow, text: &str) -> &'a mut EditorWindow {
    for letter in text.chars().map(String::from) {
        let key = egui::Key::from_name(if letter == "\n" { "Enter" } else { &letter });
        let event =
            |key, pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        let events = &mut window.harness.input_mut().events;
        events.extend(key.map(|key| event(key, true)));
        events.extend((letter != "\n").then_some(Event::Text(letter)));
        events.extend(key.map(|key| event(key, false)));
        window.frames(1);
    }
    window.settle()
}

/// The middle of a character of a short script. Both numbers count from 1.
fn letter(window: &EditorWindow, line: usize, column: usize) -> Pos2 {
    let corner = window.center_of(TEXT) - window.size_of(TEXT) / 2.0;
    corner + vec2(48.0 + (column as f32 - 0.5) * 7.83, 4.0 + (line as f32 - 0.5) * 18.0)
}

fn total(window: &EditorWindow) -> i64 {
    let world = window.game().world();
    let spec = window.game().entity_spec(world.find("a").unwrap());
    spec.component("counter").unwrap().get("total").unwrap().to_json().as_i64().unwrap()
}

/// How far the counter goes in the next tick.
fn next_step(window: &mut EditorWindow) -> i64 {
    let before = total(window);
    total(window.key("F10")) - before
}

#[test]
fn a_script_is_typed_with_indentation_and_saved_and_no_key_acts_on_the_world() {
    let mut window = project("");
    window.click("TreeItem:b").command("counter.rhai");
    write(&mut window, "fn on_start(msg) {\nif true {\nlog(\"h g v\");;").key("Backspace Delete Ctrl+D");
    write(&mut window, "\n}\n}");
    assert!(window.shows("counter.rhai •"));
    window.key("Ctrl+S");
    assert_eq!(window.folder.read(PATH), "fn on_start(msg) {\n    if true {\n        log(\"h g v\");\n    }\n}");
    assert_eq!(window.folder.json("worlds/level.json", "/entities").as_array().unwrap().len(), 2);
    assert!(!window.shows("counter.rhai •"));
    assert!(write(&mut window, " // on").value(TEXT).ends_with("} // on"), "the keyboard stays after a save");
    assert!(write(window.command("Show the history"), "!").value(TEXT).ends_with("on!"), "and after the palette");
}

#[test]
fn a_file_keeps_its_mark_its_line_breaks_and_its_tabs() {
    let mut window = opened("\u{feff}fn on_tick(msg) {\r\n\tlog(1);\r\n}\r\n");
    write(window.key("Down End"), "\nlog(2);").key("Shift+Up Tab Ctrl+Slash Ctrl+S");
    assert_eq!(window.folder.read(PATH), "\u{feff}fn on_tick(msg) {\r\n\t\t// log(1);\r\n\t\t// log(2);\r\n}\r\n");
}

#[test]
fn a_burst_of_typing_is_one_step_of_the_projects_history_and_undo_goes_to_the_change() {
    let mut window = opened(COUNTER);
    write(window.key("Down End"), " // one").frames(SHORT_PAUSE);
    write(&mut window, " two\n// three");
    let all = window.value(TEXT);
    assert!(window.key("Ctrl+Home Ctrl+Z").shows("Line 2, column 40"));
    assert_eq!(window.value(TEXT), COUNTER.replace(';', "; // one two"));
    assert_eq!(window.key("Ctrl+Z").value(TEXT), COUNTER);
    assert!(window.shows("Undone: Edit counter.rhai") && window.shows("Saved"));
    assert_eq!(window.key("Ctrl+Z Ctrl+Y Ctrl+Shift+Z").value(TEXT), all);

    write(&mut window, "x").frames(SHORT_PAUSE).key("Backspace").frames(SHORT_PAUSE);
    assert_eq!(window.key("Ctrl+Z").value(TEXT), COUNTER.replace(';', "; // one two"), "nothing is no step");
    assert_eq!(window.command("level").key("Ctrl+Z").value(TEXT), COUNTER, "undo shows what it changes");
}

#[test]
fn a_change_on_the_disk_merges_by_line_and_keeps_the_cursor_and_a_clash_is_a_conflict() {
    let on_disk = |text: &str| format!("\u{feff}{text}");
    let mut window = opened(&on_disk(COUNTER));
    write(window.key("Ctrl+End"), "// mine");
    window.folder.write(PATH, on_disk(&format!("// theirs\n{COUNTER}")));
    eventually("the change arrives", || window.frames(1).value(TEXT).starts_with("// theirs"));
    assert!(window.shows("Line 5, column 8"));
    write(&mut window, "!").key("Ctrl+S");
    assert_eq!(window.folder.read(PATH), on_disk(&format!("// theirs\n{COUNTER}// mine!")));
    assert_eq!(window.key("Ctrl+Z Ctrl+Z").value(TEXT), format!("// theirs\n{COUNTER}"));

    write(window.key("Ctrl+Home End"), " and mine");
    window.folder.write(PATH, format!("// again\n{COUNTER}"));
    window.wait_for("cannot be merged").click("Take the disk's");
    assert_eq!(window.value(TEXT), format!("// again\n{COUNTER}"));
}

#[test]
fn typing_is_recovered_after_a_crash_and_tabs_come_back_after_a_restart() {
    let mut window = opened(COUNTER);
    write(&mut window, "// kept\n").frames(SHORT_PAUSE);
    let mut window = window.restart();
    window.wait_for("Recover unsaved work?").key("Enter").command("counter.rhai");
    write(window.key("Ctrl+End"), "// last").command("Close project").key("Enter");
    assert_eq!(window.restart().value(TEXT), format!("// kept\n{COUNTER}// last"));
}

#[test]
fn a_tab_follows_its_file_through_renames_and_closes_with_it() {
    let mut window = opened(&format!("\u{feff}{COUNTER}"));
    window.click("Show the fields of counter").command("Rename").key("Ctrl+A").enter("tally");
    assert_eq!(
        window.wait_for("tally.rhai").value("Text of components/tally.rhai"),
        COUNTER.replace("counter", "tally")
    );
    assert!(window.key("Ctrl+S").folder.read("components/tally.rhai").starts_with('\u{feff}'));
    assert_eq!(window.click("Undo").value(TEXT), COUNTER);
    window.command("Show the scripts").right_click("ListItem:counter.rhai").click("Delete script").key("Enter");
    assert!(!window.shows(TEXT) && window.shows("Viewport of level"));
}

#[test]
fn new_scripts_start_with_no_problem() {
    let mut window = EditorWindow::open(&FILES);
    window.command("Show the scripts").choose("New script", "counter");
    assert!(window.value(TEXT).contains("fn on_tick"));
    assert!(window.command("New shared script").type_text("new").shows("reserve the word"));
    assert!(!window.shows("`"), "a dialog shows no backticks");
    window.key("Ctrl+A").enter("util").command("New component with a script").enter("foes/ogre");
    window.key("Ctrl+A").paste("fn on_start(msg) { log(util::approach(0, 9, 2)); }").key("Ctrl+S");
    assert!(window.folder.read("scripts/util.rhai").contains("util::approach"));
    assert!(window.folder.read("components/foes/ogre.rhai").starts_with("fn on_start"));
    assert!(window.shows("0 errors, 0 warnings"));

    window.right_click("ListItem:util.rhai").click("Rename script").enter("maths").key("Ctrl+S");
    assert!(window.folder.read("components/foes/ogre.rhai").contains("log(maths::approach("));
    assert!(window.shows("0 errors, 0 warnings") && !window.shows("util.rhai"));
    assert!(window.click("ListItem:maths.rhai").value("Text of scripts/maths.rhai").contains("fn approach"));
}

#[test]
fn a_problem_shows_at_its_line_after_a_pause_and_leads_there_from_problems() {
    let mut window = opened(COUNTER);
    assert!(write(window.key("Down End"), "\nlet = 3;").shows("0 errors"), "no key waits for the project");
    assert!(window.frames(SHORT_PAUSE).shows("1 errors") && window.shows("Line 3: "));
    assert!(window.key("Ctrl+Home Enter").shows("Line 4: "), "it moves with its line");

    window.command("level").command("Show the problems");
    let row = window.center_of("Problems 1") + vec2(0.0, 26.0);
    assert!(window.click_at(row, PointerButton::Primary).shows("Line 4, column 9"));
    assert!(!write(&mut window, "three ").shows("Line 4: "));
    assert!(window.frames(SHORT_PAUSE).shows("0 errors"));
}

#[test]
fn a_misspelt_field_is_a_warning_at_its_line_also_in_a_shared_script_that_nothing_uses() {
    let mut window = opened(&COUNTER.replace("total", "totl"));
    assert!(window.shows("Line 2: ") && window.shows("did you mean"));
    window.command("New shared script").enter("util").key("Ctrl+A").paste("fn f() {\n let = 1; }").frames(SHORT_PAUSE);
    assert!(window.shows("Line 2: ") && window.shows("Problems 2"));
}

#[test]
fn errors_and_warnings_are_counted_apart_and_a_fault_is_old_once_its_file_has_changed() {
    let broken = COUNTER.replace("total", "totl");
    let mut window = project(&broken);
    window.key("F5").frames(5).key("F9").command("counter.rhai").command("Show the problems");
    assert!(window.shows("Go to the next error of 1") && window.shows("Go to the next warning of 1"));
    assert!(window.shows("'totl'"), "a name is quoted with no backticks");

    window.click(TEXT).key("Ctrl+A").paste(COUNTER).frames(LONG_PAUSE);
    assert!(window.shows("0 errors, 0 warnings") && window.shows("Before the file changed: "));
    window.key("Ctrl+A").paste(&broken).key("F10");
    assert!(window.shows("1 errors") && !window.shows("Before the file changed: "), "it has happened again");
    assert!(window.key("F8 Ctrl+S").shows("1 errors"), "neither a stop nor a save changes the file");
    window.click(TEXT).key("Ctrl+A").paste(COUNTER).frames(LONG_PAUSE);
    assert!(window.shows("0 errors, 0 warnings"));
}

#[test]
fn a_column_with_a_space_is_completed_as_an_index() {
    let folder = Folder::new(&FILES);
    folder.write(PATH, "fn on_tick(msg) {\n    let row = pick(data(\"loot\"));\n    \n}\n");
    folder.write("data/loot.csv", "Name,Base Price\naxe,3\n");
    let mut window = EditorWindow::on(folder);
    write(window.command("counter.rhai").key("Down Down End"), "row.ba\n");
    assert!(window.value(TEXT).contains("    row[\"Base Price\"]\n"));
}

#[test]
fn a_running_game_takes_an_edit_only_once_it_is_whole() {
    let mut window = project(COUNTER);
    window.key("F5").frames(5).key("F9").command("counter.rhai");
    let runs =
        |window: &EditorWindow, text: &str| window.game().program().scripts()["counter"].text().unwrap().contains(text);
    write(window.key("Down End Left"), "0").frames(SHORT_PAUSE);
    assert!(!runs(&window, "10"));
    assert!(runs(window.frames(LONG_PAUSE), "10"));

    write(&mut window, " +").frames(LONG_PAUSE);
    assert_eq!(next_step(&mut window), 10, "an error stays out");
    write(&mut window, " this.counter.tot").frames(LONG_PAUSE);
    assert!(!runs(&window, "+ this"), "and so does half a name");
    write(&mut window, "al * 0 + 1");
    assert_eq!(next_step(&mut window), 11, "a step takes the edit at once");
}

#[test]
fn completions_are_offered_with_their_help_and_chosen_by_keys_or_a_click() {
    let mut window = opened("fn on_tick(msg) {\n    \n}\n");
    write(window.key("Down End"), "this.coun").key("Tab");
    assert!(write(&mut window, ".").shows("How far it has counted."));
    window.click("ListBoxOption:total");
    write(&mut window, " = 1;\ncreate(\"b").key("Enter");
    assert!(write(&mut window, "\", ").shows("create("), "the call's parameters");
    assert!(write(&mut window, "vec").shows("vec2"));
    window.key("Escape Ctrl+Space Down Up Enter");
    let text = window.value(TEXT);
    assert!(text.starts_with("fn on_tick(msg) {\n    this.counter.total = 1;\n    create(\"bat\", vec2"), "{text}");
    assert!(write(window.key("Ctrl+End"), "true\n").value(TEXT).ends_with("true\n"), "Enter after a whole word");
}

#[test]
fn a_name_has_help_and_leads_to_its_definition() {
    let mut window = opened(
        "fn on_tick(msg) {\n    this.counter.total = twice(2);\n    create(\"bat\", vec2(0, 0));\n}\nfn twice(n) { n * 2 }\n",
    );
    let field = letter(&window, 2, 20);
    assert!(window.point(field).frames(40).shows("How far it has counted."));
    assert!(window.click_at(field, PointerButton::Primary).key("F12").shows("New field of counter"));
    let call = letter(&window, 2, 28);
    assert!(window.hold(Modifiers::COMMAND).click_at(call, PointerButton::Primary).shows("Line 5, column 4"));
    let name = letter(&window, 3, 14);
    assert!(window.click_at(name, PointerButton::Primary).shows("Viewport of bat"));
}

#[test]
fn text_is_selected_with_the_pointer_and_found_and_replaced() {
    let mut window = opened("// one two\n// One more, one\n");
    let [from, to] = [letter(&window, 1, 8), letter(&window, 2, 7)].map(|point| point - vec2(3.0, 0.0));
    assert_eq!(window.drag(from, to).copy(), "two\n// One");
    let word = letter(&window, 1, 5);
    assert_eq!(window.double_click_at(word).copy(), "one");
    assert!(window.key("Ctrl+F").shows("1 of 3") && window.key("Enter").shows("2 of 3"));
    assert!(window.key("Shift+Enter Shift+Enter").shows("3 of 3"));
    window.click("Match case").fill("Replace with", "1");
    assert_eq!(window.value(TEXT), "// one two\n// One more, 1\n");
    window.click("Match case").click("Replace all").key("Escape");
    assert_eq!(window.value(TEXT), "// 1 two\n// 1 more, 1\n");
    assert!(!window.shows("Replace all"));
    assert_eq!(window.key("Ctrl+Z").value(TEXT), "// one two\n// One more, 1\n");
    window.key("Ctrl+F").type_text("more").key("Tab").type_text("2").key("Shift+Tab").type_text("two").key("Tab Enter");
    assert_eq!(window.value(TEXT), "// one 2\n// One more, 1\n");
}

#[test]
fn paused_lines_show_their_values_for_the_selected_entity_but_never_against_another_text() {
    let script = "fn on_tick(msg) {\n    let next = this.counter.total + 1;\n    let sum = 0;\n    for n in 0..3 {\n        sum += n;\n    }\n    this.counter.total = next;\n}\n";
    let mut window = opened(script);
    assert!(window.shows("Play (F5)"));
    assert!(window.key("F5").frames(5).key("F9").command("counter.rhai").shows("Select an entity"));
    let tick = total(window.choose("Entity whose values are shown", "a"));
    window.wait_for(&format!("Values of a at tick {tick}"));
    assert!(window.shows(&format!("Line 2: next = {tick}")) && window.shows("Line 5: sum = 3  ×3"));
    window.key("Shift+F10").wait_for(&format!("Line 2: next = {}", tick - 1));
    window.key("F10 F10").wait_for(&format!("Line 2: next = {}", tick + 1));

    assert!(!write(window.key("Down End Left"), "0").shows("Line 5: "));
    assert!(window.frames(LONG_PAUSE).shows("has changed since this tick"));
    window.key("F10").wait_for(&format!("Line 2: next = {}", tick + 11));
    window.click("TreeItem:b").wait_for("no values for b");
    window.click("TreeItem:a").key("F8").click("Open the last run").wait_for(&format!("Line 2: next = {}", tick + 11));
}

#[test]
fn a_long_script_draws_only_the_lines_in_sight_and_an_idle_tab_does_not_repaint() {
    let shapes_at_end = |lines: usize| {
        let mut window = opened(&"// A line.\n".repeat(lines));
        write(window.key("Ctrl+End"), "// The end").point(egui::pos2(1000.0, 400.0)).frames(150);
        assert!(window.shows(&format!("Line {}, column 11", lines + 1)));
        eventually("the window rests", || !window.frames(1).harness.ctx.has_requested_repaint());
        window.harness.output().shapes.len()
    };
    assert_eq!(shapes_at_end(5000), shapes_at_end(500));
}

#[test]
fn a_script_that_is_no_text_says_so_and_stays_as_it_is() {
    let folder = Folder::new(&FILES);
    folder.write(PATH, b"// caf\xe9");
    let mut window = EditorWindow::on(folder);
    assert!(write(window.command("counter.rhai"), "x").shows("save the file as UTF-8") && window.shows("Saved"));
}
