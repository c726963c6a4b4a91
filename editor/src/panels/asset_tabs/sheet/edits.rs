//! The edits that several parts of the sheet's tab make.

use weft_engine::prelude::Value;

use super::ranges::{self, MAX_FRAMES};
use crate::document::{AnimationStep, ChangeWords, SymbolKind, WrittenAnimation, steps};
use crate::flows::assets::short_name;
use crate::flows::prompts;
use crate::panels::asset_tabs::parts::OpenAsset;
use crate::workspace::{UiError, Workspace};

/// Steps that show `frames` at the animation's rate.
pub fn plain_steps(frames: &[i64]) -> Vec<AnimationStep> {
    frames.iter().map(|frame| AnimationStep { frame: *frame, ..AnimationStep::default() }).collect()
}

/// Asks for the name of a new animation of `frames`, or with none of the first frame.
pub fn ask_new_animation(workspace: &mut Workspace, asset: OpenAsset<'_>, frames: &[i64]) {
    let frames = if frames.is_empty() { &[0] } else { &frames[..frames.len().min(MAX_FRAMES)] };
    let text = format!(
        "Of {} {}. An animator picks some names by itself, such as idle, run, jump and walk_up.",
        if frames.len() == 1 { "frame" } else { "frames" },
        ranges::format(frames)
    );
    let (file, steps) = (asset.file.clone(), plain_steps(frames));
    let (sheet, frames) = (short_name(asset.path).to_owned(), ranges::format(frames));
    let kind = SymbolKind::Animation(asset.path.clone());
    prompts::ask_name(workspace, kind, "New animation", &text, move |workspace, name| {
        workspace.try_edit(&format!("{sheet}: add animation {name} of {frames}"), |draft| {
            draft.set_animation_steps(&file, name, &steps)
        })
    });
}

/// Gives an animation other steps. Within a gesture, edits with one `verb` are one undo step.
pub fn set_steps(
    workspace: &mut Workspace,
    asset: OpenAsset<'_>,
    animation: &WrittenAnimation,
    verb: &str,
    steps: &[AnimationStep],
) {
    if steps.is_empty() || steps.len() > MAX_FRAMES.max(animation.steps.len()) {
        return workspace.shell_mut().show_error(UiError::FrameCount(MAX_FRAMES));
    }
    if let Some(change) = describe(&asset.part_name(&animation.name), animation, steps) {
        let name = &animation.name;
        workspace
            .edit_value(&format!("{verb} {name}"), change, |draft| draft.set_animation_steps(asset.file, name, steps));
    }
}

/// How `steps` differ from those of the animation, if they do.
fn describe(owner: &str, animation: &WrittenAnimation, steps: &[AnimationStep]) -> Option<ChangeWords> {
    let change = |name: &str, [from, to]: [String; 2]| {
        Some(ChangeWords::of_setting(owner, name, &Value::Text(from.into()), &Value::Text(to.into())))
    };
    let frames = [&animation.steps[..], steps].map(|steps| Vec::from_iter(steps.iter().map(|step| step.frame)));
    if frames[0] != frames[1] {
        return change("frames", frames.map(|frames| ranges::format(&frames)));
    }
    let (old, new) = animation.steps.iter().zip(steps).find(|(old, new)| old != new)?;
    if old.message != new.message {
        let message = |step: &AnimationStep| step.message.as_deref().unwrap_or("none").to_owned();
        return change(&format!("frame {} message", new.frame), [old, new].map(message));
    }
    let time = |step: &AnimationStep| match animation.seconds_of(step) {
        seconds if seconds.is_finite() => format!("{:.0} ms", seconds * 1000.0),
        _ => "for ever".into(),
    };
    change(&format!("frame {} from", new.frame), [old, new].map(time))
}

/// Changes one setting of an animation, such as its rate.
pub fn set_key(
    workspace: &mut Workspace,
    asset: OpenAsset<'_>,
    (animation, key): (&str, &str),
    from: Value,
    to: Value,
) {
    let change = ChangeWords::of_setting(&asset.part_name(animation), key, &from, &to);
    workspace.edit_value(&format!("Set the {key} of {animation}"), change, |draft| {
        draft.set_member(asset.file, &steps(["animations", animation]), key, Some(to))
    });
}
