//! The box: pages, typing, choices, portraits, and a box of the designer's own.

use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use super::{GAME, STORY, beside, blocks, is_talking, read_on, shown, talking};
use crate::support::{Play, repository};

fn with_game(components: &str) -> String {
    GAME.1.replace("talk_style: { typing_speed: 0 }", components)
}

#[test]
fn a_long_line_gets_pages_that_fit_at_any_size_and_loses_no_word() {
    let words = Vec::from_iter((0..120).map(|number| format!("word{number}"))).join(" ");
    let mut counts = Vec::new();
    for (text, size) in [(words.clone(), 1.0), (words, 2.0), ("勇者".repeat(150), 1.0), ("x".repeat(400), 1.0)] {
        let game = with_game(&format!("talk_style: {{ typing_speed: 0 }}, display: {{ text_size: {size} }}"));
        let mut files = talking("x", &[("game.json", &game)]).files;
        files.set(STORY, &text);
        let program = Engine::new(|_| {}).load(&files);
        let mut play = talking("x", &[]);
        play.runner.game = Game::new(&program, &Start::default()).unwrap();
        let mut pages = Vec::new();
        while is_talking(play.run(2).tap("accept")) {
            let (_, block) = blocks(play.game()).pop().unwrap();
            assert!(block.line_count() <= 3 && block.extent().x <= 620.0, "{} {}", block.line_count(), block.extent());
            pages.push(str::to_owned(&block.text));
        }
        assert_eq!(pages.concat().replace(' ', ""), text.replace(' ', ""));
        counts.push(pages.len());
    }
    assert!(counts[0] > 2 && counts[1] > counts[0], "{counts:?}");
}

#[test]
fn markup_goes_on_across_pages_and_a_value_is_never_markup() {
    let mut play = talking(
        &format!("VAR name = \"[b]Al[/b] \\{{game.score.points\\}}\"\n{{name}}\n[b]{}[/b]", "long ".repeat(70)),
        &[],
    );
    assert_eq!(shown(play.game()), "[b]Al[/b] {game.score.points}");
    let (_, second_page) = blocks(play.tap("accept").tap("accept").game()).pop().unwrap();
    assert!(second_page.text.starts_with("long") && second_page.text.span_at(0).unwrap().style.is_bold);
}

#[test]
fn a_press_finishes_the_typing_and_the_choices_come_only_then() {
    let mut play = talking("A line that takes a while.\nSame.\nSame.\n* [Yes] Good.", &[("game.json", &with_game(""))]);
    let is_whole = |play: &Play| blocks(play.game()).iter().all(|(_, block)| block.shown >= block.text.len());
    assert!(!is_whole(play.run(3)) && is_whole(play.tap("accept")));
    assert!(!is_whole(play.tap("click")) && is_whole(play.run(20)));
    assert!(!is_whole(play.tap("jump")) && shown(play.game()) == "Same.");
    assert_eq!(shown(play.tap("accept").run(2).game()), "Same. [Yes]");
    assert_eq!(shown(play.run(15).tap("jump").game()), "Good.");
}

#[test]
fn a_choice_is_clicked_and_a_click_beside_it_chooses_nothing() {
    let mut play = talking("Well?\n* [A] First\n* [B] Second", &[]);
    play.run(15).input(|change| change.pointer = Some(Vec2::new(20.0, 20.0))).tap("click");
    assert_eq!(shown(play.game()), "Well? [A] [B]");
    let frame = play.game().render(&RenderOptions::default());
    let mut items = frame.passes.iter().flat_map(|pass| &pass.items);
    let label = items.find(|(_, item)| matches!(&item.primitive, Primitive::Text(block) if &*block.text == "B"));
    let center = label.unwrap().1.bounds().center();
    assert_eq!(shown(play.input(|change| change.pointer = Some(center)).tap("click").game()), "Second");
}

