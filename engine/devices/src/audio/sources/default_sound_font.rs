//! A tiny SoundFont, computed on demand, so that MIDI plays with nothing to download: one simple wave and envelope
//! for each General MIDI family, and a kit of drums.

use std::f32::consts::TAU;

/// One cycle of this many samples, at this rate, is the A at 440 Hz.
const CYCLE_SAMPLES: usize = 100;
const SAMPLE_RATE: u32 = 44_000;
const ROOT_KEY: u8 = 69;
/// The silence that the format asks for after each sample.
const PADDING_SAMPLES: usize = 46;

/// The format's generators, by number.
mod generator {
    pub const MOD_ENVELOPE_TO_PITCH: u16 = 7;
    pub const MOD_DECAY: u16 = 28;
    pub const MOD_SUSTAIN: u16 = 29;
    pub const ATTACK: u16 = 34;
    pub const DECAY: u16 = 36;
    pub const SUSTAIN: u16 = 37;
    pub const RELEASE: u16 = 38;
    pub const INSTRUMENT: u16 = 41;
    pub const KEY_RANGE: u16 = 43;
    pub const FIXED_PITCH_OFFSET: u16 = 51;
    pub const SAMPLE: u16 = 53;
    pub const LOOP_MODE: u16 = 54;
    pub const SCALE_TUNING: u16 = 56;
}

#[derive(Clone, Copy)]
enum Waveform {
    Sine,
    Triangle,
    Square,
    Saw,
    Pulse,
    Noise,
}

use Waveform::{Noise, Pulse, Saw, Sine, Square, Triangle};

const WAVES: [Waveform; 6] = [Sine, Triangle, Square, Saw, Pulse, Noise];
/// For each family: waveform, attack and decay in seconds, and the sustain in decibels below the peak.
const FAMILIES: [(Waveform, f32, f32, i16); 16] = [
    (Triangle, 0.003, 4.0, 90), // pianos
    (Sine, 0.002, 2.5, 90),     // bells and mallets
    (Square, 0.01, 1.0, 5),     // organs
    (Pulse, 0.003, 3.0, 90),    // guitars
    (Triangle, 0.004, 3.0, 4),  // basses
    (Saw, 0.06, 1.0, 6),        // strings
    (Saw, 0.15, 1.0, 7),        // ensembles
    (Saw, 0.02, 2.0, 5),        // brass
    (Pulse, 0.02, 2.0, 5),      // reeds
    (Sine, 0.03, 1.0, 1),       // pipes
    (Square, 0.004, 3.0, 6),    // synth leads
    (Triangle, 0.3, 1.0, 2),    // synth pads
    (Pulse, 0.1, 4.0, 12),      // synth effects
    (Pulse, 0.002, 2.0, 90),    // plucked
    (Sine, 0.001, 0.8, 90),     // percussive
    (Noise, 0.05, 3.0, 20),     // sound effects
];
/// First and last key, wave, semitones from the root, decay in seconds, and the pitch's drop in cents.
const DRUMS: [(u8, u8, Waveform, i16, f32, i16); 7] = [
    (0, 36, Sine, -36, 0.7, 2000),    // bass drums
    (37, 40, Noise, -12, 0.45, 0),    // snares and claps
    (41, 41, Sine, -26, 0.8, 900),    // low tom
    (42, 44, Noise, 12, 0.15, 0),     // closed hi-hats
    (45, 45, Sine, -19, 0.7, 900),    // mid tom
    (46, 59, Noise, 7, 1.4, 0),       // open hi-hat and cymbals
    (60, 127, Triangle, 0, 0.3, 400), // hand percussion
];

/// Generators, each with its amount.
type SoundFontZone = Vec<(u16, i16)>;

impl Waveform {
    fn samples(self) -> Vec<i16> {
        const HARMONICS: u8 = 14;
        const PEAK: f32 = 20_000.0;
        let mut noise = weft_sim::Random::from_state(0);
        let strength = |n: f32| match self {
            Sine | Noise => f32::from(n == 1.0),
            Triangle => (n * TAU / 4.0).sin() / (n * n),
            Square => (n % 2.0) / n * 0.7,
            Saw => 0.55 / n,
            Pulse => (n * TAU / 8.0).sin() / n * 0.7,
        };
        let tone = |at: usize| {
            (1..=HARMONICS)
                .map(f32::from)
                .map(|n| strength(n) * (TAU * n * at as f32 / CYCLE_SAMPLES as f32).sin())
                .sum::<f32>()
        };
        match self {
            Noise => (0..CYCLE_SAMPLES * 200).map(|_| (noise.between(-0.7, 0.7) * PEAK) as i16).collect(),
            _ => (0..CYCLE_SAMPLES * 2).map(|at| (tone(at) * PEAK) as i16).collect(),
        }
    }

