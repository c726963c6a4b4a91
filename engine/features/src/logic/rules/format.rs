//! What a rule is made of, as content writes it.

use glam::Vec2;
use weft_data::motion::Easing;
use weft_data::schema::{
    Color, Computed, Entity, Name, SequencePath, SoundPath, StoryPath, TypeName, Value, WorldName,
};
use weft_derive::Field;
use weft_sim::{CoverStyle, Transition};

use crate::logic::condition::Condition;
use crate::motion::{MAX_SPEED, MAX_TWEEN_REPEATS};

#[derive(Field, Clone)]
pub struct Rule {
    /// With a name, a subtype or an instance can change this rule and keep the others.
    pub name: Name,
    /// When off, it never runs.
    #[field(default = true)]
    pub enabled: bool,
    /// Only in one of these states. With none, in all.
    #[field(hint = State)]
    pub states: Vec<Name>,
    /// The message that it answers.
    #[field(hint = Handled)]
    pub on: Name,
    /// Only if the other party has this tag.
    #[field(hint = Tag)]
    pub by_tag: Name,
    /// Only if all of these hold.
    pub r#if: Vec<Condition>,
    /// What happens, in order.
    pub r#do: Vec<RuleAction>,
    /// What happens if a condition does not hold.
    pub r#else: Vec<RuleAction>,
}

#[derive(Field, Clone)]
pub enum RuleAction {
    Set {
        /// The field to write.
        #[field(hint = Field)]
        field: Name,
        /// Its new value.
        #[field(hint = Operand)]
        value: Computed<Value>,
    },
    Add {
        /// A number, a vector or a text.
        #[field(hint = Field)]
        field: Name,
        /// What is added. A negative number subtracts.
        #[field(default = Computed::Plain(Value::Int(1)), hint = Operand)]
        value: Computed<Value>,
    },
    Send {
        /// What it sends.
        #[field(hint = Message)]
        message: Computed<Name>,
        /// Named values that go with it.
        data: Computed<Value>,
        /// Who gets it. With neither this nor `to_tag`, the other party, or else this entity.
        to: Computed<Option<Entity>>,
        /// All entities with this tag get it.
        #[field(hint = Tag)]
        to_tag: Computed<Name>,
    },
    Emit {
        /// What it sends.
        #[field(hint = Message)]
        message: Computed<Name>,
        /// Named values that go with it.
        data: Computed<Value>,
        /// It stays below the nearest entity above with this tag. With none, the whole world gets it.
        #[field(hint = Tag)]
        scope: Computed<Name>,
    },
    Cancel,
    Spawn {
        /// What it makes.
        r#type: Computed<TypeName>,
        /// From this entity.
        offset: Computed<Vec2>,
    },
    Despawn,
    Sound {
        /// What it plays.
        sound: Computed<SoundPath>,
        /// 1 is as recorded.
        #[field(default = Computed::Plain(1.0), min = 0.0, max = MAX_VOLUME)]
        volume: Computed<f32>,
        /// 2 is an octave higher, and twice as fast.
        #[field(default = Computed::Plain(1.0), min = MIN_PITCH, max = MAX_PITCH)]
        pitch: Computed<f32>,
        /// It comes from this entity, and fades out this far from the middle of the view. With 0 its cue decides.
        #[field(min = 0.0, unit = "px")]
        range: Computed<f32>,
    },
    Rumble {
        /// From 0 to 1.
        #[field(default = Computed::Plain(0.5), min = 0.0, max = 1.0)]
        strength: Computed<f32>,
        /// How long the gamepad shakes.
        #[field(default = Computed::Plain(0.2), min = 0.0, max = 10.0, unit = "s")]
        seconds: Computed<f32>,
        /// Who feels it: the player whom this entity or the other party belongs to, or everyone.
        felt_by: RumbleAudience,
    },
    Goto {
        /// Where the game goes on.
        world: Computed<WorldName>,
        /// The entity there at which travellers arrive.
        #[field(hint = Id)]
        at: Computed<Name>,
        /// Named values for its `start`.
        data: Computed<Value>,
    },
    Push {
        /// What opens over this world, which pauses.
        world: Computed<WorldName>,
        /// Named values for its `start`.
        data: Computed<Value>,
    },
    Pop {
        /// What the entity that pushed this world gets with `resumed`.
        result: Computed<Value>,
    },
    Restart,
    NewGame {
        /// Where it begins, such as at the title screen. With none, in the first world.
        world: Computed<WorldName>,
    },
    Save {
        /// The saved game's name.
        #[field(default = default_slot())]
        slot: Computed<Name>,
        /// Named values that a menu can show without loading it.
        info: Computed<Value>,
    },
    Load {
        /// The saved game's name.
        #[field(default = default_slot())]
        slot: Computed<Name>,
    },
    DeleteSave {
        /// The saved game's name.
        #[field(default = default_slot())]
        slot: Computed<Name>,
    },
    Wait {
        /// Until the actions after it happen.
        #[field(default = Computed::Plain(1.0), min = 0.0, unit = "s")]
        seconds: Computed<f32>,
    },
    Enter {
        /// The state that these rules go into.
        #[field(hint = State)]
        state: Computed<Name>,
    },
    Tween {
        /// A number, a vector or a colour.
        #[field(hint = Field)]
        field: Name,
        /// Its value at the end.
        #[field(hint = Operand)]
        to: Computed<Value>,
        /// What is added by the end, on top of any other change.
        #[field(hint = Operand)]
        by: Computed<Value>,
        /// Its value at the start. With none, it starts from where it is.
        #[field(hint = Operand)]
        from: Computed<Value>,
        /// How long one way takes.
        #[field(default = Computed::Plain(0.5), min = 0.0, unit = "s")]
        seconds: Computed<f32>,
        /// How it speeds up and slows down.
        #[field(default = Computed::Plain(Easing::InOut))]
        ease: Computed<Easing>,
        /// Until it starts.
        #[field(min = 0.0, unit = "s")]
        delay: Computed<f32>,
        /// Each run goes there and back.
        yoyo: bool,
        /// How often it runs again after the first time.
        #[field(min = 0.0, max = MAX_TWEEN_REPEATS)]
        repeats: Computed<i64>,
        /// It repeats until it is stopped.
        forever: bool,
        /// The message to this entity at the end.
        #[field(hint = Message)]
        then: Computed<Name>,
        /// The actions after it happen at its end.
        wait: bool,
    },
    StopTween {
        /// The field whose tweens end. With none, all of this entity's do.
        #[field(hint = Field)]
        field: Name,
    },
    PlaySequence {
        /// What this entity plays. With none, it is that of its `sequencer`.
        sequence: Computed<SequencePath>,
        /// 2 is twice as fast.
        #[field(default = Computed::Plain(1.0), min = 0.0, max = MAX_SPEED)]
        speed: Computed<f32>,
        /// It goes from the end to the start.
        backwards: Computed<bool>,
        /// The message to this entity at the end.
        #[field(hint = Message)]
        then: Computed<Name>,
        /// The actions after it happen at its end.
        wait: bool,
    },
    StopSequence {
        /// The one that ends. With none, all that this entity plays do.
        sequence: Computed<SequencePath>,
    },
    SkipSequence {
        /// The one that goes to its end. With none, all that this entity plays do.
        sequence: Computed<SequencePath>,
    },
    AddComponent {
        /// What this entity gets, unless it has it.
        #[field(hint = Component)]
        component: Name,
        /// Values for the component's fields.
        #[field(hint = ComponentValues)]
        values: Computed<Value>,
    },
    RemoveComponent {
        /// What this entity loses.
        #[field(hint = Component)]
        component: Name,
    },
    AddTag {
        /// The tag that this entity gets.
        #[field(hint = Tag)]
        tag: Computed<Name>,
    },
    RemoveTag {
        /// The tag that this entity loses.
        #[field(hint = Tag)]
        tag: Computed<Name>,
    },
    Freeze {
        /// How long game time stands still, in real seconds.
        #[field(default = Computed::Plain(0.1), min = 0.0, unit = "s")]
        seconds: Computed<f32>,
    },
    Transition {
        /// How the view is covered.
        #[field(default = Computed::Plain(CoverStyle::Fade))]
        style: Computed<CoverStyle>,
        /// How long covering and uncovering take together.
        #[field(default = Computed::Plain(Transition::DEFAULT_SECONDS), min = 0.0, max = Transition::MAX_SECONDS, unit = "s")]
        seconds: Computed<f32>,
        /// What it is covered with.
        #[field(default = Computed::Plain(Color::hex(0)))]
        color: Computed<Color>,
    },
    Say {
        /// The line. A long one gets pages.
        #[field(hint = Template)]
        text: Computed<Name>,
        /// The name above it.
        #[field(hint = Template)]
        speaker: Computed<Name>,
        /// The actions after it happen once it has been read.
        wait: bool,
    },
    Talk {
        /// The Ink file.
        story: Computed<StoryPath>,
        /// Where it begins. With none, at the file's top or its first knot.
        #[field(hint = Knot)]
        knot: Computed<Name>,
        /// The actions after it happen at its end.
        wait: bool,
    },
}

