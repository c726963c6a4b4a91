//! The templates are small games made of behaviours, and can be played through.

use weft_engine::prelude::*;

use crate::support::{Play, repository};

fn template(name: &str) -> Play {
    Play::with(&Engine::new(|_| {}), Files::read(&repository().join("editor/templates").join(name)).unwrap())
}

/// Holds the action until the hero is where `has_arrived` says.
#[track_caller]
fn go(play: &mut Play, action: &str, has_arrived: fn(Vec2) -> bool) {
    play.press(action);
    assert!((0..600).any(|_| has_arrived(play.run(1).position("hero"))), "stuck at {}", play.position("hero"));
    play.release(action).run(6);
}

#[test]
fn in_the_platformer_a_fall_leads_back_to_the_flag() {
    let mut play = template("platformer");
    go(&mut play, "right", |hero| hero.x > 250.0);
    play.press("jump");
    go(&mut play, "right", |hero| hero.x > 400.0);
    play.release("jump").run(90);
    go(&mut play, "right", |hero| hero.y > 330.0);
    assert!((play.run(90).position("hero").x - 400.0).abs() < 1.0 && play.position("hero").y < 290.0);
    assert_eq!((play.text("flag.sprite.color"), play.log()), ("#5fd9d2".into(), vec![]));
}

#[test]
fn in_the_top_down_game_the_slimes_key_opens_the_chest() {
    let mut play = template("topdown");
    go(&mut play, "up", |hero| hero.y < 116.0);
    go(&mut play, "right", |hero| hero.x > 270.0);
    go(&mut play, "down", |hero| hero.y > 188.0);
    go(&mut play, "right", |hero| hero.x > 365.0);
    play.press("fire");
    assert!((0..900).any(|_| !play.run(1).has("slime")));
    play.release("fire");
    go(&mut play, "right", |hero| hero.x > 520.0);
    assert_eq!(play.number("game.keyring.count"), 1.0);
    go(&mut play, "left", |hero| hero.x < 276.0);
    go(&mut play, "down", |hero| hero.y > 280.0);
    assert_eq!((play.has("chest"), play.number("game.score.points"), play.log()), (false, 1.0, vec![]));
}
