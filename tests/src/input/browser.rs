//! Web exports on a phone that Chromium emulates. `scripts/web-test` runs these.

use std::path::Path;

use serde_json::{Value as Json, json};
use weft_engine::prelude::Vec2;

use crate::browser::{STARTED, published};
use crate::support::{Browser, Folder, eventually, repository};

/// Each game's card, a component of what the player steers, and the buttons that start it.
const GAMES: [(&str, &str, &[&str]); 6] = [
    ("Lantern Run", "fox", &[]),
    ("Prism Break", "paddle", &[]),
    ("Moth Storm", "firefly", &[]),
    ("The Quiet Keep", "adventurer", &[]),
    ("Buggy Hills", "buggy", &[]),
    ("Cargo Hold", "deckhand", &["New game"]),
];

struct Phone(Browser);

impl Phone {
    fn open(page: &str, size: [u32; 2]) -> Self {
        let mut phone = Self(Browser::start());
        phone.turn(size).0.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": true, "maxTouchPoints": 5 }));
        phone.0.open(page).wait_for(STARTED);
        phone
    }

    fn turn(&mut self, [width, height]: [u32; 2]) -> &mut Self {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": true });
        self.0.call("Emulation.setDeviceMetricsOverride", metrics);
        self
    }

    fn state(&mut self) -> Json {
        self.0.value("window.weft.state = null");
        self.0.wait_for("window.weft.state")
    }

    /// Where the text or the touch control is, once it shows and stands still.
    #[track_caller]
    fn find(&mut self, list: &str, name: &str) -> Vec2 {
        let mut place = None;
        eventually(name, || {
            let before = std::mem::replace(&mut place, point(&self.state()[list][name]));
            place.is_some() && place == before
        });
        place.unwrap()
    }

    /// Puts exactly these fingers on the screen.
    fn touch(&mut self, kind: &str, fingers: &[Vec2]) -> &mut Self {
        let points = Vec::from_iter(fingers.iter().zip(0..).map(|(at, id)| json!({ "x": at.x, "y": at.y, "id": id })));
        self.0.call("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }));
        self
    }

    #[track_caller]
    fn tap(&mut self, list: &str, name: &str) -> &mut Self {
        let at = self.find(list, name);
        self.touch("touchStart", &[at]).touch("touchEnd", &[]).run(3)
    }

    fn run(&mut self, ticks: u64) -> &mut Self {
        let end = self.state()["game"]["tick"].as_u64().unwrap() + ticks;
        eventually("the game has run on", || self.state()["game"]["tick"].as_u64().unwrap() >= end);
        self
    }

    fn position_of(&mut self, component: &str) -> Vec2 {
        let state = self.state();
        let mut entities = state["game"]["entities"].as_array().unwrap().iter().map(|entity| &entity["components"]);
        point(&entities.find(|components| components[component].is_object()).unwrap()["transform"]["position"]).unwrap()
    }

    fn keep_picture(&mut self, name: &str) {
        self.0.screenshot().save(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("phone-{name}.png"))).unwrap();
    }
}

fn point(pair: &Json) -> Option<Vec2> {
    Some(Vec2::new(pair[0].as_f64()? as f32, pair[1].as_f64()? as f32))
}

#[test]
#[ignore = "needs the web player and Chromium"]
fn each_sample_game_is_started_played_paused_and_left_by_touch() {
    let (_folder, page) = published(&repository().join("content"));
    let mut phone = Phone::open(&page, [844, 390]);
    for (card, steered, buttons) in GAMES {
        phone.tap("texts", card);
        for button in buttons {
            phone.tap("texts", button);
        }
        let stick = phone.find("touch", "stick");
        let start = phone.run(45).position_of(steered);
        let drift = phone.run(20).position_of(steered).distance(start);
        let is_moved = [Vec2::X, Vec2::NEG_Y, Vec2::NEG_X].into_iter().any(|way| {
            let before = phone.position_of(steered);
            phone.touch("touchStart", &[stick]).touch("touchMove", &[stick + way * 45.0]).run(40).keep_picture(steered);
            (phone.touch("touchEnd", &[]).position_of(steered) - before).dot(way) > 10.0 + 4.0 * drift
        });
        assert!(is_moved, "{card}");

        phone.tap("touch", "pause").find("texts", "Resume");
        assert_eq!(phone.state()["touch"], json!({}), "{card}");
        phone.keep_picture(&format!("{steered}-paused"));
        if phone.tap("texts", "Quit to menu").run(10).state()["texts"]["Leave"].is_array() {
            phone.tap("texts", "Leave");
        }
        eventually("the arcade is back", || phone.state()["game"]["stack"] == json!(["menu"]));
        phone.run(30);
    }
}

#[test]
#[ignore = "needs the web player and Chromium"]
fn an_upright_phone_takes_two_thumbs_once_each_and_fills_the_screen_on_request() {
    let project = Folder::new(&[
        crate::input::screen::EAR[0],
        crate::input::screen::EAR[1],
        ("game.json", "{ start: 'level', actions: { throw_a_grenade: [] } }"),
        (
            "worlds/level.json",
            "{ entities: [{ components: { ear: {}, platformer: {}, shooter: { action: 'throw_a_grenade' } } },
            { components: { screen: { anchor: 'center' }, button: { label: 'Fullscreen', pointer_only: true }, toggle: { field: 'game.display.fullscreen' } } }] }",
        ),
    ]);
    let (_folder, page) = published(project.path());
    let mut phone = Phone::open(&page, [390, 844]);
    let (stick, jump) = (phone.find("touch", "stick") + Vec2::new(45.0, 0.0), phone.find("touch", "jump"));
    phone.touch("touchStart", &[stick]).run(3).touch("touchStart", &[stick, jump]).run(3).keep_picture("upright");
    phone.touch("touchCancel", &[]).run(3).tap("texts", "Fullscreen").0.wait_for("window.weft.isFullscreen");
    let heard = phone.state()["game"]["entities"][0]["components"]["ear"]["heard"].take();
    assert_eq!(heard, "+right +jump -right -jump +fire +click -fire -click ");
    assert_eq!(phone.0.value("[scrollX, scrollY, visualViewport.scale]"), json!([0, 0, 1]));
    phone.0.value("document.exitFullscreen()");
    eventually("the setting has followed", || phone.state()["game"]["game"]["display"]["fullscreen"] == false);
    phone.turn([844, 390]);
    eventually("the controls have followed", || phone.find("touch", "jump").x > 700.0);
}
