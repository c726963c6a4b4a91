//! The table of easings, Bézier curves, and the values between two others.

use weft_engine::motion::{Easing, KeyCurve, blend};
use weft_engine::prelude::*;

use super::assert_near;
use crate::support::Play;

#[test]
fn every_easing_goes_from_exactly_0_to_exactly_1_with_no_gap() {
    for &easing in Easing::ALL {
        assert_eq!(Easing::from_name(easing.name()), Some(easing));
        assert_eq!([-1.0, 0.0, f32::NAN, 1.0, 9.0].map(|time| easing.at(time)), [0.0, 0.0, 0.0, 1.0, 1.0]);
        let steps =
            (0..1000).map(|step| (easing.at((step + 1) as f32 / 1000.0) - easing.at(step as f32 / 1000.0)).abs());
        assert!(easing == Easing::Step || steps.fold(0.0, f32::max) < 0.05, "{easing:?}");
    }
}

#[test]
fn the_easings_have_their_usual_values() {
    for (name, time, share) in [
        ("in_out", 0.25, 0.15625),
        ("sine_in", 0.5, 0.29289),
        ("quad_in_out", 0.25, 0.125),
        ("cubic_out", 0.5, 0.875),
        ("quart_in", 0.5, 0.0625),
        ("quint_in_out", 0.75, 0.984375),
        ("expo_out", 0.5, 0.96875),
        ("circ_out", 0.5, 0.86603),
        ("back_in", 0.5, -0.0877),
        ("back_in_out", 0.25, -0.09968),
        ("elastic_out", 0.5, 1.015625),
        ("elastic_in_out", 0.25, 0.01197),
        ("bounce_out", 0.5, 0.765625),
        ("bounce_out", 0.9, 0.988125),
    ] {
        assert_near(Easing::from_name(name).unwrap().at(time).into(), share);
    }
}

#[test]
fn a_bezier_curve_goes_by_its_time_and_not_by_its_parameter() {
    assert_near(KeyCurve::Bezier([0.25, 0.1, 0.25, 1.0]).at(0.5).into(), 0.8024);
    assert_near(KeyCurve::Bezier([0.0, 0.0, 1.0, 1.0]).at(0.3).into(), 0.3);
    assert_near(KeyCurve::Bezier([1.0, 1.0, 0.0, 0.0]).at(0.5).into(), 0.5);
}

#[test]
fn a_colour_fades_through_clear_without_darkening() {
    let between = |from: &str, to: &str, part| {
        let [from, to] = [from, to].map(|text| Value::Color(Color::parse(text).unwrap()));
        blend(&from, &to, part).unwrap().to_string()
    };
    assert_eq!(between("#ff8000", "#0000", 0.5), "#ff800080");
    assert_eq!(between("#0000", "#ff8000", 0.25), "#ff800040");
    assert_eq!(between("#ff8000", "#0000", 1.0), "#00000000");
    assert_eq!(between("#000", "#fff", 0.5), "#808080");
    assert_eq!(between("#000", "#fff", 1.2), "#ffffff");
}

#[test]
fn a_slide_takes_any_easing() {
    let mut play = Play::world("{ id: 'a', components: { slide: { by: [100, 0], seconds: 1, ease: 'cubic_out' } } }");
    assert_near(play.run(30).number("a.transform.position.x"), 87.5);
}
