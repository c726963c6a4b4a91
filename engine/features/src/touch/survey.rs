//! Works out whether a menu shows, and which touch controls the top world needs.

use glam::Vec2;
use weft_content::{GAME_ID, GameSettings, InputBinding};
use weft_data::components::InputHold;
use weft_data::schema::{Entity, Name};
use weft_sim::{Game, InputUse};

use super::uses::input_use;
use crate::controls::{StickKind, TouchButton, TouchControls};
use crate::motion::skipping_actions;
use crate::ui::{Button, is_kept_off_menu};
use crate::visual::{Element, hides_itself, inherited_opacity};

/// A survey holds for this many ticks, unless the world or its menu changes.
const SURVEY_TICKS: u64 = 10;
const DIRECTIONS: [(&str, Vec2); 4] =
    [("left", Vec2::NEG_X), ("right", Vec2::X), ("up", Vec2::NEG_Y), ("down", Vec2::Y)];

/// What the top world needs of a host's devices.
#[derive(Default)]
pub struct WantedInput {
    /// Whether the player is in a menu.
    pub is_menu: bool,
    /// The looks of the touch controls.
    pub style: TouchControls,
    /// The stick, if one shows.
    pub stick: Option<StickPlan>,
    /// The buttons that show.
    pub buttons: Vec<TouchButton>,
    /// What a finger presses as the pointer.
    pub tap_actions: Vec<Name>,
}

/// What the stick on a touch screen can do.
#[derive(Clone, Copy)]
pub struct StickPlan {
    /// Whether it moves in any direction, and not only in four.
    pub is_free: bool,
    /// In the order of `DIRECTIONS`.
    gives: [bool; 4],
}

impl StickPlan {
    /// The actions that it gives, each with its direction.
    pub fn directions(self) -> impl Iterator<Item = (&'static str, Vec2)> {
        DIRECTIONS.into_iter().zip(self.gives).filter(|(_, gives)| *gives).map(|(direction, _)| direction)
    }

    /// 1 on each axis along which it moves, and else 0.
    pub fn axes(self) -> Vec2 {
        self.directions().fold(Vec2::ZERO, |axes, (_, direction)| axes.max(direction.abs()))
    }
}

/// Keeps a host's [`WantedInput`] up to date. It is no part of a game's state.
#[derive(Default)]
pub struct InputSurvey {
    wanted: WantedInput,
    /// The height of the stack and the name of its top, at the last survey.
    world: (usize, Name),
    /// The span of ticks, and the numbers of buttons, modal elements and holds, at the last survey.
    stamp: Option<(u64, [usize; 3])>,
    /// All that this world has read so far, so that the controls stay put while a hero is gone for a moment.
    seen: InputUse,
    /// The actions of `seen`, in the order in which they get their places.
    order: Vec<Name>,
}

impl InputSurvey {
    /// What the game needs now for the player in `seat`.
    pub fn wanted(&mut self, game: &Game, seat: u8) -> &WantedInput {
        let stack = game.stack();
        let world = (stack.len(), stack.last().copied().cloned().unwrap_or_default());
        if self.world != world {
            *self = Self { world, ..Self::default() };
        }
        let world = game.world();
        let modals = world.iter::<&Element>().filter(|(_, element)| element.modal && element.visible).count();
        let counts = [world.holders_of::<Button>().count(), modals, world.holders_of::<InputHold>().count()];
        let stamp = Some((game.tick() / SURVEY_TICKS, counts));
        if std::mem::replace(&mut self.stamp, stamp) != stamp {
            self.survey(game, seat);
        }
        &self.wanted
    }

