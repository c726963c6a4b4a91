//! Starts a new project, and works its screens as a player does.

use std::sync::LazyLock;

use weft_engine::features::{screen_origin, title_screen};
use weft_engine::prelude::*;
use weft_engine::sim::{RenderOptions, Runner};

use crate::support::{Folder, Play, run};

/// The files of `weft new` with the platformer.
pub fn new_project() -> Files {
    static FILES: LazyLock<Files> = LazyLock::new(|| {
        let folder = Folder::new(&[]);
        assert_eq!(run("weft", &["new", &folder.file("Night Run"), "--template", "platformer"]).0, 0);
        Files::read(&folder.path().join("Night Run")).unwrap()
    });
    FILES.clone()
}

/// The game as a player starts it.
pub fn at_title(files: Files, saves: Saves) -> Play {
    let mut play = Play::with(&Engine::new(|_| {}), files);
    let start = Start::in_world(&title_screen(play.game().program()).unwrap());
    play.runner = Runner::new(Game::new(play.game().program(), &start).unwrap(), saves, None);
    play.run(2);
    play
}

/// A new game, paused.
pub fn paused(saves: Saves) -> Play {
    let mut play = at_title(new_project(), saves);
    play.pick("new_game").run(70).tap("pause").run(1);
    play
}

impl Play {
    /// The stack of worlds, without the folder `screens`.
    pub fn screens(&self) -> String {
        Vec::from_iter(self.game().stack().iter().map(|name| name.trim_start_matches("screens/"))).join(" ")
    }

    /// An entity's box in the view, unless it is hidden.
    pub fn view_box(&self, id: &str) -> Option<Rect> {
        let (world, frame) = (self.game().world(), self.game().render(&RenderOptions::default()));
        let entity = world.find(id)?;
        let (root, origin) = screen_origin(world, entity, self.game().program().game.view)?;
        let lineage = world.lineage(entity).take_while(|above| Some(*above) != world.parent(root));
        let center: Vec2 = lineage.map(|above| Some(frame.arrangement.get(above)?.center)).sum::<Option<_>>()?;
        Some(Rect::centered(origin + center, frame.arrangement.get(entity)?.size))
    }

    /// Clicks a button with the pointer.
    #[track_caller]
    pub fn pick(&mut self, id: &str) -> &mut Self {
        let Some(area) = self.view_box(id) else { panic!("{} does not show {id}", self.screens()) };
        self.move_pointer(area.center()).tap("click").run(2)
    }

    /// Goes down to a button with the keys.
    #[track_caller]
    pub fn go_down_to(&mut self, id: &str) -> &mut Self {
        assert!((0..30).any(|_| self.selected_button() == id || self.tap("down").selected_button() == id), "{id}");
        self
    }
}
