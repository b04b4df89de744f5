//! A Butterworth low-pass filter of order 4, run forward and then backward so that it adds no lag.

use std::f64::consts::PI;

use super::RATE;

const CUT_OFF_HZ: f64 = 10.0;
const PADDING: usize = 15;

/// The filtered signal, less the first value. There must be more values than [`PADDING`].
pub fn low_pass(values: &[f64]) -> Vec<f64> {
    let last = values.len() - 1;
    let before = (1..=PADDING).rev().map(|j| 2.0 * values[0] - values[j]);
    let after = (1..=PADDING).map(|j| 2.0 * values[last] - values[last - j]);
    let padded = before.chain(values.iter().copied()).chain(after);
    let mut signal: Vec<f64> = padded.map(|value| value - values[0]).collect();
    for _direction in 0..2 {
        for pole_angle in [PI / 8.0, 3.0 * PI / 8.0] {
            second_order(&mut signal, pole_angle);
        }
        signal.reverse();
    }
    signal[PADDING..=PADDING + last].to_vec()
}

/// One pair of poles, by the bilinear transform. It starts as if the first value had always held.
fn second_order(signal: &mut [f64], pole_angle: f64) {
    let k = libm::tan(PI * CUT_OFF_HZ / RATE);
    let damping = 2.0 * libm::cos(pole_angle) * k;
    let [gain, a1, a2] =
        [k * k, 2.0 * (k * k - 1.0), 1.0 - damping + k * k].map(|c| c / (1.0 + damping + k * k));
    let (mut inputs, mut outputs) = ([signal[0]; 2], [signal[0]; 2]);
    for value in signal {
        let output =
            gain * (*value + 2.0 * inputs[0] + inputs[1]) - a1 * outputs[0] - a2 * outputs[1];
        (inputs, outputs) = ([*value, inputs[0]], [output, outputs[0]]);
        *value = output;
    }
}
