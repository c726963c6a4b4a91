//! Several imports in one project, and the designer's own files.

use serde_json::json;

use super::{Desk, TILESET, layer, map, map_of, object};
use crate::engine::drawing::{BLUE, RED, png};

const GREEN: [u8; 4] = [0, 255, 0, 255];

#[test]
fn maps_and_images_of_one_name_each_keep_their_own_whatever_the_letter_case() {
    let desk = Desk::new();
    let sources = [("forest/map.tmx", "map", GREEN), ("cave/map.tmx", "map-2", BLUE), ("sea/MAP.tmx", "MAP-3", RED)];
    for _ in 0..2 {
        for (source, _, color) in sources {
            desk.0.write(&format!("{}/tiles.png", source.split_once('/').unwrap().0), png(2, &[color; 2]));
            desk.save(source, &map("1,0,0,0", &[]));
        }
        assert_eq!(sources.map(|(_, world, _)| desk.color(world)), [GREEN, BLUE, RED]);
        assert_eq!((desk.names_in("assets").len(), desk.names_in("imports").len()), (6, 3));
    }
    assert_ne!(desk.json("worlds/map.json", "/map/name"), desk.json("worlds/map-2.json", "/map/name"));
    desk.check();
}

#[test]
fn an_image_that_two_maps_share_follows_its_source_and_a_mere_twin_parts_when_it_changes() {
    let desk = Desk::new();
    desk.0.write("twin/tiles.png", png(2, &[RED, BLUE]));
    desk.save("a.tmx", &map("1,0,0,0", &[]));
    let said = desk.save("b.tmx", &map("1,0,0,0", &[]));
    assert!(said.contains("1 tile, 1 world") && !said.contains("tileset"), "{said}");
    // Whichever map is imported, and however far behind it is.
    for (source, color) in [("a.tmx", GREEN), ("b.tmx", BLUE), ("a.tmx", RED)] {
        desk.0.write("tiles.png", png(2, &[color, BLUE]));
        desk.import(source, &[]);
        assert_eq!((["a", "b"].map(|world| desk.color(world)), desk.names_in("assets").len()), ([color; 2], 2));
    }

    desk.save("twin/c.tmx", &map("1,0,0,0", &[]));
    assert_eq!(desk.names_in("assets").len(), 2);
    desk.edit("assets/tiled/tiles.tileset.json", |tileset| {
        tileset["tiles"] = json!({ "0,0": { "collision": "solid" } })
    });
    desk.0.write("twin/tiles.png", png(2, &[GREEN; 2]));
    desk.import("twin/c.tmx", &[]);
    assert_eq!(["a", "b", "c"].map(|world| desk.color(world)), [RED, RED, GREEN]);
    assert_eq!(desk.json("assets/tiled/tiles-2.tileset.json", "/tiles/0,0/collision"), "solid");

    // What one map drops stays for the other.
    desk.save("a.tmx", &map_of(&[]));
    assert_eq!(desk.color("b"), RED);
    desk.check();
}

