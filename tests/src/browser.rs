//! Web exports in headless Chromium. `scripts/web-test` builds the web player and runs these.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::engine::drawing::{BLUE, RED, png};
use crate::support::{Browser, Folder, eventually, repository, run, serve};

pub const STARTED: &str = "window.weft && document.getElementById('cover').hidden";

/// The folder, and the address of its page.
pub fn published(project: &Path) -> (Folder, String) {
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
fn maths_tables_and_limits_of_scripts_end_on_the_hash_of_the_native_player() {
    let script = r#"fn on_start() {
            let angles = []; for i in 0..300 { angles.push(random(-1000, 1000)); }
            angles.sort(|a, b| sin(a) - cos(b)); angles.shuffle();
            for a in angles {
                this.c.out.push(`${a % 7.3} ${1.1 ** (a / 99)} ${vec2(a, 3).rotated(a).angle} ${hsv(a, 0.7, 0.9)} ${a.to_fixed(3)}`);
            }
            this.c.out.push(`${pick(data("foes"), [1, 2.5])} ${deep::down(60)} ${1 << 40} ${"añb".sub_string(1, 1 << 33)}`);
        }
        // Whether this is undone depends on the exact count of operations.
        fn on_tick() { for i in 0..tick() * 21000 { let pair = [i, `${i}`]; } this.c.out.push(`${tick()}`); }"#;
    let project = Folder::new(&[
        ("worlds/level.json", "{ entities: [{ id: 'a', components: { c: {} } }] }"),
        ("components/c.json", "{ fields: { out: { type: 'list', of: { type: 'text' } } } }"),
        ("components/c.rhai", script),
        (
            "scripts/deep.rhai",
            "fn down(n) { if n == 0 { 0 } else { [n].map(|x| [x].map(|y| down(y - 1))[0])[0] + 1 } }",
        ),
        ("data/foes.csv", "id;speed\nbat;1,5\nogre;0,1"),
        ("input.json", r#"{ "ticks": 12 }"#),
    ]);
    let ((folder, page), mut browser) = (published(project.path()), Browser::start());
    let input = folder.file("web/input.json");
    std::fs::copy(project.file("input.json"), &input).unwrap();
    let native =
        run("weft-player", &[project.path().to_str().unwrap(), "--headless", "--input", &input, "--dump", "-"]).1;
    let web = browser.open(&format!("{page}?input=input.json&headless")).wait_for("window.weft.dump");
    let [native, web]: [Json; 2] = [&native, web.as_str().unwrap()].map(|dump| serde_json::from_str(dump).unwrap());
    let entities = native["entities"].as_array().unwrap();
    let lines = entities.iter().find_map(|entity| entity["components"]["c"]["out"].as_array()).unwrap().len();
    assert!((303..313).contains(&lines), "some ticks must end within the limit, and some not: {lines}");
    assert_eq!(web["hash"], native["hash"]);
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
fn the_browsers_shortcuts_are_no_input_and_another_tab_lets_go_of_every_key() {
    let project = Folder::new(&[
        ("worlds/level.json", "{ entities: [{ components: { ear: {} } }] }"),
        ("components/ear.json", "{}"),
        (
            "components/ear.rhai",
            "fn on_pressed(msg) { log(`+${msg.action}`); } fn on_released(msg) { log(`-${msg.action}`); }",
        ),
    ]);
    let ((_folder, page), mut browser) = (published(project.path()), Browser::start());
    let listen = "window.lines = ''; console.log = (line) => window.lines += line;";
    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": listen }));
    browser.open(&page).wait_for(STARTED);
    for (key, code) in [("d", "KeyD"), ("x", "KeyX")] {
        let ctrl = 2;
        browser
            .call("Input.dispatchKeyEvent", json!({ "type": "keyDown", "key": key, "code": code, "modifiers": ctrl }));
    }
    browser.wait_for("window.lines.includes('+fire')");
    let game = browser.new_tab();
    browser.switch_to(game);
    browser.wait_for("window.lines.includes('-fire')");
    assert_eq!(browser.value("window.lines.includes('right')"), false);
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

#[test]
#[ignore = "needs the web player and Chromium"]
fn a_released_save_is_taken_over_and_a_stale_tab_does_not_overwrite_what_another_saved() {
    let project = Folder::copy_of(&repository().join("tests/fixtures/format-1/voyage"));
    let script = r#"fn on_start(msg) { if this.id == "game" { load("trip"); } }
        fn on_loaded(msg) { if this.id == "game" { log(`gold ${game.purse.gold} volume ${game.volume.master}`); } }
        fn on_pressed(msg) { if this.id == "game" { game.purse.gold += 10; game.volume.master = 0.5; save("trip"); } }
        fn on_save_failed(msg) { if this.id == "game" { log("refused"); } }"#;
    project.write("components/purse.rhai", script);
    project.write("components/sailor.rhai", "");
    let ((_folder, page), mut browser) = (published(project.path()), Browser::start());
    let released =
        std::fs::read_to_string(repository().join("tests/fixtures/format-1/voyage-saves/isle.json")).unwrap();
    let prepare = format!(
        "localStorage['weft/Voyage-game/trip'] = {}; window.lines = ''; console.log = (line) => window.lines += line;",
        json!(released)
    );
    let open = |browser: &mut Browser, logged: &str| {
        browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": prepare }));
        browser.open(&page).wait_for(STARTED);
        browser.wait_for(&format!("window.lines.includes('{logged}')"));
    };
    open(&mut browser, "gold 2 volume 0.25");
    let stale = browser.new_tab();
    open(&mut browser, "gold 2 volume 0.25");
    let stored = |text: &str| format!("Object.values(localStorage).some((item) => item.includes('{text}'))");
    browser.press_enter().wait_for(&stored(r#""gold":12"#));
    browser.wait_for(&stored(r#""master":0.5"#));
    browser.switch_to(stale);
    browser.press_enter().wait_for("window.lines.includes('refused')");
    browser.screenshot().save(Path::new(env!("CARGO_TARGET_TMPDIR")).join("web-stale-tab.png")).unwrap();
    browser.new_tab();
    open(&mut browser, "gold 12 volume 0.5");
}

/// A still world with every kind of drawing in it, in a view of the size of the browser's window.
fn showcase() -> Folder {
    let thing = |x: u32, y: u32, components: &str| {
        format!("{{ components: {{ transform: {{ position: [{x}, {y}] }}, {components} }} }}")
    };
    let looks = [
        "outline: { width: 3 }",
        "glow: { radius: 40 }",
        "drop_shadow: { blur: 6, offset: [12, 12] }",
        "dissolve: { grain: 12 }",
        "wave: { sway: [8, 0], speed: 0 }",
        "palette_swap: { swaps: [{ from: '#f00', to: '#0f0' }] }",
        "material: { shader: 'assets/invert.wgsl' }",
        "collider: {}",
    ];
    let picture = "sprite: { image: 'assets/a.png', size: [80, 80] }";
    let mut entities =
        Vec::from_iter((1..).zip(looks).map(|(column, look)| thing(column * 130, 200, &format!("{picture}, {look}"))));
    for (column, blend) in (1..).zip(["add", "multiply", "screen"]) {
        entities.push(thing(
            column * 130,
            400,
            &format!("sprite: {{ size: [80, 80], color: '#c84', blend: '{blend}' }}"),
        ));
    }
    entities.push(thing(
        600,
        400,
        "polygon: { points: [[0, 0], [90, 20], [30, 90]] }, text: { text: 'Weft', size: 40 }",
    ));
    entities.push(thing(900, 330, "light: { radius: 500, shadows: true }, bloom: {}, vignette: {}, color_grade: { hue: 20 }, crt: { line_height: 6 }"));
    let project = Folder::new(&[
        (
            "game.json",
            "{ start: 'level', view: [1280, 720], systems: { draw: { background: '#789', ambient: '#888' } } }",
        ),
        ("worlds/level.json", &format!("{{ entities: [{}] }}", entities.join(","))),
        (
            "assets/invert.wgsl",
            "fn fragment(surface: Surface) -> vec4f { return vec4f(1.0 - picture(surface.uv).rgb, 1.0); }",
        ),
    ]);
    std::fs::write(project.file("assets/a.png"), png(2, &[RED, BLUE])).unwrap();
    project
}

#[test]
#[ignore = "needs the web player and Chromium"]
fn webgl2_draws_what_the_native_player_does_also_after_its_context_is_lost() {
    let project = showcase();
    let ((folder, page), mut browser) = (published(project.path()), Browser::start());
    let file = folder.file("native.png");
    run("weft-player", &[project.path().to_str().unwrap(), "--headless", "--ticks", "1", "--screenshot", &file]);
    let native = image::open(file).unwrap().into_rgba8();
    let size = json!({ "width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", size);
    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": "delete Navigator.prototype.gpu" }));
    browser.open(&page).wait_for(STARTED);
    let is_like_native = |browser: &mut Browser| {
        let web = browser.screenshot();
        web.save(Path::new(env!("CARGO_TARGET_TMPDIR")).join("web-effects.png")).unwrap();
        web.iter().zip(native.iter()).filter(|(web, native)| web.abs_diff(**native) > 8).count() < 2000
    };
    eventually("the page shows what the native player does", || is_like_native(&mut browser));
    browser.value("window.lost = document.getElementById('game'); lost.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()");
    browser.wait_for("document.getElementById('game') != window.lost");
    eventually("the new canvas shows the same", || is_like_native(&mut browser));
}
