//! What the source renames is renamed in the project, with the designer's work on it.

use serde_json::{Value as Json, json};

use super::{Desk, map, object};

/// The names in an LDtk project. Each place in a list stands for one `uid`.
#[derive(Clone)]
struct LdtkNames {
    /// Each with its `iid`.
    levels: Vec<(&'static str, u32)>,
    tileset: &'static str,
    /// Two IntGrids with a rule each.
    layers: [&'static str; 2],
    values: [[&'static str; 2]; 2],
    entities: [&'static str; 2],
    /// Both entities have these. They are 10 and 20 wherever they are set.
    fields: [&'static str; 2],
    /// Of an enum.
    moods: [&'static str; 2],
}

impl LdtkNames {
    fn new() -> Self {
        Self {
            levels: vec![("A", 1), ("B", 2), ("C", 3)],
            tileset: "Tiles",
            layers: ["Ground", "Sky"],
            values: [["walls", "water"], ["cloud", "rain"]],
            entities: ["Bat", "Owl"],
            fields: ["life", "pace"],
            moods: ["Calm", "Wild"],
        }
    }

    fn definitions(&self) -> Json {
        let layers = [0, 1].map(|layer| {
            let values = [0, 1].map(|at| json!({ "value": at + 1, "identifier": self.values[layer][at], "color": "#ff0000" }));
            let rule = json!({ "uid": 30 + layer, "active": true, "size": 1, "pattern": [1], "tileRectsIds": [[layer]], "chance": 1 });
            json!({
                "uid": 10 + layer, "identifier": self.layers[layer], "__type": "IntGrid", "gridSize": 1, "tilesetDefUid": 1,
                "intGridValues": values, "autoRuleGroups": [{ "uid": 20 + layer, "name": "All", "rules": [rule] }],
            })
        });
        let entities = [0, 1].map(|entity| {
            let field = |at, name, kind| json!({ "uid": 50 + entity * 10 + at, "identifier": name, "__type": kind });
            let fields = [field(0, self.fields[0], "Int"), field(1, self.fields[1], "Int"), field(2, "mood", "LocalEnum.Mood")];
            json!({ "uid": 40 + entity, "identifier": self.entities[entity], "width": 1, "height": 1, "fieldDefs": fields })
        });
        let tileset = json!({ "uid": 1, "identifier": self.tileset, "relPath": "tiles.png", "pxWid": 2, "pxHei": 1, "tileGridSize": 1 });
        let moods = json!({ "identifier": "Mood", "values": self.moods.map(|id| json!({ "id": id })) });
        json!({ "tilesets": [tileset], "layers": layers, "entities": entities, "enums": [moods] })
    }

    fn text(&self) -> String {
        let level = |&(name, iid): &(&str, u32)| {
            let [ground, sky] = [0, 1].map(|layer| {
                json!({
                    "__identifier": self.layers[layer], "__type": "IntGrid", "layerDefUid": 10 + layer, "__gridSize": 1,
                    "__tilesetDefUid": 1, "__cWid": 4, "__cHei": 1, "intGridCsv": [1, layer, 0, 0],
                })
            });
            let entities = [0, 1].map(|entity| {
                let value = |at, value| json!({ "defUid": 50 + entity * 10 + at, "__value": value });
                json!({
                    "__identifier": self.entities[entity], "defUid": 40 + entity, "iid": format!("e{iid}{entity}"), "px": [0, 0],
                    "fieldInstances": [value(0, json!(10)), value(1, json!(20)), value(2, json!(self.moods[entity]))],
                })
            });
            let things =
                json!({ "__identifier": "Things", "__type": "Entities", "__gridSize": 1, "entityInstances": entities });
            json!({
                "identifier": name, "iid": format!("l{iid}"), "worldX": iid * 4, "pxWid": 4, "pxHei": 1,
                "layerInstances": [things, sky, ground],
            })
        };
        let levels = Vec::from_iter(self.levels.iter().map(level));
        json!({ "jsonVersion": "1.5.3", "defs": self.definitions(), "levels": levels }).to_string()
    }
}

/// An imported project in which the designer has worked on the first thing of each kind.
fn worked_on() -> (Desk, LdtkNames) {
    let (desk, names) = (Desk::new(), LdtkNames::new());
    desk.save("p.ldtk", &names.text());
    desk.paint("p/A", "ground", "0,0 . . 1,0");
    desk.edit_entity("p/A", "bat-e10", |bat| bat["components"]["bat"]["life"] = json!(11));
    desk.edit_entities("p/A", |all| {
        all.push(json!({ "id": "mine", "parent": "ground", "type": "p/Bat", "components": { "bat": { "life": 3, "mood": "Wild" } } }));
    });
    desk.edit("entities/p/Bat.json", |bat| bat["components"]["health"] = json!({}));
    desk.edit("assets/p/Tiles.tileset.json", |tileset| tileset["tiles"]["1,0"] = json!({ "collision": "solid" }));
    desk.edit("assets/p/Ground.tilerules.json", |file| {
        let rule = json!({ "id": "mine", "must": { "0,0": "walls" }, "tiles": ["1,0"] });
        file["groups"][0]["rules"].as_array_mut().unwrap().push(rule);
    });
    (desk, names)
}

/// The work of [`worked_on`] is there under the source's names, in the folders `folder`.
#[track_caller]
fn assert_work_follows(desk: &Desk, names: &LdtkNames, folder: &str) {
    let world = format!("{folder}/{}", names.levels.iter().find(|level| level.1 == 1).unwrap().0);
    let (layer, component) = (names.layers[0].to_lowercase(), names.entities[0].to_lowercase());
    let ty = format!("{folder}/{}", names.entities[0]);
    assert_eq!(desk.cells(&world, &layer), "0,0 . . 1,0");
    let components = json!({ &component: { names.fields[0]: 3, "mood": names.moods[1] } });
    let mine = json!({ "id": "mine", "parent": layer, "type": ty, "components": components });
    assert_eq!(desk.entity(&world, "mine", ""), mine);
    let values = desk.entity(&world, "bat-e10", &format!("/components/{component}"));
    assert_eq!(values, json!({ names.fields[0]: 11, names.fields[1]: 20 }));
    assert_eq!(desk.json(&format!("entities/{ty}.json"), "/components/health"), json!({}));
    let tileset = format!("assets/{folder}/{}.tileset.json", names.tileset);
    assert_eq!(desk.json(&tileset, "/tiles/1,0/collision"), "solid");
    let rules = format!("assets/{folder}/{}.tilerules.json", names.layers[0]);
    assert_eq!(desk.entity(&world, &format!("{layer}_tiles"), "/components/auto_tiles/rules"), rules);
    let asked = [0, 1].map(|rule| desk.json(&rules, &format!("/groups/0/rules/{rule}/must/0,0")));
    assert_eq!(asked, [names.values[0][0]; 2]);
    for (layer, values) in names.layers.iter().zip(names.values) {
        assert_eq!(desk.json(&format!("assets/{folder}/{layer}.tileset.json"), "/tiles/0,0/tags/0"), values[0]);
    }
    for (name, iid) in &names.levels {
        assert_eq!(desk.json(&format!("worlds/{folder}/{name}.json"), "/map/position/0"), iid * 4);
    }
    let counts = ["worlds", "entities", "components", "assets"].map(|folder| desk.names_in(folder).len());
    assert_eq!(counts, [names.levels.len(), 2, 2, 8]);
    desk.check();
}

#[test]
fn all_that_ldtk_renames_at_once_is_renamed_and_nothing_else_changes() {
    let (desk, _) = worked_on();
    let names = LdtkNames {
        levels: vec![("Cellar", 1), ("A", 2), ("B", 3)],
        tileset: "Art",
        layers: ["Solid", "Ground"],
        values: [["rock", "walls"], ["cloud", "rain"]],
        entities: ["Owl", "Bat"],
        fields: ["pace", "life"],
        moods: ["Tame", "Angry"],
    };
    let said = desk.save("p.ldtk", &names.text());
    let renamed =
        "2 components, 4 enum values, 4 fields, 3 images, 4 layers, 2 rule sets, 2 tags, 3 tilesets, 2 types, 3 worlds";
    assert!(said.contains(&format!("renamed {renamed}")) && !said.contains("tiles;"), "{said}");
    assert_work_follows(&desk, &names, "p");
    let files = desk.files();
    desk.import("p.ldtk", &[]);
    assert!(desk.files() == files);
}

#[test]
fn random_chains_and_swaps_with_new_and_deleted_levels_keep_the_work() {
    let (desk, mut names) = worked_on();
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..8 {
        let mut pick = |mut all: [&'static str; 3]| {
            random.shuffle(&mut all);
            [all[0], all[1]]
        };
        names.layers = pick(["Ground", "Sky", "Deep"]);
        names.values = [pick(["walls", "water", "lava"]), pick(["cloud", "rain", "lava"])];
        names.entities = pick(["Bat", "Owl", "Fox"]);
        names.fields = pick(["life", "pace", "mana"]);
        names.tileset = pick(["Tiles", "tiles", "Art"])[0];
        names.levels.retain(|level| level.1 == 1 || random.u8(..3) > 0);
        names.levels.push(("", 4 + round));
        names.levels.truncate(4);
        let mut free = ["A", "B", "C", "D"];
        random.shuffle(&mut free);
        for (level, name) in names.levels.iter_mut().zip(free) {
            level.0 = name;
        }
        desk.save("p.ldtk", &names.text());
        assert_work_follows(&desk, &names, "p");
    }
}

#[test]
fn a_deleted_level_with_work_on_it_makes_way_for_the_one_that_takes_its_name() {
    let (desk, mut names) = worked_on();
    names.levels = vec![("A", 2), ("B", 3)];
    assert!(desk.refused("p.ldtk", &names.text()).contains("p/A-old"));
    desk.import("p.ldtk", &["--keep"]);
    assert_eq!(desk.names_in("worlds/p"), ["A-old.json", "A.json", "B.json"]);
    assert!(desk.ids("p/A-old").contains("mine") && desk.ids("p/A").contains("bat-e20"));
    desk.check();
}

#[test]
fn the_designers_names_and_deletions_stay_when_the_source_renames() {
    let (desk, mut names) = worked_on();
    desk.rename("world", "p/A", "cave");
    desk.rename("field", "bat.life", "hearts");
    desk.rename("tag", "walls", "stone");
    desk.delete("worlds/p/B.json");
    desk.write("entities/p/Fox.json", "{}");
    names.levels = vec![("B", 1), ("C", 2), ("D", 3), ("E", 4)];
    (names.fields[0], names.values[0][0], names.entities[1]) = ("mana", "rock", "Fox");
    let said = desk.save("p.ldtk", &names.text());
    assert!(said.contains("The type p/Owl is p/Fox in the source now, but keeps its name here"), "{said}");
    for _ in 0..2 {
        assert_eq!(desk.names_in("worlds"), ["cave.json", "p/D.json", "p/E.json"]);
        assert_eq!(desk.entity("p/E", "bat-e40", "/components/bat"), json!({ "hearts": 10, "pace": 20 }));
        assert_eq!(desk.entity("p/E", "fox-e41", "/type"), "p/Owl");
        assert_eq!(desk.json("assets/p/Ground.tileset.json", "/tiles/0,0/tags"), json!(["stone"]));
        desk.check();
        names.moods[0] = "Tame";
        desk.save("p.ldtk", &names.text());
    }
}

#[test]
fn a_wall_stays_solid_under_a_name_that_suggests_nothing() {
    let (desk, mut names) = worked_on();
    for (name, collision) in [("bricks", "solid"), ("masonry", "solid"), ("ladder", "ladder")] {
        names.values[0][0] = name;
        desk.save("p.ldtk", &names.text());
        assert_eq!(
            desk.json("assets/p/Ground.tileset.json", "/tiles/0,0"),
            json!({ "collision": collision, "tags": [name] })
        );
    }
}

#[test]
fn another_import_does_not_undo_a_swap_of_values() {
    let (desk, mut names) = worked_on();
    desk.save("a.tmx", &map("1,0,0,0", &[]));
    names.values[0] = ["water", "walls"];
    desk.save("p.ldtk", &names.text());
    assert_eq!(desk.json("assets/p/Ground.tileset.json", "/tiles/0,0/tags"), json!(["water"]));
    assert_eq!(desk.json("assets/p/Ground.tilerules.json", "/groups/0/rules/1/must/0,0"), "water");
}

#[test]
fn a_rename_waits_until_a_broken_file_is_mended() {
    let (desk, mut names) = worked_on();
    desk.write("entities/Mine.json", "{ \"extends\": ");
    names.entities[0] = "Fox";
    assert!(desk.refused("p.ldtk", &names.text()).contains("entities/Mine.json"));
    desk.write("entities/Mine.json", r#"{ "extends": "p/Bat" }"#);
    desk.import("p.ldtk", &[]);
    assert_eq!(desk.json("entities/Mine.json", "/extends"), "p/Fox");
}

#[test]
fn a_renamed_file_renames_its_folders_its_map_and_its_record() {
    let (desk, names) = worked_on();
    desk.write("worlds/own.json", r#"{ "map": { "name": "p", "position": [0, 9], "size": [4, 1] } }"#);
    std::fs::rename(desk.0.file("p.ldtk"), desk.0.file("q.ldtk")).unwrap();
    desk.import("q.ldtk", &["--moved-from", &desk.0.file("p.ldtk")]);
    assert_eq!(["own", "q/A"].map(|world| desk.json(&format!("worlds/{world}.json"), "/map/name")), ["q", "q"]);
    desk.delete("worlds/own.json");
    assert_work_follows(&desk, &names, "q");
    assert_eq!(desk.names_in("imports"), ["q.ldtk.import.json"]);
    for folder in ["worlds", "entities", "assets"] {
        assert!(!desk.0.path().join(format!("game/{folder}/p")).exists(), "{folder}");
    }
}

/// A map with two objects of these classes, which have two properties each.
fn two_objects(classes: [&str; 2], names: [&str; 2], values: [[&str; 2]; 2]) -> String {
    let one = |at: usize| {
        object(at as u32 + 1, classes[at], 0, &[[names[0], "int", values[at][0]], [names[1], "int", values[at][1]]])
    };
    map("1,0,0,0", &[one(0), one(1)])
}

const VALUES: [[&str; 2]; 2] = [["1", "2"], ["3", "4"]];

fn slimes() -> Desk {
    let desk = Desk::new();
    desk.save("a.tmx", &two_objects(["Slime"; 2], ["hp", "gold"], VALUES));
    desk.edit("entities/Slime.json", |slime| slime["components"]["health"] = json!({}));
    desk.edit_entities("a", |all| {
        all.push(json!({ "id": "mine", "type": "Slime", "components": { "slime": { "hp": 9 } } }));
    });
    desk
}

#[test]
fn a_class_and_its_properties_are_renamed_when_all_their_objects_have_gone_over() {
    let desk = slimes();
    desk.edit_entity("a", "object-1", |slime| slime["components"]["slime"]["gold"] = json!(55));
    desk.save("a.tmx", &two_objects(["Blob"; 2], ["life", "coins"], [["1", "2"], ["7", "4"]]));
    assert_eq!([desk.names_in("entities"), desk.names_in("components")], [["Blob.json"], ["blob.json"]]);
    assert_eq!(
        desk.json("entities/Blob.json", ""),
        json!({ "tags": ["blob"], "components": { "blob": {}, "health": {} } })
    );
    let values = ["object-1", "object-2", "mine"].map(|id| desk.entity("a", id, "/components/blob"));
    assert_eq!(values, [json!({ "life": 1, "coins": 55 }), json!({ "life": 7, "coins": 4 }), json!({ "life": 9 })]);
    desk.check();
}

#[test]
fn what_is_not_certain_is_no_rename() {
    let kept = json!({ "id": "mine", "type": "Slime", "components": { "slime": { "hp": 9 } } });
    for text in [
        two_objects(["Blob", "Slime"], ["hp", "gold"], VALUES),
        two_objects(["Blob", "Ooze"], ["hp", "gold"], VALUES),
        two_objects(["Slime"; 2], ["weight", "gold"], [["8", "2"], ["9", "4"]]),
    ] {
        let desk = slimes();
        assert!(!desk.save("a.tmx", &text).contains("renamed"));
        assert_eq!(desk.entity("a", "mine", ""), kept);
    }
    // The class lives on in another map.
    let desk = slimes();
    desk.save("b.tmx", &two_objects(["Slime"; 2], ["hp", "gold"], VALUES));
    desk.save("a.tmx", &two_objects(["Blob"; 2], ["hp", "gold"], VALUES));
    assert_eq!([desk.entity("a", "object-1", "/type"), desk.entity("b", "object-1", "/type")], ["Blob", "Slime"]);
}
