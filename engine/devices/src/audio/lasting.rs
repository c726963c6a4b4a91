//! Keeps the voices of the music and of the loops in step with what each frame wants.

use weft_content::Content;
use weft_data::draw::{LoopingSound, MusicTrack};
use weft_data::schema::{Entity, Name};

use super::buses::VolumeGroup;
use super::studio::{SoundStudio, SoundTake, VoiceRequest};
use super::voice::{VoiceLevels, crowd_factor};

struct PlayingMusic {
    take: SoundTake,
    repeats: bool,
}

struct PlayingLoop {
    take: SoundTake,
    entity: Entity,
    bus: Name,
}

#[derive(Default)]
pub(super) struct LastingSounds {
    music: Option<PlayingMusic>,
    loops: Vec<PlayingLoop>,
}

impl LastingSounds {
    /// Keeps the music playing if it is still the wanted track, and else cross-fades to that.
    pub fn follow_music(&mut self, studio: &mut SoundStudio, content: &Content, wanted: Option<&MusicTrack>) {
        let Some(track) = wanted else {
            self.music = None;
            return;
        };
        let levels = VoiceLevels { gains: [track.volume; 2], pitch: 1.0 };
        if let Some(playing) = &mut self.music {
            playing.take.set_fade_out(track.fade);
            if playing.repeats == track.repeat && playing.take.is_of(content, &track.path) {
                return playing.take.set_levels(levels);
            }
        }
        let takes_over = self.music.as_ref().is_some_and(|playing| playing.take.is_sounding());
        let request = VoiceRequest {
            path: &track.path,
            bus: "",
            group: VolumeGroup::Music,
            levels,
            repeats: track.repeat,
            starts_anywhere: false,
            // After silence a track starts at once, so that its first note is whole.
            fade_in_seconds: Some(track.fade).filter(|fade| takes_over && *fade > 0.0),
        };
        self.music = studio.start(content, &request).map(|mut take| {
            take.set_fade_out(track.fade);
            PlayingMusic { take, repeats: track.repeat }
        });
    }

    /// Gives each wanted loop a voice, and fades out the others.
    pub fn follow_loops(&mut self, studio: &mut SoundStudio, content: &Content, wanted: &[LoopingSound]) {
        let mut old = std::mem::take(&mut self.loops);
        let mut claim = |heard: &LoopingSound, needs_same_entity: bool| {
            let index = old.iter().position(|playing| {
                (playing.entity == heard.entity || !needs_same_entity)
                    && playing.bus == heard.bus
                    && playing.take.is_of(content, &heard.path)
            });
            index.map(|index| old.swap_remove(index).take)
        };
        let own: Vec<_> = wanted.iter().map(|heard| claim(heard, true)).collect();
        for (heard, own) in wanted.iter().zip(own) {
            let equals = || wanted.iter().filter(|other| other.path == heard.path);
            let factor = crowd_factor(equals().map(|other| other.gains));
            let levels = VoiceLevels { gains: heard.gains, pitch: heard.pitch }.scaled(factor, 1.0);
            let request = VoiceRequest {
                path: &heard.path,
                bus: &heard.bus,
                group: VolumeGroup::Effects,
                levels,
                repeats: true,
                starts_anywhere: equals().count() > 1,
                fade_in_seconds: Some(heard.fade),
            };
            // A load or a change of world numbers the entities anew, so a voice whose entity is gone passes to an equal
            // loop.
            let take = own.or_else(|| claim(heard, false)).or_else(|| studio.start(content, &request));
            if let Some(mut take) = take {
                take.set_levels(levels);
                take.set_fade_out(heard.fade);
                self.loops.push(PlayingLoop { take, entity: heard.entity, bus: heard.bus.clone() });
            }
        }
    }
}
