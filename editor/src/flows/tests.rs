//! Background work that panics ends with an error, and holds up nothing else.

use std::path::Path;

use weft_engine::prelude::{Engine, Name, Registry};

use super::{playing, sync};
use crate::document::{EditScope, Project};
use crate::play::RunningGame;
use crate::task::wait_for;
use crate::workspace::{Views, Workspace};

/// Adds a system that panics in every replay, since only a test's own thread has a name.
fn panics_in_background(registry: &mut Registry) {
    registry.system("faulty", |_| assert!(std::thread::current().name().is_some(), "the plugin is at fault"));
}

fn open(root: &Path) -> Workspace {
    let files = [
        ("game.json", "{ start: 'level' }"),
        ("worlds/level.json", "{ entities: [{ id: 'a', components: { transform: {} } }] }"),
        ("playtests/first.json", "{ ticks: 3 }"),
        ("playtests/second.json", "{ ticks: 3 }"),
    ];
    for (path, text) in files {
        std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        std::fs::write(root.join(path), text).unwrap();
    }
    let project = Project::open(&Engine::new(panics_in_background), root).unwrap();
    Workspace::new(&egui::Context::default(), project, Views::default())
}

/// Plays a few steps on this thread, and pauses.
fn play(workspace: &mut Workspace) {
    let mut play = RunningGame::start(&workspace.model().program, &workspace.scope(), None).unwrap();
    for _ in 0..5 {
        play.view.run.step();
    }
    play.view.set_paused(true);
    playing::start(workspace, play);
}

fn frame(workspace: &mut Workspace) {
    sync::begin_frame(workspace, None);
}

/// Runs `frame` until the status line has a message, which it takes and returns with whether that is an error.
fn next_status(workspace: &mut Workspace, frame: fn(&mut Workspace)) -> (String, bool) {
    let status = wait_for(|| {
        frame(workspace);
        workspace.shell().status().map(|status| (status.text.clone(), status.is_error))
    });
    workspace.shell_mut().clear_status();
    status
}

#[test]
fn a_job_that_panics_is_reported_and_the_next_job_finishes() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(folder.path());
    workspace.jobs_mut().start("Baking".into(), || panic!("out of flour"), |_, ()| unreachable!());
    workspace.jobs_mut().start("Serving".into(), || "served", |workspace, text| workspace.shell_mut().show_info(text));
    assert_eq!(next_status(&mut workspace, frame), ("Baking crashed: out of flour".into(), true));
    assert_eq!(next_status(&mut workspace, frame), ("served".into(), false));
    assert_eq!(workspace.jobs().first_label(), None);
}

#[test]
fn a_playtest_that_panics_fails_and_the_next_playtest_runs() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(folder.path());
    workspace.play_mut().playtests_mut().set_enabled(true);
    wait_for(|| {
        frame(&mut workspace);
        (workspace.play().playtests().failure_count() == 2).then_some(())
    });
    for name in ["first", "second"].map(Name::from) {
        let playtests = workspace.play().playtests();
        assert_eq!(playtests.last_verdict(&name).unwrap().failures, ["The playtest crashed: the plugin is at fault"]);
        assert!(!playtests.is_running(&name));
    }
}

#[test]
fn a_trace_that_panics_is_reported_and_tried_again_only_for_another_selection() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(folder.path());
    play(&mut workspace);
    let crash = ("Tracing the trails crashed: the plugin is at fault".into(), true);
    assert_eq!(next_status(&mut workspace, frame), crash);
    frame(&mut workspace);
    assert!(!workspace.play().tracer().is_tracing());
    workspace.select([EditScope::Live.subject("a")]);
    assert_eq!(next_status(&mut workspace, frame), crash);
}

#[test]
fn an_analysis_that_panics_is_reported_once_for_each_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(folder.path());
    for _ in 0..2 {
        play(&mut workspace);
        let crash = ("Analysing the run crashed: the plugin is at fault".into(), true);
        assert_eq!(next_status(&mut workspace, playing::advance_analysis), crash);
        for _ in 0..50 {
            assert!(workspace.play_mut().advance_analysis().is_ok());
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }
}
