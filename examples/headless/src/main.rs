//! Asks the engine a designer's question: how wide a gap does the hero clear at each speed?

use weft_engine::prelude::*;

const WORLD: &str = r#"{ "entities": [
    { "id": "hero", "components": { "platformer": {} } },
    { "id": "floor", "components": { "transform": { "position": [0, 32] }, "collider": { "size": [9000, 32] } } }
] }"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let files = Files::from_iter([("game.json", r#"{ "start": "track" }"#), ("worlds/track.json", WORLD)]);
    let start = Game::new(&Engine::new(|_| {}).load(&files), &Start::default())?;
    for speed in [100.0, 200.0, 300.0] {
        // A clone is a cheap snapshot.
        println!("{speed} px/s: {:.0} px", leap(start.clone(), speed).ok_or("the hero never landed")?);
    }
    Ok(())
}

fn leap(mut game: Game, speed: f32) -> Option<f32> {
    let hero = game.world().find("hero")?;
    game.world_mut().get_mut::<Platformer>(hero)?.speed = speed;
    let position = |game: &Game| game.world().global_transform(hero).position;
    hold(&mut game, "right", 60);
    let from = position(&game);
    hold(&mut game, "jump", 5);
    (0..600).find_map(|_| {
        game.step();
        (position(&game).y >= from.y - 0.5).then(|| position(&game).x - from.x)
    })
}

fn hold(game: &mut Game, action: &str, ticks: usize) {
    let mut change = InputChange::default();
    change.press.push(action.into());
    game.input(&change);
    for _ in 0..ticks {
        game.step();
    }
}