#[test]
fn a_tileset_file_is_shared_as_it_changes_and_tilesets_inside_maps_are_not() {
    let desk = Desk::new();
    let tagged = |tag: &str| TILESET.replace("</tileset>", &format!(r#"<tile id="0" type="{tag}"/></tileset>"#));
    let with = |tileset: &str| map_of(&[tileset, &layer(1, "ground", "1,0,0,0")]);
    let tag = |world| {
        desk.json(desk.entity(world, "ground", "/components/tilemap/tilesets/0").as_str().unwrap(), "/tiles/0,0/tags/0")
    };
    desk.0.write("t.tsx", tagged("ice"));
    desk.save("a.tmx", &with(r#"<tileset firstgid="1" source="t.tsx"/>"#));
    desk.0.write("t.tsx", tagged("lava"));
    desk.save("b.tmx", &with(r#"<tileset firstgid="1" source="t.tsx"/>"#));
    desk.save("c.tmx", &with(&tagged("lava")));
    desk.save("c.tmx", &with(&tagged("mud")));
    assert_eq!(["a", "b", "c"].map(tag), ["lava", "lava", "mud"]);
}

#[test]
fn the_picture_of_a_tile_object_follows_its_shared_tileset() {
    let desk = Desk::new();
    desk.0.write("t.tsx", TILESET);
    let bush = super::things(&[r#"<object id="1" gid="1" x="0" y="1" width="1" height="1"/>"#.into()]);
    for source in ["a.tmx", "b.tmx"] {
        desk.save(source, &map_of(&[r#"<tileset firstgid="1" source="t.tsx"/>"#, &bush]));
    }
    let assets = desk.names_in("assets");
    desk.0.write("tiles.png", png(2, &[GREEN; 2]));
    assert!(desk.import("a.tmx", &[]).ends_with("again: changed 2 images\n"));
    assert!(desk.import("b.tmx", &[]).ends_with("nothing has changed\n") && desk.names_in("assets") == assets);
}

#[test]
fn a_shared_class_widens_and_a_property_that_cannot_be_joined_keeps_a_field_of_its_own() {
    let desk = Desk::new();
    let chest = |properties: &[[&str; 3]]| map("0,0,0,0", &[object(1, "Chest", 0, properties)]);
    let fields = || {
        let all = desk.json("components/chest.json", "/fields");
        let mut fields = Vec::from_iter(
            all.as_object().unwrap().iter().map(|(name, field)| format!("{name}:{}", field["type"].as_str().unwrap())),
        );
        fields.sort();
        fields.join(" ")
    };
    desk.save("a.tmx", &chest(&[["gold", "int", "2"], ["key", "int", "1"]]));
    desk.save("b.tmx", &chest(&[]));
    assert_eq!(desk.json("entities/Chest.json", "/components"), json!({ "chest": {} }));
    let said = desk.save("c.tmx", &chest(&[["gold", "float", "1.5"], ["key", "string", "red"]]));
    assert!(said.contains("`key` comes in as `chest.key_2`"), "{said}");
    assert_eq!(fields(), "gold:float key:int key_2:text");
    assert_eq!(desk.entity("c", "object-1", "/components/chest"), json!({ "gold": 1.5, "key_2": "red" }));

    desk.save("a.tmx", &chest(&[["gold", "int", "3"]]));
    assert_eq!(fields(), "gold:float key_2:text");
    desk.save("a.tmx", &chest(&[["gold", "bool", "true"]]));
    assert_eq!(fields(), "gold:float gold_2:bool key_2:text");
    assert_eq!(desk.entity("a", "object-1", "/components/chest"), json!({ "gold_2": true }));
    assert_eq!(desk.names_in("entities"), ["Chest.json"]);
    desk.check();
}

#[test]
fn the_designers_own_files_are_never_replaced_unasked() {
    let desk = Desk::new();
    desk.write("game.json", "{ id: 'abc', start: 'own' }");
    desk.write("worlds/own.json", "{}");
    desk.write("entities/coin.json", "{ tags: ['mine'] }");
    desk.write("entities/Bat.json", "{ tags: ['mine'] }");
    desk.write("assets/Tiled/tiles.png", png(2, &[GREEN; 2]));
    let own = desk.files();
    let said = desk.refused("a.tmx", &map("1,0,0,0", &[object(1, "Coin", 0, &[]), object(2, "Bat", 0, &[])]));
    assert!(said.contains("entities/Bat.json") && !said.contains("png"), "{said}");
    desk.import("a.tmx", &["--keep-both"]);
    assert!(own.iter().all(|(path, bytes)| desk.files()[path] == *bytes));
    assert_eq!(["object-1", "object-2"].map(|id| desk.entity("a", id, "/type")), ["Coin-2", "Bat-2"]);
    assert_eq!(desk.names_in("assets/Tiled"), ["tiles-2.png", "tiles.png", "tiles.tileset.json"]);
    assert_eq!(desk.color("a"), RED);
}