#[derive(Field, Clone, Copy, PartialEq)]
pub enum RumbleAudience {
    Player,
    Everyone,
}

pub(super) const MAX_VOLUME: f32 = 4.0;
pub(super) const MIN_PITCH: f32 = 0.125;
pub(super) const MAX_PITCH: f32 = 8.0;

fn default_slot() -> Computed<Name> {
    Computed::Plain(Name::new_static("save"))
}

impl RuleAction {
    /// Whether the actions after it are put off.
    pub fn waits(&self) -> bool {
        matches!(self, Self::Wait { .. } | Self::Tween { wait: true, .. } | Self::PlaySequence { wait: true, .. })
            || matches!(self, Self::Say { wait: true, .. } | Self::Talk { wait: true, .. })
    }
}

impl Rule {
    pub fn answers(&self, message: &str) -> bool {
        self.on == message && self.enabled
    }

    /// Both lists of actions, each with its key.
    pub fn branches(&self) -> [(&'static str, &[RuleAction]); 2] {
        [("do", &self.r#do), ("else", &self.r#else)]
    }
}

/// The state that a list starts in unless its component names another. Rules that are off count, so that switching one
/// off changes nothing else.
pub(super) fn first_state(rules: &[Rule]) -> Option<&Name> {
    rules.iter().find_map(|rule| rule.states.first())
}
