//! Comparing two groups, as stages of tasks.

pub mod forests;
mod per_feature;
mod result;
mod settings;
pub mod significance;
pub mod size_study;

pub use result::*;
pub use settings::*;

use ndarray::Array2;

use self::forests::{Forests, STAR_TREES};
use self::per_feature::PerFeature;
use self::significance::{Significance, Statistics};
use super::pool::{JobVisitor, Pool, Shared, Step, Stopped};
use crate::stats::design::{Design, DesignKind};
use crate::study::Study;
use crate::tsauc::selection::{smallest_good_model, stand_ins};
use crate::tsauc::{Learner, Setting, auc, auc_interval};

/// The selected features whose values are plotted, and whose stand-ins are sought.
const MOST_PLOTTED: usize = 6;
const MOST_WITH_STAND_INS: usize = 30;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("A comparison takes two groups. Choose two, or rank the features instead.")]
    NotTwoGroups,
    #[error("{0} permutations are out of range. Choose from {min} to {max}.", min = PERMUTATIONS.start(), max = PERMUTATIONS.end())]
    Permutations(usize),
    #[error(
        "The published test assumes independent patients, so it cannot take pairs or strata. Run the calibrated test alone, which can."
    )]
    PublishedNeedsIndependence,
    #[error("The published procedure is a form of ts-AUC. Add ts-AUC to the tests.")]
    PublishedNeedsTsauc,
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

pub fn visit_jobs(visitor: &mut impl JobVisitor) {
    visitor.visit::<Statistics>();
    visitor.visit::<Forests>();
    visitor.visit::<PerFeature>();
    visitor.visit::<size_study::SizeStudy>();
}

pub async fn run(
    pool: &impl Pool,
    study: &Study,
    settings: &Settings,
    seed: u32,
) -> Result<(Comparison, Patients), Error> {
    let design = &study.design;
    let is_case = &study.outcome.is_case().ok_or(Error::NotTwoGroups)?;
    check(settings, design)?;
    let steps = Steps::new(settings);
    let centred = design.centred(&study.matrix);
    let statistics = Shared::new(Statistics::new(&centred, design, is_case, settings, seed));
    let significance =
        significance::calibrate(pool, &steps.permutations, &statistics, settings).await?;
    let learner = statistics.job.into_learner();

    let mut found = outline(study, is_case, settings, &significance);
    let mut patients = Patients {
        names: study.subject_names.clone(),
        is_case: is_case.clone(),
        scores: Vec::new(),
        selected: Vec::new(),
    };
    if let (Some(learner), Some(test), Some(search)) = (
        learner,
        significance.of(Test::Tsauc),
        significance.draws.surface,
    ) {
        let share = |learner| {
            let feature_of = study.coded.iter().map(|column| column.feature).collect();
            Shared::new(Forests {
                learner,
                is_case: is_case.clone(),
                feature_of,
                seed,
            })
        };
        let (mut forests, mut setting) = (share(learner), search.best_setting());
        patients.scores =
            forests::star(pool, steps.star.clone(), &forests, setting, STAR_TREES).await?;
        found.tsauc = Some(Tsauc {
            auc: auc(&patients.scores, is_case, design),
            auc_interval: auc_interval(&patients.scores, is_case, design),
            test,
            best_setting: setting,
            star_trees: STAR_TREES,
            draws_per_tree: forests.job.learner.draws(is_case),
            coarse_levels: forests.job.learner.coarse_levels(),
            search,
            permuted: Distribution::of(&significance.draws.tsauc[1..=test.permutations]),
        });
        if let Some(method) = settings.as_published {
            forests = share(Learner::as_published(&centred));
            let published = forests::as_published(pool, &steps.published, &forests, method).await?;
            setting = published.best_setting;
            found.as_published = Some(published);
        }
        if settings.importance {
            let selected =
                select(pool, &steps, &forests, setting, study, &centred, &mut found).await?;
            let measurements = selected
                .iter()
                .map(|&index| &study.features[index])
                .filter(|f| f.levels.is_empty());
            patients.selected = measurements
                .take(MOST_PLOTTED)
                .map(|f| (f.name.clone(), f.observed.clone()))
                .collect();
        }
    }
    if settings.runs(Test::Univariate) {
        let job = PerFeature {
            design: design.clone(),
            is_case: is_case.clone(),
        };
        found.univariate =
            per_feature::test_each(pool, steps.per_feature, job, &study.features).await?;
    }
    if settings.size_study {
        found.size_study = size_study::run(pool, steps.size_study, study, is_case, seed).await?;
    }
    Ok((found, patients))
}

