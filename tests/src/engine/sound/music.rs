//! Streams and cross-fades.

use weft_engine::content::ProjectFile;

use super::support::*;

/// Each is 3.2 seconds of 300 Hz, which is a whole number of cycles, and too long to be kept decoded.
const LONG_TONES: [(&str, &[u8]); 3] = [
    ("ogg", include_bytes!("tones/long.ogg")),
    ("mp3", include_bytes!("tones/long.mp3")),
    ("flac", include_bytes!("tones/long.flac")),
];

fn with_track(ending: &str, bytes: &[u8], repeat: bool) -> Hearing {
    let path = format!("assets/long.{ending}");
    let mut files = project(&format!("{{ components: {{ music: {{ track: '{path}', repeat: {repeat} }} }} }}"), &[]);
    files.insert(ProjectFile::new(&path, bytes));
    Hearing::of(files)
}

#[test]
fn a_long_track_is_streamed_in_each_format_and_loops_with_no_gap() {
    let wav = tone(300, 3.2);
    for (ending, bytes) in LONG_TONES.into_iter().chain([("wav", &wav[..])]) {
        let mut hearing = with_track(ending, bytes, true);
        hearing.mono(3.1);
        let seam = hearing.mono(0.2);
        // A gap, or a few samples too many, would put the two halves out of phase.
        assert!(share(&seam, 300) > 0.95, "{ending}: {}", share(&seam, 300));
        assert!(seam.chunks(160).all(|cycle| loudness(cycle) > 0.8 * LEVEL), "{ending}");
        if ["wav", "flac"].contains(&ending) {
            assert_no_click(&seam);
        }
        assert_eq!((hearing.mixer.decoded_bytes(), &hearing.faults[..]), (0, &[][..]));
    }
}

#[test]
fn a_streamed_track_that_does_not_repeat_ends_and_stays_ended() {
    let mut hearing = with_track("ogg", LONG_TONES[0].1, false);
    assert_pitch(&hearing.mono(3.25)[144_000..148_800], 300);
    assert_eq!(peak(&hearing.mono(0.5)), 0.0);
}

#[test]
fn a_stream_that_breaks_off_plays_until_then_and_is_reported_once() {
    let mut hearing = with_track("wav", &tone(300, 4.0)[..16_000], true);
    assert_pitch(&hearing.mono(0.2), 300);
    assert_eq!(hearing.faults, []);
    hearing.mono(0.5);
    assert_eq!(peak(&hearing.mono(1.0)), 0.0);
    let told = Vec::from_iter(hearing.faults.iter().map(ToString::to_string));
    assert!(
        told.len() == 1 && told[0].contains("long.wav") && told[0].contains("broke off: it ends too early"),
        "{told:?}"
    );
}

#[test]
fn a_damaged_stream_panics_nothing() {
    let mut random = fastrand::Rng::with_seed(7);
    for (ending, bytes) in LONG_TONES.into_iter().cycle().take(12) {
        let mut damaged = bytes.to_vec();
        for _ in 0..8 {
            damaged[random.usize(bytes.len() / 4..bytes.len())] = random.u8(..);
        }
        damaged.truncate(random.usize(bytes.len() / 2..=bytes.len()));
        let mut hearing = with_track(ending, &damaged, true);
        hearing.mono(0.1);
        assert!(hearing.mixer.record(3.3).iter().all(|sample| sample.abs() < 1.0));
        hearing.mono(0.1);
        assert!(hearing.faults.len() <= 1);
    }
}

#[test]
fn one_track_cross_fades_into_the_next_and_that_into_silence() {
    let keys = on_keys(&[
        ("up", "{ kind: 'set', field: 'music.track', value: 'assets/500.wav' }"),
        ("down", "{ kind: 'despawn' }"),
    ]);
    let mut hearing =
        Hearing::new(&format!("{{ components: {{ music: {{ track: 'assets/300.wav', fade: 1 }}, {keys} }} }}"), &[]);
    let first = hearing.mono(0.1);
    let (crossing, ending) = (hearing.tap("up").mono(1.1), hearing.tap("down").mono(1.1));
    let at = |samples: &[f32], seconds: f32| {
        let window = &samples[(seconds * RATE) as usize..][..2400];
        [share(window, 300), share(window, 500)]
    };
    assert_near(at(&first, 0.01), [1.0, 0.0]);
    assert_near(at(&crossing, 0.475), [0.71, 0.71]);
    assert_near(at(&crossing, 1.02), [0.0, 1.0]);
    assert_near(at(&ending, 0.475), [0.0, 0.71]);
    assert_near(at(&ending, 1.02), [0.0, 0.0]);
    assert_no_click(&[&first[200..], &crossing, &ending].concat());
}
