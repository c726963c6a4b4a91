//! The mixer with no device, rendering into memory.

use std::convert::Infallible;
use std::sync::mpsc::{Sender, channel};

use kira::backend::{Backend, Renderer};
use weft_content::{Content, Diagnostic};
use weft_data::draw::{Sound, Soundscape};

use super::error::MixerError;
use super::mixer::Mixer;

/// A kira backend that sends the renderer to our code, in place of a device.
struct OfflineBackend(Sender<Renderer>);

impl Backend for OfflineBackend {
    type Settings = Sender<Renderer>;
    type Error = Infallible;

    fn setup(sender: Self::Settings, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(sender), OfflineMixer::SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        _ = self.0.send(renderer);
        Ok(())
    }
}

/// Renders what a game would sound like, into samples.
pub struct OfflineMixer {
    mixer: Mixer<OfflineBackend>,
    renderer: Renderer,
}

impl OfflineMixer {
    /// Samples per second.
    pub const SAMPLE_RATE: u32 = 48_000;

    /// A mixer on which nothing plays yet.
    pub fn new() -> Result<Self, MixerError> {
        let (sender, renderers) = channel();
        let mixer = Mixer::new(sender)?;
        Ok(Self { mixer, renderer: renderers.try_recv().map_err(MixerError::backend)? })
    }

    /// Starts `sounds`, and sets the music, the loops and the buses to the soundscape's. Returns each problem once.
    pub fn play(&mut self, content: &Content, soundscape: &Soundscape, sounds: &[Sound]) -> Vec<Diagnostic> {
        self.mixer.play(content, soundscape, sounds)
    }

    /// Renders the next `seconds`, in mono.
    pub fn record(&mut self, seconds: f32) -> Vec<f32> {
        let mut samples = vec![0.0; (seconds * Self::SAMPLE_RATE as f32) as usize];
        self.renderer.on_start_processing();
        self.renderer.process(&mut samples, 1);
        samples
    }

    /// Renders the next `seconds`, as pairs of a left and a right sample.
    pub fn record_stereo(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        let mut frames = vec![[0.0; 2]; (seconds * Self::SAMPLE_RATE as f32) as usize];
        self.renderer.on_start_processing();
        self.renderer.process(frames.as_flattened_mut(), 2);
        frames
    }

    /// Pauses or resumes everything that is playing. Nothing starts during a pause.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.mixer.set_paused(is_paused);
    }

    /// The size of the short sounds that are kept decoded.
    pub fn decoded_bytes(&self) -> usize {
        self.mixer.decoded_bytes()
    }
}