    fn zone(self, envelope: &[(u16, i16)]) -> SoundFontZone {
        [envelope, &[(generator::LOOP_MODE, 1), (generator::SAMPLE, self as i16)]].concat()
    }
}

fn timecents(seconds: f32) -> i16 {
    (1200.0 * seconds.log2()) as i16
}

/// The zones of each instrument: the families, then the drums.
fn instruments() -> Vec<Vec<SoundFontZone>> {
    use generator::*;
    let family = |&(wave, attack, decay, sustain): &(Waveform, f32, f32, i16)| {
        vec![wave.zone(&[
            (ATTACK, timecents(attack)),
            (DECAY, timecents(decay)),
            (SUSTAIN, sustain * 10),
            (RELEASE, timecents(0.25 + attack)),
        ])]
    };
    let drum = |&(first, last, wave, pitch, decay, drop): &(u8, u8, Waveform, i16, f32, i16)| {
        let keys = (KEY_RANGE, i16::from_le_bytes([first, last]));
        let tuning = [
            keys,
            (SCALE_TUNING, 0),
            (FIXED_PITCH_OFFSET, pitch),
            (MOD_ENVELOPE_TO_PITCH, drop),
            (MOD_DECAY, timecents(0.06)),
            (MOD_SUSTAIN, 1000),
        ];
        wave.zone(&[&tuning[..], &[(DECAY, timecents(decay)), (SUSTAIN, 1000), (RELEASE, timecents(decay))]].concat())
    };
    FAMILIES.iter().map(family).chain([DRUMS.iter().map(drum).collect()]).collect()
}

/// A RIFF chunk.
fn chunk(id: &[u8], body: &[u8]) -> Vec<u8> {
    [id, &(body.len() as u32).to_le_bytes(), body].concat()
}

/// The numbers as 16-bit words.
fn words(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u16).to_le_bytes()).collect()
}

/// The header, zone and generator tables of presets or instruments, each with its closing record.
fn tables(owners: &[Vec<SoundFontZone>], header: impl Fn(usize, usize) -> Vec<u8>) -> [Vec<u8>; 3] {
    let [mut headers, mut zones, mut generators] = [const { Vec::new() }; 3];
    for (index, owned) in owners.iter().chain([&vec![vec![(0, 0)]]]).enumerate() {
        headers.extend([&[0; 20][..], &header(index, zones.len() / 4)].concat());
        for zone in owned {
            zones.extend(words(&[generators.len() / 4, 0]));
            generators
                .extend(zone.iter().flat_map(|(number, amount)| [number.to_le_bytes(), amount.to_le_bytes()].concat()));
        }
    }
    [headers, zones, generators]
}

/// The bytes of an SF2 file.
pub fn default_sound_font() -> Vec<u8> {
    const DRUM_BANK: usize = 128;
    let mut samples = Vec::new();
    let mut sample_headers = Vec::new();
    for wave in WAVES {
        let start = samples.len() as u32;
        samples.extend(wave.samples());
        let offsets_and_rate =
            [start, samples.len() as u32, start, samples.len() as u32, SAMPLE_RATE].map(u32::to_le_bytes);
        sample_headers
            .extend([&[0; 20][..], offsets_and_rate.as_flattened(), &[ROOT_KEY, 0], &words(&[0, 1])].concat());
        samples.extend([0; PADDING_SAMPLES]);
    }
    sample_headers.extend([0; 46]);
    let presets: Vec<_> = (0..=128).map(|program| vec![vec![(generator::INSTRUMENT, program / 8)]]).collect();
    let [phdr, pbag, pgen] = tables(&presets, |program, zone| {
        [words(&[program % 128, program / 128 * DRUM_BANK, zone]), vec![0; 12]].concat()
    });
    let [inst, ibag, igen] = tables(&instruments(), |_, zone| words(&[zone]));
    let parameters = [
        (b"phdr", phdr),
        (b"pbag", pbag),
        (b"pmod", vec![0; 10]),
        (b"pgen", pgen),
        (b"inst", inst),
        (b"ibag", ibag),
        (b"imod", vec![0; 10]),
        (b"igen", igen),
        (b"shdr", sample_headers),
    ];
    let list = |kind: &[u8], body: Vec<u8>| chunk(b"LIST", &[kind, &body].concat());
    let info = list(b"INFO", chunk(b"ifil", &words(&[2, 1])));
    let data = list(b"sdta", chunk(b"smpl", &samples.into_iter().flat_map(i16::to_le_bytes).collect::<Vec<_>>()));
    let parameters = list(b"pdta", parameters.iter().flat_map(|(id, body)| chunk(*id, body)).collect());
    chunk(b"RIFF", &[&b"sfbk"[..], &info, &data, &parameters].concat())
}
