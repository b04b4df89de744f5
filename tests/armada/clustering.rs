use cohortdiff::analysis::rank::Settings;
use cohortdiff::armada::axes::Axes;
use cohortdiff::armada::clustering::{Hierarchy, Merge, Sketches, cluster_count, cut, partition};
use cohortdiff::simulate::covariates::noise;
use cohortdiff::stats::design::Design;
use cohortdiff::stats::linalg::dot;
use cohortdiff::stats::matrix::{pick, row};
use cohortdiff::stats::random::stream;
use ndarray::Array2;
use serde_json::Value;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::cases::*;

fn hierarchy(matrix: &Array2<f64>) -> Vec<Merge> {
    let rows = standardised(matrix);
    let sketches = Sketches::new(&rows);
    let neighbours = (0..rows.nrows()).map(|j| sketches.neighbours(j)).collect();
    Hierarchy::new(&rows, sketches, neighbours).collect()
}

fn heights(merges: &[Merge]) -> Vec<f64> {
    merges.iter().map(|merge| merge.height).collect()
}

fn clusters(labels: &Value) -> Vec<Vec<usize>> {
    partition(
        &numbers(labels)
            .iter()
            .map(|&label| label as usize)
            .collect::<Vec<_>>(),
    )
}

#[test]
fn the_hierarchy_is_clustofvars() {
    for case in cases() {
        let expected = &case.expected["clustering"];
        let merges = hierarchy(&case.matrix);
        assert_close(&heights(&merges), &numbers(&expected["height"]), 1e-9, 0.0);
        for (merge, pair) in merges.iter().zip(expected["merge"].as_array().unwrap()) {
            let id =
                |k: &f64| k.abs() as usize - 1 + if *k < 0.0 { 0 } else { case.matrix.nrows() };
            let mut children: Vec<usize> = numbers(pair).iter().map(id).collect();
            children.sort_unstable();
            assert_eq!(children, merge.children);
        }
        assert_eq!(cluster_count(&merges), expected["k_by_rule"]);
        let count = case.published().clusters.unwrap();
        assert_eq!(cut(&merges, count), clusters(&expected["partition"]));
    }
}

/// Solves the eigenproblem of every pair.
fn heights_by_brute_force(matrix: &Array2<f64>) -> Vec<f64> {
    let rows = standardised(matrix);
    let homogeneity = |members: &[usize]| Axes::exact(pick(&rows, members).view(), 1).values[0];
    let mut clusters: Vec<(Vec<usize>, f64)> = Vec::new();
    let mut pairs: Vec<(f64, usize, usize)> = Vec::new();
    let mut waiting: Vec<Vec<usize>> = (0..rows.nrows()).map(|j| vec![j]).collect();
    let mut heights = Vec::new();
    loop {
        for members in waiting.drain(..) {
            let own = homogeneity(&members);
            for (id, (others, theirs)) in clusters.iter().enumerate().filter(|c| !c.1.0.is_empty())
            {
                let both = homogeneity(&[&members[..], others].concat());
                pairs.push((own + theirs - both, id, clusters.len()));
            }
            clusters.push((members, own));
        }
        let Some(&(height, a, b)) = pairs.iter().min_by(|x, y| x.0.total_cmp(&y.0)) else {
            return heights;
        };
        heights.push(height);
        pairs.retain(|pair| ![a, b].contains(&pair.1) && ![a, b].contains(&pair.2));
        waiting.push(
            [a, b]
                .map(|id| std::mem::take(&mut clusters[id].0))
                .concat(),
        );
    }
}

#[test]
fn the_bounds_never_change_the_hierarchy() {
    let mut rng = stream(1, "bounds", 0);
    for subjects in [5, 12, 40, 150] {
        for matrix in [
            noise(&mut rng, subjects, 25),
            independent_noise(&mut rng, 100, subjects),
        ] {
            let found = heights(&hierarchy(&matrix));
            assert_close(&found, &heights_by_brute_force(&matrix), 1e-9, 0.0);
        }
    }
}

#[test]
fn copies_merge_first() {
    let distinct = independent_noise(&mut stream(1, "copies", 0), 5, 20);
    let matrix = Array2::from_shape_fn((200, 20), |(j, i)| distinct[[j % 5, i]] * (j as f64 - 7.5));
    let merges = hierarchy(&matrix);
    assert!(merges[..195].iter().all(|merge| merge.height < 1e-9));
    assert_eq!(
        cut(&merges, 5),
        partition(&(0..200).map(|j| j % 5).collect::<Vec<_>>())
    );
}

#[test]
fn the_default_finds_the_true_clusters_and_their_factors() {
    for case in cases() {
        let design = case.hypothesis().design;
        let found = screen(
            &case.matrix,
            case.outcome.clone(),
            design,
            &Settings::default(),
        );
        assert_eq!(
            found.partition,
            clusters(&case.expected["truth"]["cluster"])
        );
        // The tables were made with 1 to 3 factors per cluster, where FAMT's criterion finds 7 to 10.
        assert!(
            found.factors.iter().all(|q| (1..=3).contains(q)),
            "{:?}",
            found.factors
        );
    }
}

#[test]
fn clusters_ignore_the_outcome_and_respect_the_users_number() {
    let matrix = noise(&mut stream(1, "blind", 0), 30, 30);
    for clusters in [None, Some(1), Some(7), Some(120)] {
        let settings = Settings {
            clusters,
            permutations: 20,
            as_published: false,
        };
        let [two, three] = [2, 3].map(|classes| {
            screen(
                &matrix,
                alternating(30, classes),
                Design::independent(30),
                &settings,
            )
            .partition
        });
        assert_eq!(two, three);
        assert!(clusters.is_none_or(|count| two.len() == count));
    }
}

#[test]
fn subspace_iteration_finds_the_axes_that_matter() {
    let rows = standardised(&noise(&mut stream(1, "axes", 0), 120, 150));
    let cluster = pick(&rows, &(300..450).collect::<Vec<_>>());
    let [fast, exact] =
        [Axes::leading, Axes::exact].map(|f| f(cluster.view(), 11).above_noise(150.0, 150, 119));
    assert_eq!(exact.values.len(), 8);
    assert_close(&fast.values, &exact.values, 0.0, 1e-6);
    assert!((0..8).all(|k| dot(row(&fast.vectors, k), row(&exact.vectors, k)).abs() > 1.0 - 1e-6));
}
