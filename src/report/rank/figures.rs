//! The figures that need no patient's values.

use crate::analysis::rank::Ranking;
use crate::phrases::{count, counted};
use crate::report::document::Figure;
use crate::report::plot::{Axis, Bars, Curve, Curves, Histogram, Ink, Mark, Plot, Stroke};

/// Most features score 0, and their bar would flatten the rest.
pub(super) fn scores(ranking: &Ranking) -> Figure {
    let scoring = |score: usize| ranking.covariates.iter().filter(move |c| c.score == score);
    let bars = |name: &str, ink, selected: bool| Bars {
        name: name.into(),
        ink,
        heights: (1..=8)
            .map(|score| scoring(score).filter(|c| c.selected == selected).count() as f64)
            .collect(),
    };
    Figure {
        id: "scores".into(),
        title: "Distribution of scores".into(),
        caption: format!(
            "Features by the number of selectors that chose them. Not drawn: {} of {} with no \
             vote. The lasso and the forests can vote for noise, so a score of up to 3 can arise \
             by chance.",
            count(scoring(0).count()),
            counted(ranking.covariates.len(), "feature"),
        ),
        plot: Plot::Histogram(Histogram {
            x: Axis::spanning("Score (votes out of 8)", 0.5, 8.5),
            y_label: "Features".into(),
            edges: (0..=8).map(|edge| f64::from(edge) + 0.5).collect(),
            series: vec![
                bars("Selected", Ink::Main, true),
                bars("Not selected", Ink::Muted, false),
            ],
            x_mark: None,
        }),
    }
}

pub(super) fn merge_heights(ranking: &Ranking) -> Option<Figure> {
    let points: Vec<(f64, f64)> = (1..)
        .map(f64::from)
        .zip(ranking.merge_heights.clone())
        .collect();
    let used = ranking.clusters.len();
    (points.len() > 1).then(|| Figure {
        id: "merge-heights".into(),
        title: "How many clusters?".into(),
        caption: format!(
            "The homogeneity lost by each of the last merges of the hierarchy, against the number \
             of clusters that the merge leaves. Where the curve levels off, further clusters \
             gain little homogeneity. This analysis used {}: a cluster with several factors can \
             stand for several branches. The number can be changed in the settings.",
            counted(used, "cluster")
        ),
        plot: Plot::Curves(Curves {
            x: Axis::new("Number of clusters"),
            y: Axis::new("Merge height"),
            curves: vec![Curve::new("", Ink::Main, Stroke::LineAndMarkers, points)],
            x_mark: Some(Mark {
                label: format!("{used} used"),
                at: used as f64,
            }),
            equal_scales: false,
        }),
    })
}

pub(super) fn correlations(ranking: &Ranking) -> Option<Figure> {
    let (before, after) = (&ranking.correlations.before, &ranking.correlations.after);
    let bars = |name: &str, ink, shares: &[f64]| Bars {
        name: name.into(),
        ink,
        heights: shares.iter().map(|share| 100.0 * share).collect(),
    };
    let edge = |k: usize| 2.0 * k as f64 / before.len() as f64 - 1.0;
    (!before.is_empty()).then(|| Figure {
        id: "correlations".into(),
        title: "Correlations before and after adjustment".into(),
        caption: "Correlations between features of the same cluster, with the outcome's part set \
                  aside, before and after the shared factors were removed. The narrower they are \
                  afterwards, the more the adjustment did. Large clusters are sampled."
            .into(),
        plot: Plot::Histogram(Histogram {
            x: Axis::spanning("Correlation", -1.0, 1.0),
            y_label: "Pairs of features (%)".into(),
            edges: (0..=before.len()).map(edge).collect(),
            series: vec![
                bars("Before", Ink::Muted, before),
                bars("After", Ink::Main, after),
            ],
            x_mark: None,
        }),
    })
}
