use cohortdiff::forest::{Bootstrap, Forest, Ranked, Target, Tree};
use cohortdiff::stats::random::{Rng, below, normal, stream, uniform};
use ndarray::Array2;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// A problem in plain numbers: `responses` has a row for each class indicator, or just the target.
struct Problem {
    matrix: Array2<f64>,
    responses: Vec<Vec<f64>>,
    target: Target,
}

fn problem(rng: &mut Rng, subjects: usize, classes: usize) -> Problem {
    let mut matrix = Array2::zeros((1 + below(rng, 9), subjects));
    for mut feature in matrix.rows_mut() {
        // From constant, through heavily tied, to all distinct.
        let grain = [0.01, 0.5, 2.0, 20.0, 1e9][below(rng, 5)];
        feature.mapv_inplace(|_| (normal(rng) * grain).round());
    }
    if classes == 0 {
        let values: Vec<_> = (0..subjects).map(|_| 1e3 + normal(rng)).collect();
        return Problem {
            matrix,
            target: Target::continuous(&values),
            responses: vec![values],
        };
    }
    let rare = 0.1 + 0.5 * uniform(rng);
    let code = |i| {
        if i < classes {
            i
        } else if uniform(rng) < rare {
            0
        } else {
            1 + below(rng, classes - 1)
        }
    };
    let codes: Vec<_> = (0..subjects).map(code).collect();
    let indicator = |class| codes.iter().map(|&code| f64::from(code == class)).collect();
    Problem {
        matrix,
        target: Target::classes(&codes),
        responses: (0..classes).map(indicator).collect(),
    }
}

fn mean(response: &[f64], draws: &[usize]) -> f64 {
    draws.iter().map(|&i| response[i]).sum::<f64>() / draws.len() as f64
}

/// The Gini index times the size, or the squared error.
fn impurity(problem: &Problem, draws: &[usize]) -> f64 {
    let squares = |response: &Vec<f64>| {
        let mean = mean(response, draws);
        draws
            .iter()
            .map(|&i| (response[i] - mean) * (response[i] - mean))
            .sum::<f64>()
    };
    problem.responses.iter().map(squares).sum()
}

fn least_impurity(problem: &Problem, draws: &[usize], min_leaf: usize) -> f64 {
    let mut least = impurity(problem, draws);
    for feature in problem.matrix.rows() {
        let mut sorted = draws.to_vec();
        sorted.sort_by(|&a, &b| feature[a].total_cmp(&feature[b]));
        for at in min_leaf..=draws.len().saturating_sub(min_leaf) {
            if feature[sorted[at - 1]] < feature[sorted[at]] {
                least =
                    least.min(impurity(problem, &sorted[..at]) + impurity(problem, &sorted[at..]));
            }
        }
    }
    least
}

/// Equally good cuts abound, so this checks that each node's is one of the best.
fn check_node(problem: &Problem, forest: &Forest, tree: &Tree, index: usize, draws: &[usize]) {
    let node = tree.nodes[index];
    assert_eq!(node.size as usize, draws.len());
    let means: Vec<_> = problem
        .responses
        .iter()
        .map(|response| mean(response, draws))
        .collect();
    let prediction = problem.target.unscale(node.prediction);
    if means.len() <= 2 {
        assert!((prediction - means[means.len() - 1]).abs() < 1e-5);
    } else {
        assert!(
            means
                .iter()
                .all(|&share| share <= means[prediction as usize])
        );
    }
    let least = least_impurity(problem, draws, forest.min_leaf);
    let rounding = 1e-5 * (1.0 + impurity(problem, draws) - least);
    if node.left == 0 {
        assert!(draws.len() <= forest.node_size || least > impurity(problem, draws) - rounding);
        return;
    }
    let ranks = forest.ranked.feature(node.feature as usize);
    let (left, right): (Vec<usize>, Vec<usize>) =
        draws.iter().partition(|&&i| ranks[i] <= node.cut);
    assert!(draws.len() > forest.node_size && left.len().min(right.len()) >= forest.min_leaf);
    let (last, first) = (
        left.iter().map(|&i| ranks[i]).max(),
        right.iter().map(|&i| ranks[i]).min(),
    );
    assert_eq!(node.cut, last.unwrap().midpoint(first.unwrap()));
    assert!((impurity(problem, &left) + impurity(problem, &right) - least).abs() < rounding);
    check_node(problem, forest, tree, node.left as usize, &left);
    check_node(problem, forest, tree, node.left as usize + 1, &right);
}

#[test]
fn every_split_is_the_best_one() {
    for case in 0..240 {
        let mut rng = stream(1, "brute force", case);
        let subjects = if case % 20 < 3 {
            230 + below(&mut rng, 200)
        } else {
            5 + below(&mut rng, 120)
        };
        let problem = problem(&mut rng, subjects, [2, 0, 2, 4, 2, 3, 2][case as usize % 7]);
        let (ranked, bootstrap) = (Ranked::new(&problem.matrix), Bootstrap::plain(subjects));
        let forest = Forest {
            node_size: [1, 1, 6][below(&mut rng, 3)],
            min_leaf: [1, 1, 1, 4][below(&mut rng, 4)],
            ..Forest::new(&ranked, &problem.target, &bootstrap, ranked.features())
        };
        forest.grow(2, &mut rng, |tree, _| {
            let draws: Vec<_> = (0..subjects)
                .flat_map(|i| vec![i; tree.counts[i] as usize])
                .collect();
            assert_eq!(draws.len(), subjects);
            check_node(&problem, &forest, tree, 0, &draws);
        });
    }
}

#[test]
fn scores_at_each_node_size_are_those_of_a_walk_down_the_trees() {
    for case in 0..20 {
        let mut rng = stream(2, "walk", case);
        let subjects = 10 + below(&mut rng, 1500);
        let problem = problem(&mut rng, subjects, 2 * (case as usize % 2));
        let (ranked, bootstrap) = (Ranked::new(&problem.matrix), Bootstrap::plain(subjects));
        let forest = Forest::new(&ranked, &problem.target, &bootstrap, 2);
        let sizes = [1, 7, 30, 1000];
        let scores = forest.scores_by_node_size(&sizes, 8, &mut rng.clone());

        let mut predictions = vec![vec![Vec::new(); subjects]; sizes.len()];
        forest.grow(8, &mut rng, |tree, _| {
            for subject in (0..subjects).filter(|&i| tree.counts[i] == 0) {
                for (size, predictions) in sizes.iter().zip(&mut predictions) {
                    let mut node = tree.nodes[0];
                    while node.left > 0 && node.size as usize > *size {
                        let right = ranked.feature(node.feature as usize)[subject] > node.cut;
                        node = tree.nodes[node.left as usize + usize::from(right)];
                    }
                    predictions[subject].push(problem.target.unscale(node.prediction));
                }
            }
        });
        for (score, walked) in scores.iter().flatten().zip(predictions.iter().flatten()) {
            let expected = walked.iter().sum::<f64>() / walked.len() as f64;
            assert!((score - expected).abs() < 1e-5 || (walked.is_empty() && score.is_nan()));
        }
    }
}
