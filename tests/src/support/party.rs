//! A host and its guests in one thread, on a network with no clock.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use weft_engine::content::Playtest;
use weft_engine::net::{Guest, Host, LocalNetwork, NetSession};
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel};

/// A project in which each guest gets a hero with a public and a private count of its steps, and a hidden one.
pub const SHARED: [(&str, &str); 7] = [
    ("components/fame.json", "{ sync: 'all', fields: { steps: { type: 'int' }, friend: { type: 'entity' } } }"),
    ("components/purse.json", "{ sync: 'owner', fields: { word: { type: 'text' } } }"),
    ("components/plot.json", "{ fields: { word: { type: 'text', default: 'as written' } } }"),
    ("components/stroller.json", "{ requires: ['fame', 'purse', 'plot', 'seat'] }"),
    (
        "components/stroller.rhai",
        "fn on_pressed(msg) { this.fame.steps += 1; this.purse.word = `secret${msg.seat}`; this.plot.word = \"twist\"; }",
    ),
    (
        "entities/hero.json",
        "{ tags: ['hero'], components: { topdown: {}, collider: { meets: ['wall'] }, sprite: {}, stroller: {}, authority: {} } }",
    ),
    (
        "entities/gate.json",
        "{ components: { rules: { list: [{ on: 'joined', do: [{ kind: 'spawn', type: 'hero' }] }] } } }",
    ),
];

pub struct Party {
    pub network: LocalNetwork,
    /// The host, then the guests in the order in which they came.
    pub members: Vec<(NetSession, Recording)>,
}

impl Party {
    pub fn new(files: &Files) -> Self {
        Self::hosting(super::start(files))
    }

    pub fn hosting(game: Game) -> Self {
        let network = LocalNetwork::default();
        let mut run = Recording::new(game, Saves::default(), Playtest::default(), RecordingLevel::Snapshots(1 << 26));
        let host = NetSession::Host(Box::new(Host::new(network.clone(), run.game_mut())));
        Self { network, members: vec![(host, run)] }
    }

    /// Of [`SHARED`], with these entities in its world.
    pub fn in_world(entities: &str, more: &[(&str, &str)]) -> Self {
        let world = format!("{{ entities: [{{ id: 'gate', type: 'gate' }}, {entities}] }}");
        Self::new(&super::files(&[&SHARED[..], &[("worlds/level.json", &world)], more].concat()))
    }

    pub fn join(&mut self) -> &mut Self {
        let program = self.game(0).program().clone();
        self.join_by(self.network.connect(), &program)
    }

    pub fn join_by(
        &mut self,
        link: impl weft_engine::net::GuestLink + 'static,
        program: &std::sync::Arc<Program>,
    ) -> &mut Self {
        let run =
            Recording::new(Game::replica(program), Saves::default(), Playtest::default(), RecordingLevel::Nothing);
        self.members.push((NetSession::Guest(Box::new(Guest::new(link, program))), run));
        self
    }

    pub fn run(&mut self, ticks: usize) -> &mut Self {
        for _ in 0..ticks {
            for (session, run) in &mut self.members {
                NetSession::step(Some(session), run);
            }
        }
        self
    }

    pub fn game(&self, member: usize) -> &Game {
        self.members[member].1.game()
    }

    pub fn game_mut(&mut self, member: usize) -> &mut Game {
        self.members[member].1.game_mut()
    }

    pub fn hold(&mut self, member: usize, action: &str, strength: f32) -> &mut Self {
        let mut change = InputChange::default();
        change.strength.push((action.into(), strength));
        self.game_mut(member).input(&change);
        self
    }

    /// A seat's hero as a member has it.
    #[track_caller]
    pub fn hero(&self, member: usize, seat: u8) -> Entity {
        let world = self.game(member).world();
        world.tagged("hero").find(|hero| world.seat_of(*hero) == seat).unwrap()
    }

    #[track_caller]
    pub fn position(&self, member: usize, seat: u8) -> Vec2 {
        self.game(member).world().global_transform(self.hero(member, seat)).position
    }

    #[track_caller]
    pub fn assert_agreed(&self) {
        let of = |member| synced(&self.game(member).dump(), self.game(0).program());
        for guest in 1..self.members.len() {
            assert_eq!(of(guest), of(0), "guest {guest}");
        }
    }
}

/// All of a dump that every machine must have alike, by id.
pub fn synced(dump: &Json, content: &Content) -> BTreeMap<String, Json> {
    let shared = |components: &Json| -> Json {
        let schemas = content.schemas.iter().filter(|schema| schema.sync == Replication::All);
        let fields = |schema: &Schema, values: &Json| {
            let told = schema.fields.iter().filter(|field| !field.local);
            told.map(|field| values[field.name.as_str()].clone()).collect::<Json>()
        };
        schemas
            .filter_map(|schema| Some((schema.name.to_string(), fields(schema, components.get(schema.name.as_str())?))))
            .collect()
    };
    let entities = dump["entities"].as_array().unwrap().iter().map(|entity| {
        (
            entity["id"].to_string(),
            serde_json::json!([entity["type"], entity["tags"], entity["parent"], shared(&entity["components"])]),
        )
    });
    entities.chain([("game".into(), shared(&dump["game"])), ("stack".into(), dump["stack"].clone())]).collect()
}
