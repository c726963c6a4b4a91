//! Web exports in headless Chromium. `scripts/web-test` builds the web player and runs these.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::support::{Browser, Folder, eventually, repository, run, serve};

const STARTED: &str = "window.weft && document.getElementById('cover').hidden";

/// The folder, and the address of its page.
fn published(project: &Path) -> (Folder, String) {
    let folder = Folder::new(&[]);
    let (status, _, errors) =
        run("weft", &["export", project.to_str().unwrap(), "--out", &folder.file("web"), "--target", "web"]);
    assert_eq!(status, 0, "{errors}");
    let address = serve(&folder.path().join("web")) + "index.html";
    (folder, address)
}

#[test]
#[ignore = "needs the web player and Chromium"]
fn each_games_winning_run_ends_on_the_hash_of_the_native_player() {
    let (content, mut browser) = (repository().join("content"), Browser::start());
    let (folder, page) = published(&content);
    for game in ["run", "keep", "breaker", "swarm", "sandbox", "hold"] {
        let input = folder.file(&format!("web/{game}.json"));
        std::fs::copy(content.join(format!("playtests/{game}/win.json")), &input).unwrap();
        let native = run("weft-player", &[content.to_str().unwrap(), "--headless", "--input", &input, "--dump", "-"]).1;
        let web = browser.open(&format!("{page}?input={game}.json&headless")).wait_for("window.weft.dump");
        let [native, web]: [Json; 2] = [&native, web.as_str().unwrap()].map(|dump| serde_json::from_str(dump).unwrap());
        assert!(native["hash"].is_string() && web["hash"] == native["hash"], "{game}");
    }
}

#[test]
#[ignore = "needs the web player and Chromium"]
fn the_page_draws_takes_keys_and_sounds() {
    let ((_folder, page), mut browser) = (published(&repository().join("content")), Browser::start());
    let listen = "const start = AudioBufferSourceNode.prototype.start;
        AudioBufferSourceNode.prototype.start = function (...times) {
            window.heard ||= this.context.state == 'running' && this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.01);
            return start.apply(this, times);
        }";
    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": listen }));
    browser.open(&page).wait_for(STARTED);
    eventually("the menu is drawn", || {
        browser.screenshot().pixels().map(|pixel| pixel.0).collect::<BTreeSet<_>>().len() > 50
    });
    let menu = browser.screenshot();
    browser.press_enter().wait_for("window.heard");
    let is_another = |picture: &image::RgbaImage| {
        picture.pixels().zip(menu.pixels()).filter(|(one, other)| one != other).count() > 600_000
    };
    eventually("the first game has started", || is_another(&browser.screenshot()));
    for (name, picture) in [("web-menu.png", &menu), ("web-game.png", &browser.screenshot())] {
        picture.save(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)).unwrap();
    }
}

#[test]
#[ignore = "needs the web player and Chromium"]
fn a_save_outlasts_the_page_and_a_damaged_pack_is_told_of() {
    let script = r#"fn on_start(msg) { if has_save("slot") { delete_save("slot"); pop_world(); } }
        fn on_pressed(msg) { save("slot"); }"#;
    let project = Folder::new(&[
        ("worlds/level.json", "{ entities: [{ components: { keeper: {} } }] }"),
        ("components/keeper.json", "{}"),
        ("components/keeper.rhai", script),
    ]);
    let ((folder, page), mut browser) = (published(project.path()), Browser::start());
    browser.open(&page).wait_for(STARTED);
    browser.press_enter().wait_for("localStorage.length == 1");
    browser.open(&page).wait_for("window.weft.dump && localStorage.length == 0");
    folder.write("web/game.pack", "cut short");
    let status = "document.getElementById('status').textContent.includes('game.pack is damaged')";
    browser.open(&page);
    eventually("the page tells of the damage", || browser.value(status) == true);
}