    fn survey(&mut self, game: &Game, seat: u8) {
        let (program, world) = (game.program(), game.world());
        let (settings, root) = (&program.game, world.find(GAME_ID));
        // `game` is in every world, so what it reads does not tell a menu from a level.
        let is_of_game = |entity| world.lineage(entity).last() == root;
        let own = input_use(program, world, &|entity| world.obeys(entity, seat) && !is_of_game(entity));
        let is_steered = settings
            .actions
            .keys()
            .any(|action| own.actions.contains(action) && !matches!(action.as_str(), "pause" | "accept" | "click"));
        let is_marked_as_menu = program.worlds.get(&self.world.1).is_some_and(|spec| spec.menu);
        let is_menu = self.has_menu(game, seat, is_steered && !is_marked_as_menu);
        self.seen.add(&own);
        self.seen.add(&input_use(program, world, &|entity| world.obeys(entity, seat) && is_of_game(entity)));
        for action in settings.actions.keys() {
            if self.seen.actions.contains(action) && !self.order.contains(action) {
                self.order.push(action.clone());
            }
        }
        let style = TouchControls::of(world).map(|(_, style)| style.clone()).unwrap_or_default();
        self.wanted = WantedInput { is_menu, style, tap_actions: vec!["click".into()], ..WantedInput::default() };
        if self.wanted.style.enabled && !is_menu {
            self.plan_controls(game);
        }
        // A finger is the left mouse button for each action that has no control of its own.
        for action in settings.actions.keys().filter(|action| is_on_left_button(settings, action)) {
            let has_button = self.wanted.buttons.iter().any(|button| button.action == *action);
            if !is_menu && !has_button {
                self.wanted.tap_actions.push(action.clone());
            }
        }
    }

    /// Whether buttons show that the keys would work, and they are modal or nothing else is steered.
    fn has_menu(&self, game: &Game, seat: u8, is_steered: bool) -> bool {
        let world = game.world();
        let is_modal = |entity| world.get::<Element>(entity).is_some_and(|element| element.modal);
        let is_shown = |entity: Entity| {
            !hides_itself(world, entity)
                && inherited_opacity(world, entity).is_some()
                && !is_kept_off_menu(world, entity, game.program(), &self.world.1)
        };
        world.iter::<&Button>().any(|(entity, button)| {
            button.enabled
                && !button.pointer_only
                && world.obeys(entity, seat)
                && (!is_steered || world.lineage(entity).any(is_modal))
                && is_shown(entity)
        })
    }

    fn plan_controls(&mut self, game: &Game) {
        let (world, settings, style) = (game.world(), &game.program().game, &self.wanted.style);
        let skips = skipping_actions(world);
        let works = |action: &Name| {
            settings.actions.contains_key(action)
                && (skips.contains(action) || world.iter::<&InputHold>().all(|(_, hold)| hold.lets_pass(action)))
        };
        let is_used = |action: &Name| self.seen.actions.contains(action) || skips.contains(action);
        let gives = DIRECTIONS.map(|(action, _)| {
            let action = Name::new_static(action);
            let is_wanted = match style.stick {
                StickKind::Auto => is_used(&action) && !style.except.contains(&action),
                StickKind::Free | StickKind::FourWay => true,
                StickKind::None => false,
            };
            is_wanted && works(&action)
        });
        let is_free = style.stick == StickKind::Free || style.stick == StickKind::Auto && self.seen.reads_strength;
        let mut buttons: Vec<_> =
            style.buttons.iter().filter(|button| !button.only_if_used || is_used(&button.action)).cloned().collect();
        let pause = Name::new_static("pause");
        for action in self.order.iter().chain(&skips).chain([&pause]).filter(|_| style.automatic) {
            // Where the pointer aims, a tap must both aim and act.
            let is_tapped = action == "click" || self.seen.reads_pointer && is_on_left_button(settings, action);
            let has_control = DIRECTIONS.iter().any(|(direction, _)| action == direction)
                || buttons.iter().any(|button| button.action == *action);
            if !is_tapped && !has_control && !style.except.contains(action) {
                buttons.push(TouchButton { action: action.clone(), ..TouchButton::default() });
            }
        }
        buttons.retain(|button| works(&button.action));
        self.wanted.stick = gives.contains(&true).then_some(StickPlan { is_free, gives });
        self.wanted.buttons = buttons;
    }
}

fn is_on_left_button(settings: &GameSettings, action: &str) -> bool {
    settings.actions.get(action).is_some_and(|controls| controls.contains(&InputBinding::Mouse("left")))
}
