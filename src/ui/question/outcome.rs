//! Choosing the groups or the outcome.

use yew::prelude::*;

use super::picker::ColumnPicker;
use crate::phrases::{count, counted};
use crate::study::{GroupChoice, Level, OutcomeChoice, OutcomeKind, Plan};
use crate::table::Kind;
use crate::ui::controls::{NumberField, choice, quiet};
use crate::ui::form::Which;
use crate::ui::model::Model;
use crate::worker::message::{PlanView, Purpose};

/// Classes past these are only counted.
const NAMED_CLASSES: usize = 8;

pub fn view(model: &Model, which: Which, plan: Option<&PlanView>) -> Html {
    let (label, purpose) = match which {
        Which::Compare => ("Group column", Purpose::Group),
        Which::Rank => ("Outcome column", Purpose::Outcome),
    };
    let on_pick = model.edit(move |form, column: String| {
        form.which = which;
        match which {
            Which::Compare => {
                form.groups = GroupChoice {
                    column,
                    ..Default::default()
                }
            }
            Which::Rank => {
                form.outcome = OutcomeChoice {
                    column,
                    ..Default::default()
                }
            }
        }
    });
    let column = model.state.form.column(which).to_owned();
    html! {
        <>
            <ColumnPicker {label} {purpose} none="Choose a column" {column} {on_pick} />
            <div class="fields">
                {plan.map(|view| match which {
                    Which::Compare => two_groups(model, &view.plan),
                    Which::Rank => outcome(model, view),
                })}
            </div>
            {plan.map(|view| groups(&view.plan))}
        </>
    }
}

fn level_select(
    label: &str,
    plan: &Plan,
    current: &Option<String>,
    on_change: Callback<Option<String>>,
) -> Html {
    let levels = plan
        .levels
        .iter()
        .map(|level| (Some(level.name.clone()), level.name.clone()));
    // A corrected file may lack the level that was chosen.
    let is_listed = |name: &String| plan.levels.iter().any(|level| level.name == *name);
    let current = &current.clone().filter(is_listed);
    let prompt = current.is_none().then(|| (None, "Choose a level".into()));
    choice(
        label,
        "",
        prompt.into_iter().chain(levels),
        current,
        on_change,
    )
}

/// The level that the user chose, or else the one that the plan did.
fn level_in_force(chosen: &Option<String>, plan: &Plan, index: usize) -> Option<String> {
    chosen
        .clone()
        .or_else(|| Some(plan.groups.get(index)?.name.clone()))
}

fn two_groups(model: &Model, plan: &Plan) -> Html {
    if plan.levels.len() < 2 {
        return Html::default();
    }
    let chosen = &model.state.form.groups;
    let current = [
        level_in_force(&chosen.cases, plan, 0),
        level_in_force(&chosen.controls, plan, 1),
    ];
    let select = |label, side: usize| {
        let before = current.clone();
        let on_change = model.edit(move |form, level| {
            let mut levels = before.clone();
            // Choosing the other side's level swaps the two.
            if levels[1 - side] == level {
                levels.swap(0, 1);
            }
            levels[side] = level;
            [form.groups.cases, form.groups.controls] = levels;
        });
        level_select(label, plan, &current[side], on_change)
    };
    html! {
        <>
            {select("Cases", 0)}
            {select("Controls", 1)}
            if current.contains(&None) { {quiet("Choose the two levels to compare.")} }
        </>
    }
}

fn outcome(model: &Model, PlanView { plan, kind, .. }: &PlanView) -> Html {
    let chosen = &model.state.form.outcome;
    let kinds = [
        (None, "Automatic"),
        (Some(OutcomeKind::Continuous), "A quantity"),
        (Some(OutcomeKind::Classes), "Classes"),
    ]
    .map(|(kind, name)| (kind, name.into()));
    let is_split = chosen.split_at.is_some();
    let is_binary = plan.levels.len() == 2 && !is_split;
    let cases = level_in_force(&chosen.cases, plan, 0);
    let set_cases = model.edit(|form, level| form.outcome.cases = level);
    let treat = model.edit(|form, kind| (form.outcome.treat_as, form.outcome.cases) = (kind, None));
    let split = model.edit(|form, split_at| {
        let column = form.outcome.column.clone();
        form.outcome = OutcomeChoice {
            column,
            split_at,
            ..Default::default()
        };
    });
    html! {
        <>
            if *kind == Some(Kind::Number) && !is_binary {
                <NumberField label="Split in two above" if_empty="Not split"
                    value={chosen.split_at} on_change={split} />
            }
            if *kind == Some(Kind::Number) && !is_split {
                {choice("Treat the values as", "", kinds, &chosen.treat_as, treat)}
            }
            if is_binary {
                {level_select("Level of interest", plan, &cases, set_cases)}
            }
        </>
    }
}

/// Who would be analysed.
fn groups(plan: &Plan) -> Html {
    let markers: &[_] = if plan.groups.len() == 2 {
        &["marker cases", "marker controls"]
    } else {
        &[]
    };
    let group = |(index, level): (usize, &Level)| {
        html! {
            <span>
                if let Some(&class) = markers.get(index) { <span {class} /> }
                <strong>{&level.name}</strong>{format!(" (n = {})", count(level.count))}
            </span>
        }
    };
    let unnamed = plan.groups.len().saturating_sub(NAMED_CLASSES);
    html! {
        <p class="row groups">
            { for plan.groups.iter().take(NAMED_CLASSES).enumerate().map(group) }
            if unnamed > 0 { <span>{format!("and {} more", count(unnamed))}</span> }
            if let Some(analysed) = plan.account.analysed.filter(|_| plan.groups.is_empty()) {
                {format!("A quantity, known for {}", counted(analysed.patients, "patient"))}
            }
        </p>
    }
}