fn check(settings: &Settings, design: &Design) -> Result<(), Error> {
    match settings.as_published {
        _ if !PERMUTATIONS.contains(&settings.permutations) => {
            Err(Error::Permutations(settings.permutations))
        }
        Some(_) if design.kind() != DesignKind::Independent => {
            Err(Error::PublishedNeedsIndependence)
        }
        Some(_) if !settings.runs(Test::Tsauc) => Err(Error::PublishedNeedsTsauc),
        _ => Ok(()),
    }
}

/// The comparison as far as the permutations alone give it.
fn outline(
    study: &Study,
    is_case: &[bool],
    settings: &Settings,
    significance: &Significance,
) -> Comparison {
    let labels = &study.labels;
    let size = |case: bool| is_case.iter().filter(|&&label| label == case).count();
    Comparison {
        group_column: labels.column.clone(),
        groups: [0, 1].map(|group| Group {
            name: labels.classes[group].clone(),
            n: size(group == 0),
        }),
        design: study.design.kind(),
        is_modelled: study.design.adjustment().is_some(),
        primary: settings.primary,
        smallest_possible_p: study.design.smallest_p_value(is_case),
        tsauc: None,
        mmd: significance.of(Test::Mmd),
        max_t: significance.of(Test::Univariate),
        combined: significance.of(Test::Combined),
        as_published: None,
        univariate: Vec::new(),
        importance: Vec::new(),
        nested_models: Vec::new(),
        size_study: Vec::new(),
    }
}

/// Fills in the importances and the nested models, and returns the selected features.
async fn select(
    pool: &impl Pool,
    steps: &Steps,
    forests: &Shared<Forests>,
    setting: Setting,
    study: &Study,
    centred: &Array2<f64>,
    found: &mut Comparison,
) -> Result<Vec<usize>, Stopped> {
    let ranked = forests::importance(pool, steps.importance.clone(), forests, setting).await?;
    let mut selected: Vec<_> = ranked.iter().map(|&(feature, ..)| feature).collect();
    // The rule always keeps something, so it is applied only when the forests found a difference.
    if found.groups_differ()
        && found
            .test(Test::Tsauc)
            .is_some_and(|test| test.is_significant())
    {
        found.nested_models =
            forests::nested(pool, steps.nested.clone(), forests, setting, &selected).await?;
    }
    selected.truncate(smallest_good_model(&found.nested_models));

    let feature_of = &forests.job.feature_of;
    let leading = &selected[..selected.len().min(MOST_WITH_STAND_INS)];
    let columns: Vec<_> = (0..feature_of.len())
        .filter(|&column| leading.contains(&feature_of[column]))
        .collect();
    let partners = stand_ins(centred, &columns);
    let name = |feature: usize| study.features[feature].name.clone();
    let row = |(place, &(feature, mean, sd)): (usize, _)| {
        let own = columns
            .iter()
            .zip(&partners)
            .filter(|&(&column, _)| feature_of[column] == feature);
        let mut others = Vec::new();
        for other in own
            .flat_map(|(_, partners)| partners)
            .map(|&column| feature_of[column])
        {
            if other != feature && !others.contains(&other) && others.len() < MOST_WITH_STAND_INS {
                others.push(other);
            }
        }
        let stand_ins = others.into_iter().map(name).collect();
        Importance {
            feature: name(feature),
            mean,
            sd,
            selected: place < selected.len(),
            stand_ins,
        }
    };
    found.importance = ranked.iter().enumerate().map(row).collect();
    Ok(selected)
}

/// Each stage's stretch of the progress bar.
struct Steps {
    permutations: Step,
    star: Step,
    published: Step,
    importance: Step,
    nested: Step,
    per_feature: Step,
    size_study: Step,
}

impl Steps {
    fn new(settings: &Settings) -> Self {
        // Costs, in searches of one label set.
        let only = |wanted: bool, cost: f64| if wanted { cost } else { 0.0 };
        let published = match settings.as_published {
            None => 0.0,
            Some(PublishedSearch::Bayesian) => 50.0,
            Some(PublishedSearch::Grid) => 150.0,
        };
        let stages = [
            (
                "Testing against shuffled groups",
                settings.permutations as f64,
            ),
            ("Growing the final forest", 5.0),
            ("Running the published procedure", published),
            ("Ranking the features", only(settings.importance, 20.0)),
            ("Selecting features", only(settings.importance, 80.0)),
            ("Testing each feature alone", 5.0),
            (
                "Repeating the tests on fewer patients",
                only(settings.size_study, 5000.0),
            ),
        ];
        let total: f64 = stages.iter().map(|(_, cost)| cost).sum();
        let mut spent = 0.0;
        let [
            permutations,
            star,
            published,
            importance,
            nested,
            per_feature,
            size_study,
        ] = stages.map(|(label, cost)| {
            spent += cost;
            Step {
                label: label.into(),
                from: (spent - cost) / total,
                to: spent / total,
            }
        });
        Self {
            permutations,
            star,
            published,
            importance,
            nested,
            per_feature,
            size_study,
        }
    }
}
