//! A gamepad's motors, through the browser's Gamepad API. gilrs has no force feedback there, and `web-sys` has it only
//! among its unstable bindings, so it is called by name.

use js_sys::wasm_bindgen::{JsCast, JsValue};
use js_sys::{Array, Function, Object, Reflect};

use crate::view::gamepads::with_gamepad;

/// Browsers refuse a longer effect.
const MAX_MILLISECONDS: f64 = 5000.0;

/// A running rumble. Dropping it stops the motors.
pub struct WebMotor {
    actuator: JsValue,
}

impl WebMotor {
    /// `None` if the gamepad is gone, or it or the browser cannot rumble.
    pub fn start(pad: usize, strength: f32, seconds: f64) -> Option<Self> {
        // gilrs does not tell the browser's index, so the gamepad is found by its name and its rank among its namesakes.
        let (name, rank) = with_gamepad(pad, |gilrs, id| {
            let name = gilrs.gamepad(id).os_name().to_owned();
            let rank =
                gilrs.gamepads().filter(|(_, other)| other.os_name() == name).position(|(other, _)| other == id)?;
            Some((name, rank))
        })?;
        let all = Array::from(&call(&member(&js_sys::global(), "navigator")?, "getGamepads", &Array::new())?);
        let has_name = |gamepad: &JsValue| member(gamepad, "id").and_then(|id| id.as_string()).as_ref() == Some(&name);
        let actuator = member(&all.iter().filter(has_name).nth(rank)?, "vibrationActuator")?;

        let effect = Object::new();
        let (duration, strength) = ((seconds * 1000.0).min(MAX_MILLISECONDS), f64::from(strength));
        for (key, value) in [("duration", duration), ("strongMagnitude", strength), ("weakMagnitude", strength)] {
            Reflect::set(&effect, &JsValue::from_str(key), &JsValue::from_f64(value)).ok()?;
        }
        call(&actuator, "playEffect", &Array::of2(&JsValue::from_str("dual-rumble"), &effect))?;
        Some(Self { actuator })
    }
}

impl Drop for WebMotor {
    fn drop(&mut self) {
        call(&self.actuator, "reset", &Array::new());
    }
}

fn member(object: &JsValue, name: &str) -> Option<JsValue> {
    Reflect::get(object, &JsValue::from_str(name)).ok().filter(|value| !value.is_null() && !value.is_undefined())
}

fn call(object: &JsValue, method: &str, arguments: &Array) -> Option<JsValue> {
    member(object, method)?.dyn_into::<Function>().ok()?.apply(object, arguments).ok()
}
