//! Players that host and join as real processes, on loopback.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Lines};
use std::net::{SocketAddr, UdpSocket};
use std::process::{Child, ChildStderr, Stdio};
use std::time::Duration;

use serde_json::Value as Json;
use weft_engine::content::Playtest;
use weft_engine::net::{Delivery, Guest, GuestLink, NetSession, UdpGuest};
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel};

use crate::support::{Folder, Relay, SHARED, binary, eventually, run, synced};

/// A minute. It only keeps a failure from hanging.
const MAX_TICKS: &str = "3600";

fn project() -> Folder {
    let crates: String = (0..300)
        .map(|number| format!("{{ components: {{ sprite: {{}}, transform: {{ position: [{number}, 900] }} }} }},"))
        .collect();
    let world = format!(
        "{{ entities: [{{ id: 'gate', type: 'gate' }}, {crates} {{ id: 'gull', components: {{ sprite: {{}}, motion: {{ velocity: [31, 7] }} }} }},
            {{ id: 'well', components: {{ timer: {{ seconds: 0.1, repeat: true }}, rules: {{ list: [{{ on: 'timeout', do: [{{ kind: 'spawn', type: 'drop' }}] }}] }} }} }}] }}"
    );
    let own = [
        ("worlds/level.json", world.as_str()),
        ("entities/drop.json", "{ components: { sprite: {}, body: {}, fade: { seconds: 1, despawn: true } } }"),
    ];
    let folder = Folder::new(&[&SHARED[..], &own].concat());
    // However long a busy machine holds a process up, no guest is corrected.
    folder.write(
        "entities/hero.json",
        folder.read("entities/hero.json").replace("authority: {}", "authority: { leeway: 1e6 }"),
    );
    folder.write(
        "walk.json",
        "{ inputs: [{ tick: 5, press: ['right'] }, { tick: 35, release: ['right'] }, { tick: 60, press: ['fire'] }] }",
    );
    folder
}

/// A player that is stopped when this is dropped.
struct Player {
    process: Child,
    lines: Lines<BufReader<ChildStderr>>,
}

impl Player {
    fn start(folder: &Folder, arguments: &[&str]) -> Self {
        Self::with_key_in_environment(folder, arguments, "")
    }

    fn with_key_in_environment(folder: &Folder, arguments: &[&str], key: &str) -> Self {
        let ticks: &[&str] = if arguments.contains(&"--ticks") { &[] } else { &["--ticks", MAX_TICKS] };
        let mut process = binary("weft-player")
            .args([&folder.file(""), "--headless"])
            .args(ticks)
            .args(arguments)
            .env("WEFT_KEY", key)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Self { lines: BufReader::new(process.stderr.take().unwrap()).lines(), process }
    }

    fn host(folder: &Folder, arguments: &[&str]) -> (Self, SocketAddr) {
        let mut host = Self::start(folder, &[&["--host", "0"], arguments].concat());
        let address = host.says("hosting at ").rsplit(' ').next().unwrap().parse().unwrap();
        (host, address)
    }

    fn join(folder: &Folder, host: SocketAddr, arguments: &[&str]) -> Self {
        Self::start(folder, &[&["--join", &host.to_string()], arguments].concat())
    }

    #[track_caller]
    fn says(&mut self, text: &str) -> String {
        let mut before = Vec::new();
        let found = self
            .lines
            .by_ref()
            .map(Result::unwrap)
            .inspect(|line| before.push(line.clone()))
            .find(|line| line.contains(text));
        let Some(line) = found else { panic!("it never said `{text}`, but {before:#?}") };
        line
    }

    fn status(&mut self) -> i32 {
        self.process.wait().unwrap().code().unwrap()
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        _ = (self.process.kill(), self.process.wait());
    }
}

