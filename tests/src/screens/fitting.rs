//! The screens fit small views, large text and long words.

use weft_engine::content::{PSEUDO_LANGUAGE, ProjectFile};
use weft_engine::features::Button;
use weft_engine::prelude::*;

use super::player::{at_title, new_project};
use crate::support::Play;

/// Nothing is wider than the view, and the keys bring each row into it.
fn assert_fits(play: &Play, view: Vec2, case: &str) {
    let mut play = play.clone();
    let (world, screen) = (play.game().world(), play.screens());
    let mut rows = 0;
    for (entity, _) in world.iter::<&Button>() {
        let id = world.id(entity).unwrap();
        let Some(area) = play.view_box(&id) else { continue };
        assert!(area.min.x >= 0.0 && area.max.x <= view.x, "{case}, {screen}: {id} is at {area:?}");
        assert!(area.size().min_element() >= 36.0, "{case}, {screen}: {id} is too small for a finger");
        rows += 1;
    }
    assert!(rows >= 2, "{case}, {screen}");
    for _ in 0..rows {
        let (before, id) = (play.selected_button(), play.tap("down").selected_button());
        let middle = play.view_box(&id).unwrap().center().y;
        // A press that selects nothing new scrolls on, past rows that are disabled.
        assert!(id == before || (0.0..view.y).contains(&middle), "{case}, {screen}: {id} is at {middle}");
    }
}

#[test]
fn each_screen_fits_each_view_at_each_size_of_text_and_in_the_stretched_language() {
    for (view, text_size, language) in [
        ([640, 360], 1, "en"),
        ([640, 360], 2, PSEUDO_LANGUAGE),
        ([320, 180], 1, PSEUDO_LANGUAGE),
        ([320, 180], 2, "en"),
        ([360, 640], 2, PSEUDO_LANGUAGE),
    ] {
        let mut files = new_project();
        let game = files.get("game.json").unwrap().text().unwrap();
        let game = game.replace(r#""display": {}"#, &format!("display: {{ text_size: {text_size} }}"));
        let game = game.replace(r#""language": {}"#, &format!("language: {{ code: '{language}' }}"));
        files.insert(ProjectFile::new("game.json", game.replace("[640, 360]", &format!("{view:?}"))));
        let case = format!("{view:?} at {text_size} in {language}");
        let fits = |play: &mut Play| assert_fits(play.run(2), Vec2::new(view[0] as f32, view[1] as f32), &case);
        let mut play = at_title(files, Saves::default());
        fits(&mut play);
        fits(play.tap("accept").tap("pause"));
        fits(play.go_down_to("save").tap("accept").tap("accept").run(9));
        fits(play.tap("accept"));
        fits(play.tap("pause").tap("pause").go_down_to("load").tap("accept"));
        fits(play.tap("pause").go_down_to("options").tap("accept"));
        fits(play.go_down_to("controls").tap("accept"));
        assert_eq!((play.screens(), play.log()), ("level pause options controls".into(), vec![]), "{case}");
    }
}
