//! The settings that a first-time user never has to open.

use std::ops::RangeInclusive;

use yew::prelude::*;

use crate::analysis::compare::{self, PublishedSearch, Test};
use crate::analysis::rank;
use crate::table::MAX_COLUMNS;
use crate::ui::controls::{NumberField, choice, tick};
use crate::ui::form::Form;
use crate::ui::model::Model;

pub fn gist(form: &Form) -> &'static str {
    let usual = Form::default();
    if (form.seed, &form.compare, &form.rank) == (usual.seed, &usual.compare, &usual.rank) {
        "the defaults, which suit most studies"
    } else {
        "changed from the defaults"
    }
}

pub fn view(model: &Model) -> Html {
    let new_seed =
        model.edit(|form, _| form.seed = getrandom::u32().expect("a browser has random numbers"));
    let reset = model.edit(|form, _| {
        let usual = Form::default();
        (form.seed, form.compare, form.rank) = (usual.seed, usual.compare, usual.rank);
    });
    let seed = whole_number(
        "Seed",
        "The same table, settings and seed always give the same result. Do not try seeds in search \
         of a smaller p-value.",
        0..=u32::MAX as usize,
        model.state.form.seed as usize,
        model.edit(|form, seed| form.seed = seed as u32),
    );
    html! {
        <div class="questions">
            <div class="stack"><h3>{"Comparing groups"}</h3>{comparison(model)}</div>
            <div class="stack">
                <h3>{"Ranking features"}</h3>
                {ranking(model)}
                <h3>{"Both"}</h3>
                {seed}
                <div class="row">
                    <button onclick={new_seed}>{"New seed"}</button>
                    <button onclick={reset}>{"Reset the settings"}</button>
                </div>
            </div>
        </div>
    }
}

fn whole_number(
    label: &'static str,
    hint: &'static str,
    whole: RangeInclusive<usize>,
    value: usize,
    on_change: Callback<usize>,
) -> Html {
    let on_change = on_change.reform(|value: Option<f64>| value.unwrap_or_default() as usize);
    html! { <NumberField {label} {hint} {whole} value={value as f64} {on_change} /> }
}

fn explain(test: Test) -> &'static str {
    match test {
        Test::Tsauc => "random forests on all the features together",
        Test::Mmd => "distances between patients",
        Test::Univariate => "each feature on its own",
        Test::Combined => "forests, distances and single features in one p-value",
    }
}

fn comparison(model: &Model) -> Html {
    let settings = &model.state.form.compare;
    let name = |test: Test| format!("{}: {}", test.name(), explain(test));
    let secondary = Test::SINGLE
        .into_iter()
        .filter(|&test| ![test, Test::Combined].contains(&settings.primary))
        .map(|test| {
            let on_change = model.edit(move |form, wanted| {
                let settings = &mut form.compare;
                let runs = |&other: &Test| {
                    if other == test {
                        wanted
                    } else {
                        settings.runs(other)
                    }
                };
                settings.tests = Test::SINGLE.into_iter().filter(runs).collect();
            });
            tick(
                &format!("Also run {}", name(test)),
                "",
                settings.runs(test),
                on_change,
            )
        });
    let set_published =
        model.edit(|form, on: bool| form.compare.as_published = on.then(PublishedSearch::default));
    let searches = [
        (PublishedSearch::Bayesian, "Bayesian optimisation"),
        (PublishedSearch::Grid, "Every setting of the grid"),
    ];
    html! {
        <>
            {choice(
                "Primary test",
                "It gives the verdict. Choose it before you see any result.",
                Test::ALL.map(|test| (test, name(test))),
                &settings.primary,
                model.edit(|form, test| form.compare.primary = test),
            )}
            <div class="stack">{ for secondary }</div>
            {whole_number(
                "Permutations for the comparison",
                "How often the group labels are shuffled to learn what chance alone gives. More \
                 give a finer p-value.",
                compare::PERMUTATIONS,
                settings.permutations,
                model.edit(|form, count| form.compare.permutations = count),
            )}
            {tick(
                "Find the features behind a difference",
                "",
                settings.importance,
                model.edit(|form, on| form.compare.importance = on),
            )}
            {tick(
                "Also run ts-AUC as published",
                "For reproducing the literature. Its p-value gives too many false positives, so it \
                 is never the verdict.",
                settings.as_published.is_some(),
                set_published,
            )}
            if settings.as_published.is_some() {
                {choice(
                    "The published search",
                    "",
                    searches.map(|(search, name)| (Some(search), name.into())),
                    &settings.as_published,
                    model.edit(|form, search| form.compare.as_published = search),
                )}
            }
        </>
    }
}

fn ranking(model: &Model) -> Html {
    let settings = &model.state.form.rank;
    let set_clusters = model
        .edit(|form, count: Option<f64>| form.rank.clusters = count.map(|count| count as usize));
    html! {
        <>
            <NumberField label="Clusters" whole={1..=MAX_COLUMNS} if_empty="Automatic"
                hint="Correlated features are grouped, and what a group shares is taken out first."
                value={settings.clusters.map(|count| count as f64)} on_change={set_clusters} />
            {whole_number(
                "Permutations for the ranking",
                "How often the outcome is shuffled to learn what chance alone gives.",
                rank::Settings::PERMUTATIONS,
                settings.permutations,
                model.edit(|form, count| form.rank.permutations = count),
            )}
            {tick(
                "Run ARMADA as published",
                "For reproducing the literature. It often reports findings in pure noise.",
                settings.as_published,
                model.edit(|form, on| form.rank.as_published = on),
            )}
        </>
    }
}