fn three_guests_agree(delay: Duration, loss: f32) {
    let folder = project();
    let (mut host, address) =
        Player::host(&folder, &["--key", "sesame", "--ticks", "900", "--dump", &folder.file("0")]);
    let mut relays = [1, 2, 3].map(|seed| Relay::new(address, delay, loss, seed));
    // Each comes once the one before is seated, and so finds a game that is under way.
    let mut guests = [1, 2, 3].map(|seat| {
        let own = ["--key", "sesame", "--input", &folder.file("walk.json"), "--dump", &folder.file(&seat.to_string())];
        let mut guest = Player::join(&folder, if loss > 0.0 { relays[seat - 1].address } else { address }, &own);
        guest.says(&format!("joined as seat {seat}"));
        guest
    });
    assert_eq!((host.status(), guests.each_mut().map(Player::status)), (0, [0; 3]));

    let program = Engine::new(|_| {}).load(&Files::read(folder.path()).unwrap());
    let dumps = [0, 1, 2, 3].map(|member| serde_json::from_str::<Json>(&folder.read(&member.to_string())).unwrap());
    for (seat, dump) in dumps.iter().enumerate().skip(1) {
        assert_eq!(synced(dump, &program), synced(&dumps[0], &program), "seat {seat}");
        let secrets = [1, 2, 3].map(|owner| dump.to_string().contains(&format!("secret{owner}")));
        assert_eq!((secrets, dump.to_string().contains("twist")), ([1, 2, 3].map(|owner| owner == seat), false));
    }
    let heroes = dumps[0]["entities"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|entity| entity["type"] == "hero")
        .map(|hero| &hero["components"]);
    let walked: Vec<_> = heroes
        .map(|hero| {
            (hero["fame"]["steps"].as_i64().unwrap(), hero["transform"]["position"][0].as_f64().unwrap().round())
        })
        .collect();
    assert_eq!(walked, [(2, 60.0); 3]);
    let overheard: Vec<u8> = relays[0].overheard().into_iter().flat_map(|packet| packet.bytes).collect();
    assert!(overheard.is_empty() == (loss == 0.0) && !String::from_utf8_lossy(&overheard).contains("secret"));
}

#[test]
fn a_host_and_three_guests_agree() {
    three_guests_agree(Duration::ZERO, 0.0);
}

#[test]
fn they_agree_too_over_a_line_that_adds_100_ms_and_loses_a_tenth() {
    three_guests_agree(Duration::from_millis(100), 0.1);
}

#[test]
fn a_wrong_key_and_other_content_are_refused_with_the_reason_and_a_reload_reaches_a_guest() {
    let (folder, copy) = (project(), project());
    let (mut host, address) = Player::host(&folder, &["--key", "sesame", "--watch"]);
    host.says("watching");
    let mut stranger = Player::join(&copy, address, &["--key", "barley"]);
    stranger.says("refused this guest's key");
    let mut guest = Player::join(&copy, address, &["--key", "sesame"]);
    guest.says("joined as seat 1");

    folder.write("components/stroller.rhai", "fn on_tick( {");
    host.says("last good content");
    folder.write("components/stroller.rhai", "fn on_left() { pop_world(); }");
    guest.says("reloaded components/stroller.rhai from the host");
    let mut outdated = Player::join(&copy, address, &["--key", "sesame"]);
    outdated.says("the host's content differs from this one, in components/stroller.rhai");
    let mut brief = Player::join(&folder, address, &["--key", "sesame", "--ticks", "9"]);
    host.says("seat 2 left: it said goodbye");
    assert_eq!([&mut stranger, &mut outdated, &mut brief, &mut guest, &mut host].map(Player::status), [1, 1, 0, 0, 0]);
}

#[test]
fn no_two_packets_are_encrypted_under_one_key_and_nonce() {
    let folder = project();
    let (_host, address) = Player::host(&folder, &["--key", "sesame"]);
    let mut relay = Relay::new(address, Duration::ZERO, 0.0, 0);
    let joining = ["--join", &relay.address.to_string(), "--ticks", "30"];
    assert_eq!(Player::with_key_in_environment(&folder, &joining, "sesame\r\n").status(), 0);
    // Each direction has a key. A packet's first byte has its kind and the length of its nonce, which follows.
    let (mut seen, mut kinds) = (BTreeMap::new(), BTreeSet::new());
    for packet in relay.overheard().into_iter().filter(|packet| packet.bytes[0] != 0) {
        let nonce = packet.bytes[1..][..usize::from(packet.bytes[0] >> 4)]
            .iter()
            .rfold(0, |nonce, byte| nonce << 8 | u64::from(*byte));
        kinds.insert(packet.bytes[0] & 0xf);
        let earlier = seen.insert((packet.is_from_host, nonce), packet.bytes.clone());
        assert!(earlier.is_none_or(|earlier| earlier == packet.bytes), "the nonce {nonce} was used twice");
    }
    // The challenge, its response, a keep-alive and a payload.
    assert!(kinds.is_superset(&BTreeSet::from([2, 3, 4, 5])), "{kinds:?}");
}

