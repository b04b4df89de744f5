//! Choosing among a patient's rows: the visit, and each condition.

use yew::prelude::*;

use crate::study::{Filter, Occasion, Stated, Take, Visits};
use crate::ui::controls::choice;
use crate::ui::model::Model;

#[derive(Clone, PartialEq)]
enum Use {
    Open,
    Take(Take),
    Where(Filter),
}

impl Use {
    fn named(self) -> (Self, String) {
        let name = match &self {
            Self::Open => "Choose".into(),
            Self::Take(take) => take.to_string(),
            Self::Where(Filter { column, value }) => format!("Where {column} is {value}"),
        };
        (self, name)
    }
}

/// A choice that the table no longer offers stays in its menu, so that it can be undone.
pub fn view(model: &Model, visits: Option<&Visits>) -> Html {
    let stated = &model.state.form.roles;
    let mut occasions = visits.map_or(Vec::new(), |visits| visits.occasions.clone());
    for Filter { column, .. } in &stated.visit {
        if occasions.iter().all(|own| own.column != *column) {
            occasions.push(Occasion {
                column: column.clone(),
                levels: Vec::new(),
            });
        }
    }
    let numbered = visits.map_or(0, |visits| visits.numbered);
    let mut takes = Vec::from_iter((1..=numbered).map(Take::Number));
    takes.extend((numbered > 0).then_some(Take::Average));
    let has_takes = !takes.is_empty() || stated.take.is_some();
    // The numbers count along the first column if it is in order of time, and else have a menu of
    // their own.
    let shares_menu = visits.is_some_and(|visits| visits.is_timed)
        && (stated.take.is_none() || current(stated, occasions.first()).is_none());
    let mut menus: Vec<(Option<&Occasion>, bool)> =
        occasions.iter().map(|own| (Some(own), false)).collect();
    match menus.first_mut() {
        Some(first) if shares_menu => first.1 = true,
        _ if has_takes => menus.push((None, true)),
        _ => {}
    }
    let menu = |(place, (occasion, has_takes)): (usize, (Option<&Occasion>, bool))| {
        let label = match occasion {
            _ if place == 0 => "For each patient, use".into(),
            Some(Occasion { column, .. }) => format!("And of {column}, use"),
            None => "And of the rows that remain, use".into(),
        };
        menu(
            model,
            &label,
            occasion,
            Some(&takes[..]).filter(|_| has_takes),
        )
    };
    let timeline = occasions
        .first()
        .filter(|_| visits.is_some_and(|own| own.is_timed));
    menus
        .into_iter()
        .enumerate()
        .map(menu)
        .chain(baseline(model, timeline))
        .collect()
}

fn baseline(model: &Model, timeline: Option<&Occasion>) -> Option<Html> {
    let current = &model.state.form.roles.baseline;
    let mut filters = timeline.map_or(Vec::new(), Occasion::filters);
    filters.extend(current.clone().filter(|own| !filters.contains(own)));
    let named = |filter: Filter| (Some(filter.clone()), Use::Where(filter).named().1);
    (!filters.is_empty()).then(|| {
        choice(
            "Adjust for the baseline",
            "Each feature is then compared among patients who started alike in it.",
            [(None, "No".into())]
                .into_iter()
                .chain(filters.into_iter().map(named)),
            current,
            model.edit(|form, filter| form.roles.baseline = filter),
        )
    })
}

fn current(stated: &Stated, occasion: Option<&Occasion>) -> Option<Use> {
    let filter = stated
        .visit
        .iter()
        .find(|own| Some(&own.column) == occasion.map(|own| &own.column));
    filter.cloned().map(Use::Where)
}

fn menu(model: &Model, label: &str, occasion: Option<&Occasion>, takes: Option<&[Take]>) -> Html {
    let stated = &model.state.form.roles;
    let taken = takes.and(stated.take).map(Use::Take);
    let current = current(stated, occasion).or(taken).unwrap_or(Use::Open);
    let mut uses = vec![Use::Open];
    uses.extend(
        occasion
            .into_iter()
            .flat_map(Occasion::filters)
            .map(Use::Where),
    );
    uses.extend(takes.into_iter().flatten().copied().map(Use::Take));
    uses.extend((!uses.contains(&current)).then(|| current.clone()));
    let (column, has_takes) = (occasion.map(|own| own.column.clone()), takes.is_some());
    let on_change = model.edit(move |form, chosen| {
        let roles = &mut form.roles;
        roles
            .visit
            .retain(|own| Some(&own.column) != column.as_ref());
        roles.take.take_if(|_| has_takes);
        match chosen {
            Use::Open => {}
            Use::Take(take) => roles.take = Some(take),
            Use::Where(filter) => roles.visit.push(filter),
        }
    });
    choice(
        label,
        "",
        uses.into_iter().map(Use::named),
        &current,
        on_change,
    )
}
