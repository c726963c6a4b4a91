//! The edits that several parts of the sheet's tab make.

use weft_engine::prelude::Value;

use super::ranges::{self, MAX_FRAMES};
use crate::document::{AnimationStep, SymbolKind, WrittenAnimation, steps};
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
    let kind = SymbolKind::Animation(asset.path.clone());
    prompts::ask_name(workspace, kind, "New animation", &text, move |workspace, name| {
        workspace.try_edit(&format!("Add the animation {name}"), |draft| draft.set_animation_steps(&file, name, &steps))
    });
}

/// Gives an animation other steps. `verb` starts the name of the undo step, and the animation's name ends it.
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
    let name = &animation.name;
    workspace.edit(&format!("{verb} {name}"), |draft| draft.set_animation_steps(asset.file, name, steps));
}

/// Writes one setting of an animation, such as its rate.
pub fn set_key(
    workspace: &mut Workspace,
    asset: OpenAsset<'_>,
    label: &str,
    (animation, key): (&str, &str),
    value: Value,
) {
    workspace.edit(label, |draft| draft.set_member(asset.file, &steps(["animations", animation]), key, Some(value)));
}