#[test]
fn files_that_the_game_cannot_read_are_neither_compared_nor_sent() {
    let (folder, copy) = (project(), project());
    for path in ["assets/Thumbs.db", "addons/paid/entities/boss.json", "LICENSE"] {
        folder.write(path, "{}");
    }
    copy.write("game.json", format!("\u{feff}{}", copy.read("game.json")));
    let (mut host, address) = Player::host(&folder, &["--watch"]);
    host.says("watching");
    let mut guest = Player::join(&copy, address, &[]);
    guest.says("joined as seat 1");
    for path in
        ["assets/secrets.env", "addons/paid/worlds/ending.json", "addons/paid/playtests/way.json", "entities/new.json"]
    {
        folder.write(path, "{}");
    }
    assert_eq!(guest.says("from the host"), "reloaded entities/new.json from the host");
    folder.write("game.json", folder.read("game.json").replacen('{', "{ addons: ['paid'],", 1));
    let sent = "addons/paid/entities/boss.json, addons/paid/worlds/ending.json, game.json";
    assert_eq!(guest.says("from the host"), format!("reloaded {sent} from the host"));
}

#[test]
fn a_call_that_cannot_work_ends_with_status_2_before_any_socket_is_opened() {
    let folder = project();
    for arguments in [
        &["--host", "0.0.0.0:0", "--key", "a"][..],
        &["--join", "seven"],
        &["--key", "alone"],
        &["--host", "0", "--join", "1"],
    ] {
        assert_eq!(
            run("weft-player", &[&[&folder.file(""), "--headless", "--ticks", "1"], arguments].concat()).0,
            2,
            "{arguments:?}"
        );
    }
}

#[test]
fn whoever_vanishes_is_missed() {
    let folder = project();
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut lonely = Player::join(&folder, silent.local_addr().unwrap(), &[]);
    let [(mut host, first), (doomed, second)] = [(); 2].map(|()| Player::host(&folder, &[]));
    let [mut doomed_guest, mut guest] = [first, second].map(|address| Player::join(&folder, address, &[]));
    doomed_guest.says("joined");
    guest.says("joined");
    drop((doomed, doomed_guest));
    host.says("seat 1 left: it fell silent");
    guest.says("the host has been silent");
    lonely.says("no host answers");
    assert_eq!([guest.status(), lonely.status()], [1, 1]);
}

type Misdeed = fn(&mut UdpGuest);

/// A guest's line that misbehaves once the host has first answered.
struct Rogue(UdpGuest, Misdeed, bool);

impl GuestLink for Rogue {
    fn receive(&mut self) -> Result<Vec<Vec<u8>>, weft_engine::net::LinkError> {
        let messages = self.0.receive()?;
        self.2 |= !messages.is_empty();
        if self.2 {
            self.1(&mut self.0);
        }
        Ok(messages)
    }

    fn send(&mut self, delivery: Delivery, message: Vec<u8>) {
        self.0.send(delivery, message);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

#[test]
fn malformed_oversized_and_flooding_guests_are_dropped_alone() {
    let folder = project();
    let program = Engine::new(|_| {}).load(&Files::read(folder.path()).unwrap());
    let (mut host, address) = Player::host(&folder, &[]);
    let mut honest = Player::join(&folder, address, &[]);
    host.says("seat 1 joined");

    let (noise, mut random) = (UdpSocket::bind("127.0.0.1:0").unwrap(), fastrand::Rng::with_seed(1));
    for length in (0..1500).step_by(7).chain([1078, 9000]) {
        noise.send_to(&Vec::from_iter((0..length).map(|_| random.u8(..))), address).unwrap();
    }
    let deeds: [(Misdeed, &str); 5] = [
        (|link| link.send(Delivery::Reliable, vec![7; 9]), "a malformed message"),
        (|link| link.send_packet(&[9; 30]), "a malformed packet"),
        (|link| link.send(Delivery::Unreliable, vec![1; 5000]), "an oversized message"),
        // The ninth slice of a message that has two.
        (|link| link.send_packet(&[&[3, 63, 1, 0, 9, 2, 0x44, 0xb0][..], &[0; 1200]].concat()), "an oversized message"),
        (|link| (0..100).for_each(|_| link.send_packet(&[1, 0, 1, 0, 0])), "a flood of packets"),
    ];
    for (deed, cause) in deeds {
        let mut session =
            NetSession::Guest(Box::new(Guest::new(Rogue(UdpGuest::new(address, "").unwrap(), deed, false), &program)));
        let mut run =
            Recording::new(Game::replica(&program), Saves::default(), Playtest::default(), RecordingLevel::Nothing);
        eventually("the rogue is dropped", || {
            !NetSession::step(Some(&mut session), &mut run) && session.disconnect_reason().is_some()
        });
        assert_eq!(host.says("was dropped"), format!("seat 2 was dropped: it sent {cause}"));
    }
    assert!(honest.process.try_wait().unwrap().is_none() && host.process.try_wait().unwrap().is_none());
}
