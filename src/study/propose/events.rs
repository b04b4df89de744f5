//! Whether the outcome is a censored time, and which level marks its event.

use super::names::{case_likeness, names_censoring, names_events, names_only_a_time, names_times};
use crate::study::problem::{column, locate};
use crate::study::{
    Aim, Answer, Doubt, Event, Filter, Level, OutcomeCoding, Problem, Roles, Stated, Topic,
};
use crate::table::{Column, Kind, Table, present, words};

/// A death, a competing event or two, and a censored time.
const MOST_LEVELS: usize = 4;

/// Sets the event if there is one, and returns what must be asked.
pub(super) fn propose(
    table: &Table,
    aim: &Aim,
    stated: &Stated,
    roles: &mut Roles,
) -> Result<Option<Doubt>, Problem> {
    let (Aim::Rank(_), time) = (aim, column(table, &roles.outcome)?) else {
        return Ok(None);
    };
    let Some(Event {
        column: name,
        level,
    }) = &stated.event
    else {
        let is_number = !matches!(roles.coding, OutcomeCoding::Levels(_));
        return Ok(is_number.then(|| suspect(table, time, stated)).flatten());
    };
    let status = column(table, name)?;
    if status.name == time.name
        || roles
            .confounders
            .iter()
            .any(|own| own.column == status.name)
    {
        return Err(Problem::OutcomeTwice(status.name.clone()));
    } else if time.kind != Kind::Number {
        return Err(Problem::NotNumbers(time.name.clone()));
    }
    roles.coding = OutcomeCoding::Number;
    let levels =
        levels(status, 3 * MOST_LEVELS).ok_or_else(|| Problem::NotEvents(status.name.clone()))?;
    let value = match level {
        Some(level) => status
            .value_of(level)
            .map_or(level.clone(), |value| status.label(value)),
        None if let Some(level) = evident(status, &levels) => level,
        None => {
            let topic = Topic::EventLevel(status.name.clone());
            return Ok(Some(Doubt {
                topic,
                answers: answers(status, levels),
            }));
        }
    };
    roles.event = Some(Filter {
        column: status.name.clone(),
        value,
    });
    Ok(None)
}

/// The likeliest to be the event first.
fn levels(status: &Column, most: usize) -> Option<Vec<Level>> {
    let mut levels = Level::all(status, most).filter(|levels| !levels.is_empty())?;
    let sign = if names_censoring(status) { 1 } else { -1 };
    if sign < 0 {
        levels.reverse();
    }
    levels.sort_by_key(|level| sign * case_likeness(&level.name, ""));
    Some(levels)
}

/// Of 0 and 1, or of no and yes. But 1 and 2 are used both ways round, and so is "censored".
fn evident(status: &Column, levels: &[Level]) -> Option<String> {
    let is_plain = match status.kind {
        Kind::Number => present(&status.values).all(|value| value == 0.0 || value == 1.0),
        _ => levels
            .iter()
            .map(|own| case_likeness(&own.name, ""))
            .eq([1, -1]),
    };
    let event = if status.kind == Kind::Number {
        "1"
    } else {
        &levels[0].name
    };
    (is_plain && !names_censoring(status)).then(|| event.into())
}

fn answers(status: &Column, levels: Vec<Level>) -> Vec<Answer> {
    let answer = |level: Level| Answer::Event {
        filter: Filter {
            column: status.name.clone(),
            value: level.name,
        },
        rows: level.count,
    };
    levels.into_iter().map(answer).collect()
}

/// The column that is likeliest to be the event of `time`, unless the user has said what it is.
fn suspect(table: &Table, time: &Column, stated: &Stated) -> Option<Doubt> {
    let place = locate(table, &time.name).ok()?;
    let stem = |column: &Column| words(&column.name).into_iter().next();
    let last = present(&time.values).fold(f64::MIN, f64::max);
    let longest = Vec::from_iter((0..table.rows()).filter(|&row| time.values[row] == last));
    let evidence = |(at, status): (usize, &Column)| {
        let levels =
            levels(status, MOST_LEVELS).filter(|own| at != place && own[0].count < table.rows())?;
        // Everyone who reaches the end of a study is censored there, and nobody else is so alike.
        let at_end = status.values[longest[0]];
        let share = present(&status.values).filter(|&own| own == at_end).count() as f64
            / table.rows() as f64;
        let ends_alike = longest.iter().all(|&row| status.values[row] == at_end)
            && libm::pow(share, longest.len() as f64 - 1.0) < 1e-3;
        let is_beside = at.abs_diff(place) == 1;
        let clues = [
            (1, names_times(time)),
            (1, names_only_a_time(time)),
            (2, names_events(status)),
            (1, is_beside && levels.len() <= 2),
            (1, stem(time) == stem(status)),
            (2, ends_alike),
        ];
        let weight: usize = clues
            .iter()
            .filter(|(_, holds)| *holds)
            .map(|(weight, _)| weight)
            .sum();
        (weight >= 3).then_some((weight, at, levels))
    };
    let is_time = present(&time.values).filter(|&own| own < 0.0).count() * 10 < table.rows();
    let found = table
        .columns()
        .iter()
        .enumerate()
        .filter(|_| is_time)
        .filter_map(evidence);
    let (_, at, levels) =
        found.max_by_key(|&(weight, at, _)| (weight, std::cmp::Reverse(at.abs_diff(place))))?;
    let status = &table.columns()[at];
    let mut settled = stated
        .ignore
        .iter()
        .chain(&stated.include)
        .chain(&stated.strata)
        .chain(&stated.adjust);
    if settled.any(|name| table.position(name) == Some(at)) {
        return None;
    }
    let mut answers = answers(status, levels);
    answers.push(Answer::Feature(status.name.clone()));
    Some(Doubt {
        topic: Topic::Censoring {
            column: status.name.clone(),
            outcome: time.name.clone(),
        },
        answers,
    })
}
