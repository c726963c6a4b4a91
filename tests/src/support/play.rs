//! A headless game to steer and question.

use std::sync::Arc;

use weft_engine::prelude::*;
use weft_engine::sim::Runner;

/// `entries`, with a `game.json` that starts in `level` unless they bring one.
pub fn files(entries: &[(&str, &str)]) -> Files {
    [("game.json", "{ start: 'level' }")].iter().chain(entries).copied().collect()
}

#[derive(Clone)]
pub struct Play {
    pub runner: Runner,
    pub files: Files,
}

impl Play {
    pub fn new(entries: &[(&str, &str)]) -> Self {
        Self::with(&Engine::new(|_| {}), files(entries))
    }

    /// One world with these entities.
    pub fn world(entities: &str) -> Self {
        Self::with_more(entities, &[])
    }

    pub fn with_more(entities: &str, more: &[(&str, &str)]) -> Self {
        Self::new(&[&[("worlds/level.json", format!("{{ entities: [{entities}] }}").as_str())], more].concat())
    }

    pub fn with(engine: &Engine, files: Files) -> Self {
        let program = sound(engine.load(&files));
        Self { runner: Runner::new(Game::new(&program, &Start::default()).unwrap(), Saves::default(), None), files }
    }

    pub fn game(&self) -> &Game {
        &self.runner.game
    }

    pub fn run(&mut self, ticks: usize) -> &mut Self {
        for _ in 0..ticks {
            self.runner.step();
        }
        self
    }

    /// The value of `read` after each of so many ticks.
    pub fn trace<T>(&mut self, ticks: usize, read: impl Fn(&Self) -> T) -> Vec<T> {
        (0..ticks).map(|_| read(self.run(1))).collect()
    }

    pub fn input(&mut self, fill: impl FnOnce(&mut InputChange)) -> &mut Self {
        let mut change = InputChange::default();
        fill(&mut change);
        self.runner.game.input(&change);
        self
    }

    pub fn press(&mut self, action: &str) -> &mut Self {
        self.input(|change| change.press.push(action.into()))
    }

    pub fn release(&mut self, action: &str) -> &mut Self {
        self.input(|change| change.release.push(action.into()))
    }

    pub fn tap(&mut self, action: &str) -> &mut Self {
        self.press(action).run(1).release(action).run(1)
    }

    /// Replaces text in a file, and patches the running game.
    pub fn edit(&mut self, path: &str, old: &str, new: &str) -> &mut Self {
        let text = self.files.get(path).unwrap().text().unwrap();
        assert!(text.contains(old), "{path} has no {old}");
        self.files.insert(weft_engine::content::ProjectFile::new(path, text.replace(old, new)));
        let program = self.game().program().reload(&self.files);
        assert!(!program.has_errors(), "{:#?}", program.diagnostics);
        self.runner.game.patch(&program);
        self
    }

    pub fn has(&self, id: &str) -> bool {
        self.game().world().find(id).is_some()
    }

    pub fn count(&self, tag: &str) -> usize {
        self.game().world().tagged(tag).count()
    }

    /// The value at `id.component.field.part`.
    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        let (steps, world): (Vec<_>, _) = (path.split('.').collect(), self.game().world());
        let whole = world.find(steps[0]).and_then(|entity| world.field(entity, steps[1], steps[2]));
        let part = whole.and_then(|whole| steps[3..].iter().try_fold(whole, |value, part| value.part(part)));
        let Some(part) = part else { panic!("there is no {path}") };
        part
    }

    #[track_caller]
    pub fn text(&self, path: &str) -> String {
        self.get(path).to_string()
    }

    #[track_caller]
    pub fn number(&self, path: &str) -> f64 {
        self.get(path).as_number().unwrap()
    }

    #[track_caller]
    pub fn is(&self, path: &str) -> bool {
        self.get(path) == Value::Bool(true)
    }

    #[track_caller]
    pub fn position(&self, id: &str) -> Vec2 {
        let world = self.game().world();
        world.global_transform(world.find(id).unwrap()).position
    }

    #[track_caller]
    pub fn assert_at(&self, id: &str, [x, y]: [f32; 2]) {
        assert!(
            self.position(id).distance(Vec2::new(x, y)) < 0.5,
            "{id} is at {}, not at [{x}, {y}]",
            self.position(id)
        );
    }

    /// What scripts logged since the last call. Any fault fails the test.
    #[track_caller]
    pub fn log(&mut self) -> Vec<String> {
        let outbox = self.runner.game.take_outbox();
        assert_eq!(outbox.diagnostics, []);
        outbox.log
    }

    pub fn faults(&mut self) -> Vec<String> {
        self.runner.game.take_outbox().diagnostics.iter().map(ToString::to_string).collect()
    }
}

fn sound(program: Arc<Program>) -> Arc<Program> {
    assert_eq!(program.diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
    program
}
