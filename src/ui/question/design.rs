//! The study's design: who is one patient, which visit counts, and the confounders.

use yew::prelude::*;

use super::picker::ColumnPicker;
use crate::phrases::{count, list};
use crate::study::{Plan, Repeats, Roles, StratumBalance, Visit};
use crate::ui::controls::{Fold, choice, tick};
use crate::ui::model::Model;
use crate::worker::message::Purpose;

/// The later visits offered by number.
const NUMBERED_VISITS: usize = 20;
const SUBJECT_HINT: &str = "Rows that share an identifier are one patient's visits. \
    Patients who are in both groups are analysed as pairs.";
const CONFOUNDER_HINT: &str = "Such as site, sex or age. Patients are then compared only with \
                               others like them (within strata).";

pub fn gist(roles: &Roles) -> String {
    let parts = [
        roles
            .subject
            .as_ref()
            .map(|column| format!("patients named by {column}")),
        roles.independent_rows.then(|| "one patient per row".into()),
        (!roles.strata.is_empty()).then(|| format!("adjusted for {}", list(&roles.strata))),
    ];
    let chosen: Vec<_> = parts.into_iter().flatten().collect();
    if chosen.is_empty() {
        return "repeated visits, pairs and confounders".into();
    }
    chosen.join("; ")
}

pub fn view(model: &Model) -> Html {
    let roles = &model.state.form.roles;
    let set_subject = model.edit(|form, column: String| {
        form.roles.subject = Some(column).filter(|name| !name.is_empty());
        (form.roles.independent_rows, form.roles.visit) = (false, Visit::First);
    });
    let set_independent = model.edit(|form, independent| {
        form.roles.independent_rows = independent;
        (form.roles.subject, form.roles.visit) = (None, Visit::First);
    });
    // One picker for each confounder, and an empty one for the next.
    let stratum = |index: usize| {
        let column = roles.strata.get(index).cloned().unwrap_or_default();
        let on_pick = model.edit(move |form, column: String| {
            let strata = &mut form.roles.strata;
            if index < strata.len() {
                strata.remove(index);
            }
            if !column.is_empty() && !strata.contains(&column) {
                strata.insert(index.min(strata.len()), column);
            }
        });
        let (label, hint) = match index {
            0 => ("Adjust for a confounder", CONFOUNDER_HINT),
            _ => ("And for", ""),
        };
        html! {
            <ColumnPicker {label} {hint} purpose={Purpose::Any} none="None" {column} {on_pick} />
        }
    };
    html! {
        <div class="questions">
            <div class="stack">
                <ColumnPicker label="Patient identifier" purpose={Purpose::Any}
                    none="Find it automatically" hint={SUBJECT_HINT}
                    column={roles.subject.clone().unwrap_or_default()} on_pick={set_subject} />
                {tick(
                    "Every row is a different patient",
                    "Tick this only if rows were wrongly taken for repeated visits.",
                    roles.independent_rows,
                    set_independent,
                )}
            </div>
            <div class="stack">
                { for (0..=roles.strata.len()).map(stratum) }
            </div>
        </div>
    }
}

pub fn visit(model: &Model, repeats: &Repeats) -> Html {
    let numbered = (2..=repeats.visits[1].min(NUMBERED_VISITS))
        .map(|n| (Visit::Number(n), format!("Visit number {n}")));
    let named = repeats.visit_column.iter().flat_map(|column| {
        repeats.visit_values.iter().map(move |value| {
            let name = format!("Where {column} is {value}");
            (
                Visit::Where {
                    column: column.clone(),
                    value: value.clone(),
                },
                name,
            )
        })
    });
    let options = [(Visit::First, "The first visit".into())]
        .into_iter()
        .chain(numbered)
        .chain(named)
        .chain([(
            Visit::Average,
            "The mean of as many visits as all have".into(),
        )]);
    let on_change = model.edit(|form, visit| form.roles.visit = visit);
    choice(
        "For each patient, use",
        "",
        options,
        &model.state.form.roles.visit,
        on_change,
    )
}

pub fn balance(plan: &Plan) -> Html {
    let row = |balance: &StratumBalance| {
        html! {
            <tr>
                <td>{&balance.stratum}</td>
                { for balance.counts.iter().map(|&n| html! { <td class="number">{count(n)}</td> }) }
            </tr>
        }
    };
    let heading = |name: &str| html! { <th scope="col" class="number">{name}</th> };
    let mut names: Vec<_> = plan
        .groups
        .iter()
        .map(|group| group.name.as_str())
        .collect();
    if names.is_empty() {
        names.push("Patients");
    }
    html! {
        if !plan.account.balance.is_empty() {
            <Fold title="Patients in each stratum">
                <div class="result-table scroller columns" tabindex="0"
                    role="group" aria-label="Patients in each stratum">
                    <table>
                        <thead><tr>
                            <th scope="col">{"Stratum"}</th>
                            { for names.into_iter().map(heading) }
                        </tr></thead>
                        <tbody>{ for plan.account.balance.iter().map(row) }</tbody>
                    </table>
                </div>
            </Fold>
        }
    }
}
