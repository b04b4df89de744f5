//! Order statistics of pairwise differences, found without listing the differences.

/// Every value of `from` minus every value of `minus`, each difference counting `weight`. Both
/// sides are sorted and not empty.
pub struct Differences {
    pub from: Vec<f64>,
    pub minus: Vec<f64>,
    pub weight: f64,
}

/// The median difference, then the ends of the interval that leaves a weight of `critical` on
/// each side. The ends are infinite when there are too few values to reach 95%.
pub fn hodges_lehmann(sets: &[Differences], critical: f64) -> [f64; 3] {
    let weight = |set: &Differences| set.weight * (set.from.len() as f64 * set.minus.len() as f64);
    let total: f64 = sets.iter().map(weight).sum();
    // More than the rounding error of a weighted count, and less than any one weight.
    let slack = total * 1e-13;
    let least = sets
        .iter()
        .map(|set| set.from[0] - set.minus[set.minus.len() - 1]);
    let greatest = sets
        .iter()
        .map(|set| set.from[set.from.len() - 1] - set.minus[0]);
    let least = (least.fold(f64::INFINITY, f64::min), 0.0);
    let greatest = (greatest.fold(f64::NEG_INFINITY, f64::max), total);
    let lower_median = select(sets, total / 2.0 - slack, least, greatest);
    let at_median = cut(sets, lower_median);
    let median = if at_median.weight_below > total / 2.0 + slack {
        lower_median
    } else {
        lower_median.midpoint(at_median.next)
    };
    if critical <= 0.0 {
        return [median, f64::NEG_INFINITY, f64::INFINITY];
    }
    let middle = (lower_median, total / 2.0);
    let low = select(sets, critical - slack, least, middle);
    let high = select(sets, total - critical + slack, middle, greatest);
    [median, low, high]
}

/// The smallest difference with a weight of `target` at or below it. Each end of the bracket is a
/// difference, so the search ends on one exactly. The weight beside it only guides the search.
fn select(sets: &[Differences], target: f64, mut low: (f64, f64), mut high: (f64, f64)) -> f64 {
    let mut step = 0;
    while low.0 < high.0 {
        // Interpolating is quick on smooth data, and halving bounds the steps on any data.
        step += 1;
        let guess = if step > 5 && step % 2 == 0 {
            low.0.midpoint(high.0)
        } else {
            low.0 + (high.0 - low.0) * ((target - low.1) / (high.1 - low.1))
        };
        let at = cut(
            sets,
            if (low.0..high.0).contains(&guess) {
                guess
            } else {
                low.0
            },
        );
        if at.weight_below >= target {
            high = (at.previous, at.weight_below);
        } else {
            low = (at.next, at.weight_below);
        }
    }
    high.0
}

struct Cut {
    /// The weight of the differences at or below the threshold.
    weight_below: f64,
    /// The largest of those differences, and the smallest of the others.
    previous: f64,
    next: f64,
}

fn cut(sets: &[Differences], threshold: f64) -> Cut {
    let mut cut = Cut {
        weight_below: 0.0,
        previous: f64::NEG_INFINITY,
        next: f64::INFINITY,
    };
    for Differences {
        from,
        minus,
        weight,
    } in sets
    {
        // x - minus[k] exceeds the threshold just for k < above, which only grows with x.
        let (mut above, mut below) = (0, 0_u64);
        for x in from {
            while above < minus.len() && x - minus[above] > threshold {
                above += 1;
            }
            below += (minus.len() - above) as u64;
            if above < minus.len() {
                cut.previous = cut.previous.max(x - minus[above]);
            }
            if above > 0 {
                cut.next = cut.next.min(x - minus[above - 1]);
            }
        }
        cut.weight_below += weight * below as f64;
    }
    cut
}
