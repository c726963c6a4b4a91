//! Random work on both sides, against a plain model of what must come of it.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::{Desk, map, object};

/// A map or a world: each cell's tile, and each object's place and gold.
#[derive(Clone, Debug, Default, PartialEq)]
struct Level {
    cells: [u32; 4],
    objects: BTreeMap<u32, [i64; 2]>,
}

impl Level {
    fn change(&mut self, random: &mut fastrand::Rng) {
        for _ in 0..random.usize(..4) {
            let id = random.choice(Vec::from_iter(self.objects.keys().copied()));
            match (random.u8(..5), id) {
                (0, Some(id)) => _ = self.objects.remove(&id),
                (1 | 2, Some(id)) => self.objects.get_mut(&id).unwrap()[random.usize(..2)] = random.i64(1..50),
                _ => self.cells[random.usize(..4)] = random.u32(..3),
            }
        }
    }

    fn to_map(&self, random: &mut fastrand::Rng) -> String {
        let chest =
            |(id, [x, gold]): (&u32, &[i64; 2])| object(*id, "Chest", *x, &[["gold", "int", &gold.to_string()]]);
        let mut objects = Vec::from_iter(self.objects.iter().map(chest));
        random.shuffle(&mut objects);
        map(&self.cells.map(|tile| tile.to_string()).join(","), &objects)
    }
}

/// The merged value, and whether the sides clash.
fn merged<T: PartialEq>([base, ours, theirs]: [T; 3], takes_theirs: bool, has_clash: &mut bool) -> T {
    let clashes = ours != base && theirs != base && ours != theirs;
    *has_clash |= clashes;
    if ours == base || clashes && takes_theirs { theirs } else { ours }
}

fn expected(sides: [&Level; 3], takes_theirs: bool, has_clash: &mut bool) -> Level {
    let cells = std::array::from_fn(|cell| merged(sides.map(|side| side.cells[cell]), takes_theirs, has_clash));
    let mut objects = BTreeMap::new();
    for id in sides.iter().flat_map(|side| side.objects.keys()) {
        let object = match sides.map(|side| side.objects.get(id).copied()) {
            [Some(base), Some(ours), Some(theirs)] => {
                Some([0, 1].map(|part| merged([base[part], ours[part], theirs[part]], takes_theirs, has_clash)))
            }
            whole => merged(whole, takes_theirs, has_clash),
        };
        objects.extend(object.map(|object| (*id, object)));
    }
    Level { cells, objects }
}

/// The project's names, which the designer changes now and then.
struct Names {
    world: String,
    field: String,
}

fn number_of(entity: &Json) -> Option<u32> {
    entity["id"].as_str()?.strip_prefix("object-")?.parse().ok()
}

fn read(desk: &Desk, Names { world, field }: &Names) -> Level {
    let mut level = Level::default();
    for (cell, tile) in desk.cells(world, "ground").as_str().unwrap_or_default().split_whitespace().enumerate() {
        level.cells[cell] = [".", "0,0", "1,0"].iter().position(|known| *known == tile).unwrap() as u32;
    }
    for entity in desk.json(&format!("worlds/{world}.json"), "/entities").as_array().unwrap() {
        let [x, gold] = [&entity["components"]["transform"]["position"][0], &entity["components"]["chest"][field]];
        level.objects.extend(number_of(entity).map(|id| (id, [x.as_i64().unwrap() - 1, gold.as_i64().unwrap()])));
    }
    level
}

fn write(desk: &Desk, Names { world, field }: &Names, level: &Level) {
    desk.paint(world, "ground", &level.cells.map(|tile| [".", "0,0", "1,0"][tile as usize]).join(" "));
    desk.edit_entities(world, |all| {
        all.retain(|entity| number_of(entity).is_none_or(|id| level.objects.contains_key(&id)));
        for entity in all {
            if let Some([x, gold]) = number_of(entity).map(|id| level.objects[&id]) {
                entity["components"]["transform"]["position"][0] = json!(x + 1);
                entity["components"]["chest"][field] = json!(gold);
            }
        }
    });
}

#[test]
fn importing_again_loses_nothing_that_either_side_did() {
    for seed in 0..6 {
        let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(seed));
        let mut names = Names { world: "a".into(), field: "gold".into() };
        let mut base = Level { cells: [1, 2, 0, 1], objects: (1..5).map(|id| (id, [id.into(), 1])).collect() };
        desk.save("a.tmx", &base.to_map(&mut random));
        for round in 0..6 {
            let (mut ours, mut theirs) = (read(&desk, &names), base.clone());
            ours.change(&mut random);
            write(&desk, &names, &ours);
            desk.edit_entities(&names.world, |all| {
                all.insert(random.usize(..=all.len()), json!({ "id": format!("own{round}") }))
            });
            if random.u8(..4) == 0 {
                let new = Names { world: format!("w{round}"), field: format!("f{round}") };
                desk.rename("world", &names.world, &new.world);
                desk.rename("field", &format!("chest.{}", names.field), &new.field);
                names = new;
            }
            theirs.change(&mut random);
            theirs.objects.insert(10 + round, [random.i64(1..50), 1]);

            let (takes_theirs, mut has_clash) = (random.bool(), false);
            let wanted = expected([&base, &ours, &theirs], takes_theirs, &mut has_clash);
            if has_clash {
                desk.refused("a.tmx", &theirs.to_map(&mut random));
                desk.import("a.tmx", &[if takes_theirs { "--overwrite" } else { "--keep" }]);
            } else {
                desk.save("a.tmx", &theirs.to_map(&mut random));
            }
            assert_eq!(read(&desk, &names), wanted, "seed {seed}, round {round}");
            assert_eq!(desk.ids(&names.world).matches("own").count(), round as usize + 1, "seed {seed}");
            base = theirs;
        }
        assert_eq!(desk.names_in("worlds").len(), 1);
        desk.check();
    }
}
