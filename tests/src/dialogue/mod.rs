//! Ink stories, and the box that shows them.

mod changed;
mod editing;
mod faults;
mod game;
mod ink;
mod reading;
mod slips;
mod state;
mod translating;

use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use crate::support::Play;

const STORY: &str = "assets/story.ink";
/// Nothing is typed out, so that one press is one page.
const GAME: (&str, &str) = (
    "game.json",
    "{ start: 'level', view: [640, 360], components: { score: {}, language: {}, talk_style: { typing_speed: 0 } } }",
);
const HERO: &str =
    "{ id: 'hero', tags: ['player'], components: { topdown: {}, collider: {}, health: { current: 5 } } }";

/// A hero beside `mara`, who has these components. She shows no prompt.
fn beside(components: &str, more: &[(&str, &str)]) -> Play {
    let mara = format!(
        "{{ id: 'mara', components: {{ transform: {{ position: [30, 0] }}, interactable: {{ prompt: '' }}, {components} }} }}"
    );
    let mut play = Play::with_more(&format!("{HERO}, {mara}"), &[&[GAME], more].concat());
    play.run(2);
    play
}

/// A talk that has just begun.
fn talking(ink: &str, more: &[(&str, &str)]) -> Play {
    let mut play = beside(&format!("talker: {{ story: '{STORY}' }}"), &[&[(STORY, ink)], more].concat());
    play.tap("accept");
    play
}

/// The blocks of text that are drawn, each with its entity.
fn blocks(game: &Game) -> Vec<(Entity, weft_engine::draw::TextBlock)> {
    let frame = game.render(&RenderOptions::default());
    let items = frame.passes.iter().flat_map(|pass| &pass.items);
    let block = |(entity, item): &(Entity, Item)| match &item.primitive {
        Primitive::Text(block) if !block.text.is_empty() => Some((*entity, (**block).clone())),
        _ => None,
    };
    items.filter_map(block).collect()
}

/// What the box shows, as `Name: line [choice] [choice]`.
fn shown(game: &Game) -> String {
    let (choices, texts): (Vec<_>, Vec<_>) =
        blocks(game).into_iter().partition(|(entity, _)| game.world().has_component(*entity, "button"));
    let texts: Vec<_> = texts.iter().map(|(_, block)| str::to_owned(&block.text)).collect();
    let choices = choices.iter().map(|(_, block)| format!(" [{}]", &*block.text));
    format!("{}{}", texts.join(": "), choices.collect::<String>())
}

fn is_talking(play: &Play) -> bool {
    play.count("talk_box") > 0
}

/// Each page from here to the talk's end, where the choices at `picks` are taken in turn.
fn read_on(play: &mut Play, picks: &[usize]) -> Vec<String> {
    let (mut pages, mut picks) = (Vec::new(), picks.iter());
    while is_talking(play) {
        assert!(pages.len() < 500, "it never ends: {:?}", &pages[..5]);
        pages.push(shown(play.game()));
        if play.game().world().iter::<&weft_engine::features::Button>().next().is_some() {
            let Some(&pick) = picks.next() else { break };
            play.run(15);
            (0..pick).for_each(|_| _ = play.tap("down"));
        }
        play.tap("accept");
    }
    pages
}

/// One more talk with `mara`.
fn again(play: &mut Play, picks: &[usize]) -> Vec<String> {
    read_on(play.tap("accept"), picks)
}

#[track_caller]
fn assert_tells(ink: &str, picks: &[usize], pages: &[&str]) {
    let mut play = talking(ink, &[]);
    let told = read_on(&mut play, picks);
    assert_eq!((told, play.faults()), (pages.iter().map(ToString::to_string).collect(), Vec::new()), "{ink}");
}

/// The problems of a project that uses the story.
fn problems(ink: impl AsRef<[u8]>, more: &[(&str, &str)]) -> Vec<String> {
    let world = format!("{{ entities: [{{ components: {{ talker: {{ story: '{STORY}' }} }} }}] }}");
    let mut files = crate::support::files(&[&[GAME, ("worlds/level.json", &world)], more].concat());
    files.set(STORY, ink);
    let program = Engine::new(|_| {}).load(&files);
    program.diagnostics.iter().filter(|found| !found.text.ends_with("has an error")).map(ToString::to_string).collect()
}
