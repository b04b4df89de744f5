use cohortdiff::armada::clustering::partition;
use cohortdiff::armada::selectors::vsurf::{self, Errors};
use cohortdiff::armada::selectors::{fdr, lasso};
use cohortdiff::stats::design::Design;
use cohortdiff::stats::outcome::Outcome;
use cohortdiff::stats::random::{stream, uniform};
use cohortdiff::stats::ranks::{order, sorted};
use serde_json::Value;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::cases::*;

#[test]
fn null_shares_and_local_fdrs_are_rs() {
    for case in cases() {
        let tests = &case.expected["tests"];
        let (p, famt_p) = (
            numbers(&tests["pvalue"]),
            numbers(&tests["famt"]["f_pvalue"]),
        );
        let shares = [&tests["qvalue"]["pi0"], &tests["famt"]["pi0"]].map(|v| v.as_f64().unwrap());
        assert_close(
            &[fdr::storey_null_share(&p), fdr::famt_null_share(&famt_p)],
            &shares,
            0.0,
            1e-6,
        );
        assert_close(
            &fdr::local_fdr(&p),
            &numbers(&tests["qvalue"]["lfdr"]),
            3e-3,
            0.0,
        );
        assert_close(
            &fdr::spacing_local_fdr(&p).unwrap(),
            &numbers(&tests["lfdr_anapuce"]),
            0.0,
            1e-6,
        );
    }
}

#[test]
fn any_p_values_give_sound_rates() {
    let mut rng = stream(1, "rates", 0);
    for m in (1..70).chain([500]) {
        for (floor, span) in [
            (0.0, 1.0),
            (0.0, 1e-12),
            (0.0, 0.52),
            (1.0, 0.0),
            (0.3, 0.0),
        ] {
            let p: Vec<f64> = (0..m).map(|_| floor + span * uniform(&mut rng)).collect();
            assert!((0.1..=1.0).contains(&fdr::storey_null_share(&p)));
            let rates = fdr::local_fdr(&p);
            assert!(order(&p).iter().map(|&j| rates[j]).is_sorted());
            let spaced = fdr::spacing_local_fdr(&p).unwrap_or_default();
            assert!(
                rates
                    .iter()
                    .chain(&spaced)
                    .all(|rate| (0.0..=1.0).contains(rate))
            );
            if floor > 0.0 {
                assert!(
                    rates.iter().all(|&rate| rate > 0.05),
                    "{m} p-values of {floor}"
                );
            }
        }
    }
}

const TIGHT: f64 = 1e-20;

#[test]
fn the_lasso_path_is_glmnets() {
    for case in cases() {
        let expected = &case.expected["lasso"];
        let grid = lasso::penalties(&case.adjusted, &case.outcome);
        let theirs = numbers(&expected["cv_default"]["lambda"]);
        assert_close(&grid[..theirs.len()], &theirs, 1e-9, 0.0);

        let penalties = numbers(&expected["cv_given_lambdas"]["lambda"]);
        let path = lasso::path(&case.adjusted, &case.outcome, &[], &penalties, TIGHT);
        for (model, fit) in path.iter().zip(expected["path"].as_array().unwrap()) {
            let mut intercepts: Vec<f64> = model.iter().map(|p| p.intercept).collect();
            let (theirs, slopes): (Vec<f64>, Vec<&Value>) = match fit["intercept"].as_f64() {
                Some(intercept) => (vec![intercept], vec![&fit["beta"]]),
                None => {
                    let centre = intercepts.iter().sum::<f64>() / 3.0;
                    intercepts
                        .iter_mut()
                        .for_each(|intercept| *intercept -= centre);
                    (
                        numbers(&fit["intercept"]),
                        ["a", "b", "c"].map(|k| &fit["beta"][k]).into(),
                    )
                }
            };
            assert_close(&intercepts, &theirs, 1e-5, 0.0);
            for (predictor, slopes) in model.iter().zip(slopes) {
                let [mut ours, mut theirs] = [0, 1].map(|_| vec![0.0; case.adjusted.nrows()]);
                predictor
                    .slopes
                    .iter()
                    .for_each(|&(j, slope)| ours[j] = slope);
                for (name, slope) in slopes.as_object().unwrap() {
                    theirs[index(name)] = slope.as_f64().unwrap();
                }
                assert_close(&ours, &theirs, 1e-5, 0.0);
            }
        }
    }
}