#[test]
fn a_speaker_has_his_portrait_and_colour_and_a_mood_its_frame() {
    let speakers = "talk_style: { typing_speed: 0 }, speakers: { list: [
        { name: 'mara', portrait: 'assets/face.png', color: '#ff0000' }, { name: 'Mara', mood: 'sad', frame: 2 }] }";
    let mut files = talking("Mara: A\nMara (sad): B\nMara (odd): C\nNobody: D", &[]).files;
    files.set("game.json", with_game(speakers));
    files.set("assets/face.png", std::fs::read(repository().join("content/assets/keep/key.png")).unwrap());
    let mut play = Play::with(&Engine::new(|_| {}), files);
    let mut look = || {
        let world = play.run(2).tap("accept").game().world();
        let portrait =
            world.iter::<&Sprite>().find(|(_, sprite)| sprite.image.0.is_some()).map(|(_, sprite)| sprite.frame);
        (portrait, world.iter::<&Text>().any(|(_, text)| text.color == Color::hex(0xff0000)))
    };
    assert_eq!([look(), look(), look(), look()], [(Some(0), true), (Some(2), true), (Some(0), true), (None, false)]);
}

#[test]
fn a_box_of_ones_own_takes_the_place_of_the_ready_made_one() {
    let own = "{ tags: ['bubble'], components: { transform: { position: [70, 100] }, layout: {} }, children: {
        line: { components: { text: { width: 90 }, talk_part: { role: 'line' } } },
        answers: { components: { layout: {}, talk_part: { role: 'choices' } } } } }";
    let mara = "talker: { story: 'assets/story.ink' }, talk_style: { box_type: 'bubble', lines: 1, typing_speed: 0 }";
    let files = [(STORY, "Mara: Some words more words\n* [Ok]"), ("entities/bubble.json", own)];
    let mut play = beside(mara, &files);
    let world = play.tap("accept").game().world();
    assert_eq!(world.global_transform(world.tagged("bubble").next().unwrap()).position, Vec2::new(100.0, 100.0));
    assert_eq!(read_on(&mut play, &[0]), ["Some words", "more words [Ok]"]);

    let mut play = beside(mara, &[files[0], ("entities/bubble.json", "{}")]);
    assert!(!is_talking(play.tap("accept")) && play.faults()[0].contains("needs a `text` with a `talk_part`"));
}

#[test]
fn a_press_just_after_the_choices_have_come_takes_none() {
    let mut play = talking("Will you give me all your money?\n* [Yes] A\n* [No] B", &[("game.json", &with_game(""))]);
    play.run(4).tap("accept").run(2);
    assert!(shown(play.tap("accept").tap("jump").game()).ends_with("[Yes] [No]"));
    assert_eq!(shown(play.clone().tap("down").tap("accept").game()), "B");
    assert_eq!(shown(play.run(12).tap("accept").game()), "A");
}

/// The bounds of each thing that is drawn for these entities.
fn drawn_by(play: &Play, is_it: impl Fn(Entity) -> bool) -> Vec<Rect> {
    let frame = play.game().render(&RenderOptions::default());
    let items = frame.passes.iter().flat_map(|pass| &pass.items);
    items.filter(|(entity, _)| is_it(*entity)).map(|(_, item)| item.bounds()).collect()
}

#[test]
fn choices_get_the_room_that_the_line_leaves_and_a_bar_if_that_is_too_little() {
    let game = with_game("talk_style: { typing_speed: 0 }, display: { text_size: 2 }");
    let [few, many] = [3, 11].map(|count| {
        let play = talking(&format!("Ada: Hello.\n{}", "* [Choice]\n".repeat(count)), &[("game.json", &game)]);
        let list = drawn_by(&play, |entity| play.game().world().has_component(entity, "scroll"));
        (list.iter().any(|part| part.size().x < 10.0 && part.size().y > 20.0), list[0].size().y)
    });
    assert!(!few.0 && many.0 && many.1 > 180.0, "{few:?} {many:?}");
}

#[test]
fn choices_with_no_line_have_no_empty_box() {
    let mut play = talking("* [Go] Gone.", &[]);
    let widest = |play: &Play| {
        let panels = drawn_by(play, |entity| play.game().world().has_component(entity, "layout"));
        panels.iter().map(|panel| panel.size().x).fold(0.0, f32::max)
    };
    assert!(widest(&play) < 300.0);
    assert!(widest(play.run(15).tap("accept")) > 600.0 && shown(play.game()) == "Gone.");
}