#[test]
fn the_lassos_cross_validation_is_glmnets() {
    for case in cases() {
        let (rows, outcome) = (&case.adjusted, &case.outcome);
        let expected = &case.expected["lasso"]["cv_given_lambdas"];
        let penalties = numbers(&expected["lambda"]);
        let labels: Vec<usize> = numbers(&case.expected["lasso"]["fold"])
            .iter()
            .map(|&f| f as usize)
            .collect();
        let of_fold = |fold: &Vec<usize>| -> Vec<f64> {
            let path = lasso::path(rows, outcome, fold, &penalties, TIGHT);
            path.iter()
                .map(|model| lasso::error(model, rows, outcome, fold))
                .collect()
        };
        let errors: Vec<Vec<f64>> = partition(&labels).iter().map(of_fold).collect();
        let mean = |k: usize| errors.iter().map(|fold| fold[k]).sum::<f64>() / labels.len() as f64;
        assert_close(
            &(0..25).map(mean).collect::<Vec<_>>(),
            &numbers(&expected["error"]),
            1e-5,
            0.0,
        );
        let path = lasso::path(rows, outcome, &[], &penalties, lasso::TOLERANCE);
        assert_eq!(
            lasso::support(&path[lasso::best_penalty(&errors)]),
            indices(&expected["selected"])
        );
    }
}

#[test]
fn no_fold_takes_a_whole_class() {
    let codes: Vec<usize> = (0..40).map(|i| usize::from(i < 2)).collect();
    for seed in 0..20 {
        let folds = lasso::folds(
            &Outcome::Classes(codes.clone()),
            &Design::independent(40),
            &mut stream(seed, "folds", 0),
        );
        assert!(
            folds
                .iter()
                .all(|fold| fold.len() == 4 && !(fold.contains(&0) && fold.contains(&1)))
        );
    }
}

#[test]
fn vsurfs_rules_give_rs_sets_from_rs_curves() {
    for case in cases() {
        let run = &case.expected["random"]["one_vsurf_run"];
        let sds = numbers(&run["importance_sd"]);
        let draw = |k: u64| vsurf::threshold(&sds, &mut stream(1, "threshold", k));
        let ours = sorted(&(0..51).map(draw).collect::<Vec<_>>());
        // The threshold depends on the folds, but only through which pruned tree they choose.
        let theirs = numbers(&run["threshold_under_50_other_fold_draws"]);
        let known = |ours: &&f64| {
            theirs
                .iter()
                .any(|theirs| (*ours / theirs - 1.0).abs() < 1e-9)
        };
        assert!(
            known(&&ours[25]) && ours.iter().filter(known).count() >= 40,
            "{ours:?}"
        );

        let sd = run["sd_at_minimum"].as_f64().unwrap();
        let errors: Vec<Errors> = numbers(&run["nested_oob_error"])
            .iter()
            .map(|&mean| Errors { mean, sd })
            .collect();
        assert_eq!(
            vsurf::first_adequate(&errors).unwrap() + 1,
            run["n_interpretation"]
        );
    }
}

#[test]
fn nested_sizes_end_at_all_that_were_kept() {
    assert_eq!(vsurf::nested_sizes(0, 4), [0; 0]);
    assert_eq!(vsurf::nested_sizes(3, 4), [1, 2, 3]);
    assert_eq!(vsurf::nested_sizes(14, 4), [1, 2, 3, 4, 5, 7, 9, 12, 14]);
}

#[test]
fn a_fold_takes_whole_patients() {
    let design = Design::paired(&Vec::from_iter((0..60).map(|row| row / 3)));
    let outcome = Outcome::Classes((0..60).map(|row| row % 3).collect());
    let folds = lasso::folds(&outcome, &design, &mut stream(1, "folds", 0));
    assert_eq!(folds.concat().len(), 60);
    assert!(
        folds
            .iter()
            .all(|fold| fold.iter().all(|row| fold.contains(&(row / 3 * 3))))
    );
}
